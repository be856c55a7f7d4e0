"""Decides "for every set" by counterexample-guided refinement, without listing the sets.

Such a claim is an input of the circuit. If it is false, a witness must break its body. If a model
has it true, a second solver looks for a set that breaks the body in that model. The claim must hold
for that set from then on, and the first solver is asked again. Claims in a body are treated alike.

A set that is a function of the model, such as a complement, would take a round for each of its
values. So a tuple is given as a literal that it has agreed with in every round, if there is one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import permutations

from alloy_kernel.logic.switches import SWITCHES
from alloy_kernel.sat.circuit import Circuit
from alloy_kernel.sat.gates import ALL, FALSE, INPUT, TRUE
from alloy_kernel.sat.matrix import Cells
from alloy_kernel.sat.solving.solver import SatAnswer, Solver

_CONFLICTS_PER_ROUND = 10  # what a round counts as, where conflicts are limited


@dataclass(eq=False)
class _Claim:
    domain: Cells
    body_for: Callable[[Cells], int]
    witness: Cells
    body: int  # for the witness
    context: set[int] | None = None  # the inputs that decide it
    upheld: set[frozenset[int]] = field(default_factory=set)  # by those of them that were true
    mirrors: dict[int, list[int]] = field(default_factory=dict)  # for each input of the witness


@dataclass
class _Side:
    """A solver, and what it has been told about the claims."""

    solver: Solver
    witnessed: set[int] = field(default_factory=set)
    cases: dict[int, dict[tuple[tuple[int, int], ...], int]] = field(default_factory=dict)


class Refiner:
    def __init__(self, circuit: Circuit, solver: Solver) -> None:
        self._circuit = circuit
        self._main = _Side(solver)
        self._claims: dict[int, _Claim] = {}
        self._required: list[int] = []
        self._above: set[int] = set()  # the claims, and the gates that read one
        self._scanned = 0

    @cached_property
    def _verifier(self) -> _Side:
        return _Side(Solver(self._circuit))

    def claim(self, domain: Cells, body_for: Callable[[Cells], int]) -> int:
        """The literal for "the body holds for each subset of the domain's tuples"."""
        witness = dict(zip(domain, self._circuit.inputs(len(domain)), strict=True))
        claim = _Claim(domain, body_for, witness, body_for(witness))
        literal = self._circuit.input()
        self._claims[literal] = claim
        self._above.add(literal)
        return literal

    def note_required(self, literals: Iterable[int]) -> None:
        if self._claims:
            self._required += literals

    def solve(
        self, ask: Callable[[], SatAnswer], assumptions: Sequence[int], conflicts: int | None
    ) -> SatAnswer:
        """What `ask` answers once no claim that it relies on is wrong."""
        if not self._claims:
            return ask()
        return self._refined(self._main, ask, [*self._required, *assumptions], conflicts)

    def _refined(
        self, side: _Side, ask: Callable[[], SatAnswer], roots: list[int], conflicts: int | None
    ) -> SatAnswer:
        rounds = 0
        while not conflicts or rounds * _CONFLICTS_PER_ROUND <= conflicts:
            rounds += 1
            relied_on = self._relied_on(side, roots)
            answer = ask()
            if not answer.outcome:
                return answer
            model, is_wrong = set(answer.literals), False
            for literal in filter(model.__contains__, relied_on):
                breach = self._breach(self._claims[literal], model, conflicts)
                if breach.outcome is None:
                    return breach
                if breach.outcome:
                    self._add_case(side, literal, model, set(breach.literals))
                    is_wrong = True
            if not is_wrong:
                return answer
        return SatAnswer(None, [])

    def _relied_on(self, side: _Side, roots: list[int]) -> list[int]:
        """The claims whose truth helps the roots. Each whose falsity does gets its witness."""
        gates, above = self._circuit.gates, self._above
        for index in self._circuit.watch.paced(range(self._scanned, len(gates))):
            if not above.isdisjoint(map(abs, gates[index])):
                above.add(index)
        self._scanned = len(gates)
        relied_on, seen, pending = [], set(), list(roots)
        while pending:
            literal = pending.pop()
            if abs(literal) not in above or literal in seen:
                continue
            seen.add(literal)
            claim = self._claims.get(abs(literal))
            if claim is None:
                wires = gates[abs(literal)][1:]
                pending += wires if literal > 0 else [-wire for wire in wires]
            elif literal > 0:
                relied_on.append(literal)
                pending += side.cases.get(literal, {}).values()
            else:
                if literal not in side.witnessed:
                    side.witnessed.add(literal)
                    side.solver.require([self._circuit.either(-literal, -claim.body)])
                pending.append(-claim.body)
        return relied_on

    def _breach(self, claim: _Claim, model: set[int], conflicts: int | None) -> SatAnswer:
        """Whether some set breaks the claim, where the inputs that it reads are as in the model."""
        context = self._context(claim)
        true = frozenset(context & model)
        if true in claim.upheld:
            return SatAnswer(False, [])
        fixed = [*(x if x in true else -x for x in sorted(context)), -claim.body]
        ask = partial(self._verifier.solver.solve, fixed, conflicts)
        self._circuit.watch.spend(len(fixed))
        answer = self._refined(self._verifier, ask, [-claim.body], conflicts)
        if answer.outcome is False:
            claim.upheld.add(true)
        return answer

    def _add_case(self, side: _Side, literal: int, model: set[int], breach: set[int]) -> None:
        claim, cases = self._claims[literal], side.cases.setdefault(literal, {})
        holds, cells = self._circuit.valuation(model), {}
        for index, x in claim.witness.items():
            is_in = x in breach
            mirrors = claim.mirrors[x] = [y for y in claim.mirrors.get(x, ()) if holds(y) == is_in]
            # Less the tuples that the domain lacks, the set is a case for smaller models too.
            if (cell := mirrors[0] if mirrors else TRUE if is_in else FALSE) != FALSE:
                cells[index] = self._circuit.both(cell, claim.domain[index])
        if (key := tuple(cells.items())) not in cases:  # else a claim within that case is wrong
            cases[key] = claim.body_for(cells)
            side.solver.require([self._circuit.either(-literal, cases[key])])

    def _context(self, claim: _Claim) -> set[int]:
        if claim.context is None:
            gates, cone = self._circuit.gates, self._circuit.cone([claim.body])
            inputs = {index for index in cone if gates[index][0] == INPUT}
            for inner in inputs & self._claims.keys():
                inputs = inputs - {inner} | self._context(self._claims[inner])
            context = inputs.difference(claim.witness.values())
            if SWITCHES.mirrors_witnesses:
                self._find_mirrors(claim, cone, context)
            claim.context = context
        return claim.context

    def _find_mirrors(self, claim: _Claim, cone: list[int], context: set[int]) -> None:
        """For each tuple, the literals of the context that the body pairs it with."""
        claim.mirrors.clear()  # of a try that was stopped
        known, own = set(context), set(claim.witness.values())
        for index in self._circuit.watch.paced(cone):
            kind, *wires = self._circuit.gates[index]
            if kind != INPUT and known.issuperset(map(abs, wires)):
                known.add(index)
            elif kind != ALL or len(wires) == 2:
                for pair in zip(wires[::2], wires[1::2], strict=True):
                    for x, y in permutations(map(abs, pair)):
                        if x in own and y in known and y != TRUE:
                            claim.mirrors.setdefault(x, []).extend((y, -y))
