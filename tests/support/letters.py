"""Dead letters of any description, loaded as a dump so that every field can be chosen."""

import json
import struct
from typing import Any

from support.queue_manager import QueueManager

DLQ = "DEV.DEAD.LETTER.QUEUE"


def header(
    queue: str = "DEV.QUEUE.1",
    manager: str = "QM1",
    reason: int = 2053,
    kind: str = "MQSTR",
    *,
    mainframe: bool = False,
) -> bytes:
    """An MQDLH, in front of UTF-8."""

    def text(value: str, width: int) -> bytes:
        return value.ljust(width).encode("cp500" if mainframe else "ascii")

    fields = (text("DLH", 4), 1, reason, text(queue, 48), text(manager, 48), 546, 1208)
    rest = (text(kind, 8), 7, text("QM1", 28), text("20260301", 8), text("12000000", 8))
    return struct.pack((">" if mainframe else "<") + "4sii48s48sii8si28s8s8s", *fields, *rest)


def letter(data: bytes, **fields: object) -> str:
    """`fields` are the dump's codes, such as PER for the persistence."""
    usual = {"FMT": "MQDEAD", "CCS": 819, "PER": 1, "USR": "payroll", "PAT": 6, "PAN": "night run"}
    lines = [f"A {code} {value}" for code, value in (usual | fields).items()]
    return "\n".join([*lines, f"X {data.hex()}", ""])


def load(qm: QueueManager, *letters: str, queue: str = DLQ) -> None:
    qm.quoin("load", queue, "-", input="".join(letters))


def browse(qm: QueueManager, queue: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in qm.quoin("browse", queue, "--json", "--raw").splitlines()]
