"""An output's text, with its pictures under the first paragraph.

nbconvert takes one form of each output, so an image would displace the words.
"""

import re
from collections.abc import Sequence

from alloy_kernel.widgets.latex.escaping import escaped
from alloy_kernel.widgets.latex.picture import MACROS, pgf_picture

_LARGEST_SVG = 250_000  # more is unreadable on paper, and would swell the notebook
_TOO_LARGE = "The picture is too large for paper. An HTML export has it."
_LONG_WORD = re.compile(r"(\S{40})")  # a line may break after each
_STYLE = r"\ttfamily\footnotesize\frenchspacing\raggedright\parskip0pt\everypar{\hangindent2em}"


def latex_page(text: str, svgs: Sequence[str] = ()) -> str:
    verdict, *lines = map(_line, text.split("\n"))
    gap = lines.index("~") if "~" in lines else len(lines)
    paragraphs = [rf"\textbf{{{verdict}}}", *lines[:gap], *_pictures(svgs), *lines[gap:]]
    body = "\n\n".join(paragraphs)
    return f"\\par\\medskip{{{_STYLE}\n{body}\\par}}\\medskip\n"


def _pictures(svgs: Sequence[str]) -> list[str]:
    if not svgs:
        return []
    if sum(map(len, svgs)) > _LARGEST_SVG:
        return [_TOO_LARGE]
    pictures = "\n".join(map(pgf_picture, svgs))
    # nbconvert's template loads PGF. With one that does not, the text is still there.
    return [f"\\ifdefined\\pgfpicture{{\\hangindent0pt{MACROS}\n{pictures}\\par}}\\fi"]


def _line(text: str) -> str:
    pieces = filter(None, _LONG_WORD.split(text.expandtabs()))
    return r"\hskip0pt{}".join(map(escaped, pieces)) or "~"
