"""The limits of `quoin serve`, at the last value that is taken and the first that is not."""

import contextlib
import io
import itertools
import re
import resource
import shutil
import socket

import pytest
from support.relay import Relay
from support.segments import Peer, integers, offer
from support.tls import Site, cast_in
from support.waiting import PATIENCE_SECONDS

MIB = 1 << 20
# A record, and in it the start of a hello of 128 KiB.
LONG_HELLO = b"\x16\x03\x01\x40\x00\x01\x02\x00\x00"
# Lengths: what TLS 1.3 adds to a record, its KeyUpdate, and a client's first segment.
SEAL, KEY_UPDATE, OFFER = 17, 5, 268


def refusal_of(qm):
    qm.launch()
    assert qm.wait_for_exit() != 0
    return qm.log()


def test_io_threads(make_queue_manager):
    make_queue_manager(arguments=["--io-threads", 32]).stop()
    refused = make_queue_manager(arguments=["--io-threads", 33], start=False)
    assert "from 0 to 32" in refusal_of(refused)


def test_a_script_at_the_start(make_queue_manager, tmp_path):
    script = tmp_path / "long.mqsc"
    comments = (b"*" * 16_383 + b"\n") * 4096
    last = b"\nDEFINE QLOCAL(LAST)\n"
    script.write_bytes(comments[: 64 * MIB - len(last)] + last)
    qm = make_queue_manager(arguments=["--mqsc", script])
    assert qm.depth("LAST") == 0
    qm.stop()
    with script.open("ab") as more:
        more.write(b"\n")
    assert "larger than 64 MiB" in refusal_of(qm)
    script.unlink()


@pytest.mark.parametrize(("descriptors", "sockets"), [(10_255, 9_999), (10_257, 10_000)])
def test_the_most_sockets_follow_from_the_descriptors(make_queue_manager, descriptors, sockets):
    if resource.getrlimit(resource.RLIMIT_NOFILE)[1] < descriptors:
        pytest.skip(f"needs a ulimit -Hn of {descriptors}")
    wrapper = ["prlimit", f"--nofile={descriptors}"]
    qm = make_queue_manager(arguments=["--io-threads", 0], wrapper=wrapper)
    assert re.search(rf"\b{sockets}\b", qm.quoin("status")), qm.quoin("status")


def test_the_last_places_are_for_local_sockets(make_queue_manager, monkeypatch):
    qm = make_queue_manager(wrapper=["prlimit", "--nofile=100"])  # That leaves 50 for sockets.
    monkeypatch.chdir(qm.folder)  # The whole path may be too long for an address.
    with contextlib.ExitStack() as held:
        for _ in range(34):
            peer = Peer(qm.port)
            held.enter_context(peer.socket)
            peer.ask(offer("DEV.APP.SVRCONN"))
        for _ in range(17):
            local = held.enter_context(socket.socket(socket.AF_UNIX))
            local.settimeout(PATIENCE_SECONDS)
            local.connect("socket")
        assert local.recv(1) == b""
        qm.wait_for_log("when 50 sockets were open")
    assert qm.log().count("Refused a connection") == 1


def test_the_instances_of_a_channel_for_one_client(lasting_qm):
    lasting_qm.mqsc("DEFINE CHANNEL(FEW) CHLTYPE(SVRCONN) MAXINSTC(2)")
    with contextlib.ExitStack() as held:
        for _ in range(2):
            peer = Peer(lasting_qm.port)
            held.enter_context(peer.socket)
            peer.open("FEW")
        third = lasting_qm.run("amqsputc", "Q", env=lasting_qm.client_env("FEW"), check=False)
        assert "2537" in third.stdout + third.stderr


def terms_with(start, value):
    """An offer, with bytes changed from that offset of its terms."""
    whole = offer("WIDE")
    return whole[: 36 + start] + value + whole[36 + start + len(value) :]


def answer_to(qm, terms):
    peer = Peer(qm.port)
    with peer.socket:
        return peer.ask(terms)


@pytest.mark.parametrize(
    ("start", "pack", "least", "words"),
    [(4, lambda level: bytes([level]), 10, "level 9"), (12, integers, 4096, "4096 are needed")],
    ids=["level", "segment"],
)
def test_the_least_that_a_client_may_offer(lasting_qm, start, pack, least, words):
    lasting_qm.mqsc("DEFINE CHANNEL(WIDE) CHLTYPE(SVRCONN) REPLACE")
    assert answer_to(lasting_qm, terms_with(start, pack(least)))[start:].startswith(pack(least))
    assert not answer_to(lasting_qm, terms_with(start, pack(least - 1))).startswith(b"ID  ")
    lasting_qm.wait_for_log(words)


@pytest.mark.parametrize(
    ("start", "pack", "most"),
    [(4, lambda level: bytes([level]), 17), (12, integers, 32_748), (128, integers, 256)],
    ids=["level", "segment", "conversations"],
)
def test_the_most_that_a_client_is_granted(lasting_qm, start, pack, most):
    lasting_qm.mqsc("DEFINE CHANNEL(WIDE) CHLTYPE(SVRCONN) SHARECNV(999) REPLACE")
    for offered in (most, most + 1):
        answer = answer_to(lasting_qm, terms_with(start, pack(offered)))
        assert answer[start:].startswith(pack(most))


@pytest.fixture
def site(qm, tmp_path_factory):
    return Site(qm, cast_in(tmp_path_factory.getbasetemp()))


def test_the_handshakes_that_may_wait(site):
    with contextlib.ExitStack() as held:
        for _ in range(513):
            peer = Peer(site.qm.port)
            held.enter_context(peer.socket)
            peer.send(LONG_HELLO)
        site.qm.wait_for_log("512 later handshakes are waiting")
        site.qm.stop()
    assert site.qm.log().count("later handshakes are waiting") == 1


def test_the_length_of_a_handshake(site):
    endless = LONG_HELLO + bytes(0x3FFC) + (LONG_HELLO[:5] + bytes(0x4000)) * 4
    for length in (65_536, 65_537):
        peer = Peer(site.qm.port)
        with peer.socket:
            peer.send(endless[:length])
            peer.socket.shutdown(socket.SHUT_WR)
            peer.await_end()
    site.qm.wait_for_log("it took more than 64 KiB")
    assert site.qm.log().count("it took more than 64 KiB") == 1


def test_a_key_file(site, tmp_path):
    keys = site.cast.client_keys.read_text()
    file = tmp_path / "keys.pem"
    file.write_text(keys.ljust(4 * MIB))
    site.accepts(keys=file)
    file.write_text(keys.ljust(4 * MIB + 1))
    site.refuses(2381, "is larger than 4 MiB", keys=file)


def test_the_depth_of_a_folder_of_keys(site, tmp_path):
    (tmp_path / "a/b/c").mkdir(parents=True)
    shutil.copy(site.cast.client_keys, tmp_path / "a/b/c/keys.pem")
    site.accepts(keys=tmp_path / "a")
    site.refuses(2381, str(tmp_path), keys=tmp_path)


def test_the_bits_of_an_rsa_key(site):
    """OpenSSL rounds a key's strength, and from here up finds that of 2,048 bits."""

    def keys(bits):
        holder = site.cast.make("/CN=small", site.cast.issuer, key=("-newkey", f"rsa:{bits}"))
        return site.cast.bundle(holder, site.cast.trust)

    site.accepts(keys=keys(1963))
    site.refuses(2393, "key too small", keys=keys(1962))


def records_of(site, size):
    """The plain lengths of the records, both ways, from a client's offer until it has gone."""
    with Relay(site.qm.port, keeps_bytes=True) as relay:
        site.accepts(address=f"127.0.0.1({relay.port})", reset=1, size=size)
    stream, lengths = io.BytesIO(relay.kept), []
    while header := stream.read(5):
        lengths.append(len(stream.read(int.from_bytes(header[3:], "big"))) - SEAL)
    return lengths[lengths.index(OFFER) :]


def test_the_least_key_reset_count(site):
    """The count is 1. The keys change before the get that follows a put, or else after it."""
    short = records_of(site, 1000)
    put = next(place for place, length in enumerate(short) if length > 1000)
    overhead = sum(short[: put + 2]) - 1000
    for total, is_due in [(32_767, False), (32_768, True)]:
        lengths = records_of(site, total - overhead)
        assert total in itertools.accumulate(lengths)
        before_the_change = sum(lengths[: lengths.index(KEY_UPDATE)])
        assert before_the_change >= total
        assert (before_the_change == total) == is_due
