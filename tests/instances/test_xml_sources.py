from pathlib import Path
from xml.etree.ElementTree import fromstring

from support.notebooks import Cells

from alloy_kernel import load, parse


def sources(instance):
    """The root's text, and the other files' by their paths."""
    root = fromstring(instance.to_xml())
    files = {each.get("filename"): each.get("content") for each in root.findall("source")}
    name = root.find("instance").get("filename")
    assert Path(name).is_absolute() and name.endswith(".als")
    return files.pop(name), files


def test_a_file_comes_whole_with_what_it_opens(tmp_path):
    text = 'open lib\nopen util/ordering[A]\n\t// <a> & "b"\nrun {}\n'
    (tmp_path / "m.als").write_text(text)
    (tmp_path / "lib.md").write_text("```alloy\nsig A {}\n```")
    instance = load(tmp_path / "m.als").solve().instance
    assert sources(instance) == (text, {str(tmp_path / "lib.als"): "\nsig A {}\n"})


def test_nothing_looks_like_markdown(tmp_path):
    (tmp_path / "m.md").write_text("# Title\n> ```als\n> sig A {}")
    assert sources(load(tmp_path / "m.md").solve().instance) == ("\n\n  sig A {}", {})
    assert sources(parse("---\nsig A {}").solve().instance) == (" ---\nsig A {}", {})


def test_cells_become_one_file_of_what_is_in_force(tmp_path):
    cells = Cells(tmp_path)
    for text in ("sig A, B {} pred p {}", "open util/boolean", "sig A { b: Bool }", "%forget p"):
        cells.run(text)
    cells.run("run {}")
    text = "open util/boolean\n\nsig B {}\n\nsig A { b: Bool }\n"
    assert sources(cells.notebook.workspace.stepper.instance) == (text, {})


def test_an_exercise_shows_its_signatures_and_no_secret(tmp_path):
    (tmp_path / "helpers.als").write_text("pred secretToo {}")
    (tmp_path / "exercises.als").write_text(
        """open helpers
        // the secret is `lone`
        sig A { r: set A /* secret */ }
        private pred secret { lone A }
        pred few { secret }
        run few"""
    )
    cells = Cells(tmp_path)
    cells.run("%%exercise few\nsome A")
    instance = cells.notebook.workspace.stepper.instance
    assert sources(instance) == ("open helpers\nsig A { r: set A }\n", {})
    assert "secret" not in instance.to_xml().replace(str(tmp_path), "")
