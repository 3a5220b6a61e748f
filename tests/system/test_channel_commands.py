"""Administering message channels: commands, status, tools and backups."""

import signal
import socket
import subprocess

import pytest
from support.displays import answers, has, records
from support.network import channel_status, wait_for_depth, wait_for_status
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until
from support.web import Web

ROUTE = "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(B) DEFPSIST(YES)"


@pytest.fixture
def a(network):
    return network.manager("A", ROUTE)


@pytest.fixture
def b(network):
    return network.manager("B", "DEFINE QLOCAL(IN)")


def carry(link, *texts):
    link.source.quoin("put", "OUT", *texts)
    got = link.target.quoin("get", "IN", "-n", len(texts), "-w", int(PATIENCE_SECONDS))
    assert got.split() == list(texts)
    wait_for_depth(link.source, link.target.name, 0)


def leave_in_doubt(link):
    """The receiver never sees the batch."""
    with link.relay.held():
        link.source.quoin("put", "OUT", "doubtful")
        wait_until(lambda: link.status()["INDOUBT"] == "YES", "the batch to be in doubt")
        link.source.mqsc("STOP CHANNEL(A.B) MODE(FORCE)")
        status = link.wait_for("STOPPED")
        link.relay.cut()
    return status


def test_each_command_has_ibms_answer(network, a, b):
    link = network.link(a, b, start=False)
    answers(
        a,
        {
            "DISPLAY CHSTATUS(A.B)": "AMQ8420I",
            "PING CHANNEL(A.B)": "AMQ8020I",
            "PING CHANNEL(A.B) DATALEN(32768)": "AMQ8020I",
            "PING CHANNEL(A.B) DATALEN(32769)": "AMQ8405I",
            "PING CHANNEL(A.B) DATALEN(16)": "AMQ8020I",
            "PING CHANNEL(A.B) DATALEN(15)": "AMQ8405I",
            "STOP CHANNEL(A.B) STATUS(INACTIVE)": "AMQ9533W",
            "STOP CHANNEL(A.B) STATUS(INACTIVE) IGNSTATE(YES)": "AMQ8019I",
            "PURGE CHANNEL(A.B)": "AMQ8151E",
            "START CHANNEL(SYSTEM.DEF.CLUSSDR)": "AMQ9560E",
            "START CHANNEL(A.B)": "AMQ8018I",
        },
    )
    link.wait_for("RUNNING")
    answers(
        a,
        {
            "START CHANNEL(A.B)": "AMQ9514E",
            "START CHANNEL(A.B) IGNSTATE(YES)": "AMQ8018I",
            "PING CHANNEL(A.B)": "AMQ8020I",
            "START CHINIT": "AMQ8024I",
            "RESOLVE CHANNEL(A.B) ACTION(COMMIT)": "AMQ9514E",
            "DELETE CHANNEL(A.B)": "AMQ8148E",
        },
    )
    assert a.log().count("is running") == 1 and link.status()["STATUS"] == "RUNNING"
    answers(
        b,
        {
            "PING CHANNEL(A.B)": "AMQ8151E",
            "RESOLVE CHANNEL(A.B) ACTION(COMMIT)": "AMQ8151E",
            "DELETE CHANNEL(A.B)": "AMQ8148E",
        },
    )
    link.stop()
    a.restart()
    has(link.status(), CHLTYPE="SDR", STATUS="STOPPED", XMITQ="B", MCASTAT="STOPPED")
    answers(a, {"DELETE CHANNEL(A.B)": "AMQ8015I", "DISPLAY CHSTATUS(A.B) SAVED": "AMQ8420I"})


def test_each_type_shows_its_own_fields(network, a, b):
    link = network.link(a, b, sender="BATCHSZ(7) HBINT(11)", receiver="HBINT(13)", relayed=True)
    carry(link, "one", "two", "three")
    wait_until(lambda: link.status()["LSTSEQNO"] == "3", "the last batch to be confirmed")
    sender, receiver = link.status(), channel_status(b, "A.B")
    assert " ".join(sorted(sender.keys() - receiver.keys())) == (
        "LONGRTS NETTIME SHORTRTS XMITQ XQMSGSA XQTIME"
    )
    assert receiver.keys() - sender.keys() == {"MCAUSER"}
    assert not sender.keys() & {"RAPPLTAG", "CURSHCNV", "MAXSHCNV", "LASTERR"}
    for status in (sender, receiver):
        has(status, STATUS="RUNNING", MSGS="3", LSTSEQNO="3", CURSEQNO="3", CURMSGS="0")
        has(status, BATCHSZ="7", HBINT="13", NPMSPEED="FAST", INDOUBT="NO", RPRODUCT="QUON")
    address = f"127.0.0.1({link.relay.port})"
    has(sender, CHLTYPE="SDR", RQMNAME="B", CONNAME=address, SUBSTATE="MQGET", XQMSGSA="0")
    has(sender, BYTSSENT=str(link.relay.bytes_sent), BYTSRCVD=str(link.relay.bytes_answered))
    has(receiver, CHLTYPE="RCVR", RQMNAME="A", CONNAME="127.0.0.1", SUBSTATE="RECEIVE")
    has(receiver, LSTLUWID=sender["LSTLUWID"], BATCHES=sender["BATCHES"])
    assert int(sender["LSTLUWID"], 16) != 0

    [brief] = records(a, "DIS CHS(*) XMITQ(B) CONNAME('127.0.0.1*')")
    assert " ".join(brief) == "CHANNEL CHLTYPE CONNAME CURRENT RQMNAME STATUS SUBSTATE XMITQ"
    assert records(a, "DIS CHS(*) XMITQ(C)") == records(b, "DIS CHS(*) XMITQ(*)") == []
    assert records(b, "DIS CHS(*) WHERE(SHORTRTS GE 0)") == []

    a.mqsc("STOP CHANNEL(A.B) STATUS(INACTIVE)")
    wait_until(lambda: not channel_status(b, "A.B"), "the receiver to end")
    b.restart()
    [saved] = records(b, "DIS CHS(*) SAVED ALL")
    assert " ".join(saved) == (
        "CHANNEL CHLTYPE CONNAME CURLUWID CURMSGS SAVED CURSEQNO INDOUBT LSTLUWID LSTSEQNO "
        "RQMNAME STATUS"
    )
    has(saved, RQMNAME="A", LSTSEQNO="3", LSTLUWID=sender["LSTLUWID"], STATUS="INACTIVE")


def test_stop_can_choose_among_a_receivers_partners(network, a, b):
    network.link(a, b, sender="SHORTTMR(999)")
    answers(
        b,
        {
            "STOP CHANNEL(A.B) QMNAME(C)": "AMQ9533W",
            "STOP CHANNEL(A.B) CONNAME('127.0.0.2')": "AMQ9533W",
            "STOP CHANNEL(A.B) QMNAME(A) CONNAME('127.0.0.1') MODE(FORCE)": "AMQ8019I",
        },
    )
    wait_for_status(a, "A.B", "RETRYING")
    assert channel_status(b, "A.B").get("STATUS", "INACTIVE") == "INACTIVE"


def test_a_reset_is_pending_until_the_channel_next_runs(network, a, b):
    def pending():
        return records(a, "DISPLAY CHANNEL(A.B) RESETSEQ")[0]["RESETSEQ"]

    link = network.link(a, b, start=False)
    answers(b, {"RESET CHANNEL(A.B) SEQNUM(9)": "AMQ8023I"})
    a.mqsc("START CHANNEL(A.B)")
    assert link.wait_for("RETRYING")["LASTERR"].startswith("AMQ9526E")
    link.stop()
    answers(a, {"RESET CHANNEL(A.B) SEQNUM(500)": "AMQ8023I"})
    a.restart()
    assert pending() == "500"
    link.start()
    carry(link, "one")
    assert (pending(), channel_status(b, "A.B")["LSTSEQNO"]) == ("NO", "500")
    assert "LASTERR" not in link.status()


@pytest.mark.parametrize(("action", "left"), [("COMMIT", 0), ("BACKOUT", 1)])
def test_a_batch_in_doubt_is_shown_and_can_be_resolved(network, a, b, action, left):
    link = network.link(a, b, relayed=True)
    status = leave_in_doubt(link)
    has(status, INDOUBT="YES", CURMSGS="1", CURSEQNO="1", LSTSEQNO="0")
    [saved] = records(a, "DIS CHS(*) SAVED WHERE(INDOUBT EQ YES) ALL")
    has(saved, CURLUWID=status["CURLUWID"], CURMSGS="1", XMITQ="B", STATUS="STOPPED")
    resolve = f"RESOLVE CHANNEL(A.B) ACTION({action})"
    answers(a, {"DELETE CHANNEL(A.B)": "AMQ8148E", resolve: "AMQ8025I"})
    assert (link.status()["INDOUBT"], link.backlog()) == ("NO", left)
    assert "not in doubt" in a.mqsc(resolve, check=False)


def test_a_batch_in_doubt_survives_backup_verify_and_salvage(network, a, b, tmp_path):
    link = network.link(a, b, relayed=True)
    doubt = f"channel A.B took from B are in doubt, as batch {leave_in_doubt(link)['CURLUWID']}"
    a.quoin("backup", tmp_path / "backup")
    a.stop()
    report = a.quoin("verify", "--salvage", tmp_path / "salvaged")
    assert doubt in report and "apart:" not in report

    a.data = tmp_path / "salvaged"
    a.start()
    has(link.status(), INDOUBT="YES", CURMSGS="1")
    a.stop()

    a.data = tmp_path / "restored"
    assert doubt in a.quoin("restore", tmp_path / "backup")
    a.start()
    link.start()
    assert b.quoin("get", "IN", "-n", 1, "-w", int(PATIENCE_SECONDS)).split() == ["doubtful"]
    carry(link, "next")
    assert b.depth("IN") == 0


def test_the_addresses_of_a_conname_are_tried_in_turn(network, a, b):
    def ping(conname, local=" "):
        a.mqsc(f"ALTER CHANNEL(A.B) CHLTYPE(SDR) CONNAME('{conname}') LOCLADDR('{local}')")
        return a.mqsc("PING CHANNEL(A.B)", check=False)

    link = network.link(a, b, start=False)
    closed, there = reserve_port(), f"127.0.0.1({b.port})"
    assert "AMQ8020I" in ping(f"127.0.0.1({closed}), ::1({closed}) ,localhost({b.port})")
    failed = ping(f"127.0.0.1({closed}),127.0.0.2({closed})")
    assert "AMQ9202E" in failed
    assert f"1:{closed}: Connection refused; cannot connect to 127.0.0.2:{closed}" in failed
    assert "AMQ9203E" in ping("localhost:1414")
    assert "in LOCLADDR, '(9,1)' is not of the form" in ping(there, "(9,1)")
    assert "LOCLADDR has no IPv4 address" in ping(there, "::1")
    assert "Address already in use" in ping(there, f"127.0.0.1({b.port})")

    assert "AMQ8020I" in ping(there, f"127.0.0.1({b.port},65535)")
    assert "AMQ8020I" in ping(there, f"::1,127.0.0.7({reserve_port()})")
    assert "AMQ8020I" in ping(there, "127.0.0.7")
    link.start()
    assert link.status()["LOCLADDR"].startswith("127.0.0.7(")
    has(channel_status(b, "A.B"), CONNAME="127.0.0.7")


def test_a_channel_runs_over_ipv6(network, a, b):
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError as error:
        pytest.skip(f"needs IPv6 on loopback: {error}")
    port = reserve_port()
    b.mqsc(f"DEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('::1') PORT({port})\nSTART LISTENER(L)")
    carry(network.link(a, b, sender=f"CONNAME('::1({port})')"), "one")
    has(channel_status(b, "A.B"), CONNAME="::1")


def test_a_stop_gives_up_a_call_that_is_not_answered(network, a, b):
    link = network.link(a, b, start=False)
    with socket.create_server(("127.0.0.1", 0), backlog=0) as deaf:
        port = deaf.getsockname()[1]
        with socket.create_connection(("127.0.0.1", port)):  # It fills the backlog.
            before = a.descriptor_count()
            a.mqsc(f"ALTER CHANNEL(A.B) CHLTYPE(SDR) CONNAME('127.0.0.1({port})')")
            a.mqsc("START CHANNEL(A.B)")
            has(link.status(), STATUS="BINDING", SUBSTATE="NETCONNECT")
            link.stop()
            wait_until(lambda: a.descriptor_count() <= before, "the socket to be closed")


def test_the_last_error_is_shown_without_misleading_a_script(network, a, b):
    link = network.link(a, b, start=False)
    b.mqsc("DELETE CHANNEL(A.B)")
    a.mqsc("ALTER CHANNEL(A.B) CHLTYPE(SDR) SHORTTMR(999) SHORTRTY(3)\nSTART CHANNEL(A.B)")
    link.wait_for("RETRYING")
    [brief] = records(a, "DISPLAY CHSTATUS(*)")
    assert brief["LASTERR"].startswith("AMQ9520E")
    assert "DEFINE CHANNEL['A.B'] CHLTYPE[RCVR]" in brief["LASTERR"]
    a.mqsc("STOP CHANNEL(A.B)\nDELETE CHANNEL(A.B)\nDEFINE CHANNEL(A.B) CHLTYPE(RCVR)")
    assert "AMQ8420I" in a.mqsc("DISPLAY CHSTATUS(A.B)", check=False)


def test_a_rule_maps_or_blocks_a_queue_manager_as_explain_says(network, a):
    def explain(partner):
        question = ("--partner", partner, "--channel", "A.B", "--object", "IN", "--for", "put")
        return b.run("quoin", "explain", *question, check=False)

    b = network.manager("B", "DEFINE QLOCAL(IN)", open_to_all=False)
    link = network.link(a, b, start=False)
    assert explain("A").returncode == 0
    b.mqsc("SET CHLAUTH(A.B) TYPE(ADDRESSMAP) ADDRESS(*) USERSRC(NOACCESS)")
    assert "AMQ8020I" not in a.mqsc("PING CHANNEL(A.B)", check=False)
    b.mqsc("SET CHLAUTH(A.B) TYPE(QMGRMAP) QMNAME(A) MCAUSER('mover')")
    unauthorized = explain("A")
    assert unauthorized.returncode == 3 and "as user 'mover'" in unauthorized.stdout
    b.mqsc(
        "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mover') AUTHADD(CONNECT, SETALL)\n"
        "SET AUTHREC PROFILE(IN) OBJTYPE(QUEUE) PRINCIPAL('mover') AUTHADD(PUT, SETALL)"
    )
    assert (explain("A").returncode, explain("C").returncode) == (0, 3)
    link.start()
    carry(link, "one")
    has(channel_status(b, "A.B"), MCAUSER="mover")


def test_an_isolated_queue_manager_neither_calls_nor_answers(network, a, b):
    link = network.link(a, b, relayed=True)
    back = network.link(b, a, start=False)
    a.stop()
    calls = link.relay.connections
    a.arguments = ["--isolated"]
    a.start()
    a.mqsc("START CHANNEL(A.B)\nPING CHANNEL(A.B)\nSTART CHINIT")
    assert a.log().count("Held back") == 3
    assert "AMQ8020I" not in b.mqsc(f"PING CHANNEL({back.name})", check=False)
    has(records(a, "DISPLAY QMSTATUS CHINIT")[0], CHINIT="STOPPED")
    assert (link.status(), link.relay.connections) == ({}, calls)
    a.arguments = []
    a.restart()
    link.wait_for("RUNNING")


def test_a_script_starts_a_channel_and_an_end_waits_for_it_only_so_long(network, a, b, tmp_path):
    link = network.link(a, b, relayed=True, start=False)
    (tmp_path / "start.mqsc").write_text("PING CHANNEL(A.B)\nSTART CHANNEL(A.B)\n")
    a.arguments = ["--mqsc", tmp_path / "start.mqsc"]
    a.restart()
    assert "2 of 2 commands succeeded" in a.log()
    link.wait_for("RUNNING")
    a.run("endmqm", "-w", "A")
    assert a.wait_for_exit() == 0
    wait_until(lambda: not channel_status(b, "A.B"), "the receiver to end without an error")

    a.start()
    link.wait_for("RUNNING")
    with link.relay.held():
        a.quoin("put", "OUT", "late")
        wait_until(lambda: link.status()["INDOUBT"] == "YES", "the batch to be in doubt")
        a.stop()
        link.relay.cut()
    a.start()
    assert b.quoin("get", "IN", "-n", 1, "-w", int(PATIENCE_SECONDS)).split() == ["late"]


def test_runmqchi_starts_the_initiator_that_schinit_does_not(network, a, b):
    def initiator():
        return records(a, "DISPLAY QMSTATUS CHINIT")[0]["CHINIT"]

    trigger = "TRIGGER INITQ(SYSTEM.CHANNEL.INITQ) TRIGDATA(A.B)"
    link = network.link(a, b, queue=trigger, start=False)
    assert initiator() == "RUNNING"
    a.mqsc("ALTER QMGR SCHINIT(MANUAL)")
    a.restart()
    missing = a.run("runmqchi", "-q", "MISSING", check=False)
    assert (missing.returncode, initiator()) == (20, "STOPPED")
    assert "AMQ9509E" in missing.stderr
    a.run("runmqchi", "-m", "A")
    assert initiator() == "RUNNING"
    carry(link, "one")


def test_runmqchl_lasts_as_long_as_its_channel(network, a, b):
    def run_until(end):
        with a.launch_quoin("runmqchl", "-c", "A.B", stderr=subprocess.PIPE, text=True) as program:
            link.wait_for("RUNNING")
            end(program)
            error = program.communicate(timeout=PATIENCE_SECONDS)[1]
            return program.returncode, error

    link = network.link(a, b, sender="SHORTTMR(999)", start=False)
    assert run_until(lambda _: link.stop()) == (0, "")
    assert run_until(lambda program: program.send_signal(signal.SIGTERM)) == (0, "")
    link.wait_for("INACTIVE")
    code, error = run_until(lambda _: b.kill())
    assert code == 20 and error.startswith("runmqchl: AMQ9209E")
    assert a.run("runmqchl", "-c", "MISSING", check=False).returncode == 20


def test_rest_runs_the_commands_and_gives_metrics(network, make_queue_manager, b):
    def command(verb, **more):
        request = {"type": "runCommandJSON", "command": verb, "qualifier": "channel"}
        return web.action(request | {"name": "QM1.B"} | more).json["commandResponse"][0]

    web = Web.start(make_queue_manager)
    web.qm.mqsc(ROUTE)
    link = network.link(web.qm, b, start=False)
    assert command("ping", parameters={"datalen": 100})["reasonCode"] == 0
    assert command("reset", parameters={"seqnum": 4})["reasonCode"] == 0
    assert [command("start")["reasonCode"] for _ in range(2)] == [0, 4031]
    carry(link, "one", "two")
    status = command("display", qualifier="chstatus", responseParameters=["all"])["parameters"]
    has(status, chltype="SDR", rqmname="B", msgs=2, curseqno=5, lasterr=None)
    metrics = web.call("GET", "/metrics").body.decode().splitlines()
    labels = 'qmgr="QM1",channel="QM1.B"'
    assert {
        f"ibmmq_channel_status{{{labels}}} 3",
        f"ibmmq_channel_cur_inst{{{labels}}} 1",
        f"quoin_channel_in_doubt{{{labels}}} 0",
        f'ibmmq_channel_messages{{{labels},rqmname="B"}} 2',
    } <= set(metrics)
    assert command("stop", parameters={"mode": "force"})["reasonCode"] == 0
    link.wait_for("STOPPED")
    assert f"ibmmq_channel_status{{{labels}}} 6" in web.call("GET", "/metrics").body.decode()
