"""A cell's parts: the constants, the definitions, and the algorithm's processes cut into steps."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.pluscal.parse.labels import Labeller, Step, steps_of
from alloy_kernel.pluscal.parse.pluscal_parser import parse_cell, parse_expression
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake, temporal_refused
from alloy_kernel.pluscal.parse.statements import Macros, StepLabel
from alloy_kernel.semantics import lints
from alloy_kernel.syntax.tree import Number

TERMINATION = "Termination"
_FLAGS = ("--show", "--label", "--termination")
_EXPECT = re.compile(r"(?<!\S)expect\s+([0-9]{1,10})\s*$")
_CONSTANT = re.compile(r"(?<![^\s,])(\w+)\s*(?:=|<-)")


class Definition(NamedTuple):
    name: AstNode
    parameters: tuple[AstNode, ...]
    body: AstNode
    is_constant: bool = False  # given on the first line, where an unknown name is a model value

    @classmethod
    def of(cls, node: AstNode) -> Definition:
        name, parameters, body = node.args
        return cls(name, parameters.args, body)


@dataclass(eq=False)
class ProcessDecl:
    """An algorithm with no `process` is one process, which has no `identity`."""

    name: AstNode
    identity: AstNode | None  # the `e` of `process P = e` or, if `is_set`, of `process P \in e`
    is_set: bool
    fairness: str  # "", "fair" or "fair+"
    variables: tuple[AstNode, ...]
    steps: list[Step]


@dataclass
class Algorithm:
    name: AstNode
    whole: AstNode
    is_fair: bool
    variables: tuple[AstNode, ...]
    flags: set[str]
    expect: int | None
    definitions: dict[str, Definition] = field(default_factory=dict)
    processes: list[ProcessDecl] = field(default_factory=list)
    added_labels: list[StepLabel] = field(default_factory=list)
    assumptions: list[AstNode] = field(default_factory=list)
    listed_invariants: list[AstNode] = field(default_factory=list)


def read_algorithm(arguments: Span, text: Span) -> Algorithm:
    """`arguments` holds flags and the constants' values: `N=2 --show expect 1`."""
    arguments, expected = _split_at_expect(arguments)
    flags, constants = _read_arguments(arguments)
    parts = parse_cell(text).args
    found = [part for part in parts if part.kind == "algorithm"]
    if len(found) != 1:
        place = found[1].span if found else Span(text.source, text.start, text.start)
        raise mistake(
            place, "The cell must hold one algorithm.", "Start it with `--algorithm Name`."
        )
    fairness, name, variables, defined, macros, body = found[0].args
    expect = expected.value if expected else None
    algorithm = Algorithm(name, found[0], "fair" in fairness.text, variables.args, flags, expect)
    written = (each for each in (*defined.args, *parts) if each.kind == "definition")
    for definition in (*constants, *map(Definition.of, written)):
        _define(algorithm, definition)
    for part in parts:
        _obey(algorithm, part)
    _read_processes(algorithm, body, Macros(macros.args))
    return algorithm


def argument_warnings(arguments: Span) -> list[Diagnostic]:
    return list(lints.expectation(_split_at_expect(arguments)[1], "check"))


def _split_at_expect(arguments: Span) -> tuple[Span, Number | None]:
    source, start, _ = arguments
    found = _EXPECT.search(arguments.text)
    if not found:
        return arguments, None
    number = Span(source, start + found.start(1), start + found.end(1))
    return Span(source, start, start + found.start()), Number(number, int(number.text))


def _read_arguments(arguments: Span) -> tuple[set[str], list[Definition]]:
    source, text = arguments.source, arguments.text
    marks = [*re.finditer(r"(?<!\S)--\w+", text), *_CONSTANT.finditer(text)]
    marks.sort(key=lambda mark: mark.start())
    starts = [mark.start() for mark in marks] + [len(text)]
    usage = f"Write constants, such as `N=2`, and any of {', '.join(f'`{f}`' for f in _FLAGS)}."
    if text[: starts[0]].strip():
        raise mistake(arguments, "This is neither a constant's value nor a flag.", usage)
    flags, constants = set(), []
    for mark, end in zip(marks, starts[1:], strict=True):
        start, value = arguments.start + mark.start(), text[mark.end() : end].rstrip(" \t,")
        if mark.re is _CONSTANT:
            name = AstNode("NAME", Span(source, start, start + len(mark[1])))
            first = arguments.start + mark.end()
            body = parse_expression(Span(source, first, first + len(value)))
            constants.append(Definition(name, (), body, is_constant=True))
        elif mark[0] in _FLAGS and not value:
            flags.add(mark[0])
        else:
            raise mistake(Span(source, start, arguments.start + end), "This is no flag.", usage)
    return flags, constants


def _define(algorithm: Algorithm, definition: Definition) -> None:
    name = definition.name
    if name.text == TERMINATION and _says_all_end(definition.body):
        algorithm.flags.add("--termination")
    elif algorithm.definitions.setdefault(name.text, definition) is not definition:
        raise mistake(name.span, f"`{name.text}` is defined twice.")


def _says_all_end(body: AstNode) -> bool:
    """Whether it is `Termination` as PlusCal's own translation writes it."""
    usual = r'<>\((pc="Done"|\\A(\w+)\\inProcSet:pc\[\2\]="Done")\)'
    return re.fullmatch(usual, "".join(body.text.split())) is not None


def _obey(algorithm: Algorithm, directive: AstNode) -> None:
    match directive.kind:
        case "constants":
            for name in directive.args:
                if name.text not in (*algorithm.definitions, "defaultInitValue"):
                    fix = f"Give one on the first line: `%%pluscal {name.text}=2`."
                    raise mistake(name.span, f"The constant `{name.text}` has no value.", fix)
        case "assume":
            algorithm.assumptions.append(directive.args[-1])
        case "invariants":
            algorithm.listed_invariants += directive.args
        case "properties":
            for name in directive.args:
                if name.text != TERMINATION:
                    raise temporal_refused(name.span)
            algorithm.flags.add("--termination")


def _read_processes(algorithm: Algorithm, body: AstNode, macros: Macros) -> None:
    nodes = body.args if body.kind == "list" else ()
    blocks = [macros.block(each) for each in [node.args[-1] for node in nodes] or [body]]
    labeller = Labeller(blocks, may_add="--label" in algorithm.flags)
    for block in blocks:
        labeller.label(block)
    algorithm.added_labels = labeller.added
    if not nodes:
        algorithm.processes = [
            ProcessDecl(algorithm.name, None, False, "", (), [*steps_of(blocks[0])])
        ]
        return
    for node, block in zip(nodes, blocks, strict=True):
        fairness, header, variables, _ = node.args
        name, identity = header.args
        is_set, fair = header.kind == "chosen_from", "".join(each.text for each in fairness.args)
        steps = list(steps_of(block))
        algorithm.processes.append(ProcessDecl(name, identity, is_set, fair, variables.args, steps))
