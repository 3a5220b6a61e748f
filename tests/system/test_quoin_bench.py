"""`quoin bench`, against a running queue manager. Nothing here depends on how fast that is."""

import contextlib
import json
import re
import signal
import subprocess

import pytest
from support.mqi import Client
from support.waiting import PATIENCE_SECONDS, wait_until

BRIEF = ("--seconds", 1, "--warm-up", 0)
ENDLESS = ("--seconds", 86400, "--warm-up", 0)


def own_queues(qm):
    shown = qm.mqsc("DISPLAY QLOCAL(QUOIN.BENCH.*)", check=False)
    return sorted(re.findall(r"QUEUE\((QUOIN\.BENCH\.[\w.]+)\)", shown))


def measured(qm, *arguments, **options):
    return json.loads(qm.quoin("bench", *BRIEF, "--json", *arguments, **options))


def refused(qm, *arguments, code=1, **options):
    result = qm.run("quoin", "bench", *arguments, check=False, **options)
    assert result.returncode == code, result.stderr
    assert "Rate" not in result.stdout
    assert own_queues(qm) == []
    return result.stderr


@contextlib.contextmanager
def running(qm, *arguments, **options):
    """Gives the process and its request queue, once that has a responder."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with qm.launch_quoin("bench", *ENDLESS, *arguments, **pipes, **options) as process:
        try:
            status = "DISPLAY QSTATUS(QUOIN.BENCH.*) IPPROCS"
            wait_until(
                lambda: len(re.findall(r"IPPROCS\([1-9]", qm.mqsc(status, check=False))) == 2,
                "a requester and a responder",
            )
            yield process, own_queues(qm)[1]
        finally:
            process.kill()


def failure_of(process):
    output, errors = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 1, errors
    assert "Rate" not in output
    return errors


@pytest.mark.parametrize("calls", ["plain", "chained"])
@pytest.mark.parametrize("persistent", [False, True])
def test_each_workload_is_measured(qm, connection_env, persistent, calls):
    flags = ["--persistent"] * persistent + ["--chained"] * (calls == "chained")
    report = measured(qm, "--requesters", 3, *flags, env=connection_env)

    channels = [{"channel": "DEV.APP.SVRCONN", "address": f"127.0.0.1({qm.port})"}]
    way = ("client", channels) if "MQSERVER" in connection_env else ("local", [])
    assert (report["connection"], report["channels"]) == way
    assert (report["queue_manager"], report["requesters"], report["size"]) == ("QM1", 3, 2048)
    assert (report["persistent"], report["calls"]) == (persistent, calls)
    assert report["round_trips"] >= 3
    rate = report["round_trips"] / report["seconds"]
    assert report["round_trips_per_second"] == pytest.approx(rate)
    latencies = report["latency_microseconds"]
    assert list(latencies) == ["p50", "p90", "p99", "p99.9", "max"]
    assert 0 < latencies["p50"] <= latencies["p90"] <= latencies["p99"] <= latencies["max"]
    assert own_queues(qm) == []


def test_the_count_is_what_the_queue_manager_saw(qm):
    qm.mqsc(
        "DEFINE QLOCAL(COPIES) MAXDEPTH(999999999)\n"
        "DEFINE QMODEL(COPIED) DEFTYPE(PERMDYN) SHARE STREAMQ(COPIES) STRMQOS(MUSTDUP)"
    )
    report = measured(qm, "--model", "COPIED", "-r", 2, "--size", 9, "--persistent", "--chained")
    assert qm.depth("COPIES") == 2 * report["round_trips"]


def test_the_text_says_which_way_it_went_when_both_are_open(qm):
    both = qm.client_env() | {"QUOIN_DATA": str(qm.data)}
    text = qm.quoin("bench", *BRIEF, env=both)
    assert f"Connection     channel DEV.APP.SVRCONN at 127.0.0.1({qm.port})\n" in text
    assert re.search(r"^Rate +[\d.]+ a second\nLatency p50 +[\d.]+ ms$", text, re.MULTILINE)
    assert "Queue manager  QM1\nConnection     local\n" in qm.quoin("bench", *BRIEF)


@pytest.mark.parametrize("size", [0, 3_000_000])
def test_messages_may_be_empty_or_large(qm, connection_env, size):
    assert measured(qm, "--size", size, "--chained", env=connection_env)["size"] == size


@pytest.mark.parametrize("name", ["DEV.QUEUE.1", "ALIAS", "QUOIN.BENCH.REQUESTS.MINE"])
def test_a_queue_that_is_no_model_is_left_alone(qm, name):
    qm.mqsc("DEFINE QALIAS(ALIAS) TARGET(DEV.QUEUE.1)\nDEFINE QLOCAL(QUOIN.BENCH.REQUESTS.MINE)")
    qm.quoin("put", name, "precious")
    result = qm.run("quoin", "bench", "--model", name, check=False)
    assert result.returncode == 1
    assert f"{name} is not a model queue" in result.stderr
    assert qm.quoin("get", name, "--all") == "precious\n"


def test_two_runs_keep_apart(qm):
    with running(qm, "--persistent") as (first, _):
        queues = own_queues(qm)
        assert measured(qm, "--persistent", "--size", 10)["round_trips"] > 0
        assert own_queues(qm) == queues
        assert first.poll() is None


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_removes_its_queues(qm, connection_env, how):
    with running(qm, "--persistent", "-r", 4, env=connection_env) as (process, _):
        process.send_signal(how)
        assert failure_of(process) == "quoin bench: interrupted\n"
    assert own_queues(qm) == []
    assert "QUOIN.BENCH" not in qm.mqsc("DISPLAY AUTHREC")


@pytest.mark.parametrize("flags", [(), ("--persistent", "--chained")])
def test_a_wrong_reply_fails_the_run(qm, flags):
    with running(qm, *flags) as (process, requests), contextlib.closing(Client(qm)) as other:
        request = other.get(requests)
        assert request["Persistence"] == bool(flags)
        assert 0 < request["Expiry"] <= 900
        other.answer(request, request.data[:-1] + bytes([request.data[-1] ^ 1]))
        assert "a reply differs from its request" in failure_of(process)
    assert own_queues(qm) == []


def test_a_missing_reply_fails_the_run(qm):
    with (
        running(qm, "--wait", 5, "--persistent") as (process, requests),
        contextlib.closing(Client(qm)) as other,
    ):
        other.get(requests)
        assert "a reply did not come within 5 s" in failure_of(process)
    assert own_queues(qm) == []


def test_queues_are_removed_after_the_connections_are_lost(qm):
    with running(qm, "--persistent", env=qm.client_env()) as (process, _):
        process.send_signal(signal.SIGSTOP)
        qm.kill()
        qm.start()
        assert len(own_queues(qm)) == 2
        process.send_signal(signal.SIGCONT)
        assert "2009" in failure_of(process)
    assert own_queues(qm) == []


def test_queues_that_must_stay_are_named(qm):
    with running(qm, "--persistent") as (process, _):
        qm.kill()
        commands = re.findall(r"DELETE QLOCAL.*", failure_of(process))
    qm.start()
    assert len(commands) == len(own_queues(qm)) == 2
    qm.mqsc("\n".join(commands))
    assert own_queues(qm) == []


def test_the_authority_in_the_manual_is_enough(make_queue_manager):
    qm = make_queue_manager(open_to_all=False)
    errors = refused(qm, env=qm.client_env())
    assert "2035" in errors
    assert "PUT and DSP authority" in errors
    qm.mqsc(
        "DEFINE QMODEL(BENCH.MODEL) DEFTYPE(PERMDYN) SHARE\n"
        "SET AUTHREC PROFILE(BENCH.MODEL) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT, DSP)"
    )
    report = measured(qm, "--model", "BENCH.MODEL", "-p", "-r", 2, env=qm.client_env())
    assert report["round_trips"] >= 2
    assert own_queues(qm) == []


@pytest.mark.parametrize(
    ("attributes", "arguments", "explanation"),
    [
        ("DEFTYPE(TEMPDYN)", ["--persistent"], "use a model with DEFTYPE(PERMDYN)"),
        ("DEFTYPE(PERMDYN) NOSHARE", ["-r", 2], "MODEL needs SHARE"),
        ("DEFTYPE(PERMDYN) MAXMSGL(100)", ["--chained"], "MAXMSGL"),
        ("DEFTYPE(PERMDYN) PUT(DISABLED)", [], "took its attributes from MODEL"),
        ("DEFTYPE(PERMDYN) GET(DISABLED)", [], "2016 MQRC_GET_INHIBITED"),
    ],
)
def test_an_unfit_model_is_explained(qm, attributes, arguments, explanation):
    qm.mqsc(f"DEFINE QMODEL(MODEL) {attributes}")
    assert explanation in refused(qm, "--model", "MODEL", *arguments)


def test_too_few_connections_are_explained(qm):
    qm.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXINST(4)")
    assert "cannot connect: 2537" in refused(qm, "-p", "-r", 3, env=qm.client_env())


@pytest.mark.parametrize(
    ("arguments", "code", "explanation"),
    [
        (["--requesters", 0], 2, "--requesters"),
        (["--seconds", 0], 2, "--seconds"),
        (["--model", ""], 2, "--model"),
        (["-r", 1000, "--size", 1_000_000], 2, "256 MiB"),
        (["--model", "ABSENT"], 1, "cannot make a queue from ABSENT: 2085"),
        (["-m", "ABSENT"], 1, "cannot connect: 2058"),
    ],
)
def test_a_bad_command_line_is_explained(lasting_qm, arguments, code, explanation):
    assert explanation in refused(lasting_qm, *arguments, code=code)
