from dataclasses import replace

from support.traces import module_of, rows, trace_of

from alloy_kernel.instances.shape import shape_of
from alloy_kernel.instances.trace import Witness

MODEL = "sig A { n: set Int + String } var sig On in A {}"
TWO = {"A": "A$0 A$1"}


def shapes(*lassos):
    module = module_of(MODEL)
    return [shape_of(trace_of(module, *states, loop=loop)) for *states, loop in lassos]


def on(atoms):
    return TWO | {"On": atoms}


def test_atoms_are_renamed_but_integers_and_strings_are_not():
    values = ["A$0->1", "A$1->1", "A$0->2", 'A$0->"a"', 'A$0->"b"']
    first, renamed, *others = shapes(*[(TWO | {"n": each}, 0) for each in values])
    assert first == renamed
    assert len({first, *others}) == 4


def test_lassos_with_one_unrolling_have_one_shape():
    a, b = on("A$0"), on("")
    assert len(set(shapes((a, b, 0), (a, b, a, 1), (a, b, a, b, 0), (a, b, a, b, a, 3)))) == 1
    assert len(set(shapes((a, b, 0), (a, b, 1), (b, a, 0), (a, a, b, 0)))) == 4


def test_one_renaming_must_serve_every_state():
    a, b = on("A$0"), on("A$1")
    moves, moves_renamed, stays = shapes((a, b, 1), (b, a, 1), (a, a, 1))
    assert moves == moves_renamed != stays


def test_witnesses_are_no_part_of_a_shape():
    trace = trace_of(MODEL, TWO)
    witness = Witness("$x", trace.module.sigs[0].this, rows("A$0"))
    assert shape_of(replace(trace, witnesses=(witness,))) == shape_of(trace)
