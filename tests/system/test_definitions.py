"""Every type of object, and the tools that work on whole configurations: dmpmqcfg and check."""

import csv
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support.installation import SOURCE_ROOT

EVERYTHING = """\
ALTER QMGR DESCR('It''s  ours') SSLKEYR(' ') MAXMSGL(104857600)
DEFINE QLOCAL(BEFORE.TEMPLATE) DESCR(' Café + - ')
ALTER QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE) MAXDEPTH(7) NOSHARE
DEFINE QLOCAL(ZZ.STOCK) MAXDEPTH(5000) SHARE
DEFINE QLOCAL('lower.case') TRIGGER USAGE(XMITQ)
DEFINE QALIAS(ALIAS) TARGET('lower.case')
DEFINE QREMOTE(FAR) RNAME(Q) RQMNAME(QM2)
DEFINE QMODEL(MODEL) DEFTYPE(PERMDYN)
DEFINE NAMELIST(NAMES) NAMES(A, 'b')
DEFINE PROCESS(RUN) APPLICID('/bin/true "x"')
DEFINE CHANNEL(BOTH) CHLTYPE(SVRCONN) COMPMSG(RLE, NONE)
DEFINE CHANNEL(BOTH) CHLTYPE(CLNTCONN) CONNAME('localhost(1414)') QMNAME('*GROUP')
DEFINE CHANNEL(OURS) CHLTYPE(SVRCONN) SEGMENT(YES)
DEFINE CHANNEL(OUT) CHLTYPE(SDR) CONNAME('localhost') XMITQ('lower.case') MSGDATA(' ', 'two')
DEFINE CHANNEL(NOWHERE) CHLTYPE(SDR) CONNAME(' ') XMITQ(' ')
DEFINE CHANNEL(IN) CHLTYPE(RCVR)
DEFINE CHANNEL(SERVES) CHLTYPE(SVR) XMITQ(X)
DEFINE CHANNEL(ASKS) CHLTYPE(RQSTR) CONNAME('localhost')
DEFINE CHANNEL(TO.US) CHLTYPE(CLUSRCVR) CLUSTER(C)
DEFINE CHANNEL(TO.THEM) CHLTYPE(CLUSSDR) CLUSTER(C) CONNAME('127.0.0.1(1)')
DEFINE CHANNEL(AMQP) CHLTYPE(AMQP) PORT(5673)
DEFINE CHANNEL(MQTT) CHLTYPE(MQTT) TRPTYPE(TCP) PROTOCOL(MQTTV3, HTTP)
DEFINE AUTHINFO(DIRECTORY) AUTHTYPE(IDPWLDAP) CONNAME('localhost') SHORTUSR('uid')
DEFINE AUTHINFO(LISTS) AUTHTYPE(CRLLDAP) CONNAME('localhost')
DEFINE AUTHINFO(RESPONDER) AUTHTYPE(OCSP) OCSPURL('http://localhost')
DEFINE LISTENER(EAR) TRPTYPE(TCP) PORT(1415)
DEFINE SERVICE(WORK) STARTCMD('/bin/true') STARTARG(+QMNAME+) STOPARG('-m +QMNAME+')
DEFINE COMMINFO(CAST) TYPE(MULTICAST) ENCODING(NORMAL)
DEFINE TOPIC(PRICES) TOPICSTR('prices')
DEFINE SUB('a sub') TOPICOBJ(PRICES) TOPICSTR('fruit/#') DEST(ZZ.STOCK) SELECTOR('a = ''b''')
DEFINE SUB(MANAGED) TOPICSTR('all') DESTCLAS(MANAGED)
SET POLICY(SECRET) SIGNALG(SHA256) SIGNER('CN=a, O=b') SIGNER('CN=c') TOLERATE
SET CHLAUTH(BOTH) TYPE(BLOCKUSER) USERLIST('a', '*MQADMIN')
SET CHLAUTH(BOTH) TYPE(USERMAP) CLNTUSER('a') MCAUSER('b') ADDRESS('127.*')
SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('192.0.2.*', '192.0.3.1') WARN(YES)
SET CHLAUTH('B*') TYPE(SSLPEERMAP) SSLPEER('CN=a') USERSRC(NOACCESS)
SET CHLAUTH(IN) TYPE(QMGRMAP) QMNAME('QM*') USERSRC(CHANNEL)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('app') AUTHADD(CONNECT)
SET AUTHREC PROFILE('ZZ.**') OBJTYPE(QUEUE) GROUP('staff') AUTHADD(PUT, GET)
SET AUTHREC PROFILE(ZZ.STOCK) OBJTYPE(QUEUE) GROUP('staff') AUTHADD(NONE)
"""


@pytest.fixture
def make_plain(make_queue_manager, tmp_path):
    """Makes new, isolated queue managers of one name."""
    return lambda folder: make_queue_manager(data=tmp_path / folder, arguments=["--isolated"])


def dump(qm, *options):
    return qm.run("dmpmqcfg", "-m", qm.name, *options).stdout


@pytest.mark.parametrize("options", [[], ["-a"], ["-o", "1line"]], ids=str)
def test_a_dump_loads_back_to_the_same_definitions(make_plain, options):
    first, second = make_plain("first"), make_plain("second")
    first.mqsc(EVERYTHING)
    first.restart()
    second.mqsc(dump(first, *options))
    assert dump(second, "-a") == dump(first, "-a")
    defined = re.findall(r"^(?:DEFINE \w+|SET POLICY)\('?([^')]+)", EVERYTHING, re.MULTILINE)
    assert [name for name in defined if f"('{name}') +" not in dump(second)] == []


def test_a_dump_has_what_was_changed_and_what_the_template_would_change(make_plain):
    qm = make_plain("qm")
    qm.mqsc(EVERYTHING)
    assert dump(qm, "-n", "ZZ*", "-t", "q", "-o", "1line").splitlines()[1:2] == [
        "DEFINE QLOCAL('ZZ.STOCK') MAXDEPTH(5000) SHARE REPLACE"
    ]
    assert dump(qm, "-x", "object", "-t", "lstr", "-n", "EAR") == (
        "* Queue manager name: QM1\n"
        "DEFINE LISTENER('EAR') +\n   TRPTYPE(TCP) +\n   PORT(1415) +\n   REPLACE\n"
    )
    assert re.findall(r"SEGMENT\(\w+\)", dump(qm, "-a")) == ["SEGMENT(YES)"]
    assert "SYSTEM.MANAGED" not in dump(qm, "-x", "object")


def test_a_dump_holds_no_secret(qm):
    qm.mqsc(
        "ALTER QMGR KEYRPWD('hunter2')\n"
        "DEFINE CHANNEL(C) CHLTYPE(CLNTCONN) CONNAME('localhost') PASSWORD('hunter2')\n"
        "DEFINE AUTHINFO(A) AUTHTYPE(IDPWLDAP) LDAPPWD('hunter2')"
    )
    result = qm.run("dmpmqcfg", "-a")
    assert "hunter2" not in result.stdout + qm.log()
    assert result.stdout.count("('********')") == 3 and "passwords are left out" in result.stderr
    qm.mqsc(result.stdout)
    assert "KEYRPWD(********)" in qm.mqsc("DISPLAY QMGR KEYRPWD")


def test_a_dump_that_cannot_be_whole_writes_nothing(qm):
    for options in [["-t", "queues"], ["-x", "all of it"], ["-o", "json"], ["-m", "OTHER"]]:
        result = qm.run("dmpmqcfg", *options, check=False)
        assert (result.returncode, result.stdout) == (20, ""), options


def test_commands_on_the_other_types_answer_as_scripts_expect(make_plain):
    qm = make_plain("qm")
    qm.mqsc(EVERYTHING)
    for command, expected in [
        ("DEFINE CHANNEL(C) CHLTYPE(SDR) XMITQ(X)", "AMQ8214E"),
        ("DEFINE CHANNEL(C) CHLTYPE(SDR) CONNAME('localhost')", "XMITQ"),
        ("DEFINE CHANNEL(C) CHLTYPE(SDR) LIKE(OUT)", "AMQ8014I"),
        ("DEFINE CHANNEL(IN) CHLTYPE(SVRCONN) REPLACE", "AMQ8151E"),
        ("DEFINE CHANNEL(C) CHLTYPE(RCVR) XMITQ(X)", "AMQ8405I"),
        ("DIS CHL(BOTH) CONNAME", r"SVRCONN\)\n.*\n.*CLNTCONN\)\n.*localhost"),
        ("DIS CHL(*) WHERE(XMITQ EQ X)", r"\A[^\n]*\n *CHANNEL\(SERVES\)[^\n]*\n *XMITQ\(X\)\n\Z"),
        ("DELETE CHANNEL(BOTH)", "AMQ8015I"),
        ("DELETE CHANNEL(BOTH)", r"AMQ8147E.*\n.*CHLTABLE\(CLNTTBL\)"),
        ("DELETE CHANNEL(BOTH) CHLTABLE(CLNTTBL)", "AMQ8015I"),
        ("DIS LSTR(E*)", r"AMQ8630I.*\n *LISTENER\(EAR\)\n\Z"),
        ("DEFINE SUB(MANAGED) TOPICSTR('other') DESTCLAS(MANAGED) IGNSTATE(YES)", "AMQ8094I"),
        ("DIS SUB(MANAGED) TOPICSTR", r"TOPICSTR\(all\)"),
        ("SET POLICY(SECRET) SIGNER('CN=d') ACTION(ADD)", "AMQ9084I"),
        ("SET POLICY(SECRET) SIGNER('CN=c') ACTION(REMOVE)", "AMQ9084I"),
        ("DISPLAY POLICY(SECRET) SIGNER", r"SIGNER\(CN=a, O=b,CN=d\)"),
        ("SET POLICY(NEW) SIGNALG(SHA1) SIGNER('CN=d') ACTION(ADD)", "AMQ9084I"),
        ("DEFINE NAMELIST(NONE) NAMES()", "AMQ8552I"),
        ("SET AUTHREC PROFILE(@class) OBJTYPE(QUEUE) GROUP(G) AUTHADD(CRT)", "AMQ8862I"),
        ("DISPLAY TPSTATUS('prices') CLROUTE", "AMQ8754I"),
        ("START SERVICE(SYSTEM.DEFAULT.SERVICE)", "blank STARTCMD"),
        ("REFRESH QMGR TYPE(CONFIGEV) OBJECT(AUTHINFO)", "AMQ8648I"),
        ("RESET QMGR", "needs TYPE"),
        ("STOP CHANNEL(OUT) MODE(FOURCE)", "Did you mean FORCE"),
    ]:
        shown = qm.run("quoin", "mqsc", "-q", command, check=False).stdout
        assert re.search(expected, shown), f"{command}\n{shown}"


def test_a_queue_under_a_policy_cannot_be_used_even_through_an_alias(qm):
    qm.mqsc("DEFINE QALIAS(A) TARGET(DEV.QUEUE.1)\nSET POLICY(DEV.QUEUE.1) ENCALG(AES256)")
    for name in ["DEV.QUEUE.1", "A"]:
        refused = qm.run("quoin", "put", name, "in clear", check=False).stderr
        assert "2063" in refused and "DELETE POLICY('DEV.QUEUE.1')" in refused
    qm.mqsc("DELETE POLICY('DEV.QUEUE.1')")
    qm.quoin("put", "A", "in clear")
    assert qm.depth("DEV.QUEUE.1") == 1


def test_an_isolated_queue_manager_sends_no_trigger_message(make_plain):
    qm = make_plain("qm")
    qm.mqsc(
        "DEFINE QLOCAL(INIT)\nDEFINE PROCESS(P) APPLICID('/bin/true')\n"
        "DEFINE QLOCAL(Q) TRIGGER INITQ(INIT) PROCESS(P)"
    )
    with qm.launch_quoin("runmqtrm", "-q", "INIT", stdout=subprocess.PIPE, text=True) as monitor:
        qm.quoin("put", "Q", "work")
        qm.wait_for_log("Held back a trigger message for INIT")
        monitor.terminate()
        assert "/bin/true" not in monitor.stdout.read()


# quoin check


def check(installation, tmp_path, script, *options):
    (tmp_path / "site.mqsc").write_text(script)
    (scratch := tmp_path / "scratch").mkdir()
    environment = {"TMPDIR": str(scratch), "QUOIN_DATA": str(scratch)}
    result = installation.run(
        "quoin", "check", *options, tmp_path / "site.mqsc", env=environment, check=False
    )
    assert list(scratch.iterdir()) == []
    return result.returncode, result.stdout.replace(f"{tmp_path}/", "")


def test_check_says_line_by_line_what_would_fail_or_do_nothing(installation, tmp_path):
    code, report = check(
        installation,
        tmp_path,
        "DEFINE QLOCAL(A) DESCR('fine') STATQ(QMGR) +\n"
        "       ACCTQ(ON)\n"
        "DEFINE QLOCAL(A)\n"
        "DEFINE QLOCAL(B) MAXDPETH(1)\n"
        "DEFINE CHANNEL(C) CHLTYPE(SVRCONN) SCYEXIT('exit')\n"
        "DEFINE CHANNEL(D) CHLTYPE(AMQP) PORT(1)\n"
        f"DEFINE SERVICE(S) STARTCMD('/usr/bin/touch') STARTARG('{tmp_path}/ran')\n"
        "START SERVICE(S)\n"
        "DEFINE LISTENER(L) TRPTYPE(TCP) IPADDR('localhost')\n",
    )
    assert re.findall(r"^site.mqsc:(\d+): (\w+): (\w+)", report, re.MULTILINE) == [
        ("2", "warning", "ACCTQ"),
        ("3", "error", "AMQ8150E"),
        ("4", "error", "AMQ8405I"),
        ("5", "warning", "SCYEXIT"),
        ("6", "warning", "D"),
        ("9", "warning", "IPADDR"),
    ]
    assert "Did you mean MAXDEPTH?" in report
    assert report.endswith("Commands: 8. Errors: 2. Warnings: 4.\n")
    assert code == 1 and not (tmp_path / "ran").exists()


def test_check_warns_only_of_a_message_channel_that_cannot_start(installation, tmp_path):
    code, report = check(
        installation,
        tmp_path,
        "DEFINE CHANNEL(A) CHLTYPE(SDR) CONNAME('localhost(1)') XMITQ(X) BATCHSZ(9) DISCINT(0)\n"
        "START CHANNEL(A)\n"
        "START CHINIT\n"
        "ALTER CHANNEL(A) CHLTYPE(SDR) TRPTYPE(LU62)\n"
        "ALTER CHANNEL(A) CHLTYPE(SDR) CONNAME('localhost:1')\n"
        "ALTER CHANNEL(A) CHLTYPE(SDR) LOCLADDR('(2,1)')\n",
    )
    assert re.findall(r"^site.mqsc:(\d+): warning: (\w+) keeps", report, re.MULTILINE) == [
        ("4", "TRPTYPE"),
        ("5", "CONNAME"),
        ("6", "LOCLADDR"),
    ]
    assert code == 0 and report.endswith("Warnings: 3.\n")


def test_check_can_begin_with_the_developer_objects(installation, tmp_path):
    assert check(installation, tmp_path, "CLEAR QLOCAL(DEV.QUEUE.1)", "--dev") == (
        0,
        "Commands: 1. Errors: 0. Warnings: 0.\n",
    )


# The tables


def test_the_page_of_attributes_is_that_of_the_table(tmp_path):
    generate = [sys.executable, "-B", "-m", "generate.reference", tmp_path]
    subprocess.run(generate, cwd=SOURCE_ROOT / "spec", check=True)
    page = "attributes.md"
    assert (SOURCE_ROOT / "docs" / page).read_text() == (tmp_path / page).read_text()


def reference_rows(name):
    with (Path(os.environ["QUOIN_REFERENCE"]) / "mqi" / name).open() as table:
        return list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))


@pytest.mark.skipif("QUOIN_REFERENCE" not in os.environ, reason="QUOIN_REFERENCE is not set")
def test_a_new_queue_manager_shows_the_reference_objects_with_all_their_attributes(make_plain):
    qm = make_plain("qm")
    attributes = reference_rows("mqsc-attributes.tsv")
    objects = [(row["object_type"], row["name"]) for row in reference_rows("default-objects.tsv")]
    # That service would start a program of IBM's, for a protocol that Quoin lacks.
    objects.remove(("SERVICE", "SYSTEM.AMQP.SERVICE"))
    for kind, name in [("QMGR", ""), *objects]:
        shown = qm.quoin("mqsc", "-q", f"DISPLAY {kind.split(':')[0]}{name and f'({name})'} ALL")
        places = [
            re.search(rf"\s(NO)?{row['keyword']}[(\s]", shown.partition("\n")[2])
            for row in attributes
            if row["object_type"] == kind
        ]
        assert all(places), f"{name} lacks an attribute:\n{shown}"
        starts = [place.start() for place in places]
        assert starts == sorted(starts), f"{name} has another order:\n{shown}"
