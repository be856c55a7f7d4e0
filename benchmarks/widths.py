"""Times checks on stored integers at each bit width, and gives the size of their formulas.

python benchmarks/widths.py
"""

from functools import partial

from timing import median_seconds

import alloy_kernel

WIDTHS = (8, 16, 32, 64)
MODEL = """
sig Account { balance: Int }
one sig Search { low, high: Int }
pred ordered { 0 <= Search.low and Search.low <= Search.high }
fun range[from, to: Int]: set Int { { i: Int | from <= i and i <= to } }
"""
CHECKS = {
    "A deposit adds": (
        "all a: Account, n: Int | n > 0 implies plus[a.balance, n] > a.balance",
        "exact",
    ),
    "The midpoint overflows": (
        "ordered implies div[plus[Search.low, Search.high], 2] >= 0",
        "wrap",
    ),
    "The mended midpoint is in range": (
        "let l = Search.low, h = Search.high | ordered implies "
        "plus[l, minus[h, l] >> 1] in range[l, h]",
        "wrap",
    ),
}


def main():
    model = alloy_kernel.parse(MODEL)
    print(f"{'Milliseconds (gates)':34}" + "".join(f"{width:>11} bits" for width in WIDTHS))
    for name, (formula, ints) in CHECKS.items():
        row = f"{name:34}"
        for width in WIDTHS:
            solve = partial(model.solve, f"check {{ {formula} }} for 3 but {width} Int", ints=ints)
            row += f"{1000 * median_seconds(solve):.0f} ({solve().cost.gates:,})".rjust(16)
        print(row, flush=True)


if __name__ == "__main__":
    main()
