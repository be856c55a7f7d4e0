import pytest

from alloy_kernel.diagnostics import AlloyError
from alloy_kernel.syntax.model_files import read_model

PLAIN = "```alloy\nsig A {}\n```\n\n"
BLOCK = "```alloy\nsig B {}\n```\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "m.md").write_text(text, "utf-8")
        return read_model(tmp_path / "m.md")

    return read


def sigs(file):
    return "".join(file.source.text.split()).replace("sig", "").replace("{}", "")


@pytest.mark.parametrize(
    "text",
    [
        *(
            BLOCK.replace("alloy", info)
            for info in ("Alloy", "als", " ALS ", "{alloy}", "{.alloy}", 'alloy title="x"')
        ),
        *(BLOCK.replace("alloy", info) for info in ("{#id .alloy}", "{.lines .als n=1}")),
        f"Write `<!--`, ``a ` <!--`` or \\<!--\n{BLOCK}-->",
        f"```html\n<!--\n```\n{BLOCK}-->",
        f"Text <!-- a\nb --> more\n{BLOCK}x --> y",
        f"Inline ` ```alloy ` and\n```alloy``` too\n{BLOCK}",
        "~~~{code-block} alloy\nsig B {}\n~~~",
        "> ```alloy\n> sig B {}\n> ```",
        "> Note\n> > ```alloy\n>>\n>>\tsig B {}",
        "- ```alloy\n  sig B {}\n  ```",
        "1. Step\n\n    - > ```alloy\n      > sig B {}\n      > ```",
        "- Step\n\n\t```alloy\n\tsig B {}\n\t```",
        f"<details>\n{BLOCK}</details>",
        f"<!-- closed -->\n{BLOCK}",
        f"<!-- never closed\n\n{BLOCK}",
        f"A form\ffeed and a line\u2028separator\n{BLOCK}",
    ],
)
@pytest.mark.parametrize("top", ["", "---\nlanguage: alloy\n---\n\n"])
def test_a_block_is_read_in_its_own_line_and_column(read, top, text):
    file = read(top + PLAIN + text)
    places = [
        [
            (index, line.find("sig B"))
            for index, line in enumerate(each.text.split("\n"))
            if "B" in line
        ]
        for each in (file.source, file.whole)
    ]
    assert (sigs(file), places[0], list(file.warnings)) == ("AB", places[1], [])


@pytest.mark.parametrize(
    "text",
    [
        f"<!--\n{BLOCK}-->",
        f"<div>\n<!-- old\n\n{BLOCK}\n-->",
        f"<!-- {BLOCK.strip()} -->",
        f"<!--\n{BLOCK}old --></div>",
        f"~~~\n{BLOCK}~~~\n",
        f"````markdown\n{BLOCK}````",
        *(BLOCK.replace("alloy", info) for info in ("", "also", "alloy-example", "text alloy")),
    ],
)
def test_what_is_plainly_no_block_is_prose(read, text):
    file = read(PLAIN + text)
    assert (sigs(file), list(file.warnings)) == ("A", [])


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("    ```alloy\n    sig B {}\n    ```", 5, "four spaces"),
        *(
            (f"{above}\n    ```alloy\n    sig B {{}}\n    ```", 6, "four spaces")
            for above in ("Text", "!!! note", "[^1]: note")
        ),
        ("Steps\n2. ```alloy\n   sig B {}\n   ```", 6, "blank line"),
        (f"See: {BLOCK}", 5, "line of its own"),
        (":::{code-block} alloy\nsig B {}\n:::", 5, "```alloy"),
        (f"```java\nint a;\n\n{BLOCK}", 8, "block that opens on line 5"),
        (f"````java\n{BLOCK}", 6, "block that opens on line 5"),
        (f"````java\n{BLOCK.strip()}", 6, "block that opens on line 5"),
        (f"````{{note}}\n{BLOCK}````", 6, "block that opens on line 5"),
        *(
            (f"<!-- todo\n{BLOCK}\n{below}", 6, "comment opens on line 5")
            for below in ("A --> B", "<!-- another -->", "```text\nA -->\n```")
        ),
        *(
            (f"{above}\n{BLOCK}-->", 6, "comment opens on line 5")
            for above in ("Old: <!--", "<div><!--", "<!-- a --> <!--", "- <!--", "# `a` <!--")
        ),
    ],
)
def test_a_block_that_may_or_may_not_be_meant_is_refused(read, text, line, cause):
    with pytest.raises(AlloyError) as caught:
        read(PLAIN + text)
    (error,) = caught.value.diagnostics
    assert (error.line, cause in error.fix) == (line, True)


@pytest.mark.parametrize(
    "start",
    [
        "---\n---\n\n> ```alloy\n> sig B {}\n> ```",
        "---\n---\n\n```als\nsig B {}\n```",
        "---\ntitle: x\n---\n\n> # Try\n> \n> ```alloy\n> sig B {}\n> ```",
    ],
)
def test_an_example_from_an_earlier_convert_stays_out(read, start):
    file = read(f"{start}\n\n{PLAIN}")
    assert (sigs(file), [each.code for each in file.warnings]) == ("A", ["left-out"])


def test_an_earlier_convert_took_any_fence_to_close_one(read):
    assert sigs(read(f"---\n---\n\n```java\n```java\n\n{PLAIN}<!--\n\n{BLOCK}-->\n")) == "A"


@pytest.mark.parametrize("text", ["> ```alloy\n> sig B {}", "> Note\n>\n> ```alloy\n> sig B {}"])
def test_a_quoted_block_under_ones_own_front_matter_is_read(read, text):
    assert sigs(read(f"---\ntitle: x\n---\n\n{PLAIN}{text}")) == "AB"


def test_quotes_past_the_limit_are_refused(read):
    assert sigs(read("".join(f"{'>' * 50}{line}\n" for line in BLOCK.split("\n")))) == "B"
    with pytest.raises(AlloyError, match="nested deeper"):
        read(PLAIN + ">" * 600 + BLOCK)
