"""runmqsc and quoin mqsc: the shape of a run, exit codes, flags and files."""

import codecs
import subprocess

import pytest

SCRIPT = """\
* Orders
define qlocal(orders) +
*  CURDEPTH(0) +
   descr('Café') maxdepth(7)

DIS QL(ORDERS) DESCR MAXDEPTH;
"""

REPORT = """\
Starting MQSC for queue manager QM1.


       : * Orders
     1 : define qlocal(orders) +
       : *  CURDEPTH(0) +
       :    descr('Café') maxdepth(7)
AMQ8006I: Quoin queue created.
       :
     2 : DIS QL(ORDERS) DESCR MAXDEPTH;
AMQ8409I: Display Queue details.
   QUEUE(ORDERS)                           TYPE(QLOCAL)
   DESCR(Café)                            MAXDEPTH(7)
2 MQSC commands read.
No commands have a syntax error.
All valid MQSC commands were processed.
"""


def report(result):
    """Standard output, less the line that names the product."""
    product, rest = result.stdout.split("\n", 1)
    assert product.startswith("Quoin ")
    return rest


def test_a_run_has_ibms_shape_and_finds_the_default_queue_manager(qm):
    assert report(qm.run("runmqsc", input=SCRIPT)) == REPORT


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + SCRIPT.replace("\n", "\r\n").encode(),
        SCRIPT.replace("\n", "\r\n").encode("utf-16"),
        SCRIPT.rstrip().encode("utf-16-be"),
    ],
    ids=["bom-crlf", "utf-16", "utf-16-be-no-newline"],
)
def test_a_file_reads_the_same_however_it_was_saved(qm, tmp_path, saved):
    (tmp_path / "script").write_bytes(saved)
    assert report(qm.run("runmqsc", "-f", tmp_path / "script", "QM1")) == REPORT


def test_failures_are_counted_apart_and_do_not_stop_the_run(qm):
    script = f"DEFI QL(A)\nDIS QL(A)\nCLEAR QL(A)\n{'x' * 40000}\nDEF QL(A)\nEND\nDELETE QL(A)"
    result = qm.run("runmqsc", input=script, check=False)
    assert result.returncode == 10
    assert result.stdout.endswith(
        "     6 : END\n"
        "5 MQSC commands read.\n"
        "2 commands have a syntax error.\n"
        "2 valid MQSC commands could not be processed.\n"
    )
    assert qm.depth("A") == 0


def test_a_definition_that_was_confirmed_survives_a_crash(qm):
    qm.mqsc("DEFINE QLOCAL(KEPT) MAXDEPTH(7)\nDEFINE QLOCAL(GONE)\nDELETE QLOCAL(GONE)")
    qm.kill()
    qm.start()
    assert "MAXDEPTH(7)" in qm.mqsc("DISPLAY QLOCAL(KEPT)")
    assert "AMQ8147E" in qm.mqsc("DISPLAY QLOCAL(GONE)", check=False)


def test_a_missing_or_stopped_queue_manager_gives_20(qm):
    missing = qm.run("runmqsc", "OTHER", input="PING QMGR", check=False)
    qm.stop()
    stopped = qm.run("runmqsc", "QM1", input="PING QMGR", check=False)
    assert (missing.returncode, stopped.returncode) == (20, 20)
    assert "AMQ8118E" in missing.stdout
    assert "2058 MQRC_Q_MGR_NAME_ERROR" in missing.stdout
    assert "AMQ8146E" in stopped.stdout
    assert "\n\nNo MQSC commands read.\n" in stopped.stdout


def test_checking_needs_no_queue_manager(make_queue_manager):
    absent = make_queue_manager(start=False)
    assert "2 MQSC commands read." in absent.run("runmqsc", "-v", input=SCRIPT).stdout
    result = absent.run("quoin", "mqsc", "--check", "DEF QL(A) MAXDEPHT(1)", check=False)
    assert result.returncode == 10
    assert "Did you mean MAXDEPTH?" in result.stdout


def test_a_client_gives_its_password_on_the_first_line(qm):
    qm.quoin("user", "add", "admin", input="passw0rd")
    result = qm.run(
        "runmqsc",
        *("-c", "-e", "-u", "admin", "QM1"),
        input="passw0rd\nPING QMGR\n",
        env=qm.client_env("DEV.ADMIN.SVRCONN"),
    )
    assert report(result).startswith("Starting MQSC for queue manager QM1.\n\n\nAMQ8415I")
    assert "One MQSC command read." in result.stdout


def test_an_unreadable_file_or_unknown_flag_runs_nothing(qm, tmp_path):
    (tmp_path / "good").write_text("DEFINE QLOCAL(A)\n")
    for arguments in (["-f", tmp_path / "absent"], ["-f", tmp_path], ["-x"]):
        result = qm.run("runmqsc", "-f", tmp_path / "good", *arguments, check=False)
        assert result.returncode == 20
        assert str(arguments[-1]) in result.stderr
    assert "AMQ8147E" in qm.mqsc("DISPLAY QLOCAL(A)", check=False)


def test_each_command_is_answered_before_the_next_is_typed(qm):
    with subprocess.Popen(
        [qm.installation.program("quoin"), "mqsc", "--quiet"],
        env=qm.local_env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        bufsize=1,
    ) as session:
        session.stdin.write("PING QMGR\n")
        assert session.stdout.readline().startswith("AMQ8415I")
        qm.kill()
        session.stdin.write("PING QMGR\n")
        assert session.stdout.readline().startswith("AMQ8145E")
        assert session.wait() == 20


def test_quoin_mqsc_runs_files_and_then_arguments(qm, tmp_path):
    (tmp_path / "script").write_text("DEFINE QLOCAL(A)\nEND\n")
    result = qm.run(
        "quoin", "mqsc", "-q", "-m", "QM1", "CLEAR QL(A)", "DELETE QL(A)", "-f", tmp_path / "script"
    )
    assert [line[:8] for line in result.stdout.splitlines()] == ["AMQ8006I", "AMQ8022I", "AMQ8007I"]


def test_a_display_of_many_queues_arrives_whole(qm):
    qm.mqsc("".join(f"DEFINE QLOCAL(MANY.{number})\n" for number in range(1000)))
    assert qm.mqsc("DISPLAY QLOCAL(MANY.*) ALL").count("AMQ8409I") == 1000


def test_a_secret_reaches_neither_a_display_nor_the_log(qm):
    qm.mqsc("ALTER QMGR KEYRPWD('hunter2')\nALTER QMGR INITKEY('hunter2') WRONG", check=False)
    shown = qm.mqsc("DISPLAY QMGR")
    assert "KEYRPWD(********)" in shown
    assert "hunter2" not in shown + qm.log()


def test_a_mistyped_command_keeps_its_secret_out_of_the_log(qm):
    for slip in [
        "KEYRPDW('hunter2')",
        "KEYRPWD 'hunter2'",
        "KEYRPWD hunter2",
        "KEYRPWD=hunter2",
        'KEYRPWD("a)hunter2")',
        "KEYRPWD('a'b')hunter2')",
    ]:
        assert "AMQ8405I" in qm.mqsc(f"ALTER QMGR {slip}", check=False)
    assert "ALTER QMGR KEYRPDW" in qm.log()
    assert "hunter2" not in qm.log().lower()
