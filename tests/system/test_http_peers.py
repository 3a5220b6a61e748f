"""The HTTP port itself: how it is opened, and peers that are odd, bad or slow."""

import contextlib
import socket

import pytest
from support.ports import reserve_port
from support.web import Web, basic, message_path, read_reply

PROBE = b"GET /health/ready HTTP/1.1\r\n\r\n"
PATH = message_path("DEV.QUEUE.1")
TEXT = "Content-Type: text/plain"


@pytest.fixture
def web(make_queue_manager):
    return Web.start(make_queue_manager)


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(65536), b""))


def test_only_a_port_that_was_asked_for_must_be_free(make_queue_manager, own_network):
    qm = make_queue_manager(start=False, http_port=None, wrapper=own_network)
    qm.start()
    assert "Serving HTTP on 127.0.0.1:9443" in qm.log()
    qm.port = 9443  # So the MQ port is what takes it.
    qm.restart()
    assert "warning  There is no HTTP port" in qm.log()
    qm.arguments = []
    qm.restart()
    assert "HTTP" not in qm.log()

    with socket.create_server(("127.0.0.1", 0)) as taken:
        other = make_queue_manager(start=False, name="QM2", http_port=taken.getsockname()[1])
        other.launch()
        assert other.wait_for_exit() == 1 and "Address already in use" in other.log()
        assert not other.folder.exists()


def test_strmqm_takes_the_port_and_the_log_format_from_the_settings(make_queue_manager):
    qm = make_queue_manager(start=False)
    web = Web(qm, reserve_port())
    qm.run("crtmqm", "QM1")
    with (qm.folder / "settings").open("a") as settings:
        settings.write(f"HTTP-Port = {web.port}\r\nlog-format = JSON\r\n")
    qm.run("strmqm", "QM1")
    try:
        assert web.send("GET", "/health/ready").status == 200
    finally:
        qm.run("endmqm", "-i", "QM1")
    assert '"message":"Serving HTTP on' in (qm.folder / "errors/quoin.log").read_text()


def test_what_is_not_a_sound_request_is_refused_with_its_cause(web):
    post = b"POST /ibmmq/rest/v2/login HTTP/1.1\r\nContent-Type: application/json\r\n"
    for request, status in [
        (b"TSH \0\0\0\x1c" + bytes(20), 400),
        (b"GET /a%zz HTTP/1.1\r\n\r\n", 400),
        (b"CONNECT x:1 HTTP/1.1\r\n\r\n", 400),
        (b"GET / HTTP/2.0\r\n\r\n", 505),
        (b"GET / HTTP/1.1\r\nA: " + b"a" * 1_000_000, 431),
        (post + b"Content-Length: 1\r\nContent-Length: 2\r\n\r\n", 400),
        (post + b"Content-Length: 1\r\nTransfer-Encoding: chunked\r\n\r\n", 400),
        (post + b"Content-Length : 1\r\n\r\n", 400),
        (post + b"Transfer-Encoding: gzip, chunked\r\n\r\n", 501),
        (post + b"Transfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
        (post + b"Transfer-Encoding: chunked\r\n\r\nffffff\r\n" + b"a" * 9000, 413),
        (post + b"Content-Length: 999999999999\r\n\r\n", 413),
        (web.head_of("POST", PATH, TEXT, "Content-Length: 4194305"), 413),
    ]:
        with web.connect() as peer:
            peer.sendall(request)
            reply = read_reply(peer)
            assert reply.problem == (status, "MQWB0107E", 0), request[:200]
            assert reply.headers["Connection"] == "close"


def test_requests_are_served_in_order_however_they_are_cut(web):
    chunked = web.head_of("POST", PATH, TEXT, "Transfer-Encoding: chunked", "Upgrade: h2c")
    chunked = chunked.replace(b"Host: x", b"Connection: Upgrade")
    chunked += b"2\r\nab\r\n1;x=y\r\nc\r\n0\r\nibm-mq-md-priority: 9\r\n\r\n"
    unwanted = b"POST /absent HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(PROBE), PROBE)
    last = web.head_of("HEAD", PATH) + web.head_of("DELETE", PATH, "Connection: close")
    with web.connect() as peer:
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        for byte in chunked:
            peer.send(bytes([byte]))
        peer.sendall(unwanted + PROBE * 3000 + last)
        responses = read_to_end(peer).split(b"HTTP/1.1 ")[1:]
    assert [each[:3] for each in responses] == [b"201", b"404"] + [b"200"] * 3002
    assert responses[-2].endswith(b"priority: 0\r\n\r\n") and responses[-1].endswith(b"\r\n\r\nabc")


def test_a_body_is_invited_only_after_the_login(web):
    head = web.head_of("POST", PATH, TEXT, "Content-Length: 2", "Expect: 100-continue")
    with web.connect() as peer:
        peer.sendall(head)
        assert peer.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        peer.sendall(b"ab")
        assert read_reply(peer).status == 201
        peer.sendall(head.replace(b"Authorization", b"X"))
        assert peer.recv(12) == b"HTTP/1.1 401"


def test_slow_peers_lose_their_places_and_then_their_connections(web):
    with contextlib.ExitStack() as held:
        peers = [held.enter_context(web.connect()) for _ in range(520)]
        slow = peers[-1]
        slow.sendall(b"GET /health/ready HTTP/1.1\r\nA: ")
        assert web.send("GET", "/health/ready").status == 200
        assert read_to_end(peers[0]) == b""
        assert web.qm.depth("DEV.QUEUE.1") == 0

        # A byte now and then does not prolong the time for the headers.
        slow.settimeout(1)
        while True:
            slow.sendall(b"a")
            with contextlib.suppress(TimeoutError):
                assert slow.recv(12) == b"HTTP/1.1 408"
                break


def test_wrong_passwords_leave_room_for_a_probe(web):
    web.qm.mqsc(
        "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) FAILDLAY(60)\n"
        "REFRESH SECURITY TYPE(CONNAUTH)"
    )
    guess = f"GET /metrics HTTP/1.1\r\nAuthorization: {basic('app', 'x')['Authorization']}\r\n\r\n"
    with contextlib.ExitStack() as held:
        for _ in range(600):
            last = held.enter_context(web.connect())
            last.sendall(guess.encode())
        assert read_reply(last).status == 503
        assert web.send("GET", "/health/healthy").status == 200
