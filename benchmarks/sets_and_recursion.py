"""Times quantifiers over sets and recursive calls, each at two sizes.

python benchmarks/sets_and_recursion.py
"""

from functools import partial

from timing import median_seconds

import alloy_kernel

MODEL = """
sig Node { edges: set Node, tail: lone Node }
pred undirected { edges = ~edges and no iden & edges }
pred clique[s: set Node] { s -> s - iden in edges }
pred largest[s: set Node] { clique[s] and no t: set Node | clique[t] and #t > #s }
pred matched { some f: Node -> one Node | f in edges and all n: Node | lone f.n }
fun length[n: lone Node]: Int { no n implies 0 else length[n.tail].plus[1] }
fun fib[n: Int]: Int { n < 2 implies n else plus[fib[minus[n, 1]], fib[minus[n, 2]]] }
"""
CASES = {
    "A largest clique of six, nodes": (
        "run { undirected and some s: set Node | largest[s] and #s = 6 } for exactly SIZE Node",
        (14, 40),
    ),
    "Hall's marriage theorem, nodes": (
        "check { matched iff all s: set Node | #s.edges >= #s } for SIZE",
        (4, 5),
    ),
    "A list's length is its count, nodes": (
        "check { no iden & ^tail implies all n: Node | length[n] = #n.*tail } for SIZE",
        (6, 10),
    ),
    "Fibonacci numbers grow, bits": (
        "check { all n: Int | n > 1 implies fib[n.plus[1]] > fib[n] } for 0 but SIZE Int",
        (4, 7),
    ),
}


def main():
    model = alloy_kernel.parse(MODEL)
    print(f"{'':38}{'size':>5}{'outcome':>9}{'ms':>8}")
    for name, (command, sizes) in CASES.items():
        for size in sizes:
            solve = partial(model.solve, command.replace("SIZE", str(size)))
            outcome, seconds = solve().outcome, median_seconds(solve, 3)
            print(f"{name:38}{size:5}{outcome:>9}{1000 * seconds:8.0f}", flush=True)


if __name__ == "__main__":
    main()
