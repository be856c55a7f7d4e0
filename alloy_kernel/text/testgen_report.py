"""What generated tests cover, and what they leave out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING

from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.systems.testgen.call_graph import CallGraph, SuitePlan
from alloy_kernel.text.state_report import StateReport
from alloy_kernel.text.verdicts import scopes_text

if TYPE_CHECKING:
    from alloy_kernel.search.answer import Answer


class _PlanReport(StateReport):
    def headline(self, answer: Answer) -> tuple[str, str]:
        return ("Tests planned", self.subject) if answer.states else super().headline(answer)


def testgen_report(answer: Answer) -> StateReport:
    plan, command = answer.states, answer.command
    remarks = coverage_lines(plan) if isinstance(plan, SuitePlan) else [answer.reason or ""]
    return _PlanReport(f"testgen {excerpt(command.span)}".strip(), remarks)


def transition_count(graph: CallGraph, is_refused: bool) -> int:
    every = (offer for state in graph.offers for offer, _ in graph.transitions(state))
    return sum(offer.is_refused == is_refused for offer in every)


def coverage_lines(plan: SuitePlan) -> list[str]:
    scope = scopes_text(replace(plan.scopes, steps=None), plan.system)
    return [scope, *_covered(plan), *_left_out(plan), *_regression(plan)]


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _share(part: int, whole: int, noun: str) -> str:
    return f"{part:,} of the {_many(whole, noun)} found ({100 * part // whole}%)"


def _covered(plan: SuitePlan) -> Iterator[str]:
    graph = plan.graph
    searched, found = len(graph.offers), len(graph.states)
    taken = transition_count(graph, is_refused=False)
    transitions = _many(taken, "transition")
    lengths = [len(run.calls) for run in plan.runs]
    runs = f"{_many(len(lengths), 'run')} of up to {_many(max(lengths), 'call')}"
    if searched == found:
        every = "" if plan.gaps.stopped or plan.gaps.blocked else "all "
        yield f"{runs}: {every}{transitions} among {_many(found, 'state')}, up to renaming."
    else:
        yield (
            f"{runs}: {_share(taken, taken + plan.gaps.skipped, 'transition')}, out of "
            f"{_share(searched, found, 'state')}, up to renaming."
        )
    if len(graph.setups) > 1:
        yield f"They start from {len(graph.setups):,} setups, which differ in what is static."
    if plan.tests_refusals and (count := transition_count(graph, is_refused=True)):
        refused = _many(count, "call")
        yield f"They also make {refused} with a false guard, which the code must refuse."
    elif plan.tests_refusals:
        yield "No call has a false guard, so no refusal is tested."
    if any(len(offer.arrivals) > 1 for offer in graph.every_offer()):
        yield "Some calls have several outcomes. Any passes, and the test goes on from it."


def _left_out(plan: SuitePlan) -> Iterator[str]:
    gaps = plan.gaps
    if gaps.stopped:
        yield f"Not complete: {gaps.stopped} More states may lie beyond those found."
    if gaps.blocked:
        yield (
            f"Not complete: in {_many(gaps.blocked, 'state')} a step needs an integer that "
            f"`{plan.scopes.bitwidth} Int` lacks. Bound the number in the model."
        )
    taken = {offer.call.action for offer in plan.graph.every_offer() if not offer.is_refused}
    if dead := [f"`{each.name}`" for each in plan.actions if each and each not in taken]:
        yield f"Not tested, as no state that was searched allows it: {', '.join(dead)}."
    if None in plan.actions:
        yield "Some steps fit no named action, so `otherStep` takes them. Give each a predicate."
    if gaps.unguarded:
        yield (
            f"Not tested: {_many(gaps.unguarded, 'call')} that no guard forbids, but a fact, a "
            "declaration or the scope does."
        )
    for fact in gaps.ignored_facts:
        yield f"Not used, as it only says what must happen some day: `{excerpt(fact)}`."


def _regression(plan: SuitePlan) -> Iterator[str]:
    if found := plan.regression:
        calls = _many(len(found.graph.offers), "call")
        label = found.command.label
        yield f"A regression test of {calls} fails while the code breaks `{label}` too."
