"""Quantifiers over more sets than could be tried, and where they may stand."""

import pytest

import alloy_kernel

GRAPH = """
sig Node { edges: set Node }
pred undirected { edges = ~edges and no iden & edges }
pred clique[s: set Node] { s -> s - iden in edges }
pred largest[s: set Node] { clique[s] and no t: set Node | clique[t] and #t > #s }
"""
GROWING = """
sig P {} var sig Seen in P {}
fact { no Seen and always (Seen in Seen' and lone Seen' - Seen) }
"""


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("run { undirected and some s: set Node | largest[s] and #s = 6 } for exactly 30 Node", 1),
        ("run { some Node and some s: set Node | largest[s] and no s } for 12", 0),
        (
            "run { undirected and some edges and one s: set Node | largest[s] } for exactly 9 Node",
            1,
        ),
        ("run { no edges and lone s: set Node | largest[s] } for exactly 9 Node", 0),
        ("check { all s: set Node | some t: set Node | t = s.edges - s } for 20", 0),
        ("check { all s: set Int | some t: set Int | no s & t and s + t = Int }", 0),
        ("check { all f: Node -> Node | some s: set Node | no n: Node | n.f = s } for 6", 0),
        ("run { all s: set Node | #s < 19 } for exactly 19 Node", 0),
        ("run { all s: set Node | #s < 20 } for exactly 19 Node", 1),
        ("check { (all s: some Node | some s - s.edges) iff no ^edges & iden } for 5", 0),
    ],
)
def test_verdicts(command, outcome):
    assert alloy_kernel.parse(GRAPH).solve(command).outcome == ("sat" if outcome else "unsat")


def test_three_alternations_find_the_one_best_policy():
    model = alloy_kernel.parse("""
        enum Role { Clerk, Auditor, Guest } enum Right { Pay, Approve, Read } sig User {}
        pred safe[acl: Role -> Right] {
          all roles: User -> lone Role, does: User -> Right |
            does in roles.acl implies no u: User | Pay + Approve in u.does }
        pred widest[acl: Role -> Right] {
          safe[acl] and no more: Role -> Right | safe[more] and #more > #acl }""")
    assert model.solve("run widest for exactly 5 User").instance.eval("#$widest_acl") == 6


def test_a_defined_field_gets_its_value():
    model = alloy_kernel.parse(
        "sig N { e: set N, reach = { n: N | all s: set N | this + s.@e in s implies n in s } }"
    )
    instance = model.solve("run { #e = 5 } for exactly 6 N").instance
    assert instance.eval("reach = N <: *e") is True


@pytest.mark.parametrize(
    ("claim", "outcome"),
    [
        ("some s: set P | eventually always Seen = s", "unsat"),
        ("some s: set P | always Seen = s", "sat"),
        ("always some s: set P | Seen = s and always s in Seen", "unsat"),
        ("always one s: set P | s = Seen' - Seen", "unsat"),
    ],
)
def test_a_set_keeps_its_value_over_time_in_searches_and_proofs(claim, outcome):
    model = alloy_kernel.parse(GROWING)
    assert model.solve(f"check {{ {claim} }} for 5").outcome == outcome
    assert model.prove(f"check {{ {claim} }} for 2").outcome == outcome


def test_a_listing_of_states_refuses_too_many_sets_at_the_variable():
    model = alloy_kernel.parse("""sig P {} var sig Seen in P {}
        pred init { no Seen } pred step { Seen' = Seen and all pairs: P -> P | #pairs < 99 }""")
    assert model.states("init step for exactly 2 P").count == 1
    with pytest.raises(alloy_kernel.AlloyError, match="subsets of 25 tuples") as caught:
        model.states("init step for exactly 5 P")
    assert caught.value.diagnostics[0].span.text == "pairs"


def test_an_explanation_shows_a_set_that_breaks_the_claim():
    instance = alloy_kernel.parse(GRAPH).solve("run {} for exactly 20 Node").instance
    (case,) = instance.why("all s: set Node | #s < 20").because
    assert len(case.given[0].value) == 20
    assert instance.why("all f: Node -> one Node | #f = 20").remark is None


@pytest.mark.parametrize("bound", ["seq E", "E -> one E", "E -> lone E"])
def test_a_recursive_claim_is_confirmed_on_sequences_and_functions_not_on_all_relations(bound):
    model = alloy_kernel.parse("""sig E {}
        pred twice[r: univ -> E, n: Int] { n <= 0 implies #r <= 5 else twice[r, minus[n, 1]] }""")
    instance = model.solve(
        f"run {{ all r: {bound} | twice[r, 1] }} for exactly 5 E, 5 seq"
    ).instance
    assert instance.eval(f"some r: {bound} | twice[r, 1] and #r = 5") is True
