"""Flows that are web services, and flows that call one, through `quoin flow run`."""

import http.client
import json
import select
import socket
import ssl
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from xml.etree import ElementTree

import pytest
from support.certificates import Workshop
from support.flows import EXAMPLES, flows_on
from support.network import wait_for_depth
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until
from support.web import JSON, read_reply
from support.web_flows import ask, back_end, begin, copy_example


@pytest.fixture(scope="module")
def qm(lasting_network):
    return lasting_network.manager("QM1")


@pytest.fixture
def flows(qm, tmp_path):
    with flows_on(qm, tmp_path) as made:
        yield made


@pytest.fixture
def port():
    return reserve_port()


@pytest.fixture
def far():
    """The port of a back end."""
    return reserve_port()


def service(port, *steps, options="", more=""):
    if any(step.startswith("request") for step in steps):
        more += "\nerrors: ERRORS"
    return f"name: front\nfrom: {{http: {{port: {port}, {options}}}}}\n{more}\nsteps:\n" + "".join(
        f"  - {step}\n" for step in steps
    )


def asking(timeout="100s"):
    return f"request: {{queue: BACK, replies: REPLIES, state: STATE, timeout: {timeout}}}"


BACK_END = (
    "name: back\nfrom: {queue: BACK}\nerrors: ERRORS\nsteps: [{body: {text: 're: ${body}'}}, reply]"
)


def browse(qm, queue):
    """The text, format and persistence of each message."""
    messages = map(json.loads, qm.quoin("browse", queue, "--json").splitlines())
    return [
        (each.get("text"), each["format"], each["descriptor"]["Persistence"]) for each in messages
    ]


def error_of(reply):
    return reply.status, reply.json["error"]


def test_the_http_example(qm, flows, tmp_path):
    file, port = copy_example("http", tmp_path)
    order = file.with_name("order.json").read_bytes()
    flows.run(file)
    reply = ask(port, order, JSON | {"X-Channel": 'sh"op'}, "/orders")
    assert (reply.status, reply.headers["Content-Type"]) == (201, "application/json")
    assert reply.json == {"accepted": "A-1001", "channel": 'sh"op'}
    assert error_of(ask(port, b'{"quantity": 0}', JSON, "/orders")) == (
        422,
        "an order needs a quantity above 0",
    )
    assert ask(port, b'{"quantity": ', JSON, "/orders").status == 400
    # The put is undone along with the step that fails after it.
    assert "/id" in ask(port, b'{"quantity": 1}', JSON, "/orders").json["error"]
    assert browse(qm, "HTTP.ORDERS") == [(order.decode(), "MQSTR", 1)]


def test_the_call_example(qm, flows, tmp_path):
    file, _ = copy_example("call", tmp_path)
    flows.run(file)
    unknown = '{"id": "B-2", "item": "no such/thing?"}'
    qm.quoin("put", "CALL.ORDERS", unknown, file.with_name("order.json").read_text())
    assert (
        qm.quoin("get", "CALL.PRICED", "--wait", 100).strip() == '{"id": "A-1001", "price": 2.40}'
    )
    assert "order B-2 is for an item that has no price" in qm.quoin("get", "CALL.ERRORS", "--json")


@pytest.mark.parametrize(
    ("example", "arguments", "shown"),
    [
        ("http", ["order.json"], '"accepted": "A-1001"'),
        ("soap", ["pay.xml"], "<payee>Hinges &amp; Brackets Ltd</payee>"),
        (
            "call",
            [
                "order.json",
                "--flow=pricing",
                "--answer=http://127.0.0.1:8082/prices/hinge=price.json",
            ],
            '"price": 2.40',
        ),
    ],
)
def test_an_example_can_be_tried_with_no_server(
    installation, monkeypatch, example, arguments, shown
):
    monkeypatch.chdir(EXAMPLES / example)
    command = ["flow", "test", "flow.yaml", *arguments]
    assert shown in installation.run("quoin", *command, env={}).stdout


def test_flows_share_a_port(flows, port):
    def answering(name, options):
        return (
            f"  - {{name: {name}, from: {{http: {{port: {port}, {options}}}}}, steps: "
            f"[{{body: {{text: '{name} ${{http:method}} ${{http:subpath|-}} ${{query:Id|-}}'}}}}, "
            "reply]}\n"
        )

    flows.run(
        "flows:\n"
        + answering("below", "path: /a/*, methods: [get]")
        + answering("exact", "path: /a/b, methods: [GET]")
        + answering("poster", "path: /a/b")
    )
    assert ask(port, path="/a/b/?Id=x%26y+z", method="GET").body == b"exact GET - x&y z"
    assert ask(port, path="/a/b/c%20d", method="GET").body == b"below GET b/c d -"
    assert ask(port, path="/a/b").body == b"poster POST - -"
    head = ask(port, path="/a/b", method="HEAD")
    assert (head.status, head.headers["Content-Length"]) == (200, str(len("exact GET - -")))
    assert error_of(ask(port, path="/ab")) == (404, "no flow serves /ab")
    refused = ask(port, path="/a/b", method="DELETE")
    assert error_of(refused) == (405, "/a/b takes GET, HEAD, POST, not DELETE")
    assert refused.headers["Allow"] == "GET, HEAD, POST"


def test_a_port_or_path_that_is_taken_stops_the_start(flows, port):
    def complaint(text, code=1):
        runner = flows.runner(flows.write(text, "second.yaml"))
        runner.launch()
        assert runner.wait_for_exit() == code
        return runner.log()

    twin = f"from: {{http: {{port: {port}}}}}, steps: [reply]"
    twins = f"flows: [{{name: a, {twin}}}, {{name: b, {twin}}}]"
    assert "the flow a serves /" in complaint(twins, code=2)
    flows.run(service(port, "reply"))
    assert f"127.0.0.1:{port}: Address already in use" in complaint(service(port, "reply"))


def test_a_reply_in_on_error_has_the_status_of_the_failure(flows, port):
    steps = ("parse: json", "fail: {cause: taken, status: 409}")
    flows.run(service(port, *steps, more="on_error: [{body: {text: sorry}}, reply]"))
    replies = [ask(port, b"{"), ask(port, b"{}")]
    assert [(each.status, each.body) for each in replies] == [(400, b"sorry"), (409, b"sorry")]


def test_bodies_of_every_kind_and_size(flows, port):
    flows.run(service(port, "reply", more="size_limit: 3MB"))
    picture = bytes(range(256)) * 12_000
    reply = ask(port, picture, {"Content-Type": "image/png"})
    assert (reply.headers["Content-Type"], reply.body) == ("application/octet-stream", picture)
    latin = {"Content-Type": "text/plain; charset=windows-1252"}
    assert ask(port, iter([b"5 \x80 ", b"f\xfcr"]), latin).body == "5 € für".encode()
    with begin(port, b"", length=3 * 1024 * 1024 + 1) as unsent:
        assert error_of(read_reply(unsent)) == (
            413,
            "The body of this request may take 3145728 bytes at most.",
        )
    with socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS) as stranger:
        stranger.sendall(b"TSH \0\0\0\x1c")
        assert read_reply(stranger).status == 400
    with begin(port, b"one") as eager:
        eager.sendall(b"POST / HTTP/1.1\r\nContent-Length: 3\r\nConnection: close\r\n\r\ntwo")
        both = eager.makefile("rb").read()
    assert b"\r\n\r\noneHTTP/1.1 200" in both
    assert both.endswith(b"\r\n\r\ntwo")


def test_the_bytes_in_hand_are_limited(flows, port):
    runner = flows.run(service(port, "reply", more="size_limit: 100MB"))
    piece = bytes(1024 * 1024)
    with ExitStack() as connections:
        senders = [connections.enter_context(begin(port, b"", 100 << 20)) for _ in range(3)]
        for sender, megabytes in zip(senders, (99, 99, 58), strict=True):
            for _ in range(megabytes):
                sender.sendall(piece)
        senders[0].sendall(b"x")
        [refused], _, _ = select.select(senders, [], [], PATIENCE_SECONDS)
        assert read_reply(refused).status == 503
        assert "256 MB of requests are in hand" in runner.log()
    assert ask(port, piece * 2).status == 200


def test_each_of_many_callers_gets_its_own_answer_from_a_back_end(qm, flows, port):
    flows.run(
        service(port, asking(), "reply: {headers: {X-Id: '${query:id}'}}", more="instances: 3")
    )
    flows.run(flows.write(BACK_END, "back.yaml"), "--instances", 2)

    def converse(caller):
        with closing(http.client.HTTPConnection("127.0.0.1", port, PATIENCE_SECONDS)) as line:
            for turn in range(10):
                name = f"{caller}.{turn}"
                line.request("POST", f"/?id={name}", name)
                response = line.getresponse()
                assert (response.headers["X-Id"], response.read().decode()) == (name, f"re: {name}")

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(converse, range(20)))
    assert [qm.depth(queue) for queue in ("STATE", "REPLIES", "ERRORS")] == [0, 0, 0]


def test_a_silent_back_end_times_out_and_no_credential_is_stored(qm, flows, port, far):
    flows.run(service(port, asking("50ms"), "reply"))
    assert ask(port, b"x").status == 504
    patient = asking().replace("REPLIES", "REPLIES2").replace("STATE", "STATE2")
    flows.run(flows.write(service(far, patient, "reply", options="timeout: 1s"), "patient.yaml"))
    reply = ask(far, b"x", {"Authorization": "Bearer sesame", "X-Trace": "visible"})
    assert reply.status == 504
    assert "did not answer within 1000 ms" in reply.json["error"]
    wait_for_depth(qm, "STATE2", 1)
    stored = qm.quoin("browse", "STATE2", "--raw", text=False)
    assert b"visible" in stored
    assert b"sesame" not in stored


def test_callers_beyond_the_limit_are_refused_and_one_who_leaves_makes_room(qm, flows, port):
    runner = flows.run(service(port, asking(), "reply", options="callers: 2"))
    with begin(port, b"stays") as stays:
        with begin(port, b"leaves"):
            wait_for_depth(qm, "BACK", 2)
            busy = ask(port, b"third")
        assert (busy.status, busy.headers["Retry-After"]) == (503, "1")
        assert "2 callers are waiting" in busy.json["error"]
        with begin(port, b"comes") as comes:
            wait_for_depth(qm, "BACK", 3)
            flows.run(flows.write(BACK_END, "back.yaml"))
            assert [read_reply(each).body for each in (stays, comes)] == [
                b"re: stays",
                b"re: comes",
            ]
    assert "Turning web callers away" in runner.log()


def test_a_request_whose_caller_has_gone_is_not_begun(flows, port, far):
    released = threading.Event()
    flows.run(service(port, f"call: http://127.0.0.1:{far}/", "reply"))
    with back_end(far, lambda _: released.wait(PATIENCE_SECONDS) and (200, {}, b"")) as calls:
        with begin(port, b"first") as first:
            wait_until(lambda: calls, "the first call")
            with begin(port, b"abandoned") as abandoned:
                abandoned.shutdown(socket.SHUT_WR)
                assert abandoned.recv(1) == b""
            released.set()
            assert read_reply(first).status == 200
        assert ask(port, b"last").status == 200
    assert [call.body for call in calls] == [b"first", b"last"]


def test_a_stop_tells_those_who_wait_and_their_answers_reach_nobody_else(qm, flows, port):
    runner = flows.run(service(port, asking(), "reply"))
    with begin(port, b"half", length=8) as sending, begin(port, b"old") as waiting:
        wait_for_depth(qm, "BACK", 1)
        runner.stop()
        told = read_reply(waiting)
        assert (told.status, told.headers["Retry-After"]) == (503, None)
        assert "is stopping. The request may have been handled" in told.json["error"]
        assert "has not been handled" in read_reply(sending).json["error"]
    runner.start()
    with begin(port, b"new") as newcomer:
        wait_for_depth(qm, "BACK", 2)
        flows.run(flows.write(BACK_END, "back.yaml"))
        assert read_reply(newcomer).body == b"re: new"


def test_an_outage_gives_503_until_it_is_over(qm, flows, port):
    flows.run(service(port, "put: OUT"))
    qm.mqsc("ALTER QLOCAL(OUT) PUT(DISABLED)")
    refused = ask(port, b"one")
    assert refused.status == 503
    assert "OUT" in refused.json["error"]
    qm.mqsc("ALTER QLOCAL(OUT) PUT(ENABLED)")
    assert ask(port, b"two").status == 202
    assert browse(qm, "OUT") == [("two", "MQSTR", 0)]
    qm.stop()
    try:
        assert ask(port, b"three").status == 503
    finally:
        qm.start()
    wait_until(lambda: ask(port, b"four").status == 202, "the flow to reconnect")
    assert browse(qm, "OUT") == [("four", "MQSTR", 0)]


def test_a_call_keeps_text_as_text_and_its_connection_open(qm, flows, port, far):
    call = (
        f"call: {{url: 'http://127.0.0.1:{far}/a b/${{json:/id}}?q=${{json:/id}}', method: put, "
        "headers: {X-Id: '${json:/id}', X-Empty: ''}}"
    )
    answer = "reply: {headers: {X-Was: '${http:status} ${http:header:etag}'}}"
    proxied = qm.local_env | {"http_proxy": f"http://127.0.0.1:{reserve_port()}"}
    flows.run(service(port, call, answer), env=proxied)
    latin = {"Content-Type": "text/plain;charset=iso-8859-1", "ETag": "v1"}
    with back_end(far, lambda _: (201, latin, b"gr\xfcn")) as calls:
        body = json.dumps({"id": "é/?#&\r\nX-Evil: 1"}).encode()
        replies = [ask(port, body), ask(port, body)]
        assert error_of(ask(port, b'{"id": ".."}')) == (
            400,
            "a part of the URL's path would be . or ..",
        )
    assert [(each.body.decode(), each.headers["X-Was"]) for each in replies] == [
        ("grün", "201 v1")
    ] * 2
    first, second = calls
    piece = "%C3%A9%2F%3F%23%26%0D%0AX-Evil%3A%201"
    assert (first.method, first.target, first.body) == ("PUT", f"/a%20b/{piece}?q={piece}", body)
    assert (first.headers["X-Evil"], first.headers["X-Empty"]) == (None, "")
    assert first.headers["Content-Type"] == "application/json"
    assert first.client_port == second.client_port


def test_each_way_in_which_a_call_fails(flows, port, far):
    released = threading.Event()
    origin = f"http://127.0.0.1:{far}"
    answers = {
        b"moved": (302, {"Location": f"{origin}/elsewhere"}, b""),
        b"broken": (500, {}, b"trace"),
        b"long": (200, {}, bytes(2049)),
        b"endless": (200, {"Content-Length": "", "Connection": "close"}, bytes(2049)),
        b"cut": (200, {"Content-Length": "9", "Connection": "close"}, b"short"),
    }

    def answer(call):
        return answers.get(call.body) or (released.wait(PATIENCE_SECONDS) and (200, {}, b""))

    flows.run(service(port, f"call: '{origin}/?key=secret'", "reply", more="size_limit: 2kB"))
    status, cause = error_of(ask(port, b"nobody listens"))
    assert (status, f"cannot reach {origin}:" in cause, "secret" in cause) == (503, True, False)
    with back_end(far, answer) as calls:
        too_long = f"the reply of {origin} is longer than the size_limit of 2048 bytes"
        assert error_of(ask(port, b"moved")) == (502, f"{origin} answered with status 302")
        assert error_of(ask(port, b"broken")) == (502, f"{origin} answered with status 500")
        assert error_of(ask(port, b"long")) == error_of(ask(port, b"endless")) == (502, too_long)
        assert f"the call to {origin} broke off" in ask(port, b"cut").json["error"]
        assert len(calls) == len(answers)
        hasty = reserve_port()
        flows.run(flows.write(service(hasty, f"call: {{url: '{origin}', timeout: 1s}}"), "h.yaml"))
        assert error_of(ask(hasty, b"slow")) == (504, f"{origin} did not answer within 1000 ms")
        released.set()


def test_a_queued_message_waits_for_a_service_that_is_down(qm, flows, far):
    runner = flows.run(f"""
        from: {{queue: IN}}
        errors: ERRORS
        steps: [call: "http://127.0.0.1:{far}", put: OUT]
        """)
    qm.quoin("put", "IN", "patient")
    runner.wait_for_log("cannot reach")
    with back_end(far, lambda _: (200, {"Content-Type": "image/png"}, b"\x89PNG")) as calls:
        wait_for_depth(qm, "OUT", 1)
    assert ([call.body for call in calls], qm.depth("ERRORS")) == ([b"patient"], 0)
    assert [each[:2] for each in browse(qm, "OUT")] == [(None, "")]


def test_a_call_verifies_the_certificate_and_its_name(flows, port, far, tmp_path):
    workshop = Workshop(tmp_path)
    issuer = workshop.make_issuer("/CN=Issuer")
    holder = workshop.make("/CN=service", issuer, extension="subjectAltName=IP:127.0.0.1")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(holder.certificate, holder.key)

    def branch(name, host, trust):
        call = f"{{url: 'https://{host}:{far}/', {trust}}}"
        return f"{{when: {{query: {name}}}, steps: [{{call: {call}}}]}}"

    trust = f"ca_file: {issuer.certificate.name}"
    branches = [
        branch("good", "127.0.0.1", trust),
        branch("untrusted", "127.0.0.1", ""),
        branch("misnamed", "localhost", trust),
    ]
    flows.run(service(port, f"route: [{', '.join(branches)}]", "reply"))
    with back_end(far, lambda _: (200, {}, b"secure"), tls) as calls:
        assert ask(port, b"x", path="/?good").body == b"secure"
        for name in ("untrusted", "misnamed"):
            status, cause = error_of(ask(port, b"x", path=f"/?{name}"))
            assert (status, "certificate" in cause) == (503, True), cause
    assert len(calls) == 1


@pytest.mark.parametrize("version", ["1.1", "1.2"])
def test_a_flow_calls_the_soap_example(flows, port, tmp_path, version):
    file, far = copy_example("soap", tmp_path)
    flows.run(file)
    call = f"call: {{url: 'http://127.0.0.1:{far}/payments', soap: {version}}}"
    flows.run(service(port, call, "reply"))
    payment = '<Pay xmlns="urn:example:payments"><payee>me</payee><amount>{}</amount></Pay>'
    answer = ElementTree.fromstring(ask(port, payment.format(5)).body)
    assert (answer.tag, answer[1].text) == ("{urn:example:payments}PayResponse", "queued")
    status, cause = error_of(ask(port, payment.format(20000)))
    assert (status, cause.endswith("and the fault: 20000 is over the limit")) == (502, True)
