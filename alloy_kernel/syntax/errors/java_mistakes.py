"""Finds the Java word at fault in a syntax error. `java_phrases.py` may then say more."""

from itertools import pairwise, takewhile

from alloy_kernel.diagnostics import Diagnostic
from alloy_kernel.syntax.errors.habits import STATEMENT_WORDS, advice_on_word
from alloy_kernel.syntax.errors.stop import Stop
from alloy_kernel.syntax.skim import DECLARATION_KEYWORDS

_AFTER_STATEMENT_WORD = frozenset(
    {"NAME", "BUILT_IN", "NUMBER", "(", "#", "int", "sig", "some", "no"}
)


def statement(stop: Stop) -> Diagnostic | None:
    """`class A`, `return x` or `if (x)`, at or before the stop."""
    words = [
        token
        for token, after in pairwise([*stop.paragraph, stop.token, stop.at(1)])
        if token.text in STATEMENT_WORDS
        and after.kind in _AFTER_STATEMENT_WORD
        and stop.is_on_one_line(token, after)
    ]
    declared = seemingly_declared(stop) if words else set()
    for word in words:
        if word.text not in declared:
            fix = advice_on_word(stop.span(word))
            if stop.kind == "else" and word.text == "if":
                return stop.error("This `else` follows an `if`, and not an `implies`.", fix)
            return stop.error(f"`{word.text}` is not a keyword of Alloy.", fix, word)
    return None


def loop(stop: Stop) -> Diagnostic | None:
    if stop.kind != "for" or stop.at(1).kind == ":":
        return None
    fix = advice_on_word(stop.span(stop.token))
    if stop.at(1).kind in ("NUMBER", "exactly"):
        fix = "A scope follows the closing brace of a command, once: `run { ... } for 3`."
    return stop.error("`for` gives the scope of a command, and nothing else.", fix)


def semicolon(stop: Stop) -> Diagnostic | None:
    nearby = [stop.token, stop.previous, *([stop.at(-2)] if stop.kind == ":" else [])]
    for token in nearby:
        if token.kind == ";":
            fix = "Write `,` between fields." if stop.in_fields else "Leave it out."
            return stop.error("Alloy does not end a line with `;`.", fix, token)
    return None


def round_call(stop: Stop) -> Diagnostic | None:
    """`f(x)` alone parses, as two formulas. `f()`, `f(x, y)` and `(f(x))` do not."""
    is_inside = stop.kind == "," or (stop.kind == ")" and stop.previous.kind == "(")
    opener = stop.unclosed[-1] if is_inside and stop.unclosed else stop.index
    callee, bracket = stop.tokens[opener - 1], stop.tokens[opener]
    is_call = callee.kind == "disj" or (callee.kind == "NAME" and callee.end == bracket.start)
    if bracket.kind != "(" or not is_call or stop.in_fields:
        return None
    is_empty = stop.tokens[opener + 1].kind == ")"
    usual = (
        f"Write `{callee.text}`, with no brackets." if is_empty else f"Write `{callee.text}[...]`."
    )
    message = f"Alloy does not call with round brackets, as in `{callee.text}(...)`."
    return stop.error(message, usual, callee)


def generic_result(stop: Stop) -> Diagnostic | None:
    """`fun f: List<A> { ... }` reads as a comparison with its own body, and so stops far on."""
    head = list(takewhile(lambda token: token.kind != "{", stop.paragraph))
    for colon, name, bracket in zip(head, head[1:], head[2:], strict=False):
        if (head[0].kind, colon.kind, name.kind, bracket.text) == ("fun", ":", "NAME", "<"):
            return stop.error("Alloy has no generic types.", at=name)
    return None


def assignment(stop: Stop) -> Diagnostic | None:
    written = stop.source.text[stop.previous.start : stop.token.end]
    if written in ("+=", "-=") or (stop.previous.kind == "++" and stop.kind in ("}", ")")):
        fix = "Say how the new value relates to the old: `n' = plus[n, 1]`, or `s' = s + x`."
        return stop.error("Alloy has no assignment.", fix, stop.previous)
    return None


def type_first(stop: Stop) -> Diagnostic | None:
    """`String name`, `int n` or `n: int`."""
    if stop.in_fields and stop.kind == "BUILT_IN" and stop.at(1).kind == "NAME":
        fix = f"Write `{stop.at(1).text}: {stop.token.text}`."
        return stop.error("A declaration gives the name first, and then the type.", fix)
    if stop.kind == "int" or (stop.previous.kind == "int" and stop.at(-2).kind == ":"):
        token = stop.token if stop.kind == "int" else stop.previous
        fix = "Write a declaration as `name: Int`."
        return stop.error("The type of integers is `Int`, with a capital.", fix, token)
    return None


def seemingly_declared(stop: Stop) -> set[str]:
    pairs = list(pairwise(stop.tokens))
    listed = {token.text for token, after in pairs if after.kind in (":", ",")} - {"int"}
    return listed | {token.text for before, token in pairs if before.kind in DECLARATION_KEYWORDS}
