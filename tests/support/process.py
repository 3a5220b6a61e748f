"""A program that runs beside a test, writes to a log file, and can be ended and started again."""

import signal
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path

from support.installation import assert_no_sanitizer_report
from support.waiting import PATIENCE_SECONDS, wait_until


class LoggedProcess:
    def __init__(self, title: str, log_file: Path) -> None:
        """`title` is what a failure calls it."""
        self._title = title
        self._log_file = log_file
        self._log_start = 0
        self._process: subprocess.Popen[bytes] | None = None

    def _spawn(self, command: Sequence[object], env: Mapping[str, str]) -> None:
        assert self._process is None, "already running"
        words = [str(word) for word in command]
        with self._log_file.open("ab") as log:
            self._log_start = log.tell()
            self._process = subprocess.Popen(
                words, env=env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def wait_for_exit(self) -> int:
        """Returns the exit code, or minus the signal."""
        assert self._process is not None, "not running"
        process, self._process = self._process, None
        try:
            return process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()

    def send_signal(self, number: signal.Signals) -> None:
        self.assert_running()
        assert self._process is not None
        self._process.send_signal(number)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.send_signal(how)
        assert self.wait_for_exit() == 0, self.log()

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)
        assert self.wait_for_exit() == -signal.SIGKILL, self.log()

    def finish(self) -> None:
        """Ends a test, and fails it if the program died unasked or a sanitizer spoke."""
        if self._process is not None:
            self.stop()
        if self._log_file.exists():
            assert_no_sanitizer_report(self._log_file.read_bytes())

    @property
    def is_launched(self) -> bool:
        return self._process is not None

    @property
    def pid(self) -> int:
        assert self._process is not None, "not running"
        return self._process.pid

    def assert_running(self) -> None:
        assert self._process is not None, "not running"
        code = self._process.poll()
        assert code is None, f"the {self._title} ended with {code}:\n{self.log()}"

    def log(self) -> str:
        """What it has logged since it was last started."""
        with self._log_file.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def wait_for_log(self, text: str) -> None:
        def logged() -> bool:
            if text in self.log():
                return True
            self.assert_running()
            return False

        wait_until(logged, f"'{text}' in the {self._title}'s log")
