"""Each explanation, as a user reads it."""

from textwrap import dedent

import pytest
from support.notebooks import Cells

import alloy_kernel
from alloy_kernel.analysis import explanation, inquiry
from alloy_kernel.cli import main
from alloy_kernel.notebook.outputs import Verdict
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.widgets.show import mime_bundle


def explained(*cells, tmp_path):
    """What the last cell says below its verdict and scope, without the instance."""
    notebook = Cells(tmp_path)
    replies = [notebook.run(dedent(cell).strip(), cell=f"id{n}") for n, cell in enumerate(cells)]
    assert not any(reply.error for reply in replies), [reply.error for reply in replies]
    return "".join(replies[-1].outputs[0].split("\n\n")[1:2])


RING = """
    sig Node { next: one Node }
    fact harmless { lone Node or some Node }
    fact acyclic { no n: Node | n in n.^next }
"""
MAP = """
    sig Key {}
    sig Map { keys: set Key } one sig Empty extends Map {}
    pred keeps[old, new: Map] {
      all k: old.keys | k in new.keys
    }
"""
DOOR = """
    var lone sig Open, Broken in Door {}
    one sig Door {}
    pred push { no Open and some Open' and Broken' = Broken }
    pred kick { some Broken and no Open' }
    pred rest { Open' = Open and Broken' = Broken }
    fact { no Open + Broken and always (push or kick or rest) }
"""

TRANSCRIPTS = {
    "conflict": (
        [RING, "run { some Node }"],
        """
        These constraints cannot all hold in this scope:
          the declaration of `next`  [cell 1, line 1]
              next: one Node
          fact `acyclic`  [cell 1, line 3]
              no n: Node | n in n.^next
          the command  [cell 2, line 1]
              some Node
        Each of them is needed for the conflict.
        """,
    ),
    "abstract and one": (
        ["abstract sig Side {}\none sig Left, Right extends Side {}", "run { #Side = 3 }"],
        """
        These constraints cannot all hold in this scope:
          `Side` is abstract  [cell 1, line 1]
              abstract sig Side {}
          the multiplicity of `Left`, the multiplicity of `Right`  [cell 1, line 2]
              one sig Left, Right extends Side {}
          the command  [cell 2, line 1]
              #Side = 3
        Each of them is needed for the conflict.
        """,
    ),
    "exact scope": (
        ["sig A {}", "run { lone A }\n  for exactly 2 A"],
        """
        These constraints cannot all hold in this scope:
          the exact scope of `A`  [cell 2, line 2]
              exactly 2 A
          the command  [cell 2, line 1]
              lone A
        Each of them is needed for the conflict.
        """,
    ),
    "an ordering's exact scope": (
        ["open util/ordering[A]\nsig A {}", "run { lone A }"],
        """
        These constraints cannot all hold in this scope:
          the exact scope of `A`, as an opened module such as `util/ordering` makes it  [cell 1, line 2]
              sig A {}
          the command  [cell 2, line 1]
              lone A
        Each of them is needed for the conflict.
        """,  # noqa: E501
    ),
    "small scope": (
        ["sig A {}", "run { #A = 5 }"],
        """
        This constraint cannot hold in this scope:
          the command  [cell 2, line 1]
              #A = 5
        The scope is too small: with `for 5` there is an instance.
        """,
    ),
    "one line, several parts": (
        ["sig A {}", "run { some disj a, b: A | some A and a = b }"],
        """
        These constraints cannot all hold in this scope:
          the command  [cell 2, line 1]
              disj a, b: A … a = b
        Each of them is needed for the conflict.
        """,
    ),
    "bit width": (
        ["sig A { n: Int }", "check { all a: A | a.n != mul[4, 4] } for 3 but 4 Int"],
        "The bit width alone kept counterexamples out: with `for 3 but 6 Int` there is one.",
    ),
    "division by zero": (
        ["sig A {} fact { div[1, #A] <= 1 }", "check { some A }"],
        """
        A division by zero, which has no value, kept counterexamples out:
          div[1, #A] <= 1  [cell 1, line 1]
        """,
    ),
    "an assertion with no value": (
        ["sig A {}\nfun share: Int { div[6, #A] }", "check { no A & A implies share.plus[1] > 0 }"],
        """
        Why:
          `no A & A implies share.plus[1] > 0` is undefined  [cell 2, line 1]
            `share.plus[1] > 0` is undefined
              `div[6, #A]` has no value: it divides by zero  [cell 1, line 2]
                #A = 0
        """,
    ),
    "one state": (
        ["sig A {} var sig P in A {}", "check { no P implies after no P } for 3 but 1 steps"],
        "This check is vacuous: it takes 2 states to test it, and a trace in this scope repeats "
        "itself before that. Give it at least `2 steps`.",
    ),
    "dead end": (
        [
            """
            one sig Fuse {} var sig Blown in Fuse {}
            pred idle { no Blown and no Blown' }
            pred surge { no Blown and some Blown' }
            fact { no Blown and always (idle or surge) }
            """,
            "check { always no Blown }",
        ],
        """
        This check is vacuous: these steps break the assertion, but only infinite traces count.
          Fuse = {Fuse$0}
          State 0
            Blown = {}
          Step surge: Blown gains {Fuse$0}
          State 1
            Blown = {Fuse$0}
        No step leads on from state 1: it is a deadlock.
        A step that changes nothing would let this path count as a counterexample.
        """,
    ),
    "vacuous facts": (
        ["some sig A {}\nfact empty { no A }", "check { #A = 2 }"],
        """
        This check is vacuous: the model has no instance at all in this scope, so anything would pass.
        These constraints cannot all hold in this scope:
          the multiplicity of `A`  [cell 1, line 1]
              some sig A {}
          fact `empty`  [cell 1, line 2]
              no A
        Each of them is needed for the conflict.
        """,  # noqa: E501
    ),
    "vacuous domain": (
        ["sig A {}", "check { all disj a, b, c, d: A | a = b }"],
        """
        This check is vacuous: in this scope, there is never anything for it to range over:
          disj a, b, c, d: A  [cell 2, line 1]
        The scope is too small: with `for 4` the check has something to test.
        """,
    ),
    "vacuous premise": (
        ["sig A { f: lone A }", "check { all a: A | #a.f = 2 implies no A }"],
        """
        This check is vacuous: in this scope, its premise never holds:
          #a.f = 2  [cell 2, line 1]
        That is ruled out by:
          the declaration of `f`  [cell 1, line 1]
              f: lone A
        """,
    ),
    "vacuous predicate": (
        [
            "sig A {}\npred full { some A\n  lone A\n  no A }",
            "check { full implies #A = 2 }",
        ],
        """
        This check is vacuous: in this scope, its premise never holds:
          full  [cell 2, line 1]
        These constraints cannot all hold in this scope:
          pred `full` (called by the command)  [cell 1, line 2]
              some A
          pred `full` (called by the command)  [cell 1, line 4]
              no A
        Each of them is needed for the conflict.
        """,
    ),
    "an order in a conflict": (
        [
            "open util/ordering[T]\nsig T { n: lone T }\nfact { n in next }",
            "run { some ^n & iden } for 12",
        ],
        """
        These constraints cannot all hold in this scope:
          a fact  [cell 1, line 3]
              n in next
          the command  [cell 2, line 1]
              some ^n & iden
        Each of them is needed for the conflict.
        """,
    ),
    "real pass": ([MAP, "check { all m: Map | keeps[m, m] }"], ""),
    "real pass along a range": (["sig A {}", "check { #A = 3 implies some A } for 1..3 A"], ""),
    "dead action": (
        [DOOR, "check { always no Broken }"],
        """
        No trace in this scope takes this action, so the check says nothing about it:
          kick  [cell 1, line 6]
        """,
    ),
    "counterexample": (
        [MAP, "check {\n  all m: Map - Empty | no Empty.keys implies keeps[m, Empty]\n}"],
        """
        Why:
          `all m: Map - Empty | no Empty.keys implies keeps[m, Empty]` is false  [cell 2, line 2]
            with m = {Map$0}:
            `no Empty.keys` is true
            `keeps[m, Empty]` is false
              with old = {Map$0}, new = {Empty$0}:
              `all k: old.keys | k in new.keys` is false  [cell 1, line 4]
                with k = {Key$0}:
                `k in new.keys` is false
                  k = {Key$0}
                  new.keys = {}
        """,
    ),
    "counterexample in a trace": (
        [DOOR, "check { always no Open }"],
        """
        Why:
          `always no Open` is false in state 0  [cell 2, line 1]
            `no Open` is false in state 1
              Open = {Door$0}
        """,
    ),
    "turned off": ([RING, "%options explain=off", "run { some Node }"], ""),
}


@pytest.mark.parametrize("name", TRANSCRIPTS)
def test_transcript(name, tmp_path):
    cells, expected = TRANSCRIPTS[name]
    assert explained(*cells, tmp_path=tmp_path) == dedent(expected).strip()


def test_a_conflict_says_when_it_is_not_shown_to_be_minimal(monkeypatch):
    monkeypatch.setattr(explanation, "_FOR_PROOFS", inquiry.Effort(1, 60))
    pigeons = "sig P { in_: disj one H } sig H {} run { #P = 7 and #H = 6 } for 7"
    result = alloy_kernel.parse(pigeons).solve()
    assert not result.explanation.conflict.is_minimal
    assert "The effort ran out, so this set is not shown to be minimal." in str(result)


@pytest.mark.parametrize(
    ("command", "scope"),
    [
        ("run { #A = 12 }", "for 12"),
        ("run { #A > 9 } for 2", "for 10"),
        ("run { #A = 7 } for exactly 2 A", "for exactly 7 A"),
        ("run { #A = 3 } for 2 but 3 Int", "for 3 but 3 Int"),
    ],
)
def test_the_larger_scope_is_named_as_a_command_states_it(command, scope):
    assert f"with `{scope}` there" in alloy_kernel.parse("sig A {}").solve(command).explain()


def test_a_premise_that_only_a_long_trace_meets_is_no_vacuity_for_any_length():
    model = alloy_kernel.parse("""
        one sig C { var n: Int }
        fact { C.n = min and always C.n' = (C.n < 7 implies plus[C.n, 1] else 7) }
    """)
    check = "check { always (C.n = 5 implies C.n > 0) } for"
    assert model.solve(f"{check} 5 steps").is_vacuous
    unbounded = model.solve(f"{check} 1.. steps")
    assert unbounded.outcome == "unsat" and not unbounded.is_vacuous


def test_an_enums_order_is_named_in_a_conflict():
    text = alloy_kernel.parse("enum E { X, Y }\nrun { Y.next = X and some X }").solve().explain()
    assert "the order of the enum's values" in text and "util/ordering" not in text


def test_the_html_form_holds_the_explanation_as_text():
    result = alloy_kernel.parse('sig A {} check { "<b>" = "<i>" }').solve()
    page = mime_bundle(Verdict(Stepper(result)), live=False)["text/html"]
    assert "Why:" in page and "&lt;b&gt;" in page and "<i>" not in page


def test_solving_computes_no_explanation(monkeypatch):
    monkeypatch.setattr(inquiry.Inquiry, "__init__", None)
    result = alloy_kernel.parse("sig A {} fact { some none } check { no A }").solve()
    assert result.outcome == "unsat"
    with pytest.raises(TypeError):
        str(result)


@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("check { all n: Node | n.next != n }", 1),
        ("check { all n: Node | n.next != n } expect 0", 0),
        ("check { no Node }", 0),
    ],
)
def test_exec_fails_on_a_vacuous_check(command, code, tmp_path, capsys):
    path = tmp_path / "ring.als"
    path.write_text(RING + command)
    assert main(["exec", str(path)]) == code
    assert ("vacuous" in capsys.readouterr().out) == ("all n" in command)


@pytest.fixture
def door(tmp_path):
    notebook = Cells(tmp_path)
    notebook.run(dedent(DOOR).strip(), cell="model")
    notebook.run("run opens { eventually some Open }", cell="command")
    return notebook


def test_why_reads_the_instance_and_the_state_shown(door):
    assert door.run("%why push and after some Broken").text == dedent("""\
        `push and after some Broken` is false in state 0
          `after some Broken` is false
            `some Broken` is false in state 1
              Broken = {}""")
    door.run("%state 1")
    assert door.run("%why Door$0 not in Open").text == dedent("""\
        `Door$0 not in Open` is false in state 1
          Open = {Door$0}""")


@pytest.mark.parametrize(
    ("formula", "said"),
    [
        ("before some Door", "no state comes before the first"),
        ("always no Broken", "in every state that it speaks of"),
        ("all d: Broken | d in Open", "there is nothing for it to range over"),
        ("some i: Int | i < i", "and so on"),
        ("eventually before before some Open", "in state 1 (a later round)"),
        ("no Open until some Broken", "`no Open` is false in state 1"),
        ("#(Int - 0) = 1", "Int - 0 = {-8, -7, -6, -5, -4, -3, -2, -1, 1, 2, 3, 4, and 3 more}"),
        ("no Open ; (no Open)", "`no Open` is false in state 1"),
        ("let p = some Broken | p", "`some Broken` is false"),
        ("Open", "only a formula is true or false for a reason"),
        ("div[1, #Open] = 0", "neither true nor false here: it divides by zero"),
        ("some Opne", "`Open`"),
    ],
)
def test_why_on_other_formulas(door, formula, said):
    assert said in door.run(f"%why {formula}").text


def test_deepen_stops_at_the_first_counterexample(tmp_path):
    notebook = Cells(tmp_path)
    notebook.run("sig A {} check few { #A < 6 }", cell="model")
    reply = notebook.run("%deepen few")
    assert reply.outcomes == ["sat"]
    assert reply.outputs[1] == (
        "The first counterexample is at `for 6`. Largest scope cleared: `for 5`."
    )
    assert notebook.run("#A").text == "6"


def test_deepen_says_why_it_stopped():
    model = alloy_kernel.parse("sig A { r: set A } check { r in ^r }")
    deepening = model.deepen(timeout=1)
    assert deepening.result.scopes.limits == {model.module.sigs[0]: deepening.cleared.overall}
    assert str(deepening).endswith("`. The time limit of 1 s ran out.")
    assert str(alloy_kernel.parse("one sig A {} check { some A }").deepen()) == (
        "Largest scope cleared: `for 3`. No signature of this model grows with the scope."
    )
