"""Wireshark's MQ dissector, which owes nothing to this project, reads a run of IBM's client."""

import dataclasses
import subprocess
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.installation import clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of
from support.queue_manager import QueueManager
from support.recording import recording, write_capture
from support.waiting import PATIENCE_SECONDS, wait_until

HERE = Path(__file__).parent

HEARTBEAT, GET_REPLY, OPEN_REPLY = 0x09, 0x95, 0x93
REPLY = 0x10

# For each type of segment, a field of the last structure that the dissector knows in it. To find
# that, it must have found every earlier structure in its place.
FLOWS = {
    0x01: "mq.id.structid",
    0x05: "mq.tsh.type",
    0x08: "mq.uid.structid",
    0x09: "mq.tsh.type",
    0x0A: "mq.caut.structid",
    0x0C: "mq.socket.type",
    0x0D: "mq.md.structid",
    0x0E: "mq.msgreq.version",
    0x0F: "mq.notif.code",
}
CALLS = {
    0x81: "mq.api.completioncode",  # MQCONN, whose body it knows only up to level 14
    0x82: "mq.api.completioncode",  # MQDISC
    0x83: "mq.open.options",
    0x84: "mq.api.completioncode",  # MQCLOSE
    0x85: "mq.gmo.structid",
    0x86: "mq.pmo.structid",
    0x87: "mq.od.structid",  # MQPUT1, in which it loses its way after a topic's name
    0x88: "mq.api.completioncode",  # MQSET
    0x89: "mq.inq.nbsel",
    0x8A: "mq.api.completioncode",  # MQCMIT
    0x8B: "mq.api.completioncode",  # MQBACK
    0x8C: "mq.spib.structid",
    0x8D: "mq.api.completioncode",  # MQSTAT
    0x8E: "mq.api.completioncode",  # MQSUB
    0xA1: "mq.xa.xid.formatid",  # xa_start
    0xA2: "mq.xa.xid.formatid",  # xa_end
    0xA3: "mq.xa.returnvalue",  # xa_open
    0xA4: "mq.xa.returnvalue",  # xa_close
    0xA5: "mq.xa.xid.formatid",  # xa_prepare
    0xA6: "mq.xa.xid.formatid",  # xa_commit
    0xA7: "mq.xa.xid.formatid",  # xa_rollback
    0xA9: "mq.xa.nbxid",  # xa_recover
}
# The reply to an XA call does not repeat the branch's identifier.
REPLIES = {
    call + REPLY: "mq.xa.returnvalue" if ".xid." in field else field
    for call, field in CALLS.items()
}
EXPECTED = FLOWS | CALLS | REPLIES

# The faults of the dissector in Wireshark 4.0. The evidence for each is that it complains in the
# same way of segments that IBM's client wrote, which a test below demands.
KNOWN_FAULTS = {
    # It counts an MQCHARV's offset from the start of the segment, not of the MQOD.
    ("mq.charv.vsvalue", "Trailing stray characters"),
    # It reads CAUT's user and password 8 bytes early, where newer clients put a token's lengths.
    ("mq.msh.password", "Trailing stray characters"),
}


@dataclass(frozen=True)
class Complaint:
    number: int
    field: str
    text: str


class Dissection:
    def __init__(self, segments, folder):
        self._capture = folder / "run.pcap"
        write_capture(segments, self._capture)
        self.types = []
        self.complaints = [*self._read_structures(), *self._read_warnings()]
        assert len(self.types) == len(segments)

    @property
    def unexplained(self):
        return [c for c in self.complaints if (c.field, c.text) not in KNOWN_FAULTS]

    def _tshark(self, *options):
        command = ["tshark", "-n", "-r", self._capture, *options]
        environment = clean_environment() | {"WIRESHARK_CONFIG_DIR": str(self._capture.parent)}
        return subprocess.run(
            command, env=environment, capture_output=True, text=True, check=True
        ).stdout

    def _read_structures(self):
        names = sorted({"mq.tsh.type", "mq.tsh.cflags1", *EXPECTED.values()})
        options = ["-T", "fields", "-E", "occurrence=f", *(f"-e{name}" for name in names)]
        for number, line in enumerate(self._tshark(*options).splitlines()):
            fields = dict(zip(names, line.split("\t"), strict=True))
            kind = int(fields["mq.tsh.type"] or "0", 16)
            self.types.append(kind)
            if kind not in EXPECTED:
                yield Complaint(number, "mq.tsh.type", "not a known segment of MQ's")
            elif not fields[EXPECTED[kind]] and not is_continuation(kind, fields):
                yield Complaint(number, EXPECTED[kind], "not found")

    def _read_warnings(self):
        details = self._tshark("-T", "pdml", "-Y", "_ws.expert || _ws.malformed")
        for packet in ElementTree.fromstring(details):
            number = int(packet.find(".//field[@name='frame.number']").get("show")) - 1
            for place in packet.iterfind(".//field[@name='_ws.expert']/.."):
                for message in place.iterfind("*/field[@name='_ws.expert.message']"):
                    yield Complaint(number, place.get("name"), message.get("show"))


def is_continuation(kind, fields):
    """Whether it holds only more data of a long message."""
    first = 0x10
    return kind not in (0x01, 0x05, 0x0C) and not int(fields["mq.tsh.cflags1"], 16) & first


def type_of(segment):
    return segment.content[17 if segment.content.startswith(b"TSHM") else 9]


@pytest.fixture(scope="module")
def segments(installation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tour")
    jars = jars_of(
        HERE / "junit/pom.xml", CLIENTS[0].properties, (installation.build or folder) / "jars"
    )
    classes = compile_java([HERE / "tour/Tour.java"], jars, folder / "classes", None)
    password = {"MQ_APP_PASSWORD": "a password"}
    qm = QueueManager(installation, folder / "data", folder / "log", environment=password)
    qm.start()
    try:
        qm.mqsc(
            "DEFINE CHANNEL(UNSHARED) CHLTYPE(SVRCONN) SHARECNV(0)\n"
            "DEFINE CHANNEL(BEATING) CHLTYPE(SVRCONN) HBINT(2)"
        )
        return record_tour(qm, classes, folder)
    finally:
        qm.finish()


def record_tour(qm, classes, folder):
    with recording(qm.port) as (port, recorded):
        command = ["java", *QUICK_START, "-cp", classes, "Tour", str(port)]
        options = {"cwd": folder, "env": clean_environment(), "stdout": subprocess.PIPE}
        with subprocess.Popen(command, **options) as tour:
            try:
                assert tour.stdout.readline() == b"idle\n", qm.log()
                wait_until(
                    lambda: len({s.from_client for s in recorded if type_of(s) == HEARTBEAT}) == 2,
                    "a heartbeat and its answer",
                )
                qm.run("endmqm", "-w", "-r", qm.name)
                assert qm.wait_for_exit() == 0
                qm.start()
                qm.quoin("put", "DEV.QUEUE.1", "the end")
                assert tour.wait(PATIENCE_SECONDS) == 0, qm.log()
            finally:
                tour.kill()
    return recorded


@pytest.fixture(scope="module")
def dissection(segments, tmp_path_factory):
    return Dissection(segments, tmp_path_factory.mktemp("capture"))


def test_no_segment_is_malformed(dissection):
    print(len(dissection.types), "segments;", *dissection.complaints, sep="\n")
    assert dissection.unexplained == []


def test_every_type_of_segment_was_decoded(dissection):
    assert set(dissection.types) == set(EXPECTED)


def test_each_known_fault_shows_in_what_ibms_client_wrote(segments, dissection):
    of_the_client = [c for c in dissection.complaints if segments[c.number].from_client]
    assert {(c.field, c.text) for c in of_the_client} == KNOWN_FAULTS


def cut_short(content):
    """It still frames, and ends in the middle of its first structure."""
    return content[:4] + (100).to_bytes(4, "big") + content[8:100]


def shifted(content):
    """It has four stray bytes before its first structure."""
    return content[:52] + bytes(4) + content[52:-4]


def renamed(content):
    return b"XSH" + content[3:]


@pytest.mark.parametrize(
    ("kind", "corrupt"), [(OPEN_REPLY, cut_short), (GET_REPLY, shifted), (GET_REPLY, renamed)]
)
def test_a_corrupted_segment_is_caught(segments, tmp_path, kind, corrupt):
    number = [type_of(segment) for segment in segments].index(kind)
    victim = dataclasses.replace(segments[number], content=corrupt(segments[number].content))
    caught = Dissection([*segments[:number], victim], tmp_path).unexplained
    assert {complaint.number for complaint in caught} == {number}
