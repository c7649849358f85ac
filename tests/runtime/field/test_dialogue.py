from runtime import ChatRuntime, RuntimeConfig
from runtime.field import SessionState
from runtime.understand.acts import as_question
from tests.support import MODEL_FREE
from tests.support.turns import open_stages, runtime_with, session_state

TOLD = ("My aunt is Perpetua.", "Perpetua sells honey.", "My uncle is Baptiste.", "Baptiste sells rope.")


def test_a_probe_changes_nothing_and_knows_no_context():
    runtime = runtime_with(*TOLD)
    runtime.chat("Who is my aunt?", session="s")
    asked = as_question("What does she sell?")
    with open_stages(runtime, "s") as stages:
        assert stages.probe_ingest(asked).question.text == "What does she sell?"
        commit = stages.commit_ingest(asked)
    assert commit.field.question.text == "What does Perpetua sell?"
    assert commit.state.turn == session_state(runtime, "s").turn + 1
    assert commit.state.blade.angle > 0


def test_a_commit_leaves_nothing_behind_for_the_next():
    runtime = runtime_with(*TOLD)
    runtime.chat("Who is my aunt?", session="s")
    with open_stages(runtime, "s") as stages:
        first, _, again = (
            stages.commit_ingest(as_question(text))
            for text in ("What does she sell?", "Who is my uncle?", "What does she sell?")
        )
    assert again.state.dump("") == first.state.dump("")


def test_a_follow_up_keeps_the_topic_and_a_new_topic_lets_go():
    runtime = runtime_with(*TOLD)
    runtime.chat("What does my aunt sell?", session="s")
    start = session_state(runtime, "s").F
    fields = []
    for text in ("Which kinds are cheapest?", "Where is my passport kept?"):
        with open_stages(runtime, "s") as stages:
            fields.append(stages.commit_ingest(as_question(text)).field)
    follow_up, new_topic = fields
    assert start @ follow_up.F > start @ new_topic.F + 0.2
    assert ("aunt" in dict(follow_up.terms), "aunt" in dict(new_topic.terms)) == (True, False)
    assert follow_up.terms[0][1] < new_topic.terms[0][1]


def test_a_drive_decides_between_equal_matches():
    told = ("The invoice folder is green.", "The garden folder is amber.")
    for topic, first in (("invoice", told[0]), ("garden", told[1])):
        runtime = runtime_with(*told, drives=[{"text": topic, "weight": 5}])
        assert runtime.recall(["folder"])[0][0].text == first


def test_a_session_survives_a_restart(tmp_path):
    config = RuntimeConfig(unified_ingest=True, **MODEL_FREE)
    with ChatRuntime(config, data=tmp_path) as runtime:
        for text in (*TOLD, "Who is my aunt?"):
            runtime.chat(text, session="s")
    with ChatRuntime(config, data=tmp_path) as runtime:
        assert runtime.chat("What does she sell?", session="s").citations[0].quote == "Perpetua sells honey."


def test_a_vector_of_another_embedder_is_dropped_and_the_words_are_kept():
    runtime = runtime_with(*TOLD)
    runtime.chat("Who is my aunt?", session="s")
    state = session_state(runtime, "s")
    loaded = SessionState.load(state.dump("old"), "new")
    assert (loaded.F, loaded.focus, loaded.turn) == (None, state.focus, 1)


def test_a_short_preamble_is_context_and_a_long_paste_is_not():
    with open_stages(runtime_with(*TOLD)) as stages:
        short, long = (
            stages.probe_ingest(as_question("The quarry flooded. " * n + "Who sells rope?")) for n in (1, 50)
        )
    assert ("quarri" in dict(short.terms), "quarri" in dict(long.terms)) == (True, False)
