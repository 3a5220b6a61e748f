"""Writes flows' files, and runs `quoin flow` on them as a user would."""

import itertools
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support.installation import SOURCE_ROOT
from support.process import LoggedProcess
from support.queue_manager import QueueManager

EXAMPLES = SOURCE_ROOT / "examples/flows"


class Runner(LoggedProcess):
    """One `quoin flow run`."""

    def __init__(self, command: Sequence[object], env: Mapping[str, str], log_file: Path) -> None:
        super().__init__("flow", log_file)
        self._command = command
        self._env = env

    def launch(self) -> None:
        self._spawn(self._command, self._env)

    def start(self) -> None:
        self.launch()
        self.wait_for_log("Ready")

    def finish(self) -> None:
        print(self.log()[-4000:])
        super().finish()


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
