"""What stands above and below a picture, for the saved page and the live one alike."""

from __future__ import annotations

from typing import Literal, TypedDict

from alloy_kernel.diagnostics import Span
from alloy_kernel.display.text import headline, printable
from alloy_kernel.notebook.stepper import Stepper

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


def heading_of(stepper: Stepper) -> Heading:
    result, command = stepper.result, stepper.result.command
    verdict, subject = (
        (stepper.heading, "")
        if stepper.heading
        else headline(command, result.outcome, result.vacuity_cause)
    )
    return Heading(
        verdict=verdict,
        command=subject,
        colour=TONE_COLOURS[_tone(stepper)],
        remarks=[] if stepper.heading else result.remarks,
        explanation=stepper.explanation,
        facts=[(span.source.name, _opening(span)) for span in stepper.facts],
    )


def noun_for(stepper: Stepper) -> str:
    is_check = stepper.result.command.kind == "check" and not stepper.heading
    return "counterexample" if is_check else "instance"


def _tone(stepper: Stepper) -> Tone:
    outcome = stepper.result.outcome
    if outcome == "undecided" or stepper.heading:
        return "warning"
    if stepper.result.command.kind == "check":
        return "bad" if outcome == "sat" or stepper.result.is_vacuous else "good"
    return "plain" if outcome == "sat" else "warning"


def _opening(span: Span) -> str:
    text = " ".join(span.text[: 4 * _LONGEST_FACT].split())
    return printable(text if len(text) <= _LONGEST_FACT else text[:_LONGEST_FACT] + "…")
