"""What explanations claim about random models, held against brute force."""

from functools import cache

import pytest
from support.agreement import seeds
from support.brute_force import all_traces
from support.random_formulas import Writer

import alloy_kernel
from alloy_kernel.diagnostics import Source
from alloy_kernel.instances.evaluation.code import Deferred
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.search.rewriting import spelled
from alloy_kernel.semantics.resolve import resolve_expression
from alloy_kernel.semantics.typed import Name

NAMES = {1: ["A", "B", "C"], 2: ["r"]}


@cache
def unconstrained():
    """Every instance of the signatures, with none of their declarations in force."""
    model = alloy_kernel.parse("sig A { r: set A } sig B, C in A {}")
    return model.module, all_traces(model.module, model.solve("run {} for 2").scopes)


def can_hold(formulas):
    module, traces = unconstrained()
    formula = resolve_expression(module, Source("test", f"{{ {' '.join(formulas)} }}"))
    return any(Evaluator(trace).value(formula) for trace in traces)


def meaning(constraint, scopes):
    owner = constraint.owner
    match constraint.kind:
        case "abstract":
            return "(A in B + C)"
        case "hierarchy":
            return "(no B & C)" if owner.name == "C" else "(B in A)"
        case "multiplicity":
            return f"({owner.multiplicity} {owner.name})"
        case "scope" | "exact-scope":
            bound = "<=" if constraint.kind == "scope" else ">="
            return f"(#{owner.name} {bound} {scopes.limits[owner]})"
        case "field":
            return f"(all a: A | a.r in ({owner.bound.op.removesuffix('_of')} A))"
    return f"({constraint.span.text})"


def test_each_conflict_is_unsatisfiable_and_minimal():
    kinds = set()
    for random in seeds(120):
        writer = Writer(random, NAMES)
        counts = [writer.pick("", "one", "lone", "some") for _ in range(3)]
        facts = [f"{writer.formula(0)} iff {writer.formula(1)}" for _ in range(3)]
        text = f"""
            {writer.pick("", "abstract")} sig A {{ r: {counts[0] or "set"} A }}
            {counts[1]} sig B extends A {{}}
            {counts[2]} sig C extends A {{}}
            fact {{ {facts[0]} }} fact {{ {facts[1]} }}
            run {{ {facts[2]} }} for {writer.pick("", "exactly")} 2 A
        """
        result = alloy_kernel.parse(text).solve()
        if result.outcome == "unsat":
            constraints, is_minimal = result.explanation.conflict
            formulas = [meaning(each, result.scopes) for each in constraints]
            assert is_minimal and not can_hold(formulas), text
            for index in range(len(formulas)):
                assert can_hold(formulas[:index] + formulas[index + 1 :]), text
            kinds |= {each.kind for each in constraints}
    assert kinds >= {"abstract", "multiplicity", "exact-scope", "field", "fact", "command"}


def test_a_check_is_vacuous_just_when_it_has_nothing_to_test():
    causes = set()
    for random in seeds(100):
        writer = Writer(random, NAMES)
        name, inner = writer.with_variable(1)
        fact, domain, premise = writer.formula(1), writer.set(1, 1), inner.formula(1)
        conclusion = writer.pick(inner.formula(1), f"({premise} or {inner.formula(0)})")
        text = f"""
            sig A {{ r: set A }} sig B, C in A {{}} fact {{ {fact} }}
            check {{ all {name}: {domain} | {premise} implies {conclusion} }} for 2
        """
        result = alloy_kernel.parse(text).solve()
        needs = {
            "facts": [fact],
            "domain": [fact, f"(some {domain})"],
            "premise": [fact, f"(some {name}: {domain} | {premise})"],
        }
        expected = next((cause for cause in needs if not can_hold(needs[cause])), None)
        assert (result.explanation.vacuity.cause if result.is_vacuous else None) == expected, text
        causes.add((result.outcome, expected))
    assert len(causes) == 5


def claims(reason):
    """Each truth and value that a reason shows, with its text and where it is read."""
    yield reason.formula.span.text, reason.place, reason.truth
    for quote in (*reason.given, *reason.values):
        yield (quote.node.span.text, quote.place, quote.value)
    for part in reason.because:
        yield from claims(part)


def as_query(trace, text, place):
    """The text as a user would ask it, with each variable spelled out by a `let`."""
    for variable in place.bindings:
        value = Evaluator(trace).value(Name(variable.span, variable.type, variable), *place)
        empty = "->".join(["none"] * variable.type.arity)
        text = f"let {variable.name} = ({spelled(value) if value else empty}) | ({text})"
    return text


@pytest.mark.parametrize("time", [False, True], ids=["static", "temporal"])
def test_each_quoted_value_is_what_the_evaluator_gives(time):
    model = alloy_kernel.parse(f"""
        sig A {{ {"var" * time} r: set A }} {"var" * time} sig B, C in A {{}}
        pred closed[s: set univ, e: univ -> univ] {{ all x: s | x.e in s }}
    """)
    compared = 0
    for random in seeds(60):
        writer = Writer(random, NAMES, {0: ["closed[{set}, {relation}]"]}, time=time)
        text = f"check {{ some B - C and some r implies {writer.formula(3)} }} for 2"
        instance = model.solve(text).instance
        if instance is None:
            continue
        assert instance.why().truth is False
        for quoted, place, value in claims(instance.why()):
            moves = time and any(isinstance(each, Deferred) for each in place.bindings.values())
            if place.position < instance.length and not moves:
                query = as_query(instance.trace, quoted, place)
                assert instance.eval(query, place.position) == value, (text, query)
                compared += 1
    assert compared > 100
