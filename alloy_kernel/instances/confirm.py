"""Rechecks the solver's instance against the model with the evaluator, before it is shown."""

from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

from alloy_kernel.diagnostics import BUILT_IN, AlloyError, EngineBug, Span, Tick
from alloy_kernel.instances.evaluation.code import Bindings
from alloy_kernel.instances.evaluation.compiler import may_vary
from alloy_kernel.instances.evaluation.relations import ALLOWS, EMPTY, are_disjoint
from alloy_kernel.instances.evaluation.vast import Unlistable
from alloy_kernel.instances.evaluator import Evaluator, compile_ahead
from alloy_kernel.instances.trace import State, Trace, Tuples, own_atoms
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.library import is_in_library
from alloy_kernel.semantics.typed import FORMULA, Command, Expr, Field, Module, Objective, Sig, Type


class Rule(NamedTuple):
    description: str
    span: Span
    formula: Expr


_rules: WeakKeyDictionary[Module, list[Rule]] = WeakKeyDictionary()


def confirm(trace: Trace, command: Command, tick: Tick = None) -> None:
    """Raises `EngineBug` unless the trace is an instance of a run, or a check's counterexample."""
    evaluator = _thorough_evaluator(trace, tick)
    for broken in _violations(evaluator, command):
        world = evaluator.world
        if doubt := world.doubt if isinstance(world.doubt, Unlistable) else world.refusal:
            message = f"What the solver found cannot be confirmed: {doubt.reason}."
            is_written = doubt.span is not BUILT_IN and not is_in_library(doubt.span)
            span = doubt.span if is_written else command.span
            fix = "Use a smaller bit width." if isinstance(doubt, Unlistable) else doubt.fix
            raise AlloyError.at("scope-too-large", span, message, fix)
        raise EngineBug(f"The solver's answer to `{command.label}` breaks {broken}.")


def answers(trace: Trace, command: Command, tick: Callable[[], None]) -> bool:
    """Whether `confirm` would pass it, for a trace that is only a guess."""
    evaluator = Evaluator(trace)
    evaluator.world.tick = tick
    return not any(_violations(evaluator, command)) and not evaluator.world.refusal


def prepare(module: Module, command: Command) -> None:
    """Compiles what `confirm` will evaluate, which can be done while a solver is at work."""
    compile_ahead(module, [command.formula, *(rule.formula for rule in rules_of(module))])


def violations(trace: Trace, command: Command | None = None) -> Iterator[str]:
    """Names each constraint that is not true in the trace; with no command, the model's alone."""
    return _violations(Evaluator(trace), command)


def broken_declarations(trace: Trace) -> Iterator[str]:
    """Checks only the signatures and the ownership of fields, which a finite path must obey too."""
    evaluator = Evaluator(trace)
    for sig in trace.module.sigs:
        yield from _broken_declarations(evaluator, sig)


def _violations(evaluator: Evaluator, command: Command | None) -> Iterator[str]:
    trace = evaluator.world.trace
    yield from broken_scopes(trace)
    for sig in trace.module.sigs:
        yield from _broken_declarations(evaluator, sig)
    for rule in rules_of(trace.module):
        if evaluator.value(rule.formula) is not True:
            yield f"{rule.description} ({rule.span})"
    if command and not _answers(evaluator, command):
        yield f"the command ({command.span})"
    if command and command.objective and not _meets(trace, command.objective, evaluator.world.tick):
        yield f"the value claimed for `{command.objective.number.span.text}`"


def objective_value(trace: Trace, objective: Objective, tick: Tick = None) -> int | None:
    """In the first state, with the command's outermost variables at their witnesses."""
    bindings: Bindings = {each.variable: each.value for each in reversed(trace.witnesses)}
    value = _thorough_evaluator(trace, tick).value(objective.number, bindings)
    return value if isinstance(value, int) else None


def _thorough_evaluator(trace: Trace, tick: Tick) -> Evaluator:
    evaluator = Evaluator(trace, most_integers=1 << 24)
    evaluator.world.tick = tick
    return evaluator


def _meets(trace: Trace, objective: Objective, tick: Tick) -> bool:
    value = objective_value(trace, objective, tick)
    if value is None or objective.value is None:
        return value is not None
    gain = objective.sign * (value - objective.value)
    return gain > 0 if objective.must_improve else gain == 0


def _answers(evaluator: Evaluator, command: Command) -> bool:
    if _satisfies(evaluator, command.formula, command.kind == "run", {}):
        return True
    if not command.is_assertion:
        return False
    return evaluator.value(command.formula) is not True and evaluator.world.numbers.has_faulted


def broken_scopes(trace: Trace) -> Iterator[str]:
    scopes, length = trace.scopes, len(trace.states)
    if not 0 <= trace.loop < length or length > (scopes.steps[1] if scopes.steps else 1):
        yield "the scope of steps"
    for sig, limit in scopes.limits.items():
        if sig.is_builtin:
            continue
        count = len(_ever(trace, sig))
        if count > limit or (sig in scopes.exact and count != limit):
            yield f"the scope of `{sig.name}`"
    roots = [sig for sig in trace.module.sigs if not sig.parent and not sig.subset_of]
    atoms = [_ever(trace, sig) for sig in roots]
    if not are_disjoint(*atoms) or any(_is_built_in(row[0]) for row in EMPTY.union(*atoms)):
        yield "the rule that top-level signatures share no atom"


def _is_built_in(atom: str | int) -> bool:
    return isinstance(atom, int) or atom.startswith('"')


def _ever(trace: Trace, sig: Sig) -> Tuples:
    return EMPTY.union(*[state[sig] for state in trace.states])


def _broken_declarations(evaluator: Evaluator, sig: Sig) -> Iterator[str]:
    trace = evaluator.world.trace
    relations: list[Sig | Field] = [sig, *sig.fields]
    for relation in relations:
        first = trace.states[0][relation]
        if not may_vary(relation) and any(state[relation] != first for state in trace.states[1:]):
            yield f"the rule that `{relation.name}` is not `var` ({relation.span})"
    if sig.children and not _keeps_its_kinds_apart(trace, sig):
        yield f"the rule that each `{sig.name}` is of one kind for good ({sig.span})"
    for position, state in enumerate(trace.states):
        if not _suits_hierarchy(evaluator, sig, position):
            yield f"the declaration of `{sig.name}` ({sig.span})"
        for member in sig.fields:
            if not _suits_owner(member, state):
                yield f"the declaration of `{member.name}` ({member.span})"


def _keeps_its_kinds_apart(trace: Trace, sig: Sig) -> bool:
    own = [own_atoms(state, sig) for state in trace.states]
    return are_disjoint(EMPTY.union(*own), *[_ever(trace, child) for child in sig.children])


def _suits_hierarchy(evaluator: Evaluator, sig: Sig, position: int) -> bool:
    world = evaluator.world
    state = world.states[position]
    atoms = state[sig]
    if sig.is_abstract and sig.children and own_atoms(state, sig):
        return False
    parents = [
        world.built_in(parent, position) if parent.is_builtin else state[parent]
        for parent in ([sig.parent] if sig.parent else sig.subset_of)
    ]
    if parents:
        allowed = EMPTY.union(*parents)
        if not (atoms == allowed if sig.equals_parents else atoms <= allowed):
            return False
    return ALLOWS[sig.multiplicity](len(atoms))


def _suits_owner(member: Field, state: State) -> bool:
    rows, owners = state[member], state[member.sig]
    if member.has_disjoint_values and len({row[1:] for row in rows}) != len(rows):
        return False
    apart = all(rows.isdisjoint(state[other]) for other in member.disjoint_from)
    return apart and owners.issuperset([row[:1] for row in rows])


def rules_of(module: Module) -> list[Rule]:
    """The fields' declarations and all the facts, each as a closed formula."""
    if module not in _rules:
        _rules[module] = list(_module_rules(module))
    return _rules[module]


def _module_rules(module: Module) -> Iterator[Rule]:
    for sig in module.sigs:
        for member in sig.fields:
            formula = _for_each_atom(sig, declaration_of(member))
            yield Rule(f"the declaration of `{member.name}`", member.span, formula)
        for fact in sig.facts:
            yield Rule(f"the fact appended to `{sig.name}`", fact.span, _for_each_atom(sig, fact))
    for claim in module.facts:
        yield Rule(f"the fact `{claim.name}`" if claim.name else "a fact", claim.span, claim.body)


def declaration_of(member: Field) -> Expr:
    span, this = member.span, member.sig.this
    image = Type(tuple(row[1:] for row in member.type.products))
    value = typed.Binary(
        span, image, ".", typed.Name(span, this.type, this), typed.Name(span, member.type, member)
    )
    return typed.Binary(span, FORMULA, "=" if member.is_defined else "in", value, member.bound)


def _for_each_atom(sig: Sig, formula: Expr) -> Expr:
    span, this = formula.span, sig.this
    atoms = typed.Name(span, this.type, sig)
    if sig.multiplicity == "one":  # `this` is then the signature itself, even as it varies
        return typed.Unary(span, FORMULA, "always", typed.Let(span, FORMULA, this, atoms, formula))
    decl = typed.Decl((this,), typed.Unary(span, this.type, "one_of", atoms))
    return typed.Unary(
        span, FORMULA, "always", typed.Quantified(span, FORMULA, "all", (decl,), formula)
    )


def _satisfies(evaluator: Evaluator, formula: Expr, wanted: bool, bindings: Bindings) -> bool:
    """Whether the formula has the wanted value, with its outermost variables at their witnesses."""
    match formula:
        case typed.Nary(op="and", operands=(only,)):
            return _satisfies(evaluator, only, wanted, bindings)
        case typed.Unary(op="not"):
            return _satisfies(evaluator, formula.operand, not wanted, bindings)
        case typed.Quantified() if formula.op in (("some",) if wanted else ("all", "no")):
            inner = _witnessed(evaluator.world.trace, formula)
            if inner:
                inner |= bindings
                declared = all(_suits(evaluator, decl, inner) for decl in formula.decls)
                return declared and _satisfies(evaluator, formula.body, formula.op != "all", inner)
    return evaluator.value(formula, bindings) is wanted


def _witnessed(trace: Trace, node: typed.Quantified) -> Bindings | None:
    """The witnesses of the variables, if each has just one."""
    variables = [variable for decl in node.decls for variable in decl.variables]
    found = [witness for witness in trace.witnesses if witness.variable in variables]
    bindings = {witness.variable: witness.value for witness in found}
    return bindings if len(found) == len(bindings) == len(variables) else None


def _suits(evaluator: Evaluator, decl: typed.Decl, bindings: Bindings) -> bool:
    values = [bindings[variable] for variable in decl.variables]
    if decl.disjoint and not are_disjoint(*values):
        return False
    return all(evaluator.fits(value, decl.bound, bindings) for value in values)
