"""A store of each released format opens whole. Never make these archives again: add a new one.

format-1 has 64 KiB segments, a checkpoint, pieces moved by compaction, and entries after the
checkpoint, among them a put that was never committed.

format-2 has XA transactions that each moved a message from Q to OUT. One was prepared before a
checkpoint and a compaction, and one after. Two were decided heuristically, and one never prepared.

format-3 is the folders of three replicas that were killed. b came by its store as a copy. c missed
the last message that was confirmed. a led, and has one more, which survives only if it leads again.

backup-1 is a backup of format-2, with a file of each kind beside the store.
"""

import os
import re
import tarfile

import pytest
from support.group import Group
from support.installation import SOURCE_ROOT
from support.stores import start_from_archive


@pytest.fixture
def format_1(make_queue_manager):
    return start_from_archive(make_queue_manager, "format-1")


def test_format_1_keeps_its_definitions(format_1):
    shown = format_1.mqsc("DISPLAY QLOCAL(KEPT) DESCR MAXDEPTH\nDISPLAY CHANNEL(OLD) SEGMENT")
    for expected in ("DESCR(From format 1)", "MAXDEPTH(77)", "SEGMENT(YES)"):
        assert expected in shown
    assert "AMQ8147E" in format_1.mqsc("DISPLAY QLOCAL(DELETED)", check=False)


def test_format_1_keeps_its_messages(format_1):
    details = format_1.run("quoin", "browse", "KEPT", "--details").stdout
    assert re.findall(r"Priority: +(\d)", details) == ["9", "3", "0"]
    assert re.findall(r"Backouts: +(\d)", details) == ["0", "1", "0"]
    assert re.findall(r"Reply to: +(\w+)", details) == ["REPLIES"]

    def get(*arguments):
        return format_1.run("quoin", "get", *arguments).stdout.splitlines()

    assert get("KEPT", "--correlation-id", "first") == ["moved by compaction"]
    format_1.run("quoin", "put", "KEPT", "new", "--persistent")
    format_1.restart()
    assert get("KEPT", "--all") == ["after the checkpoint", "p" * 20_000, "new"]
    assert "".join(get("SMALL", "--all")) == "a message in three segments, all told"


def restore_from_archive(make_queue_manager, name):
    qm = make_queue_manager(arguments=[], start=False)
    with tarfile.open(SOURCE_ROOT / f"tests/system/stores/{name}.tar.xz") as archive:
        archive.extractall(qm.data / name)
    qm.quoin("restore", qm.data / name)
    qm.start()
    return qm


def test_backup_1_keeps_its_other_files(make_queue_manager):
    qm = restore_from_archive(make_queue_manager, "backup-1")
    assert qm.quoin("user", "list") == "alice\n"
    assert (qm.folder / "settings").read_text() == "port = 0\n"
    assert os.readlink(qm.folder / "ssl/link") == "../users"
    assert os.access(qm.folder / "hook", os.X_OK)


@pytest.mark.parametrize(
    ("start", "name"), [(start_from_archive, "format-2"), (restore_from_archive, "backup-1")]
)
@pytest.mark.parametrize(
    ("decision", "left", "moved"),
    [
        ("-c", ["refused", "unprepared"], ["p" * 20_000, "put by forced", "put by new"]),
        ("-b", ["old", "refused", "new", "unprepared"], ["put by forced"]),
    ],
    ids=["commit", "backout"],
)
def test_format_2_keeps_its_prepared_transactions(
    make_queue_manager, start, name, decision, left, moved
):
    qm = start(make_queue_manager, name)
    assert qm.quoin("browse", "Q").splitlines() == ["got by refused", "got by unprepared"]
    assert qm.quoin("browse", "OUT").splitlines() == ["put by forced"]
    for number in re.findall(r"\d+,\d+", qm.run("dspmqtrn", "-m", "QM1").stdout):
        qm.run("rsvmqtrn", "-m", "QM1", decision, number)
    qm.restart()
    assert qm.quoin("get", "Q", "--all").splitlines() == [f"got by {name}" for name in left]
    assert qm.quoin("get", "OUT", "--all").splitlines() == moved


@pytest.mark.parametrize(("first", "in_doubt"), [("ab", ["in doubt"]), ("bc", [])])
def test_format_3_is_still_a_group(make_queue_manager, data_folder, first, in_doubt):
    group = Group(make_queue_manager, data_folder, arguments=[])
    with tarfile.open(SOURCE_ROOT / "tests/system/stores/format-3.tar.xz") as archive:
        archive.extractall(data_folder)
    for name in first:
        group.launch(group[name])
    group.leader()
    leader = group.start()
    for name in group.replicas:
        if leader is not group[name]:
            leader.quoin("replica", "handover", "--to", name)
        leader = group.leader([group[name]])
        assert "DESCR(From format 3)" in leader.mqsc("DISPLAY QLOCAL(KEPT) DESCR")
        kept = leader.quoin("browse", "KEPT").splitlines()
        assert kept == ["first", "p" * 20_000, "last", *in_doubt]


def test_format_1_gains_the_system_objects_that_came_later_once(format_1):
    shown = format_1.mqsc(
        "DISPLAY TOPIC(SYSTEM.BASE.TOPIC) PMSGDLV\nDISPLAY SUB(SYSTEM.DEFAULT.SUB)\n"
        "DELETE PROCESS(SYSTEM.DEFAULT.PROCESS)\nALTER NAMELIST(SYSTEM.DEFAULT.NAMELIST) NAMES(A)\n"
        "DEFINE SUB(NEW) TOPICSTR('t') DESTCLAS(MANAGED)"
    )
    assert "PMSGDLV(ALLDUR)" in shown
    format_1.kill()
    format_1.start()
    assert "NAMES(A)" in format_1.mqsc(
        "DISPLAY NAMELIST(SYSTEM.DEFAULT.NAMELIST)\nDISPLAY SUB(NEW)"
    )
    assert "AMQ8147E" in format_1.mqsc("DISPLAY PROCESS(SYSTEM.DEFAULT.PROCESS)", check=False)
