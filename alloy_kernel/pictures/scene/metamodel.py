"""A module's signatures and fields as a class diagram."""

from collections.abc import Iterator

from alloy_kernel.instances.trace import is_internal
from alloy_kernel.pictures.scene.scene import Edge, Label, Scene, SceneNode, Stroke, join_edges
from alloy_kernel.pictures.scene.schema import is_enumeration
from alloy_kernel.pictures.theme.looks import Looks
from alloy_kernel.pictures.theme.theme import Theme
from alloy_kernel.semantics.typed import Arrow, Expr, Field, Module, Name, Sig, Unary


def metamodel_scene(module: Module, theme: Theme | None = None) -> Scene:
    looks = Looks(module, theme or Theme())
    sigs = _drawn_sigs(module)
    nodes: list[SceneNode] = []
    edges: list[Edge] = []
    for sig in sigs:
        lines = [Label(", ".join(child.name for child in sig.children))] if _is_listed(sig) else []
        edges += _inheritance(sig, sigs)
        for field in sig.fields:
            targets = [each for each in _targets(field) if each in sigs and not _is_listed(each)]
            style = looks.style(field)
            label = Label(_declaration(field))
            edges += (
                Edge(sig.name, target.name, repr(field), (label,), style.colour or "grey")
                for target in targets
            )
            if not targets:
                lines.append(label)
        badges = tuple(map(Label, _qualifiers(sig, looks)))
        colour = looks.style(sig).colour or "grey"
        stroke: Stroke = "dashed" if sig.is_abstract and not sig.is_enum else "solid"
        nodes.append(SceneNode(sig.name, sig.name, colour, "box", badges, tuple(lines), stroke))
    return join_edges(Scene(tuple(nodes), tuple(edges)))


def metamodel_text(module: Module) -> str:
    lines = []
    for sig in _drawn_sigs(module):
        parents = [f"extends {sig.parent.name}"] if sig.parent else []
        if sig.subset_of:
            parents = ["in " + " + ".join(parent.name for parent in sig.subset_of)]
        members = [child.name for child in sig.children] if _is_listed(sig) else []
        body = ", ".join([*members, *map(_declaration, sig.fields)])
        lines.append(" ".join([sig.name, *parents, f"{{{body}}}"]))
    return "\n".join(lines) or "There are no signatures yet."


def _drawn_sigs(module: Module) -> list[Sig]:
    return [
        sig
        for sig in module.sigs
        if not is_internal(sig) and not (sig.parent and _is_listed(sig.parent))
    ]


def _is_listed(sig: Sig) -> bool:
    """Whether `sig` is an enumeration whose values are listed in its box, and get no nodes."""
    return is_enumeration(sig) and not any(child.fields or child.children for child in sig.children)


def _qualifiers(sig: Sig, looks: Looks) -> Iterator[str]:
    if sig.is_enum:
        yield "enum"
        return
    flags = {
        "var": sig.is_var,
        "abstract": sig.is_abstract,
        sig.multiplicity: sig.multiplicity != "set",
        "ordered": sig in looks.ordered,
    }
    yield from (word for word, holds in flags.items() if holds)


def _inheritance(sig: Sig, drawn: list[Sig]) -> Iterator[Edge]:
    if sig.parent and sig.parent in drawn:
        yield Edge(sig.name, sig.parent.name, "extends", head="hollow", rank="up")
    word = "=" if sig.equals_parents else "in"
    for parent in sig.subset_of:
        if parent in drawn:
            yield Edge(
                sig.name, parent.name, word, (Label(word),), "grey", "dashed", "hollow", "up"
            )


def _targets(field: Field) -> list[Sig]:
    """The signature that the declaration ends with, or else those of the type's last column."""
    last: Expr = field.bound
    while isinstance(last, Arrow) or (isinstance(last, Unary) and last.op.endswith("_of")):
        last = last.right if isinstance(last, Arrow) else last.operand
    if isinstance(last, Name) and isinstance(last.target, Sig):
        return [last.target]
    return list(dict.fromkeys(product[-1] for product in field.type.products))


def _declaration(field: Field) -> str:
    bound = " ".join(field.bound.span.text.split())
    name = f"var {field.name}" if field.is_var else field.name
    return f"{name} = {bound}" if field.is_defined else f"{name}: {bound}"
