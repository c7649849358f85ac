"""The requests that a real Open WebUI sent, as `open_webui/check.py --record` kept them."""

import json
from pathlib import Path

import pytest

from tests.support import app_client

LINES = (Path(__file__).parent / "open_webui" / "requests.jsonl").read_text(encoding="utf-8").splitlines()
HEADERS = {"openai_space_header": "X-OpenWebUI-User-Id", "openai_session_header": "X-OpenWebUI-Chat-Id"}


@pytest.mark.parametrize("names_its_tasks", [True, False])
def test_only_what_each_user_told_is_stored(names_its_tasks):
    told, last_replies = {}, {}
    with app_client(profile="recommended", **HEADERS) as http:
        for sent in map(json.loads, LINES):
            headers = sent["headers"]
            task = headers.get("X-Fieldwalk-Task") if names_its_tasks else headers.pop("X-Fieldwalk-Task", "")
            reply = http.post("/v1/chat/completions", json=sent["body"], headers=headers).raise_for_status()
            name, space = headers["X-OpenWebUI-User-Name"], headers["X-OpenWebUI-User-Id"]
            told[name] = [each["text"] for each in http.get(f"/v1/spaces/{space}/memories").json()["items"]]
            if not task:
                last_replies[name] = reply.text
    assert told == {"ada": ["My dog is called Biscuit.", "My bike is green."], "bo": ["I keep bees."]}
    assert all("I have nothing" in reply for reply in last_replies.values())
