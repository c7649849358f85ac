"""Shapes and mistakes. `.ci/try-mem0.py` runs the import against mem0 itself."""

from datetime import UTC, datetime

import pytest

from fieldwalk import FieldwalkError
from fieldwalk.mem0 import import_memories

HOME = {
    "id": "1",
    "memory": "Lives in Oslo",
    "hash": "0f",
    "metadata": {"topic": "home"},
    "categories": ["places"],
    "created_at": "2025-01-05T09:00:00-08:00",
    "updated_at": "2025-06-01T09:00:00-07:00",
    "user_id": "ada",
}
DOG = {
    "id": "2",
    "memory": "Has a dog",
    "metadata": None,
    "created_at": "2025-02-01T10:00:00",
    "updated_at": None,
    "user_id": "ada",
    "agent_id": "vet",
    "run_id": "r1",
    "actor_id": "Ada",
    "role": "user",
}
TONE = {"id": "3", "memory": "Answers briefly", "agent_id": "vet", "role": "assistant"}


@pytest.mark.parametrize("dump", [{"results": [HOME, DOG, TONE]}, [HOME, DOG, TONE]])
def test_users_times_and_metadata_are_kept(embedded, dump):
    ids = import_memories(embedded, dump)
    dog, home = embedded.list(space="ada")
    [tone] = embedded.list(space="vet")
    assert ids == {"ada": [dog.id, home.id], "vet": [tone.id]}
    assert (home.ref, home.text, home.local.isoformat()) == ("1", "Lives in Oslo", HOME["updated_at"])
    assert home.metadata == {"topic": "home"} | {
        k: HOME[k] for k in ("categories", "created_at", "updated_at")
    }
    assert (dog.at, dog.session, dog.speaker) == (datetime(2025, 2, 1, 10, tzinfo=UTC), "r1", "Ada")
    assert (dog.metadata["agent_id"], dog.role, tone.role) == ("vet", "user", "assistant")


def test_importing_again_updates_what_changed(embedded):
    first = import_memories(embedded, [HOME, DOG])
    assert import_memories(embedded, [HOME | {"memory": "Lives in Porto"}, DOG]) == first
    assert [each.text for each in embedded.list(space="ada")] == ["Has a dog", "Lives in Porto"]


@pytest.mark.parametrize("bad", [{"id": "9"}, HOME | {"memory": " "}, HOME | {"updated_at": "June"}, "text"])
def test_a_bad_record_is_named_and_nothing_is_stored(embedded, bad):
    with pytest.raises(FieldwalkError, match="record 2"):
        import_memories(embedded, [TONE, bad])
    assert embedded.spaces() == []
