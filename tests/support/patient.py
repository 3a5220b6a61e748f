"""Runs applications that stay connected, such as patient.c."""

import subprocess
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS

# Lets an application finish, and returns the reason code that it then prints first.
Release = Callable[[], int]


@contextmanager
def held(command: Sequence[str | Path], environment: Mapping[str, str]) -> Iterator[Release]:
    """For a program that says "ready", and then waits for the end of its input."""
    with subprocess.Popen(
        command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert process.stdout is not None
            assert process.stdout.readline() == "ready\n"
            yield lambda: int(process.communicate(timeout=PATIENCE_SECONDS)[0].split()[0])
        finally:
            process.kill()


def patient(qm: QueueManager, queue: str, mode: str) -> AbstractContextManager[Release]:
    program = qm.installation.compile(Path(__file__).with_suffix(".c"))
    return held([program, qm.name, queue, mode], qm.local_env)
