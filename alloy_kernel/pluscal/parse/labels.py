"""PlusCal's rules for labels, and the atomic steps that labels cut a body into."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import mistake
from alloy_kernel.pluscal.parse.statements import (
    DONE,
    FOLLOWING,
    Statement,
    StepLabel,
    every_statement,
)


class Step(NamedTuple):
    """The atomic code from one label to the next. It has no loop, and each path ends in a jump."""

    label: StepLabel
    body: list[Statement]
    text: Span  # from the label to the last statement that starts in the step


class Labeller:
    """Finds statements that need a label. Adds one if `may_add`, or else reports an error."""

    def __init__(self, bodies: Sequence[list[Statement]], may_add: bool) -> None:
        labelled = [each for body in bodies for each in every_statement(body) if each.label]
        taken = {each.label.name for each in labelled if each.label}
        self._may_add = may_add or not labelled
        self._names = (name for n in count(1) if (name := f"Lbl_{n}") not in taken)
        self.added: list[StepLabel] = []

    def label(self, body: list[Statement]) -> None:
        self._need(body[0], "it is the first one")
        self._block(body, set())
        _check_names(body)

    def _need(self, statement: Statement, why: str) -> None:
        if statement.label:
            return
        if not self._may_add:
            fix = "Put one before it, such as `here:`, or pass `--label` to have labels added."
            raise mistake(statement.place, f"This statement needs a label: {why}.", fix)
        statement.label = StepLabel(next(self._names), statement.place)
        self.added.append(statement.label)

    def _block(self, block: list[Statement], assigned: set[str]) -> set[str]:
        """Returns the variables that may have been assigned since the last label."""
        for index, statement in enumerate(block):
            previous = block[index - 1] if index else None
            if statement.kind == "while":
                self._need(statement, "each `while` starts a step")
            elif previous and previous.kind != "while" and previous.jumps:
                self._need(statement, _after_jump(previous))
            is_atomic = statement.kind in ("assign", "jump", "with")
            own = _assigned_once([statement], set()) if is_atomic else set()
            if again := sorted(own & assigned):
                self._need(statement, f"`{again[0]}` is assigned earlier in the same step")
            assigned = own if statement.label else assigned | own
            if not is_atomic:
                ends = [self._block(inner, assigned) for inner in statement.blocks]
                assigned = assigned.union(*ends) if statement.kind != "while" else assigned
        return assigned


def _after_jump(previous: Statement) -> str:
    if previous.is_jump:
        return f"it follows a `{_jump_word(previous)}`"
    return f"the `{previous.kind}` before it holds a label or a `{_jump_word(previous)}`"


def _jump_word(statement: Statement) -> str:
    jumps = (each for each in every_statement([statement]) if each.kind == "jump")
    return next(("call" if each.call else "return" for each in jumps), "goto")


def _assigned_once(block: list[Statement], assigned: set[str]) -> set[str]:
    """What an assignment or a `with` assigns. No label can stand inside a `with`."""
    for index, statement in enumerate(block):
        for inner in statement.inside() if statement.kind == "with" else ():
            if inner.label or inner.kind == "while":
                message = "A `with` is part of one step: it cannot hold a label or a `while`."
                raise mistake(inner.label.span if inner.label else inner.place, message)
        if index and block[index - 1].jumps:
            message = f"Inside a `with`, nothing can follow a `{_jump_word(block[index - 1])}`."
            raise mistake(statement.place, message)
        for name in statement.assigned:
            if name.text in assigned:
                message = f"`{name.text}` is assigned twice inside one `with`, so in one step."
                raise mistake(name.span, message, "Join the assignments with `||`.")
        ends = [_assigned_once(inner, assigned) for inner in statement.blocks]
        assigned = assigned.union((name.text for name in statement.assigned), *ends)
    return assigned


def _check_names(body: list[Statement]) -> None:
    names = {DONE}
    for label in filter(None, (each.label for each in every_statement(body))):
        if label.name in names:
            why = "means that a process has ended" if label.name == DONE else "is used twice"
            raise mistake(label.span, f"The label `{label.name}` {why}.")
        names.add(label.name)
    for statement in every_statement(body):
        if statement.is_jump and statement.target not in (*names, "", FOLLOWING):
            place = statement.parts[0].span if statement.kind == "goto" else statement.span
            raise mistake(place, f"This body has no label `{statement.target}`.")


def steps_of(block: list[Statement], afterwards: str = DONE) -> Iterator[Step]:
    """The steps of a labelled block. After the block, control goes to the label `afterwards`."""
    for index, statement in enumerate(block):
        if statement.label:
            body = _run(block, index, afterwards)
            yield Step(statement.label, body, _text(statement.label, body))
        is_loop = statement.kind == "while" and statement.label
        following = statement.label if is_loop else _label_at(block, index + 1)
        for inner in statement.blocks:
            yield from steps_of(inner, following.name if following else afterwards)


def _label_at(block: list[Statement], index: int) -> StepLabel | None:
    return block[index].label if index < len(block) else None


def _run(block: list[Statement], index: int, afterwards: str) -> list[Statement]:
    """From a statement to the next label."""
    statement = block[index]
    if statement.kind == "while":
        assert statement.label
        again = _continue(statement.blocks[0], 0, statement.label.name, statement)
        onward = _continue(block, index + 1, afterwards, statement)
        return [replace(statement, kind="if", blocks=[again, onward], label=None)]
    if not statement.jumps:
        return [statement, *_continue(block, index + 1, afterwards, statement)]
    label = _label_at(block, index + 1)
    target = label.name if label else afterwards
    if statement.target == FOLLOWING:
        return [replace(statement, target=target)]
    return [
        replace(statement, blocks=[_continue(b, 0, target, statement) for b in statement.blocks])
    ]


def _continue(
    block: list[Statement], index: int, afterwards: str, previous: Statement
) -> list[Statement]:
    label = _label_at(block, index)
    if index < len(block) and not label:
        return _run(block, index, afterwards)
    place = Span(previous.place.source, previous.place.start, previous.place.start)
    return [Statement("goto", place, place, target=label.name if label else afterwards)]


def _text(label: StepLabel, body: list[Statement]) -> Span:
    ends = [
        each.parts[-1].span.end if each.blocks and each.span is each.place else each.place.end
        for each in every_statement(body)
        if each.kind != "either"
    ]
    return Span(label.span.source, label.span.start, max(label.span.end, *ends))
