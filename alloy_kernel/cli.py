"""The command line. It only reads arguments, and imports a command's work when that is chosen."""

from __future__ import annotations

import io
import os
import sys
import threading
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.model import start_solver
from alloy_kernel.search.options import MOST_COUNTED

_BAD_INPUT = 2
_INTERRUPTED = 130
_AddArgument = Callable[..., object]


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.action is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
    if getattr(options, "theme", None) and not options.svg:
        parser.error("--theme says how --svg draws, so give --svg too")
    if getattr(options, "limit", None) and not options.count:
        parser.error("--limit says where --count stops, so give --count too")
    if getattr(options, "config", None) and any(f.suffix.lower() != ".tla" for f in options.files):
        parser.error("--config is for .tla files, so give only those")
    if None not in (getattr(options, "minimize", None), getattr(options, "maximize", None)):
        parser.error("give --minimize or --maximize, not both")
    options.others = others
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a name may not fit its encoding
    try:
        return int(options.action(options) or 0)
    except (AlloyError, OSError) as error:
        print(error, file=sys.stderr)
        return _BAD_INPUT
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Exception as bug:
        sys.excepthook(type(bug), bug, bug.__traceback__)
        print("This is a bug in alloy-kernel. Please report it.", file=sys.stderr)
        return _BAD_INPUT  # not Python's usual 1, which here means a counterexample


def program() -> NoReturn:
    """`main`, as a whole process. It waits for no work that Stop or a time limit left behind."""
    code = main()
    if code and sum(not thread.daemon for thread in threading.enumerate()) > 1:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    sys.exit(code)


def _exec(options: Namespace) -> int:
    start_solver()  # first, so that it starts up while the rest is imported
    from alloy_kernel.commands.batch.execute import execute

    options.files = [path for each in options.files for path in _expanded(each)]
    return execute(options)


def _expanded(pattern: Path) -> list[Path]:
    """Expand `models/*.als`, as Windows shells do not. If nothing matches, `[` is taken as is."""
    if os.path.lexists(pattern):
        return [pattern]
    from glob import glob

    spellings = (str(pattern), str(pattern).replace("[", "[[]"))
    matches = next(filter(None, (glob(each, recursive=True) for each in spellings)), [pattern])
    return sorted(map(Path, matches))


def _replay(options: Namespace) -> int:
    from alloy_kernel.commands.replay import replay_log

    return replay_log(options)


def _convert(options: Namespace) -> None:
    from alloy_kernel.commands.convert.conversion import convert

    print(*convert(options.source, options.target), sep="\n")


def _grade(options: Namespace) -> None:
    from alloy_kernel.commands.grade.marking import write_marks

    outputs = options.output, options.feedback
    write_marks(options.folder, options.exercises, options.timeout, *outputs, options.jobs)


def _testgen(options: Namespace) -> int:
    start_solver()
    from alloy_kernel.commands.testgen_command import write_tests

    return write_tests(options)


def _lab(options: Namespace) -> None:
    from alloy_kernel.commands.lab import open_lab

    open_lab(options.dir, options.others)


def _install(options: Namespace) -> None:
    from alloy_kernel.commands.install import install_kernel

    for place in install_kernel(options.prefix):
        print(f"Installed {place}")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="alloy-kernel", description="Alloy, in Jupyter and in scripts.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, action: object, summary: str, epilog: str | None = None) -> _AddArgument:
        own = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, allow_abbrev=False
        )
        own.set_defaults(action=action)
        return own.add_argument

    epilog = "Other options, such as --no-browser and --port, go to JupyterLab."
    add = command("lab", _lab, "open JupyterLab on a working copy of the tutorials", epilog)
    summary = "where the working copy is kept (default: the one you are in, or ./alloy-tutorials)"
    add("--dir", type=Path, help=summary)

    epilog = (
        "Exits 0 if all is as expected; 1 on a counterexample, a run with no instance, a vacuous "
        "check or an unmet expect; 2 on a bad model or usage; 3 if a command is undecided, or its "
        "instance is not proved best."
    )
    add = command(
        "exec", _exec, "run the commands of .als, .md or .ipynb files, or check a .tla", epilog
    )
    add("files", nargs="+", type=Path, metavar="FILE")
    add("-c", "--command", action="append", default=[], help="a label, an index or a new command")
    add("-n", "--instances", type=_count, default=1, metavar="N", help="give up to N instances")
    add("-j", "--jobs", type=_count, default=1, metavar="N", help="solve N commands at a time")
    add("--prove", action="store_true", help="decide temporal commands for traces of any length")
    add("--minimize", metavar="EXPR", help="find an instance in which this number is proved least")
    add("--maximize", metavar="EXPR", help="the same, for the greatest")
    add("--ints", choices=("exact", "wrap"), help="the meaning of arithmetic (default: exact)")
    add("--timeout", type=_seconds, metavar="SECONDS", help="for each command")
    summary = "for all jobs together, such as 512M or 4G (default: all at hand)"
    add("--memory", type=_megabytes, metavar="SIZE", help=summary)
    add("--states", type=_count, metavar="N", help="the most reachable states to list (200000)")
    add("--config", type=Path, metavar="FILE", help="for Spec.tla (default: Spec.cfg beside it)")
    add("--count", action="store_true", help="count each command's instances")
    add("--limit", type=_count, metavar="N", help=f"where --count stops ({MOST_COUNTED})")
    add("--cost", action="store_true", help="give each formula's size, and the time of each phase")
    add("--json", action="store_true", help="print the results as JSON")
    add("--xml", type=Path, metavar="PATH", help="write instances to an .xml file or a folder")
    add("--svg", type=Path, metavar="PATH", help="draw instances to an .svg file or a folder")
    add(
        "--theme", default="", metavar="THEME", help="for --svg: a .thm file, or %%theme's settings"
    )
    add("--junit", type=Path, metavar="FILE", help="write a report for a CI server")

    epilog = (
        "Exits 0 if the model allows the log; 1 if it refuses a line, or an invariant is broken; "
        "2 on a bad model, log or usage; 3 if it is undecided."
    )
    add = command("replay", _replay, "say whether a model allows a log of events", epilog)
    add("model", type=Path, metavar="MODEL", help="an .als, .md or .ipynb file")
    add("log", type=Path, metavar="LOG", help="JSON Lines, one event a line")
    summary = '"INIT STEP [INVARIANT ...] [for ...]", or "[check INVARIANT ...] [for ...]"'
    add("--system", default="", metavar="S", help=f"{summary} (default: read from the facts)")
    add("--ints", choices=("exact", "wrap"), help="the meaning of arithmetic (default: exact)")
    add("--timeout", type=_seconds, metavar="SECONDS", help="for the whole log")
    add("--memory", type=_megabytes, metavar="SIZE", help="such as 512M (default: all at hand)")
    add("--json", action="store_true", help="print the result as JSON, with the states found")

    add = command("convert", _convert, "convert between .ipynb, .md and .als")
    add("source", type=Path, help="the file to read")
    add("target", type=Path, help="the file to write")

    add = command("grade", _grade, "mark a class's exercises")
    add("folder", type=Path, help="a folder or a zip, with what each student handed in")
    summary = "an exercise or homework file, or a folder of them; may be repeated"
    add("--exercises", type=Path, action="append", required=True, metavar="FILE", help=summary)
    add("-o", "--output", type=Path, metavar="CSV", help="default: the standard output")
    add("--timeout", type=_seconds, default=10.0, metavar="SECONDS", help="for each answer (10)")
    add("--feedback", type=Path, metavar="FOLDER", help="write each student a page there")
    add("-j", "--jobs", type=_count, default=1, metavar="N", help="mark N students at a time")

    epilog = "Exits 0 if the tests were written, 2 on a bad model or usage, 3 if time ran out."
    add = command("testgen", _testgen, "write JUnit 5 tests that hold Java code to a model", epilog)
    add("model", type=Path, metavar="MODEL", help="an .als, .md or .ipynb file")
    summary = "'INIT STEP [for ...]', or only 'for ...' (default: read from the facts)"
    add("--system", default="", metavar="S", help=summary)
    add("--package", required=True, metavar="P", help="such as com.example.cache")
    summary = "the root of the sources, such as src/test/java"
    add("-o", "--output", type=Path, required=True, metavar="FOLDER", help=summary)
    add("--name", help="what the classes' names start with (default: from the file's name)")
    add("--refusals", action="store_true", help="also test that a call with a false guard throws")
    summary = "also write a regression test from this check's counterexample"
    add("--counterexample", metavar="COMMAND", help=summary)
    summary = "the most states to search, up to renaming (2000)"
    add("--states", type=_count, metavar="N", help=summary)
    add("--ints", choices=("exact", "wrap"), help="the meaning of arithmetic (default: exact)")
    add("--timeout", type=_seconds, metavar="SECONDS")
    add("--memory", type=_megabytes, metavar="SIZE", help="such as 512M or 4G")

    add = command("install", _install, "register the kernel with another Jupyter")
    summary = "the environment that holds the other Jupyter (default: all of this user's)"
    add("--prefix", type=Path, help=summary)
    return parser


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _megabytes(text: str) -> int:
    from alloy_kernel.notebook.jobs import parse_megabytes

    try:
        return parse_megabytes(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a size from 256M up, such as 4G") from None


def _seconds(text: str) -> float:
    from alloy_kernel.notebook.jobs import parse_seconds

    try:
        return parse_seconds(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0") from None
