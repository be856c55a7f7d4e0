import pytest
from support.front_end import errors_of, reading, resolved, written

import alloy_kernel
from alloy_kernel.diagnostics import Source
from alloy_kernel.semantics.resolve import resolve_expression, visible_names
from alloy_kernel.semantics.typed import INTEGER, Var
from alloy_kernel.semantics.types import show_type

MODEL = """
sig A { f: B, next: A, r: Int -> Int -> Int, s: seq B }
sig B { f: A }
sig C extends A {}
sig S in A + B {}
enum E { e1, e2 }
pred p[a: A] {}
pred p[b: B] {}
fun g[a: A]: B { a.f }
fun whole: A -> B { A <: f }
fun among[x: set univ]: set x { x }
let twice[x] = x + x
let apply[q, x] { q[x] }
let alias = twice
"""


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("A.f", "(. A A.f)"),
        ("f[B]", "(. B B.f)"),
        ("f.A", "(. B.f A)"),
        ("A.f.f.f", "(. (. (. A A.f) B.f) A.f)"),
        ("B <: f", "B.f"),
        ("f :> B", "(:> A.f B)"),
        ("f & A -> B", "(& A.f (-> A B))"),
        ("B -> A in f", "(in (-> B A) B.f)"),
        ("A.~f", "(. A (~ B.f))"),
        ("A.^next", "(. A (^ A.next))"),
        ("1.next", "(. 1 integer/next[])"),
        ("e1.next", "(. e1 ordering/next[])"),
        ("E.f", "none"),
        ("p[A] and B.p", "(and p[A] p[B])"),
        ("C.g.f", "(. g[C] B.f)"),
        ("whole[A]", "(. A whole[])"),
        ("among[B].f", "(. among[B] B.f)"),
        ("A.s.first", "seq/first[(. A A.s)]"),
        ("1.plus[2]", "integer/plus[1, 2]"),
        ("Int[1]", "1"),
        ("1.(A.r.Int)", "(. 1 (. (. A A.r) Int))"),
        ("A.r[1, 2].sum", "(int (. 2 (. 1 (. A A.r))))"),
        ("all f: A | some f", "(all f (one_of A) (some f))"),
        ("let A = B | A.f", "(let A B (. A B.f))"),
        ("A != C", "(not (= A C))"),
        ("some A ; no A", "(and (some A) (after (no A)))"),
        ("A.disj[C]", "(disj A C)"),
        ("twice[A]", "(+ A A)"),
        ("A.alias", "(+ A A)"),
        ("apply[p, B]", "p[B]"),
        ("A.(some A => f else A -> B)", "(. A (if (some A) A.f (-> A B)))"),
    ],
)
def test_a_name_takes_the_meaning_that_fits(expression, expected):
    assert reading(MODEL, expression) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("S", "A + B"),
        ("C + A", "A"),
        ("C <: f", "C -> B"),
        ("e1", "E"),
        ("^(A -> B + B -> E)", "A -> B + B -> E + A -> E"),
        ("*(A <: next)", "univ -> univ"),
        ("A & B", "none"),
        ("{ a: A, b: a.f | some b }", "A -> B"),
        ("among[C]", "C"),
        ("#A", "Int"),
        ("no A", "formula"),
    ],
)
def test_types(expression, expected):
    assert show_type(resolve_expression(resolved(MODEL), Source("e", expression)).type) == expected


@pytest.mark.parametrize(
    ("fact", "expected"),
    [
        ("some f", "(some (. this A.f))"),
        ("some @f.X", "(some (. A.f X))"),
        ("some B.f", "(some (. B B.f))"),
        ("some f.g", "(some (. (. this A.f) X.g))"),
        ("ok", "ok[this]"),
        ("near[A]", "near[this, A]"),
        ("near[A, A]", "near[A, A]"),
    ],
)
def test_a_signature_s_fact_prefers_its_own_fields(fact, expected):
    model = resolved(f"""
        sig A {{ f: X }} {{ {fact} }}
        sig B {{ f: Y }}  sig X {{ g: X }}  sig Y {{ g: Y }}
        pred ok[a: A] {{}}  pred near[a, b: A] {{}}
    """)
    assert written(model.sigs[0].facts[0]) == expected


def test_a_bound_may_use_earlier_and_inherited_fields():
    model = resolved("sig B extends A { g: set f, h = g.@f } sig A { f: A }")
    assert [written(field.bound) for field in model.fields] == [
        "(set_of (. this A.f))",
        "(. (. this B.g) A.f)",
        "(one_of A)",
    ]


def test_a_field_wins_a_tie_with_util_integer():
    assert reading("sig N { next: lone N }", "#N.*next") == "(# (. N (* N.next)))"


def test_one_of_very_many_fields_of_a_name_is_found():
    model = "".join(f"sig S{i} {{ f: S{i} }}\n" for i in range(40))
    assert reading(model, "S7.f.f") == "(. (. S7 S7.f) S7.f)"
    assert reading(model, "f.S7") == "(. S7.f S7)"


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("A.f'", "(. A A.f')"),
        ("A.f''", "(. A (' A.f'))"),
        ("A.g'", "(. A (' A.g))"),
        ("*~g'", "(' (* (~ A.g)))"),
        ("*(g')", "(* (' A.g))"),
        ("all a, a': A | a' = a", "(all a a' (one_of A) (= a' a))"),
        ("all a: A | a' = a", "(all a (one_of A) (= (' a) a))"),
    ],
)
def test_a_primed_name_is_a_name_only_if_declared(expression, expected):
    assert reading("sig A { f, f', g: A }", expression) == expected


def test_an_old_predicate_named_like_an_operator_is_called():
    model = resolved("sig A {} { before\n some A } pred before {} fact { before\n no A }")
    assert written(model.sigs[0].facts[0]) == "(and before[] (some A))"
    assert written(model.facts[0].body) == "(and before[] (no A))"


def test_in_a_changing_model_the_operator_wins():
    model = resolved("var sig A {} pred before {} fact { before\n no A }")
    assert written(model.facts[0].body) == "(before (no A))"


def test_a_macro_does_not_capture_variables():
    model = "sig A {} sig x {} let m = x"
    node = resolve_expression(resolved(model), Source("e", "{ x: A | some m }"))
    assert node.body.operand.target is not node.decls[0].variables[0]


def test_a_quantifier_over_meta_signatures_is_written_out():
    assert reading("sig A { f, g: A } fact { some A$ }", "some x: A$.fields | no x.value") == (
        "(or (and (in A$f (. A$ A$.fields)) (no (. A$f A$f.value))) "
        "(and (in A$g (. A$ A$.fields)) (no (. A$g A$g.value))))"
    )


def test_extra_names_reach_an_expression():
    model = resolved("sig A {}")
    atom = Var("so/Ord$0", model.sigs[0].span, INTEGER)
    assert resolve_expression(model, Source("e", "so/Ord$0"), {atom.name: atom}).target is atom


def test_visible_names_leave_out_what_is_private():
    names = visible_names(resolved("open util/ordering[A] as o  sig A { f: A }"))
    assert {"A", "f", "first", "o/first", "plus"} <= set(names)
    assert "Ord" not in names


@pytest.mark.parametrize(
    "text",
    [
        "sig A extends X { f: A } fact { some A.f } run {} for 2 A",
        "sig A { f: X } fact { some A.f }",
        "pred p[x: X] { some x } fact { p[none] } run p",
        "fact { all x: X | let y = x | some y.y }",
        "assert a { some X } check a",
        "open util/ordering[X] fact { some first }",
    ],
)
def test_an_unknown_name_has_no_follow_on_errors(text):
    assert [(each.code, each.subject) for each in errors_of(text)] == [("unknown-name", "X")]


@pytest.mark.parametrize("name", ["null", "class", "true", "size", "equals", "if", "boolean"])
def test_a_java_word_may_be_declared(name):
    assert resolved(f"sig A {{ {name}: A }} fact {{ some A.{name} }}").warnings == []


def test_a_meta_field_of_another_arity_is_passed_over_however_many_there_are():
    padding = ", ".join(f"Other{index}" for index in range(20))
    model = alloy_kernel.parse(f"""
    sig Time, {padding} {{}}
    sig Lamp {{ twin: Lamp, lit: Lamp -> Time }}
    pred rests[l: Lamp, t, u: Time] {{ all f: Lamp$.fields | l.(f.value).t = l.(f.value).u }}
    check {{ all l: Lamp, t, u: Time | rests[l, t, u] iff l.lit.t = l.lit.u }} for 2
    """)
    assert model.solve(0).outcome == "unsat"
