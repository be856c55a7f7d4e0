"""Whether termination is to be checked, and the fairness that the algorithm states."""

from alloy_kernel.pluscal.parse.algorithm import ProcessDecl
from alloy_kernel.pluscal.parse.statements import DONE, Statement
from alloy_kernel.pluscal.translate.translation import Translation
from alloy_kernel.systems.cycles import Fairness


def fairness_rules(translation: Translation) -> list[Fairness]:
    moves = list(enumerate(translation.moves))
    rules = [Fairness((1 << len(moves)) - 1, False)] if translation.algorithm.is_fair else []
    for index, thread in enumerate(translation.threads):
        fairness = thread.control.process.fairness
        marks = {1 << at: move.step.label.fairness for at, move in moves if move.process == index}
        if fairness:
            fair = sum(bit for bit, mark in marks.items() if mark != "-")
            rules += [Fairness(fair, fairness == "fair+")] if fair else []
        if fairness or (translation.algorithm.is_fair and thread.identity is None):
            rules += (Fairness(bit, True) for bit, mark in marks.items() if mark == "+")
    return rules


def why_termination_is_unchecked(translation: Translation) -> str | None:
    """None if it is checked: on request, or if something is fair and every process can end."""
    algorithm = translation.algorithm
    processes = [thread.control.process for thread in translation.threads]
    if "--termination" in algorithm.flags:
        return None
    if algorithm.is_configured:
        return "the .cfg does not ask for it"
    if not (algorithm.is_fair or any(each.fairness for each in processes)):
        return "nothing is declared `fair`"
    endless = next((each for each in processes if not _can_end(each)), None)
    return f"`{endless.name.text}` is written to loop for ever" if endless else None


def _can_end(process: ProcessDecl) -> bool:
    bodies = {step.label.name: step.body for step in process.steps}
    reached = [process.steps[0].label.name]
    for label in reached:  # grows on the way
        reached += _targets(bodies.get(label, [])).difference(reached)
    return DONE in reached


def _targets(block: list[Statement]) -> set[str]:
    targets = set()
    for statement in block:
        is_sure = statement.kind == "if" and statement.parts[0].text == "TRUE"
        for inner in statement.blocks[:1] if is_sure else statement.blocks:
            targets |= _targets(inner)
        if statement.target:
            targets.add(statement.target)
    return targets
