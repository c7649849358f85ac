import numpy as np

from runtime.models import layout
from runtime.models.layout import Layout
from runtime.models.marks import decode

# A question of one token, then two lines of two words each.
LAID = Layout(
    ids=(0, 9, 2, 2, 50118, 9, 9, 50118, 9, 9, 2),
    lines=(-1, -1, -1, -1, 0, 0, 0, 1, 1, 1, -1),
    offsets=((0, 0),) * 5 + ((0, 3), (4, 7), (0, 0), (0, 2), (3, 8), (0, 0)),
)


def test_a_mark_ends_in_its_own_line_however_well_a_later_token_would_end_it():
    output = np.zeros((len(LAID.ids), layout.LINE + 1), np.float32)
    output[1:, layout.START] = -20
    output[[5, 8], layout.START] = 3, 2
    output[[6, 9, 10], layout.END] = 1, 5, 9
    marks = [(mark.line, mark.start, mark.end, mark.odds) for mark in decode(LAID, output).marks]
    assert marks == [(0, 0, 7, 3.0), (1, 0, 8, 2.0)]
