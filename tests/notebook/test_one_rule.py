"""After any history of edits, a verdict is that of the saved file, and of the cells' last texts."""

import random

import pytest
from support.notebooks import Cells
from support.random_cells import QUESTIONS, random_declaration

import alloy_kernel
from alloy_kernel.cli import main

CELLS = "stuvw"


class History:
    """Edits a notebook at random, and keeps its own plain account of what each cell says."""

    def __init__(self, folder, seed):
        self.chance = random.Random(seed)
        self.cells = Cells(folder)
        self.said = {}  # in the order in which the cells last ran
        base = {"sig A": "sig A { f: set B }", "sig B": "sig B {}", "pred p": "pred p { no B }"}
        self.write("base", list(base.items()))

    def write(self, cell, declarations, text=None):
        self.cells.run("\n".join(each for _, each in declarations) if text is None else text, cell)
        self.said.pop(cell, None)
        self.said[cell] = declarations

    def edit(self):
        cell, kind = self.chance.choice(CELLS), self.chance.random()
        if kind < 0.6:
            drawn = [random_declaration(self.chance) for _ in range(self.chance.randint(1, 3))]
            self.write(cell, list({name or text: (name, text) for name, text in drawn}.values()))
        elif kind < 0.7:
            self.write(cell, [], self.chance.choice(["", "A", "chek", "%%scratch\nfact { no A }"]))
        elif kind < 0.8:
            self.cells.run("", "other", deleted=[cell])
            self.said.pop(cell, None)
        elif kind < 0.9:
            self.cells.run("", "other", existing=["base", *CELLS])
            self.cells.run("", "other", existing=["base", *set(CELLS) - {cell}])
            self.said.pop(cell, None)
        elif not self.cells.notebook.workspace.module.assemble().troubles:
            self.cells.run("%forget F", "other")
            for declarations in self.said.values():
                declarations[:] = [each for each in declarations if each[0] != "fact F"]

    def module(self):
        every = [each for declarations in self.said.values() for each in declarations]
        return "\n".join({name or index: text for index, (name, text) in enumerate(every)}.values())


@pytest.mark.parametrize("seed", range(12))
def test_a_verdict_is_about_the_cells_as_they_last_ran(tmp_path, seed, capsys):
    history, saved = History(tmp_path, seed), tmp_path / "saved.als"
    for _ in range(15):
        history.edit()
        question = history.chance.choice(QUESTIONS)
        reply = history.cells.run(f"%options explain=off\n{question}", "question")
        try:
            outcome = alloy_kernel.parse(history.module()).solve(question).outcome
        except alloy_kernel.AlloyError:
            assert reply.error.startswith("No command can run")
            continue
        assert reply.outcomes == [outcome]
        history.cells.run("%save saved.als", "other")
        assert main(["exec", str(saved)]) == {"sat": 0, "unsat": 1}[outcome]


def test_a_command_that_names_meta_signatures_adds_their_atoms_for_all(tmp_path):
    cells = Cells(tmp_path)
    plain = "check { univ = A + Int + String }"
    cells.run("sig A { f: set A }", "sig")
    assert cells.run(plain, "plain").text.startswith("No counterexample found")
    cells.run("check { A$.value = A }", "meta")
    assert cells.run(plain, "plain").text.startswith("Counterexample found")
    cells.run("%save saved.als", "save")
    saved = alloy_kernel.load(tmp_path / "saved.als")
    assert saved.solve(plain).outcome == "sat"
    assert cells.run(plain, "plain", deleted=["meta"]).text.startswith("No counterexample found")
