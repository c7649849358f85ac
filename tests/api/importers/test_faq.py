import json

import pytest
from openpyxl import Workbook

from tests.api.importers.samples import jsonl, read, saved, texts

ENTRIES = [("Can I pay by invoice?", "No."), ("How do I reset it?", "1. Open Settings.\n2. Choose Reset.")]
RECORDS = [{"id": n, "question": question, "answer": answer} for n, (question, answer) in enumerate(ENTRIES)]


def each(form):
    return "".join(form.format(*entry) for entry in ENTRIES)


def workbook():
    book = Workbook()
    for row in [("Question", "Answer"), *ENTRIES]:
        book.active.append(row)
    return saved(book)


FILES = {
    "headings.md": "# FAQ\n" + each("## {}\n{}\n"),
    "bold.md": each("**{}**\n{}\n\n"),
    "marked.txt": each("Q: {}\nA: {}\n\n"),
    "details.html": each("<details><summary>{}</summary>{}</details>").replace("\n", "<br>"),
    "header.csv": "Question,Answer\n" + each('{},"{}"\n'),
    "other names.csv": "Query,Solution\n" + each('{},"{}"\n'),
    "no header.csv": each('{},"{}"\n'),
    "titled.csv": "Support FAQ;\nQuestion;Answer\n" + each('{};"{}"\n'),
    "filed.csv": "Category,Q,A\n" + each('Shop,{},"{}"\n'),
    "sheet.xlsx": workbook(),
    "records.json": json.dumps({"faqs": RECORDS}),
    "lines.jsonl": jsonl(RECORDS),
    "keyed.json": json.dumps(dict(ENTRIES)),
    "schema.json": json.dumps(
        {"mainEntity": [{"name": q, "acceptedAnswer": {"text": a}} for q, a in ENTRIES]}
    ),
}


@pytest.mark.parametrize("name", FILES)
def test_the_question_is_the_title_and_the_answer_the_text(name):
    assert [(message.title, message.text) for message in read(FILES[name], name)] == ENTRIES


@pytest.mark.parametrize(
    "below",
    [
        "Opening hours,Nine to five",
        "**Where is it?**,In Lyon",
        "Where is it?,In Lyon,office\nWho is there?,Ada,office",
    ],
)
def test_without_a_header_the_first_entry_is_kept_whatever_follows(below):
    first, *others = read(f"How do I log in?,Use the link on the page\n{below}", "faq.csv")
    assert (first.title, first.text) == ("How do I log in?", "Use the link on the page")
    assert len(others) == len(below.splitlines())


def test_a_survey_keeps_its_header():
    assert texts("Do you drive?,Full name\nYes,Ada", "a.csv") == ["Do you drive?: Yes; Full name: Ada"]
    assert texts("Who are you?,Do you drive?\nAda,Yes", "a.csv") == ["Who are you?: Ada; Do you drive?: Yes"]


def test_other_columns_are_kept():
    [entry] = read("question,answer,topic,note\nOpen?,Yes,hours,Not in May", "a.csv")
    assert (entry.text, entry.metadata["topic"]) == ("Yes\n\nnote: Not in May", "hours")


def test_an_answer_in_html_loses_its_tags():
    entry = '[{"question": "How do I reset?", "answer": "<ol><li>Open</li><li>Click</li></ol>"}]'
    assert [message.text for message in read(entry, "faq.json")] == ["1. Open\n2. Click"]


def test_among_unnamed_columns_the_wordiest_is_the_answer():
    table = "Use the link there.,How do I log in?,web\nIt is in Lyon.,Where is it?,office\n"
    first = read(table, "faq.csv")[0]
    assert (first.title, first.text) == ("How do I log in?", "Use the link there.\n\nweb")


@pytest.mark.parametrize("question", ["", "It fails. " * 60 + "Why?"], ids=["blank", "long"])
def test_no_answer_in_json_is_dropped_for_its_question(question):
    records = [*RECORDS, {"question": question, "answer": "Restart it."}]
    assert texts(json.dumps(records), "faq.json")[-1] == f"{question}\n\nRestart it.".strip()
