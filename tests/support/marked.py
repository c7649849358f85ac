"""Spans as a reader would have marked them."""

import re

from runtime.read.excerpts import Excerpt
from runtime.read.operands import operand_of
from runtime.read.operations import work_out
from runtime.retrieve.statements import statements_in
from runtime.understand.question import read_question
from runtime.understand.vocabulary import Vocabulary
from tests.support.turns import NOW
from vault.records import Memory
from vault.store import VaultStore


def marked(text, at=NOW, **fields):
    """The span is in «», and without any the line as a whole is meant."""
    found = re.search("«(.*)»", text)
    memory = Memory(text, text.replace("«", "").replace("»", ""), at, **fields)
    excerpt = Excerpt(tuple(statements_in(memory, [(0, len(memory.text))])), frozenset(), "", 0, 0.0)
    return operand_of(excerpt, *((found.start(), found.end() - 2) if found else (0, 0)), 1.0)


def worked_out(operation, *operands, asked="?"):
    question = read_question(asked, None, NOW, Vocabulary([VaultStore("s", 0)], lambda _: True))
    operands = [marked(each) if isinstance(each, str) else each for each in operands]
    answer = work_out(operation, operands, question, NOW)
    return answer and (answer.text, answer.working)
