"""amqsput, amqsget and amqsbcg, and their client forms."""

import re
import select
import socket
import struct
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.waiting import PATIENCE_SECONDS

QUEUE = "DEV.QUEUE.1"


@pytest.fixture(params=["", "c"])
def sample(request, qm):
    """Runs a sample from samp/bin, in its local and then in its client form."""
    env = qm.client_env() if request.param else qm.local_env

    def run(name, *arguments, more_env=None, **options):
        program = qm.installation.prefix / "samp" / "bin" / (name + request.param)
        return qm.run(program, *arguments, env=env | (more_env or {}), **options)

    return run


def test_amqsput_puts_lines_up_to_an_empty_one(qm, sample):
    result = sample("amqsput", QUEUE, "QM1", input="one\r\ntwo\n\nnot this\n")
    assert result.stdout == f"Sample AMQSPUT0 start\ntarget queue is {QUEUE}\nSample AMQSPUT0 end\n"
    qm.quoin("user", "add", "app", input="secret")
    login = {"MQSAMP_USER_ID": "app"}
    result = sample("amqsput", QUEUE, "QM1", 8208, 0, more_env=login, input="secret\nthree")
    assert "start\nEnter password: target queue" in result.stdout
    assert qm.quoin("get", QUEUE, "--all") == "one\ntwo\nthree\n"


def relay_without_waits(listener, port):
    """Relays one client, and makes each of its gets wait 1 ms. Returns what they asked for."""
    waits = []

    def shorten(options):
        waits.extend(struct.unpack("<i", options[2]))
        return options[1] + struct.pack("<i", 1)

    listener.settimeout(PATIENCE_SECONDS)
    with listener.accept()[0] as client, socket.create_connection(("127.0.0.1", port)) as server:
        while True:
            sender = select.select([client, server], [], [], PATIENCE_SECONDS)[0][0]
            if not (data := sender.recv(65536)):
                return waits
            if sender is client:
                server.sendall(re.sub(rb"(?s)(GMO .{8})(.{4})", shorten, data))
            else:
                client.sendall(data)


def test_amqsget_prints_text_until_none_has_come_for_15_seconds(qm):
    qm.quoin("put", QUEUE, "one", "-P", "hidden=1")
    qm.quoin(
        "put", QUEUE, "--ccsid", 500, "-P", "a=b", "--file", "-", input="zwölf".encode("cp500")
    )
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:
        waits = pool.submit(relay_without_waits, listener, qm.port)
        relay = {"MQSERVER": f"DEV.APP.SVRCONN/TCP/127.0.0.1({listener.getsockname()[1]})"}
        printed = qm.run("amqsgetc", QUEUE, env=qm.client_env() | relay).stdout
    assert waits.result() == [15_000] * 3
    assert printed == (
        "Sample AMQSGET0 start\nmessage <one>\nmessage <zwölf>\n"
        "no more messages\nSample AMQSGET0 end\n"
    )
    assert qm.depth(QUEUE) == 0


def test_amqsget_keeps_a_message_that_it_cannot_print(qm):
    qm.quoin("put", QUEUE, "kept")
    with Path("/dev/full").open("wb") as full:
        command = [qm.installation.program("amqsget"), QUEUE]
        assert subprocess.run(command, env=qm.local_env, stdout=full, check=False).returncode == 1
    assert qm.quoin("get", QUEUE) == "kept\n"


def test_amqsbcg_prints_descriptor_and_data(qm, sample):
    identifier = qm.quoin("put", QUEUE, "seventeen bytes\t!", "--print-id").strip()
    lines = [line.rstrip() for line in sample("amqsbcg", QUEUE, "QM1").stdout.splitlines()]
    expected = [
        "AMQSBCG0 - starts here",
        f" MQOPEN - '{QUEUE}'",
        " MQGET of message number 1, CompCode:0 Reason:0",
        "****Message descriptor****",
        "  StrucId  : 'MD  '  Version : 2",
        "  Format : 'MQSTR   '",
        f"  MsgId : X'{identifier}'",
        f"  ReplyToQMgr    : '{'QM1':48}'",
        "  OriginalLength : '-1'",
        "****   Message      ****",
        " length - 17 of 17 bytes",
        "00000000:  7365 7665 6E74 6565 6E20 6279 7465 7309           'seventeen bytes.'",
        "00000010:  21                                                '!               '",
        " No more messages",
        " MQCLOSE",
        " MQDISC",
    ]
    assert [line for line in lines if line in expected] == expected
    assert qm.depth(QUEUE) == 1


def test_amqsbcg_lists_properties_on_request(qm):
    qm.quoin("put", QUEUE, "body", "-P", "colour=red", "-P", "key:bytes=0A", "-P", "n:int=2")
    qm.quoin("put", QUEUE, "bare")
    listed = qm.run("amqsbcg", QUEUE, "QM1", 1).stdout
    properties = re.findall(r"(?s)Message properties\*{4}\n\n(.*?) \n", listed)
    assert properties == ["  colour : 'red'\n  key : X'0A'\n  n : 2\n", "  None\n"]
    assert "MQHRF2" not in listed
    assert "Format : 'MQHRF2  '" in qm.run("amqsbcg", QUEUE, "QM1", 3).stdout


def test_failures_have_ibms_words_and_our_explanation(qm, sample):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) PUT(DISABLED) GET(DISABLED)")
    unopened = "MQOPEN ended with reason code 2085\nunable to open queue for"
    cases = [
        ("amqsput", [], 99, "Required parameter missing - queue name\n"),
        ("amqsput", [QUEUE, "OTHER"], 10, "MQCONNX ended with reason code 2058\n"),
        ("amqsput", ["NONE"], 0, f"{unopened} output\nSample AMQSPUT0 end\n"),
        ("amqsput", [QUEUE], 0, "MQPUT ended with reason code 2051\nSample AMQSPUT0 end\n"),
        ("amqsget", ["NONE"], 0, f"{unopened} input\nSample AMQSGET0 end\n"),
        ("amqsget", [QUEUE], 0, "MQGET ended with reason code 2016\nSample AMQSGET0 end\n"),
        ("amqsbcg", ["NONE", "QM1"], 37, " MQOPEN failed with CompCode:2, Reason:2085\n"),
    ]
    for name, arguments, code, ending in cases:
        result = sample(name, *arguments, input="text", check=False)
        assert (result.returncode, result.stdout[-len(ending) :]) == (code, ending)
        assert not arguments or " MQRC_" in result.stderr


def test_a_client_form_never_connects_locally(qm):
    result = qm.run("amqsputc", QUEUE, "QM1", input="text", check=False)
    assert result.stdout.endswith("MQCONNX ended with reason code 2058\n")
