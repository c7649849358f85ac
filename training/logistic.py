"""Logistic regression with a ridge penalty."""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit


def fit_logistic(features, truths: np.ndarray, weights: np.ndarray, ridge: float) -> np.ndarray:
    """`features` is a matrix, dense or sparse, with a row for each example."""

    def loss(coefficients: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ coefficients
        errors = np.logaddexp(0, np.where(truths, -logits, logits))
        gradient = features.T @ (weights * (expit(logits) - truths)) + 2 * ridge * coefficients
        return weights @ errors + ridge * coefficients @ coefficients, gradient

    return minimize(loss, np.zeros(features.shape[1]), jac=True, method="L-BFGS-B").x
