"""What stands above and below a picture, for the saved page and the live one alike."""

from typing import Literal, NamedTuple, TypedDict

from alloy_kernel.diagnostics import Span
from alloy_kernel.model import Result
from alloy_kernel.notebook.standing import DIFFERS, Standing
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.text.verdicts import clipped

Tone = Literal["plain", "good", "warning", "bad"]

# Of a bar beside the text, on a light page or a dark one.
TONE_COLOURS: dict[Tone, str] = {
    "plain": "#3d8fc6",
    "good": "#009e73",
    "warning": "#e69f00",
    "bad": "#d55e00",
}
_LONGEST_FACT = 100


class Heading(TypedDict):
    verdict: str
    command: str
    colour: str
    remarks: list[str]
    explanation: str
    facts: list[tuple[str, str]]  # the cell, and how the fact starts


class Banner(NamedTuple):
    """The lines beside the coloured bar."""

    verdict: str
    subject: str
    tone: Tone
    remarks: list[str]


def banner_of(result: Result, standing: Standing) -> Banner:
    """A verdict about another module than the one on the screen is not shown as a pass."""
    verdict, subject, remarks = result.heading
    remarks = [*remarks, *standing.remarks]
    if standing.differences:
        return Banner(DIFFERS, standing.differences, "warning", [f"{verdict}: {subject}", *remarks])
    return Banner(verdict, subject, _tone(result), remarks)


def heading_of(stepper: Stepper) -> Heading:
    if stepper.heading:
        banner = Banner(stepper.heading, "", "warning", [])
    else:
        banner = banner_of(stepper.result, stepper.standing)
    return Heading(
        verdict=banner.verdict,
        command=banner.subject,
        colour=TONE_COLOURS[banner.tone],
        remarks=banner.remarks,
        explanation=stepper.explanation,
        facts=[(span.source.name, _opening(span)) for span in stepper.facts],
    )


def noun_for(stepper: Stepper) -> str:
    return "instance" if stepper.heading else stepper.result.command.sought


def _tone(result: Result) -> Tone:
    if result.replay and result.outcome != "undecided":
        return "good" if result.outcome == "sat" else "bad"
    if result.command.kind == "check" and result.outcome != "undecided":
        return "good" if result.is_pass else "bad"
    is_unproved = result.command.objective and not result.is_optimal
    return "plain" if result.outcome == "sat" and not is_unproved else "warning"


def _opening(span: Span) -> str:
    return clipped(" ".join(span.text[: 4 * _LONGEST_FACT].split()), _LONGEST_FACT + 1)
