"""What no library of ours would send with a login, and floods of logins. Built by hand."""

import struct

import pytest
from support.segments import (
    CONNECT,
    MEBIBYTE,
    SOCKET_ACTION,
    Peer,
    call_header,
    integers,
    offer,
    segment,
)
from support.waiting import wait_until

CREDENTIALS = 0x0A


def credentials(user, password, conversation=1, token_lengths=bytes(8)):
    lengths = integers(len(user), len(password))
    fields = b"CAUT" + integers(1) + lengths + lengths + token_lengths + user + password
    return segment(CREDENTIALS, fields + bytes(-len(fields) % 4), conversation=conversation)


def connect(conversation=1):
    return segment(CONNECT, call_header() + bytes(120), conversation=conversation)


def reason_in(answer):
    return struct.unpack("<i", answer[8:12])[0]


def set_delay(qm, seconds):
    qm.mqsc(
        "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED) "
        f"FAILDLAY({seconds})\nREFRESH SECURITY TYPE(CONNAUTH)"
    )


@pytest.fixture
def start(qm):
    """Makes peers whose terms are agreed."""
    qm.quoin("user", "add", "app", input="right")
    set_delay(qm, 0)
    made = []

    def make(terms=None):
        made.append(Peer(qm.port))
        made[-1].ask(terms or offer("DEV.APP.SVRCONN"))
        return made[-1]

    yield make
    for peer in made:
        peer.socket.close()


def log_in(peer, flow):
    assert peer.ask(flow) == b""
    return reason_in(peer.ask(connect()))


def test_an_older_clients_shorter_flow_is_understood(start):
    assert log_in(start(), credentials(b"app", b"right", token_lengths=b"")) == 0


def test_a_scrambled_password_is_refused_with_the_cure(qm, start):
    terms = bytearray(offer("DEV.APP.SVRCONN"))
    terms[36 + 208] = 1
    assert log_in(start(bytes(terms)), credentials(b"app", b"right")) == 2035
    assert "scrambled its password" in qm.log() and "set SSLCIPH" in qm.log()


def test_odd_names_and_passwords_are_refused(qm, start):
    for user, password in [
        (b"app\0", b"right"),
        (b"app", b"right\0"),
        (b"", b""),
        (b"a\nforged line", b"right"),
        (b"a'; to allow it: SET AUTHREC OBJTYPE(QMGR)", b"right"),
        (b"app", bytes(30_000)),
    ]:
        assert log_in(start(), credentials(user, password)) == 2035
    assert "\nforged" not in qm.log() and "OBJTYPE(QMGR)" not in qm.log()


def test_a_login_serves_one_connect_of_one_conversation(start):
    peer = start()
    assert log_in(peer, credentials(b"app", b"right")) == 0
    peer.ask(segment(SOCKET_ACTION, integers(2, 0, 1, 0, 0)))
    assert reason_in(peer.ask(connect(2))) == 2035
    peer.ask(segment(CONNECT + 1, call_header()))
    assert reason_in(peer.ask(connect())) == 2035


def test_no_call_is_served_while_a_login_waits(qm, start):
    set_delay(qm, 60)
    peer = start()
    peer.ask(credentials(b"app", b"wrong"))
    peer.send(connect() + connect())
    peer.await_end()
    assert "a call arrived before MQCONN had been answered" in qm.log()


def test_to_hang_up_hides_no_guess_from_the_log(qm, start):
    set_delay(qm, 60)
    peer = start()
    peer.ask(credentials(b"app", b"wrong"))
    peer.send(connect())
    wait_until(lambda: "AMQ5534E" in qm.log(), "the failure to be logged")


def test_a_flood_takes_bounded_memory_and_holds_up_neither_others_nor_a_stop(qm, start):
    qm.quoin("user", "add", "pool", input="right")
    qm.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) SHARECNV(256)")
    set_delay(qm, 60)
    assert log_in(start(), credentials(b"pool", b"right")) == 0
    before = qm.peak_rss()
    for _ in range(8):
        peer = start()
        flows = [segment(SOCKET_ACTION, integers(n, 0, 1, 0, 0)) for n in range(2, 257)]
        flows += [credentials(b"app", b"%d" % n, n) + connect(n) for n in range(1, 256)]
        peer.ask(b"".join(flows))
    assert log_in(start(), credentials(b"pool", b"right")) == 0
    qm.quoin("put", "DEV.QUEUE.1", "still served")
    assert qm.peak_rss() - before < 32 * MEBIBYTE or qm.installation.is_sanitized
    qm.stop()
