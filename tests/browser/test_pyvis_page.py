"""The page that `to_pyvis()` writes, against the widget."""

import pytest
from support.graphs import canvas

import alloy_kernel

MODEL = """
one sig Shelf { first: Crate, size: Int }
sig Crate { holds: set Toy, beside: set Crate }
sig Toy {}
sig Broken in Toy {}
run { some c: Crate | c.holds = Toy and c.beside = Crate and one Broken and Shelf.size = 2 }
  for exactly 2 Crate, exactly 2 Toy
"""
# What one redraw paints: each text and path, with its colour and its place in the layout.
PAINTED = """(network) => {
  const context = network.canvas.frame.canvas.getContext("2d");
  const painted = [];
  const spy = (name, describe) => {
    context[name] = (...args) => {
      const { e, f } = context.getTransform();
      const { x, y } = network.DOMtoCanvas({ x: e, y: f });
      painted.push([name, Math.round(x + 0.01), Math.round(y + 0.01), ...describe(...args)]);
    };
  };
  spy("fillText", (...args) => [context.fillStyle, context.font, ...args]);
  spy("fill", (path) => [context.fillStyle, path?.text]);
  spy("stroke", (path) => [context.strokeStyle, context.lineWidth, path?.text]);
  network.redraw();
  for (const name of ["fillText", "fill", "stroke"]) delete context[name];
  return painted;
}"""
KEEP_PATHS = "Path2D = class extends Path2D { constructor(d) { super(d); this.text = d; } }"


@pytest.fixture
def opened(browser):
    """Opens a network's page, with no request allowed."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error))
    page.route("**/*", lambda route: route.abort())
    page.evaluate(f"() => {{ {KEEP_PATHS} }}")

    def open_page(network):
        page.set_content(network.generate_html())
        return page

    yield open_page
    page.close()
    assert errors == []


def painted(page):
    return page.evaluate(f"({PAINTED})(network)")


def network_of(model):
    return alloy_kernel.parse(model).solve(0).instance.to_pyvis()


def test_the_page_paints_what_the_widget_paints(lab, opened):
    lab.page.evaluate(f"() => {{ {KEEP_PATHS} }}")
    notebook = lab.new_notebook(MODEL)
    notebook.run_all()
    in_widget = canvas(notebook.stepper(0)).evaluate(f"({{ network }}) => ({PAINTED})(network)")
    assert len(in_widget) > 40
    assert painted(opened(network_of(MODEL))) == in_widget


def test_pyvis_draws_what_a_script_has_changed(opened):
    network = network_of(MODEL)
    network.get_node("Toy$0")["label"] = "edited"
    network.add_node("added", x=0, y=0)
    network.add_edge("added", "Toy$1", label="joined")
    page = opened(network)
    painted(page)
    texts = [each[5] for each in painted(page) if each[0] == "fillText"]
    assert {"edited", "added", "joined", "Toy$1"} <= set(texts)
    assert texts.count("holds") == sum(edge["label"] == "holds" for edge in network.edges)


def test_edges_follow_a_node_that_is_moved(opened):
    page = opened(network_of(MODEL))
    page.evaluate("network.moveNode('Shelf$0', 400, 0); network.redraw()")
    assert page.evaluate("edges.get().filter((e) => !e.hidden).map((e) => e.label)") == ["first"]
