import re

from benchmarks.harness import ROOT


def test_every_test_that_the_contracts_name_exists_and_is_marked():
    named = set(re.findall(r"`(test_\w+)`", (ROOT / "docs/runtime_contracts.md").read_text()))
    sources = (path.read_text() for path in ROOT.glob("tests/**/test_*.py"))
    marked = {
        name for text in sources if "mark.contract" in text for name in re.findall(r"def (test_\w+)", text)
    }
    assert len(named) > 10
    assert named <= marked
