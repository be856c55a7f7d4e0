"""From a notebook to the pieces of one file, in which every command sees every declaration."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

from alloy_kernel.commands.dry_run import Replay
from alloy_kernel.commands.ipynb import Piece
from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.notebook.cell_parts import magic_calls
from alloy_kernel.notebook.lexical import commented_out, words
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import Cell, Declaration
from alloy_kernel.notebook.module.from_cells import AssembledModule
from alloy_kernel.notebook.module.question_cells import plain_commands
from alloy_kernel.notebook.module.saved_header import header, saved_ints
from alloy_kernel.notebook.module.writing import cell_text, fitted, preamble
from alloy_kernel.syntax import tree


class _Ran(NamedTuple):
    piece: Piece
    cells: list[Cell]  # what it put on record
    in_force: list[Declaration]  # when its commands ran


def flatten(pieces: list[Piece], folder: Path) -> tuple[list[Piece], list[str], list[Path]]:
    """The file's pieces, remarks for the user, and the files that the notebook loads or opens."""
    replay = Replay(folder)
    history = [_run(replay, piece) for piece in pieces if piece.text.strip()]
    flattener = _Flattener(replay.workspace.module.assemble())
    flat = [flattener.piece(ran) for ran in history]
    first_code = next((index for index, each in enumerate(flat) if each.is_code), 0)
    flat.insert(first_code, Piece(True, preamble(flattener.final.in_force)))
    settings = replay.workspace.settings
    if settings.ints != (saved_ints(Source("", "\n".join(each.text for each in flat))) or "exact"):
        has_front_matter = flat[0].text.startswith("---\n")  # which must stay on top
        flat.insert(int(has_front_matter), Piece(True, header(settings)))
    if settings.ints == "wrap":
        flattener.remarks.append("The notebook ends under ints=wrap: give `exec` `--ints wrap`.")
    if failure := replay.last_word():
        flattener.remarks.append(failure.text)
    sources = [*(cell.source for ran in history for cell in ran.cells), *flattener.final.opened]
    reads = [each.path for each in sources if each.path]
    return [each for each in flat if each.text], flattener.remarks, reads


def _run(replay: Replay, piece: Piece) -> _Ran:
    if not piece.is_code:
        return _Ran(piece, [], [])
    list(replay.steps(piece.source))
    module = replay.workspace.module
    cells = module.held_by(replay.workspace.cell_id)
    has_commands = any(cell.content.parsed.commands for cell in cells)
    return _Ran(piece, cells, module.assemble().in_force if has_commands else [])


class _Flattener:
    def __init__(self, final: AssembledModule) -> None:
        self.final = final
        self.remarks: list[str] = []
        self._in_force = set(final.in_force)
        self._facts = {each for each in self._in_force if each.kind == "fact"}
        self._said = {words(each.span.text) for each in self._in_force}

    def piece(self, ran: _Ran) -> Piece:
        if not ran.piece.is_code:
            return ran.piece
        cells = [cell for cell in ran.cells if self._is_alloy(cell)]
        if not cells:
            return Piece(True, commented_out(ran.piece.text.strip()))
        magics = [
            call.name.through(call.body).text
            for call in magic_calls(ran.piece.source)
            if call.name.text not in ("%%check", "%%run")
        ]
        texts = [*map(commented_out, magics), *(self._text(cell, ran) for cell in cells)]
        if self.final.model:
            texts += plain_commands(cells, self.final.model.module).values()
        return Piece(True, "\n".join(filter(None, texts)))

    def _is_alloy(self, cell: Cell) -> bool:
        parsed = cell.content.parsed
        return not parsed.errors or not self._in_force.isdisjoint(parsed.declarations)

    def _text(self, cell: Cell, ran: _Ran) -> str:
        parsed = cell.content.parsed
        dead = [each for each in parsed.declarations if each not in self._in_force]
        self.remarks += (
            f"Commented out {reports.placed(each)}: it is hidden or forgotten later."
            for each in dead
        )
        left_out = {each: why for each in parsed.commands if (why := self._objection(each, ran))}
        self.remarks += (
            f"Commented out the command at {each.span}: {why}." for each, why in left_out.items()
        )
        if len(left_out) < len(parsed.commands) and self._facts.difference(ran.in_force):
            self.remarks.append(
                f"In one file, the commands of {cell.source.name} also see the facts below them."
            )
        return cell_text(cell, self._in_force, left_out, _retired)

    def _objection(self, command: tree.Command, ran: _Ran) -> str | None:
        gone = [
            each
            for each in ran.in_force
            if each not in self._in_force and words(each.span.text) not in self._said
        ]
        used = _used_by(command, ran.in_force) if gone else set()
        if lost := [each for each in gone if each in used]:
            return f"it used {reports.listing(lost)}, hidden or forgotten later"
        if self.final.model and not fitted(command, self.final.model):
            return "it does not fit the final module"
        return None


def _retired(span: Span, why: str) -> str:
    rest_of_line = span.source.text[span.end :].partition("\n")[0]
    return commented_out(f"Left out ({why}):\n{span.text}") + "\n" * bool(rest_of_line.strip())


def _used_by(command: tree.Command, in_force: list[Declaration]) -> set[Declaration]:
    """Every fact, and all that the command or a fact mentions by name, however indirectly."""
    by_name = defaultdict(list)
    used = set()
    for each in in_force:
        sig = each.paragraph if isinstance(each.paragraph, tree.Sig) else None
        fields = [name.text for field in sig.fields for name in field.names] if sig else []
        for name in (*each.names, *fields):
            by_name[name].append(each)
        if each.kind in ("fact", "open") or (sig and sig.fact):
            used.add(each)
    pending = [command.span, *(each.span for each in used)]
    while pending:
        for word in words(pending.pop().text):
            bare = word.rstrip("'").removeprefix("this/")
            reached = by_name.pop(word, []) + by_name.pop(bare, [])
            used.update(reached)
            pending += (each.span for each in reached)
    return used
