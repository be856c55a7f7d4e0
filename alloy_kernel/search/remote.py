"""Solving a command in another thread, process or machine, which needs none of our files."""

from __future__ import annotations

import io
import pickle
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from dataclasses import replace

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.search.options import Options, Undecided
from alloy_kernel.search.search import Search, Verdict
from alloy_kernel.semantics import typed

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
    bare = replace(module, namespace=None, commands=[])
    _Packer(parcel).dump((bare, replace(command, module=None)))
    verdict = executor.submit(_decide, parcel.getvalue(), options)

    def finish() -> Search:
        try:
            return Search(module, command, options, verdict.result())
        except BrokenExecutor:
            raise Undecided("The process that was solving this has died.") from None

    return finish


def _decide(parcel: bytes, options: Options) -> Verdict:
    module, command = _Unpacker(io.BytesIO(parcel)).load()
    return Search(module, command, options).verdict
