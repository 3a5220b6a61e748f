"""The stores that earlier releases wrote, kept in tests/system/stores."""

import tarfile
from collections.abc import Callable

from support.installation import SOURCE_ROOT
from support.queue_manager import QueueManager


def start_from_archive(make_queue_manager: Callable[..., QueueManager], name: str) -> QueueManager:
    qm = make_queue_manager(arguments=[], start=False)
    qm.folder.mkdir(mode=0o700, parents=True)
    with tarfile.open(SOURCE_ROOT / f"tests/system/stores/{name}.tar.xz") as archive:
        archive.extractall(qm.folder)
    qm.start()
    return qm
