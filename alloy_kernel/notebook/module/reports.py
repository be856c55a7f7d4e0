"""The messages that tell the user how the module has changed, or why there is none."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Source
from alloy_kernel.model import Model
from alloy_kernel.notebook.module.cells import Content, Declaration
from alloy_kernel.notebook.module.from_cells import AssembledModule, Trouble
from alloy_kernel.notebook.outputs import Failure, Note
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.text.verdicts import printable

_MOST_LISTED = 12


def listing(items: Iterable[object], separator: str = ", ") -> str:
    texts = [str(each) for each in items]
    more = f" and {len(texts) - _MOST_LISTED} more" if len(texts) > _MOST_LISTED else ""
    return separator.join(texts[:_MOST_LISTED]) + more


def placed(declaration: Declaration) -> str:
    return f"{declaration} ({declaration.span.source.name})"


def refusal(troubles: Sequence[Trouble], refused: str = "No command can run") -> Failure:
    """Why there is no module, and the ways out."""
    shown = troubles[:_MOST_LISTED]
    forget = " or ".join(f"`%forget {each.source.name}`" for each in shown)
    parts = [
        f"{refused} while {' and '.join(map(str, shown))}.",
        *(str(AlloyError(each.diagnostics)) for each in shown),
        f"Mend the cell and run it again, delete it, {forget}, or declare its names again.",
    ]
    return Failure(
        "\n\n".join(parts), diagnostics=tuple(one for each in shown for one in each.diagnostics)
    )


def adoption(
    content: Content, assembly: AssembledModule, is_quiet: bool
) -> Iterator[Note | Failure]:
    """The messages about a newly added text: its errors, or what it declared and its warnings."""
    source = content.source
    if trouble := assembly.trouble_of(source):
        if not content.parsed.commands or source.path:  # else the commands' refusal said it
            yield _own_trouble(trouble)
        return
    if content.parsed.declarations and not is_quiet:
        yield Note(f"Declared {listing(content.parsed.declarations)}.")
    if assembly.model:
        yield from warnings_about(source, assembly.model)


def warnings_about(source: Source, model: Model) -> Iterator[Note]:
    return warned([each for each in model.warnings if each.span.source is source])


def warned(warnings: Sequence[Diagnostic]) -> Iterator[Note]:
    if warnings:
        yield Note("\n\n".join(map(str, warnings)), "warning", tuple(warnings))


def facts_by_cell(model: Model) -> Iterator[str]:
    """The facts in force, as listed with a verdict in an editor that does not send its cells."""
    yield "Facts in force:" if model.facts else "No fact is in force."
    yield from (f"  {span.source.name}: {printable(excerpt(span))}" for span in model.facts)


def _own_trouble(trouble: Trouble) -> Note | Failure:
    if not trouble.waits:
        return Failure.of(AlloyError(trouble.diagnostics))
    details = AlloyError(replace(each, severity="warning") for each in trouble.diagnostics)
    advice = "Declare what is missing in any cell, or mend this one. Until then no command runs."
    return Note(f"Not in force yet: {trouble}.\n\n{details}\n\n{advice}", "warning")


def changes(
    before: AssembledModule, after: AssembledModule, own: Sequence[Source], told: set[Declaration]
) -> Iterator[Note]:
    """The side effects of running the `own` sources: what was hidden, restored, lost or broken."""
    if after is before:
        return
    plain = [*_hidden(before, after), *_returned(before, after)]
    if before.troubles and not after.troubles:
        plain.append("No cell waits or is broken now.")
    if plain:
        yield Note("\n".join(plain))
    alarming = [*_withdrawn(before, after, told), *_troubled(before, after, own)]
    if alarming:
        yield Note("\n".join(alarming), "warning")


def _hidden(before: AssembledModule, after: AssembledModule) -> Iterator[str]:
    for old, new in after.hiders.items():
        if before.hiders.get(old) is not new and before.hiders.get(old) not in after.hiders:
            if old.names:
                yield f"{placed(new)} hides {placed(old)}."
            else:
                yield f"The same fact came in {old.span.source.name}; it is not added twice."


def _returned(before: AssembledModule, after: AssembledModule) -> Iterator[str]:
    back = [each for each in after.in_force if each in before.hiders]
    if back:
        yield f"No longer hidden, and in force again: {listing(map(placed, back))}."


def _withdrawn(
    before: AssembledModule, after: AssembledModule, told: set[Declaration]
) -> Iterator[str]:
    """The declarations that are gone, except those that a new one of the same name replaced."""
    known = {*before.in_force, *before.hiders}
    kept = {*after.in_force, *after.hiders, *told}
    arrivals = Counter((each.kind, each.names) for each in after.in_force if each not in known)
    gone = []
    for each in before.in_force:
        if each not in kept and each.paragraph is not None:
            arrivals[each.kind, each.names] -= 1
            if arrivals[each.kind, each.names] < 0:
                gone.append(each)
    if gone:
        yield f"Withdrawn from the module: {listing(map(placed, gone))}."


def _troubled(
    before: AssembledModule, after: AssembledModule, own: Sequence[Source]
) -> Iterator[str]:
    known = set(map(str, before.troubles))
    others = [each for each in after.troubles if each.source not in own]
    if others:
        yield f"No command can run while {listing(others)}."
    fresh = [each for each in others if str(each) not in known and not each.waits]
    yield from (str(AlloyError(each.diagnostics)) for each in fresh[:_MOST_LISTED])
