"""Runs the round-trip workload against each target in turn, and prints the medians."""

import json
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .broker import BenchError, Target
from .counters import Disk, cpu_seconds

COLUMNS = "{:<16}{:>9}{:>19}{:>9}{:>9}{:>10}{:>12}{:>9}"
HEADINGS = ["", "trips/s", "range", "p50 µs", "p99 µs", "p99.9 µs", "server µs", "flushes"]


@dataclass(frozen=True)
class Workload:
    persistent: bool
    requesters: int

    def __str__(self) -> str:
        kind = "Persistent" if self.persistent else "Non-persistent"
        return f"{kind}, {self.requesters} requester{'s' if self.requesters > 1 else ''}"


@dataclass(frozen=True)
class Schedule:
    runs: int
    warm_up_seconds: float
    seconds: float


@dataclass(frozen=True)
class Run:
    rate: float
    latencies: list[float]  # Microseconds, at 50%, 99% and 99.9%.
    server_microseconds: float  # This and the next are for one round trip.
    flushes: float


def measure(target: Target, workload: Workload, schedule: Schedule, disk: Disk) -> Run:
    milliseconds = [round(1000 * time) for time in (schedule.warm_up_seconds, schedule.seconds)]
    numbers = [int(workload.persistent), workload.requesters, *milliseconds]
    command = [str(target.driver), target.address, *map(str, numbers)]
    readings, line = [], ""
    with subprocess.Popen(
        command, env=target.environment, stdout=subprocess.PIPE, text=True
    ) as run:
        for line in run.stdout or []:
            if line in ("begin\n", "end\n"):
                readings.append((sum(map(cpu_seconds, target.server_pids)), disk.flushes()))
    if run.returncode != 0:
        raise BenchError(f"the driver failed on {target.name} ({workload})")
    figures = json.loads(line)
    trips = figures["round_trips"]
    (cpu_before, flushes_before), (cpu_after, flushes_after) = readings
    return Run(
        rate=trips / figures["seconds"],
        latencies=figures["latencies"],
        server_microseconds=1e6 * (cpu_after - cpu_before) / trips,
        flushes=(flushes_after - flushes_before) / trips,
    )


def summary(name: str, runs: Sequence[Run]) -> str:
    rates = [run.rate for run in runs]
    percentiles = zip(*(run.latencies for run in runs), strict=True)
    return COLUMNS.format(
        name,
        f"{median(rates):,.0f}",
        f"{min(rates):,.0f} to {max(rates):,.0f}",
        *(f"{median(values):,.0f}" for values in percentiles),
        f"{median(run.server_microseconds for run in runs):,.0f}",
        f"{median(run.flushes for run in runs):.3f}",
    )


def compare(
    ours: Sequence[Target],
    peers: Sequence[Target],
    workload: Workload,
    schedule: Schedule,
    disk: Disk,
) -> None:
    """Each peer is set against the first of our own targets."""
    print(f"\n{workload}\n{COLUMNS.format(*HEADINGS)}", flush=True)
    targets = [*ours, *peers]
    runs: dict[str, list[Run]] = {target.name: [] for target in targets}
    # The targets take turns, so that a machine whose speed drifts treats them alike.
    for _ in range(schedule.runs):
        for target in targets:
            runs[target.name].append(measure(target, workload, schedule, disk))
    for name, its_runs in runs.items():
        print(summary(name, its_runs))
    for peer in peers:
        pairs = zip(runs[ours[0].name], runs[peer.name], strict=True)
        ratios = [our.rate / their.rate for our, their in pairs]
        print(
            f"{ours[0].name} has {median(ratios):.2f} times the rate of {peer.name}"
            f" ({min(ratios):.2f} to {max(ratios):.2f})"
        )
