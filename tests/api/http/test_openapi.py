"""Schemathesis sends what the OpenAPI document allows, and what it does not, to a real server."""

import subprocess
import sys
from pathlib import Path

from tests.support import serve

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_no_generated_request_breaks_the_server_or_the_document(tmp_path):
    with serve(max_text_chars=2000, max_items=20) as server:
        command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
        options = ["--checks", CHECKS, "--phases", "examples,fuzzing", "--max-examples", "10", "--seed", "1"]
        ran = subprocess.run([*command, *options], cwd=tmp_path, capture_output=True, text=True)
        assert ran.returncode == 0, ran.stdout
        assert server.client.get("/v1/spaces").json()["items"], "no generated write got through"


def test_the_documents_examples_are_accepted(client):
    document = client.get("/openapi.json").json()
    for route, body in {"chat": "ChatIn", "memories": "MemoriesIn", "recall": "RecallIn"}.items():
        for example in document["components"]["schemas"][body]["examples"]:
            assert client.post(f"/v1/spaces/demo/{route}", json=example).status_code == 200
