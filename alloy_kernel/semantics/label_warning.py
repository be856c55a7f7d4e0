"""A warning for `run dark { ... }` beside `pred dark`, where the name is only a label."""

from alloy_kernel.semantics import lints, typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.typecheck.drafts import already_reported
from alloy_kernel.semantics.typed import Claim, Expr, Function
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import tokenize

Namesake = Function | Claim | tree.Macro


def misleading_label(root: Namespace, node: tree.Command, formula: Expr) -> lints.Found:
    """Warns of `run dark { ... }`, but not of `dark: run { ... }`, which is plainly a label."""
    name = node.name_after_verb
    if name is None:
        return
    meanings = (entry.meaning for entry in root.lookup(name.text, (Function, Claim, tree.Macro)))
    namesakes = [m for m in meanings if isinstance(m, Namesake) and not is_in_library(m.span)]
    if not namesakes or _uses_any(node.target, formula, name.text, namesakes):
        return
    meant = min(namesakes, key=lambda each: isinstance(each, Claim) != (node.kind == "check"))
    message = (
        f"`{name.text}` is only a label here: "
        f"this command does not use the {_noun(meant)} `{name.text}` ({meant.span})."
    )
    fix = f"{_way_to_use(node, name.text, meant)} If it is not meant, choose another label."
    yield lints.warning("label", name.span, message, fix)


def _uses_any(target: tree.Expr, formula: Expr, name: str, namesakes: list[Namesake]) -> bool:
    called = _called(formula)
    if any(each in called for each in namesakes if isinstance(each, Function)):
        return True
    # A macro, and what a command names as its target, leave no call behind.
    if isinstance(target, tree.Name) or any(isinstance(each, tree.Macro) for each in namesakes):
        texts = [target.span.text, *(each.body.span.text for each in called)]
        words = {token.text.rpartition("/")[2] for text in texts for token in tokenize(text)}
        return name.rpartition("/")[2] in words
    return False


def _called(formula: Expr) -> set[Function]:
    """The functions that the formula calls, directly or through others."""
    called: set[Function] = set()
    pending = [formula]
    while pending:
        node = pending.pop()
        pending += typed.children(node)
        if isinstance(node, typed.Call) and node.function not in called:
            if not hasattr(node.function, "body"):
                raise already_reported()
            called.add(node.function)
            pending.append(node.function.body)
    return called


def _noun(meant: Namesake) -> str:
    if isinstance(meant, Function):
        return "function" if meant.result else "predicate"
    return "assertion" if isinstance(meant, Claim) else "macro"


def _way_to_use(node: tree.Command, name: str, meant: Namesake) -> str:
    if isinstance(meant, Claim):
        return f"To check it, write `check {name}` with no body."
    is_formula = _noun(meant) == "predicate" and not meant.parameters
    use = f"add `{name}` to the body" if is_formula else "call it in the body"
    if not isinstance(node.target, tree.Block):
        use = "call it in a body, between braces"
    if node.kind == "run" and isinstance(meant, Function):
        return f"To run it, write `run {name}` with no body, or {use}."
    return f"To {node.kind} it, {use}."
