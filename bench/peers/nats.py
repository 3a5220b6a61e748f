"""Core NATS as a peer, from Debian. It keeps no message, so it has no persistent workload."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import Trees, free_ports, is_listening, serving
from ..targets import Name, Program, Target
from .fetching import from_debian


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    server = from_debian(trees, "nats-server") / "usr/sbin/nats-server"
    version = subprocess.check_output([server, "--version"], text=True).split()[-1].lstrip("v")
    [port] = free_ports(1)
    command = [str(server), "--addr", "127.0.0.1", "--port", str(port)]
    driver = Program(trees.driver("nats_round_trips"), str(port))
    with serving(command, os.environ, folder / "nats.log", lambda: is_listening(port)) as pid:
        yield [Target(Name.NATS, [pid], port, driver, version=version, persistent=False)]
