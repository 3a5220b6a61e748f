"""The stores that earlier releases wrote, kept in tests/system/stores, and ways to damage one."""

import tarfile
from collections.abc import Callable
from pathlib import Path

from support.installation import SOURCE_ROOT
from support.queue_manager import QueueManager


def unpack_archive(make_queue_manager: Callable[..., QueueManager], name: str) -> QueueManager:
    qm = make_queue_manager(arguments=[], start=False)
    qm.folder.mkdir(mode=0o700, parents=True)
    with tarfile.open(SOURCE_ROOT / f"tests/system/stores/{name}.tar.xz") as archive:
        archive.extractall(qm.folder)
    return qm


def start_from_archive(make_queue_manager: Callable[..., QueueManager], name: str) -> QueueManager:
    qm = unpack_archive(make_queue_manager, name)
    qm.start()
    return qm


def flip(file: Path, offset: int) -> None:
    with file.open("r+b") as opened:
        opened.seek(offset)
        byte = opened.read(1)[0]
        opened.seek(offset)
        opened.write(bytes([byte ^ 1]))


def contents_of(folder: Path) -> dict[Path, tuple[int, bytes]]:
    """All that would show that something under the folder has been written to."""
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes() if path.is_file() else b"")
        for path in [folder, *folder.rglob("*")]
    }


def sealed(record: bytes) -> bytes:
    """With its CRC-32C in front."""
    value = 0xFFFFFFFF
    for byte in record:
        value ^= byte
        for _ in range(8):
            value = value >> 1 ^ (0x82F63B78 if value & 1 else 0)
    return (value ^ 0xFFFFFFFF).to_bytes(4, "little") + record
