"""A module together with those that it extends, which are read from its folder."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from alloy_kernel.diagnostics import Diagnostic, Source, Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, Unreadable, mistake
from alloy_kernel.pluscal.parse.tla_units import read_units
from alloy_kernel.pluscal.parse.tlc_config import IN_CELLS
from alloy_kernel.pluscal.parse.tokens import ALGORITHM
from alloy_kernel.syntax.model_files import read_text

_STANDARD = ("Naturals", "Integers", "Sequences", "FiniteSets", "TLC", "TLAPS")
_MOST_MODULES = 100
_LOOKS_MEANT = re.compile(
    rf"(?m)(?:^|;)[ \t]*((?:{'|'.join(IN_CELLS)})\b|\w+ *==(?!=)|{ALGORITHM})"
)


def whole_file(path: Path) -> Span:
    return Source(path.name, read_text(path), path).whole


class TlaModules:
    """`parts` has the definitions, directives and algorithms, those of an extended module first."""

    def __init__(self, root: Span, folder: Path) -> None:
        self.parts: list[AstNode] = []
        self.missing: list[str] = []
        self.files: list[Path] = []
        self._folder = folder
        self._root = read_units(root)
        self._add(self._root.parts, (root.source.path,))

    def _add(self, parts: list[AstNode], within: tuple[Path | None, ...]) -> None:
        for part in parts:
            for name in part.args if part.kind in ("extends", "instance") else ():
                path = self._folder / f"{name.text}.tla"
                if name.text in (*_STANDARD, *self.missing):
                    continue
                if part.kind == "instance" or not os.path.isfile(path):
                    self.missing.append(name.text)
                elif path in within:
                    message = (
                        f"The module `{name.text}` extends itself, directly or through others."
                    )
                    raise mistake(name.span, message)
                elif path not in self.files:
                    self._extend(name, path, within)
        self.parts += parts

    def _extend(self, name: AstNode, path: Path, within: tuple[Path | None, ...]) -> None:
        self.files.append(path)
        if len(self.files) > _MOST_MODULES:
            raise mistake(name.span, f"This passes the limit of {_MOST_MODULES} modules.")
        units = read_units(whole_file(path))
        hidden = {each: f"{name.text}!{each}" for each in units.local_names}
        self._add([part.renamed(hidden) for part in units.parts], (*within, path))

    def passed_over(self) -> Iterator[Diagnostic]:
        """Warnings of what the root's author may expect to be checked, though it is not."""
        for source, start, end in self._root.prose:
            for found in _LOOKS_MEANT.finditer(source.text[start:end]):
                span = Span(source, start + found.start(1), start + found.end(1))
                message = "This is not read: it is in a comment, or outside the module."
                yield Diagnostic("unread", span, message, severity="warning")
        for part in self._root.parts:
            if part.kind == "definition" and isinstance(body := part.args[2], Unreadable):
                cause = body.error.diagnostics[0]
                message = f"`{part.args[0].text}` cannot be read or checked. {cause.message}"
                yield Diagnostic("unread", cause.span, message, cause.fix, "warning")
