"""Runs ledger.cpp against a queue manager, and keeps the history of all that it was told."""

import itertools
import random
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from support.history import Unit, find_faults, parse_units
from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS, wait_until

QUEUES = ("RARE", "A", "B", "C")
ALL = 10**9

_CONNECTIONS = 4
# The connection broke, or the server had gone before it could be made, locally or over TCP.
_SERVER_GONE = (2009, 2059, 2538)


@dataclass
class Run:
    """What one `put` or `get` achieved, and the reason code that stopped it, or 0."""

    ids: list[str]
    reason: int


class Ledger:
    def __init__(self, qm: QueueManager, defines_queues: bool = True) -> None:
        self.qm = qm
        self.history: list[Unit] = []
        self.program = qm.installation.compile(Path(__file__).with_suffix(".cpp"), flags=["-O1"])
        self._workers = itertools.count(1)
        if defines_queues:
            qm.mqsc("".join(f"DEFINE QLOCAL({queue}) MAXDEPTH(999999999)\n" for queue in QUEUES))

    def put(self, queue: str, count: int, size: int, persistent: bool = True) -> Run:
        """One message to a unit of work."""
        return self._run("put", queue, count, size, *([] if persistent else ["non-persistent"]))

    def get(self, queue: str, count: int = ALL) -> Run:
        return self._run("get", queue, count)

    @contextmanager
    def under_load(self, chance: random.Random, units: int) -> Iterator[None]:
        """Enters once that many units of work have passed. The body must end the server."""
        with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
            outputs = [Path(folder, str(number)) for number in range(_CONNECTIONS)]
            workers = []
            for number, output in enumerate(outputs):
                command = [
                    self.qm.name,
                    next(self._workers),
                    "mix",
                    chance.getrandbits(32),
                    *QUEUES,
                ]
                worker = subprocess.Popen(
                    [self.program, *map(str, command)],
                    env=self.qm.client_env() if number % 2 else self.qm.local_env,
                    stdout=running.enter_context(output.open("wb")),
                )
                running.callback(worker.kill)
                workers.append(worker)

            def far_enough() -> bool:
                self.qm.assert_running()
                passed = sum(output.read_bytes().count(b"\n") for output in outputs)
                return passed >= units or any(worker.poll() is not None for worker in workers)

            wait_until(far_enough, f"{units} units of work")
            yield
            # Deliveries are ordered by time, so none may be noted once the server is up again.
            for worker, output in zip(workers, outputs, strict=True):
                assert worker.wait(PATIENCE_SECONDS) == 0
                self.history += parse_units(output.read_text())
                assert self.history[-1].reason in _SERVER_GONE, self.qm.log()

    def drain(self) -> None:
        for queue in QUEUES:
            assert self.get(queue).reason == 0, self.qm.log()
            assert self.qm.depth(queue) == 0

    def drain_and_check(self) -> None:
        self.drain()
        assert find_faults(self.history) == []

    def _run(self, *arguments: object) -> Run:
        output = self.qm.run(self.program, self.qm.name, next(self._workers), *arguments).stdout
        units = parse_units(output)
        self.history += units
        assert all(get.whole for unit in units for get in unit.gets)
        committed = [unit for unit in units if unit.outcome == "committed"]
        ids = [put.id for unit in committed for put in unit.puts]
        return Run(ids + [get.id for unit in committed for get in unit.gets], units[-1].reason)
