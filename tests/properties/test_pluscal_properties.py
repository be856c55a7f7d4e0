"""Temporal properties of random algorithms: the listed graph and the prover agree."""

from support.agreement import seeds
from support.switches import switched

from alloy_kernel import check_pluscal

_ACTIONS = [
    "x := (x + 1) % 3",
    "await x = 1; y := ~y",
    "await y; x := 0",
    "either x := 2 or skip",
    "await x # 0; y := FALSE",
]
_VERDICTS = ["`Claim` holds", "`Claim` is violated", "No fair run stays"]
_STATES = ["x = 0", "x # 2", "y", "~y", 'pc[1] = "b"', 'pc[2] = "Done"']
_FORMS = [
    "{}", "[]({})", "<>({})", "[]<>({})", "<>[]({})", "({}) ~> ({})", "({}) => <>({})",
    "[](({}) => <>({}))", "[][({})' => {}]_x", r"<>({}) /\ []<>({})",
    r"\A i \in 0..1 : x = i ~> {}",
    "([]<>({})) => ([]<>({}))", r"<>[]({}) \/ []<>({})", r"[]<>({}) \/ <>[]({})",
]  # fmt: skip


def algorithm(random):
    def process(number):
        first, second = (f"{{ {random.choice(_ACTIONS)} }}" for _ in range(2))
        loop = random.choice(["", "; c: goto a", "; c: if (y) goto a"])
        fairness, mark = (
            random.choice(["", "fair", "fair", "fair+"]),
            random.choice(["", "", "+", "-"]),
        )
        return (
            f"{fairness} process (P{number} = {number}) {{ a: {first}; b:{mark} {second}{loop} }}"
        )

    claim = random.choice(_FORMS).format(*random.sample(_STATES, 2))
    constraint = random.choice(["", "", "Small == x < 2\nCONSTRAINT Small"])
    return rf"""--algorithm A {{ variables x \in 0..1, y = FALSE; {process(1)} {process(2)} }}
      Claim == {claim}
      {constraint}
      PROPERTY Claim
      CHECK_DEADLOCK FALSE"""


def test_the_graph_and_the_prover_agree():
    verdicts = set()
    for random in seeds(30):
        text, holds = algorithm(random), []
        for reads in (True, False):
            with switched(reads_listed_runs=reads):
                shown = str(check_pluscal(text))
            [verdict] = [each for each in _VERDICTS if each in shown]
            holds.append(verdict)
        assert holds[0] == holds[1], text
        verdicts.add(holds[0])
    assert verdicts >= {*_VERDICTS[:2]}
