"""The speed that Quoin aims for, as ratios between the targets of one run."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import median

from .round_trips import Result, Results, Workload
from .targets import Name

BUSY, ALONE, NON_PERSISTENT = Workload(True, 32), Workload(True, 1), Workload(False, 16)
JMS_PEERS = [Name.ARTEMIS, Name.ACTIVEMQ]
TRANSACTIONAL_PEERS = [Name.RABBITMQ, *JMS_PEERS]


@dataclass(frozen=True)
class Goal:
    workload: Workload
    ours: Name
    rivals: Sequence[Name]  # The fastest counts.
    ratio: float
    of_cpu: bool = False  # The server's CPU time, at most. Otherwise the rate, at least.


GOALS = [
    Goal(BUSY, Name.TCP, TRANSACTIONAL_PEERS, 2.7),
    Goal(BUSY, Name.TCP, [Name.FLOOR], 0.8),
    Goal(BUSY, Name.CHAINED, TRANSACTIONAL_PEERS, 4),
    Goal(ALONE, Name.TCP, TRANSACTIONAL_PEERS, 1.5),
    Goal(NON_PERSISTENT, Name.TCP, [Name.RABBITMQ], 1.3),
    Goal(NON_PERSISTENT, Name.TCP, [Name.FLOOR], 0.8),
    Goal(NON_PERSISTENT, Name.CHAINED, [Name.NATS], 1.3),
    Goal(NON_PERSISTENT, Name.LOCAL, [Name.TCP], 3),
    Goal(BUSY, Name.TCP, [Name.FLOOR], 1.35, of_cpu=True),
    Goal(NON_PERSISTENT, Name.TCP, [Name.FLOOR], 1.35, of_cpu=True),
    Goal(BUSY, Name.JMS, JMS_PEERS, 2),
    Goal(ALONE, Name.JMS, JMS_PEERS, 2),
]


@dataclass(frozen=True)
class Outcome:
    goal: Goal
    rival: Result
    ratios: Sequence[float]  # One for each round of turns.
    absent: Sequence[Name]  # Rivals that did not run, and might have been faster.

    @property
    def is_met(self) -> bool:
        ratio = median(self.ratios)
        return ratio <= self.goal.ratio if self.goal.of_cpu else ratio >= self.goal.ratio


def figures(goal: Goal, result: Result) -> list[float]:
    return [run.server_microseconds if goal.of_cpu else run.rate for run in result.runs]


def outcomes(results: Results) -> Iterator[Outcome]:
    """For each goal whose two sides ran. Neither side counts if it is not durable."""
    unsafe = {
        each.target.name for some in results.values() for each in some if each.too_few_flushes
    }
    for goal in GOALS:
        ran = {each.target.name: each for each in results.get(goal.workload, [])}
        absent = [name for name in goal.rivals if name not in ran]
        fit = ran.keys() - unsafe if goal.workload.persistent else ran.keys()
        rivals = [ran[name] for name in goal.rivals if name in fit]
        if rivals and goal.ours in fit:
            rival = max(rivals, key=lambda each: each.rate)
            pairs = zip(figures(goal, ran[goal.ours]), figures(goal, rival), strict=True)
            ratios = [ours / theirs if theirs else math.inf for ours, theirs in pairs]
            yield Outcome(goal, rival, ratios, absent)
