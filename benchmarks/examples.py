"""How long an example takes, from its text to the verdict with its reasons or its instance.

python benchmarks/examples.py
"""

import random

from timing import median_seconds

import alloy_kernel

COMPANY = """
sig Person { boss: lone Person, knows: set Person, team: one Team }
sig Team {}
fact noCycle { no p: Person | p in p.^boss }
fact oneTop { one p: Person | no p.boss }
fact notOneself { no knows & iden }
fact smallWorld { all p: Person | Person in p.^(knows + boss + ~boss) }
fact together { all disj p, q: Person | p.boss = q.boss implies p.team = q.team }
"""


def lines(atoms: int, has_cycle: bool = False) -> dict[str, str]:
    """Five tuples for each atom."""
    chance, people = random.Random(0), atoms - 10
    boss = {n: (n - 1) // 3 for n in range(1, people)} | ({0: people - 1} if has_cycle else {})
    knows: set[tuple[int, ...]] = set()
    while len(knows) < 5 * atoms - 2 * people + 1:
        knows.add(tuple(chance.sample(range(people), 2)))
    return {
        "Person": " + ".join(f"p{n}" for n in range(people)),
        "Team": " + ".join(f"t{n}" for n in range(10)),
        "boss": " + ".join(f"p{a} -> p{b}" for a, b in boss.items()),
        "knows": " + ".join(f"p{a} -> p{b}" for a, b in sorted(knows)),
        "team": " + ".join(f"p{n} -> t{boss.get(n, 0) % 10}" for n in range(people)),
    }


def main() -> None:
    model = alloy_kernel.parse(COMPANY)

    def timed(given: dict[str, str], outcome: str) -> str:
        text = "\n".join(f"{name} = {value}" for name, value in given.items())
        assert model.example(text).outcome == outcome
        return f"{median_seconds(lambda: str(model.example(text))):.2f}"

    print("| atoms | tuples | allowed | refused | `team` left out |\n|---:|---:|---:|---:|---:|")
    for atoms in (50, 200):
        partial = {name: value for name, value in lines(atoms).items() if name != "team"}
        times = (
            timed(lines(atoms), "sat"),
            timed(lines(atoms, True), "unsat"),
            timed(partial, "sat"),
        )
        print(f"| {atoms} | {5 * atoms:,} | {' | '.join(times)} |", flush=True)


if __name__ == "__main__":
    main()
