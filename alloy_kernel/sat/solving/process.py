"""Solver processes: starting them ahead, lending them out, and ending them."""

import os
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any

from alloy_kernel.sat.solving.memory import solver_share
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.solving.wire import receive, send

_ROOT = str(Path(__file__).parents[3])
_START = (
    "import sys; sys.path += sys.argv[1:]; from alloy_kernel.sat.solving.worker import main; main()"
)
_MOST_IDLE = 2
RIVAL_AFTER = 0.05  # seconds

Inbox = SimpleQueue[tuple["Process", Any]]
Request = tuple["Process", tuple[Any, ...]]  # whom to ask, and the message


def _out_of_reach_of_interrupts() -> dict[str, Any]:
    """Stop and Ctrl-C reach a whole group of processes, and a solver does not survive them."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"process_group": 0}


class Process:
    """Its answers go to `inbox`, and then None when it has ended."""

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            # -P: a file such as random.py beside the notebook is not imported
            [sys.executable, "-P", "-c", _START, _ROOT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **_out_of_reach_of_interrupts(),
        )
        self.inbox: Inbox = SimpleQueue()
        self.ended = False
        self._memory = 0
        # For each circuit that it holds, oldest first: how many gates and requirements it has.
        self.loaded: dict[int, tuple[int, int]] = {}
        threading.Thread(target=self._listen, daemon=True, name="alloy solver").start()

    def _listen(self) -> None:
        assert self._child.stdout is not None
        with self._child.stdout as output:
            while (answer := receive(output)) is not None:
                self.inbox.put((self, answer))
        self.ended = True
        self.inbox.put((self, None))
        self._child.wait()
        self.close_input()

    def send(self, *message: Any) -> None:
        assert self._child.stdin is not None
        try:
            send(self._child.stdin, message)
        except (OSError, ValueError):
            self.kill()  # its end is reported through the inbox
        except BaseException:
            self.kill()  # half a message would garble the next
            raise

    def share(self, memory: int) -> None:
        """Limits the process to its share of so many megabytes."""
        if memory != self._memory:
            self._memory = memory
            self.send("limit", solver_share(memory))

    def kill(self) -> None:
        self.ended = True
        self._child.kill()

    def close_input(self) -> None:
        assert self._child.stdin is not None
        with suppress(OSError):
            self._child.stdin.close()


def first_reply(
    first: Request,
    tag: int | str,
    watch: Watch,
    rival: Callable[[int], Request | None] = lambda _: None,
) -> Any:
    """Sends a request and waits for the reply with this tag. None if all who were asked have died.

    `rival(n)` is polled with the number asked so far, and may add a process with the same inbox.
    The losers are cancelled. On a timeout or an interrupt, all are killed.
    """
    inbox, asked = first[0].inbox, list[Process]()
    try:
        while True:
            while request := rival(len(asked)) if asked else first:
                asked.append(request[0])
                request[0].send(*request[1])
            watch.check()
            with suppress(Empty):
                sender, reply = inbox.get(timeout=min(RIVAL_AFTER, watch.until_due()))
                if reply is not None and reply[0] == tag:  # else it answers an earlier request
                    break
            if all(process.ended for process in asked):
                return None
    except BaseException:
        for process in asked:
            process.kill()
        raise
    for process in asked:
        if process is not sender:
            process.send("cancel", tag)
    return reply[1:]


class _Pool:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.idle: list[Process] = []
        self.lent = 0


_pool = _Pool()
_inherited: list[_Pool] = []


def _leave_to_parent() -> None:
    global _pool
    _inherited.append(_pool)  # never used again, and never finalized
    _pool = _Pool()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_parent)


def start_ahead() -> None:
    with _pool.lock:
        if not _pool.lent and all(process.ended for process in _pool.idle):
            _pool.idle = [Process()]


def borrow(circuit_key: int) -> Process:
    """An idle process, if possible the one that holds the circuit; else a new one."""
    with _pool.lock:
        idle = _pool.idle = [process for process in _pool.idle if not process.ended]
        holders = [process for process in idle if circuit_key in process.loaded]
        process = (holders or idle or [Process()])[-1]
        if idle:
            idle.remove(process)
        _pool.lent += 1
        return process


def give_back(process: Process) -> None:
    with _pool.lock:
        _pool.lent -= 1
        _pool.idle.append(process)
        if len(_pool.idle) > _MOST_IDLE:
            _pool.idle.pop(0).kill()


def has_spare_core() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _pool.lent < (cores or 1)
