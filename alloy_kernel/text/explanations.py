"""Explanations as plain text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING, assert_never

from alloy_kernel.analysis.pitfalls import EmptyOrder, FewStrings, OverUniv, Pitfall, Starved
from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.trace import Tuples, sorted_tuples
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import Claim, Command, Field, Module, Scope, SigScope
from alloy_kernel.text.verdicts import clipped, path_text, value_text

if TYPE_CHECKING:
    from alloy_kernel.analysis.diagnosis import Diagnosis
    from alloy_kernel.analysis.explanation import Explanation
    from alloy_kernel.analysis.vacuity import Vacuity
    from alloy_kernel.analysis.why import Culprit, Quote, Reason
    from alloy_kernel.logic.problem import Constraint
    from alloy_kernel.search.answer import Answer
    from alloy_kernel.search.conflicts import Conflict
    from alloy_kernel.systems.actions import Action
    from alloy_kernel.systems.dead_ends import DeadEnd

_LONGEST_QUOTE = 100
_MOST_TUPLES = 12
_MOST_CONSTRAINTS = 30
_MOST_UNPROVED = 10
_TRUTHS = {True: "true", False: "false", None: "undefined"}
_CONSTRAINTS = {
    "hierarchy": "the place of `{name}` among the signatures",
    "abstract": "`{name}` is abstract",
    "multiplicity": "the multiplicity of `{name}`",
    "scope": "the scope of `{name}`",
    "exact-scope": "the exact scope of `{name}`",
    "field": "the declaration of `{name}`",
    "disj": "`disj` on `{name}`",
    "appended-fact": "the fact appended to `{name}`",
}
_REMARKS = {
    "no case": "there is nothing for it to range over",
    "more cases": "and so on",
    "no earlier state": "no state comes before the first",
    "throughout": "in every state that it speaks of",
}


def explanation_text(explanation: Explanation) -> str:
    """Why a run has no instance, or what a check's pass is not worth. May be empty."""
    return "\n".join(_explanation_lines(explanation))


def _explanation_lines(explanation: Explanation) -> Iterator[str]:
    vacuity, is_check = explanation.vacuity, explanation.answer.command.kind == "check"
    if vacuity:
        yield from _vacuity_lines(vacuity, explanation)
    if explanation.conflict:
        yield from _conflict_lines(explanation.conflict, explanation)
    outcome = "the check has something to test" if is_check else "there is an instance"
    if diagnosis := explanation.diagnosis:
        is_pass = is_check and not vacuity
        yield from _diagnosis_lines(diagnosis, "there is a counterexample" if is_pass else outcome)
    if explanation.larger_scope and not (diagnosis and diagnosis.scope):
        yield f"The scope is too small: with `{scope_text(explanation.larger_scope)}` {outcome}."
    sought = f"{explanation.answer.command.sought}s"
    if explanation.wider_scope:
        wider = scope_text(explanation.wider_scope)
        yield f"The bit width alone kept {sought} out: with `{wider}` there is one."
    if explanation.division_by_zero:
        yield f"A division by zero, which has no value, kept {sought} out:"
        yield f"  {_quoted(explanation.division_by_zero)}"
    if explanation.dead_actions:
        yield from _dead_action_lines(explanation.dead_actions)


def _diagnosis_lines(diagnosis: Diagnosis, outcome: str) -> Iterator[str]:
    for pitfall in diagnosis.pitfalls:
        yield from _pitfall_lines(pitfall)
    if not diagnosis.is_cured:
        yield "Give it a scope of at least 1."
    elif not diagnosis.scope:
        yield f"Then {outcome}."
    else:
        is_rewritten = any(isinstance(each, OverUniv) for each in diagnosis.pitfalls)
        start = "Then with" if is_rewritten else "Change the scope: with"
        yield f"{start} `{scope_text(diagnosis.scope)}` {outcome}."


def _pitfall_lines(pitfall: Pitfall) -> Iterator[str]:
    match pitfall:
        case EmptyOrder(sig, is_left_over):
            why = ": its siblings take all of their parent's" * is_left_over
            yield f"`{sig.name}` is ordered, so it needs a first atom, but its scope is 0{why}."
        case Starved(_, takers, is_ordered, whole, limit, left):
            module = "`util/ordering`" if is_ordered else "An opened module"
            names = " and ".join(f"`{sig.name}`" for sig in takers)
            yield f"{module} makes the scope of {names} exact: all of those atoms always exist."
            atoms = f"the {counted(limit, 'atom')} that `{whole.name}` may have"
            yield f"That leaves {left or 'none'} of {atoms} for anything else."
        case FewStrings(0):
            yield "`String` is empty: the model has no string literal, and gives it no scope."
        case FewStrings(literals):
            yield f"With no scope, `String` holds only the model's {counted(literals, 'literal')}."
        case OverUniv(span, nodes) if nodes[0].type.arity == 1:
            yield f"`univ` holds the integers too.  [{span}]"
            yield "  Write `(univ - Int)` in its place."
        case OverUniv(span, _, domain):
            text, names = _clipped(span.text), " + ".join(sig.name for sig in domain)
            kept = names if len(domain) == 1 else f"({names or 'univ - Int'})"
            yield f"`{text}` pairs every atom of `univ` with itself, integers included.  [{span}]"
            yield f"  Write `({kept} <: {text})` in its place."
        case _:
            assert_never(pitfall)


def _vacuity_lines(vacuity: Vacuity, explanation: Explanation) -> Iterator[str]:
    if vacuity.dead_end:
        yield from _dead_end_lines(vacuity.dead_end, explanation.answer)
        return
    why = {
        "steps": f"it takes {vacuity.states_read} states to test it, and a trace in this scope "
        f"repeats itself before that. Give it at least `{vacuity.states_read} steps`.",
        "dead end": f"a path of {vacuity.steps_to_dead_end:,} steps, too long to show, breaks the "
        "assertion. But only infinite traces count, and none goes that way.",
        "facts": "the model has no instance at all in this scope, so anything would pass.",
        "domain": "in this scope, there is never anything for it to range over:",
        "premise": "in this scope, its premise never holds:",
        "empty": "in this scope, all that it speaks of is always empty:",
    }
    yield f"This check is vacuous: {why[vacuity.cause]}"
    yield from (f"  {_quoted(span)}" for span in vacuity.spans)


def _dead_end_lines(dead_end: DeadEnd, answer: Answer) -> Iterator[str]:
    from alloy_kernel.systems.actions import path_actions
    from alloy_kernel.systems.steps import steps_of

    path, last = dead_end.path, len(dead_end.path.states) - 1
    yield "This check is vacuous: these steps break the assertion, but only infinite traces count."
    yield from _indented(
        path_text(path, steps_of(path, path_actions(path, answer.command))).split("\n")
    )
    if dead_end.is_stuck:
        yield f"No step leads on from state {last}: it is a deadlock."
    elif answer.command.scope.unbounded_steps:
        yield f"Every way on from state {last} ends in a deadlock."
    else:
        assert answer.scopes.steps
        steps = counted(answer.scopes.steps[1], "step")
        fair = " and satisfies every fact" if dead_end.has_other_facts else ""
        yield f"No way on from state {last} closes into a loop within {steps}{fair}."
    if dead_end.has_other_facts:
        yield "A step that changes nothing would let this path count, if the other facts allow it."
    else:
        yield "A step that changes nothing would let this path count as a counterexample."
    if not dead_end.is_stuck and not answer.command.scope.unbounded_steps:
        yield "More steps in the scope may do that too."
    if dead_end.is_stuck and dead_end.has_guards:
        yield "If a condition in the step is meant of every state, make it a fact: `always …`."


def _conflict_lines(conflict: Conflict, explanation: Explanation) -> Iterator[str]:
    vacuity = explanation.vacuity
    listed = [each for each in conflict.constraints if not (vacuity and _restates(each, vacuity))]
    if not conflict.is_minimal and len(listed) > _MOST_UNPROVED:
        left = f"{len(listed)} constraints still in the conflict"
        yield f"The effort ran out with {left}, so that set is not shown to be minimal."
    elif listed:
        if len(listed) < len(conflict.constraints):
            yield "That is ruled out by:"
        else:
            which = "This constraint cannot" if len(listed) == 1 else "These constraints cannot all"
            yield f"{which} hold in this scope:"
        yield from _indented(constraint_lines(listed, explanation.answer))
        if not conflict.is_minimal:
            yield "The effort ran out, so this set is not shown to be minimal."
        elif len(listed) > 1:
            yield "Each of them is needed for the conflict."


def _restates(constraint: Constraint, vacuity: Vacuity) -> bool:
    """Whether the constraint is just the domain or the premise that was quoted above it."""
    if constraint.kind != "command":
        return False
    return vacuity.cause in ("domain", "empty") or any(
        _within(s, constraint.span) for s in vacuity.spans
    )


def _within(inner: Span, outer: Span) -> bool:
    return inner.source is outer.source and outer.start <= inner.start <= inner.end <= outer.end


def constraint_lines(constraints: Sequence[Constraint], answer: Answer) -> Iterator[str]:
    """One entry for each line of the model that takes part."""
    entries: dict[str, list[tuple[str, Span]]] = {}
    for constraint in constraints:
        name, span = _described(constraint, answer)
        entries.setdefault("" if is_in_library(span) else str(span), []).append((name, span))
    for place, parts in islice(entries.items(), _MOST_CONSTRAINTS):
        names = ", ".join(dict.fromkeys(name for name, _ in parts))
        yield f"{names}  [{place}]" if place else names
        if place:
            yield f"    {' … '.join(_clipped(span.text) for span in _outermost(parts))}"
    if len(entries) > _MOST_CONSTRAINTS:
        yield f"and {len(entries) - _MOST_CONSTRAINTS} more"


def _outermost(parts: Iterable[tuple[str, Span]]) -> list[Span]:
    kept: list[Span] = []
    for span in sorted((span for _, span in parts), key=lambda span: (span.start, -span.end)):
        if not kept or not _within(span, kept[-1]):
            kept.append(span)
    return kept


def _described(constraint: Constraint, answer: Answer) -> tuple[str, Span]:
    """What to call a constraint, and the text to quote for it."""
    owner, kind, span = constraint.owner, constraint.kind, constraint.span
    if is_in_library(span):
        return f"what `{span.source.name.removesuffix('.als')}` requires", span
    if isinstance(owner, Claim | Command):
        return _formula_name(owner, span, answer.module), span
    if kind == "appended-fact" and is_in_library(owner.span):
        return "the order of the enum's values", _line_of(span)
    name = _CONSTRAINTS[kind].format(name=owner.name)
    if isinstance(owner, Field) or kind == "appended-fact":
        return name, span
    stated = [each for each in answer.command.scope.sigs if each.sig is owner]
    if kind == "exact-scope" and not any(each.exact for each in stated):
        name += ", as an opened module such as `util/ordering` makes it"
    is_written = stated and kind.endswith("scope") and stated[0].span is not answer.command.span
    return name, stated[0].span if is_written else _line_of(span)


def _formula_name(owner: Claim | Command, span: Span, module: Module) -> str:
    if isinstance(owner, Command):
        name = "the command"
    else:
        name = f"fact `{owner.name}`" if owner.name else "a fact"
    homes = (each.name for each in module.functions if _within(span, each.body.span))
    return next((f"pred `{home}` (called by {name})" for home in homes), name)


def _line_of(span: Span) -> Span:
    start = span.start - span.column + 1
    return Span(span.source, start, start + len(span.source.text[start:].partition("\n")[0]))


def _dead_action_lines(actions: Sequence[Action]) -> Iterator[str]:
    which, them = ("this action", "it") if len(actions) == 1 else ("these actions", "them")
    yield f"No trace in this scope takes {which}, so the check says nothing about {them}:"
    yield from (f"  {_quoted(action.call.span)}" for action in actions)


def reason_text(reason: Reason, is_temporal: bool, is_of_command: bool) -> str:
    """A formula's truth, and under it the parts and the values that decide it."""
    lines = _reason_lines(reason, is_temporal, None if is_of_command else reason.formula.span)
    return "\n".join(["Why:", *_indented(lines)] if is_of_command else lines)


def reasons_text(reasons: Iterable[Reason], state: int) -> str:
    """Each indented, and with its state named unless that is `state`."""
    lines = (line for r in reasons for line in _reason_lines(r, r.state != state, None))
    return "\n".join(_indented(lines))


def _reason_lines(reason: Reason, names_state: bool, around: Span | None) -> Iterator[str]:
    """The state and the place are named only where they are not those of the line above."""
    if reason.given:
        yield f"with {', '.join(map(_quote_text, reason.given))}:"
    span, position = reason.formula.span, reason.place.position
    line = f"`{_clipped(span.text)}` is {_TRUTHS[reason.truth]}"
    if names_state:
        line += f" in state {reason.state}" + " (a later round)" * (position != reason.state)
    yield line if str(around) == str(span) else f"{line}  [{span}]"
    yield from _indented(map(_quote_text, reason.values))
    if reason.culprit:
        yield f"  {culprit_text(reason.culprit)}"
        yield from _indented(_indented(map(_quote_text, reason.culprit.operands)))
    for part in reason.because:
        moves = reason.is_temporal or part.place.position != position
        yield from _indented(_reason_lines(part, moves, span))
    if reason.remark:
        yield f"  {_REMARKS[reason.remark]}"


def culprit_text(culprit: Culprit) -> str:
    span = culprit.node.span
    return f"`{_clipped(span.text)}` has no value: {culprit.reason}  [{span}]"


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)


def _quote_text(quote: Quote) -> str:
    value, label = quote.value, _clipped(quote.label)
    if value is None:
        return f"{label} {'has too many integers to list' if quote.is_vast else 'is undefined'}"
    return f"{label} = {value_text(value) if isinstance(value, int) else tuples_text(value)}"


def tuples_text(value: Tuples, most: int = _MOST_TUPLES) -> str:
    """The first few, and how many more there are."""
    if len(value) <= most:
        return value_text(value)
    rows = frozenset(islice(sorted_tuples(value), most))
    return f"{value_text(rows)[:-1]}, and {len(value) - most} more}}"


def deepening_text(last: Answer, cleared: Scope | None, reason: str | None) -> str:
    """`last` is in the last scope that was decided; `cleared` is the largest with nothing in it."""
    command = last.command
    lines = [
        f"Largest scope cleared: `{scope_text(cleared)}`." if cleared else "No scope was cleared."
    ]
    if last.outcome == "sat":
        lines.insert(0, f"The first {command.sought} is at `{scope_text(command.scope)}`.")
    return " ".join(filter(None, [*lines, reason]))


def scope_text(scope: Scope) -> str:
    """The scope as a command would state it."""
    parts = [_sig_scope_text(stated) for stated in scope.sigs]
    parts += [
        f"{n} {unit}"
        for n, unit in ((scope.bitwidth, "Int"), (scope.max_seq, "seq"))
        if n is not None
    ]
    if scope.max_steps or scope.unbounded_steps:
        least = f"{scope.min_steps}.." if scope.min_steps else ""
        parts.append(f"{least}{scope.max_steps or ''} steps")
    overall = 3 if scope.overall is None and not scope.sigs else scope.overall
    clauses = ["" if overall is None else str(overall), ", ".join(parts)]
    return f"for {' but '.join(filter(None, clauses))}"


def _sig_scope_text(stated: SigScope) -> str:
    span = "" if stated.up_to is None else f"..{stated.up_to}:{stated.increment}".removesuffix(":1")
    return f"{'exactly ' * stated.exact}{stated.count}{span} {stated.sig.name}"


def _quoted(span: Span) -> str:
    return f"{_clipped(span.text)}  [{span}]"


def _clipped(text: str) -> str:
    """Source text on one line."""
    return clipped(" ".join(text.split()), _LONGEST_QUOTE)
