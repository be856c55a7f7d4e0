"""What to say of a name that nothing declares."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from alloy_kernel.diagnostics import AlloyError, Diagnostic
from alloy_kernel.semantics.drafts import already_reported
from alloy_kernel.semantics.namespaces import BUILT_IN_SIGS, Namespace
from alloy_kernel.semantics.typed import Sig
from alloy_kernel.semantics.type_errors import ambiguous
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.habits import advice_on_word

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
    kinds: type | tuple[type, ...],
    variables: Collection[str] = (),
    fix: str | None = None,
) -> AlloyError:
    world, text = namespace.world, name.text.removeprefix("@")
    if world.lacks_a_module or text.rpartition("/")[2].rstrip("'") in world.broken_names:
        return already_reported()
    world.unknown_count += 1
    fix = fix or _about_modules(namespace, name, kinds) or advice_on_word(name.span)
    if fix is None and world.unknown_count <= _MAX_SUGGESTIONS:
        nearest = _nearest(text.rpartition("/")[2], _candidates(namespace, kinds, variables))
        fix = f"Did you mean `{nearest}`?" if nearest else None
    if fix is None and noun == "name" and text[0].islower() and len(text) <= 2:
        fix = f"A variable needs a quantifier, as in `all {text}: A | ...`."
    message = f"The {noun} `{text}` is not declared."
    return AlloyError([Diagnostic("unknown-name", name.span, message, fix, subject=text)])


def _about_modules(
    namespace: Namespace, name: tree.Name, kinds: type | tuple[type, ...]
) -> str | None:
    alias, _, last = name.text.removeprefix("this/").rpartition("/")
    if alias and alias.partition("/")[0] not in namespace.opened:
        first = alias.partition("/")[0]
        return f"No module is opened as `{first}`. If you meant to divide, write `div[a, b]`."
    for entry in namespace.world.entries.get(last, ()):
        if entry.is_private and entry.owner is not namespace and isinstance(entry.meaning, kinds):
            return f"It is private to the module `{entry.owner.prefix[:-1]}`."
    return None


def _candidates(
    namespace: Namespace, kinds: type | tuple[type, ...], variables: Collection[str]
) -> Iterable[tuple[str, float]]:
    """Each name with a bonus for being close at hand."""
    yield from ((variable, 0.1) for variable in variables)
    for name, entry in namespace.visible():
        if isinstance(entry.meaning, kinds):
            yield name, -0.12 if entry.owner.prefix == "integer/" else 0.0
    if issubclass(Sig, kinds):
        yield from ((name, -0.05) for name in (*BUILT_IN_SIGS, "iden"))


def _nearest(wanted: str, candidates: Iterable[tuple[str, float]]) -> str | None:
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(b=wanted.lower()[:80], autojunk=False)
    best, best_score = None, _CLOSE_ENOUGH
    for name, bonus in candidates:
        matcher.set_seq1(name.lower()[:80])
        is_hopeless = matcher.quick_ratio() + bonus < best_score
        score = 0.0 if is_hopeless else matcher.ratio()
        if name.startswith(wanted) and (len(wanted) > 1 or bonus > 0):
            score = max(score, 0.7 + 0.1 * len(wanted) / len(name))
        if name != wanted and score + bonus > best_score:
            best, best_score = name, score + bonus
    return best
