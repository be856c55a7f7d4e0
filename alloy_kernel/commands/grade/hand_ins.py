"""The files that a class hands in, in folders or in zips. A zip is read, and never extracted."""

import io
import os
import time
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

MEGABYTE = 1_000_000
MOST_ZIP_BYTES = 1_000 * MEGABYTE
MOST_UNPACKED_BYTES = 200 * MEGABYTE  # for each student
MOST_MEMBERS = 20_000  # of a zip, and of all of a student's together
MOST_NESTING = 3  # the class's zip, a student's in it, and one more

_ENCRYPTED = 0x1  # among a member's flags
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError)
_LEFT_BY_SYSTEMS = ("__MACOSX", "Thumbs.db", "desktop.ini")


class UnreadableFile(Exception):
    """The message completes the sentence "FILE is not read, since …"."""


@dataclass(frozen=True)
class HandedFile:
    parts: tuple[str, ...]  # of its path from the top of the class, through zips too
    read: Callable[[], bytes] | None  # None for a folder. May raise `UnreadableFile`.
    size: int = 0
    modified: float = 0
    path: Path | None = None  # None inside a zip
    nesting: int = 0  # how many zips are around it

    @property
    def name(self) -> str:
        return self.parts[-1]

    @property
    def is_zip(self) -> bool:
        return self.read is not None and self.name.lower().endswith(".zip")

    def __str__(self) -> str:
        return "/".join(self.parts)


def files_in_folder(folder: Path, parts: tuple[str, ...] = ()) -> Iterator[HandedFile]:
    for path in sorted(folder.iterdir()):
        if _is_hidden(path.name):
            continue
        own = (*parts, path.name)
        try:
            if not path.is_dir():
                status = path.stat()
                yield HandedFile(own, partial(_read, path), status.st_size, status.st_mtime, path)
            elif not (parts and path.is_symlink()):  # a link further down could lead in a circle
                yield from list(files_in_folder(path, own)) or [HandedFile(own, None)]
        except OSError as error:
            yield HandedFile(own, partial(_refuse, error), path=path)


def files_in_zip(file: HandedFile) -> list[HandedFile]:
    """Nothing is unpacked until it is read. Raises `UnreadableFile`."""
    if file.nesting >= MOST_NESTING:
        raise UnreadableFile(f"zips may be nested only {MOST_NESTING} deep")
    if file.size > MOST_ZIP_BYTES:
        raise UnreadableFile(f"a zip may have only {MOST_ZIP_BYTES // MEGABYTE:,} MB")
    assert file.read
    try:
        # It closes when its members are dropped. What is no plain file is refused by `read`.
        is_on_disk = file.path is not None and os.path.isfile(file.path)
        archive = ZipFile(file.path if file.path and is_on_disk else io.BytesIO(file.read()))
    except _DAMAGE:
        raise UnreadableFile("it is no zip, or is damaged") from None
    except OSError as error:
        raise _unreadable(error) from None
    if len(archive.infolist()) > MOST_MEMBERS:
        raise UnreadableFile(f"a zip may hold only {MOST_MEMBERS:,} files")
    return [member for each in archive.infolist() if (member := _member(archive, each, file))]


class Unpacking:
    """Limits the bytes and files that are unpacked for one student, against zip bombs."""

    def __init__(self) -> None:
        self._bytes = self._members = 0

    def read(self, file: HandedFile) -> bytes:
        assert file.read
        self._charge(file)
        return file.read()

    def members(self, file: HandedFile) -> list[HandedFile]:
        too_many = UnreadableFile(f"a student's zips may hold only {MOST_MEMBERS:,} files")
        if self._members >= MOST_MEMBERS:
            raise too_many
        self._charge(file)
        members = files_in_zip(file)
        self._members += len(members)
        if self._members > MOST_MEMBERS:
            raise too_many
        return members

    def _charge(self, file: HandedFile) -> None:
        if not file.nesting:
            return
        if self._bytes + file.size > MOST_UNPACKED_BYTES:
            most = MOST_UNPACKED_BYTES // MEGABYTE
            raise UnreadableFile(f"only {most:,} MB are unpacked for a student")
        self._bytes += file.size


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in _LEFT_BY_SYSTEMS


def _read(path: Path) -> bytes:
    if not path.is_file():  # reading a pipe would never end
        raise UnreadableFile("it is no ordinary file")
    try:
        return path.read_bytes()
    except OSError as error:
        raise _unreadable(error) from None


def _refuse(error: OSError) -> bytes:
    raise _unreadable(error)


def _unreadable(error: OSError) -> UnreadableFile:
    return UnreadableFile(f"it cannot be opened ({error.strerror})")


def _member(archive: ZipFile, info: ZipInfo, around: HandedFile) -> HandedFile | None:
    name = info.filename.replace("\\", "/")  # as some zips from Windows have it
    parts = [part for part in name.split("/") if part not in ("", ".", "..")]
    if not parts or any(map(_is_hidden, parts)):
        return None
    read = None if name.endswith("/") else partial(_unpack, archive, info)
    modified = time.mktime((*info.date_time, 0, 0, -1))
    own = (*around.parts, *parts)
    return HandedFile(own, read, info.file_size, modified, nesting=around.nesting + 1)


def _unpack(archive: ZipFile, info: ZipInfo) -> bytes:
    if info.flag_bits & _ENCRYPTED:
        raise UnreadableFile("it needs a password")
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # the others unpack with no limit
        raise UnreadableFile("it is packed by another method than Deflate")
    try:
        with archive.open(info) as member:
            return member.read(info.file_size)  # so a size that is understated gains nothing
    except (*_DAMAGE, OSError):
        raise UnreadableFile("its zip is damaged") from None
