"""What to say of a name that nothing declares."""

from collections.abc import Collection, Iterable, Iterator

from alloy_kernel.diagnostics import AlloyError, Diagnostic, Span
from alloy_kernel.semantics.namespaces import BUILT_IN_SIGS, Kinds, Namespace
from alloy_kernel.semantics.typecheck.drafts import already_reported
from alloy_kernel.semantics.typecheck.type_errors import ambiguous
from alloy_kernel.semantics.typed import Field, Sig
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.errors.habits import advice_on_word
from alloy_kernel.syntax.lexer import SOFT_KEYWORDS, TEMPORAL_INFIXES, TEMPORAL_PREFIXES, tokenize

_EXPRESSION_WORDS = (
    *sorted(SOFT_KEYWORDS), "all", "some", "lone", "one", "not", "and", "implies", "iff", "else",
    "disj", "iden",
)  # fmt: skip
_LOOKAHEAD = 1000
_AT_HAND = 0.1
_CLOSE_ENOUGH = 0.66
_MAX_SUGGESTIONS = 50  # each one looks at every name


def find_sig(namespace: Namespace, name: tree.Name) -> Sig:
    found = namespace.find_sigs(name.text)
    if len(found) > 1:
        raise ambiguous(name.span, found)
    if not found:
        raise unknown(namespace, name, "signature", Sig)
    return found[0]


def unknown(
    namespace: Namespace,
    name: tree.Name,
    noun: str,
    kinds: Kinds,
    variables: Collection[str] = (),
    fix: str | None = None,
) -> AlloyError:
    program, text = namespace.program, name.text.removeprefix("@")
    if program.lacks_a_module or text.rpartition("/")[2].rstrip("'") in program.broken_names:
        return already_reported()
    if text in SOFT_KEYWORDS and (unfinished := _unfinished_operator(name)):
        return unfinished
    if text in TEMPORAL_PREFIXES | TEMPORAL_INFIXES and program.is_mutable:
        message = f"`{text}` cannot stand here."
        return AlloyError.at("syntax", name.span, message, advice_on_word(name.span))
    program.unknown_count += 1
    fix = (
        fix or _about_modules(namespace, name, kinds) or _advice(namespace, name, kinds, variables)
    )
    if fix is None and noun == "name" and text[0].islower() and len(text.rstrip("0123456789")) == 1:
        fix = f"A variable needs a quantifier, as in `all {text}: A | ...`."
    message = f"The {noun} `{text}` is not declared."
    return AlloyError([Diagnostic("unknown-name", name.span, message, fix, subject=text)])


def _unfinished_operator(name: tree.Name) -> AlloyError | None:
    """`always }` parses, since an older model may have declared `always`. This one has not."""
    source, start, end = name.span
    following = tokenize(source.text, end, min(end + _LOOKAHEAD, len(source.text)))[0]
    if following.kind not in ("}", ")") or source.text.endswith(".", 0, start):
        return None
    message = f"A formula is missing after `{name.text}`, before `{following.kind}`."
    return AlloyError.at("syntax", Span(source, following.start, following.end), message)


def _advice(
    namespace: Namespace, name: tree.Name, kinds: Kinds, variables: Collection[str]
) -> str | None:
    habit, wanted = advice_on_word(name.span), name.text.rpartition("/")[2].removeprefix("@")
    if namespace.program.unknown_count > _MAX_SUGGESTIONS:
        return habit
    is_after_dot = name.span.source.text.endswith(".", 0, name.span.start)
    nearest = _nearest(wanted, _candidates(namespace, kinds, variables, is_after_dot))
    if nearest is None or (habit and nearest.lower() != wanted.lower()):
        return habit
    return f"Did you mean `{nearest}`? {habit or ''}".strip()


def _about_modules(namespace: Namespace, name: tree.Name, kinds: Kinds) -> str | None:
    alias, _, last = name.text.removeprefix("this/").rpartition("/")
    if alias and alias.partition("/")[0] not in namespace.opened:
        first = alias.partition("/")[0]
        return f"No module is opened as `{first}`. If you meant to divide, write `div[a, b]`."
    for entry in namespace.program.entries.get(last, ()):
        if entry.is_private and entry.owner is not namespace and isinstance(entry.meaning, kinds):
            return f"It is private to the module `{entry.owner.prefix[:-1]}`."
    return None


def _candidates(
    namespace: Namespace, kinds: Kinds, variables: Collection[str], is_after_dot: bool
) -> Iterator[tuple[str, float]]:
    """Each name with a bonus for being likely here."""
    yield from ((variable, _AT_HAND) for variable in variables)
    for name, entry in namespace.visible():
        if isinstance(entry.meaning, Field) and is_after_dot:
            yield name, _AT_HAND
        elif isinstance(entry.meaning, kinds):
            is_odd = entry.owner.prefix == "integer/" or (
                is_after_dot and isinstance(entry.meaning, Sig)
            )
            yield name, -0.15 if is_odd else 0.0
    if issubclass(Sig, kinds):
        yield from ((name, -0.1) for name in BUILT_IN_SIGS)
    if issubclass(Field, kinds):
        yield from ((word, -0.15) for word in _EXPRESSION_WORDS)


def _nearest(wanted: str, candidates: Iterable[tuple[str, float]]) -> str | None:
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=wanted.lower()[:80], autojunk=False)
    best, best_score = None, _CLOSE_ENOUGH
    for name, bonus in candidates:
        matcher.set_seq1(name.lower()[:80])
        bonus += 0.02 * (name[:1] == wanted[:1])
        score = matcher.ratio() if matcher.quick_ratio() + bonus > best_score else 0.0
        if len(wanted) == 1 and bonus < _AT_HAND:
            continue  # one letter is most likely a variable
        if name.startswith(wanted):
            score = max(score, 0.7 + 0.1 * len(wanted) / len(name))
        elif sorted(name) == sorted(wanted):  # two letters swapped in a short name
            score = max(score, 0.7)
        if name != wanted and score + bonus > best_score:
            best, best_score = name, score + bonus
    return best
