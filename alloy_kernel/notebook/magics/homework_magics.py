"""`%homework`: tries the notebook's module against the part of a homework that students get."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from alloy_kernel.model import Model, Result
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.exercise_files import HOMEWORK, homework_files
from alloy_kernel.notebook.magics.magic import Magic, did_you_mean, misuse, require_model
from alloy_kernel.notebook.module.from_cells import paragraphs_of
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.notebook.workspace import Workspace

if TYPE_CHECKING:
    from alloy_kernel.analysis.homework.judging import Ruling


def refusal_text(ruling: Ruling) -> str:
    """An example that was wrongly refused, and the student's rules that it breaks."""
    from alloy_kernel.text.example_report import example_report

    if not ruling.refusal:
        return ""
    example, answer = ruling.refusal
    lines = example.command.span.source.text[example.command.span.end :].strip()
    return f"{lines}\n\n{example_report(example, answer).explanation}"


def _homework(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    from alloy_kernel.analysis.homework.assignment import Assignment
    from alloy_kernel.analysis.homework.judging import judge
    from alloy_kernel.analysis.points import points_shown

    name = call.arguments.text
    paths = {path.stem: path for path in homework_files(workspace.folder)}
    if name not in paths:
        message = f"There is no {name}{HOMEWORK} beside this notebook."
        raise misuse(call, message, did_you_mean(name, paths))
    require_model(workspace, "Nothing is marked")
    paragraphs = paragraphs_of(workspace.module.assemble().in_force)
    rulings = judge(Assignment(paths[name]), paragraphs, workspace.marking_options).rulings
    earned = points_shown(sum(question.worth for question, each in rulings.items() if each.earns))
    most = points_shown(sum(question.worth for question in rulings))
    lines = [f"Homework {name}: {earned} of {most} points, in the part that you can see."]
    for question, ruling in rulings.items():
        remark = "" if ruling.instance or ruling.refusal else ruling.remark
        lines.append(f"  {question.name}: {ruling.mark}. {remark}".rstrip())
    is_good = all(each.earns for each in rulings.values())
    yield Note("\n".join(lines), "good" if is_good else "warning")
    for question, ruling in rulings.items():
        heading = f"{question.name}: {ruling.remark}"
        if ruling.refusal:
            yield Note(f"{heading}\n\n{refusal_text(ruling)}", "warning")
        elif answer := ruling.instance:
            yield workspace.show(Result(Model(answer.module), answer), heading=heading)


MAGICS = [Magic("%homework", "NAME", "marks the module against NAME.homework", _homework)]
