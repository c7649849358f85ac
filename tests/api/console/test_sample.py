import json
from pathlib import Path

from api import console
from api.importers import read_file
from runtime import ChatRuntime, RuntimeConfig

SAMPLE = Path(console.__file__).parent / "static" / "sample.json"


def test_the_questions_to_try_get_their_answers_or_refusals(real_models):
    config = RuntimeConfig.from_profile("recommended")
    questions = json.loads(SAMPLE.read_bytes())["questions"]
    with ChatRuntime(config) as runtime:
        runtime.remember(read_file(SAMPLE.read_bytes(), SAMPLE.name, config)[0].messages)
        for question in questions:
            reply = runtime.chat(question["text"], session="tour")
            assert reply.outcome == ("answered" if question["answer"] else "refused"), question
            assert (question["answer"] or "") in (reply.answer or ""), question
