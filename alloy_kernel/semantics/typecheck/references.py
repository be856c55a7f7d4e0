"""Names, joins, calls and macros, typed together because `a.f[b]` may be any of them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics import lints, typed, types
from alloy_kernel.semantics.hierarchy import inherited
from alloy_kernel.semantics.namesakes import Namesakes
from alloy_kernel.semantics.namespaces import BUILT_IN_SIGS, Entry
from alloy_kernel.semantics.typecheck import operator_types, overloads
from alloy_kernel.semantics.typecheck.context import (
    Argument,
    Callee,
    Context,
    LimitExceeded,
    PartialBuiltIn,
    PartialMacro,
)
from alloy_kernel.semantics.typecheck.drafts import (
    Draft,
    Warnings,
    already_reported,
    raise_after,
    settled,
)
from alloy_kernel.semantics.typecheck.overloads import Reading
from alloy_kernel.semantics.typecheck.shortlists import Unread, last_columns
from alloy_kernel.semantics.typecheck.unknown_names import unknown
from alloy_kernel.semantics.typecheck.wording import counted
from alloy_kernel.semantics.typed import INT, INTEGER, Expr, Field, Function, Sig, Type, Var
from alloy_kernel.semantics.types import Products
from alloy_kernel.syntax import tree

MAX_MACRO_DEPTH = 20

_KINDS = (Sig, Field, Function, tree.Macro)
_BUILT_IN_CALLS = frozenset({"disj", "pred/totalOrder", "int", "sum"})
_CONSTANTS = {
    "iden": lambda span: typed.Constant(span, Type(types.ANY_PAIR), "iden"),
    "fun/next": lambda span: typed.Constant(span, Type(((INT, INT),)), "int_next"),
    "fun/min": lambda span: typed.Constant(span, INTEGER, "int_min"),
    "fun/max": lambda span: typed.Constant(span, INTEGER, "int_max"),
}


def draft(cx: Context, node: tree.Expr) -> Draft:
    return _closed(cx, node.span, _callee(cx, node))


def named(span: Span, target: Sig | Field | Var) -> Expr:
    type = Type(types.sig_products(target)) if isinstance(target, Sig) else target.type
    return typed.Name(span, type, target)


def primed(cx: Context, span: Span, operand: Draft) -> Draft:
    if not cx.namespace.program.is_mutable:
        cx.warnings.append(lints.prime(span))
    return operator_types.prime(span, operand)


def unprimed_operand(cx: Context, node: tree.Unary) -> tree.Expr | None:
    """`*r'` means `(*r)'`, unless `r'` is a name. This gives the `*r`."""
    span, op, operand = node
    if operand.span.end != span.end:
        return None
    inner: tree.Expr | None = None
    if isinstance(operand, tree.Unary) and operand.op in operator_types.RESULT_OF_PREFIX:
        inner = unprimed_operand(cx, operand)
    elif (
        isinstance(operand, tree.Name)
        and operand.text.endswith("'")
        and not _lookup(cx, operand, [])
    ):
        inner = _unprimed(operand)
    return inner and tree.Unary(span._replace(end=span.end - 1), op, inner)


def as_array(cx: Context, node: tree.Expr) -> tuple[tree.Expr, int]:
    """`User[][]` gives `User` and 2. Anything else, such as the call `f[]`, gives itself and 0."""
    element, dimensions = node, 0
    while isinstance(element, tree.Box) and not element.arguments:
        element, dimensions = element.target, dimensions + 1
    return (element, dimensions) if dimensions and not _may_be_call(cx, element) else (node, 0)


def _callee(cx: Context, node: tree.Expr) -> Callee:
    match node:
        case tree.Name():
            return _name(cx, node, [])
        case tree.Binary(op="."):
            return _joined(cx, node.span, node.right, (node.left,))
        case tree.Box():
            element, dimensions = as_array(cx, node)
            if dimensions:
                cx.warnings.append(lints.empty_brackets(node.span, element.span))
                return _joined(cx, node.span, element, ())
            return _joined(cx, node.span, node.target, node.arguments)
    return [Reading(None, cx.draft(node))]


def _may_be_call(cx: Context, node: tree.Expr) -> bool:
    while isinstance(node, tree.Box) or (isinstance(node, tree.Binary) and node.op == "."):
        node = node.target if isinstance(node, tree.Box) else node.right
    if not isinstance(node, tree.Name):
        return False
    if node.text in cx.variables:
        return isinstance(cx.variables[node.text], Argument)
    names = {node.text, node.text.rstrip("'")}
    return node.text in _BUILT_IN_CALLS or any(
        cx.namespace.lookup(name, (Function, tree.Macro)) for name in names
    )


def _closed(cx: Context, span: Span, callee: Callee) -> Draft:
    if isinstance(callee, list):
        return overloads.choice(span, callee, cx.far_fetched)
    if isinstance(callee, Unread):
        return callee.choice(span, cx.far_fetched)
    if isinstance(callee, PartialMacro):
        name, takes = callee.macro.names[0].text, counted(len(callee.macro.parameters), "argument")
        message = (
            f"The macro `{name}` takes {takes}, but is given {len(callee.arguments) or 'none'}."
        )
        raise AlloyError.at("call", span, message)
    if callee.name in ("int", "sum"):
        raise AlloyError.at("call", span, f"`{callee.name}[...]` needs one argument.")
    rule = operator_types.disjoint if callee.name == "disj" else operator_types.total_order
    return settled(rule(span, callee.arguments, cx.warnings))


def _joined(cx: Context, span: Span, target: tree.Expr, operands: Sequence[tree.Expr]) -> Callee:
    """`target[operands]`, which is the last operand joined to all the rest."""
    if not operands:
        with cx.expansion.descend(span):
            return _callee(cx, target)

    def rest(left: Callee) -> Callee:
        if len(operands) > 1:
            return _joined(cx, span, target, operands[:-1])
        return _name(cx, target, left) if isinstance(target, tree.Name) else _callee(cx, target)

    with cx.expansion.descend(span):
        try:
            argument = _argument(cx, operands[-1])
        except AlloyError as error:
            raise_after(error, lambda: rest([]))
        callee = rest(argument.callee)
    return _applied(cx, span, callee, argument, operands[-1].span)


def _argument(cx: Context, node: tree.Expr) -> Argument:
    expansion = cx.expansion
    size, deepest, expansion.deepest = expansion.size, expansion.deepest, expansion.depth
    callee = _callee(cx, node)
    height, expansion.deepest = expansion.deepest - expansion.depth, max(expansion.deepest, deepest)
    return Argument(callee, expansion.size - size + 1, height + 1)


def _applied(cx: Context, span: Span, callee: Callee, argument: Argument, written: Span) -> Callee:
    if isinstance(callee, PartialMacro):
        arguments = (*callee.arguments, _for_macro(cx, written, argument))
        return _unfolded(cx, span, callee._replace(arguments=arguments))
    left = _closed(cx, written, argument.callee)
    if isinstance(callee, PartialBuiltIn):
        if callee.name in ("int", "sum"):
            return [Reading(None, settled(operator_types.integer_sum(span, left, cx.warnings)))]
        return callee._replace(arguments=(*callee.arguments, left))
    left = operator_types.relation(operator_types.plain(left), None)
    if isinstance(callee, list) and callee[0].meaning is INT:
        if types.is_integer(left.products):
            return [Reading(None, left._replace(span=span))]  # `Int[n]` is n
        callee = [callee[0]._replace(meaning=None)]
    return _each(callee, partial(overloads.applied, span, left=left), left.products)


def _each(
    readings: list[Reading] | Unread, step: Callable[[Reading], Reading], *arguments: Products
) -> Callee:
    if isinstance(readings, Unread):
        return readings.then(step, *arguments)
    return list(map(step, readings))


def _for_macro(cx: Context, span: Span, argument: Argument) -> Argument:
    """A macro takes its arguments settled, except a function or macro that it is to call."""
    callee = argument.callee
    readings = callee.shortlist() if isinstance(callee, Unread) else callee
    is_uncalled = isinstance(readings, list) and not any(
        each.draft or each.failure for each in readings
    )
    if is_uncalled or isinstance(callee, PartialMacro):
        return argument
    value = _closed(cx, span, callee)
    node = value.settle(value.products, cx.warnings)
    return argument._replace(callee=[Reading(None, settled(node)._replace(sized=value.sized))])


def _unfolded(cx: Context, span: Span, use: PartialMacro) -> Callee:
    macro, namespace, arguments = use
    if len(arguments) < len(macro.parameters):
        return use
    _check_expansion(cx, span, macro)
    names = (parameter.text for parameter in macro.parameters)
    inner = cx.inside_macro(namespace, dict(zip(names, arguments, strict=True)))
    body = macro.body
    while isinstance(body, tree.Block) and len(body.items) == 1:
        body = body.items[0]
    with cx.expansion.descend(span):
        callee = _callee(inner, body)
    if not isinstance(callee, list | Unread):
        return callee
    return _each(callee, lambda each: each._replace(draft=each.draft and _moved(span, each.draft)))


def _check_expansion(cx: Context, span: Span, macro: tree.Macro) -> None:
    name = macro.names[0].text
    if cx.macro_depth >= MAX_MACRO_DEPTH:
        message = f"The macro `{name}` unfolds deeper than the limit of {MAX_MACRO_DEPTH} levels."
        raise LimitExceeded(AlloyError.at("too-deep", span, message, "A macro cannot use itself."))
    cx.expansion.check_size(span, f"The macro `{name}`")


def _moved(span: Span, body: Draft) -> Draft:
    """A macro's body, as messages should point at it: where the macro is used."""

    def settle(wanted: Products, warnings: Warnings) -> Expr:
        return replace(body.settle(wanted, warnings), span=span)

    return body._replace(span=span, settle=settle)


def _name(cx: Context, name: tree.Name, left: Callee) -> Callee:
    """A primed name that is declared is a name. Otherwise its last prime is the operator."""
    shorter, primes = name, 0
    while not (callee := _lookup(cx, shorter, left)):
        if not shorter.text.endswith("'"):
            raise _unknown(cx, name)
        shorter, primes = _unprimed(shorter), primes + 1
        cx.expansion.add(name.span, 1, primes)
    if isinstance(callee, PartialMacro):
        callee = _unfolded(cx, shorter.span, callee)
    for _ in range(primes):
        callee = [Reading(None, primed(cx, name.span, _closed(cx, shorter.span, callee)))]
    return callee


def _unprimed(name: tree.Name) -> tree.Name:
    return tree.Name(name.span._replace(end=name.span.end - 1), name.text[:-1])


def _lookup(cx: Context, name: tree.Name, left: Callee) -> Callee:
    """A variable hides a macro, which hides the rest. Those overload one another."""
    span, text = name
    if text in cx.variables:
        return _local(cx, span, cx.variables[text])
    if text in _BUILT_IN_CALLS:
        return PartialBuiltIn(text, ())
    if text in _CONSTANTS:
        return [Reading(None, settled(_CONSTANTS[text](span)))]
    if text in BUILT_IN_SIGS:
        return [Reading(BUILT_IN_SIGS[text], settled(named(span, BUILT_IN_SIGS[text])))]
    bare = text.removeprefix("@")
    if bare.rpartition("/")[2] in cx.namespace.program.broken_names:
        raise already_reported()
    entries, index = cx.namespace.indexed(bare, _KINDS)
    others = [entries[number] for number in index.others] if index else entries
    macros = [PartialMacro(m, owner, ()) for m, owner, _ in others if isinstance(m, tree.Macro)]
    if len(macros) > 1:
        message = f"More than one opened module has a macro `{text}`."
        raise AlloyError.at(
            "ambiguous", span, message, f"Write `{macros[-1].namespace.prefix}{text}`."
        )
    if macros:
        return macros[0]
    if not entries and text == "disjoint":  # as Alloy 4 also spelled it
        return PartialBuiltIn("disj", ())
    if index:
        return _among_many(cx, name, entries, index, left)
    return [reading for entry in entries for reading in _readings(cx, name, entry)]


def _among_many(
    cx: Context, name: tree.Name, entries: list[Entry], index: Namesakes, left: Callee
) -> Callee:
    def read(number: int) -> list[Reading]:
        return _readings(cx, name, entries[number])

    fields, may_call = _joinable(cx, index, left), cx.place == "body"
    unread = Unread(
        index, read, cx.sig, may_call, fields, left if isinstance(left, Unread) else None
    )
    if may_call and (fields is None or fields[1:] or index.functions or index.constants.types):
        return unread
    if fields is not None:
        numbers = [*index.others, *fields]
    elif cx.sig:
        numbers = sorted([*index.others, *index.at_home_in(cx.sig)])
    elif len(index.fields.types) > 1:
        return unread
    else:
        numbers = sorted([*index.others, *index.fields.types])
    return [reading for number in numbers for reading in read(number)]


def _joinable(cx: Context, index: Namesakes, left: Callee) -> tuple[int, ...] | None:
    """The fields whose join with `left` is not empty, if there are any.

    One field of each other arity is kept, in case only that arity fits the enclosing expression.
    """
    if not (index.fields.types and isinstance(left, list | Unread)):
        return None
    ends = left.ends() if isinstance(left, Unread) else last_columns(left)
    own = frozenset(sig for (sig,) in cx.sig.this.type.products) if cx.sig else frozenset()
    if not (ends and (joined := sorted({*index.owned_by(frozenset(ends)), *index.owned_by(own)}))):
        return None
    kinds = index.fields.of_arity.values()
    return (*joined, *(numbers[-1] for numbers in kinds if set(joined).isdisjoint(numbers)))


def _local(cx: Context, span: Span, local: Var | Argument | None) -> Callee:
    if local is None:
        raise already_reported()
    if isinstance(local, Argument):
        cx.expansion.add(span, local.size, local.height)
        cx.expansion.check_size(span, "This argument")
        return local.callee
    cx.used.add(local)
    return [Reading(None, settled(typed.Name(span, local.type, local)))]


def _readings(cx: Context, name: tree.Name, entry: Entry) -> list[Reading]:
    span, meaning, sig = name.span, entry.meaning, cx.sig
    if isinstance(meaning, Function):
        if cx.place != "body":
            return []
        readings = [overloads.called(span, meaning, (), 0)]
        receiver = meaning.parameters[0].bound.type.products if meaning.parameters else ()
        if sig and types.overlap(receiver, sig.this.type.products):
            readings.append(overloads.called(span, meaning, (_far_fetched(cx, span, sig.this),), 1))
        return readings
    assert isinstance(meaning, Sig | Field)
    whole = settled(named(span, meaning))
    if sig is None or isinstance(meaning, Sig) or meaning.is_meta:
        return [Reading(meaning, whole)]
    if meaning.sig not in inherited(sig):
        return [Reading(meaning, _far_fetched(cx, span, meaning), 1)] if cx.place == "body" else []
    if name.text.startswith("@"):
        return [Reading(meaning, whole)]
    return [
        Reading(meaning, operator_types.binary(span, ".", settled(named(span, sig.this)), whole))
    ]


def _far_fetched(cx: Context, span: Span, target: Field | Var) -> Draft:
    """Marks a last-resort reading inside a signature: an implicit `this`, or another's field."""
    node = named(span, target)
    cx.far_fetched.add(node)
    return settled(node)


def _unknown(cx: Context, name: tree.Name) -> AlloyError:
    text = name.text.removeprefix("@").rstrip("'")
    if cx.place != "body" and (known := _declared_as(cx, text)):
        return AlloyError.at("declaration", name.span, *known)
    fix = None
    if text in cx.ended:
        fix = (
            f"The scope of `{text}` has ended: after `|` comes one formula. Put several in braces."
        )
    return unknown(cx.namespace, name, "name", _KINDS, cx.variables, fix)


def _declared_as(cx: Context, text: str) -> tuple[str, str] | None:
    """Why a declaration cannot use a name that the model does declare."""
    paragraphs = [each for space in cx.namespace.program.namespaces for each in space.paragraphs]
    for paragraph in paragraphs:
        if isinstance(paragraph, tree.Function) and paragraph.names[0].text == text:
            fix = "Give a wider bound here, and say the rest in a fact or in the body."
            return f"A declaration cannot call `{text}`.", fix
        decls = paragraph.fields if isinstance(paragraph, tree.Sig) else ()
        if any(name.text == text for decl in decls for name in decl.names):
            fix = "A field's bound may use the earlier fields of its signature, and inherited ones."
            return (
                f"This declaration cannot use the field `{text}`.",
                f"{fix} Say the rest in a fact.",
            )
    return None
