"""2WikiMultihopQA (Ho et al.) and MuSiQue (Trivedi et al.): questions over pooled paragraphs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Paragraph = tuple[str, str]  # title, text


@dataclass(frozen=True)
class Pool:
    paragraphs: list[Paragraph]
    questions: list[tuple[str, frozenset[str]]]  # with the refs of their supporting paragraphs

    def items(self, titled: bool) -> list[dict[str, Any]]:
        return [
            {"ref": str(ref), "text": text, "title": title}
            if titled
            else {"ref": str(ref), "text": f"{title}: {text}"}
            for ref, (title, text) in enumerate(self.paragraphs)
        ]


def read(path: Path) -> Pool:
    content = path.read_text(encoding="utf-8")
    rows = (
        json.loads(content)
        if content.lstrip().startswith("[")
        else map(json.loads, content.strip().split("\n"))
    )
    refs: dict[Paragraph, int] = {}
    questions = []
    for row in rows:
        labelled = _musique(row) if "paragraphs" in row else _two_wiki(row)
        for paragraph, _ in labelled:
            refs.setdefault(paragraph, len(refs))
        questions.append((row["question"], frozenset(str(refs[each]) for each, gold in labelled if gold)))
    return Pool(list(refs), questions)


def _musique(row: dict[str, Any]) -> list[tuple[Paragraph, bool]]:
    return [((each["title"], each["paragraph_text"]), each["is_supporting"]) for each in row["paragraphs"]]


def _two_wiki(row: dict[str, Any]) -> list[tuple[Paragraph, bool]]:
    supporting = {title for title, _ in row["supporting_facts"]}
    return [((title, " ".join(sentences)), title in supporting) for title, sentences in row["context"]]
