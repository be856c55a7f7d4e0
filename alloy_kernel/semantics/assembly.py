"""From a root module's paragraphs to a `Module`: the order in which everything is resolved."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Span
from alloy_kernel.semantics import lints, typed
from alloy_kernel.semantics.commands import check_command, default_command
from alloy_kernel.semantics.modules import Opener
from alloy_kernel.semantics.namespaces import Namespace
from alloy_kernel.semantics.signatures import (
    Signatures,
    check_distinct,
    check_field_names,
    declared_twice,
)
from alloy_kernel.semantics.typecheck import binders, operator_types
from alloy_kernel.semantics.typecheck.context import Binder
from alloy_kernel.semantics.typecheck.drafts import both
from alloy_kernel.semantics.typecheck.expression_types import Checker
from alloy_kernel.semantics.typecheck.wording import kind_of
from alloy_kernel.semantics.typed import Claim, Expr, Function, Module, Sig
from alloy_kernel.semantics.types import TRUTH
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import TEMPORAL_INFIXES, TEMPORAL_PREFIXES

P = TypeVar("P", bound=tree.Paragraph)

_TEMPORAL = TEMPORAL_PREFIXES | TEMPORAL_INFIXES


class Assembly:
    """Resolves a module phase by phase. After an error, what is independent is still checked."""

    def __init__(self, root: Namespace) -> None:
        self.root = root
        self.program = root.program
        self.module = Module([], [], [], [], [], [], [], root)
        self._signatures = Signatures(self.program)
        self._functions: list[tuple[Namespace, tree.Function, Function]] = []

    def run(self, path: Path | None, whole: Span) -> Module:
        self._declare(path)
        for namespace, paragraph, function in self._functions:
            with self.program:
                function.body = _function_body(namespace, paragraph, function)
        self._check_claims()
        for number, command in enumerate(_of_kind(self.root, tree.Command), 1):
            with self.program:
                checked = check_command(self.root, command, number, self.program.warnings)
                self.module.commands.append(checked)
        self.module.commands = self.module.commands or [default_command(whole)]
        return self.module

    def _declare(self, path: Path | None) -> None:
        program, signatures = self.program, self._signatures
        opener = Opener(signatures)
        opener.open_all(self.root, path)
        for namespace in program.namespaces:
            self._declare_broken_and_macros(namespace)
        signatures.link()
        self._make_exact(opener.exact)
        signatures.add_fields(defined=False)
        for namespace, paragraph in self._all(tree.Function):
            self._declare_function(namespace, paragraph)
        signatures.add_fields(defined=True)
        with program:
            check_field_names(signatures.origins)
        for sig in signatures.origins:
            program.warnings.extend(lints.mutability(sig))
        if user := next((p for _, p in self._all(tree.Paragraph) if p.uses_meta), None):
            from alloy_kernel.semantics.meta import add_meta_signatures

            self.module.facts += add_meta_signatures(self.root, user.span)
        self.module.sigs = [sig for space in program.namespaces for sig in space.sigs.values()]

    def _all(self, kind: type[P]) -> Iterator[tuple[Namespace, P]]:
        for namespace in self.program.namespaces:
            for paragraph in _of_kind(namespace, kind):
                yield namespace, paragraph

    def _declare_broken_and_macros(self, namespace: Namespace) -> None:
        for broken in _of_kind(namespace, tree.Broken):
            self.program.errors.append(broken.error)
            self.program.broken_names.update(name.text for name in broken.names)
            self.program.lacks_a_module |= broken.may_open
        for macro in _of_kind(namespace, tree.Macro):
            with self.program:
                _declare_once(namespace, "macro", macro.names[0], macro, macro.is_private)
                check_distinct("parameter", macro.parameters)

    def _make_exact(self, wanted: Sequence[tuple[Sig, Span]]) -> None:
        self.module.exact_sigs = list(dict.fromkeys(sig for sig, _ in wanted))
        for sig, span in wanted:
            if sig.is_var:
                message = (
                    f"This module needs an exact scope, which the `var` `{sig.name}` cannot have."
                )
                self.program.errors.append(Diagnostic("open", span, message, _static_instead(sig)))

    def _declare_function(self, namespace: Namespace, paragraph: tree.Function) -> None:
        name = paragraph.names[0].text
        try:
            function = _function_heading(namespace, paragraph)
        except AlloyError as error:
            self.program.errors += error.diagnostics
            self.program.broken_names.add(name)
        else:
            namespace.declare(name, function, function.is_private)
            self.module.functions.append(function)
            self._functions.append((namespace, paragraph, function))

    def _check_claims(self) -> None:
        for sig, (namespace, origin) in self._signatures.origins.items():
            if origin and origin.fact and sig not in self._signatures.unlinked:
                with self.program:
                    sig.facts.append(Checker(namespace, sig=sig).formula(origin.fact))
        for namespace, fact in self._all(tree.Fact):
            with self.program:
                self.module.facts.append(_claim(namespace, fact))
        for namespace, assertion in self._all(tree.Assertion):
            try:
                self.module.assertions.append(claim := _claim(namespace, assertion))
                for name in assertion.names:
                    _declare_once(namespace, "assertion", name, claim)
            except AlloyError as error:
                self.program.errors += error.diagnostics
                self.program.broken_assertions.update(name.text for name in assertion.names)


def _of_kind(namespace: Namespace, kind: type[P]) -> list[P]:
    return [paragraph for paragraph in namespace.paragraphs if isinstance(paragraph, kind)]


def _declare_once(
    namespace: Namespace,
    noun: str,
    name: tree.Name,
    new: Claim | tree.Macro,
    is_private: bool = False,
) -> None:
    for entry in namespace.own(name.text, type(new)):
        raise declared_twice(noun, name, entry.meaning.span)
    namespace.declare(name.text, new, is_private)


def _claim(namespace: Namespace, paragraph: tree.Fact | tree.Assertion) -> Claim:
    body = Checker(namespace).formula(paragraph.body)
    return Claim(paragraph.names[0].text if paragraph.names else None, paragraph.span, body)


def _function_heading(namespace: Namespace, paragraph: tree.Function) -> Function:
    cx = Checker(namespace, place="parameter")
    check_distinct("parameter", (name for decl in paragraph.parameters for name in decl.names))
    decls, result = both(
        lambda: binders.declare(cx, Binder(cx.variables), paragraph.parameters),
        lambda: binders.bound(cx, paragraph.result) if paragraph.result else None,
    )
    for bound in (*(decl.bound for decl in decls), *filter(None, [result])):
        _check_timeless(bound)
    name = namespace.prefix + paragraph.names[0].text
    return Function(name, paragraph.span, tuple(decls), result, paragraph.is_private)


def _check_timeless(node: Expr) -> None:
    op = node.op if isinstance(node, typed.Unary | typed.Binary) else None
    if isinstance(node, typed.Call) or op in _TEMPORAL or op == "'":
        message = "The bound of a parameter or a result can hold no call and no temporal operator."
        raise AlloyError.at("declaration", node.span, message, "Say it in the body.")
    for child in typed.children(node):
        _check_timeless(child)


def _function_body(namespace: Namespace, paragraph: tree.Function, function: Function) -> Expr:
    cx = Checker(namespace, variables={each.name: each for each in function.variables})
    if function.result is None:
        return cx.formula(paragraph.body)
    draft = operator_types.plain(cx.draft(paragraph.body))
    if draft.products == TRUTH:
        message = (
            f"The body of `{function.name}` is a formula, but a `fun` gives a set or a number."
        )
        raise AlloyError.at("not-a-set", draft.span, message, "For a formula, declare a `pred`.")
    warnings: list[Diagnostic] = []
    body = operator_types.as_set(draft, None, warnings)
    is_many = isinstance(function.result, typed.Unary) and function.result.op == "set_of"
    cx.warnings += lints.without_arithmetic(warnings) if is_many else warnings
    if body.type.arity != function.result.type.arity:
        found, declared = kind_of(body.type.products), kind_of(function.result.type.products)
        message = f"The body of `{function.name}` is {found}, but its result is to be {declared}."
        raise AlloyError.at("arity", body.span, message)
    cx.warnings.extend(lints.disjoint_result(body, function.result))
    return body


def _static_instead(sig: Sig) -> str:
    while len(above := [sig.parent] if sig.parent else sig.subset_of) == 1 and sig.is_var:
        sig = above[0]
    if not sig.is_var:
        return f"Open it on `{sig.name}`, which holds all of those atoms and is not `var`."
    static = f"Any{sig.name.rpartition('/')[2]}"
    return f"Open it on a new `sig {static} {{}}`, and declare `var sig {sig.name} in {static}`."
