import pytest

from alloy_kernel.diagnostics import AlloyError, Source
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.lexer import TEMPORAL_PREFIXES
from alloy_kernel.syntax.parser import parse_expression, parse_leniently, parse_module


def shape(text):
    return bracketed(parse_expression(Source("test", text)))


def bracketed(node):
    match node:
        case tree.Name(text=text):
            return text
        case tree.Number(value=value) | tree.Text(value=value):
            return repr(value)
        case tree.Unary():
            return f"({node.op} {bracketed(node.operand)})"
        case tree.Binary():
            return f"({bracketed(node.left)} {node.op} {bracketed(node.right)})"
        case tree.Chain():
            return "(" + f" {node.op} ".join(map(bracketed, node.operands)) + ")"
        case tree.Block():
            return "{" + ", ".join(map(bracketed, node.items)) + "}"
        case tree.Arrow():
            arrow = f"{node.left_multiplicity}->{node.right_multiplicity}".replace("set", "")
            return f"({bracketed(node.left)} {arrow} {bracketed(node.right)})"
        case tree.Box():
            return f"{bracketed(node.target)}[{', '.join(map(bracketed, node.arguments))}]"
        case tree.Conditional():
            return "({} ? {} : {})".format(*map(bracketed, node[1:]))
        case tree.Let():
            return f"(let {node.name.text} = {bracketed(node.value)} | {bracketed(node.body)})"
    decls = (f"{','.join(n.text for n in d.names)}: {bracketed(d.bound)}" for d in node.decls)
    return f"({node.op} {', '.join(decls)} | {bracketed(node.body)})"


def paragraph(text):
    (only,) = parse_module(Source("test", text)).paragraphs
    return only


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a or b iff c implies d and e", "(a or (b iff (c implies (d and e))))"),
        ("a || b <=> c => d && !e", "(a or (b iff (c implies (d and (not e)))))"),
        ("a => b => c else d", "(a implies (b ? c : d))"),
        ("a => b else c => d else e", "(a ? b : (c ? d : e))"),
        ("a and b until c since d", "(a and ((b until c) since d))"),
        ("always a until not b", "((always a) until (not b))"),
        ("a ; b or c ; d", "(a ; ((b or c) ; d))"),
        ("all x: A | p ; q", "((all x: A | p) ; q)"),
        ("not a = b", "(not (a = b))"),
        ("a not in b", "(a !in b)"),
        ("a ! /* so */ =< b", "(a !<= b)"),
        ("no a = b", "((no a) = b)"),
        ("a << b + c fun/mul d", "(a << (b + (c fun/mul d)))"),
        ("#a ++ b + c", "((# (a ++ b)) + c)"),
        ("a + b - c + d + e", "(((a + b) - c) + d + e)"),
        ("a ++ b & c -> d -> e", "(a ++ (b & (c -> (d -> e))))"),
        ("a lone -> some b set -> set c", "(a lone->some (b -> c))"),
        ("a -> b <: c :> d.e", "(a -> (b <: (c :> (d . e))))"),
        ("a.b[c, d].e[]", "((a . b)[c, d] . e)[]"),
        ("a::^~b", "(a . (^ (~ b)))"),
        ("(a.b)'", "(' (a . b))"),
        ("a = -1", "(a = -1)"),
        ("a -1", "(a - 1)"),
        ("a' -1", "(a' - 1)"),
        ("always -1 < a", "(always (-1 < a))"),
        ("0x1f + 0b1_01 + 007", "(31 + 5 + 7)"),
        (r'"a\"b\n\\"', repr('a"b\n\\')),
        ("some a, b: A, c: one B | p", "(some a,b: A, c: (one B) | p)"),
        ("a and all x: A | p or q", "(a and (all x: A | (p or q)))"),
        ("a => b else not some x: A { p q }", "(a ? b : (not (some x: A | {p, q})))"),
        ("a = b + sum x: A | x", "(a = (b + (sum x: A | x)))"),
        ("let a = b, c = d | e", "(let a = b | (let c = d | e))"),
        ("{ a: A, b: B }", "(set a: A, b: B | {})"),
        ("{ disj[a, b] }", "{disj[a, b]}"),
        ("a.sum + int b + sum[c]", "((a . sum) + (int b) + sum[c])"),
        ("so / next + this/a + @b", "(so/next + this/a + @b)"),
        ("a b\nc", "{a, b, c}"),
    ],
)
def test_operators_bind_as_in_alloy(text, expected):
    assert shape(text) == expected


@pytest.mark.parametrize(
    "text",
    ["a or b and all x: A | p", "a and not some x: A | p", "a = sum x: A | x", "a & no b", "no !a"],
)
def test_a_loose_operand_needs_brackets(text):
    with pytest.raises(AlloyError):
        shape(text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a.after in before.since", "((a . after) in (before . since))"),
        ("after after in once", "(after (after in once))"),
        ("a until until", "(a until until)"),
        ("some a\nuntil.x = var", "{(some a), ((until . x) = var)}"),
        ("all always, once: A | always = once", "(all always,once: A | (always = once))"),
        ("a.since - 1", "((a . since) - 1)"),
        ("s'' = s'x + in'", "(s'' = (s'x + in'))"),
        ("s'in t", "(s' in t)"),
        ("all disjoint a, b: A | p", "(all a,b: A | p)"),
    ],
)
def test_names_of_older_models_are_names(text, expected):
    assert shape(text) == expected


@pytest.mark.parametrize("prefix", sorted(TEMPORAL_PREFIXES))
@pytest.mark.parametrize("binder", ["all x: A | p", "let x = A | p"])
def test_a_temporal_operator_before_a_binder_is_never_a_name(prefix, binder):
    assert shape(f"q implies {prefix} {binder}") == f"(q implies ({prefix} ({binder})))"
    for operator in ("and", "or", "iff", "until"):
        assert f"{operator} ({prefix} ({binder}))" in shape(f"q {operator} {prefix} ({binder})")
        with pytest.raises(AlloyError, match="needs brackets"):
            shape(f"q {operator} {prefix} {binder}")


def test_a_keyword_before_a_brace_is_a_name_if_nothing_else_parses():
    assert bracketed(paragraph("fact { all x: after { p } }").body) == "{(all x: after | {p})}"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("\ufeffa\xa0=\u200b\tb\r\n", "(a = b)"),
        ("m’ = “x”", "(m' = 'x')"),
        ("größe + 名前 + किताब", "(größe + 名前 + किताब)"),
        ("cafe\u0301", "caf\u00e9"),
        ("a -- b\r+ c // d", "(a + c)"),
    ],
)
def test_pasted_text_reads_as_meant(text, expected):
    assert shape(text) == expected


def test_a_signature_keeps_each_qualifier():
    sig = paragraph("private var lone sig A, B in C + D { , var disj f, g: disj E,, h = f, } { p }")
    assert [name.text for name in (*sig.names, *sig.parents)] == ["A", "B", "C", "D"]
    assert (sig.is_private, sig.is_var, sig.is_abstract) == (True, True, False)
    assert (sig.multiplicity, sig.relation) == ("lone", "in")
    assert [decl[3:] for decl in sig.fields] == [
        (True, False, True, True, False),
        (False, False, False, False, True),
    ]


def test_a_receiver_is_the_first_parameter():
    function = paragraph("fun A.f(x: B): lone C { x }")
    assert [decl.names[0].text for decl in function.parameters] == ["this", "x"]


def test_spans_cover_brackets_and_qualifiers():
    file = parse_module(Source("test", "module m\n one sig A {} // A\nx: run { (a + b).c } for 3 "))
    assert [each.span.text for each in file.paragraphs] == [
        "one sig A {}",
        "x: run { (a + b).c } for 3",
    ]
    assert file.paragraphs[1].target.items[0].span.text == "(a + b).c"


def test_reading_goes_on_at_the_next_paragraph():
    text = "sig A { f: }\none sig B {}\nfact { ( }\npred p {\nsome A\nrun p\nlet m = A"
    paragraphs = parse_leniently(Source("test", text)).paragraphs
    kinds = [type(each).__name__ for each in paragraphs]
    assert kinds == ["Broken", "Sig", "Broken", "Broken", "Command", "Macro"]
    with pytest.raises(AlloyError) as caught:
        parse_module(Source("test", text))
    assert [each.line for each in caught.value.diagnostics] == [1, 3, 6]
