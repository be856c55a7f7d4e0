"""Relevance types, for the top-down pass: which part of an operand's type affects the result.

Each function takes the operands' types and the relevant part of the result. In `dir.name`, only
`Dir -> Name` is relevant on the right, which picks `Dir`'s field out of several called `name`.
"""

from alloy_kernel.semantics import types
from alloy_kernel.semantics.hierarchy import reachable
from alloy_kernel.semantics.typed import NONE
from alloy_kernel.semantics.types import Product, Products

Sides = tuple[Products, Products]


def of_join(left: Products, right: Products, wanted: Products) -> Sides:
    if len(left) == len(right) == 1 and wanted == (left[0][:-1] + right[0][1:],):
        shared = types.common_sig(left[0][-1], right[0][0])
        if shared is not NONE:
            return ((*left[0][:-1], shared),), ((shared, *right[0][1:]),)
    lengths = types.arities(wanted)
    fitting = [(a, b) for a in left for b in right if len(a) + len(b) - 2 in lengths]
    meeting = [(a, b) for a, b in fitting if types.common_sig(a[-1], b[0]) is not NONE]
    useful = []
    for a, b in meeting:
        shared, split = types.common_sig(a[-1], b[0]), len(a) - 1
        for result in _inhabited(wanted, types.join_products(a, b)):
            useful.append(((*result[:split], shared), (shared, *result[split:])))
    return _sides(useful or meeting or fitting)


def of_product(left: Products, right: Products, wanted: Products) -> Sides:
    useful = [
        (result[: len(a)], result[len(a) :])
        for a in left
        for b in right
        for result in _inhabited(wanted, a + b)
    ]
    return _sides(useful) if useful else (left, right)


def of_domain_restriction(domain: Products, relation: Products, wanted: Products) -> Sides:
    useful = _inhabited(wanted, *types.domain_restriction(domain, relation))
    if useful:
        return _sides([(result[:1], result) for result in useful])
    return types.with_arity(domain, 1), types.with_arity_of(relation, wanted)


def of_range_restriction(relation: Products, image: Products, wanted: Products) -> Sides:
    useful = _inhabited(wanted, *types.range_restriction(relation, image))
    if useful:
        return _sides([(result, result[-1:]) for result in useful])
    return types.with_arity_of(relation, wanted), types.with_arity(image, 1)


def of_intersection(left: Products, right: Products, wanted: Products) -> Sides:
    return types.intersection(left, wanted), types.intersection(right, wanted)


def of_difference(left: Products, right: Products, wanted: Products) -> Sides:
    return wanted, types.intersection(wanted, right)


def of_equality(left: Products, right: Products) -> Sides:
    shared = types.intersection(left, right)
    if types.has_tuple(shared):
        return shared, shared
    return types.with_arity_of(left, right), types.with_arity_of(right, left)


def of_subset(left: Products, right: Products) -> Sides:
    return types.with_arity_of(left, right), types.intersection(right, left)


def of_closure(relation: Products, wanted: Products) -> Products:
    """The edges that lie on some path between the two ends of a wanted pair."""
    edges, ends = types.with_arity(relation, 2), types.with_arity(wanted, 2)
    if edges == ends:
        return edges
    sigs = {sig for pair in edges + ends for sig in pair}
    successors = {a: {b for b in sigs if types.common_sig(a, b) is not NONE} for a in sigs}
    for source, target in edges:
        successors[source].add(target)
    reach = {sig: reachable(sig, successors.__getitem__) for sig in sigs}
    return tuple(
        (source, target)
        for source, target in edges
        if any(source in reach[first] and last in reach[target] for first, last in ends)
    )


def _inhabited(wanted: Products, *possible: Product) -> list[Product]:
    return [result for result in types.intersection(wanted, possible) if NONE not in result]


def _sides(pairs: list[tuple[Product, Product]]) -> Sides:
    return types.merge([a for a, _ in pairs]), types.merge([b for _, b in pairs])
