import nbformat
import pytest
from nbconvert import HTMLExporter
from pygments.lexers import get_all_lexers
from support.course import TUTORIALS

from alloy_kernel.kernel.kernel import AlloyKernel

BUILT_IN = {alias for _, aliases, *_ in get_all_lexers(plugins=False) for alias in aliases}


def test_our_notebooks_name_a_lexer_that_comes_with_pygments():
    saved = [nbformat.read(path, 4).metadata.language_info for path in TUTORIALS.glob("*.ipynb")]
    languages = [AlloyKernel.language_info, *saved]
    names = {each["pygments_lexer"] for each in languages if each["name"] == "alloy"}
    assert names == {"alloy"} <= BUILT_IN


@pytest.mark.parametrize("lexer", ["alloy", "alloy-kernel"])
def test_an_export_has_colours(lexer):
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell("sig A {}")],
        metadata={"language_info": {"name": "alloy", "pygments_lexer": lexer}},
    )
    assert '<span class="kd">sig</span>' in HTMLExporter().from_notebook_node(notebook)[0]
