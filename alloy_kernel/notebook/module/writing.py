"""The module as the text of one file: what `%module` shows, `%save` writes and `convert` builds."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.model import Model, load
from alloy_kernel.notebook.lexical import commented_out, words
from alloy_kernel.notebook.module.cells import Cell, Content, Declaration
from alloy_kernel.notebook.module.from_cells import AssembledModule, paragraphs_of
from alloy_kernel.notebook.module.question_cells import ObjectiveContent, plain_commands
from alloy_kernel.semantics.resolve import find_command, opened_sources, resolve_command
from alloy_kernel.semantics.typed import Command
from alloy_kernel.syntax import tree

_FIRST_IN_A_FILE = ("module", "open")


def module_text(cells: Sequence[Cell], assembly: AssembledModule) -> str:
    """The declarations in force and the commands that fit them, under the names of their cells."""
    in_force = set(assembly.in_force)
    commands = _live_commands(assembly.model, cells) if assembly.model else {}
    questions = plain_commands(cells, assembly.model.module) if assembly.model else {}
    parts = [preamble(assembly.in_force)]
    for cell in cells:
        if cell in questions:
            lines = [f"// {cell.source.name}", questions[cell]]
            if isinstance(cell.content, ObjectiveContent):
                lines.insert(1, commented_out(cell.content.text.text))
            parts.append("\n".join(filter(None, lines)))
        own = cell.content.parsed.commands
        left_out = {each: "" for each in own if each not in commands}
        if in_force.intersection(cell.declarations) or len(left_out) < len(own):
            text = cell_text(cell, in_force, left_out)
            parts.append(text and f"// {cell.source.name}\n{text}")
    return "\n\n".join(filter(None, parts))


def preamble(in_force: Sequence[Declaration]) -> str:
    """The Alloy Analyzer wants the header first and the opens next."""
    return "\n".join(
        each.span.text
        for kind in _FIRST_IN_A_FILE
        for each in in_force
        if each.kind == kind and each.paragraph
    )


def cell_text(
    cell: Cell,
    in_force: set[Declaration],
    left_out: Mapping[tree.Command, str],
    retire: Callable[[Span, str], str] = lambda span, why: "",
) -> str:
    """A cell's text less its preamble. `retire` gives what replaces each part not in force."""
    parsed = cell.content.parsed
    if parsed.errors:
        return cell.source.text.strip()
    standing = paragraphs_of(each for each in parsed.declarations if each in in_force)
    names = {paragraph.span: paragraph.names for paragraph in standing}
    edits = {command.span: retire(command.span, why) for command, why in left_out.items()}
    for each in parsed.declarations:
        if each.kind in _FIRST_IN_A_FILE and each in in_force:
            edits[each.span] = ""
        elif each.span not in names:
            edits[each.span] = retire(each.span, "hidden or forgotten later")
        elif isinstance(each.paragraph, tree.Sig) and each not in in_force:
            written = each.paragraph.names[0].span.through(each.paragraph.names[-1].span)
            edits[written] = ", ".join(name.text for name in names[each.span])
    return re.sub(r"\n\s*\n", "\n\n", _edited(cell.source.text, edits)).strip()


def _live_commands(model: Model, cells: Sequence[Cell]) -> dict[tree.Command, Command]:
    """The cells' commands that still resolve in the model, without duplicates."""
    meta = meta_commands((cell.content for cell in cells), model)
    distinct = {
        _identity(each, cell): (each, fit)
        for cell in cells
        for each in cell.content.parsed.commands
        if (fit := fitted(each, model, meta))
    }
    return dict(distinct.values())


def fitted(
    written: tree.Command, model: Model, beside: Sequence[tree.Command] = ()
) -> Command | None:
    try:
        return resolve_command(model.module, written, beside=beside)
    except AlloyError:
        return None


def meta_commands(contents: Iterable[Content], model: Model) -> list[tree.Command]:
    """At most one command that names a meta signature, such as `sig$`.

    In a file, one such command adds the meta atoms to `univ` for all commands. Cells must agree.
    """
    commands = (each for content in contents for each in content.parsed.commands)
    return list(islice((each for each in commands if each.uses_meta and fitted(each, model)), 1))


def with_commands(model: Model, cells: Sequence[Cell]) -> Model:
    """The model with the cells' commands, as loading the saved file would give it."""
    commands = list(_live_commands(model, cells).values())
    texts = filter(None, plain_commands(cells, model.module).values())
    commands += (find_command(model.module, text) for text in texts)
    return Model(replace(model.module, commands=commands or model.module.commands))


def _identity(command: tree.Command, cell: Cell) -> object:
    """Of commands with one identity, the last is kept. It is the text, or with no id the label."""
    if cell.has_no_id and command.label and isinstance(command.target, tree.Block):
        return command.label.text
    return words(command.span.text)


def _edited(text: str, edits: Mapping[Span, str]) -> str:
    pieces, position = [], 0
    for span in sorted(edits, key=lambda each: each.start):
        pieces += [text[position : span.start], edits[span]]
        position = span.end
    return "".join([*pieces, text[position:]])


def fenced(text: str) -> str:
    """A Markdown block of Alloy, with a fence that nothing inside can close."""
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall(r"(?m)^ *(`+)", text))])
    return f"{fence}alloy\n{text}\n{fence}"


def relocation_warning(assembly: AssembledModule, written: Path) -> str | None:
    """Warn if the saved file's `open`s, which are relative to it, no longer find the same files."""
    wanted = {source.text for source in assembly.opened}
    try:
        if not wanted or wanted == {each.text for each in opened_sources(load(written).module)}:
            return None
    except AlloyError as error:
        return f"{written.name} does not load where it is. Copy what it opens beside it.\n{error}"
    return f"Where it is, {written.name} opens other files than the notebook does."
