"""A class goes through a lesson at once, on a real JupyterHub on loopback.

    python benchmarks/classroom.py [--students 30] [--lesson 01-map-and-null] [--pause 5]

It needs Linux, the `test` extra, and configurable-http-proxy on PATH. The hub has the configuration
in binder/jupyterhub, except that all servers run as you, and that nobody can log in by password.
The class goes through the lesson twice: first reading between cells, and then all with no pause.
"""

import argparse
import asyncio
import contextlib
import json
import os
import random
import secrets
import socket
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import aiohttp
import psutil

CONFIGURATION = Path(__file__).resolve().parents[1] / "binder/jupyterhub/jupyterhub_config.py"
PATIENCE = 600  # seconds
MB = 1e6


def free_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return f"http://127.0.0.1:{listener.getsockname()[1]}"


@contextlib.contextmanager
def running_hub(folder, url, token):
    scopes = ["admin:users", "admin:servers", "access:servers"]
    settings = {
        "JupyterHub.bind_url": url,
        "JupyterHub.hub_bind_url": free_url(),
        "ConfigurableHTTPProxy.api_url": free_url(),
        "JupyterHub.authenticator_class": "null",
        "JupyterHub.spawner_class": "simple",
        "SimpleLocalProcessSpawner.home_dir_template": f"{folder}/{{username}}",
        "JupyterHub.services": [{"name": "benchmark", "api_token": token}],
        "JupyterHub.load_roles": [{"name": "driver", "services": ["benchmark"], "scopes": scopes}],
    }
    lines = [f"load_subconfig({str(CONFIGURATION)!r})"]
    lines += [f"c.{name} = {value!r}" for name, value in settings.items()]
    lines += ["c.Spawner.args.append('--allow-root')"] * (os.geteuid() == 0)
    (folder / "jupyterhub_config.py").write_text("\n".join(lines))
    with (folder / "hub.log").open("w") as log:
        command = [sys.executable, "-m", "jupyterhub"]
        hub = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
    try:
        yield psutil.Process(hub.pid)
    except Exception:
        print((folder / "hub.log").read_text()[-4000:], file=sys.stderr)
        raise
    finally:
        hub.terminate()
        hub.wait(PATIENCE)


async def wait_until(http, path, is_ready):
    async with asyncio.timeout(PATIENCE):
        while True:
            with contextlib.suppress(aiohttp.ClientError):
                if is_ready(await (await http.get(path)).json()):
                    return
            await asyncio.sleep(0.5)


class Student:
    """Sends what JupyterLab sends, and so gets live widgets back."""

    def __init__(self, http, name):
        self.http, self.name = http, name
        self.random = random.Random(name)

    async def open(self, lesson):
        user, server = f"/hub/api/users/{self.name}", f"/user/{self.name}/api"
        await self.http.post(user)
        await self.http.post(f"{user}/server")
        await wait_until(self.http, user, lambda model: model["server"])
        page = await (await self.http.get(f"{server}/contents/{lesson}.ipynb")).json()
        self.cells = [each for each in page["content"]["cells"] if each["cell_type"] == "code"]
        wanted = {"name": page["content"]["metadata"]["kernelspec"]["name"]}
        kernel = await (await self.http.post(f"{server}/kernels", json=wanted)).json()
        self.socket = await self.http.ws_connect(f"{server}/kernels/{kernel['id']}/channels")
        await self.ask("kernel_info_request", {}, {})

    async def work(self, pause):
        """The seconds that each cell took, and whether it failed."""
        timings = []
        for cell in self.cells:
            await asyncio.sleep(self.random.uniform(0, 2 * pause))
            content = {"code": cell["source"], "silent": False, "allow_stdin": True}
            texts = {each["id"]: {"text": "".join(each["source"])} for each in self.cells}
            metadata = {"cellId": cell["id"], "alloyCells": list(texts), "alloyTexts": texts}
            start = time.perf_counter()
            status = await self.ask("execute_request", content, metadata)
            timings.append((time.perf_counter() - start, status != "ok"))
        return timings

    async def ask(self, kind, content, metadata):
        """Waits for the reply and for the last output."""
        header = {"msg_id": uuid.uuid4().hex, "msg_type": kind, "session": self.name}
        request = {"header": header | {"version": "5.3"}, "parent_header": {}, "channel": "shell"}
        await self.socket.send_json(request | {"content": content, "metadata": metadata})
        status, is_idle = None, False
        while not (status and is_idle):
            frame = await self.socket.receive(PATIENCE)
            if frame.type is aiohttp.WSMsgType.BINARY:  # a widget's buffers
                continue
            message = json.loads(frame.data)
            if message["parent_header"].get("msg_id") == header["msg_id"]:
                status = message["content"]["status"] if message["channel"] == "shell" else status
                is_idle |= message["content"].get("execution_state") == "idle"
        return status


def report_times(title, timings):
    seconds = sorted(each for each, _ in timings)
    median, high = statistics.median(seconds), seconds[int(0.95 * len(seconds))]
    print(
        f"{title}: {len(timings)} cells, {sum(failed for _, failed in timings)} failed; "
        f"median {median * 1000:.0f} ms, 95% within {high * 1000:.0f} ms, "
        f"slowest {seconds[-1] * 1000:.0f} ms"
    )


def report_memory(hub):
    """RSS counts shared libraries in every process, and PSS shares them out."""
    servers = [each for each in hub.children() if "student.py" in " ".join(each.cmdline())]
    for title, groups in (
        ("Kernel with solver", [server.children(recursive=True) for server in servers]),
        ("Jupyter server", [[server] for server in servers]),
        ("Hub, proxy and whole class", [[hub, *hub.children(recursive=True)]]),
    ):
        usage = [[process.memory_full_info() for process in group] for group in groups]
        rss = max(sum(each.rss for each in group) for group in usage)
        pss = max(sum(each.pss for each in group) for group in usage)
        print(f"{title}: at most {rss / MB:.0f} MB RSS, {pss / MB:.0f} MB PSS")


async def teach(options, hub, url, token):
    """Returns whether any cell failed."""
    async with aiohttp.ClientSession(
        url,
        headers={"Authorization": f"token {token}"},
        connector=aiohttp.TCPConnector(limit=0),
        raise_for_status=True,
    ) as http:
        await wait_until(http, "/hub/api/", lambda model: "version" in model)
        students = [Student(http, f"student{number}") for number in range(options.students)]
        start = time.perf_counter()
        await asyncio.gather(*(each.open(options.lesson) for each in students))
        print(f"{len(students)} servers and kernels ready in {time.perf_counter() - start:.0f} s")
        has_failed = False
        for pause in (options.pause, 0):
            worked = await asyncio.gather(*(each.work(pause) for each in students))
            timings = [timing for each in worked for timing in each]
            report_times(f"Pausing {pause:g} s on average", timings)
            has_failed |= any(failed for _, failed in timings)
        report_memory(hub)
        return has_failed


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--lesson", default="01-map-and-null")
    parser.add_argument("--pause", type=float, default=5, help="mean seconds before each cell")
    options = parser.parse_args()
    url, token = free_url(), secrets.token_hex()
    with tempfile.TemporaryDirectory() as folder, running_hub(Path(folder), url, token) as hub:
        return int(asyncio.run(teach(options, hub, url, token)))


if __name__ == "__main__":
    sys.exit(main())
