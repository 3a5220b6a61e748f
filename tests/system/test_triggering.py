"""The trigger monitors and `quoin why-not-triggered`, against a running queue manager."""

import contextlib
import signal
import struct

import pytest
from support.installation import SOURCE_ROOT
from support.monitor import INITQ, running_monitor
from support.waiting import PATIENCE_SECONDS, wait_until


@pytest.fixture
def start_monitor(qm, tmp_path):
    """Programs run in tmp_path. `./record` writes each of its arguments on a line."""
    record = tmp_path / "record"
    record.write_text("#!/bin/sh\nprintf '%s\\n' \"$@\"\n")
    record.chmod(0o700)
    qm.mqsc("DEFINE QLOCAL(DEAD)\nALTER QMGR DEADQ(DEAD)")
    with contextlib.ExitStack() as stack:
        yield lambda program="runmqtrm": stack.enter_context(running_monitor(qm, tmp_path, program))


def define(qm, process, queue=""):
    qm.mqsc(f"DEF PROCESS(P) {process}\nDEF QLOCAL(WORK) TRIGGER PROCESS(P) INITQ({INITQ}) {queue}")


def put(qm, queue="WORK", *options):
    qm.run("quoin", "put", "-m", "QM1", *options, queue, "job")


def dead_letter(qm):
    """The reason, the queue that the message was on, and its body."""
    letter = qm.run("quoin", "get", "-m", "QM1", "--wait", 100, "--raw", "DEAD", text=False).stdout
    assert letter[:4] == b"DLH "
    return struct.unpack_from("<i", letter, 8)[0], letter[12:60].decode().rstrip(), letter[172:]


@pytest.mark.parametrize("program", ["runmqtrm", "runmqtmc"])
def test_the_trigger_is_one_argument_and_never_shell_text(qm, start_monitor, tmp_path, program):
    data = '\'; touch a; "$(touch b)" `touch c` *'
    quoted = data.replace("'", "''")
    define(qm, "APPLICID('./record one') ENVRDATA('two >out') USERDATA(U)", f"TRIGDATA('{quoted}')")
    monitor = start_monitor(program)
    put(qm)
    monitor.wait_for("ended with exit code 0")
    trigger = (
        f"TMC    2{'WORK':48}{'P':48}{data:64}{'':4}"
        f"{'./record one':256}{'two >out':128}{'U':128}{'QM1':48}"
    )
    assert len(trigger) == 732
    assert (tmp_path / "out").read_text().splitlines() == ["one", trigger, "two"]
    assert {path.name for path in tmp_path.iterdir()} == {"record", "monitor.log", "out"}


def test_a_program_that_leaves_messages_is_started_again(qm, start_monitor, tmp_path):
    (tmp_path / "one").write_text(f"{qm.installation.program('quoin')} get -m QM1 WORK >>got\n")
    define(qm, "APPLICID('sh one')")
    for _ in range(3):
        put(qm)
    start_monitor().wait_for("ended with exit code 0", 3)
    assert (tmp_path / "got").read_text() == "job\n" * 3


@pytest.mark.parametrize("process", ["APPLICID('sh meet &')", "APPLICID('sh meet') ENVRDATA('&')"])
def test_a_final_ampersand_lets_programs_run_together(qm, start_monitor, tmp_path, process):
    # Each ends well only if it sees the other start.
    (tmp_path / "meet").write_text(
        'echo >>here\nfor _ in $(seq 2000); do [ "$(wc -l <here)" = 2 ] && exit; sleep 0.05; done\n'
        "exit 1\n"
    )
    define(qm, process, "TRIGTYPE(EVERY)")
    monitor = start_monitor()
    put(qm)
    put(qm)
    monitor.wait_for("ended with exit code 0", 2)


@pytest.mark.parametrize(
    ("process", "reason"),
    [
        ("APPLICID('./missing')", 265),
        ("APPLICID('./missing') ENVRDATA('&')", 265),
        ("APPLICID(' ')", 265),
        ("APPLICID('./record >out;')", 265),
        ("APPLICID('./record >out') APPLTYPE(CICS)", 267),
    ],
)
def test_what_cannot_be_started_is_dead_lettered(qm, start_monitor, tmp_path, process, reason):
    define(qm, process)
    start_monitor()
    put(qm)
    found, queue, body = dead_letter(qm)
    assert (found, queue, body[:12], len(body)) == (reason, INITQ, b"TM  \1\0\0\0WORK", 684)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("process", ["P", "UNKNOWN"])
def test_a_forged_trigger_message_runs_nothing(qm, start_monitor, tmp_path, process):
    define(qm, "APPLICID('./record >out')")
    start_monitor()
    forged = f"TM  \1\0\0\0{'WORK':48}{process:48}{'':64}\6\0\0\0{'./record >out #':512}".encode()
    putter = qm.installation.compile(SOURCE_ROOT / "tests/support/put_trigger.c")
    qm.run(putter, "QM1", INITQ, input=forged)
    assert dead_letter(qm) == (265, INITQ, forged)
    assert not (tmp_path / "out").exists()


def test_a_true_message_for_a_queue_of_the_forgers_choice_runs_nothing(qm, start_monitor, tmp_path):
    define(qm, "APPLICID('./record >out')")
    start_monitor()
    forged = f"TM  \1\0\0\0{'DEV.QUEUE.1':48}{'P':48}{'':64}\6\0\0\0{'./record >out':512}".encode()
    putter = qm.installation.compile(SOURCE_ROOT / "tests/support/put_trigger.c")
    qm.run(putter, "QM1", INITQ, input=forged)
    assert dead_letter(qm) == (265, INITQ, forged)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(("ending", "kind"), [("", "FIRST"), ("&", "EVERY"), ("", "DEPTH")])
def test_a_program_killed_before_it_opens_its_queue_starts_again(
    qm, start_monitor, tmp_path, ending, kind
):
    (tmp_path / "once").write_text("[ -e killed ] && exit\ntouch killed\nkill -9 $$\n")
    define(qm, f"APPLICID('sh once {ending}')", f"TRIGTYPE({kind})")
    put(qm)
    start_monitor().wait_for("ended with exit code 0")


def test_a_trigger_made_stale_by_an_alter_starts_the_new_program(qm, start_monitor):
    define(qm, "APPLICID('false')")
    monitor = start_monitor()
    with monitor.paused():
        put(qm)
        qm.mqsc("ALTER PROCESS(P) APPLICID('true')")
    monitor.wait_for("ended with exit code 0")
    assert dead_letter(qm)[0] == 265


def test_another_kind_of_message_is_never_lost_if_persistent(qm, start_monitor):
    qm.mqsc(f"ALTER QLOCAL({INITQ}) DEFPSIST(YES)")
    monitor = start_monitor()
    qm.run("quoin", "put", "-m", "QM1", INITQ, "x" * 900)
    assert dead_letter(qm) == (266, INITQ, b"x" * 900)
    qm.mqsc("ALTER QMGR DEADQ(' ')")
    put(qm, INITQ)
    assert monitor.process.wait(PATIENCE_SECONDS) == 10
    assert qm.depth(INITQ) == 1


def test_the_monitor_lets_the_queue_manager_quiesce(qm, start_monitor):
    monitor = start_monitor()
    qm.run("endmqm", "QM1")
    assert monitor.process.wait(PATIENCE_SECONDS) == 0
    assert qm.wait_for_exit() == 0


def test_a_monitor_without_its_queue_does_not_start(qm):
    result = qm.run("runmqtrm", "-m", "QM1", "-q", "NONE", check=False)
    assert result.returncode == 20
    assert "2085" in result.stderr


def test_why_not_triggered_follows_the_monitor(qm, start_monitor):
    def unmet():
        lines = qm.run("quoin", "why-not-triggered", "-m", "QM1", "WORK").stdout.splitlines()
        return [line.split()[1:4] for line in lines if line.startswith("   NO ")]

    define(qm, "APPLICID('true')")
    put(qm)
    assert unmet() == [["A", "trigger", "monitor"]]
    monitor = start_monitor()
    assert unmet() == [["A", "further", "put"]]
    monitor.process.send_signal(signal.SIGTERM)
    wait_until(lambda: len(unmet()) == 2, "the monitor to be missed")
    for name, complaint in [("NONE", "not found"), ("WORK') ALL", "not a valid name")]:
        result = qm.run("quoin", "why-not-triggered", "-m", "QM1", name, check=False)
        assert result.returncode == 1
        assert complaint in result.stderr
