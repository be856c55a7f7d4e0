"""Reads `INIT STEP [INVARIANT …] [for …]`, where each is a name or a formula in braces."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.semantics.resolve import resolve_command
from alloy_kernel.semantics.typed import Claim, Command, Module, Quantified
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import tokenize
from alloy_kernel.syntax.option_order import with_expect_last
from alloy_kernel.syntax.parser import parse_module
from alloy_kernel.systems.fact_kinds import sorted_facts
from alloy_kernel.systems.reachability import Machine


class Form(NamedTuple):
    """What a magic asks of its request, and its words for one that falls short."""

    least: int  # formulas
    needed: str
    one_scope: str
    usage: str
    with_past: bool = False  # whether a step that is read from the facts may read earlier states


STATES = Form(
    2,
    "An initial condition and a step are needed.",
    "All reachable states of one scope are searched",
    "Write `%states INIT STEP [INVARIANT …] [for …]`, with the names of predicates.",
)
INDUCT = Form(
    3,
    "An initial condition, a step and an invariant are needed.",
    "Induction tests one step in one scope",
    "Write `%induct INIT STEP INVARIANT … [for …]`, with the names of predicates.",
)


def read_system(module: Module, request: Span, warnings: list[Diagnostic], form: Form) -> Machine:
    """As `read_machine`, but `INIT STEP` may be left out: the facts then say what they are.

    Invariants then follow the word `check`.
    """
    check = re.match(r"\s*check\b", request.text)
    rest = request._replace(start=request.start + check.end()) if check else request
    pieces = list(_pieces(rest, form.usage))
    if pieces and not check and not _is_scope(pieces[0]):
        return read_machine(module, request, warnings, form)
    scope = pieces.pop() if pieces and _is_scope(pieces[-1]) else None
    if check and not pieces:
        raise AlloyError.at("states", request, "An invariant is needed after `check`.", form.usage)
    scoped = _scoped(module, request, scope, "run {}", warnings, form)
    module = scoped.module or module
    goals = [_violation(module, each, warnings) for each in pieces]
    facts = [f for each in module.facts for f in sorted_facts(each.body, with_past=form.with_past)]
    first = [fact.formula for fact in facts if fact.kind == "first state"]
    steps = [fact.formula for fact in facts if fact.kind == "every step"]
    if not steps and (longer := [fact.formula for fact in facts if fact.kind == "other"]):
        message = "No fact `always STEP` reads just a state and the next. This one reads more."
        fix = "A step can have no temporal operator but `after`. Keep the past in a `var` field."
        fix = "A step can read the past, but not beyond the next state." if form.with_past else fix
        raise AlloyError.at("states", longer[0].span, message, fix)
    if not steps:
        message = "No fact of the form `always STEP` says how a state leads to the next."
        raise AlloyError.at("states", request, message, form.usage)
    init, step = (
        Claim(None, parts[0].span if parts else request, conjunction(request, parts))
        for parts in (first, steps)
    )
    return Machine(module, request, scoped.scope, init, step, goals, expect=scoped.expect)


def read_machine(
    module: Module, request: Span, warnings: list[Diagnostic], form: Form = STATES
) -> Machine:
    pieces = list(_pieces(request, form.usage))
    scope = pieces.pop() if pieces and _is_scope(pieces[-1]) else None
    if len(pieces) < form.least:
        raise AlloyError.at("states", request, form.needed, form.usage)
    verb = "check {}" if pieces[2:] else "run {}"
    scoped = _scoped(module, request, scope, verb, warnings, form)
    module = scoped.module or module
    init, step = (
        Claim(each.text, each, _command(module, "run", each, warnings).formula)
        for each in pieces[:2]
    )
    goals = [_violation(module, each, warnings) for each in pieces[2:]]
    return Machine(module, request, scoped.scope, init, step, goals, expect=scoped.expect)


def _is_scope(piece: Span) -> bool:
    return bool(re.match(r"(for|expect)\b", piece.text))


def _scoped(
    module: Module,
    request: Span,
    scope: Span | None,
    verb: str,
    warnings: list[Diagnostic],
    form: Form,
) -> Command:
    """An empty command with the request's scope."""
    scoped = _command(module, verb, scope or request._replace(start=request.end), warnings)
    if scoped.scope.max_steps or any(each.up_to for each in scoped.scope.sigs):
        message = f"{form.one_scope}: leave out steps and ranges."
        raise AlloyError.at("states", scope or request, message)
    sigs = (scoped.module or module).sigs
    if not any(sig.is_var or any(each.is_var for each in sig.fields) for sig in sigs):
        message = "This model has no `var` signature or field, so it has no states to tell apart."
        raise AlloyError.at("states", request, message)
    return scoped


def _pieces(request: Span, usage: str) -> Iterator[Span]:
    depth, start = 0, request.start
    for token in tokenize(request.text)[:-1]:
        start = start if depth else request.start + token.start
        if token.kind in ("for", "expect") and not depth:
            yield Span(request.source, start, request.end)
            return
        depth += (token.kind == "{") - (token.kind == "}")
        piece = Span(request.source, start, request.start + token.end)
        if not depth and token.kind not in ("NAME", "}", ","):
            raise AlloyError.at("states", piece, f"`{piece.text}` is no name.", usage)
        if not depth and token.kind != ",":
            yield piece
    if depth:
        raise AlloyError.at("states", request, "The braces here do not match.", usage)


def _command(module: Module, verb: str, piece: Span, warnings: list[Diagnostic]) -> Command:
    """The command `verb piece`, whose messages show the text as it was written."""
    source = Source(piece.source.name, f"{verb} {with_expect_last(piece.text)}")
    shift = piece.start - len(verb) - 1

    def moved(message: Diagnostic) -> Diagnostic:
        if message.span.source is not source:
            return message
        start, end = (max(piece.start, each + shift) for each in message.span[1:])
        if not source.text.endswith(piece.text):  # its words have changed places
            start, end = piece.start, piece.end
        return replace(message, span=Span(piece.source, start, end))

    found: list[Diagnostic] = []
    try:
        [command] = parse_module(source).paragraphs[:1]
        assert isinstance(command, tree.Command)
        resolved = resolve_command(module, command, found)
    except AlloyError as error:
        raise AlloyError(map(moved, error.diagnostics)) from None
    warnings += map(moved, found)
    return resolved


def _violation(module: Module, piece: Span, warnings: list[Diagnostic]) -> Claim:
    """A predicate with parameters is to hold for all their values."""
    is_assertion = any(each.name == piece.text for each in module.assertions)
    formula = _command(module, "check" if is_assertion else "run", piece, warnings).formula
    if isinstance(formula, Quantified) and any(
        formula.decls is each.parameters for each in module.functions
    ):
        formula = replace(formula, op="all")
    return Claim(piece.text, piece, negation(formula))
