"""Whether a slow disk, or heavy work for one connection, holds up the others."""

import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from . import quoin
from .broker import BenchError, Trees
from .goals import ALONE, BUSY
from .subject import Metrics, Subject, new_subject, output_of
from .tables import markdown_table

Spell = tuple[float, float]
# When each of a probe's messages was due, and its seconds.
Samples = list[tuple[float, float]]
KINDS = ["Non-persistent", "Persistent"]


@contextmanager
def probing(subject: Subject, persistent: bool) -> Iterator[Samples]:
    """The samples are there once the block has ended."""
    samples: Samples = []
    words = [quoin.QUEUE_MANAGER, f"BENCH.PROBE.{int(persistent)}", int(persistent)]
    with subject.launch("mqi_probe", *words, over_tcp=True) as probe:
        yield samples
        lines = map(str.split, output_of(probe).splitlines())
        samples += [(float(due), float(taken)) for due, taken in lines]


def spell_of(work: Callable[[], object]) -> Spell:
    start = time.monotonic()
    work()
    return start, time.monotonic()


def row(title: str, samples: Samples, usual: Sequence[Spell], busy: Sequence[Spell]) -> list[str]:
    def sorted_within(spells: Sequence[Spell]) -> list[float]:
        found = [taken for due, taken in samples if any(a <= due <= b for a, b in spells)]
        if not found:
            raise BenchError(f"no message of the probe's fell within this: {title}")
        return sorted(1e6 * taken for taken in found)

    before, during = sorted_within(usual), sorted_within(busy)
    usual_worst, worst = (each[len(each) * 99 // 100] for each in (before, during))
    figures = [len(during), median(before), median(during), usual_worst, worst]
    return [title, *(f"{each:,.0f}" for each in figures), f"{worst / usual_worst:.1f}"]


def slow_disk(trees: Trees, folder: Path, runs: int, seconds: float) -> list[list[str]]:
    shim = trees.build / "bench/libbench_slow_sync.so"
    with new_subject(trees, folder, LD_PRELOAD=str(shim)) as subject:
        pairs = [
            [subject.round_trips(each, seconds) for each in (ALONE, BUSY)] for _ in range(runs)
        ]
        with probing(subject, persistent=False) as samples:
            usual = [spell_of(lambda: time.sleep(seconds))]
            start, _ = spell_of(lambda: subject.round_trips(BUSY, 2 * seconds))
    one, many = (median(pair[place].rate for pair in pairs) for place in (0, 1))
    if one > 1 / (3 * 0.002):
        raise BenchError(f"{shim} has not slowed the disk")
    ratio = median(busy.rate / alone.rate for alone, busy in pairs)
    print(f"\nWith a 2 ms sync, one persistent requester makes {one:,.0f} trips/s, and 32 make")
    print(f"{many:,.0f}: {ratio:.1f} times as many.", flush=True)
    busy = [(start + seconds / 2, start + 2.5 * seconds)]
    return [row("Non-persistent, 32 requesters with a 2 ms sync", samples, usual, busy)]


def watch_store(metrics: Metrics, work: Callable[[], object]) -> dict[str, list[Spell]]:
    """The spells in which the store did each kind of work, or neither."""
    spells: dict[str, list[Spell]] = {"checkpointing": [], "compacting": [], "neither": []}
    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(work)
        last, since = "neither", time.monotonic()
        while not working.done() or last != "neither":
            time.sleep(0.01)
            gauges = metrics.store()
            state = next((name for name in spells if gauges.get(name)), "neither")
            if state != last:
                spells[last].append((since, now := time.monotonic()))
                last, since = state, now
        spells[last].append((since, time.monotonic()))
        working.result()
    return spells


def housekeeping(trees: Trees, folder: Path, persistent: bool, depth: int) -> list[list[str]]:
    with new_subject(trees, folder) as subject, subject.watching() as metrics:
        subject.work("fill", "BENCH.DEEP", depth, 100)
        subject.work("fill", "BENCH.LARGE", 2000, 64_000)
        subject.work("thin", "BENCH.LARGE", 2000, 64_000)
        with probing(subject, persistent) as samples:
            # Enough for several checkpoints, the first of which lets the compaction begin.
            spells = watch_store(
                metrics, lambda: subject.work("churn", "BENCH.REQUESTS", depth // 100, 64_000)
            )
    return [
        row(f"{KINDS[persistent]}, {title}", samples, spells["neither"], spells[state])
        for state, title in (("checkpointing", "a checkpoint"), ("compacting", "a compaction"))
    ]


def large_puts(trees: Trees, folder: Path, persistent: bool, seconds: float) -> list[list[str]]:
    usual: list[Spell] = []
    busy: list[Spell] = []
    with new_subject(trees, folder) as subject, probing(subject, persistent) as samples:
        for _ in range(10):
            usual.append(spell_of(lambda: time.sleep(seconds / 3)))
            taken = subject.work("fill", "BENCH.LARGE", 1, 10**8, over_tcp=True)
            busy.append((time.monotonic() - taken, time.monotonic()))
    return [row(f"{KINDS[persistent]}, a 100 MB put", samples, usual, busy)]


def show_neighbours(trees: Trees, folder: Path, runs: int, seconds: float) -> None:
    rows = [["Probe, and what is under way", "Samples", "Usual p50 µs", "p50 µs"]]
    rows[0] += ["Usual p99 µs", "p99 µs", "Ratio"]
    rows += slow_disk(trees, folder, runs, seconds)
    for persistent in (False, True):
        rows += housekeeping(trees, folder, persistent, 1_000_000)
        rows += large_puts(trees, folder, persistent, seconds)
    print(f"\n{markdown_table(rows, 1)}", flush=True)
