"""A notebook with every kind of output, whose text has what LaTeX and Markdown would misread."""

import nbformat
from nbclient import NotebookClient

AWKWARD = r"a_b $x$ 5% \\input #&{}~^ -- → ∀ é"
SHEET = """sig Node { next: lone Node }
/** No node is its own next. */
pred tidy { no iden & next }
run tidy for 3
"""
COUNTER = """--algorithm Count {
  variables the_total = 0;
  { one: the_total := 1; two: assert the_total \\in {0}; }
}"""
# Each cell, how its last output starts, and whether it has a picture.
CELLS = [
    (f'sig My_Sig {{ s: String, to: lone My_Sig }}\nfact {{ My_Sig.s in "{AWKWARD}" }}', "", False),
    ("check no_loop { all a: My_Sig | a.to != a }", "Counterexample found", True),
    ("run { #My_Sig = 2 and some to }", "Instance found", True),
    ("check { all a: My_Sig | lone a.to }", "No counterexample found", False),
    ("%%scratch\nfact { some none }\ncheck { no My_Sig }", "Not a pass", False),
    ("%%scratch\nfact { no My_Sig }\nrun { some My_Sig }", "No instance found", False),
    ("%metamodel", "My_Sig {", True),
    (
        "%reset\none sig Fuse {}\nvar sig Blown in Fuse {}\npred init { no Blown }\n"
        "pred step { some Blown' }\npred whole { no Blown }",
        "",
        False,
    ),
    ("check { init implies always whole }", "Counterexample found", True),
    ("%states init step whole", "Counterexample found", True),
    (f"%%pluscal\n{COUNTER}", "Counterexample found", True),
    ("%options states=1\n%states init step", "Undecided", True),
    ("%%exercise tidy\nno next", "Your answer is too strong", True),
    ("%%exercise tidy\nall n: Node | n.next != n", "Exercise tidy: correct", False),
]


def executed(folder):
    """As `nbconvert --execute` leaves it."""
    (folder / "exercises.als").write_text(SHEET, "utf-8")
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(c[0]) for c in CELLS])
    resources = {"metadata": {"path": folder}}
    return NotebookClient(notebook, kernel_name="alloy", timeout=120, resources=resources).execute()
