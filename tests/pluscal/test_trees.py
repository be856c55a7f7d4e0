"""Each TLA+ expression has one normal form."""

import pytest
from support.pluscal_trees import ALGORITHM, algorithm_of, shown, whole

from alloy_kernel import AlloyError
from alloy_kernel.pluscal.parse.pluscal_parser import parse_expression

FORMS = r"""
f[a, b].c                  IS apply(apply(f, sequence(a, b)), "c")
[f EXCEPT ![a, b].c = @, !.d = 1] IS except(f, exception(sequence(a, b), "c", old_value()), exception("d", 1))
[a |-> 1, end |-> 2]       IS record("a", 1, "end", 2)
[a : S, b : T]             IS record_set("a", S, "b", T)
[S -> T]                   IS function_set(S, T)
A \X B \times C            IS \X(A, B, C)
(A \X B) \X C              IS \X(\X(A, B), C)
<<<<>>, <<1>>>>            IS sequence(sequence(), sequence(1))
\A x, y \in S, <<a, b>> \in T : p IS forall(bound(x, S), bound(y, S), bound(sequence(a, b), T), p)
\E x, y : p                IS exists(bound(x), bound(y), p)
CHOOSE x : x \notin S      IS choose(bound(x), \notin(x, S))
{x \in S : y \in T}        IS filter(bound(x, S), \in(y, T))
{(x \in S) : x \in T}      IS image(bound(x, T), \in(x, S))
{e : x, y \in S}           IS image(bound(x, S), bound(y, S), e)
[x, y \in S |-> e]         IS function(bound(x, S), bound(y, S), e)
a :> 1 @@ b :> s \o t      IS @@(:>(a, 1), :>(b, \o(s, t)))
~ a = b /\ c => d          IS =>(/\(~(=(a, b)), c), d)
-a \div b + -c % d         IS +(negate(\div(a, b)), %(negate(c), d))
a - b - c + d * e ^ 2      IS +(-(-(a, b), c), *(d, ^(e, 2)))
SUBSET A \X B \cup DOMAIN f[1] IS \cup(SUBSET(\X(A, B)), DOMAIN(apply(f, 1)))
x \in UNION S \ 1..n+1     IS \in(x, \(UNION(S), ..(1, +(n, 1))))
1 + IF a THEN b ELSE c + 1 IS +(1, conditional(a, b, +(c, 1)))
[]<>p /\ q ~> ENABLED r    IS ~>(/\([](<>(p)), q), ENABLED(r))
[][x' > x]_<<x, y>>        IS [](box_action(>('(x), x), sequence(x, y)))
<><<A>>_v /\ UNCHANGED v   IS /\(<>(angle_action(A, v)), UNCHANGED(v))
WF_vars(A(1)) /\ SF_<<x>>(B) IS /\(WF(vars, call(A, 1)), SF(sequence(x), B))
F(LAMBDA a, b : a, +)      IS call(F, lambda(parameters(a, b), a), lambda(parameters(left, right), +(left, right)))
a \prec b ++ c (+) d^+     IS call(\prec, a, call(\oplus, call(++, b, c), call(^+, d)))
CASE a -> 1 [] OTHER -> 2  IS case(a, 1, OTHER, 2)
P0:: a /\ P1(i):: b        IS /\(a, b)
∀ x ∈ ℕ : ⟨x⟩ ≠ y ∧ □◇p    IS forall(bound(x, Nat), /\(/=(sequence(x), y), [](<>(p))))
LET RECURSIVE F(_) F(G(_, _)) == 1 IN 2 IS let(definition(F, parameters(G), 1), 2)
LET f[x \in S] == x IN 2   IS let(definition(f, parameters(), function(bound(x, S), x)), 2)
LET a ** b == a IN 2       IS let(definition(**, parameters(a, b), a), 2)
1.5 + (A \cdot B)          IS +(unsupported(real numbers), unsupported(`\cdot`))
M(1)!Op(2)                 IS unsupported(names from an `INSTANCE`, written with `!`)
\EE x : p                  IS unsupported(`\EE` and `\AA`)
"""  # noqa: E501


@pytest.mark.parametrize("line", FORMS.strip().splitlines())
def test_normal_form(line):
    text, tree = line.split(" IS ")
    assert shown(parse_expression(whole(text))) == tree


def test_alignment_delimits_lists():
    text = "/\\ \\/ a\n   \\/ \\E x \\in S : b\n/\\ c => d\n=> e"
    tree = "=>(all_of(any_of(a, exists(bound(x, S), b)), =>(c, d)), e)"
    assert shown(parse_expression(whole(text))) == tree


@pytest.mark.parametrize(
    ("text", "quoted", "message"),
    [
        ("a < b <= c", "<=", "need parentheses"),
        ("[a |-> 1, a |-> 2]", "a", "given twice"),
        ("[a, b |-> 1]", "a, b", "name of a field"),
        ("{e : x}", "x", "A name and its set"),
        ("\\A x + 1 \\in S : p", "x + 1 \\in S", "A name and its set"),
        ("CHOOSE x, y \\in S : p", "y \\in S", "binds one name"),
        ("a && b", "&&", "for “and”"),
        ("a / b", "/", "`\\div`"),
        ("~" * 2000 + "a", "~", "nested deeper"),
        ("(" * 2000 + "a" + ")" * 2000, "(", "nested deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_expression(text, quoted, message):
    with pytest.raises(AlloyError) as raised:
        parse_expression(whole(text))
    assert raised.value.diagnostics[0].span.text.startswith(quoted)
    assert message in str(raised.value)


def test_a_symbol_of_other_languages_may_be_defined():
    definitions = algorithm_of(f"{ALGORITHM}\na && b == a\nI == x && x").definitions
    assert shown(definitions["I"].body) == "call(&&, x, x)"
    assert [each.text for each in definitions["&&"].parameters] == ["a", "b"]


def test_a_keyword_of_pluscal_can_name_a_field_or_a_definition():
    algorithm = algorithm_of("--algorithm A { { r.end[1, 2] := [call |-> 1] } } process == 1")
    [assignment] = algorithm.processes[0].steps[0].body[0].parts
    target = 'apply(apply(r, "end"), sequence(1, 2))'
    assert shown(assignment) == f'assignment({target}, record("call", 1))'
    assert list(algorithm.definitions) == ["process"]
