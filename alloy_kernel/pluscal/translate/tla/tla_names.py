"""What a name or a call means: a definition, a variable, or an operator of a standard module."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, example_value, mistake, unsupported
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla.membership import INFINITE, infinite
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.translation_context import Closure, Env
from alloy_kernel.pluscal.translate.values import functions, sequences, sets
from alloy_kernel.pluscal.translate.values.casts import as_formula
from alloy_kernel.pluscal.translate.values.constants import FALSE, TRUE, UNSET, Constant
from alloy_kernel.pluscal.translate.values.scalars import choice, connected
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue, constant, demand, truth
from alloy_kernel.pluscal.translate.values.value_types import BOOLEAN, NOTHING
from alloy_kernel.semantics.typecheck.wording import counted, quoted

_DEEPEST = 200
_LONGEST_UNNAMED = 30
_CONSTANTS: dict[str, Constant] = {TRUE: TRUE, FALSE: FALSE, UNSET: UNSET, "BOOLEAN": BOOLEAN.atoms}
# fmt: off
_ARITIES = {
    "Cardinality": 1, "IsFiniteSet": 1, "Len": 1, "Head": 1, "Tail": 1, "Append": 2, "SubSeq": 3,
    "SelectSeq": 2, "Print": 2, "PrintT": 1, "Assert": 2,
}
_LEFT_OUT = (
    "TLCGet", "TLCSet", "TLCEval", "RandomElement", "JavaTime", "ToString", "SortSeq", "Any",
    "Permutations", "Real", "EmptyBag", "SetToBag", "BagToSet", "BagIn", "CopiesIn", "IsABag",
)
# fmt: on
Known = tuple[Constant | None, ...]


class TlaNames:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context, self._atoms = operands.context, operands.atoms
        self._active: dict[Closure, list[Known]] = {}  # the arguments of its open calls
        self._results: dict[tuple[Closure, Known], TlaValue] = {}
        self._reads = 0  # of variables
        self._varying: list[Closure] = []

    def forget(self) -> None:
        """Drops what was translated with the variables' present types."""
        self._results.clear()
        while self._varying:
            self._varying.pop().value = None

    def value(self, node: AstNode, scope: Env) -> TlaValue:
        """Of a name, or a call."""
        name, *arguments = node.args or [node]
        meaning = self._operands.meaning(name, scope)
        if isinstance(meaning, Closure):
            passed = [self._operands.passed(each, scope) for each in arguments]
            return self.call(meaning, passed, scope, name.span)
        variable = None if scope.in_constant else self._context.variable(name, scope.process)
        if (meaning or variable) and arguments:
            raise mistake(name.span, f"`{name.text}` takes no argument.", "Index it by `f[x]`.")
        if meaning:
            return meaning
        if variable:
            self._reads += 1
            return variables.read(self._context, variable, scope, name.span)
        if name.text in _ARITIES:
            return self._standard(node, name, arguments, scope)
        return self._built_in(name, scope)

    def _forced(self, meaning: TlaValue | Closure, scope: Env, span: Span) -> TlaValue | Closure:
        if isinstance(meaning, Closure) and not meaning.parameters:
            return self.call(meaning, [], scope, span)
        return meaning

    def call(
        self, closure: Closure, arguments: list[TlaValue | Closure], scope: Env, span: Span
    ) -> TlaValue:
        if closure.value and not arguments:
            self._reads += closure in self._varying
            return closure.value
        inner, reads = self._operands.entered(closure, arguments, scope, span), self._reads
        if not arguments:  # its text is kept, and used where the caller's variables are unknown
            inner = closure.scope
        if closure in self._active:
            arguments = [self._forced(each, scope, span) for each in arguments]
        value = self.recurring(
            closure, arguments, span, lambda: self._operands.value(closure.body, inner)
        )
        if closure.name:
            value = self._operands.shared(value, _LONGEST_UNNAMED, closure.name, inner, span)
        if not arguments:
            closure.value = value
            is_global = self._operands.definitions.get(closure.name) is closure
            self._varying += [closure] if is_global and self._reads > reads else []
        return value

    def recurring(
        self,
        closure: Closure,
        arguments: Sequence[TlaValue | Closure],
        span: Span,
        body: Callable[[], TlaValue],
    ) -> TlaValue:
        """Recursion is written out. Where no constant ends it, it has the room of a sequence."""
        known = tuple(
            e.known if isinstance(e, TlaValue) and not e.checks else None for e in arguments
        )
        if (closure, known) in self._results:
            self._reads += 1
            return self._results[closure, known]
        calls = self._active.get(closure, [])
        if None not in known and known in calls:
            raise mistake(span, f"`{closure.name}` calls itself, and never ends.")
        if calls.count(known) > self._atoms.room + 1 or len(calls) > _DEEPEST:
            return TlaValue(NOTHING, checks=demand(truth(False), "length", span, quoted(span)))
        self._active[closure] = [*calls, known]
        try:
            value = body()
        finally:
            self._active[closure] = calls
            if not calls:
                del self._active[closure]
        if arguments and None not in known:
            self._results[closure, known] = value
        return value

    def _built_in(self, name: AstNode, scope: Env) -> TlaValue:
        context, text = self._context, name.text
        if text in _CONSTANTS:
            return constant(_CONSTANTS[text])
        if text == "ProcSet" and any(each.name == "pc" and each.ids for each in context.variables):
            return constant(context.all_ids)
        if text == "vars":
            self._reads += 1
            every = [variables.read(context, each, Env(), name.span) for each in context.variables]
            return sequences.listed(self._atoms, every)
        if text in INFINITE:
            raise infinite(name, text)
        if not scope.in_constant:
            raise self._unknown(name, scope)
        return constant(text)

    def _standard(self, node: AstNode, name: AstNode, args: list[AstNode], scope: Env) -> TlaValue:
        operands, atoms = self._operands, self._atoms
        if len(args) != _ARITIES[name.text]:
            raise mistake(
                name.span, f"`{name.text}` takes {counted(_ARITIES[name.text], 'argument')}."
            )
        match name.text:
            case "Cardinality":
                return sets.cardinality(operands.set(args[0], scope))
            case "IsFiniteSet":
                return truth(True).after(operands.set(args[0], scope).checks)
            case "Print" | "PrintT":
                return operands.value(args[1], scope) if args[1:] else truth(True)
            case "Assert":
                message = f"the assertion {quoted(args[0].span)} fails"
                test = operands.formula(args[0], scope)
                return truth(True).after(demand(test, "assert", args[0].span, message))
        sequence = operands.sequence(args[0], scope)
        match name.text:
            case "Len":
                return sequences.length(atoms, sequence)
            case "Append":
                last = sequences.listed(atoms, [operands.stored(args[1], scope)])
                return sequences.joined(atoms, sequence, last, node.span)
            case "SubSeq":
                first, end = (operands.number(each, scope) for each in args[1:])
                return sequences.section(atoms, sequence, first, end, node.span)
            case "SelectSeq":
                return self._selected(sequence, args[1], scope, node.span)
        sequence = sequences.filled(atoms, sequence, args[0].span)
        if name.text == "Head":
            return functions.entry_at(atoms, sequence, 1).after(sequence.checks)
        return sequences.section(atoms, sequence, constant(2), None, node.span)

    def _selected(self, sequence: TlaValue, test: AstNode, scope: Env, span: Span) -> TlaValue:
        operands, atoms = self._operands, self._atoms
        closure = operands.passed(test, scope)
        if not isinstance(closure, Closure):
            raise mistake(test.span, "An operator is needed here, such as `LAMBDA x : x > 0`.")
        result = empty = sequences.listed(atoms, [])
        domain = functions.domain_of(atoms, sequence.bare)
        for index in functions.shape(sequence).entries:
            item = functions.entry_at(atoms, sequence, index)
            passes = as_formula(atoms, self.call(closure, [item], scope, test.span), test.span)
            is_kept = connected("and", [sets.contains(atoms, domain, constant(index)), passes])
            more = choice(atoms, is_kept, sequences.listed(atoms, [item]), empty, span)
            result = sequences.joined(atoms, result, more, span)
            result = operands.shared(result, _LONGEST_UNNAMED, "selected", scope, span)
        return result.after(sequence.checks)

    def _unknown(self, name: AstNode, scope: Env) -> AlloyError:
        text, algorithm = name.text, self._operands.algorithm
        if text in _LEFT_OUT:
            return unsupported(name.span, f"`{text}`")
        if text in algorithm.translated_names:
            return unsupported(
                name.span, f"`{text}`, which is part of PlusCal's translation to TLA+"
            )
        if missing := ", ".join(f"`{each}`" for each in algorithm.missing_modules):
            fix = "Put the module in the same folder, or define the name here."
            return unsupported(name.span, f"`{text}`, which may be from the missing {missing}", fix)
        known = [*scope.names, *algorithm.definitions, *_CONSTANTS, *_ARITIES]
        known += (each.name for each in self._context.variables)
        by_lower = {each.lower(): each for each in known if each != text}
        nearest = get_close_matches(text.lower(), by_lower, n=1, cutoff=0.75)
        setting = f"{text}={example_value(text)}"
        fix = f"If it is a constant, give its value on the first line: `%%pluscal {setting}`."
        if text in ("self", "ProcSet"):
            fix = "`self` exists inside a `process`, and `ProcSet` once the processes are known."
        elif nearest:
            fix = f"Did you mean `{by_lower[nearest[0]]}`?"
        return mistake(name.span, f"`{text}` is not declared.", fix)
