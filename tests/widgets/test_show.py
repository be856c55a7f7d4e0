"""The bundles of a cell's outputs, and the widget's messages, with no browser."""

import json
import re

import nbformat
import pytest
from ipywidgets.widgets.widget import _instances
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from support.scenes import saved_texts

import alloy_kernel
from alloy_kernel import Undecided
from alloy_kernel.notebook.outputs import Metamodel, Note, Verdict
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.widgets import show
from alloy_kernel.widgets.presenter import Presenter
from alloy_kernel.widgets.show import PICTURE_MIME, WIDGET_MIME, mime_bundle

COUNTER = """
one sig Clock { var n: Int }
pred tick { Clock.n' = Clock.n.plus[1] }
pred rest { Clock.n' = Clock.n }
fact { Clock.n = 0 and always (tick or rest) }
"""


def stepper_of(model, command=0, **more):
    return Stepper(alloy_kernel.parse(model).solve(command), **more)


def widget_of(bundle):
    return _instances[bundle[WIDGET_MIME]["model_id"]]


@pytest.mark.parametrize(
    ("model", "state"),
    [
        ("sig A { f: B, n: Int } sig B { g: A } sig S in A {} run { some a: S | some a.f.g }", 0),
        ("sig A { var f: set A } run { no f; some f } for exactly 2 A", 1),
    ],
)
def test_to_pyvis_has_the_nodes_and_edges_of_the_widget(model, state):
    stepper = stepper_of(model)
    presenter = Presenter(stepper)
    presenter.act("go", position=state)
    if state:
        presenter.act("pair", paired=True)  # the first of two panes has no changes marked
    pane, network = presenter.view()["panes"][0], stepper.instance.to_pyvis(state)
    assert pane["edges"]
    assert (network.nodes, network.edges) == (pane["nodes"], pane["edges"])


def test_the_widget_runs_the_vis_network_of_a_pyvis_page():
    stepper = stepper_of("sig A {} check { no A }")
    widget, sent = widget_of(mime_bundle(Verdict(stepper))), []
    widget.send = sent.append
    widget._receive(widget, {"action": "code"}, [])
    wrapped = dict(sent[0]["code"]["modules"])["vis-network.js"]
    bundle = "\n".join(wrapped.split("\n")[1:-1]).strip()
    assert len(bundle) > 400_000
    assert bundle in stepper.instance.to_pyvis().generate_html()


def test_an_instance_has_text_a_picture_and_a_widget():
    bundle = mime_bundle(Verdict(stepper_of("sig A {} check { no A }")))
    assert bundle["text/plain"].startswith("Counterexample found")
    assert "A$0" in saved_texts(bundle["text/html"])
    assert bundle[PICTURE_MIME] == bundle[WIDGET_MIME]
    assert len(json.dumps(widget_of(bundle).get_state())) < 10_000  # the library is not in it


def test_no_instance_needs_no_widget_and_says_why():
    bundle = mime_bundle(Verdict(stepper_of("sig A {} fact empty { no A } run { some A }")))
    assert set(bundle) == {"text/plain", "text/html", "text/latex"}
    assert re.search("No instance found.*no A.*Facts in force", bundle["text/html"], re.DOTALL)


def test_a_heading_stands_in_place_of_the_verdict():
    html = mime_bundle(Verdict(stepper_of("sig A {}", heading="Too weak")), False)["text/html"]
    assert "Too weak" in html
    assert "found" not in html


def test_markup_stays_text():
    model = 'sig A { s: String } fact { A.s = "<b>" } check { no s.("<b>") }'
    stepper = stepper_of(model)
    for output in (
        Verdict(stepper),
        Note("<b>x", "warning"),
        Metamodel(stepper.result.model.module, None),
    ):
        assert not re.search('<b>["x&]', mime_bundle(output, False)["text/html"])


def test_a_saved_trace_has_every_state_and_its_loop():
    stepper = stepper_of(COUNTER, "run { eventually Clock.n = 2 }")
    html = mime_bundle(Verdict(stepper), False)["text/html"]
    assert {"State 0", "State 2, after tick", "+ n: 2"} <= set(saved_texts(html))
    assert "State 2 goes on to state 2 (rest), for ever." in html


def test_a_long_timeline_is_saved_around_the_state_shown():
    model = "open util/ordering[Time] sig Time { at: Spot } sig Spot {}"
    presenter = Presenter(stepper_of(model, "run {} for 60 Time, exactly 8 Spot"))
    presenter.act("go", position=59)
    bundle = presenter.still()
    assert "Time$59" in saved_texts(bundle["text/html"])
    assert "of 60 states are drawn" in bundle["text/html"]
    assert len(json.dumps(bundle)) < 100_000


def test_a_copy_of_a_stepper_marks_changes_and_leaves_the_first_alone():
    first = stepper_of("sig A {} run { some A } for 2")
    before = mime_bundle(Verdict(first), False)
    second = first.copy()
    second.next()
    assert "+ A$1" in saved_texts(mime_bundle(Verdict(second), False)["text/html"])
    assert mime_bundle(Verdict(first), False) == before


def test_running_out_of_time_is_not_the_end_of_the_instances(monkeypatch):
    def give_up():
        raise Undecided("time ran out")

    stepper = stepper_of("sig A {}")
    monkeypatch.setattr(stepper, "next", give_up)
    presenter = Presenter(stepper)
    presenter.act("next")
    assert (presenter.view()["status"], presenter.view()["hasNext"]) == (
        "Undecided: time ran out",
        True,
    )


@pytest.mark.parametrize(("text", "answer"), [("#A", "1"), ("some A", "true in this instance")])
def test_the_evaluator_box(text, answer):
    presenter = Presenter(stepper_of("one sig A {}"))
    presenter.act("evaluate", text=text)
    assert presenter.view()["answer"] == {"text": answer, "failed": False}


def test_the_oldest_widgets_are_closed(monkeypatch):
    monkeypatch.setattr(show, "_presenters", {})
    monkeypatch.setattr(show, "_MOST_PRESENTERS", 2)
    widgets = [widget_of(mime_bundle(Verdict(stepper_of("sig A {}")))) for _ in range(3)]
    assert [widget.comm is None for widget in widgets] == [True, False, False]


def test_a_notebook_run_by_nbconvert_stores_no_widget():
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell("sig A {} run { some A }")]
    )
    NotebookClient(notebook, kernel_name="alloy", timeout=120).execute()
    assert "widgets" not in notebook.metadata
    assert "A$0" in saved_texts(HTMLExporter().from_notebook_node(notebook)[0])
