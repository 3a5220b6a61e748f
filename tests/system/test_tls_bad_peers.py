"""A handshake that stalls or makes no sense costs only its own socket, and bounded memory."""

import contextlib
import random
import socket
import ssl
import subprocess

import pytest
from support.tls import Site, cast_in
from support.waiting import PATIENCE_SECONDS, wait_until

# A record, and in it the start of the longest hello that OpenSSL would make room for.
LONG_HELLO = b"\x16\x03\x01\x40\x00\x01\x02\x00\x00"


@pytest.fixture
def site(qm, tmp_path_factory):
    return Site(qm, cast_in(tmp_path_factory.getbasetemp()))


@pytest.fixture
def dial(qm):
    with contextlib.ExitStack() as sockets:
        address = ("127.0.0.1", qm.port)
        yield lambda: sockets.enter_context(socket.create_connection(address, PATIENCE_SECONDS))


@pytest.fixture
def context(site):
    context = ssl.create_default_context(cafile=site.cast.trust)
    context.check_hostname = False
    return context


def hello_from(context):
    output = ssl.MemoryBIO()
    with pytest.raises(ssl.SSLWantReadError):
        context.wrap_bio(ssl.MemoryBIO(), output).do_handshake()
    return output.read()


def await_end(peer):
    with contextlib.suppress(ConnectionResetError):
        while peer.recv(65536):
            pass


def test_stalled_handshakes_are_few_and_brief(site, dial, context):
    site.accepts()
    before = site.qm.rss()
    peers = []
    for start in [LONG_HELLO] * 700 + [b"\x16", hello_from(context)]:
        peers.append(dial())
        peers[-1].sendall(start)
    site.accepts()
    for peer in peers:
        await_end(peer)
    site.qm.wait_for_log("512 later handshakes are waiting")
    site.qm.wait_for_log("not complete within 10 seconds")
    assert site.qm.peak_rss() - before < 160 << 20 or site.qm.installation.is_sanitized


def test_an_endless_handshake_is_cut_off(site, dial):
    peer = dial()
    with contextlib.suppress(ConnectionError):
        peer.sendall(LONG_HELLO + bytes(0x3FFC) + (LONG_HELLO[:5] + bytes(0x4000)) * 6)
    await_end(peer)
    site.qm.wait_for_log("it took more than 64 KiB")


def test_spoiled_hellos_leave_nothing_behind(site, dial, context):
    hello = hello_from(context)
    chance = random.Random(1)
    with site.held_connection() as neighbour:
        descriptors = site.qm.descriptor_count()
        for _ in range(300):
            data = bytearray(hello)
            for _ in range(chance.randrange(4)):
                data[chance.randrange(1, len(data))] = chance.randrange(256)
            with dial() as peer:
                peer.sendall(data[: chance.choice([len(data), chance.randrange(1, len(data))])])
        site.accepts()
        wait_until(lambda: site.qm.descriptor_count() <= descriptors, "the sockets to close")
        assert neighbour() == 0


def test_a_hello_may_come_a_byte_at_a_time(dial, context):
    peer = dial()
    peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    for byte in hello_from(context):
        peer.sendall(bytes([byte]))
    assert peer.recv(3, socket.MSG_WAITALL) == b"\x16\x03\x03"


@pytest.mark.filterwarnings("ignore:ssl.TLSVersion")
def test_old_versions_are_refused(site, dial, context):
    context.set_ciphers("ALL:@SECLEVEL=0")
    context.minimum_version = ssl.TLSVersion.TLSv1
    context.maximum_version = ssl.TLSVersion.TLSv1_1
    with pytest.raises(ssl.SSLError, match="PROTOCOL_VERSION"):
        context.wrap_socket(dial())
    site.qm.wait_for_log("none before 1.2 is supported")


def test_a_forged_record_ends_the_connection(site, dial, context):
    with context.wrap_socket(dial()) as secured:
        socket.socket.sendall(secured, b"\x17\x03\x03\x00\x20" + bytes(32))
        site.qm.wait_for_log("bad record mac")


def test_renegotiation_ends_the_connection(site):
    command = ["openssl", "s_client", "-tls1_2", "-connect", f"127.0.0.1:{site.qm.port}"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as client:
        client.stdin.write(b"R\n")
        client.stdin.flush()
        site.qm.wait_for_log("tried to renegotiate TLS 1.2")
