"""Times the search for a best instance and its proof, each at two sizes.

python benchmarks/optimum.py
"""

from functools import partial
from itertools import combinations
from random import Random

from timing import median_seconds

import alloy_kernel


def knapsack(size):
    random = Random(size)
    items = "".join(
        f"one sig I{index} extends Item {{}} "
        f"{{ weight = {random.randint(1, 40)} worth = {random.randint(1, 99)} }}\n"
        for index in range(size)
    )
    text = f"""abstract sig Item {{ weight, worth: Int }} {items}
    run {{ some bag: set Item | (sum i: bag | i.weight) <= {8 * size} }}"""
    return text, {"maximize": "sum i: bag | i.worth"}


def vertex_cover(size):
    names = [f"N{index}" for index in range(size)]
    edges = Random(size).sample(list(combinations(names, 2)), 2 * size)
    text = f"""abstract sig Node {{}} one sig {", ".join(names)} extends Node {{}}
    fun edges: Node -> Node {{ {" + ".join(map("->".join, edges))} }}
    run {{ some cover: set Node | edges in cover -> Node + Node -> cover }}"""
    return text, {"minimize": "#cover"}


def acyclic_graph(size):
    text = f"sig Node {{ edges: set Node }} run {{ no ^edges & iden }} for {size}"
    return text, {"maximize": "#edges"}


CASES = {
    "Knapsack, items": (knapsack, 10, 20),
    "Least vertex cover, nodes": (vertex_cover, 30, 60),
    "Densest acyclic graph, nodes": (acyclic_graph, 5, 8),
}


def main():
    print(f"{'':30}{'size':>6}{'optimum':>9}{'first, ms':>11}{'proved, ms':>12}")
    for name, (make, *sizes) in CASES.items():
        for size in sizes:
            text, aim = make(size)
            model = alloy_kernel.parse(text)
            best = partial(model.solve, **aim)
            result = best()
            assert result.is_optimal
            first, proved = (1000 * median_seconds(each, 3) for each in (model.solve, best))
            print(f"{name:30}{size:6}{result.optimum:9}{first:11.0f}{proved:12.0f}", flush=True)


if __name__ == "__main__":
    main()
