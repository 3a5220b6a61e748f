"""A long mixed load, under which the queue manager's use of the machine must stay flat."""

import os
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import quoin
from .broker import BenchError, Trees
from .counters import folder_size
from .round_trips import Workload
from .subject import Subject, new_subject
from .tables import markdown_table
from .targets import Name

STEPS = 10
RESOURCES = ["Memory, MB", "Descriptors", "Disk, MB"]
ALLOWED_GROWTH = 1.15


def round_trips(subject: Subject) -> None:
    for way in (Name.TCP, Name.CHAINED, Name.LOCAL):
        for persistent in (True, False):
            subject.round_trips(Workload(persistent, 8), 0.5, way)


def other_work(subject: Subject) -> None:
    for name, count, size in (("BENCH.DEEP", 20_000, 2048), ("BENCH.LARGE", 2, 10**7)):
        subject.work("fill", name, count, size, over_tcp=True)
        subject.work("drain", name, count, size)
    subject.work("publish", "bench/prices", 200, 20)
    subject.work("idle", "BENCH.DEEP", 200, 0, over_tcp=True)
    subject.mqsc("".join(f"DEFINE QLOCAL(PASSING.{n})\n" for n in range(50)))
    subject.work("visit", "PASSING.", 50, 2000)
    subject.mqsc("".join(f"DELETE QLOCAL(PASSING.{n})\n" for n in range(50)))


def usage(subject: Subject) -> list[float]:
    return [
        subject.resident_bytes() / 1e6,
        len(os.listdir(f"/proc/{subject.pid}/fd")),
        folder_size(quoin.data_folder(subject.folder)) / 1e6,
    ]


def peaks_until(subject: Subject, end: float) -> list[float]:
    peaks = usage(subject)
    while time.monotonic() < end:
        time.sleep(0.1)
        peaks = list(map(max, peaks, usage(subject)))
    return peaks


def show_soak(trees: Trees, folder: Path, minutes: float) -> None:
    with new_subject(trees, folder) as subject, ThreadPoolExecutor(2) as pool:
        # One that stays, and so has to be moved along by compaction.
        subject.work("fill", "BENCH.PROBE.1", 1, 2048)
        start = time.monotonic()

        def repeat(work: Callable[[Subject], None]) -> None:
            while time.monotonic() < start + 60 * minutes:
                work(subject)

        loads = [pool.submit(repeat, work) for work in (round_trips, other_work)]
        ends = [minutes * step / STEPS for step in range(1, STEPS + 1)]
        peaks = [peaks_until(subject, start + 60 * end) for end in ends]
        for load in loads:
            load.result()
        subject.work("drain", "BENCH.PROBE.1", 1, 2048)
    rows = [["Peak, up to minute", *(f"{end:g}" for end in ends)]]
    series = dict(zip(RESOURCES, zip(*peaks, strict=True), strict=True))
    rows += [[name, *(f"{each:,.0f}" for each in values)] for name, values in series.items()]
    print(markdown_table(rows, 1))
    for name, values in series.items():
        if max(values[STEPS // 2 :]) > ALLOWED_GROWTH * max(values[: STEPS // 2]):
            raise BenchError(f"this grew by over 15% in the second half: {name}")
