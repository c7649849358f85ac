import json
from datetime import UTC, datetime, timedelta
from itertools import count

import pytest

from runtime.config import RuntimeConfig
from runtime.ingest import DigestiveGate, TurnDigest, digest, ingest
from runtime.models import Models
from runtime.models.embedders import HashingEmbedder
from vault.records import Link, Memory
from vault.store import VaultStore

START = datetime(2025, 1, 1, tzinfo=UTC)


class Space:
    """Writes as the journal does. Memories are numbered from "0" and dated a day apart."""

    def __init__(self, **settings):
        self.config = RuntimeConfig(use_ingestion_pipeline=True, **settings)
        self.vault, self.state, self.links, self._numbers = VaultStore("s", 256), None, [], count()

    def write(self, *texts, day=None, **fields):
        numbered = [(next(self._numbers), text) for text in texts]
        memories = [Memory(str(n), text, START + timedelta(day or n), **fields) for n, text in numbered]
        ingested = ingest(memories, self.config, HashingEmbedder())
        digestion = digest(ingested, self.vault, self.state, self.config, Models(HashingEmbedder()))
        self.vault.add([item.episode for item in ingested])
        self.vault.link(digestion.links)
        self.state = digestion.state
        self.links += digestion.links
        return digestion.trace


def test_a_digest_maps_onto_the_scalar_gate():
    turn = TurnDigest(4, 2, 0.7, 0.3, 0.6, correction_fraction=0.25, novelty_spread=0.1, critic_prob_max=0.4)
    assert DigestiveGate(3).ingest_digest(turn) == DigestiveGate(3).ingest(0.7, 0.25, 0.6, 0.4)


@pytest.mark.parametrize(("signal", "marks"), [(0, False), (1, True), (2, False), (3, True)])
def test_every_signal_adds_pressure_and_signs_of_revision_mark(signal, marks):
    verdict = DigestiveGate(3).ingest(*(float(index == signal) for index in range(4)))
    assert (verdict.pressure > 0, verdict.closer_look) == (True, marks)


@pytest.mark.parametrize(("threshold", "due"), [(2, [False, True, False, True]), (0, [False] * 4)])
def test_pressure_builds_up_and_is_released(threshold, due):
    gate = DigestiveGate(threshold)
    assert [gate.ingest(0, 1, 0, 0).consolidate for _ in range(4)] == due


def test_the_critic_tells_a_revision_from_news():
    space = Space()
    space.write("My locker number is 614.")
    news, same_topic, revision = (
        space.write(text)["digest"]["critic_prob_max"]
        for text in ("Swifts sleep in flight.", "My locker number is 641.", "Sorry, my locker number is 647.")
    )
    assert 0 == news < same_topic < revision


def test_consolidation_links_a_revision_to_what_it_replaces():
    space = Space(consolidation_pressure=1)
    for text in ("I live in Bergen.", "No, I moved to Turin.", "Sorry, I have to go."):
        space.write(text)
    assert space.links == [Link("revises", "1", "0")]


def test_repeats_are_chained_by_date_within_a_write_and_across_writes():
    space = Space(consolidation_pressure=1)
    space.write("I take the 42 bus.", "i take the 42 bus")
    space.write("I take the 42 bus!", day=-5)
    space.write("I take the 42 bus.")
    assert {(link.newer, link.older) for link in space.links} == {("1", "0"), ("1", "2"), ("3", "1")}


@pytest.mark.parametrize(
    ("first", "second", "fields"),
    [
        ("I take the 42 bus.", "I take the 43 bus.", {}),
        ("It was 5 degrees.", "It was 5 degrees.", {}),
        ("The low is 5 degrees.", "The low is -5 degrees.", {}),
        ("I take the 42 bus.", "I take the 42 bus.", {"speaker": "Bram"}),
        ("I take the 42 bus.", "I take the 42 bus.", {"role": "document"}),
    ],
)
def test_what_only_looks_alike_is_not_folded(first, second, fields):
    space = Space(consolidation_pressure=0.01)
    space.write(first)
    space.write(second, **fields)
    space.write("Swifts sleep in flight.")
    assert [link for link in space.links if link.kind == "repeats"] == []


def test_the_state_is_bounded_holds_no_text_and_outlives_an_erasure():
    space = Space(consolidation_pressure=1000)
    space.write(*(f"Sorry, my locker is {number}." for number in range(200)))
    assert b"locker" not in space.state
    assert len(json.loads(space.state)["marked"]) < 50
    space.vault.remove(map(str, range(200)))
    space.config = space.config.replace(consolidation_pressure=1)
    assert space.write("Swifts sleep in flight.")["consolidate"]
