"""Verdicts, instances and values as plain text, for consoles and the command line."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from alloy_kernel.instances.relation_names import RelationNames, is_filled_in
from alloy_kernel.instances.trace import declared_relations, is_internal, sorted_tuples
from alloy_kernel.semantics.typed import SEQ_INT, Field, Sig

if TYPE_CHECKING:
    from alloy_kernel.instances.trace import Atom, Scopes, Trace, Tuples
    from alloy_kernel.search.answer import Answer, Best, Cause, Outcome
    from alloy_kernel.semantics.typed import Command, Objective
    from alloy_kernel.systems.steps import TraceStep


_LONGEST_NUMBER = 60
_FILLED_IN = "  ? filled in"
_NOT_A_PASS = "Not a pass"
_VACUITY_CAUSES: dict[Cause, str] = {
    "steps": "it reads more states than a trace in its scope has",
    "dead end": "the steps that break it lie on no infinite trace",
    "facts": "the model has no instance",
    "domain": "it has nothing to range over",
    "premise": "its premise never holds",
    "empty": "all that it speaks of is empty",
}


def headline(answer: Answer, subject: str | None = None) -> tuple[str, str]:
    """The verdict, and what it is about: by default, the command."""
    subject = subject or command_text(answer.command)
    if answer.cause:
        return _NOT_A_PASS, f"{subject} is vacuous, since {_VACUITY_CAUSES[answer.cause]}"
    if answer.best and (objective := answer.command.objective):
        subject += f", {_best_text(answer.best, objective)}"
    return verdict_words(answer.command, answer.outcome), subject


def _best_text(best: Best, objective: Objective) -> str:
    number = clipped(" ".join(objective.number.span.text.split()), _LONGEST_NUMBER)
    most = "greatest" if objective.sense == "maximize" else "least"
    if best.value is None:
        return f"with no {most} `{number}`"
    return f"with `{number}` = {best.value}, {'proved' if best.is_proved else 'not proved'} {most}"


def remarks(answer: Answer) -> list[str]:
    """The lines under the verdict: the scopes, and what else limits it."""
    lines = [scopes_text(answer.scopes, answer.command)]
    if answer.reason and not answer.cause:
        # JupyterLab wraps a long line mid-word.
        lines += answer.reason.replace(". ", ".\n").split("\n") if answer.best else [answer.reason]
    if answer.best and answer.best.may_lack_value:
        sought = answer.command.sought
        lines.append(
            f"The number has no value in any {sought} in this scope."
            if answer.best.value is None
            else f"Any {sought} in which the number has no value is left out."
        )
    is_bounded = answer.scopes.steps and not answer.command.scope.unbounded_steps
    if is_bounded and answer.has_no_counterexample and not answer.cause:
        lines.append("For traces of any length, follow this with `%prove`, or write `1.. steps`.")
    if answer.pass_kind == "unsettled":
        lines.append("Whether this check is vacuous was not settled within the effort for that.")
    return lines


def verdict_words(command: Command, outcome: Outcome) -> str:
    """The words that every result starts with."""
    if outcome == "undecided":
        return "Undecided"
    found = f"{command.sought} found"
    return found.capitalize() if outcome == "sat" else f"No {found}"


def command_text(command: Command) -> str:
    """`check put`. A command with no name has its kind in its label: `run$1`."""
    is_nameless = command.label.startswith(f"{command.kind}$")
    return command.label if is_nameless else f"{command.kind} {command.label}"


def scopes_text(scopes: Scopes, command: Command) -> str:
    """The bounds within which a verdict holds."""
    stated = {scope.sig for scope in command.scope.sigs}
    parts = [
        f"{'exactly ' if sig in scopes.exact else ''}{limit} {sig.name}"
        for sig, limit in scopes.limits.items()
        if sig in stated or _takes_a_scope(sig)
    ]
    if scopes.strings:
        parts.append(f"exactly {len(scopes.strings)} String")
    if command.scope.max_seq is not None or any(map(_has_sequence, scopes.limits)):
        parts.append(f"{scopes.max_seq} seq")
    if scopes.steps:
        least, most = scopes.steps
        end = "" if command.scope.unbounded_steps else most
        parts.append(f"exactly {most} steps" if least == end else f"{least}..{end} steps")
    return f"Scope: {', '.join([*parts, _integers_text(scopes)])}"


def _takes_a_scope(sig: Sig) -> bool:
    return sig.parent is None and sig.multiplicity != "one" and not (sig.is_enum or sig.is_meta)


def _has_sequence(sig: Sig) -> bool:
    return any(SEQ_INT in product for field in sig.fields for product in field.type.products)


def _integers_text(scopes: Scopes) -> str:
    atoms = scopes.integers
    notes = [f"{atoms[0]} to {atoms[-1]}" if atoms else "no integers"]
    if scopes.widened:
        notes.append(f"bit width widened to {scopes.bitwidth} to fit the model's numbers")
    if scopes.ints == "wrap":
        notes.append("arithmetic wraps")
    return f"{scopes.bitwidth} Int ({'; '.join(notes)})"


def trace_text(trace: Trace, steps: Sequence[TraceStep] = ()) -> str:
    lines = [path_text(trace, steps)]
    if trace.scopes.steps is not None and not trace.recording:
        lines.append(f"Then back to state {trace.loop}, for ever")
    return "\n".join(filter(None, lines)) or "(no atoms)"


def path_text(trace: Trace, steps: Sequence[TraceStep] = ()) -> str:
    """The witnesses, what never varies, and then what varies, state by state."""
    relations = [each for each in declared_relations(trace) if not is_internal(each)]
    lines = [f"{witness.name} = {value_text(witness.value)}" for witness in trace.witnesses]
    lines += _state_lines(trace, 0, (each for each in relations if not _varies(trace, each)))
    lines += _order_lines(trace) if trace.given else ()
    if trace.scopes.steps is not None:
        varying = [each for each in relations if _varies(trace, each)]
        for index in range(len(trace.states)):
            lines.append(f"State {index}")
            lines += (f"  {line}" for line in _state_lines(trace, index, varying))
            lines += map(step_text, steps[index : index + 1])
    return "\n".join(lines)


def _order_lines(trace: Trace) -> Iterator[str]:
    """An example's names, unlike `Time$0` and `Time$1`, do not tell the order of their atoms."""
    names = RelationNames(trace.module)
    for field in trace.module.fields:
        if is_internal(field) and field in names and field.name == "Next":
            steps = frozenset(row[1:] for row in trace.states[0][field])
            mark = _FILLED_IN * is_filled_in(trace.given, field, 0)
            yield f"{names.spelled(field)} = {value_text(steps)}{mark}"


def step_text(step: TraceStep) -> str:
    """`Step put[Key$0]: Held gains {Key$0}`"""
    changes = [
        name + " and".join(f" {verb} {value_text(rows)}" for verb, rows in halves if rows)
        for name, (added, removed) in step.changes.items()
        for halves in [(("gains", added), ("loses", removed))]
    ]
    return printable(f"Step {step}".strip() + f": {'; '.join(changes) or 'nothing changes'}")


def _varies(trace: Trace, relation: Sig | Field) -> bool:
    first = trace.states[0][relation]
    return relation.is_var or any(state[relation] != first for state in trace.states[1:])


def _state_lines(trace: Trace, at: int, relations: Iterable[Sig | Field]) -> Iterator[str]:
    for relation in relations:
        mark = _FILLED_IN * is_filled_in(trace.given, relation, at)
        yield f"{relation!r} = {value_text(trace.states[at][relation])}{mark}"


def value_text(value: Tuples | bool | int) -> str:
    """What the evaluator answers: `true`, `3` or `{A$0->B$1}`."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, int):
        return str(value)
    return "{" + ", ".join("->".join(map(atom_text, row)) for row in sorted_tuples(value)) + "}"


def atom_text(atom: Atom) -> str:
    """An atom as a model would spell it: a string keeps to one line, with its escapes."""
    if isinstance(atom, int) or not atom.startswith('"'):
        return str(atom)
    return '"' + printable(atom[1:-1].replace("\\", "\\\\").replace('"', '\\"')) + '"'


def clipped(text: str, longest: int) -> str:
    return printable(text if len(text) <= longest else text[: longest - 1] + "…")


def printable(text: str) -> str:
    """Text with its control characters spelled out, fit for a terminal or for XML."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)
