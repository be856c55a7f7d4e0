"""The Java name and type of each action, relation and atom."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.trace import Atom, State, Tuples, is_internal
from alloy_kernel.java.java_text import Names, lower_first, upper_first
from alloy_kernel.logic.atoms import total_orders
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import INT, UNIV, Expr, Field, Function, Sig, Type
from alloy_kernel.systems.testgen.call_graph import SuitePlan
from alloy_kernel.systems.testgen.renaming import in_order

_CONTAINERS = {"optional": "Optional", "set": "Set", "list": "List"}
_LAST_COLUMN = {"one": "one", "lone": "optional"}  # by multiplicity; any other is a set
_PRIMITIVES = {"Integer": "int", "Long": "long"}


class Member(NamedTuple):
    """A parameter, or the method that gives a relation."""

    name: str
    type: str
    shape: str  # as `AlloyValues.java` reads it


class Method(NamedTuple):
    name: str
    parameters: list[Member]
    is_idle: bool  # it has no parameter, can always be taken, and never changes anything


class Members:
    def __init__(self, plan: SuitePlan) -> None:
        self._plan = plan
        self.is_wide = plan.scopes.bitwidth > 32
        module, names = plan.module, Names()
        self._orders = {each.elements: each for each in total_orders(module)}
        singles = [s.name for s in module.sigs if s.multiplicity == "one" and not s.is_var]
        shorts = Counter(map(_short, singles))
        self._atoms = {f"{s}$0": _short(s) if shorts[_short(s)] == 1 else s for s in singles}
        self.actions = {each: self._method(each, names) for each in plan.actions}
        relations: list[Sig | Field] = [*module.sigs, *module.fields]
        varying = [each for each in relations if each.is_var]
        constant = [each for each in relations if _is_worth_telling(each)]
        self._namesakes = Counter(_word(each) for each in varying)
        self.observers = {each: self._relation(each, names) for each in varying}
        self._namesakes.update(map(_word, constant))  # only now: they rename no observer
        self.constants = {each: self._relation(each, names) for each in constant}

    def atom(self, atom: str) -> str:
        return self._atoms.get(atom, atom)

    def rows(self, relation: Sig | Field, state: State) -> Tuples:
        """Without the column of a `one sig`. An ordered signature is a sequence."""
        if isinstance(relation, Field) and _is_single(relation.sig):
            return frozenset(row[1:] for row in state[relation])
        if isinstance(relation, Sig) and relation in self._orders:
            atoms: list[Atom] = in_order(self._orders[relation], state)
            return frozenset(enumerate(atoms))
        return state[relation]

    def _method(self, action: Function | None, names: Names) -> Method:
        if action is None:
            return Method(names.fresh("otherStep"), [], False)
        graph, own_names, parameters = self._plan.graph, Names(), []
        calls = [each.call for each in graph.every_offer() if each.call.action is action]
        declared = [(each, decl) for decl in action.parameters for each in decl.variables]
        for index, (variable, decl) in enumerate(declared):
            last = _last_column(decl.bound)
            # A call checks no declaration, so `p[x.next]` may pass no atom, or several.
            sizes = {len(call.arguments[index]) for call in calls}
            if variable.type.arity == 1 and last != "set" and sizes - {1}:
                last = "set" if max(sizes) > 1 else "optional"
            name = own_names.fresh(variable.name)
            parameters.append(self._member(name, self._columns(variable.type), last))
        is_idle = not parameters and all(
            any(
                each.call.action is action
                and not each.is_refused
                and [arrival[:2] for arrival in each.arrivals] == [(state, {})]
                for each in offers
            )
            for state, offers in graph.offers.items()
        )
        return Method(names.fresh(lower_first(_short(action.name))), parameters, is_idle)

    def _relation(self, relation: Sig | Field, names: Names) -> Member:
        word = _word(relation)
        if isinstance(relation, Sig):
            last = _LAST_COLUMN.get(relation.multiplicity, "set")
            column = self._column(set(_types_of(relation)))
            if relation in self._orders:
                return self._member(names.fresh(word), ["Integer", column], "list")
            return self._member(names.fresh(word), [column], last)
        if self._namesakes[word] > 1:
            word = _word(relation.sig) + upper_first(relation.name)
        columns = self._columns(relation.type)[_is_single(relation.sig) :]
        return self._member(names.fresh(word), columns, _last_column(relation.bound))

    def _member(self, name: str, columns: list[str], last: str) -> Member:
        keys = columns[: -2 if last == "list" else -1]
        last = "one" if keys and last == "optional" else last
        written = columns[-1] if last == "one" else f"{_CONTAINERS[last]}<{columns[-1]}>"
        for key in reversed(keys):
            written = f"Map<{key}, {written}>"
        return Member(name, _PRIMITIVES.get(written, written), "map " * len(keys) + last)

    def _columns(self, bound: Type) -> list[str]:
        return [self._column(set(sigs)) for sigs in zip(*bound.products, strict=True)]

    def _column(self, sigs: set[Sig]) -> str:
        are_numbers = {INT in (sig, sig.parent) for sig in sigs}
        if UNIV in sigs or len(are_numbers) > 1:
            return "Object"
        return "String" if False in are_numbers else "Long" if self.is_wide else "Integer"


def _last_column(bound: Expr) -> str:
    match bound:
        case typed.Arrow() if bound.right.type.arity > 1:
            return _last_column(bound.right)
        case typed.Arrow():
            return "list" if bound.is_seq else _LAST_COLUMN.get(bound.right_multiplicity, "set")
        case typed.Unary(op="set_of") if bound.type.arity > 1:
            return _last_column(bound.operand)
        case typed.Unary() if bound.type.arity == 1:
            return _LAST_COLUMN.get(bound.op.removesuffix("_of"), "set")
    return "set"


def _types_of(sig: Sig) -> Iterator[Sig]:
    if not sig.subset_of:
        yield sig
    for parent in sig.subset_of:
        yield from _types_of(parent)


def _is_single(sig: Sig) -> bool:
    return sig.multiplicity == "one" and not sig.is_var


def _is_worth_telling(relation: Sig | Field) -> bool:
    """Of what is static, all but the signatures whose one atom is their own name."""
    is_named = isinstance(relation, Sig) and _is_single(relation) and not relation.subset_of
    return not (may_vary(relation) or is_named or is_internal(relation))


def _word(relation: Sig | Field) -> str:
    return lower_first(_short(relation.name))


def _short(name: str) -> str:
    return name.rpartition("/")[2]
