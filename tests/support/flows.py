"""Writes flows' files, and runs `quoin flow` on them as a user would."""

import itertools
import re
import signal
import subprocess
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support.installation import SOURCE_ROOT, assert_no_sanitizer_report
from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS, wait_until

EXAMPLES = SOURCE_ROOT / "examples/flows"


class Runner:
    """One `quoin flow run`, which can be ended and started again."""

    def __init__(self, command: Sequence[object], env: Mapping[str, str], log_file: Path) -> None:
        self._command = [str(word) for word in command]
        self._env = env
        self._log_file = log_file
        self._log_start = 0
        self._process: subprocess.Popen[bytes] | None = None

    def launch(self) -> None:
        assert self._process is None, "already running"
        with self._log_file.open("ab") as log:
            self._log_start = log.tell()
            self._process = subprocess.Popen(
                self._command, env=self._env, stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def start(self) -> None:
        self.launch()
        self.wait_for_log("Ready")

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
        """Ends a test, and fails it if the flow died unasked or a sanitizer spoke."""
        print(self.log()[-4000:])
        if self._process is not None:
            self.stop()
        assert_no_sanitizer_report(self._log_file.read_bytes())

    @property
    def pid(self) -> int:
        assert self._process is not None, "not running"
        return self._process.pid

    def assert_running(self) -> None:
        assert self._process is not None, "not running"
        code = self._process.poll()
        assert code is None, f"the flow ended with {code}:\n{self.log()}"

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

        wait_until(logged, f"'{text}' in the flow's log")


class Flows:
    """The flows of one test, with their files in `folder`."""

    def __init__(self, qm: QueueManager, folder: Path) -> None:
        self.qm = qm
        self.folder = folder
        self.queues: list[str] = []
        self.runners: list[Runner] = []
        self._numbers = itertools.count(1)

    def write(self, text: str, name: str = "flow.yaml") -> Path:
        """The text may be indented."""
        file = self.folder / name
        file.write_text(textwrap.dedent(text).lstrip("\n"))
        return file

    def define(self, file: Path) -> None:
        """Defines those of its queues that this test has not defined yet."""
        script = self.qm.quoin("flow", "mqsc", file)
        named = re.findall(r"^DEFINE QLOCAL\('?([^')]+)'?\)", script, re.MULTILINE)
        self.qm.mqsc(script, check=not set(named) & set(self.queues))
        self.queues += [queue for queue in named if queue not in self.queues]

    def define_queues(self, *queues: str, attributes: str = "") -> None:
        """For those that no file names, such as a caller's reply queue."""
        self.qm.mqsc("".join(f"DEFINE QLOCAL('{queue}') {attributes}\n" for queue in queues))
        self.queues += queues

    def runner(self, file: Path, *options: object, env: Mapping[str, str] | None = None) -> Runner:
        """One that has not been started. It connects locally, unless given another `env`."""
        command = [self.qm.installation.program("quoin"), "flow", "run", file, "-m", self.qm.name]
        log_file = self.folder / f"runner-{next(self._numbers)}.log"
        log_file.touch()
        self.runners.append(Runner([*command, *options], env or self.qm.local_env, log_file))
        return self.runners[-1]

    def run(
        self, flow: str | Path, *options: object, env: Mapping[str, str] | None = None
    ) -> Runner:
        """Takes a file or its text, defines its queues, and returns once it is ready."""
        file = flow if isinstance(flow, Path) else self.write(flow)
        self.define(file)
        runner = self.runner(file, *options, env=env)
        runner.start()
        return runner

    def delete_queues(self) -> None:
        self.qm.mqsc("".join(f"DELETE QLOCAL('{name}') PURGE\n" for name in self.queues), False)


@contextmanager
def flows_on(qm: QueueManager, folder: Path) -> Iterator[Flows]:
    """Stops the flows and deletes their queues afterwards, so tests can share a queue manager."""
    flows = Flows(qm, folder)
    with ExitStack() as cleanup:
        cleanup.callback(flows.delete_queues)
        try:
            yield flows
        finally:
            for runner in flows.runners:
                cleanup.callback(runner.finish)
