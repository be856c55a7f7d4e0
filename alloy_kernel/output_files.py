"""Writes a user's file atomically, and backs up what it held. All output goes through here."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from itertools import count
from pathlib import Path

MODEL_ENDINGS = (".als", ".md", ".ipynb")
_SEAL = b"<!-- Written by alloy-kernel, "


class CannotWrite(OSError):
    def __init__(self, path: Path, reason: object) -> None:
        super().__init__(f"Cannot write {path}: {reason}.")
        self.reason = reason


def write_file(path: Path, content: bytes, own: bytes = b"") -> Path | None:
    """Write the file, and return the path of its backup if one was made.

    Our own unedited output needs no backup: the bytes `own`, or XML that is still `sealed`.
    """
    check_output(path)
    with _blaming(path):
        if _is_device(path):
            with path.open("ab") as device:
                device.write(content)
            return None
        target = _followed(path)
        held = target.read_bytes() if target.exists() else b""
        is_expendable = held in (content, own) or not held.strip() or _is_sealed(held)
        target.parent.mkdir(parents=True, exist_ok=True)
        with _draft(target, content) as draft:
            backup = None if is_expendable else _back_up(target, held)
            draft.replace(target)
        return backup


def write_report(path: Path, content: bytes) -> None:
    """For the command line, which tells of a backup on the standard error."""
    if backup := write_file(path, content):
        print(backup_remark(path, backup), file=sys.stderr)


def backup_remark(path: Path, backup: Path) -> str:
    is_beside = backup.parent == _followed(path.parent)  # a link may lead to another folder
    return f"What {path.name} held is now in {backup.name if is_beside else backup}."


def sealed(xml: str) -> bytes:
    """Append a checksum in a comment, so that a later run can tell if it has been edited."""
    return _with_seal(xml.encode(errors="replace"))


def check_report(path: Path, inputs: Iterable[Path] = (), *, is_folder: bool = False) -> None:
    """As `check_output`, but also refuse a model's ending: `--junit a.als b.als` is a slip."""
    with _blaming(path):
        for each in (path, _followed(path)):
            if each.suffix.lower() in MODEL_ENDINGS:
                reason = f"{each.name} has a model's ending, and a report needs a name of its own"
                raise CannotWrite(path, reason)
        if is_folder:
            _check_folder(path, _followed(path))
        else:
            check_output(path, inputs)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse what `write_file` cannot or should not write, before any work is spent on it."""
    with _blaming(path):
        if _is_device(path):
            return
        target = _followed(path)
        if target.is_dir():
            raise CannotWrite(path, "it is a folder")
        if os.path.lexists(target):
            # The superuser has access to everything, but the mode still says what the owner wants.
            if not (target.stat().st_mode & 0o222 and os.access(target, os.W_OK)):
                raise CannotWrite(path, "it is read-only")
            if same := next((each for each in inputs if is_same_file(each, target)), None):
                raise CannotWrite(path, f"it is also an input, {same}")
        _check_folder(path, target.parent)


def is_same_file(one: Path, other: Path) -> bool:
    """Whether two paths name one file, be it through a link or in another letter case."""
    try:
        return one.samefile(other)
    except OSError:
        return _followed(one) == _followed(other)


def _check_folder(path: Path, folder: Path) -> None:
    nearest = next((each for each in (folder, *folder.parents) if each.exists()), folder)
    if not nearest.is_dir():
        raise CannotWrite(path, f"{nearest} is not a folder")
    if not os.access(nearest, os.W_OK):
        raise CannotWrite(path, f"the folder {nearest} is read-only")


def _followed(path: Path) -> Path:
    return Path(os.path.realpath(path))


def _is_device(path: Path) -> bool:
    """Such as /dev/stdout or a pipe, which must be written to and never replaced."""
    is_stream = path.as_posix() in ("/dev/stdout", "/dev/stderr")  # even if it leads to a file
    return is_stream or path.is_char_device() or path.is_fifo()


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except CannotWrite:
        raise
    except (OSError, ValueError) as error:
        raise CannotWrite(path, getattr(error, "strerror", None) or error) from error


@contextmanager
def _draft(target: Path, content: bytes) -> Iterator[Path]:
    """A temporary file beside the target, with its permissions. It is deleted unless renamed."""
    draft = target.with_name(f".alloy-kernel-{os.urandom(6).hex()}")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # the target may be new, and some disks keep no owners
                shutil.copymode(target, draft)
                if hasattr(os, "chown"):
                    os.chown(draft, -1, target.stat().st_gid)
                    os.chown(draft, target.stat().st_uid, -1)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        yield draft
    finally:
        draft.unlink(missing_ok=True)


def _back_up(target: Path, held: bytes) -> Path:
    """Write `held` to the first free `NAME.N.bak`, unless an earlier backup has the same bytes."""
    for number in count(1):
        backup = target.with_name(f"{target.name}.{number}.bak")
        if not os.path.lexists(backup):
            with _draft(target, held) as draft:
                draft.replace(backup)
        if backup.is_file() and not is_same_file(backup, target) and backup.read_bytes() == held:
            break
    return backup


def _with_seal(body: bytes) -> bytes:
    return body + _SEAL + f"checksum {sha256(body).hexdigest()[:16]} -->\n".encode()


def _is_sealed(held: bytes) -> bool:
    return held == _with_seal(held.rpartition(_SEAL)[0])
