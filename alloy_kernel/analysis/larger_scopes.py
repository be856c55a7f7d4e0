"""Whether a command that had no instance would have one among more atoms, steps or integers."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.confirm import rules_of
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Ints, Scopes
from alloy_kernel.logic.scopes import DEFAULT_SCOPE, overall_scope
from alloy_kernel.search.rewriting import conjunction, negation, reached
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import INT, INTEGER, Command, Expr, Scope, SigScope

MOST_GROWTH = 30
_WIDENINGS = (1, 2, 4)


def grown(scope: Scope, scopes: Scopes, more: int, exact_too: bool = True) -> Scope:
    """The scope with `more` atoms of each signature, and as many more steps."""

    def grow(stated: SigScope) -> SigScope:
        is_fixed = stated.sig.multiplicity in ("one", "lone") or stated.sig.is_enum
        if is_fixed or (stated.exact and not exact_too):
            return stated
        if stated.up_to is not None:
            return replace(stated, up_to=stated.up_to + more)
        return replace(stated, count=stated.count + more)

    overall = overall_scope(scope)
    scope = replace(
        scope,
        overall=None if overall is None else overall + more,
        sigs=tuple(map(grow, scope.sigs)),
        max_seq=None if scope.max_seq is None else scope.max_seq + more,
    )
    if scopes.steps and not scope.unbounded_steps:
        return replace(scope, max_steps=scopes.steps[1] + more)
    return scope


def larger_scope(inquiry: Inquiry, command: Command) -> Scope | None:
    """A larger scope in which the command has an instance, if one is found within the effort."""
    scope, scopes = command.scope, inquiry.scopes
    failed = 0
    for more in _growths(inquiry, command):
        for exact_too in (False, True)[: 1 + any(stated.exact for stated in scope.sigs)]:
            if _has_instance(inquiry, command, grown(scope, scopes, more, exact_too)):
                less = (grown(scope, scopes, n, exact_too) for n in range(failed + 1, more))
                least = _first_with_instance(inquiry, command, less)
                return least or grown(scope, scopes, more, exact_too)
            if not inquiry.can_afford_hint:
                return None
        failed = more
    return None


def _growths(inquiry: Inquiry, command: Command) -> list[int]:
    """How many atoms to add: 1, 3, and enough to reach each number in the model."""
    counts = [stated.count for stated in command.scope.sigs]
    least = min([*counts, command.scope.overall or DEFAULT_SCOPE])
    nodes = reached(inquiry.module, command)
    lacking = {node.value - least for node in nodes if isinstance(node, typed.Number)}
    guesses = {gap + extra for gap in lacking for extra in (0, 1) if 3 < gap + extra <= MOST_GROWTH}
    return [1, 3, *sorted(guesses)]


def _has_instance(inquiry: Inquiry, command: Command, scope: Scope) -> bool:
    answer = inquiry.ask(command, scope) if scope != command.scope else None
    return answer is not None and answer.outcome == "sat"


def _first_with_instance(
    inquiry: Inquiry, command: Command, scopes: Iterable[Scope]
) -> Scope | None:
    for scope in scopes:
        if _has_instance(inquiry, command, scope):
            return scope
        if not inquiry.can_afford_hint:
            break
    return None


def wider_scope(inquiry: Inquiry, needs_atoms: bool) -> Scope | None:
    """The command's scope with a bit width in which it has an instance, all else unchanged."""
    nodes = reached(inquiry.module, inquiry.command)
    if not needs_atoms and not any(_feels_width(node, inquiry.scopes.ints) for node in nodes):
        return None
    scopes = (_widened(inquiry, more) for more in _WIDENINGS)
    return _first_with_instance(inquiry, inquiry.command, scopes)


def _widened(inquiry: Inquiry, more: int) -> Scope:
    return replace(inquiry.command.scope, bitwidth=inquiry.scopes.bitwidth + more)


def _feels_width(node: Expr, ints: Ints) -> bool:
    """Whether the node ranges over the integers, or is a number that can wrap."""
    if isinstance(node, typed.Constant):
        return node.op != "iden"
    if isinstance(node, typed.Name):
        return node.target is INT
    return ints == "wrap" and node.type == INTEGER


def division_by_zero(inquiry: Inquiry) -> Span | None:
    """The formula in which an instance would divide by zero, if that had a value."""
    module, command = inquiry.module, inquiry.command
    # An assertion that divides by zero is refuted, so only a fact's division can hide that.
    unasserted = (
        replace(command, formula=conjunction(command.span, [])) if command.is_assertion else command
    )
    divisions = {
        node.span
        for node in reached(module, unasserted)
        if isinstance(node, typed.Binary) and node.op in ("div", "rem")
    }
    if not divisions or inquiry.scopes.ints == "wrap":
        return None
    answer = inquiry.ask(command, _widened(inquiry, 0), "wrap")  # where every division has a value
    if not answer or not answer.trace:
        return None
    evaluator = Evaluator(replace(answer.trace, scopes=replace(answer.scopes, ints="exact")))
    goal = command.formula if command.kind == "run" else negation(command.formula)
    culprit = None
    for formula in [goal, *(rule.formula for rule in rules_of(module))]:
        truth, doubt = evaluator.value(formula), evaluator.world.doubt
        if truth is None and doubt and doubt.span in divisions:
            culprit = culprit or formula.span
        elif not truth:
            return None
    return culprit
