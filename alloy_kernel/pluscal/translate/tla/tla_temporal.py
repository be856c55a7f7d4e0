"""Translates temporal properties. As in TLC, a quantifier around one ranges over a constant set."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, unsupported
from alloy_kernel.pluscal.translate.tla.tla_binders import parts_of
from alloy_kernel.pluscal.translate.tla.tla_expressions import TlaTranslator
from alloy_kernel.pluscal.translate.translation_context import Closure, Env
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import in_order
from alloy_kernel.pluscal.translate.values.scalars import connected, equality, negation
from alloy_kernel.pluscal.translate.values.tla_value import (
    Check,
    TlaValue,
    constant,
    formula,
    merged,
    only_if,
)

_TEMPORAL = ("[]", "<>", "~>", "WF", "SF")
_ANY_LENGTH = 1 << 16

_ANY = alloy.IDENTITY["and"].text


class Duty(NamedTuple):
    """A conjunct of a property. The usual kinds say what breaks them, in a graph of states.

    A "state" or a "step" is broken by one that meets `trigger`. A "run" is broken by one that comes
    to `trigger`, stays in `within` from there on, and is in `again` again and again.
    """

    formula: str
    kind: Literal["state", "step", "run", "other"] = "other"
    trigger: str = _ANY
    within: str = _ANY
    again: str = _ANY
    at_start: bool = False  # the trigger counts only in a first state
    check: Check | None = None  # if the duty is only that an action has a value

    @property
    def is_safety(self) -> bool:
        return self.kind in ("state", "step")

    @property
    def marks(self) -> tuple[str, str, str]:
        return self.trigger, self.within, self.again


class Temporal:
    def __init__(self, expressions: TlaTranslator) -> None:
        self._expressions = expressions
        self.checks: list[Check] = []  # of the parts that read one state; each state must pass them
        self.action_duties: list[Duty] = []  # the same for actions and steps

    def is_temporal(self, node: AstNode, scope: Env) -> bool:
        pending, seen = [(node, scope)], set()
        while pending:
            whole, scope = pending.pop()
            for each in whole.walk():
                if each.kind in _TEMPORAL:
                    return True
                meaning = self._expressions.meaning(each, scope) if each.kind == "NAME" else None
                if isinstance(meaning, Closure) and meaning not in seen:
                    seen.add(meaning)
                    pending.append((meaning.body, meaning.scope))
        return False

    def duties(self, whole: AstNode, outer: Env) -> Iterator[Duty]:
        node, scope = self._unfolded(whole, outer)
        is_temporal = self.is_temporal(whole, outer)
        if is_temporal and node.kind == "forall":
            for inner in self._ways(node.args[:-1], scope):
                yield from self.duties(node.args[-1], inner)
        elif is_temporal and node.kind in ("/\\", "all_of"):
            for part in node.args:
                yield from self.duties(part, scope)
        else:
            yield self._recognised(Duty(self.formula(whole, outer).code.text), node, scope)

    def _recognised(self, duty: Duty, node: AstNode, scope: Env) -> Duty:
        form, parts = self._form(node, scope)
        false = [negation(each).code.text for each in parts]
        match form:
            case "P" | "[]P":
                return duty._replace(kind="state", trigger=false[0], at_start=form == "P")
            case "[]A":
                return duty._replace(kind="step", trigger=false[0])
            case "<>P" | "[]<>P":
                return duty._replace(kind="run", within=false[0], at_start=form == "<>P")
            case "<>[]P":
                return duty._replace(kind="run", again=false[0])
            case "=>[]<>P[]<>P":
                return duty._replace(kind="run", within=false[1], again=parts[0].code.text)
            case "\\/<>[]P[]<>P":
                return duty._replace(kind="run", within=false[1], again=false[0])
            case "\\/[]<>P<>[]P":
                return duty._replace(kind="run", within=false[0], again=false[1])
            case "~>PP" | "[]=>P<>P" | "=>P<>P":
                trigger, at_start = parts[0].code.text, form == "=>P<>P"
                return Duty(duty.formula, "run", trigger, false[1], at_start=at_start)
        return duty

    def _form(self, whole: AstNode, outer: Env) -> tuple[str, list[TlaValue]]:
        """Its operators in prefix order, P for a state formula and A for `[A]_v`; and those."""
        node, scope = self._unfolded(whole, outer)
        if not self.is_temporal(whole, outer):
            letter = {"box_action": "A", "angle_action": "?"}.get(node.kind, "P")
            return letter, [self._timeless(whole, outer)]
        if node.kind not in ("[]", "<>", "~>", "=>", "\\/"):
            return "?", []
        forms = [self._form(each, scope) for each in node.args]
        return node.kind + "".join(form for form, _ in forms), [p for _, own in forms for p in own]

    def _unfolded(self, node: AstNode, scope: Env) -> tuple[AstNode, Env]:
        for _ in range(len(self._expressions.definitions) + 2):
            if not (meaning := self._expressions.unfolded(node, scope)):
                break
            node, scope = meaning
        return node, scope

    def formula(self, node: AstNode, scope: Env) -> TlaValue:
        expressions = self._expressions
        if not self.is_temporal(node, scope):
            return self._timeless(node, scope)
        if unfolded := expressions.unfolded(node, scope):
            return self.formula(*unfolded)
        if node.kind in ("forall", "exists"):
            cases = (
                self.formula(node.args[-1], each) for each in self._ways(node.args[:-1], scope)
            )
            return connected("and" if node.kind == "forall" else "or", cases)
        if node.kind in ("WF", "SF"):
            raise unsupported(node.span, f"`{node.kind}_` in a property")
        parts = [self.formula(each, scope) for each in node.args if node.kind in _CONNECTIVES]
        match node.kind:
            case "[]" | "<>":
                return _over_time("always" if node.kind == "[]" else "eventually", *parts)
            case "~>":
                ways = [negation(parts[0]), _over_time("eventually", parts[1])]
                return _over_time("always", connected("or", ways))
            case "~":
                return negation(*parts)
            case "=>":
                return connected("or", [negation(parts[0]), parts[1]])
            case "<=>":
                return equality(expressions.atoms, *parts)
            case "conditional":
                ways = [
                    connected("and", parts[:2]),
                    connected("and", [negation(parts[0]), parts[2]]),
                ]
                return connected("or", ways)
            case "/\\" | "all_of" | "\\/" | "any_of":
                return connected("and" if node.kind in ("/\\", "all_of") else "or", parts)
        raise unsupported(node.span, "a temporal formula inside this kind of expression")

    def _ways(self, bounds: tuple[AstNode, ...], scope: Env) -> Iterator[Env]:
        if not bounds:
            yield scope
            return
        pattern, whole = parts_of(bounds[0])
        domain = self._expressions.set(whole, scope)
        if not isinstance(domain.known, frozenset) or domain.checks:
            raise unsupported(whole.span, "a temporal formula for each member of a set that varies")
        for each in in_order(domain.known):
            inner = self._expressions.binders.named(pattern, constant(each), scope)
            yield from self._ways(bounds[1:], inner)

    def _timeless(self, node: AstNode, scope: Env) -> TlaValue:
        action, inner = self._unfolded(node, scope)
        if action.kind in ("box_action", "angle_action"):
            return self._action(action, inner)
        value = self._expressions.formula(node, scope)
        self.checks += value.checks
        return value.bare

    def _action(self, node: AstNode, scope: Env) -> TlaValue:
        expressions, (action, subscript) = self._expressions, node.args
        atoms, room = expressions.atoms, expressions.atoms.longest
        # Nothing is stored, so a sequence may be longer than its room.
        expressions.allows_primes, atoms.longest = True, _ANY_LENGTH
        expressions.names.forget()
        try:
            holds = expressions.formula(action, scope)
            stays = expressions.formula(replace(node, kind="UNCHANGED", args=(subscript,)), scope)
        finally:
            expressions.allows_primes, atoms.longest = False, room
            expressions.names.forget()
        for check in merged([(*stays.checks, *only_if(stays, holds.checks, False))]):
            always = _over_time("always", formula(check.formula)).code.text
            fails = alloy.negated(check.formula).text
            self.action_duties.append(Duty(always, "step", fails, check=check))
        sure = connected("and", [*(formula(each.formula) for each in holds.checks), holds.bare])
        if node.kind == "box_action":
            return connected("or", [stays.bare, sure])
        return connected("and", [negation(stays.bare), sure])


_CONNECTIVES = ("[]", "<>", "~>", "~", "=>", "<=>", "conditional", "/\\", "all_of", "\\/", "any_of")


def _over_time(word: str, value: TlaValue) -> TlaValue:
    if value.known is not None:
        return value
    return formula(AlloyText(f"{word} {value.code.at(alloy.TIGHT)}", alloy.TEST))
