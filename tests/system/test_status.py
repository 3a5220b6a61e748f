"""The status displays, STOP CONN, and STOP and START CHANNEL."""

import re
import shutil
import struct
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest
from support import segments
from support.displays import has, message_ids, records
from support.installation import SOURCE_ROOT
from support.patient import held
from support.tls import CHANNEL, Site, cast_in
from support.waiting import wait_until

QUEUE = "DEV.QUEUE.1"
APP = "DEV.APP.SVRCONN"


def application(qm, mode, env, queue=QUEUE):
    program = qm.installation.compile(SOURCE_ROOT / "tests/support/patient.c")
    return held([program, qm.name, queue, mode], env)


def one(qm, command):
    [record] = records(qm, command)
    return record


def moment(record, date, clock):
    text = f"{record[date]} {record[clock]}"
    return datetime.strptime(text, "%Y-%m-%d %H.%M.%S").replace(tzinfo=UTC).timestamp()


def wait_for_get(qm):
    command = f"DIS QS({QUEUE}) TYPE(HANDLE) WHERE(HSTATE EQ ACTIVE)"
    return wait_until(lambda: records(qm, command), "a waiting get")[0]


def put_as_client(qm):
    return qm.run("quoin", "put", "DEV.QUEUE.2", "x", env=qm.client_env(), check=False)


def test_a_queue_shows_what_has_happened_on_it(qm):
    assert "QTIME( , )" in qm.mqsc(f"DISPLAY QSTATUS({QUEUE})")
    idle = one(qm, f"DISPLAY QSTATUS({QUEUE})")
    assert " ".join(idle) == (
        "QUEUE TYPE CURDEPTH CURFSIZE CURMAXFS IPPROCS LGETDATE LGETTIME LPUTDATE LPUTTIME "
        "MEDIALOG MONQ MSGAGE OPPROCS QTIME UNCOM"
    )
    has(idle, CURDEPTH="0", LPUTDATE="", LGETTIME="", MSGAGE="0", UNCOM="NO", MONQ="OFF")

    before = time.time()
    qm.quoin("put", QUEUE, "a", "b", "c")
    qm.mqsc("ALTER QMGR MONQ(HIGH)")
    with application(qm, "hold", qm.local_env):
        busy = one(qm, "DIS QS(*) WHERE(UNCOM EQ YES) ALL")
    has(busy, QUEUE=QUEUE, CURDEPTH="2", IPPROCS="1", OPPROCS="0", UNCOM="1", MONQ="HIGH")
    put, got = moment(busy, "LPUTDATE", "LPUTTIME"), moment(busy, "LGETDATE", "LGETTIME")
    assert int(before) <= put <= got <= time.time()
    recent, long_term = map(int, busy["QTIME"].split(","))
    assert 0 < recent == long_term < (time.time() - before) * 1e6


def test_the_age_is_that_of_the_oldest_message_even_after_a_restart(qm):
    def age():
        return int(one(qm, f"DIS QS({QUEUE}) MSGAGE")["MSGAGE"])

    before = time.time()
    qm.quoin("put", QUEUE, "old", "--persistent", "--priority", 1)
    wait_until(lambda: age() >= 2, "the message to age")
    qm.quoin("put", QUEUE, "new", "--persistent", "--priority", 8)
    assert 2 <= age() <= time.time() - before + 1
    qm.restart()
    assert [each["QUEUE"] for each in records(qm, "DIS QS(*) WHERE(MSGAGE GE 1)")] == [QUEUE]
    assert 1 <= age() <= time.time() - before + 1


def test_each_display_has_ibms_id_and_fields(qm):
    for command, (expected, fields) in {
        "DIS QS(DEV.QUEUE.*)": ("AMQ8450I", "QUEUE TYPE CURDEPTH"),
        "DIS QS(DEV*) OPPROCS IPPROCS": ("AMQ8450I", "QUEUE TYPE CURDEPTH IPPROCS OPPROCS"),
        f"DIS QS({QUEUE}) MONITOR": (
            "AMQ8450I",
            "QUEUE TYPE CURDEPTH LGETDATE LGETTIME LPUTDATE LPUTTIME MONQ MSGAGE QTIME",
        ),
        "DIS CONN(*)": ("AMQ8276I", "CONN EXTCONN TYPE"),
        "DIS QMSTATUS": ("AMQ8705I", "QMNAME TYPE STATUS"),
        "DIS QMSTATUS CONNS CURRLOG": ("AMQ8705I", "QMNAME TYPE STATUS CONNS"),
        "DIS PUBSUB ALL": ("AMQ8723I", "QMNAME TYPE STATUS SUBCOUNT TPCOUNT"),
        "DIS APSTATUS('*')": ("AMQ8932I", "APPLNAME CLUSTER COUNT MOVCOUNT BALANCED TYPE"),
    }.items():
        assert message_ids(qm, command) == [expected], command
        assert " ".join(records(qm, command)[0]) == fields

    failures = {
        "DIS QS(MISSING)": "AMQ8147E",
        "DIS QS(SYSTEM.DEFAULT.ALIAS.QUEUE)": "AMQ8147E",
        f"DIS QS({QUEUE}) TYPE(HANDLE)": "AMQ8565E",
        "DIS QS(*) OPENTYPE(INPUT)": "AMQ8405I",
        "DIS QS(*) WHERE(CURDEPTH LK 1)": "AMQ8569E",
        "DIS CHS(*)": "AMQ8420I",
        "DIS CHS(*) WHERE(INDOUBT EQ YES) RQMNAME XQMSGSA": "AMQ8420I",
        "DIS CHS(*) CURRENT SAVED": "AMQ8405I",
        "DIS CONN(0123456789ABCDEF)": "AMQ8461I",
        "DIS QMSTATUS(QM1)": "AMQ8405I",
        "DIS LSSTATUS(*)": "AMQ8147E",
        "DIS SVSTATUS(*)": "AMQ8147E",
        "DIS PUBSUB TYPE(PARENT)": "AMQ8147E",
        "STOP CONN(0123456789ABCDEF)": "AMQ8461I",
        "STOP CONN('')": "AMQ8461I",
        "START CHANNEL(MISSING)": "AMQ8147E",
        "START CHANNEL(SYSTEM.DEF.CLUSSDR)": "AMQ9560E",
        "PING CHANNEL(SYSTEM.DEF.CLUSSDR)": "AMQ8151E",
        "STOP CHANNEL(SYSTEM.DEF.CLUSSDR) STATUS(INACTIVE)": "AMQ9533W",
        f"PING CHANNEL({APP})": "AMQ8151E",
    }
    assert dict(zip(failures, message_ids(qm, *failures), strict=True)) == failures
    assert "to 2147483647.\n" in qm.mqsc("DIS QS(*) WHERE(MSGAGE EQ OLD)", check=False)


def test_the_queue_manager_describes_itself(qm):
    status = one(qm, "DISPLAY QMSTATUS ALL")
    has(status, STATUS="RUNNING", CONNS="1", DATPATH=str(qm.folder), DATFSSZ="SHARED", LOGPRIM="")
    assert int(status["QMFSSZ"]) == shutil.disk_usage(qm.folder).total >> 20
    assert (Path(status["INSTPATH"]) / "bin/runmqsc").exists()
    assert 0 <= time.time() - moment(status, "STARTDA", "STARTTI") < 3600


def test_handles_and_connections_say_who_has_a_queue_open(qm):
    qm.mqsc(f"DEFINE QALIAS(ALIAS) TARGET({QUEUE})")
    qm.quoin("put", QUEUE, "held")
    with (
        application(qm, "hold", qm.local_env, "ALIAS"),
        application(qm, "wait", qm.client_env()),
    ):
        wait_for_get(qm)
        local, client = records(qm, f"DIS QS({QUEUE}) TYPE(HANDLE) OPENTYPE(INPUT)")
        has(local, APPLTAG="patient", INPUT="SHARED", OUTPUT="NO", HSTATE="INACTIVE", CHANNEL="")
        assert Path(f"/proc/{local['PID']}/comm").read_text() == "patient\n"
        has(client, CHANNEL=APP, CONNAME="127.0.0.1", USERID="app", PID=str(qm.pid))
        assert records(qm, "DIS QS(*) TYPE(HANDLE) OPENTYPE(OUTPUT)") == []

        connection, handle = records(qm, "DIS CONN(*) TYPE(ALL) WHERE(OBJNAME EQ ALIAS) ALL")
        has(connection, TYPE="*", PID=local["PID"], UOWSTATE="ACTIVE", URTYPE="QMGR")
        assert moment(connection, "UOWSTDA", "UOWSTTI") <= time.time()
        assert " ".join(handle) == "OBJNAME OBJTYPE ASTATE HSTATE OPENOPTS READA"
        has(handle, OBJTYPE="QUEUE", OPENOPTS="MQOO_INPUT_SHARED")

        named = f"DIS CONN({connection['CONN']}) EXTCONN({connection['EXTCONN']}) TYPE(HANDLE)"
        assert [" ".join(each) for each in records(qm, named)] == [
            "CONN EXTCONN TYPE",
            " ".join(handle),
        ]
        has(one(qm, f"DIS CONN(*) WHERE(CHANNEL EQ {APP}) UOWSTATE"), UOWSTATE="NONE")
        has(one(qm, "DIS APSTATUS('patient')"), COUNT="2", MOVCOUNT="0")


def test_a_subscriber_has_a_handle_on_its_topic(qm):
    with qm.launch_quoin("subscribe", "dev/news") as subscriber:
        try:
            command = "DIS CONN(*) TYPE(HANDLE) WHERE(OBJTYPE EQ TOPIC) ALL"
            connection, handle = wait_until(lambda: records(qm, command), "the subscription")
            status = one(qm, "DIS SBSTATUS(*) WHERE(TOPICSTR EQ 'dev/news') ACTCONN")
        finally:
            subscriber.kill()
    has(handle, TOPICSTR="dev/news", SUBID=status["SUBID"])
    assert status["ACTCONN"] == connection["EXTCONN"] + connection["CONN"]


def test_a_channel_counts_its_bytes_and_calls(qm):
    class Counted(segments.Peer):
        sent = received = 0

        def send(self, data):
            self.sent += len(data)
            super().send(data)

        def read(self, size):
            self.received += size
            return super().read(size)

    peer = Counted(qm.port)
    with peer.socket:
        peer.open()
        peer.open(conversation=2)
        brief = one(qm, f"DIS CHS({APP})")
        status = one(qm, "DIS CHS(DEV*) CONNAME('127.*') ALL")
        assert records(qm, "DIS CHS(*) CONNAME('10.*')") == records(qm, "DIS CHS(*) SAVED") == []
    assert " ".join(brief) == "CHANNEL CHLTYPE CONNAME CURRENT STATUS SUBSTATE"
    has(status, BYTSRCVD=str(peer.sent), BYTSSENT=str(peer.received), BUFSRCVD="6", MSGS="4")
    has(status, STATUS="RUNNING", CURSHCNV="2", MAXSHCNV="10", MCAUSER="app", SECPROT="NONE")
    has(status, LOCLADDR=f"127.0.0.1({qm.port})", HBINT="300")
    assert moment(status, "CHSTADA", "CHSTATI") <= moment(status, "LSTMSGDA", "LSTMSGTI")


def test_a_channel_shows_its_handshake(qm, tmp_path_factory):
    site = Site(qm, cast_in(tmp_path_factory.getbasetemp()))
    with site.held_connection(cipher="TLS_AES_128_GCM_SHA256"):
        status = one(qm, f"DIS CHS('{CHANNEL}') ALL")
    has(status, SECPROT="TLSV13", SSLCIPH="TLS_AES_128_GCM_SHA256", SSLCERTI="CN=Root,O=Acme")
    assert re.match(r"SERIALNUMBER=[0-9A-F:]+,CN=orders,", status["SSLPEER"])


def test_stop_conn_backs_out_and_breaks_the_connection(qm, connection_env):
    qm.quoin("put", QUEUE, "held")
    with application(qm, "hold", connection_env) as release:
        name = one(qm, "DIS CONN(*) WHERE(UOWSTATE EQ ACTIVE)")["CONN"]
        assert message_ids(qm, *[f"STOP CONN({name})"] * 2) == ["AMQ8457I", "AMQ8461I"]
        has(one(qm, f"DIS QS({QUEUE})"), CURDEPTH="1", IPPROCS="0", UNCOM="NO")
        assert release() == 2009


def test_stop_conn_spares_the_other_conversations_of_a_socket(qm):
    def reason_in(answer):
        return struct.unpack_from("<i", answer, 8)[0]

    peer = segments.Peer(qm.port)
    with peer.socket:
        handle = peer.open()
        peer.open(conversation=2)
        peer.send(segments.get_call(handle, segments.WAIT))
        wait_for_get(qm)
        name = records(qm, "DIS CONN(*) TYPE(HANDLE) WHERE(HSTATE EQ ACTIVE)")[0]["CONN"]
        qm.mqsc(f"STOP CONN({name})")
        assert reason_in(peer.ask(b"")) == 2009
        assert reason_in(peer.ask(segments.get_call(handle, 0))) == 2009
        has(one(qm, f"DIS QS({QUEUE})"), IPPROCS="1")
        has(one(qm, f"DIS CHS({APP}) CURSHCNV"), STATUS="RUNNING", CURSHCNV="1")


def test_a_stopped_channel_refuses_clients_until_it_is_started(qm):
    stop, start = f"STOP CHANNEL({APP})", f"START CHANNEL({APP})"
    assert message_ids(qm, stop, stop, f"{stop} IGNSTATE(YES)") == [
        *("AMQ8019I", "AMQ9533W", "AMQ8019I")
    ]
    qm.kill()
    qm.start()
    assert "2537" in put_as_client(qm).stderr
    qm.wait_for_log(f"START CHANNEL('{APP}')")
    has(one(qm, "DIS CHS(*)"), CHANNEL=APP, STATUS="STOPPED", CURRENT="")
    has(one(qm, "DIS CHS(*) SAVED"), CHANNEL=APP, SAVED="")
    assert message_ids(qm, start, "DIS CHS(*)") == ["AMQ8018I", "AMQ8420I"]
    assert put_as_client(qm).returncode == 0

    qm.mqsc(f"{stop}\nDELETE CHANNEL({APP})")
    qm.restart()
    assert put_as_client(qm).returncode == 0


def test_a_quiescing_channel_lets_its_applications_finish(qm):
    qm.quoin("put", QUEUE, "held")
    with (
        application(qm, "hold", qm.client_env()) as finish,
        application(qm, "polite", qm.client_env()) as listen,
    ):
        wait_for_get(qm)
        qm.mqsc(f"STOP CHANNEL({APP})")
        assert listen() == 2202
        has(records(qm, "DIS CHS(*) STOPREQ")[0], STATUS="STOPPING", STOPREQ="YES")
        assert finish() == 0
    assert qm.depth(QUEUE) == 0
    wait_until(lambda: records(qm, "DIS CHS(*) WHERE(STATUS EQ STOPPED)"), "the channel to stop")


@pytest.mark.parametrize("which", ["STATUS(INACTIVE)", "CONNAME('127.0.0.1')"])
def test_a_forced_stop_may_leave_the_channel_open(qm, which):
    with application(qm, "wait", qm.client_env()) as release:
        wait_for_get(qm)
        stop = f"STOP CHANNEL({APP}) MODE(FORCE)"
        assert message_ids(qm, f"{stop} CONNAME('127.0.0.2')", f"{stop} {which}") == [
            *("AMQ9533W", "AMQ8019I")
        ]
        assert release() == 2009
    assert put_as_client(qm).returncode == 0
