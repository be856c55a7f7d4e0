"""Comparing a student's formula with a teacher's reference, without ever showing the reference.

An answer is first resolved in a public module: the teacher's text with every secret cut out. Its
errors, and the instances that a student is shown, belong to that module alone.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from alloy_kernel.analysis.equivalence import Flaw, Reference
from alloy_kernel.analysis.exhibit import exhibit
from alloy_kernel.analysis.points import read_points
from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source, Span
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.resolve import resolve_command, resolve_paragraphs
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.bare_formula import require_bare_formula
from alloy_kernel.syntax.lexer import tokenize
from alloy_kernel.syntax.parser import parse_module

Mark = Literal["correct", "too weak", "too strong", "too weak and too strong", "undecided"]
_ANSWER = "your answer"  # no model can spell this name
ANSWER_OPENING = "pred p {"  # before an answer's text, in the source that its spans are in
_WEIGHT = re.compile(r"[^\S\n]*(?://|--)\s*@worth\b(.*)")
_FLAWS: dict[Flaw, str] = {
    "facts": "the facts contradict each other, or need more atoms",
    "parameters": "its parameters have no value",
    "empty": "the facts leave empty every signature that it is about",
}


@dataclass(frozen=True)
class Comparison:
    wrongly_allowed: Answer
    wrongly_refused: Answer
    warnings: list[Diagnostic]  # about the answer
    stated: Answer  # in the exercise's own scope
    larger: Answer | None  # in the largest scope past it that was settled, if any was

    @property
    def mark(self) -> Mark:
        is_weak, is_strong = (each.outcome == "sat" for each in self._directions)
        if is_weak:
            return "too weak and too strong" if is_strong else "too weak"
        if is_strong:
            return "too strong"
        return "undecided" if self.reason else "correct"

    @property
    def reason(self) -> str | None:
        """Why a direction is undecided, if one is."""
        return next((each.reason for each in self._directions if each.outcome == "undecided"), None)

    @property
    def _directions(self) -> tuple[Answer, Answer]:
        return self.wrongly_allowed, self.wrongly_refused


class Sheet:
    """A file of exercises: each `run` that names a predicate makes that predicate a reference."""

    def __init__(self, source: Source) -> None:
        self.source = source
        with self._discreetly():
            self._file = parse_module(source)
        self._sound: set[str] = set()  # exercises that are known to tell answers apart
        predicates = _predicates(self._file)
        self._runs = {
            each.target.text: each
            for each in self._file.paragraphs
            if isinstance(each, tree.Command) and each.kind == "run"
            if isinstance(each.target, tree.Name) and each.target.text in predicates
        }

    @property
    def names(self) -> list[str]:
        return list(self._runs)

    def parameters(self, name: str) -> str:
        """Those that an answer may use, as they are declared. Empty if there are none."""
        declarations = _predicates(self._file)[name].parameters
        return ", ".join(
            f"{', '.join(each.text for each in decl.names)}: {decl.bound.span.text}"
            for decl in declarations
        )

    def weight(self, name: str) -> tuple[float, float]:
        """The points for a correct answer, and for one that is wrong in one direction only."""
        if not (found := _WEIGHT.match(self.source.text, self._runs[name].span.end)):
            return 1, 0
        place = Span(self.source, *found.span(1))
        match found[1].split():
            case [worth]:
                return read_points(worth, place), 0
            case [worth, "partial", part] if read_points(part, place) <= read_points(worth, place):
                return float(worth), float(part)
        fix = "Write `// @worth 2`, or `// @worth 2 partial 1` with the smaller number last."
        raise AlloyError.at("points", place, "This is no weight.", fix)

    def is_trivial(self, name: str, answer: Source, options: Options) -> bool:
        """Whether an answer that has been compared allows everything, or nothing."""
        written = _as_predicate(answer)
        with self._discreetly():
            whole = _module_with(written, name, self._file, keeps_reference=True)
            given, span = _function(whole, _ANSWER), written.body.span
            return self._reference(whole, name).is_trivial(given, span, options)

    def require_sound(self, name: str, options: Options) -> None:
        """Refuses an exercise with nothing to compare answers on. May raise `Undecided`."""
        if name in self._sound:
            return
        with self._discreetly():
            module = resolve_paragraphs(_declarations(self._file), Path(), self._file.header)
            flaw = self._reference(module, name).flaw(options)
        if flaw:
            message = f"In the scope of exercise `{name}` {_FLAWS[flaw]}, so nothing is marked."
            fix = "A wrong answer would count as correct. The file's author must mend it."
            raise self._refusal(self._runs[name].span.line, message, fix)
        self._sound.add(name)

    def compare(self, name: str, answer: Source, options: Options) -> Comparison:
        """Raises `AlloyError` if the answer is no formula about the file's public names.

        Raises what `require_sound` does, too.
        """
        self.require_sound(name, options)
        written = _as_predicate(answer)
        with self._discreetly():
            public_file = parse_module(self._public_source(name))
            public = _module_with(written, name, public_file, keeps_reference=False)
            whole = _module_with(written, name, self._file, keeps_reference=True)
            reference, shown = self._reference(whole, name), _function(public, _ANSWER)
            variables = dict(zip(reference.predicate.variables, shown.variables, strict=True))
            command = typed.Command(name, "run", written.body.span, shown.body)
            found = reference.compare(_function(whole, _ANSWER), written.body.span, options)
        return Comparison(
            exhibit(found.allowed, public, command, variables),
            exhibit(found.refused, public, command, variables),
            [each for each in public.warnings if each.span.source is written.span.source],
            found.stated,
            found.larger,
        )

    def beside_reference(self, name: str, answer: Source) -> tuple[Reference, typed.Function]:
        """Both in one module, secrets included. Only for an answer that `compare` has taken."""
        whole = _module_with(_as_predicate(answer), name, self._file, keeps_reference=True)
        return self._reference(whole, name), _function(whole, _ANSWER)

    def _reference(self, module: typed.Module, name: str) -> Reference:
        return Reference(module, _function(module, name), resolve_command(module, self._runs[name]))

    def _public_source(self, exercise: str) -> Source:
        """Of the secrets, only the exercise's own name and parameters are left."""
        text, reference = self.source.text, _predicates(self._file)[exercise]
        for paragraph in reversed(self._secrets()):
            cut = reference.body.span if paragraph is reference else paragraph.span
            left = "{}" * (paragraph is reference) + "\n" * cut.text.count("\n")
            text = text[: cut.start] + left + text[cut.end :]
        return replace(self.source, text=text)

    def _secrets(self) -> list[tree.Paragraph]:
        """The references, the private callables, all that mentions those, and the commands."""
        others = [
            each
            for each in self._file.paragraphs
            if not isinstance(each, tree.Sig | tree.Enum | tree.Open)
        ]
        said = {each: {token.text for token in tokenize(each.span.text)} for each in others}
        secrets: set[tree.Paragraph] = {
            each
            for each in others
            if isinstance(each, tree.Command | tree.Assertion)
            or (isinstance(each, tree.Function | tree.Macro) and each.is_private)
        }
        names = set(self._runs)
        while True:
            callables = (each for each in secrets if isinstance(each, tree.Function | tree.Macro))
            names |= {each.names[0].text for each in callables}
            names |= {f"this/{name}" for name in names if "/" not in name}
            tainted = {each for each in others if each not in secrets and said[each] & names}
            if not tainted:
                return [each for each in others if each in secrets]
            secrets |= tainted

    @contextmanager
    def _discreetly(self) -> Iterator[None]:
        """An error quotes its line, and one in the teacher's file could quote a reference."""
        try:
            yield
        except AlloyError as error:
            own = [each for each in error.diagnostics if each.span.source is self.source]
            if not own:
                raise
            name = self.source.name
            message = f"This exercise file has a fault on line {own[0].line}, so nothing is marked."
            fix = f"Tell its author, who can see the fault with `alloy-kernel exec {name}`."
            raise self._refusal(own[0].line, message, fix) from None

    def _refusal(self, line: int, message: str, fix: str) -> AlloyError:
        """An error on a line of the file, with none of the file's text."""
        place = Span(Source(self.source.name, "\n" * line), line - 1, line - 1)
        return AlloyError.at("exercise-file", place, message, fix)


def _as_predicate(answer: Source) -> tree.Function:
    require_bare_formula(answer)
    (written,) = parse_module(Source(answer.name, f"{ANSWER_OPENING}{answer.text}\n}}")).paragraphs
    assert isinstance(written, tree.Function)
    return written


def _predicates(file: tree.File) -> dict[str, tree.Function]:
    functions = (each for each in file.paragraphs if isinstance(each, tree.Function))
    return {each.names[0].text: each for each in functions if each.result is None}


def _declarations(file: tree.File) -> list[tree.Paragraph]:
    return [each for each in file.paragraphs if not isinstance(each, tree.Command)]


def _module_with(
    answer: tree.Function, exercise: str, file: tree.File, keeps_reference: bool
) -> typed.Module:
    """The file's declarations, and the answer as a predicate with the reference's parameters."""
    reference = _predicates(file)[exercise]
    name = tree.Name(answer.names[0].span, _ANSWER)
    answer = copy(answer)
    answer.names, answer.parameters = (name,), reference.parameters
    answer.uses_seq |= reference.uses_seq
    paragraphs = [each for each in _declarations(file) if keeps_reference or each is not reference]
    return resolve_paragraphs([*paragraphs, answer], Path(), file.header)


def _function(module: typed.Module, name: str) -> typed.Function:
    return next(each for each in module.functions if each.name == name)
