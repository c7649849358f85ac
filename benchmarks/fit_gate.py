"""Fits the gate's weights on a LoCoMo file and the everyday set, validates them, and plots `gate_strictness`.

Each conversation, with a fifth of the everyday spaces, is scored by weights fitted without it.
"""

import json
from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from benchmarks.datasets import locomo
from benchmarks.gate_cases import ANSWERABLE, WRONG_PERSON, Case, collect
from benchmarks.harness import ROOT, print_table
from benchmarks.scoring import mean

Weights = dict[str, float]

WEIGHTS_FILE = ROOT / "runtime/support/weights.json"
PLOT_FILE = ROOT / "docs/images/gate-strictness.png"
FOR = ("relevance", "reading", "recall", "closeness", "coverage")
AGAINST = (
    "note_gap",
    "note_displaced",
    "length",
    "unheard_of",
    "unknown_words",
    "missing_thing",
    "contradicted",
    "other_person",
    "other_time",
    "wrong_kind",
)
EITHER = ("note", "several")
MODELS = {
    "read": {},
    "reranked": {"reader": "none"},
    "lexical": {"reader": "none", "reranker": "none", "embedder": "identity"},
}
FALSE_REFUSALS = 0.103
SCARCE_WEIGHT = 2.0
PENALTY = 0.5


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path)
    parser.add_argument("--write", action="store_true", help="replace the shipped weights and the plot")
    args = parser.parse_args()
    conversations = locomo.read(args.path)
    report({name: collect(conversations, **settings) for name, settings in MODELS.items()}, args.write)


def report(cases: Mapping[str, Sequence[Case]], write: bool) -> None:
    scores = {name: held_out_scores(found) for name, found in cases.items()}
    groups = list(dict.fromkeys(case.group for case in cases["read"]))
    rows = [[name, *(refused(cases[name], scores[name], group, 0.5) for group in groups)] for name in cases]
    print_table(["refused, held out", *groups], rows)
    bars = (0.2, 0.35, 0.5, 0.65, 0.8)
    print_table(
        ["gate_strictness", *groups],
        [[bar, *(refused(cases["read"], scores["read"], g, bar) for g in groups)] for bar in bars],
    )
    if write:
        WEIGHTS_FILE.write_text(
            json.dumps({name: fit(found) for name, found in cases.items()}, indent=2) + "\n"
        )
        plot(cases["read"], scores["read"], groups)


def fit(cases: Sequence[Case]) -> Weights:
    """Logistic regression with each weight's sign fixed.

    The bias then puts false refusals where we want them.
    """
    scored = [case for case in cases if case.signals is not None]
    names = [
        name for name in (*FOR, *AGAINST, *EITHER) if any(name in (case.signals or {}) for case in scored)
    ]
    x = np.array([[*((case.signals or {}).get(name, 0.0) for name in names), 1.0] for case in scored])
    y = np.array([case.answerable for case in scored])
    counts = np.array([1.0 if case.group in (ANSWERABLE, WRONG_PERSON) else SCARCE_WEIGHT for case in scored])

    def loss(w: np.ndarray) -> tuple[float, np.ndarray]:
        logits = x @ w
        value = counts @ (np.logaddexp(0, logits) - y * logits) + PENALTY * w[:-1] @ w[:-1]
        return value, x.T @ (counts * (expit(logits) - y)) + 2 * PENALTY * np.append(w[:-1], 0)

    bounds = [
        (0, None) if name in FOR else (None, 0) if name in AGAINST else (None, None)
        for name in (*names, "bias")
    ]
    fitted = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x
    weights = dict(zip((*names, "bias"), fitted.tolist(), strict=True))
    shift = float(
        np.quantile([logit(weights, case) for case in cases if case.group == ANSWERABLE], FALSE_REFUSALS)
    )
    weights["bias"] -= shift
    weights["note"] += shift  # the bar for notes stays where the fit put it
    return {name: round(weight, 2) for name, weight in weights.items() if round(weight, 2) or name == "bias"}


def logit(weights: Weights, case: Case) -> float:
    if case.signals is None:
        return -30.0
    return weights["bias"] + sum(weight * case.signals.get(name, 0.0) for name, weight in weights.items())


def held_out_scores(cases: Sequence[Case]) -> list[float]:
    fitted = {
        fold: fit([case for case in cases if case.fold != fold]) for fold in {case.fold for case in cases}
    }
    return [float(expit(logit(fitted[case.fold], case))) for case in cases]


def refused(cases: Sequence[Case], scores: Sequence[float], group: str, strictness: float) -> float:
    return mean(score < strictness for case, score in zip(cases, scores, strict=True) if case.group == group)


def plot(cases: Sequence[Case], scores: Sequence[float], groups: Sequence[str]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    bars = np.linspace(0.02, 0.98, 49)
    for group in groups:
        style = "--" if group.startswith("everyday") else "-"
        axes.plot(bars, [100 * refused(cases, scores, group, bar) for bar in bars], style, label=group)
    axes.axvline(0.5, color="grey", linewidth=0.8)
    axes.set(
        xlabel="gate_strictness (default 0.5)",
        ylabel="% of questions refused, held out",
        xlim=(0, 1),
        ylim=(0, 100),
    )
    axes.grid(alpha=0.3)
    figure.legend(loc="outside lower center", ncols=3, frameon=False)
    figure.savefig(PLOT_FILE, dpi=90)


if __name__ == "__main__":
    main()
