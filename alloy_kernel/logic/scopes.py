"""From what a command says after `for` to a limit for every signature, as the Analyzer does it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typed import STRING, Command, Module, Scope, Sig, SigScope

DEFAULT_SCOPE = 3
DEFAULT_BITWIDTH = 4
DEFAULT_MAX_SEQ = 4
DEFAULT_STEPS = 10
MOST_ATOMS = 20_000
MOST_STEPS = 1_000
WIDEST = typed.WIDEST


def stages(command: Command) -> Iterator[Command]:
    """The command at each size of its scope ranges, which grow together until one ends."""
    while True:
        yield command
        growing = [entry for entry in command.scope.sigs if (entry.up_to or 0) > entry.count]
        if not growing or any(e.count + e.increment > (e.up_to or 0) for e in growing):
            return
        sigs = tuple(
            replace(entry, count=entry.count + entry.increment) if entry in growing else entry
            for entry in command.scope.sigs
        )
        command = replace(command, scope=replace(command.scope, sigs=sigs))


def derive_limits(module: Module, command: Command) -> tuple[dict[Sig, int], frozenset[Sig]]:
    """The most atoms of each signature that is no subset, and those that have exactly as many."""
    sigs = [sig for sig in module.sigs if not sig.subset_of]
    limits: dict[Sig, int] = {}
    exact = {sig for sig in module.exact_sigs if not sig.subset_of}
    for entry in command.scope.sigs:
        if entry.sig is not STRING:
            _check_entry(entry, limits)
            limits[entry.sig] = entry.count
            if entry.exact:
                exact.add(entry.sig)
    for sig in sigs:
        if sig.multiplicity == "one" and not sig.is_var:
            limits[sig] = 1
            exact.add(sig)
        elif sig.multiplicity == "lone" and not sig.is_var:
            limits.setdefault(sig, 1)
    while _from_abstract(sigs, limits) or _from_overall(sigs, limits, command):
        pass
    while _from_parents(sigs, limits):
        pass
    tops = [sig for sig in sigs if sig.parent is None]
    for sig in tops:
        _raise_to_fit(sig, limits, exact)
    atoms = sum(limits[sig] for sig in tops)
    if atoms > MOST_ATOMS:
        raise _too_large(command, f"{atoms:,} atoms", f"{MOST_ATOMS:,}")
    return {sig: limits[sig] for sig in sigs}, frozenset(exact)


def _too_large(
    command: Command, asked: str, limit: str, fix: str = "Use a smaller scope."
) -> AlloyError:
    message = f"This scope asks for {asked}, and the limit is {limit}."
    return AlloyError.at("scope-too-large", command.span, message, fix)


def _check_entry(entry: SigScope, limits: dict[Sig, int]) -> None:
    sig, count = entry.sig, entry.count
    problem = None
    if sig.is_builtin:
        problem = "is built in, so it cannot have a scope"
    elif sig.subset_of:
        problem = "is a subset signature, so it cannot have a scope of its own"
    elif sig.is_enum:
        problem = "is an enum, so its values decide its scope"
    elif limits.get(sig, count) != count:
        problem = f"already has a scope of {limits[sig]}"
    elif (sig.multiplicity in ("one", "some") and count < 1) or (
        sig.multiplicity in ("one", "lone") and count > 1 and not sig.is_var
    ):
        problem = f"is declared `{sig.multiplicity}`, so its scope cannot be {count}"
    if problem:
        raise AlloyError.at("bad-scope", entry.span, f"`{sig.name}` {problem}.")


def _from_abstract(sigs: list[Sig], limits: dict[Sig, int]) -> bool:
    """An abstract signature's limit is the sum of its children's: solve for one missing term."""
    known = len(limits)
    for sig in sigs:
        if not (sig.is_abstract and sig.children):
            continue
        missing = [child for child in sig.children if child not in limits]
        total = sum(limits.get(child, 0) for child in sig.children)
        if not missing:
            limits.setdefault(sig, total)
        elif len(missing) == 1 and sig in limits:
            limits[missing[0]] = max(0, limits[sig] - total)
    return len(limits) > known


def overall_scope(scope: Scope) -> int | None:
    """The limit of top-level signatures that have none of their own, if there is one."""
    return DEFAULT_SCOPE if scope.overall is None and not scope.sigs else scope.overall


def _from_overall(sigs: list[Sig], limits: dict[Sig, int], command: Command) -> bool:
    overall = overall_scope(command.scope)
    unknown = [sig for sig in sigs if sig.parent is None and sig not in limits]
    for sig in unknown:
        if sig.is_enum:
            limits[sig] = 0
        elif overall is None:
            raise AlloyError.at(
                "missing-scope",
                command.span,
                f"This command gives no scope for `{sig.name}`.",
                f"Add one, such as `3 {sig.name}`, or give a default first: `for 3 but ...`.",
            )
        else:
            limits[sig] = overall
    return bool(unknown)


def _from_parents(sigs: list[Sig], limits: dict[Sig, int]) -> bool:
    known = len(limits)
    for sig in sigs:
        if sig.parent in limits and sig.parent is not None:
            limits.setdefault(sig, limits[sig.parent])
    return len(limits) > known


def _raise_to_fit(sig: Sig, limits: dict[Sig, int], exact: set[Sig]) -> int:
    """Make room for the atoms that descendants must have. Returns how many this one must have."""
    needed = sum(_raise_to_fit(child, limits, exact) for child in sig.children)
    limits[sig] = max(limits[sig], needed)
    return limits[sig] if sig in exact else needed


def loosen(
    command: Command, limits: dict[Sig, int], exact: frozenset[Sig]
) -> tuple[dict[Sig, int], frozenset[Sig]]:
    """Adds a spare atom where a declaration such as `one sig` enforces the limit anyway.

    An unsat core then blames that declaration, which the bounds would otherwise have built in.
    """
    stated = {entry.sig for entry in command.scope.sigs}

    def is_kept(sig: Sig) -> bool:
        if sig in stated or sig.is_var or sig.is_meta or sig.is_private:
            return False
        if any(field.is_var for field in sig.fields):  # a second atom would double the state
            return False
        if sig.multiplicity in ("one", "lone"):
            return sig.multiplicity == "one" or sig not in exact
        return (
            sig.is_abstract
            and 0 < sum(limits[child] for child in sig.children) <= limits[sig]
            and all(child in stated or is_kept(child) for child in sig.children)
            and (sig not in exact or all(child in exact for child in sig.children))
        )

    def loosened(sig: Sig) -> int:
        if sig.parent is None:
            return limits[sig] + is_kept(sig)
        inherits = sig not in stated and sig not in exact and limits[sig] == limits[sig.parent]
        return loosened(sig.parent) if inherits or is_kept(sig) else limits[sig]

    return {sig: loosened(sig) for sig in limits}, frozenset(s for s in exact if not is_kept(s))


def stated_bitwidth(command: Command) -> int:
    bitwidth = command.scope.bitwidth
    if bitwidth is not None and bitwidth > WIDEST:
        fix = "The scope of `Int` is a bit width. "
        fix += f"For the numbers up to {bitwidth}, write `{bitwidth.bit_length() + 1} Int`."
        raise _too_large(command, f"integers of {bitwidth} bits", str(WIDEST), fix)
    return DEFAULT_BITWIDTH if bitwidth is None else bitwidth


def longest_sequence(command: Command, bitwidth: int) -> int:
    scope = command.scope
    greatest = max(0, ((1 << bitwidth) >> 1) - 1)
    if scope.max_seq is None:
        return min(greatest, DEFAULT_MAX_SEQ if scope.overall is None else scope.overall)
    if scope.max_seq > greatest:
        raise AlloyError.at(
            "bad-scope",
            command.span,
            f"With integers of {bitwidth} bits a sequence has at most {greatest} elements.",
            f"Add `{scope.max_seq.bit_length() + 1} Int` to the scope.",
        )
    return scope.max_seq


def string_atoms(command: Command, literals: list[str]) -> tuple[str, ...]:
    """The literals, filled up to the scope stated for `String`."""
    atoms = dict.fromkeys(literals)
    for entry in command.scope.sigs:
        if entry.sig is not STRING:
            continue
        if not entry.exact:
            fix = f"Write `exactly {min(entry.up_to or entry.count, MOST_ATOMS)} String`."
            raise AlloyError.at("bad-scope", entry.span, "The scope of `String` is exact.", fix)
        if entry.count > MOST_ATOMS:
            raise _too_large(command, f"{entry.count:,} strings", f"{MOST_ATOMS:,}")
        for index in range(entry.count):
            if len(atoms) < entry.count:
                atoms[f'"String{index}"'] = None
    return tuple(atoms)


def trace_lengths(command: Command, is_temporal: bool) -> tuple[int, int] | None:
    """The least and greatest length to try. `1.. steps` is tried as far as the default is."""
    scope = command.scope
    if not is_temporal:
        if scope.max_steps or scope.min_steps or scope.unbounded_steps:
            raise AlloyError.at(
                "bad-scope",
                command.span,
                "This model has no `var` and no temporal operator, so it has no steps to bound.",
                "Remove `steps` from the scope.",
            )
        return None
    least = scope.min_steps or 1
    if scope.unbounded_steps:
        greatest = least + DEFAULT_STEPS - 1
    else:
        greatest = scope.max_steps or DEFAULT_STEPS
    if greatest > MOST_STEPS:
        raise _too_large(command, f"{greatest:,} steps", f"{MOST_STEPS:,}")
    return min(least, greatest), greatest
