"""A process's program counter: reading and setting its entry of `pc`."""

from dataclasses import dataclass

from alloy_kernel.pluscal.parse.algorithm import ProcessDecl
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.tla import alloy, values
from alloy_kernel.pluscal.translate.tla.alloy import AlloyText
from alloy_kernel.pluscal.translate.tla.functions import overridden
from alloy_kernel.pluscal.translate.tla.value_types import TEXT, Constant, Scalar
from alloy_kernel.pluscal.translate.tla.values import TlaValue
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext, Variable


@dataclass(frozen=True)
class Control:
    context: TlaContext
    process: ProcessDecl
    pc: Variable

    @property
    def ids(self) -> list[Constant]:
        """Empty if the algorithm has no processes."""
        return values.in_order(self.context.identities.get(self.process, ()))

    @property
    def identity(self) -> TlaValue | None:
        """The value of `self`, or None if the algorithm has no processes."""
        ids = self.ids
        type_ = Scalar(self.context.kinds_of(ids))
        if self.process.is_set:
            return TlaValue(variables.SELF, type_, among=frozenset(ids))
        return TlaValue(values.constant_text(ids[0]), type_, known=ids[0]) if ids else None

    @property
    def scope(self) -> Env:
        identity = self.identity
        return Env(self.process, {"self": identity} if identity else {})

    @property
    def declarations(self) -> list[str]:
        """`["self: ids"]` for a set of processes, which is quantified over; otherwise empty."""
        ids = values.constants_text(frozenset(self.ids)).at(alloy.TIGHT)
        return [f"self: {ids}"] if self.process.is_set else []

    def call(self, name: str, identity: AlloyText = variables.SELF) -> AlloyText:
        """A call of the predicate `name`, with the id as its argument for a set of processes."""
        return alloy.image(AlloyText(name), identity) if self.process.is_set else AlloyText(name)

    def is_at(self, label: str) -> AlloyText:
        pc, identity = variables.whole(self.pc), self.identity
        return alloy.infix(
            alloy.image(pc, identity.code) if identity else pc, "=", self._atom(label)
        )

    def goes_to(self, label: str) -> AlloyText:
        value, identity = self._atom(label), self.identity
        if identity:
            value = overridden(variables.whole(self.pc), identity.code, value, TEXT)
        return variables.becomes(self.pc, value)

    def _atom(self, label: str) -> AlloyText:
        return AlloyText(self.context.string(f'"{label}"'))
