"""The limits of the HTTP port, at the last value that is taken and the first that is not.

Those of time are in tests/http.
"""

import contextlib
import json
import select

import pytest
from support.waiting import PATIENCE_SECONDS
from support.web import JSON, PASSWORD, TEXT, Web, basic, message_path, read_reply

LOGIN = "/ibmmq/rest/v2/login"
CREDENTIALS = json.dumps({"username": "admin", "password": PASSWORD})
PROBE = b"GET /health/ready HTTP/1.1\r\n\r\n"


@pytest.fixture(scope="module")
def web(lasting_network):
    return Web.start(lambda **options: lasting_network.manager("QM1", **options))


def status_of(connection, request):
    connection.sendall(request)
    return read_reply(connection).status


def test_the_url_and_headers(web):
    for length, status in [(32_768, 200), (32_769, 431)]:
        head = b"GET /health/ready HTTP/1.1\r\nA: ".ljust(length - 4, b"a") + b"\r\n\r\n"
        with web.connect() as peer:
            assert status_of(peer, head) == status


@pytest.mark.parametrize(
    ("path", "kind", "body", "most", "status"),
    [
        (LOGIN, JSON, CREDENTIALS, 8 * 1024, 204),
        (
            "/ibmmq/rest/v2/admin/action/qmgr/QM1/mqsc",
            JSON,
            '{"type": "runCommand", "parameters": {"command": "PING QMGR"}}',
            256 * 1024,
            200,
        ),
        (message_path("DEV.QUEUE.1"), TEXT, "", 4 * 1024 * 1024, 201),
    ],
    ids=["login", "command", "message"],
)
def test_a_body(web, path, kind, body, most, status):
    assert web.call("POST", path, body.ljust(most), kind).status == status
    lines = (f"Content-Type: {kind['Content-Type']}", f"Content-Length: {most + 1}")
    with web.connect() as peer:
        assert status_of(peer, web.head_of("POST", path, *lines)) == 413


def test_the_length_of_a_list_of_messages(web):
    web.qm.mqsc("ALTER QLOCAL(DEV.QUEUE.2) MAXDEPTH(10001)")
    web.qm.quoin("put", "DEV.QUEUE.2", "--size", 1, "--count", 10_001)
    path = message_path("DEV.QUEUE.2") + "list"
    assert len(web.call("GET", path).json["messages"]) == 10
    assert len(web.call("GET", path + "?limit=10000").json["messages"]) == 10_000
    assert web.call("GET", path + "?limit=10001").status == 400


def test_a_priority(web):
    statuses = [
        web.put("DEV.QUEUE.3", "x", {"ibm-mq-md-priority": str(priority)}).status
        for priority in (-1, 0, 9, 10)
    ]
    assert statuses == [400, 201, 201, 400]


def test_the_tokens_of_a_user(web):
    def log_in():
        return web.send("POST", LOGIN, CREDENTIALS, JSON).headers["Set-Cookie"].partition(";")[0]

    def status_with(cookie):
        return web.send("GET", LOGIN, headers={"Cookie": cookie}).status

    oldest, second, *_ = [log_in() for _ in range(100)]
    assert status_with(oldest) == 200
    log_in()
    assert (status_with(oldest), status_with(second)) == (401, 200)


@pytest.mark.parametrize(("descriptors", "most"), [(None, 512), (800, 100)])
def test_connections(make_queue_manager, descriptors, most):
    wrapper = ["prlimit", f"--nofile={descriptors}"] if descriptors else []
    web = Web.start(make_queue_manager, wrapper=wrapper)
    with contextlib.ExitStack() as held:
        oldest, second, *_, last = [held.enter_context(web.connect()) for _ in range(most)]
        assert status_of(last, PROBE) == 200
        assert status_of(oldest, PROBE) == 200
        assert status_of(held.enter_context(web.connect()), PROBE) == 200
        assert second.recv(1) == b""
        assert status_of(oldest, PROBE) == 200


def test_requests_that_wait_for_a_verdict(make_queue_manager):
    web = Web.start(make_queue_manager)
    web.qm.mqsc(
        "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) FAILDLAY(60)\n"
        "REFRESH SECURITY TYPE(CONNAUTH)"
    )
    wrong = f"GET /metrics HTTP/1.1\r\nAuthorization: {basic('app', 'x')['Authorization']}\r\n\r\n"
    with contextlib.ExitStack() as held:
        peers = [held.enter_context(web.connect()) for _ in range(129)]
        for peer in peers:
            peer.sendall(wrong.encode())
        assert select.select(peers, [], [], PATIENCE_SECONDS)[0]
        assert web.send("GET", "/health/ready").status == 200
        [refused], _, _ = select.select(peers, [], [], 0)
        assert read_reply(refused).status == 503
