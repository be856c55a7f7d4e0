"""An instance as an `%%example` cell, and an example as a plain Alloy command."""

from __future__ import annotations

import re
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count
from typing import TYPE_CHECKING

from alloy_kernel.instances.naming import is_single
from alloy_kernel.instances.relation_names import RelationNames, is_derived
from alloy_kernel.instances.trace import (
    Atom,
    State,
    Trace,
    Tuples,
    declared_relations,
    is_internal,
    sorted_tuples,
)
from alloy_kernel.logic.scopes import DEFAULT_BITWIDTH
from alloy_kernel.search.rewriting import ranges_over_integers
from alloy_kernel.semantics.hierarchy import family, lineage
from alloy_kernel.semantics.typed import SEQ_INT, Field, Module, Scope, Sig
from alloy_kernel.syntax.lexer import BUILT_IN_NAMES, KEYWORDS
from alloy_kernel.text.explanations import scope_text

if TYPE_CHECKING:
    from alloy_kernel.analysis.examples.example_reading import Example

_WIDTH = 96


def example_cell(trace: Trace, is_path: bool = False) -> str:
    """A path, such as a log's, just ends, so it is left to the solver how it goes on."""
    module, names = trace.module, RelationNames(trace.module)
    relations = [each for each in names if not is_derived(each)]
    relations = [r for r in relations if not (is_internal(r) and r.name == "First")]
    spellings = _single_spellings(module, names, trace.states[0])
    lines = [f"%%example {_scope_to_keep(trace)}".rstrip()]
    is_temporal = any(each.is_var for each in declared_relations(trace))
    for at, state in enumerate(trace.states if is_temporal else trace.states[:1]):
        lines += [";"] * bool(at)
        for relation in relations:
            if relation.is_var or not at:
                lines.append(_equation(names, relation, state[relation], spellings))
    if is_temporal and not (is_path or trace.recording):
        lines.append(f"back to state {trace.loop}")
    if len(lines) == 1:  # the declarations leave no choice, and an example may not be empty
        sigs = (sig for sig in module.sigs if sig in names)
        lines += (_equation(names, sig, trace.states[0][sig], spellings) for sig in sigs)
    return "\n".join(lines)


def _single_spellings(module: Module, names: RelationNames, state: State) -> dict[Atom, str]:
    singles = (sig for sig in module.sigs if is_single(sig) and sig in names)
    inner_last = sorted(singles, key=lambda sig: len(lineage(sig)))
    return {row[0]: names.spelled(sig) for sig in inner_last for row in state[sig]}


def _scope_to_keep(trace: Trace) -> str:
    """What a fact may depend on, and the tuples do not tell."""
    scopes, parts = trace.scopes, []
    if scopes.bitwidth != DEFAULT_BITWIDTH or ranges_over_integers(trace.module):
        parts.append(f"{scopes.bitwidth} Int")
    if any(SEQ_INT in row for field in trace.module.fields for row in field.type.products):
        parts.append(f"{scopes.max_seq} seq")
    atoms = {atom for state in trace.states for rows in state.values() for r in rows for atom in r}
    if not atoms.issuperset(scopes.strings):
        parts.append(f"exactly {len(scopes.strings)} String")
    return f"for {', '.join(parts)}" if parts else ""


def _equation(
    names: RelationNames, relation: Sig | Field, rows: Tuples, spellings: Mapping[Atom, str]
) -> str:
    name, first = names.spelled(relation), int(is_internal(relation))
    if not rows:
        is_shared = isinstance(relation, Sig) and len(names.visible.get(relation.name, ())) > 1
        return f"{name} = none" if is_shared else f"no {name}"  # the arity tells which is meant
    lines = [f"{name} ="]
    for at, row in enumerate(sorted_tuples(rows)):
        text = " -> ".join(spellings.get(atom) or _literal(atom) for atom in row[first:])
        if at and len(lines[-1]) + len(text) > _WIDTH:
            lines.append(" ")
        lines[-1] += f" + {text}" if at else f" {text}"
    return "\n".join(lines)


def _literal(atom: Atom) -> str:
    if isinstance(atom, int) or not atom.startswith('"'):
        return str(atom)
    return '"' + re.sub(r'["\\]', r"\\\g<0>", atom[1:-1]).replace("\n", "\\n") + '"'


def plain_command(example: Example, scope: Scope) -> str:
    """A `run` with a variable for each name, declared in the first state that needs it."""
    names, command = RelationNames(example.module), example.command
    singles = (sig for sig in example.module.sigs if is_single(sig))
    spellings: dict[Atom, str] = {f"{sig.name}$0": names.spelled(sig) for sig in singles}
    spellings |= _variables(example, names)
    states: list[list[str]] = [[] for _ in range(example.given.length)]
    for (relation, state), rows in example.given.values.items():
        states[state or 0].append(_equation(names, relation, rows, spellings))
    if example.loop is not None:
        primes = "'" * (example.given.length - example.loop)
        varying = (r for r in names if r.is_var and not is_derived(r))
        repeats = (
            f"{name if ' ' not in name else f'({name})'}{primes} = {name}"
            for name in map(names.spelled, varying)
        )
        states[example.loop].append(_block("always", list(repeats)))
    body: list[str] = []
    for state, lines in reversed(list(enumerate(states))):
        body = [*lines, _block("after", body)] if body else lines
        if decls := ", ".join(_declarations(example, state, names, spellings)):
            body = [_block(f"some {decls}", body)]
    stated = tuple(each for each in scope.sigs if not is_internal(each.sig))
    expect = "" if command.expect is None else f" expect {command.expect}"
    return (
        f"{_block(f'run {command.label}', body)} {scope_text(replace(scope, sigs=stated))}{expect}"
    )


def _block(head: str, lines: list[str]) -> str:
    return f"{head} {{\n{textwrap.indent(chr(10).join(lines), '  ')}\n}}"


def _variables(example: Example, names: RelationNames) -> dict[Atom, str]:
    """The Alloy Analyzer allows no `$` in a name, and no `/` in a variable's."""
    taken = {*names.visible, *KEYWORDS, *BUILT_IN_NAMES, "steps"}
    found: dict[Atom, str] = {}
    for atom in sorted(example.given.atoms, key=lambda atom: (not atom.isidentifier(), atom)):
        stem = re.sub(r"^(?=[\d_])", "a", re.sub(r"\W", "", atom)) or "a"
        options = (stem + f"_{n}" * (n > 1) for n in count(1))
        found[atom] = next(each for each in options if each not in taken)
        taken.add(found[atom])
    return found


def _declarations(
    example: Example, state: int, names: RelationNames, spellings: Mapping[Atom, str]
) -> Iterator[str]:
    for root, atoms in example.naming.atoms.items():
        by_state = defaultdict(list)
        for atom in atoms:
            by_state[_first_state(example, atom) if root.is_var else 0].append(spellings[atom])
        if fresh := by_state[state]:
            earlier = [name for at in range(state) for name in by_state[at]]
            singles = [names.spelled(sig) for sig in family(root) if is_single(sig)]
            bound = " - ".join([names.spelled(root), *singles, *earlier])
            yield f"{'disj ' * (len(fresh) > 1)}{', '.join(fresh)}: {bound}"


def _first_state(example: Example, atom: Atom) -> int:
    values = example.given.values.items()
    return min(state or 0 for (_, state), rows in values if any(atom in row for row in rows))
