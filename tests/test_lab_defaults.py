"""Installing keeps widgets off JupyterLab's subshells, unless somebody has chosen otherwise."""

import json

import pytest
from jupyterlab_server.settings_utils import get_settings
from support.installed import build_wheel, install

from alloy_kernel.cli import main

PLUGIN, KEY = "@jupyterlab/apputils-extension:kernels-settings", "commsOverSubshells"
SCHEMA_OF_LAB_4_4 = {"type": "object", "properties": {KEY: {"default": "perCommTarget"}}}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def by_pip(prefix):
    install(build_wheel(prefix.parent), prefix)


def by_our_command(prefix):
    (prefix / "share/jupyter/lab").mkdir(parents=True)
    assert main(["install", "--prefix", str(prefix)]) == 0


@pytest.mark.parametrize("install_into", [by_pip, by_our_command])
def test_only_the_default_changes(install_into, tmp_path):
    install_into(tmp_path / "prefix")
    lab, user = tmp_path / "prefix/share/jupyter/lab", tmp_path / "user"
    name = PLUGIN.replace(":", "/")
    write(lab / f"schemas/{name}.json", SCHEMA_OF_LAB_4_4)

    def in_force():
        found, _ = get_settings(str(lab / "settings"), str(lab / "schemas"), str(user), PLUGIN)
        return found["settings"].get(KEY, found["schema"]["properties"][KEY]["default"])

    assert in_force() == "disabled"
    write(lab / "settings/overrides.json", {PLUGIN: {KEY: "perComm"}})
    assert in_force() == "perComm"
    write(user / f"{name}.jupyterlab-settings", {KEY: "perCommTarget"})
    assert in_force() == "perCommTarget"


def test_no_folder_is_made_for_a_lab_that_is_not_there(tmp_path):
    assert main(["install", "--prefix", str(tmp_path)]) == 0
    assert not (tmp_path / "share/jupyter/lab").exists()
