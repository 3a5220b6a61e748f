"""How the benchmark judges figures, shown with figures that are made up."""

import pytest

from bench import tables
from bench.goals import ALONE, BUSY, NON_PERSISTENT, outcomes
from bench.round_trips import Result, Run, has_too_few_flushes
from bench.targets import Name, Target


def result(name, *rates, cpu=100, too_few_flushes=False):
    runs = [Run(rate, [1, 2, 3], cpu, flushes=0) for rate in rates]
    return Result(Target(name, [], 0, driver=None), runs, too_few_flushes)


@pytest.mark.parametrize(
    ("workload", "flushes", "flagged"),
    [
        (ALONE, 1.99, False),
        (ALONE, 1, True),
        (BUSY, 2 / 32, False),
        (BUSY, 1 / 32, True),
        (NON_PERSISTENT, 0, False),
    ],
)
def test_each_persistent_put_needs_its_share_of_a_flush(workload, flushes, flagged):
    assert has_too_few_flushes(workload, [Run(1000, [], 100, flushes)]) == flagged


def test_the_fastest_transactional_peer_is_compared_round_by_round():
    ours, valkey = result(Name.TCP, 100, 280, 900), result(Name.VALKEY, 999, 999, 999)
    peers = [result(Name.RABBITMQ, 50, 50, 50), result(Name.ARTEMIS, 100, 200, 300)]
    [outcome] = outcomes({ALONE: [ours, valkey, *peers]})
    assert tables.goal_row(outcome)[2:] == [
        *("Artemis (no ActiveMQ Classic)", "Rate"),
        *("1.40", "1.00 to 3.00", "at least 1.5", "missed"),
    ]


@pytest.mark.parametrize(("cpu", "met"), [(130, True), (140, False)])
def test_less_cpu_is_better(cpu, met):
    rate, cost = outcomes({BUSY: [result(Name.TCP, 90, cpu=cpu), result(Name.FLOOR, 100)]})
    assert (rate.is_met, cost.is_met) == (True, met)


def test_a_peer_that_is_not_durable_in_one_workload_is_flagged_and_counts_in_none(capsys):
    honest = [result(Name.TCP, 300), result(Name.RABBITMQ, 100)]
    results = {
        BUSY: [*honest, result(Name.ARTEMIS, 900)],
        ALONE: [*honest, result(Name.ARTEMIS, 900, too_few_flushes=True)],
    }
    assert [each.rival.target.name for each in outcomes(results)] == [Name.RABBITMQ] * 2
    tables.show_markdown(results)
    assert "| | Artemis (NOT DURABLE) | 900 |" in capsys.readouterr().out
