"""Fills in the templates: a driver's interface, the model as data, the tests and the runner."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import Template

from alloy_kernel.java.graph_text import GraphText, quoted_line
from alloy_kernel.java.java_text import class_name, comment, in_ascii, literal, string_arguments
from alloy_kernel.java.members import Member, Members, Method
from alloy_kernel.semantics.typed import Field, Function, Sig
from alloy_kernel.systems.testgen.call_graph import PlannedRun, Regression, SuitePlan
from alloy_kernel.text.testgen_report import coverage_lines

_TEMPLATES = Path(__file__).parent / "templates"
_COLLECTIONS = ("List", "Map", "Optional", "Set")
_LEAST_RANDOM_CALLS, _MOST_RANDOM_CALLS = 5_000, 50_000
# A class has 65,535 constants, and a method as many bytes.
_MOST_METHODS, _MOST_DISTINCT_CALLS = 500, 10_000
_LONGEST_PLAIN_RUN = 5_000  # characters
_RUNS_IN_A_PACK = 50


def java_sources(plan: SuitePlan, members: Members, name: str) -> dict[str, str]:
    """The text of each class by its name, from its imports on."""
    sources = {
        f"{name}Driver": _driver(members, name),
        f"{name}Tests": _tests(plan, members, name),
        f"{name}States": _filled(
            "States",
            name=name,
            is_wide=str(members.is_wide).lower(),
            bindings="\n".join(f"    BINDING.{each};" for each in _bindings(members, name)),
            graph=string_arguments(GraphText(members).lines(plan.graph, plan.init), 10),
        ),
    }
    if plan.regression:
        own = f"{name}{class_name(plan.regression.command.label)}Regression"
        sources[own] = _regression(plan, plan.regression, members, name, own)
    sources |= {each: (_TEMPLATES / f"{each}.java").read_text("utf-8") for each in runner_classes()}
    return {each: in_ascii(text) for each, text in sources.items()}


def runner_classes() -> list[str]:
    return sorted(path.stem for path in _TEMPLATES.glob("*.java"))


def method_head(method: Method) -> str:
    parameters = ", ".join(f"{each.type} {each.name}" for each in method.parameters)
    return f"void {method.name}({parameters})"


def _filled(template: str, **parts: str) -> str:
    return Template((_TEMPLATES / f"{template}.java.in").read_text("utf-8")).substitute(parts)


def _driver(members: Members, name: str) -> str:
    told = {**members.constants, **members.observers}
    declared = [
        *(_action(action, method) for action, method in members.actions.items()),
        *(_observer(relation, member) for relation, member in members.observers.items()),
    ]
    parameters = (each for method in members.actions.values() for each in method.parameters)
    words = {word for each in (*told.values(), *parameters) for word in re.split(r"\W", each.type)}
    return _filled(
        "Driver",
        name=name,
        imports="\n".join(f"import java.util.{each};" for each in _COLLECTIONS if each in words),
        members="\n\n".join(declared),
        setup="\n\n".join(_accessor(relation, member) for relation, member in told.items()),
    ).lstrip()


def _action(action: Function | None, method: Method) -> str:
    if action is None:
        about = "Takes one of the steps that no named action of the model fits."
    else:
        about = f"The action {comment(action.name)}."
    if method.is_idle:
        about += " It changes nothing, so you may leave it out."
        return f"  /** {about} */\n  default {method_head(method)} throws Exception {{}}"
    return f"  /** {about} */\n  {method_head(method)} throws Exception;"


def _observer(relation: Sig | Field, member: Member) -> str:
    return (
        f"  /** Observes {comment(repr(relation))}. */\n"
        f"  default {member.type} {member.name}() throws Exception {{\n"
        "    throw new AlloyBinding.Unobserved();\n  }"
    )


def _accessor(relation: Sig | Field, member: Member) -> str:
    return (
        f"    /** {comment(repr(relation))}{', at the start' * relation.is_var}. */\n"
        f"    public {member.type} {member.name}() {{\n"
        f"      return given.get({literal(member.name)}, {literal(member.shape)});\n    }}"
    )


def _bindings(members: Members, name: str) -> Iterator[str]:
    for method in members.actions.values():
        given = (f"given.get({at}, {literal(p.shape)})" for at, p in enumerate(method.parameters))
        call = f"driver.{method.name}({', '.join(given)})"
        yield f"action({literal(method.name)}, (driver, given) -> {call})"
    for each in members.observers.values():
        yield f"observer({literal(each.name)}, {literal(each.shape)}, {name}Driver::{each.name})"
    for each in members.constants.values():
        yield f"constant({literal(each.name)}, {literal(each.shape)})"


def _tests(plan: SuitePlan, members: Members, name: str) -> str:
    planned = sum(len(run.calls) for run in plan.runs)
    return _filled(
        "Tests",
        name=name,
        summary="\n".join(f" * {comment(line)}" for line in coverage_lines(plan)),
        random_calls=f"{min(max(_LEAST_RANDOM_CALLS, 10 * planned), _MOST_RANDOM_CALLS):_}",
        runs="\n".join(_run_methods(plan.runs, GraphText(members))),
    )


def _run_methods(runs: Sequence[PlannedRun], text: GraphText) -> Iterator[str]:
    """A method for each run and a constant for each call, while a class has room for that."""
    spelled = {call: text.call(call) for run in runs for call in run.calls}
    is_packed = len(runs) > _MOST_METHODS or len(spelled) > _MOST_DISTINCT_CALLS
    size, digits = _RUNS_IN_A_PACK if is_packed else 1, len(str(len(runs)))
    for first in range(0, len(runs), size):
        pack = runs[first : first + size]
        calls = [spelled[call] for call in pack[0].calls]
        if is_packed or sum(map(len, calls)) > _LONGEST_PLAIN_RUN:
            lines = (
                f"{r.setup} {r.start} {'; '.join(map(spelled.__getitem__, r.calls))}\n"
                for r in pack
            )
            body = f"runAll(\n{string_arguments(lines, 8)})"
        else:
            listed = "".join(f",\n        {literal(each)}" for each in calls)
            body = f"run({pack[0].setup}, {pack[0].start}{listed})"
        name = f"run{first + 1:0{digits}}"
        yield f"\n  @Test\n  public void {name}() {{\n    runner().{body};\n  }}"


def _regression(plan: SuitePlan, found: Regression, members: Members, name: str, own: str) -> str:
    command = found.command
    fault = "Going round like this for ever breaks" if found.is_endless else "That breaks"
    observers = (members.observers[each].name for each in found.relations)
    arguments = [f"{fault} {command.label}.\n{quoted_line(command.span)}", *observers]
    return _filled(
        "Regression",
        name=name,
        regression=own,
        label=comment(command.label),
        graph=string_arguments(GraphText(members).lines(found.graph, plan.init), 10),
        arguments=",\n".join(f"            {literal(each)}" for each in arguments),
    )
