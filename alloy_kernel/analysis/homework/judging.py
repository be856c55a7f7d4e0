"""Marks a student's model against an assignment, and the student's checks against its variants."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from alloy_kernel.analysis.examples.example_check import check_example
from alloy_kernel.analysis.examples.example_reading import Example, Vocabulary, read_example
from alloy_kernel.analysis.exhibit import exhibit
from alloy_kernel.analysis.explanation import examine
from alloy_kernel.analysis.homework.assignment import (
    Assignment,
    Case,
    Consequence,
    Criterion,
    Variant,
)
from alloy_kernel.analysis.homework.counterparts import (
    NoCounterpart,
    carried,
    counterparts,
    require_vocabulary,
)
from alloy_kernel.analysis.homework.fair_scope import (
    room_needed,
    with_given_orders,
    with_room,
    with_unnamed_singles,
)
from alloy_kernel.diagnostics import BUILT_IN, AlloyError, EngineBug
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.rewriting import conjunction, negation
from alloy_kernel.semantics.library import library_names
from alloy_kernel.semantics.resolve import resolve_command, resolve_paragraphs
from alloy_kernel.semantics.typed import Command, Module, Scope
from alloy_kernel.syntax import tree
from alloy_kernel.systems.strategy import solve

Mark = Literal[
    "correct", "too weak", "too strong", "vacuous", "caught", "missed", "undecided", "error"
]
MOST_CHECKS = 50
_NO_VERDICT = (AlloyError, NoCounterpart, Undecided, EngineBug)


@dataclass(frozen=True)
class Ruling:
    """All but `private` may be shown to the student."""

    mark: Mark
    remark: str = ""
    instance: Answer | None = None
    refusal: tuple[Example, Answer] | None = None  # of an example that should be allowed
    private: str = ""

    @property
    def earns(self) -> bool:
        return self.mark in ("correct", "caught")


class Judgement(NamedTuple):
    rulings: dict[Criterion, Ruling]
    idle_checks: dict[str, Ruling]  # those that can earn nothing, by their name and place


def judge(
    assignment: Assignment, paragraphs: Sequence[tree.Paragraph], options: Options
) -> Judgement:
    """Raises `AlloyError` if the paragraphs are no model with the given names."""
    for each in paragraphs:
        if isinstance(each, tree.Open) and each.path.text not in library_names():
            message = "Homework is one file, so it can open only the `util` modules."
            raise AlloyError.at("homework", each.span, message)
    declarations = [each for each in paragraphs if not isinstance(each, tree.Command)]
    model = resolve_paragraphs(declarations, assignment.folder)
    require_vocabulary(assignment.given, model)
    judging = _Judge(assignment, options)
    commands = [each for each in paragraphs if isinstance(each, tree.Command)]
    rulings = judging.of_model(model, declarations)
    rulings |= judging.of_checks(judging.checks(model, commands))
    if any(isinstance(each, Variant) for each in rulings):
        for name in _unchecked(paragraphs):
            remark = f"No command checks it, so it earns nothing. Add `check {name.text}`."
            judging.idle[f"The assertion at {name.span}"] = Ruling("missed", remark)
    return Judgement({each: rulings[each] for each in assignment.questions}, judging.idle)


def _unchecked(paragraphs: Sequence[tree.Paragraph]) -> Iterator[tree.Name]:
    targets = (each.target for each in paragraphs if isinstance(each, tree.Command))
    checked = {each.text.removeprefix("this/") for each in targets if isinstance(each, tree.Name)}
    names = (name for each in paragraphs if isinstance(each, tree.Assertion) for name in each.names)
    return (name for name in names if name.text not in checked)


def require_solvable(assignment: Assignment, options: Options) -> None:
    """The teacher's own solution earns every point. Its properties count among its checks."""
    if not (solution := assignment.solution):
        return
    judging = _Judge(assignment, options)
    checks = [each for each in solution.commands if each.kind == "check"]
    checks += (each.check for each in assignment.questions if isinstance(each, Consequence))
    rulings = judging.of_model(solution, assignment.solution_paragraphs)
    for question, ruling in (rulings | judging.of_checks(checks)).items():
        if not ruling.earns and ruling.mark != "undecided":
            message = f"For `{question.name}`, your own solution is marked {ruling.mark}."
            fix = ruling.private or ruling.remark
            if ruling.mark == "missed":
                fix = "Add a check to the solution that passes there, and fails in this variant."
            raise AlloyError.at("homework", question.span, message, fix)


class _Judge:
    def __init__(self, assignment: Assignment, options: Options) -> None:
        self._assignment, self._options = assignment, options
        self.idle: dict[str, Ruling] = {}
        self._room: dict[str, int] = {}  # that the examples have needed

    def of_model(
        self, model: Module, paragraphs: Sequence[tree.Paragraph]
    ) -> dict[Criterion, Ruling]:
        given, for_examples = self._assignment.given, model
        if (opened := with_unnamed_singles(paragraphs, model, given)) != list(paragraphs):
            for_examples = resolve_paragraphs(opened, self._assignment.folder)
        rulings: dict[Criterion, Ruling] = {}
        for each in sorted(
            self._assignment.questions, key=lambda each: isinstance(each, Consequence)
        ):
            try:
                if isinstance(each, Case):
                    rulings[each] = self._of_example(each, for_examples)
                elif isinstance(each, Consequence):
                    rulings[each] = self._of_property(each, model)
            except _NO_VERDICT as fault:
                rulings[each] = _no_verdict(fault, each.is_hidden)
        return _unless_empty(rulings)

    def checks(self, model: Module, commands: Sequence[tree.Command]) -> Iterator[Command]:
        for number, written in enumerate(each for each in commands if each.kind == "check"):
            if number == MOST_CHECKS:
                remark = f"Only the first {MOST_CHECKS} checks are tried."
                self.idle[f"The check at {written.span}"] = Ruling("error", remark)
                return
            try:
                yield resolve_command(model, written)
            except AlloyError as error:
                self.idle[f"The check at {written.span}"] = _no_verdict(error, False)

    def of_checks(self, checks: Iterable[Command]) -> dict[Criterion, Ruling]:
        variants = [each for each in self._assignment.questions if isinstance(each, Variant)]
        checks = list(checks) if variants else []
        standings: dict[tuple[str, ...], dict[Command, Ruling]] = {}
        rulings: dict[Criterion, Ruling] = {}
        for each in variants:
            if each.scope_words not in standings:
                scope = each.frame.scope
                standings[each.scope_words] = {c: self._on_solution(c, scope) for c in checks}
            rulings[each] = self._of_variant(each, standings[each.scope_words])
        return rulings

    def _of_example(self, case: Case, model: Module) -> Ruling:
        given = self._assignment.given
        example = read_example(model, case.text, Vocabulary(given, counterparts(given, model)))
        # As a counterexample, an instance is shown with nothing in it that could go.
        denial = negation(example.command.formula)
        search = replace(example.command, kind="check", formula=denial, is_search=True)
        answer = _decided(check_example(replace(example, command=search), self._options))
        if answer.outcome == "sat" and case.is_allowed:
            for sig, size in room_needed(example, answer):
                self._room[sig] = max(size, self._room.get(sig, 0))
        if (answer.outcome == "sat") == case.is_allowed:
            return Ruling("correct")
        if case.is_allowed:
            remark = "Your model refuses this example, which should be allowed."
            refusal = None if case.is_hidden else (example, answer)
            return Ruling("too strong", remark, refusal=refusal)
        remark = "Your model allows this example, which should be refused."
        return Ruling("too weak", remark, None if case.is_hidden else answer)

    def _of_property(self, wanted: Consequence, model: Module) -> Ruling:
        given = self._assignment.given
        check = with_room(
            carried(replace(wanted.check, module=None), given, model), model, self._room
        )
        answer = _decided(solve(with_given_orders(model, given), check, self._options))
        if answer.outcome == "sat":
            remark = "Your model allows this instance, in which the property is false."
            return Ruling("too weak", remark, _bare(answer, model) if wanted.is_hidden else answer)
        if _is_vacuous(answer):
            return Ruling("vacuous", "It holds only since your model has no case to test it on.")
        return Ruling("correct")

    def _on_solution(self, check: Command, scope: Scope) -> Ruling:
        """Whether a check may earn anything."""
        solution, given = self._assignment.solution, self._assignment.given
        assert solution
        try:
            answer = self._check(check, scope, solution)
            if answer.outcome == "sat":
                # The atoms of a signature that only the solution has would bear its name.
                shown = _bare(answer, given) if len(solution.sigs) == len(given.sigs) else None
                ruling = Ruling(
                    "too strong", "It fails on a right model too, so it earns nothing.", shown
                )
            elif _is_vacuous(answer):
                ruling = Ruling("vacuous", "It earns nothing: a right model has no case for it.")
            else:
                return Ruling("correct")
        except NoCounterpart as own:
            ruling = Ruling("error", f"It uses `{own}`, which the homework does not give.")
        except _NO_VERDICT as fault:
            ruling = _no_verdict(fault, True)
        name = "" if "$" in check.label else f" `{check.label}`"
        self.idle.setdefault(f"The check{name} at {check.span}", ruling)
        return ruling

    def _of_variant(self, variant: Variant, standings: dict[Command, Ruling]) -> Ruling:
        ruling = Ruling("missed", "No check of yours tells this faulty model from a right one.")
        for check, standing in standings.items():
            if standing.mark not in ("correct", "undecided"):
                continue
            try:
                if self._check(check, variant.frame.scope, variant.module).outcome == "sat":
                    if standing.earns:
                        return Ruling("caught", f"By your check at {check.span}.")
                    ruling = standing
            except _NO_VERDICT as fault:
                ruling = _no_verdict(fault, True)
        return ruling

    def _check(self, check: Command, scope: Scope, module: Module) -> Answer:
        """Of the command, only its formula counts."""
        command = replace(check, scope=scope, expect=None, module=None)
        command = carried(command, self._assignment.given, module)
        return _decided(solve(module, command, self._options))


def _unless_empty(rulings: dict[Criterion, Ruling]) -> dict[Criterion, Ruling]:
    """A model that allows nothing refuses every example, and has every property."""
    allowed = [each for q, each in rulings.items() if isinstance(q, Case) and q.is_allowed]
    if any(each.earns for each in allowed):
        return rulings
    hollow = Ruling("vacuous", "This counts only once your model allows one of the examples.")
    hollow = next((each for each in allowed if each.mark == "undecided"), hollow)
    return {question: hollow if each.earns else each for question, each in rulings.items()}


def _decided(answer: Answer) -> Answer:
    if answer.outcome == "undecided":
        raise Undecided(answer.reason)
    return answer


def _is_vacuous(answer: Answer) -> bool:
    kind = examine(answer).answer.pass_kind
    if kind == "unsettled":
        raise Undecided("It holds, but whether it tests anything is not settled.")
    return kind == "vacuous"


def _bare(answer: Answer, module: Module) -> Answer:
    """The instance alone: no formula, witness or function goes with it."""
    nothing = Command("instance", "run", BUILT_IN, conjunction(BUILT_IN, []))
    return exhibit(answer, replace(module, functions=[]), nothing, {})


def _no_verdict(fault: Exception, is_hidden: bool) -> Ruling:
    """A message may quote what it is about, so one about a secret is for the teacher alone."""
    if isinstance(fault, NoCounterpart):
        return Ruling("error", f"Your model needs one `{fault}`, declared as it is given.")
    if isinstance(fault, AlloyError):
        first = fault.diagnostics[0]
        reason = f"{first.span}: {first.message}"
        return Ruling("error", "It cannot be tried." if is_hidden else reason, private=reason)
    is_told = isinstance(fault, Undecided) and not is_hidden
    return Ruling("undecided", str(fault) if is_told else "", private=str(fault))
