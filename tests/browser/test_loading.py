"""A stepper comes alive although the page was slow, or a message was lost."""

import pytest
from playwright.sync_api import expect

CELLS = ["sig A {}", "run { some A } for 2", "check { no A } for 2"]
# The first widget's module loads only once anywidget has given up waiting for it. Should a
# later anywidget never give up, this fails, and `receiveDirectly` in loader.js can go.
DELAY_THE_FIRST_LOADER = """() => {
  const Original = Blob;
  window.gaveUp = new Promise((resolve) => {
    addEventListener("unhandledrejection", ({ reason }) => {
      if (/Failed to initialize model/.test(reason?.message)) resolve();
    });
  });
  window.Blob = function (parts, options) {
    if (!String(parts?.[0]).includes("alloyCodeByKernel")) return new Original(parts, options);
    window.Blob = Original;
    return new Original(["await window.gaveUp;", ...parts], options);
  };
}"""
LOSE_THE_FIRST_REQUEST = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (data) {
    const text = typeof data === "string" ? data : new TextDecoder().decode(data);
    if (text.includes('"action":"code"')) WebSocket.prototype.send = send;
    else send.call(this, data);
  };
}"""
CLOSE_THE_FIRST_WIDGET = "%%python\nimport ipywidgets\nipywidgets.Widget.close_all()"


def expect_to_step(stepper):
    stepper.get_by_role("button", name="Next").click()
    expect(stepper.locator(".alloy-counter")).to_contain_text(" 2")


@pytest.mark.parametrize(
    "mishap", [DELAY_THE_FIRST_LOADER, LOSE_THE_FIRST_REQUEST], ids=["late", "lost"]
)
def test_every_output_comes_alive(lab, mishap):
    notebook = lab.new_notebook(*CELLS)
    lab.page.evaluate(mishap)
    notebook.run_all()
    expect_to_step(notebook.stepper(1))
    expect_to_step(notebook.stepper(2))


def test_the_widget_that_asked_for_the_code_is_closed_before_the_kernel_answers(lab):
    notebook = lab.new_notebook(*CELLS[:2], CLOSE_THE_FIRST_WIDGET, CELLS[2])
    notebook.run_all()
    expect_to_step(notebook.stepper(3))
    expect(notebook.output(1).locator("img")).to_be_visible()


def test_the_code_is_sent_once(lab):
    notebook = lab.new_notebook(*CELLS, *CELLS[1:])
    lab.page.evaluate(
        """() => {
          window.copies = 0;
          const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
          kernel.iopubMessage.connect((_, { content }) => {
            if (content.data?.content?.code) copies += 1;
          });
        }"""
    )
    notebook.run_all()
    for index in range(1, 5):
        notebook.select(index)
        expect_to_step(notebook.stepper(index))
    assert lab.page.evaluate("copies") == 1
