"""The limits on a message, at the last value that is taken and the first that is not."""

import contextlib
import struct

import pytest
from support.mqi import NATIVE_ENCODING, Client, MqError

QUEUE = "DEV.QUEUE.1"
MIB = 1 << 20


@pytest.fixture
def client(lasting_qm):
    with contextlib.closing(Client(lasting_qm)) as connected:
        yield connected
    lasting_qm.mqsc(f"CLEAR QLOCAL({QUEUE})")


@contextlib.contextmanager
def longest_message(qm, length):
    script = f"ALTER QMGR MAXMSGL({{0}})\nALTER QLOCAL({QUEUE}) MAXMSGL({{0}})"
    qm.mqsc(script.format(length))
    try:
        yield
    finally:
        qm.mqsc(script.format(4 * MIB))


def reason_of(client, data, **fields):
    try:
        client.put(QUEUE, data, Persistence=0, **fields)
    except MqError as error:
        return int(str(error).split()[-1])
    return 0


def rfh2(*folders, then=b"MQSTR"):
    padded = [folder.encode() + b" " * (-len(folder) % 4) for folder in folders]
    data = b"".join(struct.pack("<i", len(folder)) + folder for folder in padded)
    fields = (2, 36 + len(data), NATIVE_ENCODING, 1208, then.ljust(8), 0, 1208)
    return struct.pack("<4s4i8s2i", b"RFH ", *fields) + data


def with_properties(names):
    return rfh2("<usr>" + "".join(f"<{name}/>" for name in names) + "</usr>")


def with_names_of(length):
    """Each name counts with the `usr.` in front of it."""
    count, rest = divmod(length - 2048, 4096)
    names = [f"n{number}".ljust(4092, "x") for number in range(count)]
    return with_properties([*names, "a" * 1020, "b" * (1020 + rest)])


def test_expiry(client):
    reasons = [reason_of(client, "", Expiry=tenths) for tenths in (0, 1, 999_999_999, 10**9)]
    assert reasons == [2013, 0, 0, 2013]


@pytest.mark.parametrize(
    ("message", "most", "reason"),
    [
        (lambda count: rfh2(*["<other/>"] * count), 1024, 2334),
        (lambda length: with_properties(["n" * length]), 4095, 2421),
        (lambda count: with_properties(f"n{number}" for number in range(count)), 65_536, 2421),
        (with_names_of, 16 * MIB, 2421),
    ],
    ids=["folders", "a name", "properties", "all names"],
)
def test_what_an_rfh2_may_hold(lasting_qm, client, message, most, reason):
    with longest_message(lasting_qm, 20 * MIB):
        assert reason_of(client, message(most), Format="MQHRF2") == 0
        assert reason_of(client, message(most + 1), Format="MQHRF2") == reason


def test_only_the_first_64_headers_are_searched(client):
    def faulty_at(place):
        return rfh2(then=b"MQHRF2") * (place - 1) + rfh2("<usr><a>1</b></usr>")

    assert reason_of(client, faulty_at(64), Format="MQHRF2") == 2421
    assert reason_of(client, faulty_at(65), Format="MQHRF2") == 0


def test_the_defaults_of_a_new_queue_manager(lasting_qm):
    shown = lasting_qm.mqsc("DISPLAY QMGR ALL")
    for default in ("MAXMSGL(4194304)", "MAXPROPL(NOLIMIT)", "MAXUMSGS(10000)", "MAXHANDS(256)"):
        assert default in shown
    shown = lasting_qm.mqsc("DISPLAY QLOCAL(SYSTEM.DEFAULT.LOCAL.QUEUE)")
    for default in ("MAXMSGL(4194304)", "MAXDEPTH(5000)", "MAXFSIZE(DEFAULT)"):
        assert default in shown


def test_a_message_on_a_channel(lasting_qm):
    lasting_qm.mqsc("DEFINE CHANNEL(NARROW) CHLTYPE(SVRCONN) MAXMSGL(1000) MCAUSER('app')")
    options = {"env": lasting_qm.client_env("NARROW"), "check": False}
    taken, refused = (
        lasting_qm.run("quoin", "put", "DEV.QUEUE.2", "--size", size, **options)
        for size in (1000, 1001)
    )
    assert taken.returncode == 0, taken.stderr
    assert "2010" in refused.stderr


def test_a_pcf_command(lasting_qm, client):
    def reason_for(length):
        """Blanks at the end of an escaped command are what fills it."""
        text = b"PING QMGR".ljust(length - 72)
        command = struct.pack("<9i", 1, 36, 1, 38, 1, 1, 0, 0, 2)
        command += struct.pack("<4i", 3, 16, 1017, 1)
        command += struct.pack("<5i", 4, 20 + len(text), 3014, 0, len(text)) + text
        client.ask("SYSTEM.ADMIN.COMMAND.QUEUE", command, QUEUE, Format="MQADMIN", Persistence=0)
        return struct.unpack_from("<9i", client.get(QUEUE).data)[7]

    lasting_qm.mqsc(f"ALTER QLOCAL(SYSTEM.ADMIN.COMMAND.QUEUE) MAXMSGL({2 * MIB})")
    assert reason_for(MIB) == 0
    assert reason_for(MIB + 4) == 3048  # MQRCCF_MSG_TRUNCATED. Lengths are multiples of four.


def test_the_name_that_a_pcf_command_keeps_through_a_restart(qm, tmp_path):
    (password := tmp_path / "password").write_text("secret")
    ping = struct.pack("<9i", 1, 36, 1, 40, 1, 1, 0, 0, 0)
    put = ("put", "SYSTEM.ADMIN.COMMAND.QUEUE", "--file", "-", "--format", "MQADMIN")
    qm.run("endmqcsv", "QM1")
    for length in (31, 30):
        qm.quoin("user", "add", "u" * length, input="secret")
        env = qm.client_env() | {"QUOIN_USER": "u" * length, "QUOIN_PASSWORD_FILE": str(password)}
        fields = ("--persistent", "--reply-to", QUEUE, "--message-id", length)
        qm.quoin(*put, *fields, input=ping, env=env)
    qm.restart()
    with contextlib.closing(Client(qm)) as client:
        assert client.get(QUEUE)["CorrelId"].rstrip(b"\0") == b"30"
        assert client.get("DEV.DEAD.LETTER.QUEUE")["MsgId"].rstrip(b"\0") == b"31"
