"""`call` and `return` as assignments to a stack, made just as PlusCal's translator makes them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.pluscal.parse.labels import Step, steps_of
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, made_name, made_string, mistake
from alloy_kernel.pluscal.parse.statements import (
    DONE,
    FOLLOWING,
    Macros,
    Statement,
    StepLabel,
    every_statement,
)
from alloy_kernel.semantics.typecheck.wording import counted


@dataclass(eq=False)
class _Procedure:
    name: AstNode
    parameters: tuple[AstNode, ...]
    locals: tuple[AstNode, ...]
    body: list[Statement]
    past_end: str  # the label that control reaches if no `return` does
    steps: list[Step] = field(default_factory=list)


class Procedures:
    """Made before labels are added, since what a jump assigns decides where they are needed."""

    def __init__(
        self,
        routines: Sequence[AstNode],
        macros: Macros,
        processes: Sequence[list[Statement]],
        taken: set[str],
    ) -> None:
        self._taken = set(taken)
        self._renamed: list[tuple[str, str, str]] = []  # a procedure, its label, and the new name
        self._labels = {name for block in processes for name in _label_names(block)}
        self._procedures: dict[str, _Procedure] = {}
        self._stack = _fresh("stack", "calls", self._taken)
        for node in routines:
            if node.kind == "procedure":
                self._declare(node, macros)
        self.names = list(self._procedures)
        self.bodies = [each.body for each in self._procedures.values()]
        for procedure in self._procedures.values():
            self._prepare(procedure.body, procedure)
        for block in processes:
            self._prepare(block, None)

    @property
    def variables(self) -> tuple[AstNode, ...]:
        every = list(self._procedures.values())
        if not every:
            return ()
        span = every[0].name.span
        stack = AstNode("equal_to", span, (made_name(self._stack, span), AstNode("sequence", span)))
        return (stack, *(node for each in every for node in (*each.parameters, *each.locals)))

    def missed_labels(self, bodies: Sequence[AstNode]) -> Iterator[Diagnostic]:
        """A test such as `pc[p] = "cs"` does not see a procedure's `cs` that had to be renamed."""
        for procedure, old, new in self._renamed:
            uses = (n for b in bodies for n in b.walk() if n.kind == "STRING")
            if use := next((each for each in uses if each.text == f'"{old}"'), None):
                message = f"The label `{old}` is used twice, so in `{procedure}` it is `{new}`."
                fix = "Give each label its own name."
                yield Diagnostic("renamed", use.span, message, fix, "warning")

    def steps_with_calls(self, block: list[Statement]) -> list[Step]:
        """The steps of a labelled process, and then those of each procedure that it can reach."""
        steps, reached = self._steps(block, DONE, None), set()
        for step in steps:  # grows as it goes
            for statement in every_statement(step.body):
                if statement.call and (callee := self._callee(statement.call)) not in reached:
                    reached.add(callee)
                    callee.steps = callee.steps or self._steps(callee.body, callee.past_end, callee)
                    steps += callee.steps
        return steps

    def _declare(self, node: AstNode, macros: Macros) -> None:
        """Renames each variable and label whose name is in use elsewhere."""
        name, parameters, own, block = node.args
        if name.text in self._procedures:
            raise mistake(name.span, f"The procedure `{name.text}` is defined twice.")
        names: dict[str, str] = {}
        for declaration in (*parameters.args, *own.args):
            variable = declaration.args[0]
            if declaration.kind == "chosen_from":
                raise mistake(
                    declaration.span, "A procedure's variable starts with `=`, not `\\in`."
                )
            if variable.text in (*names, "pc", "self"):
                raise mistake(variable.span, f"The name `{variable.text}` is already in use.")
            names[variable.text] = _fresh(variable.text, name.text, self._taken)
        body = macros.block(block)
        labels = {each: _fresh(each, name.text, self._labels) for each in _label_names(body)}
        self._renamed += ((name.text, old, new) for old, new in labels.items() if old != new)
        for each in every_statement(body):
            each.parts = tuple(part.renamed(names) for part in each.parts)
            each.target = labels.get(each.target, each.target)
            if each.call:
                callee, *arguments = each.call.args
                renamed = (argument.renamed(names) for argument in arguments)
                each.call = AstNode(each.call.kind, each.call.span, (callee, *renamed))
            if each.label:
                each.label = each.label._replace(name=labels[each.label.name])
        past_end = _fresh("Error", name.text, self._labels)
        self._procedures[name.text] = _Procedure(
            name, parameters.renamed(names).args, own.renamed(names).args, body, past_end
        )

    def _callee(self, call: AstNode) -> _Procedure:
        name, *arguments = call.args
        callee = self._procedures.get(name.text)
        if callee is None:
            raise mistake(name.span, f"There is no procedure `{name.text}`.")
        if len(arguments) != len(callee.parameters):
            wanted = counted(len(callee.parameters), "argument")
            raise mistake(call.span, f"The procedure `{name.text}` takes {wanted}.")
        return callee

    def _prepare(self, block: list[Statement], owner: _Procedure | None) -> None:
        """Joins each call to a `return` or `goto` that follows it with no label between."""
        for index, statement in enumerate(block):
            after = block[index + 1] if index + 1 < len(block) else None
            if statement.call and after and after.is_jump and not (after.call or after.label):
                statement.target = block.pop(index + 1).target
                statement.place = statement.place.through(after.place)
            if statement.kind == "jump":
                statement.parts = tuple(self._assignments(statement, owner))
            for inner in statement.blocks:
                self._prepare(inner, owner)

    def _steps(self, block: list[Statement], end: str, owner: _Procedure | None) -> list[Step]:
        steps = list(steps_of(block, end))
        statements = [each for step in steps for each in every_statement(step.body)]
        for statement in statements:
            if statement.kind == "jump":  # again, now that the labels are known
                statement.parts = tuple(self._assignments(statement, owner))
        if owner and any(each.target == end for each in statements):
            span = owner.name.span
            message = f"the procedure `{owner.name.text}` reaches its end with no `return`"
            failure = Statement("assert", span, span, (made_name("FALSE", span),), message=message)
            stay = Statement("goto", span, span, target=end)
            steps.append(Step(StepLabel(end, span), [failure, stay], span))
        return steps

    def _assignments(self, jump: Statement, owner: _Procedure | None) -> Iterator[AstNode]:
        span = jump.span
        stack = made_name(self._stack, span)
        top, below = (AstNode("call", span, (made_name(f, span), stack)) for f in ("Head", "Tail"))

        def saved(name: str) -> AstNode:
            return AstNode("apply", span, (top, made_string(name, span)))

        values: dict[str, AstNode] = {}
        callee = self._callee(jump.call) if jump.call else None
        if jump.target:
            back, below = made_string(jump.target, span), stack
        elif owner is None:
            raise mistake(span, "A `return` must be inside a procedure.")
        else:
            # In `call` then `return`, PlusCal does not restore the caller's parameters.
            back, restored = saved("pc"), owner.locals + (() if callee else owner.parameters)
            values = {name: saved(name) for name in _names(restored)}
        if jump.call and callee:
            if jump.target or callee is not owner:
                values[self._stack] = AstNode("\\o", span, (_frame(callee, back, span), below))
            values |= _on_entry(callee, jump.call.args[1:], span)
            first = callee.body[0].label
            values["pc"] = made_string(first.name if first else FOLLOWING, span)
        else:
            values |= {self._stack: below, "pc": back}
        for name, value in values.items():
            yield AstNode("assignment", span, (made_name(name, span), value))


def _frame(callee: _Procedure, back: AstNode, span: Span) -> AstNode:
    fields = {"procedure": made_string(callee.name.text, span), "pc": back}
    fields |= {name: made_name(name, span) for name in _names(callee.locals + callee.parameters)}
    parts = [part for name, value in fields.items() for part in (made_string(name, span), value)]
    return AstNode("sequence", span, (AstNode("record", span, tuple(parts)),))


def _on_entry(callee: _Procedure, arguments: Sequence[AstNode], span: Span) -> dict[str, AstNode]:
    """A local's first value sees the new parameters and earlier locals, so a `LET` names those."""
    values = dict(zip(_names(callee.parameters), arguments, strict=True))
    for local in callee.locals:
        name, value = (*local.args, made_name("defaultInitValue", span))[:2]
        used = {node.text for node in value.walk() if node.kind == "NAME"}
        new = {each: _fresh(each, "new", used) for each in values if each in used}
        none = AstNode("parameters", span)
        lets = [
            AstNode("definition", span, (made_name(new[n], span), none, values[n])) for n in new
        ]
        values[name.text] = (
            AstNode("let", value.span, (*lets, value.renamed(new))) if new else value
        )
    return values


def _names(declarations: Sequence[AstNode]) -> list[str]:
    return [each.args[0].text for each in declarations]


def _label_names(block: list[Statement]) -> list[str]:
    return [each.label.name for each in every_statement(block) if each.label]


def _fresh(name: str, suffix: str, taken: set[str]) -> str:
    while name in taken:
        name += f"_{suffix}"
    taken.add(name)
    return name
