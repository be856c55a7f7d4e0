"""A verdict is that of the cells on the screen, or says on its first line that it is not."""

from itertools import count

import pytest
from support.agreement import seeds
from support.notebooks import Cells, write_notebook
from support.random_cells import QUESTIONS, random_declaration

from alloy_kernel.commands.batch.plan import plan
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.widgets.heading import TONE_COLOURS
from alloy_kernel.widgets.show import PICTURE_MIME, mime_bundle

DIFFERS = "Not the module on screen: "
CHECK = "check { lone A }"


class Page:
    """A notebook as the Lab extension reports it: cells by id, in their order."""

    def __init__(self, folder, **cells):
        self.folder, self.cells = folder, cells
        self.restart()

    def restart(self):
        self.kernel = Cells(self.folder)

    def run(self, *ids):
        replies = [self.kernel.run(self.cells[each], each, existing=self.cells) for each in ids]
        return replies[-1] if replies else None

    def run_all(self):
        return self.run(*self.cells)

    def insert(self, place, cell, text):
        items = list(self.cells.items())
        self.cells = dict([*items[:place], (cell, text), *items[place:]])

    def first_line(self, cell="ask"):
        return self.run(cell).outputs[0].partition("\n")[0]

    def click(self, reply):
        return self.run(*reply.shown[0].standing.for_page["run"])


class History(Page):
    def __init__(self, folder, random):
        base = "sig A { f: set B } sig B {} pred p { no B }"
        super().__init__(folder, base=base, ask=random.choice(QUESTIONS))
        self.random, self.ids, self.removed = random, map(str, count()), []
        self.run("base")

    def text(self):
        magics = ["%forget F", "%options ints=wrap", "%options ints=exact", "%load more.als", "A"]
        if self.random.random() < 0.25:
            return self.random.choice([*magics, f"%reset\n{self.cells['base']}"])
        return random_declaration(self.random)[1]

    def step(self):
        random, own = self.random, [each for each in self.cells if each not in ("base", "ask")]
        cell, place = random.choice(own or [None]), random.randint(1, len(self.cells))
        match random.choice(["add", "add", "edit", "run", "run", "cut", "undo", "paste", "other"]):
            case "add":
                self.insert(place, cell := next(self.ids), self.text())
                self.run(*[cell][: random.random() < 0.7])
            case "edit" if cell:
                self.cells[cell] = self.text()
            case "run" if cell:
                self.run(cell)
            case "cut" if cell:
                self.removed.append((cell, self.cells.pop(cell)))
            case "undo" if self.removed:
                self.insert(place, *self.removed.pop())
            case "paste" if self.removed:
                self.insert(place, next(self.ids), self.removed[-1][1])
            case _:
                random.choice([self.reload, self.restart_early, self.second_tab, self.save_file])()

    def reload(self):
        """A notebook in an old format gets new ids each time that it is opened."""
        kept = ("base", "ask")
        self.cells = {c if c in kept else next(self.ids): t for c, t in self.cells.items()}

    def restart_early(self):
        self.restart()
        self.run(*list(self.cells)[: self.random.randint(1, len(self.cells))])

    def second_tab(self):
        other = {"base": self.cells["base"], (cell := next(self.ids)): self.text()}
        self.kernel.run(other[cell], cell, existing=other)

    def save_file(self):
        (self.folder / "more.als").write_text(
            f"fact {{ {self.random.choice(['no B', 'some A'])} }}"
        )

    def replayed(self):
        """What `exec` says of the question."""
        path = write_notebook(self.folder / "screen.ipynb", *self.cells.values())
        jobs = [task for task in plan(path, [], None).tasks if isinstance(task, Job)]
        return (jobs[-1].solve().outcome, jobs[-1].settings.ints) if jobs else None


def test_random_histories(tmp_path):
    told = []
    for random in seeds(40):
        history = History(tmp_path, random)
        history.save_file()
        for _ in range(14):
            history.step()
            reply = history.run("ask")
            if not reply.shown:
                continue
            told.append(reply.outputs[0].startswith(DIFFERS))
            if told[-1] and random.random() < 0.3:
                reply = history.click(reply) or reply
                # Running cells mends neither a setting that no cell makes, nor their order.
                is_beyond_a_click = "`ints=" in reply.text or "from below this cell\n" in reply.text
                assert not reply.shown or is_beyond_a_click or DIFFERS not in reply.text
            if reply.shown and not reply.outputs[0].startswith(DIFFERS):
                result = reply.shown[0].stepper.result
                outcome, ints = history.replayed()
                assert result.outcome == outcome, history.cells
                assert result.scopes.ints == ints or "Also in force" in reply.text, history.cells
        history.restart()
        assert DIFFERS not in history.run_all().text, history.cells
    assert 0.2 < sum(told) / len(told) < 0.8


@pytest.fixture
def page(tmp_path):
    page = Page(tmp_path, sig="sig A {}", fact="fact { lone A }", ask=CHECK)
    assert page.run_all().outcomes == ["unsat"]
    return page


def test_an_edit_that_was_not_run_is_named_and_is_not_green(page):
    page.cells["fact"] = "fact { some A }"
    reply = page.run("ask")
    assert reply.outputs[0].startswith(f"{DIFFERS}cell 2 has changed since it ran\nNo counter")
    bundle = mime_bundle(reply.shown[0], live=False)
    assert TONE_COLOURS["good"] not in bundle["text/html"]
    assert bundle[PICTURE_MIME]["run"] == ["fact", "ask"]
    assert page.click(reply).outcomes == ["sat"]


def test_a_comment_is_no_difference(page):
    page.cells["fact"] = "// At most one.\nfact {\n  lone A\n}"
    assert page.first_line().startswith("No counterexample")


def test_a_fact_that_is_commented_out_is_a_difference(page):
    page.cells["fact"] = "// fact { lone A }"
    assert page.first_line() == f"{DIFFERS}a nameless fact of cell 2 is still in force"


def test_an_undone_deletion_is_named(page):
    text = page.cells.pop("fact")
    assert page.run("ask").outcomes == ["sat"]
    page.insert(1, "fact", text)
    assert page.first_line() == f"{DIFFERS}the cell `fact {{ lone A }}` has not been run"


def test_a_cell_below_counts_once_it_has_run(page):
    page.insert(3, "late", "fact { some A }")
    assert page.first_line().startswith("No counterexample")
    page.run("late")
    reply = page.run("ask")
    assert reply.outcomes == ["unsat"]
    assert "Also in force, from below this cell: cell 5." in reply.text
    page.cells["late"] = "fact { no A }"
    assert page.first_line() == f"{DIFFERS}cell 5 has changed since it ran"


@pytest.mark.parametrize(
    ("ask", "late"),
    [
        (CHECK, "fact { lone A }"),
        ("check { all i: Int | plus[i, 1] <= 7 } for 4 Int", "%options ints=wrap"),
        ("%states { no P } { P in P' } { lone P }", "fact { lone A }"),
        ("%%check\nlone A", "fact { lone A }"),
        ("%%scratch\npred few { lone A } check { few }", "fact { lone A }"),
    ],
)
def test_a_pass_that_needs_a_cell_below_is_not_green(tmp_path, ask, late):
    page = Page(tmp_path, sig="sig A {} var sig P in A {}", ask=ask, late=late)
    page.run_all()
    reply = page.run("ask")
    assert reply.outputs[0].startswith(f"{DIFFERS}this verdict needs cell 3, from below this cell")
    assert TONE_COLOURS["good"] not in mime_bundle(reply.shown[0], live=False)["text/html"]
    assert len(reply.shown[0].standing.for_page["basis"]["below"]) == 1


@pytest.mark.parametrize(
    ("above", "ask", "late", "verb"),
    [
        (
            "abstract sig A {} one sig X extends A {}",
            "check { all disj a, b: A | a != b }",
            "one sig Y extends A {}",
            "needs",
        ),
        ("sig A {} pred q { some B }", CHECK, "sig B {} fact { lone A }", "may need"),
        ("one sig A {}", f"%deepen {CHECK}", "one sig B {}", "may need"),
    ],
    ids=["vacuous without it", "broken without it", "not solved again"],
)
def test_a_pass_that_is_not_shown_to_hold_from_the_top(tmp_path, above, ask, late, verb):
    page = Page(tmp_path, above=above, ask=ask, late=late)
    page.run_all()
    assert f"{DIFFERS}this verdict {verb} cell 3" in page.run("ask").text


def test_a_loaded_command_that_has_changed_is_named(tmp_path):
    (tmp_path / "m.als").write_text("sig A {} fact { lone A } check c { lone A }")
    page = Page(tmp_path, load="%load m.als", ask="%exec c")
    assert page.run_all().outcomes == ["unsat"]
    (tmp_path / "m.als").write_text("sig A {} fact { lone A } check c { no A }")
    reply = page.run("ask")
    assert reply.outputs[0].startswith(f"{DIFFERS}m.als has changed since it was loaded")
    assert page.click(reply).outcomes == ["sat"]


def test_a_forgotten_cell_is_no_difference(tmp_path):
    page = Page(tmp_path, sig="sig A {}", fact="fact { no A }", drop="%forget cell 2", ask=CHECK)
    assert page.run_all().outputs[0].startswith("Counterexample found")


def test_other_arithmetic_outdates_a_pass(tmp_path):
    cells = Cells(tmp_path)
    cells.run("%options ints=wrap", "options")
    standing = cells.run("check { plus[7, 1] < 0 }", "ask").shown[0].standing
    cells.run("%options ints=wrap", "options")
    assert not cells.notebook.is_out_of_date(standing)
    cells.run("%options ints=exact", "options")
    assert cells.notebook.is_out_of_date(standing)


def test_a_definition_below_that_hides_one_above_is_named(tmp_path):
    page = Page(tmp_path, old="sig A {} pred p { some A }", ask="check { p }", new="pred p {}")
    page.run_all()
    reply = page.run("ask")
    assert reply.outputs[0].startswith(f"{DIFFERS}pred p of cell 1 is left out")
    assert page.click(reply).outcomes == ["sat"]


def test_a_consoles_fact_is_named(page):
    page.kernel.run("fact { some A }")
    assert page.first_line() == f"{DIFFERS}cell 4 is in force, but is not in this notebook"


def test_reachable_states_are_compared_too(tmp_path):
    states = "%states { no P } { P in P' } { lone P }"
    page = Page(tmp_path, sig="sig A {} var sig P in A {}", fact="fact { lone A }", ask=states)
    assert page.run_all().outcomes == ["unsat"]
    page.cells["fact"] = "fact { some A }"
    reply = page.run("ask")
    assert reply.text.startswith(DIFFERS)
    assert TONE_COLOURS["good"] not in mime_bundle(reply.shown[0], live=False)["text/html"]


def test_with_no_screen_to_compare_a_verdict_lists_its_facts(tmp_path):
    cells = Cells(tmp_path)
    cells.run("sig A {}\nfact few { lone A }", "one")
    reply = cells.run(CHECK, "two")
    assert reply.text.endswith("Facts in force:\n  cell 1: fact few { lone A }")
    assert "<small>  cell 1: fact few" in mime_bundle(reply.shown[0], live=False)["text/html"]


def test_an_expression_reads_the_picture_last_touched(tmp_path):
    cells = Cells(tmp_path)
    first = cells.run("sig A {}\npair: run { #A = 2 }", "first").shown[0].stepper
    last = cells.run("run { one A }", "last").shown[0].stepper
    assert cells.run("#A", "ask").text == "1"
    first.touch()
    reply = cells.run("#A", "ask")
    assert reply.outputs == [
        "2",
        "That is instance 1 of `run pair`, in cell 1: the picture last touched.",
    ]
    last.touch()
    assert cells.run("#A", "ask").outputs[1].startswith("That is instance 1 of `run$")
