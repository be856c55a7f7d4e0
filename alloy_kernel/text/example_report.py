"""The report on an example: what the solver filled in, or all that the example breaks."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, cast

from alloy_kernel.analysis.examples.example_reading import UNNAMED
from alloy_kernel.instances.relation_names import RelationNames, is_filled_in
from alloy_kernel.instances.trace import is_internal
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import nodes_of
from alloy_kernel.text.explanations import constraint_lines, reasons_text, tuples_text
from alloy_kernel.text.state_report import ExampleReport
from alloy_kernel.text.verdicts import scopes_text

if TYPE_CHECKING:
    from alloy_kernel.analysis.examples.example_reading import Example
    from alloy_kernel.analysis.examples.faults import Broken, Findings, Offence
    from alloy_kernel.search.answer import Answer

_MOST_TUPLES = 50


def example_report(example: Example, answer: Answer) -> ExampleReport:
    label = answer.command.label
    name = "the example" if label == UNNAMED else f"example {label}"
    remarks = [scopes_text(answer.scopes, answer.command)]
    if answer.outcome == "undecided":
        return ExampleReport(name, [*remarks, answer.reason or ""])
    if answer.trace:
        left_out = ", ".join(_left_out(example, len(answer.trace.states)))
        remarks += [f"Filled in by the solver, and marked `?`: {left_out}"] * bool(left_out)
        return ExampleReport(f"the model allows {name}", remarks)
    findings = cast("Findings", answer.states)
    lines = list(_explanation(example, findings, answer))
    shown = (offence for each in findings.broken for offence in each.offences)
    if any(o.relation and is_filled_in(example.given, o.relation, o.state or 0) for o in shown):
        lines.append("Values shown for what the example leaves out are just one choice.")
    why, broken = "\n".join(lines), tuple(findings.broken)
    return ExampleReport(f"the model refuses {name}", remarks, explanation=why, broken=broken)


def _left_out(example: Example, length: int) -> Iterator[str]:
    names = RelationNames(example.module)
    for relation in names:
        states = [at for at in range(length) if is_filled_in(example.given, relation, at)]
        if states and not (is_internal(relation) and relation.name == "First"):
            when = f" (state{'s' * (len(states) > 1)} {', '.join(map(str, states))})"
            yield names.spelled(relation) + when * (len(states) < length)


def _explanation(example: Example, findings: Findings, answer: Answer) -> Iterator[str]:
    alone = [each for each in findings.broken if not each.others]
    if alone:
        yield f"It breaks {counted(len(alone), 'rule')}:"
    for each in alone:
        yield from _indented(constraint_lines([each.rule], answer))
        yield from _indented(_indented(_details(each)))
    for each in (each for each in findings.broken if each.others):
        fewer = ", though any fewer can" * findings.is_complete
        yield f"With this example, these cannot all hold{fewer}:"
        yield from _indented(constraint_lines([*each.others, each.rule], answer))
        if details := list(_details(each)):
            yield "  One way in which the last of them fails:"
            yield from _indented(_indented(iter(details)))
    last = example.given.length - 1
    if example.loop is None and any(_reads_past(each, last) for each in findings.broken):
        yield f"Only infinite traces count, so the model must go on from the last state, {last}."
    if width := findings.narrow_width:
        yield f"With `%%example for {width} Int` it is allowed, since the integers are then fewer."
    elif findings.may_lack_room:
        yield "What is left out has a bounded scope. A `for` after `%%example` states a larger one."
    if not findings.is_complete:
        which = (
            "There may be more, or a smaller conflict" if findings.broken else "Why is not known"
        )
        yield f"{which}: the time or the effort for finding out ran out."


def _reads_past(broken: Broken, last: int) -> bool:
    nodes = nodes_of([broken.reason.formula] if broken.reason else [])
    steps = any(getattr(node, "op", None) in ("'", "after") for node in nodes)
    states = [each.state for each in broken.offences if each.state is not None]
    return bool(states) and min(states) + steps > last


def _details(broken: Broken) -> Iterator[str]:
    yield from map(_offence_text, broken.offences)
    if broken.reason:
        yield from (line[2:] for line in reasons_text([broken.reason], 0).split("\n"))


def _offence_text(offence: Offence) -> str:
    when = "" if offence.state is None else f" in state {offence.state}"
    if offence.what == "false":
        return f"false{when}"
    return f"{offence.what}{when}: {tuples_text(offence.rows, _MOST_TUPLES)}"


def _indented(lines: Iterator[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
