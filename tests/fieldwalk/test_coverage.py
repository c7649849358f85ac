"""The client keeps up with the server: every route of a space, with every input."""

import inspect
import json
import re
from dataclasses import is_dataclass
from typing import get_args, get_origin, get_type_hints

import pytest

from fieldwalk import Client
from fieldwalk.calls import HttpCall
from fieldwalk.reports import Page

# The iterators follow the cursor. The rest are other ways to say what `filter` and the file's own name say.
LEFT_OUT = {"cursor", "progress", "name"}
SHORTHANDS = {"/v1/spaces/{space}/memories": {"role", "speaker", "session", "since", "until"}}


class Recording(Client):
    def _send(self, call):
        return call

    _items = _send


@pytest.fixture(scope="module")
def described(server):
    return json.loads(server.client.get("/openapi.json").text)


def calls(file):
    """What each method would send."""
    with Recording() as client:
        for name in dir(Client):
            if name[0] != "_" and name != "close":
                needed = [
                    p
                    for p in inspect.signature(getattr(client, name)).parameters.values()
                    if p.default is p.empty
                ]
                call = getattr(client, name)(*(file if p.name == "file" else "x" for p in needed))
                assert isinstance(call, HttpCall)
                yield call


def inputs(operation, schemas):
    names = {each["name"] for each in operation.get("parameters", ()) if each["in"] != "path"}
    for content in operation.get("requestBody", {}).get("content", {}).values():
        names |= schemas[content["schema"]["$ref"].rpartition("/")[2]]["properties"].keys()
    return names


def sent_by(call):
    names = {*call.query, *(call.body or ())}
    return names | ({"Idempotency-Key"} if call.key else set()) | ({"file"} if call.file else set())


def test_every_route_of_a_space_has_a_method_that_sends_all_its_inputs(described):
    made, missing = list(calls(__file__)), {}
    routes = [(path, *each) for path, methods in described["paths"].items() for each in methods.items()]
    for path, method, operation in (route for route in routes if route[0].startswith("/v1/spaces")):
        pattern = re.sub(r"\{\w+\}", "[^/]+", path)
        matching = [
            call for call in made if call.method == method.upper() and re.fullmatch(pattern, call.path)
        ]
        wanted = (
            inputs(operation, described["components"]["schemas"]) - LEFT_OUT - SHORTHANDS.get(path, set())
        )
        if not matching or (lacking := wanted - sent_by(matching[0])):
            missing[f"{method.upper()} {path}"] = lacking if matching else "no method in fieldwalk/"
    assert len(routes) > 20
    assert missing == {}


def dropped(kind, schema, schemas):
    """The fields of a reply that the client's value for it lacks."""
    schema = schemas[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else schema
    if "items" in schema:
        return dropped(get_args(kind)[0], schema["items"], schemas)
    if get_origin(kind) is Page:
        return dropped(list[get_args(kind)[0]], schema["properties"]["items"], schemas)
    if not is_dataclass(kind):
        return []
    hints = get_type_hints(kind)
    return [
        lacking
        for name, part in schema["properties"].items()
        for lacking in (dropped(hints[name], part, schemas) if name in hints else [f"{kind.__name__}.{name}"])
    ]


def test_the_values_keep_every_field_of_the_replies(described):
    schemas, lost, compared = described["components"]["schemas"], set(), 0
    for call in calls(__file__):
        for path, methods in described["paths"].items():
            if call.gives and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", path), call.path):
                reply = methods[call.method.lower()]["responses"]["200"]["content"]["application/json"][
                    "schema"
                ]
                if call.under:
                    reply = schemas[reply["$ref"].rpartition("/")[2]]["properties"][call.under]
                lost, compared = lost | {*dropped(call.gives, reply, schemas)}, compared + 1
    assert compared > 15
    assert lost == set()
