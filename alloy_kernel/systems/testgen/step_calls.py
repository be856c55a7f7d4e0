"""Which of a driver's calls a step from one state to another can be."""

from dataclasses import replace

from alloy_kernel.instances.evaluator import Evaluator
from alloy_kernel.search.rewriting import conjunction, inlined, negation
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import FORMULA, Expr, Function, nodes_of
from alloy_kernel.systems.actions import Action, calls_at, machine_actions, only_calls
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.testgen.action_parts import as_tuples
from alloy_kernel.systems.testgen.call_graph import DriverCall

OTHER_STEP = DriverCall(None)


class StepCalls:
    def __init__(self, machine: Machine) -> None:
        step = machine.step
        found = _opened(machine, machine_actions(machine.module, step))
        whole = _whole_step(machine)
        if whole and len(found) == 1 and _is_helper(found[0], whole[0].call.function):
            found = []
        self.actions = found or whole
        self.functions = list(dict.fromkeys(each.call.function for each in self.actions))
        self._sites = {each.call for each in self.actions}
        self._rest = self._without_actions(step.body) if found or not self.actions else None

    def named(self, evaluator: Evaluator, position: int = 0) -> list[DriverCall]:
        """Those with an argument that has no value are left out: no driver could be given it."""
        calls = []
        for action in self.actions:
            for call in calls_at(evaluator, [action], position):
                known = tuple(as_tuples(value) for _, value in call.values if value is not None)
                if len(known) == len(call.values):
                    calls.append(DriverCall(action.call.function, known))
        return list(dict.fromkeys(calls))

    def fits_the_rest(self, evaluator: Evaluator) -> bool:
        """Whether the step fits a branch that calls no action."""
        return self._rest is not None and evaluator.value(self._rest) is True

    def _without_actions(self, node: Expr) -> Expr:
        without = self._without_actions
        if node in self._sites:
            return negation(conjunction(node.span, []))
        if self._sites.isdisjoint(nodes_of([node])):
            return node
        match node:
            case typed.Nary():
                return replace(node, operands=tuple(map(without, node.operands)))
            case typed.Conditional():
                return replace(node, then=without(node.then), otherwise=without(node.otherwise))
            case typed.Quantified() | typed.Let():
                return replace(node, body=without(node.body))
            case typed.Call():
                return without(inlined(node))
        return node


def _opened(machine: Machine, actions: list[Action]) -> list[Action]:
    """If the only one is `step { some k: Key | put[k] }`, a driver needs `put` and its argument."""
    if len(actions) == 1 and not (function := actions[0].call.function).parameters:
        inner = machine_actions(machine.module, replace(machine.step, body=function.body))
        if len(inner) == 1 and _has_picked_arguments(inner[0]):
            return inner
    return actions


def _is_helper(sole: Action, step: Function) -> bool:
    """As `keep` is in `step { n' = n.plus[1] and keep }`, where the step does the work."""
    return not only_calls(step.body) and bool(step.parameters or not _has_picked_arguments(sole))


def _has_picked_arguments(action: Action) -> bool:
    """Whether the call has arguments, and a `some` around it."""
    node = action.taken
    while node is not action.call and not isinstance(node, typed.Quantified):
        *_, node = typed.children(node)
    return node is not action.call and bool(action.call.arguments)


def _whole_step(machine: Machine) -> list[Action]:
    """A step that is given by its name, and chooses among no predicates, is the one action."""
    step = machine.step
    for function in machine.module.functions:
        if function.body in (step.body, *typed.children(step.body)):
            names = (typed.Name(each.span, each.type, each) for each in function.variables)
            call = typed.Call(step.span, FORMULA, function, tuple(names))
            some = typed.Quantified(step.span, FORMULA, "some", function.parameters, call)
            return [Action(call, some if function.parameters else call)]
    return []
