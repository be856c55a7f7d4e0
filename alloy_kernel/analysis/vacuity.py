"""Whether a check passed only because there was nothing to check."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from alloy_kernel.analysis.inquiry import Inquiry
from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.logic.terms import subterms
from alloy_kernel.search.answer import Answer, Cause
from alloy_kernel.search.options import Effort, Undecided
from alloy_kernel.search.rewriting import conjunction, existential, inlined
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.quoting import declarations_span
from alloy_kernel.semantics.typed import FORMULA, Command, Expr, Function, Scope, unwrapped
from alloy_kernel.systems.dead_ends import DeadEnd, LongDeadEnd, find_dead_end
from alloy_kernel.systems.subjects import claims_emptiness, some_of, subjects

_CONFLICTS_FOR_A_PATH, _WORK_FOR_A_PROOF = 100_000, 3_000_000


@dataclass(frozen=True)
class Vacuity:
    cause: Cause
    spans: tuple[Span, ...] = ()  # the domain, the premise, or the names of the empty signatures
    question: Command | None = None  # the `run` that was proved to have no instance
    states_read: int = 0  # by the assertion, where the scope has fewer
    dead_end: DeadEnd | None = None
    steps_to_dead_end: int = 0  # where the path is too long to show


class _Occasion(NamedTuple):
    """A formula that holds where an assertion is put to the test, and the text it comes from."""

    formula: Expr
    spans: tuple[Span, ...]


def find_vacuity(answer: Answer, inquiry: Inquiry) -> tuple[Vacuity | None, bool]:
    """For a check with no counterexample: the cause, if any, and whether that is settled."""
    is_settled = True
    for find in (_too_few_steps, _dead_end, _nothing_to_test):
        try:
            if vacuity := find(answer, inquiry):
                return vacuity, True
        except (Undecided, AlloyError):
            is_settled = False
    return None, is_settled


def _is_possible(inquiry: Inquiry, question: Command, scope: Scope | None = None) -> bool:
    reply = inquiry.ask(question, scope)
    if reply is None:
        raise Undecided
    return reply.outcome == "sat"


def _too_few_steps(answer: Answer, inquiry: Inquiry) -> Vacuity | None:
    """In a trace of one state the next state is that one, so no step changes anything."""
    command, steps = answer.command, answer.scopes.steps
    if not steps or command.scope.unbounded_steps:
        return None
    own = list(subterms(r.formula for r in answer.problem.constraints if r.owner is command))
    ahead = max((max(term.ahead, 1) for term in own if term.op == "next"), default=0)
    read = 1 + max(ahead, any(term.op in ("always", "until") for term in own))
    if read <= steps[1]:
        return None
    enough = replace(command.scope, max_steps=read)
    is_hollow = (ahead > 0 and steps[1] == 1) or _is_possible(inquiry, command, enough)
    return Vacuity("steps", states_read=read) if is_hollow else None


def _dead_end(answer: Answer, inquiry: Inquiry) -> Vacuity | None:
    command, scopes, options = answer.command, answer.scopes, inquiry.options
    if not scopes.steps or "next" not in answer.problem.build.operators():
        return None
    longest: int | None = scopes.steps[1]
    if command.scope.unbounded_steps:
        # A listing of the states has shown whether there is one. Otherwise it takes another proof.
        longest = answer.longest_dead_end
        effort = Effort(_CONFLICTS_FOR_A_PATH, _WORK_FOR_A_PROOF + 4 * answer.work)
        options = replace(options, effort=effort if longest is None else None)
    found = (
        None if longest == 0 else find_dead_end(answer.module, command, options, scopes, longest)
    )
    if isinstance(found, LongDeadEnd):
        return Vacuity("dead end", steps_to_dead_end=found.steps)
    return Vacuity("dead end", dead_end=found) if found else None


def _nothing_to_test(answer: Answer, inquiry: Inquiry) -> Vacuity | None:
    """Tests facts, domain, premise and subjects. Usually one instance clears all four at once."""
    assertion = answer.command.formula
    span = assertion.span
    asked: list[tuple[Cause, tuple[Span, ...], Expr]] = [("facts", (), conjunction(span, []))]
    causes: list[Cause] = ["domain", "premise"]
    for cause in causes:
        occasion = occasion_of(assertion, cause == "premise", frozenset())
        if occasion and (own := tuple(s for s in occasion.spans if s not in asked[-1][1])):
            asked.append((cause, own, occasion.formula))
    everything = [asked[-1][2]]
    if sigs := subjects(assertion):
        some = some_of(sigs, span)
        everything.append(
            typed.Unary(span, FORMULA, "eventually", some) if answer.scopes.steps else some
        )
        asked.append(("empty", tuple(sig.span for sig in sigs), everything[-1]))
    reply = inquiry.ask(inquiry.run(conjunction(span, everything)))
    if reply and reply.outcome == "sat":
        return None
    is_settled = True
    for cause, spans, formula in asked:
        question = inquiry.run(formula)
        own_reply = reply if [formula] == everything else inquiry.ask(question)
        if own_reply and own_reply.outcome == "unsat":
            if cause == "empty" and claims_emptiness(
                answer.module, answer.command, inquiry.options
            ):
                break
            return Vacuity(cause, spans, question)
        is_settled &= own_reply is not None
    if not is_settled:
        raise Undecided
    return None


def occasion_of(
    assertion: Expr, with_premise: bool, inside: frozenset[Function]
) -> _Occasion | None:
    """For `all a: A | P implies Q`, gives `some a: A`, or `some a: A | P` with the premise."""
    match node := unwrapped(assertion):
        case typed.Binary(op="implies") if with_premise:
            return _Occasion(node.left, (node.left.span,))
        case typed.Quantified(op="all" | "no"):
            inner = occasion_of(node.body, with_premise, inside) if node.op == "all" else None
            body, spans = inner or (conjunction(node.span, []), ())
            return _Occasion(existential(node, body), (declarations_span(node), *spans))
        case typed.Let():
            inner = occasion_of(node.body, with_premise, inside)
            return inner and inner._replace(formula=existential(node, inner.formula))
        case typed.Unary(op="always"):
            inner = occasion_of(node.operand, with_premise, inside)
            return inner and inner._replace(
                formula=typed.Unary(node.span, FORMULA, "eventually", inner.formula)
            )
        case typed.Call() if node.function not in inside and not is_in_library(node.function.span):
            return occasion_of(inlined(node), with_premise, inside | {node.function})
        case typed.Nary(op="and") if node.operands:
            parts = [occasion_of(operand, with_premise, inside) for operand in node.operands]
            found = [part for part in parts if part]
            if len(found) == len(parts):
                either = typed.Nary(node.span, FORMULA, "or", tuple(part.formula for part in found))
                return _Occasion(either, tuple(span for part in found for span in part.spans))
    return None
