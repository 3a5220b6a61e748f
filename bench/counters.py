"""What the kernel counts. It counts alike for every broker, and no broker is asked."""

import os
from contextlib import suppress
from pathlib import Path


def cpu_seconds(pid: int) -> float:
    """User and system time, over all threads."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def tcp_connections(pid: int, port: int) -> int:
    """How many established connections a process has made to a port."""
    held = set()
    for descriptor in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            held.add(os.readlink(descriptor))
    # Java reaches 127.0.0.1 from IPv6 sockets.
    tables = filter(Path.exists, (Path(f"/proc/{pid}/net/{name}") for name in ("tcp", "tcp6")))
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    established = {
        f"socket:[{row[9]}]" for row in rows if row[2].endswith(f":{port:04X}") and row[3] == "01"
    }
    return len(held & established)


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

    def blind_spot(self) -> str | None:
        """Why a durable write may go uncounted, if it may."""
        if not self._device.exists():
            return "no block device, so flushes cannot be counted"
        name, queue = self._device.name, self._device / "queue"
        if (queue / "write_cache").read_text().strip() != "write back":
            return f"{name}, which has no write cache and so is never flushed"
        if (queue / "fua").read_text().strip() == "1":
            return f"{name}, where a write can be made durable (FUA) without a counted flush"
        return None

    def describe(self) -> str:
        return self.blind_spot() or self._device.name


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
