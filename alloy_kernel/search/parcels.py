"""A module and a command as bytes, to send to another process or to make an altered copy."""

import io
import pickle
from collections.abc import Mapping
from dataclasses import fields, replace
from itertools import islice
from typing import Any

from alloy_kernel.diagnostics import BUILT_IN
from alloy_kernel.semantics import typed

StandIns = Mapping[typed.Node, typed.Node]

# These objects are compared with `is`, so each process has to use its own.
_CONSTANTS = (
    *(typed.UNIV, typed.NONE, typed.INT, typed.SEQ_INT, typed.STRING),
    *(typed.FORMULA, typed.INTEGER, BUILT_IN, BUILT_IN.source),
)
# A model's long chains go through these: deep formulas, and declarations that name the next.
_LINKS = (typed.Node, typed.Sig, typed.Field, typed.Function)


def packed(
    module: typed.Module, command: typed.Command, stand_ins: StandIns | None = None
) -> bytes:
    """Each node that has a stand-in is replaced by it, wherever in the model it is."""
    parcel = io.BytesIO()
    bare = replace(module, namespace=None, commands=[])
    _Packer(parcel, stand_ins or {}).pack((bare, replace(command, module=None)))
    return parcel.getvalue()


def unpacked(parcel: bytes) -> tuple[typed.Module, typed.Command]:
    module, command = _Unpacker(io.BytesIO(parcel)).unpack()
    return module, command


class _Packer(pickle.Pickler):
    """Pickle recurses, to a depth that varies with the Python and the machine. So a link is
    written as a number, and its attributes follow later, in a record of their own."""

    def __init__(self, file: io.BytesIO, stand_ins: StandIns) -> None:
        super().__init__(file)
        self._stand_ins = stand_ins
        self._numbers = {id(each): number for number, each in enumerate(_CONSTANTS)}
        self._links: list[Any] = []

    def persistent_id(self, value: object) -> tuple[int, type] | None:
        if isinstance(value, typed.Node):
            value = self._stand_ins.get(value, value)
        if isinstance(value, _LINKS) and id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._numbers)
            self._links.append(value)
        return (self._numbers[id(value)], type(value)) if id(value) in self._numbers else None

    def pack(self, value: object) -> None:
        self.dump(value)
        for link in self._links:  # the list grows meanwhile
            self.dump({each.name: getattr(link, each.name) for each in fields(link)})


class _Unpacker(pickle.Unpickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._objects: list[object] = list(_CONSTANTS)

    def persistent_load(self, reference: tuple[int, type]) -> object:
        number, kind = reference
        if number == len(self._objects):
            self._objects.append(object.__new__(kind))
        return self._objects[number]

    def unpack(self) -> Any:
        value = self.load()
        for link in islice(self._objects, len(_CONSTANTS), None):  # the list grows meanwhile
            for name, attribute in self.load().items():
                object.__setattr__(link, name, attribute)  # a node is frozen
        return value
