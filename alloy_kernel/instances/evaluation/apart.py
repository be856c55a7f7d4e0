"""Lets a time limit or Stop end work whose native calls each may take seconds."""

from collections.abc import Callable
from threading import Event, Thread
from typing import TypeVar

from alloy_kernel.instances.evaluation.world import World

T = TypeVar("T")

_PATIENCE = 0.05  # seconds


class Abandoned(Exception):
    """Nothing waits for this work any more."""


class Apart:
    """Works in another thread. The caller's waits, and so is free to hear an interrupt."""

    def __init__(self) -> None:
        self._is_abandoned = False

    def check(self) -> None:
        """For the work to call between its native calls."""
        if self._is_abandoned:
            raise Abandoned

    def run(self, world: World, work: Callable[[], T]) -> T:
        tick, done = world.tick, Event()
        values: list[T] = []
        errors: list[BaseException] = []

        def own_tick() -> None:
            self.check()
            if tick and world.counts_ticks:
                tick()

        def finish() -> None:
            try:
                values.append(work())
            except BaseException as error:
                errors.append(error)
            done.set()

        world.tick = own_tick
        try:
            # No daemon: a native call that returned while Python shuts down would crash it.
            Thread(target=finish, daemon=False, name="alloy diagrams").start()
            while not done.wait(_PATIENCE):
                if tick and not world.counts_ticks:
                    tick()
        except BaseException:
            self._is_abandoned = True
            done.wait(_PATIENCE)  # unless it is in a native call, it leaves the world now
            raise
        finally:
            world.tick = tick
        if errors:
            raise errors.pop()
        return values[0]
