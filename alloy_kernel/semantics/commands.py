"""Commands: what they run or check, and their scopes as written."""

from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.semantics import lints, typed
from alloy_kernel.semantics.label_warning import misleading_label
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.typecheck import type_errors
from alloy_kernel.semantics.typecheck.drafts import Warnings, already_reported, both, each
from alloy_kernel.semantics.typecheck.expression_types import Checker
from alloy_kernel.semantics.typecheck.unknown_names import find_sig, unknown
from alloy_kernel.semantics.typed import FORMULA, Claim, Command, Expr, Function, Scope, SigScope
from alloy_kernel.syntax import tree

_ENDLESS = 2**31 - 1


def default_command(span: Span) -> Command:
    return Command("Default", "run", span, typed.Nary(span, FORMULA, "and", ()))


def check_command(root: Namespace, node: tree.Command, number: int, warnings: Warnings) -> Command:
    """`number` is its place among the commands, from 1, which names one that has no name."""
    formula, scope = both(lambda: _formula(root, node, warnings), lambda: _scope(root, node))
    name = node.label or node.target
    label = name.text if isinstance(name, tree.Name) else f"{node.kind}${number}"
    warnings.extend(misleading_label(root, node, formula))
    warnings.extend(lints.expectation(node.expect, node.kind))
    expect = node.expect.value if node.expect else None
    return Command(label, node.kind, node.span, formula, scope, expect)


def _formula(root: Namespace, node: tree.Command, warnings: Warnings) -> Expr:
    if not isinstance(node.target, tree.Name):
        return Checker(root, warnings).formula(node.target)
    target = _target(root, node.kind, node.target)
    if not hasattr(target, "body"):
        raise already_reported()
    if isinstance(target, Claim):
        return target.body
    body = target.body
    if target.result:
        body = typed.Binary(target.span, FORMULA, "in", body, target.result)
    if target.parameters:
        return typed.Quantified(target.span, FORMULA, "some", target.parameters, body)
    return body


def _target(root: Namespace, verb: str, name: tree.Name) -> Function | Claim:
    bare = name.text.rpartition("/")[2]
    if bare in root.program.broken_names or bare in root.program.broken_assertions:
        raise already_reported()
    kind = Function if verb == "run" else Claim
    entries = root.own(name.text, kind) or root.lookup(name.text, kind)
    found = [entry.meaning for entry in entries if isinstance(entry.meaning, Function | Claim)]
    if not found:
        noun = "predicate" if verb == "run" else "assertion"
        raise unknown(root, name, noun, kind, fix=_other_verb(root, verb, name.text))
    if len(found) == 1:
        return found[0]
    if verb == "run":
        raise type_errors.ambiguous(
            name.span, [each for each in found if isinstance(each, Function)]
        )
    message = f"More than one opened module has an assertion `{name.text}`."
    raise AlloyError.at(
        "ambiguous", name.span, message, f"Write `{entries[0].owner.prefix}{name.text}`."
    )


def _other_verb(root: Namespace, verb: str, name: str) -> str | None:
    if verb == "run" and root.lookup(name, Claim):
        return f"It is an assertion: write `check {name}`."
    if root.lookup(name, (Function, tree.Macro)):
        fix = f"`{verb} {{ {name} }}`, with its arguments"
        return f"It is a predicate or a macro: write {fix}" + (
            f", or `run {name}`." if verb == "check" else "."
        )
    return None


def _scope(root: Namespace, node: tree.Command) -> Scope:
    scope = Scope(node.overall)
    stated: set[str] = set()
    sigs = []
    for written in node.scopes:
        word = "Int" if written.target.text == "int" else written.target.text
        _check_range(written)
        if word not in ("Int", "seq", "steps") or (word == "steps" and root.find_sigs(word)):
            sigs.append(written)
            continue
        if word in stated:
            raise _bad(written, f"The scope of `{word}` is given twice.")
        stated.add(word)
        scope = _with_steps(scope, written) if word == "steps" else _with_size(scope, word, written)
    return replace(scope, sigs=tuple(each(lambda written: _sig_scope(root, written), sigs)))


def _bad(written: tree.TypeScope, message: str, fix: str | None = None) -> AlloyError:
    return AlloyError.at("bad-scope", written.span, message, fix)


def _check_range(written: tree.TypeScope) -> None:
    if written.up_to is not None and written.up_to < written.least:
        raise _bad(written, "This range ends before it starts.")
    if written.increment < 1:
        raise _bad(written, "A range must grow by at least 1.")


def _with_size(scope: Scope, word: str, written: tree.TypeScope) -> Scope:
    if written.exact or written.is_open or written.up_to is not None:
        if word == "Int" and (written.is_open or written.up_to is not None):
            message = "The scope of `Int` is a bit width, not a range of numbers."
            raise _bad(written, message, _for_numbers(written.least, written.up_to))
        meaning = "a bit width" if word == "Int" else "the greatest length"
        message = f"The scope of `{word}` is {meaning}: one number, with no `exactly`."
        raise _bad(written, message, f"Write `{written.up_to or written.least} {word}`.")
    if word == "Int":
        return replace(scope, bitwidth=written.least)
    return replace(scope, max_seq=written.least)


def _for_numbers(least: int, greatest: int | None) -> str:
    width, bounds = "Leave it out", f"i >= {least}"
    if greatest is not None:
        bounds += f" and i <= {greatest}"
        if (bits := max(greatest, ~least).bit_length() + 1) <= typed.WIDEST:
            width = f"Write `{bits} Int`, which has {-(1 << bits - 1)} to {(1 << bits - 1) - 1}"
    return f"{width}. For just your numbers, declare a field as `{{ i: Int | {bounds} }}`."


def _with_steps(scope: Scope, written: tree.TypeScope) -> Scope:
    least = written.least
    if least < 1:
        raise _bad(written, "A trace has at least 1 step.")
    if written.increment != 1:
        raise _bad(written, "A range of steps grows by 1.")
    if written.is_open and least != 1:
        raise _bad(written, "A range of steps with no end must start at 1.", "Write `1.. steps`.")
    if written.exact:
        return replace(scope, min_steps=least, max_steps=least)
    if written.is_open:
        return replace(scope, min_steps=least, unbounded_steps=True)
    if written.up_to is None:
        return replace(scope, max_steps=least)
    return replace(scope, min_steps=least, max_steps=written.up_to)


def _sig_scope(root: Namespace, written: tree.TypeScope) -> SigScope:
    sig = find_sig(root, written.target)
    if sig.is_builtin and sig is not typed.STRING:
        raise _bad(written, f"`{sig.name}` takes no scope.")
    if sig.is_var and (sig.parent or sig.subset_of):
        message = f"`{sig.name}` is `var` and not top-level, so it takes no scope."
        raise _bad(written, message, f"Leave it out. {_in_every_state(written)}")
    if sig.is_var and written.exact:
        message = f"`{sig.name}` is `var`, so its atoms come and go, and its scope cannot be exact."
        fix = f"Write `{written.up_to or written.least} {written.target.text}`."
        raise _bad(written, message, f"{fix} {_in_every_state(written)}")
    up_to = _ENDLESS if written.is_open else written.up_to
    up_to = None if up_to == written.least else up_to
    return SigScope(sig, written.span, written.least, written.exact, up_to, written.increment)


def _in_every_state(written: tree.TypeScope) -> str:
    size = (
        f"#{written.target.text} {'=' if written.exact else '<='} {written.up_to or written.least}"
    )
    return f"To hold its size in every state, add `fact {{ always {size} }}`."
