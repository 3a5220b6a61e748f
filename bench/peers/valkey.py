"""Valkey as a peer, from conda-forge: one server that syncs every change, and one with no file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import Trees, free_ports, is_listening, serving
from ..targets import Name, Program, Target
from .fetching import from_conda

VERSION = "9.1"


@contextmanager
def running_one(trees: Trees, home: Path, persistent: bool) -> Iterator[Target]:
    prefix, version = from_conda(trees, "valkey-server", VERSION)
    home.mkdir()
    [port] = free_ports(1)
    command = [str(prefix / "bin/valkey-server"), "--bind", "127.0.0.1", "--port", str(port)]
    command += ["--dir", str(home), "--save", ""]
    if persistent:
        command += ["--appendonly", "yes", "--appendfsync", "always"]
    driver = Program(trees.driver("valkey_round_trips"), str(port))
    with serving(command, os.environ, home / "log", lambda: is_listening(port)) as pid:
        yield Target(Name.VALKEY, [pid], port, driver, version=version, persistent=persistent)


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    with (
        running_one(trees, folder / "valkey-synced", persistent=True) as synced,
        running_one(trees, folder / "valkey", persistent=False) as in_memory,
    ):
        yield [synced, in_memory]
