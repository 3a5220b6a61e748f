"""The REST API's puts, gets and publications."""

import json
import re
import socket
import struct
from urllib.parse import quote

import pytest
from support.waiting import wait_until
from support.web import TEXT, Web, message_path, read_reply

QUEUE = "DEV.QUEUE.1"
PATH = message_path(QUEUE)
PERSISTENT = {"ibm-mq-md-persistence": "persistent"}


@pytest.fixture
def web(make_queue_manager):
    return Web.start(make_queue_manager)


def described(reply):
    return {name: value for name, value in reply.headers.items() if name.startswith("ibm-mq-")}


def wait_for_status(web, item):
    wait_until(lambda: item in web.qm.mqsc(f"DISPLAY QSTATUS({QUEUE}) ALL"), item)


def test_headers_become_the_descriptor_and_properties_and_come_back(web):
    own = r'colour;"red, \"or\" rose; ";string,size;5;short,fresh;true;boolean,"a,b";0.5;double'
    headers = PERSISTENT | {
        "ibm-mq-md-correlationId": "order 7's",
        "ibm-mq-md-priority": "7",
        "ibm-mq-md-replyTo": "REPLIES@QM9",
        "ibm-mq-usr": own,
    }
    web.put(QUEUE, "other", {"ibm-mq-md-priority": "9"})
    sent = web.put(QUEUE, "héllo", headers | {"ibm-mq-md-expiry": "600000"})
    assert sent.status == 201 and re.fullmatch(
        "ID:[0-9a-f]{48}", sent.headers["ibm-mq-md-messageId"]
    )

    seen = json.loads(web.qm.quoin("browse", QUEUE, "--json").splitlines()[1])
    assert seen["text"] == "héllo" and seen["properties"]["colour"] == 'red, "or" rose; '
    assert (seen["properties"]["size"], seen["properties"]["fresh"]) == (5, True)
    assert (seen["descriptor"]["UserIdentifier"], seen["descriptor"]["Priority"]) == ("admin", 7)

    for method in ("GET", "DELETE"):
        got = web.call(method, f"{PATH}?correlationId={quote(headers['ibm-mq-md-correlationId'])}")
        assert (got.status, got.body.decode()) == (200, "héllo")
        found = described(got)
        assert 0 < int(found.pop("ibm-mq-md-expiry")) <= 600_000
        assert found == headers | described(sent)
    assert web.call("DELETE", PATH + "?correlationId=" + quote("x' OR 1=1 OR ''='")).status == 204
    assert web.qm.depth(QUEUE) == 1


def test_older_versions_spell_identifiers_as_digits(web):
    path, correlation = message_path(QUEUE, 2), "0a" * 24
    first = web.put(QUEUE, "first", version=1).headers["ibm-mq-md-messageId"]
    second = web.put(QUEUE, "", {"ibm-mq-md-correlationId": correlation}, version=2)
    assert web.call("GET", path + "list").json["messages"] == [
        {"messageId": first, "format": "MQSTR"},
        {"messageId": second.headers["ibm-mq-md-messageId"], "format": "MQSTR"}
        | {"correlationId": correlation},
    ]
    assert len(web.call("GET", path + "list?limit=1").json["messages"]) == 1
    assert web.call("GET", PATH).headers["ibm-mq-md-priority"] == "4"
    got = web.call("DELETE", f"{path}?correlationId={correlation}")
    assert (got.status, got.body) == (200, b"")
    assert described(web.call("DELETE", f"{path}?messageId={first}")) == {
        "ibm-mq-md-messageId": first,
        "ibm-mq-md-expiry": "unlimited",
        "ibm-mq-md-persistence": "nonPersistent",
    }
    assert web.call("DELETE", path).status == 204


def test_a_faulty_request_names_its_fault_and_moves_no_message(web):
    web.put(QUEUE, "stays")
    for name, value in [
        ("ibm-mq-md-expiry", "-1"),
        ("ibm-mq-md-persistence", "yes"),
        ("ibm-mq-md-priority", "10"),
        ("ibm-mq-md-replyTo", "Q" * 49),
        ("ibm-mq-md-correlationId", "ID:12"),
        ("ibm-mq-usr", "size;5"),
    ]:
        reply = web.put(QUEUE, "refused", {name: value})
        assert reply.status == 400 and name in reply.json["error"][0]["message"]
    for own in ("size;300;byte", "a<b;1;long"):
        assert web.put(QUEUE, "refused", {"ibm-mq-usr": own}).status == 400
    for content_type in ("application/octet-stream", "text/plain;charset=latin1"):
        assert web.put(QUEUE, "refused", {"Content-Type": content_type}).status == 415
    for query in ("messageid=1", "messageId=" + "0" * 48, "wait=soon", "correlationId="):
        assert web.call("DELETE", f"{PATH}?{query}").status == 400
    assert web.call("DELETE", message_path(QUEUE + "\0x")).status == 400
    assert web.put("ABSENT", "refused").problem == (404, "MQWB0037E", 2085)
    web.qm.mqsc(f"ALTER QLOCAL({QUEUE}) MAXDEPTH(1)")
    assert web.put(QUEUE, "refused").problem == (500, "MQWB0004E", 2053)
    assert web.qm.depth(QUEUE) == 1


def test_other_programs_messages_are_converted_or_left(web):
    put = ("put", QUEUE)
    web.qm.quoin(*put, "--ccsid", 819, input="é".encode("latin-1"))
    assert web.call("DELETE", PATH).body.decode() == "é"
    web.qm.quoin(*put, "x", "--property", "note=a\r\nSet-Cookie: b=c")
    got = web.call("DELETE", PATH)
    assert got.headers["ibm-mq-usr"] == 'note;"a  Set-Cookie: b=c";string'
    web.qm.quoin(*put, "--format", "BINARY", input=b"\xff")
    for method in ("GET", "DELETE"):
        assert web.call(method, PATH).problem == (501, "MQWB0309E", 0)
    assert web.qm.depth(QUEUE) == 1


def test_a_publication_reaches_subscribers(web):
    web.qm.mqsc(f"DEFINE SUB(S) TOPICSTR('dev/é?/message') DEST({QUEUE})")
    path = f"/ibmmq/rest/v3/messaging/qmgr/QM1/topic/{quote('dev/é?/message')}/message"
    assert web.call("POST", path, "news", TEXT).status == 201
    assert web.call("DELETE", PATH).body == b"news"


def test_a_get_waits_for_a_message_its_time_its_peer_or_the_end(web):
    assert web.call("DELETE", PATH + "?wait=20").status == 204
    waiting = web.head_of("DELETE", PATH + "?wait=600000")
    with web.connect() as gone:
        gone.sendall(waiting)
        wait_for_status(web, "IPPROCS(1)")
    wait_for_status(web, "IPPROCS(0)")
    with web.connect() as patient:
        patient.sendall(waiting)
        wait_for_status(web, "IPPROCS(1)")
        web.put(QUEUE, "at last", PERSISTENT)
        assert read_reply(patient).body == b"at last"
        patient.sendall(waiting)
        wait_for_status(web, "IPPROCS(1)")
        web.qm.stop()
        assert read_reply(patient).problem == (503, "MQWB0004E", 2162)
    web.qm.start()
    assert web.qm.depth(QUEUE) == 0


@pytest.mark.parametrize("ending", ["peer", "crash"])
def test_a_message_whose_response_is_not_sent_stays(web, ending):
    # It is longer than the kernel will hold for a peer that does not read.
    text = "x" * 20_000_000
    web.qm.mqsc(f"ALTER QMGR MAXMSGL({len(text)})\nALTER QLOCAL({QUEUE}) MAXMSGL({len(text)})")
    assert web.put(QUEUE, text, PERSISTENT).status == 201
    with web.connect() as deaf:
        deaf.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        deaf.sendall(web.head_of("DELETE", PATH))
        assert deaf.recv(12) == b"HTTP/1.1 200"
        if ending == "crash":
            web.qm.kill()
            web.qm.start()
    assert web.call("DELETE", PATH + "?wait=60000").body.decode() == text
    wait_for_status(web, "UNCOM(NO)")
    web.qm.kill()
    web.qm.start()
    assert web.qm.depth(QUEUE) == 0
