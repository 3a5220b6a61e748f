"""What the tests of workers share: a queue WORK, a configuration, and ways to look at both."""

import re
from collections.abc import Iterable
from pathlib import Path

from support.monitor import INITQ
from support.queue_manager import QueueManager


class Work:
    def __init__(self, qm: QueueManager, folder: Path) -> None:
        self.qm = qm
        self.config = folder / "app.conf"
        self.error_file = folder / "errors.log"
        others = "".join(f"DEFINE QLOCAL({name})\n" for name in ("OUT", "REPLIES", "ERRORS"))
        qm.mqsc(f"{others}DEFINE QLOCAL(WORK) DEFPSIST(YES) TRIGGER PROCESS(P) INITQ({INITQ})")
        self.configure()

    def configure(self, **entries: str | int | None) -> None:
        """None stands for DEFAULT."""
        usual = {
            "input_qname": "WORK",
            "error_qname": "ERRORS",
            "error_filename": str(self.error_file),
            "sleep_time": 0,
        }
        spelt = {str: '"{}"', int: "{}", type(None): "DEFAULT"}
        self.config.write_text(
            "".join(
                f"{keyword} = {spelt[type(value)].format(value)}\n"
                for keyword, value in (usual | entries).items()
            )
        )

    def put(self, bodies: Iterable[str], reply_queue: str | None = None) -> None:
        """In one unit of work, and all with the same descriptor."""
        putter = self.qm.installation.compile(Path(__file__).with_name("put_orders.c"))
        reply = [reply_queue] if reply_queue else []
        self.qm.run(putter, self.qm.name, "WORK", *reply, input="\n".join(bodies))

    def take(self, queue: str) -> list[str]:
        """Empties a queue of its lines of text."""
        command = ("quoin", "get", "-m", self.qm.name, queue)
        return [self.qm.run(*command).stdout.rstrip("\n") for _ in range(self.qm.depth(queue))]

    def has_trigger(self) -> bool:
        return "NOTRIGGER" not in self.qm.mqsc("DISPLAY QLOCAL(WORK) TRIGGER")

    def readers(self) -> int:
        count = re.search(r"IPPROCS\((\d+)\)", self.qm.mqsc("DISPLAY QLOCAL(WORK) IPPROCS"))
        assert count
        return int(count[1])
