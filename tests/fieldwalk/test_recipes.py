"""The recipes in docs/frameworks.md, with the real packages, a real server and a scripted model."""

import re

import pytest

from benchmarks.harness import ROOT
from tests.support.upstream import scripted_upstream

PAGE = (ROOT / "docs/frameworks.md").read_text()
RECIPES = dict(re.findall(r"^## (.*)\n(?s:.*?)^```python\n((?s:.*?))^```", PAGE, re.MULTILINE))


def run(name, server, space):
    assert len(RECIPES[name].splitlines()) < 25
    code = re.sub('"ada"|"my-app"', repr(space), RECIPES[name].replace("http://localhost:8000", server.url))
    exec(compile(code, name, "exec"), {"__name__": "__main__"})


@pytest.mark.parametrize("name", sorted(RECIPES.keys() - {"LangGraph"}))
def test_what_was_said_in_one_run_reaches_the_model_in_the_next(
    name, server, client, space, monkeypatch, capsys
):
    with scripted_upstream() as model:
        monkeypatch.setenv("OPENAI_BASE_URL", model.url)
        monkeypatch.setenv("OPENAI_API_KEY", "unused")
        run(name, server, space)
    assert ["hip operation" in str(each["messages"][:-1]) for each in model.requests] == [False, True]
    assert capsys.readouterr().out == "Scripted reply.\n"
    assert [each.role for each in client.list(space=space)] == ["user", "assistant"] * 2


def test_the_langgraph_recipe(server, space, capsys):
    run("LangGraph", server, space)
    assert capsys.readouterr().out == "I love ramen.\n"
