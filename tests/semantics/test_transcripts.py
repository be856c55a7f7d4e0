"""Each transcript is a model after a line `=== title`, and what a user reads after a line `---`."""

from pathlib import Path

import pytest
from support.front_end import resolved

from alloy_kernel.diagnostics import AlloyError

TRANSCRIPTS = Path(__file__).with_name("transcripts")
# Declared at the end of each model that names a Person.
PEOPLE = """
sig Person { friends: set Person, age: Int, likes: set Topic, rates: Topic -> Int }
sig Topic { likes: set Topic }
pred happy[p: Person] { some p.friends }
fun circle[p: Person]: set Person { p.^friends }
"""


def cases():
    for file in sorted(TRANSCRIPTS.glob("*.txt")):
        for case in ("\n" + file.read_text(encoding="utf-8")).split("\n=== ")[1:]:
            title, rest = case.split("\n", 1)
            model, expected = rest.split("\n---")
            yield pytest.param(model, expected.strip(), id=f"{file.stem}: {title}")


def report(model):
    try:
        warnings = resolved(model + PEOPLE * ("Person" in model)).warnings
    except AlloyError as error:
        return str(error)
    return "\n\n".join(map(str, warnings))


@pytest.mark.parametrize(("model", "expected"), list(cases()))
def test_transcript(model, expected):
    assert report(model) == expected
