"""A marked figure as a number with its unit."""

import re
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from importlib.resources import files

from text_to_num import alpha2digit

from runtime.read.operands import Operand
from vault.terms import STOP_WORDS

_UNITS = {
    spelling.lower(): unit
    for unit, spellings in tomllib.loads(
        files("runtime.read").joinpath("units.toml").read_text("utf-8")
    ).items()
    for spelling in (unit, *spellings.split())
}
_SIGNS = "$£€¥₹"
_FIGURE = re.compile(
    rf"(?<![\w.,:/-])(?P<sign>[{_SIGNS}])? ?(?P<digits>(?:\d{{1,3}}(?:,\d{{3}})+|\d+)(?:\.\d{{1,2}})?)"
    r"(?![.,:/-]?\d)(?P<scale>k\b| grand\b| million\b)?(?P<half> and a half)?"
    rf"[ -]?(?P<unit>[{_SIGNS}%]|[a-z]+)?(?P<later_half> and a half)?"
)
_ARTICLE = re.compile(r"^(?:about |around |for )?(?P<half>half )?an?\b(?! \d| few| couple)")
_UNREADABLE = re.compile(
    rf"\b(?:quarters?|thirds?|dozens?|billion|bn|lakhs?|crores?|minus|negative)\b|\dbn\b"
    rf"|[{_SIGNS}] ?[\d.,]+ ?m\b|\d ?(?:hundred|thousand)\b|(?:^| )[-−][{_SIGNS}]?\d",
    re.IGNORECASE,
)
_THOUSANDS = re.compile(r"\dk\b", re.IGNORECASE)
_SCALES = {None: 1, "k": 1000, " grand": 1000, " million": 1_000_000}
_FOLLOWING_WORD = re.compile(rf"[ -]?(?:[{_SIGNS}%]|[A-Za-z]+)")


@dataclass(frozen=True)
class Quantity:
    """`noun` is the word after a bare figure, which may be a unit that is not known here."""

    value: Decimal
    unit: str | None
    noun: str | None = field(default=None, compare=False)

    def __str__(self) -> str:
        whole = self.value == self.value.to_integral_value()
        money = self.unit is not None and self.unit in _SIGNS
        figure = (
            f"{self.value:,.0f}"
            if whole
            else f"{self.value:,.2f}"
            if money
            else f"{self.value.normalize():,f}"
        )
        if self.unit is None or money or self.unit == "%":
            return f"{self.unit}{figure}" if money else f"{figure}{self.unit or ''}"
        return f"{figure} {self.unit.removesuffix('s') if self.value == 1 else self.unit}"


def has_figure(text: str) -> bool:
    return any(map(str.isdigit, alpha2digit(text.lower(), "en", 0)))


def quantity_in(text: str, following: str = "") -> Quantity | None:
    """None unless it has just one figure, written in a way that cannot be misread. Its unit may follow it."""
    word = _FOLLOWING_WORD.match(following)
    if _UNREADABLE.search(text + (word[0] if word else "")):
        return None
    digits = alpha2digit(text.lower(), "en", 0)
    if not any(map(str.isdigit, digits)) and not _UNITS.keys().isdisjoint(digits.split()):
        digits = _ARTICLE.sub(lambda article: "0.5" if article["half"] else "1", digits)
    figure = _FIGURE.search(digits + (word[0].lower() if word else ""))
    if figure is None or any(map(str.isdigit, digits[: figure.start()] + digits[figure.end() :])):
        return None
    value = Decimal(figure["digits"].replace(",", "")) + Decimal("0.5") * bool(
        figure["half"] or figure["later_half"]
    )
    noun = None if figure["sign"] or figure["unit"] in STOP_WORDS else figure["unit"]
    return Quantity(
        value * _SCALES[figure["scale"]], figure["sign"] or _UNITS.get(figure["unit"] or ""), noun
    )


def quantities_of(operands: Sequence[Operand]) -> list[Quantity] | None:
    """All in the one unit that any of them names. None if one is unreadable, or if they name several."""
    found = [
        quantity_in(each.text, each.sentence.text[each.span[1] :])
        if each.span and not _is_negative(each)
        else None
        for each in operands
    ]
    readable = [each for each in found if each]
    units = {each.unit for each in readable} - {None}
    strange = units and any(each.noun and not each.unit for each in readable)
    races = units & {"km", "m", "miles"} and any(_THOUSANDS.search(each.text) for each in operands)
    if len(readable) < len(found) or len(units) > 1 or strange or races:
        return None
    return [Quantity(each.value, next(iter(units), None)) for each in readable]


def _is_negative(operand: Operand) -> bool:
    return operand.sentence.text[: (operand.span or (0,))[0]].lower().endswith(("minus ", "negative "))
