"""The words of a hint. They are fixed, so that they quote nothing but the student's own text."""

from collections.abc import Sequence

from alloy_kernel.analysis.exercises import Mark
from alloy_kernel.analysis.hints.edits import Kind
from alloy_kernel.diagnostics import Span, underline

OF_MARK: dict[Mark, str] = {
    "correct": "Your answer is correct, so it needs no hint.",
    "undecided": "Your answer could not be marked, so there is no hint.",
    "too weak": "It is too loose, but all that it refuses should be refused. Keep it, and add a "
    "condition that rules out the instance drawn.",
    "too strong": "It is too strict, but all that it allows should be allowed. Find what it "
    "demands of the instance drawn that the exercise does not.",
    "too weak and too strong": "It is too loose in one way and too strict in another. Say in "
    "words why each instance drawn is allowed or refused, and start again from those words.",
}
_OF_TRIVIAL: dict[Mark, str] = {
    "too weak": "It is true of every instance in the exercise's scope, so it demands nothing. "
    "Say in words why the instance drawn should be refused, and start again from those words.",
    "too strong": "It is false of every instance in the exercise's scope. Look for a part that "
    "can never hold, or for two that contradict each other.",
}
_OF_KIND: dict[Kind, str] = {
    "quantifier": "Use another quantifier. Of how many must this hold?",
    "order": "The nesting is wrong: swap the outer quantifier or operator with the one inside it.",
    "disj": "Think about whether two of the variables may be the same atom.",
    "multiplicity": "Use another multiplicity. How many may there be, and how few?",
    "connective": "Join these formulas with another logical operator.",
    "comparison": "Compare the two sides in another way.",
    "sides": "The two sides are the wrong way round.",
    "negation": "This says the opposite of what is needed here.",
    "brackets": "The operators do not group as they should. Put in brackets, or move them.",
    "surplus": "This part is not needed. Take it out, with its operator.",
    "temporal": "Use another temporal operator.",
    "add temporal": "This needs a temporal operator in front. In which states must it hold?",
    "drop temporal": "This temporal operator is not needed.",
    "prime": "This is read in the wrong state. Is it about now, or about the next state?",
    "closure": "Think about how many steps of this relation count: one, one or more, or any.",
    "transpose": "This relation is followed in the wrong direction.",
    "set operator": "Combine these sets with another operator.",
    "number": "This is not the right number.",
    "call": "Call another function or predicate of the same module.",
    "name": "Another name belongs here.",
    "set": "This is the wrong set or relation. Write another expression in its place.",
    "narrow": "This holds too much. Narrow it, by an intersection or a difference.",
    "widen": "This holds too little. Add to it, by a union.",
    "join": "A join is missing here.",
    "guard": "This should be demanded only in some cases. Put a condition in front.",
    "stricter": "This is not enough here. Another condition must hold as well.",
    "looser": "This is only one of the cases. Add an alternative.",
    "condition": "This tests the wrong thing. Write another condition in its place.",
}


def located(place: Span, kind: Kind, edits: int) -> tuple[str, str]:
    extent = (
        "A change to this part makes your answer correct."
        if edits == 1
        else "Two changes make your answer correct. One is to this part."
    )
    return _at(place, extent), _at(place, _OF_KIND[kind])


def unlocated(
    mark: Mark, is_trivial: bool, conjuncts: Sequence[tuple[Span, bool]]
) -> tuple[str, ...]:
    general = (_OF_TRIVIAL if is_trivial else OF_MARK)[mark]
    first = f"No small change was found that makes your answer correct.\n{general}"
    right = "This part is right as far as it goes: it refuses nothing that should be allowed."
    wrong = "This part is too strict: it refuses something that should be allowed."
    second = "\n".join(_at(span, right if is_right else wrong) for span, is_right in conjuncts)
    return (first, second) if second else (first,)


def _at(place: Span, message: str) -> str:
    return "\n".join([f"{place}: {message}", *underline(place)])
