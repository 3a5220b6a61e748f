"""quoin put, get, browse and status."""

import base64
import json
import os
import pty
import random
import re
import resource
import struct
import subprocess
from pathlib import Path

import pytest
from support.waiting import wait_until

QUEUE = "DEV.QUEUE.1"


def test_messages_are_put_browsed_and_got(qm, connection_env):
    qm.quoin("put", QUEUE, "one", "[2,3]", "drei ü", env=connection_env)
    assert qm.quoin("browse", QUEUE, env=connection_env) == "one\n[2,3]\ndrei ü\n"
    assert qm.quoin("browse", QUEUE, "--count", 1, env=connection_env) == "one\n"
    assert qm.quoin("get", QUEUE, env=connection_env) == "one\n"
    assert qm.quoin("get", QUEUE, "--all", env=connection_env) == "[2,3]\ndrei ü\n"
    assert qm.quoin("get", QUEUE, "--all", env=connection_env) == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_line_of_input_is_a_message(qm, encoding):
    qm.quoin("put", QUEUE, input="é\r\n\r\nlast".encode(encoding))
    assert qm.depth(QUEUE) == 3
    assert qm.quoin("get", QUEUE, "--all", text=False) == "é\n\nlast\n".encode()


def test_a_file_of_any_size_comes_back_exactly(qm, connection_env, tmp_path):
    limit = "MAXMSGL(104857600)"
    qm.mqsc(
        f"ALTER QMGR {limit}\nALTER QLOCAL({QUEUE}) {limit}\n"
        f"ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) {limit}"
    )
    body = random.Random(1).randbytes(5_000_000)
    (tmp_path / "body").write_bytes(body)
    qm.quoin("put", QUEUE, "small", "--file", tmp_path / "body", env=connection_env)
    qm.quoin("put", QUEUE, "--file", "-", input=b"a\r\nb\n", env=connection_env)
    for command in (["browse"], ["get", "--all"]):
        output = qm.quoin(*command, QUEUE, "--raw", env=connection_env, text=False)
        assert output == b"small" + body + b"a\r\nb\n"


def test_properties_are_printed_only_with_raw(qm):
    def header(order, length, next_encoding, next_format):
        fields = (b"RFH ", 2, length, next_encoding, 1208, next_format, 0, 1208)
        return struct.pack(order + "4s4i8s2i", *fields)

    little = header("<", 36, 0x111, b"MQHRF2  ")
    big = header(">", 48, 0x111, b"MQSTR   ") + struct.pack(">i", 8) + b"<usr/>  "
    overlong = header("<", 99, 0x222, b"MQSTR   ")
    put = ("put", QUEUE, "--format", "MQHRF2", "--file", "-")
    qm.quoin(*put, input=little + big + b"text")
    assert b"2334" in qm.run("quoin", *put, input=overlong, check=False).stderr
    assert qm.quoin("browse", QUEUE, text=False) == b"text\n"
    assert qm.quoin("get", QUEUE, "--raw", text=False) == little + big + b"text"


def test_options_reach_the_descriptor(qm):
    options = "--priority 7 --expiry 900 --correlation-id ab --reply-to DEV.QUEUE.2 --print-id"
    message_id = qm.quoin("put", QUEUE, "body", "--persistent", *options.split()).strip()
    qm.quoin("put", QUEUE, "lost", "--non-persistent")
    qm.restart()
    details, body = qm.quoin("browse", QUEUE, "--details").split("\n\n", 1)
    fields = dict(re.findall(r"^([^:]+): +(.*)$", details, re.MULTILINE))
    assert body == "body\n\n"
    assert 0 < float(fields["Expires in"].removesuffix(" s")) <= 900
    expected = {
        "Message id": message_id,
        "Correlation id": "6162".ljust(48, "0"),
        "Persistent": "yes",
        "Priority": "7",
        "Reply to": "DEV.QUEUE.2",
        "Format": "MQSTR",
        "Length": "4",
    }
    assert {name: fields[name] for name in expected} == expected


def test_json_has_descriptor_properties_and_body(qm, connection_env):
    typed = ["text=a<b&\"c'=", "yes:bool=true", "n:int=-7", "big:long=5000000000"]
    typed += ["half:double=0.5", "key:bytes=00ff", "JMSType=order"]
    options = [word for text in typed for word in ("--property", text)]
    qm.quoin("put", QUEUE, 'é"\n', *options, "--message-id", "id", env=connection_env)
    qm.quoin("put", QUEUE, "--file", "-", input=b"\0\xff")
    lines = qm.quoin("browse", QUEUE, "--json", env=connection_env).splitlines()
    text, binary = map(json.loads, lines)
    assert text["properties"] == {
        "text": "a<b&\"c'=",
        "yes": True,
        "n": -7,
        "big": 5_000_000_000,
        "half": 0.5,
        "key": {"hex": "00FF"},
        "JMSType": "order",
    }
    assert (text["text"], text["length"], text["format"]) == ('é"\n', 4, "MQSTR")
    assert text["descriptor"]["MsgId"] == "6964".ljust(48, "0")
    assert len(text["descriptor"]) == 28
    assert (base64.b64decode(binary["base64"]), binary["properties"]) == (b"\0\xff", {})
    assert "Property n: -7\n" in qm.quoin("get", QUEUE, "--details")


def test_descriptor_and_hexadecimal_are_shown(qm):
    qm.quoin("put", QUEUE, "--ccsid", 500, "--file", "-", input="Grüße".encode("cp500"))
    fields, body = qm.quoin("browse", QUEUE, "--descriptor", "--hex").split("\n\n", 1)
    assert {"CodedCharSetId:   500", "OriginalLength:   -1"} < set(fields.splitlines())
    assert body == f"00000000:  {'C799 DC59 85':41}'{'...Y.':16}'\n\n"
    assert qm.quoin("get", QUEUE, "--convert") == "Grüße\n"


def test_a_generated_message_is_split_and_joined(qm, connection_env):
    qm.mqsc(
        f"ALTER QLOCAL({QUEUE}) MAXMSGL(10240)\n"
        "ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(40960)"
    )
    qm.quoin("put", QUEUE, "--size", 40960, "--segment", "--count", 2, env=connection_env)
    offsets = re.findall(r"Segment: +at offset (.*)", qm.quoin("browse", QUEUE, "--details"))
    assert offsets == ["0", "10240", "20480", "30720, the last"] * 2
    body = qm.quoin("get", QUEUE, "--complete", "--raw", env=connection_env)
    assert len(body) == 40960
    assert [int(line.split()[0]) for line in body.splitlines()] == list(range(0, 40960, 64))
    assert qm.depth(QUEUE) == 4


def test_a_group_is_put_whole_or_not_at_all(qm):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) MAXDEPTH(4)")
    assert len(qm.quoin("put", QUEUE, "--group", "--print-id", input="a\nb\nc").split()) == 3
    result = qm.run("quoin", "put", QUEUE, "d", "e", "--group", "--print-id", check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert "No message of the group was put." in result.stderr
    places = re.findall(r"In group: +number (.*)", qm.quoin("browse", QUEUE, "-d", "--groups"))
    assert places == ["1", "2", "3, the last"]
    assert qm.quoin("get", QUEUE) == "a\n"
    assert qm.quoin("get", QUEUE, "--all", "--groups") == ""


def test_bodies_are_saved_in_new_files_only(qm, tmp_path):
    qm.quoin("put", QUEUE, "one", "two", "three", "too long", "-P", "left=out")
    assert qm.quoin("browse", QUEUE, "--file", "-") == "one"
    assert qm.quoin("get", QUEUE, "--file", tmp_path / "000002.msg") == ""
    again = qm.run("quoin", "get", QUEUE, "--file", tmp_path / "000002.msg", check=False)
    assert (again.returncode, "exists" in again.stderr) == (1, True)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (5, 5))

    arguments = ("get", QUEUE, "--all", "--folder", tmp_path)
    with qm.launch_quoin(*arguments, stdout=subprocess.PIPE, preexec_fn=limit_files) as getter:
        assert getter.stdout.read().decode() == f"{tmp_path}/000001.msg\n{tmp_path}/000003.msg\n"
    assert getter.returncode == 1
    assert [path.read_text() for path in sorted(tmp_path.iterdir())] == ["two", "one", "three"]
    assert qm.quoin("get", QUEUE) == "too long\n"


def test_a_get_matches_by_either_id(qm):
    ids = qm.quoin("put", QUEUE, "a", "b", "--print-id").split()
    qm.quoin("put", QUEUE, "c", "d", "--correlation-id", "order-17")
    assert qm.quoin("get", QUEUE, "--all", "--correlation-id", "order-17") == "c\nd\n"
    assert qm.quoin("get", QUEUE, "--message-id", "ID:" + ids[1].lower()) == "b\n"
    for matches_anything in ("", "0" * 48, "x" * 25):
        result = qm.run("quoin", "get", QUEUE, "--message-id", matches_anything, check=False)
        assert (result.returncode, result.stdout) == (2, "")
    assert qm.depth(QUEUE) == 1


def test_too_few_messages_have_their_own_exit_code(qm):
    qm.quoin("put", QUEUE, "only")
    result = qm.run("quoin", "get", QUEUE, "--count", 2, check=False)
    assert (result.returncode, result.stdout) == (3, "only\n")
    assert "2033 MQRC_NO_MSG_AVAILABLE" in result.stderr
    assert qm.depth(QUEUE) == 0


def test_a_get_waits_and_status_shows_it(qm):
    qm.quoin("put", "DEV.QUEUE.2", "a", "b")
    with qm.launch_quoin("get", QUEUE, "--wait", "600", stdout=subprocess.PIPE) as getter:
        waiting = rf"{QUEUE} +QLOCAL +0 +5000 +1 +0\n"
        status = wait_until(lambda: re.search(waiting, qm.quoin("status")), "the open").string
        qm.quoin("put", QUEUE, "late")
        assert getter.communicate()[0] == b"late\n"
    assert getter.returncode == 0
    assert "QM1" in status
    assert re.search(r"DEV.QUEUE.2 +QLOCAL +2 +5000 +0 +0\n", status)
    assert "SYSTEM." not in status
    assert "SYSTEM.DEFAULT.LOCAL.QUEUE" in qm.quoin("status", "--all")


def test_a_reader_that_leaves_takes_only_what_it_read(qm):
    qm.quoin("put", QUEUE, *map(str, range(5)))
    with qm.launch_quoin("get", QUEUE, "--all", stdout=subprocess.PIPE, bufsize=0) as getter:
        assert getter.stdout.read(2) == b"0\n"
        assert getter.stdout.read(1) == b"1"
        getter.stdout.close()
    assert getter.returncode == 1
    assert qm.quoin("get", QUEUE, "--all") == "1\n2\n3\n4\n"


def test_output_that_cannot_be_written_loses_nothing(qm):
    qm.quoin("put", QUEUE, "kept")
    with Path("/dev/full").open("wb") as full:
        assert qm.launch_quoin("get", QUEUE, stdout=full).wait() == 1
    command = ["sh", "-c", f'exec "$0" get {QUEUE} >&-', qm.installation.program("quoin")]
    assert subprocess.run(command, env=qm.local_env, check=False).returncode == 1
    assert qm.quoin("get", QUEUE) == "kept\n"


@pytest.mark.parametrize("options", [[], ["--raw"]])
def test_control_characters_do_not_reach_a_terminal(qm, options):
    qm.quoin("put", QUEUE, "--file", "-", input=b"\x1b[2J\r\xc2\x9b\xff\xc3\xa9")
    screen, terminal = pty.openpty()
    try:
        assert qm.launch_quoin("get", QUEUE, *options, stdout=terminal).wait() == 0
        assert os.read(screen, 1000).decode().rstrip() == r"\x1B[2J\x0D\xC2\x9B\xFFé"
    finally:
        os.close(screen)
        os.close(terminal)


def test_a_refusal_gives_the_code_its_name_and_the_explanation(qm, connection_env):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) MAXDEPTH(2)")
    result = qm.run("quoin", "put", QUEUE, "a", "b", "c", env=connection_env, check=False)
    assert result.returncode == 1
    assert re.search(r"2053 MQRC_Q_FULL: .*MAXDEPTH", result.stderr)
    assert "Messages put before this: 2." in result.stderr


@pytest.mark.parametrize(
    ("arguments", "code", "complaint"),
    [
        (["get", "dev.queue.1"], 1, "2085 MQRC_UNKNOWN_OBJECT_NAME"),
        (["browse", QUEUE.ljust(48) + "x"], 1, "48 characters"),
        (["status", "-m", "OTHER"], 1, "2058 MQRC_Q_MGR_NAME_ERROR"),
        (["put", QUEUE, "--file", "/no/such/file"], 1, "cannot read /no/such/file"),
        (["put", QUEUE, "--file", "/dev/zero"], 1, "limit of 104857600 bytes"),
        (["put", QUEUE, "x", "--priority", "10"], 2, "--priority"),
        (["put", QUEUE, "x", "--format", "MUCHTOOLONG"], 2, "8 characters"),
        (["put", QUEUE, "--size", "104857601"], 2, "limit of 104857600 bytes"),
        (["put", QUEUE, "x", "-P", "n:int=1.5"], 2, "n:int=1.5: the value is not of type int"),
        (["put", QUEUE, "x", "-P", "a><b=1"], 2, "cannot have that name"),
        (["get", QUEUE, "--all", "--file", "x"], 2, "use --folder"),
        (["get", QUEUE, "--selector", " "], 2, "would select every message"),
        (["put", QUEUE, "x", "--persistent", "--non-persistent"], 2, "exclude"),
    ],
)
def test_bad_input_is_named(qm, arguments, code, complaint):
    result = qm.run("quoin", *arguments, check=False)
    assert result.returncode == code
    assert complaint in result.stderr
    assert qm.depth(QUEUE) == 0


def test_mqserver_wins_over_a_local_queue_manager(qm):
    both = qm.client_env("NO.SUCH.CHANNEL") | qm.local_env
    result = qm.run("quoin", "put", QUEUE, "x", env=both, check=False)
    assert "2540 MQRC_UNKNOWN_CHANNEL_NAME" in result.stderr
    assert qm.depth(QUEUE) == 0
