"""`alloy-kernel testgen`, from its arguments to its exit code."""

import sys
from argparse import Namespace
from pathlib import Path

from alloy_kernel.commands.batch.plan import model_of
from alloy_kernel.java.java_tests import check_names
from alloy_kernel.java.java_text import class_name
from alloy_kernel.search.options import Undecided

_BAD_INPUT, _UNDECIDED = 2, 3


def write_tests(options: Namespace) -> int:
    path: Path = options.model
    try:
        check_names(options.package, options.name)
    except ValueError as error:
        print(f"alloy-kernel testgen: error: {error}", file=sys.stderr)
        return _BAD_INPUT
    model, settings, messages = model_of(path, options.ints)
    for message in messages:
        print(f"{message}\n", file=sys.stderr)
    if model is None:
        return _BAD_INPUT
    try:
        tests = model.testgen(
            options.system,
            package=options.package,
            name=options.name or class_name(path.stem),
            refusals=options.refusals,
            counterexample=options.counterexample,
            limit=options.states or settings.states,
            ints=options.ints or settings.ints,
            timeout=options.timeout or settings.timeout,
            memory=options.memory or settings.memory,
        )
    except Undecided as reason:
        print(f"Undecided: {reason} Nothing was written.", file=sys.stderr)
        return _UNDECIDED
    print(tests.write(options.output), tests, sep="\n")
    return 0
