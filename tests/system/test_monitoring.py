"""Health probes and JSON logs. Metrics are in tests/interop, with Prometheus's own parser."""

import datetime
import json
import socket

from support.ports import reserve_port
from support.segments import Peer
from support.web import Web, basic

PROBES = ("started", "ready", "healthy")


def commands_pass(qm):
    environment = qm.local_env | {"MQ_QMGR_NAME": "QM1"}
    return [qm.run(f"chkmq{each}", env=environment, check=False).returncode == 0 for each in PROBES]


def test_probes_need_no_login_and_follow_the_life_of_a_queue_manager(make_queue_manager):
    web = Web.start(make_queue_manager)
    qm = web.qm

    def statuses():
        return [web.send("GET", f"/health/{probe}").status for probe in PROBES]

    assert statuses() == [200, 200, 200] and commands_pass(qm) == [True, True, True]
    application = Peer(qm.port)
    application.open()
    qm.run("endmqm", "-c", "QM1")
    assert statuses() == [200, 503, 200] and commands_pass(qm) == [True, False, True]
    assert web.put("DEV.QUEUE.1", "late").problem == (503, "MQWB0004E", 2161)
    assert b'ibmmq_qmgr_status{qmgr="QM1"} 3\n' in web.call("GET", "/metrics").body
    application.socket.close()
    assert qm.wait_for_exit() == 0
    assert commands_pass(qm) == [False, False, False]


def test_each_json_entry_is_one_object_whatever_a_client_sends(make_queue_manager):
    web = Web.start(make_queue_manager, "--log-format", "json")
    qm = web.qm
    qm.mqsc("ALTER QMGR CONNAUTH(' ')\nREFRESH SECURITY TYPE(CONNAUTH)")
    forged = '"}\n{"\\\x1b\u2028é'
    assert web.send("GET", "/metrics", headers=basic(forged)).status == 401
    broken = b"ALTER QLOCAL(DEV.QUEUE.1) CUSTOM('\xff\xc3" + b'\xe2"' * 3000 + b"')"
    qm.run("runmqsc", "QM1", input=broken, check=False)
    qm.stop()

    lines = qm.log().splitlines()
    assert all(line.isascii() and len(line) < 4096 for line in lines)
    entries = [json.loads(line) for line in lines]
    for entry in entries:
        assert (entry["type"], entry["ibm_serverName"]) == ("mq_log", "QM1")
        assert entry["host"] == socket.gethostname() and entry["ibm_processId"].isdigit()
        assert datetime.datetime.fromisoformat(entry["ibm_datetime"]).tzinfo == datetime.UTC
    [login] = [entry for entry in entries if entry.get("ibm_messageId") == "AMQ5534E"]
    assert login["loglevel"] == "WARNING"
    assert '"}\\x0A{"\\\\x1B\u2028é' in login["message"]
    [cut] = [entry["message"] for entry in entries if "CUSTOM" in entry["message"]]
    assert '\ufffd"' in cut and cut.endswith("...")
    assert entries[-1]["loglevel"] == "INFO" and "ibm_messageId" not in entries[-1]


def test_the_metrics_port_needs_no_login_and_serves_nothing_else(make_queue_manager):
    port = reserve_port()
    web = Web(make_queue_manager(arguments=["--dev", "--metrics-port", port]), port)
    assert (
        b'ibmmq_queue_depth{qmgr="QM1",queue="DEV.QUEUE.1"} 0' in web.send("GET", "/metrics").body
    )
    assert web.send("POST", "/metrics").status == 405
    assert web.send("GET", "/ibmmq/rest/v3/admin/qmgr").status == 404
