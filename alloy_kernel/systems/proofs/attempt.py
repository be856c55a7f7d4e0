"""One question for IC3 about a problem, and the check of its answer."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from typing import NamedTuple

from alloy_kernel.diagnostics import EngineBug
from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.proving.machine import FIRST_LATCH, BitMachine, Cube
from alloy_kernel.sat.proving.prover import Prover
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.symmetry import swaps
from alloy_kernel.systems.proofs.tableau import Key, Tableau

_FIRST_QUERIES, _MOST_QUERIES = 200, 2_000

Path = list[set[Key]]  # the true variables of each state
Latches = dict[Key, tuple[int, int]]
# Gives the literal for a bad state. It may add latches, and rules to the tableau.
Target = Callable[[Tableau, Latches], int]


class Built(NamedTuple):
    machine: BitMachine
    keys: list[Key]


def all_awaited(tableau: Tableau, _: Latches) -> int:
    """Every trace comes to a state in which all that it awaits just once has happened."""
    return tableau.universe.algebra.circuit.all(tableau.awaited.values())


def fair_loop(tableau: Tableau, latches: Latches) -> int:
    """Liveness as safety (Biere, Artho and Schuppan): guess a state, and come back to it fairly."""
    circuit = tableau.universe.algebra.circuit
    both, either = circuit.both, circuit.either
    same = [all_awaited(tableau, latches)]
    for key, (now, following) in list(latches.items()):
        if now != following and key not in tableau.awaited:
            saved = circuit.input()
            latches[key._replace(owner=("saved", key.owner))] = saved, saved
            same.append(circuit.iff(now, saved))
    is_at_saved = circuit.all(same)
    in_loop, stays = latches[Key("in loop", ())] = circuit.input(), circuit.input()
    tableau.init.append(-in_loop)
    tableau.step += [either(-stays, either(in_loop, is_at_saved)), either(-in_loop, stays)]
    tableau.step += (either(-stays, x) for x in [*tableau.settled, *tableau.awaited.values()])
    closed = [in_loop, is_at_saved]
    for key, is_met in tableau.fair.items():
        seen, following = circuit.inputs(2)
        latches[key._replace(owner=("seen", key.owner))] = seen, following
        tableau.init.append(-seen)
        tableau.step += [
            either(-following, both(stays, either(seen, is_met))),
            either(-seen, following),
        ]
        closed.append(seen)
    return circuit.all(closed)


def build(
    problem: Problem, formulas: Sequence[Term], target: Target, watch: Watch, is_plain: bool = False
) -> Built:
    circuit = Circuit(watch)
    tableau = Tableau(problem, formulas, circuit, is_plain)
    latches = tableau.latches()
    bad = target(tableau, latches)
    latches.setdefault(
        Key("spare", ()), (circuit.input(),) * 2
    )  # so that no state is an empty cube
    state = [*tableau.state, *tableau.universe.axioms]
    symmetries = [] if is_plain else _symmetries(problem, list(latches))
    machine = BitMachine(
        circuit.gates, [*latches.values()], state, tableau.init, tableau.step, bad, symmetries
    )
    return Built(machine, list(latches))


def _symmetries(problem: Problem, keys: list[Key]) -> list[list[int]]:
    places = {key: place for place, key in enumerate(keys)}
    permutations = [
        [
            places.get(key._replace(atoms=(*map(swap.get, key.atoms, key.atoms),)), -1)
            for key in keys
        ]
        for swap in (swaps(problem.interchangeable) if SWITCHES.learns_images else ())
    ]
    return [each for each in permutations if -1 not in each]


def reach(
    problem: Problem, formulas: Sequence[Term], target: Target, watch: Watch
) -> Generator[float, None, Path | None]:
    """A path to a state of the target, or None once it is proved and checked that there is none.

    It yields the cost of each slice of its work, as an `Engine` does.
    """
    machine, keys = build(problem, formulas, target, watch)
    with closing(Prover(machine, watch)) as prover:
        queries = _FIRST_QUERIES
        yield len(machine.gates) / 100
        while not prover.advance(queries):
            yield queries / 12 * (1 + len(machine.gates) / 10_000)
            queries = min(2 * queries, _MOST_QUERIES)
        if prover.invariant is None:
            return [{keys[x - FIRST_LATCH] for x in state if x > 0} for state in prover.path or ()]
        plain = build(problem, formulas, target, watch, is_plain=True)
        if flaw := prover.flaw_of(plain.machine, _moved(prover.invariant, keys, plain.keys)):
            raise EngineBug(f"The invariant for `{problem.command.label}` is no proof: {flaw}.")
        return None


def completed(search: Generator[float, None, Path | None]) -> Path | None:
    """Runs a search of `reach` to its end."""
    try:
        while True:
            next(search)
    except StopIteration as end:
        path: Path | None = end.value
        return path


def _moved(cubes: list[Cube], keys: list[Key], others: list[Key]) -> list[Cube]:
    """The same cubes, over the latches of another translation."""
    places = {key: place for place, key in enumerate(others, FIRST_LATCH)}
    renamed = {
        sign * place: sign * places[key]
        for place, key in enumerate(keys, FIRST_LATCH)
        if key in places
        for sign in (1, -1)
    }
    try:
        return [tuple(map(renamed.__getitem__, cube)) for cube in cubes]
    except KeyError:
        raise EngineBug("An invariant speaks of a variable that the model lacks.") from None
