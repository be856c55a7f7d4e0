"""A translation's complete Alloy text, and the source map back to the PlusCal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.pluscal.parse.algorithm import TERMINATION
from alloy_kernel.pluscal.translate.step_predicates import Line
from alloy_kernel.pluscal.translate.translation import Translation

_HELPERS = {
    "fits": "pred fits[n: Int] { n >= fun/min and n <= fun/max }",
    "modulo": "fun modulo[a, b: Int]: Int { rem[plus[rem[a, b], b], b] }",
    "quotient": "fun quotient[a, b: Int]: Int { div[minus[a, modulo[a, b]], b] }",
}


class Written:
    """The text of the Alloy module."""

    def __init__(self, translation: Translation) -> None:
        self._place = place = translation.algorithm.name.span
        self._lines = [
            *(Line(text, place) for text in _declarations(translation)),
            *translation.lines,
            *(Line(text, place) for text in _commands(translation, translation.room.width)),
        ]
        self.source = Source("the translation", "".join(f"{line.text}\n" for line in self._lines))

    @contextmanager
    def errors_in_pluscal(self) -> Iterator[None]:
        try:
            yield
        except AlloyError as error:
            raise AlloyError(dict.fromkeys(map(self._moved, error.diagnostics))) from None

    def _moved(self, diagnostic: Diagnostic) -> Diagnostic:
        source = diagnostic.span.source
        if source is not self.source and source.name != "query":
            return diagnostic
        index = min(diagnostic.line, len(self._lines)) - 1
        span = self._lines[index].span if source is self.source else self._place
        message = f"In the Alloy for this: {diagnostic.message}"
        return replace(diagnostic, code="translation", span=span, message=message, fix=None)


def _declarations(translation: Translation) -> Iterator[str]:
    atoms, fields = translation.context.atoms, translation.fields
    yield f"// The PlusCal algorithm {translation.algorithm.name.text}. It needs exact integers."
    yield "enum Bool { FALSE, TRUE }"
    yield from [f"one sig {', '.join(atoms.signatures)} {{}}"] if atoms.signatures else []
    yield from (
        "",
        "one sig State {",
        *(f"  {each}," for each in fields[:-1]),
        f"  {fields[-1]}",
        "}",
    )
    helpers = atoms.helpers | ({"modulo"} if "quotient" in atoms.helpers else set())
    functions = [text for name, text in _HELPERS.items() if name in helpers]
    yield from ["", *functions] if functions else []


def _commands(translation: Translation, bitwidth: int) -> Iterator[str]:
    scope = f"for {bitwidth} Int, 1.. steps"
    yield from ("", "fact { init and always (step or stutter) }", "")
    for name in translation.invariants.values():
        yield f"check {name} {{ always {name} }} {scope}"
    for name, (formula, _) in translation.properties.items():
        label = TERMINATION if name == TERMINATION else formula
        yield f"check {label} {{ fairness implies {formula} }} {scope}"
    if translation.failures:
        either = " or ".join(each.formula for each in translation.failures)
        yield f"check NoFailure {{ always not ({either}) }} {scope}"
    yield f"run {{ eventually finished }} {scope}"
    yield f"// `%states init step for {bitwidth} Int` counts the states and finds the deadlocks."
