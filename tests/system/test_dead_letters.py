"""runmqdlq, and its rules table."""

import base64
import contextlib
import re
import signal

import pytest
from support.letters import DLQ, browse, header, letter, load
from support.saving import WAYS
from support.waiting import PATIENCE_SECONDS, wait_until

FIRST, SECOND, THIRD = "DEV.QUEUE.1", "DEV.QUEUE.2", "DEV.QUEUE.3"


def handle(qm, rules, *arguments, control="", **options):
    """Runs the handler until it has no more to do, and gives its report."""
    table = f"WAIT(NO) {control}\n{rules}"
    return qm.run("runmqdlq", *arguments, input=table, **options).stdout


def data_on(qm, queue):
    return [
        base64.b64decode(message["base64"]) if "base64" in message else message["text"].encode()
        for message in browse(qm, queue)
    ]


@contextlib.contextmanager
def running(qm, table, tmp_path):
    """Gives the process, and a function that reads its report so far."""
    (tmp_path / "rules").write_text(table)
    report = tmp_path / "report"
    with (tmp_path / "rules").open() as rules, report.open("w") as output:
        process = qm.launch_quoin("runmqdlq", stdin=rules, stdout=output)
    try:
        wait_until(lambda: "AMQ8708I" in report.read_text(), "the handler to start")
        yield process, report.read_text
    finally:
        process.kill()
        process.wait()


# A pattern, and what sets apart a letter that fits it and one that does not.
PATTERNS = [
    ("APPLIDAT('it''s')", {"AID": "it's"}, {"AID": "its"}),
    ("APPLNAME('day *')", {"PAN": "day run"}, {"PAN": "DAY RUN"}),
    ("applname(noon?)", {"PAN": "NOON1"}, {"PAN": "NOON"}),
    ("APPLNAME('a+\n    b-\n c')", {"PAN": "ab c"}, {"PAN": "abc"}),
    ("APPLTYPE(MQAT_JAVA)", {"PAT": 28}, {"PAT": 29}),
    ("DESTQ(*A*B?)", {"queue": "XAABAB1"}, {"queue": "XAAB"}),
    ("DESTQM('Far ')", {"manager": "Far", "mainframe": True, "ENC": 785}, {"manager": "Fargo"}),
    ("FEEDBACK(mqfb_coa)", {"FDB": 259}, {"FDB": 260}),
    ("FORMAT(' ')", {"kind": ""}, {"kind": "OWN"}),
    ("MSGTYPE(65536), REASON('*')", {"MST": 65536}, {"MST": 65537}),
    ("PERSIST(MQPER_NOT_PERSISTENT) USERID('p*')", {"PER": 0}, {"PER": 0, "USR": "other"}),
    ("REASON ( MQRC_PUT_INHIBITED )", {"reason": 2051}, {"reason": 2052}),
    ("REASON(MQFB_APPL_CANNOT_BE_STARTED)", {"reason": 265}, {"reason": 266}),
    ("REPLYQ(?*) REPLYQM(HOME)", {"RTQ": "R", "RTM": "HOME"}, {"RTM": "HOME"}),
]


def described(text, fields):
    of_header = {name: value for name, value in fields.items() if name.islower()}
    of_descriptor = {name: value for name, value in fields.items() if name.isupper()}
    return letter(header(**of_header) + text.encode(), **of_descriptor)


def test_each_pattern_takes_its_own_letters_however_the_table_was_saved(qm):
    # The continued line's indent is part of its value, so tabs there would be another table.
    rules = [f"{pattern} ACTION(FWD) +\n  FWDQ({SECOND}) HEADER(NO)" for pattern, *_ in PATTERNS]
    table = "\n".join(["* Zürich", "", "WAIT(NO)", *rules, ""])
    load(qm, *(described("stays", other) for *_, other in PATTERNS))
    for way, save in {"clean": str.encode, **WAYS}.items():
        cases = [case for case in PATTERNS if way == "clean" or "\n" not in case[0]]
        load(qm, *(described(pattern, fitting) for pattern, fitting, _ in cases))
        report = qm.run("runmqdlq", input=save(table)).stdout.decode()
        assert f"{len(cases)} forwarded, 0 discarded, {len(PATTERNS)} left" in report, way
        assert data_on(qm, SECOND) == [pattern.encode() for pattern, *_ in cases], way
        qm.mqsc(f"CLEAR QLOCAL({SECOND})")


def test_a_retry_restores_the_message_that_was_sent(qm, connection_env, tmp_path):
    qm.mqsc(f"ALTER QLOCAL({DLQ}) PROPCTL(NONE)")
    qm.quoin("put", FIRST, "typed", "-p", "-P", "colour=red", "--reply-to", "R")
    qm.quoin("put", FIRST, "g1", "g2", "--group")
    qm.quoin("put", FIRST, "--size", 300_000)
    qm.quoin("put", FIRST, "")
    sent = browse(qm, FIRST)
    qm.quoin("dump", FIRST, tmp_path / "dump", "--remove")

    def dead(found):
        front = header(kind=found[2].strip())
        return f"{found[1]}A FMT MQDEAD\n{found[3]}X {front.hex()}\n"

    dump = (tmp_path / "dump").read_text()
    load(qm, re.sub(r"(A CCS \d+\n)A FMT(.*)\n((?:A .*\n)+)", dead, dump))
    assert browse(qm, DLQ)[0]["descriptor"]["Format"] == "MQDEAD"
    client = ["-c"] if "MQSERVER" in connection_env else []
    if client:
        qm.quoin("user", "add", "admin", input="passw0rd")
        connection_env = qm.client_env("DEV.ADMIN.SVRCONN")
        client += ["-u", "admin"]
    table = ("passw0rd\n" if client else "") + "WAIT(NO)\nACTION(RETRY)"
    report = qm.run("runmqdlq", " ", "QM1", *client, input=table, env=connection_env).stdout
    assert re.fullmatch(
        rf"[\d/: ]{{20}}AMQ8708I: Dead-letter queue handler started to process INPUTQ\({DLQ}\).\n"
        rf"[\d/: ]{{20}}5 retried, 0 forwarded, 0 discarded, 0 left on {DLQ}.\n"
        r"[\d/: ]{20}AMQ8709I: Dead-letter queue handler ending.\n",
        report,
    )
    assert browse(qm, FIRST) == sent


def test_each_action_and_the_order_of_rules(qm):
    qm.mqsc(f"DEFINE QLOCAL(OWN)\nALTER QLOCAL({THIRD}) PUT(DISABLED)")
    refused = header(THIRD) + b"refused"
    ignored = header(reason=1) + b"ignored"
    circular = header("OWN", reason=5) + b"circular"
    strangers = [header()[:171], b"XLH " + header()[4:], header(mainframe=True)]
    load(
        qm,
        letter(b"no header", FMT="MQSTR"),
        *map(letter, [*strangers, ignored, circular, refused]),
        letter(header(reason=2) + b"discarded"),
        letter(header(reason=3) + b"answered", RTQ=FIRST, RTM="QM1"),
        letter(header("SYSTEM.DEFAULT.MODEL.QUEUE", reason=4) + b"not lost"),
        queue="OWN",
    )
    rules = f"""
        REASON(1) ACTION(IGNORE)
        REASON(2) ACTION(DISCARD)
        REASON(3) ACTION(FWD) FWDQ(&REPLYQ) FWDQM(&replyqm) HEADER(NO)
        REASON(5) ACTION(FWD) FWDQ(&DESTQ) FWDQM(&DESTQM)
        REASON(5) ACTION(IGNORE)
        ACTION(RETRY) RETRY(3)
        REASON(4) ACTION(FWD) FWDQ({FIRST}) HEADER(NO)
        ACTION(FWD) FWDQ({SECOND})"""
    report = handle(qm, rules, control="INPUTQ(OWN) INPUTQM(QM1) RETRYINT(0)")
    assert data_on(qm, "OWN") == [b"no header", *strangers, ignored, circular]
    assert data_on(qm, FIRST) == [b"answered", b"not lost"]
    assert data_on(qm, SECOND) == [refused]
    assert report.count("AMQ8721I") == 4
    failures = re.findall(r"AMQ8722W.*Rule (\d) Reason (\d+)", report)
    assert sorted(failures) == [("4", "2057"), *[("6", "2051")] * 3, *[("6", "2057")] * 3]
    assert f"ALTER QLOCAL('{THIRD}') PUT(ENABLED)" in report
    assert "0 retried, 3 forwarded, 1 discarded, 6 left on OWN." in report


def test_it_waits_for_letters_and_for_the_time_to_retry(qm, tmp_path):
    qm.mqsc(f"ALTER QLOCAL({FIRST}) PUT(DISABLED)")
    load(qm, letter(header("ABSENT") + b"given up", PRI=0))
    table = f"RETRYINT(1)\nDESTQ({FIRST}) ACTION(RETRY) RETRY(999)\nACTION(RETRY)"
    with running(qm, table, tmp_path) as (process, report):
        wait_until(lambda: "Reason 2085" in report(), "the first letter")
        load(qm, letter(header() + b"overtakes", PRI=9))
        wait_until(lambda: "attempt 1 of 999" in report(), "the second letter")
        qm.mqsc(f"ALTER QLOCAL({FIRST}) PUT(ENABLED)")
        wait_until(lambda: qm.depth(FIRST) == 1, "the retry")
        process.send_signal(signal.SIGTERM)
        assert process.wait(PATIENCE_SECONDS) == 0
        assert report().count("Reason 2085") == 1
        assert "1 retried, 0 forwarded, 0 discarded, 1 left" in report()
    assert browse(qm, DLQ)[0]["descriptor"]["BackoutCount"] == 1

    with running(qm, "ACTION(IGNORE)", tmp_path) as (process, report):
        qm.mqsc(f"ALTER QLOCAL({DLQ}) GET(DISABLED)")
        assert process.wait(PATIENCE_SECONDS) == 10
        assert re.search("AMQ8748E.*2016", report())
    qm.mqsc(f"ALTER QLOCAL({DLQ}) GET(ENABLED)")
    with running(qm, "ACTION(IGNORE)", tmp_path) as (process, report):
        qm.run("endmqm", "-c", "QM1")
        assert (process.wait(PATIENCE_SECONDS), qm.wait_for_exit()) == (0, 0)


def test_no_kill_loses_or_repeats_a_letter(qm, tmp_path):
    bodies = [str(number).encode() for number in range(600)]
    for kill in range(4):
        load(qm, *(letter(header() + body) for body in bodies[kill::4]))
        moved = qm.depth(FIRST)
        with running(qm, "ACTION(RETRY)", tmp_path) as (process, _):
            wait_until(lambda before=moved: qm.depth(FIRST) > before or not qm.depth(DLQ), "a move")
            if kill % 2 == 1:
                qm.kill()
                assert process.wait(PATIENCE_SECONDS) == 10
                qm.start()
    wait_until(lambda: "IPPROCS(0)" in qm.mqsc(f"DISPLAY QLOCAL({DLQ}) IPPROCS"), "the backout")
    handle(qm, "ACTION(RETRY)")
    assert sorted(data_on(qm, FIRST)) == sorted(bodies)
    assert qm.depth(DLQ) == 0


def test_a_put_can_have_the_authority_of_the_sender(make_queue_manager):
    qm = make_queue_manager(open_to_all=False)
    qm.mqsc(
        f"SET AUTHREC PROFILE({FIRST}) OBJTYPE(QUEUE) PRINCIPAL('payroll') AUTHADD(PUT,PASSALL)"
    )
    load(qm, *(letter(header() + user.encode(), USR=user) for user in ("payroll", "stranger", "")))
    report = handle(qm, "ACTION(RETRY) PUTAUT(CTX)")
    assert data_on(qm, FIRST) == [b"payroll"]
    assert report.count("Reason 2035") == 2
    handle(qm, "ACTION(RETRY) PUTAUT(DEF)")
    assert data_on(qm, FIRST) == [b"payroll", b"stranger", b""]


def test_a_letter_that_the_channel_cannot_carry_stays(qm):
    qm.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MAXMSGL(40000)")
    load(qm, letter(header() + bytes(50_000)), letter(header() + b"short"))
    report = handle(qm, "ACTION(RETRY)\nACTION(DISCARD)", "-c", env=qm.client_env())
    assert "Reason 2010" in report
    assert (qm.depth(DLQ), data_on(qm, FIRST)) == (1, [b"short"])


FAULTY = """\
* Every fault is reported.
WAIT(SOON) RETRYINT(-1)
REASN(2053) ACTON(RETRY)
REASON(MQRC_Q_FUL) +
\tACTION(RETYR) MSGTYPE(2*)
APPLNAME('ü') FORMAT(ABCDE*FGHI) ACTION(FWD)
ACTION(RETRY) HEADER(NO) RETRY(0) RETRY(2)
ACTION(FWD) FWDQ(A*) FWDQM(&DESTQ)
USERID() DESTQ("a") ACTION(IGNORE) REPLYQ
APPLNAME(two words) ACTION(IGNORE) INPUTQ(Q)
DESTQ(A)
USERID('open) ACTION(IGNORE)
ACTION(DISCARD) +
"""
FAULTS = [
    (2, 6, "WAIT cannot be 'SOON'"),
    (2, 21, "a number from 0 to 999999999"),
    (3, 1, "Did you mean REASON?"),
    (3, 13, "Did you mean ACTION?"),
    (4, 8, "Did you mean MQRC_Q_FULL?"),
    (5, 9, "Did you mean RETRY?"),
    (5, 24, "MSGTYPE cannot be '2*'"),
    (6, 1, "needs a FWDQ"),
    (6, 22, "at most 8 characters"),
    (7, 15, "HEADER goes only with ACTION(FWD)"),
    (7, 32, "a number from 1"),
    (7, 35, "RETRY is given twice"),
    (8, 18, "it must be a name"),
    (8, 28, "Did you mean &DESTQM?"),
    (9, 8, "is empty"),
    (9, 16, "single quotes"),
    (9, 36, "REPLYQ has no value"),
    (10, 10, "must be one word"),
    (10, 36, "INPUTQ is control data"),
    (11, 1, "has no ACTION"),
    (12, 8, "no closing quote"),
    (13, 17, "ends in the middle"),
]


@pytest.mark.parametrize("way", ["crlf", "utf-16be", "no last newline"])
def test_every_fault_has_its_place(installation, way):
    result = installation.run("runmqdlq", "-v", input=WAYS[way](FAULTY), env={}, check=False)
    report = result.stdout.decode()
    found = re.findall(r"Line (\d+), column (\d+): (.*)", report)
    assert [(int(line), int(column)) for line, column, _ in found] == [case[:2] for case in FAULTS]
    for (*_, cause), (*_, expected) in zip(found, FAULTS, strict=True):
        assert expected in cause
    assert f"AMQ8758E: {len(FAULTS)} errors detected in input to runmqdlq." in report
    assert result.returncode == 20


def test_what_cannot_start_touches_nothing(qm):
    load(qm, letter(header()))
    discard = "WAIT(NO)\nACTION(DISCARD)\n"
    for arguments, table, expected in [
        ([], discard + "ACTION(KEEP)", "AMQ8758E"),
        ([], "* Nothing\nWAIT(NO)", "the table has no rule"),
        ([], discard + " " * 2**20, "limit of 1048576 bytes"),
        (["ABSENT"], f"INPUTQ({DLQ}) {discard}", "AMQ8745E.*2085"),
        ([DLQ, "QM9"], f"INPUTQM(QM1) {discard}", "AMQ8741E.*2058"),
    ]:
        result = qm.run("runmqdlq", *arguments, input=table, check=False)
        assert (result.returncode, bool(re.search(expected, result.stdout))) == (20, True), result
    assert qm.run("runmqdlq", "-v", input=discard).stdout.endswith("no errors.\n")
    qm.mqsc("ALTER QMGR DEADQ(' ')")
    assert "ALTER QMGR DEADQ(name)" in handle(qm, "ACTION(DISCARD)", check=False)
    assert qm.depth(DLQ) == 1
