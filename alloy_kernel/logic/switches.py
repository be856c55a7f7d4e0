"""A switch for each optimisation and threshold that could lose solutions if it were wrong.

No setting may change a verdict. They are not for users: the property tests force each one on, off
and to tiny limits, and compare the answers with brute force.
"""

from dataclasses import dataclass


@dataclass(slots=True)
class Switches:
    # Lowering
    pins_orders: bool = True  # `util/ordering` runs by the atoms' numbers
    slices_scopes: bool = True  # the children of an abstract signature get atoms of their own
    inlines_definitions: bool = True  # a defined field is its definition, and no unknown
    lists_integers: bool = True  # a field such as `n: 1 + 2` has tuples for those numbers alone
    filters_candidates: bool = True  # `x in {i: Int | p}` tries `p` on `x` alone
    pushes_quantifiers: bool = True
    most_witnesses: int = 500  # later existentials are expanded, since calls can multiply them
    few_bindings: int = 200  # under `all`, an existential with fewer is expanded, not skolemized
    few_atoms: int = 4  # a run with twice as many of a kind is first tried with so many
    bounds_recursion: bool = True  # a call deeper than there are different calls never ends
    first_depth: int = 20  # to which calls are unrolled where that bound is not known
    shallow_depth: int = 5  # which is tried before that, unless it is 0

    # Symmetry
    pins_witnesses: bool = True  # a witness takes one of the first atoms of its kind
    stage_conflicts: tuple[int, ...] = (100, 250, 15_000, 150_000)  # see `search/shortest.py`
    symmetry_length: int = 50  # pairs of cells that a lex-leader constraint compares, per state
    short_symmetry_length: int = 10
    rival_symmetry_length: int = 16
    least_for_joint_swaps: int = 8  # atoms on each side of a function, to swap on both at once
    symmetry_length_for_next: int = 400  # longer, since each renamed copy costs a question

    # Circuits
    gates_in_a_piece: int = 100  # a larger `all` is required, and sent to the solver, in pieces
    folds_forced_inputs: bool = True  # what a simple rule fixes is a constant in the other rules
    functional_columns: bool = True  # a join through a `one` or `lone` column is a selection
    few_for_pairwise: int = 6  # up to so many literals (2 or more), "at most one" is pairwise
    few_tuples: int = 4  # a quantifier over the subsets of so many is expanded, and not refined
    mirrors_witnesses: bool = True  # a set that refutes such a one is given in terms of the model
    most_cases: int = 1024  # into which the arguments of a recursive call are split

    # Numbers. Up to these sizes a literal for each value makes tighter clauses than adders do.
    small_table: int = 300  # pairs of operands
    small_count: int = 40  # values
    small_counter: int = 200_000  # gates of a unary counter
    binary_from_width: int = 7  # from this bit width on, a stored integer is a bit vector
    steps_by_adding: bool = True  # `x.next` of a bit vector is `x` plus 1, and no join

    # Traces
    lengths_unskipped: int = 3
    length_stride: int = 7  # between the later lengths tried; about half if a trace is expected
    shares_rules_between_lengths: bool = True  # `always P` is required state by state, for good
    skips_loop_at_start: bool = True  # in the first state, `always` need not look at the loop
    trusts_stuttering: bool = True  # where every state may repeat, no path is a dead end

    # Proofs
    learns_images: bool = True  # IC3 learns each lemma for every renaming of its atoms
    folds_recurrence: bool = True  # `always eventually p` is one constant, and not two promises
    awaits_once: bool = True  # an `eventually` under no `always` is a goal, and not a fairness rule
    searches_bounded: bool = True  # the engines for `1.. steps`
    lists_states: bool = True
    lists_tableau: bool = True
    proves: bool = True
    reads_listed_runs: bool = True  # a PlusCal property of a usual form needs no proof

    # Listing states
    calls_per_round: float = 25  # of the solver, which cost as much as one round of simulation
    most_lanes: int = 32_768  # assignments that a round simulates together

    # Logs
    first_retrace: int = 2  # events searched again when one does not fit; 0 is the whole log
    conflicts_for_an_event: float = 4  # then a search gives way to a longer one, or to more room
    refutes_from_any_state: bool = True  # a few events that fit no state at all refuse a log
    folds_known_states: bool = True  # what an event gives, or an `x' = e` says, is no unknown
    narrows_steps: bool = True  # an event's action and arguments stand in for the step's choice
    few_arguments: int = 32  # a hidden argument with fewer values is expanded, not skolemized
    atoms_of_a_crowd: int = 8  # with so many in use, a hard search is first tried with more room
    recalls_steps: bool = True  # an event in a state met before leads where it led then

    # Examples
    many_left_out: int = 2_000  # tuples, for costly rules and closures over them to be put off


SWITCHES = Switches()
