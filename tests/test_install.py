"""Outside the checkout, `pip install` alone gives a kernel that runs the tutorials."""

import shutil
from pathlib import Path

import nbformat
import pytest
from jupyter_client.kernelspec import get_kernel_spec
from support.course import ROOT, run_all
from support.installed import build_wheel, copy_tutorials, install
from support.notebooks import Kernel

ONE_OF_EACH_KIND = ["01-map-and-null", "03-followers", "04-sweater-shop", "10-pluscal"]


def git_url(_):
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        pytest.skip("needs git, and a clone")
    return f"git+{ROOT.as_uri()}"


@pytest.mark.parametrize("origin", [build_wheel, git_url])
def test_the_installed_kernel_runs_the_installed_tutorials(origin, tmp_path, monkeypatch):
    target, folder = tmp_path / "installed", tmp_path / "tutorials"
    for name, value in install(origin(tmp_path), target).items():
        monkeypatch.setenv(name, value)
    assert Path(get_kernel_spec("alloy").resource_dir).is_relative_to(target)
    assert (target / "share/jupyter/labextensions/alloy-kernel/static/remoteEntry.js").is_file()

    copy_tutorials(folder)
    kernel = Kernel(folder)
    try:
        home = kernel.run("%%python\nimport alloy_kernel\nprint(alloy_kernel.__file__)")
        assert Path(home.text).is_relative_to(target)
        for lesson in ONE_OF_EACH_KIND:
            replies = run_all(kernel, nbformat.read(folder / f"{lesson}.ipynb", as_version=4))
            outcomes = {each for reply in replies for each in reply.outcomes}
            assert outcomes - {"vacuous"} == {"sat", "unsat"}
    finally:
        kernel.stop()
