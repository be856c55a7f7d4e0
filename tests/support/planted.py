"""Formulas with just one instance up to renaming, so that losing any solution loses the verdict."""

from dataclasses import dataclass
from itertools import combinations, product


def spelled(random, kinds, states, loop=None):
    """`kinds` has each atom's static top-level signature; a state, the rows of some expressions.

    A random few of the atoms are witnesses, in a random order. The others stand under `iff`, where
    the engine must expand them.
    """
    atoms = random.sample(sorted(kinds), len(kinds))
    names = {atom: f"x{index}" for index, atom in enumerate(atoms)}

    def equation(relation, rows):
        value = sorted("->".join(names.get(atom, f"({atom})") for atom in row) for row in rows)
        return f"{relation} = {' + '.join(value)}" if rows else f"no {relation}"

    parts = [f"{names[a]} != {names[b]}" for a, b in combinations(atoms, 2) if kinds[a] == kinds[b]]
    for time, state in enumerate(states):
        parts += [f"{'after ' * time}({equation(*item)})" for item in state.items()]
    if loop is not None:
        primes = "'" * (len(states) - loop)
        parts += [f"{'after ' * loop}always {each} = {each}{primes}" for each in states[0]]

    def some(chosen, body):
        declarations = ", ".join(f"{names[atom]}: {kinds[atom]}" for atom in chosen)
        return f"(some {declarations} | {body})" if chosen else f"({body})"

    witnesses = max(0, len(atoms) - random.randint(0, 6))
    body = some(atoms[witnesses:], " and ".join(f"({part})" for part in parts))
    return some(atoms[:witnesses], f"{body} iff no none")


def spelled_trace(random, trace):
    """For a model whose top-level signatures do not vary."""
    sigs = [sig for sig in trace.module.sigs if not sig.is_private]
    tops = [sig for sig in sigs if not sig.parent and not sig.subset_of]
    kinds = {atom: sig.name for sig in tops for (atom,) in trace.states[0][sig]}
    relations = [*sigs, *(field for sig in sigs for field in sig.fields)]
    states = [{each.name: state[each] for each in relations} for state in trace.states]
    for field in trace.module.fields:
        if field.name == "Next":
            states[0]["ordering/next"] = {row[1:] for row in trace.states[0][field]}
    return spelled(random, kinds, states, trace.loop if trace.scopes.steps else None)


@dataclass
class Planted:
    """A random model, and a formula that it is known to satisfy with so many atoms and states."""

    declarations: list
    formula: str
    sizes: dict
    steps: int | None

    @property
    def model(self):
        return "\n".join(self.declarations)

    def command(self, exactly=False, more_atoms=0, more_steps=0):
        scopes = [f"{'exactly ' * exactly}{n + more_atoms} {sig}" for sig, n in self.sizes.items()]
        if self.steps:
            scopes.append(f"{self.steps + more_steps} steps")
        return f"run {{ {self.formula} }} for {', '.join(scopes)}, 1 Int"


def planted(random, time=False):
    """The instance is drawn first. Facts then fix whole blocks of it, which become constants."""
    sizes = {"A": random.randint(1, 2), "B": random.randint(2, 3), "C": random.randint(2, 3)}
    atoms = {sig: [f"{sig}${n}" for n in range(size)] for sig, size in sizes.items()}
    kinds = {atom: "C" if sig == "C" else "T" for sig in atoms for atom in atoms[sig]}
    atoms["T"] = atoms["A"] + atoms["B"]
    steps = random.randint(2, 3) if time else None
    states = [{sig: set(zip(atoms[sig])) for sig in sizes} for _ in range(steps or 1)]
    fields, others = {sig: [] for sig in atoms}, []
    for name in "fgh"[: random.randint(2, 3)]:
        columns = random.choices("TTBCC", k=random.choice([1, 2, 2, 2, 2, 3]))
        is_var = time and (name == "f" or random.random() < 0.5)
        if len(columns) == 1:
            others.append(f"{'var ' * is_var}sig {name} in {columns[0]} {{}}")
        else:
            fields[columns[0]].append(f"{'var ' * is_var}{name}: set {' -> '.join(columns[1:])}")
        block, is_full = set(), random.random() < 0.5
        if "T" in columns and random.random() < 0.7:
            corner = [sig.replace("T", "A") for sig in columns]
            block = set(product(*map(atoms.get, corner)))
            fact = f"{{}} in {name}" if is_full else f"no {{}} & {name}"
            others.append(f"fact {{ {'always ' * time}{fact.format(' -> '.join(corner))} }}")
        rows = list(product(*map(atoms.get, columns)))
        for index, state in enumerate(states):
            drawn = {row for row in rows if random.random() < 0.4}
            drawn = drawn | block if is_full else drawn - block
            state[name] = drawn if is_var or not index else states[0][name]
    heads = {"T": "abstract sig T", "A": "sig A extends T", "B": "sig B extends T", "C": "sig C"}
    sigs = [f"{head} {{ {', '.join(fields[sig])} }}" for sig, head in heads.items()]
    formula = spelled(random, kinds, states, random.randrange(steps) if time else None)
    return Planted(sigs + others, formula, sizes, steps)
