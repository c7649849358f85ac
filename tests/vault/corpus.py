"""Seeded memories and fields that use every part of the score."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np

from vault.field import Field, Scale
from vault.records import Episode, Link, Memory, Passage
from vault.store import VaultStore
from vault.terms import terms

DIMENSION = 32
START = datetime(2024, 1, 1, tzinfo=UTC)
PEOPLE = ("Ines", "Bram", "Noor", "Zoë", "Kofi")
WORDS = [
    f"{head}{tail}" for head in ("bo", "ka", "li", "mu", "ne", "zo") for tail in ("rk", "mp", "x", "ft", "nt")
]


def unit_vectors(seed, count, dimension=DIMENSION):
    """They share a direction, as a sentence encoder's do."""
    vectors = np.random.default_rng(seed).normal(0.5, 1, (count, dimension))
    return (vectors / np.linalg.norm(vectors, axis=1, keepdims=True)).astype(np.float32)


def episode(memory_id, text, vector=None, at=START, **details):
    return Episode(Memory(memory_id, text, at, **details), (Passage(0, len(text), vector),))


def episodes(seed, count, embedded=0.9):
    rng, vectors = random.Random(seed), iter(unit_vectors(seed, 3 * count))
    made = []
    for number in range(count):
        sentences = [_sentence(rng) for _ in range(rng.choice([1, 1, 1, 2, 3]))]
        ends = np.cumsum([len(sentence) for sentence in sentences]).tolist()
        memory = Memory(
            f"m{seed}-{number}",
            "".join(sentences),
            START + timedelta(days=rng.randrange(200)),
            speaker=rng.choice([*PEOPLE, None]),
            role=rng.choice(["user"] * 6 + ["assistant", "document", "system"]),
            session=rng.choice([None, *(f"s{each}" for each in range(2 + count // 20))]),
            title=rng.choice([None] * 8 + list(PEOPLE)),
        )
        spans = zip([0, *ends], ends, strict=False)
        made.append(
            Episode(
                memory, tuple(Passage(*s, next(vectors) if rng.random() < embedded else None) for s in spans)
            )
        )
    return made


def links(seed, made):
    rng = random.Random(seed)
    pairs = (sorted(rng.sample(range(len(made)), 2)) for _ in range(len(made) // 8))
    return [Link(rng.choice(["repeats", "revises"]), made[b].memory.id, made[a].memory.id) for a, b in pairs]


def fields(seed, count):
    rng = random.Random(seed)
    return [
        Field(
            vector,
            terms=tuple(
                (terms(word)[0], rng.uniform(0.3, 1)) for word in rng.sample(WORDS, rng.randrange(5))
            ),
            names=tuple((name, rng.uniform(0.3, 1)) for name in rng.sample(PEOPLE, rng.choice([0, 0, 1, 2]))),
            scale=Scale(0.2, 0.5),
            speakers=tuple(rng.sample(["ines", "zoe", "nobody"], rng.choice([0, 0, 1, 2]))),
            period=(start := START.timestamp() + 86_400 * rng.randrange(200), start + 86_400 * 20)
            if rng.random() < 0.3
            else None,
            wants_time=rng.random() < 0.3,
            about_assistant=rng.random() < 0.1,
        )
        for vector in unit_vectors(seed + 1000, count)
    ]


def store_of(made, linked=(), dimension=DIMENSION):
    store = VaultStore("test", dimension)
    store.add(made)
    store.link(linked)
    return store


def facts_of(hits):
    """All that a caller can see of some hits, for exact comparison."""
    return [
        (h.memory, h.spans, h.score, h.closeness, h.name, h.vector is None or h.vector.tobytes())
        for h in hits
    ]


def _sentence(rng):
    words = [
        *rng.choices(WORDS, k=rng.randint(1, 9)),
        *rng.choice([[], [], [], ["yesterday"], [rng.choice(PEOPLE)]]),
    ]
    rng.shuffle(words)
    return " ".join(words) + rng.choice([". ", ". ", "? "])
