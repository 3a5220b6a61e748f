"""Runs patient.c, an application that stays connected."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS


@contextmanager
def patient(qm: QueueManager, queue: str, mode: str) -> Iterator[Callable[[], int]]:
    """Gives a function that lets the application finish, and returns its last reason code."""
    program = qm.installation.compile(Path(__file__).with_suffix(".c"))
    with subprocess.Popen(
        [program, qm.name, queue, mode],
        env=qm.local_env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            assert process.stdout is not None
            assert process.stdout.readline() == "ready\n"
            yield lambda: int(process.communicate(timeout=PATIENCE_SECONDS)[0])
        finally:
            process.kill()
