from datetime import UTC, datetime

import pytest

from vault.knowledge import Fact, KnowledgeStore
from vault.records import Memory


def stored(key, value, role="fact", **metadata):
    return Memory(key, value, datetime(2025, 1, 1, tzinfo=UTC), role=role, ref=key, metadata=metadata)


@pytest.mark.parametrize(
    ("metadata", "target"),
    [
        ({"prefix_target": "a", "reserved_token": "b"}, "a"),
        ({"reserved_token": "b"}, "b"),
        ({}, "value"),
        ({"prefix_target": 7, "reserved_token": " "}, "value"),
    ],
)
def test_prefix_target_falls_back_in_order(metadata, target):
    assert Fact("key", "value", metadata).prefix_target == target


@pytest.mark.parametrize(
    ("min_score", "context", "position", "targets"),
    [
        (0.2, "door: It is red.\nsafe: It opens with 4-4-1.", "4-4-1", ["It is red.", "4-4-1"]),
        (0.5, "door: It is red.", None, ["It is red."]),
        (0.95, "", None, []),
    ],
)
def test_all_three_readings_share_one_min_score(min_score, context, position, targets):
    recalled = [
        (stored("chat", "Not a fact.", role="user", reserved_token="no"), 1.0),
        (stored("door", "It is red."), 0.9),
        (stored("safe", "It opens with 4-4-1.", reserved_token="4-4-1"), 0.3),
    ]
    store = KnowledgeStore(recalled, min_score)
    assert store.format_context() == context
    assert store.get_reserved_position() == position
    assert store.get_prefix_targets() == targets
