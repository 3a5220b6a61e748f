"""What becomes of a message that is put to another queue manager's queue."""

import base64
import json
import struct
import time
from datetime import UTC, datetime, timedelta

import pytest
from support.letters import browse, letter, load
from support.network import PATIENTLY, channel_status, wait_for_depth, wait_for_status
from support.waiting import wait_until

COA, COD, DISCARD, EXCEPTION_WITH_FULL_DATA = 0x100, 0x800, 0x8000000, 0x7000000
TO_B = "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(B)\nDEFINE QLOCAL(REPORTS)\n"
WITH_DEAD_LETTERS = "DEFINE QLOCAL(DEAD)\nALTER QMGR DEADQ(DEAD)\n"
MESSAGE_ID = "A1" * 24


def take(qm, queue, count=1, *options):
    lines = qm.quoin("get", queue, "--json", "-n", count, *PATIENTLY, *options)
    return [json.loads(line) for line in lines.splitlines()]


def texts(qm, queue, count):
    return [message["text"] for message in take(qm, queue, count)]


def data_of(message):
    return message["text"].encode() if "text" in message else base64.b64decode(message["base64"])


def fields(message, *names):
    return tuple(message["descriptor"][name] for name in names)


def order(data=b"order", **codes):
    return letter(data, **{"FMT": "MQSTR", "MSI": MESSAGE_ID, "RTQ": "REPORTS"} | codes)


@pytest.fixture
def two_hops(network):
    """Links A to C through B, given attributes for the queues at A, B and C."""

    def make(at_a="", at_b="", at_c="", *, both=""):
        a = network.manager("A", "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(C) XMITQ(B)")
        b, c = network.manager("B"), network.manager("C", f"DEFINE QLOCAL(IN) {at_c}")
        first = network.link(a, b, queue=at_a, both=both, start=False)
        return first, network.link(b, c, queue=at_b, both=both, start=False)

    return make


@pytest.mark.parametrize(("persistence", "default"), [(1, "NO"), (0, "YES")])
def test_a_message_keeps_its_descriptor_and_properties(two_hops, persistence, default):
    first, second = two_hops(*[f"DEFPSIST({default}) DEFPRTY(2)"] * 3)
    a, c = first.source, second.target
    a.mqsc("DEFINE QLOCAL(HERE)")
    properties = ["-P", "region=EU", "-P", "total:long=5000000000", "-P", "seal:bytes=00FF"]
    a.quoin("put", "HERE", "Grüße", *properties)
    [made] = take(a, "HERE", 1, "--raw")
    codes = {"FMT": "MQHRF2", "CCS": 1208, "PER": persistence, "PRI": 7, "MST": 1, "FDB": 65536}
    codes |= {"COI": "B2" * 24, "ACC": "C3" * 32, "AID": "teller 9", "AOD": "WEST", "RTM": "HOME"}
    codes |= {"PTD": "20260301", "PTT": "12345678", "GRP": "D4" * 24, "MSQ": 3, "MSF": 8, "VER": 2}
    for queue in ("HERE", "OUT"):
        load(a, order(data_of(made), **codes), queue=queue)
    first.start()
    second.start()

    [arrived] = take(c, "IN")
    assert [arrived] == take(a, "HERE")
    assert fields(arrived, "Persistence", "UserIdentifier") == (persistence, "payroll")
    assert (arrived["text"], arrived["properties"]["total"]) == ("Grüße", 5_000_000_000)


def test_expiry_runs_on_every_transmission_queue(two_hops):
    first, second = two_hops()
    began = time.monotonic()
    load(first.source, order(b"stale", EXP=1), order(b"fresh", EXP=36_000), queue="OUT")
    time.sleep(0.5)
    first.start()
    wait_for_depth(second.source, "C", 1)
    time.sleep(0.5)
    second.start()
    [arrived] = take(second.target, "IN")
    tenths = 10 * (time.monotonic() - began)
    assert arrived["text"] == "fresh"
    assert 36_000 - tenths - 5 <= arrived["descriptor"]["Expiry"] <= 36_000 - 8


@pytest.mark.parametrize("narrow", ["at_a", "at_b", "at_c"])
def test_a_message_is_segmented_wherever_a_queue_is_too_small(two_hops, narrow, chance):
    first, second = two_hops(**{narrow: "MAXMSGL(10240)"})
    data = chance.randbytes(50_000)
    first.source.quoin("put", "OUT", "--segment", "--persistent", "--file", "-", input=data)
    first.start()
    second.start()
    c = second.target
    wait_until(lambda: sum(part["length"] for part in browse(c, "IN")) == len(data), "every part")
    assert c.depth("IN") in (5, 6)
    assert data_of(*take(c, "IN", 1, "--complete")) == data


def test_forty_megabytes_cross_two_hops(two_hops, chance):
    most = "MAXMSGL(104857600)"
    first, second = two_hops(most, most, most, both=most)
    for qm in (first.source, second.source, second.target):
        qm.mqsc(f"ALTER QMGR {most}")
    first.start()
    second.start()
    data = chance.randbytes(40_000_000)
    first.source.quoin("put", "OUT", "--persistent", "--file", "-", input=data)
    got = second.target.quoin("get", "IN", "--raw", *PATIENTLY, text=False)
    is_whole = got == data  # Apart from the assertion, which would print both.
    assert is_whole


def test_convert_gives_text_the_receivers_character_set(network):
    a = network.manager("A", TO_B + WITH_DEAD_LETTERS)
    b = network.manager("B", "DEFINE QLOCAL(IN)")
    network.link(a, b, sender="CONVERT(YES)")
    mainframe = "Grüße".encode("cp500")
    load(a, order(mainframe, CCS=500, FMT="PRIVATE"), order(mainframe, CCS=500), queue="OUT")
    [arrived] = take(b, "IN")
    assert (arrived["ccsid"], data_of(arrived)) == (1208, "Grüße".encode())
    [dead] = take(a, "DEAD", 1, "--raw")
    assert dead_letter_header(dead)[2:5] == (2110, "IN", "B")
    assert data_of(dead)[172:] == mainframe


def test_arrival_and_delivery_are_reported_by_the_last_queue_manager(network):
    a, b = network.manager("A", TO_B), network.manager("B", "DEFINE QLOCAL(IN)")
    network.link(a, b)
    network.link(b, a)
    load(a, order(RPT=COA | COD), queue="OUT")
    wanted = ("Feedback", "ReplyToQMgr", "CorrelId")
    assert fields(*take(a, "REPORTS"), *wanted) == (259, "B", MESSAGE_ID)
    assert a.depth("REPORTS") == 0
    take(b, "IN")
    assert fields(*take(a, "REPORTS"), *wanted) == (260, "B", MESSAGE_ID)


def dead_letter_header(message):
    values = struct.unpack_from("<4sii48s48sii8si28s8s8s", data_of(message))
    return tuple(each.decode().rstrip() if isinstance(each, bytes) else each for each in values)


@pytest.mark.parametrize(
    ("script", "manager", "reason"),
    [
        ("", "B", 2085),
        ("DEFINE QLOCAL(IN) MAXDEPTH(0)", "B", 2053),
        ("DEFINE QLOCAL(IN) PUT(DISABLED)", "B", 2051),
        ("DEFINE QLOCAL(IN) MAXMSGL(4)", "B", 2030),
        ("DEFINE QLOCAL(IN)", "ELSEWHERE", 2087),
    ],
)
def test_what_cannot_be_put_is_dead_lettered_and_reported(network, script, manager, reason):
    a = network.manager("A", TO_B + "DEFINE QREMOTE(GOOD) RNAME(GOOD) RQMNAME(B)")
    a.mqsc(f"ALTER QREMOTE(OUT) RQMNAME({manager}) XMITQ(B)")
    b = network.manager("B", f"{WITH_DEAD_LETTERS}DEFINE QLOCAL(GOOD)\n{script}")
    link = network.link(a, b, receiver="MRRTY(2) MRTMR(10)", start=False)
    network.link(b, a)
    data = "order".encode("cp500")
    a.quoin("put", "GOOD", "--persistent", "before")
    load(a, order(data, CCS=500, ENC=785, PRI=0, RPT=EXCEPTION_WITH_FULL_DATA), queue="OUT")
    a.quoin("put", "GOOD", "--persistent", "after")
    began = datetime.now(UTC)
    link.start()

    assert texts(b, "GOOD", 2) == ["before", "after"]
    [dead] = browse(b, "DEAD")
    *header, date, clock = dead_letter_header(dead)
    assert header == ["DLH", 1, reason, "IN", manager, 785, 500, "MQSTR", 7, "B"]
    when = datetime.strptime(date + clock, "%Y%m%d%H%M%S%f").replace(tzinfo=UTC)
    assert began - timedelta(milliseconds=10) <= when <= datetime.now(UTC)
    assert data_of(dead)[172:] == data
    assert fields(dead, "Format", "Encoding", "CodedCharSetId") == ("MQDEAD", 546, 1208)
    kept = ("MsgId", "Persistence", "UserIdentifier", "PutApplName", "ReplyToQ", "ReplyToQMgr")
    assert fields(dead, *kept) == (MESSAGE_ID, 1, "payroll", "night run", "REPORTS", "A")

    [report] = take(a, "REPORTS", 1, "--raw")
    assert fields(report, "MsgType", "Feedback", "CorrelId") == (4, reason, MESSAGE_ID)
    assert fields(report, "Format", "CodedCharSetId", "ReplyToQMgr") == ("MQSTR", 500, "B")
    assert data_of(report) == data
    assert (link.status()["STATUS"], a.depth("REPORTS")) == ("RUNNING", 0)


def test_a_message_that_asks_for_it_is_discarded_instead(network):
    a, b = network.manager("A", TO_B), network.manager("B", WITH_DEAD_LETTERS)
    network.link(a, b)
    network.link(b, a)
    load(a, order(RPT=DISCARD | EXCEPTION_WITH_FULL_DATA), queue="OUT")
    assert fields(*take(a, "REPORTS"), "Feedback") == (2085,)
    assert b.depth("DEAD") == 0


def test_message_retry_outlasts_a_full_queue(network):
    a = network.manager("A", TO_B)
    b = network.manager("B", WITH_DEAD_LETTERS + "DEFINE QLOCAL(IN) MAXDEPTH(2)")
    link = network.link(a, b, receiver="MRRTY(999999) MRTMR(50)", start=False)
    a.quoin("put", "OUT", "--persistent", *"12345")
    link.start()
    wait_for_status(b, link.name, "PAUSED")
    assert texts(b, "IN", 5) == list("12345")
    assert b.depth("DEAD") == 0


@pytest.mark.parametrize(
    ("cause", "reason", "remedy"),
    [
        ("", "2085", "DEFINE QLOCAL(IN)"),
        ("DEFINE QLOCAL(IN) MAXDEPTH(0)", "2053", "ALTER QLOCAL(IN) MAXDEPTH(1)"),
    ],
)
def test_with_no_dead_letter_queue_the_channel_stops_and_keeps_the_message(
    network, cause, reason, remedy
):
    a = network.manager("A", TO_B + "DEFINE QREMOTE(GOOD) RNAME(GOOD) RQMNAME(B)")
    b = network.manager("B", f"DEFINE QLOCAL(GOOD)\n{cause}")
    link = network.link(a, b, sender="SHORTRTY(0) LONGRTY(0)", receiver="MRRTY(0)", start=False)
    for queue, text in [("GOOD", "before"), ("OUT", "stuck"), ("GOOD", "after")]:
        a.quoin("put", queue, "--persistent", text)
    a.mqsc(f"START CHANNEL({link.name})")

    status = link.wait_for("STOPPED")
    assert status["INDOUBT"] == "NO" and reason in status["LASTERR"]
    assert reason in channel_status(b, link.name)["LASTERR"]
    assert (link.backlog(), b.depth("GOOD")) == (2, 1)
    assert [data_of(message)[428:] for message in browse(a, "B")] == [b"stuck", b"after"]

    b.mqsc(remedy)
    link.start()
    assert texts(b, "IN", 1) + texts(b, "GOOD", 2) == ["stuck", "before", "after"]
    wait_for_depth(a, "B", 0)
    assert b.depth("IN") == b.depth("GOOD") == 0
