from dataclasses import replace

import pytest
from support.traces import rows, trace_of, value

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.instances.trace import Witness

GRAPH = """
sig N { e: set N, w: lone Int }
sig M in N {}
fun from[n: set N]: set N { n.e }
fun forever[n: N]: set N { forever[n.e] }
fun same[s: set univ]: set univ { s }
fun ignore[n: Int]: Int { 1 }
"""
STATE = {"N": "N$0 N$1 N$2", "M": "N$0", "e": "N$0->N$1 N$1->N$2", "w": "N$0->3 N$1->7"}


def graph(**settings):
    return trace_of(GRAPH, STATE, **settings)


def expect(trace, text, expected, state=0):
    if expected is None:
        with pytest.raises(AlloyError):
            value(trace, text, state)
    else:
        found = value(trace, text, state)
        expected = rows(expected) if isinstance(expected, str) else expected
        assert (type(found), found) == (type(expected), expected)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("M.e.e", "N$2"),
        ("e.N$2", "N$1"),
        ("e.w", "N$0->7"),
        ("~e", "N$1->N$0 N$2->N$1"),
        ("^e", "N$0->N$1 N$1->N$2 N$0->N$2"),
        ("N$1.*e", "N$1 N$2"),
        ("e ++ M->M", "N$0->N$0 N$1->N$2"),
        ("M <: e + e :> N$2", "N$0->N$1 N$1->N$2"),
        ("univ - Int", "N$0 N$1 N$2"),
        ("#iden", 19),
        ("{a, b: N | b in a.e.e}", "N$0->N$2"),
        ("#{disj a, b: N | a = a}", 6),
        ("from[from[M]]", "N$2"),
        ("some M implies M else N", "N$0"),
        ("one a, b: N | a->b in e", False),
        ("lone a: N | no a.e", True),
        ("disj[M, M.e, M.e.e]", True),
        ("disj[M, M.e, M]", False),
        ("e in N lone -> lone N", True),
        ("e in N -> one N", False),
        ("e in (N - N$2) one -> one (N - M)", True),
        ("e->M in N -> N lone -> M", True),
        ("N->N->M in N -> N lone -> M", False),
        ("pred/totalOrder[N, M, e]", True),
        ("pred/totalOrder[N, N$1, e]", False),
        ("pred/totalOrder[N, M, ^e]", False),
        ("some s: set N | #s = 2 and s.e in s", True),
        ("all r: N -> one N | some M.r", True),
        ("some r: N -> N -> N -> N | no r and some r", False),
        ("forever[M]", None),
    ],
)
def test_relational_operators(text, expected):
    expect(graph(), text, expected)


@pytest.mark.parametrize(
    ("text", "exact", "wrapped"),
    [
        ("sum n: N | n.w", 10, -6),
        ("int[N.w]", 10, -6),
        ("plus[7, 1] > 7", True, False),
        ("plus[7, 1] = -8", False, True),
        ("N.w = 10", False, False),
        ("N$0.w = 19", False, True),
        ("div[-7, 2]", -3, -3),
        ("rem[-7, 2]", -1, -1),
        ("div[3, 0]", None, -1),
        ("div[-3, 0]", None, 1),
        ("rem[3, 0]", None, 3),
        ("3 << 2", 12, -4),
        ("1 << 5", 32, 2),
        ("-3 >> 1", -2, -2),
        ("-3 >>> 1", 6, 6),
        ("-3 >>> 0", -3, -3),
        ("-9 >>> 1", None, 3),
        ("1 << -1", None, -8),
        ("0 - 8", None, -8),
        ("8 + 1", None, "-8 1"),
        ("19 in N.w", False, True),
        ("w.19", "", "N$0"),
        ("8 in Int", None, True),
        ("8 in same[Int]", None, True),
        ("let s = Int - 0 | 8 in s", None, True),
        ("8 in same[N.w]", False, False),
        ("ignore[div[1, 0]]", 1, 1),
        ("div[1, 0] = 0 or some N", True, True),
        ("div[1, 0] = 0 and no N", False, False),
        ("not div[1, 0] = 0", None, True),
        ("div[1, 0] = 0 implies some N else some M", True, True),
        ("div[1, 0] = 0 implies some N else no M", None, False),
        ("div[1, 0] = 0 implies 1 else 1", None, 1),
        ("some n: N | div[6, n.w] = 2", True, True),
        ("one n: N | div[6, n.w] = 2", None, True),
        ("all i: 8 + 1 | some N", None, True),
    ],
)
def test_integers(text, exact, wrapped):
    expect(graph(), text, exact)
    expect(graph(ints="wrap"), text, wrapped)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("M.*e", "N$0 N$1 N$2"),
        ("(*e).N$1", "N$0 N$1"),
        ("2000000000.*e", "2000000000"),
        ("w.univ", "N$0 N$1"),
        ("univ.w & Int", "3 7"),
        ("(M + 3) <: iden", "N$0->N$0 3->3"),
        ("w in univ -> lone Int and no iden & e and no N - univ", True),
        ("#Int", 1 << 40),
        ("Int", None),
    ],
)
def test_a_huge_bit_width_is_never_listed(text, expected):
    expect(graph(bitwidth=40), text, expected)


LAMP = """
var sig On {}
pred changes[s: set On] { s' != s }
pred wasOff { before no On }
"""


@pytest.mark.parametrize(
    ("text", "by_state"),
    [
        ("some On'", [True, False, True]),
        ("always eventually some On", [True, True, True]),
        ("eventually always no On", [False, False, False]),
        ("no On until some On", [True, True, True]),
        ("some On releases no On", [False, False, False]),
        ("wasOff", [False, True, False]),
        ("historically no On", [True, False, False]),
        ("no On since some On", [False, True, True]),
        ("some On triggered once some On", [False, True, True]),
        ("changes[On]", [True, True, True]),
        ("let s = On | after some s", [True, False, True]),
        ("some x: On | changes[x]", [False, False, False]),
        ("some univ - Int", [False, True, False]),
        # Only the loop's second round has a state with the lamp on two states earlier.
        ("eventually (some On and before before some On)", [True, True, True]),
        ("always (some On implies before historically no On)", [False, False, False]),
    ],
)
def test_time_on_a_lasso(text, by_state):
    trace = trace_of(LAMP, {}, {"On": "On$0"}, {"On": ""}, loop=1)
    assert [value(trace, text, state) for state in range(3)] == by_state


def test_an_expression_may_name_a_witness():
    trace = graph()
    variable = trace.module.functions[0].variables[0]
    trace = replace(trace, witnesses=(Witness("$p_n", variable, rows("N$1")),))
    assert value(trace, "$p_n.e") == value(trace, "$n.e") == value(trace, "n.e") == rows("N$2")


def test_a_witness_hides_no_name_of_the_model():
    trace = trace_of("sig N {} sig n in N {} pred p[n: N] {}", {"N": "N$0"})
    variable = trace.module.functions[0].variables[0]
    trace = replace(trace, witnesses=(Witness("$p_n", variable, rows("N$0")),))
    assert (value(trace, "n"), value(trace, "$n")) == (rows(""), rows("N$0"))


@pytest.mark.parametrize("state", [-1, 1, "0"])
def test_a_state_that_the_instance_lacks_is_refused(state):
    with pytest.raises(AlloyError, match="this instance has only state 0"):
        value(graph(), "N", state)


def test_an_undefined_value_is_explained_at_its_place():
    with pytest.raises(AlloyError) as refusal:
        value(graph(), "N.w + mul[4, 4]")
    assert str(refusal.value) == (
        "expression, line 1: error: This has no value here: it needs the atom 16, "
        "which a bit width of 4 does not have.\n"
        "    N.w + mul[4, 4]\n"
        "          ^^^^^^^^^\n"
        "  Run the command with `6 Int` in its scope."
    )
