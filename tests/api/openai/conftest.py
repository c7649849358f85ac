import json
import uuid

import pytest

from tests.support import app_client


class Chat:
    """One user of the OpenAI route. A message is a user's text, or a whole message."""

    def __init__(self, http):
        self.http = http
        self.space = f"{uuid.uuid4().hex[:8]}@example.org"

    def post(self, *messages, headers=None, **fields):
        listed = []
        for message in messages:
            if isinstance(message, str) and listed and listed[-1]["role"] == "user":
                listed.append({"role": "assistant", "content": "An earlier reply."})
            listed.append({"role": "user", "content": message} if isinstance(message, str) else message)
        body = {"model": "fieldwalk", "user": self.space, "messages": listed, **fields}
        return self.http.post("/v1/chat/completions", json=body, headers=headers)

    def send(self, *messages, **fields):
        body = self.post(*messages, **fields).raise_for_status().json()
        return {"content": body["choices"][0]["message"]["content"], **(body["fieldwalk"] or {})}

    def message(self, *messages, stream, **fields):
        """The reply's message with the turn's details. A stream's is put together from its chunks."""
        response = self.post(*messages, stream=stream, **fields).raise_for_status()
        if not stream:
            return response.json()["choices"][0]["message"] | response.json()["fieldwalk"]
        message = {}
        for chunk in map(json.loads, response.text.split("data: ")[1:-1]):
            for name, value in chunk["choices"][0]["delta"].items():
                message[name] = message[name] + value if name in message else value
        return message | chunk["fieldwalk"]

    def memories(self):
        return self.http.get(f"/v1/spaces/{self.space}/memories").json()["items"]

    def texts(self):
        return [memory["text"] for memory in self.memories() if memory["role"] == "user"]


@pytest.fixture(scope="module")
def http():
    with app_client(profile="recommended") as client:
        yield client


@pytest.fixture
def chat(http):
    return Chat(http)


@pytest.fixture
def chat_on():
    return Chat
