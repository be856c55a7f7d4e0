"""Each thing that the lessons ask a reader to try, done as written. Clicks are in `CLICKS`."""

import re

import pytest
from support.course import LESSONS, TUTORIALS, prose, read, solutions
from support.invitations import invitation, invitations, inviting_sentences
from support.java import Compiled, needs_java
from support.lesson_clicks import CLICKS

ANSWERS = {each.exercise: each.answer for each in solutions()}
TRIED = [(lesson, quote) for lesson, quote, _ in CLICKS]

# These sound like requests. The lesson's own cells do them, or they are advice for another day.
NOTHING_TO_TRY = {
    "01-map-and-null.ipynb": [
        "Run each cell",
        "Do the two entries",
        "Write a formula under",
        "Write `containsValue`",
        "Write `remove`",
    ],
    "02-tables-and-joins.ipynb": ["Put the atom on the *right*", "make sure that the awkward"],
    "03-followers.ipynb": ["Change the thing that is wrong"],
    "06-linked-structures.ipynb": ["Add a fourth guard"],
    "07-integers-and-scopes.ipynb": ["Leave room", "take the constant out", "Write `exactly`"],
    "09-lost-update.ipynb": ["`copy.add(me)` touches"],
    "10-pluscal.ipynb": ["Use PlusCal when"],
    "12-python-and-ci.ipynb": [
        "Open a new notebook",
        "Write the worry",
        "Declare only the nouns",
        "Leave out names",
        "Add a fact only where",
        "Raise the scope.",
        "Put the bug back",
        "Write your formula",
    ],
    "14-proofs-and-fairness.ipynb": ["Give it the start"],
}


class Reader:
    """Has run a lesson down to a sentence."""

    def __init__(self, kernel_named, place):
        notebook = read(place.page)
        self.kernel = kernel_named(notebook.metadata.kernelspec.name)
        self.cells = [each for each in notebook.cells[: place.cell] if each.cell_type == "code"]
        for cell in self.cells:
            assert self.kernel.run(cell.source, cell.id).error is None

    def run(self, text):
        reply = self.kernel.run(text, "the reader's own")
        assert reply.error is None
        return reply

    def edit(self, old, new, cell=None):
        """Changes a cell, by default the one above the sentence, and runs it."""
        cell = cell or self.cells[-1]
        assert cell.source.count(old) == 1
        return self.kernel.run(cell.source.replace(old, new), cell.id)


def tries(lesson, *quotes):
    TRIED.extend((lesson, quote) for quote in quotes)
    return pytest.mark.parametrize("reader", [(lesson, quotes[0])], ids=[lesson[:2]], indirect=True)


@pytest.fixture
def reader(request, kernel_named):
    return Reader(kernel_named, invitation(*request.param))


def test_each_request_in_a_lesson_is_tried():
    quoted = TRIED + [(page, each) for page, quotes in NOTHING_TO_TRY.items() for each in quotes]
    covered = {invitation(*each) for each in quoted}
    assert [each for lesson in LESSONS for each in invitations(lesson) if each not in covered] == []


@pytest.mark.parametrize(
    "sentence",
    ["Try a scope of 9.", "Now swap the lines.", "If you like, delete the fact.", "(Add a guard.)"],
)
def test_a_new_request_is_noticed(sentence):
    assert inviting_sentences(f"The check passes. {sentence} It fails.") == [sentence]


@tries("01-map-and-null.ipynb", "If you ran the last of those cells again")
def test_a_later_fact_holds_for_an_earlier_cell(reader):
    earlier = next(each for each in reader.cells if each.source.startswith("run twoEntries"))
    reply = reader.kernel.run(earlier.source, earlier.id)
    assert reply.outcomes == ["unsat"]
    assert "expect 1" in reply.error


@tries("01-map-and-null.ipynb", "run `%hint` in a new cell", "Run it again")
def test_a_hint_and_then_another(reader):
    reader.kernel.run("%%exercise holdsNoNull\nall e: m.entries | no e.value", "the answer")
    first, second = reader.run("%hint").text, reader.run("%hint").text
    assert "e.value" in first
    assert second != first


@tries("04-sweater-shop.ipynb", "declare your `refund`", "Then remove its guard")
def test_a_refund_keeps_the_shop_healthy_only_with_its_guard(reader):
    text = f"""pred refund[old: Shop, o: Order, new: Shop] {{ {ANSWERS["refund"]} }}
    check {{ all a, b: Shop, o: Order | healthy[a] and refund[a, o, b] implies healthy[b] }}"""
    assert reader.run(text).outcomes == ["unsat"]
    assert reader.run(text.replace("o in old.paid", "")).outcomes == ["sat"]


@tries("06-linked-structures.ipynb", "Press **Next**")
def test_next_leads_to_a_longer_cycle(reader):
    longer = "some f: Folder | f in f.^parent and f.parent != f"
    assert any(reader.run("%next") and reader.run(longer).text.startswith("true") for _ in range(4))


@tries("10-pluscal.ipynb", "Change `N` to 3 and then 4")
def test_more_workers_have_more_states(reader):
    replies = [reader.edit("N=2", f"N={count}") for count in (2, 3, 4)]
    assert [each.outcomes for each in replies] == [["unsat"]] * 3
    two, three, four = (int(re.search(r"(\d+) distinct", each.text)[1]) for each in replies)
    assert two < three < four


@tries("10-pluscal.ipynb", "put a label of its own")
def test_a_home_made_lock_fails(reader):
    reply = reader.edit("owner := self", "take: owner := self")
    assert "`AllCounted` is violated" in reply.text
    assert "expect 0" in reply.error


@tries("10-pluscal.ipynb", "Remove the `fair` from the server")
def test_a_server_that_is_not_fair_leaves_a_job_waiting(reader):
    assert "`Drains` is violated" in reader.edit("fair process (Server", "process (Server").text


@tries("10-pluscal.ipynb", "Add `--show` to the first line")
def test_show_at_the_end_of_the_first_line(reader):
    for cell in [each for each in reader.cells if each.source.startswith("%%pluscal")]:
        line = cell.source.splitlines()[0]
        reply = reader.edit(line, f"{line} --show", cell)
        assert reply.error is None
        assert "pred init" in reply.text
        assert "pred step" in reply.text


@tries("10-pluscal.ipynb", "Afterwards, declare the signatures")
def test_ordered_locks_rule_out_a_deadlock(reader):
    (signatures,) = blocks("text", "10-pluscal.ipynb")
    claim = f"({ANSWERS['locksInOrder']}) implies not ({ANSWERS['deadlocked']})"
    assert reader.run(f"{signatures}check {{ {claim} }}").outcomes == ["unsat"]


@tries("12-python-and-ci.ipynb", "Raise the scope to get more")
def test_a_larger_scope_gives_more_rows(reader):
    reply = reader.edit("exactly 2 Dev", "exactly 3 Dev")
    assert len(re.findall(r"(true|false)$", reply.text, re.M)) > 8


@tries("12-python-and-ci.ipynb", "Afterwards, `%%check`")
def test_the_rule_for_pairs_is_the_auditors_rule(reader):
    auditors = "all c: pr.commits | some pr.approvers - c.author"
    claim = f"all pr: PullRequest | ({ANSWERS['pairsMayMerge']}) iff ({auditors})"
    assert reader.run(f"%%check\n{claim}").outcomes == ["unsat"]


@tries("13-testing-a-model.ipynb", "Press **Next**")
def test_one_way_to_fill_in_the_backups_is_in_the_primarys_rack(reader):
    worry = "one holds.(copies[Shard])"
    answers = [reader.run(worry).text]
    answers += [reader.run("%next") and reader.run(worry).text for _ in range(2)]
    assert any(each.startswith("true") for each in answers)


@tries("13-testing-a-model.ipynb", "Change `users -> cedar`")
def test_a_backup_beside_its_primary_is_refused(reader):
    text = reader.edit("users -> cedar", "users -> birch").text
    assert "It breaks 1 rule:\n  fact `backupsAreElsewhere`" in text
    assert "false for `s`: {users}" in text


@tries("14-proofs-and-fairness.ipynb", "Remove `timePasses and`")
def test_strong_fairness_is_not_enough_if_time_may_stop(reader):
    assert reader.edit("timePasses and", "").outcomes == ["sat"]


@needs_java
@tries("15-tests-and-logs.ipynb", "in a project with JUnit 5")
def test_junit_fails_as_the_lesson_shows_until_its_fix_is_made(reader, tmp_path):
    def report():
        folders = reader.kernel.folder / "java", reader.kernel.folder / "java-tests"
        return Compiled(tmp_path, *folders).test("shop.OrdersTest")

    *_, fix = blocks("java")
    (shown,) = blocks("text")
    assert any(shown in each for each in report().failures)
    code, start = reader.kernel.folder / "java/Orders.java", "void cancel(String order) {"
    code.write_text(code.read_text().replace(start, start + fix))
    assert report().is_green


@tries("15-tests-and-logs.ipynb", "Delete line 5")
def test_tuesday_is_in_order_without_its_fifth_line(reader):
    log = reader.kernel.folder / "logs/tuesday.jsonl"
    lines = log.read_text().splitlines(keepends=True)
    log.write_text("".join(lines[:4] + lines[5:]))
    assert reader.run("%replay logs/tuesday.jsonl").outcomes == ["sat"]


def test_the_lesson_on_junit_quotes_its_files():
    code, driver, _ = ("".join(each.split()) for each in blocks("java"))
    assert code in "".join((TUTORIALS / "java/Orders.java").read_text().split())
    assert driver in "".join((TUTORIALS / "java/OrdersTest.java").read_text().split())
    assert blocks("json") == [(TUTORIALS / "logs/monday.jsonl").read_text()]


def blocks(language, lesson="15-tests-and-logs.ipynb"):
    return re.findall(rf"```{language}\n(.*?)```", prose(read(lesson)), re.S)
