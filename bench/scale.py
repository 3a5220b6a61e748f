"""What each kind of work costs at one size and at ten times that."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import quoin
from .broker import BenchError, Trees
from .goals import BUSY
from .subject import Subject, new_subject, output_of
from .tables import markdown_table

Figures = dict[str, float]
SHORT_BODY = 100


def deep_queue(subject: Subject, depth: int, _seconds: float) -> Figures:
    before = subject.resident_bytes()
    filling = subject.work("fill", "BENCH.DEEP", depth, SHORT_BODY)
    full = subject.resident_bytes()
    subject.kill()
    restart = subject.start()
    recovered = subject.resident_bytes()
    draining = subject.work("drain", "BENCH.DEEP", depth, SHORT_BODY)
    return {
        "µs a put": 1e6 * filling / depth,
        "µs a get": 1e6 * draining / depth,
        "bytes of memory a message, with the cache of bodies": (full - before) / depth,
        "the same after a restart": (recovered - before) / depth,
        "seconds from `kill -9` to ready": restart,
    }


def correlation(subject: Subject, depth: int, _seconds: float) -> Figures:
    gets = 20_000
    subject.work("fill", "BENCH.DEEP", depth, SHORT_BODY)
    first = subject.work("seek", "BENCH.DEEP", 1, SHORT_BODY)
    later = median(subject.work("seek", "BENCH.DEEP", gets, SHORT_BODY) for _ in range(5))
    return {"µs a get": 1e6 * later / gets, "ms for the first, which makes the index": 1e3 * first}


def idle_connections(subject: Subject, count: int, seconds: float) -> Figures:
    ratios, memory, times = [], [], []
    for _ in range(5):
        alone = subject.round_trips(BUSY, seconds).rate
        before = subject.resident_bytes()
        words = ["idle", quoin.QUEUE_MANAGER, "BENCH.DEEP", count, 0]
        with subject.launch("mqi_scale", *words, over_tcp=True) as holder:
            if not holder.stdout or holder.stdout.readline() != "connected\n":
                raise BenchError(f"{count} connections could not be made: see ulimit -n")
            memory.append(subject.resident_bytes() - before)
            ratios.append(subject.round_trips(BUSY, seconds).rate / alone)
            times.append(float(output_of(holder)))
    return {
        "µs to connect and open": 1e6 * median(times) / count,
        # Later rounds use the memory of the first again.
        "KiB of memory each": max(memory) / 1024 / count,
        "% of the headline rate kept": 100 * median(ratios),
    }


def many_queues(subject: Subject, count: int, _seconds: float) -> Figures:
    visits = 20_000
    before, started = subject.resident_bytes(), time.monotonic()
    subject.mqsc("".join(f"DEFINE QLOCAL(MANY.{number})\n" for number in range(count)))
    defining, memory = time.monotonic() - started, subject.resident_bytes() - before
    visiting = subject.work("visit", "MANY.", count, visits)
    subject.kill()
    return {
        "µs to define": 1e6 * defining / count,
        "µs to open, put, get and close": 1e6 * visiting / visits,
        "KiB of memory each": memory / 1024 / count,
        "seconds from `kill -9` to ready": subject.start(),
    }


def subscribers(subject: Subject, count: int, _seconds: float) -> Figures:
    publications = 20
    spent = subject.work("publish", "bench/prices", count, publications)
    return {"µs a copy published": 1e6 * spent / publications / count}


def large_messages(subject: Subject, size: int, _seconds: float) -> Figures:
    count = 5
    putting = subject.work("fill", "BENCH.LARGE", count, size, over_tcp=True)
    getting = subject.work("drain", "BENCH.LARGE", count, size, over_tcp=True)
    return {"MB/s put": count * size / 1e6 / putting, "MB/s got": count * size / 1e6 / getting}


@dataclass(frozen=True)
class Dimension:
    title: str
    measure: Callable[[Subject, int, float], Figures]
    sizes: tuple[int, int]


DIMENSIONS = {
    "depth": Dimension("Persistent messages queued", deep_queue, (500_000, 5_000_000)),
    "correlation": Dimension("Depth for a get by CorrelId", correlation, (1_000, 1_000_000)),
    # A queue manager holds at most 10,000 sockets.
    "connections": Dimension("Idle TCP connections", idle_connections, (1_000, 9_900)),
    "queues": Dimension("Queues", many_queues, (10_000, 100_000)),
    "subscribers": Dimension("Subscribers to a topic", subscribers, (1_000, 10_000)),
    "size": Dimension("Bytes in a persistent message", large_messages, (10**7, 10**8)),
}


def rounded(figure: float) -> str:
    return f"{figure:,.0f}" if figure >= 100 else f"{figure:.3g}"


def show_scale(trees: Trees, folder: Path, names: list[str], shrink: int, seconds: float) -> None:
    rows = [["", "Smaller", "Larger"]]
    for dimension in (DIMENSIONS[name] for name in names):
        sizes = [max(size // shrink, 1) for size in dimension.sizes]
        columns = []
        for size in sizes:
            with new_subject(trees, folder) as subject:
                columns.append(dimension.measure(subject, size, seconds))
        rows.append([f"**{dimension.title}**", *(f"**{size:,}**" for size in sizes)])
        rows += [[name, *(rounded(each[name]) for each in columns)] for name in columns[0]]
    print(f"\n{markdown_table(rows, 1)}", flush=True)
