"""The benchmark still runs. How fast anything is has no bearing on these tests."""

import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from support.group import Group
from support.installation import SOURCE_ROOT

from bench import quoin
from bench.broker import BenchError, Trees
from bench.counters import Disk
from bench.round_trips import Schedule, Workload, measure

OURS = ["Quoin, TCP", "Quoin, TCP, chained", "Quoin, local"]


@pytest.fixture
def bench(installation, data_folder):
    if not installation.build or not (installation.build / "bin/bench_mqi_flow").exists():
        pytest.skip("the benchmark's drivers are not built")

    def run(*arguments):
        command = [sys.executable, "-B", "-m", "bench", "--data", data_folder, *arguments]
        output = subprocess.check_output(command, cwd=SOURCE_ROOT, text=True)
        assert list(data_folder.iterdir()) == []
        return output

    return run


def first_cells(output):
    return re.findall(r"^(\w[\w, ]+?)  +[\d,]+ +[\d,]+ to ", output, re.MULTILINE)


def test_round_trips_are_reported_for_each_workload_and_connection(bench):
    output = bench("--runs=1", "--warm-up=0.1", "--seconds=1", "persistent:4", "non-persistent:2")
    assert first_cells(output) == OURS * 2


def test_the_floor_is_a_peer_with_goals_and_a_chart(bench, tmp_path):
    chart = tmp_path / "rates.svg"
    options = ["--peers=Floor", "--markdown", f"--chart={chart}", "--runs=1", "--warm-up=0.1"]
    output = bench(*options, "--seconds=1", "persistent:32", "non-persistent:16")
    rows = [[cell.strip() for cell in line.split("|")[1:-1]] for line in output.splitlines()]
    names = [*OURS, "Floor", "Floor, verbs together"]
    assert [row[1] for row in rows if len(row) == 9][2:] == names * 2
    assert [row[1:4] for row in rows if row[-1:] in (["met"], ["missed"])] == [
        *[["Quoin, TCP", "Floor", "Rate"]] * 2,
        ["Quoin, local", "Quoin, TCP", "Rate"],
        *[["Quoin, TCP", "Floor", "Server CPU"]] * 2,
    ]
    labels = [each.text for each in ElementTree.parse(chart).findall("*[@class='name']")]
    assert sorted(labels) == sorted(names * 2)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--peers=floor,kafka"], "'kafka' is not one of floor, rabbitmq,"),
        (["--chart=no/such/folder.svg"], "cannot write no/such/folder.svg"),
        (["--peers", "--part=linked"], "need the single part"),
    ],
)
def test_a_wrong_option_is_refused_before_any_work(bench, capfd, arguments, cause):
    with pytest.raises(subprocess.CalledProcessError):
        bench(*arguments)
    assert cause in capfd.readouterr().err


@pytest.mark.usefixtures("bench")
def test_a_run_fails_if_its_clients_connect_the_other_way(installation, data_folder):
    with quoin.running(Trees(installation.prefix, installation.build), data_folder) as targets:
        tcp, _, local = targets
        for target, cause in [
            (replace(tcp, driver=local.driver), "have 0 TCP connections, and need one each"),
            (replace(local, driver=tcp.driver), "have 4 TCP connections, and need none"),
        ]:
            with pytest.raises(BenchError, match=cause):
                measure(target, Workload(False, 2), Schedule(1, 0, 1), Disk(data_folder))


def test_round_trips_are_reported_across_two_queue_managers(bench):
    brief = ["--runs=1", "--warm-up=0.1", "--seconds=1"]
    output = bench("--part=linked", *brief, "persistent:4", "non-persistent:2")
    assert re.findall(r"^Quoin, (\w+) +[\d,]+ ", output, re.MULTILINE) == ["linked"] * 2


def test_streaming_is_reported_and_the_long_link_is_long(bench):
    output = bench("--part=streaming", "--runs=1", "--messages=2000", "--batch=500")
    rows = [line.replace(",", "").split() for line in output.splitlines() if "%" in line]
    assert [row[0] for row in rows] == ["50", "500"]
    # However fast the machine, each batch has to wait 10 ms for its answer.
    assert 0 < int(rows[0][5]) < 50 * 100


def test_a_cluster_is_reported_beside_a_sender_channel(bench):
    output = bench("--part=cluster", "--runs=1", "--messages=300")
    assert first_cells(output) == [
        "One SDR channel",
        "Cluster, one instance",
        "Cluster, three instances",
        "First open",
        "Second open",
    ]


def test_disk_use_is_reported_and_the_old_message_survives(bench):
    output = bench("--disk-use=0.02")
    assert re.search(r"Peak [\d,]+ MB, final [\d,]+ MB", output)
    assert "whole after a restart" in output


def test_each_kind_of_scale_is_reported_at_two_sizes(bench):
    output = bench("--scale", "depth", "correlation", "queues", "subscribers", "--shrink=1000")
    sizes = re.findall(r"\*\*([\d,]+)\*\*", output)
    assert sizes == ["500", "5,000", "1", "1,000", "10", "100", "1", "10"]
    assert output.count("from `kill -9` to ready") == 2


def test_a_group_is_measured_beside_one_alone_and_through_a_failover(
    bench, make_queue_manager, tmp_path
):
    group = Group(make_queue_manager, tmp_path)
    group.launch(group["a"])  # It skips the test in a build that cannot replicate.
    output = bench("--part=group", "--runs=1", "--warm-up=0.1", "--seconds=0.3")
    assert len(re.findall(r"requesters? .* \d+%$", output, re.MULTILINE)) == 3
    output = bench("--failover=1000", "--runs=1")
    assert len(re.findall(r"^A commit through .* \d+\.\d\d$", output, re.MULTILINE)) == 3
