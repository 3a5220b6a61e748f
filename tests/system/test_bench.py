"""The benchmark still runs. How fast anything is has no bearing on these tests."""

import re
import subprocess
import sys

import pytest
from support.installation import SOURCE_ROOT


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


def test_round_trips_are_reported_for_each_workload_and_connection(bench):
    output = bench("--runs=1", "--warm-up=0.1", "--seconds=1", "persistent:4", "non-persistent:2")
    assert re.findall(r"^Quoin, (\w+) +[\d,]+ ", output, re.MULTILINE) == ["TCP", "local"] * 2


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
    assert re.findall(r"^(\w[\w, ]+?)  +[\d,]+ +[\d,]+ to ", output, re.MULTILINE) == [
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
