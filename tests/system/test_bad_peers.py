"""Peers that break the protocol cost only their own connection, and bounded memory."""

import contextlib
import random

import pytest
from support.segments import (
    BROWSE_FIRST,
    CONNECT,
    FIRST,
    INITIAL_DATA,
    LAST,
    MEBIBYTE,
    PUT,
    QUEUE,
    WAIT,
    Peer,
    get_call,
    integers,
    offer,
    put_fields,
    segment,
)
from support.waiting import wait_until


@pytest.fixture
def peer(qm):
    """Makes peers. Afterwards the server must still work, and must have let go of them all."""
    descriptors = qm.descriptor_count()
    made = []

    def make():
        made.append(Peer(qm.port))
        return made[-1]

    yield make
    assert_serving(qm)
    for each in made:
        each.socket.close()
    # The store may have opened a few more files.
    wait_until(lambda: qm.descriptor_count() <= descriptors + 8, "sockets to be closed")


def assert_serving(qm):
    qm.run("quoin", "put", "DEV.QUEUE.2", input="alive\n", env=qm.client_env())
    assert qm.run("quoin", "get", "DEV.QUEUE.2", env=qm.client_env()).stdout == "alive\n"


@contextlib.contextmanager
def growing_at_most(qm, mebibytes):
    before = qm.rss()
    yield
    assert_serving(qm)
    growth = (qm.peak_rss() - before) / MEBIBYTE
    print(f"the server grew by {growth:.1f} MiB")
    # Sanitizers keep freed memory.
    assert growth < mebibytes or qm.installation.is_sanitized


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"GET / HTTP/1.1\r\n\r\n", "do not start a segment"),
        (b"TSH \xff\xff\xff\xff", "claims 4294967295 bytes"),
        (b"TSHM\x00\x00\x00\x00", "claims 0 bytes"),
        (segment(INITIAL_DATA, b"ID  \x11"), "the offer of terms is malformed"),
        (segment(CONNECT, bytes(136)), "did not begin by offering terms"),
    ],
    ids=["http", "oversized", "undersized", "truncated", "out of turn"],
)
def test_a_bad_start_is_ended_and_explained(qm, peer, data, cause):
    bad = peer()
    bad.send(data)
    bad.await_end()
    qm.wait_for_log(cause)


def test_spoiled_and_cut_off_calls_leave_a_neighbour_alone(qm, peer):
    neighbour = peer()
    neighbours_handle = neighbour.open()
    chance = random.Random(1)
    with growing_at_most(qm, 16):
        for _ in range(500):
            bad = peer()
            data = bytearray(segment(PUT, put_fields(bad.open(), 20) + bytes(20)) * 2)
            for _ in range(chance.randrange(8)):
                data[chance.randrange(len(data))] = chance.randrange(256)
            bad.send(data[: chance.randrange(len(data))])
            bad.socket.close()
    assert neighbour.ask(segment(PUT, put_fields(neighbours_handle, 0)))[4:12] == integers(0, 0)


def test_silent_connections_are_cheap_and_are_ended(qm, peer):
    with growing_at_most(qm, 16):
        silent = [peer() for _ in range(500)]
        for each in silent[::2]:
            each.send(offer("DEV.APP.SVRCONN")[:100])
    for each in silent:
        each.await_end()
    qm.wait_for_log("no application connected within 10 seconds")


def test_a_client_that_stops_answering_while_it_waits_is_ended(qm, peer):
    qm.mqsc("DEFINE CHANNEL(QUICK) CHLTYPE(SVRCONN) HBINT(1)")
    frozen = peer()
    frozen.send(get_call(frozen.open("QUICK"), WAIT))
    frozen.await_end()
    qm.wait_for_log("fallen silent")
    qm.run("quoin", "put", QUEUE, input="for someone else\n")
    assert qm.depth(QUEUE) == 1


def test_announced_lengths_reserve_nothing(qm, peer):
    with growing_at_most(qm, 16):
        for _ in range(200):
            boaster = peer()
            boaster.send(segment(PUT, put_fields(boaster.open(), 4 * MEBIBYTE), FIRST))
            boaster.send(segment(PUT, bytes(100), 0))


def test_an_endless_message_is_not_kept_and_earns_its_reason_code(qm, peer):
    flooder = peer()
    with growing_at_most(qm, 32):
        flooder.send(segment(PUT, put_fields(flooder.open(), 2**31 - 1), FIRST))
        for _ in range(300):
            flooder.send(segment(PUT, bytes(32_000), 0) * 32)
        assert flooder.ask(segment(PUT, b"", LAST))[4:12] == integers(2, 2010)


def test_partial_calls_on_many_conversations_share_a_bound(qm, peer):
    qm.mqsc("DEFINE CHANNEL(MANY) CHLTYPE(SVRCONN) SHARECNV(999)")
    hoarder = peer()
    with growing_at_most(qm, 100):
        for conversation in range(1, 101):
            fields = put_fields(hoarder.open("MANY", conversation), 4_000_000)
            hoarder.send(segment(PUT, fields, FIRST, conversation))
            hoarder.send(segment(PUT, bytes(32_000), 0, conversation) * 125)
        assert hoarder.ask(segment(PUT, b"", LAST, 100))[4:12] == integers(2, 2071)


def test_a_client_that_never_reads_is_not_buffered_for(qm, peer):
    qm.run("quoin", "put", QUEUE, input="x" * 30_000 + "\n")
    deaf = peer()
    calls = get_call(deaf.open(), BROWSE_FIRST) * 1000
    deaf.socket.settimeout(1)
    with growing_at_most(qm, 16), pytest.raises(TimeoutError):
        for _ in range(200):
            deaf.send(calls)
