"""`call` and `return` become the assignments that PlusCal's own translation has."""

import pytest
from support.pluscal_trees import algorithm_of, refusal, shown

from alloy_kernel.pluscal.parse.statements import every_statement

PROGRAM = """--algorithm A {
  procedure P(n) variables k = n + 1, u; {
    p1: call Q(k);
    p2: call P(n - 1); return;
    p3: call Q(n); return;
    p4: call Q(0); goto p1 }
  procedure Q(m = 0) { q1: return }
  procedure Unused() { u1: return }
  process (W \\in 1..2) { w1: call P(3) }
  process (V = 3) { v1: call Q(1); v2: skip }
}"""
TOP = "call(Head, stack)"


def jump_at(label, text=PROGRAM):
    steps = {step.label.name: step for each in algorithm_of(text).processes for step in each.steps}
    [jump] = [each for each in every_statement(steps[label].body) if each.kind == "jump"]
    values = [shown(part.args[1]) for part in jump.parts]
    return jump.target, dict(zip((name.text for name in jump.assigned), values, strict=True))


def test_each_process_has_the_steps_that_it_can_reach():
    algorithm = algorithm_of(PROGRAM)
    labels = [[step.label.name for step in each.steps] for each in algorithm.processes]
    assert labels == [["w1", "p1", "p2", "p3", "p4", "q1"], ["v1", "v2", "q1"]]
    assert list(map(shown, algorithm.call_variables)) == [
        *("equal_to(stack, sequence())", "unset(n)", "equal_to(k, +(n, 1))", "unset(u)"),
        "equal_to(m, 0)",
    ]
    assert {"Spec", "P", "Unused", "W", "q1"} <= algorithm.translated_names


def test_a_call_saves_the_variables_and_a_local_sees_the_new_parameter():
    frame = 'record("procedure", "P", "pc", "Done", "k", k, "u", u, "n", n)'
    assert jump_at("w1") == (
        "Done",
        {
            "stack": f"\\o(sequence({frame}), stack)",
            "n": "3",
            "k": "let(definition(n_new, parameters(), 3), +(n_new, 1))",
            "u": "defaultInitValue",
            "pc": '"p1"',
        },
    )


def test_a_return_restores_them():
    values = {"m": f'apply({TOP}, "m")', "stack": "call(Tail, stack)", "pc": f'apply({TOP}, "pc")'}
    assert jump_at("q1") == ("", values)


def test_a_call_before_a_return_or_a_goto():
    assert list(jump_at("p2")[1]) == ["k", "u", "n", "pc"]
    target, values = jump_at("p3")
    frame = f'record("procedure", "Q", "pc", apply({TOP}, "pc"), "m", m)'
    assert (target, list(values)) == ("", ["k", "u", "stack", "m", "pc"])
    assert values["stack"] == f"\\o(sequence({frame}), call(Tail, stack))"
    assert [jump_at(label)[0] for label in ("p1", "p4")] == ["p2", "p1"]


def test_names_in_use_are_renamed():
    text = """--algorithm A { variable stack;
      macro bump() { i := i + 1 }
      procedure P(i) { a: bump(); b: call i(i); goto a }
      procedure i(i) { a: return }
      process (W = 1) variable i = 0; { a: call P(i) } }"""
    algorithm = algorithm_of(text)
    steps = algorithm.processes[0].steps
    assert [step.label.name for step in steps] == ["a", "a_P", "b", "a_i"]
    assert [each.args[0].text for each in algorithm.call_variables] == ["stack_calls", "i_P", "i_i"]
    assert shown(steps[1].body[0].parts[0]) == "assignment(i_P, +(i_P, 1))"
    assert jump_at("a", text)[1]["i_P"] == "i"
    assert (jump_at("b", text)[0], jump_at("b", text)[1]["i_i"]) == ("a_P", "i_P")


def test_the_end_of_a_procedure_fails_and_labels_are_added():
    text = "--algorithm A procedure P(n) begin n := 1; end procedure; begin call P(0); skip; end algorithm"  # noqa: E501
    first, _, inside, end = algorithm_of(text).processes[0].steps
    assert shown(first.body[0].parts[-1]) == 'assignment(pc, "Lbl_1")'
    assert inside.body[-1].target == end.label.name == "Error"
    assert (end.body[0].kind, shown(end.body[0].parts[0])) == ("assert", "FALSE")
    assert "`P` reaches its end with no `return`" in end.body[0].message


@pytest.mark.parametrize(
    ("procedure", "main", "quoted", "message"),
    [
        ("P() { p: return }", "call P(); skip", "skip", "it follows a `call`"),
        ("P() { p: return; skip }", "skip", "skip", "it follows a `return`"),
        ("P() { p: if (x) return; skip }", "skip", "skip", "holds a label or a `return`"),
        ("P(n) { p: n := 1; return }", "skip", "return", "`n` is assigned earlier"),
        ("P(n) { p: with (y = 1) { n := y; return } }", "skip", "return", "assigned twice"),
        ("P() { return }", "skip", "return", "it is the first one"),
        ("P() { p: goto m }", "skip", "m", "no label `m`"),
        ("P() { p: return }", "call P(); goto p", "call P()", "no label `p`"),
        ("P() { p: return }", "return", "return", "inside a procedure"),
        ("P() { p: return }", "call R()", "R", "no procedure `R`"),
        ("P() { p: return }", "call P(1)", "call P(1)", "takes no arguments"),
        ("P(n, n) { p: return }", "skip", "n", "already in use"),
        ("P() variable k \\in {1}; { p: return }", "skip", "k \\in {1}", "not `\\in`"),
        ("P() { p: return } procedure P() { q: return }", "skip", "P", "defined twice"),
    ],
)
def test_a_mistake(procedure, main, quoted, message):
    error = refusal(f"--algorithm A {{ procedure {procedure} {{ m: {main} }} }}")
    assert (error.span.text, message in error.message) == (quoted, True)


def test_a_test_for_a_label_that_was_renamed_gets_a_warning():
    text = """--algorithm A { procedure P() { cs: return }
      process (T = 1) { cs: call P() } }"""
    assert not algorithm_of(text).warnings
    [warning] = algorithm_of(text + '\nOut == pc[1] # "cs"').warnings
    assert warning.message == "The label `cs` is used twice, so in `P` it is `cs_P`."
