"""The limits of flows, at the last value that is taken and the first that is not."""

import contextlib
import json
import socket
import threading
from pathlib import Path

import pytest
from support.flows import Runner
from support.installation import clean_environment
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until
from support.web import read_reply
from support.web_flows import ask, begin

MB = 1 << 20
HEAD = "from: {queue: IN}\nerrors: ERRORS\n"
PLAIN = HEAD + "steps: [{put: OUT}]\n"


@pytest.fixture
def quoin_flow(installation, tmp_path):
    """Runs `quoin flow` on a file with that content, and no queue manager."""

    def run(command, content, *arguments, message=""):
        (tmp_path / "flow.yaml").write_text(content)
        env = clean_environment() | {"QUOIN_DATA": str(tmp_path / "no-data")}
        words = ("quoin", "flow", command, tmp_path / "flow.yaml", *arguments)
        return installation.run(*words, env=env, input=message, check=False)

    return run


def with_values(count):
    """The rest of the file has 17 values, its keys included."""
    return HEAD + f"steps: [{{map: {{a: [{'1,' * (count - 17)}]}}}}, {{put: OUT}}]"


def with_timeout(hours):
    return (
        HEAD
        + f"steps: [{{request: {{queue: Q, replies: R, state: S, timeout: {hours}h}}}}, discard]"
    )


def with_identifier(length):
    return HEAD + f"steps: [{{set: {{descriptor: {{CorrelId: {'x' * length}}}}}}}, discard]"


@pytest.mark.parametrize(
    ("file", "most", "words"),
    [
        (lambda length: PLAIN.ljust(length, "#"), MB, "limit of 1 MB"),
        (with_values, 100_000, "more than 100000 values"),
        (lambda count: PLAIN + f"instances: {count}", 256, "256"),
        (lambda size: PLAIN + f"size_limit: {size}B", 100 * MB, "100 MB"),
        (with_timeout, 720, "30 days"),
        (with_identifier, 24, "24"),
    ],
    ids=["length", "values", "instances", "size_limit", "timeout", "identifier"],
)
def test_the_file(quoin_flow, file, most, words):
    taken, refused = (quoin_flow("check", file(number)) for number in (most, most + 1))
    assert taken.returncode == 0, taken.stderr
    assert refused.returncode == 1
    assert words in refused.stderr


def in_one_element(form, count):
    return "<a" + "".join(form.format(number) for number in range(count)) + "/>"


@pytest.mark.parametrize(
    ("steps", "limit", "message", "most", "words"),
    [
        ("", "1kB", lambda length: "x" * length, 1024, "limit"),
        ("", None, lambda length: "x" * length, 16 * MB, "limit"),
        (
            "{body: {text: '${body}.'}}, {put: OUT},",
            "1kB",
            lambda length: "x" * (length - 1),
            1024,
            "limit",
        ),
        ("{map: {$each: {json: ''}, $map: 1}},", "1kB", lambda n: str([0] * n), 63, "limit"),
        ("{parse: xml},", None, lambda n: in_one_element(" xmlns:a{}='u'", n), 1000, "namespaces"),
        ("{parse: json},", None, lambda tenths: f"{tenths}e307", 17, "too large"),
    ],
    ids=["message", "by default", "result", "map", "namespaces", "number"],
)
def test_a_message(quoin_flow, steps, limit, message, most, words):
    flow = HEAD + f"steps: [{steps} discard]\n" + (f"size_limit: {limit}" if limit else "")
    taken, refused = (
        quoin_flow("test", flow, "-", "--json", message=message(number))
        for number in (most, most + 1)
    )
    assert taken.returncode == 0, taken.stderr + taken.stdout[-300:]
    assert refused.returncode == 1, refused.stderr
    assert words in json.loads(refused.stdout)["failure"]["cause"]


def aggregating(requests):
    step = f"{{aggregate: {{requests: [{requests}], replies: R, state: S, timeout: 1s}}}}"
    return HEAD + f"size_limit: 1kB\nsteps: [{step}, discard]"


def test_the_elements_of_a_for_each_together(quoin_flow, tmp_path):
    (tmp_path / "reply").write_text("x")
    flow = aggregating("{queue: A, for_each: {xpath: //a}}")
    inner = f"<a>{'x' * 501}</a>"  # It counts twice, which with the outer tags makes 1,023 bytes.
    taken, refused = (
        quoin_flow(
            "test", flow, "-", f"--answer=A={tmp_path}/reply", message=f"<a>{text}{inner}</a>"
        )
        for text in ("x", "xx")
    )
    assert taken.returncode == 0, taken.stdout + taken.stderr
    assert "size_limit of 1 kB" in refused.stdout + refused.stderr


def test_the_replies_to_an_aggregation_together(quoin_flow, tmp_path):
    def outcome(second_length):
        (tmp_path / "A").write_text("x" * 512)
        (tmp_path / "B").write_text("x" * second_length)
        answers = (f"--answer={queue}={tmp_path / queue}" for queue in "AB")
        return quoin_flow("test", aggregating("{queue: A}, {queue: B}"), "-", *answers, message="x")

    assert outcome(512).returncode == 0
    refused = outcome(513)
    assert "replied has 1025 bytes" in refused.stdout + refused.stderr


def stylesheet(template):
    return f"""
        <stylesheet version="1.0" xmlns="http://www.w3.org/1999/XSL/Transform">
          <output method="text"/>
          <template match="/" name="again">{template}</template>
        </stylesheet>"""


def recursing(calls, in_each=""):
    return stylesheet(f"""
        <param name="calls" select="number({calls})"/>
        {in_each}
        <if test="$calls">
          <call-template name="again">
            <with-param name="calls" select="$calls - 1"/>
          </call-template>
        </if>""")


def test_the_nesting_of_a_stylesheet(quoin_flow, tmp_path):
    """Each call takes two instructions, and the first template and its last test are two more."""
    (tmp_path / "deep.xsl").write_text(recursing("/a"))
    flow = HEAD + "steps: [{xslt: deep.xsl}, discard]"
    taken, refused = (quoin_flow("test", flow, "-", message=f"<a>{n}</a>") for n in (1499, 1500))
    assert taken.returncode == 0, taken.stdout + taken.stderr
    assert "more than 3000 instructions" in refused.stdout + refused.stderr


def test_the_elements_that_a_map_copies(quoin_flow):
    """Each copy declares the namespace, and so takes 640 bytes. The last has a text as well."""
    namespace = "u" * (640 - len('<b xmlns:n=""/>'))
    flow = HEAD + "size_limit: 1kB\nsteps: [{map: {$each: {xpath: //b}, $map: 1}}, discard]"

    def outcome(total):
        text = "x" * (total - 51 * 640 - len("<b></b>") + len("<b/>"))
        message = f"<a xmlns:n='{namespace}'>{'<b/>' * 50}<b>{text}</b></a>"
        return quoin_flow("test", flow, "-", message=message)

    assert outcome(32 * 1024).returncode == 0
    refused = outcome(32 * 1024 + 1)
    assert "more than 32 times" in refused.stdout + refused.stderr


def test_the_steps_of_an_xpath(quoin_flow):
    """Each element visits them all, which makes 49 million steps, and then 52 million."""
    flow = HEAD + "steps: [{body: {text: '${xpath:count(/r/a[../b])}'}}, discard]"
    taken, refused = (
        quoin_flow("test", flow, "-", message=f"<r>{'<a/>' * count}</r>") for count in (7000, 7200)
    )
    assert taken.returncode == 0, taken.stdout[-300:] + taken.stderr
    assert "it takes too long" in refused.stdout + refused.stderr


def test_the_instructions_of_a_stylesheet(quoin_flow, tmp_path):
    """Each element runs 5,000, which makes 12.4 million, and then 12.7 million."""
    loop = f'<for-each select="/r/a">{"<fallback/>" * 5000}</for-each>'
    (tmp_path / "busy.xsl").write_text(stylesheet(loop))
    flow = HEAD + "steps: [{xslt: busy.xsl}, discard]"
    taken, refused = (
        quoin_flow("test", flow, "-", message=f"<r>{'<a/>' * count}</r>") for count in (2480, 2540)
    )
    assert taken.returncode == 0, taken.stdout[-300:] + taken.stderr
    assert "takes too long" in refused.stdout + refused.stderr


def test_the_memory_of_a_stylesheet(quoin_flow, tmp_path):
    """Each call keeps a copy of a text of 64 kB. With that input and limit it may have 38 MB."""
    copy = '<variable name="copy" select="substring(/a, 2)"/>'
    (tmp_path / "greedy.xsl").write_text(recursing("/a/@calls", copy))
    flow = HEAD + "size_limit: 128kB\nsteps: [{xslt: greedy.xsl}, discard]"
    taken, refused = (
        quoin_flow("test", flow, "-", message=f"<a calls='{megabytes * 16}'>{'x' * 65_536}</a>")
        for megabytes in (36, 39)
    )
    assert taken.returncode == 0, taken.stdout[-300:] + taken.stderr
    assert "memory" in refused.stdout + refused.stderr


def test_the_detail_of_a_fault_that_changes_its_version(flows):
    old, new = (
        "http://schemas.xmlsoap.org/soap/envelope/",
        "http://www.w3.org/2003/05/soap-envelope",
    )

    def answer_to(length):
        """The entry is measured with the namespaces that are in scope."""
        entry = f'<a xmlns:s="{old}" xmlns:f="{new}">'.ljust(length - 4, "x") + "</a>"
        fault = f'<f:Fault xmlns:f="{new}"><f:Detail>{entry}</f:Detail></f:Fault>'
        request = f'<s:Envelope xmlns:s="{old}"><s:Body>{fault}</s:Body></s:Envelope>'
        return ask(port, request, {"Content-Type": "text/xml"}).body

    runner = flows.run(f"from: {{soap: {{port: {(port := reserve_port())}}}}}\nsteps: [reply]")
    assert len(answer_to(MB)) > MB - 200
    assert len(answer_to(MB + 1)) < 1000
    runner.wait_for_log("may take 1 MB at most")


def service(port, steps="reply", options=""):
    return f"from: {{http: {{port: {port}, {options}}}}}\nsize_limit: 1kB\nsteps: [{steps}]"


def status_of(connection, request=b"POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\nx"):
    connection.sendall(request)
    return read_reply(connection).status


def connect(port):
    return socket.create_connection(("127.0.0.1", port), PATIENCE_SECONDS)


def test_a_request(flows):
    flows.run(service(port := reserve_port()))
    assert len(ask(port, b"x" * 1024).body) == 1024
    with begin(port, b"x" * 1025) as caller:
        assert read_reply(caller).status == 413
    for length, status in [(32_768, 200), (32_769, 431)]:
        head = b"POST / HTTP/1.1\r\nContent-Length: 1\r\nA: ".ljust(length - 4, b"a")
        with connect(port) as caller:
            assert status_of(caller, head + b"\r\n\r\nx") == status


@pytest.mark.parametrize(("wrapper", "most"), [([], 515), (["prlimit", "--nofile=200"], 50)])
def test_connections(flows, wrapper, most):
    flows.define(file := flows.write(service(port := reserve_port(), options="callers: 3")))
    command = [*wrapper, flows.qm.installation.program("quoin"), "flow", "run", file]
    flows.runners.append(runner := Runner(command, flows.qm.local_env, flows.folder / "log"))
    runner.start()
    with contextlib.ExitStack() as held:
        oldest, second, *_, last = [held.enter_context(connect(port)) for _ in range(most)]
        assert status_of(last) == 200
        assert status_of(oldest) == 200
        assert status_of(held.enter_context(connect(port))) == 200
        assert second.recv(1) == b""
        assert status_of(oldest) == 200


def has_read_all(port):
    """Whether the kernel holds nothing for either end of any connection to that port."""
    rows = [line.split() for line in Path("/proc/net/tcp").read_text().splitlines()]
    ours = [row for row in rows if f"0100007F:{port:04X}" in row[1:3]]
    return ours and all(row[4] == "00000000:00000000" for row in ours)


def test_the_bodies_in_hand(flows):
    """A request that is still arriving counts with its head."""
    flows.run(service(port := reserve_port()).replace("1kB", "100MB"))
    head = f"POST / HTTP/1.1\r\nContent-Length: {100 * MB}\r\n\r\n".encode()
    with contextlib.ExitStack() as held:
        senders = [held.enter_context(connect(port)) for _ in range(3)]
        for sender, length in zip(senders, (99 * MB, 99 * MB, 58 * MB - 1000), strict=True):
            sender.sendall(head.ljust(length))
        wait_until(lambda: has_read_all(port), "the flow to read what was sent")
        for length, status in [(1000, 200), (1001, 503)]:
            with connect(port) as caller:
                start = b"POST / HTTP/1.1\r\nContent-Length: %d\r\n\r\n" % (length - 40)
                assert status_of(caller, start.ljust(length)) == status


def answer_once(listener, head_length, body_length):
    start = f"HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: {body_length}\r\nA: "
    with listener.accept()[0] as caller, contextlib.suppress(ConnectionError):
        caller.sendall(f"{start.ljust(head_length - 4, 'a')}\r\n\r\n{'x' * body_length}".encode())
        while caller.recv(4096):
            pass


def test_the_reply_to_a_call(flows):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(PATIENCE_SECONDS)
        call = f"{{call: 'http://127.0.0.1:{listener.getsockname()[1]}/'}}, reply"
        flows.run(service(port := reserve_port(), call))
        for lengths, status, words in [
            ((65_536, 1024), 200, b"x" * 1024),
            ((65_537, 1024), 502, b"longer than 65536 bytes"),
            ((100, 1025), 502, b"1024"),
        ]:
            back_end = threading.Thread(target=answer_once, args=(listener, *lengths))
            back_end.start()
            reply = ask(port, b"x")
            back_end.join()
            assert reply.status == status, reply.body
            assert words in reply.body
