"""The predicates among which a temporal model's step chooses, and which of them a trace takes."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache

from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluator import Evaluator, Value
from alloy_kernel.instances.trace import Atom, Trace, Tuples
from alloy_kernel.search.rewriting import (
    conjunction,
    existential,
    inlined,
    negation,
    spelled,
    temporal,
)
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import (
    FORMULA,
    Claim,
    Command,
    Expr,
    Function,
    Module,
    children,
    unwrapped,
)

_ONE_STEP = frozenset(["'", "after"])
_MANY_STEPS = frozenset(["always", "eventually", "until", "releases"])

# An atom or a number, for a parameter that takes one. Otherwise its tuples, or None if it has no
# value, as after a division by zero.
Argument = Atom | Tuples | None


@dataclass(frozen=True, eq=False)
class Action:
    """One branch of the step. `taken` says that some step of a trace goes this way.

    It is `call` under the quantifiers, `let`s and guards that lead to it, and one `eventually`.
    """

    call: typed.Call
    taken: Expr


@dataclass(frozen=True)
class ActionCall:
    """An action with the values of its parameters, such as `put[Key$0]`."""

    name: str
    values: tuple[tuple[str, Argument], ...]  # by parameter

    @property
    def arguments(self) -> dict[str, Argument]:
        return dict(self.values)

    def __str__(self) -> str:
        spellings = (
            each if isinstance(each, str) else spelled(each) for each in self.arguments.values()
        )
        return f"{self.name}[{', '.join(spellings)}]" if self.values else self.name


def machine_actions(module: Module, step: Claim) -> list[Action]:
    """The actions of a step that is given apart from the facts."""
    return find_actions(replace(module, facts=[temporal("always", step)]))


def find_actions(module: Module, command: Command | None = None) -> list[Action]:
    """Looks in the facts, in what a run asks for, and in a check's premises."""
    finder = _Finder()
    steps = [actions for fact in module.facts for actions in finder.steps(fact.body)]
    if command:
        assumed = [command.formula] if command.kind == "run" else _premises(command.formula)
        for actions in finder.steps(conjunction(command.span, assumed)):
            steps.append(_under(lambda f: conjunction(command.span, [*assumed, f]), actions))
    steps = [actions for actions in steps if actions]
    choices = [action for actions in steps if len(actions) > 1 for action in actions]
    return choices or (steps[0] if len(steps) == 1 else [])


def step_actions(trace: Trace, command: Command | None = None) -> list[list[ActionCall]]:
    """For each state, the calls that the step out of it satisfies, such as `read[Proc$0]`."""
    if trace.recording:
        return list(map(trace.recording.calls, range(len(trace.states) - 1)))
    actions = find_actions(trace.module, command) if trace.scopes.steps else []
    evaluator = Evaluator(trace)
    actions = [action for action in actions if evaluator.value(action.taken)]
    return [calls_at(evaluator, actions, step) for step in range(len(trace.states))]


def path_actions(path: Trace, command: Command) -> list[list[ActionCall]]:
    """The same for a path, whose last state has no step."""
    actions, evaluator = find_actions(path.module, command), Evaluator(path)
    return [calls_at(evaluator, actions, step) for step in range(len(path.states) - 1)]


def calls_at(evaluator: Evaluator, actions: list[Action], step: int) -> list[ActionCall]:
    """The calls that the step out of one state satisfies."""
    calls = (
        call
        for action in actions
        for call in sorted(_calls(evaluator, action.taken, {}, 0, step), key=str)
    )
    return list(dict.fromkeys(calls))


def _premises(assertion: Expr) -> list[Expr]:
    match node := unwrapped(assertion):
        case typed.Binary(op="implies"):
            return [node.left, *_premises(node.right)]
        case typed.Quantified(op="all") | typed.Let():
            return [existential(node, premise) for premise in _premises(node.body)]
        case typed.Call():
            return _premises(inlined(node))
    return []


def _under(wrap: Callable[[Expr], Expr], actions: list[Action]) -> list[Action]:
    return [Action(action.call, wrap(action.taken)) for action in actions]


def _behind(guards: list[Expr], actions: list[Action]) -> list[Action]:
    if not guards:
        return actions
    return _under(lambda taken: conjunction(taken.span, [*guards, taken]), actions)


def only_calls(formula: Expr) -> bool:
    """Whether it changes nothing itself, but only picks a predicate to call."""
    return _Finder().delegates(formula)


class _Finder:
    def __init__(self) -> None:
        self._entered: set[Function] = set()
        self._operators = cache(self._operators_of)

    def steps(self, formula: Expr, always: bool = False) -> Iterator[list[Action]]:
        """The actions of each conjunct that an assumed formula holds every step to."""
        match node := unwrapped(formula):
            case _ if not self._operators(node) & _ONE_STEP:
                return
            case typed.Nary(op="and"):
                for operand in node.operands:
                    # In `some t | t in Ready and (a[t] or b[t])`, the rest says which `t` may act.
                    rest = (each for each in node.operands if always and each is not operand)
                    guards = [each for each in rest if not self._operators(each) & _MANY_STEPS]
                    for actions in self.steps(operand, always):
                        yield _behind(guards, actions)
            case typed.Unary(op="always") if not always:
                for actions in self.steps(node.operand, always=True):
                    yield _under(
                        lambda f: typed.Unary(node.span, FORMULA, "eventually", f), actions
                    )
            case typed.Unary(op="after") if not always:
                for actions in self.steps(node.operand):
                    yield _under(lambda later: replace(node, operand=later), actions)
            case typed.Quantified(op="all" | "some") | typed.Let():
                for actions in self.steps(node.body, always):
                    yield _under(lambda body: existential(node, body), actions)
            case typed.Call() if node.function not in self._entered:
                self._entered.add(node.function)
                inner = list(self.steps(inlined(node), always))
                self._entered.remove(node.function)
                is_choice = any(len(actions) > 1 for actions in inner)
                yield from inner if is_choice or not always else [self._branches(node)]
            case _ if always:
                yield self._branches(node)

    def _branches(self, formula: Expr) -> list[Action]:
        match node := unwrapped(formula):
            case typed.Nary(op="or"):
                return [action for operand in node.operands for action in self._branches(operand)]
            case typed.Conditional():
                then = conjunction(node.span, [node.condition, node.then])
                other = conjunction(node.span, [negation(node.condition), node.otherwise])
                return self._branches(then) + self._branches(other)
            case typed.Quantified(op="some" | "one") | typed.Let():
                return _under(lambda body: existential(node, body), self._branches(node.body))
            case typed.Nary(op="and"):
                return self._guarded(node)
            case typed.Call() if self._is_step(node) and node.function not in self._entered:
                self._entered.add(node.function)
                inner = self._branches(inlined(node)) if self.delegates(node.function.body) else []
                self._entered.remove(node.function)
                return inner if len(inner) > 1 else [Action(node, node)]
        return []

    def _guarded(self, node: typed.Nary) -> list[Action]:
        """The actions of the conjunct that has most, with the other conjuncts as their guard."""
        found = [self._branches(operand) for operand in node.operands]
        actions = max(found, key=len, default=[])
        guards = [
            part for part, its in zip(node.operands, found, strict=True) if its is not actions
        ]
        return _behind(guards, actions)

    def delegates(self, formula: Expr) -> bool:
        """Whether a predicate's body changes nothing itself, but only picks another to call."""
        match node := unwrapped(formula):
            case typed.Nary(op="or"):
                return all(map(self.delegates, node.operands))
            case typed.Nary(op="and"):
                moving = [operand for operand in node.operands if self._is_step(operand)]
                return len(moving) == 1 and self.delegates(moving[0])
            case typed.Quantified(op="some" | "one") | typed.Let():
                return self.delegates(node.body)
        return isinstance(node, typed.Call)

    def _is_step(self, node: Expr) -> bool:
        operators = self._operators(node)
        return bool(operators & _ONE_STEP) and not operators & _MANY_STEPS

    def _operators_of(self, node: Expr) -> frozenset[str]:
        """The operators about the future in a node and in all that it calls."""
        own = {node.op} if isinstance(node, typed.Unary | typed.Binary) else set()
        below = [self._operators(child) for child in children(node)]
        if isinstance(node, typed.Call) and node.function not in self._entered:
            self._entered.add(node.function)
            below.append(self._operators(node.function.body))
            self._entered.remove(node.function)
        return (_ONE_STEP | _MANY_STEPS).intersection(own).union(*below)


def _calls(
    evaluator: Evaluator, taken: Expr, bindings: Bindings, position: int, step: int
) -> Iterator[ActionCall]:
    """Each way in which an action's formula holds, with its `eventually` fixed at `step`."""
    match taken:
        case typed.Unary():
            yield from _calls(evaluator, taken.operand, bindings, step, step)
        case typed.Quantified():
            for inner in evaluator.each_binding(taken, bindings, position):
                yield from _calls(evaluator, taken.body, inner, position, step)
        case typed.Let():
            inner = evaluator.substitute([taken.variable], [taken.value], bindings)
            yield from _calls(evaluator, taken.body, inner, position, step)
        case typed.Nary():
            if all(evaluator.value(guard, bindings, position) for guard in taken.operands[:-1]):
                yield from _calls(evaluator, taken.operands[-1], bindings, position, step)
        case typed.Call() if evaluator.value(taken, bindings, position):
            values = (evaluator.value(each, bindings, position) for each in taken.arguments)
            yield call_of(taken.function, values)


def call_of(function: Function, values: Iterable[Value | None]) -> ActionCall:
    parameters = [(each, decl) for decl in function.parameters for each in decl.variables]
    named = (
        (parameter.name, _argument(decl, value))
        for (parameter, decl), value in zip(parameters, values, strict=True)
    )
    return ActionCall(function.name, tuple(named))


def _argument(decl: typed.Decl, value: Value | None) -> Argument:
    if isinstance(value, frozenset) and decl.is_first_order and len(value) == 1:
        [(atom,)] = value
        return atom
    return value
