"""The command line. It only reads arguments, and imports a command's work when that is chosen."""

from __future__ import annotations

import io
import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Iterator, Sequence
from pathlib import Path

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.model import start_solver

_BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    parser = _parser()
    options, others = parser.parse_known_args(arguments)
    if others and options.action is not _lab:
        parser.error(f"unrecognized arguments: {' '.join(others)}")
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
        return _BAD_INPUT  # Python's own code for a crash is ours for a counterexample


def _exec(options: Namespace) -> int:
    start_solver()  # first, so that it starts up while the rest is imported
    from alloy_kernel.commands.batch.execute import execute

    options.files = [path for each in options.files for path in _expanded(each)]
    return execute(options)


def _expanded(pattern: Path) -> list[Path]:
    """A Windows shell leaves `models/*.als` to us. There a bracket may be just part of a name."""
    if os.path.lexists(pattern):
        return [pattern]
    from glob import glob

    spellings = (str(pattern), str(pattern).replace("[", "[[]"))
    matches = next(filter(None, (glob(each, recursive=True) for each in spellings)), [pattern])
    return sorted(map(Path, matches))


def _convert(options: Namespace) -> None:
    from alloy_kernel.commands.convert import convert

    for remark in convert(options.source, options.target):
        print(remark)


def _grade(options: Namespace) -> None:
    from alloy_kernel.commands.grade import csv_text, grade
    from alloy_kernel.notebook.output_files import backup_remark, check_report, write_file

    if options.output:
        check_report(options.output, _graded_files(options))
    text = csv_text(grade(options.folder, options.exercises, options.timeout))
    if not options.output:
        print(text, end="")
    # Without the byte-order mark, Excel garbles accents.
    elif backup := write_file(options.output, text.encode("utf-8-sig")):
        print(backup_remark(options.output, backup), file=sys.stderr)


def _graded_files(options: Namespace) -> Iterator[Path]:
    """All that may be read, but for an earlier table of marks that is kept among it."""
    for given in (options.folder, *options.exercises):
        yield given
        yield from (each for each in given.rglob("*") if each.suffix.lower() != ".csv")


def _lab(options: Namespace) -> None:
    from alloy_kernel.commands.lab import open_lab

    open_lab(options.dir, options.others)


def _install(options: Namespace) -> None:
    from alloy_kernel.commands.lab import install_kernel

    for place in install_kernel(options.prefix):
        print(f"Installed {place}")


def _parser() -> ArgumentParser:
    parser = ArgumentParser(prog="alloy-kernel", description="Alloy, in Jupyter and in scripts.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, action, add_arguments, summary in (
        ("lab", _lab, _lab_arguments, "open JupyterLab on a working copy of the tutorials"),
        ("exec", _exec, _exec_arguments, "run the commands of .als, .md or .ipynb files"),
        ("convert", _convert, _convert_arguments, "convert between .ipynb, .md and .als"),
        ("grade", _grade, _grade_arguments, "mark a class's exercises"),
        ("install", _install, _install_arguments, "register the kernel with another Jupyter"),
    ):
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(action=action)
        add_arguments(command)
    return parser


def _lab_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Other options, such as --no-browser and --port, go to JupyterLab."
    summary = "where the working copy is kept (default: %(default)s)"
    parser.add_argument("--dir", type=Path, default=Path("alloy-tutorials"), help=summary)


def _exec_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        "Exits 0 if all is as expected; 1 on a counterexample, a run with no instance, a vacuous "
        "check or an unmet expect; 2 on a bad model or usage; 3 if a command is undecided."
    )
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE")
    add("-c", "--command", action="append", default=[], help="a label, an index or a new command")
    add("-n", "--instances", type=_count, default=1, metavar="N", help="give up to N instances")
    add("-j", "--jobs", type=_count, default=1, metavar="N", help="solve N commands at a time")
    add("--ints", choices=("exact", "wrap"), help="the meaning of arithmetic (default: exact)")
    add("--timeout", type=_seconds, metavar="SECONDS", help="for each command")
    add("--json", action="store_true", help="print the results as JSON")
    add("--xml", type=Path, metavar="PATH", help="write instances to an .xml file or a folder")
    add("--svg", type=Path, metavar="PATH", help="draw instances to an .svg file or a folder")
    add("--junit", type=Path, metavar="FILE", help="write a report for a CI server")


def _convert_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("source", type=Path, help="the file to read")
    parser.add_argument("target", type=Path, help="the file to write")


def _grade_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("folder", type=Path, help="a folder or a zip, with what each student handed in")
    summary = "an exercise file, or a folder of them; may be repeated"
    add("--exercises", type=Path, action="append", required=True, metavar="FILE", help=summary)
    add("-o", "--output", type=Path, metavar="CSV", help="default: the standard output")
    add("--timeout", type=_seconds, default=10.0, metavar="SECONDS", help="for each answer (10)")


def _install_arguments(parser: ArgumentParser) -> None:
    summary = "the environment that holds the other Jupyter (default: all of this user's)"
    parser.add_argument("--prefix", type=Path, help=summary)


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number from 1 up")
    return int(text)


def _seconds(text: str) -> float:
    from alloy_kernel.notebook.jobs import parse_seconds

    try:
        return parse_seconds(text)
    except ValueError:
        raise ArgumentTypeError(f"{text!r} is not a number of seconds above 0") from None
