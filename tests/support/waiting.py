"""Waiting for a condition. Timeouts here only end a test that has hung: they measure nothing."""

import time
from collections.abc import Callable
from typing import TypeVar

PATIENCE_SECONDS = 120.0

T = TypeVar("T")


def wait_until(
    condition: Callable[[], T | None], what: str, timeout: float = PATIENCE_SECONDS
) -> T:
    """Returns the first true value of `condition`."""
    deadline = time.monotonic() + timeout
    pause = 0.001
    while not (value := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(pause)
        pause = min(pause * 1.5, 0.05)
    return value
