"""How the search of reachable states grows: threads that add to a counter under a lock.

python benchmarks/states.py [MOST_THREADS]
"""

import sys
from time import perf_counter

import alloy_kernel

LOCKED_COUNTER = r"""
--algorithm LockedCounter {
  variables count = 0, held = FALSE;
  process (Thread \in 1..N)
    variable register;
  {
    acquire: await ~held; held := TRUE;
    load:    register := count;
    add:     register := register + 1;
    store:   count := register;
    release: held := FALSE;
  }
}
NoneLost == (\A t \in ProcSet : pc[t] = "Done") => count = N
"""


def main() -> None:
    most = int(sys.argv[1]) if sys.argv[1:] else 7
    alloy_kernel.check_pluscal(LOCKED_COUNTER, "N=1")  # loads the code, and starts the solver
    print("| threads | states | seconds | states a second |\n|---:|---:|---:|---:|")
    for threads in range(2, most + 1):
        started = perf_counter()
        report = alloy_kernel.check_pluscal(LOCKED_COUNTER, f"N={threads}", limit=100_000)
        seconds = perf_counter() - started
        if report.outcome != "unsat":
            sys.exit(str(report))
        print(f"| {threads} | {report.count:,} | {seconds:.2f} | {report.count / seconds:,.0f} |")


if __name__ == "__main__":
    main()
