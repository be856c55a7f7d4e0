"""The value of any typed expression in a trace, on plain sets and with no solver."""

from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from alloy_kernel.instances.evaluation.arithmetic import Undefined
from alloy_kernel.instances.evaluation.bounds import fits
from alloy_kernel.instances.evaluation.code import Bindings, Deferred
from alloy_kernel.instances.evaluation.compiler import Compiler
from alloy_kernel.instances.evaluation.quantifier_code import Domain
from alloy_kernel.instances.evaluation.vast import Described
from alloy_kernel.instances.evaluation.world import World
from alloy_kernel.instances.trace import Trace, Tuples
from alloy_kernel.semantics.typed import Expr, Module, Quantified, Var

Value = Tuples | int | bool

_MOST_SETS_TRIED = 1 << 17
_compilers: WeakKeyDictionary[Module, Compiler] = WeakKeyDictionary()


def _compiler_of(module: Module) -> Compiler:
    return _compilers.get(module) or _compilers.setdefault(module, Compiler())


def compile_ahead(module: Module, nodes: Sequence[Expr]) -> None:
    compiler = _compiler_of(module)
    for node in nodes:
        compiler.compile(node)


class Evaluator:
    """A position counts states along the unrolled trace; `world` leads from one to another.

    Evaluate a formula before its parts: that unrolls the loop as far as its past operators need.
    """

    def __init__(self, trace: Trace, most_integers: float = 1 << 16) -> None:
        """Quantifiers over `Int` try `most_integers` in all, for each value that is asked for."""
        self._most_integers = most_integers
        self.world = World(trace)
        self._compile = _compiler_of(trace.module).compile

    def value(
        self, node: Expr, bindings: Bindings | None = None, position: int = 0
    ) -> Value | None:
        """None if the node is undefined or unknown; `world.doubt` then says why."""
        world = self.world
        self.unroll_for(node)
        # The solver's own choices nearly always settle a quantifier over sets, or over many
        # integers, so try just those.
        value = self._attempt(node, bindings or {}, position, is_thorough=False)
        if value is None and world.gave_up:
            world.memo.clear()
            world.refusal = None
            value = self._attempt(node, bindings or {}, position, is_thorough=True)
        return value

    def unroll_for(self, node: Expr) -> None:
        self.world.unroll(self._compile(node).past_depth)

    def doubt(self, node: Expr, bindings: Bindings, position: int) -> Undefined | None:
        """Why the node is undefined or unknown; None if it has a value."""
        if self.value(node, bindings, position) is not None:
            return None
        self.world.memo.clear()  # an unknown that is remembered does not say why
        self.value(node, bindings, position)
        return self.world.doubt

    def _attempt(
        self, node: Expr, bindings: Bindings, position: int, is_thorough: bool
    ) -> Value | None:
        self.world.is_thorough = is_thorough
        self.world.allowance = _MOST_SETS_TRIED * is_thorough
        self.world.integers_left = self._most_integers if is_thorough else 0
        try:
            value: Value | None = self._compile(node).run(self.world, bindings, position)
            if isinstance(value, Described):
                raise value.refusal
        except Undefined as doubt:
            self.world.doubt = doubt
            return None
        return value

    def substitute(
        self, variables: Sequence[Var], values: Sequence[Expr], bindings: Bindings
    ) -> Bindings:
        """`bindings` with each variable standing for an expression, as in a call or a `let`."""
        deferred = [Deferred(self._compile(value), bindings) for value in values]
        return bindings | dict(zip(variables, deferred, strict=True))

    def each_binding(
        self, node: Quantified, bindings: Bindings, position: int
    ) -> Iterator[Bindings]:
        """The ways to bind a quantifier's variables that are known, the witnesses first."""
        domain = Domain(node, [self._compile(decl.bound) for decl in node.decls])
        inner = bindings.copy()
        world = self.world
        world.allowance, world.integers_left = _MOST_SETS_TRIED, self._most_integers
        for doubt in domain.bind(world, inner, position):
            if not doubt:
                left = world.allowance, world.integers_left  # each `value` in between resets them
                yield inner.copy()
                world.allowance, world.integers_left = left

    def fits(self, value: Tuples, bound: Expr, bindings: Bindings) -> bool:
        """Whether a variable declared with this bound may have this value, in the first state."""
        code = self._compile(bound)
        self.world.unroll(code.past_depth)
        try:
            return fits(value, code.as_bound()(self.world, bindings, 0))
        except Undefined:
            return False
