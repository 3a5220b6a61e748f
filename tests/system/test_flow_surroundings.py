"""Flows among the rest of MQ: other queue managers, segments, expiry and full queues."""

from contextlib import closing

import pytest
from support.flows import flows_on
from support.mqi import Client
from support.network import wait_for_depth

ASKING = """
    from: {queue: IN}
    errors: ERRORS
    backout_limit: 1
    size_limit: 1kB
    steps:
      - request: {queue: LEDGER, replies: REPLIES, state: STATE, timeout: 10min}
      - put: OUT
"""


def test_the_caller_and_the_back_end_may_be_on_another_queue_manager(network, qm, tmp_path):
    far = network.manager("FAR", "DEFINE QLOCAL(LEDGER)\nDEFINE QLOCAL(BACK)")
    for queue in ("IN", "REPLIES"):
        far.mqsc(f"DEFINE QREMOTE({queue}) RNAME({queue}) RQMNAME(QM1)")
    network.link(qm, far)
    network.link(far, qm)
    with flows_on(qm, tmp_path) as flows, closing(Client(far)) as app:
        flows.run("""
            from: {queue: IN}
            errors: ERRORS
            steps:
              - request:
                  {queue: LEDGER, queue_manager: FAR, replies: REPLIES, state: STATE, timeout: 1h}
              - reply
        """)
        sent = app.ask("IN", "balance", "BACK")
        request = app.get("LEDGER")
        assert (request["ReplyToQ"], request["ReplyToQMgr"]) == ("REPLIES", "QM1")
        app.answer(request, "12")
        answer = app.get("BACK")
        assert (answer.text, answer["CorrelId"]) == ("12", sent)


def test_segments_are_joined_and_a_group_stays_one(flows, app):
    file = flows.write("{from: {queue: IN}, errors: ERRORS, steps: [{parse: json}, {put: OUT}]}")
    flows.define(file)
    flows.qm.mqsc("ALTER QLOCAL(IN) MAXMSGL(64)")
    long = str(list(range(100)))
    flows.qm.quoin("put", "IN", long, "--segment")
    assert flows.qm.depth("IN") > 1
    flows.runner(file).start()
    assert app.get("OUT").text == long
    flows.qm.quoin("put", "IN", "[1]", "[2]", "--group")
    assert flows.qm.quoin("get", "OUT", "--groups", "--count", 2, "--wait", 60) == "[1]\n[2]\n"


@pytest.mark.parametrize("queue", ["LEDGER", "STATE", "OUT"])
def test_either_unit_of_work_waits_for_a_full_queue(flows, app, queue):
    runner = flows.run(ASKING)
    flows.qm.mqsc(f"ALTER QLOCAL({queue}) MAXDEPTH(0)")
    app.put("IN", "balance")
    if queue == "OUT":
        app.answer(app.get("LEDGER"), "12")
    runner.wait_for_log("2053")
    flows.qm.mqsc(f"ALTER QLOCAL({queue}) MAXDEPTH(9)")
    if queue != "OUT":
        app.answer(app.get("LEDGER"), "12")
    assert app.get("OUT").text == "12"
    runner.stop()
    assert not any(app.drain(queue) for queue in flows.queues)


def test_a_reply_past_the_limit_fails_with_its_message(flows, app):
    flows.run(ASKING)
    app.put("IN", "balance")
    app.answer(app.get("LEDGER"), "1" * 2000)
    assert app.texts("ERRORS", 2) == ["balance", "1" * 2000]


def test_a_state_outlasts_the_expiry_of_its_message(flows, app):
    flows.run(ASKING.replace("10min", "1500ms, on_timeout: [{log: {queue: LATE}}]"))
    app.put("IN", "balance", Expiry=10)
    assert app.get("LATE").text == "balance"
    wait_for_depth(flows.qm, "STATE", 0)


def test_a_message_that_fails_again_has_only_its_new_cause(flows, app):
    flows.run("""
        flows:
          - {name: first, from: {queue: IN}, errors: AGAIN, steps: [{fail: once}]}
          - {name: second, from: {queue: AGAIN}, errors: ERRORS, steps: [{fail: twice}]}
    """)
    app.put("IN", "hello")
    failed = app.get("ERRORS")
    assert failed.text == "hello"
    assert (failed.properties["FlowName"], failed.properties["FlowError"]) == ("second", "twice")
