"""IC3 (Bradley, 2011), in the solver process. Each lemma is learnt with its symmetric images.

Frame i over-approximates the states that are reachable within i steps. A lemma at level i is a cube
that frames 1 to i exclude. When no lemma is left at some level, those above it are an invariant.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Generator, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import Literal, NamedTuple

from alloy_kernel.sat.proving.frames import Frames, Orbit
from alloy_kernel.sat.proving.machine import FIRST_LATCH, BitMachine, Cube

_MOST_IMAGES = 20_000


class Conclusion(NamedTuple):
    """The invariant's cubes, or the states of a path to a bad one."""

    kind: Literal["invariant", "path"]
    cubes: list[Cube]


class _Obligation(NamedTuple):
    """A state that leads to a bad one, and is to be shown unreachable within `level` steps."""

    level: int
    order: int
    state: Cube
    successor: _Obligation | None

    def path(self) -> Iterator[Cube]:
        link: _Obligation | None = self
        while link:
            yield link.state
            link = link.successor


class _TooSymmetric(Exception):
    """A lemma has more images than are worth holding."""


class Ic3:
    def __init__(self, machine: BitMachine) -> None:
        self._machine = machine
        self._restart(machine.symmetries)

    def _restart(self, symmetries: list[list[int]]) -> None:
        self._frames = Frames(self._machine)
        self._renamings = [
            {
                sign * (latch + FIRST_LATCH): sign * (image + FIRST_LATCH)
                for latch, image in enumerate(each)
                for sign in (1, -1)
            }
            for each in symmetries
        ]
        self._activity: Counter[int] = Counter()
        self._order = count(0, -1)  # among equals, the newest obligation comes first
        self._search = self._run()

    def advance(self, queries: int) -> Conclusion | None:
        """Goes on for about so many queries."""
        end = self._frames.queries + queries
        try:
            while self._frames.queries < end:
                next(self._search)
        except StopIteration as done:
            conclusion: Conclusion = done.value
            return conclusion
        except _TooSymmetric:
            self._restart([])
        return None

    def _run(self) -> Generator[None, None, Conclusion]:
        frames = self._frames
        if state := frames.bad_state(0):
            return Conclusion("path", [state])
        while True:
            frames.add_level()
            while state := frames.bad_state(frames.top):
                if path := (yield from self._block(state)):
                    return Conclusion("path", path)
            for level in range(1, frames.top + 1):
                for orbit in frames.lemmas(level):
                    yield
                    frames.push(orbit, level)
                if not frames.lemmas(level):
                    return Conclusion("invariant", frames.cubes_above(level))

    def _block(self, bad: Cube) -> Generator[None, None, list[Cube] | None]:
        """Excludes a bad state from the top frame, or else gives a path to it."""
        frames = self._frames
        queue = [_Obligation(frames.top, next(self._order), bad, None)]
        while queue:
            yield
            first = heappop(queue)
            level = first.level
            if not frames.excludes(first.state, level):
                if not (core := frames.blocks(self._ranked(first.state), level)):
                    earlier = _Obligation(level - 1, next(self._order), frames.predecessor(), first)
                    if level == 1 or frames.meets_init(earlier.state):
                        return list(earlier.path())
                    heappush(queue, first)
                    heappush(queue, earlier)
                    continue
                level = self._learn(core, level)
            if level < frames.top:
                heappush(queue, first._replace(level=level + 1))
        return None

    def _learn(self, cube: Cube, level: int) -> int:
        """Adds the cube, made as general as it can be, at as high a level as it holds."""
        frames = self._frames
        needed: set[int] = set()
        for literal in reversed(self._ranked(cube)):
            if literal in cube and len(cube) > 1:
                rest = tuple(each for each in cube if each != literal)
                if smaller := self._inductive_part(rest, level, needed):
                    cube = smaller
                else:
                    needed.add(literal)
        while level <= frames.top and (core := frames.blocks(cube, level + 1)):
            cube, level = core, level + 1
        orbit = self._orbit(cube)
        self._activity.update({literal for image in orbit for literal in image})
        frames.add(orbit, level)
        return level

    def _inductive_part(self, cube: Cube, level: int, needed: set[int]) -> Cube | None:
        """A subcube with the `needed` literals that is blocked at this level, if one is found."""
        frames = self._frames
        while cube and not frames.meets_init(cube):
            if core := frames.blocks(cube, level):
                return core
            held = set(frames.predecessor())  # a blocked subcube must take this state in too
            if not needed.intersection(cube) <= held:
                return None
            cube = tuple(literal for literal in cube if literal in held)
        return None

    def _ranked(self, cube: Cube) -> Cube:
        """First the literals that lemmas have needed, and a true latch before a false one."""
        activity = self._activity.get
        return tuple(sorted(cube, key=lambda literal: (-activity(literal, 0), literal < 0)))

    def _orbit(self, cube: Cube) -> Orbit:
        images = [tuple(sorted(cube))]
        known = set(images)
        for image in images:  # grows on the way
            for renaming in self._renamings:
                if (other := tuple(sorted(map(renaming.__getitem__, image)))) not in known:
                    known.add(other)
                    images.append(other)
            if len(images) > _MOST_IMAGES:
                raise _TooSymmetric
        return images
