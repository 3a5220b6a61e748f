"""crtmqm, strmqm, endmqm, dltmqm and dspmq."""

import random
import re
import signal
import socket
import subprocess
import time

import pytest
from support.ledger import Ledger
from support.patient import patient
from support.waiting import wait_until


@pytest.fixture
def host(make_queue_manager):
    """Runs commands on an empty data folder, and ends whatever they leave running."""
    host = make_queue_manager(start=False)
    yield host
    for name in re.findall(r"QMNAME\((.*?)\)", host.run("dspmq", "-a").stdout):
        host.run("endmqm", "-p", name)
    for last_words in host.data.glob("qmgrs/*/errors/stderr"):
        assert last_words.read_text() == ""


@pytest.fixture
def started(host):
    host.run("crtmqm", "QM1")
    host.run("strmqm", "QM1")
    return host


def status(host, name="QM1"):
    return re.search(r"STATUS\((.*?)\)", host.run("dspmq", "-m", name).stdout)[1]


def failure(host, *command):
    result = host.run(*command, check=False)
    return result.returncode, result.stderr


def log_of(host):
    return (host.folder / "errors/quoin.log").read_text()


def test_the_whole_life_of_a_queue_manager(host):
    assert host.run("dspmq").stdout == ""
    created = host.run("crtmqm", "QM1").stdout
    assert "queue manager 'QM1' created." in created
    assert created.endswith("Setup completed.\n")
    assert host.run("dspmq").stdout == f"{'QMNAME(QM1)':58}STATUS(Ended immediately)\n"

    assert "queue manager 'QM1' started" in host.run("strmqm", "QM1").stdout
    assert status(host) == "Running"
    assert "Started queue manager QM1" in log_of(host)
    assert "Listening" not in log_of(host)
    ledger = Ledger(host)
    ids = ledger.put("A", 3, 100).ids

    ended = host.run("endmqm", "-w", "QM1").stdout
    assert ended == "Waiting for queue manager 'QM1' to end.\nQuoin queue manager 'QM1' ended.\n"
    assert status(host) == "Ended normally"
    host.run("quoin", "strmqm")
    assert ledger.get("A").ids == ids
    host.run("endmqm", "-i", "QM1")
    assert status(host) == "Ended immediately"

    assert host.run("dltmqm", "QM1").stdout == "Quoin queue manager 'QM1' deleted.\n"
    assert list((host.data / "qmgrs").iterdir()) == []


def test_exit_codes_and_message_ids(started):
    started.run("crtmqm", "IDLE")
    for command, code, words in [
        ("crtmqm QM1", 8, "AMQ8110E"),
        ("crtmqm QM-1", 72, "AMQ7048E"),
        ("crtmqm", 39, "NAME is missing"),
        ("crtmqm -md /tmp QM2", 39, "-md is not one of its flags"),
        ("crtmqm -i x QM2", 39, "-i is not one of its flags"),
        ("crtmqm -x 0 QM2", 39, "from 1 to 999999999"),
        ("crtmqm -p", 39, "-p needs a value"),
        ("crtmqm -ic /absent QM2", 39, "/absent: No such file"),
        (f"crtmqm -c {'x' * 65} QM2", 39, "DESCR"),
        ("strmqm QM1", 5, "queue manager running"),
        ("strmqm QM2", 16, "AMQ8118E"),
        ("strmqm", 16, "no default"),
        ("endmqm QM2", 16, "AMQ8118E"),
        ("endmqm IDLE", 40, "AMQ8146E"),
        ("endmqm -i -w QM1", 39, "only one of"),
        ("dltmqm QM1", 5, "queue manager running"),
        ("dltmqm QM2", 16, "AMQ8118E"),
        ("dltmqm IDLE QM1", 39, "'QM1' was not expected"),
        ("dspmq -m QM2", 72, "AMQ7048E"),
        ("dspmq -o colour", 36, "colour"),
    ]:
        actual_code, errors = failure(started, *command.split())
        assert (actual_code, words in errors) == (code, True), f"{command}: {errors}"
    assert re.findall(r"\((.*?)\)", started.run("dspmq").stdout) == [
        *("IDLE", "Ended immediately", "QM1", "Running")
    ]


@pytest.mark.parametrize("command", ["crtmqm", "strmqm", "endmqm", "dltmqm", "dspmq"])
def test_each_has_help(host, command):
    assert f"Usage: {command} [" in host.run(command, "--help").stdout
    assert command in host.run("quoin", "--help").stdout


def test_z_prints_nothing(host):
    for command in ("crtmqm -z QM1", "crtmqm -z QM1", "strmqm -z QM1", "endmqm -zi QM1"):
        result = host.run(*command.split(), check=False)
        assert result.stdout + result.stderr == ""
    assert status(host) == "Ended immediately"
    assert "Stopped" in log_of(host)


def test_crtmqm_flags_have_their_effect(host, tmp_path):
    script = tmp_path / "queues.mqsc"
    script.write_text("DEFINE QLOCAL(FIRST)")
    host.run("crtmqm", "OTHER")
    host.run(
        *("crtmqm", "-q", "-c", "Bob's ') MAXHANDS(1", "-u", "my.dlq", "-d", "XQ", "-x", 7),
        *("-h9", "-t", 5, "-p", 0, "-ic", script, "-lc", "-lf", 4096, "-lp", 3, "QM1"),
    )
    script.write_text("DEFINE QLOCAL(LATER)")
    host.run("strmqm")
    shown = host.run("runmqsc", input="DISPLAY QMGR\nDISPLAY QLOCAL(LATER)").stdout
    for attribute in (
        *("QMNAME(QM1)", "DESCR(Bob's ') MAXHANDS(1)", "DEADQ(my.dlq)", "DEFXMITQ(XQ)"),
        *("MAXUMSGS(7)", "MAXHANDS(9)", "TRIGINT(5)"),
    ):
        assert attribute in shown
    port = re.search(r"Listening on 127.0.0.1:(\d+)", log_of(host))[1]
    socket.create_connection(("127.0.0.1", port)).close()


def test_strmqm_says_why_it_did_not_start(host):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        host.run("crtmqm", "-p", busy.getsockname()[1], "QM1")
        code, errors = failure(host, "strmqm", "QM1")
        assert (code, "Address already in use" in errors) == (71, True)
        assert status(host) == "Ended immediately"
        host.run("strmqm", "-ns", "QM1")
    assert status(host) == "Running"


def test_a_controlled_end_waits_for_applications(started):
    ledger = Ledger(started)
    ledger.put("A", 1, 10)
    with patient(started, "A", "hold") as finish, patient(started, "B", "polite") as polite:
        assert started.run("endmqm", "QM1").stdout.startswith("Quiesce request accepted.")
        assert polite() == 2161
        assert ledger.get("A").reason == 2161
        started.run("endmqm", "-c", "QM1")
        assert status(started) == "Quiescing"
        assert finish() == 0
    wait_until(lambda: status(started) == "Ended normally", "the end")
    started.run("strmqm", "QM1")
    assert started.depth("A") == 0


@pytest.mark.parametrize(
    ("commands", "ending"),
    [
        (["-i"], "Ended immediately"),
        (["-c", "-i"], "Ended immediately"),
        (["-w -t 0"], "Ended immediately"),
        (["-p"], "Ended pre-emptively"),
        (["-tp 0"], "Ended pre-emptively"),
    ],
)
def test_other_ends_back_applications_out(started, commands, ending):
    Ledger(started).put("A", 1, 10)
    with patient(started, "A", "hold") as finish:
        for flags in commands:
            started.run("endmqm", *flags.split(), "QM1")
        assert status(started) == ending
        assert finish() == 2009
    started.run("strmqm", "QM1")
    assert started.depth("A") == 1


def test_endmqm_ends_a_foreground_server_whatever_mqserver_says(qm):
    elsewhere = {"MQSERVER": f"NO.SUCH.CHANNEL/TCP/127.0.0.1({qm.port})"}
    qm.run("endmqm", "-w", "QM1", env=qm.local_env | elsewhere)
    assert qm.wait_for_exit() == 0


def test_a_preemptive_end_kills_a_server_that_hangs(qm):
    qm.send_signal(signal.SIGSTOP)
    qm.run("endmqm", "-p", "QM1")
    assert qm.wait_for_exit() == -signal.SIGKILL
    assert status(qm) == "Ended pre-emptively"


def test_dspmq_knows_of_a_crash(qm):
    qm.kill()
    assert status(qm) == "Ended unexpectedly"
    qm.start()
    assert "ended unexpectedly last time" in qm.log()
    assert status(qm) == "Running"


def test_dspmq_flags(started):
    started.run("crtmqm", "-q", "other/QM.2")
    first, second = f"{'QMNAME(QM1)':58}", f"{'QMNAME(other/QM.2)':58}"

    def shown(*flags):
        return started.run("dspmq", *flags).stdout.splitlines()

    assert shown("-n") == [first + "STATUS(RUNNING)", second + "STATUS(ENDED IMMEDIATELY)"]
    assert shown("-o", "default") == [first + "DEFAULT(no)", second + "DEFAULT(yes)"]
    assert shown("-a") == shown("-mQM1") == shown("-m", "Q*") == [first + "STATUS(Running)"]
    assert shown("-x")[1] == f"    INSTANCE({socket.gethostname()}) MODE(Active)"
    everything = shown("-o", "all")[0]
    assert everything.startswith(first + "STATUS(Running) DEFAULT(no) STANDBY(Not permitted) ")
    assert f"INSTPATH({started.installation.prefix})" in everything


def test_dltmqm_deletes_only_that_queue_managers_folder(host, tmp_path):
    (tmp_path / "precious").write_text("kept")
    for name in ("QM1", "QM1.A", "..", "../QM1", "/"):
        host.run("crtmqm", name)
    host.run("crtmqm", "-q", "QM")
    (host.data / "qmgrs/QM/link").symlink_to(tmp_path)
    for name in ("..", "../QM1", "/", "QM"):
        host.run("dltmqm", name)
    assert sorted(path.name for path in (host.data / "qmgrs").iterdir()) == ["QM1", "QM1!A"]
    assert (tmp_path / "precious").read_text() == "kept"
    host.run("crtmqm", "QM")
    assert "DEFAULT(yes)" not in host.run("dspmq", "-o", "default").stdout


def test_an_interrupted_creation_or_deletion_leaves_all_or_nothing(host):
    def seconds_for(*command):
        began = time.monotonic()
        host.run(*command)
        return time.monotonic() - began

    def exists_whole():
        if host.run("dspmq").stdout == "":
            return False
        host.run("strmqm", "QM1")
        assert "MAXUMSGS(7)" in host.mqsc("DISPLAY QMGR MAXUMSGS")
        host.run("endmqm", "-i", "QM1")
        return True

    create, delete = ("crtmqm", "-z", "-x7", "QM1"), ("dltmqm", "-z", "QM1")
    usual = {command: seconds_for(*command) for command in (create, delete)}
    exists = False
    for _ in range(30):
        program, *flags = command = delete if exists else create
        with subprocess.Popen(
            [host.installation.program(program), *flags], env=host.local_env
        ) as run:
            time.sleep(random.uniform(0, 1.3 * usual[command]))
            run.kill()
        exists = exists_whole()
    host.run("crtmqm", "LAST")
    assert {path.name for path in (host.data / "qmgrs").iterdir()} <= {"QM1", "LAST"}
