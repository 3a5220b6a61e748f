"""Services: what their programs are given, and when they start and stop."""

import os
import re
import signal
from pathlib import Path

import pytest
from support.displays import message_ids, records
from support.monitor import INITQ
from support.waiting import wait_until

KILL = "STOPCMD('sh') STOPARG('-c \"kill +MQ_SERVER_PID+\"')"
# It ends by itself, should a failed test leave it behind.
SLEEPER = "SERVTYPE(SERVER) STARTCMD('sleep') STARTARG('200')"


def define(qm, attributes, name="S"):
    qm.mqsc(f"DEFINE SERVICE({name}) {attributes} REPLACE")


def process_of(qm, name="S"):
    command = f"DISPLAY SVSTATUS({name}) WHERE(STATUS EQ RUNNING)"
    return int(wait_until(lambda: records(qm, command), "the service to run")[0]["PID"])


def exists(process):
    return Path(f"/proc/{process}").exists()


def is_running(process):
    """An orphan that has ended may never be reaped."""
    try:
        return "\nState:\tZ" not in Path(f"/proc/{process}/status").read_text()
    except (FileNotFoundError, ProcessLookupError):
        return False


def run_command(qm, attributes):
    define(qm, f"{attributes} STDOUT('+MQ_Q_MGR_DATA_PATH+out') STDERR('errors.txt')")
    ended = qm.log().count("has ended with")
    qm.mqsc("START SERVICE(S)")
    wait_until(lambda: qm.log().count("has ended with") > ended, "the command to end")
    return (qm.folder / "out").read_text()


def test_a_server_runs_once_and_inherits_nothing(qm):
    start, stop = "START SERVICE(S)", "STOP SERVICE(S)"
    define(qm, f"{SLEEPER} {KILL}")
    assert message_ids(qm, start, start, f"{start} IGNSTATE(YES)", "DELETE SERVICE(S)") == [
        *("AMQ8733I", "AMQ8737W", "AMQ8733I", "AMQ8148E")
    ]
    [status] = records(qm, "DISPLAY SVSTATUS(S)")
    assert (status["STATUS"], status["STARTCMD"]) == ("RUNNING", "sleep")
    process = int(status["PID"])
    folder = Path(f"/proc/{process}")
    wait_until(lambda: len(list((folder / "fd").iterdir())) == 3, "its libraries to be loaded")
    assert {str(each.readlink()) for each in (folder / "fd").iterdir()} == {"/dev/null"}
    masks = re.findall(r"Sig(?:Blk|Ign):\s*(\w+)", (folder / "status").read_text())
    standard_signals = (1 << 31) - 1
    assert [int(mask, 16) & standard_signals for mask in masks] == [0, 0]
    assert os.getsid(process) == process

    assert message_ids(qm, stop) == ["AMQ8732I"]
    wait_until(lambda: not exists(process), "the process to be reaped")
    assert message_ids(qm, stop, f"{stop} IGNSTATE(YES)", "DELETE SERVICE(S)") == [
        *("AMQ8738W", "AMQ8732I", "AMQ8627I")
    ]


def test_arguments_are_text_with_inserts_and_no_shell_reads_them(qm):
    (qm.data / "service.env").write_text("SITE=general\nWIDE=a b\n")
    (qm.folder / "service.env").write_text("# Ours\r\nSITE = own\r\n", encoding="utf-16")
    arguments = (
        '[%s] +QMNAME+/+MQ_SERVICE_NAME+ "two words" $HOME;* +SITE+ +WIDE+ 1+1+NONE+ '
        "+MQ_SERVER_PID+ +MQ_DATA_PATH+ +MQ_Q_MGR_DATA_NAME+"
    )
    printed = f"[QM1/S][two words][$HOME;*][own][a b][1+1+NONE+][0][{qm.data}/][QM1]"
    assert run_command(qm, f"STARTCMD('printf') STARTARG('{arguments}')") == printed
    assert run_command(qm, "STARTCMD('printenv') STARTARG('SITE')") == printed + "own\n"
    run_command(qm, "STARTCMD('sh') STARTARG('-c \"echo oh >&2; exit 3\"')")
    assert (qm.folder / "errors.txt").read_text() == "oh\n"
    assert "has ended with exit code 3" in qm.log()
    assert records(qm, "DISPLAY SVSTATUS(*)") == []


def test_a_service_that_cannot_start_says_why(qm):
    os.mkfifo(qm.folder / "unread")
    for attributes, words in {
        "": "AMQ8740E",
        "STARTCMD('/no/such')": "cannot run /no/such: No such file",
        "STARTCMD('true') STDOUT('/no/such')": "cannot write to /no/such",
        "STARTCMD('true') STDERR('unread')": "cannot write to",
        "STARTCMD('true') STARTARG('\"open')": "never closed",
    }.items():
        define(qm, f"SERVTYPE(SERVER) {attributes}")
        answer = qm.run("runmqsc", "QM1", input="START SERVICE(S)", check=False)
        assert (answer.returncode, words in answer.stdout) == (10, True), answer.stdout
        assert records(qm, "DISPLAY SVSTATUS(*)") == []
    (qm.folder / "service.env").write_text("A=1\nsecret\n")
    define(qm, "STARTCMD('true')")
    assert "service.env, line 2" in qm.mqsc("START SERVICE(S)", check=False)
    assert "secret" not in qm.log()
    assert message_ids(qm, "STOP SERVICE(S)") == ["AMQ8739E"]


def test_a_stop_command_is_never_aimed_at_a_stranger(qm, tmp_path):
    # A server that has died is not stopped, and a command's `kill 0` reaches only itself.
    define(qm, f"{SLEEPER} STOPCMD('touch') STOPARG('{tmp_path}/ran')")
    qm.mqsc("START SERVICE(S)")
    os.kill(process_of(qm), signal.SIGKILL)
    qm.wait_for_log("has ended with signal 9")
    assert message_ids(qm, "STOP SERVICE(S)") == ["AMQ8738W"]
    assert not (tmp_path / "ran").exists()
    define(qm, KILL)
    qm.mqsc("STOP SERVICE(S)")
    qm.wait_for_log("has ended with signal 15")
    qm.mqsc("PING QMGR")

    # While a STOPCMD runs, the id that it was given stays taken.
    os.mkfifo(gate := tmp_path / "gate")
    define(qm, f"{SLEEPER} STOPCMD('sh') STOPARG('-c \"kill +MQ_SERVER_PID+; cat {gate}\"')")
    qm.mqsc("START SERVICE(S)")
    process = process_of(qm)
    qm.mqsc("STOP SERVICE(S)")
    wait_until(lambda: not records(qm, "DISPLAY SVSTATUS(S)"), "the server to end")
    was_kept = exists(process)
    gate.write_text("")
    assert was_kept
    wait_until(lambda: not exists(process), "the process to be reaped")


def test_control_decides_what_starts_and_stops_with_the_queue_manager(qm, tmp_path):
    def marks():
        return {path.name for path in tmp_path.iterdir()}

    define(qm, f"{SLEEPER} CONTROL(QMGR) {KILL}", "KILLED")
    define(qm, f"{SLEEPER} CONTROL(QMGR)", "BLANK")
    define(qm, f"{SLEEPER} CONTROL(STARTONLY) {KILL}", "LEFT")
    define(qm, SLEEPER, "MANUAL")
    touch = f"STARTARG('{tmp_path}/started') STOPCMD('touch') STOPARG('{tmp_path}/stopped')"
    define(qm, f"CONTROL(QMGR) STARTCMD('touch') {touch}", "COMMAND")

    qm.arguments.append("--isolated")
    qm.restart()
    qm.mqsc("START SERVICE(COMMAND)\nSTOP SERVICE(COMMAND)\nSTOP SERVICE(BLANK)")
    assert records(qm, "DISPLAY SVSTATUS(*)") == []
    assert "Held back STOP SERVICE(COMMAND)" in qm.log()
    qm.stop()
    assert marks() == set()

    qm.arguments.remove("--isolated")
    qm.start()
    killed, blank, left = (process_of(qm, name) for name in ("KILLED", "BLANK", "LEFT"))
    try:
        assert records(qm, "DISPLAY SVSTATUS(MANUAL)") == []
        wait_until(lambda: marks() == {"started"}, "the command to run")
        qm.stop()
        assert marks() == {"started", "stopped"}
        assert [is_running(each) for each in (killed, blank, left)] == [False, False, True]
    finally:
        os.kill(left, signal.SIGKILL)


@pytest.mark.parametrize("ending", ["-w", "-i"])
def test_a_trigger_monitor_runs_as_a_service(make_queue_manager, tmp_path, ending):
    qm = make_queue_manager(start=False)
    (tmp_path / "work").write_text(f"{qm.installation.program('quoin')} get -m QM1 WORK\n")
    script = tmp_path / "monitor.mqsc"
    script.write_text(
        f"DEFINE PROCESS(P) APPLICID('sh {tmp_path}/work')\n"
        f"DEFINE QLOCAL(WORK) TRIGGER PROCESS(P) INITQ({INITQ})\n"
        "DEFINE SERVICE(S) CONTROL(QMGR) SERVTYPE(SERVER) STARTCMD('+MQ_INSTALL_PATH+bin/runmqtrm')"
        f" STARTARG('-m +QMNAME+ -q {INITQ}') {KILL} STDOUT('{tmp_path}/out')\n"
        "START SERVICE(S)"
    )
    qm.arguments += ["--mqsc", script]
    qm.start()
    monitor = process_of(qm)
    qm.quoin("put", "WORK", "the job")
    wait_until(lambda: "the job" in (tmp_path / "out").read_text(), "the triggered program")
    assert qm.log().count("Started service S") == 1
    qm.run("endmqm", ending, "QM1")
    assert qm.wait_for_exit() == 0
    assert not is_running(monitor)


def test_a_start_up_script_may_start_a_command_again(make_queue_manager, tmp_path):
    (script := tmp_path / "twice.mqsc").write_text(
        f"DEFINE SERVICE(S) STARTCMD('touch') STARTARG('{tmp_path}/one')\nSTART SERVICE(S)\n"
        f"ALTER SERVICE(S) STARTARG('{tmp_path}/two')\nSTART SERVICE(S)"
    )
    make_queue_manager(arguments=["--mqsc", script])
    wait_until(lambda: (tmp_path / "one").exists() and (tmp_path / "two").exists(), "both runs")
