from dataclasses import replace
from types import SimpleNamespace

import pytest

from runtime.models.marks import Mark, Marking
from runtime.read.passes import read_once
from tests.support.marked import marked


def taken(operation, asked, *texts, recall=0.0):
    """Each text has one mark. The first is the reader's likeliest, and the last is worth most to recall."""
    operands = list(map(marked, texts))
    marks = tuple(Mark(line, *each.span, 3.0 - line) for line, each in enumerate(operands))
    reader = SimpleNamespace(read=lambda *_: Marking(operation, 1.0, 1.0, marks, (), ()))
    lines = [replace(each.excerpt, worth=4.0 * line) for line, each in enumerate(operands)]
    return [each.text for each in read_once(reader, asked, lines, recall).taken]


@pytest.mark.parametrize(
    ("asked", "answer"), [("How many birds have I seen?", "nine"), ("What did I see?", "wren")]
)
def test_a_stated_count_is_a_figure(asked, answer):
    assert taken("span", asked, "I saw a «wren».", "That makes «nine».") == [answer]


def test_a_figure_told_twice_is_one_side_of_a_difference():
    texts = "The coat was «80».", "That coat cost «80».", "The scarf was «15»."
    assert taken("diff", "How much dearer was the coat?", *texts) == ["80", "15"]


def test_a_date_told_twice_is_one_end_of_a_duration():
    texts = "The walk was on «7 March».", "I walked on «7 March».", "The swim was on «2 April»."
    assert taken("between", "How long from the walk to the swim?", *texts) == ["7 March", "2 April"]


@pytest.mark.parametrize(("recall", "answer"), [(0.0, "Elf"), (0.5, "Up")])
def test_recall_may_settle_a_close_call(recall, answer):
    assert taken("span", "Which film?", "We saw «Elf».", "We saw «Up».", recall=recall) == [answer]
