from datetime import UTC, datetime

import pytest
from pydantic import ValidationError

from runtime import ChatRuntime, Message, RuntimeConfig
from runtime.replay import replay
from runtime.store.exports import export, restore
from tests.support import MODEL_FREE, app_client
from tests.support.turns import runtime_with
from vault import space
from vault.log.memories import Memories

LATE = datetime.fromisoformat("2026-03-01T23:30-08:00")
TOLD, ASKED = "I ran a marathon today.", "When did I run the marathon?"


def test_the_speakers_day_survives_the_log_a_replay_and_an_export():
    runtime, copy = runtime_with(), runtime_with()
    runtime.chat(TOLD, at=LATE)
    restore(copy.journal, export(runtime.journal.log, ["default"]))
    for each in (runtime, copy):
        reply = each.chat(ASKED, at=LATE)
        assert reply.answer == "1 March 2026"
        assert (reply.citations[0].at.tzinfo, reply.citations[0].day) == (UTC, LATE.date())
    assert replay(runtime.journal.log, runtime.config).passed


def test_the_speakers_clock_survives_an_update_an_index_file_and_an_export(tmp_path, monkeypatch):
    monkeypatch.setattr(space, "SAVED_FROM", 1)
    with ChatRuntime(RuntimeConfig(**MODEL_FREE), data=tmp_path) as runtime:
        [told] = runtime.remember([Message("I ran a race today.", at=LATE)])
        runtime.update(told, TOLD)
        runtime.recall([ASKED])
    assert list((tmp_path / "index").iterdir())
    monkeypatch.setattr(Memories, "added", lambda *_: iter(()))  # so only the file can supply the memory
    with ChatRuntime(RuntimeConfig(**MODEL_FREE), data=tmp_path) as runtime:
        with runtime.journal.open_view("default") as inputs:
            assert inputs.vaults[0].get(told).local.isoformat() == LATE.isoformat()
        lines = list(export(runtime.journal.log, ["default"]))
    monkeypatch.undo()
    restore((copy := runtime_with()).journal, lines)
    assert [each.local.isoformat() for each in copy.history(told)] == [LATE.isoformat()] * 2


@pytest.mark.parametrize(("zone", "instant"), [("UTC", "01T23:30"), ("America/Los_Angeles", "02T07:30")])
def test_a_time_without_an_offset_is_read_in_the_timezone_setting(zone, instant):
    with app_client(timezone=zone) as client:
        client.post("/v1/spaces/a/chat", json={"text": TOLD, "at": "2026-03-01T23:30"})
        reply = client.post("/v1/spaces/a/chat", json={"text": ASKED}).json()
    assert (reply["answer"], reply["citations"][0]["at"]) == ("1 March 2026", f"2026-03-{instant}:00Z")


def test_an_unknown_zone_is_refused():
    with pytest.raises(ValidationError, match="time zone"):
        RuntimeConfig(timezone="Mars/Olympus")
