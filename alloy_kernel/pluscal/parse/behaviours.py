"""Which fairness a check assumes: what `PlusCal options` and a `.cfg`'s specification ask for."""

import re
from collections.abc import Iterator, Mapping, Sequence

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, Unreadable, mistake, unsupported

_FAIRNESS = ("wf", "sf", "wfNext", "nof")
_OBEYED = (*_FAIRNESS, "termination", "label", "reportLabels")
_HARMLESS = ("nocfg", "noold", "unixEOL", "debug", "lineWidth", "version")
_BOX, _FAIR = "[][Next]_vars", "WF_vars(Next)"
_SHAPES = {
    _BOX: ["[]", "box_action", "Next", "vars"],
    _FAIR: ["WF", "vars", "Next"],
    **{name: [name] for name in ("Spec", "Init", "Next")},
}


def pluscal_options(source: Source) -> set[str]:
    """With no dash. `termination` brings `wf` unless another fairness is named, as in PlusCal."""
    options: set[str] = set()
    listed = re.search(r"\bPlusCal\s+options\s*\(([^)]*)\)", source.text)
    start, end = listed.span(1) if listed else (0, 0)
    for found in re.compile(r"-?([^\s,]+)").finditer(source.text, start, end):
        option, span = found[1], Span(source, *found.span())
        if option in _FAIRNESS and options.intersection(_FAIRNESS):
            raise mistake(span, "Only one of `-wf`, `-sf`, `-wfNext` and `-nof` can be given.")
        if option not in (*_OBEYED, *_HARMLESS) and not re.fullmatch(r"[0-9.]+", option):
            raise unsupported(span, f"the option `{found[0]}`")
        options.add("label" if option == "reportLabels" else option)
    is_implied = "termination" in options and options.isdisjoint(_FAIRNESS)
    return options | {"wf"} if is_implied else options


def specified_options(directives: Sequence[AstNode], bodies: Mapping[str, AstNode]) -> set[str]:
    """`nof` if the algorithm's own fairness is left out, and `wfNext` for `WF_vars(Next)`."""
    given: dict[str, AstNode] = {}
    for each in directives:
        if each.kind in ("SPECIFICATION", "INIT", "NEXT"):
            if each.kind in given or (given and "SPECIFICATION" in (each.kind, *given)):
                raise mistake(each.span, "Give one `SPECIFICATION`, or one `INIT` and one `NEXT`.")
            given[each.kind] = each.args[0]
    if name := given.pop("SPECIFICATION", None):
        parts = set(_conjuncts(name, bodies, ("Spec", "Init", _BOX, _FAIR)))
        if "Spec" not in parts and not parts >= {"Init", _BOX}:
            raise _refused(name, f"It lacks `Init` or `{_BOX}`.")
        return ({"wfNext"} if _FAIR in parts else set()) | (set() if "Spec" in parts else {"nof"})
    for kind, name in given.items():
        if len(given) == 1:
            raise mistake(name.span, "`INIT` and `NEXT` must be given together.")
        if not list(_conjuncts(name, bodies, (kind.title(),))):
            raise _refused(name, f"It lacks `{kind.title()}`.")
    return {"nof"} if given else set()


def _conjuncts(name: AstNode, bodies: Mapping[str, AstNode], known: Sequence[str]) -> Iterator[str]:
    pending, seen = [name], set()
    while pending:
        node = pending.pop()
        called = (
            node.args[0].text if node.kind == "call" and node.args[0].text not in bodies else ""
        )
        if isinstance(node, Unreadable):
            raise node.error
        if node.kind in ("/\\", "all_of"):
            pending += reversed(node.args)
        elif node.kind == "NAME" and node.text in bodies:
            pending += [] if node.text in seen else [bodies[node.text]]
            seen.add(node.text)
        elif called in ("Print", "PrintT"):
            pending += node.args[2:]  # `Print(out, value)` is its value
        elif node.text != "TRUE":
            words = [each.text if each.kind == "NAME" else each.kind for each in node.walk()]
            shape = next((each for each in known if _SHAPES[each] == words), None)
            if shape is None or bodies.keys() & {*words}:
                quoted = " ".join(node.text.split())[:60]
                raise _refused(name, f"It holds `{quoted}` ({node.span}).")
            yield shape


def _refused(name: AstNode, why: str) -> Exception:
    fix = f"{why} Use the algorithm's own `Spec`, or its `Init` and `Next`."
    return unsupported(name.span, f"the specification `{name.text}`", fix)
