"""Runs a trigger monitor."""

import os
import signal
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from support.installation import assert_no_sanitizer_report
from support.queue_manager import QueueManager
from support.waiting import wait_until

INITQ = "SYSTEM.DEFAULT.INITIATION.QUEUE"


class Monitor:
    def __init__(self, process: subprocess.Popen[bytes], log_file: Path) -> None:
        self.process = process
        self.log_file = log_file

    def wait_for(self, text: str, count: int = 1) -> None:
        def logged() -> bool:
            has_ended = self.process.poll() is not None
            log = self.log_file.read_text()
            assert log.count(text) >= count or not has_ended, log
            return log.count(text) >= count

        wait_until(logged, f"'{text}' from the monitor")

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.process.send_signal(signal.SIGSTOP)
        os.waitid(os.P_PID, self.process.pid, os.WSTOPPED)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


@contextmanager
def running_monitor(
    qm: QueueManager, folder: Path, program: str = "runmqtrm", env: Mapping[str, str] | None = None
) -> Iterator[Monitor]:
    """Programs run in `folder`, and write to monitor.log there. `env` adds to their environment."""
    log_file = folder / "monitor.log"
    with log_file.open("wb") as log:
        process = subprocess.Popen(
            [qm.installation.program(program), "-m", qm.name],
            env=(qm.local_env if program == "runmqtrm" else qm.client_env()) | dict(env or {}),
            cwd=folder,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
    try:
        monitor = Monitor(process, log_file)
        monitor.wait_for("Waiting for trigger messages")
        yield monitor
    finally:
        process.kill()
        process.wait()
    assert_no_sanitizer_report(log_file.read_bytes())
