"""`request` and `aggregate`, with the test as both the caller and the back ends."""

import json
from xml.etree import ElementTree

import pytest
from support.mqi import REPLY, REQUEST
from support.network import wait_for_depth

NEVER = "10min"


@pytest.fixture(autouse=True)
def callers_queue(flows):
    flows.define_queues("BACK")


def requesting(timeout=NEVER, more=""):
    return f"""
        from: {{queue: IN}}
        errors: ERRORS
        steps:
          - set: {{variable: {{asked: "${{body}}"}}}}
          - body: {{text: "please ${{body}}"}}
          - request: {{queue: LEDGER, replies: REPLIES, state: STATE, timeout: {timeout}, {more}}}
          - body: {{text: "${{variable:asked}}: ${{body}}"}}
          - reply
    """


def aggregating(*requests, timeout=NEVER, more=""):
    legs = ", ".join(requests or ("{name: flight, queue: AIR}", "{name: room, queue: HOTEL}"))
    return f"""
        from: {{queue: IN}}
        errors: ERRORS
        steps:
          - aggregate: {{replies: REPLIES, state: STATE, timeout: {timeout},
                        requests: [{legs}], {more}}}
          - reply
    """


def assert_nothing_is_left(flows, app):
    for queue in ("IN", "STATE", "REPLIES"):
        wait_for_depth(flows.qm, queue, 0)
    assert app.drain("BACK") == app.drain("ERRORS") == []


def canonical(xml):
    return ElementTree.canonicalize(xml)


@pytest.mark.parametrize("copied", ["MsgId", "CorrelId"])
def test_the_callers_address_and_identifiers_are_restored(flows, app, copied):
    flows.run(requesting())
    sent = app.ask("IN", "balance", "BACK", CorrelId=b"c" * 24, Priority=6)
    request = app.get("LEDGER")
    assert (request.text, request["ReplyToQ"]) == ("please balance", "REPLIES")
    assert (request["MsgType"], request["Persistence"]) == (REQUEST, 1)
    assert request["MsgId"] != sent and request["CorrelId"] != b"c" * 24
    app.answer(request, "12", CorrelId=request[copied], properties={"Branch": "north"}, Priority=1)
    answer = app.get("BACK")
    assert (answer.text, answer.properties) == ("balance: 12", {"Branch": "north"})
    assert (answer["MsgType"], answer["CorrelId"], answer["Priority"]) == (REPLY, sent, 6)
    assert_nothing_is_left(flows, app)


def test_callers_with_the_same_identifiers_are_answered_in_any_order(flows, app):
    flows.define_queues("BACK.2")
    flows.run(requesting())
    for text, queue in (("first", "BACK"), ("second", "BACK.2")):
        app.ask("IN", text, queue, MsgId=b"m" * 24)
    first, second = app.get("LEDGER"), app.get("LEDGER")
    app.answer(second, "2".encode("cp500"), CodedCharSetId=500)
    assert app.get("BACK.2").text == "second: 2"
    app.answer(first, "1")
    assert app.get("BACK").text == "first: 1"
    assert_nothing_is_left(flows, app)


def test_on_timeout_has_the_message_as_it_arrived_and_a_late_reply_is_an_error(flows, app):
    flows.run(requesting("50ms", 'on_timeout: [{body: {text: "no ${body}"}}, reply]'))
    sent = app.ask("IN", "balance", "BACK")
    answer = app.get("BACK")
    assert (answer.text, answer["CorrelId"]) == ("no balance", sent)
    app.answer(app.get("LEDGER"), "late")
    assert app.get("ERRORS").text == "late"
    assert_nothing_is_left(flows, app)


def test_without_on_timeout_the_message_fails(flows, app):
    flows.run(requesting("50ms"))
    sent = app.ask("IN", "balance", "BACK")
    failed = app.get("ERRORS")
    assert (failed.text, failed["MsgId"], failed["ReplyToQ"]) == ("balance", sent, "BACK")
    assert failed.properties["FlowStep"] == "request at line 6"
    assert_nothing_is_left(flows, app)


def test_a_reply_that_came_while_the_flow_was_down_counts_however_late(flows, app):
    runner = flows.run(requesting("1s"))
    app.ask("IN", "balance", "BACK")
    request = app.get("LEDGER")
    runner.kill()
    app.answer(request, "12")
    assert app.poll("BACK", seconds=1.1) is None
    runner.start()
    assert app.get("BACK").text == "balance: 12"
    assert_nothing_is_left(flows, app)


def test_second_and_stray_replies_go_to_the_error_queue(flows, app):
    flows.run(aggregating())
    app.ask("IN", "{}", "BACK")
    flight, room = app.get("AIR"), app.get("HOTEL")
    app.put("REPLIES", "no identifier")
    app.put("REPLIES", "unknown", CorrelId=b"x" * 24)
    app.answer(flight, "[410]")
    app.answer(flight, "[999]")
    app.answer(room, "[80]")
    assert json.loads(app.get("BACK").text)["replies"] == {"flight": [410], "room": [80]}
    assert sorted(app.texts("ERRORS", 3)) == ["[999]", "no identifier", "unknown"]
    assert_nothing_is_left(flows, app)


def test_a_message_on_the_state_queue_that_is_no_state_does_no_harm(flows, app):
    file = flows.write(requesting())
    flows.define(file)
    app.put("STATE", "put here by mistake")
    flows.runner(file).start()
    app.ask("IN", "balance", "BACK")
    app.answer(app.get("LEDGER"), "12")
    assert app.get("BACK").text == "balance: 12"
    assert app.get("STATE").text == "put here by mistake"


def test_xml_replies_are_combined_in_the_order_of_the_requests(flows, app):
    own_steps = "steps: [{body: {xml: \"<seat to='${xpath:/trip/@to}'/>\"}}]"
    legs = (f"{{name: flight, queue: AIR, {own_steps}}}", "{name: room, queue: HOTEL}")
    flows.run(aggregating(*legs, more="with_request: true"))
    sent = app.ask("IN", '<trip to="Oslo"/>', "BACK")
    flight, room = app.get("AIR"), app.get("HOTEL")
    assert (canonical(flight.text), room.text) == ('<seat to="Oslo"></seat>', '<trip to="Oslo"/>')
    app.answer(room, "rooms < 1 & none")
    app.answer(flight, '<?xml version="1.0"?><fare xmlns="urn:air">410</fare>')
    answer = app.get("BACK")
    combined = ElementTree.fromstring(answer.data)
    assert (combined.get("complete"), answer["CorrelId"]) == ("true", sent)
    assert [reply.get("name") for reply in combined.findall("reply")] == ["flight", "room"]
    assert combined.findtext("reply[1]/{urn:air}fare") == "410"
    assert combined.findtext("reply[2]") == "rooms < 1 & none"
    assert combined.find("request/trip").get("to") == "Oslo"
    assert_nothing_is_left(flows, app)


@pytest.mark.parametrize(
    ("request_body", "reply", "expected"),
    [
        (
            "<trip/>",
            "<fare>410</fare>",
            '<replies complete="false"><reply name="flight"><fare>410</fare></reply>'
            '<reply name="room" missing="true"/></replies>',
        ),
        (
            "{}",
            '{"fare": 410}',
            {"complete": False, "replies": {"flight": {"fare": 410}, "room": None}},
        ),
    ],
    ids=["xml", "json"],
)
def test_a_timeout_goes_on_with_the_replies_that_have_come(
    flows, app, request_body, reply, expected
):
    runner = flows.run(aggregating(timeout="1s"))
    app.ask("IN", request_body, "BACK")
    app.answer(app.get("AIR"), reply)
    runner.kill()
    runner.start()
    answer = app.get("BACK").text
    if isinstance(expected, dict):
        assert json.loads(answer) == expected
    else:
        assert canonical(answer) == canonical(expected)
    assert_nothing_is_left(flows, app)


def test_an_aggregations_on_timeout_takes_the_place_of_the_remaining_steps(flows, app):
    flows.run(aggregating(timeout="50ms", more="combine: json, on_timeout: [{put: LATE}]"))
    app.ask("IN", "<trip/>", "BACK")
    nothing = {"complete": False, "replies": {"flight": None, "room": None}}
    assert json.loads(app.get("LATE").text) == nothing
    assert_nothing_is_left(flows, app)


def test_for_each_sends_a_request_for_each_item(flows, app):
    flows.run(aggregating("{name: room, queue: HOTEL, for_each: {json: /nights}}"))
    app.ask("IN", '{"nights": [{"day": 1}, {"day": 2}, {"day": 3}]}', "BACK")
    for request in reversed([app.get("HOTEL") for _ in range(3)]):
        app.answer(request, json.dumps({"price": json.loads(request.text)["day"] * 10}))
    rooms = [{"price": 10}, {"price": 20}, {"price": 30}]
    assert json.loads(app.get("BACK").text) == {"complete": True, "replies": {"room": rooms}}

    app.ask("IN", '{"nights": []}', "BACK")
    assert json.loads(app.get("BACK").text) == {"complete": True, "replies": {"room": []}}
    assert_nothing_is_left(flows, app)


def test_for_each_sends_up_to_a_thousand_elements(flows, app):
    flows.run(aggregating("{name: room, queue: HOTEL, for_each: {xpath: /trip/night}}"))
    for count in (1001, 1000):
        nights = "".join(f"<night>{number}</night>" for number in range(count))
        app.ask("IN", f"<trip>{nights}</trip>", "BACK", Persistence=0)
    assert "1000" in app.get("ERRORS").properties["FlowError"].replace(",", "")
    for _ in range(1000):
        request = app.get("HOTEL")
        app.answer(request, request.data)
    nights = ElementTree.fromstring(app.get("BACK").data).findall("reply/night")
    assert [night.text for night in nights] == list(map(str, range(1000)))
    assert app.drain("HOTEL") == []


def test_a_failure_after_the_replies_keeps_the_message_and_the_replies(flows, app):
    flows.run(aggregating().replace("- reply", "- fail: sold out"))
    app.ask("IN", "<trip/>", "BACK")
    app.answer(app.get("AIR"), "<fare/>")
    app.answer(app.get("HOTEL"), "<rate/>")
    failed = [app.get("ERRORS") for _ in range(3)]
    assert sorted(message.text for message in failed) == ["<fare/>", "<rate/>", "<trip/>"]
    assert all("sold out" in message.properties["FlowError"] for message in failed)
    assert_nothing_is_left(flows, app)


def test_one_request_may_follow_another(flows, app):
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        steps:
          - request: {queue: FIRST, replies: REPLIES, state: STATE, timeout: 10min}
          - request: {queue: SECOND, replies: REPLIES.2, state: STATE.2, timeout: 10min}
          - reply
    """)
    sent = app.ask("IN", "0", "BACK")
    for queue in ("FIRST", "SECOND"):
        request = app.get(queue)
        app.answer(request, f"{request.text} {queue}")
    answer = app.get("BACK")
    assert (answer.text, answer["CorrelId"]) == ("0 FIRST SECOND", sent)


def test_a_state_is_finished_by_another_process(flows, app):
    first = flows.run(requesting())
    app.ask("IN", "balance", "BACK")
    request = app.get("LEDGER")
    flows.run(requesting())
    first.kill()
    app.answer(request, "12")
    assert app.get("BACK").text == "balance: 12"


def test_a_deadline_is_kept_by_another_process(flows, app):
    file = flows.write(requesting("1s", "on_timeout: [reply]"))
    first, second = flows.run(file), flows.run(file)
    for number in range(10):
        app.ask("IN", str(number), "BACK")
    app.texts("LEDGER", 10)
    first.kill()
    assert sorted(app.texts("BACK", 10)) == list(map(str, range(10)))
    second.assert_running()


def test_instances_and_processes_share_the_queues(flows, app, chance):
    file = flows.write(aggregating())
    for _ in range(2):
        flows.run(file, "--instances", 3)
    sent = {app.ask("IN", f"[{number}]", "BACK", Persistence=0): number for number in range(200)}
    requests = [app.get(queue) for queue in ("AIR", "HOTEL") for _ in sent]
    chance.shuffle(requests)
    for request in requests:
        app.answer(request, request.data)
    while sent:
        answer = app.get("BACK")
        number = sent.pop(answer["CorrelId"])
        assert json.loads(answer.text)["replies"] == {"flight": [number], "room": [number]}
    assert_nothing_is_left(flows, app)
