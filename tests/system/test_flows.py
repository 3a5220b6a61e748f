"""Flows that route, set, put and publish, through `quoin flow run`."""

import json
import re
import signal
import struct
from collections import Counter

import pytest
from support.letters import header
from support.mqi import REPLY, REQUEST

PASS_MSG_ID, PASS_CORREL_ID = 0x80, 0x40


def flow(*steps, more=""):
    lines = "".join(f"  - {step}\n" for step in steps)
    return f"from: {{queue: IN}}\nerrors: ERRORS\n{more}\nsteps:\n{lines}"


def test_a_put_keeps_the_message_and_several_make_copies(flows, app):
    flows.run(flow("put: A", "put: B"))
    fields = {"CorrelId": b"c" * 24, "Priority": 6, "ReplyToQ": "BACK", "MsgType": REQUEST}
    properties = {"Region": "EU & <UK>", "Count": 7, "Rate": 1.5, "Urgent": True}
    sent = app.put("IN", "Grüße\r\n", properties, Expiry=36_000, **fields)
    for copy in (app.get("A"), app.get("B")):
        assert (copy.text, copy.properties, copy["MsgId"]) == ("Grüße\r\n", properties, sent)
        assert {name: copy[name] for name in fields} == fields
        assert (copy["Persistence"], copy["Format"]) == (1, "MQSTR")
        assert 30_000 < copy["Expiry"] <= 36_000


def test_one_instance_keeps_the_order_over_tcp(flows, app):
    flows.run(flow("put: OUT"), env=flows.qm.client_env())
    texts = ["", *map(str, range(50)), "x" * 3_000_000]
    for text in texts:
        app.put("IN", text, Persistence=0)
    got = [app.get("OUT") for _ in texts]
    assert [message.text for message in got] == texts
    assert {message["Persistence"] for message in got} == {0}


def test_the_context_is_the_flows_unless_it_is_kept(flows, app):
    flows.run(flow("put: OWN", "put: {queue: KEPT, keep_context: true}"))
    app.put("IN", "hello")
    assert "quoin" in app.get("OWN")["PutApplName"]
    assert "python" in app.get("KEPT")["PutApplName"]


# A condition, a message of which it is true, and those of which it is false.
CONDITIONS = [
    ("{property: Region}", {"properties": {"Region": ""}}, {"properties": {"region": "EU"}}),
    ("{property: Size, equals: 7}", {"properties": {"Size": 7}}, {"properties": {"Size": 70}}),
    ('{xpath: "count(//item) > 1"}', "<a><item/><item/></a>", "<a><item/></a>"),
    ("{xpath: /o:a/@to, equals: EU}", '<a xmlns="urn:o" to="EU"/>', '<a to="EU"/>'),
    ("{json: /region, equals: EU}", '{"region": "EU"}', '{"region": "eu"}', "{}"),
    ("{json: /total, equals: 10}", '{"total": 10.0}', '{"total": 100}'),
    ('{json: /code, equals: "007"}', '{"code": "007"}', '{"code": 7}'),
    ("{json: /a~1b/1, one_of: [EU, UK]}", '{"a/b": [0, "UK"]}', '{"a/b": ["UK", "US"]}'),
    ("{json: /iban, starts_with: DE}", '{"iban": "DE89"}', '{"iban": "ADE"}'),
    ("{json: /note}", '{"note": false}', '{"note": null}', "{}"),
    ("{descriptor: Priority, above: 4}", {"Priority": 5}, {"Priority": 4}),
    ("{json: /n, below: 10}", '{"n": 9.5}', '{"n": 10}', '{"n": "many"}'),
    ("{json: /n, at_least: 2, at_most: 2}", '{"n": 2}', '{"n": 1}', '{"n": 3}'),
    ("{descriptor: ReplyToQ, equals: BACK}", {"ReplyToQ": "BACK"}, {"ReplyToQ": "BACK.2"}),
    (
        "{selector: \"Region = 'EU' AND JMSPriority > 4\"}",
        {"properties": {"Region": "EU"}, "Priority": 5},
        {"properties": {"Region": "EU"}, "Priority": 4},
        {"Priority": 5},
    ),
    ("{all: [{json: /a}, {json: /b}]}", '{"a": 1, "b": 2}', '{"a": 1}'),
    ("{any: [{json: /a}, {json: /b}]}", '{"b": 2}', '{"c": 3}'),
    ("{not: {json: /a}}", "{}", '{"a": 1}'),
]


@pytest.mark.parametrize("case", CONDITIONS, ids=lambda case: case[0])
def test_a_condition_chooses_the_branch(flows, app, case):
    when, true, *false = case
    route = f"route: [{{when: {when}, put: TAKEN}}, {{put: REST}}]"
    flows.run(flow(route, "put: ALL", more='namespaces: {o: "urn:o"}'))
    sent = [
        app.put("IN", given) if isinstance(given, str) else app.put("IN", "text", **given)
        for given in (true, *false)
    ]
    assert {app.get("ALL")["MsgId"] for _ in sent} == set(sent)
    assert [message["MsgId"] for message in app.drain("TAKEN")] == sent[:1]
    assert {message["MsgId"] for message in app.drain("REST")} == set(sent[1:])


def test_the_first_true_branch_wins_and_without_one_the_message_fails(flows, app):
    branches = "{when: {json: /a}, put: A}, {when: {json: /b}, steps: [discard]}"
    flows.run(flow(f"route: [{branches}]"))
    for body in ('{"b": 1}', '{"c": 1}', '{"a": 1, "b": 1}'):
        app.put("IN", body)
    assert app.get("A").text == '{"a": 1, "b": 1}'
    assert [message.text for message in app.drain("ERRORS")] == ['{"c": 1}']


def test_set_changes_the_descriptor_and_properties(flows, app):
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        steps:
          - set: {variable: {id: "${json:/id}"}}
          - set:
              descriptor: {Priority: 7, ReplyToQ: "R.${variable:id}", CorrelId: "${json:/key}"}
              property:
                Text: "${json:/name} costs $${5} in ${property:Region|none}"
                Quoted: "7"
                Whole: 7
                Part: 1.5
                Flag: true
                Count: {type: int64, value: "${json:/count}"}
                Old: ~
          - put: OUT
    """)
    body = json.dumps(
        {"id": 17, "name": "<Tea & ${cake}>", "count": 5_000_000_000, "key": "C0ffee" * 8}
    )
    app.put("IN", body, {"Old": "x", "Kept": "y"})
    got = app.get("OUT")
    assert (got.text, got["Priority"], got["ReplyToQ"]) == (body, 7, "R.17")
    assert got["CorrelId"] == bytes.fromhex("C0FFEE" * 8)
    assert got.properties == {
        **{"Kept": "y", "Text": "<Tea & ${cake}> costs ${5} in none", "Quoted": "7"},
        **{"Whole": 7, "Part": 1.5, "Flag": True, "Count": 5_000_000_000},
    }


def test_a_piece_is_escaped_for_where_it_goes(flows, app):
    flows.run(
        flow(
            """body: {xml: '<a b="${property:Note}">${property:Note}</a>'}""",
            "put: XML",
            """body: {json: '{"note": "${xpath:/a/@b}", "same": "${xpath:/a}"}'}""",
            "put: JSON",
        )
    )
    note = "\"/><b x='1'> & \\ ]]>"
    app.put("IN", "", {"Note": note})
    assert "<b " not in app.get("XML").text
    assert json.loads(app.get("JSON").text) == {"note": note, "same": note}


def test_the_flows_name_and_the_time_are_pieces(flows, app):
    flows.run(flow('body: {text: "${flow} ${time} ${body}"}', "put: OUT", more="name: stamp"))
    app.put("IN", "hello")
    assert re.fullmatch(r"stamp \d{4}-\d\d-\d\dT[\d:.]+Z hello", app.get("OUT").text)


ORDER = '<order town="Zürich"/>'
BIG_ENDIAN = 273


@pytest.mark.parametrize(
    ("data", "fields"),
    [
        (ORDER.encode("cp500"), {"CodedCharSetId": 500, "Encoding": 785}),
        (ORDER.encode("latin-1"), {"CodedCharSetId": 819}),
        (ORDER.encode("utf-16-be"), {"CodedCharSetId": 1200, "Encoding": BIG_ENDIAN}),
        (ORDER.encode("utf-16"), {"CodedCharSetId": 1200}),
        (ORDER.encode("utf-8-sig"), {}),
        (
            b'<?xml version="1.0" encoding="UTF-8"?>' + ORDER.encode("latin-1"),
            {"CodedCharSetId": 819},
        ),
        (ORDER.encode(), {"Format": ""}),
        (ORDER.encode("utf-16"), {"Format": ""}),
        (b'<?xml version="1.0" encoding="ISO-8859-1"?>' + ORDER.encode("latin-1"), {"Format": ""}),
    ],
    ids=[
        "ebcdic",
        "latin",
        "utf16",
        "marked16",
        "marked8",
        "converted",
        "bytes",
        "bytes16",
        "declared",
    ],
)
def test_a_body_in_any_character_set_is_read_and_passed_on_unchanged(flows, app, data, fields):
    flows.run(flow("put: SAME", 'body: {xml: "<to>${xpath:/order/@town}</to>"}', "put: MADE"))
    app.put("IN", data, **fields)
    same, made = app.get("SAME"), app.get("MADE")
    assert same.data == data
    assert {name: same[name] for name in fields} == fields
    assert made.text.endswith("<to>Zürich</to>")
    assert (made["CodedCharSetId"], made["Format"]) == (1208, fields.get("Format", "MQSTR"))


def test_bytes_that_are_no_text_pass_through(flows, app):
    flows.run(flow("set: {property: {Seen: true}}", "put: OUT"))
    app.put("IN", bytes(range(256)), Format="OURS")
    got = app.get("OUT")
    assert (got.data, got["Format"], got.properties) == (bytes(range(256)), "OURS", {"Seen": True})


def test_other_headers_stay_in_front_of_a_new_body(flows, app):
    flows.run(flow("put: SAME", 'body: {text: "${json:/id}"}', "put: MADE"))
    letter = header("ORDERS")
    app.put("IN", letter + b'{"id": 17}', Format="MQDEAD", CodedCharSetId=819)
    same, made = app.get("SAME"), app.get("MADE")
    assert (same.data, same["Format"]) == (letter + b'{"id": 17}', "MQDEAD")
    assert (made.data, made["Format"]) == (letter + b"17", "MQDEAD")


def test_a_header_tells_the_character_set_of_the_new_body(flows, app):
    flows.run(flow('body: {text: "${body}"}', "put: OUT"))
    letter = header("ORDERS")
    about_ebcdic = letter.replace(struct.pack("<i", 1208), struct.pack("<i", 500))
    app.put("IN", about_ebcdic + "Zürich".encode("cp500"), Format="MQDEAD", CodedCharSetId=819)
    assert app.get("OUT").data == letter + "Zürich".encode()


def test_a_reply_has_the_identifiers_that_the_caller_asks_for(flows, app):
    flows.define_queues("BACK")
    own = "{when: {property: Own}, steps: [{reply: {correlate: correlation_id}}]}"
    flows.run(flow(f"route: [{own}, {{steps: [reply]}}]"))
    correl_id = b"c" * 24

    sent = app.ask("IN", "usual", "BACK", CorrelId=correl_id)
    got = app.get("BACK")
    assert (got["MsgType"], got["CorrelId"], got["ReplyToQ"]) == (REPLY, sent, "")
    assert got["MsgId"] != sent

    sent = app.ask("IN", "both", "BACK", CorrelId=correl_id, Report=PASS_MSG_ID | PASS_CORREL_ID)
    got = app.get("BACK")
    assert (got["MsgId"], got["CorrelId"], got["Report"]) == (sent, correl_id, 0)

    app.ask("IN", "own", "BACK", CorrelId=correl_id, properties={"Own": True})
    assert app.get("BACK")["CorrelId"] == correl_id

    app.put("IN", "from nobody")
    assert "ReplyToQ" in app.get("ERRORS").properties["FlowError"]


def test_a_topic_is_heard_while_the_flow_is_down(flows, app):
    runner = flows.run("""
        name: prices
        from: {topic: prices/#, queue: PRICES}
        errors: ERRORS
        steps:
          - body: {text: "${property:MQTopicString} ${body}"}
          - put: OUT
    """)
    flows.qm.quoin("publish", "prices/tea", "3")
    assert app.get("OUT").text == "prices/tea 3"
    runner.stop()
    flows.qm.quoin("publish", "weather", "rain")
    flows.qm.quoin("publish", "prices/cake/lemon", "4")
    runner.start()
    assert app.get("OUT").text == "prices/cake/lemon 4"
    runner.stop()
    flows.qm.mqsc("DELETE SUB('prices')")
    assert app.drain("OUT") == []


def test_a_publication_goes_to_the_topic_that_the_message_chooses(flows, app):
    flows.define_queues("HEARD", "LATE")
    flows.qm.mqsc("DEFINE SUB(HEARD) TOPICSTR('news/eu') DEST(HEARD)")
    flows.run(flow('publish: {topic: "news/${json:/to}", retain: true}'))
    app.put("IN", '{"to": "us"}')
    app.put("IN", '{"to": "eu"}', {"Desk": "sport"})
    got = app.get("HEARD")
    assert (got.text, got.properties["Desk"]) == ('{"to": "eu"}', "sport")
    flows.qm.mqsc("DEFINE SUB(LATE) TOPICSTR('news/us') DEST(LATE)")
    assert app.get("LATE").text == '{"to": "us"}'
    flows.qm.mqsc("DELETE SUB(HEARD)\nDELETE SUB(LATE)")


def test_only_the_flows_that_are_named_run(flows, app):
    file = """
        flows:
          - {name: first, from: {queue: A}, errors: ERRORS, steps: [{put: B}]}
          - {name: second, from: {queue: B}, errors: ERRORS, steps: [{put: C}]}
    """
    flows.run(file, "--flow", "first", "--instances", 3)
    assert "IPPROCS(3)" in flows.qm.mqsc("DISPLAY QSTATUS(A) IPPROCS")
    assert "IPPROCS(0)" in flows.qm.mqsc("DISPLAY QSTATUS(B) IPPROCS")
    app.put("A", "hello")
    assert app.get("B").text == "hello"


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=lambda how: how.name)
def test_a_stop_under_load_finishes_the_messages_in_hand(flows, app, how):
    runner = flows.run(flow("put: OUT", more="instances: 4"))
    runner.stop()
    texts = list(map(str, range(400)))
    for text in texts:
        app.put("IN", text, Persistence=0)
    runner.start()
    first = app.get("OUT")
    runner.stop(how)
    left = app.drain("IN")
    assert not any(message["BackoutCount"] for message in left)
    assert Counter(message.text for message in [first, *left, *app.drain("OUT")]) == Counter(texts)
