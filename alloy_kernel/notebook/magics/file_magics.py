"""`%load`, `%exec` and `%save`."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from alloy_kernel.diagnostics import Source
from alloy_kernel.notebook.cell_parts import MagicCall
from alloy_kernel.notebook.exercise_files import holds_exercises
from alloy_kernel.notebook.jobs import Job
from alloy_kernel.notebook.magics.magic import Magic, misuse, require_model
from alloy_kernel.notebook.module import reports
from alloy_kernel.notebook.module.cells import Content, Parsed
from alloy_kernel.notebook.module.saved_header import header, ints_warnings, saved_ints
from alloy_kernel.notebook.module.writing import fenced, module_text, relocation_warning
from alloy_kernel.notebook.outputs import Note, Output
from alloy_kernel.notebook.workspace import Step, Workspace
from alloy_kernel.output_files import CannotWrite, backup_remark, is_same_file, write_file
from alloy_kernel.syntax import tree
from alloy_kernel.syntax.markdown import FRONT_MATTER
from alloy_kernel.syntax.model_files import read_model


def _load(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    name, path = file_of(workspace, call)
    if holds_exercises(path):
        message = f"By its name, {name} holds the answers to exercises, so it cannot be loaded."
        raise misuse(call, message, "If it is an ordinary model, rename it or its folder.")
    file = read_model(path)
    content = Content(Source(name, file.source.text, path))
    workspace.adopt(content)
    parsed = content.parsed
    if parsed.errors:
        return
    lines = [f"Loaded {name}: {reports.listing(parsed.declarations) or 'no declaration'}."]
    if saved_ints(file.whole) == "wrap" != workspace.settings.ints:
        workspace.settings = replace(workspace.settings, ints="wrap")
        workspace.ints_cell = workspace.cell_id
        lines.append("It was saved under ints=wrap, so that is now this notebook's setting too.")
    if parsed.commands:
        lines.append("Its commands have not been run. `%exec` runs all, or one by label or index:")
        lines += (
            f"  {index}  {' '.join(command.span.text.split())}"
            for index, (_, command) in enumerate(_loaded_commands(workspace))
            if command.span.source is content.source
        )
    yield Note("\n".join(lines))
    fix = "`%options ints=exact` gives the verdicts that it had."
    yield from reports.warned(
        [*file.warnings, *ints_warnings(file.whole, workspace.settings.ints, fix)]
    )


def _exec(workspace: Workspace, call: MagicCall) -> Iterator[Step]:
    loaded, wanted = _loaded_commands(workspace), call.arguments.text
    if not loaded:
        raise misuse(call, "No loaded file has a command.", "`%load FILE` loads one.")
    chosen = [each for index, each in enumerate(loaded) if wanted in ("", str(index), each[0])]
    if not chosen:
        listed = reports.listing(f"{index} `{label}`" for index, (label, _) in enumerate(loaded))
        raise misuse(call, f"No loaded file has a command `{wanted}`.", f"There are {listed}.")
    labels = {command.span: label for label, command in chosen}
    content = Content(call.name.source)
    content.parsed = Parsed(commands=tuple(command for _, command in chosen))
    for step in workspace.jobs(content, workspace.module.assemble()):
        if isinstance(step, Job):
            yield replace(step, command=replace(step.command, label=labels[step.command.span]))
        else:
            yield step


def _loaded_commands(workspace: Workspace) -> list[tuple[str, tree.Command]]:
    """The loaded files' commands, each with its label in its own file, such as `run$2`."""
    labelled = []
    for file in workspace.module.loaded:
        for number, command in enumerate(file.content.parsed.commands, 1):
            name = command.label or command.target
            label = name.text if isinstance(name, tree.Name) else f"{command.kind}${number}"
            labelled.append((label, command))
    return labelled


def _save(workspace: Workspace, call: MagicCall) -> Iterator[Output]:
    name, path = file_of(workspace, call)
    if path.suffix.lower() not in (".als", ".md"):
        fix = "To keep an instance, use the ↓ XML or ↓ SVG button of its picture."
        message = f"`%save` writes the module as .als or .md, and {path.name} is neither."
        raise misuse(call, message, fix if path.suffix.lower() in (".xml", ".svg") else None)
    require_model(workspace, "The module cannot be saved")
    assembly = workspace.module.assemble()
    if any(each.path and is_same_file(each.path, path) for each in assembly.opened):
        raise misuse(call, f"The module opens {name}, so it cannot be saved over it.")
    module = module_text(workspace.module.cells, assembly)
    if not module and os.path.isfile(path):
        fix = "Run the cells that declare it first. A restart of the kernel empties it."
        raise misuse(call, f"The module is empty, so {name} is left as it is.", fix)
    text = f"{header(workspace.settings)}\n\n{module}"
    if path.suffix.lower() == ".md":
        text = f"{FRONT_MATTER}\n\n{fenced(text)}"
    content = f"{text}\n".encode(errors="replace")
    try:
        backup = write_file(path, content, own=workspace.last_saved.get(path, b""))
    except CannotWrite as error:
        raise misuse(call, f"Cannot write {name}: {error.reason}.") from None
    workspace.last_saved[path] = content
    yield Note(f"Saved {name}." + (f" {backup_remark(path, backup)}" if backup else ""))
    if warning := relocation_warning(assembly, path):
        yield Note(warning, "warning")


def file_of(workspace: Workspace, call: MagicCall) -> tuple[str, Path]:
    name = call.arguments.text.strip("\"'")
    path = Path(os.path.realpath(workspace.folder / os.path.expanduser(name)))
    if path.suffix.lower() == ".ipynb":
        fix = "`alloy-kernel convert` turns a notebook into one of these, and back."
        raise misuse(call, f"`{call.name.text}` is for .als and .md files.", fix)
    return name, path


MAGICS = [
    Magic("%load", "FILE", "adds the declarations of an .als or .md file", _load, True),
    Magic("%exec", "[COMMAND]", "runs a loaded file's command, or all of them", _exec, True),
    Magic("%save", "FILE", "writes the module and its commands as an .als or .md file", _save),
]
