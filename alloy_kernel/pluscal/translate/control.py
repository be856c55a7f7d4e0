"""A process's program counter: reading and setting its entry of `pc`."""

from dataclasses import dataclass

from alloy_kernel.pluscal.parse.algorithm import ProcessDecl
from alloy_kernel.pluscal.translate import variables
from alloy_kernel.pluscal.translate.translation_context import Env, TlaContext, Variable
from alloy_kernel.pluscal.translate.values import alloy
from alloy_kernel.pluscal.translate.values.alloy import AlloyText
from alloy_kernel.pluscal.translate.values.constants import Constant, in_order
from alloy_kernel.pluscal.translate.values.scalars import equality
from alloy_kernel.pluscal.translate.values.tla_value import TlaValue, constant

SELF = AlloyText("self")


def label_value(label: str) -> TlaValue:
    return constant(f'"{label}"')


@dataclass(frozen=True)
class Control:
    context: TlaContext
    process: ProcessDecl
    pc: Variable

    @property
    def ids(self) -> list[Constant]:
        """Empty if the algorithm has no processes."""
        return in_order(self.context.identities.get(self.process, ()))

    @property
    def scope(self) -> Env:
        if not (ids := self.ids):
            return Env(self.process)
        identity, in_use = constant(ids[0]), {}
        if self.process.is_set:
            atoms = self.context.atoms
            identity, in_use = atoms.unboxed(SELF, frozenset(ids)), {SELF.text: atoms.typed([ids])}
        return Env(self.process, {"self": identity}, in_use=in_use, identity=identity)

    @property
    def declarations(self) -> list[str]:
        """`["self: ids"]` for a set of processes, which is quantified over; otherwise empty."""
        ids = self.context.atoms.listed(self.ids).at(alloy.TIGHT)
        return [f"self: {ids}"] if self.process.is_set else []

    def call(self, name: str, identity: Constant | None = None) -> AlloyText:
        """A call of the predicate `name`, with the id as its argument for a set of processes."""
        argument = SELF if identity is None else self.context.atoms.atom(identity)
        return alloy.image(AlloyText(name), argument) if self.process.is_set else AlloyText(name)

    def is_at(self, label: str) -> AlloyText:
        own = variables.own(self.context, self.pc, self.scope)
        return equality(self.context.atoms, own, label_value(label)).code
