"""Chooses what a scope leaves unstated, and tries more of it, so that no verdict is owed to it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import product

from alloy_kernel.instances.trace import Ints, Scopes
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.logic.room import needed_room
from alloy_kernel.logic.scopes import WIDEST
from alloy_kernel.sat.solving.watch import Exhausted, TooLarge, Watch
from alloy_kernel.search.named_atoms import (
    has_unscoped_sequences,
    has_unscoped_strings,
    unscoped_sigs,
)
from alloy_kernel.search.rewriting import nodes_of
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import INT, SEQ_INT, UNIV, Expr, Function
from alloy_kernel.systems.replay.events import Log
from alloy_kernel.systems.replay.following import Follower
from alloy_kernel.systems.replay.path_evaluator import broken_far_fact, path_evaluator
from alloy_kernel.systems.replay.path_rules import PathRules
from alloy_kernel.systems.replay.path_terms import FIRST_ROOM, PathTerms, Sizes
from alloy_kernel.systems.replay.stretch import Course

_GREATEST_COUNT = 40  # a literal up to this may be a number of atoms that the model asks for
_WIDEST_LISTED = 12


class Sizer:
    def __init__(self, rules: PathRules, log: Log, ints: Ints, watch: Watch) -> None:
        self._rules, self._log, self._ints, self._watch = rules, log, ints, watch
        module, scope = rules.module, rules.machine.scope
        self._may_widen = ints == "exact" and scope.bitwidth is None
        self._sequences = has_unscoped_sequences(module, scope)
        self._strings = has_unscoped_strings(module, scope)
        self._has_room = bool(self._sequences or self._strings or unscoped_sigs(module, scope))
        self._nodes = list(nodes_of(rules.formulas, _may_read_width))
        self._operators = {getattr(node, "op", None) for node in self._nodes}
        self._log_width = max(map(bits_for, log.naming.integers), default=0)
        self.first_sizes = Sizes(FIRST_ROOM, self._log_width + 1)
        self.latest: Follower | None = None
        self.also_refused: Scopes | None = None  # the larger scope that changed nothing

    def follow(self, count: int, keeps_invariants: bool, sizes: Sizes) -> Follower:
        """The first `count` events, in a scope in which the verdict seems to be final."""
        best = self._followed_briefly(sizes, count, keeps_invariants)
        while True:
            if best.done < count:
                if not (further := self._further(best, keeps_invariants, sizes)):
                    self._require_any_width(best, keeps_invariants)
                    return best
                best = further
            elif self._fills_a_sequence(best):  # `add` does nothing to a full one
                sizes = best.course.terms.sizes
                sizes = sizes._replace(room=2 * sizes.room + 2)
                best = self._followed(self._follower(sizes, count, keeps_invariants))
            else:
                self._require_any_width(best, keeps_invariants)
                return best

    def _follower(self, sizes: Sizes, count: int, keeps_invariants: bool) -> Follower:
        terms = PathTerms(self._rules, self._log, self._ints, sizes)
        return Follower(Course(terms, self._log, self._watch, keeps_invariants), count)

    def _followed_briefly(self, sizes: Sizes, count: int, keeps_invariants: bool) -> Follower:
        """To prove that the atoms are too few is a pigeonhole problem, so more are tried first."""

        def briefly(sizes: Sizes) -> Follower:
            follower = self.latest = self._follower(sizes, count, keeps_invariants)
            follower.may_give_up = self._has_room
            follower.follow()
            return follower

        best = briefly(sizes)
        with suppress(TooLarge):
            while best.done < count and best.course.has_given_up:
                sizes = best.course.terms.sizes
                other = briefly(sizes._replace(room=2 * sizes.room + 2))
                if other.done <= best.done:
                    break
                best = other
        if best.done < count and best.course.has_given_up:
            return self._followed(self._follower(best.course.terms.sizes, count, keeps_invariants))
        return self._with_far_facts(best)

    def _followed(self, follower: Follower) -> Follower:
        self.latest = follower
        follower.follow()
        return self._with_far_facts(follower)

    def _with_far_facts(self, follower: Follower) -> Follower:
        if self._breaks_far_fact(follower):
            follower.follow_with_far_facts()
            if fact := self._breaks_far_fact(follower):
                raise Exhausted(
                    f"No way on from the behaviour that was found satisfies the fact at "
                    f"{fact.span}, and whether another has one is not known."
                )
        return follower

    def _breaks_far_fact(self, follower: Follower) -> Expr | None:
        if not (self._rules.far and follower.path):
            return None
        scopes, states = follower.course.terms.problem.scopes, [m.state for m in follower.path]
        evaluator = path_evaluator(self._rules, scopes, states)
        evaluator.world.tick = self._watch.check
        return broken_far_fact(self._rules, evaluator)

    def _further(self, stuck: Follower, keeps_invariants: bool, first: Sizes) -> Follower | None:
        """One that gets further in a larger scope. None if that is refused at the same line."""
        self.also_refused, obstacle = None, None
        for sizes in self._larger(stuck.course.terms):
            try:
                other = self._follower(sizes, stuck.count, keeps_invariants)
                if not other.refutes(stuck.refuted_from, stuck.done + 1):
                    other = self._followed_briefly(sizes, stuck.count, keeps_invariants)
            except TooLarge as error:
                obstacle = error
                continue
            if other.done > stuck.done:
                return other
            self.also_refused = other.course.terms.problem.scopes
            return None
        if obstacle and stuck.course.terms.sizes != first:
            raise Exhausted(f"Each larger scope explains more of the log. {obstacle}")
        return None

    def _larger(self, terms: PathTerms) -> Iterator[Sizes]:
        """The most generous first. A later one is for a model that is too large in that."""
        room, width = terms.sizes.room, terms.problem.scopes.bitwidth
        rooms, widths = [room], [width]
        if self._has_room:
            counts = (n.value for n in self._nodes if isinstance(n, typed.Number))
            counted = [n + 1 for n in counts if n <= _GREATEST_COUNT and "#" in self._operators]
            rooms[:0] = [max([2 * room + 2, *counted]), 2 * room + 2]
        if self._may_widen and (needed := needed_room(terms.problem).width):
            widths[:0] = [WIDEST, min(WIDEST, max(width + 2, min(needed, _WIDEST_LISTED)))]
        for more, wider in dict.fromkeys(product(rooms, widths)):
            if (more, wider) != (room, width):
                yield Sizes(more, wider, more if self._strings else 0)

    def _fills_a_sequence(self, follower: Follower) -> bool:
        problem = follower.course.terms.problem
        last = problem.scopes.max_seq - 1
        if not self._sequences or not (self._may_widen or last + 1 < problem.scopes.integers[-1]):
            return False
        columns = [
            (field, at)
            for field in problem.module.fields
            for at, sigs in enumerate(zip(*field.type.products, strict=True))
            if SEQ_INT in sigs
        ]
        values = {(moment.state[field], at) for moment in follower.path for field, at in columns}
        return any(row[at] == last for rows, at in values for row in rows)

    def _require_any_width(self, follower: Follower, keeps_invariants: bool) -> None:
        """A model that speaks of all integers, or of the greatest, changes with the width."""
        terms, is_allowed = follower.course.terms, follower.done == follower.count
        width, has_ends = terms.problem.scopes.bitwidth, {"int_min", "int_max"} & self._operators
        if not self._may_widen or not (has_ends or (is_allowed and self._reads_all_integers())):
            return
        other_width = self._log_width
        if is_allowed:
            other_width = width + 2 if width + 2 <= WIDEST else max(width - 2, self._log_width)
        with suppress(TooLarge):
            sizes = terms.sizes._replace(width=other_width)
            other = self._follower(sizes, follower.count, keeps_invariants)
            if (other_width := other.course.terms.problem.scopes.bitwidth) != width:
                done = self._followed(other).done
                if done < follower.done if is_allowed else done > follower.done:
                    raise Exhausted(
                        f"The answer with `{width} Int` is not the one with `{other_width} Int`. "
                        "State the width that the program has, such as `for 32 Int`."
                    )

    def _reads_all_integers(self) -> bool:
        """In another way than to choose an argument, or to declare a number."""
        chosen = self._rules.binders
        bounds = [
            decl.bound
            for node in self._nodes
            if isinstance(node, typed.Quantified) and node.op == "some" and node.decls in chosen
            for decl in node.decls
        ]
        bounds += (field.bound for field in self._rules.module.fields)
        harmless = {leaf for bound in bounds for leaf in _plain_columns(bound)}
        return "int_next" in self._operators or any(
            isinstance(node, typed.Name) and node.target in (INT, UNIV) and node not in harmless
            for node in self._nodes
        )


def _may_read_width(function: Function) -> bool:
    """The functions on `seq` count only up to its length."""
    return not (is_in_library(function.span) and "sequniv" in function.span.source.name)


def _plain_columns(bound: Expr) -> Iterator[Expr]:
    """The parts of a bound in which more integers only allow more."""
    if isinstance(bound, typed.Unary) and bound.op.endswith("_of"):
        yield from _plain_columns(bound.operand)
    elif isinstance(bound, typed.Arrow):
        if bound.right_multiplicity in ("set", "lone"):
            yield from _plain_columns(bound.left)
        if bound.left_multiplicity in ("set", "lone"):
            yield from _plain_columns(bound.right)
    else:
        yield bound
