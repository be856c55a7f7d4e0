"""The rows and the columns of the table: the invariant's conjuncts, and the step's actions."""

from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.search.rewriting import negation
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import FORMULA, Claim, Expr, Function, unwrapped
from alloy_kernel.systems.actions import Action, machine_actions
from alloy_kernel.systems.reachability import Machine


class TableColumn(NamedTuple):
    name: str
    condition: Expr | None  # that its steps satisfy, beside the step formula
    actions: list[Action]


def conjuncts_of(machine: Machine) -> list[Claim]:
    found: dict[Expr, Claim] = {}
    for goal in machine.goals:
        assert isinstance(goal.body, typed.Unary)  # the invariant's negation
        invariant = unwrapped(goal.body.operand)
        if isinstance(invariant, typed.Unary) and invariant.op == "always":  # as assertions have
            invariant = invariant.operand
        name = None if goal.span.text.startswith("{") else goal.span.text
        for conjunct in _split(invariant, name, frozenset()):
            found.setdefault(conjunct.body, conjunct)
    return list(found.values())


def _split(formula: Expr, name: str | None, inside: frozenset[Function]) -> Iterator[Claim]:
    """A predicate that says one thing keeps its name."""
    match node := unwrapped(formula):
        case typed.Nary(op="and") if node.operands:
            for operand in node.operands:
                yield from _split(operand, None, inside)
        case typed.Call(function=called, arguments=()) if not (
            called in inside or is_in_library(called.span)
        ):
            yield from _split(called.body, name or node.span.text, inside | {called})
        case _:
            yield Claim(name or node.span.text, node.span, node)


def start_column(machine: Machine) -> TableColumn:
    return TableColumn(_name(machine.init, "init"), None, [])


def action_columns(machine: Machine) -> list[TableColumn]:
    """One for each predicate among which the step chooses. They may overlap, and leave gaps."""
    by_name: dict[str, list[Action]] = {}
    for action in machine_actions(machine.module, machine.step):
        by_name.setdefault(action.call.function.name, []).append(action)
    return [
        TableColumn(name, _any_of(machine, [_now(each) for each in actions]), actions)
        for name, actions in by_name.items()
    ]


def other_steps(machine: Machine, columns: list[TableColumn]) -> TableColumn:
    """Every step that is in none of the columns."""
    if not columns:
        return TableColumn(_name(machine.step, "step"), None, [])
    taken = _any_of(machine, [each.condition for each in columns if each.condition])
    return TableColumn(
        "other steps", negation(typed.Unary(taken.span, FORMULA, "surely", taken)), []
    )


def _name(piece: Claim, for_formula: str) -> str:
    return for_formula if piece.span.text.startswith("{") else piece.span.text


def _now(action: Action) -> Expr:
    assert isinstance(action.taken, typed.Unary)  # `eventually`
    return action.taken.operand


def _any_of(machine: Machine, formulas: list[Expr]) -> Expr:
    return typed.Nary(machine.step.span, FORMULA, "or", tuple(formulas))
