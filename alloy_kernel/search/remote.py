"""Solving a command in another thread, process or machine, which needs none of our files."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.search.options import Options
from alloy_kernel.search.search import Search, Verdict
from alloy_kernel.semantics import typed

if TYPE_CHECKING:
    from concurrent.futures import Executor

# These are told by their identity, so each side has to use its own.
_CONSTANTS = (
    *(typed.UNIV, typed.NONE, typed.INT, typed.SEQ_INT, typed.STRING),
    *(typed.FORMULA, typed.INTEGER, BUILT_IN, BUILT_IN.source),
)
_INDICES = {id(each): index for index, each in enumerate(_CONSTANTS)}


class _Packer(pickle.Pickler):
    def persistent_id(self, value: object) -> int | None:
        return _INDICES.get(id(value))


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, index: int) -> object:
        return _CONSTANTS[index]


def submit(
    executor: Executor, module: typed.Module, command: typed.Command, options: Options
) -> Callable[[], Search]:
    """Start the search. The function that comes back waits for it, and raises what it raised."""
    parcel = io.BytesIO()
    _Packer(parcel).dump((replace(module, namespace=None, commands=[]), command))
    verdict = executor.submit(_decide, parcel.getvalue(), options)
    return lambda: Search(module, command, options, verdict.result())


def _decide(parcel: bytes, options: Options) -> Verdict:
    module, command = _Unpacker(io.BytesIO(parcel)).load()
    return Search(module, command, options).verdict
