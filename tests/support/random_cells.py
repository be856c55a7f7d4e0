"""Declarations and questions for random notebooks."""

FORMULAS = ["no A", "some A", "lone A", "some B", "no B", "#A = #B", "p", "not p", "some A.f"]
QUESTIONS = ["run { some A }", "run { no A }", "run { some B }", "run { not p }", "run { #A > 1 }"]


def random_declaration(chance):
    """Its kind and name, if it has one, and its text."""
    formula = chance.choice(FORMULAS)
    return chance.choice(
        [
            (None, f"fact {{ {formula} }}"),
            ("fact F", f"fact F {{ {formula} }}"),
            ("fact G", f"fact G {{ {formula} }}"),
            ("pred p", f"pred p {{ {chance.choice(FORMULAS[:6])} }}"),
            ("sig A", chance.choice(["sig A { f: set B }", "one sig A { f: B }", "sig A {}"])),
            ("sig B", chance.choice(["sig B {}", "lone sig B {}", "sig B {} { some A }"])),
        ]
    )
