"""A private queue manager: `quoin serve` with its own data folder and a free loopback port."""

import contextlib
import os
import re
import signal
import subprocess
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from support.installation import Installation, assert_no_sanitizer_report, clean_environment
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until

READY = "Started queue manager"
OPEN_TO_ALL = Path(__file__).with_name("open_to_all.mqsc")


def io_threads_for_test() -> str:
    """Half of the tests, by their names, have I/O threads. QUOIN_IO_THREADS decides for all."""
    name = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    return os.environ.get("QUOIN_IO_THREADS", "2" if zlib.crc32(name.encode()) % 2 else "0")


class QueueManager:
    def __init__(
        self,
        installation: Installation,
        data: Path,
        log_file: Path,
        name: str = "QM1",
        arguments: Sequence[object] = ("--dev",),
        environment: Mapping[str, str] | None = None,
        wrapper: Sequence[str] = (),
        open_to_all: bool | None = None,
        http_port: int | None = 0,
    ) -> None:
        """`wrapper` is a command, such as prlimit, that ends by executing the server.

        `open_to_all` gives every user every authority. It does so by default, unless `--isolated`.
        """
        self.installation = installation
        self.data = data
        self.name = name
        self.arguments = list(arguments)
        self.environment = {"QUOIN_IO_THREADS": io_threads_for_test(), **(environment or {})}
        self.wrapper = list(wrapper)
        self.open_to_all = "--isolated" not in arguments if open_to_all is None else open_to_all
        self.port: int | None = 0  # None leaves --port out.
        self.http_port = http_port  # 0 is no port, and None leaves --http-port out.
        self._log_file = log_file
        self._has_free_port = False
        self._log_start = 0
        self._process: subprocess.Popen[bytes] | None = None

    # Reaching it

    @property
    def local_env(self) -> dict[str, str]:
        """The environment of a program that connects locally."""
        return clean_environment() | {"QUOIN_DATA": str(self.data)}

    def client_env(self, channel: str = "DEV.APP.SVRCONN") -> dict[str, str]:
        """The environment of a program that connects over TCP, and cannot do so locally."""
        return clean_environment() | {
            "QUOIN_DATA": str(self.data / "nothing-here"),
            "MQSERVER": f"{channel}/TCP/127.0.0.1({self.port})",
        }

    def run(
        self, program: str | Path, *arguments: object, **options: Any
    ) -> subprocess.CompletedProcess[Any]:
        """As Installation.run, connecting locally unless given another `env`."""
        options.setdefault("env", self.local_env)
        return self.installation.run(program, *arguments, **options)

    def quoin(self, *arguments: object, **options: Any) -> Any:
        """What a subcommand of `quoin` prints."""
        return self.run("quoin", *arguments, **options).stdout

    def launch_quoin(self, *arguments: object, **options: Any) -> subprocess.Popen[Any]:
        """Starts a subcommand with Popen's options, and does not wait."""
        options.setdefault("env", self.local_env)
        command = [str(self.installation.program("quoin")), *map(str, arguments)]
        return subprocess.Popen(command, **options)

    def mqsc(self, script: str, check: bool = True) -> str:
        """Returns what runmqsc prints. Every command must succeed, unless `check` is false."""
        return str(self.run("runmqsc", self.name, input=script, check=check).stdout)

    def depth(self, queue: str) -> int:
        shown = self.mqsc(f"DISPLAY QLOCAL('{queue}') CURDEPTH")
        depth = re.search(r"CURDEPTH\((\d+)\)", shown)
        assert depth, shown
        return int(depth[1])

    # Starting and ending it

    def launch(self) -> None:
        """Starts the process and does not wait. After the first start, the port stays the same."""
        assert self._process is None, "already running"
        self._has_free_port |= self.port == 0
        command: list[object] = [self.installation.program("quoin"), "serve", self.name]
        command += [] if self.port is None else ["--port", self.port]
        command += [] if self.http_port is None else ["--http-port", self.http_port]
        command += ["--mqsc", OPEN_TO_ALL] if self.open_to_all else []
        with self._log_file.open("ab") as log:
            self._log_start = log.tell()
            self._process = subprocess.Popen(
                [*self.wrapper, *map(str, command + self.arguments)],
                env=self.local_env | self.environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start(self) -> None:
        self.launch()
        self.wait_for_log(READY)
        listening = re.search(r"Listening on \S+:(\d+)", self.log())
        assert listening, self.log()
        self.port = int(listening[1])

    def wait_for_exit(self) -> int:
        """For a test that expects the server to end. Returns the exit code, or minus the signal."""
        assert self._process is not None, "not running"
        process, self._process = self._process, None
        try:
            return process.wait(PATIENCE_SECONDS)
        finally:
            process.kill()
            # It may start again. If the port is not free, that is why it has ended.
            with contextlib.suppress(OSError):
                if self.port and self._has_free_port:
                    reserve_port(self.port)

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        self.send_signal(how)
        assert self.wait_for_exit() == 0, self.log()

    def kill(self) -> None:
        self.send_signal(signal.SIGKILL)
        assert self.wait_for_exit() == -signal.SIGKILL, self.log()

    def restart(self) -> None:
        """A clean stop, if it is running, and a start."""
        if self._process is not None:
            self.stop()
        self.start()

    def send_signal(self, number: signal.Signals) -> None:
        self.assert_running()
        assert self._process is not None
        self._process.send_signal(number)

    def finish(self) -> None:
        """Ends a test, and fails it if the server died unasked or a sanitizer spoke."""
        if self._process is not None:
            self.stop()
        if self._log_file.exists():
            assert_no_sanitizer_report(self._log_file.read_bytes())

    # Watching it

    @property
    def is_launched(self) -> bool:
        return self._process is not None

    @property
    def pid(self) -> int:
        assert self._process is not None, "not running"
        return self._process.pid

    @property
    def folder(self) -> Path:
        """Where this queue manager keeps its files."""
        return self.data / "qmgrs" / self.name.replace("/", "&").replace(".", "!")

    def assert_running(self) -> None:
        assert self._process is not None, "not running"
        code = self._process.poll()
        assert code is None, f"the server ended with {code}:\n{self.log()}"

    def log(self) -> str:
        """What the server has logged since it was last started."""
        with self._log_file.open("rb") as log:
            log.seek(self._log_start)
            return log.read().decode(errors="replace")

    def wait_for_log(self, text: str) -> None:
        def logged() -> bool:
            if text in self.log():
                return True
            self.assert_running()
            return False

        wait_until(logged, f"'{text}' in the log")

    def rss(self) -> int:
        """Resident memory, in bytes."""
        return self._memory("VmRSS")

    def peak_rss(self) -> int:
        return self._memory("VmHWM")

    def context_switches(self) -> int:
        """How often any of its threads has gone to sleep."""
        statuses = "".join(
            task.read_text() for task in Path(f"/proc/{self.pid}").glob("task/*/status")
        )
        return sum(
            map(int, re.findall(r"^voluntary_ctxt_switches:\s*(\d+)", statuses, re.MULTILINE))
        )

    def descriptor_count(self) -> int:
        """Leaves out those of event loops, which come with each I/O thread."""
        count = 0
        for descriptor in Path(f"/proc/{self.pid}/fd").iterdir():
            with contextlib.suppress(FileNotFoundError):
                count += not os.readlink(descriptor).startswith("anon_inode:")
        return count

    def _memory(self, field: str) -> int:
        kibibytes = re.search(rf"{field}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())
        assert kibibytes
        return int(kibibytes[1]) * 1024
