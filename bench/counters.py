"""What the kernel counts. It counts alike for every broker, and no broker is asked."""

import os
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time, over all threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Disk:
    """The block device under a folder. Its counters include every other process's work."""

    def __init__(self, folder: Path) -> None:
        number = folder.stat().st_dev
        device = Path(f"/sys/dev/block/{os.major(number)}:{os.minor(number)}").resolve()
        # Flushes are counted for the whole disk only.
        self._device = device.parent if (device / "partition").exists() else device

    def flushes(self) -> float:
        """NaN on a file system with no block device of its own."""
        if not self._device.exists():
            return float("nan")
        return int((self._device / "stat").read_text().split()[15])

    def describe(self) -> str:
        if not self._device.exists():
            return "no block device, so flushes cannot be counted"
        name, queue = self._device.name, self._device / "queue"
        if (queue / "write_cache").read_text().strip() != "write back":
            return f"{name}, which has no write cache and so is never flushed"
        if (queue / "fua").read_text().strip() == "1":
            return f"{name}, where a write can be made durable (FUA) without a counted flush"
        return name


def folder_size(folder: Path) -> int:
    """Bytes allocated to the files in a folder that may be changing."""
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            try:
                total += Path(parent, name).lstat().st_blocks * 512
            except FileNotFoundError:
                continue
    return total
