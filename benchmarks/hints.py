"""How many wrong answers get a located hint, and how soon.

    python benchmarks/hints.py SUITE.jsonl [--every N] [--show]

Each line of the suite has a `name`, and a `text` in Alloy4Fun's form: the student's predicate, the
reference, and then `check correct { STUDENT <=> REFERENCE }`. Other lines are passed over.
CPU time counts the solver's processes too.
"""

import argparse
import json
import re
import statistics
import time
from collections import Counter, namedtuple
from pathlib import Path

import psutil

from alloy_kernel import AlloyError
from alloy_kernel.analysis.exercises import Sheet
from alloy_kernel.analysis.hints.hint import hint_for
from alloy_kernel.diagnostics import Source
from alloy_kernel.search.options import Options
from alloy_kernel.syntax.parser import parse_module

PROMPT = 2.0  # seconds
Row = namedtuple("Row", "hint share wall cpu")  # `share` of the answer that the hint points at


def size(text):
    return len(re.sub(r"[\s(){}]", "", text))


def exercise(text):
    """The sheet, the exercise's name and the student's answer."""
    check = re.search(r"check correct \{ *(\w+) *<=> *(\w+) *\}", text)
    if not check:
        return None
    text, name = text[: check.start()], check[2]
    paragraphs = parse_module(Source("case", text)).paragraphs
    own = next(each for each in paragraphs if each.names and each.names[0].text == check[1])
    sheet = f"{text[: own.span.start]}{text[own.span.end :]}\nrun {name}"
    return Sheet(Source("exercises.als", sheet)), name, Source("answer", own.body.span.text[1:-1])


def cpu_seconds():
    own = psutil.Process()
    total = sum(own.cpu_times()[:4])
    return total + sum(sum(child.cpu_times()[:4]) for child in own.children(recursive=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("suite", type=Path)
    parser.add_argument("--every", type=int, default=1, help="take only each Nth line")
    parser.add_argument("--show", action="store_true", help="print each answer and its hint")
    arguments = parser.parse_args()
    rows, passed_over = [], Counter()
    for line in arguments.suite.read_text("utf-8").splitlines()[:: arguments.every]:
        case = json.loads(line)
        try:
            posed = exercise(case["text"])
            mark = posed[0].compare(*posed[1:], Options()).mark if posed else "no exercise"
        except AlloyError:
            mark = "blank or refused"
        if not mark.startswith("too"):
            passed_over[mark] += 1
            continue
        wall, cpu = time.perf_counter(), cpu_seconds()
        hint = hint_for(*posed, mark, Options())
        wall, cpu = time.perf_counter() - wall, cpu_seconds() - cpu
        share = hint.place and size(hint.place.text) / size(posed[2].text)
        rows.append(Row(hint, share, wall, cpu))
        if arguments.show:
            place = hint.place and hint.place.text
            words = f"{hint.edits} {hint.kind} [{place}] in {posed[2].text}"
            print(f"{cpu:.2f} s {case['name']}:", *words.split(), flush=True)
    report(rows, passed_over)


def report(rows, passed_over):
    print(f"{len(rows)} wrong answers. Passed over: {dict(passed_over)}")
    if not rows:
        return
    located = [row for row in rows if row.hint.place]
    prompt = [row for row in located if row.cpu <= PROMPT]
    for label, some in (
        ("located", located),
        ("located within 2 s", [row for row in located if row.wall <= PROMPT]),
        ("located within 2 s of CPU", prompt),
        ("  by one edit", [row for row in prompt if row.hint.edits == 1]),
        ("  at less than the whole answer", [row for row in prompt if row.share < 1]),
        ("  at half of it or less", [row for row in prompt if row.share <= 0.5]),
        ("  with no condition replaced", [row for row in prompt if row.hint.kind != "condition"]),
    ):
        print(f"{label:32} {len(some):4} {len(some) / len(rows):4.0%}")
    times = sorted(row.cpu for row in rows)
    median, most = statistics.median(times), times[len(times) * 95 // 100]
    print(f"CPU for any hint: median {median:.2f} s, 95% {most:.2f} s, slowest {times[-1]:.2f} s")


if __name__ == "__main__":
    main()
