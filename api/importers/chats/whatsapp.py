"""WhatsApp's "Export chat": lines of time, speaker and text, in the phone's own way of writing dates."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise

from api.importers.chats.fields import label
from api.importers.decoding import line_at
from api.importers.parcel import BrokenFileError, Entry, fingerprint
from api.importers.reading import Allowance, DateOrder
from fieldwalk.values import Message

_STAMP = re.compile(
    r"^[ \u200e\u200f]*(?P<open>\[)?(?P<date>(\d{1,4})[./-](\d{1,2})[./-](\d{1,4}))\.?,?\s{1,3}"
    r"(?P<clock>(?P<hour>\d{1,2})[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d))?(?:\s?(?P<half>[AaPp])\.?\s?[Mm]\.?)?)"
    r"(?(open)\]|\s[-–])\s",
    re.MULTILINE,
)
_SAID = re.compile(r"([^:\n\"“]{1,60}):\s(.*)", re.DOTALL)
# An iPhone marks what the app wrote with U+200E.
_NOT_SAID = re.compile(
    r"\u200e.*|<[^<>\n]*>|null|(This message was deleted|You deleted this message)\.?"
    r"|Missed (voice|video) call|(image|video|audio|sticker|GIF|document) omitted"
)
_MARKS = re.compile(
    r" ?\u200e?<(This message was edited|attached: [^<>\n]*)>|^.*\(file attached\)$|[\u200e\u202a\u202c]",
    re.M,
)
_LOG_LEVELS = {"DEBUG", "INFO", "NOTICE", "WARN", "WARNING", "ERROR", "CRITICAL", "FATAL"}
_ORDERS = {"dmy": "day/month", "mdy": "month/day"}


def is_whatsapp(text: str) -> bool:
    """Its first lines are stamped, and mostly spoken by someone. A diary's or a log's are not."""
    head = text[:20_000].lstrip()
    stamps = list(_STAMP.finditer(head))
    speakers = [said[1] for stamp in stamps if (said := _SAID.match(head, stamp.end()))]
    opens = bool(stamps) and head.count("\n", 0, stamps[0].start()) < (4 if stamps[1:] else 1)
    return opens and 4 * len(speakers) >= len(stamps) and _LOG_LEVELS.isdisjoint(speakers)


def read_whatsapp(
    text: str, order: DateOrder | None, allowance: Allowance
) -> tuple[Iterator[Entry], list[str]]:
    """The messages, and a note if their dates could be read either way."""
    allowance.check_elements(text.count("\n"), "lines")
    stamps = list(_STAMP.finditer(text))
    fitting = [order] if order else _fitting_orders(stamps)
    differ = len(fitting) > 1 and any(_time(stamp, "dmy") != _time(stamp, "mdy") for stamp in stamps)
    note = f"dates were read as {_ORDERS[fitting[0]]}; --date-order {fitting[-1]} reads them the other way"
    return _entries(text, stamps, fitting[0]), [note] if differ else []


def _fitting_orders(stamps: Sequence[re.Match[str]]) -> list[DateOrder]:
    """Those under which the fewest dates are impossible or run backwards, the likelier first."""

    def faults(order: DateOrder) -> tuple[int, int]:
        times = [time for stamp in stamps if (time := _time(stamp, order))]
        return -len(times), sum(later.date() < earlier.date() for earlier, later in pairwise(times))

    american = "/" in stamps[0]["date"] and len(stamps[0][5]) == 2 and not any(s[3][0] == "0" for s in stamps)
    orders: list[DateOrder] = ["mdy", "dmy"] if american else ["dmy", "mdy"]
    counted = {order: faults(order) for order in orders}
    return [order for order in orders if counted[order] == min(counted.values())]


def _entries(text: str, stamps: Sequence[re.Match[str]], order: DateOrder) -> Iterator[Entry]:
    session = None
    for stamp, end in zip(stamps, [*(stamp.start() for stamp in stamps[1:]), len(text)], strict=True):
        if (at := _time(stamp, order)) is None:
            cause = f"{stamp['date']} {stamp['clock']} is not a time in the order {_ORDERS[order]}"
            raise BrokenFileError(cause, f"line {line_at(text, stamp.end())}")
        said = _SAID.match(text[stamp.end() : end].strip())
        if said and not _NOT_SAID.fullmatch(said[2].strip()) and (words := _MARKS.sub("", said[2]).strip()):
            speaker = label(_MARKS.sub("", said[1]).lstrip("~\u202f "))
            identity = ("whatsapp", stamp["date"], stamp["clock"], speaker, words)
            session = session or f"whatsapp-{fingerprint(identity)[:16]}"
            yield Entry(Message(words, speaker=speaker, session=session, at=at), identity)


def _time(stamp: re.Match[str], order: DateOrder) -> datetime | None:
    first, second, third = map(int, stamp.group(3, 4, 5))
    year, month, day = (third, second, first) if order == "dmy" else (third, first, second)
    if len(stamp[3]) == 4:
        year, month, day = first, second, third
    hour = int(stamp["hour"])
    if stamp["half"]:
        hour = hour % 12 + (12 if stamp["half"] in "Pp" else 0)
    try:
        return datetime(
            year + 2000 * (year < 100), month, day, hour, int(stamp["minute"]), int(stamp["second"] or 0)
        )
    except ValueError:
        return None
