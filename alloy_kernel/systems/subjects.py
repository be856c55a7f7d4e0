"""The signatures that an assertion speaks of. If all stay empty, it has tested nothing."""

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.diagnostics import Span
from alloy_kernel.search.options import Effort, Options
from alloy_kernel.search.rewriting import conjunction
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Command, Expr, Field, Module, Sig, nodes_of
from alloy_kernel.systems.strategy import solve

_EFFORT = Effort(conflicts=10_000, work=1_000_000)


def subjects(assertion: Expr) -> list[Sig]:
    """The signatures that it names, or whose fields it names. None if `Int` or `univ` is one.

    A `one sig` that just holds fields is never empty, so `Shop.stock` speaks of what is in stock.
    """
    nodes = list(nodes_of([assertion]))
    holders = {node.left for node in nodes if isinstance(node, typed.Binary) and _is_held(node)}
    names = (node.target for node in nodes if isinstance(node, typed.Name) and node not in holders)
    sigs: dict[Sig, None] = {}
    for name in names:
        if isinstance(name, Sig) and not name.is_builtin:
            sigs[name] = None
        elif isinstance(name, Field):
            sigs |= dict.fromkeys(_spoken_of(name))
    return [] if any(sig.is_builtin for sig in sigs) else list(sigs)


def _is_held(node: typed.Binary) -> bool:
    match node:
        case typed.Binary(
            op=".", left=typed.Name(target=Sig() as sig), right=typed.Name(target=Field() as field)
        ):
            return field.sig is sig and sig.multiplicity == "one"
    return False


def _spoken_of(field: Field) -> Iterator[Sig]:
    if field.sig.multiplicity == "one":
        yield from (sig for product in field.type.products for sig in product[1:])
    else:
        yield field.sig


def some_of(sigs: list[Sig], span: Span) -> Expr:
    names = (typed.Name(sig.span, sig.this.type, sig) for sig in sigs)
    return typed.Nary(
        span, FORMULA, "or", tuple(typed.Unary(span, FORMULA, "some", name) for name in names)
    )


def claims_emptiness(module: Module, check: Command, options: Options) -> bool:
    """Whether the assertion is that its subjects are empty, as in `always no Broken`."""
    assertion = check.formula
    if any(
        isinstance(n, typed.Name) and isinstance(n.target, Field) for n in nodes_of([assertion])
    ):
        return False
    both = conjunction(check.span, [assertion, some_of(subjects(assertion), check.span)])
    question = replace(check, kind="run", formula=both, expect=None)
    answer = solve(replace(module, facts=[]), question, replace(options, effort=_EFFORT))
    return answer.outcome == "unsat"
