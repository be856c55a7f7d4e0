"""What `grade` makes of a class's files, as students and course sites really hand them in."""

import io
import json
import os
import zipfile

import pytest
from support.notebooks import Cells, write_notebook

from alloy_kernel.cli import main
from alloy_kernel.commands.grade import hand_ins
from alloy_kernel.commands.grade.marking import grade

SHEET = "sig U { f: set U }\npred p { no iden & f }\nrun p"
NOON = 1_740_830_400


def notebook(answer, ran=None):
    metadata = {"execution": {"iopub.execute_input": ran}} if ran else {}
    cell = {"cell_type": "code", "metadata": metadata, "source": f"%%exercise p\n{answer}"}
    return json.dumps({"cells": [cell]}).encode()


RIGHT, WRONG = notebook("no iden & f"), notebook("no f")


def zipped(members, method=zipfile.ZIP_DEFLATED, hours=None):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in members.items():
            info = zipfile.ZipInfo(name, (2025, 3, 1, (hours or {}).get(name, 12), 0, 0))
            archive.writestr(info, data, method)
    return buffer.getvalue()


@pytest.fixture
def marks(tmp_path):
    """Each student's mark and notes. Files are equally old, unless `later` gives seconds."""
    (tmp_path / "exercises.als").write_text(SHEET)

    def run(handed, given="class", later=None):
        for name, data in handed.items():
            path = tmp_path / "class" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(data)
            os.utime(path, (NOON, NOON + (later or {}).get(name, 0)))
        before = sorted(tmp_path.rglob("*"))
        _, *rows = grade(tmp_path / given, [tmp_path / "exercises.als"], 60)
        assert sorted(tmp_path.rglob("*")) == before
        assert len({row[0] for row in rows}) == len(rows)
        return {name: (mark, notes) for name, _, mark, notes in rows}

    return run


@pytest.mark.parametrize("place", ["folder", "zip", "top"])
@pytest.mark.parametrize(
    "copy", ["ann (1)", "ann-Copy1", "ann copy", "ann copy 2", "ann - Copy (2)", "Copy of ann"]
)
def test_the_copy_is_newer_where_nothing_else_tells(marks, place, copy):
    own = {"ann.ipynb": WRONG, f"{copy}.ipynb": RIGHT}
    handed = {
        "folder": {f"ann/{name}": data for name, data in own.items()},
        "zip": {"ann.zip": zipped(own)},
        "top": own,
    }
    ((student, (mark, notes)),) = marks(handed[place]).items()
    assert (student, mark) == ("ann", "correct")
    assert all(name in notes for name in own)


@pytest.mark.parametrize(
    ("handed", "later", "evidence"),
    [
        ({"a/w.ipynb": RIGHT, "a/w (1).ipynb": WRONG}, {"a/w.ipynb": 60}, "saved last"),
        ({"a/w.ipynb": WRONG, "a/w (1).ipynb": RIGHT}, {"a/w.ipynb": 1}, "copy number"),
        ({"a/w (9).ipynb": WRONG, "a/w (10).ipynb": RIGHT}, {}, "copy number"),
        ({"a/w.ipynb": WRONG, "a/w(1).ipynb": RIGHT}, {}, "copy number"),
        ({"a/final.ipynb": RIGHT, "a/old.ipynb": WRONG}, {"a/final.ipynb": 60}, "saved last"),
        ({"a/1.ipynb": WRONG, "a/2.ipynb": RIGHT}, {}, "last by name"),
        (
            {"a.zip": zipped({"w.ipynb": RIGHT, "w (1).ipynb": WRONG}, hours={"w.ipynb": 13})},
            {},
            "saved last",
        ),
        (
            {"a.zip": zipped({"w.ipynb": WRONG}), "a (1).zip": zipped({"w.ipynb": RIGHT})},
            {},
            "copy number",
        ),
        (
            {
                "a/w.ipynb": notebook("no iden & f", "2025-03-02T09:00:00.5Z"),
                "a/w (1).ipynb": notebook("no f", "2025-03-01T09:00:00.5Z"),
            },
            {"a/w (1).ipynb": 60},
            "run last",
        ),
        (
            {
                "W_a_attempt_2025-03-01-09-00-00_w (1).ipynb": WRONG,
                "W_a_attempt_2025-03-02-08-00-00_w.ipynb": RIGHT,
            },
            {},
            "latest attempt",
        ),
        (
            {
                "a_7_99999_w.ipynb": WRONG,
                "a_LATE_7_100000_w-1.ipynb": RIGHT,
                "b_8_77777_w.pdf": b"",
            },
            {},
            "uploaded last",
        ),
        ({"a/w.ipynb": RIGHT, "a/w (1).ipynb": notebook("")}, {}, "empty in a/w (1).ipynb"),
    ],
)
def test_the_newest_answer_counts_and_the_notes_say_why(marks, handed, later, evidence):
    (mark, notes), *_ = marks(handed, later=later).values()
    assert mark == "correct"
    assert evidence in notes


def test_copies_that_agree_need_no_note(marks):
    handed = {"a/w.ipynb": RIGHT, "a/w (1).ipynb": notebook("no iden&f // sure")}
    assert marks(handed) == {"a": ("correct", "")}


def test_blackboards_receipt_needs_no_note(marks):
    a, b = (f"W_{name}_attempt_2025-03-01-09-00-00" for name in "ab")
    rows = marks({f"{a}.txt": b"", f"{a}_w.ipynb": RIGHT, f"{b}.txt": b""})
    assert rows == {"a": ("correct", ""), "b": ("not tried", "There is no notebook.")}


def test_different_students_are_not_taken_for_copies(marks):
    names = ["Lee (1042)", "Lee (2077)", "cs_101_202409_ann", "cs_101_202409_bo", "w", "w(1)"]
    assert list(marks({f"{name}.ipynb": RIGHT for name in names})) == names


EXPORTS = {
    "Moodle": (
        "Zoë Lee_41_assignsubmission_file/w.ipynb",
        "Zoë Lee_42_assignsubmission_file_/w.zip",
        ["Zoë Lee_41", "Zoë Lee_42"],
    ),
    "Moodle, flat": (
        "Ann_41_assignsubmission_file_w.ipynb",
        "Bo_42_assignsubmission_file_w.zip",
        ["Ann_41", "Bo_42"],
    ),
    "Canvas": ("ann_41_880231_w.ipynb", "bo_LATE_42_880232_w.zip", ["ann_41", "bo_42"]),
    "Blackboard": (
        "Week 1_a_lee_attempt_2025-03-01-09-30-00_w.ipynb",
        "Week 1_b_lee_attempt_2025-03-01-09-31-00_w.zip",
        ["a_lee", "b_lee"],
    ),
    "Blackboard, no spaces": (
        "Week_1_alee_attempt_2025-03-01-09-30-00_w.ipynb",
        "Problem_Set_1_b_lee_attempt_2025-03-01-09-31-00_w.zip",
        ["alee", "b_lee"],
    ),
    "Classroom": ("Week 1/Ann - w.ipynb", "Week 1/Bo - w.zip", ["Ann - w", "Bo - w"]),
    "Windows": ("class\\ann\\w.ipynb", "class\\bo.ZIP", ["ann", "bo"]),
}


@pytest.mark.parametrize(
    ("site", "given"),
    [*((site, "class/all.zip") for site in EXPORTS), ("Moodle", "class"), ("Canvas", "class")],
)
def test_a_sites_zip_of_the_class(marks, site, given):
    plain, packed, names = EXPORTS[site]
    inner = {"w/": b"", "w/w.ipynb": WRONG, "w/.ipynb_checkpoints/z.ipynb": RIGHT}
    export = zipped({plain: RIGHT, packed: zipped(inner), "__MACOSX/._w.ipynb": b"\0"})
    top = {"Classroom": "Week 1", "Windows": "class"}.get(site)
    note = f"The zip's only folder, {top}, is taken for the class, not for one student." * bool(top)
    expected = dict(zip(names, [("correct", note), ("too strong", note)], strict=True))
    assert marks({"all.zip": export}, given) == expected


@pytest.mark.parametrize("name", ["ann.json", "ann.ipynb.json", "ann.ipynb.txt", "ann.IPYNB"])
def test_a_notebook_under_another_ending(marks, name):
    assert marks({name: RIGHT}) == {"ann": ("correct", "")}


def with_central_field(data, offset, value):
    """A zip of one file, with a field of that file's entry changed."""
    start = data.index(b"PK\x01\x02") + offset
    return data[:start] + value + data[start + len(value) :]


ONE = zipped({"w.ipynb": RIGHT})


@pytest.mark.parametrize(
    ("name", "data", "why"),
    [
        ("ann.als", b"sig U {}", "Only notebooks and zips are read, so not ann.als."),
        ("ann.pdf", b"%PDF", "so not ann.pdf."),
        ("ann.json", b"{}", "ann.json is not a notebook"),
        ("ann.zip", zipped({"w.als": b""}), "so not ann.zip/w.als."),
        ("ann.zip", zipped({}), "There is no notebook."),
        ("ann.zip", ONE[:-30], "it is no zip, or is damaged"),
        ("ann.zip", with_central_field(ONE, 8, b"\1"), "it needs a password"),
        ("ann.zip", with_central_field(ONE, 24, b"\5\0\0\0"), "its zip is damaged"),
        ("ann.zip", with_central_field(ONE, 24, b"\0\0\0\x7f"), "only 200 MB are unpacked"),
        ("ann.zip", zipped({"w.ipynb": RIGHT}, zipfile.ZIP_BZIP2), "another method"),
        ("ann.zip", zipped({"b.zip": zipped({"c.zip": zipped({"d.zip": ONE})})}), "only 3 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_read_gets_a_row_that_says_why(marks, name, data, why):
    rows = marks({name: data, "bo.ipynb": RIGHT})
    assert rows["bo"] == ("correct", "")
    assert rows["ann"][0] == "not tried"
    assert why in rows["ann"][1]


def test_no_damaged_byte_of_a_zip_costs_a_row(marks):
    handed = {f"{at}.zip": ONE[:at] + b"\xff" + ONE[at + 1 :] for at in range(len(ONE))}
    rows = marks(handed)
    assert len(rows) == len(ONE)
    assert all(mark == "correct" or notes for mark, notes in rows.values())


@pytest.mark.parametrize(
    ("limit", "most", "why"),
    [
        ("MOST_MEMBERS", 1, "a zip may hold only 1 files"),
        ("MOST_MEMBERS", 3, "a student's zips may hold only 3 files"),
        ("MOST_ZIP_BYTES", len(ONE), "a zip may have only"),
        ("MOST_UNPACKED_BYTES", 2 * len(ONE), "are unpacked for a student"),
    ],
)
def test_a_limit_is_for_each_student(marks, monkeypatch, limit, most, why):
    monkeypatch.setattr(hand_ins, limit, most)
    rows = marks({"ann.zip": zipped({"a.zip": ONE, "b.zip": ONE}), "bo.zip": ONE})
    assert why in rows["ann"][1]
    assert rows["bo"] == ("correct", "")


def test_the_teachers_own_files_get_no_row(tmp_path):
    (tmp_path / "exercises.als").write_text(SHEET)
    (tmp_path / "ann.ipynb").write_bytes(RIGHT)
    table = tmp_path / "marks.csv"
    for _ in range(2):
        assert main(["grade", str(tmp_path), "--exercises", str(tmp_path), "-o", str(table)]) == 0
        assert table.read_text("utf-8-sig").splitlines()[1:] == ["ann,1,correct,"]


def test_a_class_that_is_no_folder_and_no_zip_is_refused(tmp_path, capsys):
    (tmp_path / "exercises.als").write_text(SHEET)
    (tmp_path / "all.zip").write_bytes(ONE[:-30])
    assert main(["grade", str(tmp_path / "all.zip"), "--exercises", str(tmp_path)]) == 2
    assert "all.zip is not read, since it is no zip, or is damaged." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("rest", "mark"),
    [
        (" no iden & f", "correct"),
        ("\tno iden & f // sure\n", "correct"),
        (" all u: U |\n  u not in u.f", "correct"),
        (" no f\nno iden & f", "too strong"),
        (" -- to do\n", "not tried"),
    ],
)
def test_an_answer_may_start_on_the_magics_line(marks, tmp_path, rest, mark):
    cell = f"%%exercise p{rest}"
    assert Cells(tmp_path).run(cell).text.startswith(f"Exercise p: {mark}")
    write_notebook(tmp_path / "class/alloy.ipynb", cell)
    write_notebook(tmp_path / "class/python.ipynb", f"%%alloy exercise p{rest}", kernel="python3")
    write_notebook(tmp_path / "class/switched.ipynb", cell, kernel="python3")
    assert marks({}) == dict.fromkeys(["alloy", "python", "switched"], (mark, ""))


@pytest.mark.parametrize(
    "names",
    [
        ["hw_1_10234_ann", "hw_1_10567_bob", "hw_2_10999_cy"],
        ["hw_1_10234_ann", "hw_1_10567_bob", "lab_1_10999_cy"],
        ["hw_1_20250301_ann", "hw_1_20250302_bob", "lab_2_20250303_cy"],
    ],
)
def test_ordinary_names_are_not_taken_for_canvass(marks, names):
    assert list(marks({f"{name}.ipynb": RIGHT for name in names})) == names


def test_a_folder_is_one_row_whatever_its_files_are_called(marks):
    dated = ["ann/hw_1_20250301_v1.ipynb", "ann/hw_2_20250308_v1.ipynb"]
    canvas = ["bo/x_41_880231_w.ipynb", "bo/y_42_880232_w.ipynb"]
    rows = marks(dict.fromkeys(dated + canvas, RIGHT))
    assert (list(rows), rows["ann"]) == (["ann", "bo"], ("correct", ""))
    assert ", ".join(canvas) in rows["bo"][1]


def test_a_merge_lists_all_its_files(marks):
    names = [f"ann_41_8802{number}_w.ipynb" for number in range(10, 22)]
    rows = marks(dict.fromkeys([*names, "bo_42_880300_w.ipynb"], RIGHT))
    assert ", ".join(names) in rows["ann_41"][1]


def test_a_lone_zip_that_may_be_the_class_is_noted(marks):
    rows = marks({"all.zip": zipped({"ann.ipynb": RIGHT, "bo.ipynb": RIGHT})})
    assert "all.zip/ann.ipynb, all.zip/bo.ipynb. If all.zip holds a class" in rows["all"][1]


def test_a_folder_in_a_zip_of_its_own_name_is_the_class(marks):
    rows = marks({"w.zip": zipped({"w/ann.ipynb": RIGHT, "w/bo.ipynb": RIGHT})}, "class/w.zip")
    assert rows == dict.fromkeys(["ann", "bo"], ("correct", ""))


def test_a_class_that_is_missing_is_named(tmp_path, capsys):
    (tmp_path / "exercises.als").write_text(SHEET)
    assert main(["grade", str(tmp_path / "nope"), "--exercises", str(tmp_path)]) == 2
    assert f"Cannot read {tmp_path / 'nope'}: " in capsys.readouterr().err


@pytest.mark.parametrize("kernel", ["alloy", "python3"])
@pytest.mark.parametrize(
    "cells",
    [
        ["%exercise p no iden & f"],
        ["%alloy exercise p\nno iden & f"],
        ["%exercise p\n%%exercise p\nno iden & f"],
        ["%% Exercise p\nno iden & f"],
        ["// mine\n%%exercise p\nno iden & f"],
        ["#mine\n%%alloy exercise p\nno iden & f"],
        ["%%alloy\n%%exercise p\nno iden & f"],
        ["%%exercise p\n", "%exercise p no iden & f"],
        ["%%exercise p\nno iden & f", "%exercise p no f", "/*\n%%exercise p\nno f */"],
    ],
)
def test_an_answer_under_a_mistyped_magic_is_marked(marks, tmp_path, cells, kernel):
    write_notebook(tmp_path / "class/ann.ipynb", *cells, kernel=kernel)
    assert marks({}) == {"ann": ("correct", "")}
