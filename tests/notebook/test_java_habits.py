"""What a Java developer types in the first hour, in a file and in a cell.

`java_lines.txt` has `typed  ==>  mended`, where following the advice must lead to the mended text
and to no message, and `typed  ??  words`, where no text can simply take the place of the mistake.
"""

import re
from pathlib import Path

import pytest
from support.front_end import errors_of, resolved
from support.notebooks import Cells

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.notebook.module.requests import Request

MODEL = """
sig User {
  friends: set User, boss: lone User, age: Int, name: String, var score: Int, var cart: set Key
}
sig Admin extends User {} sig Key {} sig Store { var table: Key -> lone User, length: Int }
pred happy[u: User] { some u.friends }
fun get[s: Store, k: Key]: lone User { s.table[k] }
"""
LINES = Path(__file__).with_name("java_lines.txt").read_text(encoding="utf-8").splitlines()
# The lines that start in another way are formulas.
PARAGRAPH = re.compile(
    r"(?i)(class|fact|fatc|sig|run|public|abstract|interface|record|import|package|pred|fun"
    r"|boolean|@Override|Set<User>|static|assert|System|int n = 3|User ann)(?!\w)"
)
ADVICE = re.compile(r"Leave it out|(?:[Ww]rite|Did you mean) `([^`]*)`")


def cases(separator):
    texts = (line.replace("\\n", "\n").replace("\\t", "\t") for line in LINES)
    pairs = (text.split(separator) for text in texts if separator in text)
    return [pytest.param(typed, rest.strip(), id=typed) for typed, rest in pairs]


def in_paragraph(formula):
    return f"pred tried[u, v: User, s: Store, k: Key] {{\n{formula}\n}}"


def in_file(text, folder):
    try:
        return resolved(text + MODEL).warnings
    except AlloyError as error:
        return error.diagnostics


def in_cell(text, folder):
    cells = Cells(folder)
    cells.run(MODEL, "model")
    cells.notebook.begin(Request(cell_id="tried"))
    outputs = list(cells.notebook.run(Source("cell", text)))
    said = [(each, one) for each in outputs for one in getattr(each, "diagnostics", ())]
    assert all(one.message in each.text for each, one in said)
    # The note of a cell that waits has its errors only as text.
    waiting = cells.notebook.workspace.module.assemble().troubles
    return [one for _, one in said] or [one for each in waiting for one in each.diagnostics]


@pytest.mark.parametrize("messages", [in_file, in_cell])
@pytest.mark.parametrize(("typed", "mended"), cases("  ==>"))
def test_following_the_advice_ends_the_error(typed, mended, messages, tmp_path):
    text, wanted = (typed, mended) if PARAGRAPH.match(typed) else map(in_paragraph, (typed, mended))
    for _ in range(6):
        if not (said := messages(text, tmp_path)):
            break
        advice = ADVICE.search(said[0].fix or "")
        assert advice, str(said[0])
        _, start, end = said[0].span
        text = text[:start] + (advice[1] or "") + text[end:]
    assert not said, str(said[0])
    assert text.split() == wanted.split()


@pytest.mark.parametrize("messages", [in_file, in_cell])
@pytest.mark.parametrize(("typed", "words"), cases("  ??"))
def test_what_has_no_replacement_is_explained_once(typed, words, messages, tmp_path):
    [said] = messages(typed if PARAGRAPH.match(typed) else in_paragraph(typed), tmp_path)
    assert words in str(said)


@pytest.mark.parametrize(
    ("cell", "words"),
    [
        ("3 * #User", "Write `mul[3, #User]`."),
        ("User.friends.contains(Admin)", "Write `Admin in User.friends`."),
        ("%%check\nall s: Store, k: Key | some get(s, k)", "Write `get[s, k]`."),
        ("%%check\nall s: Store | s.length() > 0", "Write `length`."),
        ("%%run\nint n = #User;\nn > 1", "Write `let n = #User |`."),
        ("sig A { us: List<Integer> }", "`set Int` is simpler"),
        ("User.boss != null", "Write `some User.boss`."),
        ("User.friends", "There is no instance to read yet."),
        ("User$0.friends", "There is no instance to read yet."),
    ],
)
def test_a_bare_formula_gets_the_advice_before_any_instance(cell, words, tmp_path):
    cells = Cells(tmp_path)
    cells.run(MODEL, "model")
    assert words in cells.run(cell, "tried").error


def test_a_map_is_read_by_a_join_unless_the_model_has_a_get():
    [error] = errors_of("sig K { m: K -> K } fact { all k: K | k.m.get(k) = k }")
    assert error.fix == "Write `k.m[k]`."


@pytest.mark.parametrize("formula", ["some u*friends", "#u*friends > 1", "u in * u"])
def test_a_slip_with_a_closure_is_no_multiplication(formula):
    assert "mul[" not in str(AlloyError(errors_of(MODEL + in_paragraph(formula))))


def test_two_types_in_a_row_are_no_java_field():
    [error] = errors_of("sig A { f: A B }")
    assert "name first" not in error.message
