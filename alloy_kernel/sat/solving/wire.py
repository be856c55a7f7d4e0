"""Messages between the kernel and the solver process: plain data, each after its length."""

import marshal
from typing import IO, Any

_HEADER = 8


def send(stream: IO[bytes], message: Any) -> None:
    body = marshal.dumps(message, 2)  # this version looks for no shared objects, and is quicker
    stream.write(len(body).to_bytes(_HEADER) + body)
    stream.flush()


def receive(stream: IO[bytes]) -> Any:
    """The next message, or None at the end."""
    length = int.from_bytes(stream.read(_HEADER))
    body = stream.read(length)
    return marshal.loads(body) if 0 < length == len(body) else None
