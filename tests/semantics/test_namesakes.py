"""Many fields of one name: the index changes no meaning and no message, and saves the work."""

import pytest

import alloy_kernel
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics import typed
from alloy_kernel.semantics.typecheck import references

KINDS = "abstract sig P {} sig Lone {} sig Mixed in S1 + S2 {}\n" + "\n".join(
    f"sig S{n} {'extends P' * (n % 2)} {{ next: {'S0 ->' * (n % 7 == 6)} S{n // 2} }}"
    for n in range(20)
)
USES = ["S3.next", "next.S3", "S4 <: next", "next :> S9", "S6.next.S3", "P.next", "Mixed.next"]
USES += ["Lone.next", "next", "S3.^next", "next & S3 -> S1", "1.next", "next.1", "next[S5]"]
USES += ["S3.next.next", "next.next", "univ.next", "none.next", "next.Lone", "next - S2 -> S1"]


def reading(use):
    def names(node):
        own = [repr(node.target)] if isinstance(node, typed.Name) else []
        return own + [name for child in typed.children(node) for name in names(child)]

    try:  # the first use of a name fills the index, and the second reads it
        model = alloy_kernel.parse(f"{KINDS} fact {{ some S1 <: next }} fact {{ some ({use}) }}")
    except AlloyError as error:
        return str(error)
    return names(model.module.facts[-1].body), list(map(str, model.warnings))


@pytest.mark.parametrize("use", USES)
def test_a_bare_name_means_the_same_with_the_index(use, monkeypatch):
    indexed = reading(use)
    monkeypatch.setattr(references, "_operand", references._callee)
    assert indexed == reading(use)


@pytest.mark.parametrize("use", ["S{n}.f", "f.S{n}", "S{n} <: f"])
def test_a_use_reads_few_of_the_meanings(use, monkeypatch):
    read, original = [], references._readings
    monkeypatch.setattr(references, "_readings", lambda *a: read.append(a) or original(*a))
    cell = f"sig S{{n}} {{{{ f: S{{n}} }}}} fact {{{{ some {use} }}}}\n"
    alloy_kernel.parse("".join(cell.format(n=n) for n in range(200)))
    assert len(read) < 200 * 10
