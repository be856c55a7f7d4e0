"""Models small enough for brute force, each with a scope and the vocabulary for a `Writer`."""

GRAPH = {"names": {1: ["A", "S"], 2: ["r"]}}
SETTINGS = {
    "static": ("sig A { r: lone A } sig S in A {} fact { lone S }", "for 3", GRAPH),
    "ordered": ("open util/ordering[A] sig A { r: lone A } sig S in A {}", "for 2", GRAPH),
    "temporal": (
        "sig A {} var sig P in A {}",
        "for 2 but 1 Int, 3 steps",
        {"names": {1: ["A", "P", "P"]}, "time": True},
    ),
    "integers": (
        "sig A { n: lone Int }",
        "for 2 but 2 Int",
        {"names": {1: ["A", "n.Int"]}, "integers": ("(A.n)",)},
    ),
}
