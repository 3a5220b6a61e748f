"""A store of each released format opens whole. Never make these archives again: add a new one.

format-1 has 64 KiB segments, a checkpoint, pieces moved by compaction, and entries after the
checkpoint, among them a put that was never committed.
"""

import re
import tarfile
from pathlib import Path

import pytest


@pytest.fixture
def format_1(make_queue_manager):
    qm = make_queue_manager(arguments=[], start=False)
    qm.folder.mkdir(mode=0o700, parents=True)
    with tarfile.open(Path(__file__).parent / "stores/format-1.tar.xz") as archive:
        archive.extractall(qm.folder)
    qm.start()
    return qm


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
