import pytest

from fieldwalk.values import Message
from runtime.understand.acts import as_question
from tests.support.turns import open_stages, runtime_with


@pytest.mark.parametrize("title", ["Salt Harbour", "The Miller's Last Goose"])
def test_a_title_is_found_whole_in_a_question(title):
    runtime = runtime_with(Message("A film by Odile Varga.", title=title))
    with open_stages(runtime) as stages:
        assert stages.probe_ingest(as_question(f"Who made {title}?")).question.titles == (
            title.removeprefix("The "),
        )
