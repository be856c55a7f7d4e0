"""The calls that the model forbids in a state, and that an implementation must therefore refuse."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import product

from alloy_kernel.diagnostics import Span
from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.instances.trace import Scopes, State, Tuples
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import INT, STRING, UNIV, Decl, Function, Sig, Var
from alloy_kernel.systems.actions import Action
from alloy_kernel.systems.testgen.action_parts import ActionReader, FalseGuard, as_tuples
from alloy_kernel.systems.testgen.call_graph import DriverCall
from alloy_kernel.systems.testgen.class_search import tuples_rank
from alloy_kernel.systems.testgen.renaming import kind_of

_MOST_TUPLES_IN_SUBSETS = 4


class Refusals:
    """`allowed` has the calls of every state. They show which arguments the step ever passes."""

    def __init__(
        self,
        actions: Sequence[Action],
        reader: ActionReader,
        scopes: Scopes,
        allowed: Iterable[DriverCall],
    ) -> None:
        self._reader, self._scopes = reader, scopes
        self._sites: dict[Function, list[Action]] = {}
        for action in actions:
            self._sites.setdefault(action.call.function, []).append(action)
        self._passed: dict[Var, set[Tuples]] = {v: set() for f in self._sites for v in f.variables}
        for action_taken, arguments in allowed:
            variables = action_taken.variables if action_taken else []
            for variable, value in zip(variables, arguments, strict=True):
                self._passed[variable].add(value)
        self.unguarded = 0

    def in_state(
        self, now: Evaluator, state: State, allowed: Collection[DriverCall]
    ) -> Iterator[tuple[DriverCall, Span]]:
        """Each with what forbids it: a guard of the action, or where the step calls it."""
        for function, sites in self._sites.items():
            passed = [self._reader.passed(now, each.taken) for each in sites]
            domains = [
                sorted(self._values(state, decl, variable), key=lambda each: tuples_rank([each]))
                for decl in function.parameters
                for variable in decl.variables
            ]
            for arguments in product(*domains):
                call = DriverCall(function, arguments)
                if call in allowed:
                    continue
                try:
                    self._reader.lines(now, function, arguments)
                except FalseGuard as guard:
                    yield call, guard.span
                    continue
                if any(each is None or arguments in each for each in passed):
                    self.unguarded += 1
                elif all(map(self._is_ever_passed, function.variables, arguments)):
                    yield call, sites[0].call.span

    def _is_ever_passed(self, variable: Var, value: Tuples) -> bool:
        """`put[1] or put[2]` picks examples of a number, and does not forbid the others."""
        return value in self._passed[variable] or all(kind_of(a) for row in value for a in row)

    def _values(self, state: State, decl: Decl, variable: Var) -> set[Tuples]:
        atoms = self._atoms(state, decl, variable)
        if decl.is_first_order:
            return {frozenset([row]) for row in atoms}
        present = {row[0] for sig, rows in state.items() if isinstance(sig, Sig) for row in rows}
        values = {
            value
            for value in self._passed[variable]
            if all(atom in present or not kind_of(atom) for row in value for atom in row)
        }
        bound = decl.bound
        if isinstance(bound, typed.Unary) and len(atoms) <= _MOST_TUPLES_IN_SUBSETS:
            subsets: list[Tuples] = [frozenset()]
            for row in atoms:
                subsets += [each | {row} for each in subsets]
            least, most = bound.op == "some_of", 1 if bound.op == "lone_of" else len(atoms)
            values.update(each for each in subsets if least <= len(each) <= most)
        return values

    def _atoms(self, state: State, decl: Decl, variable: Var) -> Tuples:
        """Those of a parameter's type. Its numbers are those passed, and the ones next to them."""
        if variable.type.arity > 1:
            return frozenset()
        match decl.bound:
            case typed.Unary(operand=typed.Name(target=Sig(is_var=False, is_builtin=False) as sig)):
                return state[sig]
        passed = {row for value in self._passed[variable] for row in value}
        atoms = {row for row in passed if not kind_of(row[0])}
        for (sig,) in variable.type.products:
            if INT in (sig, sig.parent):
                numbers = [0, *(row[0] for row in passed if isinstance(row[0], int))]
                near = {*numbers, min(numbers) - 1, max(numbers) + 1}
                atoms.update((each,) for each in near if each in self._scopes.integers)
            elif sig is STRING:
                atoms.update(*map(as_tuples, self._scopes.strings))
            elif sig is UNIV:
                atoms.update(passed & {row for rows in state.values() for row in rows})
            else:
                atoms.update(state.get(sig, ()))
        return frozenset(atoms)
