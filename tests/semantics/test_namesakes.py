"""Many meanings of one name: the index changes no meaning and no message, and saves the work."""

from math import inf
from unittest.mock import Mock

import pytest
from support.agreement import seeds

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics import namespaces, typed
from alloy_kernel.semantics.namesakes import Namesakes
from alloy_kernel.semantics.typecheck import overloads, references
from alloy_kernel.semantics.typecheck.shortlists import Unread

KINDS = "abstract sig P {} sig Lone {} sig Mixed in S1 + S2 {}\n" + "\n".join(
    f"sig S{n} {'extends P' * (n % 2)} {{ next: {'S0 ->' * (n % 7 == 6)} S{n // 2} }}"
    for n in range(20)
)
USES = ["S3.next", "next.S3", "S4 <: next", "next :> S9", "S6.next.S3", "P.next", "Mixed.next"]
USES += ["Lone.next", "next", "S3.^next", "next & S3 -> S1", "1.next", "next.1", "next[S5]"]
USES += ["S3.next.next", "next.next", "univ.next", "none.next", "next.Lone", "next - S2 -> S1"]


def reading(text):
    def shape(node):
        target = getattr(node, "target", None) or getattr(node, "function", None)
        return repr(node.type), target and target.span.start, [*map(shape, typed.children(node))]

    try:
        model = alloy_kernel.parse(text)
    except AlloyError as error:
        return str(error)
    nodes = [fact.body for fact in model.module.facts]
    nodes += (each for sig in model.module.sigs for each in sig.facts)
    nodes += (field.bound for sig in model.module.sigs for field in sig.fields)
    return list(map(shape, nodes)), list(map(str, model.warnings))


def assert_same_when_all_are_read(text, monkeypatch):
    indexed = reading(text)
    with monkeypatch.context() as patch:
        patch.setattr(namespaces, "_MANY_MEANINGS", inf)
        assert indexed == reading(text)


def assert_same_with_no_shortlist(text, monkeypatch):
    """The fields that a join rules out are named in no message, so they stay out."""

    def choice(self, span, far_fetched):
        return overloads.choice(span, self._all(), far_fetched)

    indexed = reading(text)
    with monkeypatch.context() as patch:
        patch.setattr(Unread, "choice", choice)
        patch.setattr(Unread, "shortlist", Unread._all)
        assert indexed == reading(text)


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize(
    "place", ["fact", "sig T extends S3 {}", "sig T in S3 + S4 {}", "sig T {}"]
)
def test_a_bare_name_means_the_same_with_the_index(place, use, monkeypatch):
    assert_same_with_no_shortlist(f"{KINDS} {place} {{ some ({use}) }}", monkeypatch)


@pytest.mark.parametrize("bound", ["next", "@next", "next.P", "S0 - next", "next -> next"])
@pytest.mark.parametrize("sig", ["T extends S3", "T in S3 + S4", "T"])
def test_a_bound_means_the_same_with_the_index(sig, bound, monkeypatch):
    assert_same_when_all_are_read(f"{KINDS} sig {sig} {{ g: {bound} }}", monkeypatch)


def random_model(pick):
    """Past 100 meanings, the union of their types is widened."""
    count, extending = pick.choice([18, 101, 109, 120]), pick.choice([0, 0.02, 1])
    fields, functions, constants = pick.choice([(1, 0, 0), (0, 1, 0), (0, 0, 1), (0.9, 0.3, 0.05)])
    lines = ["abstract sig P {} sig Lone {} let m[x] = x.f let call[h, x] = h[x]"]
    for n in range(count):
        own, bound = f"S{n}", pick.choice([f"S{n}", f"S{n // 2}", "Int", f"S{n} -> P"])
        field = f"f: {bound}" * (pick.random() < fields)
        field += f"{',' * bool(field)} g: {pick.choice([own, 'Int'])}"
        lines.append(f"sig {own} {'extends P' * (pick.random() < extending)} {{ {field} }}")
        if pick.random() < functions:
            parameters = pick.choice([f"x: {own}", f"y: P, x: {own}", f"x: {own}, y: Int"])
            lines.append(pick.choice(["pred f[%s] {}", "fun f[%s]: x { x }"]) % parameters)
        if pick.random() < constants:
            lines.append(f"fun f: {own} -> {own} {{ {own} -> {own} }}")
    own = f"S{pick.randrange(count)}"
    a, b = pick.choices([own, own, own, "S1", "P", "Lone", "none", "univ", "1", "f"], k=2)
    uses = ["f", "@f", "^f", f"f.{a}", f"{a}.f", f"f[{a}, {b}]", f"{a} <: f", f"f & {a}", "f.@f"]
    use = pick.choice([*uses, f"(f)[{a}]", f"m[{a}]", f"call[f, {a}]", f"f[{a}].f", "f.g", "g.f"])
    formula = pick.choice([f"some {use}", f"some {use}", f"{use} in {b}", use])
    return "\n".join([*lines, pick.choice(["fact", f"sig T in {own} {{}}"]), f"{{ {formula} }}"])


def test_a_shortlist_changes_no_meaning_and_no_message(monkeypatch):
    for pick in seeds(150):
        assert_same_with_no_shortlist(random_model(pick), monkeypatch)


@pytest.mark.parametrize(
    "cell",
    [
        "sig S# { f: S# } fact { some S#.f and some f.S# and some S# <: f }",
        "sig S# { f: S# } { f != this }",
        "sig S# { f: S# } { this !in this.^@f }",
        "sig S# { f: S# -> S# } { some f.this and some f[this] }",
        "sig S# { f: S# } { f.@f != this }",
        "sig S# { f: T# } { f.g = this } sig T# { g: S# }",
        "sig S# { f: set S#, g: f }",
        "sig S# {} fun f[x: S#]: S# { x } fact { some f[S#] }",
        "sig S# {} pred f[n: Int, x: S#] {} fact { 1.f[S#] }",
        "sig S# {} { f } pred S#.f {}",
        "sig S# {} fun f: S# -> S# { S# -> S# } fact { some S#.f and some S# <: f }",
    ],
)
def test_the_work_is_linear_in_the_meanings(cell, monkeypatch):
    work = Mock()
    for owner, name in ((references, "_readings"), (Namesakes, "add")):
        own = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given, own=own: work() and own(*given))
    alloy_kernel.parse("\n".join(cell.replace("#", str(n)) for n in range(200)))
    assert work.call_count < 200 * 30
