"""The kit's worker loop, in a program built against the installed tree."""

import contextlib
import email
import json
import signal
import stat
import subprocess
import time

import pytest
from support.installation import SOURCE_ROOT
from support.monitor import running_monitor
from support.waiting import PATIENCE_SECONDS, wait_until
from support.work import Work

FOR_LONG = 3600
MESSAGE = f"Message {'11' * 24} on WORK"


@pytest.fixture
def work(qm, tmp_path):
    return Work(qm, tmp_path)


@pytest.fixture
def worker(installation):
    return installation.compile(SOURCE_ROOT / "tests/support/worker.cpp", library="quoin")


@pytest.fixture
def sendmail(tmp_path):
    """The only sendmail that a worker finds. It leaves `arguments` and `mail` beside itself."""
    mock = tmp_path / "sendmail"
    mock.write_text(
        f"#!/bin/sh\ncd {tmp_path}\nprintf '%s\\n' \"$@\" >>arguments\n/bin/cat >>mail\n"
    )
    mock.chmod(0o700)
    return mock


@pytest.fixture
def run(qm, work, worker, sendmail):
    """Runs the worker to its end, and checks its exit code."""

    def run_worker(*arguments, code=0):
        environment = qm.local_env | {"PATH": str(sendmail.parent)}
        result = qm.run(worker, work.config, *arguments, env=environment, check=False)
        assert result.returncode == code, result.stderr
        return result

    return run_worker


@pytest.fixture
def start(qm, work, worker):
    """Starts a worker that waits for long, and returns once it has the queue open."""
    with contextlib.ExitStack() as stack:

        def start_worker(**entries):
            work.configure(sleep_time=FOR_LONG, **entries)
            readers = work.readers()
            process = stack.enter_context(
                subprocess.Popen([worker, work.config], env=qm.local_env, stdout=subprocess.DEVNULL)
            )
            stack.callback(process.kill)
            wait_until(lambda: work.readers() > readers and not work.has_trigger(), "the worker")
            return process

        yield start_worker


def test_input_output_and_reply_queues(work, run):
    work.configure(output_qname="OUT", reply_qname="REPLIES")
    work.put(["a", "b"])
    work.put(["c"], reply_queue="DEV.QUEUE.1")
    assert run().stdout == "a\nb\nc\n"
    assert work.take("OUT") == ["out a", "out b", "out c"]
    assert work.take("REPLIES") == ["reply a", "reply b"]
    assert work.take("DEV.QUEUE.1") == ["reply c"]
    assert work.take("WORK") == []
    assert work.has_trigger()
    assert not work.error_file.exists()


def test_qmanager_chooses_among_several(work, run, make_queue_manager, tmp_path):
    second = Work(make_queue_manager(name="QM2"), tmp_path)
    work.put(["first"])
    second.put(["second"])
    work.configure(qmanager="QM2")
    assert run().stdout == "second\n"


def test_the_input_may_be_an_alias(qm, work, run):
    qm.mqsc("DEFINE QALIAS(JOBS) TARGET(WORK)")
    work.configure(input_qname="JOBS")
    work.put(["a"])
    assert run().stdout == "a\n"


def test_sleep_time_is_waited_in_full(work, run):
    work.configure(sleep_time=1)
    began = time.monotonic()
    run()
    assert time.monotonic() - began >= 1


def test_a_message_that_comes_within_sleep_time_is_handled(qm, work, start):
    process = start()
    time.sleep(0.5)  # Several of the pieces that its wait is made of.
    work.put(["late"])
    wait_until(lambda: qm.depth("WORK") == 0, "the message to be taken")
    assert process.poll() is None


def test_message_size_sets_a_longer_message_aside_whole(work, run):
    work.configure(message_size=5)
    work.put(["12345", "123456", "1"])
    assert run().stdout == "12345\n1\n"
    assert work.take("ERRORS") == ["123456"]
    assert "longer than message_size, 5 bytes" in work.error_file.read_text()


@pytest.mark.parametrize(("allowed", "tries", "failed"), [(0, 1, 1), (1, 2, 1), (2, 3, 0)])
def test_warnings_allowed_gives_further_tries(qm, work, run, allowed, tries, failed):
    work.configure(warnings_allowed=allowed, output_qname="OUT")
    work.put(["flaky"])
    assert run().stdout == "flaky\n" * tries
    assert work.error_file.read_text().count("will be tried again") == tries - 1
    assert (qm.depth("ERRORS"), qm.depth("OUT")) == (failed, 1 - failed)


@pytest.mark.parametrize("output", [None, "OUT"])
def test_a_failed_message_reaches_the_queue_the_file_and_the_mail(work, run, tmp_path, output):
    work.configure(error_mail_addr="operations@example.com", output_qname=output)
    work.put(["fail", "good"])
    line = f"{MESSAGE} failed: fail; it goes to ERRORS\n"
    assert run().stderr == line
    assert work.take("ERRORS") == ["fail"]
    assert work.take("OUT") == (["out good"] if output else [])
    assert work.error_file.read_text().split(" ", 1)[1] == f"{line}  4 bytes: fail\n"
    assert stat.S_IMODE(work.error_file.stat().st_mode) == 0o600
    assert (tmp_path / "arguments").read_text() == "-i\n--\noperations@example.com\n"
    assert (tmp_path / "mail").read_text().endswith(f"\n\n{line}  4 bytes: fail\n")


def test_reports_hold_no_password_and_no_header_or_line_of_a_messages(qm, work, run, tmp_path):
    work.configure(error_mail_addr="operations@example.com", database_login="loader/hunter2")
    body = "fail hunter2\r\nBcc: thief@example.com\n\n.\n\x1b[2J" + "x" * 70_000
    qm.run("quoin", "put", "-m", "QM1", "WORK", body)
    complaint = run().stderr
    mail = (tmp_path / "mail").read_text()
    for report in (complaint, work.error_file.read_text(), mail):
        assert "fail ***\\x0D\\x0ABcc: thief@example.com\\x0A\\x0A.\\x0A\\x1B[2J" in report
        assert "hunter2" not in report
    assert work.error_file.read_text().count("\n") == 2
    assert email.message_from_string(mail).keys() == ["To", "Subject", "Auto-Submitted"]
    assert max(map(len, mail.splitlines())) < 998
    assert (
        qm.run("quoin", "get", "-m", "QM1", "--raw", "ERRORS", text=False).stdout == body.encode()
    )


def test_a_report_shows_the_first_64_kib(qm, work, run):
    body = "fail".ljust(65_536, "x")
    qm.quoin("put", "WORK", body, body + "y")
    run()
    assert work.error_file.read_text().splitlines()[1::2] == [
        f"  65536 bytes: {body}",
        f"  65537 bytes: {body}...",
    ]


def test_properties_and_segments_are_hidden_from_the_handler_and_kept(qm, work, run):
    qm.mqsc("ALTER QLOCAL(WORK) MAXMSGL(1024)\nALTER QLOCAL(ERRORS) MAXMSGL(2048)")
    work.configure(output_qname="OUT")
    body = "fail" + "x" * 5000
    qm.quoin("put", "-P", "colour=red", "--segment", "WORK", body)
    before = json.loads(qm.quoin("browse", "--json", "--complete", "WORK"))
    assert run().stdout == f"{body}\n"
    after = json.loads(qm.quoin("get", "--json", "--complete", "ERRORS"))
    assert "red" in json.dumps(after["properties"])
    assert after == before


def test_two_workers_do_not_pass_a_failing_message_between_them_for_ever(qm, work, start):
    start(output_qname="OUT")
    start(output_qname="OUT")
    work.put(["fail"])
    wait_until(lambda: qm.depth("ERRORS") == 1, "the message to be set aside")
    assert qm.depth("OUT") == 0


def test_a_way_of_reporting_that_fails_stops_nothing(work, run, sendmail, tmp_path):
    sendmail.write_text("#!/bin/sh\nexit 75\n")
    work.configure(error_mail_addr="a@example.com", error_filename=str(tmp_path / "no/errors"))
    work.put(["odd", "good"])
    result = run()
    assert result.stdout == "odd\ngood\n"
    assert "Cannot mail a@example.com: sendmail gave exit code 75" in result.stderr
    assert "no/errors: No such file or directory" in result.stderr
    assert work.take("ERRORS") == ["odd"]


def test_the_error_queue_defaults_to_boqname_and_without_one_nothing_is_lost(qm, work, run):
    work.configure(error_qname=None)
    work.put(["fail"])
    assert "neither error_qname nor BOQNAME" in run(code=1).stderr
    qm.mqsc("ALTER QLOCAL(WORK) BOQNAME(ERRORS)\nALTER QLOCAL(ERRORS) PUT(DISABLED)")
    assert "it stays: cannot put to ERRORS: 2051" in run(code=1).stderr
    qm.mqsc("ALTER QLOCAL(ERRORS) PUT(ENABLED)")
    run()
    assert work.take("ERRORS") == ["fail"]


@pytest.mark.parametrize(
    ("entries", "complaint"),
    [
        ({"input_qname": None}, "input_qname is not set"),
        ({"qmanager": "NONE"}, "cannot connect to NONE: 2058"),
        ({"error_qname": "NONE"}, "cannot open NONE: 2085 MQRC_UNKNOWN_OBJECT_NAME"),
        ({"output_qname": "WORK"}, "would come back as input"),
        ({"output_qname": "FULL"}, "cannot put to FULL: 2053"),
        ({"reply_qname": "FULL"}, "cannot put to FULL: 2053"),
        ({}, "no database"),
    ],
)
def test_after_an_error_the_message_stays_and_triggering_is_on(qm, work, run, entries, complaint):
    qm.mqsc("DEFINE QLOCAL(FULL) MAXDEPTH(0)")
    work.configure(**entries)
    work.put(["outage"])
    assert complaint in run(code=1).stderr
    assert complaint in work.error_file.read_text()
    assert (qm.depth("WORK"), qm.depth("ERRORS"), work.has_trigger()) == (1, 0, True)


@pytest.mark.parametrize("persistence", ["--persistent", "--non-persistent"])
def test_outages_however_many_make_no_message_poison(qm, work, run, persistence):
    qm.mqsc("ALTER QLOCAL(WORK) BOTHRESH(1)\nALTER QLOCAL(OUT) MAXDEPTH(0)")
    work.configure(output_qname="OUT")
    qm.quoin("put", "WORK", "good", persistence)
    for _ in range(2):
        assert "cannot put to OUT: 2053" in run(code=1).stderr
    qm.mqsc("ALTER QLOCAL(OUT) MAXDEPTH(1)")
    run()
    assert (work.take("OUT"), work.take("ERRORS")) == (["out good"], [])


def test_too_little_address_space_is_named_as_the_cause(qm, work, worker):
    result = qm.run("/usr/bin/prlimit", "--as=250000000", worker, work.config, check=False)
    assert "address space for a get: 2071" in result.stderr


def test_an_argument_that_is_no_trigger_is_refused(run):
    assert "not a trigger monitor's MQTMC2" in run("orders.db", code=1).stderr


def test_sigterm_lets_the_message_in_hand_finish(work, run):
    work.configure(output_qname="OUT")
    work.put(["signal", "next"])
    run()
    assert (work.take("OUT"), work.take("WORK")) == (["out signal"], ["next"])


@pytest.mark.parametrize(("how", "code"), [(signal.SIGTERM, 0), (signal.SIGKILL, -9)])
def test_triggering_is_off_until_the_last_worker_ends(work, start, how, code):
    for process in [start(), start()]:
        assert not work.has_trigger()
        readers = work.readers()
        process.send_signal(how)
        assert process.wait(PATIENCE_SECONDS) == code
        wait_until(lambda before=readers: work.readers() < before, "its connection to end")
    assert work.has_trigger()


def test_triggering_is_on_after_the_queue_manager_crashes(qm, work, start):
    process = start()
    qm.mqsc("ALTER QLOCAL(WORK) DESCR('Stored meanwhile')")
    qm.kill()
    assert process.wait(PATIENCE_SECONDS) == 1
    qm.start()
    assert work.has_trigger()


def test_a_worker_lets_the_queue_manager_quiesce(qm, start):
    process = start()
    qm.run("endmqm", "QM1")
    assert (process.wait(PATIENCE_SECONDS), qm.wait_for_exit()) == (0, 0)


@pytest.mark.parametrize(("change", "is_on"), [("MAXDEPTH(9)", True), ("NOTRIGGER", False)])
def test_what_an_administrator_sets_meanwhile_remains(qm, work, start, run, change, is_on):
    process = start()
    qm.mqsc(f"ALTER QLOCAL(WORK) {change}")
    process.terminate()
    process.wait(PATIENCE_SECONDS)
    assert work.has_trigger() == is_on
    work.configure()
    run()
    assert work.has_trigger() == is_on


@pytest.mark.parametrize(
    ("attributes", "crashes"),
    [
        ("TRIGTYPE(FIRST)", 5),
        ("TRIGTYPE(EVERY) BOTHRESH(2)", 2),
        ("TRIGTYPE(DEPTH) BOTHRESH(2)", 2),
    ],
)
def test_triggers_alone_get_past_a_poison_message(qm, work, worker, tmp_path, attributes, crashes):
    work.configure(input_qname=None)
    qm.mqsc(f"DEFINE PROCESS(P) APPLICID('{worker} app.conf') ENVRDATA('>>handled')")
    qm.mqsc(f"ALTER QLOCAL(WORK) {attributes}")
    with running_monitor(qm, tmp_path) as monitor:
        work.put(["crash"])
        monitor.wait_for("ended with exit code 0")
        assert work.take("ERRORS") == ["crash"]
        assert f"is poison: its BackoutCount is {crashes}" in work.error_file.read_text()
        work.put(["next"])
        handled = tmp_path / "handled"
        wait_until(
            lambda: handled.read_text() == "crash\n" * crashes + "next\n", "the next message"
        )
        wait_until(work.has_trigger, "triggering to be on")


def test_after_an_error_the_trigger_starts_it_again(qm, work, worker, tmp_path):
    work.configure(output_qname="LATER")
    qm.mqsc(f"DEFINE PROCESS(P) APPLICID('{worker} app.conf')")
    with running_monitor(qm, tmp_path) as monitor:
        work.put(["a"])
        monitor.wait_for("cannot open LATER")
        qm.mqsc("DEFINE QLOCAL(LATER)")
        monitor.wait_for("ended with exit code 0")
    assert work.take("LATER") == ["out a"]
