"""Runs the round-trip workload against each target in turn."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from .broker import BenchError
from .counters import Disk, cpu_seconds, tcp_connections
from .targets import Resident, Target

# More would leave the JIT compiler's threads too little of a small machine.
JIT_REQUESTERS = 8


@dataclass(frozen=True)
class Workload:
    persistent: bool
    requesters: int

    def __str__(self) -> str:
        kind = "Persistent" if self.persistent else "Non-persistent"
        return f"{kind}, {self.requesters} requester{'s' if self.requesters > 1 else ''}"

    def suits(self, target: Target) -> bool:
        return target.persistent in (None, self.persistent)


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


@dataclass(frozen=True)
class Result:
    """All the runs of one target in one workload."""

    target: Target
    runs: Sequence[Run]
    too_few_flushes: bool = False

    @property
    def rate(self) -> float:
        return median(run.rate for run in self.runs)


Results = dict[Workload, list[Result]]


def check_connections(target: Target, workload: Workload, driver_pid: int) -> None:
    """A client library can choose another way to its server than the one that we meant."""
    found, clients = tcp_connections(driver_pid, target.port), 2 * workload.requesters
    if found < clients if target.over_tcp else found > 0:
        wanted = "one each" if target.over_tcp else "none"
        raise BenchError(
            f"the {clients} clients of {target} have {found} TCP connections, and need {wanted}"
        )


def measure(target: Target, workload: Workload, schedule: Schedule, disk: Disk) -> Run:
    milliseconds = [round(1000 * time) for time in (schedule.warm_up_seconds, schedule.seconds)]
    readings, figures = [], None
    with target.driver.start([int(workload.persistent), workload.requesters, *milliseconds]) as run:
        for line in run.stdout or []:
            if line == "connected\n":
                check_connections(target, workload, run.pid)
                print(file=run.stdin, flush=True)
            elif line in ("begin\n", "end\n"):
                readings.append((sum(map(cpu_seconds, target.server_pids)), disk.flushes()))
            elif line.startswith("{"):
                figures = json.loads(line)
                break
    if figures is None or run.returncode:
        raise BenchError(f"the driver failed on {target} ({workload})")
    trips = figures["round_trips"]
    (cpu_before, flushes_before), (cpu_after, flushes_after) = readings
    return Run(
        rate=trips / figures["seconds"],
        latencies=figures["latencies"],
        server_microseconds=1e6 * (cpu_after - cpu_before) / trips,
        flushes=(flushes_after - flushes_before) / trips,
    )


def warm_up_compilers(targets: Sequence[Target], seconds: float, disk: Disk) -> None:
    """An unmeasured run for each Java client, and so for each Java broker."""
    for target in targets:
        if isinstance(target.driver, Resident):
            measure(target, Workload(True, JIT_REQUESTERS), Schedule(1, 0, seconds), disk)


def has_too_few_flushes(workload: Workload, runs: Sequence[Run]) -> bool:
    """A round trip has two puts, one after the other, and a flush covers one for each requester."""
    # The counter is not read at the very instants at which the timing starts and ends.
    margin = 0.9
    fewest = margin * 2 / workload.requesters
    return workload.persistent and median(run.flushes for run in runs) < fewest


def compare(
    targets: Sequence[Target], workload: Workload, schedule: Schedule, disk: Disk
) -> list[Result]:
    suited = list(filter(workload.suits, targets))
    # The targets take turns, so that a machine whose speed drifts treats them alike.
    rounds = [
        [measure(target, workload, schedule, disk) for target in suited]
        for _ in range(schedule.runs)
    ]
    return [
        Result(target, runs, not disk.blind_spot() and has_too_few_flushes(workload, runs))
        for target, *runs in zip(suited, *rounds, strict=True)
    ]
