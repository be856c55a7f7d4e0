"""The model's files, to embed in an instance's XML for the Alloy Analyzer's evaluator.

The Analyzer looks each one up by its full path, and has its own `util` modules.
"""

import os
import re
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

from alloy_kernel.diagnostics import Source
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.resolve import opened_sources
from alloy_kernel.semantics.typed import Module
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import tokenize
from alloy_kernel.syntax.parser import parse_leniently

_UNTITLED = "Untitled 1.als"  # no module can have this name


def source_files(module: Module) -> dict[str, str]:
    """Each file's text under its path, the root's first."""
    root: Namespace = module.namespace
    written = [each for each in root.paragraphs if not _is_an_answer(each)]
    if len(written) < len(root.paragraphs):
        # An exercise. Its root is already without the reference, but a comment or an opened
        # file could still give that away.
        text = _without_comments(_joined(root, written))
        return {os.path.realpath(_folder(root) / _UNTITLED): text}
    whole = _whole_source(root)
    if whole and whole.path:
        path = os.path.realpath(whole.path)
        # It would look for fences in a file called .md, and this text is already plain Alloy.
        files = {re.sub(r"(?i)\.md$", ".md.als", path): whole.text}
    else:
        path = os.path.realpath(_folder(root) / _UNTITLED)
        files = {path: whole.text if whole else _joined(root, written)}
    for source in opened_sources(module):
        assert source.path
        files.setdefault(os.path.realpath(source.path.with_suffix(".als")), source.text)
    # To us a first line `---` may be a comment. To the Analyzer it is always front matter.
    return {path: " " * text.startswith("---\n") + text for path, text in files.items()}


def _is_an_answer(paragraph: tree.Paragraph) -> bool:
    """A student's answer joins an exercise's module under a name that no model can spell."""
    return isinstance(paragraph, tree.Function) and " " in paragraph.names[0].text


def _whole_source(root: Namespace) -> Source | None:
    """The one text that the module is all of, unless it was put together from cells."""
    sources = {each.span.source for each in [*root.paragraphs, root.header] if each}
    if len(sources) != 1:
        return None
    file = parse_leniently(*sources)
    is_whole = _outline(file.paragraphs) == _outline(root.paragraphs)
    return file.source if is_whole and bool(file.header) == bool(root.header) else None


def _outline(paragraphs: Sequence[tree.Paragraph]) -> list[tuple[int, int]]:
    return [(each.span.start, len(each.names)) for each in paragraphs]


def _folder(root: Namespace) -> Path:
    """Where the opened files are found, which is beside a loaded file if that opens them."""
    opens = (each for each in root.paragraphs if isinstance(each, tree.Open))
    paths = (each.span.source.path for each in opens if not each.path.text.startswith("util/"))
    path = next(paths, None)
    return path.parent if path else root.folder


def _joined(root: Namespace, paragraphs: Sequence[tree.Paragraph]) -> str:
    opens_first = sorted(paragraphs, key=lambda each: not isinstance(each, tree.Open))
    header = [root.header.span.text] if root.header else []
    return "\n\n".join([*header, *map(_text, opens_first)]) + "\n"


def _text(paragraph: tree.Paragraph) -> str:
    """A paragraph's text, less any name of `sig A, B {}` that a later cell has redeclared."""
    text = paragraph.span.text
    if not isinstance(paragraph, tree.Sig):
        return text
    tokens = tokenize(text)
    first = last = [each.kind for each in tokens].index("sig") + 1
    while tokens[last + 1].kind == ",":
        last += 2
    names = ", ".join(each.text for each in paragraph.names)
    return text[: tokens[first].start] + names + text[tokens[last].end :]


def _without_comments(text: str) -> str:
    return "".join(
        text[one.start : one.end]
        + ("\n" if "\n" in text[one.end : following.start] else " ") * (one.end < following.start)
        for one, following in pairwise(tokenize(text))
    )
