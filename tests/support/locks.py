"""Taking turns with pytest's other workers, at what all of them keep in the build folder."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def sole_use_of(path: Path) -> Iterator[None]:
    """The lock is a file beside `path`, which need not exist yet."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_name(f"{path.name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
