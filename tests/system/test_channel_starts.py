"""The ways in which a message channel comes to run."""

import pytest
from support.network import PATIENTLY, QUICK_RETRY, wait_for_status


@pytest.fixture
def a(network):
    return network.manager("A", "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(B) DEFPSIST(YES)")


@pytest.fixture
def b(network):
    return network.manager("B", "DEFINE QLOCAL(IN)")


def arrivals(b, count):
    return b.quoin("get", "IN", "--count", count, *PATIENTLY).split()


def address(qm):
    return f"CONNAME('127.0.0.1({qm.port})')"


def test_a_message_triggers_the_channel_again_after_each_idle_spell(network, a, b):
    trigger = "TRIGGER TRIGTYPE(FIRST) INITQ(SYSTEM.CHANNEL.INITQ) TRIGDATA(A.B)"
    link = network.link(a, b, sender="DISCINT(1)", queue=trigger, relayed=True, start=False)
    for connections, text in enumerate(["one", "two"], start=1):
        a.quoin("put", "OUT", text)
        assert arrivals(b, 1) == [text]
        link.wait_for("INACTIVE")
        wait_for_status(b, link.name, "INACTIVE")
        assert link.relay.connections == connections


@pytest.mark.parametrize(
    ("sending", "receiving", "starter"),
    [
        ("SVR", "RQSTR", "receiving"),
        ("SDR", "RQSTR", "receiving"),
        ("SDR", "RQSTR", "sending"),
        ("SVR", "RCVR", "sending"),
    ],
)
def test_each_pair_of_types_carries_messages(network, a, b, sending, receiving, starter):
    # Counts the calls that A makes: a sender calls a requester back, and a server does not.
    way_to_b = network.relay(b)
    a.mqsc(
        "DEFINE QLOCAL(B) USAGE(XMITQ)\n"
        f"DEFINE CHANNEL(PAIR) CHLTYPE({sending}) XMITQ(B) {address(way_to_b)} {QUICK_RETRY}"
    )
    b.mqsc(f"DEFINE CHANNEL(PAIR) CHLTYPE({receiving}) {address(a) * (receiving == 'RQSTR')}")
    a.quoin("put", "OUT", "waiting")
    (a if starter == "sending" else b).mqsc("START CHANNEL(PAIR)")
    assert arrivals(b, 1) == ["waiting"]
    a.quoin("put", "OUT", "later")
    assert arrivals(b, 1) == ["later"]
    assert wait_for_status(a, "PAIR", "RUNNING")["RQMNAME"] == "B"
    assert wait_for_status(b, "PAIR", "RUNNING")["RQMNAME"] == "A"
    assert way_to_b.connections == (0 if (sending, starter) == ("SVR", "receiving") else 1)


def test_a_running_channel_resumes_after_a_restart_of_either_end(network, a, b):
    link = network.link(a, b)
    a.restart()
    a.quoin("put", "OUT", "one")
    assert arrivals(b, 1) == ["one"]

    b.stop()
    a.quoin("put", "OUT", "two")
    link.wait_for("RETRYING")
    a.restart()
    b.start()
    assert arrivals(b, 1) == ["two"]


def test_a_stopped_channel_stays_so_after_a_restart(network, a, b):
    link = network.link(a, b)
    link.stop()
    a.quoin("put", "OUT", "kept")
    a.restart()
    assert (link.status()["STATUS"], link.backlog()) == ("STOPPED", 1)
    link.start()
    assert arrivals(b, 1) == ["kept"]
