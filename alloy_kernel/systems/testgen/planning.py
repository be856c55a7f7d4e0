"""The strategy behind `%testgen`: lists the states, names the steps, and plans the runs."""

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.search.answer import Answer
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.working import working
from alloy_kernel.semantics.typecheck.wording import excerpt
from alloy_kernel.systems.invariants_check import unsearched
from alloy_kernel.systems.reachability import Machine
from alloy_kernel.systems.states_request import Form
from alloy_kernel.systems.testgen.call_graph import SuitePlan
from alloy_kernel.systems.testgen.class_search import ClassListing
from alloy_kernel.systems.testgen.covering_runs import covering_runs
from alloy_kernel.systems.testgen.far_actions import paths_to
from alloy_kernel.systems.testgen.labelling import Labelling
from alloy_kernel.systems.testgen.step_calls import StepCalls

MOST_CLASSES = 2_000  # of states that only rename each other; more would not be fit to commit
TESTGEN = Form(
    2,
    "An initial condition and a step are needed, or neither.",
    "Tests cover the reachable states of one scope",
    "Write the system as `INIT STEP [for …]`, with the names of predicates.",
)


def plan_tests(
    machine: Machine, options: Options, limit: int | None, tests_refusals: bool
) -> Answer:
    """The outcome is "sat", with a `SuitePlan` as its `states`, unless time or memory runs out."""
    if limit is not None and (type(limit) is not int or limit < 1):
        raise ValueError(f"limit must be a whole number from 1 up, not {limit!r}")
    if machine.goals:
        message = "Tests compare the code with every step of the model, and take no invariant."
        raise AlloyError.at("testgen", machine.goals[0].span, message, "`%states` checks it.")
    watch, calls = options.started_watch(), StepCalls(machine)
    listing = ClassListing(machine, options.ints, watch, limit or MOST_CLASSES)
    try:
        with working(listing.command, watch):
            search = listing.searched()
            space = search.space
            labelling = Labelling(machine, space, calls, watch)
            far = labelling.untaken() if space.stopped else []
            for path in paths_to(far, machine, space.problem.scopes.bitwidth, options):
                search.follow(path)
            watch.check()  # what is written must not depend on how far the time went
            graph = labelling.graph(tests_refusals)
    except Undecided as reason:
        return unsearched(machine.module, machine.command, options, str(reason), watch.seconds)
    if not graph.setups:
        message = "There is no initial state in this scope, so there is nothing to test."
        raise AlloyError.at("testgen", machine.init.span, message)
    if all(offer.is_refused for offer in graph.every_offer()):
        step = excerpt(machine.step.span)
        message = space.stopped or f"No action of `{step}` can be taken in this scope."
        raise AlloyError.at("testgen", machine.step.span, f"{message} There is nothing to test.")
    plan = SuitePlan(
        machine.module,
        machine.command,
        machine.init.span,
        machine.step.span,
        space.problem.scopes,
        [*calls.functions, *[None] * labelling.has_other_steps],
        graph,
        covering_runs(graph),
        labelling.gaps,
        tests_refusals,
    )
    return Answer(machine.command, options, space.problem, "sat", None, watch.seconds, states=plan)
