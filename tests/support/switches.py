"""Settings of the engine's switches, none of which may change an answer."""

from contextlib import contextmanager

from alloy_kernel.logic.switches import SWITCHES

# The conflicts for each stage of a search that make it start at a later one.
FROM_STAGE = {
    "short": (0, 999, 999, 999),
    "raced": (0, 0, 999, 999),
    "thorough": (0, 0, 0, 999),
    "heavy": (0, 0, 0, 0),
}
# Each engine for `1.. steps` by itself.
_ENGINES = ("searches_bounded", "lists_states", "lists_tableau", "proves")
ENGINES = {name: {other: other == name for other in _ENGINES} for name in _ENGINES[1:]}
# States are simulated however few they are: at full width, in narrow pieces, and soon giving up.
SIMULATING = {
    "wide": {"calls_per_round": 0.001},
    "narrow": {"calls_per_round": 0.001, "most_lanes": 3},
    "brief": {"calls_per_round": 0.25},
}
# For each switch, the values to try besides its default.
VALUES = {
    "pins_orders": [False],
    "slices_scopes": [False],
    "inlines_definitions": [False],
    "lists_integers": [False],
    "filters_candidates": [False],
    "pushes_quantifiers": [False],
    "most_witnesses": [0, 1, 2],
    "few_bindings": [0, 10**9],
    "pins_witnesses": [False],
    "bounds_recursion": [False],
    "first_depth": [1, 2],
    "shallow_depth": [0, 1],
    "few_tuples": [0, 1, 12],
    "mirrors_witnesses": [False],
    "most_cases": [1, 2],
    "few_atoms": [1, 10**9],
    "stage_conflicts": [*FROM_STAGE.values(), (1, 1, 1, 1)],
    "short_symmetry_length": [0, 1, 3],
    "rival_symmetry_length": [0, 1, 3],
    "least_for_joint_swaps": [2],
    "gates_in_a_piece": [0, 10**9],
    "symmetry_length": [0, 1, 2, 3, 5, 1000],
    "symmetry_length_for_next": [0, 1, 2, 3],
    "folds_forced_inputs": [False],
    "functional_columns": [False],
    "few_for_pairwise": [2, 3, 1000],
    "small_table": [0, 4],
    "small_count": [0, 2],
    "small_counter": [0, 2],
    "binary_from_width": [1, 65],
    "steps_by_adding": [False],
    "lengths_unskipped": [0],
    "length_stride": [1, 2],
    "learns_images": [False],
    "folds_recurrence": [False],
    "awaits_once": [False],
    "searches_bounded": [False],
    "lists_states": [False],
    "lists_tableau": [False],
    "proves": [False],
    "calls_per_round": [0.01, 10**9],
    "most_lanes": [1, 8],
    "reads_listed_runs": [False],
    "trusts_stuttering": [False],
    "shares_rules_between_lengths": [False],
    "skips_loop_at_start": [False],
}
# The same for the switches that only the replay of a log reads.
REPLAY_VALUES = {
    "first_retrace": [0, 1],
    "conflicts_for_an_event": [0.001, 10**4],
    "refutes_from_any_state": [False],
    "folds_known_states": [False],
    "narrows_steps": [False],
    "few_arguments": [0],
    "atoms_of_a_crowd": [0, 10**9],
    "recalls_steps": [False],
}
EXAMPLE_VALUES = {"many_left_out": [1]}


def breaking_symmetry(length):
    """A small question is settled before symmetry is broken, unless that is done at once."""
    return {
        "stage_conflicts": FROM_STAGE["thorough"],
        "symmetry_length": length,
        "least_for_joint_swaps": 2,
    }


# The defaults, and then each value by itself.
ALONE = [{}] + [
    breaking_symmetry(value) if name == "symmetry_length" else {name: value}
    for name, values in VALUES.items()
    for value in values
]


def random_switches(random):
    """About a third of the switches moved. Most such settings break symmetry at once."""
    values = {name: random.choice(each) for name, each in VALUES.items() if random.random() < 0.35}
    stages = random.choice([*FROM_STAGE.values(), SWITCHES.stage_conflicts])
    return {"stage_conflicts": stages, **values}


@contextmanager
def switched(**values):
    """Instances are found lazily, so read them inside the block too."""
    saved = {name: getattr(SWITCHES, name) for name in values}
    try:
        for name, value in values.items():
            setattr(SWITCHES, name, value)
        yield
    finally:
        for name, value in saved.items():
            setattr(SWITCHES, name, value)


def outcome(model, command, switches):
    with switched(**switches):
        return model.solve(command).outcome
