"""Reading and handling the live graph, which is a canvas, in browser tests."""

import time

from support.jupyter_server import PATIENCE


def canvas(stepper, pane=0):
    return stepper.get_by_role("application").nth(pane)


def places(stepper, pane=0):
    return canvas(stepper, pane).evaluate("element => element.network.getPositions()")


def camera(stepper):
    script = "({ network }) => ({ scale: network.getScale(), ...network.getViewPosition() })"
    return canvas(stepper).evaluate(script)


def on_screen(stepper, node):
    canvas(stepper).scroll_into_view_if_needed()
    script = "({ network }, node) => network.canvasToDOM(network.getPosition(node))"
    inside, box = canvas(stepper).evaluate(script, node), canvas(stepper).bounding_box()
    return box["x"] + inside["x"], box["y"] + inside["y"]


def is_painted(stepper, colour):
    """Whether some pixel of the graph has exactly this `#rrggbb`."""
    script = """(element, [r, g, b]) => {
      const canvas = element.querySelector("canvas");
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const matches = (at) => data[at] == r && data[at + 1] == g && data[at + 2] == b;
      return data.some((_, at) => at % 4 == 0 && matches(at));
    }"""
    return canvas(stepper).evaluate(script, list(bytes.fromhex(colour[1:])))


def eventually(condition):
    deadline = time.monotonic() + PATIENCE / 2
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.05)
