"""One server, one browser and one JupyterLab window for all the tests here."""

import pytest
from support.browser import CHROMIUM, NO_BROWSER, Window, running_browser
from support.jupyter_server import running_server


@pytest.fixture(scope="package")
def browser():
    if CHROMIUM is None:
        pytest.skip(NO_BROWSER)
    with running_browser() as running:
        yield running


@pytest.fixture(scope="package")
def server(browser, tmp_path_factory):
    with running_server(tmp_path_factory.mktemp("jupyter")) as running:
        yield running


@pytest.fixture(scope="package")
def window(browser, server):
    return Window(browser, server)


@pytest.fixture
def lab(window):
    """JupyterLab. No test may reach for the network, or throw in our scripts."""
    window.errors.clear()
    yield window
    while window.page.evaluate("Boolean(jupyterapp.shell.currentWidget?.sessionContext)"):
        window.page.evaluate(
            """async () => {
              const panel = jupyterapp.shell.currentWidget;
              await panel.sessionContext.shutdown();
              panel.dispose();
            }"""
        )
    assert window.outside_requests == []
    assert [error for error in window.errors if "blob:" in error or "alloy-kernel" in error] == []
