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
# Refusals in which `knows` is left out: more facts, whether `boss` has a cycle, what else is.
LEFT_OUT = {
    "no broken fact reads it": ("", True, ()),
    "a broken fact reads it": ("fact { all p: Person | some p.knows & p.boss }", False, ()),
    "three facts conflict": (
        "fact { boss in knows } fact { knows = ~knows } fact { no knows & ~boss }", False, ()
    ),
    "its closure must be full": ("fact { all p: Person | Person in p.^knows }", True, ()),
    "its closure must have no cycle, and cannot": (
        "fact { boss + ~boss in knows } fact { no iden & ^knows }", False, ()
    ),
    "its closure must be full, and cannot": (
        "fact { all p: Person | Person in p.^knows } "
        "fact { all p: Person | p.knows.team in p.team }", False, ()
    ),
    "`Person` is left out too": ("", True, ("Person",)),
}  # fmt: skip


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


def timed(given: dict[str, str], outcome: str, *left_out: str, facts: str = "") -> str:
    model = alloy_kernel.parse(COMPANY + facts)
    text = "\n".join(f"{name} = {value}" for name, value in given.items() if name not in left_out)
    result = model.example(text)
    assert result.outcome == outcome and "ran out" not in str(result)
    return f"{median_seconds(lambda: str(model.example(text))):.2f}"


def main() -> None:
    print(
        "| atoms | tuples | allowed | refused | `team` left out | `knows` left out | refused so |"
    )
    print("|---:" * 7 + "|")
    for atoms in (50, 200):
        times = (
            timed(lines(atoms), "sat"),
            timed(lines(atoms, True), "unsat"),
            timed(lines(atoms), "sat", "team"),
            timed(lines(atoms), "sat", "knows"),
            timed(lines(atoms, True), "unsat", "knows"),
        )
        print(f"| {atoms} | {5 * atoms:,} | {' | '.join(times)} |", flush=True)
    print("\n| refused, with `knows` left out | 200 atoms |\n|---|---:|")
    for label, (facts, has_cycle, others) in LEFT_OUT.items():
        time = timed(lines(200, has_cycle), "unsat", "knows", *others, facts=facts)
        print(f"| {label} | {time} |", flush=True)


if __name__ == "__main__":
    main()
