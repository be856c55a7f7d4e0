"""Plain words for a syntax error.

Each rule recognises one common mistake. The first in `_RULES` that matches gives the message.
"""

from collections.abc import Callable, Iterable
from difflib import get_close_matches

from alloy_kernel.diagnostics import Diagnostic
from alloy_kernel.syntax.automaton import Automaton
from alloy_kernel.syntax.errors import java_mistakes
from alloy_kernel.syntax.errors.bad_tokens import about_invalid
from alloy_kernel.syntax.errors.java_phrases import Place
from alloy_kernel.syntax.errors.rewording import reworded_stop
from alloy_kernel.syntax.errors.stop import CLOSER, Stop
from alloy_kernel.syntax.lalr_tables import END
from alloy_kernel.syntax.lexer import KEYWORDS, TEMPORAL_INFIXES, TEMPORAL_PREFIXES
from alloy_kernel.syntax.skim import DECLARATION_KEYWORDS, PARAGRAPH_KEYWORDS

_SIZES = ("no", "some", "one", "lone")
_OPERATOR_WORDS = TEMPORAL_INFIXES | {"and", "implies", "iff", "else", "not"}
_TOP_LEVEL_WORDS = DECLARATION_KEYWORDS | {"run", "check", "abstract", "expect", "one"}
_AFTER_OWN_NAME = ("{", "[", "(", "extends", "in")
_QUANTIFIER = "`all x, y: A, z: B | ...`"
_PARTS = {"NAME": "A name", "NUMBER": "A number", "sig": "`sig`", "{": "A `{`", "=": "An `=`"}


def explain(automaton: Automaton) -> Diagnostic:
    stop = Stop(automaton)
    declared = java_mistakes.seemingly_declared(stop)
    place: Place = "fields" if stop.in_fields else "top" if stop.is_top_level else "formula"
    return reworded_stop(_first_rule(stop), declared, place)


def _first_rule(stop: Stop) -> Diagnostic:
    if found := next(filter(None, (rule(stop) for rule in _RULES)), None):
        return found
    if stop.kind == END:
        return stop.error(f"The text ends too soon after {stop.before}.")
    return stop.error(f"{stop.word} cannot follow {stop.before}.")


def _did_you_mean(word: str, known: Iterable[str]) -> str | None:
    close = get_close_matches(word.lower()[:40], sorted(known), 1, 0.72)
    return f"Did you mean `{close[0]}`?" if close else None


def _invalid_token(stop: Stop) -> Diagnostic | None:
    return stop.error(*about_invalid(stop.token.text)) if stop.kind == "INVALID" else None


def _keyword_as_name(stop: Stop) -> Diagnostic | None:
    following = stop.at(1).kind
    is_declared = stop.previous.kind in DECLARATION_KEYWORDS and following in _AFTER_OWN_NAME
    is_name = is_declared or following in (":", ",") or stop.previous.kind == "."
    token = stop.token if is_name and stop.accepts("NAME") else stop.previous
    if token is stop.previous and not (stop.kind == ":" and stop.in_fields):
        return None
    if stop.span(token).text not in KEYWORDS and token.kind != "BUILT_IN":
        return None
    message = f"`{token.text}` is a keyword, so it cannot be a name."
    return stop.error(message, "Choose another name.", token)


def _quantifier_without_declaration(stop: Stop) -> Diagnostic | None:
    if stop.previous.kind == "," and stop.token.text in ("all", *_SIZES) and not stop.in_fields:
        fix = f"Write `|` for the comma, or leave {stop.word} out, as in {_QUANTIFIER}."
        return stop.error("A comma adds a variable, and cannot start another quantifier.", fix)
    if stop.kind != "all":
        return None
    fix, name = f"Write it like {_QUANTIFIER}.", stop.at(1).text
    if stop.at(2).kind == "in" and name[:1].isupper():
        fix = f"`{name} in ...` already speaks of all its atoms: leave `all` out."
    elif stop.at(2).kind == "in":
        fix = f"Write `all {name}: ... | ...`, with a colon for `in`."
    return stop.error("`all` needs a variable, a colon and a set.", fix)


def _formula_as_operand(stop: Stop) -> Diagnostic | None:
    in_next_state = "Put it before the whole formula. For a value in the next state, write `x'`."
    if (
        stop.previous.kind == "NAME"
        and stop.previous.text in TEMPORAL_PREFIXES
        and stop.kind == "NAME"
    ):
        message = f"{stop.before} makes a formula, but a set is needed here."
        return stop.error(message, in_next_state, stop.previous)
    if not stop.wants_operand:
        return None
    if stop.kind in ("QUANTIFIER", "let"):
        fix = f"Put it in round brackets: `({stop.token.text} ... )`."
        return stop.error(f"{stop.word} needs brackets around it here, after {stop.before}.", fix)
    if stop.kind in TEMPORAL_PREFIXES:
        fix = in_next_state
    elif stop.kind == "not":
        fix = "Put `not` before the whole formula. For the complement of S in A, write `A - S`."
    elif stop.kind in _SIZES:
        fix = f"Make the test a formula of its own, as in `a in b and {stop.kind} b`."
    else:
        return None
    return stop.error(f"{stop.word} makes a formula, but a set is needed after {stop.before}.", fix)


def _surplus_bracket(stop: Stop) -> Diagnostic | None:
    closable = {CLOSER[stop.tokens[index].kind] for index in stop.unclosed}
    if stop.kind not in CLOSER.values() or stop.kind in closable:
        return None
    return stop.error(
        f"This {stop.word} closes nothing.", "Remove it, or add the bracket it closes."
    )


def _missing_bracket(stop: Stop) -> Diagnostic | None:
    if not stop.unclosed or stop.kind not in {END, *CLOSER.values(), *PARAGRAPH_KEYWORDS}:
        return None
    opener = stop.tokens[stop.unclosed[-1]]
    if not stop.accepts(CLOSER[opener.kind]):
        return None
    place = stop.span(opener)
    fix = f"Close the `{opener.kind}` at line {place.line}, column {place.column}."
    if stop.kind in PARAGRAPH_KEYWORDS:
        fix += f" {stop.word} cannot stand inside another declaration."
    return stop.error(f"A `{CLOSER[opener.kind]}` is missing before {stop.word}.", fix)


def _top_level(stop: Stop) -> Diagnostic | None:
    if not stop.is_top_level:
        return None
    if stop.kind == "implies" and stop.at(1).kind in ("run", "check"):
        return stop.error("Commands cannot be chained with `=>`.", "Write one after the other.")
    in_scope = any(token.kind == "for" for token in stop.paragraph)
    if in_scope and stop.is_on_one_line(stop.previous, stop.token):
        return _bad_scope(stop)
    usual = "A formula belongs in the braces of a `fact`, `pred`, `assert`, `run` or `check`."
    message = f"A declaration or a command cannot start with {stop.word}."
    return stop.error(message, _did_you_mean(stop.token.text, _TOP_LEVEL_WORDS) or usual)


def _bad_scope(stop: Stop) -> Diagnostic | None:
    if not any(token.kind == "for" for token in stop.paragraph):
        return None
    fix = "Write a scope as `for 3`, `for 2 A, 4 B` or `for 3 but exactly 2 A`."
    return stop.error(f"After {stop.before}, this scope cannot go on with {stop.word}.", fix)


def _missing_operand(stop: Stop) -> Diagnostic | None:
    previous = stop.previous.kind
    if not stop.index and stop.kind == END:
        return stop.error("There is no expression here.")
    is_first = not stop.index or (previous in ("{", "(") and stop.accepts("~"))
    if is_first and stop.kind not in (END, *CLOSER.values()):
        return stop.error(f"{stop.word} needs something on its left.")
    if not stop.wants_operand:
        return None
    if previous in ("^", "*", "~"):
        fix = f"`{previous}` goes before a relation, as in `x.{previous}f`."
        return stop.error(f"A relation is missing after {stop.before}.", fix)
    if stop.previous.text == "<" and stop.token.text in (">", "set->set"):
        fix = "For a difference write `!=`, and for an equivalence `<=>` or `iff`."
        return stop.error(f"Alloy has no `<{stop.span(stop.token).text}`.", fix)
    is_formula = stop.accepts("not") and previous not in (":", "=", "(", ",", "[")
    wanted = "A formula" if is_formula else "An expression"
    return stop.error(f"{wanted} is missing after {stop.before}, before {stop.word}.")


def _unfinished_declaration(stop: Stop) -> Diagnostic | None:
    starts_declaration = stop.kind in ("var", "private", "disj") or stop.at(1).kind in (":", ",")
    if starts_declaration and stop.follows_operand and stop.accepts(",", "NAME", ":"):
        return stop.error(
            f"A comma is missing before {stop.word}.", "Commas separate declarations."
        )
    if stop.accepts(":") and stop.accepts(",") and not stop.follows_operand:
        if stop.kind == "}" and not stop.in_fields:
            return stop.error("Braces do not list a set's elements.", "Write a union: `a + b + c`.")
        fix = "Write a declaration as `name: Type`."
        if not stop.in_fields:
            fix = "After a comma comes another variable. The formula comes after `|`."
        return stop.error(f"A colon and a type are missing after {stop.before}.", fix)
    if stop.accepts("|") and stop.kind != ":":
        fix = "The formula follows its variables after `|`, or in braces."
        return stop.error(f"A `|` and a formula are missing before {stop.word}.", fix)
    return None


def _stray_punctuation(stop: Stop) -> Diagnostic | None:
    if not stop.follows_operand and stop.previous.kind != "}":
        return None
    if stop.kind == ":" or (stop.kind == "," and stop.at(2).kind == ":"):
        fix = f"Put `all` or `some` before the variables, as in {_QUANTIFIER}."
        return stop.error("This declares a variable, but no quantifier starts here.", fix)
    match stop.kind:
        case "|":
            fix = "Join formulas with `and`, `or` or `implies`. A quantifier is `some x: A | ...`."
            return stop.error("A `|` follows only the variables of a quantifier or a `let`.", fix)
        case ",":
            fix = "Write `a + b` for a set, `a -> b` for a pair, or `and` between formulas."
            return stop.error("A comma separates only declarations and arguments.", fix)
        case "else":
            return stop.error(
                "This `else` has no `implies`.", "Write `condition implies a else b`."
            )
        case "^" | "*" | "~":
            fix = f"Write `x.{stop.kind}f`." + " To multiply, write `mul[a, b]`." * (
                stop.kind == "*"
            )
            return stop.error(f"{stop.word} goes before a relation, not between two.", fix)
    return None


def _missing_operator(stop: Stop) -> Diagnostic | None:
    if stop.previous.kind == "}" and stop.unclosed and not stop.follows_operand:
        message = f"A quantifier or a `let` ends at its brace, so {stop.word} cannot continue it."
        return stop.error(message, "Put the whole of it in round brackets.")
    if not stop.follows_operand or not (stop.accepts("~") or stop.unclosed) or stop.kind == END:
        return None
    fix = "Join formulas with `and`, `or` or `implies`, and sets with `.`, `+`, `&` or `in`."
    if stop.kind == "not":
        fix = "To compare, write `!=` or `not in`."
    elif stop.kind in TEMPORAL_PREFIXES:
        fix = f"{stop.word} takes only the formula after it: write `a and {stop.kind} b`."
    elif stop.previous.text == "next":
        fix = "For a formula in the next state, write `after`."
    elif stop.kind == "NAME":
        fix = _did_you_mean(stop.token.text, _OPERATOR_WORDS) or fix
    return stop.error(f"An operator is missing between {stop.before} and {stop.word}.", fix)


def _missing_part(stop: Stop) -> Diagnostic | None:
    kinds = {token.kind for token in stop.paragraph}
    if "fun" in kinds and stop.kind in ("{", "=") and stop.accepts(":"):
        fix = "Write `fun name[x: A]: set B { ... }`."
        return stop.error("A `fun` needs the type of its result.", fix)
    if "pred" in kinds and stop.kind == ":" and not stop.unclosed:
        return stop.error("A `pred` has no result type.", "For a value, declare a `fun`.")
    if stop.previous.kind == "disj" and stop.accepts("["):
        return stop.error("`disj` takes square brackets.", "Write `disj[a, b]`, or `no a & b`.")
    if stop.previous.kind in ("fact", "assert", "run", "check"):
        fix = f"Write `{stop.previous.kind} {{ ... }}`, with a name before the brace if you like."
        return stop.error(f"A `{{` is missing after {stop.before}, before {stop.word}.", fix)
    for kind, part in _PARTS.items():
        if stop.accepts(kind):
            is_bare_sig = "sig" in kinds and kind == "{"
            fix = "Write `sig A extends B { ... }`, with braces even if it has no field."
            message = f"{part} is missing after {stop.before}, before {stop.word}."
            return stop.error(message, fix if is_bare_sig else None)
    return None


_RULES: list[Callable[[Stop], Diagnostic | None]] = [
    _invalid_token,
    java_mistakes.statement,
    java_mistakes.loop,
    java_mistakes.semicolon,
    java_mistakes.round_call,
    java_mistakes.type_first,
    java_mistakes.generic_result,
    java_mistakes.assignment,
    _keyword_as_name,
    _quantifier_without_declaration,
    _formula_as_operand,
    _surplus_bracket,
    _missing_bracket,
    _top_level,
    _bad_scope,
    _missing_operand,
    _unfinished_declaration,
    _stray_punctuation,
    _missing_operator,
    _missing_part,
]
