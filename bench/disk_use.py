"""Passes gigabytes through a queue manager that holds one old message, and watches its disk use."""

import math
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from . import quoin
from .broker import BenchError, Trees
from .counters import folder_size

MESSAGE_BYTES = 64 * 1024
STEPS = 10
OLD_QUEUE, BUSY_QUEUE = "BENCH.REPLIES", "BENCH.REQUESTS"


def megabytes(size: int) -> str:
    return f"{size / 1e6:,.0f} MB"


def show_disk_use(trees: Trees, folder: Path, gigabytes: float) -> None:
    data, environment = quoin.data_folder(folder), quoin.local_environment(folder)

    def sizes_during(queue: str, puts: int, gets: int) -> Iterator[int]:
        arguments = [
            trees.driver("mqi_flow"),
            quoin.QUEUE_MANAGER,
            queue,
            MESSAGE_BYTES,
            puts,
            gets,
        ]
        with subprocess.Popen(list(map(str, arguments)), env=environment) as flow:
            while flow.poll() is None:
                yield folder_size(data)
                time.sleep(0.05)
        if flow.returncode != 0:
            raise BenchError(f"the flow through {queue} failed")
        yield folder_size(data)

    messages = math.ceil(gigabytes * 1e9 / MESSAGE_BYTES / STEPS)
    with quoin.running(trees, folder):
        peak = max(sizes_during(OLD_QUEUE, puts=1, gets=0))
        started = time.monotonic()
        print(f"{'passed through':>16}{'peak in this step':>20}")
        for step in range(1, STEPS + 1):
            size = max(sizes_during(BUSY_QUEUE, puts=messages, gets=messages))
            peak = max(peak, size)
            passed = step * messages * MESSAGE_BYTES
            print(f"{megabytes(passed):>16}{megabytes(size):>20}", flush=True)
        seconds, final = time.monotonic() - started, folder_size(data)
    print(f"That took {seconds:.0f} s. Peak {megabytes(peak)}, final {megabytes(final)}.")

    with quoin.running(trees, folder):
        list(sizes_during(OLD_QUEUE, puts=0, gets=1))
    print("The old message was whole after a restart.")
