"""Translates TLA+ expressions to Alloy."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from functools import partial

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.logic.integers import bits_for
from alloy_kernel.pluscal.parse.algorithm import Definition
from alloy_kernel.pluscal.parse.pluscal_tree import (
    AstNode,
    mistake,
    records_refused,
    sequences_refused,
    temporal_refused,
    unsupported,
)
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla import functions, scalars, sets
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.definitions import Operators
from alloy_kernel.pluscal.translate.tla.membership import INFINITE, Membership
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.tla_binders import Binders
from alloy_kernel.pluscal.translate.tla.value_types import BOOLEAN, TEXT, UNSET, Scalar
from alloy_kernel.pluscal.translate.tla.values import FALSE, TRUE, Check, TlaValue, integer
from alloy_kernel.pluscal.translate.translation_context import Closure, Env, TlaContext
from alloy_kernel.semantics.typecheck.wording import quoted

_ON_SEQUENCES = ("Seq", "Len", "Head", "Tail", "Append", "SubSeq", "SelectSeq")
_MOST_NODES = 50_000
_LONGEST_TEXT = 200_000
_OLD = "@"


class TlaTranslator(Operands):
    def __init__(self, context: TlaContext, definitions: Mapping[str, Definition]) -> None:
        super().__init__(context, definitions)
        self.operators = Operators(self)
        self.membership = Membership(self)
        binders = Binders(self)
        self._nodes = 0
        self._rules: dict[str, Callable[[AstNode, Env], TlaValue]] = {
            "NAME": lambda node, scope: self._named(node, [], scope),
            "NUMBER": self._literal,
            "STRING": self._string,
            "call": self._call,
            "let": self._let,
            "case": self._case,
            "except": self._except,
            "apply": self._apply,
            "forall": binders.quantifier,
            "exists": binders.quantifier,
            "choose": binders.choose,
            "comprehension": binders.comprehension,
            "function": binders.function,
            **dict.fromkeys(("/\\", "\\/", "all_of", "any_of", "~", "=>", "<=>"), self._logic),
            **dict.fromkeys((*scalars.ARITHMETIC, *scalars.ORDERS, "^", "negate"), self._numeric),
            **dict.fromkeys((*sets.OPERATIONS, "set", "..", "DOMAIN"), self._set),
            **dict.fromkeys(("=", "/=", "\\in", "\\notin", "\\subseteq"), self._comparison),
        }

    def start_again(self) -> None:
        """Forget what was translated while the variables' types were not yet known."""
        self.operators.written.clear()
        self.context.helpers.clear()
        self._nodes = 0

    def value(self, node: AstNode, scope: Env) -> TlaValue:
        self._nodes += 1
        rule = self._rules.get(node.kind, self._other)
        value = rule(node, scope) if self._nodes < _MOST_NODES else None
        if value is None or len(value.code.text) + len(value.checks) ** 2 > _LONGEST_TEXT:
            raise mistake(node.span, "With its definitions written out, this is too large.")
        return value

    def _named(self, name: AstNode, arguments: list[TlaValue], scope: Env) -> TlaValue:
        meaning = scope.names.get(name.text)
        if isinstance(meaning, Closure):
            return self.operators.inline(meaning, name, arguments, scope)
        if meaning and not arguments:
            return meaning
        if name.text in self.definitions and not self.operators.is_itself(name):
            return self.operators.call(name, arguments, scope)
        if not arguments and not self.operators.in_constant:
            if variable := self.context.variable(name, scope.process):
                return variables.read(self.context, variable, scope, name.span)
        elif name.text == "Cardinality" and len(arguments) == 1:
            return sets.cardinality(arguments[0], name.span)
        if arguments:
            raise self._unknown(name, scope)
        return self._built_in(name, scope)

    def _built_in(self, name: AstNode, scope: Env) -> TlaValue:
        context, text = self.context, name.text
        if text in (TRUE, FALSE):
            return TlaValue(AlloyText(text), BOOLEAN, known=text)
        if text == "BOOLEAN":
            return sets.constant_set(context, frozenset([TRUE, FALSE]), name.span)
        if text == "ProcSet" and context.identities and context.has_pc:
            ids = sets.constant_set(context, context.all_ids, name.span)
            return replace(ids, code=AlloyText(text))
        if text in INFINITE:
            raise unsupported(name.span, f"the infinite set `{text}`, except to test for a member")
        if text != UNSET and not self.operators.in_constant:
            raise self._unknown(name, scope)
        if text not in (UNSET, *context.model_values):
            context.model_values[text] = context.global_name(text)
        atom = context.model_values.get(text, text)
        return TlaValue(AlloyText(atom), Scalar(frozenset([atom])), known=atom)

    def _unknown(self, name: AstNode, scope: Env) -> AlloyError:
        text = name.text
        if self.is_declared(name, scope):
            return mistake(name.span, f"`{text}` takes no argument.", "Index a function by `f[x]`.")
        if text in _ON_SEQUENCES:
            return sequences_refused(name.span)
        known = [*scope.names, *self.definitions, TRUE, FALSE, "Cardinality"]
        known += (each.name for each in self.context.variables)
        by_lower = {each.lower(): each for each in known if each != text}
        nearest = get_close_matches(text.lower(), by_lower, n=1, cutoff=0.75)
        fix = f"If it is a constant, give its value on the first line: `%%pluscal {text}=2`."
        if text in ("self", "ProcSet"):
            fix = "`self` exists inside a `process`, and `ProcSet` once the processes are known."
        elif nearest:
            fix = f"Did you mean `{by_lower[nearest[0]]}`?"
        return mistake(name.span, f"`{text}` is not declared.", fix)

    def _literal(self, node: AstNode, _: Env) -> TlaValue:
        digits = node.text.lstrip("0")[: scalars.LONGEST_NUMBER] or "0"
        value = scalars.limited(int(digits), node.span)
        self.context.literal_bits = max(self.context.literal_bits, bits_for(int(digits)))
        return value

    def _string(self, node: AstNode, _: Env) -> TlaValue:
        atom = self.context.string(node.text)
        return TlaValue(AlloyText(atom), TEXT, known=atom)

    def _call(self, node: AstNode, scope: Env) -> TlaValue:
        name, *arguments = node.args
        if name.text in _ON_SEQUENCES and not self.is_declared(name, scope):
            raise sequences_refused(name.span)
        return self._named(name, [self.value(each, scope) for each in arguments], scope)

    def _let(self, node: AstNode, scope: Env) -> TlaValue:
        for definition in map(Definition.of, node.args[:-1]):
            scope = scope.naming(definition.name.text, Closure(definition, scope))
        return self.value(node.args[-1], scope)

    def _logic(self, node: AstNode, scope: Env) -> TlaValue:
        operands = [self.formula(each, scope) for each in node.args]
        match node.kind:
            case "~":
                return scalars.negation(*operands)
            case "=>":
                return scalars.implication(*operands)
            case "<=>":
                return scalars.equivalence(*operands)
        return scalars.connected("and" if node.kind in ("/\\", "all_of") else "or", operands)

    def _numeric(self, node: AstNode, scope: Env) -> TlaValue:
        left, right = [integer(0), *(self.number(each, scope) for each in node.args)][-2:]
        if node.kind in scalars.ORDERS:
            return scalars.ordering(node.kind, left, right)
        if node.kind == "^":
            return scalars.power(left, right, node.span)
        symbol = "-" if node.kind == "negate" else node.kind
        return scalars.arithmetic(self.context, symbol, left, right, node.span)

    def _set(self, node: AstNode, scope: Env) -> TlaValue:
        context = self.context
        if node.kind == "..":
            low, high = (self.number(end, scope) for end in node.args)
            return sets.interval(context, low, high, scope, node.span)
        operands = self.keys(node.args, scope)
        if node.kind == "set":
            return sets.listed(context, operands, node.span)
        if node.kind == "DOMAIN":
            return functions.domain_of(context, *operands[0])
        return sets.combined(context, node.kind, *operands)

    def _comparison(self, node: AstNode, scope: Env) -> TlaValue:
        left, right = node.args
        value = self.value(left, scope)
        if node.kind in ("=", "/="):
            return scalars.equality(value, self.value(right, scope), node.span, node.kind == "=")
        if node.kind == "\\subseteq":
            return self.membership.subset(value, left.span, right, scope)
        inside = self.membership.test(value, left.span, right, scope)
        return inside if node.kind == "\\in" else scalars.negation(inside)

    def _apply(self, node: AstNode, scope: Env) -> TlaValue:
        value = self.value(node.args[0], scope)
        for key in self.keys(node.args[1:], scope):
            value = functions.applied(self.context, value, key, node.args[0].span)
        return value

    def _except(self, node: AstNode, scope: Env) -> TlaValue:
        def new(body: AstNode, old: TlaValue) -> TlaValue:
            return self.stored(body, scope.naming(_OLD, old))

        function, *exceptions = node.args
        value = self.value(function, scope)
        for exception in exceptions:
            keys, change = self.keys(exception.args[:-1], scope), partial(new, exception.args[-1])
            value = functions.excepted(self.context, value, keys, change, function.span)
        return value

    def _case(self, node: AstNode, scope: Env) -> TlaValue:
        """The first arm that applies."""
        *arms, (last_test, last) = zip(node.args[::2], node.args[1::2], strict=True)
        value = self.value(last, scope)
        if last_test.text != "OTHER":
            test = self.formula(last_test, scope)
            check = Check(test.code, "error", node.span, f"no arm of {quoted(node.span)} applies")
            value = value.after([*test.checks, check])
        for guard, body in reversed(arms):
            test, then = self.formula(guard, scope), self.value(body, scope)
            value = scalars.choice(self.context, test, then, value, node.span)
        return value

    def _other(self, node: AstNode, scope: Env) -> TlaValue:
        match node.kind:
            case "conditional":
                test, *branches = node.args
                then, otherwise = (self.value(each, scope) for each in branches)
                holds = self.formula(test, scope)
                return scalars.choice(self.context, holds, then, otherwise, node.span)
            case "old_value":
                if isinstance(old := scope.names.get(_OLD), TlaValue):
                    return old
                raise mistake(node.span, "`@` stands for the old value only inside `EXCEPT`.")
            case "sequence":
                raise sequences_refused(node.span)
            case "record":
                raise records_refused(node.span)
            case "SUBSET" | "function_set":
                members = "sets" if node.kind == "SUBSET" else "functions"
                fix = "They work after `\\in` in a test, a `with` or a variable's declaration."
                raise unsupported(node.span, f"sets of {members} here", fix)
        raise temporal_refused(node.span)
