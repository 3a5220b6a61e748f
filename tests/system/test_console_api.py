"""The paths under /quoin/v1, where a browser's tests do not reach them: authority and limits."""

import json
import re

import pytest
from support import letters
from support.displays import records
from support.waiting import wait_until
from support.web import JSON, Web, basic

QUEUE = "DEV.QUEUE.1"
MESSAGES = f"/quoin/v1/queues/{QUEUE}/messages"


@pytest.fixture
def web(make_queue_manager):
    return Web.start(make_queue_manager, open_to_all=False)


def tokens(web, query=""):
    return [each["token"] for each in web.call("GET", MESSAGES + query).json["messages"]]


def verb(web, name, user="admin", **fields):
    return web.call("POST", f"/quoin/v1/mqi/{name}", json.dumps(fields), JSON, user)


def connect(web, user="admin"):
    return verb(web, "MQCONN", user).json["outputs"]["Hconn"]


def test_the_pages_are_for_anyone_and_all_else_needs_a_login(web):
    for path in ("/", "/console", "/ibmmq/console/"):
        assert web.send("GET", path).headers["Location"] == "/console/index.html"
    page = web.send("GET", "/console/index.html")
    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert web.send("GET", "/console/..%2Fusers").status == 404
    for path in ("/quoin/v1/queues", "/quoin/v1/notices", MESSAGES):
        assert web.send("GET", path).status == 401
    assert (
        web.send("POST", "/quoin/v1/mqi/MQCONN", headers=basic("admin")).problem[1] == "MQWB0100E"
    )


def test_a_message_stays_unless_all_of_a_move_is_allowed(web):
    web.put(QUEUE, "kept")
    [token] = tokens(web)
    move = f"{MESSAGES}/{token}/move?to="
    assert web.call("POST", move + "DEV.QUEUE.2", user="app").problem[2] == 2035
    assert web.call("POST", move + QUEUE).problem[2] == 2057
    assert web.call("POST", move + "Q" * 49).status == 400
    assert web.call("POST", f"{MESSAGES}/{token}/retry").problem[2] == 2141
    for other in ("00", "00" * 16, "FF" * 16):
        assert web.call("DELETE", f"{MESSAGES}/{other}").status == 404
    assert web.call("DELETE", f"{MESSAGES}/xyz").status == 400
    assert tokens(web) == [token]


def test_a_message_is_moved_to_a_topic_only_if_it_has_a_subscriber(web):
    web.qm.mqsc("DEFINE QALIAS(NEWS) TARGET(DEV.BASE.TOPIC) TARGTYPE(TOPIC)")
    web.put(QUEUE, "kept")
    [message] = web.call("GET", MESSAGES).json["messages"]
    move = f"{MESSAGES}/{message['token']}/move?to=NEWS"
    assert web.call("POST", move).problem[2] == 2550
    web.qm.mqsc("DEFINE SUB(READER) TOPICOBJ(DEV.BASE.TOPIC) DEST(DEV.QUEUE.2)")
    assert web.call("POST", move).status == 204
    assert (web.qm.depth(QUEUE), web.qm.depth("DEV.QUEUE.2")) == (0, 1)
    assert re.search(f"has moved message [0-9A-F]{{48}} from {QUEUE} to NEWS", web.qm.log())


def test_a_page_begins_again_if_the_message_before_it_has_gone(web):
    for text in "abc":
        web.put(QUEUE, text)
    first, second, third = tokens(web)
    assert tokens(web, f"?after={first}&limit=1") == [second]
    assert web.call("DELETE", f"{MESSAGES}/{second}").status == 204
    page = web.call("GET", f"{MESSAGES}?after={second}").json
    assert (page["hasRestarted"], [each["token"] for each in page["messages"]]) == (
        True,
        [first, third],
    )


def test_a_long_or_broken_message_is_shown_as_far_as_it_can_be(web):
    for text in ("x" * 524_288, "x" + "é" * 262_144):
        web.put(QUEUE, text)
    letters.load(web.qm, letters.letter(b"too short"), queue=QUEUE)
    whole, cut, broken = (web.call("GET", f"{MESSAGES}/{token}").json for token in tokens(web))
    assert (whole["body"]["isTextCut"], len(whole["body"]["text"])) == (False, 524_288)
    assert (cut["body"]["isTextCut"], cut["body"]["text"]) == (True, "x" + "é" * 262_143)
    assert len(cut["body"]["hex"]) == 2 * 4096
    assert broken["fault"] == "The MQDEAD header has an impossible length"


@pytest.mark.parametrize(("path", "most"), [("/quoin/v1/queues", 1000), (MESSAGES, 200)])
def test_the_size_of_a_page(web, path, most):
    statuses = [web.call("GET", f"{path}?limit={limit}").status for limit in (most, most + 1)]
    assert statuses == [200, 400]


def test_the_latest_200_notices_are_kept(web):
    names = ["".join(chr(65 + int(digit)) for digit in f"{number:03}") for number in range(201)]
    own = connect(web)
    for name in names:
        verb(web, "MQOPEN", Hconn=own, ObjectName=name, Options=16)
    kept = [notice["text"] for notice in web.call("GET", "/quoin/v1/notices").json["notices"]]
    assert (len(kept), names[200] in kept[0], names[1] in kept[-1]) == (200, True, True)


def test_an_exercise_is_its_users_alone_and_keeps_to_its_limits(web):
    own = connect(web)
    assert verb(web, "MQCMIT", "app", Hconn=own).json["reasonCode"] == 2018
    assert (
        verb(
            web,
            "MQOPEN",
            "app",
            Hconn=connect(web, "app"),
            ObjectName="SYSTEM.ADMIN.COMMAND.QUEUE",
            Options=16,
        ).json["reasonCode"]
        == 2035
    )
    for field, most in [("WaitInterval", 30_000), ("BufferLength", 1024 * 1024)]:
        assert [verb(web, "MQGET", Hconn=own, **{field: n}).status for n in (most, most + 1)] == [
            200,
            400,
        ]
    for faulty in ({"Nonsense": 1}, {"MsgId": "F"}, {"ReplyToQ": "Q" * 49}, {"Priority": 2**31}):
        assert verb(web, "MQPUT", Hconn=own, **faulty).status == 400
    later = [connect(web) for _ in range(3)]
    assert verb(web, "MQCMIT", Hconn=own).json["reasonCode"] == 0
    connect(web)
    assert [verb(web, "MQCMIT", Hconn=each).json["reasonCode"] for each in (own, *later)] == [
        0,
        2018,
        0,
        0,
    ]


def test_an_administrator_sees_an_exercise_and_can_stop_it(web):
    web.put(QUEUE, "held")
    own = connect(web)
    queue = verb(web, "MQOPEN", Hconn=own, ObjectName=QUEUE, Options=0x4).json["outputs"]["Hobj"]
    assert verb(web, "MQGET", Hconn=own, Hobj=queue, Options=0x2).json["reasonCode"] == 0
    [handle] = records(web.qm, f"DISPLAY QSTATUS({QUEUE}) TYPE(HANDLE) ALL")
    assert (handle["USERID"], handle["INPUT"]) == ("admin", "EXCL")
    [connection] = records(web.qm, "DISPLAY CONN(*) WHERE(UOWSTATE EQ ACTIVE)")
    web.qm.mqsc(f"STOP CONN({connection['CONN']})")
    assert web.qm.quoin("get", QUEUE) == "held\n"
    assert verb(web, "MQCMIT", Hconn=own).json["reasonCode"] == 2009


def test_an_exercise_can_set_and_subscribe_and_does_not_hold_up_the_end(web):
    own = connect(web)
    queue = verb(web, "MQOPEN", Hconn=own, ObjectName=QUEUE, Options=0x60).json["outputs"]["Hobj"]
    assert (
        verb(web, "MQSET", Hconn=own, Hobj=queue, Selector=2023, CharAttrs="data").json[
            "reasonCode"
        ]
        == 0
    )
    assert verb(web, "MQINQ", Hconn=own, Hobj=queue, Selector=2023).json["outputs"] == {
        "CharAttrs": "data"
    }
    managed = verb(web, "MQSUB", Hconn=own, ObjectString="dev/a", Options=0x22).json["outputs"][
        "Hobj"
    ]
    verb(web, "MQPUT1", Hconn=own, ObjectType=8, ObjectString="dev/a", Buffer="news")
    assert (
        verb(web, "MQGET", Hconn=own, Hobj=managed).json["outputs"]["message"]["body"]["text"]
        == "news"
    )
    web.qm.run("endmqm", "QM1")
    wait_until(lambda: "Stopped queue manager" in web.qm.log(), "the end")
    assert web.qm.wait_for_exit() == 0
