"""The entry to semantics: syntax to a typed `Module`, and later commands and expressions in it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, Diagnostic, Source, Span, Tick
from alloy_kernel.semantics.assembly import Assembly
from alloy_kernel.semantics.commands import check_command
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.namespaces import Meaning, Namespace, Program
from alloy_kernel.semantics.typecheck.context import LimitExceeded
from alloy_kernel.semantics.typecheck.expression_types import Checker
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import Command, Expr, Module, Var
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.parser import (
    parse_expression,
    parse_leniently,
    parse_module,
    with_old_names,
)
from alloy_kernel.syntax.skim import skim


def resolve_source(
    source: Source, warnings: Iterable[Diagnostic] = (), tick: Tick = None
) -> Module:
    """What it opens is looked for beside its file, or else in the working directory."""
    _, header, paragraphs = parse_leniently(source, tick=tick)
    program, start = Program(tick), Span(source, 0, 0)
    program.warnings += warnings
    module = _resolve(Namespace(program, "", Path.cwd(), header, paragraphs), start)
    program.tick = None  # the module outlasts the time limit
    return module


def resolve_paragraphs(
    paragraphs: Iterable[tree.Paragraph], folder: Path, header: tree.Header | None = None
) -> Module:
    """One module of paragraphs from any number of sources."""
    return _resolve(Namespace(Program(), "", folder.absolute(), header, list(paragraphs)), BUILT_IN)


def resolve_command(
    module: Module,
    command: tree.Command,
    warnings: list[Diagnostic] | None = None,
    beside: Sequence[tree.Command] = (),
) -> Command:
    """A command that is no part of the module. Its warnings are added to `warnings`.

    It sees the meta signatures that commands `beside` it bring, as it would in one file with them.
    """
    root: Namespace = module.namespace
    others = () if command.uses_meta else beside
    paragraphs = with_old_names([*root.paragraphs, *others, command])
    lacks_meta = any(each.uses_meta for each in (*others, command)) and "sig$" not in root.sigs
    larger = None
    if lacks_meta or (command.uses_seq and "seq" not in root.opened):
        larger = resolve_paragraphs(paragraphs, root.folder, root.header)
        root = larger.namespace
    commands = [each for each in paragraphs if isinstance(each, tree.Command)]
    with _checking(root, warnings) as found:
        return replace(check_command(root, commands[-1], len(commands), found), module=larger)


def find_command(
    module: Module, wanted: int | str, warnings: list[Diagnostic] | None = None
) -> Command:
    """By its index, its label (the first that has it), or the text of a new one.

    A new one's warnings are added to `warnings`.
    """
    commands = module.commands
    source = Source("command", str(wanted))
    labelled = (command for command in commands if command.label == source.text)
    if command := next(labelled, None):
        return command
    if source.text in map(str, range(len(commands))):
        return commands[int(wanted)]
    if isinstance(wanted, str) and skim(source).has_command:
        return resolve_command(module, _only_command(source), warnings)
    listing = ", ".join(f"{index} `{each.label}`" for index, each in enumerate(commands[:20]))
    fix = f"The model has {counted(len(commands), 'command')}: {listing}."
    span = source.whole
    raise AlloyError.at("no-command", span, f"There is no command `{wanted}`.", fix)


def resolve_expression(
    module: Module,
    source: Source,
    extra: Mapping[str, Var] | None = None,
    warnings: list[Diagnostic] | None = None,
) -> Expr:
    """A formula, a set or a number. `extra` gives further names, such as those of atoms."""
    with _checking(module.namespace, warnings) as found:
        return Checker(module.namespace, found, extra).value(parse_expression(source))


def visible_names(module: Module) -> dict[str, list[Meaning]]:
    """Each name that the root module can use, bare or after an alias, with its meanings."""
    root: Namespace = module.namespace
    aliases: dict[Namespace, list[str]] = {}
    for alias, opened in root.opened.items():
        aliases.setdefault(opened.namespace, []).extend([] if "$" in alias else [f"{alias}/"])
    names: dict[str, list[Meaning]] = {}
    for name, entry in root.visible():
        for prefix in ("", *aliases.get(entry.owner, ())):
            names.setdefault(prefix + name, []).append(entry.meaning)
    return names


def own_names(root: Namespace) -> set[str]:
    """The names that the root module can use, without the library's."""
    return {
        name
        for name, entry in root.visible()
        if not (entry.owner.source and is_in_library(Span(entry.owner.source, 0, 0)))
    }


def opened_sources(module: Module) -> list[Source]:
    """The files that the module opens, as they were read. The library's are left out."""
    root: Namespace = module.namespace
    sources = dict.fromkeys(space.source for space in root.program.namespaces)
    return [source for source in sources if source and not is_in_library(Span(source, 0, 0))]


def _resolve(root: Namespace, whole: Span) -> Module:
    program = root.program
    try:
        module = Assembly(root).run(whole.source.path, whole)
    except LimitExceeded as exceeded:
        raise AlloyError(_in_order(root, [*program.errors, *exceeded.error.diagnostics])) from None
    if program.errors:
        raise AlloyError(_explained(root, program.errors))
    module.warnings = _users_own(root, program.warnings)
    return module


@contextmanager
def _checking(root: Namespace, warnings: list[Diagnostic] | None) -> Iterator[list[Diagnostic]]:
    found: list[Diagnostic] = []
    root.program.unknown_count = 0
    try:
        yield found
    except LimitExceeded as exceeded:
        raise exceeded.error from None
    except AlloyError as error:
        raise AlloyError(_explained(root, error.diagnostics)) from None
    if warnings is not None:
        warnings += _users_own(root, found)


def _explained(root: Namespace, errors: Sequence[Diagnostic]) -> list[Diagnostic]:
    from alloy_kernel.syntax.errors.rewording import reworded

    return reworded(_in_order(root, errors), own_names(root))


def _users_own(root: Namespace, warnings: Sequence[Diagnostic]) -> list[Diagnostic]:
    return _in_order(root, [each for each in warnings if not is_in_library(each.span)])


def _in_order(root: Namespace, diagnostics: Sequence[Diagnostic]) -> list[Diagnostic]:
    """As they stand in the text, and each once, though a macro or `sig A, B` is checked twice."""
    sources = [each.span.source for each in root.paragraphs]
    sources += [each.span.source for each in diagnostics]
    ranks = {source: rank for rank, source in enumerate(dict.fromkeys(sources))}
    return sorted(dict.fromkeys(diagnostics), key=lambda d: (ranks[d.span.source], d.span.start))


def _only_command(source: Source) -> tree.Command:
    match parse_module(source):
        case tree.File(header=None, paragraphs=[tree.Command() as command]):
            return command
    message = "This must be one `run` or `check` command, and nothing else."
    raise AlloyError.at("no-command", source.whole, message)
