"""Solver processes: starting them ahead, lending them out, and ending them."""

import os
import subprocess
import sys
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import IO, Any
from weakref import ref

from alloy_kernel.sat.solving.memory import solver_share
from alloy_kernel.sat.solving.watch import Watch
from alloy_kernel.sat.solving.wire import receive, send

_ROOT = str(Path(__file__).parents[3])
_START = (
    "import sys; sys.path += sys.argv[1:]; from alloy_kernel.sat.solving.worker import main; main()"
)
_MOST_IDLE = 2
_PATIENCE = 0.05  # seconds between looks at whether a process has ended

Inbox = SimpleQueue[tuple["Process", Any]]
Request = tuple["Process", tuple[Any, ...]]  # whom to ask, and the message


def _out_of_reach_of_interrupts() -> dict[str, Any]:
    """Stop and Ctrl-C reach a whole group of processes, and a solver does not survive them."""
    if sys.platform == "win32":
        return {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.CREATE_NO_WINDOW}
    return {"process_group": 0}


def _widen(pipe: IO[bytes] | None) -> None:
    """A larger pipe lets translation go on while the solver process is busy."""
    if sys.platform == "linux" and pipe:
        import fcntl

        with suppress(OSError):  # a user may have only so many large pipes
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


class Process:
    """Each question gets one reply, or None if the process has ended.

    A pipe cannot be read with a time limit on every system, so a thread reads it for `inbox`.
    """

    def __init__(self) -> None:
        self._child = subprocess.Popen(
            # -P: a file such as random.py beside the notebook is not imported
            [sys.executable, "-P", "-c", _START, _ROOT],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            **_out_of_reach_of_interrupts(),
        )
        _widen(self._child.stdin)
        self.inbox: Inbox = SimpleQueue()
        self._memory = 0
        self._posted: list[tuple[Any, ...]] = []
        self._is_killed = False
        self._awaited: SimpleQueue[bool] = SimpleQueue()  # True for each reply, False at the end
        self._asked = self._answered = 0
        # For each circuit that it holds, oldest first: how many gates and requirements it has.
        self.loaded: dict[int, tuple[int, int]] = {}
        threading.Thread(target=self._listen, daemon=True, name="alloy solver").start()

    @property
    def ended(self) -> bool:
        return self._is_killed or self._child.poll() is not None

    def _listen(self) -> None:
        while self._awaited.get():
            reply = self._receive()
            self._answered += 1
            self.inbox.put((self, reply))
        with suppress(OSError), self._child:  # closes the pipes, and waits for the end
            pass

    def _receive(self) -> Any:
        assert self._child.stdout is not None
        reply = receive(self._child.stdout)
        if reply is None:
            self.kill()
        return reply

    def await_reply(self, is_prompt: bool) -> None:
        """Puts the next reply in `inbox`. A prompt one is read here and now, which is quicker."""
        if is_prompt and self._asked == self._answered and not self._is_killed:
            self.inbox.put((self, self._receive()))
        else:
            self._asked += 1
            self._awaited.put(True)

    def post(self, *message: Any) -> None:
        """Keeps a message to go with the next that is sent, since each write wakes the process."""
        self._posted.append(message)

    def send(self, *message: Any) -> None:
        self.post(*message)
        self.flush()

    def flush(self) -> None:
        assert self._child.stdin is not None
        messages, self._posted = self._posted, []
        try:
            send(self._child.stdin, messages)
        except (OSError, ValueError):
            self.kill()  # its end is reported through the inbox
        except BaseException:
            self.kill()  # half a message would garble the next
            raise

    def share(self, memory: int) -> None:
        """Limits the process to its share of so many megabytes."""
        if memory != self._memory:
            self._memory = memory
            self.post("limit", solver_share(memory))

    def kill(self) -> None:
        self._is_killed = True
        self._child.kill()
        self._awaited.put(False)


def first_reply(
    requests: Iterable[Request], tag: int | str, watch: Watch, is_prompt: bool = False
) -> Any:
    """Sends the requests and waits for a reply with this tag. None if all who were asked have died.

    The processes share an inbox. The losers are cancelled. On a timeout or an interrupt, all are
    killed. `is_prompt` promises a reply within milliseconds, during which neither is noticed.
    """
    asked: list[Process] = []
    try:
        for process, message in requests:
            asked.append(process)
            process.send(*message)
        for process in asked:
            process.await_reply(is_prompt and len(asked) == 1)
        inbox = asked[0].inbox
        while True:
            watch.check()
            with suppress(Empty):
                sender, reply = inbox.get(timeout=min(_PATIENCE, watch.until_due()))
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
        self.owners: dict[int, ref[object]] = {}  # by the key of a circuit

    def free_orphans(self) -> None:
        for key in [key for key, owner in self.owners.items() if owner() is None]:
            del self.owners[key]
            for process in self.idle:
                if process.loaded.pop(key, None):
                    process.send("close", key)

    def living(self) -> list[Process]:
        for process in [each for each in self.idle if each.ended]:
            process.kill()  # lets its thread go
            self.idle.remove(process)
        return self.idle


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
        if not _pool.lent and not _pool.living():
            _pool.idle = [Process()]


def borrow(circuit_key: int) -> Process:
    """An idle process, if possible the one that holds the circuit; else a new one."""
    with _pool.lock:
        idle = _pool.living()
        _pool.free_orphans()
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


def end_idle() -> None:
    with _pool.lock:
        while _pool.idle:
            _pool.idle.pop().kill()


def own(circuit_key: int, owner: object) -> None:
    """The circuit is freed at the first borrowing after its owner has gone.

    No finalizer does that, since Python drops an interrupt that arrives in one.
    """
    with _pool.lock:
        _pool.owners[circuit_key] = ref(owner)


def has_spare_core() -> bool:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return _pool.lent < (cores or 1)
