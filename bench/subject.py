"""One new queue manager, with the means to load it, watch it and kill it."""

import base64
import http.client
import os
import re
import shutil
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from . import quoin
from .broker import BenchError, Trees, free_ports
from .counters import Disk
from .round_trips import Run, Schedule, Workload, measure
from .targets import Name

WATCHER = "watcher"
DEFINITIONS = f"""{quoin.DEFINITIONS}
ALTER QMGR MAXHANDS(999999) MAXMSGL(104857600)
ALTER CHANNEL(BENCH.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(104857600)
DEFINE QLOCAL(BENCH.DEEP) MAXDEPTH(999999999) REPLACE
DEFINE QLOCAL(BENCH.LARGE) MAXMSGL(104857600) REPLACE
DEFINE QLOCAL(BENCH.PROBE.0) REPLACE
DEFINE QLOCAL(BENCH.PROBE.1) REPLACE
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('{WATCHER}') AUTHADD(CONNECT,DSP)
"""


class Subject:
    def __init__(self, trees: Trees, folder: Path, environment: Mapping[str, str]) -> None:
        self.trees, self.folder = trees, folder
        self.port, self._http_port = free_ports(2)
        self.local = quoin.local_environment(folder)
        self.client = quoin.client_environment(folder, self.port)
        self.pid = 0
        self._environment = environment
        self._running = ExitStack()

    def start(self) -> float:
        """Gives the seconds until it was ready."""
        started = time.monotonic()
        server = quoin.serving_manager(
            self.trees,
            self.folder,
            quoin.QUEUE_MANAGER,
            self.port,
            DEFINITIONS,
            http_port=self._http_port,
            more_environment=self._environment,
        )
        self.pid = self._running.enter_context(server)
        return time.monotonic() - started

    def stop(self) -> None:
        self._running.close()

    def kill(self) -> None:
        os.kill(self.pid, signal.SIGKILL)
        self.stop()

    def resident_bytes(self) -> int:
        status = Path(f"/proc/{self.pid}/status").read_text()
        return 1024 * int(re.findall(r"VmRSS:\s*(\d+)", status)[0])

    def _tool(self, name: str, *arguments: str, given: str) -> None:
        command = [str(self.trees.prefix / "bin" / name), *arguments]
        done = subprocess.run(
            command, env=self.local, input=given, text=True, capture_output=True, check=False
        )
        if done.returncode != 0:
            raise BenchError(f"{name} failed: {done.stdout[-500:]}{done.stderr}")

    def mqsc(self, script: str) -> None:
        self._tool("runmqsc", quoin.QUEUE_MANAGER, given=script)

    def launch(self, driver: str, *words: object, over_tcp: bool) -> subprocess.Popen[str]:
        return subprocess.Popen(
            [self.trees.driver(driver), *map(str, words)],
            env=self.client if over_tcp else self.local,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    def work(self, kind: str, name: str, count: int, size: int, over_tcp: bool = False) -> float:
        """Does one piece of drivers/mqi_scale.cpp, and gives its seconds."""
        words = [kind, quoin.QUEUE_MANAGER, name, count, size]
        return float(output_of(self.launch("mqi_scale", *words, over_tcp=over_tcp)).split()[-1])

    def round_trips(self, workload: Workload, seconds: float, way: Name = Name.TCP) -> Run:
        targets = quoin.targets(self.trees, self.folder, self.pid, self.port)
        [target] = [each for each in targets if each.name == way]
        return measure(target, workload, Schedule(1, seconds / 4, seconds), Disk(self.folder))

    @contextmanager
    def watching(self) -> Iterator["Metrics"]:
        password = os.urandom(12).hex()
        self._tool("quoin", "user", "add", WATCHER, "-m", quoin.QUEUE_MANAGER, given=password)
        with closing(http.client.HTTPConnection("127.0.0.1", self._http_port)) as connection:
            yield Metrics(connection, password)


class Metrics:
    def __init__(self, connection: http.client.HTTPConnection, password: str) -> None:
        self._connection = connection
        login = base64.b64encode(f"{WATCHER}:{password}".encode()).decode()
        self._headers = {"Authorization": f"Basic {login}"}

    def store(self) -> dict[str, float]:
        self._connection.request("GET", "/metrics", headers=self._headers)
        page = self._connection.getresponse().read().decode()
        if not (found := re.findall(r"^quoin_store_(\w+)\S* (\S+)$", page, re.MULTILINE)):
            raise BenchError(f"the metrics were refused: {page[:500]}")
        return {name: float(value) for name, value in found}


def output_of(driver: subprocess.Popen[str]) -> str:
    """Ends its input, and waits for it."""
    output, _ = driver.communicate()
    if driver.returncode != 0:
        raise BenchError(f"a driver failed: {driver.args!r}")
    return output


@contextmanager
def new_subject(trees: Trees, parent: Path, **environment: str) -> Iterator[Subject]:
    folder = parent / "subject"
    folder.mkdir()
    subject = Subject(trees, folder, environment)
    try:
        subject.start()
        yield subject
    finally:
        subject.stop()
        shutil.rmtree(folder)
