from dataclasses import astuple

import pytest

from tests.support.stores import said, texts
from vault.errors import InvalidInputError, NotFoundError
from vault.log.schema import TABLES


def rows(journal):
    return [journal.log.database.run(f"SELECT * FROM {table}") for table in TABLES]


def test_a_dry_run_changes_nothing_and_foretells_the_delete(store):
    runtime = store.runtime()
    journal = runtime.journal
    secret, _ = runtime.remember(said("The gym locker code is Zyxqor.", "The gym opens at six."))
    runtime.chat("When does the gym open?")
    quoted = runtime.chat("What is the gym locker code?", session="s")
    reply = journal.record_reply("default", quoted.turn_id, "It is Zyxqor.")
    before = rows(journal)
    preview = journal.preview_forget("default", memory_id=secret)
    assert rows(journal) == before
    assert astuple(preview)[:-1] == (1, 0, 1, 0, 1, 1, 1)
    assert [(loss.kind, loss.id) for loss in preview.items] == [("reply", quoted.turn_id), ("derived", reply)]
    journal.forget("default", secret)
    assert [turn.turn_id for turn in journal.turns("default").items if turn.erased] == [quoted.turn_id]
    assert texts(journal) == ["The gym opens at six."]


def test_every_kind_of_delete_has_a_dry_run(store):
    runtime = store.runtime()
    preview = runtime.journal.preview_forget
    for value in ("old", "new"):
        runtime.journal.put_fact("default", "door", value)
        runtime.chat(f"I like {value} films.", session=value)

    def counts(space="default", **named):
        found = preview(space, **named)
        return found.memories, found.versions, found.turns

    assert [counts(fact="door"), counts(session="old"), counts()] == [(1, 1, 0), (1, 0, 1), (3, 1, 2)]
    assert counts(session="never") == counts("nowhere") == (0, 0, 0)
    for missing in ({"memory_id": "mem_0"}, {"fact": "window"}):
        with pytest.raises(NotFoundError):
            preview("default", **missing)
    with pytest.raises(InvalidInputError, match="at most one"):
        preview("default", fact="door", session="old")
