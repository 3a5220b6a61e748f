"""Two queue managers, with a channel each way. Requests go from the near one to the far one."""

import subprocess
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from . import quoin
from .broker import PATIENCE_SECONDS, BenchError, Trees, free_ports
from .targets import Name, Program, Target

NEAR, FAR = "NEAR", "FAR"
DEEP = "MAXDEPTH(999999999)"


def definitions(own: str, other: str, other_port: int, takes: str, sends: str) -> str:
    return f"""\
DEFINE QLOCAL({takes}) {DEEP}
DEFINE QREMOTE({sends}) RNAME({sends}) RQMNAME({other})
DEFINE QLOCAL({other}) USAGE(XMITQ) {DEEP}
DEFINE CHANNEL(TO.{other}) CHLTYPE(SDR) XMITQ({other}) CONNAME('127.0.0.1({other_port})')
DEFINE CHANNEL(TO.{own}) CHLTYPE(RCVR)
"""


@dataclass(frozen=True)
class Managers:
    """The running queue managers of one data folder."""

    trees: Trees
    environment: Mapping[str, str]

    def run(
        self, program: str | Path, *arguments: object, script: str = "", check: bool = True
    ) -> str:
        """`program` is in bin/, unless its path is absolute."""
        command = [str(self.trees.prefix / "bin" / program), *map(str, arguments)]
        result = subprocess.run(
            command, env=self.environment, input=script, capture_output=True, text=True, check=False
        )
        if check and result.returncode != 0:
            raise BenchError(f"{' '.join(command)} failed:\n{result.stdout}{result.stderr}")
        return result.stdout

    def mqsc(self, manager: str, script: str) -> str:
        return self.run("runmqsc", manager, script=script)

    def change(self, manager: str, verb: str, channel: str, state: str) -> None:
        """Starts or stops a channel, and waits until that is done."""
        self.mqsc(manager, f"{verb} CHANNEL({channel})")
        deadline = time.monotonic() + PATIENCE_SECONDS
        while f"STATUS({state})" not in (shown := self.mqsc(manager, f"DIS CHSTATUS({channel})")):
            if time.monotonic() > deadline:
                raise BenchError(f"the channel is not {state}:\n{shown}")
            time.sleep(0.02)


@dataclass(frozen=True)
class Pair(Managers):
    pids: tuple[int, int]
    far_port: int


@contextmanager
def running_pair(trees: Trees, folder: Path) -> Iterator[Pair]:
    """The channels are defined, and not started."""
    folder.mkdir()
    near_port, far_port = free_ports(2)
    near = definitions(NEAR, FAR, far_port, takes="BENCH.REPLIES", sends="BENCH.REQUESTS")
    far = definitions(FAR, NEAR, near_port, takes="BENCH.REQUESTS", sends="BENCH.REPLIES")
    with (
        quoin.serving_manager(trees, folder, NEAR, near_port, near) as near_pid,
        quoin.serving_manager(trees, folder, FAR, far_port, far) as far_pid,
    ):
        yield Pair(trees, quoin.local_environment(folder), (near_pid, far_pid), far_port)


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[Target]:
    with running_pair(trees, folder / "linked") as pair:
        pair.change(NEAR, "START", f"TO.{FAR}", "RUNNING")
        pair.change(FAR, "START", f"TO.{NEAR}", "RUNNING")
        driver = Program(trees.driver("mqi_round_trips"), f"{NEAR},{FAR}", pair.environment)
        yield Target(Name.LINKED, pair.pids, pair.far_port, driver, over_tcp=False)
