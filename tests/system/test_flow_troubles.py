"""No single message holds a flow up or loses bytes in it, and no outage repeats a web call."""

import base64
import json
import re
import signal
import time
from contextlib import closing
from xml.etree import ElementTree

import pytest
from support.flows import flows_on
from support.mqi import Client
from support.ports import reserve_port
from support.web_flows import ask, back_end

SEGMENT, LAST_SEGMENT = 0x2, 0x4
CONFIRM_ARRIVAL, CONFIRM_DELIVERY = 0x100, 0x800
NOT_TEXT = b"\xff\x00\x01"


def flow_of(*steps, more=""):
    listed = "".join(f"  - {step}\n" for step in steps)
    return f"from: {{queue: IN}}\nerrors: ERRORS\n{more}\nsteps:\n{listed}"


def waiting(step, options, timeout="10min"):
    return f"{step}: {{replies: REPLIES, state: STATE, timeout: {timeout}, {options}}}"


def joined(flows, queue):
    return flows.qm.quoin("get", queue, "--complete", "--wait", 60).rstrip("\n")


@pytest.mark.parametrize(
    ("status", "full", "calls_expected"), [(200, "OUT", 1), (500, "ERRORS", 2)]
)
def test_a_call_is_not_repeated_while_the_flow_is_held_up(flows, app, status, full, calls_expected):
    port = reserve_port()
    url = f"http://127.0.0.1:{port}"
    alarm = f"instances: 3\non_error: [{{call: '{url}/alarm'}}]"

    def answer(call):
        return (
            (status if call.target.startswith("/pay") else 200),
            {"Content-Type": "text/plain"},
            b"paid",
        )

    with back_end(port, answer) as calls:
        runner = flows.run(flow_of(f"call: '{url}/pay?at=${{time}}'", "put: OUT", more=alarm))
        flows.qm.mqsc(f"ALTER QLOCAL({full}) MAXDEPTH(0)")
        app.put("IN", "pay")
        runner.wait_for_log("2053")
        flows.qm.mqsc(f"ALTER QLOCAL({full}) MAXDEPTH(9)")
        assert app.get(full).text == ("paid" if status == 200 else "pay")
        assert [call.target[:4] for call in calls] == ["/pay", "/ala"][:calls_expected]


def test_a_call_is_not_repeated_by_another_instance_when_the_connection_breaks(flows, app):
    port = reserve_port()

    def answer(_call):
        shown = flows.qm.mqsc("DISPLAY CONN(*) WHERE(UOWSTATE EQ ACTIVE)")
        (holder,) = re.findall(r" CONN\((\w+)\)", shown)
        flows.qm.mqsc(f"STOP CONN({holder})")
        time.sleep(0.5)  # For the other instance to call too, if it is going to.
        return 200, {"Content-Type": "text/plain"}, b"paid"

    with back_end(port, answer) as calls:
        flows.run(flow_of(f"call: http://127.0.0.1:{port}/pay", "put: OUT", more="instances: 2"))
        app.put("IN", "pay")
        assert app.get("OUT").text == "paid"
        assert len(calls) == 1


def test_no_new_message_is_taken_after_a_stop(flows, app):
    port = reserve_port()

    def answer(_call):
        runner.send_signal(signal.SIGTERM)
        time.sleep(0.5)  # For the signal to arrive.
        return 200, {"Content-Type": "text/plain"}, b"paid"

    with back_end(port, answer):
        runner = flows.run(flow_of(f"call: http://127.0.0.1:{port}/pay", "put: OUT"))
        app.put("IN", "first")
        app.put("IN", "second")
        assert app.get("OUT").text == "paid"
        assert runner.wait_for_exit() == 0
    assert app.get("IN").text == "second"


@pytest.mark.parametrize(
    "step",
    [
        "map: {$each: {xpath: //a}, $map: '${body}'}",
        "map: {$each: {xpath: //a}, $map: {$each: {xpath: //a}, $map: 1}}",
        waiting("aggregate", "requests: [{queue: PARTS, for_each: {xpath: //a}}]"),
    ],
    ids=["each", "each in each", "for_each"],
)
def test_a_short_message_cannot_be_made_huge(flows, app, step):
    flows.run(flow_of(step, "put: OUT", more="size_limit: 100kB"))
    app.put("IN", "<a>" * 200 + "x" * 50_000 + "</a>" * 200)
    assert "step would make more" in app.get("ERRORS").properties["FlowError"]


def test_too_many_requests_are_refused_before_any_call(flows, app):
    steps = f"steps: [{{call: 'http://127.0.0.1:{reserve_port()}/'}}]"
    requests = f"requests: [{{queue: PARTS, for_each: {{json: ''}}, {steps}}}]"
    flows.run(flow_of(waiting("aggregate", requests), "put: OUT"))
    app.put("IN", json.dumps([0] * 1001))
    assert "1001 requests" in app.get("ERRORS").properties["FlowError"]


@pytest.mark.parametrize(("step", "queue"), [("put: OUT", "OUT"), ("fail: unwanted", "ERRORS")])
def test_a_joined_message_is_cut_again_for_a_narrow_queue(flows, step, queue):
    flows.run(flow_of(step))
    flows.qm.mqsc(f"ALTER QLOCAL(IN) MAXMSGL(1024)\nALTER QLOCAL({queue}) MAXMSGL(1024)")
    flows.qm.quoin("put", "IN", long := "x" * 5000, "--segment")
    assert joined(flows, queue) == long


def test_a_message_longer_than_the_error_and_state_queues_allow(flows, app):
    flows.run(flow_of(waiting("request", "queue: LEDGER", "1ms"), "put: OUT"))
    flows.qm.mqsc("ALTER QLOCAL(ERRORS) MAXMSGL(1024)\nALTER QLOCAL(STATE) MAXMSGL(1024)")
    app.put("IN", long := "x" * 5000)
    assert app.get("LEDGER").text == long
    assert joined(flows, "ERRORS") == long


def test_segments_that_cannot_be_joined_are_set_aside_as_they_are(flows, app):
    flows.run(flow_of("put: OUT"))
    parts = [(b"one", 1208, 0, SEGMENT), (b"two", 500, 3, SEGMENT), (b"end", 500, 6, LAST_SEGMENT)]
    for data, ccsid, offset, flags in parts:
        app.put("IN", data, CodedCharSetId=ccsid, GroupId=b"g" * 24, Offset=offset, MsgFlags=flags)
    app.put("IN", "next")
    assert app.get("OUT").text == "next"
    found = [(each.data, each["CodedCharSetId"], each["Offset"]) for each in app.drain("ERRORS")]
    assert found == [part[:3] for part in parts]
    assert app.drain("IN") == []


def test_a_full_subscriber_fails_the_message(flows, app):
    flows.define_queues("READER", attributes="MAXDEPTH(0)")
    flows.qm.mqsc("DEFINE TOPIC(NEWS) TOPICSTR('news') USEDLQ(NO)")
    flows.qm.mqsc("DEFINE SUB(READER) TOPICSTR('news') DEST(READER)")
    try:
        flows.run(flow_of("publish: news"))
        app.put("IN", "today")
        assert "2502" in app.get("ERRORS").properties["FlowError"]
    finally:
        flows.qm.mqsc("DELETE SUB(READER)\nDELETE TOPIC(NEWS)")


@pytest.mark.parametrize("queue", ["IN", "REPLIES", "STATE"])
def test_a_message_cannot_choose_a_queue_that_the_flow_reads(flows, app, queue):
    flows.run(flow_of("put: '${body}'", waiting("request", "queue: LEDGER"), "put: OUT"))
    app.put("IN", queue)
    assert f"chosen {queue}" in app.get("ERRORS").properties["FlowError"]


def test_a_failed_message_does_not_expire(flows, app):
    flows.run(flow_of("fail: unwanted"))
    app.put("IN", "brief", Expiry=6000)
    failed = app.get("ERRORS")
    assert failed["Expiry"] == -1
    assert 0 < failed.properties["FlowExpiry"] <= 6000


def test_expiry_runs_on_while_a_message_waits(flows, app):
    flows.run(flow_of(waiting("request", "queue: LEDGER"), "put: OUT"))
    app.put("IN", "question", Expiry=6000)
    request = app.get("LEDGER")
    time.sleep(0.7)
    app.answer(request, "answer")
    assert app.get("OUT")["Expiry"] <= 6000 - 6


@pytest.mark.parametrize(("step", "queue"), [("put: OUT", "OUT"), ("fail: unwanted", "ERRORS")])
def test_the_sender_gets_each_confirmation_once(flows, app, step, queue):
    flows.define_queues("BACK")
    flows.run(flow_of(step))
    app.put("IN", "parcel", Report=CONFIRM_ARRIVAL | CONFIRM_DELIVERY, ReplyToQ="BACK")
    assert app.get(queue).text == "parcel"
    assert sorted(report["Feedback"] for report in app.drain("BACK")) == [259, 260]


def test_a_state_is_persistent_if_its_request_is(flows, app):
    lasting = "set: {descriptor: {Persistence: 1}}"
    flows.run(flow_of(lasting, waiting("request", "queue: LEDGER"), "put: OUT"))
    app.put("IN", "question", Persistence=0)
    assert app.get("LEDGER")["Persistence"] == 1
    assert [state["Persistence"] for state in app.browse("STATE")] == [1]


@pytest.mark.parametrize("language", ["xml", "json"])
def test_an_aggregation_keeps_every_byte_of_a_reply(flows, app, language):
    flows.run(flow_of(waiting("aggregate", f"combine: {language}, requests: [SCAN]"), "put: OUT"))
    app.put("IN", "question")
    app.answer(app.get("SCAN"), NOT_TEXT, Format="")
    combined = app.get("OUT").text
    if language == "json":
        encoded = json.loads(combined)["replies"]["SCAN"]["base64"]
    else:
        encoded = ElementTree.fromstring(combined).find("reply[@encoding='base64']").text
    assert base64.b64decode(encoded) == NOT_TEXT


@pytest.mark.parametrize(
    "step", ["body: {xml: '<a>${body}</a>'}", """body: {json: '"${body}"'}""", "map: '${body}'"]
)
def test_a_template_fails_rather_than_lose_a_byte(flows, app, step):
    flows.run(flow_of(step, "put: OUT"))
    app.put("IN", NOT_TEXT, Format="")
    assert app.get("ERRORS").data == NOT_TEXT


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_service_serves_the_first_caller_after_its_queue_manager_restarts(qm, tmp_path, ending):
    port = reserve_port()
    with flows_on(qm, tmp_path) as flows:
        flows.run(f"{{from: {{http: {{port: {port}}}}}, steps: [{{put: OUT}}]}}")
        assert ask(port, "before").status == 202
        getattr(qm, ending)()
        qm.start()
        assert ask(port, "after").status == 202
        with closing(Client(qm)) as app:
            assert [message.text for message in app.drain("OUT")] == ["after"]
