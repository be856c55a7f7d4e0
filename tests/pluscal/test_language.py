"""What each part of PlusCal means."""

import pytest
from support.algorithms import TICKETS

import alloy_kernel
from alloy_kernel import check_pluscal

VALUES = r"""n = -7, b = TRUE, w = "go", s = {1, 3}, f = [i \in 1..3 |-> i * i],
  g = [i \in {"a", "b"} |-> {}], m = [i \in 1..2, j \in 1..2 |-> i + j]"""


def program(variables, body, rest="", arguments=""):
    text = f"--algorithm A variables {variables}; begin {body} end algorithm;\n{rest}"
    return check_pluscal(text, arguments)


def test_expressions():
    truths = [
        r"n \div 2 = -4 /\ n % 3 = 2 /\ -n = 7 /\ n * n * n = -343 /\ 2 ^ 5 = 32",
        r"1 + 2 * 3 = 7 /\ n - 1 - 1 = -9 /\ n \div -2 = 3 /\ -7 \div 2 = -3",
        r"-7 % 3 = 2 /\ 7 % 2 * 2 = 3 /\ (FALSE => FALSE <=> FALSE)",
        r"(b <=> n < 0) /\ b = (n =< 0) /\ ~ n = 7 /\ (FALSE => 1 \div 0 = 1)",
        r'w \in STRING /\ n \notin Nat /\ n \in Int /\ b \in BOOLEAN /\ w # "" /\ w /= "a\"b"',
        r"s \cup {2} = 1..3 /\ s \cap {3, 4} = {3} /\ s \ {1} = {3} /\ s \subseteq Nat",
        r"s \in SUBSET (1..3) /\ s \notin SUBSET {1} /\ s \in {{2}, {1, 3}} /\ n..n = {-7}",
        r"{x + 1 : x \in s} = {2, 4} /\ {x \in s : x > 1} = {3} /\ Cardinality(s) = 2",
        r"(\A x, y \in s : x + y < 7) /\ (\E x \in s, y \in 1..x : y = 2) /\ \A x \in {} : x > 0",
        r'(CHOOSE x \in s : \A y \in s : x >= y) = 3 /\ (CHOOSE x \in {w, "z"} : x # w) = "z"',
        r"f[3] = 9 /\ DOMAIN f = 1..3 /\ f \in [1..3 -> Nat] /\ f \notin [1..2 -> Nat]",
        r"[f EXCEPT ![1] = @ + 5, ![2] = 0][1] = 6 /\ [m EXCEPT ![1, 2] = 0][1, 2] = 0",
        r'g["a"] = {} /\ [g EXCEPT !["a"] = s]["a"] = s /\ g \in [{"a", "b"} -> SUBSET s]',
        r"DOMAIN [x \in s |-> 0] = s /\ m[<<2, 2>>] = 4 /\ DOMAIN m = (1..2) \X (1..2)",
        r'(IF b THEN 1 ELSE "no") = 1 /\ (CASE n > 0 -> 1 [] n < 0 -> 2 [] OTHER -> 3) = 2',
        r"LET a == n + 1  Sq(x) == x * x IN Sq(a) = 36",
        "∀ x ∈ s : x ≤ 3 ∧ x ≠ 2",
    ]
    definitions = (f"T{n} == {text}\nF{n} == ~({text})" for n, text in enumerate(truths))
    text = str(program(VALUES, "skip;", "\n".join(definitions)))
    for number in range(len(truths)):
        assert f"`T{number}` holds" in text
        assert f"`F{number}` is violated" in text


def test_alignment_groups_a_list():
    lists = r"""
    Nested == /\ \/ b
                 \/ ~b
              /\ n > 0
    Flat == \/ /\ ~b
               /\ n > 0
            \/ \A x \in s : /\ x > 0
                            /\ x < 4
    """
    text = str(program(VALUES, "await /\\ b /\\ n < 0;", lists))
    assert "`Nested` is violated" in text
    assert "`Flat` holds" in text


@pytest.mark.parametrize(
    ("variables", "body", "ends"),
    [
        ("x = 1, y = 2", "x := y || y := x;", {"x = 2, y = 1"}),
        ("x = 1, y = 2", "a: x := y; y := x + 1;", {"x = 2, y = 3"}),
        ("x \\in 1..2, y = x + 1", "skip;", {"x = 1, y = 2", "x = 2, y = 3"}),
        ("x \\in SUBSET {1}", "skip;", {"x = {}", "x = {1}"}),
        ("x \\in [{1} -> BOOLEAN]", "skip;", {"x = [1: TRUE]", "x = [1: FALSE]"}),
        ("x, y", "x := {};", {"x = {}, y = ?"}),
        ("x", "x := [i \\in {1} |-> {2}];", {"x = [1: {2}]"}),
        ("x = [i \\in 1..2 |-> 0]", "x[1] := 1 || x[2] := x[1] + 2;", {"x = [1: 1, 2: 2]"}),
        ("x = 0", "either x := 1; or skip; or await FALSE; end either;", {"x = 0", "x = 1"}),
        ("x = 0", "with a \\in 1..2, c = a * 2 do x := a + c; end with;", {"x = 3", "x = 6"}),
        ("x = {}", "with a \\in SUBSET {5} do x := a; end with;", {"x = {}", "x = {5}"}),
        ("x = 0", "await -1 < x; if -1 < x then x := 1; end if;", {"x = 1"}),
        ("x = 2", "if x = 1 then x := 5; elsif x = 2 then x := 6; end if;", {"x = 6"}),
        (
            "x = 0",
            "a: x := x + 1; if x < 3 then goto a; end if; b: goto Done; c: x := 0;",
            {"x = 3"},
        ),
        ("x = 1, i = 0", "while i < 6 do i := i + 1; x := x * i; end while;", {"x = 720, i = 6"}),
        ("x = 0", 'print <<"x is", x>>; when x = 0;', {"x = 0"}),
        ("one = 1, next = 2, State = 3", "in: one := next;", {"one = 2, next = 2, State = 3"}),
    ],
)
def test_statements(variables, body, ends):
    result = program(variables, body)
    found = (result.report.graph.values(state).items() for state in result.report.graph.ends)
    assert result.outcome == "unsat"
    assert {", ".join(f"{k} = {v}" for k, v in each if k != "pc") for each in found} == ends


def test_an_operator_reads_the_values_from_before_the_step():
    text = "--algorithm A { variables x = 0, y = 5; define { Now == x } { x := 1; y := Now } }"
    assert check_pluscal(text + ' Old == pc = "Done" => y = 0').outcome == "unsat"


def test_constants_may_be_sets_and_model_values():
    text = """--algorithm A { variable owner = Nobody;
      process (P \\in Procs) { a: await owner = Nobody; owner := self; b: owner := Nobody } }
    Known == owner \\in Procs \\cup {Nobody}"""
    result = check_pluscal(text, "Procs={p1, p2}, Nobody=Nobody")
    assert (result.outcome, result.count) == ("unsat", 8)


def test_processes_may_share_names_for_labels_and_variables():
    text = """--algorithm A { variable sum = 0;
      process (P = 1) variable t = 1; { a: sum := sum + t }
      process (Q \\in {2}) variable t = 2; { a: sum := sum + t } }
    Small == sum < 3"""
    assert "End: sum = 3, P.t = 1, Q.t = ⟨2⟩" in str(check_pluscal(text))


def test_a_set_of_processes_or_a_domain_may_be_empty():
    text = """--algorithm A { variable f = [i \\in 1..N |-> 0];
      process (P \\in 1..N) variable t = 1; { a: f[self] := t }
      process (Q = 0) { b: await \\A i \\in 1..N : f[i] = 1 } }"""
    assert [check_pluscal(text, f"N={n}").count for n in (0, 1)] == [2, 3]


def test_labels_are_added_where_there_is_none_or_on_request():
    added = program("x = 0", "x := 1;\nx := 2;\nwhile x > 0 do x := x - 1; end while;")
    assert "Lbl_1 on line 1, Lbl_2 on line 2, Lbl_3 on line 3." in str(added)
    assert added.count == 6
    assert program("x = 0", "a: x := 1; x := 2;", arguments="--label").count == 3


def test_which_definitions_are_invariants():
    definitions = "Zero == x = 0\nOK == Zero => x < 1\n"
    text = str(program("x = 0", "x := 1;", definitions))
    assert text.startswith("No counterexample found")
    assert "Taken for helpers, and not checked: `Zero`." in text
    assert program("x = 0", "x := 1;", definitions + "INVARIANT Zero").outcome == "sat"
    inside = "--algorithm A { variable x = 0; define { Zero == x = 0 } { x := 1 } }"
    assert check_pluscal(inside).outcome == "sat"


@pytest.mark.parametrize(
    ("variables", "body", "rest", "message"),
    [
        ("x = 0", "x := 1; assert x = 0;", "", "the assertion `x = 0` fails"),
        ("x, y = 0", "y := x + 1;", "", "`x` has no value yet"),
        ("x, y = {}", "a: y := x \\cup y; b: x := {1};", "", "`x` has no value yet"),
        ("x = 0", "x := 1 \\div x;", "", "divides by zero"),
        ("x = 0", "x := 1 % x;", "", "divides by a number that is not positive"),
        ("x = 0, f = [i \\in {1} |-> 0]", "x := f[x];", "", "`x` is outside the domain of `f`"),
        ("f = [i \\in {1} |-> 0]", "f[f[1]] := 1;", "", "is outside the domain of `f`"),
        ("x = 1, f = [i \\in {1} |-> 0]", "x := 2;", "I == f[x] = 0", "outside the domain"),
        ("x = {}", "x := {CHOOSE i \\in x : TRUE};", "", "no value will do"),
        ("x = 0", "x := CASE x = 1 -> 2;", "", "no arm"),
    ],
)
def test_a_run_that_goes_wrong_is_a_counterexample_and_no_deadlock(variables, body, rest, message):
    text = str(program(variables, body, rest))
    assert text.startswith("Counterexample found")
    assert message in text
    assert "Deadlock" not in text
    assert "`I`" not in text


def test_integers_are_widened_and_never_wrap():
    result = program("x = 7, f = [i \\in 1..3 |-> i * 7]", "x := x * f[3];", "Positive == x > 0")
    assert result.outcome == "unsat"
    assert "integers from -256 to 255" in str(result)


@pytest.mark.parametrize("variables", ["x = 7, y = x + 7", "x \\in 6..7, y \\in {2 * x}"])
def test_first_values_are_widened_too(variables):
    assert program(variables, "skip;", "Small == y < 13").outcome == "sat"


def test_a_number_with_no_bound_is_reported():
    body = "while TRUE do x := 2 * x; end while;"
    result = program("x = 1", body, "Positive == x > 0")
    assert result.outcome == "undecided"
    assert "`2 * x` on line 1 leaves their range" in result.reason
    assert "deadlock" not in str(result).lower()
    assert program("x = 1", body, "Small == x < 100").outcome == "sat"


def test_past_the_limit_a_counterexample_is_still_found():
    result = check_pluscal(TICKETS, "N=4", limit=30)
    assert result.outcome == "sat"
    assert f"At least {result.count} distinct states" in str(result)


FLICKER = """{start} A {{ variables open = FALSE, through = FALSE;
  {door} process (Door = 1) {{ swing: while (~through) open := ~open }}
  {guest} process (Guest = 2) {{ enter:{mark} await open; through := TRUE }} }}"""


@pytest.mark.parametrize(
    ("start", "door", "guest", "mark", "ends"),
    [
        ("--algorithm", "fair", "fair", "", False),
        ("--algorithm", "fair", "fair+", "", True),
        ("--algorithm", "fair", "fair", "+", True),
        ("--algorithm", "fair", "fair+", "-", False),
        ("--algorithm", "", "fair+", "", False),
        ("--fair algorithm", "", "", "", False),
    ],
)
def test_termination_under_the_stated_fairness(start, door, guest, mark, ends):
    result = check_pluscal(FLICKER.format(start=start, door=door, guest=guest, mark=mark), "--show")
    assert f"`Termination` {'holds' if ends else 'is violated'}" in str(result)
    bounded = alloy_kernel.parse(result.report.alloy).solve("Termination")
    assert result.outcome == bounded.outcome == ("unsat" if ends else "sat")
    assert ends or "for ever" in result.report.run.below[-1]


def test_termination_is_checked_where_it_could_hold_or_on_request():
    spin = "--fair algorithm A { { a: while (TRUE) skip } }"
    unfair = "--algorithm A { { skip } }"
    assert "`Termination` holds" in str(check_pluscal("--fair algorithm A { { skip } }"))
    for text in (spin, unfair):
        assert "Termination was not checked" in str(check_pluscal(text))
        assert check_pluscal(text, "--termination").outcome == "sat"
    assert check_pluscal(unfair + ' Termination == <>(pc = "Done")').outcome == "sat"
