"""Lists a tableau's states, to show that no cycle is fair. It suits counters better than IC3."""

from collections.abc import Generator, Sequence
from functools import reduce
from operator import or_

from alloy_kernel.logic.problem import Problem
from alloy_kernel.logic.terms import Term
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.solving.enumeration import Enumeration
from alloy_kernel.sat.solving.lanes import Valuation
from alloy_kernel.sat.solving.question import Question
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.systems.proofs.attempt import Target
from alloy_kernel.systems.proofs.tableau import Tableau

_MOST_STATES = 20_000
_MOST_SUCCESSORS = 300
_BATCH = 100

Step = tuple[Valuation, Valuation]


def has_no_fair_cycle(
    problem: Problem, formulas: Sequence[Term], start: Target, watch: Watch
) -> Generator[float, None, bool]:
    """False if there is one, or if the states are too many. `start` may add initial conditions."""
    circuit = Circuit(watch)
    tableau = Tableau(problem, formulas, circuit, is_plain=True)
    latches = tableau.latches()
    start(tableau, latches)
    now, following = ([pair[time] for pair in latches.values()] for time in (0, 1))
    state = [*tableau.state, *tableau.universe.axioms]
    marks = [circuit.all([*tableau.settled, *tableau.awaited.values()]), *tableau.fair.values()]
    first = Question(circuit, [*state, *tableau.init], [], now)
    step = Question(circuit, [*state, *tableau.step], now, [*following, *marks])
    [states] = Enumeration(watch).solutions(first, [()], _MOST_SUCCESSORS + 1)
    known, done, most = set(states), 0, len(states)
    met: dict[Step, int] = {}  # the steps that may repeat for ever, with a bit for each mark
    while done < len(states):
        if most > _MOST_SUCCESSORS or len(states) > _MOST_STATES:
            return False
        watch.stop()
        enumeration, steps, end = Enumeration(watch), 0, done + _BATCH
        while batch := states[done:end]:
            found = enumeration.solutions(step, batch, _MOST_SUCCESSORS + 1)
            for source, solutions in zip(batch, found, strict=True):
                most, steps = max(most, len(solutions)), steps + len(solutions)
                for solution in solutions:
                    target = tuple(place for place in solution if place < len(now))
                    bits = sum(1 << place - len(now) for place in solution[len(target) :])
                    if bits & 1:
                        met[source, target] = met.get((source, target), 0) | bits
                    if target not in known:
                        known.add(target)
                        states.append(target)
            done += len(batch)
        watch.spend(steps)
        yield len(circuit.gates) / 100 + steps * (0.05 + len(circuit.gates) / 10_000)
    return most <= _MOST_SUCCESSORS and not _is_any_fair(met, (1 << len(marks)) - 1)


def _is_any_fair(met: dict[Step, int], every_mark: int) -> bool:
    """Whether some strongly connected component has a step for each mark."""
    import networkx

    graph = networkx.DiGraph(list(met))
    return any(
        reduce(or_, map(met.__getitem__, graph.subgraph(component).edges), 0) == every_mark
        for component in networkx.strongly_connected_components(graph)
    )
