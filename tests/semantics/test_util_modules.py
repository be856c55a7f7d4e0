"""The `util` modules, by their values in small instances."""

from pathlib import Path

import pytest

import alloy_kernel

PRELUDES = {
    "integer": ("", "3 but 4 Int"),
    "sequniv": (
        "enum E { a, b, c } one sig H { s: seq E } fun q: Int -> E { H.s }"
        "fact { q = 0->a + 1->b + 2->a }",
        "4 seq",
    ),
    "ordering": (
        "open util/ordering[T] sig T {} fun a: T { first } fun b: T { a.next } fun c: T { last }",
        "3",
    ),
    "boolean": ("open util/boolean", "3"),
    "natural": ("open util/natural as n fun Two: Natural { n/inc[One] }", "5"),
    "relation": ("open util/relation enum E { a, b, c } fun r: E -> E { a->b + b->c }", "3"),
    "graph": ("open util/graph[E] enum E { a, b, c } fun r: E -> E { a->b + b->c }", "3"),
    "ternary": ("open util/ternary enum E { a, b, c } fun t: E -> E -> E { a->b->c }", "3"),
    "seqrel": (
        "open util/seqrel[E] as sq abstract sig E {} one sig a, b extends E {}"
        "fun i: SeqIdx { firstIdx } fun k: SeqIdx { finalIdx } fun j: SeqIdx { SeqIdx - i - k }"
        "fun q: SeqIdx -> E { i->a + j->b }",
        "3",
    ),
    "sequence": (
        "open util/sequence[E] as sq abstract sig E {} one sig a, b extends E {}"
        "one sig A, B, AB extends Seq {} fun i: SeqIdx { firstIdx } fun j: SeqIdx { finalIdx }"
        "fact { A.seqElems = i->a and B.seqElems = i->b and AB.seqElems = i->a + j->b }",
        "3 but 2 SeqIdx",
    ),
    "time": (
        "open util/time pred tick[t, u: Time] { u = t.next } pred early[t: Time] { t != last }",
        "3",
    ),
}
CLAIMS = {
    "integer": [
        "plus[2, 3] = 5 and add[2, 3] = 5 and minus[2, 3] = -1 and sub[2, 3] = -1",
        "mul[2, -3] = -6 and div[-7, 2] = -3 and rem[-7, 2] = -1 and negate[2] = -2",
        "signum[-4] = -1 and signum[0] = 0 and signum[4] = 1 and eq[1 + 2, 3]",
        "lt[1, 2] and lte[2, 2] and gt[2, 1] and gte[2, 2] and not lt[2, 2] and not gt[2, 2]",
        "zero[0] and pos[1] and neg[-1] and nonpos[0] and nonneg[0] and not pos[0] and not neg[0]",
        "larger[1, 2] = 2 and smaller[1, 2] = 1 and min[1 + 2] = 1 and max[1 + 2] = 2",
        "min = -8 and max = 7 and 1.next = 2 and 1.prev = 0 and nexts[5] = 6 + 7 and no prevs[-8]",
        "elem2int[-6, next] = 2 and int2elem[2, next, Int] = -6",
    ],
    "sequniv": [
        "q.isSeq and not isSeq[1->a] and q.hasDups and not q.butlast.hasDups and not q.isEmpty",
        "q.elems = a + b and q.inds = 0 + 1 + 2 and q.first = a and q.butlast.last = b",
        "q.lastIdx = 2 and q.afterLastIdx = 3 and no q.add[c].afterLastIdx",
        "q.idxOf[a] = 0 and q.lastIdxOf[a] = 2 and q.indsOf[a] = 0 + 2 and no q.idxOf[c]",
        "q.rest = 0->b + 1->a and q.add[c] = q + 3->c and q.add[c].add[b] = q.add[c]",
        "q.setAt[1, c] = 0->a + 1->c + 2->a and q.insert[1, c] = 0->a + 1->c + 2->b + 3->a",
        "q.delete[1] = 0->a + 1->a and q.subseq[1, 2] = q.rest",
        "q.append[q.rest] = q + 3->b and (q - q).append[q] = q",
    ],
    "ordering": [
        "a + b + c = T and c.prev = b and nexts[a] = b + c and prevs[c] = a + b",
        "lt[a, b] and lte[a, a] and gt[c, a] and gte[c, c] and not lt[a, a] and not gte[a, b]",
        "smaller[b, c] = b and larger[b, c] = c and min[b + c] = b and max[a + b] = b",
    ],
    "boolean": [
        "isTrue[True] and isFalse[False] and not isTrue[False] and Not[True] = False",
        "And[True, False] = False and Or[True, False] = True and Xor[True, True] = False",
        "And[True, True] = True and Nand[True, False] = True and Nor[True, False] = False",
    ],
    "natural": [
        "n/inc[Zero] = One and no n/dec[Zero] and n/add[One, One] = Two and no n/sub[One, Two]",
        "n/mul[Two, Two] = n/max[Natural] and n/div[Two, One] = Two and no n/div[One, Two]",
        "n/lt[Zero, One] and n/lte[One, One] and n/gt[Two, One] and not n/gte[One, Two]",
    ],
    "relation": [
        "dom[r] = a + b and ran[r] = b + c and total[r, a + b] and not total[r, E]",
        "functional[r, E] and not function[r, E] and injective[r, E] and not surjective[r, E]",
        "bijection[r, a + b, b + c] and irreflexive[r] and antisymmetric[r] and acyclic[r, E]",
        "not transitive[r] and not symmetric[r] and not complete[r, E] and not reflexive[r, E]",
        "totalOrder[E <: *r, E] and equivalence[E->E, E] and not partialOrder[E->E, E]",
    ],
    "graph": [
        "weaklyConnected[r] and not stronglyConnected[r] and rootedAt[r, a] and noSelfLoops[r]",
        "ring[r + c->a] and not ring[r] and undirected[r + ~r] and not dag[r + c->a]",
        "tree[r] and treeRootedAt[r, a] and forest[a->b] and not tree[a->b] and not forest[^r]",
        "roots[r] = a and leaves[r] = c and innerNodes[r] = a + b",
    ],
    "ternary": [
        "dom[t] = a and mid[t] = b and ran[t] = c",
        "select12[t] = a->b and select13[t] = a->c and select23[t] = b->c",
        "flip12[t] = b->a->c and flip13[t] = c->b->a and flip23[t] = a->c->b",
    ],
    "seqrel": [
        "sq/isSeq[q] and not sq/isSeq[j->a] and sq/last[q] = b and sq/afterLastIdx[q] = k",
        "sq/rest[q] = i->b and sq/butlast[q] = i->a and sq/add[q, a] = q + k->a",
        "sq/insert[q, i, b] = i->b + j->a + k->b and sq/delete[q, i] = i->b",
        "sq/append[q, q] = q + k->a and sq/subseq[q, j, j] = i->b",
    ],
    "sequence": [
        "sq/add[A, b, AB] and sq/rest[AB, B] and sq/append[A, B, AB] and not sq/append[B, A, AB]",
        "sq/insert[B, i, a, AB] and sq/setAt[A, i, b, B] and sq/subseq[AB, B, j, j]",
        "startsWith[AB, A] and not startsWith[AB, B] and noDuplicates and not allExist",
    ],
    "time": [
        "then[tick, tick, first, last] and not then[tick, tick, first, first]",
        "while[early, tick, first, last] and not while1[early, tick, first, last]",
        "while9[early, tick, first, last] and (Time -> Time in dynamicSet[Time])",
    ],
}


@pytest.mark.parametrize("name", CLAIMS)
def test_values(name):
    model, scope = alloy_kernel.parse(PRELUDES[name][0]), PRELUDES[name][1]
    instance = model.solve(f"run {{}} for {scope}").instance
    for claim in CLAIMS[name]:
        assert instance.eval(claim) is True, claim
        assert model.solve(f"check {{ {claim} }} for {scope}").outcome == "unsat", claim


@pytest.mark.parametrize("name", CLAIMS)
def test_each_public_name_has_a_comment(name):
    path = Path(alloy_kernel.__file__).parent / "semantics" / "util" / f"{name}.als"
    lines = path.read_text().splitlines()
    declared = [n for n, line in enumerate(lines) if line.startswith(("fun ", "pred ", "let "))]
    assert declared and all(lines[n - 1].startswith("// ") for n in declared)
