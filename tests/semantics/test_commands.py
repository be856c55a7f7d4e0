import pytest
from support.front_end import resolved, written

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics.resolve import find_command
from alloy_kernel.semantics.typed import Scope

MODEL = """
sig A {}
pred p[a: A] { some a }
fun f: lone A { A }
assert p { no A }
run p  check p  run f  run {}  check named {}  late: check p expect 1
"""


def test_commands_get_their_labels_and_formulas():
    assert [(c.kind, c.label, written(c.formula), c.expect) for c in resolved(MODEL).commands] == [
        ("run", "p", "(some a (one_of A) (some a))", None),
        ("check", "p", "(no A)", None),
        ("run", "f", "(in A (lone_of A))", None),
        ("run", "run$4", "(and)", None),
        ("check", "named", "(and)", None),
        ("check", "late", "(no A)", 1),
    ]


def test_a_model_with_no_command_has_the_default_one():
    (command,) = resolved("sig A {}").commands
    assert (command.kind, command.label, command.scope) == ("run", "Default", Scope())


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("for 4", Scope(4)),
        ("for 4 but 5 Int, 2 seq", Scope(4, bitwidth=5, max_seq=2)),
        ("for 6 int", Scope(bitwidth=6)),
        ("for 5 steps", Scope(max_steps=5)),
        ("for exactly 5 steps", Scope(min_steps=5, max_steps=5)),
        ("for 2..5 steps", Scope(min_steps=2, max_steps=5)),
        ("for 1.. steps", Scope(min_steps=1, unbounded_steps=True)),
    ],
)
def test_scopes_of_what_is_built_in(text, expected):
    assert resolved(f"run {{}} {text}").commands[0].scope == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2 A", ("A", 2, False, None, 1)),
        ("exactly 2 String", ("String", 2, True, None, 1)),
        ("2..2 A", ("A", 2, True, None, 1)),
        ("2..8:3 this/A", ("A", 2, False, 8, 3)),
        ("2 steps", ("steps", 2, False, None, 1)),
    ],
)
def test_scopes_of_signatures(text, expected):
    (scope,) = resolved(f"sig A, steps {{}} run {{}} for {text}").commands[0].scope.sigs
    assert (scope.sig.name, scope.count, scope.exact, scope.up_to, scope.increment) == expected


def test_a_command_is_found_by_index_label_or_text():
    module = resolved(MODEL)
    assert find_command(module, 4) is find_command(module, "named") is module.commands[4]
    assert find_command(module, "check p for 7").scope == Scope(7)
    assert find_command(module, "run { no A }").label == "run$7"


@pytest.mark.parametrize("wanted", [6, -1, "nothing", "", "run p run p", "sig B {} run p"])
def test_no_such_command(wanted):
    with pytest.raises(AlloyError) as caught:
        find_command(resolved(MODEL), wanted)
    assert [each.code for each in caught.value.diagnostics] == ["no-command"]


@pytest.mark.parametrize(
    ("command", "outcome"),
    [
        ("run { some s: seq A | #s = 2 and s.first != s.last }", "sat"),
        ("run { some A and all x: A$.fields | no x.value }", "unsat"),
    ],
)
def test_a_later_command_may_bring_seq_or_meta_signatures(command, outcome):
    model = alloy_kernel.parse("sig A { f: A }")
    assert model.solve(command).outcome == outcome
    assert [sig.name for sig in model.module.sigs] == ["A"]
