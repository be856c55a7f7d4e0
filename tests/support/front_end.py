"""Loading a model from text, and writing trees out with every bracket, to compare them."""

import pytest

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.resolve import resolve_expression, resolve_source


def resolved(text):
    return resolve_source(Source("model", text))


def errors_of(text):
    with pytest.raises(AlloyError) as caught:
        resolved(text)
    return caught.value.diagnostics


def reading(model, expression):
    return written(resolve_expression(resolved(model), Source("expression", expression)))


def written(node):
    """A field is `Sig.field`, a call `name[arguments]`, and the rest `(operator operands)`."""
    parts = [written(child) for child in typed.children(node)]
    match node:
        case typed.Name(target=typed.Var(name=name)):
            return name
        case typed.Name():
            return repr(node.target)
        case typed.Number():
            return str(node.value)
        case typed.Text():
            return node.atom
        case typed.Constant():
            return node.op
        case typed.Call():
            return f"{node.function.name}[{', '.join(parts)}]"
        case typed.Arrow():
            op = f"{node.left_multiplicity}->{node.right_multiplicity}".replace("set", "")
        case typed.Conditional():
            op = "if"
        case typed.Let():
            op = f"let {node.variable.name}"
        case typed.Quantified():
            op = " ".join([node.op, *(v.name for decl in node.decls for v in decl.variables)])
        case _:
            op = node.op
    return f"({' '.join([op, *parts])})"
