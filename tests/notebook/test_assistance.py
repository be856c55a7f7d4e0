"""Completion, inspection, and a console's Enter. `§` is the cursor."""

import pytest
from support.notebooks import Cells

from alloy_kernel.notebook.editor.completion import complete, is_complete
from alloy_kernel.notebook.editor.inspection import describe
from alloy_kernel.notebook.editor.operator_help import OPERATORS
from alloy_kernel.syntax.lexer import tokenize

MODEL = """open util/ordering[Post]
sig User {
  follows: set User, // not always mutual
  posts: set Post
}
sig Admin extends User { bans: set User }
/* What a user
   has written. */
sig Post { likes: set User }
// Those who follow u.
fun fans[u: User]: set User { follows.u }
pred Post.popular { some this.likes }
assert mutual { follows = ~follows }
"""
OF_USER = ["bans", "fans", "follows", "posts"]


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assistance")
    for name in ("model.als", "exercises.als", "notes.txt"):
        (folder / name).touch()
    cells = Cells(folder)
    cells.run(f"{MODEL} run shown {{ some u: User | some u.posts }} for 1", "model")
    return cells


def offered(cells, text):
    start, matches = complete(cells.notebook.workspace, text.replace("§", ""), text.index("§"))
    assert all(each.text.startswith(text[start : text.index("§")]) for each in matches)
    return [each.text for each in matches]


def said(cells, text):
    return describe(cells.notebook.workspace, text.replace("§", ""), text.index("§"))


@pytest.mark.parametrize(
    "text",
    [
        "User.§",
        "User$0.§",
        "some Post.likes.§ and",
        "fact { all p, q: Post, u: p.likes | u.§",
        "fact { all disj u, v: User | some u.^follows.§",
        "pred q[u: set User] { let f = fans[u] | no f.§",
        "pred User.q { this.§",
        "%%check\nsome (User - Admin).§",
        "fact { all p: Post | likes[p].§",
    ],
)
def test_after_a_dot_come_the_names_that_fit(cells, text):
    assert offered(cells, text) == OF_USER


def test_a_modules_functions_fit_too(cells):
    assert {"likes", "popular", "next", "prevs"} <= set(offered(cells, "User.posts.§"))
    assert "follows" not in offered(cells, "User.posts.§")


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("some Po§", ["Post", "Post$0"]),
        ("unknown.fo§", ["follows"]),
        ("check §", ["mutual"]),
        ("all poster: User | poste§", ["poster"]),
        ("event§", ["eventually"]),
        ("$sh§", ["$shown_u"]),
        ("ordering/fi§", ["ordering/first"]),
        ("%%ch§", ["%%check"]),
        ("%load §", ["model.als"]),
    ],
)
def test_names_are_completed(cells, text, matches):
    assert offered(cells, text) == matches


def test_completion_goes_on_while_a_cell_is_broken(cells):
    cells.run("sig {", "broken")
    assert offered(cells, "User.§") == OF_USER
    cells.run("", "broken")


@pytest.mark.parametrize(
    ("text", "description"),
    [
        (
            "u.fol§lows",
            "follows: set User, // not always mutual\ntype: User -> User\nfrom cell 1, line 3",
        ),
        (
            "fans[§",
            "// Those who follow u.\nfun fans[u: User]: set User { follows.u }\n"
            "type: [User] gives User\nfrom cell 1, line 11",
        ),
        (
            "Post§",
            "/* What a user\nhas written. */\nsig Post { likes: set User }\n"
            "type: Post\nfrom cell 1, line 9",
        ),
        ("all p: Post | some p§.likes", "p: a variable\ntype: Post"),
        ("%re§set", "%reset\nempties the module and restores the settings"),
        ("unknown§", None),
        ("§", None),
    ],
)
def test_a_name_shows_its_declaration_type_and_comment(cells, text, description):
    assert said(cells, text) == description


def test_an_operator_is_explained_with_an_example(cells):
    assert said(cells, "a +§+ b").endswith("\n\n    m.entries ++ key -> value")
    assert said(cells, "a &§& b").startswith("and\n")
    assert said(cells, "A one -§> B").startswith("->\n")


@pytest.mark.parametrize("spelling", OPERATORS)
def test_each_example_uses_its_operator(spelling):
    tokens = tokenize(OPERATORS[spelling][1])
    assert spelling in {"->" if each.kind == "ARROW" else each.text for each in tokens}


@pytest.mark.parametrize("text", ["sig A {}", "run {} for 4 int", "%next", "%%run\nno A\n", "a }"])
def test_enter_runs_a_finished_text(text):
    assert is_complete(text)


@pytest.mark.parametrize("text", ["sig A {", "all a: A |", "a and", "%%run\nno A", "/* a", "f[a"])
def test_enter_goes_on_in_an_unfinished_text(text):
    assert not is_complete(text)
