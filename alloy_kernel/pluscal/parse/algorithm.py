"""A cell's parts: the constants, the definitions, and the algorithm's processes cut into steps."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from pathlib import Path

from alloy_kernel.diagnostics import Diagnostic, Span
from alloy_kernel.pluscal.parse.behaviours import pluscal_options, specified_options
from alloy_kernel.pluscal.parse.given_constants import TRANSLATED, Definition, set_constants
from alloy_kernel.pluscal.parse.labels import Labeller, Step
from alloy_kernel.pluscal.parse.pluscal_parser import parse_expression
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake
from alloy_kernel.pluscal.parse.procedures import Procedures
from alloy_kernel.pluscal.parse.statements import Macros, StepLabel
from alloy_kernel.pluscal.parse.tla_modules import TlaModules
from alloy_kernel.pluscal.parse.tlc_config import read_directives
from alloy_kernel.pluscal.parse.tokens import words_of
from alloy_kernel.semantics import lints
from alloy_kernel.syntax.tree import Number

TERMINATION = "Termination"
_FLAGS = ("--show", "--label", "--termination")
_LISTS_FORMULAS = ("INVARIANT", "PROPERTY", "CONSTRAINT", "SPECIFICATION", "INIT", "NEXT")
_EXPECT = re.compile(r"(?<!\S)expect\s+([0-9]{1,10})(?![^\s,])")
_STRING = re.compile(r'"(?:\\.|[^"\\])*"')
_CONSTANT = re.compile(r"(?<![^\s,])(\w+)\s*(=|<-)")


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
    properties: list[AstNode] = field(default_factory=list)
    constraints: list[AstNode] = field(default_factory=list)
    checks_deadlock: bool = True
    is_configured: bool = False  # a .cfg says what to check, so nothing is guessed
    call_variables: tuple[AstNode, ...] = ()  # `stack` and the procedures'; a copy for each process
    translated_names: frozenset[str] = frozenset()  # what PlusCal's own translation would define
    missing_modules: list[str] = field(default_factory=list)
    warnings: list[Diagnostic] = field(default_factory=list)
    files: list[Path] = field(default_factory=list)  # the modules that it extends


def read_algorithm(
    arguments: Span, text: Span, folder: Path = Path(), config: Span | None = None
) -> Algorithm:
    """`arguments` holds flags and the constants' values, in any order: `N=2 --show expect 1`."""
    flags, settings, expected = _read_arguments(arguments)
    modules = TlaModules(text, folder)
    whole = _only_algorithm(modules.parts, text)
    keyword, name, variables, defined, routines, body = whole.args
    options = pluscal_options(whole.span.source)
    flags |= {f"--{each}" for each in options & {"label", "termination"}}
    expect = expected.value if expected else None
    algorithm = Algorithm(name, whole, "fair" in keyword.text, variables.args, flags, expect)
    algorithm.is_configured = config is not None
    algorithm.missing_modules, algorithm.files = modules.missing, modules.files
    algorithm.warnings += [*lints.expectation(expected, "check")]
    algorithm.warnings += () if algorithm.is_configured else modules.passed_over()
    directives = [*modules.parts, *(read_directives(words_of(config)) if config else ())]
    for part in (*defined.args, *modules.parts):
        if part.kind == "definition":
            _define(algorithm, Definition.of(part))
    set_constants(algorithm.definitions, directives, settings)
    _read_processes(algorithm, body, routines.args)
    for part in directives:
        _obey(algorithm, part)
    bodies = {name: each.body for name, each in algorithm.definitions.items()}
    for each in (options, specified_options(directives, bodies)):
        _set_fairness(algorithm, each)
    return algorithm


def _only_algorithm(parts: list[AstNode], text: Span) -> AstNode:
    found = [part for part in parts if part.kind == "algorithm"]
    if len(found) > 1:
        raise mistake(found[1].args[0].span, "A module must hold one algorithm: this is a second.")
    if not found:
        message = "There is no PlusCal algorithm here. Plain TLA+ is not checked."
        fix = "A module or a cell must hold one algorithm, which starts with `--algorithm Name`."
        raise mistake(text._replace(end=text.start), message, fix)
    return found[0]


def _read_arguments(arguments: Span) -> tuple[set[str], list[AstNode], Number | None]:
    """The flags, the constants as `read_directives` gives them, and the number after `expect`."""
    source, text = arguments.source, _STRING.sub(lambda each: '"' * len(each[0]), arguments.text)
    marks = [*re.finditer(r"(?<!\S)--\w+", text), *_CONSTANT.finditer(text)]
    marks += _EXPECT.finditer(text)
    marks.sort(key=lambda mark: mark.start())
    starts = [mark.start() for mark in marks] + [len(text)]
    usage = f"Write constants, such as `N=2`, and any of {', '.join(f'`{f}`' for f in _FLAGS)}."
    if text[: starts[0]].strip():
        raise mistake(arguments, "This is neither a constant's value nor a flag.", usage)
    flags, constants, expected = set(), [], None
    for mark, end in zip(marks, starts[1:], strict=True):
        start, value = arguments.start + mark.start(), text[mark.end() : end].rstrip(" \t,")
        if mark.re is _CONSTANT:
            name = AstNode("NAME", Span(source, start, start + len(mark[1])))
            first = arguments.start + mark.end()
            body = parse_expression(Span(source, first, first + len(value)))
            constants.append(AstNode(mark[2], name.span, (name, body)))
        elif mark.re is _EXPECT:
            if expected or value:
                message = "`expect` stands once, with one number."
                raise mistake(Span(source, start, arguments.start + end), message, usage)
            number = Span(source, arguments.start + mark.start(1), arguments.start + mark.end(1))
            expected = Number(number, int(number.text))
        elif mark[0] in _FLAGS and not value:
            flags.add(mark[0])
        else:
            raise mistake(Span(source, start, arguments.start + end), "This is no flag.", usage)
    return flags, constants, expected


def _define(algorithm: Algorithm, definition: Definition) -> None:
    name = definition.name
    if name.text == TERMINATION and _says_all_end(definition.body):
        algorithm.flags |= set() if algorithm.is_configured else {"--termination"}
    elif algorithm.definitions.setdefault(name.text, definition) is not definition:
        raise mistake(name.span, f"`{name.text}` is defined twice.")


def _says_all_end(body: AstNode) -> bool:
    """Whether it is `Termination` as PlusCal's own translation writes it."""
    usual = r'<>\((pc="Done"|\\A(\w+)\\inProcSet:pc\[\2\]="Done")\)'
    return re.fullmatch(usual, "".join(body.text.split())) is not None


def _set_fairness(algorithm: Algorithm, options: set[str]) -> None:
    default = "fair" if "wf" in options else "fair+" if "sf" in options else ""
    for process in algorithm.processes:
        process.fairness = "" if "nof" in options else process.fairness or default
        if process.identity is None:
            algorithm.is_fair, process.fairness = algorithm.is_fair or bool(default), ""
    algorithm.is_fair = "wfNext" in options or (algorithm.is_fair and "nof" not in options)


def _obey(algorithm: Algorithm, directive: AstNode) -> None:
    for name in directive.args if directive.kind in _LISTS_FORMULAS else ():
        is_known = name.text in algorithm.definitions or name.text in algorithm.translated_names
        if not is_known and (directive.kind, name.text) != ("PROPERTY", TERMINATION):
            raise mistake(name.span, f"`{name.text}` is not defined.")
    match directive.kind:
        case "module_variables":
            own = [*algorithm.variables, *algorithm.call_variables]
            own += (node for process in algorithm.processes for node in process.variables)
            for name in directive.args:
                if name.text not in ("pc", *(node.args[0].text for node in own)):
                    what = f"the variable `{name.text}`, which the algorithm does not declare"
                    body = AstNode("unsupported", name.span, word=what)
                    _define(algorithm, Definition(name, (), body, is_constant=True))
        case "assume":
            algorithm.assumptions.append(directive.args[-1])
        case "INVARIANT":
            algorithm.listed_invariants += directive.args
        case "CONSTRAINT":
            algorithm.constraints += directive.args
        case "CHECK_DEADLOCK":
            algorithm.checks_deadlock = directive.args[0].text == "TRUE"
        case "PROPERTY":
            for name in directive.args:
                if name.text == TERMINATION and TERMINATION not in algorithm.definitions:
                    algorithm.flags.add("--termination")
                else:
                    algorithm.properties.append(name)


def _read_processes(algorithm: Algorithm, body: AstNode, routines: tuple[AstNode, ...]) -> None:
    nodes = body.args if body.kind == "list" else ()
    macros = Macros([each for each in routines if each.kind == "macro"])
    blocks = [macros.block(each) for each in [node.args[-1] for node in nodes] or [body]]
    declared = [*algorithm.variables, *(each for node in nodes for each in node.args[2].args)]
    taken = {*algorithm.definitions, *(each.args[0].text for each in declared)}
    procedures = Procedures(routines, macros, blocks, taken)
    defined = [each.body for each in algorithm.definitions.values()]
    algorithm.warnings += procedures.missed_labels([*defined, *routines, body])
    labeller = Labeller(procedures.bodies + blocks, may_add="--label" in algorithm.flags)
    for block in procedures.bodies + blocks:
        labeller.label(block)
    algorithm.added_labels, algorithm.call_variables = labeller.added, procedures.variables
    if not nodes:
        steps = procedures.steps_with_calls(blocks[0])
        algorithm.processes = [ProcessDecl(algorithm.name, None, False, "", (), steps)]
    for node, block in zip(nodes, blocks, strict=False):
        fairness, header, variables, _ = node.args
        name, identity = header.args
        is_set, fair = header.kind == "chosen_from", "".join(each.text for each in fairness.args)
        steps = procedures.steps_with_calls(block)
        algorithm.processes.append(ProcessDecl(name, identity, is_set, fair, variables.args, steps))
    algorithm.translated_names = frozenset(TRANSLATED).union(
        procedures.names,
        (node.args[1].args[0].text for node in nodes),
        (step.label.name for process in algorithm.processes for step in process.steps),
    )
