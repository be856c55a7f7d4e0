"""The typed tree: a module with every name resolved, and every macro and box join expanded.

Declarations and nodes compare by identity. An expression is a formula, a set or a number. There are
no implicit casts in the tree: whoever reads it turns a number into a set, or sums a set, on demand.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from alloy_kernel.diagnostics import BUILT_IN, Diagnostic, Span

Multiplicity = Literal["set", "one", "lone", "some"]

WIDEST = 64  # the greatest bit width


@dataclass(eq=False, repr=False)
class Sig:
    """A signature. `name` is unique in the module: "Map" in the root, "so/Ord" in an opened one."""

    name: str
    span: Span
    parent: Sig | None = None  # by `extends`; None for top-level and subset signatures
    subset_of: tuple[Sig, ...] = ()  # by `in` or `=`
    equals_parents: bool = False  # `sig A = B + C`
    multiplicity: Multiplicity = "set"
    is_abstract: bool = False
    is_var: bool = False
    is_enum: bool = False  # its children are its values, in their order
    is_private: bool = False
    is_meta: bool = False
    is_builtin: bool = False
    children: list[Sig] = field(default_factory=list)  # always empty for a built-in
    fields: list[Field] = field(default_factory=list)
    facts: list[Expr] = field(default_factory=list)  # appended; hold for each `this`, always
    this: Var = field(init=False)  # set by the resolver; free in `facts` and the fields' bounds

    def __repr__(self) -> str:
        return self.name


UNIV = Sig("univ", BUILT_IN, is_builtin=True)
NONE = Sig("none", BUILT_IN, is_builtin=True)
INT = Sig("Int", BUILT_IN, is_builtin=True)
SEQ_INT = Sig("seq/Int", BUILT_IN, parent=INT, is_builtin=True)
STRING = Sig("String", BUILT_IN, is_builtin=True)


@dataclass(frozen=True, slots=True)
class Type:
    """A union of products that bounds a value. No column is a subset signature.

    A formula has no product. A number has the type of `Int`. An empty set has `NONE` columns.
    """

    products: tuple[tuple[Sig, ...], ...]

    @property
    def arity(self) -> int:
        """0 for a formula. In a resolved tree all products have one length."""
        return len(self.products[0]) if self.products else 0


FORMULA = Type(())
INTEGER = Type(((INT,),))


@dataclass(eq=False, repr=False)
class Field:
    """A field. For each `this` of `sig`, always: `this.field in bound`, or `=` if it is defined."""

    name: str
    span: Span  # the name
    declaration: Span  # all of `var disj a, b: lone T`
    sig: Sig
    type: Type  # with the signature's own column first
    bound: Expr  # a set has its multiplicity spelled out: `f: T` is `Unary("one_of", T)`
    is_var: bool = False
    is_defined: bool = False  # `f = e`
    is_private: bool = False
    is_meta: bool = False
    disjoint_from: tuple[Field, ...] = ()  # in `disj a, b: T`, b is disjoint from (a,)
    has_disjoint_values: bool = False  # `f: disj T`

    def __repr__(self) -> str:
        return f"{self.sig.name}.{self.name}"


@dataclass(eq=False, slots=True)
class Var:
    """A quantified variable, parameter, `let` name or `this`. One object for each binder."""

    name: str
    span: Span
    type: Type
    holds_many: bool = False  # only a hint, for warnings


@dataclass(frozen=True, eq=False, slots=True)
class Decl:
    """`disj x, y: bound`. A bound of arity 1 is always a `Unary` with one of the `_of` operators.

    The bound may read the variables of earlier `Decl`s.
    """

    variables: tuple[Var, ...]
    bound: Expr
    disjoint: bool = False

    @property
    def is_first_order(self) -> bool:
        """Whether each variable stands for one atom."""
        return isinstance(self.bound, Unary) and self.bound.op == "one_of"


Declared = tuple[Var, Decl, tuple[Var, ...]]


def declared_by(decls: Sequence[Decl]) -> list[Declared]:
    """Each variable, with its declaration and the variables that it must be disjoint from."""
    return [
        (variable, decl, decl.variables[:index] if decl.disjoint else ())
        for decl in decls
        for index, variable in enumerate(decl.variables)
    ]


@dataclass(eq=False, repr=False)
class Function:
    """A `fun`, or a `pred` if `result` is None. A receiver is the first parameter.

    A call substitutes its arguments, and checks no declaration. Bodies may be recursive.
    """

    name: str  # qualified like a signature's
    span: Span
    parameters: tuple[Decl, ...]
    result: Expr | None
    is_private: bool = False
    body: Expr = field(init=False)

    @property
    def variables(self) -> list[Var]:
        return [variable for decl in self.parameters for variable in decl.variables]


@dataclass(frozen=True, eq=False, slots=True)
class Node:
    span: Span
    type: Type


@dataclass(frozen=True, eq=False, slots=True)
class Name(Node):
    """A whole signature, a whole field (an implicit `this.` is an explicit join) or a variable."""

    target: Sig | Field | Var


@dataclass(frozen=True, eq=False, slots=True)
class Constant(Node):
    """`iden`, `fun/next`, `fun/min` or `fun/max`."""

    op: Literal["iden", "int_next", "int_min", "int_max"]


@dataclass(frozen=True, eq=False, slots=True)
class Number(Node):
    value: int


@dataclass(frozen=True, eq=False, slots=True)
class Text(Node):
    """A string literal. `atom` is its unescaped content between two double quotes."""

    atom: str


# fmt: off
UnaryOp = Literal[
    "not", "no", "some", "lone", "one",
    "surely",  # false where its operand is unknown; no model can write it
    "always", "eventually", "after", "historically", "once", "before",
    "~", "^", "*", "'",
    "#", "int",  # "int" is the sum of a set, for int[e], sum[e] and Int[e]; a number is itself
    "set_of", "one_of", "lone_of", "some_of",  # only in a bound, or right of `in`
]
BinaryOp = Literal[
    "implies", "iff", "until", "releases", "since", "triggered",
    "in", "=", "<", "<=", ">", ">=",  # `a != b`, `a not in b` and `a !< b` are under a "not"
    ".", "&", "-", "++", "<:", ":>",
    "add", "sub", "mul", "div", "rem", "<<", ">>", ">>>",
]
# fmt: on


@dataclass(frozen=True, eq=False, slots=True)
class Unary(Node):
    op: UnaryOp
    operand: Expr


@dataclass(frozen=True, eq=False, slots=True)
class Binary(Node):
    op: BinaryOp
    left: Expr
    right: Expr


@dataclass(frozen=True, eq=False, slots=True)
class Nary(Node):
    """A chain, kept flat so that a long one is not deep. A block is "and"; `{}` is true.

    `a ; b` is `a and after b`. "total_order" is `pred/totalOrder[elements, first, next]`.
    """

    op: Literal["and", "or", "+", "disj", "total_order"]
    operands: tuple[Expr, ...]

    @property
    def orders_nothing_too(self) -> bool:
        """As in the Analyzer, a signature that is divided among others may be ordered and empty."""
        match self.operands[0]:
            case Name(target=Sig() as sig):
                while sig.is_abstract and len(sig.children) == 1:
                    sig = sig.children[0]
                return bool(sig.children)
        return False


@dataclass(frozen=True, eq=False, slots=True)
class Arrow(Node):
    """`left m -> n right`. `seq e` is `seq/Int -> lone e` with `is_seq`: indices have no gap."""

    left: Expr
    right: Expr
    left_multiplicity: Multiplicity = "set"
    right_multiplicity: Multiplicity = "set"
    is_seq: bool = False


@dataclass(frozen=True, eq=False, slots=True)
class Conditional(Node):
    condition: Expr
    then: Expr
    otherwise: Expr


@dataclass(frozen=True, eq=False, slots=True)
class Let(Node):
    """Substitution: `value` is read in the state in which `variable` is used."""

    variable: Var
    value: Expr
    body: Expr


@dataclass(frozen=True, eq=False, slots=True)
class Quantified(Node):
    """A quantifier, `sum`, or a comprehension ("set"). Its variables keep their value over time."""

    op: Literal["all", "some", "no", "one", "lone", "sum", "set"]
    decls: tuple[Decl, ...]
    body: Expr


@dataclass(frozen=True, eq=False, slots=True)
class Call(Node):
    function: Function
    arguments: tuple[Expr, ...]


Expr = (
    Name | Constant | Number | Text | Unary | Binary | Nary | Arrow | Conditional | Let
    | Quantified | Call
)  # fmt: skip


def unwrapped(formula: Expr) -> Expr:
    """The formula without the blocks that hold nothing else."""
    while isinstance(formula, Nary) and formula.op == "and" and len(formula.operands) == 1:
        formula = formula.operands[0]
    return formula


def children(node: Expr) -> tuple[Expr, ...]:
    """The expressions directly under a node. A call's are its arguments."""
    match node:
        case Unary():
            return (node.operand,)
        case Binary() | Arrow():
            return (node.left, node.right)
        case Nary():
            return node.operands
        case Call():
            return node.arguments
        case Conditional():
            return (node.condition, node.then, node.otherwise)
        case Let():
            return (node.value, node.body)
        case Quantified():
            return (*(decl.bound for decl in node.decls), node.body)
    return ()


def nodes_of(formulas: Sequence[Expr], enters: Callable[[Function], bool] = bool) -> Iterator[Expr]:
    """Each node in them, and in each function that they call and that it `enters`, once."""
    pending = list(formulas)
    seen: set[Expr] = set()
    while pending:
        node = pending.pop()
        if node not in seen:
            seen.add(node)
            yield node
            pending += children(node)
            if isinstance(node, Call) and enters(node.function):
                pending.append(node.function.body)


@dataclass(frozen=True, eq=False)
class Claim:
    """A fact or an assertion. `span` is the whole paragraph."""

    name: str | None
    span: Span
    body: Expr


@dataclass(frozen=True)
class SigScope:
    """`exactly 3 A`, or the range `3..9:2 A`. `sig` may be `STRING`."""

    sig: Sig
    span: Span
    count: int
    exact: bool = False
    up_to: int | None = None  # a range's end; `count` alone when None
    increment: int = 1


@dataclass(frozen=True)
class Scope:
    """What follows `for`, as written. None is "not stated"."""

    overall: int | None = None
    sigs: tuple[SigScope, ...] = ()
    bitwidth: int | None = None
    max_seq: int | None = None
    min_steps: int | None = None  # `exactly 5 steps` sets both; `5 steps` only the greatest
    max_steps: int | None = None
    unbounded_steps: bool = False  # `1.. steps`


Sense = Literal["minimize", "maximize"]


@dataclass(frozen=True, eq=False)
class Objective:
    """A number that an instance must have a value for, in its first state."""

    sense: Sense
    number: Expr
    decls: tuple[Decl, ...]  # the command's outermost, up to the last that the number reads
    value: int | None = None  # that the number must have, or with `must_improve` be better than
    must_improve: bool = False

    @property
    def sign(self) -> int:
        return 1 if self.sense == "maximize" else -1


@dataclass(frozen=True, eq=False)
class Command:
    """`formula` is what a run satisfies or a check asserts, without the facts.

    `run p` is `some <p's parameters> | <p's body>`; `check a` is the body of `a`.
    """

    label: str
    kind: Literal["run", "check"]
    span: Span
    formula: Expr = field(repr=False)
    scope: Scope = field(default=Scope(), repr=False)
    expect: int | None = None
    # Where a later command brings `seq` or meta signatures with it: the module with those added.
    module: Module | None = None
    is_search: bool = False  # a check of our own making, which stands for a run of its negation
    objective: Objective | None = field(default=None, repr=False)

    def with_value(self, value: int | None) -> Command:
        """The command whose instances are those with this value. With None, all are."""
        if self.objective is None or value is None:
            return replace(self, objective=None)
        return replace(self, objective=replace(self.objective, value=value, must_improve=False))

    @property
    def sought(self) -> str:
        return "counterexample" if self.kind == "check" else "instance"

    @property
    def is_assertion(self) -> bool:
        """Whether it fails where its formula has no value, as a test does on an exception."""
        return self.kind == "check" and not self.is_search


@dataclass(eq=False)
class Module:
    """The root module with all that it opens. Lists are in order of declaration, the root first."""

    sigs: list[Sig]  # no built-in
    facts: list[Claim]
    assertions: list[Claim]
    functions: list[Function]
    commands: list[Command]  # the root's; the default command if it has none
    exact_sigs: list[Sig]  # passed for a parameter marked `exactly`
    warnings: list[Diagnostic]
    namespace: Any  # the resolver's own, to resolve later commands and expressions

    @property
    def fields(self) -> list[Field]:
        return [member for sig in self.sigs for member in sig.fields]
