"""A body's statements as lists, with its macros written out."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.semantics.typecheck.wording import counted

DONE = "Done"
FOLLOWING = "the next label"  # a call's `target`, until the body is cut into steps
_MOST_NODES = 50_000


class StepLabel(NamedTuple):
    name: str
    span: Span
    fairness: str = ""  # "+" for strong, "-" for none


@dataclass(eq=False)
class Statement:
    """`place` is the text shown in a trace: `span`, or for a macro's statement the macro's call."""

    kind: str
    span: Span
    place: Span
    parts: tuple[AstNode, ...] = ()
    blocks: list[list[Statement]] = field(default_factory=list)
    label: StepLabel | None = None
    target: str = ""  # of a `goto`; of a `jump`, where the caller goes on, or "" if it returns
    call: AstNode | None = None  # of a `jump` that calls: the procedure's name and arguments
    message: str = ""  # of an `assert` that we make up: what has gone wrong

    def inside(self) -> Iterator[Statement]:
        for block in self.blocks:
            yield from every_statement(block)

    @property
    def jumps(self) -> bool:
        """Whether it is or contains a `goto` or a `jump`, or contains a label."""
        return self.is_jump or any(each.label or each.is_jump for each in self.inside())

    @property
    def is_jump(self) -> bool:
        return self.kind in ("goto", "jump")

    @property
    def assigned(self) -> list[AstNode]:
        """The names that an assignment changes."""
        names = [part.args[0] for part in self.parts if self.kind in ("assign", "jump")]
        return [next(node for node in name.walk() if node.kind != "apply") for name in names]


def every_statement(block: Sequence[Statement]) -> Iterator[Statement]:
    for statement in block:
        yield statement
        yield from statement.inside()


class Macros:
    def __init__(self, macros: Sequence[AstNode]) -> None:
        self._macros: dict[str, AstNode] = {}
        self._calling: list[AstNode] = []
        self._nodes = 0
        for macro in macros:
            name, _, body = macro.args
            if self._macros.setdefault(name.text, macro) is not macro:
                raise mistake(name.span, f"The macro `{name.text}` is defined twice.")
            for node in body.walk():
                if node.kind in ("label", "while"):
                    noun = "a label" if node.kind == "label" else "a `while`"
                    raise mistake(node.span, f"A macro is part of one step: it cannot hold {noun}.")

    def block(self, node: AstNode) -> list[Statement]:
        place = self._calling[0].span if self._calling else node.span
        statement = Statement(node.kind, node.span, place)
        match node.kind:
            case "block":
                return [each for part in node.args for each in self.block(part)]
            case "labelled":
                return self._labelled(*node.args)
            case "macro_call":
                return self._expanded(node)
            case "goto":
                statement.parts, statement.target = node.args, node.args[0].text
            case "procedure_call":
                statement.kind, statement.call, statement.target = "jump", node, FOLLOWING
            case "return":
                statement.kind = "jump"
            case "either":
                statement.blocks = list(map(self.block, node.args))
            case "if" | "while" | "with":
                head, *bodies = node.args
                statement.parts = head.args if node.kind == "with" else (head,)
                statement.blocks = list(map(self.block, bodies))
                statement.blocks += [[]] if node.kind == "if" and len(bodies) == 1 else []
            case _:
                statement.parts = node.args
        return [statement]

    def _labelled(self, label: AstNode, node: AstNode) -> list[Statement]:
        block = self.block(node)
        if block[0].label:
            raise mistake(block[0].label.span, "This statement has a label already.")
        name, _, *mark = label.args
        block[0].label = StepLabel(name.text, name.span, mark[0].text if mark else "")
        return block

    def _expanded(self, call: AstNode) -> list[Statement]:
        name, *arguments = call.args
        macro = self._macros.get(name.text)
        if macro is None:
            fix = "A procedure is run with `call` before its name."
            raise mistake(name.span, f"There is no macro `{name.text}`.", fix)
        if any(outer.args[0].text == name.text for outer in self._calling):
            raise mistake(call.span, f"The macro `{name.text}` calls itself.")
        _, parameters, body = macro.args
        if len(arguments) != len(parameters.args):
            wanted = counted(len(parameters.args), "argument")
            raise mistake(call.span, f"The macro `{name.text}` takes {wanted}.")
        values = {each.text: value for each, value in zip(parameters.args, arguments, strict=True)}
        self._calling.append(call)
        block = self.block(self._substituted(body, values))
        self._calling.pop()
        return block

    def _substituted(self, node: AstNode, values: Mapping[str, AstNode]) -> AstNode:
        if node.kind == "NAME" and node.text in values:
            node, values = values[node.text], {}
        self._nodes += 1
        if self._nodes > _MOST_NODES:
            message = f"Written out, the macros pass the limit of {_MOST_NODES:,} words."
            raise mistake(self._calling[0].span, message)
        return replace(node, args=tuple(self._substituted(arg, values) for arg in node.args))
