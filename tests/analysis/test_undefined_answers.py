import pytest

from alloy_kernel.analysis.exercises import Sheet
from alloy_kernel.diagnostics import Source
from alloy_kernel.search.options import Options

SHEET = "one sig Box { n: Int }\npred natural { Box.n >= 0 }\nrun natural"


@pytest.mark.parametrize(
    ("answer", "mark"),
    [
        ("div[7, Box.n] > 0", "too strong"),
        ("Box.n = 0 or (Box.n > 0 and div[7, Box.n] >= 0)", "correct"),
        ("Box.n = 0 or (Box.n > 0 and div[7, Box.n] > 0)", "too strong"),  # from 8 on
    ],
)
def test_an_answer_refuses_the_instances_in_which_it_has_no_value(answer, mark):
    sheet = Sheet(Source("sheet.als", SHEET))
    assert sheet.compare("natural", Source("answer", answer), Options()).mark == mark
