"""PCF's commands and their replies."""

import struct

import pytest


def test_each_type_of_object_is_made_copied_changed_listed_and_deleted(pcf, c):
    types = [
        ("Q", "MQCA_Q_NAME", "MQCA_Q_DESC", {"MQIA_Q_TYPE": c.MQQT_ALIAS}),
        ("CHANNEL", "MQCACH_CHANNEL_NAME", "MQCACH_DESC", {"MQIACH_CHANNEL_TYPE": c.MQCHT_SVRCONN}),
        ("PROCESS", "MQCA_PROCESS_NAME", "MQCA_PROCESS_DESC", {}),
        ("NAMELIST", "MQCA_NAMELIST_NAME", "MQCA_NAMELIST_DESC", {}),
        ("TOPIC", "MQCA_TOPIC_NAME", "MQCA_TOPIC_DESC", {}),
        ("AUTH_INFO", "MQCA_AUTH_INFO_NAME", "MQCA_AUTH_INFO_DESC", {"MQIA_AUTH_INFO_TYPE": 3}),
        ("LISTENER", "MQCACH_LISTENER_NAME", "MQCACH_LISTENER_DESC", {}),
        ("SERVICE", "MQCA_SERVICE_NAME", "MQCA_SERVICE_DESC", {}),
        ("COMM_INFO", "MQCA_COMM_INFO_NAME", "MQCA_COMM_INFO_DESC", {}),
        ("SUBSCRIPTION", "MQCACF_SUB_NAME", "MQCACF_SUB_USER_DATA", {}),
    ]
    for noun, name, text, kind in types:
        short = "SUB" if noun == "SUBSCRIPTION" else noun
        first, second = (
            {"MQCA_TOPIC_STRING": topic} if short in ("TOPIC", "SUB") else {} for topic in "ab"
        )
        first |= {"MQCACF_DESTINATION": "DEV.QUEUE.1"} if short == "SUB" else {}
        pcf(f"CREATE_{noun}", **{name: "X.1", text: "Grüße"}, **kind, **first)
        names = {f"MQCACF_FROM_{short}_NAME": "X.1", f"MQCACF_TO_{short}_NAME": "X.2"}
        pcf(f"COPY_{noun}", **names, **kind, **second)
        pcf(f"CHANGE_{noun}", **{name: "X.1", text: "changed"}, **kind)
        found = pcf(f"INQUIRE_{noun}", **{name: "X.*"})
        assert [(each[name], each[text]) for each in found] == [
            ("X.1", "changed"),
            ("X.2", "Grüße"),
        ]
        pcf(f"DELETE_{noun}", **{name: "X.1"})
        assert [each[name] for each in pcf(f"INQUIRE_{noun}", **{name: "X.*"})] == ["X.2"]
        if noun in ("Q", "CHANNEL", "PROCESS", "NAMELIST", "TOPIC", "AUTH_INFO"):
            listed = "MQCACH_CHANNEL_NAMES" if noun == "CHANNEL" else f"MQCACF_{noun}_NAMES"
            assert pcf(f"INQUIRE_{noun}_NAMES", **{name: "X*"})[0][listed] == ["X.2"]
            assert pcf(f"INQUIRE_{noun}_NAMES", **{name: "Y*"})[0][listed] == []


def test_values_have_ibms_forms(qm, pcf, c):
    kind = {"MQCACH_CHANNEL_NAME": "C", "MQIACH_CHANNEL_TYPE": c.MQCHT_SVRCONN}
    pcf("CREATE_CHANNEL", **kind, MQIACH_HDR_COMPRESSION=[8, -1], MQCACH_SEND_EXIT_NAME=["a", "b"])
    assert "COMPHDR(SYSTEM)" in qm.mqsc("DISPLAY CHANNEL(C)")
    [channel] = pcf("INQUIRE_CHANNEL", MQCACH_CHANNEL_NAME="C")
    assert channel.fields[c.MQCACH_CHANNEL_NAME] == "C".ljust(20)
    assert channel["MQIACH_HDR_COMPRESSION"] == [8, -1]
    assert channel["MQIACH_MSG_COMPRESSION"] == [0] + [-1] * 15
    assert (channel["MQCACH_SEND_EXIT_NAME"], channel["MQCACH_RCV_EXIT_NAME"]) == (["a", "b"], "")
    assert not any(1900 < selector <= 2000 for selector in channel.fields), "Quoin's own"

    made = {"MQCA_TOPIC_STRING": "a/b", "MQCACF_DESTINATION": "DEV.QUEUE.1"}
    pcf("CREATE_SUBSCRIPTION", MQCACF_SUB_NAME="s", MQBACF_DESTINATION_CORREL_ID=b"\xfe!", **made)
    identifier = pcf("INQUIRE_SUB_STATUS", MQCACF_SUB_NAME="s")[0]["MQBACF_SUB_ID"]
    [found] = pcf("INQUIRE_SUBSCRIPTION", MQBACF_SUB_ID=identifier)
    assert found["MQBACF_DESTINATION_CORREL_ID"] == b"\xfe!".ljust(24, b"\0")
    assert found.fields[c.MQCA_TOPIC_STRING] == "a/b"


def test_an_inquiry_gives_what_was_asked_of_what_passes_its_filter(pcf, c):
    def names(**parameters):
        return [each["MQCA_Q_NAME"] for each in pcf("INQUIRE_Q", MQCA_Q_NAME="DEV*", **parameters)]

    pcf.manager.put1("DEV.QUEUE.2", b"x")
    assert names(MQIA_CURRENT_Q_DEPTH=(c.MQCFOP_GREATER, 0)) == ["DEV.QUEUE.2"]
    assert names(MQIA_Q_TYPE=c.MQQT_MODEL) == ["DEV.APP.MODEL.QUEUE"]
    pcf("CHANGE_Q", MQCA_Q_NAME="DEV.QUEUE.3", MQIA_Q_TYPE=c.MQQT_LOCAL, MQCA_Q_DESC="orders")
    assert names(MQCA_Q_DESC=(c.MQCFOP_LIKE, b"ord*")) == ["DEV.QUEUE.3"]
    [queue] = pcf("INQUIRE_Q", MQCA_Q_NAME="DEV.QUEUE.2", MQIACF_Q_ATTRS=[c.MQIA_CURRENT_Q_DEPTH])
    assert queue.fields == {c.MQCA_Q_NAME: "DEV.QUEUE.2".ljust(48), c.MQIA_Q_TYPE: 1, 3: 1}
    pcf("CLEAR_Q", MQCA_Q_NAME="DEV.QUEUE.2")
    [counts] = pcf("RESET_Q_STATS", MQCA_Q_NAME="DEV.QUEUE.2")
    assert (counts["MQIA_MSG_ENQ_COUNT"], counts["MQIA_HIGH_Q_DEPTH"]) == (1, 1)
    [counts] = pcf("RESET_Q_STATS", MQCA_Q_NAME="DEV.QUEUE.2")
    assert (counts["MQIA_MSG_ENQ_COUNT"], counts["MQIA_HIGH_Q_DEPTH"]) == (0, 0)


def test_a_failure_has_its_reason_and_names_the_parameter(qm, pcf, c):
    old = {"MQCA_Q_NAME": "DEV.QUEUE.1"}
    new = {"MQCA_Q_NAME": "NEW", "MQIA_Q_TYPE": c.MQQT_LOCAL}
    depth, text = "MQIA_CURRENT_Q_DEPTH", "MQCA_Q_DESC"
    pcf.manager.put1("DEV.QUEUE.1", b"x")
    for command, parameters, reason, culprit in [
        ("INQUIRE_Q", {"MQCA_Q_NAME": "NO*"}, "MQRC_UNKNOWN_OBJECT_NAME", None),
        ("DELETE_Q", old, "MQRC_Q_NOT_EMPTY", None),
        ("CREATE_Q", new | old, "MQRCCF_OBJECT_ALREADY_EXISTS", None),
        ("CHANGE_Q", old | {"MQIA_Q_TYPE": c.MQQT_ALIAS}, "MQRCCF_OBJECT_WRONG_TYPE", None),
        ("CREATE_Q", new | {"MQCA_Q_NAME": "A B"}, "MQRCCF_OBJECT_NAME_ERROR", None),
        ("CREATE_Q", old, "MQRCCF_PARM_COUNT_TOO_SMALL", "MQIA_Q_TYPE"),
        ("CREATE_Q", new | {"MQIA_Q_TYPE": 99}, "MQRCCF_Q_TYPE_ERROR", "MQIA_Q_TYPE"),
        ("CREATE_Q", new | {"MQIA_USAGE": 7}, "MQRCCF_ATTR_VALUE_ERROR", "MQIA_USAGE"),
        ("CREATE_Q", new | {text: "x" * 65}, "MQRCCF_CFST_STRING_LENGTH_ERR", text),
        ("CREATE_Q", new | {depth: 1}, "MQRCCF_CFIN_PARM_ID_ERROR", depth),
        ("CREATE_Q", new | {"MQIACF_REPLACE": 2}, "MQRCCF_REPLACE_VALUE_ERROR", "MQIACF_REPLACE"),
        ("INQUIRE_Q", old | {depth: (c.MQCFOP_LIKE, 1)}, "MQRCCF_CFIF_OPERATOR_ERROR", depth),
        ("INQUIRE_Q", old | {depth: (2, b"1")}, "MQRCCF_CFSF_PARM_ID_ERROR", depth),
        ("INQUIRE_Q", old | {depth: (2, 1), text: (2, b"")}, "MQRCCF_TOO_MANY_FILTERS", None),
        ("DELETE_CHANNEL", {"MQCACH_CHANNEL_NAME": "NO"}, "MQRCCF_CHANNEL_NOT_FOUND", None),
        (
            "INQUIRE_CHANNEL_STATUS",
            {"MQCACH_CHANNEL_NAME": "*"},
            "MQRCCF_CHL_STATUS_NOT_FOUND",
            None,
        ),
        ("INQUIRE_CF_STRUC", {}, "MQRCCF_CFH_COMMAND_ERROR", None),
        # As a captured IBM queue manager answered it.
        (
            "INQUIRE_CONNECTION",
            {"MQCACH_CHANNEL_NAME": "A"},
            "MQRCCF_CFST_PARM_ID_ERROR",
            "MQCACH_CHANNEL_NAME",
        ),
    ]:
        error, summary = pcf.attempt(command, **parameters)
        assert (error.command, error.reason) == (getattr(c, "MQCMD_" + command), getattr(c, reason))
        assert error.fields == ({c.MQIACF_PARAMETER_ID: getattr(c, culprit)} if culprit else {})
        assert (summary.reason, summary.fields) == (c.MQRCCF_COMMAND_FAILED, {})
    assert "AMQ8147E" in qm.mqsc("DISPLAY QUEUE(NEW)", check=False)


def test_a_message_that_is_no_command_is_answered_too(pcf, c):
    def header(*fields, count=0):
        return struct.pack("9i", *fields, 0, 0, count)

    ping = c.MQCMD_PING_Q_MGR
    name = pcf.encode("INQUIRE_Q", MQCA_Q_NAME="A")[36:]
    for data, fields, reason in [
        (header(1, 36, 1, ping, 1, 1), {"Format": b"MQSTR   "}, c.MQRCCF_MD_FORMAT_ERROR),
        (header(1, 36, 1, ping, 1, 1), {"Encoding": 0}, c.MQRCCF_ENCODING_ERROR),
        (header(2, 36, 1, ping, 1, 1), {}, c.MQRCCF_CFH_TYPE_ERROR),
        (header(1, 40, 1, ping, 1, 1), {}, c.MQRCCF_CFH_LENGTH_ERROR),
        (header(1, 36, 9, ping, 1, 1), {}, c.MQRCCF_CFH_VERSION_ERROR),
        (header(1, 36, 1, ping, 2, 1), {}, c.MQRCCF_CFH_MSG_SEQ_NUMBER_ERR),
        (header(1, 36, 1, ping, 1, 0), {}, c.MQRCCF_CFH_CONTROL_ERROR),
        (header(1, 36, 1, ping, 1, 1, count=1), {}, c.MQRCCF_MSG_LENGTH_ERROR),
        (header(1, 36, 1, 13, 1, 1, count=2) + name * 2, {}, c.MQRCCF_CFST_DUPLICATE_PARM),
        (b"", {}, c.MQRCCF_MSG_LENGTH_ERROR),
    ]:
        pcf.send(data, **fields)
        assert [reply.reason for reply in pcf.collect()] == [reason, c.MQRCCF_COMMAND_FAILED]


def test_statuses_show_a_client_and_it_can_be_stopped(ibmmq, connect, pcf, c):
    client = connect("DEV.APP.SVRCONN", replies="DEV.QUEUE.1")
    [channel] = pcf("INQUIRE_CHANNEL_STATUS", MQCACH_CHANNEL_NAME="DEV*")
    assert channel["MQIACH_CHANNEL_STATUS"] == c.MQCHS_RUNNING
    assert pcf("INQUIRE_Q_STATUS", MQCA_Q_NAME="DEV.QUEUE.1")[0]["MQIA_OPEN_INPUT_COUNT"] == 1
    [user] = pcf("INQUIRE_Q_STATUS", MQCA_Q_NAME="DEV*", MQIACF_Q_STATUS_TYPE=c.MQIACF_Q_HANDLE)
    assert user["MQCACF_USER_IDENTIFIER"] == "app"
    [own] = pcf("INQUIRE_Q_MGR_STATUS")
    assert (own["MQIACF_CONNECTION_COUNT"], own["MQIACF_CMD_SERVER_STATUS"]) == (2, 2)
    assert pcf("INQUIRE_PUBSUB_STATUS")[0]["MQCA_Q_MGR_NAME"] == "QM1"
    assert pcf("INQUIRE_TOPIC_STATUS", MQCA_TOPIC_STRING="dev/")[0]["MQIA_SUB_COUNT"] == 0
    assert pcf("INQUIRE_APPL_STATUS", MQCACF_APPL_NAME="*")[0]["MQIACF_APPL_COUNT"] == 2

    over_tcp = {"MQCACH_CHANNEL_NAME": (c.MQCFOP_LIKE, b"DEV*")}
    [found] = pcf("INQUIRE_CONNECTION", MQBACF_GENERIC_CONNECTION_ID=b"", **over_tcp)
    which = {"MQBACF_CONNECTION_ID": found["MQBACF_CONNECTION_ID"]}
    _, handle = pcf("INQUIRE_CONNECTION", **which, MQIACF_CONN_INFO_TYPE=c.MQIACF_CONN_INFO_ALL)
    assert handle["MQBACF_CONNECTION_ID"] == found["MQBACF_CONNECTION_ID"]
    assert handle["MQIACF_CONN_INFO_TYPE"] == c.MQIACF_CONN_INFO_HANDLE
    assert handle["MQIACF_OPEN_OPTIONS"] == c.MQOO_INPUT_AS_Q_DEF
    pcf("STOP_CONNECTION", **which)
    with pytest.raises(ibmmq.MQMIError, match="2009"):
        client.manager.put1("DEV.QUEUE.1", b"x")


def test_channels_listeners_and_services_start_and_stop(qm, pcf, c):
    channel = {"MQCACH_CHANNEL_NAME": "DEV.APP.SVRCONN"}
    pcf("STOP_CHANNEL", **channel, MQIACF_MODE=c.MQMODE_FORCE)
    assert pcf("INQUIRE_CHANNEL_STATUS", **channel)[0]["MQIACH_CHANNEL_STATUS"] == c.MQCHS_STOPPED
    pcf("START_CHANNEL", **channel)
    assert pcf.reason("STOP_CHANNEL", **channel, MQIACH_CHANNEL_STATUS=0) == 4064

    listener = {"MQCACH_LISTENER_NAME": "L"}
    pcf("CREATE_LISTENER", **listener, MQIACH_PORT=qm.port, MQCACH_IP_ADDRESS="127.0.0.9")
    pcf("START_CHANNEL_LISTENER", **listener)
    assert pcf("INQUIRE_LISTENER_STATUS", **listener)[0]["MQIACH_PORT"] == qm.port
    assert pcf.reason("START_CHANNEL_LISTENER", **listener) == c.MQRCCF_LISTENER_RUNNING
    pcf("STOP_CHANNEL_LISTENER", **listener)
    assert pcf.reason("INQUIRE_LISTENER_STATUS", **listener) == c.MQRCCF_LSTR_STATUS_NOT_FOUND

    pcf("CREATE_SERVICE", MQCA_SERVICE_NAME="S", MQCA_SERVICE_START_COMMAND="/bin/true")
    pcf("START_SERVICE", MQCA_SERVICE_NAME="S")
    assert pcf.reason("STOP_SERVICE", MQCA_SERVICE_NAME="S") == c.MQRCCF_NO_STOP_CMD
    for kind in (c.MQSECTYPE_AUTHSERV, c.MQSECTYPE_CONNAUTH, c.MQSECTYPE_SSL):
        pcf("REFRESH_SECURITY", MQIACF_SECURITY_TYPE=kind)


def test_authority_records_and_channel_rules_are_set_and_shown(qm, pcf, c):
    of_queues = {"MQIACF_OBJECT_TYPE": c.MQOT_Q}
    record = {"MQCACF_AUTH_PROFILE_NAME": "DEV.*.1", **of_queues}
    ann = {"MQCACF_PRINCIPAL_ENTITY_NAMES": ["ann"]}
    pcf("SET_AUTH_REC", **record, **ann, MQIACF_AUTH_ADD_AUTHS=[c.MQAUTH_OUTPUT, c.MQAUTH_INPUT])
    assert "AUTHLIST(GET,PUT)" in qm.mqsc("DISPLAY AUTHREC PRINCIPAL('ann')")
    exactly = {"MQIACF_AUTH_OPTIONS": c.MQAUTHOPT_NAME_EXPLICIT | c.MQAUTHOPT_ENTITY_EXPLICIT}
    [found] = pcf("INQUIRE_AUTH_RECS", **exactly, **record)
    assert (found["MQCACF_ENTITY_NAME"], found["MQIACF_AUTHORIZATION_LIST"]) == ("ann", [9, 11])
    who = {"MQCACF_ENTITY_NAME": "ann", "MQIACF_ENTITY_TYPE": 1}
    [held] = pcf("INQUIRE_ENTITY_AUTH", **who, **of_queues, MQCACF_OBJECT_NAME="DEV.QUEUE.1")
    assert c.MQAUTH_OUTPUT in held["MQIACF_AUTHORIZATION_LIST"]
    assert "MQIACF_INTERFACE_VERSION" in pcf("INQUIRE_AUTH_SERVICE")[0]
    pcf("DELETE_AUTH_REC", **record, **ann)
    assert pcf.reason("INQUIRE_AUTH_RECS", **exactly, **record) == c.MQRCCF_NONE_FOUND

    channel = {"MQCACH_CHANNEL_NAME": "DEV.APP.SVRCONN"}
    rule = {**channel, "MQIACF_CHLAUTH_TYPE": c.MQCAUT_USERMAP, "MQCACH_CLIENT_USER_ID": "ann"}
    pcf("SET_CHLAUTH_REC", **rule, MQCACH_MCA_USER_ID="bob")
    assert pcf.reason("SET_CHLAUTH_REC", **rule, MQCACH_MCA_USER_ID="x") == 3337
    check = {"MQIACH_MATCH": c.MQMATCH_RUNCHECK, "MQCACH_CONNECTION_NAME": "127.0.0.1", **channel}
    for claimed, user in [("ann", "bob"), ("other", "app")]:
        [verdict] = pcf("INQUIRE_CHLAUTH_RECS", **check, MQCACH_CLIENT_USER_ID=claimed)
        assert verdict["MQCACH_MCA_USER_ID"] == user
    pcf("SET_CHLAUTH_REC", **rule, MQIACF_ACTION=c.MQACT_REMOVE)
    assert pcf.reason("INQUIRE_CHLAUTH_RECS", **channel) == c.MQRCCF_CHLAUTH_NOT_FOUND


def test_an_escape_answers_as_runmqsc_does(qm, pcf, c):
    def escape(text):
        return pcf.attempt("ESCAPE", MQIACF_ESCAPE_TYPE=c.MQET_MQSC, MQCACF_ESCAPE_TEXT=text)

    shown = escape("DIS QL(DEV.QUEUE*) MAXDEPTH")
    assert [reply.command for reply in shown] == [c.MQCMD_INQUIRE_Q] * 3
    whole = "".join(reply.fields[c.MQCACF_ESCAPE_TEXT] for reply in shown)
    assert whole.count("AMQ8409I") == 3 and whole in qm.mqsc("DIS QL(DEV.QUEUE*) MAXDEPTH")
    for text, reason, message in [
        ("DEFINE QLOCAL(A)", 0, "AMQ8006I"),
        ("DEFINE QLOCAL(A)", c.MQRCCF_OBJECT_ALREADY_EXISTS, "AMQ8150E"),
        ("DEFINE QLOCAL(A) MAXDEPHT(1)", c.MQRCCF_PARM_SYNTAX_ERROR, "Did you mean MAXDEPTH?"),
    ]:
        reply = escape(text)[0]
        assert reply.reason == reason and message in reply["MQCACF_ESCAPE_TEXT"]


def test_changes_are_logged_without_their_secrets(qm, pcf, c):
    pcf("CHANGE_Q_MGR", MQCA_SSL_KEY_REPO_PASSWORD="hunter2", MQCA_Q_MGR_DESC="one\ntwo")
    pcf("ESCAPE", MQIACF_ESCAPE_TYPE=1, MQCACF_ESCAPE_TEXT="ALTER QMGR KEYRPWD('hunter2')")
    assert pcf("INQUIRE_Q_MGR")[0]["MQCA_SSL_KEY_REPO_PASSWORD"] == "********"
    qm.wait_for_log("by PCF) ran ALTER QMGR KEYRPWD(")
    assert (
        "ran MQCMD_CHANGE_Q_MGR MQCA_SSL_KEY_REPO_PASSWORD(********) MQCA_Q_MGR_DESC(" in qm.log()
    )
    assert "hunter2" not in qm.log() and "INQUIRE" not in qm.log() and "\ntwo" not in qm.log()


def test_a_message_channel_is_driven_and_inquired(qm, network, pcf, c):
    link = network.link(qm, network.manager("B"), sender="SHORTTMR(999)", start=False)
    channel = {"MQCACH_CHANNEL_NAME": link.name}
    pcf("PING_CHANNEL", **channel, MQIACH_DATA_COUNT=1000)
    pcf("RESET_CHANNEL", **channel, MQIACH_MSG_SEQUENCE_NUMBER=8)
    assert pcf("INQUIRE_CHANNEL", **channel)[0]["MQIACH_RESET_REQUESTED"] == 8
    for command, parameter, value, reason in [
        ("PING_CHANNEL", "MQIACH_DATA_COUNT", 15, c.MQRCCF_PING_DATA_COUNT_ERROR),
        ("RESET_CHANNEL", "MQIACH_MSG_SEQUENCE_NUMBER", 0, c.MQRCCF_MSG_SEQ_NUMBER_ERROR),
        ("RESOLVE_CHANNEL", "MQIACH_IN_DOUBT", c.MQIDO_COMMIT, c.MQRCCF_INDOUBT_VALUE_ERROR),
        ("STOP_CHANNEL", "MQIACH_CHANNEL_STATUS", c.MQCHS_INACTIVE, c.MQRCCF_CHANNEL_NOT_ACTIVE),
    ]:
        assert pcf.reason(command, **channel, **{parameter: value}) == reason, command
    assert pcf.reason("START_CHANNEL_INIT", MQCA_INITIATION_Q_NAME="NONE") == c.MQRCCF_MQOPEN_FAILED

    pcf("START_CHANNEL", **channel)
    link.wait_for("RUNNING")
    assert pcf.reason("START_CHANNEL", **channel) == c.MQRCCF_CHANNEL_IN_USE
    [status] = pcf("INQUIRE_CHANNEL_STATUS", MQCACH_CHANNEL_NAME="*", MQCACH_XMIT_Q_NAME="B")
    assert (status["MQIACH_CHANNEL_TYPE"], status["MQCA_REMOTE_Q_MGR_NAME"]) == (
        c.MQCHT_SENDER,
        "B",
    )
    assert (status["MQIACH_CHANNEL_STATUS"], status["MQIACH_LAST_SEQ_NUMBER"]) == (
        c.MQCHS_RUNNING,
        7,
    )
    assert "MQIACH_MAX_SHARING_CONVS" not in status

    link.target.kill()
    link.wait_for("RETRYING")
    last_error = 3990
    assert last_error not in pcf("INQUIRE_CHANNEL_STATUS", **channel)[0].fields
    [named] = pcf("INQUIRE_CHANNEL_STATUS", **channel, MQIACH_CHANNEL_INSTANCE_ATTRS=[last_error])
    assert named.fields[last_error].startswith("AMQ9209E")
    pcf("STOP_CHANNEL", **channel)
    assert pcf.reason("PING_CHANNEL", **channel) == c.MQRCCF_HOST_NOT_AVAILABLE


def test_a_cluster_is_shown_and_tended(qm, pcf, c, cluster):
    cluster.full(qm)
    host = cluster.partial("P1", "DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSTER(SHOP)")
    cluster.settle()
    cluster.share("ORDERS", qm, host)
    shop = {"MQCA_CLUSTER_NAME": "SHOP"}

    def members(*selectors, **choice):
        found = pcf("INQUIRE_CLUSTER_Q_MGR", MQCA_CLUSTER_Q_MGR_NAME="*", **shop, **choice)
        return [tuple(each[name] for name in selectors) for each in found]

    assert members("MQCA_CLUSTER_Q_MGR_NAME", "MQIACF_Q_MGR_DEFINITION_TYPE") == [
        ("P1", c.MQQMDT_AUTO_CLUSTER_SENDER),
        ("QM1", c.MQQMDT_CLUSTER_RECEIVER),
    ]
    assert members("MQCA_XMIT_Q_NAME", MQCACH_CHANNEL_NAME="SHOP.P*") == [
        ("SYSTEM.CLUSTER.TRANSMIT.QUEUE",)
    ]
    full = {"MQIACF_Q_MGR_TYPE": (c.MQCFOP_EQUAL, c.MQQMT_REPOSITORY)}
    pcf("SUSPEND_Q_MGR_CLUSTER", **shop, MQIACF_MODE=c.MQMODE_QUIESCE)
    assert members("MQIACF_SUSPEND", **full) == [(c.MQSUS_YES,)]
    pcf("RESUME_Q_MGR_CLUSTER", **shop)
    assert members("MQIACF_SUSPEND", **full) == [(c.MQSUS_NO,)]

    shared = {"MQCA_Q_NAME": "ORDERS", "MQIA_Q_TYPE": c.MQQT_CLUSTER}
    assert [each["MQCA_CLUSTER_Q_MGR_NAME"] for each in pcf("INQUIRE_Q", **shared)] == ["P1", "QM1"]
    assert pcf("INQUIRE_Q_NAMES", **shared)[0]["MQIACF_Q_TYPES"] == [c.MQQT_CLUSTER] * 2
    assert len(pcf("INQUIRE_Q", MQCA_Q_NAME="ORDERS")) == 1
    assert len(pcf("INQUIRE_Q", MQCA_Q_NAME="ORDERS", MQIACF_CLUSTER_INFO=1)) == 3
    [topic] = pcf("INQUIRE_TOPIC", MQCA_TOPIC_NAME="PRICES", MQIA_TOPIC_TYPE=c.MQTOPT_CLUSTER)
    assert (topic["MQCA_TOPIC_STRING"], topic["MQCA_CLUSTER_Q_MGR_NAME"]) == ("prices", "P1")

    removal = {**shop, "MQIACF_ACTION": c.MQACT_FORCE_REMOVE, "MQCA_Q_MGR_NAME": "P1"}
    orders = {"MQCA_Q_NAME": "ORDERS", "MQIA_Q_TYPE": c.MQQT_LOCAL}
    for command, parameters, reason in [
        ("CREATE_Q", shared, "Q_TYPE_ERROR"),
        ("DELETE_Q", shared, "Q_TYPE_ERROR"),
        ("CHANGE_Q", orders | {"MQIA_USAGE": c.MQUS_TRANSMISSION}, "CLUSTER_Q_USAGE_ERROR"),
        ("CHANGE_Q", orders | {"MQCA_CLUS_CHL_NAME": "*"}, "CLUS_XMIT_Q_USAGE_ERROR"),
        ("CHANGE_Q_MGR", {"MQCA_REPOSITORY_NAMELIST": "MANY"}, "REPOS_NAME_CONFLICT"),
        ("RESUME_Q_MGR_CLUSTER", shop | {"MQCA_CLUSTER_NAMELIST": "N"}, "CLUSTER_NAME_CONFLICT"),
        ("RESUME_Q_MGR_CLUSTER", {}, "PARM_COUNT_TOO_SMALL"),
        ("SUSPEND_Q_MGR_CLUSTER", shop | {"MQIACF_MODE": 2}, "MODE_VALUE_ERROR"),
        ("REFRESH_CLUSTER", shop | {"MQIACF_REFRESH_REPOSITORY": 1}, "REPOS_VALUE_ERROR"),
        ("RESET_CLUSTER", removal | {"MQIACF_ACTION": c.MQACT_ADD}, "ACTION_VALUE_ERROR"),
        ("RESET_CLUSTER", removal | {"MQCA_Q_MGR_IDENTIFIER": "P1"}, "PARM_CONFLICT"),
    ]:
        assert pcf.reason(command, **parameters) == getattr(c, f"MQRCCF_{reason}"), reason

    host.stop()
    pcf("RESET_CLUSTER", **removal, MQIACF_REMOVE_QUEUES=c.MQCFO_REMOVE_QUEUES_YES)
    assert len(pcf("INQUIRE_Q", **shared)) == 1
    pcf("REFRESH_CLUSTER", **shop)
    assert members("MQCA_CLUSTER_Q_MGR_NAME") == [("QM1",)]
