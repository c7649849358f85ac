"""What a turn does: what it tells, what it asks, and whether what it tells is the speaker's own claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from runtime.models import Models
from runtime.models.layout import Act
from runtime.understand.phrasing import is_english
from runtime.understand.request import TurnRequest
from runtime.understand.sentences import sentence_spans
from runtime.understand.wording import asks_by_wording, chance_that, grants

Voice = Literal["own", "supposed", "pasted", "private", "retracting"]
Chances = Mapping[Act, float]

VOICE = "voice"
"""The metadata key that says of a memory that it was `supposed` or `pasted`."""
SURE = 0.7
IN_DOUBT = 0.25
"""Well below a half, since a fact that is lost costs more than a question that is kept."""

_NEGLIGIBLE = 0.03
_NOT_AGAINST = 0.15
_SURE_BY_WORDING = 0.85
_SHORT_TURN = 240
_LAST_SENTENCES = 3
_LONGEST_QUESTION = 600


@dataclass(frozen=True, slots=True)
class Utterance:
    """Either part may be empty. `grants` says that what it asks takes something for granted that is worth
    keeping. With `single`, what it asks is one question, however many sentences it has. A `request` wants
    something done, where a question wants something looked up."""

    tells: str
    asks: str
    grants: bool = False
    single: bool = False
    request: bool = False
    voice: Voice = "own"

    @property
    def keeps(self) -> bool:
        """Whether the turn becomes a memory."""
        return (bool(self.tells) or self.grants) and self.voice != "private"


def understand(request: TurnRequest, models: Models) -> Utterance:
    return as_question(request.text) if request.ask else split_turn(request.text, models)


def as_question(text: str) -> Utterance:
    """The whole text as what is asked, whatever its form: keywords, say, or a pasted error message."""
    text = text.strip()
    last = [text[-_LONGEST_QUESTION:][slice(*span)] for span in sentence_spans(text[-_LONGEST_QUESTION:])]
    asking = list(filter(asks_by_wording, last))
    if asking and (asking == last or len(text) > _LONGEST_QUESTION):
        return Utterance("", " ".join(asking))
    return Utterance("", text[:_LONGEST_QUESTION], single=True)


def split_turn(text: str, models: Models) -> Utterance:
    """Only the first sentence and the last few can ask. What lies between is told, or pasted."""
    sentences = [text[slice(*span)] for span in sentence_spans(text)]
    if len(sentences) == 1 and _is_a_bare_lookup(sentences[0]):
        return Utterance("", sentences[0])
    judged = [n for n in range(len(sentences)) if n == 0 or n >= len(sentences) - _LAST_SENTENCES]
    opening = text.strip()[:_SHORT_TURN]
    texts = list(dict.fromkeys([opening, *(sentences[n][-_LONGEST_QUESTION:] for n in judged)]))
    found = dict(zip(texts, _acts(texts, models), strict=True))
    acts = {n: found[sentences[n][-_LONGEST_QUESTION:]] for n in judged}
    voice = _voice({each: found[each] for each in (opening, texts[-1])}, opening)
    asking = [n for n in judged if _asks(acts[n]) and not _is_quoted(voice, sentences, n)]
    if voice in ("private", "retracting"):  # "Can you forget that?" asks nothing
        asking = [n for n in asking if voice == "private" and n and sentences[n].endswith("?")]
    small_talk = [n for n in judged if asking and acts[n].get("none", 0) > SURE]
    return Utterance(
        " ".join(each for n, each in enumerate(sentences) if n not in (*asking, *small_talk)),
        " ".join(sentences[n] for n in asking)[-_LONGEST_QUESTION:],
        grants=any(_chance(acts[n], "ask-tell", "request-tell", "tell") > IN_DOUBT for n in asking),
        request=any(_chance(acts[n], "request", "request-tell") > 0.5 for n in asking),
        voice=voice,
    )


def _is_a_bare_lookup(sentence: str) -> bool:
    """The wording leaves no doubt about most questions, which spares them a pass of the reader."""
    if not sentence.endswith("?") or chance_that("looks_up", sentence) < 1 - _NEGLIGIBLE:
        return False
    return all(chance_that(trait, sentence) < _NEGLIGIBLE for trait in ("grants", "private", "retract"))


def _acts(texts: Sequence[str], models: Models) -> list[Chances]:
    """The reader reads English. Other text, and all text where there is no reader, goes by its wording."""
    reader = models.trained
    english = list(filter(is_english, texts)) if reader else []
    read = dict(zip(english, reader.acts(english), strict=True)) if reader else {}
    return [_minding_the_mark(text, read[text]) if text in read else _by_wording(text) for text in texts]


def _minding_the_mark(text: str, chances: Chances) -> Chances:
    """ "Can you note that ...?" tells despite its question mark, if the wording agrees with the reader.

    Without any mark, wording that plainly asks outweighs a reader in doubt.
    """
    if text[-1:].isalnum() and 0.5 < chances["tell"] < _SURE_BY_WORDING and chance_that("asks", text) > 0.95:
        return {"ask-tell": 1.0}
    if not text.endswith("?") or _asks(chances) or _chance(chances, "tell", "none", "paste") < 0.5:
        return chances
    if chances["tell"] > SURE and chance_that("asks", text) < 0.5:
        return chances
    return {"ask" if chances["none"] > 0.5 else "ask-tell": 1.0}


def _by_wording(text: str) -> Chances:
    if chance_that("private", text) > _SURE_BY_WORDING:
        return {"private": 1.0}
    if not asks_by_wording(text):
        return {"tell": 1.0}
    asks = chance_that("asks", text)
    if text.endswith("."):
        in_doubt = asks < _SURE_BY_WORDING
    else:
        in_doubt = asks < 0.5 and chance_that("grants", text) > _NOT_AGAINST
    return {"ask-tell" if in_doubt or grants(text) else "ask": 1.0}


def _voice(judged: Mapping[str, Chances], opening: str) -> Voice:
    """To drop or retract a memory by mistake loses something, so the wording must agree with the reader."""
    if any(_agreed("private", text, each) for text, each in judged.items()):
        return "private"
    chances = judged[opening]
    if _agreed("retract", opening, chances):
        return "retracting"
    return (
        "supposed"
        if chances.get("suppose", 0) > SURE
        else "pasted"
        if chances.get("paste", 0) > SURE
        else "own"
    )


def _agreed(act: Literal["private", "retract"], text: str, chances: Chances) -> bool:
    both = chances.get(act, 0.0), chance_that(act, text)
    return max(both) > SURE and min(both) > _NOT_AGAINST


def _is_quoted(voice: Voice, sentences: Sequence[str], number: int) -> bool:
    """The questions within a pasted letter are not the speaker's."""
    return voice == "pasted" and 0 < number < len(sentences) - 1


def _asks(chances: Chances) -> bool:
    return _chance(chances, "ask", "ask-tell", "request", "request-tell") > 0.5


def _chance(chances: Chances, *acts: Act) -> float:
    return sum(chances.get(act, 0.0) for act in acts)
