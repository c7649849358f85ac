"""Questions with their answers, in a table or in JSON. The question is the title, and the answer the text."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from api.importers.decoding import storable
from api.importers.passages import Section
from runtime.retrieve.units import QUESTION_MARKS

_QUESTION = re.compile(r"(faq |customer |user )?(q|questions?|frage|pregunta|domanda|vraag)( text)?")
_ANSWER = re.compile(
    r"(faq )?(a|answers?|response|reply|antwort|réponse|respuesta|risposta|antwoord)( text)?"
)
_FILING = re.compile(r"#|id|no|category|topic|section|tags?|keywords|lang(uage)?|locale|date|(last )?updated")
_ADDRESS = re.compile(r"url|link")
_LONGEST_QUESTION = 500


def faq_columns(header: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[int, int] | None:
    """Where the question and the answer are: by their names, or else by the question marks."""
    question, answer = _named(header, _QUESTION), _named(header, _ANSWER)
    if question is None:
        asking = (
            n for n in range(max(map(len, rows))) if 2 * sum(_asks(row, n) for row in rows) >= len(rows)
        )
        question = next(asking, None)
    if question is not None and answer is None:
        answer = _wordiest(rows, question)
        if answer is None and max(map(len, rows)) == question + 2:
            answer = question + 1
    return None if question is None or answer is None or question == answer else (question, answer)


def faq_entry(header: Sequence[str], cells: Sequence[str], columns: tuple[int, int]) -> Section | None:
    """None unless the row has both. What only files the entry is metadata; other cells follow the answer."""
    if len(cells) <= max(columns):
        return None
    question, answer = " ".join(storable(cells[columns[0]]).split()), cells[columns[1]]
    if not (0 < len(question) <= _LONGEST_QUESTION and answer):
        return None
    metadata, more = {"question": question}, []
    for number, cell in enumerate(cells):
        label = header[number] if number < len(header) else ""
        if not cell or number in columns:
            continue
        if _ADDRESS.fullmatch(_name(label)) and cell.startswith(("http://", "https://")):
            metadata["url"] = storable(cell)
        elif _FILING.fullmatch(_name(label)) or (not label and cell.isdigit() and number < columns[0]):
            metadata[_name(label) or "id"] = storable(cell)
        else:
            more.append(f"{label}: {cell}" if label else cell)
    return Section("\n\n".join([answer, *more]), question, metadata=metadata)


def json_faq(value: Any) -> Iterator[Section]:
    """Entries anywhere in a value: records, schema.org's `Question`, or answers keyed by question."""
    if isinstance(value, Mapping):
        record = dict(value)
        if isinstance(accepted := record.get("acceptedAnswer"), Mapping):
            record = {"question": record.get("name"), "answer": accepted.get("text")}
        header, cells = [storable(key) for key in record], [_cell(item) for item in record.values()]
        question, answer = _named(header, _QUESTION), _named(header, _ANSWER)
        if question is not None and answer is not None:
            yield from _entry_or_text(header, cells, (question, answer))
            return
        if all(key.endswith(QUESTION_MARKS) for key in header):
            for pair in zip(header, cells, strict=True):
                yield from _entry_or_text((), pair, (0, 1))
        value = list(record.values())
    for item in value if isinstance(value, list) else ():
        yield from json_faq(item)


def _entry_or_text(
    header: Sequence[str], cells: Sequence[str], columns: tuple[int, int]
) -> Iterator[Section]:
    """An answer is kept even where its question is blank, or too long for a title."""
    if cells[columns[1]]:
        yield faq_entry(header, cells, columns) or Section("\n\n".join(cells[each] for each in columns))


def _cell(value: Any) -> str:
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, list):
        return "\n".join(filter(None, map(_cell, value)))
    return str(value).strip() if isinstance(value, str | int | float) else ""


def _asks(row: Sequence[str], column: int) -> bool:
    return column < len(row) and row[column].endswith(QUESTION_MARKS) and len(row[column]) > 1


def _wordiest(rows: Sequence[Sequence[str]], question: int) -> int | None:
    """The other column with the most words, if its cells are longer than a name or a score."""
    words = Counter[int]()
    for row in rows:
        words.update({column: len(cell.split()) for column, cell in enumerate(row) if column != question})
    return next((column for column, count in words.most_common(1) if count >= 3 * len(rows)), None)


def _named(header: Sequence[str], pattern: re.Pattern[str]) -> int | None:
    return next((number for number, label in enumerate(header) if pattern.fullmatch(_name(label))), None)


def _name(label: str) -> str:
    return label.lower().replace("_", " ").strip(" :.*")
