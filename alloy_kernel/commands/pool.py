"""The processes behind `-j`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from concurrent.futures import Executor


@contextmanager
def process_pool(size: int) -> Iterator[Executor | None]:
    if size < 2:
        yield None
        return
    from concurrent.futures import ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(size, 61))  # the most that Windows allows
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
