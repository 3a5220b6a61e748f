"""What a flow does when a message is bad, and when the world around it is."""

import pytest
from support.flows import flows_on
from support.mqi import Client

CAUSE = ("FlowName", "FlowStep", "FlowError")

PARSING = """
    name: orders
    from: {queue: IN}
    errors: ERRORS
    size_limit: 100kB
    steps:
      - put: COPIES
      - route:
          - when: {property: Kind, equals: xml}
            steps: [{parse: xml}]
          - steps: [{parse: json}]
      - put: OUT
"""
COPYING = """
    from: {queue: IN}
    errors: ERRORS
    steps: [{put: COPIES}, {put: OUT}]
"""
LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


def test_a_bad_message_goes_unchanged_to_the_error_queue_and_the_flow_goes_on(flows, app):
    runner = flows.run(PARSING)
    fields = {"CorrelId": b"c" * 24, "Priority": 3, "ReplyToQ": "BACK", "CodedCharSetId": 500}
    broken = "<order>\n<id></order>".encode("cp500")
    sent = app.put("IN", broken, {"Kind": "xml"}, **fields)
    failed = app.get("ERRORS")
    assert (failed.data, failed["MsgId"], failed["Persistence"]) == (broken, sent, 1)
    assert {name: failed[name] for name in fields} == fields
    name, step, cause = map(failed.properties.pop, CAUSE)
    assert (name, step, failed.properties) == ("orders", "parse at line 9", {"Kind": "xml"})
    assert "line 2" in cause
    runner.wait_for_log(cause)

    app.put("IN", "{}")
    assert app.get("OUT").text == "{}"
    assert [copy.text for copy in app.drain("COPIES")] == ["{}"]


@pytest.mark.parametrize(
    ("kind", "within", "beyond", "word"),
    [
        ("json", f'"{"x" * 99_998}"', f'"{"x" * 102_400}"', "limit"),
        ("json", "[" * 256 + "]" * 256, "[" * 257 + "]" * 257, "256"),
        ("xml", "<a>" * 256 + "</a>" * 256, "<a>" * 257 + "</a>" * 257, "256"),
        ("json", "[]", "[" * 90_000, "256"),
        ("xml", "<a/>", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>', "DOCTYPE"),
        ("json", '"é"', b'"\xe9"', "UTF-8"),
        ("xml", "<a/>", "", "not XML"),
    ],
    ids=["size", "json depth", "xml depth", "far too deep", "entities", "not UTF-8", "empty"],
)
def test_a_message_past_a_limit_fails(flows, app, kind, within, beyond, word):
    flows.run(PARSING)
    refused = app.put("IN", beyond, {"Kind": kind})
    app.put("IN", within, {"Kind": kind})
    failed = app.get("ERRORS")
    assert (failed["MsgId"], len(failed.data)) == (refused, len(beyond))
    assert word in failed.properties["FlowError"]
    assert app.get("OUT").text == within


def test_a_message_cannot_read_a_file(flows, app, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("swordfish")
    runner = flows.run("""
        from: {queue: IN}
        errors: OUT
        steps: [{body: {text: "${xpath:/a}"}}, {put: OUT}]
    """)
    app.put("IN", f'<!DOCTYPE a [<!ENTITY e SYSTEM "file://{secret}">]><a>&e;</a>')
    got = app.get("OUT")
    assert "FlowError" in got.properties
    assert "swordfish" not in repr(got) + runner.log()


def test_a_step_cannot_make_a_message_past_the_limit(flows, app):
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        size_limit: 1kB
        steps: [{body: {text: "${body}${body}"}}, {put: OUT}]
    """)
    app.put("IN", "x" * 600)
    failed = app.get("ERRORS")
    assert failed.text == "x" * 600
    assert "limit" in failed.properties["FlowError"]


def test_on_error_runs_as_well(flows, app):
    flows.define_queues("BACK")
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        steps:
          - body: {text: changed}
          - fail: "no stock of ${property:Item}"
        on_error:
          - body: {text: "${error:step}: ${error:cause} (${body})"}
          - reply
    """)
    sent = app.ask("IN", "order", "BACK", properties={"Item": "tea"})
    answer = app.get("BACK")
    assert (answer.text, answer["CorrelId"]) == ("fail at line 5: no stock of tea (order)", sent)
    assert app.get("ERRORS").properties["FlowError"] == "no stock of tea"

    # Now the reply fails too, and the first cause is the one that is kept.
    app.put("IN", "order", {"Item": "cake"})
    assert "no stock of cake" in app.get("ERRORS").properties["FlowError"]


def test_a_message_that_goes_nowhere_or_lacks_a_piece_fails(flows, app):
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        steps:
          - route:
              - {when: {json: /keep}, put: OUT}
              - steps: [{set: {variable: {id: "${json:/id}"}}}]
    """)
    app.put("IN", "{}")
    assert "json:/id" in app.get("ERRORS").properties["FlowError"]
    app.put("IN", '{"id": 1}')
    assert "discard" in app.get("ERRORS").properties["FlowError"]


@pytest.mark.parametrize(
    ("fault", "reason", "cure"),
    [
        ("ALTER QLOCAL(OUT) MAXDEPTH(0)", "2053", "ALTER QLOCAL(OUT) MAXDEPTH(9)"),
        ("ALTER QLOCAL(OUT) PUT(DISABLED)", "2051", "ALTER QLOCAL(OUT) PUT(ENABLED)"),
        ("ALTER QLOCAL(IN) GET(DISABLED)", "2016", "ALTER QLOCAL(IN) GET(ENABLED)"),
    ],
    ids=["full", "put inhibited", "get inhibited"],
)
def test_the_flow_waits_for_a_queue_that_it_names(flows, app, fault, reason, cure):
    # With this limit, a wait that counted as a backout would fail the message.
    runner = flows.run(COPYING + "    backout_limit: 1")
    flows.qm.mqsc(fault)
    app.put("IN", "first")
    app.put("IN", "second")
    runner.wait_for_log(reason)
    assert app.drain("COPIES") == []
    flows.qm.mqsc(cure)
    assert app.texts("OUT", 2) == app.texts("COPIES", 2) == ["first", "second"]
    assert app.drain("COPIES") == app.drain("ERRORS") == []


def test_a_bad_message_waits_for_a_full_error_queue(flows, app):
    runner = flows.run(PARSING)
    flows.qm.mqsc("ALTER QLOCAL(ERRORS) MAXDEPTH(0)")
    app.put("IN", "{")
    runner.wait_for_log("2053")
    flows.qm.mqsc("ALTER QLOCAL(ERRORS) MAXDEPTH(9)")
    assert app.get("ERRORS").text == "{"


def test_a_message_that_a_queue_refuses_fails_and_its_other_puts_are_undone(flows, app):
    flows.run(COPYING)
    flows.qm.mqsc("ALTER QLOCAL(OUT) MAXMSGL(10)")
    app.put("IN", "much too long")
    app.put("IN", "short")
    assert "2030" in app.get("ERRORS").properties["FlowError"]
    assert app.texts("OUT", 1) == app.texts("COPIES", 1) == ["short"]


def test_a_queue_that_the_message_chooses_never_holds_the_flow_up(flows, app):
    flows.define_queues("TO.FULL", attributes="MAXDEPTH(0)")
    flows.define_queues("TO.OPEN")
    flows.run("""
        from: {queue: IN}
        errors: ERRORS
        steps:
          - route:
              - {when: {property: Asks}, steps: [reply]}
              - put: "TO.${body}"
    """)
    for name in ("FULL", "NOWHERE", "X" * 60):
        app.put("IN", name)
    for queue in ("TO.FULL", "GONE"):
        app.ask("IN", "question", queue, properties={"Asks": True})
    app.put("IN", "OPEN")
    assert app.get("TO.OPEN").text == "OPEN"
    causes = [failed.properties["FlowError"] for failed in app.drain("ERRORS")]
    for cause, word in zip(causes, ["2053", "2085", "XXXX", "2053", "2085"], strict=True):
        assert word in cause


def test_a_message_that_has_been_backed_out_too_often_is_set_aside(flows, app):
    file = flows.write(COPYING + "    backout_limit: 3")
    flows.define(file)
    for text, backouts, priority in (("twice", 2, 1), ("thrice", 3, 2)):
        app.put("IN", text, Priority=priority)
        for _ in range(backouts):
            assert app.poll("IN", syncpoint=True).text == text
            app.back_out()
    flows.runner(file).start()
    failed = app.get("ERRORS")
    assert (failed.text, app.get("OUT").text) == ("thrice", "twice")
    assert "3" in failed.properties["FlowError"]


def test_a_flow_does_not_start_without_its_queues(flows):
    flows.define_queues("IN", "ERRORS", "COPIES")
    runner = flows.runner(flows.write(COPYING))
    runner.launch()
    assert runner.wait_for_exit() == 1
    assert "OUT" in runner.log() and "2085" in runner.log() and "Ready" not in runner.log()


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_flow_outlasts_its_queue_manager(qm, tmp_path, ending):
    with flows_on(qm, tmp_path) as flows:
        flows.define_queues("BACK")
        flows.run("""
            from: {queue: IN}
            errors: ERRORS
            instances: 2
            steps:
              - request: {queue: LEDGER, replies: REPLIES, state: STATE, timeout: 10min}
              - reply
        """)
        before = Client(qm)
        sent = before.ask("IN", "question", "BACK")
        request = before.get("LEDGER")
        before.close()
        getattr(qm, ending)()
        qm.start()
        after = Client(qm)
        after.answer(request, "answer")
        answer = after.get("BACK")
        assert (answer.text, answer["CorrelId"]) == ("answer", sent)
        after.ask("IN", "another", "BACK")
        assert after.get("LEDGER").text == "another"
        after.close()
