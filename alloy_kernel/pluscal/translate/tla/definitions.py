"""Constants and defined operators. Each becomes a `fun` or a `pred` for the types it is used at."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from alloy_kernel.diagnostics import AlloyError, Span
from alloy_kernel.pluscal.parse.algorithm import Definition
from alloy_kernel.pluscal.parse.pluscal_tree import AstNode, mistake, unsupported
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.casts import comparable
from alloy_kernel.pluscal.translate.tla.operands import Operands
from alloy_kernel.pluscal.translate.tla.value_types import INTEGER, Type, type_text
from alloy_kernel.pluscal.translate.tla.values import TlaValue
from alloy_kernel.pluscal.translate.translation_context import Closure, Env
from alloy_kernel.semantics.typecheck.wording import counted


class WrittenOperator(NamedTuple):
    name: str
    heading: str
    body: TlaValue
    span: Span


class Operators:
    def __init__(self, operands: Operands) -> None:
        self._operands = operands
        self._context = operands.context
        self._names = {name: self._context.global_name(name) for name in operands.definitions}
        self._active: list[Definition] = []
        self.written: dict[tuple[str, tuple[Type, ...]], WrittenOperator | None] = {}

    @property
    def in_constant(self) -> bool:
        return bool(self._active) and self._active[-1].is_constant

    def is_itself(self, name: AstNode) -> bool:
        """Whether `name` is the constant being defined, as in `NULL=NULL`, so a model value."""
        return self.in_constant and self._active[-1].name.text == name.text

    def call(self, name: AstNode, arguments: Sequence[TlaValue], scope: Env) -> TlaValue:
        """An operator reads the variables as they were when the step began, as in PlusCal."""
        definition = self._operands.definitions[name.text]
        inline = self.inline(Closure(definition, Env()), name, arguments, scope)
        if arguments and inline.known is not None:
            return inline
        arguments = [comparable(each) for each in arguments]
        written = self._written(definition, tuple(each.type for each in arguments))
        if written is None or written.body.type != inline.type:
            return inline
        listed = f"[{', '.join(each.code.text for each in arguments)}]" if arguments else ""
        form = written.body.form
        if form == "number" != inline.form:
            form = inline.form  # it only hands on an atom that it was given
        return replace(inline, code=AlloyText(written.name + listed), form=form)

    def inline(
        self, closure: Closure, name: AstNode, arguments: Sequence[TlaValue], caller: Env
    ) -> TlaValue:
        definition = closure.definition
        if len(arguments) != len(definition.parameters):
            wanted = counted(len(definition.parameters), "argument")
            raise mistake(name.span, f"`{name.text}` takes {wanted}.")
        if any(each is definition for each in self._active):
            raise unsupported(name.span, "recursive definitions")
        scope = replace(closure.scope, in_use=caller.in_use | closure.scope.in_use)
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            scope = scope.naming(parameter.text, argument)
        self._active.append(definition)
        try:
            return self._operands.value(definition.body, scope)
        finally:
            self._active.pop()

    def _written(self, definition: Definition, types: tuple[Type, ...]) -> WrittenOperator | None:
        """The `fun` or `pred` for these argument types. None if the body can only be inlined."""
        key = (definition.name.text, types)
        if key not in self.written:
            try:
                self.written[key] = self._write(definition, types)
            except AlloyError:
                self.written[key] = None
        return self.written[key]

    def _write(self, definition: Definition, types: tuple[Type, ...]) -> WrittenOperator:
        scope, parameters, declarations = Env(), [], []
        for parameter, type_ in zip(definition.parameters, types, strict=True):
            name, scope = self._context.bound_name(parameter.text, scope)
            value = TlaValue(AlloyText(name), type_)
            parameters.append(replace(value, form="number") if type_ == INTEGER else value)
            declarations.append(f"{name}: {type_text(type_)}")
        body = self.inline(Closure(definition, scope), definition.name, parameters, scope)
        name = self._names[definition.name.text]
        if any(each and each.name == name for each in self.written.values()):
            name = self._context.global_name(name)
        heading = name + (f"[{', '.join(declarations)}]" if declarations else "")
        is_pred = body.form == "formula"
        heading = f"pred {heading}" if is_pred else f"fun {heading}: {type_text(body.type)}"
        return WrittenOperator(name, heading, body, definition.name.span)
