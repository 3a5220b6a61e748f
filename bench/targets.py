"""What can be measured: a running broker, and a program that drives it."""

import os
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Protocol


class Name(StrEnum):
    TCP = "Quoin, TCP"
    CHAINED = "Quoin, TCP, chained"
    LOCAL = "Quoin, local"
    LINKED = "Quoin, linked"
    REPLICATED = "Quoin, replicated"
    JMS = "Quoin, IBM's JMS client"
    FLOOR = "Floor"
    FLOOR_TOGETHER = "Floor, verbs together"
    RABBITMQ = "RabbitMQ"
    ARTEMIS = "Artemis"
    ACTIVEMQ = "ActiveMQ Classic"
    NATS = "NATS core"
    VALKEY = "Valkey lists"


class Driver(Protocol):
    def start(self, numbers: Sequence[int]) -> AbstractContextManager[subprocess.Popen[str]]:
        """Begins one run. drivers/workload.hpp says what the numbers are, and what is printed."""


@contextmanager
def conversing(
    command: Sequence[str | Path], environment: Mapping[str, str], folder: Path | None = None
) -> Iterator[subprocess.Popen[str]]:
    """A program with a pipe each way, which is killed if the `with` block fails."""
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command, cwd=folder, env=environment, stdin=pipe, stdout=pipe, text=True
    ) as process:
        try:
            yield process
        except BaseException:
            process.kill()
            raise


@dataclass(frozen=True)
class Program:
    """A driver that is started for each run."""

    path: Path
    address: str
    environment: Mapping[str, str] = field(default_factory=os.environ.copy)

    def start(self, numbers: Sequence[int]) -> AbstractContextManager[subprocess.Popen[str]]:
        command = [str(self.path), self.address, *map(str, numbers)]
        return conversing(command, {**self.environment, "BENCH_INSPECTS": "1"})


@dataclass(frozen=True)
class Resident:
    """A driver that stays between runs, and so keeps what its JIT compiler has made."""

    process: subprocess.Popen[str]

    @contextmanager
    def start(self, numbers: Sequence[int]) -> Iterator[subprocess.Popen[str]]:
        print(*numbers, file=self.process.stdin, flush=True)
        yield self.process


@dataclass(frozen=True)
class Target:
    """One way to reach a running broker."""

    name: Name
    server_pids: Sequence[int]
    port: int
    driver: Driver
    over_tcp: bool = True
    version: str = ""
    persistent: bool | None = None  # Set if it takes only one kind of workload.

    def __str__(self) -> str:
        return f"{self.name} {self.version}".strip()
