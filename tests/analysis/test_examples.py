"""Examples: what is allowed, what a refusal says, copies of instances, and saved commands."""

import pytest
from support.notebooks import Cells, write_notebook

import alloy_kernel
from alloy_kernel.cli import main
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.notebook.editor.completion import complete
from alloy_kernel.sat.solving.watch import Watch

OFFICE = """
sig Person { boss: lone Person, desk: disj one Desk }
sig Desk {}
sig Admin in Person {}
fact noCycle { no p: Person | p in p.^boss }
fact someAdmin { some Admin }
fact adminsLead { no Admin.boss }
fact fewReports { all p: Person | #boss.p < 3 }
"""
FILES = """
abstract sig Object {} sig File, Dir extends Object {}
one sig Root extends Dir { size: Int, label: String }
enum Colour { Red, Green } sig Tag { colour: Colour } { colour != Green }
fact { Root.size = mul[#Tag, 100] }
"""
POOL = """
sig Key {} var sig Held in Key {} var sig Guest {}
fact init { no Held }
fact step { always (Held' = Held or some k: Key - Held | Held' = Held + k) }
fact fair { eventually some Held }
"""
CLOCK = """
open util/ordering[Time]
sig Time { n: Int }
fact { first.n = 0 and all t: Time - last | t.next.n = plus[t.n, 1] }
"""
SQUARE = "one sig S { a, b: Int } fact { S.b = mul[S.a, S.a] }"
NESTED = """
abstract sig A {} abstract sig B, C extends A {} sig D, E extends B {} sig F extends C {}
lone sig G extends A {} some sig H {}
"""
VERDICTS = [
    (OFFICE, "Person = ann + bo\nboss = bo -> ann", "sat"),
    (OFFICE, "Person = a + b + c + d + e + f", "sat"),
    (OFFICE, "Person = a + b\nDesk = d", "unsat"),
    (OFFICE, "Person = max + Person$0\nPerson.boss = max ->\n Person$0", "sat"),
    (OFFICE, "Person = a\nDesk = a", "unsat"),
    (OFFICE, "no Person", "unsat"),
    (FILES, 'Root = r\nDir = r + d\nTag = x + y + z\nRoot.label = "a\\"b"', "sat"),
    (FILES, "Dir = d", "unsat"),
    (FILES, "size = Root -> -100", "unsat"),
    (POOL, "no Held ; Held = a\nGuest = g ; Guest = g + h ; Held = a + b", "sat"),
    (POOL, "no Held ; Held = a + b", "unsat"),
    (POOL, "Key = a\nno Held\nback to state 0", "unsat"),
    (POOL, "Key = a\nno Held ; Held = a\nback to state 1", "sat"),
    (POOL, "Key = a\nno Held ; Held = a\nback to state 0", "unsat"),
    (CLOCK, "n = a -> 2 + b -> 0 + c -> 1", "sat"),
    (CLOCK, "next = a -> b\nn = a -> 1 + b -> 0", "unsat"),
    (SQUARE, "S.a = 1000", "sat"),
    (NESTED, "D = a + b\nE = c\nF = d\nno G", "sat"),
    (NESTED, "no H", "unsat"),
    ("sig place {} sig A { place: set A }", "no this/place\nA <: place = a -> a", "sat"),
]
ORDERED = "open util/ordering[T] sig T {} sig E { at: disj one T }"
COUNTER = "one sig C { var n: Int } fact { always C.n' = (C.n < 15 => C.n.plus[1] else 0) }"
KEYS = "sig A {} var sig B in A {} fact { always lone B' - B and eventually B = A }"
NO_SQUARE = "sig P { n: Int } fact { no i: Int | i = mul[P.n, P.n] }"
# The first scope or bit width that we choose would give the other verdict.
VERDICTS += [
    ("sig P, D {} fact { #D = 40 }", "P = a", "sat"),
    ("sig P { l, r: disj one D } sig D {} fact { no P.l & P.r }", "P = a + b", "sat"),
    ("sig P {} abstract sig C {} some sig W, X, Y, Z extends C {}", "P = a", "sat"),
    (ORDERED, "E = " + " + ".join(f"e{n}" for n in range(30)), "sat"),
    (ORDERED + " fact { #T = 5 }", "E = a", "sat"),
    (ORDERED + " fact { T in E.at }", "E = a + b", "sat"),
    (ORDERED + " fact { first not in E.at }", "at = a -> t", "sat"),
    ("open util/ordering[T] sig P {} sig T, U extends P {}", "P = a + b\nU = a", "sat"),
    ("sig P { s: seq P } fact { #P.s = 6 }", "P = a", "sat"),
    ("sig P { n: String } fact { some String - P.n }", 'P = a\nn = a -> "x"', "sat"),
    (COUNTER, "C.n = 0", "sat"),
    (KEYS, "no B\nA = " + " + ".join(f"a{n}" for n in range(12)), "sat"),
    ("sig P { n: Int } fact { P.n < max }", "P = a\nn = a -> 7", "sat"),
    (NO_SQUARE, "P = a\nn = a -> 5", "unsat"),
]


@pytest.mark.parametrize(("source", "text", "outcome"), VERDICTS)
def test_the_cell_and_its_saved_command_agree(source, text, outcome, tmp_path):
    cells = Cells(tmp_path)
    cells.run(source, "model")
    reply = cells.run(f"%%example case\n{text}", "example")
    assert (reply.error, reply.outcomes) == (None, [outcome])
    assert outcome == "sat" or reply.shown[0].result.example.broken
    cells.run("%save saved.als")
    saved = tmp_path / "saved.als"
    assert "$" not in saved.read_text()
    assert alloy_kernel.load(saved).solve("case").outcome == outcome


def test_what_is_filled_in_is_told_apart():
    result = alloy_kernel.parse(OFFICE).example("Person = ann + bo\nboss = bo -> ann")
    lines = str(result).split("\n")
    assert lines[0] == "Instance found: the model allows the example"
    assert "Person.boss = {bo->ann}" in lines and "Admin = {ann}  ? filled in" in lines
    assert result.instance.eval("bo.boss = ann") is True
    svg = result.instance.to_svg()
    assert all(f">{text}<" in svg for text in ("ann", "boss", "desk ?", "Admin ?", "Desk$0 ?"))


def test_next_keeps_the_example():
    result = alloy_kernel.parse("sig A {} sig S, T in A {}").example("A = a + b\nS = a")
    assert sorted(sorted(each.eval("T")) for each in result.instances()) == [
        [],
        [("a",)],
        [("a",), ("b",)],
        [("b",)],
    ]


def test_a_refusal_names_every_rule_with_its_tuples():
    result = alloy_kernel.parse(OFFICE).example("""
        Person = a + b + c + d + e  Desk = x + y + z  no Admin
        boss = a -> b + b -> a + (c + d) -> a + e -> (c + d)
        desk = (a + b) -> x + c -> y + d -> c""")
    assert str(result).startswith("No instance found")
    assert (result.instance, len(result.example.broken)) == (None, 6)
    for words in (
        "too many, or too few: {e->c, e->d}",
        "not what it allows: {d->c}",
        "`desk` is empty for: {e}",
        "a value is shared: {a->x, b->x}",
        "at fault in `boss`: {a->b, b->a}",
        "fact `someAdmin`",
        "at fault in `boss`: {b->a, c->a, d->a}",
    ):
        assert words in result.explain()


@pytest.mark.parametrize(
    ("source", "text", "words"),
    [
        (FILES, "Object = a + b + Root  File = a  Dir = Root", "extends it: {b}"),
        (FILES, "File = a  Dir = a + Root", "in both `File` and `Dir`: {a}"),
        (FILES, "colour = s -> Green + t -> Red", "at fault in `colour`: {s->Green$0}"),
        ("sig P { s: seq P }", "s = a -> 1 -> a", "an index is skipped"),
        (POOL, "Key = a  no Held ; Held = a ; no Held", "false in state 1"),
        ("var sig On {} fact { always (no On and some On') }", "no On", "Only infinite traces"),
    ],
)
def test_a_refusal_says(source, text, words):
    assert words in alloy_kernel.parse(source).example(text).explain()


def test_a_combination_is_a_conflict():
    model = alloy_kernel.parse("""
        sig P { boss: lone P } sig Admin in P {}
        fact someAdmin { some Admin } fact idle { some P } fact led { Admin in boss.P }""")
    (conflict,) = model.example("P = a  no boss").example.broken
    assert [each.owner.name for each in (*conflict.others, conflict.rule)] == ["someAdmin", "led"]


def test_no_rule_is_blamed_for_the_first_small_scope():
    result = alloy_kernel.parse(OFFICE).example("Person = a + b + c + d + e  boss = a -> a")
    assert [each.rule.owner.name for each in result.example.broken] == ["noCycle"]


def test_nor_for_any_scope_of_our_choosing():
    model = alloy_kernel.parse("sig D {} fact five { #D = 5 }" + OFFICE)
    result = model.example("Person = a + b  boss = a -> a")
    assert [each.rule.owner.name for each in result.example.broken] == ["noCycle"]


def test_a_refusal_says_whether_it_rests_on_our_scope():
    model = alloy_kernel.parse(
        "sig P { b: lone P } sig D {} fact { no iden & ^b and (some b or #D = 99) }"
    )
    assert "bounded scope" in model.example("P = a  no b").explain()
    model = alloy_kernel.parse("sig P { b: lone P } sig D {} fact { no iden & ^b }")
    assert "bounded scope" not in model.example("P = a  b = a -> a").explain()
    model = alloy_kernel.parse("sig A {} var sig B in A {} fact { always B' = B }")
    assert "bounded scope" not in model.example("A = a  B = a ; no B").explain()


@pytest.mark.parametrize(("number", "outcome", "bits"), [(5, "unsat", 4), (1000, "undecided", 11)])
def test_no_example_is_allowed_only_for_lack_of_integers(number, outcome, bits):
    model, lines = alloy_kernel.parse(NO_SQUARE), f"P = a  n = a -> {number}"
    result, fix = model.example(lines), f"%%example for {bits} Int"
    assert result.outcome == outcome and f"`{fix}`" in f"{result}{result.explain()}"
    assert model.example(f"{fix}\n{lines}").outcome == "sat"


def test_a_saved_example_states_the_width_that_its_numbers_need(tmp_path):
    cells = Cells(tmp_path)
    cells.run("sig P { age: Int }")
    cells.run("%%example\nage = a -> 100")
    assert "8 Int" in cells.run("%module").text


def test_what_is_sure_is_told_though_the_effort_runs_out(monkeypatch):
    monkeypatch.setattr("alloy_kernel.analysis.examples.blame._CONFLICTS", 1)
    people, desks = (" + ".join(f"{kind}{n}" for n in range(9)) for kind in "pd")
    text = f"Person = {people} + extra  Desk = {desks}  boss = p0 -> p0"
    result = alloy_kernel.parse(OFFICE).example(text)
    assert [each.rule.owner.name for each in result.example.broken] == ["noCycle"]
    assert "There may be more" in result.explain()


def test_given_tuples_take_no_variables():
    model = alloy_kernel.parse("open util/ordering[N] sig N { e: set N } fact { no iden & ^e }")
    edges = " + ".join(f"n{a} -> n{a + b}" for a in range(195) for b in range(1, 6))
    order = " + ".join(f"n{a} -> n{a + 1}" for a in range(199))
    result = model.example(f"e = {edges}\nnext = {order}\nfirst = n0")
    assert result.outcome == "sat"
    assert len(result.answer.instances._encoding.circuit.gates) < 10
    with pytest.raises(AlloyError, match="Give it"):
        model.example(f"e = {edges}")


@pytest.mark.parametrize(
    ("facts", "blamed"),
    [
        ("fact f { all p: N | N in p.^(k + e + ~e) }", []),
        ("fact f { all p: N | N in p.^k }", []),
        ("fact f { k.k in k } fact g { no e }", [["g"]]),
        ("fact f { all p: N | N in p.^k } fact g { no e }", [["g"]]),
        ("fact f { e + ~e in k } fact g { no iden & ^k }", [["f", "g"]]),
        ("fact f { all p: N | N in p.^k } fact g { no k.(N - N.e) }", [["f", "g"]]),
    ],
)
def test_a_large_field_that_is_left_out_costs_no_gate_for_every_three_atoms(facts, blamed):
    atoms = 80
    text = f"N = {' + '.join(f'n{a}' for a in range(atoms))}\n"
    text += f"e = {' + '.join(f'n{a} -> n{a + 1}' for a in range(atoms - 1))}"
    model, work = alloy_kernel.parse(f"sig N {{ e, k: set N }} {facts}"), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Watch, "spend", lambda _, amount: work.append(amount))
        result = model.example(text)
        assert result.outcome == ("unsat" if blamed else "sat") and str(result)
    conflicts = [(*each.others, each.rule) for each in result.example.broken]
    assert [[rule.owner.name for rule in each] for each in conflicts] == blamed
    assert sum(work) < atoms**3 // 4


@pytest.mark.parametrize(
    ("source", "command", "ints"),
    [
        (OFFICE, "run { #boss > 1 }", "exact"),
        (FILES, 'run { #Tag = 2 and Root.label = "a\\n\\\\\\"b" } for 4', "exact"),
        (FILES, "run {} for 3 but exactly 3 String", "wrap"),
        (POOL, "check { always lone Held and eventually always some Guest }", "exact"),
        (CLOCK, "run {} for 5", "exact"),
        (SQUARE, "run { S.a < -20 }", "exact"),
        ("one sig T { f: Int -> one Int }", "run {} for 2 Int", "exact"),
        ("sig A { n: A } sig B { n: seq A }", "run { #B.n > 5 } for 2 but 6 seq", "exact"),
        ("one sig A {}", "run {}", "exact"),
        ("some sig place {} sig A { place: A }", "run {}", "exact"),
        ("one sig T { f: Int -> one Int }", "run {}", "exact"),
        (NO_SQUARE, "run { P.n = 5 }", "exact"),
    ],
)
def test_a_copied_instance_is_allowed_and_whole(source, command, ints):
    model = alloy_kernel.parse(source)
    instance = model.solve(command, ints=ints).instance
    again = model.example(instance.to_example(), ints=ints)
    assert (again.instance.trace.states, again.instance.loop) == (
        instance.trace.states,
        instance.loop,
    )
    assert "?" not in str(again)


@pytest.mark.parametrize(
    ("source", "text", "message"),
    [
        (OFFICE, "", "is empty"),
        (OFFICE, "Persn = a", "Did you mean `Person`"),
        (OFFICE, "boss = a", "has 2 atoms, not 1"),
        (OFFICE, "Person = a +", "belongs here"),
        (OFFICE, "Person = a, b", "belongs here"),
        (OFFICE, "Person = one", "is a keyword"),
        (OFFICE, "Person = 3", "its column holds `Person`"),
        (OFFICE, "Person = a ; Person = b", "has no `var`"),
        (OFFICE, "Person = a  Person = b", "another value"),
        (OFFICE, "Admin = Person", "is no atom"),
        (OFFICE, "a.boss = b", "Give the whole relation"),
        (OFFICE, "Person = " + "(" * 99, "too deeply"),
        (OFFICE, "%%example for 1 Person\nPerson = a + b", "too many"),
        (OFFICE, "%%example for 1..3 Person\nPerson = a", "Only a name"),
        (FILES, "colour = t -> Blue", "Write `Green` or `Red`"),
        (FILES, "Root.label = x", 'Write `"x"`'),
        ("lone sig A {}", "A = a + b", "is a `lone sig`"),
        (POOL, "no Held back to state 1", "no such state"),
        ("sig A { f: A } sig B { f: B }", "no f", "`A <: f` or `B <: f`"),
        ("sig A { f: A + B } sig B {}", "f = a -> x", "could be a `A` or `B`"),
    ],
)
def test_bad_input(source, text, message):
    with pytest.raises(AlloyError) as error:
        alloy_kernel.parse(source).example(text)
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("expect", "boss", "code"),
    [("", "b", 0), ("", "a", 1), ("expect 0", "a", 0), ("expect 0", "b", 1), ("", "", 2)],
)
def test_exec_and_convert(expect, boss, code, tmp_path):
    path = write_notebook(tmp_path / "a.ipynb", OFFICE, f"%%example {expect}\nboss = a -> {boss}")
    assert main(["exec", str(path)]) == code
    if boss:
        assert main(["convert", str(path), str(tmp_path / "a.als")]) == 0
        assert main(["exec", str(tmp_path / "a.als")]) == code


def test_only_the_examples_on_the_screen_are_saved(tmp_path):
    cells = Cells(tmp_path)
    cells.run(OFFICE, "model")
    for name, cell in [("edited", "one"), ("kept", "one"), ("deleted", "two")]:
        cells.run(f"%%example {name}\nPerson = a", cell)
    cells.run("%save a.als", "save", deleted=["two"])
    assert [each.label for each in alloy_kernel.load(tmp_path / "a.als").commands] == ["kept"]


def test_help_and_completion(tmp_path):
    cells = Cells(tmp_path)
    cells.run(OFFICE)
    assert "%%example [name]" in cells.run("%help").text
    for typed, wanted in [("%%exa", "%%example"), ("%%example\nPerson = a\nbos", "boss")]:
        _, matches = complete(cells.notebook.workspace, typed, len(typed))
        assert [each.text for each in matches] == [wanted]
