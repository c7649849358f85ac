import pytest

from tests.support.stores import recalled, said
from vault.errors import StorageError


def test_looking_at_an_unknown_space_creates_nothing(store):
    runtime = store.runtime()
    assert recalled(runtime, "anything", space="nobody") == []
    assert runtime.journal.memories("nobody").items == []
    runtime.journal.forget_space("nobody")
    runtime.journal.forget_session("nobody", "none")
    assert not store.holds("nobody")
    assert len(runtime.journal.loaded) == 0


def test_idle_spaces_leave_under_the_budget_and_load_again(sqlite_store):
    runtime = sqlite_store.runtime(memory_budget_mb=1)
    names = [f"user{number}" for number in range(12)]
    for name in names:
        runtime.remember(
            said(*(f"{name} keeps crate {crate} in the shed." for crate in range(60))), space=name
        )
    first = {name: runtime.recall(["crate 7"], space=name) for name in names}
    loaded = runtime.journal.loaded
    assert 0 < len(loaded) < len(names)
    assert 0 < loaded.nbytes <= 2**20
    assert {name: runtime.recall(["crate 7"], space=name) for name in names} == first


def test_a_catch_up_that_fails_half_way_leaves_no_half_vault(sqlite_store, monkeypatch):
    runtime = sqlite_store.runtime()
    runtime.remember(said("The boiler was serviced in May."))
    memories = runtime.journal.log.memories
    added = memories.added

    def failing(*arguments):
        yield from added(*arguments)
        raise StorageError("the database went away")

    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr(memories, "added", failing)
        recalled(runtime, "boiler")
    assert runtime.recall(["boiler"]) == sqlite_store.runtime().recall(["boiler"]) != [[]]


def test_the_gaps_that_replaced_memories_leave_are_closed(sqlite_store, monkeypatch):
    monkeypatch.setattr("vault.space._TOLERATED_GAPS", 5)
    runtime = sqlite_store.runtime()
    for number in range(30):
        runtime.journal.put_fact("default", "door code", str(number))
        assert recalled(runtime, "door code") == [str(number)]
    with runtime.journal.loaded.open(["default"]) as (view,):
        assert view.vault.added <= 7
