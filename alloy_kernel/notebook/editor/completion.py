"""Tab: the names that may stand at the cursor. After a dot, those that fit what is before it."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from alloy_kernel.notebook.editor.surroundings import binders, type_before
from alloy_kernel.notebook.exercise_files import holds_exercises
from alloy_kernel.notebook.lexical import without_comments
from alloy_kernel.notebook.magics.magic_table import MAGICS
from alloy_kernel.notebook.workspace import Workspace
from alloy_kernel.semantics.resolve import visible_names
from alloy_kernel.semantics.typed import UNIV, Claim, Field, Function, Sig, Type
from alloy_kernel.semantics.types import overlap
from alloy_kernel.syntax.lexer import BUILT_IN_NAMES, ENDS_OPERAND, KEYWORDS, tokenize

_NAME_SO_FAR = re.compile(r"(?<![\w$/'])[\w$/']*\Z")
_MAGIC_SO_FAR = re.compile(r"\s*(%%?\w*)")
_FILE_SO_FAR = re.compile(r"\s*%(?:load|save)\s+(.*)")


class Match(NamedTuple):
    text: str
    kind: str  # one of the completion types that JupyterLab has icons for


def completion_reply(
    workspace: Workspace, text: str, cursor: int, shift: int = 0
) -> dict[str, Any]:
    """Jupyter's `complete_reply`. `shift` is the offset of `text` in a Python cell."""
    start, matches = complete(workspace, text, cursor - shift)
    start += shift
    details = [
        {"start": start, "end": cursor, "text": each.text, "type": each.kind} for each in matches
    ]
    return {
        "status": "ok",
        "matches": [each.text for each in matches],
        "cursor_start": start,
        "cursor_end": cursor,
        "metadata": {"_jupyter_types_experimental": details},
    }


def complete(workspace: Workspace, text: str, cursor: int) -> tuple[int, list[Match]]:
    """Where the word at the cursor starts, and what it could become."""
    before = text[:cursor]
    line = before.rpartition("\n")[2]
    if found := _MAGIC_SO_FAR.fullmatch(line):
        typed, candidates = found[1], [Match(name, "magic") for name in MAGICS]
    elif found := _FILE_SO_FAR.fullmatch(line):
        typed, candidates = found[1], list(_files(workspace, found[1]))
    else:
        word = _NAME_SO_FAR.search(line)
        typed = word[0] if word else ""
        candidates = list(_names(workspace, before[: cursor - len(typed)], "/" in typed))
    matches = {each.text: each for each in candidates if each.text.startswith(typed)}
    return cursor - len(typed), sorted(matches.values(), key=lambda each: each.kind == "keyword")


def is_complete(text: str) -> bool:
    """Whether a console's Enter should run the text. An empty last line always does."""
    if re.search(r"\n\s*\Z", text) or not text.strip():
        return True
    if text.lstrip().startswith("%"):
        return not text.lstrip().startswith("%%")
    tokens = tokenize(text)[:-1]
    if not tokens:
        return True
    depth = sum((each.kind in ("{", "(", "[")) - (each.kind in ("}", ")", "]")) for each in tokens)
    last = tokens[-1]
    may_end = last.kind in ENDS_OPERAND or last.kind in ("INVALID", "int", "seq")
    return depth <= 0 and may_end and not last.text.startswith("/*")


def _files(workspace: Workspace, typed: str) -> Iterator[Match]:
    folder = typed[: typed.rfind("/") + 1]
    for path in sorted((workspace.folder / folder).glob("[!.]*")):
        if path.is_dir():
            yield Match(f"{folder}{path.name}/", "path")
        elif path.suffix in (".als", ".md") and not holds_exercises(path):
            yield Match(folder + path.name, "path")


def _names(workspace: Workspace, before: str, is_qualified: bool) -> Iterator[Match]:
    model = workspace.model_at_hand()
    names = visible_names(model.module) if model else {}
    meanings = [
        (name, each)
        for name in sorted(names)
        if is_qualified or "/" not in name
        for each in names[name]
    ]
    code = without_comments(before).rstrip()
    if code.endswith("."):
        left = type_before(code[:-1], model.module) if model else None
        yield from (Match(name, _kind(each)) for name, each in meanings if _follows(left, each))
        return
    verb = re.search(r"\b(run|check)\Z", code)
    if verb:
        sources = {cell.source for cell in workspace.module.cells}
        wanted = Function if verb[1] == "run" else Claim
        own = (
            name
            for name, each in meanings
            if isinstance(each, wanted) and each.span.source in sources
        )
        yield from (Match(name, "function") for name in own)
        return
    yield from (Match(each.name, "param") for each in binders(code))
    yield from (Match(name, _kind(each)) for name, each in meanings)
    yield from (Match(name, "instance") for name in _atoms_and_witnesses(workspace))
    yield from (Match(word, "keyword") for word in sorted(KEYWORDS | BUILT_IN_NAMES))


def _follows(left: Type | None, meaning: object) -> bool:
    """Whether `left.meaning` can be non-empty. Where the type is not known, it may."""
    match meaning:
        case Field():
            taken = tuple(product[:1] for product in meaning.type.products)
        case Function(variables=[first, *_]):
            if "/" in meaning.name and first.type.products == ((UNIV,),):
                return False  # a library's function that takes any atom would be in every list
            return left is None or overlap(left.products, first.type.products)
        case Function(result=result) if result and result.type.arity > 1:
            taken = tuple(product[:1] for product in result.type.products)
        case _:
            return False
    return left is None or overlap(tuple(product[-1:] for product in left.products), taken)


def _kind(meaning: object) -> str:
    return {Sig: "class", Field: "property"}.get(type(meaning), "function")


def _atoms_and_witnesses(workspace: Workspace) -> list[str]:
    instance = workspace.stepper and workspace.stepper.instance
    if not instance:
        return []
    trace = instance.trace
    atoms = {
        str(row[0]) for state in trace.states for sig in trace.module.sigs for row in state[sig]
    }
    return [
        *sorted(atom for atom in atoms if "$" in atom),
        *(each.name for each in trace.witnesses),
    ]
