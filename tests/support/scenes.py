"""Reading scenes and SVG in tests."""

import re
from base64 import b64decode
from xml.etree import ElementTree

from alloy_kernel.diagnostics import Source, Span
from alloy_kernel.pictures.theme.theme_language import change_theme
from alloy_kernel.pictures.viewer import Viewer


def theme_of(module, text, theme=None):
    return change_theme(theme, Span(Source("cell", text), 0, len(text)), module)


def scene_of(trace, theme="", position=0):
    viewer = Viewer(trace, theme_of(trace.module, theme))
    viewer.go_to(position)
    return viewer.frame.scene


def nodes(scene):
    """Each title, with its badges and lines."""
    return {node.title: [each.text for each in node.badges + node.lines] for node in scene.nodes}


def edges(scene):
    return {(edge.source, label.text, edge.target) for edge in scene.edges for label in edge.labels}


def svg_texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def saved_texts(html):
    """The texts of every picture in an output's HTML."""
    images = re.findall(r'src="data:image/svg\+xml;base64,([^"]*)', html)
    return [text for image in images for text in svg_texts(b64decode(image))]
