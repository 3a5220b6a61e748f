"""How long clients wait when the leader of a group is killed."""

import subprocess
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from . import quoin, tables
from .broker import PATIENCE_SECONDS, BenchError, Trees
from .peers.fetching import jars
from .peers.jms import IBM_CLIENT, java_command
from .replicated import NAMES, Group, running_group
from .targets import conversing

DEFINITIONS = f"""{quoin.DEFINITIONS}
DEFINE QLOCAL(BENCH.DEEP) MAXDEPTH(999999999) REPLACE
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bench') AUTHADD(INQ)
"""


class Steady:
    """Notes when each of a client's commits is confirmed."""

    def __init__(self, process: subprocess.Popen[str]) -> None:
        self.times: list[float] = []
        self._process = process
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for _ in self._process.stdout or []:
            self.times.append(time.monotonic())

    def first_commit_after(self, moment: float) -> float:
        while not self.times or self.times[-1] <= moment:
            if self._process.poll() is not None or time.monotonic() > moment + PATIENCE_SECONDS:
                raise BenchError(f"a client has stopped working: {self._process.args!r}")
            time.sleep(0.01)
        return next(each for each in self.times if each > moment)


@contextmanager
def steady(
    command: Sequence[str], environment: Mapping[str, str], folder: Path
) -> Iterator[Steady]:
    with conversing(command, environment, folder) as process:
        yield Steady(process)
        process.kill()


def starts_logged(group: Group) -> int:
    logs = [(group.folder / f"{name}.log").read_text() for name in NAMES]
    return sum(log.count("Started queue manager") for log in logs)


def fail_over(group: Group, clients: Sequence[Steady]) -> list[float]:
    """The seconds until another replica runs the queue manager, and until each client works."""
    leader = group.leader()
    for client in clients:
        client.first_commit_after(time.monotonic())
    starts, killed = starts_logged(group), time.monotonic()
    group.kill(leader)
    while starts_logged(group) == starts and time.monotonic() < killed + PATIENCE_SECONDS:
        time.sleep(0.002)
    started = time.monotonic()
    moments = [started, *(client.first_commit_after(started) for client in clients)]
    group.start(leader)
    return [moment - killed for moment in moments]


def show_failover(trees: Trees, folder: Path, messages: int, runs: int) -> None:
    java = java_command("Steady", jars(trees, *IBM_CLIENT), folder / "jms")
    with running_group(trees, folder, DEFINITIONS) as group, ExitStack() as running:
        fill = ["fill", quoin.QUEUE_MANAGER, "BENCH.DEEP", messages, 100]
        group.tools(group.leader()).run(trees.driver("mqi_scale"), *fill)
        jms = [*java, group.connection_names, "BENCH.SVRCONN", "BENCH.DEEP"]
        commands = [
            [str(trees.driver("mqi_steady")), quoin.QUEUE_MANAGER, "BENCH.DEEP"],
            [*jms, "own"],
            [*jms, "automatic"],
        ]
        clients = [
            running.enter_context(steady(command, group.client_environment, folder))
            for command in commands
        ]
        outages = [fail_over(group, clients) for _ in range(runs)]
    labels = [
        "Started queue manager",
        "A commit through libmqm",
        "A commit through IBM's JMS client, connecting anew",
        "A commit through IBM's JMS client, reconnecting",
    ]
    rows = [["Seconds until", "Median", "Least", "Most"]]
    for label, times in zip(labels, zip(*outages, strict=True), strict=True):
        rows.append([label, *(f"{pick:.2f}" for pick in (median(times), min(times), max(times)))])
    print(f"{runs} kills of the leader, with {messages:,} messages queued:")
    print(tables.plain_table(rows, 1))
