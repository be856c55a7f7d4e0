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

_FEW = 16  # meanings, which are quicker read than outlined


class Unread(NamedTuple):
    """Stands for a list of two or more readings, with what has been done to each of them."""

    namesakes: Namesakes
    read: Callable[[int], list[Reading]]  # one meaning, by its number
    sig: Sig | None  # in which the name stands
    may_call: bool
    fields: tuple[int, ...] | None  # if a join has ruled out the rest. They come last, in order.
    left: Unread | None  # its first argument, if that has many meanings too
    steps: tuple[Callable[[Reading], Reading], ...] = ()
    arguments: tuple[Products, ...] = ()

    def then(self, step: Callable[[Reading], Reading], *arguments: Products) -> Unread:
        return self._replace(steps=(*self.steps, step), arguments=self.arguments + arguments)

    def shortlist(self) -> list[Reading]:
        """These have a draft, or a failure, if any reading has."""
        return self._readings(self._likely())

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
        likely = self._likely() if self.arguments else ()
        if self.arguments and (len(likely) <= _FEW or max(map(_widest, self.arguments)) > 2):
            readings = self._readings(likely)  # wider arguments could pass the limit on arity
            products, pick = types.merge(_products(readings)), partial(self._or_all, readings)
        else:
            near = {number: tuple(_products(self._readings([number]))) for number in self._near()}
            outline = self.namesakes.outline(self.may_call, self.fields, self.arguments)
            products, pick = outline.union(near), partial(self._meeting, near, far_fetched)
        if not products:
            return overloads.choice(span, self._all(), far_fetched)
        return overloads.deferred(span, products, pick, far_fetched)

    def _likely(self) -> set[int]:
        """The join with any other is empty, and like one of these."""
        fields, constants, near = self.namesakes.fields, self.namesakes.constants, self._near()
        if not self.arguments:
            kinds = (*fields.of_arity.values(), *constants.of_arity.values())
            return near.union(self.fields or (), (numbers[0] for numbers in kinds))
        left = self.arguments[0]
        return near.union(self.fields or fields.joining(left, near), constants.joining(left, near))

    def _meeting(
        self, near: Iterable[int], far_fetched: Set[Expr], wanted: Products
    ) -> list[Reading]:
        fields, constants = self.namesakes.fields, self.namesakes.constants
        if self.arguments:
            numbers = [*near, *constants.joining(self.arguments[0], ())]
        else:
            numbers = [*near, *constants.overlapping(wanted)]
        if self.sig:  # another's field counts only if no reading without a penalty does
            readings = self._readings(numbers)
            if any(not each.penalty and _meets(each, wanted) for each in readings):
                return readings
            if self.left and self.left.sig and not self.left.steps and len(self.arguments) == 1:
                # In `f.g`, any other `g` would need another's `f` too, and so count for less.
                readings = self._readings([*numbers, *fields.joining(self.left._own(), ())])
                drafts = (each.draft for each in readings if each.draft and _meets(each, wanted))
                if any(overloads.is_least_far_fetched(e, wanted, far_fetched) for e in drafts):
                    return readings
        numbers += self._likely() if self.arguments else fields.overlapping(wanted)
        return self._or_all(self._readings(numbers), wanted)

    def _own(self) -> Products:
        """The types of the readings with no penalty, inside a signature."""
        readings = self._readings([*self._near(), *self.namesakes.constants.types])
        return types.relations(tuple(_products(each for each in readings if not each.penalty)))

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
        numbers = sorted(chosen := set(numbers))
        if self.fields is not None:
            others = (number for number in numbers if number not in self.namesakes.fields.types)
            numbers = [*others, *filter(chosen.__contains__, self.fields)]
        readings = [reading for number in numbers for reading in self.read(number)]
        for step in self.steps:
            readings = list(map(step, readings))
        return readings


def last_columns(readings: Iterable[Reading]) -> set[Sig]:
    return {sig for product in _products(readings) for sig in product[-1:]}


def _products(readings: Iterable[Reading]) -> Iterator[Product]:
    return (product for each in readings if each.draft for product in each.draft.products)


def _widest(products: Products) -> int:
    return max(map(len, products))


def _meets(reading: Reading, wanted: Products) -> bool:
    return reading.draft is not None and types.overlap(reading.draft.products, wanted)
