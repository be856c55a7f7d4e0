"""A translation's complete Alloy text, and the source map back to the PlusCal."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.step_predicates import Line
from alloy_kernel.pluscal.translate.tla.value_types import kinds_text
from alloy_kernel.pluscal.translate.tla.values import constants_text
from alloy_kernel.pluscal.translate.translation import Translation

_HELPERS = {
    "fits": "pred fits[n: Int] { n >= fun/min and n <= fun/max }",
    "modulo": "fun modulo[a, b: Int]: Int { rem[plus[rem[a, b], b], b] }",
    "quotient": "fun quotient[a, b: Int]: Int { div[minus[a, modulo[a, b]], b] }",
    "least": "fun least[s: set Int]: Int { {n: s | no m: s | m < n} }",
}


class Written:
    """The text of the Alloy module. Its commands use the given bit width."""

    def __init__(self, translation: Translation, bitwidth: int) -> None:
        self._place = place = translation.algorithm.name.span
        self._lines = [
            *(Line(text, place) for text in _declarations(translation)),
            *translation.lines,
            *(Line(text, place) for text in _commands(translation, bitwidth)),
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
        if source is self._place.source:
            return diagnostic
        index = min(diagnostic.line, len(self._lines)) - 1
        span = self._lines[index].span if source is self.source else self._place
        message = f"In the Alloy for this: {diagnostic.message}"
        return replace(diagnostic, code="translation", span=span, message=message, fix=None)


def _declarations(translation: Translation) -> Iterator[str]:
    context = translation.context
    yield f"// The PlusCal algorithm {translation.algorithm.name.text}. It needs exact integers."
    yield "enum Bool { FALSE, TRUE }"
    yield f"one sig {', '.join(['defaultInitValue', *context.model_values.values()])} {{}}"
    yield from ("", "one sig State {")
    fields = [f"  {variables.declaration(context, each)}" for each in context.variables]
    yield from (*(f"{field}," for field in fields[:-1]), fields[-1], "}")
    helpers = context.helpers | ({"modulo"} if "quotient" in context.helpers else set())
    functions = [text for name, text in _HELPERS.items() if name in helpers]
    if "firstString" in helpers:
        atoms = sorted(context.spellings)
        order = " + ".join(f"{a} -> {b}" for a, b in pairwise(atoms)) or "none -> none"
        functions.append(f"fun firstString[s: set String]: String {{ s - s.^({order}) }}")
    if context.identities:
        kinds = kinds_text(context.kinds_of(context.all_ids))
        functions.append(f"fun ProcSet: set {kinds} {{ {constants_text(context.all_ids).text} }}")
    yield from ["", *functions] if functions else []


def _commands(translation: Translation, bitwidth: int) -> Iterator[str]:
    scope = f"for {bitwidth} Int, 1.. steps"
    yield from ("", "fact { init and always (step or stutter) }", "")
    for formula in translation.invariants.values():
        label = formula if formula.isidentifier() else ""
        yield f"check {label} {{ always ({formula}) }} {scope}".replace(f"({label})", label)
    if translation.failures:
        either = " or ".join(each.formula for each in translation.failures)
        yield f"check NoFailure {{ always not ({either}) }} {scope}"
    if translation.fairness is not None:
        yield f"check Termination {{ fairness implies eventually finished }} for {bitwidth} Int"
    yield f"run {{ eventually finished }} {scope}"
    yield f"// `%states init step for {bitwidth} Int` counts the states and finds the deadlocks."
