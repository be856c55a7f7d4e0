"""Where one process stands: its entry of `pc`."""

from __future__ import annotations

from dataclasses import dataclass

from alloy_kernel.pluscal.parse.algorithm import Process
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla import alloy
from alloy_kernel.pluscal.translate.tla.alloy import Text
from alloy_kernel.pluscal.translate.tla.functions import overridden
from alloy_kernel.pluscal.translate.tla.value_types import TEXT, Constant, Scalar
from alloy_kernel.pluscal.translate.tla.values import Value, constant_text, constants_text, in_order
from alloy_kernel.pluscal.translate.translation_context import Context, Scope, Variable


@dataclass(frozen=True)
class Control:
    context: Context
    process: Process
    pc: Variable

    @property
    def ids(self) -> list[Constant]:
        """Empty if the algorithm has no processes."""
        return in_order(self.context.identities.get(self.process, ()))

    @property
    def identity(self) -> Value | None:
        """What `self` is."""
        ids = self.ids
        type_ = Scalar(self.context.kinds_of(ids))
        if self.process.is_set:
            return Value(variables.SELF, type_, among=frozenset(ids))
        return Value(constant_text(ids[0]), type_, known=ids[0]) if ids else None

    @property
    def scope(self) -> Scope:
        identity = self.identity
        return Scope(self.process, {"self": identity} if identity else {})

    @property
    def declarations(self) -> list[str]:
        """Of `self`, where it is a variable."""
        ids = constants_text(frozenset(self.ids)).at(alloy.TIGHT)
        return [f"self: {ids}"] if self.process.is_set else []

    def call(self, name: str, identity: Text = variables.SELF) -> Text:
        """Of a predicate about this process."""
        return alloy.image(Text(name), identity) if self.process.is_set else Text(name)

    def is_at(self, label: str) -> Text:
        pc, identity = variables.whole(self.pc), self.identity
        return alloy.infix(
            alloy.image(pc, identity.code) if identity else pc, "=", self._atom(label)
        )

    def goes_to(self, label: str) -> Text:
        value, identity = self._atom(label), self.identity
        if identity:
            value = overridden(variables.whole(self.pc), identity.code, value, TEXT)
        return variables.becomes(self.pc, value)

    def _atom(self, label: str) -> Text:
        return Text(self.context.string(f'"{label}"'))
