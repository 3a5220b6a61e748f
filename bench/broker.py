"""Helpers for running a broker."""

import os
import socket
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

PATIENCE_SECONDS = 180


class BenchError(Exception):
    """A run that cannot go on. The message says why."""


@dataclass(frozen=True)
class Trees:
    """The installed tree to measure, and the build folder that holds the drivers."""

    prefix: Path
    build: Path

    def driver(self, name: str) -> Path:
        return self.build / "bin" / f"bench_{name}"

    @property
    def peers(self) -> Path:
        """Where other brokers and their clients are kept between runs."""
        return (self.build.parent / "peers").resolve()


def free_ports(count: int) -> list[int]:
    probes = [socket.create_server(("127.0.0.1", 0)) for _ in range(count)]
    ports = [probe.getsockname()[1] for probe in probes]
    for probe in probes:
        probe.close()
    return ports


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def environment_without(*prefixes: str) -> dict[str, str]:
    """Our environment, less the settings that could lead to somebody's real broker."""
    return {name: value for name, value in os.environ.items() if not name.startswith(prefixes)}


@contextmanager
def serving(
    command: Sequence[str | Path],
    environment: Mapping[str, str],
    log: Path,
    is_ready: Callable[[], bool],
) -> Iterator[int]:
    """Runs a server for the length of a `with` block, and gives its process id once it is ready."""
    with log.open("w") as output:
        process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        )
    try:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not is_ready():
            if process.poll() is not None or time.monotonic() > deadline:
                raise BenchError(f"{command[0]} did not start:\n{log.read_text()[-4000:]}")
            time.sleep(0.005)
        yield process.pid
    finally:
        process.terminate()
        try:
            process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
