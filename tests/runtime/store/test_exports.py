import json
from dataclasses import replace

import pytest

from fieldwalk.values import Message
from runtime.store import Imported, KeyedMessage
from runtime.store.exports import export, is_export, restore
from tests.support.stores import AT, new_store, said, texts
from vault.errors import InvalidInputError

QUESTIONS = ["Where do I live?", "What is the wifi password?", "How long is leave?", "What is in crate 31?"]
ODD = "Line\u2028break, NUL \0 and 🦦 in Tromsø."


@pytest.fixture
def filled(store):
    runtime = store.runtime(use_ingestion_pipeline=True, consolidation_pressure=0.1, chunk_size=20)
    for text in ("I live in Lisbon.", "Actually, I live in Oslo now.", "I like tea.", "I like tea."):
        runtime.chat(text, speaker="Ines", session="s")
    runtime.remember(
        said(ODD, " ".join(f"Crate {n} holds {n * 7} pears." for n in range(40)), metadata={"a": 1})
    )
    runtime.journal.put_fact("default", "wifi password", "old")
    runtime.journal.put_fact("default", "wifi password", "quokka-2")
    leave = KeyedMessage("25", Message("Leave is 25 days.", role="document"))
    runtime.journal.import_file("default", [leave], source="handbook")
    return runtime


def test_a_restored_space_gives_the_same_answers(filled, tmp_path):
    text = "".join(export(filled.journal.log, ["default"]))
    assert is_export(text.encode()[:64]) and "🦦 in Tromsø" in text
    with new_store(tmp_path / "new") as other:
        restored = other.runtime()
        assert restore(restored.journal, text.splitlines()) == Imported(8, 0, 0)
        assert restore(restored.journal, text.splitlines()) == Imported(0, 8, 0)
        assert restored.journal.links("default") == filled.journal.links("default") != []
        assert restored.recall(QUESTIONS) == filled.recall(QUESTIONS)
        for question in QUESTIONS:
            old, new = (
                runtime.chat(question, speaker="Ines", session=question, at=AT)
                for runtime in (filled, restored)
            )
            assert replace(new, turn_id=old.turn_id) == old
        assert "".join(export(restored.journal.log, ["default"])) == text
        assert restored.journal.import_file("default", [], source="handbook").replaced == 1


def moved(journal):
    """The space `copy`, restored from an export of a space that was itself restored."""
    restore(journal, list(export(journal.log, ["default"])), "between")
    restore(journal, list(export(journal.log, ["between"])), "copy")
    journal.forget_space("default")
    journal.forget_space("between")


def reply(runtime, text, **options):
    turn = runtime.chat("Any news?", session="s", **options)
    runtime.journal.record_reply(options.get("space", "default"), turn.turn_id, text)


def test_a_restored_llm_reply_goes_with_a_memory_that_its_prompt_held(store):
    runtime = store.runtime(llm_url="http://127.0.0.1/v1", on_unknown="pass")
    runtime.remember(said("The gym opens at six."))
    reply(runtime, "Enjoy the gym.")
    (secret,) = runtime.remember(said("My therapist is Zyxqor."))
    reply(runtime, "Greet Zyxqor.")
    moved(runtime.journal)
    reply(runtime, "Greet Zyxqor again.", space="copy", filter={"role": "tool"})
    assert runtime.preview_delete(secret, space="copy").derived == 2
    runtime.delete(secret, space="copy")
    assert texts(runtime.journal, "copy") == ["The gym opens at six.", "Enjoy the gym."]
    assert not store.holds("zyxqor")
    runtime.delete_space("copy")
    assert runtime.journal.log.database.run("SELECT * FROM mentions") == []


@pytest.mark.parametrize("source", ["a replaced value", "resent history"])
def test_a_restored_llm_reply_goes_with_a_source_that_no_briefing_names(store, source):
    runtime = store.runtime(llm_url="http://127.0.0.1/v1", on_unknown="pass")
    if source == "resent history":
        (secret,) = runtime.remember(said("Zyxqor called.", session="s"))
        reply(runtime, "Greet Zyxqor.", filter={"role": "tool"})
    else:
        runtime.put_fact("therapist", "The therapist is Zyxqor.")
        reply(runtime, "Greet Zyxqor.")
        secret = runtime.put_fact("therapist", "There is none.").memory_id
    moved(runtime.journal)
    assert store.holds("zyxqor")
    runtime.delete(secret, space="copy")
    assert not store.holds("zyxqor")


def test_a_restore_goes_only_to_the_space_it_is_given(sqlite_store):
    journal = sqlite_store.runtime().journal
    for space in "ab":
        journal.remember(space, said(f"Said in {space}."))
        journal.put_fact(space, "door", f"code {space}")
    both, only_a = list(export(journal.log, ["a", "b"])), list(export(journal.log, ["a"]))
    restore(journal, only_a, "b")
    assert texts(journal, "b") == ["Said in b.", "Said in a."]
    assert [fact.text for fact in journal.facts("b")] == ["code a"]
    with pytest.raises(InvalidInputError, match="2 spaces"):
        restore(journal, both, "c")
    journal.forget_space("a")
    journal.forget_space("b")
    restore(journal, both, "a")
    assert [space.name for space in journal.spaces()] == ["a"]


@pytest.mark.parametrize(
    ("line", "complaint"),
    [
        ('{"type": "memory", "space": "a", "id": "m', "line 4 is not valid JSON"),
        ({"type": "memory", "id": "m", "role": "user", "text": "x", "at": "soon"}, "line 4: at"),
        (
            {"type": "memory", "id": "m", "role": "fact", "text": "x", "at": "2024-03-09"},
            "line 4: a fact's ref",
        ),
        ({"type": "ingest", "settings": {"chunk_size": 0}}, "line 4: invalid setting chunk_size"),
        ({"type": "poem"}, "line 4: type"),
    ],
)
def test_a_broken_export_names_the_line_and_stores_nothing(sqlite_store, line, complaint):
    journal = sqlite_store.runtime().journal
    journal.remember("a", said("The gym opens at six."))
    lines = [
        *list(export(journal.log, ["a"]))[:-1],
        line if isinstance(line, str) else json.dumps(line | {"space": "a"}),
    ]
    with pytest.raises(InvalidInputError, match=complaint):
        restore(journal, lines, "b")
    assert texts(journal, "b") == []


def test_an_export_that_lacks_any_line_stores_nothing(filled):
    journal = filled.journal
    lines = list(export(journal.log, ["default"]))
    for kept in range(1, len(lines)):
        with pytest.raises(InvalidInputError, match="cut short"):
            restore(journal, lines[:kept], "copy")
    with pytest.raises(InvalidInputError, match=f"had {len(lines) - 2} records"):
        restore(journal, lines[:2] + lines[3:], "copy")
    with pytest.raises(InvalidInputError, match="after the export's end"):
        restore(journal, [*lines, lines[2]], "copy")
    assert journal.log.head("copy").seq == 0
