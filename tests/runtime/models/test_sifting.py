import pytest

from runtime import RuntimeConfig
from runtime.models import layout, load_models

pytestmark = pytest.mark.usefixtures("real_models")

OTHERS = [
    "The roofers are coming back to finish the gutters, weather permitting.",
    "I burnt the risotto again and had to order a pizza for everyone.",
    "Choir practice ran late because the tenors kept missing their entry.",
    "The library wants its atlas back, and I cannot find it anywhere.",
    "We repainted the hall in a pale green that looks grey at night.",
    "The bus was so full this morning that I walked the whole way.",
    "A fox has been digging up the tulip bulbs along the fence.",
]


def dropped(lines):
    reader, asked = load_models(RuntimeConfig()).trained, "What is my parrot called?"
    marking = reader.read(asked, lines)
    best = marking.marks[0]
    assert lines[best.line][best.start : best.end] == "Admiral"
    assert max(marking.bearing) == marking.bearing[best.line]
    laid = layout.lay_out(reader._network.tokenizer, asked, lines)
    starts = reader._run(laid)[:, layout.START]
    return [starts[laid.lines.index(line)] == layout.DROPPED for line in range(len(lines))]


@pytest.mark.parametrize("place", [0, 4, 7])
def test_the_upper_layers_see_only_the_lines_that_bear_on_the_question(place):
    assert any(dropped([*OTHERS[:place], "My parrot is called Admiral.", *OTHERS[place:]]))


def test_a_few_lines_are_read_whole():
    assert not any(dropped([OTHERS[0], "My parrot is called Admiral.", OTHERS[1]]))
