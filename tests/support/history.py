"""Checks what applications were told against what became of their messages.

The queues must have been drained at the end. Then every step shows whether it took effect: a put
did if its message was ever delivered, and a get did if it was the last delivery of its message.
All the steps of a committed unit must have, none of a unit that was backed out, and all or none of
a unit whose commit got no answer.
"""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Put:
    id: str
    queue: str

    @property
    def size(self) -> int:
        return int(self.id.rpartition(".")[2])


@dataclass(frozen=True)
class Get:
    id: str
    queue: str
    time: int
    whole: bool = True


@dataclass
class Unit:
    outcome: Literal["committed", "backed_out", "in_doubt"]
    puts: list[Put] = field(default_factory=list)
    gets: list[Get] = field(default_factory=list)
    reason: int = 0


def parse_units(text: str) -> list[Unit]:
    return [
        Unit(
            line["outcome"],
            [Put(**put) for put in line["puts"]],
            [Get(**get) for get in line["gets"]],
            line["reason"],
        )
        for line in map(json.loads, text.splitlines())
    ]


def _faults_of_content(history: Sequence[Unit]) -> list[str]:
    deliveries = [get for unit in history for get in unit.gets]
    queue_of = {put.id: put.queue for unit in history for put in unit.puts}
    faults = [f"damaged: {get.id}" for get in deliveries if not get.whole]
    faults += [
        f"invented: {get.id} was never put on {get.queue}"
        for get in deliveries
        if queue_of.get(get.id) != get.queue
    ]
    return faults


def find_faults(history: Sequence[Unit]) -> list[str]:
    deliveries = sorted((get for unit in history for get in unit.gets), key=lambda get: get.time)
    last_delivery = {get.id: get for get in deliveries}
    faults = _faults_of_content(history)
    for unit in history:
        faults += _faults_of(unit, last_delivery)
    return faults


def find_faults_in_any_order(history: Sequence[Unit]) -> list[str]:
    """For a group, whose deposed leader may still show a message that it can never commit.

    Each unit in doubt must have a put, which shows whether it took effect.
    """
    seen = {get.id for unit in history for get in unit.gets}
    faults = _faults_of_content(history)
    put: set[str] = set()
    consumed: Counter[str] = Counter()
    for unit in history:
        assert unit.puts or unit.outcome != "in_doubt"
        shown = [each.id for each in unit.puts if each.id in seen]
        if unit.outcome == "backed_out":
            faults += [f"uncommitted: {id} was delivered" for id in shown]
        elif unit.outcome == "committed" or shown:
            put.update(each.id for each in unit.puts)
            consumed.update(get.id for get in unit.gets)
    faults += [f"lost: {id} was put, and never consumed" for id in sorted(put - set(consumed))]
    return faults + [f"repeated: {id} was consumed twice" for id in consumed if consumed[id] > 1]


def _faults_of(unit: Unit, last_delivery: dict[str, Get]) -> Iterator[str]:
    puts = {put.id: put.id in last_delivery for put in unit.puts}
    gets = {get.id: last_delivery[get.id] is get for get in unit.gets}
    if unit.outcome == "committed":
        yield from (f"lost: {id} was put, and never seen" for id in puts if not puts[id])
        yield from (f"repeated: {id} was got, and came again" for id in gets if not gets[id])
        if len(gets) < len(unit.gets):
            yield f"repeated: a message came twice in {unit}"
    elif unit.outcome == "backed_out":
        yield from (f"uncommitted: {id} was delivered" for id in puts if puts[id])
        yield from (f"lost: {id} did not return after a backout" for id in gets if gets[id])
    elif len({*puts.values(), *gets.values()}) > 1:
        yield f"split: puts {puts}, gets {gets}"
