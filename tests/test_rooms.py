from pathlib import Path

from importlinter.cli import EXIT_STATUS_SUCCESS, lint_imports


def test_imports_point_down_the_rooms():
    config = Path(__file__).parents[1] / "pyproject.toml"
    assert lint_imports(str(config), no_cache=True) == EXIT_STATUS_SUCCESS
