"""quoin move, dump and load."""

import json
import os
import random
import re
import resource
import signal
import subprocess

import pytest
from support.waiting import wait_until

SOURCE = "DEV.QUEUE.1"
TARGET = "DEV.QUEUE.2"

# Every kind of line that dmpmqmsg and qload write.
FOREIGN = """\
* DMPMQMSG Version:9.3.0.0 Created:Mon Mar  2 09:15:00 2026
* Qmgr  = OLD
* Queue = ORDERS

A VER 2
A MST 1
A CCS 819
A FMT MQSTR
A PRI 4
A PER 1
A MSI 414D5120
A RTQ REPLIES
A RTM OLD
A USR payroll
A AIX 4142202020202020202020202020202020202020202020202020202020202020
A PAT 6
A PAN night run
A PTD 20260301
A PTT 23595999
A AOD ab
X 48656C6C6F <Hello>
X 00ff
S "say ~"hi~" ~~ "

* Index 2
N
T first line
T
S bare text

A PRI 4
X
"""
FOREIGN_BODIES = [b'Hello\0\xffsay "hi" ~ ', b"first line\n\nbare text", b""]


def browse(qm, queue, *options):
    """Each message whole, less what must change on its way to another queue."""
    lines = qm.quoin("browse", queue, "--json", "--raw", *options).splitlines()
    messages = [json.loads(line) for line in lines]
    for message in messages:
        del message["descriptor"]["BackoutCount"]
    return messages


def bodies(qm, queue):
    return qm.quoin("browse", queue).split()


def put_every_kind(qm):
    qm.mqsc(f"ALTER QLOCAL({SOURCE}) MAXMSGL(1024) PROPCTL(NONE)")
    qm.quoin("put", SOURCE, "plain", "", 'q"~', "-p", "--reply-to", "R", "--correlation-id", "c")
    qm.quoin("put", SOURCE, "--file", "-", input=bytes(range(256)))
    qm.quoin("put", SOURCE, "typed", "-P", "colour=red", "-P", "size:int=3")
    qm.quoin("put", SOURCE, "g1", "g2", "g3", "--group")
    qm.quoin("put", SOURCE, "--size", 3000, "--segment", "-P", "whole:bool=1")
    # A program may give itself any name, and so try to write lines of its own in a dump.
    qm.quoin("put", SOURCE, "named", env=qm.local_env | {"MQAPPLNAME": "a\nX 41"})
    messages = browse(qm, SOURCE)
    assert len(messages) == 13
    assert messages[4]["properties"] == {"colour": "red", "size": 3}
    return messages


def test_a_move_keeps_everything(qm, connection_env):
    before = put_every_kind(qm)
    copied = qm.run("quoin", "move", SOURCE, "DEV.QUEUE.3", "--copy", env=connection_env)
    moved = qm.run("quoin", "move", SOURCE, TARGET, "--batch", 2, env=connection_env)
    size = sum(message["length"] for message in before)
    assert copied.stderr == f"Copied 13 messages ({size} bytes) from {SOURCE} to DEV.QUEUE.3.\n"
    assert moved.stderr == f"Moved 13 messages ({size} bytes) from {SOURCE} to {TARGET}.\n"
    assert browse(qm, TARGET) == browse(qm, "DEV.QUEUE.3") == before
    assert qm.depth(SOURCE) == 0


@pytest.mark.parametrize("style", [[], ["--text"]])
def test_a_dump_and_a_load_keep_everything(qm, connection_env, tmp_path, style):
    before = put_every_kind(qm)
    dump = tmp_path / "dump"
    qm.quoin("dump", SOURCE, dump, *style, env=connection_env)
    assert ('S "plain"' if style else "X 706C61696E") in dump.read_text().splitlines()
    assert dump.stat().st_mode & 0o777 == 0o600
    assert qm.quoin("dump", SOURCE, "-", "--remove", *style) == dump.read_text()
    assert qm.depth(SOURCE) == 0
    qm.quoin("load", TARGET, dump, env=connection_env)
    assert browse(qm, TARGET) == before


def test_a_batch_splits_no_group_and_keeps_within_maxumsgs(qm):
    def commits(*arguments):
        shown = qm.run("quoin", "move", *arguments, "--progress").stderr
        return re.findall(r"Moved (\d+) .*, (\d+)%", shown)

    qm.quoin("put", SOURCE, "a")
    qm.quoin("put", SOURCE, "b", "--count", 4, "--group")
    qm.quoin("put", SOURCE, "c", "--count", 5)
    assert commits(SOURCE, TARGET, "--batch", 3) == [("5", "50"), ("8", "80"), ("10", "100")]
    qm.mqsc("ALTER QMGR MAXUMSGS(8)")
    assert commits(TARGET, SOURCE) == [("4", "40"), ("8", "80"), ("10", "100")]


def test_a_move_fills_its_target_and_leaves_a_group_whole(qm):
    qm.mqsc(f"ALTER QLOCAL({TARGET}) MAXDEPTH(4)")
    qm.quoin("put", SOURCE, "a", "b")
    qm.quoin("put", SOURCE, "c", "d", "e", "--group")
    result = qm.run("quoin", "move", SOURCE, TARGET, check=False)
    assert result.returncode == 1
    assert "2053 MQRC_Q_FULL" in result.stderr
    assert "Moved 2 messages (2 bytes)" in result.stderr
    assert (bodies(qm, TARGET), bodies(qm, SOURCE)) == (["a", "b"], ["c", "d", "e"])


def test_a_move_takes_only_what_is_chosen(qm):
    qm.quoin("put", SOURCE, "a", "b", "c", "--correlation-id", "x")
    qm.quoin("put", SOURCE, "d")
    qm.quoin("move", SOURCE, TARGET, "--correlation-id", "x", "--count", 2)
    assert (bodies(qm, TARGET), bodies(qm, SOURCE)) == (["a", "b"], ["c", "d"])
    qm.mqsc(f"DEFINE QALIAS(OTHER.NAME) TARGET({SOURCE})")
    result = qm.run("quoin", "move", SOURCE, "OTHER.NAME", check=False)
    assert (result.returncode, "the same queue" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("selector", "chosen"), [("n >= 2", slice(4, 10)), ("n = 0 OR n IS NULL", slice(0, 1))]
)
def test_a_selector_judges_a_first_segment_and_the_rest_follow(qm, selector, chosen):
    qm.mqsc(f"ALTER QLOCAL({SOURCE}) MAXMSGL(1024) DEFSOPT(EXCL) NOSHARE")
    qm.quoin("put", SOURCE, "small", "-P", "n:int=0")
    qm.quoin("put", SOURCE, "--size", 2500, "--segment", "-P", "n:int=1")
    qm.quoin("put", SOURCE, "--size", 2500, "--segment", "--group", "-n", 2, "-P", "n:int=2")
    before = browse(qm, SOURCE)
    assert len(before) == 10
    qm.quoin("load", "DEV.QUEUE.3", "-", input=qm.quoin("dump", SOURCE, "-", "-s", selector))
    qm.quoin("move", SOURCE, TARGET, "--selector", selector, "--batch", 1)
    assert browse(qm, TARGET) == browse(qm, "DEV.QUEUE.3") == before[chosen]
    del before[chosen]
    assert browse(qm, SOURCE) == before


def test_neither_a_count_nor_a_full_target_parts_what_a_selector_chose(qm):
    qm.mqsc(f"ALTER QLOCAL({SOURCE}) MAXMSGL(1024)\nALTER QLOCAL({TARGET}) MAXDEPTH(7)")
    qm.quoin("put", SOURCE, "--size", 2500, "--segment", "--count", 3, "-P", "n:int=1")
    before = browse(qm, SOURCE)
    qm.quoin("move", SOURCE, TARGET, "--selector", "n = 1", "--count", 1)
    assert browse(qm, TARGET) == before[:3]
    assert "2053" in qm.run("quoin", "move", SOURCE, TARGET, "-s", "n = 1", check=False).stderr
    assert (browse(qm, TARGET), browse(qm, SOURCE)) == (before[:6], before[6:])


def test_a_move_that_is_stopped_at_random_loses_and_doubles_nothing(qm):
    numbers = [str(number) for number in range(3000)]
    qm.quoin("put", SOURCE, input="\n".join(numbers))
    chance = random.Random(1)
    for how in [signal.SIGKILL, signal.SIGTERM] * 3:
        before = qm.depth(TARGET)
        arguments = ("move", SOURCE, TARGET, "--batch", 7, "--progress")
        with qm.launch_quoin(*arguments, stderr=subprocess.PIPE, text=True) as mover:
            for _ in range(chance.randint(1, 9)):
                mover.stderr.readline()
            mover.send_signal(how)
            said = re.search(r"Moved (\d+) .* from ", mover.stderr.read())
        wait_until(lambda: re.search(rf"{SOURCE} .* 0 +0\n", qm.quoin("status")), "the backout")
        assert bodies(qm, TARGET) + bodies(qm, SOURCE) == numbers
        assert how == signal.SIGKILL or int(said[1]) == qm.depth(TARGET) - before


def test_a_dump_that_cannot_be_written_loses_and_doubles_nothing(qm, tmp_path):
    numbers = [str(number) for number in range(20)]
    qm.quoin("put", SOURCE, *numbers)
    dump = tmp_path / "dump"

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

    arguments = ("dump", SOURCE, dump, "--remove", "--batch", 3)
    with qm.launch_quoin(*arguments, stderr=subprocess.PIPE, preexec_fn=limit_files) as dumper:
        assert re.search(rb"File too large\nDumped 6 messages", dumper.stderr.read())
    assert dumper.returncode == 1
    with qm.launch_quoin("dump", SOURCE, "-", "--remove", stdout=subprocess.PIPE) as dumper:
        assert os.read(dumper.stdout.fileno(), 10) == b"* DMPMQMSG"
        dumper.stdout.close()
    assert dumper.returncode == 1
    for queue, complaint in ((SOURCE, "--overwrite"), ("NO.SUCH.QUEUE", "2085")):
        options = [] if queue == SOURCE else ["--overwrite"]
        assert complaint in qm.run("quoin", "dump", queue, dump, *options, check=False).stderr
    qm.quoin("load", TARGET, dump)
    assert bodies(qm, TARGET) + bodies(qm, SOURCE) == numbers


def test_a_file_from_ibm_mq_loads_however_it_was_saved(qm, tmp_path):
    def lower_codes(text):
        return re.sub(r"^(A \w+|[XSTN])", lambda match: match[0].lower(), text, flags=re.MULTILINE)

    saved = [
        FOREIGN.encode(),
        FOREIGN.replace("\n", "\r\n").encode("utf-8-sig") + b"\x1a",
        FOREIGN.replace("\n", "\r\n").encode("utf-16"),
        FOREIGN.replace("\n", "\r").encode(),
        FOREIGN.replace("\n", "\n\n  ").rstrip().encode(),
        lower_codes(FOREIGN).replace("a pri ", "a\tpri\t").encode(),
    ]
    expected = {
        "MsgType": 1,
        "CodedCharSetId": 819,
        "Format": "MQSTR",
        "Persistence": 1,
        "MsgId": "414D5120".ljust(48, "0"),
        "ReplyToQMgr": "OLD",
        "UserIdentifier": "payroll",
        "ApplIdentityData": "AB",
        "PutApplName": "night run",
        "PutTime": "23595999",
        "ApplOriginData": "ab",
    }
    qm.mqsc(f"ALTER QLOCAL({TARGET}) MSGDLVSQ(FIFO)")
    for number, file in enumerate(saved):
        qm.quoin("load", TARGET, "-", input=file)
        first, second, _ = (message["descriptor"] for message in browse(qm, TARGET))
        assert {name: first[name] for name in expected} == expected
        assert second["PutApplName"] == "quoin"
        paths = qm.quoin("get", TARGET, "--all", "--folder", tmp_path / str(number)).split()
        assert [(tmp_path / path).read_bytes() for path in paths] == FOREIGN_BODIES
    qm.quoin("load", TARGET, "-", "--new-context", input=FOREIGN)
    assert browse(qm, TARGET)[0]["descriptor"]["PutApplName"] == "quoin"


def test_a_fault_in_a_file_is_named_with_its_line(installation):
    faults = {
        "N\nX 4G": "line 2: 'G' is not hexadecimal",
        "N\nX 414": "line 2: there is an odd number",
        'N\nS "open': "line 2: the text has no closing quote",
        'N\nS "a"b"': "line 2: 'b\"' follows the closing quote",
        'N\nS "a~b"': "line 2: ~ must be followed by",
        "N\nS \u201ca\u201d": "line 2: the text opens with a curly quote",
        "A PRI high": "line 1: PRI (Priority): 'high' is not a whole number",
        "A EXP 2147483648": "line 1: EXP (Expiry): '2147483648' is not a whole number",
        "A FMT MUCHTOOLONG": "line 1: FMT (Format): it has 11 bytes, and the field holds 8",
        "\nA FMTT x": "line 2: 'FMTT' is not the code of a descriptor field; did you mean FMT?",
        "A PRI 1\nA PRI 2": "line 2: PRI is given twice",
        "N\nX\nA PRI 1\n": "line 3: the message that starts at line 3 has no X, S or T line",
        "": "standard input is empty",
        "X 41": "line 1: data comes before any A or N line",
        "DEFINE QLOCAL(A)": "line 1: 'DEFINE QLOCAL(A)' is not a line of a dump",
        "* binary\n\0": "line 2: there is a NUL byte",
        "* DMPMQMSG format, written by Quoin\nN\nX 41": "starts at line 2 is cut short",
    }
    for file, complaint in faults.items():
        result = installation.run(
            "quoin", "load", "Q", "-", "--check", env={}, input=file, check=False
        )
        assert (result.returncode, result.stdout) == (1, ""), file
        assert complaint in result.stderr


def test_a_load_that_stops_says_how_to_go_on(qm):
    def load(file, *options):
        return qm.run("quoin", "load", TARGET, "-", *options, input=file, check=False)

    file = "".join(f"N\nS m{number}\n" for number in range(1, 7))
    assert load(file, "--check").stdout == "standard input has 6 messages, and no fault.\n"
    result = load(file.replace("S m3", "X m3"))
    assert result.returncode == 1
    assert re.search(r"line 6: .*\nLoaded 2 messages .* --skip 2\.", result.stderr)
    qm.mqsc(f"ALTER QLOCAL({TARGET}) MAXDEPTH(5)")
    result = load(file, "--skip", 2)
    assert re.search(r"(?s)message 6, from line 11,.* 2053 .*Loaded 3 .* --skip 5\.", result.stderr)
    qm.mqsc(f"ALTER QLOCAL({TARGET}) MAXDEPTH(6)")
    assert "has only 6 messages" in load(file, "--skip", 7).stderr
    assert load(file, "--skip", 5).returncode == 0
    assert bodies(qm, TARGET) == [f"m{number}" for number in range(1, 7)]


@pytest.mark.parametrize(("ending", "kept"), [("interrupt", 3), ("crash", 2)])
def test_a_load_that_is_cut_off_counts_only_what_is_committed(qm, ending, kept):
    pipes = {"stdin": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with qm.launch_quoin("load", TARGET, "-", "--batch", 2, **pipes) as loader:
        loader.stdin.write("A PER 1\nS m\n" * 4)
        loader.stdin.flush()
        wait_until(lambda: qm.depth(TARGET) == 3, "the third put")
        if ending == "interrupt":
            loader.terminate()
        else:
            qm.kill()
            qm.start()
            loader.stdin.close()
        assert re.search(rf"Loaded {kept} messages .* --skip {kept}\.", loader.stderr.read())
    assert (loader.returncode, qm.depth(TARGET)) == (1, kept)
