"""Bad PlusCal gets a message at its place."""

import re

import pytest
from support.agreement import seeds
from support.algorithms import EXAMPLES

from alloy_kernel import AlloyError, check_pluscal


def body(text):
    return f"--algorithm A\nvariables x = 0, s = {{}};\nbegin\n{text}\nend algorithm;"


@pytest.mark.parametrize(
    ("text", "quoted", "message"),
    [
        (body("a: x = 1;"), "=", "An assignment is written"),
        (body("await x == 1;"), "==", "Compare with `=`"),
        (body("await x != 1;"), "!=", "`/=` or `#`"),
        (body("x := ;"), ";", "an expression should come next"),
        (body("if x = 1 then skip; end while;"), "while", "`if` should come next"),
        (body("(* skip;"), "(*", "never closed"),
        (body("x := X;"), "X", "Did you mean `x`?"),
        (body("x := N;"), "N", "`%%pluscal N=2`"),
        (body("x := NULL;"), "NULL", "`%%pluscal NULL=NULL`"),
        (body("await 1 \\in <<x>>;"), "<<x>>", "is a sequence, but a set"),
        (body("Put(1);"), "Put", "`call`"),
        (body("x := self;"), "self", "inside a `process`"),
        (body('x := x + "a";'), '"a"', "is a string, but an integer is needed"),
        (body('await x = "a";'), 'x = "a"', "compares an integer with a string"),
        (body("x := x[1];"), "x", "a function is needed"),
        (body('pc := "Done";'), "pc", "Use `goto`"),
        (body("x := 5000000000;"), "A", "up to 32 bits"),
        (body("a: x := 1; x := 2;"), "x := 2", "`x` is assigned earlier in the same step"),
        (body("a: skip; while x < 1 do skip; end while;"), "while x", "each `while` starts a step"),
        (body("skip; a: skip;"), "skip", "it is the first one"),
        (body("a: goto a; skip;"), "skip", "follows a `goto`"),
        (body("a: if x = 0 then b: x := 1; end if; skip;"), "skip", "holds a label or a `goto`"),
        (body("a: with y = 1 do b: skip; end with;"), "b", "cannot hold a label"),
        (body("with y = 1 do x := y; x := 2; end with;"), "x", "assigned twice"),
        (body("a: skip; a: skip;"), "a", "used twice"),
        (body("a: goto b;"), "b", "no label `b`"),
        (body("Lock();"), "Lock", "no macro `Lock`"),
        (body("a: call P();"), "P", "no procedure `P`"),
        (body("x := Len(s);"), "s", "is a set, but a sequence is needed"),
        (body("x := Len(s, s);"), "Len", "takes 1 argument"),
        (body("x.a := 1;"), "x", "is an integer, but a record is needed"),
        (body("x := [a |-> 1, a |-> 2];"), "a", "is given twice"),
        (body("s := SUBSET (1..20);"), "SUBSET", "at most 5,000 values"),
        (body("while TRUE do x := <<x>>; end while;"), "x := <<x>>", "might nest over 8 deep"),
        (body("x := CHOOSE y : TRUE;"), "y", "ranges over all values"),
        (body("await x' = 1;"), "x'", "a prime"),
        (body("await <>(x = 1);"), "<>", "can only be a property"),
        (body("s := {x};") + " Live == \\A y \\in s : <>(x = y)", "s", "a set that varies"),
        (body("skip;") + " Live == WF_x(x' = 1)", "WF_", "`WF_` in a property"),
        (body("with y \\in Nat do skip; end with;"), "Nat", "infinite set"),
        (body("skip;") + " F(n) == F(n)  I == F(1)", "F", "never ends"),
        (body("skip;") + " CONSTANT K", "K", "has no value"),
        (body("skip;") + " ASSUME 1 > 2", "1 > 2", "assumption is false"),
        ("--algorithm A { macro m() { m() } { m() } }", "m()", "calls itself"),
        ("--algorithm A { macro m() { a: skip } { m() } }", "a:", "cannot hold a label"),
        ("--algorithm A { variables x = y, y = 1; { skip } }", "y", "no first value yet"),
        ("--algorithm A { variable x = 1 \\div 0; { skip } }", "1 \\div 0", "At the start"),
        ("--algorithm A { process (P = 1) { skip } process (Q = 1) { skip } }", "Q", "the id of"),
        ("Inv == TRUE", "", "must hold one algorithm"),
        (body("x := " + "1 + " * 200 + "1;"), "1 + 1", "nested deeper"),
    ],
)
def test_a_mistake_is_named_at_its_place(text, quoted, message):
    with pytest.raises(AlloyError) as raised:
        check_pluscal(text)
    [diagnostic] = raised.value.diagnostics
    assert diagnostic.span.source.text == text
    assert diagnostic.span.text.startswith(quoted)
    assert message in str(diagnostic)


@pytest.mark.parametrize("arguments", ["2", "--shwo", "N=", "N=2 N=3"])
def test_bad_arguments(arguments):
    with pytest.raises(AlloyError) as raised:
        check_pluscal(body("skip;"), arguments)
    assert raised.value.diagnostics[0].span.source.text == arguments


def test_definitions_that_double_each_other_are_refused():
    doubled = "".join(f" D{n + 1}(v) == D{n}(v) + D{n}(v)" for n in range(40))
    with pytest.raises(AlloyError, match="too large"):
        check_pluscal(body("x := D40(x);") + " D0(v) == v" + doubled)


def test_mutations_give_a_result_or_an_error_in_the_pluscal():
    results = 0
    for random in seeds(250):
        text, constants = random.choice(EXAMPLES)
        words = re.findall(r'\s*(?:"\w*"|\\?\w+|[:=|<>/\\.#-]+|\S)', text)
        here, there = random.randrange(len(words)), random.randrange(len(words))
        alike = [
            word for word in words if word.strip()[0].isalnum() == words[here].strip()[0].isalnum()
        ]
        words[here] = random.choice(["", words[here] * 2, words[there], *random.sample(alike, 5)])
        try:
            str(check_pluscal("".join(words), constants, limit=100))
            results += 1
        except AlloyError as error:
            assert {each.span.source.name for each in error.diagnostics} <= {
                "algorithm",
                "arguments",
            }
    assert results > 5
