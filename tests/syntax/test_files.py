import pytest

from alloy_kernel import load
from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.semantics.resolve import resolve_source
from alloy_kernel.syntax.limits import MAX_CHARACTERS
from alloy_kernel.syntax.model_files import read_source

MODEL = "-- café\nsig A {}\n\tsig B {}\n"
MARKDOWN = """# It's a title

```alloy
sig A {}
```
````text
```alloy
sig Quoted {}
```
````
```alloy
sig B {}
```
"""


def sigs_by_line(path, content):
    path.write_bytes(content)
    return {sig.name: sig.span.line for sig in resolve_source(read_source(path)).sigs}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_saved_file_reads_like_a_clean_one(tmp_path, encoding, newline):
    content = MODEL.replace("\n", newline).encode(encoding)
    assert sigs_by_line(tmp_path / "m.als", content) == {"A": 2, "B": 3}


@pytest.mark.parametrize(
    "content",
    [
        MODEL.encode("utf-16"),
        "sig Café {}".encode("latin-1"),
        'run { "é" = "è" }'.encode("latin-1"),
    ],
)
def test_another_encoding_is_named(tmp_path, content):
    with pytest.raises(AlloyError, match="Save it as UTF-8"):
        sigs_by_line(tmp_path / "m.als", content)


def test_markdown_keeps_its_line_numbers(tmp_path):
    assert sigs_by_line(tmp_path / "m.md", MARKDOWN.encode()) == {"A": 4, "B": 12}


def test_front_matter_makes_any_file_markdown(tmp_path):
    content = f"---\ntitle: x\n---\n{MARKDOWN}".encode()
    assert sigs_by_line(tmp_path / "m.als", content) == {"A": 7, "B": 15}


def test_markdown_with_no_model_is_not_loaded(tmp_path):
    (tmp_path / "m.md").write_text("```\nsig A {}\n```\n")
    with pytest.raises(AlloyError, match="holds no Alloy"):
        load(tmp_path / "m.md")


@pytest.mark.parametrize("name", ["missing.als", "."])
def test_what_cannot_be_read_is_an_alloy_error(tmp_path, name):
    with pytest.raises(AlloyError, match="Cannot read"):
        read_source(tmp_path / name)


def test_a_file_past_the_limit_is_refused(tmp_path):
    with pytest.raises(AlloyError, match="2,000,000 characters"):
        sigs_by_line(tmp_path / "m.als", b" " * (MAX_CHARACTERS + 1))
