"""Small file systems for a test to fill or to pull the plug on.

Each is mounted in a mount namespace of its own, which one process holds. We reach it through that
process's entry in /proc, and it goes when the process does, however the test ends.
"""

import errno
import os
import subprocess
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

import pytest

MIB = 1024 * 1024


def tmpfs(scratch: Path, size: int) -> AbstractContextManager[Path]:
    return _mounted(scratch / "tmpfs", "-t", "tmpfs", "-o", f"size={size}", "tmpfs")


def make_ext4_image(image: Path, size: int) -> Path:
    with image.open("wb") as file:
        file.truncate(size)
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    subprocess.run(
        ["mkfs.ext4", "-q", "-m0", "-b4096", "-Elazy_itable_init=0", image],
        env={"PATH": path},
        check=True,
    )
    return image


def ext4(image: Path) -> AbstractContextManager[Path]:
    """Its journal is committed only when something is synced."""
    return _mounted(image.with_suffix(".mounted"), "-o", "loop,commit=3600", str(image))


def fill(file: Path) -> None:
    """Appends to a file until its disk has no block left."""
    with file.open("ab", buffering=0) as filler:
        for size in (MIB, 4096):
            try:
                while True:
                    filler.write(bytes(size))
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
            os.fsync(filler.fileno())


@contextmanager
def _mounted(point: Path, *mount_arguments: str) -> Iterator[Path]:
    point.mkdir()
    unshare = ["unshare", "--mount", *([] if os.geteuid() == 0 else ["--map-root-user"])]
    script = 'mount "$@" && echo mounted && exec cat'
    with subprocess.Popen(
        [*unshare, "sh", "-c", script, "sh", *mount_arguments, point],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as holder:
        assert holder.stdout is not None
        if (answer := holder.stdout.readline().strip()) != "mounted":
            pytest.skip(f"needs the right to mount in a namespace of its own: {answer}")
        yield Path(f"/proc/{holder.pid}/root") / point.relative_to("/")
