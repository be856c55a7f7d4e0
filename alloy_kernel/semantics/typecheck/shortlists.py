"""A name with many meanings is read late, and then in only those that can matter."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Set
from functools import partial
from typing import NamedTuple

from alloy_kernel.diagnostics import Span
from alloy_kernel.semantics import types
from alloy_kernel.semantics.namesakes import Namesakes
from alloy_kernel.semantics.typecheck import overloads
from alloy_kernel.semantics.typecheck.drafts import Draft
from alloy_kernel.semantics.typecheck.overloads import Reading
from alloy_kernel.semantics.typed import Expr, Sig
from alloy_kernel.semantics.types import Product, Products


class Unread(NamedTuple):
    """Stands for a list of two or more readings, with what has been done to each of them."""

    namesakes: Namesakes
    read: Callable[[int], list[Reading]]  # one meaning, by its number
    sig: Sig | None  # in which the name stands
    may_call: bool
    fields: list[int] | None  # if a join has ruled out the rest. These come last, in this order.
    steps: tuple[Callable[[Reading], Reading], ...] = ()
    arguments: tuple[Products, ...] = ()

    def then(self, step: Callable[[Reading], Reading], *arguments: Products) -> Unread:
        return self._replace(steps=(*self.steps, step), arguments=self.arguments + arguments)

    def shortlist(self) -> list[Reading]:
        """These have a draft, or a failure, if any reading has."""
        index, near = self.namesakes, self._near()
        if not self.arguments:
            kinds = (*index.fields.of_arity.values(), *index.constants.of_arity.values())
            return self._readings([*near, *(numbers[0] for numbers in kinds)])
        left = self.arguments[0]
        return self._readings(
            [*near, *index.fields.joining(left, near), *index.constants.joining(left, near)]
        )

    def ends(self) -> set[Sig]:
        """The last columns of the readings."""
        ends = last_columns(self.shortlist())
        if self.arguments:
            return ends
        return ends.union(
            self.namesakes.fields.ends, self.namesakes.constants.ends if self.may_call else ()
        )

    def choice(self, span: Span, far_fetched: Set[Expr]) -> Draft:
        """What `overloads.choice` gives for all the readings."""
        if self.arguments or self.fields is not None:
            likely = self.shortlist() if self.arguments else self._all()
            if not (products := types.merge(_products(likely))):
                return overloads.choice(span, self._all(), far_fetched)
            return overloads.deferred(span, products, partial(self._or_all, likely), far_fetched)
        near = {number: tuple(_products(self.read(number))) for number in self._near()}
        if not (products := self.namesakes.outline(self.may_call).union(near)):
            return overloads.choice(span, self._all(), far_fetched)
        return overloads.deferred(span, products, partial(self._meeting, near), far_fetched)

    def _meeting(self, near: Iterable[int], wanted: Products) -> list[Reading]:
        numbers = [*near, *self.namesakes.constants.overlapping(wanted)]
        if self.sig:  # another's field counts only if no reading without a penalty does
            readings = self._readings(numbers)
            if any(not each.penalty and _meets(each, wanted) for each in readings):
                return readings
        likely = self._readings([*numbers, *self.namesakes.fields.overlapping(wanted)])
        return self._or_all(likely, wanted)

    def _or_all(self, likely: list[Reading], wanted: Products) -> list[Reading]:
        return likely if any(_meets(each, wanted) for each in likely) else self._all()

    def _near(self) -> set[int]:
        """The meanings whose type here is not simply the one under which they are filed."""
        index, sig = self.namesakes, self.sig
        near = {*index.others, *index.taking(self.arguments)}
        if sig:
            near.update(index.at_home_in(sig))
            near.update(index.taking((sig.this.type.products, *self.arguments)))
        return near

    def _all(self) -> list[Reading]:
        return self._readings(range(self.namesakes.count))

    def _readings(self, numbers: Iterable[int]) -> list[Reading]:
        numbers = sorted(set(numbers))
        if self.fields is not None:
            numbers = [*(n for n in numbers if n not in self.namesakes.fields.types), *self.fields]
        readings = [reading for number in numbers for reading in self.read(number)]
        for step in self.steps:
            readings = list(map(step, readings))
        return readings


def last_columns(readings: Iterable[Reading]) -> set[Sig]:
    return {sig for product in _products(readings) for sig in product[-1:]}


def _products(readings: Iterable[Reading]) -> Iterator[Product]:
    return (product for each in readings if each.draft for product in each.draft.products)


def _meets(reading: Reading, wanted: Products) -> bool:
    return reading.draft is not None and types.overlap(reading.draft.products, wanted)
