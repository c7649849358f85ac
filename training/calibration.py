"""Fits the chances of grounds and of a right answer, on whole spaces that the reader was not trained on.

Their questions go through chat, so the fit sees real recall, the int8 graph and the user's own answer.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.special import expit

from runtime import ChatRuntime, RuntimeConfig
from runtime.read import confidence
from training.logistic import fit_logistic
from training.spaces import spaces

TARGET = Path(confidence.__file__).with_suffix(".json")
_RIDGE = 1.0
_FOLDS = 5
_UNANSWERABLE = 0.22
"""Each family of spaces is weighed to this share, or the fit would learn how many its writer chose to ask."""


@dataclass(frozen=True)
class Reading:
    """`right` is None where nothing says whether it is."""

    space: str
    signs: Mapping[str, float]
    grounds: bool
    right: bool | None


def readings(runtime: ChatRuntime) -> Iterator[Reading]:
    """The runtime's strictness must be 0, so that it holds no answer back."""
    for space in spaces():
        if not runtime.journal.log.head(space.name).seq:
            runtime.remember(space.messages, space=space.name)
        for asked in space.questions:
            reply = runtime.chat(asked.text, space=space.name, at=space.asked_at, ask=True)
            for read in runtime.journal.trace(space.name, reply.turn_id).get("reading", [])[:1]:
                quoting = read["operation"] == "quote" and asked.label != "quote"
                given = reply.citations[0].quote if quoting else reply.answer
                if read["signs"]:
                    yield Reading(
                        space.name, read["signs"], asked.answerable, given and asked.is_answered_by(given)
                    )


def fit(name: str, found: Sequence[Reading]) -> dict[str, float]:
    """Prints how the chances hold for spaces that are left out of the fit."""
    known = [each for each in found if getattr(each, name) is not None]
    names = sorted({sign for each in known for sign in each.signs})
    features = np.array([[each.signs.get(sign, 0.0) for sign in names] for each in known])
    truths, chances = np.array([getattr(each, name) for each in known]), np.zeros(len(known))
    folds = np.unique([each.space for each in known], return_inverse=True)[1] % _FOLDS
    weights = _evened(known)
    for fold in range(_FOLDS):
        fitted = fit_logistic(features, truths, weights * (folds != fold), _RIDGE)
        chances[folds == fold] = expit(features[folds == fold] @ fitted)
    for low in np.arange(0, 1, 0.2):
        band = (low <= chances) & (chances < low + 0.2)
        print(f"{name}, chance from {low:.1f}: true for {truths[band].sum()} of {band.sum()}")
    return dict(zip(names, fit_logistic(features, truths, weights, _RIDGE).round(3).tolist(), strict=True))


def main() -> None:
    with ChatRuntime(RuntimeConfig.from_profile("recommended", gate_strictness=0)) as runtime:
        found = list(readings(runtime))
    TARGET.write_text(json.dumps({name: fit(name, found) for name in ("grounds", "right")}, indent=1) + "\n")


def _evened(found: Sequence[Reading]) -> np.ndarray:
    families = [each.space.partition("-")[0] for each in found]
    groups = [(family, each.grounds) for family, each in zip(families, found, strict=True)]
    in_family, in_group = Counter(families), Counter(groups)
    shares = {True: 1 - _UNANSWERABLE, False: _UNANSWERABLE}
    return np.array([shares[grounds] * in_family[name] / in_group[name, grounds] for name, grounds in groups])


if __name__ == "__main__":
    main()
