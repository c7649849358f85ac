import re

import pytest

from benchmarks.harness import ROOT
from docs.settings import render
from tests.support import app_client

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), ROOT / "benchmarks/README.md"])


def test_the_settings_page_is_current():
    assert (ROOT / "docs/settings.md").read_text() == render(), "run `make settings`"


def test_the_api_page_names_every_route():
    page = (ROOT / "docs/api.md").read_text()
    with app_client() as client:
        paths = client.get("/openapi.json").json()["paths"]
    routes = [
        f"{method.upper()} {path.removeprefix('/v1/spaces/{space}') or path}"
        for path, methods in paths.items()
        for method in methods
    ]
    assert [route for route in routes if f"`{route}`" not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!\w+:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#([^)]+)", page.read_text()):
        headings = re.findall(r"^#+ (.*)", (page.parent / (target or page.name)).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
