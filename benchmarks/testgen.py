"""How `testgen` grows: the example's LRU cache, with more keys and more room.

python benchmarks/testgen.py
"""

from pathlib import Path
from time import perf_counter

import alloy_kernel

CACHE = (Path(__file__).parents[1] / "examples/lru-cache/lru-cache.als").read_text("utf-8")
SIZES = [(2, 3, 2), (4, 5, 2), (5, 6, 3)]  # capacity, keys and values


def main() -> None:
    alloy_kernel.parse(CACHE).testgen("for 1")  # loads the code, and starts the solver
    print("| capacity, keys, values | states | transitions | runs | KB of Java | seconds |")
    print("|---|---:|---:|---:|---:|---:|")
    for capacity, keys, values in SIZES:
        model = alloy_kernel.parse(CACHE.replace("Int { 2 }", f"Int {{ {capacity} }}"))
        started = perf_counter()
        tests = model.testgen(f"for exactly {keys} Key, exactly {values} Value, {keys} seq")
        seconds = perf_counter() - started
        assert tests.is_complete
        size = sum(map(len, tests.files.values())) // 1000
        counts = f"{tests.states:,} | {tests.transitions:,} | {tests.runs:,} | {size:,}"
        print(f"| {capacity}, {keys}, {values} | {counts} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
