"""The memory at hand, and the shares of it that a formula and a solver process may take."""

import os
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path, PurePosixPath

LEAST_MEGABYTES = 256
_KERNEL_ITSELF = 128  # megabytes


def formula_share(megabytes: int) -> int:
    """The rest is for the matrices that the formula is made from, and for its clauses."""
    return max(megabytes - _KERNEL_ITSELF, _KERNEL_ITSELF) // 4


def solver_share(megabytes: int) -> int:
    return max(megabytes, LEAST_MEGABYTES) // 2


@cache
def megabytes_at_hand() -> int:
    """A total, and not what is free, so that a busy machine gives the same answers."""
    caps = [*cgroup_caps(Path("/proc/self/cgroup"), Path("/sys/fs/cgroup"))]
    with suppress(ValueError):
        caps.append(int(os.environ.get("MEM_LIMIT", "")))  # JupyterHub and Binder set it
    return min([_installed(), *(cap for cap in caps if cap > 0)]) >> 20


def cgroup_caps(membership: Path, mount: Path) -> Iterator[int]:
    """In bytes, of this process's control group and of those above it, in versions 1 and 2."""
    with suppress(OSError, ValueError):
        for line in membership.read_text("utf-8").splitlines():
            _, controllers, path = line.split(":", 2)
            if controllers and "memory" not in controllers.split(","):
                continue
            name = "memory.limit_in_bytes" if controllers else "memory.max"
            group = PurePosixPath(path.lstrip("/"))
            for each in (group, *group.parents):  # a container sees its own group at the mount
                with suppress(OSError, ValueError):  # "max" is no cap
                    yield int((mount / controllers / each / name).read_text("utf-8"))


def _installed() -> int:
    if sys.platform == "win32":
        import psutil

        return int(psutil.virtual_memory().total)
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
