"""IBM's own Java client, unmodified, against the real server and with C programs.

QUOIN_JAVA_CLIENT names another version of com.ibm.mq.allclient than the one in java/pom.xml.
"""

import os
import subprocess
import time
from pathlib import Path

import pytest
from support.installation import SOURCE_ROOT, clean_environment

JAVA = Path(__file__).parent / "java"
QUEUE = "DEV.QUEUE.1"


class Driver:
    """java/Driver.java, running."""

    def __init__(self, process):
        self._process = process

    def tell(self, *words):
        print(*words, sep="\t", file=self._process.stdin, flush=True)

    def answer(self):
        line = self._process.stdout.readline()
        assert line, "the driver has ended"
        return line.removesuffix("\n")

    def ask(self, *words):
        self.tell(*words)
        return self.answer()

    def do(self, *words):
        assert self.ask(*words) == "ok"


@pytest.fixture(scope="module")
def driver(tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    version = os.environ.get("QUOIN_JAVA_CLIENT")
    fetch = ["mvn", "-B", "-q", "-f", JAVA, "dependency:build-classpath"]
    fetch += [f"-Dmdep.outputFile={folder / 'classpath'}"]
    subprocess.run(fetch + ([f"-Dclient.version={version}"] if version else []), check=True)
    classes = f"{folder}:{(folder / 'classpath').read_text()}"
    quick_start = "-XX:TieredStopAtLevel=1"
    build = ["javac", f"-J{quick_start}", "-cp", classes, "-d", folder, *JAVA.glob("*.java")]
    subprocess.run(build, check=True)
    with subprocess.Popen(
        ["java", quick_start, "-cp", classes, "Driver"],
        cwd=folder,  # The client leaves its own logs where it runs.
        env=clean_environment(),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as process:
        yield Driver(process)
        process.kill()


@pytest.fixture
def java(driver, qm):
    yield driver
    driver.ask("close")


@pytest.fixture
def connect(java, qm):
    def run(channel="DEV.APP.SVRCONN", queue=QUEUE, mode="automatic"):
        java.do("connect", qm.port, channel, "QM1")
        java.do("session", queue, mode)

    return run


@pytest.fixture
def c_program(installation, qm):
    def run(name, **options):
        examples = SOURCE_ROOT / "examples/c"
        program = installation.compile(examples / f"{name}.c", examples / "common.c")
        return qm.run(program, QUEUE, "QM1", **options).stdout

    return run


def test_a_c_program_gets_what_jms_sent(java, connect, c_program, qm):
    connect()
    java.do("send", "Grüße from Java")
    java.do("close")
    got = c_program("get", text=False)
    # The JMS header comes first, as it was put.
    header_length = int.from_bytes(got[8:12], "big")
    assert got.startswith(b"RFH ") and b"<Msd>jms_text</Msd>" in got[:header_length]
    assert got[header_length:].decode() == "Grüße from Java\n"
    assert "refused" not in qm.log() and "Lost" not in qm.log()


def test_a_c_program_gets_bare_text_from_jms_when_asked(java, connect, c_program):
    connect(queue=f"queue:///{QUEUE}?targetClient=1")
    java.do("send", "bare")
    assert c_program("get") == "bare\n"


@pytest.mark.parametrize(("ccsid", "codec"), [(1208, "utf-8"), (1200, "utf-16-be"), (37, "cp037")])
def test_the_queue_manager_converts_ebcdic_for_java(java, qm, ccsid, codec):
    text = "Grüße [from] a mainframe!"
    assert java.ask("convert", qm.port, QUEUE, text, ccsid) == f"{ccsid} {text.encode(codec).hex()}"


def test_jms_receives_what_a_c_program_put(java, connect, c_program, connection_env):
    c_program("put", input="Grüße from C\n", env=connection_env)
    connect()
    assert java.ask("receive", 0) == "Grüße from C"
    assert java.ask("receive", 0) == "nothing"


def test_typed_properties_pass_between_jms_and_c(java, connect, installation, qm):
    connect()
    java.do("send-properties")
    program = installation.compile(SOURCE_ROOT / "tests/support/typed_properties.c")
    text, *seen_by_c = qm.run(program, QUEUE, "QM1").stdout.splitlines()
    assert text == "Grüße"
    assert set(seen_by_c) >= {
        "mcd.Msd 1024 jms_text",
        "JMSType 1024 from-Java",
        "JMSCorrelationID 1024 order 7",
        f"JMSDestination 1024 queue:///{QUEUE}",
        "JMSDeliveryMode 64 2",
        "jBoolean 4 TRUE",
        "jByte 16 -128",
        "jShort 32 32767",
        "jInteger 64 -2147483648",
        "jLong 128 9223372036854775807",
        "jFloat 256 1.5e+10",
        "jDouble 512 -Infinity",
        "jString 1024  <\"€😀\" & 'J'> ",
        "jNull 2 ",
    }
    text, kind, correlation, *seen_by_java = java.ask("receive-properties").split("\t")
    assert (text, kind, correlation) == ("Grüße", "from-C", "order 7")
    assert set(seen_by_java) >= {
        "cBoolean:Boolean:false",
        "cByte:Byte:-8",
        "cShort:Short:-16",
        "cInteger:Integer:-32",
        "cLong:Long:-9000000000",
        "cFloat:Float:0.1",
        "cDouble:Double:-1.0E300",
        "cString:String: <\"é\" & 'C'> ",
        "cNull::null",
        "c.dotted:String:x",
        "jDouble:Double:-Infinity",
        "jTiny:Float:1.4E-45",
        "jTinier:Double:4.9E-324",
        "jControl:String:a\0b\1",
        "jString:String: <\"€😀\" & 'J'> ",
    }


def test_a_receive_waits(java, connect, c_program):
    connect()
    assert java.ask("receive", 200) == "nothing"
    java.tell("receive", 100_000)
    time.sleep(0.2)
    c_program("put", input="late\n")
    assert java.answer() == "late"


def test_closing_a_consumer_ends_its_receive(java, connect):
    connect()
    assert java.ask("close-while-receiving") == "nothing"


def test_a_transacted_session(java, connect, qm):
    connect(mode="transacted")
    for text, ending in (("dropped", "rollback"), ("kept", "commit")):
        java.do("send", text)
        java.do(ending)
    assert java.ask("receive", 0) == "kept"
    java.do("rollback")
    assert java.ask("receive", 0) == "kept (redelivered)"
    java.do("commit")
    assert qm.depth(QUEUE) == 0


def test_the_client_moves_a_poison_message_aside(java, connect, qm):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) BOTHRESH(1) BOQNAME(DEV.QUEUE.2)")
    connect(mode="transacted")
    java.do("send", "poison")
    java.do("commit")
    assert java.ask("receive", 0) == "poison"
    java.do("rollback")
    assert java.ask("receive", 0) == "nothing"
    java.do("commit")
    assert (qm.depth(QUEUE), qm.depth("DEV.QUEUE.2")) == (0, 1)


def test_asynchronous_puts_have_distinct_identifiers(java, connect):
    connect()
    for _ in range(2):
        java.do("session", QUEUE, "transacted")
        java.do("send-many", 300)
        java.do("commit")
    assert java.ask("count-identifiers") == "600"


def test_a_refused_asynchronous_put_fails_the_commit(java, connect, qm):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) MAXDEPTH(2)")
    connect(mode="transacted")
    java.do("send-many", 3)
    assert java.ask("commit") == "reason 2003"
    assert qm.depth(QUEUE) == 0
    assert "MQPUT1 refused with 2053" in qm.log()
    java.do("send-many", 2)
    java.do("commit")
    assert qm.depth(QUEUE) == 2


@pytest.mark.parametrize("size", [5_000, 32_749, 3_000_001])
def test_large_messages_pass_both_ways(java, connect, c_program, size):
    text = "".join(f"{number:07}," for number in range(size // 8 + 1))[:size]
    connect()
    java.do("send", text)
    assert c_program("get", text=False).endswith(f"{text}\n".encode())
    c_program("put", input=f"{text}\n")
    assert java.ask("receive", 0) == text


def test_browsing(java, connect, c_program, qm):
    c_program("put", input="a\nb\nc\n")
    connect()
    assert java.ask("browse") == "a b c"
    assert qm.depth(QUEUE) == 3


def test_selectors_on_browsers_and_consumers(java, connect):
    connect(mode="transacted")
    identifiers = java.ask("send-samples").split()
    java.do("commit")
    expected = {
        "JMSRedelivered": "",
        "colour = 'grün'": "2",
        "colour LIKE 'gr_n' OR colour IN ('red', '<it''s & more>')": "123",
        "colour IS NULL": "4",
        "NOT colour = 'red'": "23",
        "even AND tiny BETWEEN -3 AND -1": "2",
        "large / 10000000000 = half * 2 AND half > 1": "34",
        "tiny = '-1'": "",
        "JMSType <> 'type1' AND JMSPriority > 5": "23",
        "JMSDeliveryMode = 'PERSISTENT'": "3",
        "JMSTimestamp > 1000000000000": "1234",
        "JMSCorrelationID = 'order 2'": "2",
        "JMSCorrelationID = 'ID:04' AND even": "4",
        f"JMSMessageID IN ('{identifiers[0]}', '{identifiers[3]}')": "14",
        "JMSXDeliveryCount > 1": "1234",
    }
    for selector, numbers in expected.items():
        assert java.ask("browse-and-receive", selector) == f"{numbers}|{numbers}", selector
        java.do("rollback")


def test_a_receive_waits_for_what_it_selects(java, connect, qm):
    connect()
    java.tell("select", "JMSDeliveryMode = 'PERSISTENT'", 100_000)
    time.sleep(0.2)
    qm.run("quoin", "put", QUEUE, "passed over", "--non-persistent")
    qm.run("quoin", "put", QUEUE, "selected", "--persistent")
    assert java.answer() == "selected"


def test_receive_body_leaves_a_message_of_the_wrong_class(java, connect, qm):
    connect()
    java.ask("send-samples")
    assert java.ask("receive-body", "even") == "2"
    assert java.ask("browse") == "1 3 4"
    assert "refused" not in qm.log()


def test_the_base_classes_lock_and_unlock(java, connect, qm):
    connect()
    first, second, *_ = java.ask("send-samples").split()
    assert java.ask("lock", qm.port, QUEUE).split() == [first, second, first, first]


def test_request_and_reply_through_a_temporary_queue(java, connect):
    connect()
    assert java.ask("request", "ping") == "ping7"


def test_the_base_classes(java, qm):
    assert java.ask("base-classes", qm.port, QUEUE, "plain") == "1 set plain"


@pytest.mark.parametrize("conversations", [0, 1, 10])
def test_heartbeats_keep_an_idle_or_waiting_client(java, connect, qm, conversations):
    qm.mqsc(f"DEFINE CHANNEL(QUICK) CHLTYPE(SVRCONN) HBINT(1) SHARECNV({conversations})")
    connect("QUICK")
    java.do("send", "still here")
    time.sleep(2.5)
    assert java.ask("receive", 0) == "still here"
    java.do("send", "x" * 70_001)
    assert java.ask("receive", 0) == "x" * 70_001
    assert java.ask("receive", 2500) == "nothing"
    assert "Ended" not in qm.log()


def test_refusals_reach_the_application_with_their_reason(java, connect, qm):
    assert java.ask("connect", qm.port, "ABSENT", "QM1") == "reason 2540"
    assert java.ask("connect", qm.port, "DEV.APP.SVRCONN", "OTHER") == "reason 2058"
    connect(queue="ABSENT")
    assert java.ask("send", "x") == "reason 2085"
    java.do("session", QUEUE, "automatic")
    assert java.ask("send", "x" * 5_000_000) == "reason 2010"
    assert java.ask("select", "colour == 'red'", 0) == "reason 2459"
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) GET(DISABLED) PUT(DISABLED)")
    assert java.ask("send", "x") == "reason 2051"
    assert java.ask("receive", 0) == "reason 2016"


def test_a_listener_gets_what_is_there_and_what_comes(java, connect, c_program, qm):
    long = "".join(f"{number:07}." for number in range(20_000)) + "x"
    c_program("put", input=f"early\n{long}\n")
    connect()
    java.do("listen", QUEUE)
    assert java.ask("heard", 2) == f"early, {long}"
    java.do("stop")
    c_program("put", input="while stopped\n")
    assert qm.depth(QUEUE) == 1
    java.do("start")
    c_program("put", input="late\n")
    assert java.ask("heard", 2) == "while stopped, late"
    assert java.ask("stop-listening") == ""
    c_program("put", input="stays\n")
    assert qm.depth(QUEUE) == 1
    assert "refused" not in qm.log() and "Ended" not in qm.log()


def test_a_rollback_by_one_of_two_listeners_covers_only_its_message(java, connect, qm):
    connect(mode="transacted")
    java.do("stop")
    for queue, texts in ((QUEUE, "a!\nb\n"), ("DEV.QUEUE.2", "1\n2!\n")):
        qm.run("quoin", "put", queue, input=texts)
        java.do("listen", queue)
    java.do("start")
    assert sorted(java.ask("heard", 6).split(", ")) == sorted(
        ["a!", "a! (redelivered)", "b", "1", "2!", "2! (redelivered)"]
    )
    java.do("close")
    assert (qm.depth(QUEUE), qm.depth("DEV.QUEUE.2")) == (0, 0)


@pytest.mark.parametrize("mode", ["automatic", "transacted"])
def test_stopping_or_closing_a_busy_listener_loses_and_repeats_nothing(
    java, connect, c_program, mode
):
    texts = [str(number) for number in range(1000)]
    c_program("put", input="\n".join(texts))
    connect(mode=mode)
    heard = []
    for _ in range(20):
        java.do("listen", QUEUE)
        java.do("stop")
        java.do("start")
        heard += java.ask("stop-listening").replace(",", "").split()
    java.do("listen", QUEUE)
    java.do("close")
    heard += java.ask("stop-listening").replace(",", "").split()
    assert heard + c_program("get").split() == texts


def test_jms_and_c_programs_publish_to_each_other(java, connect, qm):
    qm.quoin("publish", "dev/kept", "early", "--retain", "--priority", 4, "-P", "colour=red")
    qm.quoin("subscribe", "dev/+", "--durable", "C", "--register", "--new-only")
    connect()
    java.do("identify", "client")
    java.do("topic", "subscribe", "red", "plain", "dev/#", "colour = 'red'")
    java.do("topic", "subscribe", "others", "no-local", "dev/#", "")
    java.do("topic", "publish", "dev/a", "Grüße", "red")
    qm.quoin("publish", "dev/b/c", "plain")
    assert java.ask("topic", "drain", "red") == "topic://dev/kept=early topic://dev/a=Grüße"
    assert java.ask("topic", "drain", "others") == "topic://dev/kept=early topic://dev/b/c=plain"
    assert qm.quoin("subscribe", "--durable", "C", "-w", 0, "--topics") == "dev/a\tGrüße\n"
    java.do("close")
    assert "AMQ8147E" in qm.mqsc("DISPLAY QLOCAL(SYSTEM.MANAGED.NDURABLE.*)", check=False)


def test_a_listener_hears_a_topic(java, connect, qm):
    connect()
    java.do("listen-to-topic", "dev/+")
    qm.quoin("publish", "dev/a", "one", "two")
    assert java.ask("heard", 2) == "one, two"


def test_a_durable_subscriber_outlives_a_kill_and_can_change(java, connect, qm):
    def subscribe(selector):
        java.do("identify", "client")
        java.do("topic", "subscribe", "it", "durable", "dev/a", selector)

    connect()
    subscribe("colour = 'red'")
    java.do("topic", "publish", "dev/a", "kept", "red")
    java.do("close")
    qm.kill()
    qm.start()
    subscribe("colour = 'red'")
    assert java.ask("topic", "drain", "it") == "topic://dev/a=kept"
    subscribe("")
    java.do("topic", "publish", "dev/a", "any", "blue")
    assert java.ask("topic", "drain", "it") == "topic://dev/a=any"
    java.do("topic", "leave", "it")
    java.do("topic", "unsubscribe", "name")
    assert "AMQ8147E" in qm.mqsc("DISPLAY QLOCAL(SYSTEM.MANAGED.*)", check=False)


@pytest.mark.parametrize("kind", ["shared", "shared-durable"])
def test_shared_consumers_have_one_subscription(java, connect, qm, kind):
    connect()
    for label in ("first", "second"):
        java.do("topic", "subscribe", label, kind, "dev/a", "")
    java.do("topic", "publish", "dev/a", "once", "")
    assert java.ask("topic", "drain", "first") == "topic://dev/a=once"
    java.do("topic", "leave", "first")
    java.do("topic", "publish", "dev/a", "later", "")
    assert java.ask("topic", "drain", "second") == "topic://dev/a=later"
    java.do("topic", "leave", "second")
    assert ("SUB(JMS:" in qm.mqsc("DISPLAY SUB(*)")) == (kind == "shared-durable")


def test_the_base_classes_publish_and_subscribe(java, qm):
    assert java.ask("base-classes-topic", qm.port, "text") == "dev//base=text"


def test_a_distribution_list_reaches_each_queue_and_each_arrival_is_reported(java, c_program, qm):
    assert java.ask("distribute", qm.port, f"{QUEUE} DEV.QUEUE.2") == "259 259"
    assert java.ask("distribute", qm.port, f"NOWHERE {QUEUE}") == "2137 259"
    assert c_program("get").count("to all") == 2
