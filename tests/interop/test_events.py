"""The events that monitors read."""

import contextlib
import re

import pytest
from support.authority import PASSWORD


@pytest.fixture
def qm(make_queue_manager):
    return make_queue_manager(open_to_all=False)


@pytest.fixture
def events(ibmmq, pcf, c):
    """Takes the events that have come to a queue since the last call."""

    def take(category):
        name = f"SYSTEM.ADMIN.{category}.EVENT"
        # An event is put before a later command can be answered.
        pcf("PING_Q_MGR")
        queue = ibmmq.Queue(pcf.manager, name, c.MQOO_INPUT_AS_Q_DEF | c.MQOO_INQUIRE)
        taken = [pcf.next_from(queue) for _ in range(queue.inquire(c.MQIA_CURRENT_Q_DEPTH))]
        queue.close()
        for event in taken:
            assert (event.descriptor.Format, event["MQCA_Q_MGR_NAME"]) == (b"MQEVENT ", "QM1")
        return taken

    return take


def test_the_start_and_the_end_are_reported(qm, connect, c):
    qm.mqsc("ALTER QLOCAL(SYSTEM.ADMIN.QMGR.EVENT) DEFPSIST(YES)")
    qm.restart()
    qm.run("endmqm", "-w", "QM1")
    assert qm.wait_for_exit() == 0
    qm.start()
    reader = connect(replies="SYSTEM.ADMIN.QMGR.EVENT")
    found = [reader.collect()[0] for _ in range(4)]
    assert [event.reason for event in found] == [c.MQRC_Q_MGR_NOT_ACTIVE, c.MQRC_Q_MGR_ACTIVE] * 2
    qualifiers = [event["MQIACF_REASON_QUALIFIER"] for event in found[::2]]
    assert qualifiers == [c.MQRQ_Q_MGR_STOPPING, c.MQRQ_Q_MGR_QUIESCING]
    qm.mqsc("ALTER QMGR STRSTPEV(DISABLED)")
    qm.restart()
    assert qm.depth("SYSTEM.ADMIN.QMGR.EVENT") == 0


def test_each_refusal_is_reported_only_if_its_attribute_says_so(ibmmq, qm, connect, pcf, events, c):
    qm.quoin("user", "add", "ann", input=PASSWORD)
    qm.mqsc("""
        ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) FAILDLAY(0)
        REFRESH SECURITY TYPE(CONNAUTH)
        SET AUTHREC PROFILE(SYSTEM.ADMIN.COMMAND.QUEUE) OBJTYPE(QUEUE) PRINCIPAL('app') AUTHADD(PUT)
        DEFINE QLOCAL(SHUT) PUT(DISABLED) GET(DISABLED)
        DEFINE QALIAS(ASTRAY) TARGET(ABSENT)""")
    app = connect("DEV.APP.SVRCONN", "DEV.QUEUE.1")

    def log_in(password):
        connect("DEV.APP.SVRCONN", user="ann", password=password)

    def subscribe():
        options = c.MQSO_CREATE | c.MQSO_MANAGED
        ibmmq.Subscription(app.manager).sub(sub_opts=options, topic_string="secret")

    qualifier, user, name = "MQIACF_REASON_QUALIFIER", "MQCACF_USER_IDENTIFIER", "MQCA_Q_NAME"
    cases = {
        "AUTHOREV": [
            (
                lambda: app.manager.put1("SHUT", b""),
                2035,
                {qualifier: 2, user: "app", name: "SHUT"},
            ),
            (lambda: ibmmq.Queue(app.manager, "SHUT", 8), 2035, {"MQIACF_OPEN_OPTIONS": 8}),
            (
                subscribe,
                2035,
                {qualifier: c.MQRQ_SUB_NOT_AUTHORIZED, "MQCA_TOPIC_STRING": "secret"},
            ),
            (lambda: app.attempt("PING_Q_MGR"), 2035, {"MQIACF_COMMAND": c.MQCMD_PING_Q_MGR}),
            (lambda: log_in(PASSWORD), 2035, {qualifier: c.MQRQ_CONN_NOT_AUTHORIZED, user: "ann"}),
            (lambda: log_in("wrong"), 2035, {qualifier: c.MQRQ_CSP_NOT_AUTHORIZED}),
        ],
        "INHIBTEV": [
            (lambda: pcf.manager.put1("SHUT", b""), 2051, {name: "SHUT"}),
            (lambda: ibmmq.Queue(pcf.manager, "SHUT").get(), 2016, {name: "SHUT"}),
        ],
        "LOCALEV": [
            (lambda: pcf.manager.put1("ABSENT", b""), 2085, {name: "ABSENT"}),
            (lambda: ibmmq.Queue(pcf.manager, "ASTRAY", 16), 2082, {"MQCA_BASE_Q_NAME": "ABSENT"}),
        ],
    }
    events("QMGR")
    for enabled in cases:
        qm.mqsc(f"ALTER QMGR {enabled}(ENABLED)")
        for attribute, attempts in cases.items():
            for attempt, reason, fields in attempts:
                with contextlib.suppress(ibmmq.MQMIError):
                    attempt()
                found = [(e.reason, {key: e[key] for key in fields}) for e in events("QMGR")]
                assert found == ([(reason, fields)] if attribute == enabled else [])
        qm.mqsc(f"ALTER QMGR {enabled}(DISABLED)")


def test_depth_events_disable_themselves_and_enable_each_other(ibmmq, qm, pcf, events, c):
    qm.mqsc("DEFINE QLOCAL(Q) MAXDEPTH(10) QDEPTHHI(80) QDEPTHLO(20) QDPHIEV(ENABLED)")
    queue = ibmmq.Queue(pcf.manager, "Q", c.MQOO_OUTPUT | c.MQOO_INPUT_SHARED)
    counts = ["MQIA_HIGH_Q_DEPTH", "MQIA_MSG_ENQ_COUNT", "MQIA_MSG_DEQ_COUNT"]

    def change(by):
        for _ in range(abs(by)):
            with contextlib.suppress(ibmmq.MQMIError):
                queue.put(b"x") if by > 0 else queue.get()
        return [(event.reason, *(event[name] for name in counts)) for event in events("PERFM")]

    def enabled():
        return set(re.findall(r"QDP(\w+)EV\(ENABLED\)", qm.mqsc("DISPLAY QLOCAL(Q)")))

    assert change(11) + change(-10) == [] and enabled() == {"HI", "MAX"}
    pcf("RESET_Q_STATS", MQCA_Q_NAME="Q")
    qm.mqsc("ALTER QMGR PERFMEV(ENABLED)")
    assert change(7) == []
    assert change(1) == [(c.MQRC_Q_DEPTH_HIGH, 8, 8, 0)] and enabled() == {"LO", "MAX"}
    assert change(2) == []
    assert change(2) == [(c.MQRC_Q_FULL, 10, 2, 0)] and enabled() == {"LO"}
    assert change(-7) == []
    assert change(-3) == [(c.MQRC_Q_DEPTH_LOW, 10, 0, 8)] and enabled() == {"HI", "MAX"}
    assert change(8) == [(c.MQRC_Q_DEPTH_HIGH, 8, 8, 2)]
    qm.restart()
    assert enabled() == {"LO", "MAX"}


def test_blocked_and_stopped_channels_are_reported(ibmmq, qm, connect, events, c):
    def visit():
        with contextlib.suppress(ibmmq.MQMIError):
            connect("DEV.APP.SVRCONN", "")
        return [(event.reason, event["MQIACF_REASON_QUALIFIER"]) for event in events("CHANNEL")]

    for rule, qualifier in [
        ("'*') TYPE(BLOCKADDR) ADDRLIST('127.*')", c.MQRQ_CHANNEL_BLOCKED_ADDRESS),
        ("DEV.APP.SVRCONN) TYPE(BLOCKUSER) USERLIST('app')", c.MQRQ_CHANNEL_BLOCKED_USERID),
        (
            "DEV.APP.SVRCONN) TYPE(ADDRESSMAP) ADDRESS('127.*') USERSRC(NOACCESS)",
            c.MQRQ_CHANNEL_BLOCKED_NOACCESS,
        ),
    ]:
        for setting, warns, expected in [
            ("DISABLED", "NO", []),
            ("EXCEPTION", "NO", [(c.MQRC_CHANNEL_BLOCKED, qualifier)]),
            ("EXCEPTION", "YES", []),
            ("ENABLED", "YES", [(c.MQRC_CHANNEL_BLOCKED_WARNING, qualifier)]),
        ]:
            qm.mqsc(
                f"ALTER QMGR CHLEV({setting})\nSET CHLAUTH({rule} WARN({warns}) ACTION(REPLACE)"
            )
            assert visit() == expected, (rule, setting)
        qm.mqsc(f"SET CHLAUTH({rule.partition(' USERSRC')[0]} ACTION(REMOVE)")
    qm.mqsc("STOP CHANNEL(DEV.APP.SVRCONN)")
    [event] = events("CHANNEL")
    assert (event.reason, event["MQCACH_CHANNEL_NAME"]) == (2279, "DEV.APP.SVRCONN")


def test_an_event_that_its_queue_refuses_is_lost_and_the_log_says_so_once(ibmmq, qm, pcf):
    qm.mqsc("ALTER QMGR LOCALEV(ENABLED)\nALTER QLOCAL(SYSTEM.ADMIN.QMGR.EVENT) MAXDEPTH(0)")
    for _ in range(3):
        with pytest.raises(ibmmq.MQMIError, match="2085"):
            pcf.manager.put1("ABSENT", b"")
    assert qm.depth("DEV.DEAD.LETTER.QUEUE") == 0
    assert qm.log().count("Events are being discarded") == 1
