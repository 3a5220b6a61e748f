"""The floor: our own server that only moves and syncs bytes, reached in its two ways."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import Trees, free_ports, is_listening, serving
from ..targets import Name, Program, Target


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    [port] = free_ports(1)
    command = [str(trees.driver("floor_server")), str(port), str(folder / "floor.data")]
    driver = trees.driver("floor_round_trips")
    with serving(command, os.environ, folder / "floor.log", lambda: is_listening(port)) as pid:
        yield [
            Target(Name.FLOOR, [pid], port, Program(driver, str(port))),
            Target(Name.FLOOR_TOGETHER, [pid], port, Program(driver, f"{port},together")),
        ]
