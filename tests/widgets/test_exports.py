"""Every kind of output keeps its words and its picture in nbconvert's formats."""

import re
import shutil
import subprocess

import pytest
from markdown_it import MarkdownIt
from nbconvert import HTMLExporter, LatexExporter, MarkdownExporter, PDFExporter
from support.exports import AWKWARD, CELLS, executed

from alloy_kernel.notebook.outputs import Note
from alloy_kernel.widgets.latex.escaping import escaped
from alloy_kernel.widgets.latex.page import latex_page
from alloy_kernel.widgets.latex.picture import pgf_picture
from alloy_kernel.widgets.still import note_bundle, outdated_bundle

SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="{}" height="50" font-size="12">{}</svg>'


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    return executed(tmp_path_factory.mktemp("exports"))


def bundles_of(notebook):
    return [
        each.data for cell in notebook.cells for each in cell.outputs if "text/html" in each.data
    ]


def test_each_kind_of_output_has_its_words_and_its_picture(notebook):
    for cell, (_, start, has_picture) in zip(notebook.cells, CELLS, strict=True):
        data = cell.outputs[-1].data
        assert data["text/plain"].startswith(start)
        assert ("text/latex" in data) == ("text/html" in data)  # or JupyterLab would show the LaTeX
        assert (r"\begin{pgfpicture}" in data.get("text/latex", "")) == has_picture


def test_latex_has_every_word_and_picture_with_no_inkscape(notebook, monkeypatch):
    monkeypatch.setenv("PATH", "")
    latex = LatexExporter().from_notebook_node(notebook)[0]
    for data in bundles_of(notebook):
        assert data["text/latex"] in latex
        assert all(
            escaped(word) in data["text/latex"]
            for word in data["text/plain"].split()
            if len(word) < 40
        )
        assert data["text/latex"].count(r"\begin{pgfpicture}") == data["text/html"].count("<img")
        assert len(data["text/latex"]) < len(data["text/html"])


def test_html_shows_no_latex(notebook):
    page = HTMLExporter().from_notebook_node(notebook)[0]
    assert page.count('class="alloy-still') == len(bundles_of(notebook))
    assert "ttfamily" not in page


def test_markdown_leaves_each_output_whole(notebook):
    page = MarkdownIt().render(MarkdownExporter().from_notebook_node(notebook)[0])
    assert all(data["text/html"] in page for data in bundles_of(notebook))


def test_a_blank_line_does_not_end_the_html_in_markdown():
    html = note_bundle(Note("one\n\n*two* _three_\n \n# four", "warning"))["text/html"]
    assert MarkdownIt().render(html) == html


@pytest.mark.skipif(
    not all(map(shutil.which, ["xelatex", "pdftotext"])), reason="needs xelatex and pdftotext"
)
def test_a_pdf_reads_as_the_notebook_does(notebook):
    pdf = PDFExporter(latex_count=1).from_notebook_node(notebook)[0]
    read = subprocess.run(
        ["pdftotext", "-raw", "-", "-"], input=pdf, capture_output=True, check=True
    )
    letters = "".join(read.stdout.decode().split())
    lines = [line for data in bundles_of(notebook) for line in data["text/plain"].split("\n")]
    assert any(AWKWARD in line for line in lines)
    assert [line for line in lines if "".join(line.split()) not in letters] == []


def test_the_kernels_mark_out_of_date_comes_first():
    latex = outdated_bundle(note_bundle(Note("No counterexample found", "good")))["text/latex"]
    assert re.search("Out of date.*No counterexample found", latex, re.DOTALL)


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        (r"a_b$0 5% \in {}", r"a\_b\$0 5\% \textbackslash{}in \{\}"),
        ("  a  --b", "~~a ~-{}-b"),
        ("^^5c", r"\textasciicircum{}\textasciicircum{}5c"),
        ("[a](files/b)", "[a](files{}/b)"),
        ("\x1b", "<U+001B>"),
        ("⇒", r'\iffontchar\font"21D2 ⇒\else{}$⇒$\fi{}'),
        ("中", r'\iffontchar\font"4E2D 中\else{}<U+4E2D>\fi{}'),
    ],
)
def test_text_stays_text(text, latex):
    assert escaped(text) == latex


def test_paths_keep_their_shape():
    path = '<path d="M0 0h8a2 2 0 0 1 0 6v-1H1zM1 1 2-2C1 2 3 4 5 6" stroke="#0072b2"/>'
    pgf = pgf_picture(SVG.format(50, f'<g transform="translate(10.0 20.0)">{path}</g>'))
    expected = r"\M10,20;\L18,20;\C22,20;22,26;18,26;\L18,25;\L11,25;\Z"
    assert expected + r"\M11,21;\L12,18;\C11,22;13,24;15,26;\s" in pgf


def test_a_rounded_box_keeps_its_sides_with_fewer_points():
    corners = "4 0 96 0 98 1 99 2 100 4 100 46 99 48 98 49 96 50 4 50 2 49 1 48 0 46 0 4 1 2 2 1"
    group = f'<g transform="translate(0 0)"><path d="M{corners}z" fill="#ffffff"/></g>'
    expected = r"\M4,0;\L96,0;\L100,4;\L100,46;\L96,50;\L4,50;\L0,46;\L0,4;\Z"
    assert expected in pgf_picture(SVG.format(100, group))


def test_a_wide_picture_is_shrunk_and_a_vast_one_left_out():
    assert r"\pgfpoint{0.1000pt}" in pgf_picture(SVG.format(4300, ""))
    assert r"\L8000,10;" in pgf_picture(SVG.format(40_000, ""))  # TeX cannot read 40000
    latex = latex_page("Instance found", [SVG.format(50, " " * 250_000)])
    assert re.search("Instance found.*too large", latex, re.DOTALL)
