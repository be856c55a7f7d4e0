"""The algebra of types. A type is a union of products of signatures, such as `A -> B + C -> D`.

While a name is still overloaded, its products may differ in length, and the product of no column
stands for "a formula". No product at all means that the operator does not apply.
"""

from collections.abc import Callable, Iterable
from functools import reduce

from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.semantics.typed import FORMULA, INT, NONE, SEQ_INT, UNIV, Expr, Sig, Type

Product = tuple[Sig, ...]
Products = tuple[Product, ...]

TRUTH: Products = ((),)
INTEGERS: Products = ((INT,),)
ANY_PAIR: Products = ((UNIV, UNIV),)

# A longer union is widened to its columns' parents, which keeps checking linear in a model's size.
_MAX_PRODUCTS = 100


def products_of(node: Expr) -> Products:
    return node.type.products or TRUTH


def as_type(products: Products) -> Type:
    return FORMULA if products == TRUTH else Type(products)


def sig_products(sig: Sig) -> Products:
    return ((sig,),) if sig.is_builtin else sig.this.type.products


def show_type(type: Type) -> str:
    """`Person -> Course + Person -> Project`, or "formula"."""
    return show_products(type.products or TRUTH)


def show_products(products: Products) -> str:
    shown = [" -> ".join(sig.name for sig in product) or "formula" for product in products]
    return " + ".join(shown if len(shown) <= 5 else [*shown[:4], "..."])


def is_within(sig: Sig, ancestor: Sig) -> bool:
    if ancestor is UNIV or sig is NONE:
        return True
    above: Sig | None = sig
    while above is not None and above is not ancestor:
        above = above.parent
    return above is not None


def common_sig(a: Sig, b: Sig) -> Sig:
    if a is b or is_within(a, b):
        return a
    return b if is_within(b, a) else NONE


def merge(products: Iterable[Product]) -> Products:
    """The union of the products, without those that another one contains."""
    distinct = tuple(dict.fromkeys(products))
    if len(distinct) < 2:
        return distinct
    inhabited = {len(each) for each in distinct if NONE not in each}
    distinct = tuple([each for each in distinct if NONE not in each or len(each) not in inhabited])
    while len(distinct) > _MAX_PRODUCTS:
        wider = tuple(dict.fromkeys(_widened(distinct)))
        if wider == distinct:
            break
        distinct = wider
    sigs = set().union(*distinct)
    ancestors = {above for sig in sigs if sig.parent for above in lineage(sig.parent)} | {UNIV}
    wide = [each for each in distinct if not ancestors.isdisjoint(each)]
    return tuple([a for a in distinct if not any(a is not b and _contains(b, a) for b in wide)])


def sure_widening(products: Iterable[Product], left_out: int) -> Callable[[Product], Product]:
    """What `merge` is sure to do to each, even if it gets other products too, and so many fewer."""
    distinct = {each for each in products if NONE not in each}
    tops: list[Sig | None] = []
    while len(distinct) > _MAX_PRODUCTS + left_out and UNIV not in tops:
        tops.append(_top(distinct))
        distinct = {_wider(each, tops[-1]) for each in distinct}
    return lambda product: reduce(_wider, tops, product)


def arities(products: Products) -> set[int]:
    return set(map(len, products))


def relations(products: Products) -> Products:
    """The products without "a formula"."""
    return tuple(filter(None, products)) if () in products else products


def with_arity(products: Products, *wanted: int) -> Products:
    return tuple([product for product in products if len(product) in wanted])


def with_arity_of(products: Products, other: Products) -> Products:
    return with_arity(products, *map(len, other))


def has_tuple(products: Products) -> bool:
    return any(product[0] is not NONE for product in products if product)


def is_integer(products: Products) -> bool:
    return (INT,) in products or (SEQ_INT,) in products


def overlap(left: Products, right: Products) -> bool:
    return any(NONE not in _meet(a, b) for a in left for b in right if len(a) == len(b))


def fits(argument: Products, parameter: Products) -> bool:
    if overlap(argument, parameter):
        return True
    is_either_empty = not (has_tuple(argument) and has_tuple(parameter))
    return is_either_empty and bool(with_arity_of(argument, parameter))


def first_column(products: Products) -> Products:
    return merge([product[:1] for product in products])


def union(*operands: Products) -> Products:
    """Of the arities that all the operands have."""
    shared = set.intersection(*map(arities, operands))
    return merge([product for each in operands for product in each if len(product) in shared])


def intersection(left: Products, right: Products) -> Products:
    if left == right:
        return left
    return merge([_meet(a, b) for a in left for b in right if len(a) == len(b)])


def product(left: Products, right: Products) -> Products:
    return merge([_normal(a + b) for a in left for b in right])


def join(left: Products, right: Products) -> Products:
    return merge([join_products(a, b) for a in left for b in right if len(a) + len(b) > 2])


def join_products(a: Product, b: Product) -> Product:
    columns = a[:-1] + b[1:]
    return (NONE,) * len(columns) if common_sig(a[-1], b[0]) is NONE else columns


def transpose(products: Products) -> Products:
    return tuple([product[::-1] for product in products if len(product) == 2])


def closure(products: Products) -> Products:
    step = paths = with_arity(products, 2)
    while set(longer := merge(paths + join(paths, step))) != set(paths):
        paths = longer
    return paths


def domain_restriction(domain: Products, relation: Products) -> Products:
    return merge([_meet(a + b[1:], b) for a in with_arity(domain, 1) for b in relation])


def range_restriction(relation: Products, image: Products) -> Products:
    return merge([_meet(a[:-1] + b, a) for b in with_arity(image, 1) for a in relation])


def _normal(product: Product) -> Product:
    return (NONE,) * len(product) if NONE in product else product


def _meet(a: Product, b: Product) -> Product:
    return a if a == b else _normal(tuple(map(common_sig, a, b)))


def _contains(outer: Product, inner: Product) -> bool:
    return len(outer) == len(inner) and all(map(is_within, inner, outer))


def _widened(products: Products) -> list[Product]:
    """Each signature's parent in its place, or `univ` once no signature has a parent."""
    top = _top(products)
    return [_wider(product, top) for product in products]


def _top(products: Iterable[Product]) -> Sig | None:
    return None if any(sig.parent for product in products for sig in product) else UNIV


def _wider(product: Product, top: Sig | None) -> Product:
    return tuple([sig if sig is NONE else top or sig.parent or sig for sig in product])
