"""Peers that break the protocol cost only their own connection, and bounded memory.

The segments here are built by hand from docs/protocol.md, so they also check that page.
"""

import contextlib
import random
import socket
import struct

import pytest
from support.waiting import PATIENCE_SECONDS, wait_until

QUEUE = "DEV.QUEUE.1"
MEBIBYTE = 1 << 20
LARGEST_SEGMENT = 32748
FIRST, LAST, WHOLE = 0x10, 0x20, 0x30
INITIAL_DATA, STATUS, SOCKET_ACTION = 0x01, 0x05, 0x0C
CONNECT, OPEN, GET, PUT = 0x81, 0x83, 0x85, 0x86
OUTPUT_INPUT_AND_BROWSE, BROWSE_FIRST, WAIT = 0x1A, 0x10, 0x01


def integers(*values):
    return struct.pack(f"<{len(values)}i", *values)


def segment(kind, payload, flags=WHOLE, conversation=1):
    start = b"TSHM" + struct.pack(">III", 36 + len(payload), conversation, 0)
    return start + bytes([2, kind, flags, 0]) + bytes(8) + integers(0x222, 1208) + payload


def call_header(handle=0, length=0):
    return struct.pack(">I", length) + integers(0, 0, handle)


def offer(channel):
    terms = bytearray(240)
    terms[0:6] = b"ID  \x11\x20"
    terms[12:20] = integers(LARGEST_SEGMENT, 4 * MEBIBYTE)
    terms[24:44] = channel.encode().ljust(20)
    terms[46:48] = struct.pack("<H", 1208)
    terms[96:100] = integers(1 if channel == "QUICK" else 300)
    terms[104:122] = b"\0\xff\0" + b"\xff" * 15
    terms[128:133] = integers(256) + b"\x08"
    return segment(INITIAL_DATA, bytes(terms))


DESCRIPTOR = (b"MD  " + integers(1, 0, 8, -1, 0, 0x222, 1208)).ljust(324, b"\0")


def put_fields(handle, length):
    options = (b"PMO " + integers(1)).ljust(128, b"\0")
    return call_header(handle, length) + DESCRIPTOR + options + integers(length)


def get_call(handle, options):
    options = (b"GMO " + integers(1, options, -1)).ljust(72, b"\0")
    return segment(GET, call_header(handle) + DESCRIPTOR + options + integers(4 * MEBIBYTE))


class Peer:
    def __init__(self, port):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=PATIENCE_SECONDS)

    def send(self, data):
        self.socket.sendall(data)

    def read(self, size):
        data = b""
        while len(data) < size:
            data += (more := self.socket.recv(size - len(data)))
            assert more, "the server closed the connection"
        return data

    def ask(self, data):
        """Returns the payload of the answer."""
        self.send(data)
        return self.read(int.from_bytes(self.read(8)[4:], "big") - 8)[28:]

    def open(self, channel="DEV.APP.SVRCONN", conversation=1):
        """Connects, opens the queue, and returns its handle."""
        if conversation == 1:
            self.ask(offer(channel))
        else:
            self.ask(segment(SOCKET_ACTION, integers(conversation, 0, 1, 0, 0)))
        self.ask(segment(CONNECT, call_header() + bytes(120), conversation=conversation))
        name = (b"OD  " + integers(1, 1) + QUEUE.encode()).ljust(168, b"\0")
        fields = call_header() + name + integers(OUTPUT_INPUT_AND_BROWSE)
        reason, handle = struct.unpack(
            "<2i", self.ask(segment(OPEN, fields, WHOLE, conversation))[8:16]
        )
        assert reason == 0
        return handle

    def await_end(self):
        with contextlib.suppress(ConnectionResetError):
            while self.socket.recv(MEBIBYTE):
                pass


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
        (b"\x16\x03\x01\x02\x00\x01\x00\x01\xfc", "TLS is not supported"),
        (b"TSH \xff\xff\xff\xff", "claims 4294967295 bytes"),
        (b"TSHM\x00\x00\x00\x00", "claims 0 bytes"),
        (segment(INITIAL_DATA, b"ID  \x11"), "the offer of terms is malformed"),
        (segment(CONNECT, bytes(136)), "did not begin by offering terms"),
    ],
    ids=["http", "tls", "oversized", "undersized", "truncated", "out of turn"],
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
