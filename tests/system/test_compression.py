"""Compression on client and message channels, with the bytes counted by a relay.

With `-k header_bytes -rP` it prints the figures of docs/compression.md.
"""

import json
import struct
import zlib
from subprocess import PIPE, Popen

import pytest
from support import segments
from support.installation import SOURCE_ROOT
from support.network import channel_status, wait_for_depth, wait_for_status
from support.waiting import wait_until

CHANNEL, QUEUE = "DEV.APP.SVRCONN", "DEV.QUEUE.1"
SYSTEM = 8
METHODS = {"RLE": 1, "ZLIBFAST": 2, "ZLIBHIGH": 4, "LZ4FAST": 16, "LZ4HIGH": 32}
ALLOW_ALL = f"ALTER CHANNEL({CHANNEL}) CHLTYPE(SVRCONN) COMPHDR(SYSTEM) COMPMSG(ANY)"
STREAMED, SMALL = 100, 10


@pytest.fixture
def client(installation, qm):
    """Runs tests/support/compressing.c against a port."""
    program = installation.compile(SOURCE_ROOT / "tests/support/compressing.c", library="mqic")
    qm.mqsc(ALLOW_ALL)

    def run(port, header, method, *task, queue=QUEUE, **options):
        where = (f"127.0.0.1({port})", CHANNEL, header, method, queue)
        return qm.run(program, *where, *task, env=qm.client_env(), **options).stdout

    return run


@pytest.fixture
def mixed(chance):
    """A megabyte, of which a twentieth does not shrink, and that includes its first segment."""
    return chance.randbytes(50_000) + b"".join(b"%6d%94s" % (n, b"\xab") for n in range(9_501))


def route(qm, target):
    qm.mqsc(f"DEFINE QREMOTE(DEV.OUT) RNAME(IN) RQMNAME({target.name})")


@pytest.mark.parametrize(
    ("header", "task", "least", "most"),
    [(0, "stream", 500, 500), (SYSTEM, "stream", 49, 89), (SYSTEM, "correlated", 73, 113)],
)
def test_header_bytes_of_a_client_put(qm, network, client, header, task, least, most):
    def traffic(count):
        relay = network.relay(qm)
        client(relay.port, header, 0, task, count)
        return relay.bytes_sent, relay.bytes_answered

    (first_sent, first_answered), (sent, answered) = traffic(1), traffic(1 + STREAMED)
    each = (sent - first_sent) / STREAMED - SMALL
    print(f"call {each:.1f}, reply {(answered - first_answered) / STREAMED:.1f}")
    assert least <= round(each) <= most
    assert qm.depth(QUEUE) == 2 + STREAMED


@pytest.mark.parametrize(
    ("header", "task", "least", "most"),
    [("NONE", "stream", 476, 477), ("SYSTEM", "stream", 33, 52), ("SYSTEM", "correlated", 57, 76)],
)
def test_header_bytes_of_a_sender(qm, network, client, header, task, least, most):
    target = network.manager("B", "DEFINE QLOCAL(IN)")
    route(qm, target)
    both, sender = f"COMPHDR({header}) NPMSPEED(NORMAL)", "BATCHINT(60000)"
    link = network.link(qm, target, both=both, sender=sender, relayed=True)

    def sent_after(count, batches):
        client(qm.port, 0, 0, task, count, queue="DEV.OUT")
        wait_until(lambda: link.status()["BATCHES"] == str(batches), "the batches")
        return link.relay.bytes_sent

    before = sent_after(50, batches=1)
    each = (sent_after(STREAMED, batches=3) - before) / STREAMED - SMALL
    print(f"message {each:.1f}")
    assert least <= each <= most
    assert link.status()["COMPHDR"] == f"{header},{header}"
    assert int(link.status()["BYTSSENT"]) == link.relay.bytes_sent


def test_header_bytes_of_a_sender_whose_batches_hold_one_message(qm, network, client):
    target = network.manager("B", "DEFINE QLOCAL(IN)")
    route(qm, target)
    link = network.link(
        qm, target, both="COMPHDR(SYSTEM) NPMSPEED(NORMAL) BATCHSZ(1)", relayed=True
    )

    def sent_after(count, batches):
        client(qm.port, 0, 0, "stream", count, queue="DEV.OUT")
        wait_until(lambda: link.status()["BATCHES"] == str(batches), "the batches")
        return link.relay.bytes_sent

    before = sent_after(1, batches=1)
    each = (sent_after(STREAMED, batches=1 + STREAMED) - before) / STREAMED - SMALL
    print(f"message {each:.1f}")
    assert 33 <= each <= 52


@pytest.mark.parametrize("header", [0, SYSTEM])
def test_each_method_carries_puts_gets_and_pushed_messages(qm, network, client, mixed, header):
    for method in METHODS.values():
        relay = network.relay(qm)
        assert client(relay.port, header, method, "echo", input=mixed) == 2 * mixed
        assert max(relay.bytes_sent, relay.bytes_answered) < len(mixed) / 2
        assert client(relay.port, header, method, "echo", input=b"") == b""


def test_with_no_method_in_common_nothing_is_compressed(qm, network, client):
    qm.mqsc(f"ALTER CHANNEL({CHANNEL}) CHLTYPE(SVRCONN) COMPHDR(NONE) COMPMSG(RLE)")
    relay = network.relay(qm)
    assert client(relay.port, SYSTEM, METHODS["LZ4FAST"], "echo", input=bytes(9000)) == bytes(18000)
    assert relay.bytes_sent > 18000


def table_for(path, port, compression):
    channel = {
        "name": CHANNEL,
        "type": "clientConnection",
        "clientConnection": {"connection": [{"host": "127.0.0.1", "port": port}]},
        "connectionManagement": {"defaultReconnect": "yes"},
        "compression": compression,
    }
    path.write_text(json.dumps({"channel": [channel]}))
    return {"MQCCDTURL": str(path), "MQ_CONNECT_TYPE": "CLIENT", "MQSERVER": ""}


def test_a_table_gives_lists_and_a_reconnection_starts_afresh(installation, qm, network, tmp_path):
    qm.mqsc(f"ALTER CHANNEL({CHANNEL}) CHLTYPE(SVRCONN) COMPHDR(SYSTEM) COMPMSG(RLE,ZLIBHIGH)")
    relay = network.relay(qm)
    lists = {"header": ["system"], "message": ["lz4fast", "zlibhigh", "rle"]}
    environment = qm.client_env() | table_for(tmp_path / "table.json", relay.port, lists)
    line = "order " * 500 + "\n"
    command = [installation.program("amqsputc"), QUEUE]
    with Popen(command, env=environment, stdin=PIPE, text=True, bufsize=1) as putter:
        putter.stdin.write(line)
        wait_for_depth(qm, QUEUE, 1)
        status = channel_status(qm, CHANNEL)
        relay.cut()
        wait_until(lambda: relay.connections == 2, "the client to reconnect")
        putter.stdin.write(line)
    assert qm.quoin("get", QUEUE, "--all") == 2 * line
    assert (status["COMPHDR"], status["COMPMSG"]) == ("SYSTEM,SYSTEM", "ZLIBHIGH,ZLIBHIGH")
    assert all(85 <= int(rate) < 100 for rate in status["COMPRATE"].split(","))
    assert all(int(time) > 0 for time in status["COMPTIME"].split(","))
    assert int(status["BYTSRCVD"]) < len(line)


def test_a_table_with_an_unknown_method_is_refused(qm, tmp_path):
    table = table_for(tmp_path / "table.json", qm.port, {"message": ["gzip"]})
    result = qm.run("quoin", "get", QUEUE, env=qm.client_env() | table, check=False)
    assert "must be one of none, rle, zlibfast" in result.stderr


def test_a_message_channel_takes_the_senders_first_choice_and_survives_a_cut(network, mixed):
    source = network.manager("A")
    target = network.manager("B", "DEFINE QLOCAL(IN)")
    route(source, target)
    options = {"both": "COMPHDR(SYSTEM)", "receiver": "COMPMSG(ANY)", "start": False}
    link = network.link(source, target, relayed=True, **options)

    def pass_one():
        before = link.relay.bytes_sent
        source.quoin("put", "DEV.OUT", "-f", "-", "--persistent", input=mixed)
        assert target.quoin("get", "IN", "--raw", "-w", 60, text=False) == mixed
        assert link.relay.bytes_sent - before < len(mixed) / 4

    for method in METHODS:
        source.mqsc(f"ALTER CHANNEL({link.name}) CHLTYPE(SDR) COMPMSG({method},NONE)")
        link.start()
        pass_one()
        for status in (link.status(), channel_status(target, link.name)):
            assert status["COMPMSG"] == f"{method},{method}"
            assert 75 <= int(status["COMPRATE"].split(",")[0]) < 100
        link.stop()
    link.start()
    pass_one()
    link.relay.cut()
    pass_one()


def test_a_server_that_a_requester_calls_has_the_first_choice(network):
    source = network.manager(
        "A",
        "DEFINE QLOCAL(B) USAGE(XMITQ)\n"
        "DEFINE CHANNEL(A.B) CHLTYPE(SVR) XMITQ(B) COMPMSG(RLE,LZ4HIGH)",
    )
    target = network.manager(
        "B",
        "DEFINE QLOCAL(IN)\n"
        f"DEFINE CHANNEL(A.B) CHLTYPE(RQSTR) CONNAME('127.0.0.1({source.port})')"
        " COMPMSG(LZ4HIGH,RLE)\nSTART CHANNEL(A.B)",
    )
    route(source, target)
    source.quoin("put", "DEV.OUT", input="a" * 100)
    wait_for_depth(target, "IN", 1)
    assert wait_for_status(target, "A.B", "RUNNING")["COMPMSG"] == "RLE,RLE"


def agreed_on_zlib(qm):
    offer = bytearray(segments.offer(CHANNEL))
    offer[36 + 106] = METHODS["ZLIBFAST"]
    peer = segments.Peer(qm.port)
    assert peer.ask(bytes(offer))[106] == METHODS["ZLIBFAST"]
    return peer


def compressed_put(payload, flags):
    segment = bytearray(segments.segment(segments.PUT, payload, flags))
    segment[19] = 0x06 if flags & segments.FIRST else 0x02
    return bytes(segment)


def test_a_bomb_is_refused_within_bounded_memory(qm, installation):
    qm.mqsc(ALLOW_ALL)
    before = qm.peak_rss()
    fields = segments.put_fields(0, 30_000_000)
    start = fields[:16] + struct.pack(">HBB", 28 + 4 + len(fields), 0, 2) + fields[16:]

    # One segment that would be 30 MB.
    peer = agreed_on_zlib(qm)
    peer.send(compressed_put(start + zlib.compress(bytes(30_000_000)), segments.WHOLE))
    peer.await_end()
    qm.wait_for_log("expands to more than the 32748 bytes that were agreed")

    # A call of 100 MB, in segments that are each within the limit.
    peer = agreed_on_zlib(qm)
    peer.ask(segments.segment(segments.CONNECT, segments.call_header() + bytes(120)))
    name = (b"OD  " + segments.integers(1, 1) + QUEUE.encode()).ljust(168, b"\0")
    opening = segments.call_header() + name + segments.integers(0x10)
    handle = peer.ask(segments.segment(segments.OPEN, opening))[12:16]
    piece = zlib.compress(bytes(32_000))
    peer.send(compressed_put(start[:12] + handle + start[16:] + piece, segments.FIRST))
    peer.send(compressed_put(piece, 0) * 3_000)
    assert peer.ask(compressed_put(piece, segments.LAST))[8:12] == segments.integers(2010)
    peer.socket.close()
    if not installation.is_sanitized:
        assert qm.peak_rss() - before < 16 * segments.MEBIBYTE
