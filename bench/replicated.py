"""A group of three replicas on this machine: its rate beside one that stands alone."""

import os
import secrets
import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from . import quoin, tables
from .broker import PATIENCE_SECONDS, BenchError, Trees, free_ports, serving
from .counters import Disk, cpu_seconds
from .linked import Managers
from .round_trips import Schedule, Workload, compare
from .targets import Name, Program, Target

NAMES = "abc"
WORKLOADS = [Workload(True, 32), Workload(True, 1), Workload(False, 16)]


class Group:
    def __init__(self, trees: Trees, folder: Path, definitions: str) -> None:
        self.trees, self.folder = trees, folder
        free = free_ports(2 * len(NAMES))
        self.ports = dict(zip(NAMES, free, strict=False))
        self.pids: dict[str, int] = {}
        self._peers = ",".join(f"{name}=127.0.0.1:{free.pop()}" for name in NAMES)
        self._running = {name: ExitStack() for name in NAMES}
        folder.mkdir()
        (folder / "key").write_text(secrets.token_hex(32))
        (folder / "definitions.mqsc").write_text(definitions)

    @property
    def connection_names(self) -> str:
        return ",".join(f"127.0.0.1({port})" for port in self.ports.values())

    @property
    def client_environment(self) -> dict[str, str]:
        server = {"MQSERVER": f"BENCH.SVRCONN/TCP/{self.connection_names}"}
        return quoin.client_environment(self.folder, 0) | server

    def tools(self, name: str) -> Managers:
        return Managers(self.trees, quoin.local_environment(self.folder / name))

    def start(self, name: str) -> None:
        log = self.folder / f"{name}.log"
        command = [str(self.trees.prefix / "bin/quoin"), "serve", quoin.QUEUE_MANAGER]
        command += ["--port", str(self.ports[name]), "--replica", name, "--peers", self._peers]
        command += ["--replica-key", str(self.folder / "key"), "--mqsc", str(self.folder)]
        environment = self.tools(name).environment
        server = serving(command, environment, log, lambda: "Started replica" in log.read_text())
        self.pids[name] = self._running[name].enter_context(server)

    def kill(self, name: str) -> None:
        os.kill(self.pids[name], signal.SIGKILL)
        self._running[name].close()

    def stop(self) -> None:
        for each in self._running.values():
            each.close()

    def leader(self) -> str:
        """Waits until all are in sync."""
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            for name in NAMES:
                shown = self.tools(name).run("dspmq", "-o", "all")
                if "STATUS(Running)" in shown and "QUORUM(3/3)" in shown:
                    return name
            time.sleep(0.05)
        raise BenchError("the group has no leader with all replicas in sync")


@contextmanager
def running_group(trees: Trees, folder: Path, definitions: str) -> Iterator[Group]:
    group = Group(trees, folder / "group", definitions)
    try:
        for name in NAMES:
            group.start(name)
        yield group
    finally:
        group.stop()


def show_replicated(trees: Trees, folder: Path, schedule: Schedule) -> None:
    rows = [["Workload", "Alone", "Group", "Ratio", "Range", "Alone µs", "Group µs", "Followers"]]
    with (
        quoin.running(trees, folder) as (alone, *_),
        running_group(trees, folder, quoin.DEFINITIONS) as group,
    ):
        leader = group.leader()
        driver = Program(
            trees.driver("mqi_round_trips"), quoin.QUEUE_MANAGER, group.client_environment
        )
        replicated = Target(Name.REPLICATED, list(group.pids.values()), group.ports[leader], driver)
        for workload in WORKLOADS:
            before = {name: cpu_seconds(pid) for name, pid in group.pids.items()}
            results = compare([alone, replicated], workload, schedule, Disk(folder))
            spent = {name: cpu_seconds(pid) - before[name] for name, pid in group.pids.items()}
            pairs = zip(*(result.runs for result in results), strict=True)
            ratios = [ours.rate / plain.rate for plain, ours in pairs]
            costs = [median(run.server_microseconds for run in each.runs) for each in results]
            rows.append(
                [
                    str(workload),
                    *(f"{result.rate:,.0f}" for result in results),
                    f"{median(ratios):.2f}",
                    f"{min(ratios):.2f} to {max(ratios):.2f}",
                    *(f"{cost:,.0f}" for cost in costs),
                    f"{1 - spent[leader] / sum(spent.values()):.0%}",
                ]
            )
    print("\nRound trips a second over TCP, CPU for each, and the followers' share of the group's:")
    print(tables.plain_table(rows, 1))
