import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from api.http.bodies import checked_json
from runtime.config.server import ServerSettings
from tests.support import app_client
from vault.errors import InvalidInputError

SMALL = {"max_text_chars": 50, "max_items": 3, "max_k": 12, "max_name_chars": 8, "max_json_depth": 6}
SMALL |= {"max_json_values": 15}
JSON = {"Content-Type": "application/json"}


def nest(depth):
    return {"in": nest(depth - 1)} if depth else 1


@pytest.fixture(scope="module")
def small():
    with app_client(**SMALL, max_body_bytes=1000) as client:
        yield client


@pytest.mark.parametrize(
    ("setting", "route", "body"),
    [
        ("max_text_chars", "chat", lambda n: {"text": "é" * n}),
        ("max_text_chars", "memories", lambda n: {"items": [{"text": "a" * n}]}),
        ("max_text_chars", "recall", lambda n: {"queries": ["a" * n]}),
        ("max_items", "memories", lambda n: {"items": [{"text": "a"}] * n}),
        ("max_items", "recall", lambda n: {"queries": ["a"] * n}),
        ("max_items", "chat", lambda n: {"text": "a", "also_read": list("abcd")[:n]}),
        ("max_k", "recall", lambda n: {"queries": ["a"], "k": n}),
        ("max_name_chars", "chat", lambda n: {"text": "a", "session": "s" * n}),
        (
            "max_json_values",
            "memories",
            lambda n: {"items": [{"text": ",", "metadata": {"": [0] * (n - 5)}}]},
        ),
        ("max_json_depth", "memories", lambda n: {"items": [{"text": "a", "metadata": nest(n - 3)}]}),
    ],
)
def test_a_limit_admits_its_value_and_refuses_one_more(small, setting, route, body):
    at, over = (small.post(f"/v1/spaces/s/{route}", json=body(SMALL[setting] + n)) for n in (0, 1))
    assert (at.status_code, over.status_code) == (200, 400)
    assert setting in over.json()["error"]["message"]


def test_limits_hold_for_paths_and_queries(small):
    paths = ["12345678/memories?limit=3", "123456789/memories?limit=3", "s/memories?limit=4"]
    assert [small.get(f"/v1/spaces/{path}").status_code for path in paths] == [200, 400, 400]


def test_a_large_body_is_refused_whether_or_not_it_declares_its_length(small):
    body = b'{"text": "a"}'.ljust(1000)
    sent = [body, body + b" ", iter([body, b" "])]
    assert [small.post("/v1/spaces/s/chat", content=c, headers=JSON).status_code for c in sent] == [
        200,
        413,
        413,
    ]


def test_the_openapi_document_states_the_limits_in_force(small):
    schemas = small.get("/openapi.json").json()["components"]["schemas"]
    recall = schemas["RecallIn"]["properties"]
    assert (recall["k"]["maximum"], recall["queries"]["maxItems"]) == (12, 3)
    assert schemas["ChatIn"]["properties"]["text"]["maxLength"] == 50


def test_a_megabyte_of_brackets_is_refused(client):
    response = client.post("/v1/spaces/s/chat", content=b"[" * 2**20, headers=JSON)
    assert response.json()["error"]["code"] == "too_deep"


@pytest.mark.parametrize(
    ("sent", "kept"), [("a\0b", "a\0b"), ("\ud83d!", "\ufffd!"), ("👩🏽‍🔬", "👩🏽‍🔬"), ("\\ud83d", "\\ud83d")]
)
def test_odd_characters_are_stored_and_can_be_asked_about(client, sent, kept):
    def post(route, body):
        return client.post(f"/v1/spaces/s/{route}", content=json.dumps(body), headers=JSON).raise_for_status()

    post("memories", {"items": [{"text": sent, "ref": sent, "title": sent, "metadata": {sent: sent}}]})
    post("recall", {"queries": [sent]})
    turn = post("chat", {"text": f"What is {sent}?"}).json()
    [stored] = client.get("/v1/spaces/s/memories").json()["items"]
    assert (stored["text"], stored["ref"], stored["metadata"]) == (kept, kept, {kept: kept})
    assert client.get(f"/v1/spaces/s/turns/{turn['turn_id']}").json()["text"] == f"What is {kept}?"


TRICKY = st.lists(st.sampled_from([*'[]{}"\\u', "d83d", "\ud83d", "\ude00", "😀"]), max_size=8).map("".join)
VALUES = st.recursive(
    TRICKY, lambda inner: st.lists(inner, max_size=3) | st.fixed_dictionaries({'"[': inner})
)


def depth_of(value):
    children = list(value.values()) if isinstance(value, dict) else value
    return 1 + max(map(depth_of, children), default=0) if isinstance(children, list) else 0


@settings(derandomize=True, deadline=None, max_examples=150)
@given(VALUES)
def test_the_byte_scan_agrees_with_a_parser(value):
    value = [[[[[value]]]]]
    body, depth = json.dumps(value).encode(), depth_of(value)
    text = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    assert json.loads(checked_json(body, ServerSettings(max_json_depth=depth))) == json.loads(text)
    with pytest.raises(InvalidInputError):
        checked_json(body, ServerSettings(max_json_depth=depth - 1))
