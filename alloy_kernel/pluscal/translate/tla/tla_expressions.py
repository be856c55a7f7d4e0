"""Translates TLA+ expressions to Alloy."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from alloy_kernel.pluscal.parse.algorithm import Algorithm
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, Unreadable, mistake, unsupported
from alloy_kernel.pluscal.translate.tla.membership import PRODUCTS, Membership
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.tla_binders import Binders, parts_of
from alloy_kernel.pluscal.translate.tla.tla_names import TlaNames
from alloy_kernel.pluscal.translate.translation_context import Closure, Env, TlaContext
from alloy_kernel.pluscal.translate.values import functions, scalars, sequences, sets
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import FALSE, TRUE, Constant, in_order
from alloy_kernel.pluscal.translate.values.tla_value import (
    TlaValue,
    checks_of,
    constant,
    demand,
    truth,
)
from alloy_kernel.pluscal.translate.values.value_types import NOTHING, kinds
from alloy_kernel.semantics.typecheck.wording import quoted

OLD = "@"
_MOST_NODES = 500_000  # over all the passes
_LONGEST_TEXT, _MOST_CHECKS = 300, 400


class TlaTranslator(Operands):
    def __init__(self, context: TlaContext, algorithm: Algorithm) -> None:
        super().__init__(context, algorithm)
        self.binders = binders = Binders(self)
        self.membership = Membership(self, binders)
        self.names = TlaNames(self)
        self.allows_primes = False
        self._nodes = 0
        self._rules: dict[str, Callable[[AstNode, Env], TlaValue]] = {
            "NUMBER": self._literal,
            "STRING": lambda node, _: constant(node.text),
            "let": lambda node, scope: self.value(
                node.args[-1], self.defining(node.args[:-1], scope)
            ),
            "case": self._case,
            "conditional": self._conditional,
            "except": self._except,
            "apply": self._apply,
            "choose": binders.choose,
            "filter": binders.filter,
            "image": binders.image,
            "function": binders.function,
            "UNION": binders.flattened,
            **dict.fromkeys(("NAME", "call"), self.names.value),
            **dict.fromkeys(("forall", "exists"), self.membership.quantifier),
            **dict.fromkeys(PRODUCTS, self.membership.listed),
            **dict.fromkeys(("/\\", "\\/", "all_of", "any_of", "~", "=>", "<=>"), self._logic),
            **dict.fromkeys((*scalars.ARITHMETIC, *scalars.ORDERS, "^", "negate"), self._numeric),
            **dict.fromkeys((*sets.OPERATIONS, "set", "..", "DOMAIN"), self._set),
            **dict.fromkeys(("sequence", "record", "\\o", ":>", "@@"), self._function),
            **dict.fromkeys(("=", "/=", "\\in", "\\notin", "\\subseteq"), self._comparison),
            **dict.fromkeys(("'", "UNCHANGED"), self._primed),
        }

    def value(self, node: AstNode, scope: Env) -> TlaValue:
        self.atoms.tick()
        self._nodes += 1
        rule = self._rules.get(node.kind, self._other)
        value = rule(node, scope) if self._nodes < _MOST_NODES else None
        if value is None or len(value.checks) > _MOST_CHECKS:
            raise mistake(node.span, "With its definitions written out, this is too large.")
        if not (value.parts or value.checks):
            return value
        share = partial(self.context.share, result="", wish="check", scope=scope, span=node.span)
        checks = (
            each._replace(formula=share(each.formula))
            if each.formula.text[_LONGEST_TEXT:]
            else each
            for each in value.checks
        )
        return self.shared(value.bare, _LONGEST_TEXT, "part", scope, node.span).after(checks)

    def _literal(self, node: AstNode, _: Env) -> TlaValue:
        number = int(node.text.lstrip("0")[: scalars.LONGEST_NUMBER] or "0")
        self.context.greatest_literal = max(self.context.greatest_literal, number)
        return scalars.limited(number, node.span)

    def _logic(self, node: AstNode, scope: Env) -> TlaValue:
        operands = (self.formula(each, scope) for each in node.args)
        match node.kind:
            case "~":
                return scalars.negation(*operands)
            case "=>":
                if (premise := next(operands)).known == FALSE:
                    return scalars.negation(premise)
                return scalars.implication(premise, *operands)
            case "<=>":
                return scalars.equality(self.atoms, *operands)
        return scalars.connected("and" if node.kind in ("/\\", "all_of") else "or", operands)

    def _numeric(self, node: AstNode, scope: Env) -> TlaValue:
        left, right = [constant(0), *(self.number(each, scope) for each in node.args)][-2:]
        if node.kind in scalars.ORDERS:
            return scalars.ordering(node.kind, left, right)
        if node.kind == "^":
            return scalars.power(self.atoms, left, right, node.span)
        symbol = "-" if node.kind == "negate" else node.kind
        return scalars.arithmetic(self.atoms, symbol, left, right, node.span)

    def _set(self, node: AstNode, scope: Env) -> TlaValue:
        atoms = self.atoms
        match node.kind:
            case "..":
                low, high = (self.number(end, scope) for end in node.args)
                return sets.interval(atoms, low, high, node.span)
            case "set":
                items = (sets.singleton(atoms, self.value(e, scope), e.span) for e in node.args)
                return sets.gathered(atoms, ((truth(True), each) for each in items))
            case "DOMAIN":
                return functions.domain_of(atoms, self.function(node.args[0], scope))
        left, right = node.args
        if node.kind != "\\cup" and self.membership.is_unlistable(right, scope):

            def is_kept(member: TlaValue, inner: Env) -> TlaValue:
                inside = self.membership.test(member, right, inner)
                return inside if node.kind == "\\cap" else scalars.negation(inside)

            return self.binders.filtered(self.set(left, scope), "e", is_kept, scope)
        return sets.combined(atoms, node.kind, self.set(left, scope), self.set(right, scope))

    def _function(self, node: AstNode, scope: Env) -> TlaValue:
        atoms, args = self.atoms, node.args
        match node.kind:
            case "sequence":
                return sequences.listed(atoms, [self.stored(each, scope) for each in args])
            case "\\o":
                left, right = (self.sequence(each, scope) for each in args)
                return sequences.joined(atoms, left, right, node.span)
            case ":>":
                key, value = (self.value(each, scope) for each in args)
                return functions.pair(atoms, key, value, node.span)
            case "@@":
                return functions.merged_functions(atoms, *(self.function(e, scope) for e in args))
        pairs = zip(args[::2], args[1::2], strict=True)
        entries: dict[Constant, TlaValue] = {n.text: self.stored(body, scope) for n, body in pairs}
        return functions.tabulated(atoms, entries, "record").after(checks_of(*entries.values()))

    def _comparison(self, node: AstNode, scope: Env) -> TlaValue:
        left, right = node.args
        if node.kind == "\\subseteq":
            return self.membership.subset(self.set(left, scope), right, scope)
        if node.kind in ("\\in", "\\notin"):
            holds = self.membership.test(self.value(left, scope), right, scope)
        else:
            sides = [self.value(each, scope) for each in node.args]
            a, b = (kinds(each.type) for each in sides)
            is_plain = a and b and not any(map(_has_model_value, sides))
            if is_plain and not {*a} & {*b} and not self.atoms.is_lenient:
                raise mistake(node.span, f"This compares {' or '.join(a)} with {' or '.join(b)}.")
            holds = scalars.equality(self.atoms, *sides)
        return holds if node.kind in ("=", "\\in") else scalars.negation(holds)

    def _apply(self, node: AstNode, scope: Env) -> TlaValue:
        function, key = node.args
        closure = self.meaning(function, scope) if function.kind == "NAME" else None
        if isinstance(closure, Closure) and closure.body.kind == "function":
            own = (each.text for each in closure.body.walk() if each.kind == "NAME")
            if closure.name in own:
                return self._recursive_entry(closure, key, scope)
        value = self.value(function, scope)
        return functions.applied(
            self.atoms, value, (self.value(key, scope), key.span), function.span
        )

    def _recursive_entry(self, closure: Closure, key: AstNode, scope: Env) -> TlaValue:
        """Only the entries that are asked for are worked out: the domain may be `Nat`."""
        (*bounds, body), argument = closure.body.args, self.value(key, scope)

        def entry() -> TlaValue:
            inner, checks = self.entered(closure, [], scope, key.span), argument.checks
            for index, (pattern, whole) in enumerate(map(parts_of, bounds), 1):
                value = argument.bare
                if bounds[1:]:
                    value = functions.applied(
                        self.atoms, value, (constant(index), key.span), key.span
                    )
                inside = self.membership.test(value, whole, inner)
                message = f"{quoted(key.span)} is outside the domain of `{closure.name}`"
                checks += demand(inside, "error", key.span, message)
                if inside.known == FALSE:
                    return TlaValue(NOTHING, checks=checks)
                inner = self.binders.named(pattern, value.bare, inner)
            return self.value(body, inner).after(checks)

        return self.names.recurring(closure, [argument], key.span, entry)

    def _except(self, node: AstNode, scope: Env) -> TlaValue:
        function, *exceptions = node.args
        value = self.value(function, scope)
        for *keys, body in (each.args for each in exceptions):
            value = self.changed(value, keys, body, scope, function)
            value = self.shared(value, _LONGEST_TEXT, "part", scope, node.span)
        return value

    def changed(
        self, old: TlaValue, keys: list[AstNode], body: AstNode, scope: Env, place: AstNode
    ) -> TlaValue:
        """`[old EXCEPT ![keys] = body]`."""
        path = [(self.value(each, scope), each.span) for each in keys]
        return functions.excepted(
            self.atoms, old, path, lambda at: self.stored(body, scope.naming(OLD, at)), place.span
        )

    def _conditional(self, node: AstNode, scope: Env) -> TlaValue:
        return self._first_of(
            node, [node.args[:2]], partial(self.value, node.args[2], scope), scope
        )

    def _case(self, node: AstNode, scope: Env) -> TlaValue:
        arms = [node.args[at : at + 2] for at in range(0, len(node.args), 2)]
        if arms[-1][0].text == "OTHER":
            return self._first_of(node, arms[:-1], partial(self.value, arms[-1][1], scope), scope)
        message = f"no arm of {quoted(node.span)} applies"
        failure = TlaValue(NOTHING, checks=demand(truth(False), "error", node.span, message))
        return self._first_of(node, arms, lambda: failure, scope)

    def _first_of(
        self,
        node: AstNode,
        arms: list[tuple[AstNode, ...]],
        last: Callable[[], TlaValue],
        scope: Env,
    ) -> TlaValue:
        """The first arm that applies. One that a constant rules out is not translated."""
        if not arms:
            return last()
        (guard, body), *others = arms
        test, nothing = self.formula(guard, scope), TlaValue(NOTHING)
        then = nothing if test.known == FALSE else self.value(body, scope)
        otherwise = nothing if test.known == TRUE else self._first_of(node, others, last, scope)
        return scalars.choice(self.atoms, test, then, otherwise, node.span)

    def _primed(self, node: AstNode, scope: Env) -> TlaValue:
        if not self.allows_primes:
            fix = "It can stand in a property, as in `[][x' >= x]_x`."
            raise unsupported(node.span, "a prime or `UNCHANGED` here", fix)
        now = self.value(node.args[0], scope)

        def later(code: AlloyText, is_formula: bool) -> AlloyText:
            return AlloyText(f"(after ({code.text}))" if is_formula else f"({code.text})'")

        parts = {slot: later(code, now.form == "formula") for slot, code in now.parts.items()}
        checks = tuple(each._replace(formula=later(each.formula, True)) for each in now.checks)
        following = replace(now, parts=parts, checks=checks, member=None)
        return following if node.kind == "'" else scalars.equality(self.atoms, following, now)

    def _other(self, node: AstNode, scope: Env) -> TlaValue:
        if isinstance(node, Unreadable):
            raise node.error
        if node.kind == "old_value":
            if isinstance(old := scope.names.get(OLD), TlaValue):
                return old
            raise mistake(
                node.span, "`@` stands for an old value, so only where a part is changed."
            )
        if node.kind == "unsupported":
            raise unsupported(node.span, node.text)
        if node.kind in ("ENABLED", "WF", "SF"):
            raise unsupported(node.span, f"`{node.kind}`")
        if node.kind == "lambda":
            raise mistake(node.span, "`LAMBDA` can only be an operator's argument.")
        raise mistake(node.span, "A temporal formula can only be a property, or a part of one.")


def _has_model_value(value: TlaValue) -> bool:
    return any(not kinds(constant(each).type) for each in in_order(value.type.atoms))
