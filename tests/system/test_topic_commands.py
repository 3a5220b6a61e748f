"""quoin publish and subscribe."""

import json
import subprocess
from pathlib import Path

import pytest


def drain(qm, *arguments, **options):
    return qm.quoin("subscribe", *arguments, "--wait", 0, **options)


def test_a_subscriber_prints_what_matches_its_wildcards_and_selector(qm, connection_env):
    arguments = ("subscribe", "prices/+", "--selector", "cents > 100", "--count", 2, "--topics")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with qm.launch_quoin(*arguments, env=connection_env, **pipes) as subscriber:
        assert subscriber.stderr.readline() == "Subscribed to 'prices/+'.\n"
        for topic, cents in [("tea", 420), ("salt", 80), ("tea/green", 500), ("café", 300)]:
            options = ("-P", f"cents:int={cents}")
            qm.quoin("publish", f"prices/{topic}", cents, *options, env=connection_env)
        assert subscriber.stdout.read() == "prices/tea\t420\nprices/café\t300\n"
    assert subscriber.returncode == 0


def test_a_retained_publication_waits_for_later_subscribers(qm):
    qm.mqsc("DEFINE TOPIC(PRICES) TOPICSTR('prices')")
    qm.quoin("publish", "tea", "old", "new", "--retain", "--object", "PRICES")
    qm.quoin("publish", "prices/salt", "not kept")
    assert drain(qm, "#", "--object", "PRICES") == "new\n"
    message = json.loads(drain(qm, "prices/#", "--json"))
    assert (message["properties"]["MQTopicString"], message["text"]) == ("prices/tea", "new")
    result = qm.run("quoin", "subscribe", "prices/#", "--new-only", "-n", 1, "-w", 0, check=False)
    assert (result.returncode, result.stdout) == (3, "")


def test_a_durable_subscription_collects_until_it_is_removed(qm):
    def subscribe(*arguments):
        return qm.run("quoin", "subscribe", "--durable", "audit", *arguments, check=False)

    assert subscribe("orders/#", "--selector", "big", "--register").returncode == 0
    qm.quoin("publish", "orders/new", "a", "b", "c", "--persistent", "-P", "big:bool=1")
    qm.quoin("publish", "orders/new", "small", "--persistent")
    qm.restart()
    with Path("/dev/full").open("wb") as full:
        assert qm.launch_quoin("subscribe", "--durable", "audit", stdout=full).wait() == 1
    for other in (["invoices/#"], ["orders/#", "--selector", "NOT big"]):
        result = subscribe(*other, "--wait", 0)
        assert (result.returncode, result.stdout) == (1, "")
        assert "exists, for topic 'orders/#' and selector 'big'" in result.stderr
    assert subscribe("orders/#", "--selector", "big", "--count", 1).stdout == "a\n"
    assert drain(qm, "--durable", "audit") == "b\nc\n"
    assert subscribe("--unsubscribe").returncode == 0
    assert "2428 MQRC_NO_SUBSCRIPTION" in subscribe().stderr


def test_bad_input_is_named(qm):
    for arguments, code, complaint in [
        (["publish", "", "text"], 2, "TOPIC is empty"),
        (["publish", "a", "text", "--object", "NONE"], 1, "2085 MQRC_UNKNOWN_OBJECT_NAME"),
        (["subscribe"], 2, "TOPIC is empty"),
        (["subscribe", "a", "--unsubscribe"], 2, "need --durable"),
        (["subscribe", "a", "--selector", "1 +"], 1, "2459 MQRC_SELECTOR_SYNTAX_ERROR"),
        (["subscribe", "a" * 20_000], 1, "10240"),
    ]:
        result = qm.run("quoin", *arguments, check=False)
        assert (result.returncode, complaint in result.stderr) == (code, True), result.stderr


@pytest.mark.parametrize("destination", ["OWN", "ABSENT"])
def test_copies_with_headers_of_their_own_share_their_data(qm, destination):
    count, size = 100, 2_000_000
    qm.mqsc(
        "DEFINE QLOCAL(OWN)\nALTER QMGR DEADQ(OWN)\n"
        + "".join(
            f"DEFINE SUB(S{number}) TOPICSTR(T) DEST({destination}) USERDATA(U{number})\n"
            for number in range(count)
        )
    )
    qm.quoin("publish", "T", "--size", size)
    assert qm.depth("OWN") == count
    assert qm.installation.is_sanitized or qm.peak_rss() < count * size * 3 // 4
