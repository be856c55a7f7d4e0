"""What differs on Windows, as far as another system can stand in for it."""

import os
import re
import subprocess
import sys

from support.course import ROOT

from alloy_kernel.sat.solving import process

# Like cp1252, this locale's encoding lacks most letters.
NOT_UTF8 = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
SCRIPT = """
import alloy_kernel

alloy_kernel.check_pluscal("--algorithm A { variable n = 0; { n := 1 } }")
network = alloy_kernel.parse("one sig Łódź {} run {}").solve().instance.to_pyvis()
network.heading = "Čaj"
network.write_html("page.html")
"""


def test_a_pyvis_page_is_utf8_in_any_locale(tmp_path):
    (tmp_path / "draw.py").write_text(SCRIPT, "utf-8")
    subprocess.run([sys.executable, "draw.py"], cwd=tmp_path, env=os.environ | NOT_UTF8, check=True)
    page = (tmp_path / "page.html").read_text("utf-8")
    assert "<h1>Čaj</h1>" in page
    assert r'"label": "\u0141\u00f3d\u017a' in page


def test_the_solver_gets_a_group_of_its_own_and_no_console_window(monkeypatch):
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "CREATE_NO_WINDOW", 0x8000000, raising=False)
    assert process._out_of_reach_of_interrupts() == {"creationflags": 0x8000200}


def test_the_readme_has_its_first_command_for_powershell_too():
    readme = (ROOT / "README.md").read_text("utf-8")
    unix, windows = (re.search(rf"```{shell}\n(.*)", readme)[1] for shell in ("sh", "powershell"))
    for old, new in [("python3", "py"), (" &&", ";"), ("/bin/", "\\Scripts\\")]:
        unix = unix.replace(old, new)
    assert windows == unix
