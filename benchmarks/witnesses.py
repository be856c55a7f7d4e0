"""Checks that the first picture of each counterexample shows every witness.

python benchmarks/witnesses.py FOLDER [PICTURES]

Solves the checks of every .als file under FOLDER, for two seconds each. The pictures go into the
folder PICTURES, to be looked at. Exits 1 if a witness is not seen.
"""

import re
import sys
from collections import Counter
from pathlib import Path

import alloy_kernel
from alloy_kernel.notebook.stepper import Stepper
from alloy_kernel.pictures.viewer import Viewer
from alloy_kernel.widgets.presenter import Presenter


def counterexamples(folder):
    for path in sorted(folder.rglob("*.als")):
        try:
            model = alloy_kernel.load(path)
            for command in (each for each in model.commands if each.kind == "check"):
                result = model.solve(command, timeout=2)
                if result.instance:
                    yield f"{path.stem}-{command.label}", result
        except (alloy_kernel.AlloyError, alloy_kernel.Undecided):
            continue


def unseen_witnesses(instance, view):
    """The atoms of witnesses that are in no node, caption or label, and not on the timeline."""
    snapshot = Viewer(instance.trace).frame.snapshot
    texts = [pane["caption"] for pane in view["panes"]]
    texts += (each["label"] for pane in view["panes"] for each in pane["nodes"] + pane["edges"])
    stops = view["timeline"]["stops"] if view["timeline"] else ()
    texts += (stop["name"] for stop in stops if stop["tags"])
    return [
        f"{witness.name} = {atom}"
        for witness in instance.trace.witnesses
        for atom in {atom for row in witness.value for atom in row}
        if not re.search(rf"(?<![\w$]){re.escape(snapshot.title(atom))}(?![\w$])", "\n".join(texts))
    ]


def main(folder, pictures=None):
    seen, missed = Counter(), 0
    for name, result in counterexamples(Path(folder)):
        presenter = Presenter(Stepper(result))
        view = presenter.view()
        kind = "temporal" if view["isTemporal"] else "ordered" if view["timeline"] else "static"
        seen[kind] += 1
        if unseen := unseen_witnesses(result.instance, view):
            missed += 1
            print(f"{name}: {', '.join(unseen)}")
        if pictures:
            Path(pictures, f"{kind}-{name}.svg").write_text(presenter.file("svg")["text"], "utf-8")
            Path(pictures, f"{kind}-{name}.txt").write_text(result.explain(), "utf-8")
    print(f"{missed} of {seen.total()} counterexamples hide a witness: {dict(seen)}")
    return bool(missed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
