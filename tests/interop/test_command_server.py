"""Whose authority a PCF command has, where its replies go, and starting and ending the server."""

import getpass
import re
import struct

import pytest
from support import authority
from support.authority import PASSWORD
from support.commanding import COMMAND_QUEUE

DEAD = "DEV.DEAD.LETTER.QUEUE"
LONG = "twelve_bytes_and_more_than_thirty"
MAY_COMMAND = f"""
SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT, DSP, SETID)
SET AUTHREC PROFILE({COMMAND_QUEUE}) OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(PUT, SETID)
DEFINE QLOCAL(REPLIES)
SET AUTHREC PROFILE(REPLIES) OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(GET, PUT)
"""


@pytest.fixture
def qm(make_queue_manager):
    return make_queue_manager(open_to_all=False)


@pytest.fixture
def as_user(qm, connect):
    qm.mqsc(MAY_COMMAND)

    def log_in(user):
        if user not in qm.quoin("user", "list").split():
            qm.quoin("user", "add", user, input=PASSWORD)
        return connect("DEV.APP.SVRCONN", "REPLIES", user=user, password=PASSWORD)

    return log_in


def clear(commander, options=0, **fields):
    """Sends a command that needs authority on its queue."""
    commander.send(commander.encode("CLEAR_Q", MQCA_Q_NAME="DEV.QUEUE.1"), options, **fields)


def outcome(commander, options=0, **fields):
    clear(commander, options, **fields)
    return commander.collect()[0].reason


def allow(qm, user):
    qm.mqsc(f"SET AUTHREC PROFILE(DEV.QUEUE.1) OBJTYPE(QUEUE) PRINCIPAL('{user}') AUTHADD(CLR)")


def dead_letter(ibmmq, pcf):
    """The reason, the queue that it was for, and the descriptor."""
    data, descriptor = pcf.get(ibmmq.Queue(pcf.manager, DEAD, ibmmq.CMQC.MQOO_INPUT_SHARED))
    reason, queue = struct.unpack_from("i48s", data, 8)
    return reason, queue.decode().strip(), descriptor


@pytest.mark.parametrize("escaped", [False, True], ids=["native", "escape"])
def test_the_table_of_authority_holds(qm, connect, escaped):
    authority.prepare(qm)
    qm.mqsc(MAY_COMMAND.split("\n", 2)[2].replace(", SETID", ""))
    users = {
        user: connect("DEV.APP.SVRCONN", "REPLIES", user=user, password=PASSWORD)
        for user in ("alice", "bob")
    }
    verbs = {"DISPLAY": "INQUIRE", "ALTER": "CHANGE", "CLEAR": "CLEAR"}
    selectors = {"MAXDEPTH": "MQIA_MAX_Q_DEPTH", "MAXHANDS": "MQIA_MAX_HANDLES"}

    def in_pcf(text):
        verb, queue = re.match(r"(\w+) (?:QMGR|QLOCAL\((\S+)\))", text).groups()
        parameters = {selectors[word]: int(n) for word, n in re.findall(r"(\w+)\((\d+)\)", text)}
        if not queue:
            return verbs[verb] + "_Q_MGR", parameters
        kind = {"MQIA_Q_TYPE": 1} if verb == "ALTER" else {}
        return verbs[verb] + "_Q", {"MQCA_Q_NAME": queue} | kind | parameters

    def attempt(case):
        escape = "ESCAPE", {"MQIACF_ESCAPE_TYPE": 1, "MQCACF_ESCAPE_TEXT": case.target}
        command, parameters = escape if escaped else in_pcf(case.target)
        reason = users[case.user].reason(command, **parameters)
        assert reason in (0, 2035), case
        return reason == 0

    authority.check_way(qm, attempt, {"command"})


def test_an_inquiry_refuses_each_object_that_may_not_be_displayed(qm, as_user, c):
    ann = as_user("ann")
    qm.mqsc("SET AUTHREC PROFILE(DEV.QUEUE.2) OBJTYPE(QUEUE) PRINCIPAL('ann') AUTHADD(DSP)")
    replies = ann.attempt("INQUIRE_Q", MQCA_Q_NAME="DEV.QUEUE.*")
    assert [reply.reason for reply in replies] == [0, 2035, 2035, c.MQRCCF_COMMAND_FAILED]
    assert replies[0]["MQCA_Q_NAME"] == "DEV.QUEUE.2"
    assert len(ann("INQUIRE_Q_NAMES", MQCA_Q_NAME="DEV.QUEUE.*")[0]["MQCACF_Q_NAMES"]) == 3
    assert ann.reason("RESET_Q_STATS", MQCA_Q_NAME="DEV.QUEUE.2") == 2035
    assert ann.reason("REFRESH_SECURITY", MQIACF_SECURITY_TYPE=c.MQSECTYPE_SSL) == 2035


def test_a_long_name_is_not_taken_for_the_user_that_it_begins_with(qm, as_user):
    users = [LONG[:12], LONG[:30], LONG]
    commanders = [as_user(user) for user in users]
    for commander in commanders[:-1]:
        commander.replies.close()
    for count, user in enumerate(users, 1):
        allow(qm, user)
        for commander in commanders:
            clear(commander)
        reasons = [commanders[-1].collect()[0].reason for _ in users]
        assert reasons == [0] * count + [2035] * (len(users) - count)


def test_a_client_with_the_name_of_the_servers_account_is_no_administrator(as_user, pcf):
    assert outcome(as_user(getpass.getuser())) == 2035
    assert outcome(pcf) == 0


def test_only_an_administrator_sends_for_another_user_and_then_as_for_a_client(
    qm, as_user, connect, c
):
    def as_named(commander, user):
        return outcome(commander, c.MQPMO_SET_IDENTITY_CONTEXT, UserIdentifier=user.encode())

    ann, administrator = as_user("ann"), connect(replies="REPLIES")
    for user in ("bob", LONG[:12]):
        allow(qm, user)
    assert [as_named(ann, user) for user in ("bob", "mqm", "ann")] == [2035] * 3
    allow(qm, "ann")
    assert as_named(ann, "ann") == 0
    assert outcome(ann, c.MQPMO_NO_CONTEXT) == 2035
    named = ["bob", "carol", LONG[:12], getpass.getuser(), ""]
    assert [as_named(administrator, user) for user in named] == [0, 2035, 2035, 2035, 2035]
    qm.wait_for_log(f"(user 'bob', by PCF, sent by '{getpass.getuser()}') ran MQCMD_CLEAR_Q")


def test_a_command_keeps_its_sender_through_a_restart(ibmmq, qm, as_user, connect, c):
    qm.run("endmqcsv", "QM1")
    users = [LONG[:30], getpass.getuser(), LONG]
    for user in (LONG[:12], LONG[:30], LONG):
        allow(qm, user)
    for commander in [*map(as_user, users), connect(replies="REPLIES")]:
        clear(commander, Persistence=c.MQPER_PERSISTENT)
    qm.kill()
    qm.start()
    reader = connect(replies="REPLIES")
    assert [reader.collect()[0].reason for _ in range(3)] == [0, 2035, 0]
    assert dead_letter(ibmmq, reader)[:2] == (2035, COMMAND_QUEUE)


def test_a_command_that_was_not_put_straight_to_the_queue_is_not_run(ibmmq, qm, pcf, c):
    qm.run("endmqcsv", "QM1")
    clear(pcf)
    commands = ibmmq.Queue(pcf.manager, COMMAND_QUEUE, c.MQOO_INPUT_EXCLUSIVE)
    voucher = pcf.get(commands)[1].AccountingToken
    commands.close()
    qm.run("strmqcsv", "QM1")
    qm.mqsc(f"""
        DEFINE SUB(S) TOPICSTR('commands') DEST({COMMAND_QUEUE})
        DEFINE QALIAS(PUBLISH) TARGTYPE(TOPIC) TARGET(COMMANDS)
        DEFINE TOPIC(COMMANDS) TOPICSTR('commands')
        DEFINE QALIAS(COPIES) TARGET({COMMAND_QUEUE})
        ALTER QLOCAL(DEV.QUEUE.2) STREAMQ(COPIES)""")
    pcf.manager.put1("DEV.QUEUE.1", b"stays")
    forged = {"AccountingToken": voucher, "UserIdentifier": b"mqm"}
    for way, fields, reason in [
        ("PUBLISH", {}, 2035),
        ("DEV.QUEUE.2", {}, 2035),
        (COMMAND_QUEUE, {"MsgType": c.MQMT_REPLY}, c.MQRC_MSG_TYPE_ERROR),
    ]:
        clear(pcf, c.MQPMO_SET_IDENTITY_CONTEXT, to=way, **forged, **fields)
        found, queue, descriptor = dead_letter(ibmmq, pcf)
        assert (found, queue, descriptor.UserIdentifier.strip()) == (reason, COMMAND_QUEUE, b"")
    assert qm.depth("DEV.QUEUE.1") == 1


def test_a_reply_follows_its_request(qm, connect, c):
    pcf = connect(replies="DEV.QUEUE.2")
    pcf("CHANGE_Q_MGR", MQCA_Q_MGR_DESC="Grüße")
    ping = pcf.encode("PING_Q_MGR")
    sent = pcf.send(ping, Expiry=6000, Priority=4, Persistence=1)
    got = pcf.collect()[0].descriptor
    assert (got.CorrelId, got.MsgType, got.Format) == (sent.MsgId, c.MQMT_REPLY, b"MQADMIN ")
    assert (got.Expiry, got.Priority, got.Persistence, got.Report) == (-1, 4, 1, 0)
    assert (got.UserIdentifier, got.PutApplName.strip()) == (sent.UserIdentifier, b"amqpcsea")

    passing = c.MQRO_PASS_MSG_ID | c.MQRO_PASS_CORREL_ID | c.MQRO_PASS_DISCARD_AND_EXPIRY
    sent = pcf.send(ping, Expiry=6000, Report=passing | c.MQRO_DISCARD_MSG, CorrelId=b"c" * 24)
    got = pcf.collect()[0].descriptor
    assert (got.MsgId, got.CorrelId, got.Report) == (sent.MsgId, b"c" * 24, c.MQRO_DISCARD_MSG)
    assert 0 < got.Expiry <= 6000

    header = struct.pack(">9i", 1, 36, 1, c.MQCMD_CHANGE_Q_MGR, 1, 1, 0, 0, 1)
    text = struct.pack(">5i", 4, 24, c.MQCA_Q_MGR_DESC, 0, 4) + "Süße".encode("cp500")
    for data in (header + text, struct.pack(">9i", 1, 36, 1, c.MQCMD_INQUIRE_Q_MGR, 1, 1, 0, 0, 0)):
        pcf.send(data, Encoding=273, CodedCharSetId=500)
        [reply] = pcf.collect()
        assert (reply.descriptor.Encoding, reply.descriptor.CodedCharSetId) == (273, 500)
    assert reply["MQCA_Q_MGR_DESC"] == "Süße" and "DESCR(Süße)" in qm.mqsc("DISPLAY QMGR DESCR")


def test_a_reply_goes_only_where_its_sender_may_put(ibmmq, qm, as_user, pcf, c):
    ann = as_user("ann")
    ping = ann.encode("PING_Q_MGR")
    ann.send(ping, ReplyToQ=b"NONE", Report=c.MQRO_PASS_DISCARD_AND_EXPIRY | c.MQRO_DISCARD_MSG)
    for queue, reason in [("DEV.QUEUE.1", 2035), ("ABSENT", 2085)]:
        sent = ann.send(ping, ReplyToQ=queue.encode())
        found, intended, descriptor = dead_letter(ibmmq, pcf)
        assert (found, intended, descriptor.CorrelId) == (reason, queue, sent.MsgId)
    assert qm.depth("DEV.QUEUE.1") == 0


def test_the_command_server_is_ended_started_and_shown(qm, connect):
    def code(program):
        return qm.run(program, "QM1", check=False).returncode

    assert "Running" in qm.run("dspmqcsv", "QM1").stdout
    assert [code(name) for name in ("strmqcsv", "endmqcsv", "endmqcsv")] == [10, 0, 10]
    qm.mqsc("ALTER QMGR SCMDSERV(MANUAL)")
    qm.restart()
    assert "Stopped" in qm.run("dspmqcsv", "QM1").stdout

    rival = connect(replies=COMMAND_QUEUE)
    assert code("strmqcsv") == 20
    rival.replies.close()
    pcf = connect()
    clear(pcf)
    assert (qm.depth(COMMAND_QUEUE), code("strmqcsv"), pcf.collect()[0].reason) == (1, 0, 0)

    qm.mqsc(f"ALTER QLOCAL({COMMAND_QUEUE}) GET(DISABLED)")
    qm.wait_for_log("The command server has ended")
    assert "CMDSERV(STOPPED)" in qm.mqsc("DISPLAY QMSTATUS CMDSERV")


def test_a_command_by_channel_runs_as_its_user(qm, network, pcf, c):
    far = network.manager(
        "FAR",
        f"""
        DEFINE QLOCAL(DEV.QUEUE.1)
        SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT, DSP)
        SET AUTHREC PROFILE({qm.name}) OBJTYPE(RQMNAME) GROUP('nobody') AUTHADD(PUT)
        SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('mca') AUTHADD(SETALL)
        SET AUTHREC PROFILE({COMMAND_QUEUE}) OBJTYPE(QUEUE) PRINCIPAL('mca') AUTHADD(PUT, SETALL)
        """,
        open_to_all=False,
    )
    allow(far, "ann")
    network.link(qm, far, receiver="MCAUSER('mca')")
    qm.mqsc(f"SET CHLAUTH(FAR.{qm.name}) TYPE(QMGRMAP) QMNAME(FAR) USERSRC(CHANNEL)")
    network.link(far, qm)
    qm.mqsc(f"DEFINE QREMOTE(FAR.COMMANDS) RNAME({COMMAND_QUEUE}) RQMNAME(FAR)")
    reasons = [
        outcome(pcf, c.MQPMO_SET_IDENTITY_CONTEXT, to="FAR.COMMANDS", UserIdentifier=user)
        for user in (b"ann", b"bob", b"mca", b"mqm")
    ]
    assert reasons == [0, 2035, 2035, 0]
