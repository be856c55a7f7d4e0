"""Times `grade` on a made-up class, in which no two answers have the same text. Linux only."""

import argparse
import csv
import ctypes
import os
import random
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

from timing import seconds

from alloy_kernel.commands.ipynb import Piece, notebook_text

PR_SET_CHILD_SUBREAPER = 36
SIGS = """sig User { follows, blocks: set User, posts: set Photo }
sig Photo { tags: set User }
"""
# A reference, and another way to say it.
EXERCISES = [
    ("no iden & follows", "all u: User | u not in u.follows"),
    ("no follows & blocks", "all u: User | no u.follows & u.blocks"),
    ("all p: Photo | one posts.p", "posts in User one -> Photo"),
    ("follows = ~follows", "all a, b: User | a in b.follows implies b in a.follows"),
    ("no iden & ^blocks", "no u: User | u in u.^blocks"),
    ("posts.tags in follows", "all u: User, p: u.posts | p.tags in u.follows"),
    ("follows.follows in follows", "follows = ^follows"),
    ("some u: User | User in u.*follows", "some u: User | no User - u - u.^follows"),
    ("all u: User | lone u.blocks", "~blocks.blocks in iden"),
    ("no posts.tags & ~blocks", "all p: Photo | no p.tags.blocks & posts.p"),
]


def random_claim(rng):
    def relation():
        name = rng.choice(["follows", "blocks", "(posts.tags)"])
        return rng.choice(["", "~", "^"]) + name

    joined = f"x.{relation()} {rng.choice('&-+')} {relation()}.x"
    return (
        f"({rng.choice(['all', 'some'])} x: User | {rng.choice(['no', 'some', 'lone'])} {joined})"
    )


def random_answer(rng, wordings):
    """Three in five are right, by a split into cases that only the solver can see through."""
    right, claim = f"({rng.choice(wordings)})", random_claim(rng)
    if rng.random() < 0.6:
        return f"{claim} implies {right} else ({rng.choice(wordings)}) and not {claim}"
    return rng.choice([f"{right} and {claim}", f"{right} or {claim}", f"{right} iff {claim}"])


def write_class(folder, size):
    rng, seen = random.Random(1), set()
    references = (
        f"pred e{n} {{ {each[0]} }}\nrun e{n} for 4\n" for n, each in enumerate(EXERCISES)
    )
    (folder / "exercises.als").write_text(SIGS + "".join(references))
    (folder / "class").mkdir()
    for student in range(size):
        cells = []
        for number, wordings in enumerate(EXERCISES):
            while (answer := random_answer(rng, wordings)) in seen:
                pass
            seen.add(answer)
            cells.append(Piece(True, f"%%exercise e{number}\n{answer}"))
        (folder / "class" / f"s{student}.ipynb").write_text(notebook_text(cells))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, default=200)
    options, others = parser.parse_known_args()  # the others go to `grade`
    # The solver processes outlive their parents. Adopting them brings their CPU time in.
    ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_class(folder, options.students)
        grade = "-m alloy_kernel grade class --exercises exercises.als -o marks.csv -j 2"
        command = [sys.executable, *grade.split(), *others]
        wall = seconds(lambda: subprocess.run(command, cwd=folder, check=True))
        _, *rows = csv.reader((folder / "marks.csv").read_text("utf-8-sig").splitlines())
    with suppress(ChildProcessError):
        while True:
            os.wait()
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(dict(Counter(mark for row in rows for mark in row[2:-1])))
    print(f"{wall:.1f} s by the clock, {used.ru_utime + used.ru_stime:.1f} s of CPU")


if __name__ == "__main__":
    main()
