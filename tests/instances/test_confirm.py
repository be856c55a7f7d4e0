from dataclasses import replace

import pytest
from support.traces import rows, trace_of

import alloy_kernel
from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.instances.confirm import confirm
from alloy_kernel.instances.trace import Witness

TWO = {"A": "A$0 A$1"}


def confirmed(trace):
    confirm(trace, trace.module.commands[0])


@pytest.mark.parametrize(
    ("model", "good", "bad", "named"),
    [
        ("sig A {}", TWO, {"A": "A$0 A$1 A$2 A$3"}, "the scope of `A`"),
        ("sig A, B {}", {"B": "B$0"}, {"A": "A$0", "B": "A$0"}, "share no atom"),
        ("some sig A {}", TWO, {}, "declaration of `A`"),
        ("abstract sig A {} sig B extends A {}", {}, TWO, "declaration of `A`"),
        ("sig A {} sig B extends A {}", TWO, {"B": "A$0"}, "declaration of `B`"),
        ("sig A {} sig B, C extends A {}", TWO, TWO | {"B": "A$0", "C": "A$0"}, "one kind"),
        ("sig A {} sig B = A {}", {}, TWO, "declaration of `B`"),
        ("sig A { f: A }", {}, TWO, "declaration of `f`"),
        ("sig A { f: set A }", TWO, TWO | {"f": "A$2->A$0"}, "declaration of `f`"),
        ("sig A { f = A }", {}, TWO, "declaration of `f`"),
        ("sig A { f: disj set A }", TWO, TWO | {"f": "A$0->A$0 A$1->A$0"}, "of `f`"),
        ("sig A { disj f, g: set A }", TWO, TWO | {"f": "A$0->A$0", "g": "A$0->A$0"}, "of `g`"),
        ("sig A { f: seq A }", TWO | {"f": "A$0->0->A$0"}, TWO | {"f": "A$0->1->A$0"}, "of `f`"),
        ("sig A { f: set A } { some f }", {}, TWO, "appended to `A`"),
        ("sig A {} fact few { lone A }", {}, TWO, "the fact `few` .model, line 1."),
        ("sig A {} fact { div[1, #A] >= 0 }", TWO, {}, "a fact"),
        ("sig A {} run { some A }", TWO, {}, "the command"),
        ("sig A {} check { div[1, #A] >= 0 }", {}, TWO, "the command"),
    ],
)
def test_each_kind_of_constraint_is_held(model, good, bad, named):
    confirmed(trace_of(model, good))
    with pytest.raises(EngineBug, match=named):
        confirmed(trace_of(model, bad))


@pytest.mark.parametrize(
    ("model", "states", "named"),
    [
        ("sig A {} var sig B {}", [{}, TWO], "`A` is not `var`"),
        ("var sig A {}", [TWO, {"A": "A$2 A$3"}], "the scope of `A`"),
        ("sig A {} var sig B extends A {}", [TWO, {"B": "A$0"}], "one kind"),
        ("sig A { var f: lone A }", [TWO, {"f": "A$0->A$0 A$0->A$1"}], "declaration of `f`"),
        ("var sig A {}", [{}] * 11, "steps"),
    ],
)
def test_declarations_are_held_over_the_whole_trace(model, states, named):
    confirmed(trace_of(model, states[0]))
    with pytest.raises(EngineBug, match=named):
        confirmed(trace_of(model, *states))


def test_an_exact_scope_is_held():
    trace = trace_of("sig A {}", TWO)
    exact = replace(trace.scopes, exact=frozenset(trace.module.sigs))
    with pytest.raises(EngineBug, match="the scope of `A`"):
        confirmed(replace(trace, scopes=exact))


def test_a_witness_must_be_one():
    trace = trace_of("sig A {} sig B in A {} pred p[a: A] { a in B } run p", TWO | {"B": "A$1"})
    variable = trace.module.functions[0].variables[0]
    confirmed(replace(trace, witnesses=(Witness("$p_a", variable, rows("A$1")),)))
    with pytest.raises(EngineBug, match="the command"):
        confirmed(replace(trace, witnesses=(Witness("$p_a", variable, rows("A$0")),)))


def test_the_solvers_choice_settles_a_quantifier_too_large_to_try():
    trace = trace_of("sig A {} pred p[r: A->A->A->A->A] { div[1, #r] = 1 } run p", TWO)
    variable = trace.module.functions[0].variables[0]
    confirmed(replace(trace, choices={variable: (rows("A$0->A$0->A$0->A$0->A$1"),)}))
    with pytest.raises(alloy_kernel.AlloyError, match="cannot be confirmed: `r` ranges over too"):
        confirmed(trace)


def test_a_number_reaches_a_parameter_of_another_type_as_its_atom():
    model = alloy_kernel.parse("""
    sig A {}
    pred single[x: A] { one x }
    run { #A = 2 and single[some A implies #A else A] }
    """)
    assert model.solve(0).outcome == "sat"
