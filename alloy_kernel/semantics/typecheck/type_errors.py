"""The type checker's error messages, each with a fix for its commonest cause."""

import re
from collections.abc import Sequence

from alloy_kernel.diagnostics import AlloyError, Source, Span
from alloy_kernel.semantics import types
from alloy_kernel.semantics.hierarchy import lineage
from alloy_kernel.semantics.typecheck.drafts import Draft
from alloy_kernel.semantics.typecheck.wording import (
    counted,
    described,
    excerpt,
    heading,
    kind_of,
    place_of_operator,
    quoted,
    reference,
)
from alloy_kernel.semantics.typed import INT, UNIV, Field, Function, Sig
from alloy_kernel.syntax.lexer import KEYWORDS

_ROUND_CALL = re.compile(r"([\w']+)\(\Z")
_FOR_SETS = {
    "and": "`and` joins formulas. For what two sets have in common, write `&`.",
    "or": "`or` joins formulas. For the union of two sets, write `+`.",
    "implies": "`implies` joins formulas. To say that one set lies in another, write `in`.",
    "iff": "`iff` joins formulas. To say that two sets are equal, write `=`.",
}
_FOR_FORMULAS = {
    "&": "`&` intersects sets. To join formulas, write `and`.",
    "+": "`+` unites sets. To join formulas, write `or`.",
    "-": "`-` subtracts sets. For formulas, write `and not`.",
    "->": "`->` makes pairs. For an implication, write `implies` or `=>`.",
    "no": "`no` tests a set. To negate a formula, write `not`.",
    "'": "A prime is for sets. For a formula in the next state, write `after` before it.",
    "#": "To count the atoms for which it holds, write `#{ x: A | ... }`.",
    **{
        size: f"`{size}` tests a set here. To quantify, write `{size} x: A | ...`."
        for size in ("some", "one", "lone")
    },
}
_SIZE_TEST = re.compile(r"(no|some|one|lone)\b")


def not_a_formula(draft: Draft, operator: str | None = None) -> AlloyError:
    """`operator` is given where all its operands are sets."""
    text = excerpt(draft.span)
    if brackets := _square_brackets(draft.span):
        fix = brackets
    elif draft.sized == "arrow":
        fix = f"To say that a relation has this shape, write `r in {text}`."
    elif operator in _FOR_SETS:
        fix = _FOR_SETS[operator]
    elif operator == "not":
        fix = f"`not` negates a formula. To say that a set is empty, write `no {text}`."
    elif text == "none":
        fix = "`none` is the empty set. To say that a set is empty, write `no` before it."
    elif draft.products == types.INTEGERS:
        fix = f"Compare it with something, as in `{text} > 0`."
    elif "->" in text:
        fix = f'`->` makes pairs: write `{text} in r` to say that r has them. `=>` is "implies".'
    else:
        fix = f"Say something about it: `some {text}`, `no {text}`, or compare it with `in` or `=`."
    message = f"{described(draft)}, but a formula, which is true or false, is needed here."
    return AlloyError.at("not-a-formula", draft.span, message, fix)


def round_call(argument: Span) -> AlloyError | None:
    """The error, if this is the `x` of an `f(x)` on one line."""
    name = _name_before(argument.source, argument.start - 1)
    if name is None or "\n" in argument.text:
        return None
    message = f"Alloy does not call with round brackets, as in `{name.text}(...)`."
    return AlloyError.at("call", name, message, f"Write `{name.text}[...]`.")


def not_a_set(draft: Draft, operator: str | None) -> AlloyError:
    size = _SIZE_TEST.match(draft.span.text)
    if operator in ("in", "=") and size:
        fix = f"`{size[1]} a {operator} b` is read as `({size[1]} a) {operator} b`. " + (
            f"Write `{size[1]} a & b`, or just `a in b`."
            if operator == "in"
            else "Write `a = b` or `a != b`."
        )
    elif operator in ("in", "="):
        fix = (
            "Comparisons do not chain. Join two of them with `and`, `or`, `implies` or `iff`, "
            "not with `&`, `+`, `->` or `=`."
        )
    else:
        fix = _FOR_FORMULAS.get(
            operator or "", "For the atoms that satisfy a formula, write `{ x: A | ... }`."
        )
    needer = f"`{operator}` needs a set" if operator else "a set or a relation is needed here"
    message = f"{quoted(draft.span)} is a formula, but {needer}."
    return AlloyError.at("not-a-set", draft.span, message, fix)


def not_a_number(draft: Draft, operator: str) -> AlloyError:
    if draft.products == types.TRUTH:
        fix = "Comparisons do not chain: write `a < b and b < c`."
    elif (UNIV,) in draft.products:
        fix = f"For the integer in it, write `int[{excerpt(draft.span)}]`."
    else:
        text = excerpt(draft.span)
        operand = text if text.replace(".", "").isidentifier() else f"({text})"
        fix = f"For its size, write `#{operand}`."
        if all(row[1:] == (INT,) for row in draft.products) and draft.products:
            owner = draft.products[0][0]
            atom = types.show_products(((owner,),)) if owner.multiplicity == "one" else "x"
            fix = f"Say whose number is meant, as in `{atom}.{operand}`. {fix}"
        elif operator in ("<", "<=", ">", ">="):
            fix += " To compare atoms, open `util/ordering` and call `lt`, `lte`, `gt` or `gte`."
    message = f"{described(draft)}, but `{operator}` needs a number."
    return AlloyError.at("not-a-number", draft.span, message, fix)


def misplaced_multiplicity(draft: Draft) -> AlloyError:
    message = f"{quoted(draft.span)} has a multiplicity, which is not allowed here."
    fix = "A multiplicity belongs after the colon of a declaration, or on an arrow after `in`."
    return AlloyError.at("multiplicity", draft.span, message, fix)


def different_arities(span: Span, operator: str, left: Draft, right: Draft) -> AlloyError:
    message = (
        f"The two sides of `{operator}` must have the same number of columns, but "
        f"{_with_columns(left)} and {_with_columns(right)}."
    )
    narrow, wide = sorted((left, right), key=lambda side: max(types.arities(side.products)))
    name = excerpt(wide.span)
    if brackets := _square_brackets(right.span):
        fix = brackets
    elif types.arities(narrow.products) == {1} and operator == "&":
        fix = "To keep the tuples that start or end in a set S, write `S <: r` or `r :> S`."
    elif name == "iden":
        fix = "`iden` is the relation of each atom to itself. The set of all atoms is `univ`."
    elif name.isidentifier():
        fix = (
            f"Each join takes a column away: `x.{name}` is what x maps to, and `{name}.y` is what "
            "maps to y."
        )
    else:
        fix = "A join with a set takes a column away, and `->` adds one."
    return AlloyError.at("arity", place_of_operator(span, left.span), message, fix)


def join_of_sets(span: Span, left: Draft, right: Draft) -> AlloyError:
    message = f"A join needs a relation on one side, but {described(left)} and {described(right)}."
    sigs = [sig for (sig,) in types.with_arity(left.products, 1)]
    fields = [field.name for sig in sigs for above in lineage(sig) for field in above.fields]
    fix = "For what two sets have in common, write `&`. To test membership, write `in`."
    if fields:
        fix = f"After the dot comes a field, such as `{fields[0]}`. {fix}"
    return AlloyError.at("join", place_of_operator(span, left.span), message, fix)


def not_binary(operator: str, operand: Draft) -> AlloyError:
    message = f"`{operator}` needs a relation of two columns, but {_with_columns(operand)}."
    if operator == "*" and operand.products == types.INTEGERS:
        fix = "`*` is a closure. To multiply, write `mul[a, b]`."
    elif types.arities(operand.products) == {1}:
        fix = f"Put `{operator}` before the field, as in `x.{operator}f`."
    else:
        fix = f"Join a column away first, as in `{operator}(x.r)`, or build `{{ a, b: A | ... }}`."
    return AlloyError.at("arity", operand.span, message, fix)


def not_unary(draft: Draft, needer: str, fix: str | None = None) -> AlloyError:
    message = f"{needer} needs a set of one column, but {_with_columns(draft)}."
    return AlloyError.at("arity", draft.span, message, fix)


def different_branches(span: Span, then: Draft, otherwise: Draft) -> AlloyError:
    found = f"{described(then)} and {described(otherwise)}"
    message = f"The branches around `else` must be alike, but {found}."
    return AlloyError.at("arity", span, message)


def bad_call(span: Span, functions: Sequence[Function], arguments: Sequence[Draft]) -> AlloyError:
    function, name = functions[0], functions[0].name.rpartition("/")[2]
    parameters = function.variables
    fix = "Declared: " + ", ".join(f"`{heading(each)}`" for each in functions) + "."
    if span.source.text.startswith("(", span.end):
        message = f"Alloy writes a call with square brackets: `{name}[...]`, not `{name}(...)`."
    elif len(functions) > 1:
        given = " and ".join(map(described, arguments)) or "it is given no argument"
        message = f"No `{name}` fits here: {given}."
    elif len(arguments) != len(parameters):
        takes = counted(len(parameters), "argument")
        message = f"`{name}` takes {takes}, but is given {len(arguments) or 'none'}."
    else:
        parameter, argument = next(
            (parameter, argument)
            for parameter, argument in zip(parameters, arguments, strict=True)
            if not types.fits(argument.products, parameter.type.products)
        )
        wanted = kind_of(parameter.type.products)
        message = f"`{name}` needs {wanted} for `{parameter.name}`, but {described(argument)}."
    return AlloyError.at("call", span, message, fix)


def ambiguous(span: Span, meanings: Sequence[Sig | Field | Function]) -> AlloyError:
    name = meanings[0].name.rpartition("/")[2]
    message = f"`{name}` is ambiguous here: it could be {_listed(meanings)}."
    return AlloyError.at("ambiguous", span, message, _how_to_choose(meanings))


def irrelevant(span: Span, meanings: Sequence[Sig | Field | Function]) -> AlloyError:
    name = meanings[0].name.rpartition("/")[2]
    message = f"`{name}` could be {_listed(meanings)}, but none has a type that matters here."
    return AlloyError.at("ambiguous", span, message, _how_to_choose(meanings))


def _name_before(source: Source, bracket: int) -> Span | None:
    """The name that touches a round bracket at this place."""
    called = _ROUND_CALL.search(source.text, max(bracket - 80, 0), bracket + 1)
    return Span(source, *called.span(1)) if called and called[1] not in KEYWORDS else None


def _square_brackets(callee: Span) -> str | None:
    name = _name_before(callee.source, callee.end)
    return name and f"A call or a join takes square brackets: `{name.text}[...]`."


def _listed(meanings: Sequence[Sig | Field | Function]) -> str:
    references = list(dict.fromkeys(map(reference, meanings)))
    if len(references) == 1:
        return f"any of several declarations of {references[0]}"
    return " or ".join(references if len(references) <= 5 else [*references[:4], "others"])


def _how_to_choose(meanings: Sequence[Sig | Field | Function]) -> str:
    for meaning in meanings:
        if isinstance(meaning, Field):
            return f"Say which, as in `({meaning.sig.name} <: {meaning.name})`."
    for meaning in meanings:
        if "/" in meaning.name and "$" not in meaning.name:
            return f"Say which module's, as in `{meaning.name}`. The model's own is under `this/`."
    return "Rename one of them, or open their modules `as` an alias and write `alias/name`."


def _with_columns(draft: Draft) -> str:
    lengths = types.arities(draft.products)
    if len(lengths) > 1 or not types.has_tuple(draft.products):
        return described(draft)
    return f"{described(draft)} ({counted(lengths.pop(), 'column')})"
