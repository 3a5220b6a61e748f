"""A private queue manager: `quoin serve` with its own data folder and a free loopback port."""

import contextlib
import os
import re
import subprocess
import zlib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from support.installation import Installation, clean_environment
from support.ports import reserve_port
from support.process import LoggedProcess

READY = "Started queue manager"
OPEN_TO_ALL = Path(__file__).with_name("open_to_all.mqsc")


def io_threads_for_test() -> str:
    """Half of the tests, by their names, have I/O threads. QUOIN_IO_THREADS decides for all."""
    name = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    return os.environ.get("QUOIN_IO_THREADS", "2" if zlib.crc32(name.encode()) % 2 else "0")


class QueueManager(LoggedProcess):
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
        super().__init__("server", log_file)
        self.installation = installation
        self.data = data
        self.name = name
        self.arguments = list(arguments)
        self.environment = {"QUOIN_IO_THREADS": io_threads_for_test(), **(environment or {})}
        self.wrapper = list(wrapper)
        self.open_to_all = "--isolated" not in arguments if open_to_all is None else open_to_all
        self.port: int | None = 0  # None leaves --port out.
        self.http_port = http_port  # 0 is no port, and None leaves --http-port out.
        self._has_free_port = False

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
        self._has_free_port |= self.port == 0
        command: list[object] = [self.installation.program("quoin"), "serve", self.name]
        command += [] if self.port is None else ["--port", self.port]
        command += [] if self.http_port is None else ["--http-port", self.http_port]
        command += ["--mqsc", OPEN_TO_ALL] if self.open_to_all else []
        self._spawn([*self.wrapper, *command, *self.arguments], self.local_env | self.environment)

    def start(self) -> None:
        self.launch()
        self.wait_for_log(READY)
        listening = re.search(r"Listening on \S+:(\d+)", self.log())
        assert listening, self.log()
        self.port = int(listening[1])

    def wait_for_exit(self) -> int:
        try:
            return super().wait_for_exit()
        finally:
            # It may start again. If the port is not free, that is why it has ended.
            with contextlib.suppress(OSError):
                if self.port and self._has_free_port:
                    reserve_port(self.port)

    def restart(self) -> None:
        """A clean stop, if it is running, and a start."""
        if self.is_launched:
            self.stop()
        self.start()

    # Watching it

    @property
    def folder(self) -> Path:
        """Where this queue manager keeps its files."""
        return self.data / "qmgrs" / self.name.replace("/", "&").replace(".", "!")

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
