"""quoin backup and quoin restore, with the real server."""

import json
import os
import random
import re
import shutil
import signal
import subprocess
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from support import volumes
from support.history import find_faults
from support.ledger import Ledger
from support.stores import contents_of, flip, sealed, start_from_archive
from support.volumes import MIB
from support.waiting import PATIENCE_SECONDS, wait_until

# The first is for the new store's folder, and each later one ends a segment of the copy.
BEFORE_IT_READS = 1
AFTER_ONE_SEGMENT = 2


@pytest.fixture
def qm(make_queue_manager):
    """Its segments are of 64 KiB."""
    return start_from_archive(make_queue_manager, "format-1")


@pytest.fixture
def twin(make_queue_manager, data_folder):
    """Where a backup is restored."""
    return make_queue_manager(data=data_folder / "twin", arguments=[], start=False)


@pytest.fixture
def backup(data_folder):
    return data_folder / "backup"


@contextmanager
def paused(qm, *arguments, at, pins=True):
    """A subcommand of quoin that has stopped before that sync."""
    source = Path(__file__).parents[1] / "support/interrupt.c"
    environment = qm.local_env | {
        "LD_PRELOAD": str(qm.installation.compile(source, flags=["-shared", "-fPIC"])),
        "ASAN_OPTIONS": "verify_asan_link_order=0",
        "INTERRUPT_AT_SYNC": str(at),
    }
    if not pins:
        environment["INTERRUPT_NO_PINS"] = "1"
    with qm.launch_quoin(*arguments, env=environment, stderr=subprocess.PIPE, text=True) as tool:
        try:
            assert os.WIFSTOPPED(os.waitpid(tool.pid, os.WUNTRACED)[1]), tool.stderr.read()
            yield tool
        finally:
            tool.kill()


def resume(tool):
    tool.send_signal(signal.SIGCONT)
    errors = tool.communicate(timeout=PATIENCE_SECONDS)[1]
    return tool.returncode, errors


def refusal(qm, *arguments):
    result = qm.run("quoin", *arguments, check=False)
    assert result.returncode == 1, result
    return result.stderr


def segments(qm):
    return {int(name[:-4]) for name in os.listdir(qm.folder / "store") if name.endswith(".log")}


def units_before_the_cut(history, queued, began):
    """The fewest units that must have happened, for `queued` to be left at a time after `began`."""
    workers = [[]]
    for unit in history:
        if unit.outcome == "committed":
            workers[-1].append(unit)
        if unit.reason:
            workers.append([])
    places = [(w, n, unit) for w, units in enumerate(workers) for n, unit in enumerate(units)]
    putter = {put.id: (w, n) for w, n, unit in places for put in unit.puts}
    getter = {get.id: (w, n) for w, n, unit in places for get in unit.gets}

    due = [putter[id] for id in queued]
    # A worker that has got a message has had the answers to all its earlier commits.
    due += [(w, n - 1) for w, n, unit in places if any(get.time < began for get in unit.gets)]
    done = [0] * len(workers)
    while due:
        worker, last = due.pop()
        for unit in workers[worker][done[worker] : last + 1]:
            done[worker] += 1
            due += [putter[get.id] for get in unit.gets if get.id in putter]
            due += [getter[p.id] for p in unit.puts if p.id not in queued and p.id in getter]
    return [unit for units, count in zip(workers, done, strict=True) for unit in units[:count]]


def check_against_history(twin, backup, history, began, ended):
    """The backup must hold the state of one moment between those two."""
    twin.quoin("restore", backup)
    twin.start()
    restored = Ledger(twin, defines_queues=False)
    restored.drain()
    queued = {get.id for unit in restored.history for get in unit.gets}
    units = units_before_the_cut(history, queued, began)
    assert len(units) > 50
    assert all(get.time < ended for unit in units for get in unit.gets)
    assert find_faults(units + restored.history) == []
    # The same check fails a backup that lacks what was committed before it began.
    later = units_before_the_cut(history, queued, time.monotonic_ns())
    assert find_faults(later + restored.history) != []


def test_a_backup_under_load_is_a_state_that_a_crash_could_have_left(qm, twin, data_folder):
    """Three backups stand still while the log moves on. One is killed, and one has no pins."""
    qm.arguments.append("--dev")
    qm.restart()
    ledger = Ledger(qm)
    qm.mqsc("DEFINE QLOCAL(BULK)\nDEFINE QLOCAL(FEW)")
    first = max(segments(qm))
    for number in range(24):
        qm.quoin("put", "BULK", "--size", 50_000, "--persistent")
        qm.quoin("put", "FEW", f"few {number}", "--persistent")
    old = set(range(first, first + 4))
    good, killed, unpinned = (data_folder / name for name in ("good", "killed", "unpinned"))

    with ledger.under_load(random.Random(), units=100), ExitStack() as tools:
        began = time.monotonic_ns()
        good_tool = tools.enter_context(paused(qm, "backup", good, at=AFTER_ONE_SEGMENT))
        ended = time.monotonic_ns()
        killed_tool = tools.enter_context(paused(qm, "backup", killed, at=AFTER_ONE_SEGMENT))
        unpinned_tool = tools.enter_context(
            paused(qm, "backup", unpinned, at=AFTER_ONE_SEGMENT, pins=False)
        )
        # Only compaction can now empty the old segments, for FEW stays.
        qm.mqsc("CLEAR QLOCAL(BULK)")
        newest = max(segments(qm))

        def has_reused_later_ones():
            later = {number for number in segments(qm) if number > newest}
            return later and max(later) - newest - len(later) > 100

        wait_until(has_reused_later_ones, "segments to be reused during the backup")
        assert old <= segments(qm)
        assert resume(good_tool) == (0, "")
        assert old <= segments(qm)
        killed_tool.kill()
        wait_until(lambda: not old & segments(qm), "the pins to end")

        code, errors = resume(unpinned_tool)
        assert code == 1
        assert "went before it could be copied" in errors
        qm.kill()

    assert sorted(path.name for path in data_folder.glob("[gku]*")) == ["good", "killed.unfinished"]
    assert "cut short" in refusal(twin, "restore", data_folder / "killed.unfinished")
    assert "cut short" in refusal(qm, "backup", killed)
    check_against_history(twin, good, ledger.history, began, ended)
    assert twin.quoin("get", "FEW", "--all").splitlines() == [f"few {n}" for n in range(24)]
    assert twin.depth("BULK") == 24
    qm.start()
    ledger.drain_and_check()


def test_a_queue_manager_may_restart_during_its_backup(qm, twin, backup):
    with paused(qm, "backup", backup, at=BEFORE_IT_READS) as early:
        qm.kill()
        qm.start()
        qm.quoin("put", "KEPT", "later", "--persistent", "--priority", 0)
        qm.kill()
        assert resume(early) == (0, "")
    twin.quoin("restore", backup)
    twin.start()
    assert twin.quoin("get", "KEPT", "--all").splitlines()[-1] == "later"


def test_a_restore_brings_back_the_other_files_and_says_what_it_means(
    make_queue_manager, twin, backup
):
    qm = start_from_archive(make_queue_manager, "format-2")
    qm.quoin("user", "add", "alice", input="secret\n")
    (qm.folder / "ssl").mkdir()
    (qm.folder / "ssl/key.pem").write_text("a key")
    (qm.folder / "ssl/trust.pem").symlink_to("/elsewhere/trust.pem")
    (qm.folder / "hook").touch(mode=0o755)
    (qm.folder / "errors").mkdir()
    in_doubt = re.findall(r"\d+,\d+", qm.run("dspmqtrn", "-m", "QM1").stdout)

    assert "ssl/trust.pem is a symbolic link" in qm.quoin("backup", f"{backup}/")
    assert "The backup is whole" in twin.quoin("restore", "--check", backup)
    assert not twin.data.exists()
    said = twin.quoin("restore", backup)
    assert "will be delivered again" in said
    assert re.findall(r"Transaction (\S+) is in doubt", said) == in_doubt
    assert sorted(os.listdir(twin.folder)) == ["hook", "ssl", "store", "users"]
    assert (twin.folder / "users").read_bytes() == (qm.folder / "users").read_bytes()
    assert (twin.folder / "ssl/key.pem").read_text() == "a key"
    assert os.readlink(twin.folder / "ssl/trust.pem") == "/elsewhere/trust.pem"
    assert (twin.folder / "hook").stat().st_mode & 0o777 == 0o700


def test_identifiers_after_a_restore_are_beyond_all_that_were_issued(qm, twin, backup):
    def next_identifier(manager):
        manager.quoin("put", "SYSTEM.DEFAULT.LOCAL.QUEUE", "x", "--persistent")
        got = json.loads(manager.quoin("get", "SYSTEM.DEFAULT.LOCAL.QUEUE", "--json"))
        return int(re.search(r"414D5120\w{24}(\w{16})", json.dumps(got), re.IGNORECASE)[1], 16)

    qm.quoin("backup", backup)
    # Each start takes a lease that is worth four seconds, so these outrun the clock.
    for _ in range(8):
        qm.restart()
    issued = next_identifier(qm)
    restored = []
    for _ in range(2):
        twin.quoin("restore", backup)
        twin.start()
        restored.append(next_identifier(twin))
        twin.stop()
        twin.run("dltmqm", "QM1")
    assert min(restored) > issued
    assert abs(restored[0] - restored[1]) > 2**32


def rewrite_index(backup, old, new):
    rest = (backup / "index").read_bytes()[4:].replace(old, new)
    (backup / "index").write_bytes(sealed(rest))


SEGMENT = "files/store/0000000001.log"
SPOILINGS = [
    (lambda b: flip(b / SEGMENT, 1000), "0000000001.log fails its checksum"),
    (lambda b: flip(b / SEGMENT, 65_535), "0000000001.log fails its checksum"),
    (lambda b: os.truncate(b / SEGMENT, 4096), "has 4096 bytes, not 65536"),
    (lambda b: (b / SEGMENT).unlink(), "0000000001.log: No such file"),
    (lambda b: (b / "files/store/manifest").unlink(), "manifest: No such file"),
    (lambda b: flip(b / "files/users", 3), "users fails its checksum"),
    (lambda b: flip(b / "index", 30), "index: it fails its checksum"),
    (lambda b: os.truncate(b / "index", 40), "index: it fails its checksum"),
    (lambda b: (b / "index").write_text("<html>"), "not the index of a backup"),
    (lambda b: (b / "index").unlink(), "cut short"),
    (lambda b: rewrite_index(b, b"QUOINBAK\x01", b"QUOINBAK\x09"), "format version 9"),
    (lambda b: rewrite_index(b, b"users", b"../up"), "'../up', which cannot be in a backup"),
    (lambda b: rewrite_index(b, b"QM1", b"QM2"), "belongs to queue manager QM1"),
    (shutil.rmtree, "does not exist"),
]


def test_a_spoilt_backup_is_refused_and_leaves_nothing(qm, twin, backup, data_folder):
    qm.quoin("user", "add", "alice", input="secret\n")
    qm.stop()
    qm.quoin("backup", backup)
    for number, (spoil, complaint) in enumerate(SPOILINGS):
        spoilt = shutil.copytree(backup, data_folder / str(number))
        spoil(spoilt)
        assert complaint in refusal(twin, "restore", "--check", spoilt)
        assert complaint in refusal(twin, "restore", spoilt)
        assert list(twin.data.glob("qmgrs/*")) == []


def test_nothing_is_overwritten(qm, backup, data_folder):
    qm.quoin("backup", backup)
    qm.stop()
    (data_folder / "link").symlink_to(qm.folder)
    before = contents_of(qm.folder), contents_of(backup)
    assert "exists already" in refusal(qm, "backup", backup)
    assert "exists already" in refusal(qm, "restore", backup)
    assert "own folder" in refusal(qm, "backup", data_folder / "link/store/inside")
    assert "No such file" in refusal(qm, "backup", data_folder / "missing/backup")
    assert "does not exist" in refusal(qm, "backup", data_folder / "other", "-m", "QM2")
    assert (contents_of(qm.folder), contents_of(backup)) == before


def test_a_damaged_store_is_not_backed_up(qm, backup):
    qm.quoin("put", "KEPT", "the victim", "--persistent")
    (file,) = [f for f in qm.folder.glob("store/*.log") if b"the victim" in f.read_bytes()]
    flip(file, file.read_bytes().index(b"the victim"))
    assert f"{file} is damaged at offset" in refusal(qm, "backup", backup)
    assert list(backup.parent.glob("backup*")) == []


def test_a_restore_that_is_killed_leaves_no_queue_manager(qm, twin, backup):
    qm.quoin("backup", backup)
    with paused(twin, "restore", backup, at=len(twin.folder.parts) + 1):
        assert list(twin.data.glob("qmgrs/.unfinished/store/*.log"))
    assert "QM1" not in twin.run("dspmq").stdout
    twin.quoin("restore", backup)
    assert os.listdir(twin.data / "qmgrs") == ["QM1"]


def test_a_full_destination_leaves_nothing(qm, make_queue_manager, backup, data_folder):
    qm.quoin("put", "KEPT", "--size", 50_000, "--count", 30, "--persistent")
    qm.quoin("backup", backup)
    with volumes.tmpfs(data_folder, 1 * MIB) as disk:
        assert "No space left on device" in refusal(qm, "backup", disk / "backup")
        assert list(disk.iterdir()) == []
        small = make_queue_manager(data=disk, start=False)
        assert "No space left on device" in refusal(small, "restore", backup)
        assert list((disk / "qmgrs").iterdir()) == []


@pytest.mark.skipif(os.geteuid() != 0, reason="needs the right to act as another user")
def test_another_user_cannot_take_one_even_of_open_files(qm, data_folder):
    qm.stop()
    program = shutil.copy(qm.installation.program("quoin"), data_folder)
    subprocess.run(["chmod", "-R", "a+rwX", data_folder], check=True)
    result = subprocess.run(
        [program, "backup", data_folder / "backup"],
        env=qm.local_env | {"LD_LIBRARY_PATH": str(qm.installation.prefix / "lib64")},
        user=65534,
        capture_output=True,
        text=True,
        check=False,
    )
    assert (result.returncode, "only root and the owner" in result.stderr) == (1, True), result


def test_all_that_quoin_creates_is_private_to_its_owner(make_queue_manager, data_folder):
    qm, restored = (make_queue_manager(data=data_folder / n / "root", start=False) for n in "ab")
    usual = os.umask(0)
    try:
        qm.run("crtmqm", "-q", "QM1")
        qm.quoin("user", "add", "alice", input="secret\n")
        qm.run("strmqm", "QM1")
        try:
            qm.quoin("backup", data_folder / "backup")
        finally:
            qm.run("endmqm", "-i", "QM1")
        qm.quoin("verify", "--salvage", data_folder / "c/root")
        restored.quoin("restore", data_folder / "backup")
        make_queue_manager(data=data_folder / "d/root").stop()
    finally:
        os.umask(usual)
    modes = {path: path.stat().st_mode for path in data_folder.rglob("*")}
    assert {"default", "users", "quoin.log", "index", "salvage-report"} <= {p.name for p in modes}
    assert [path for path, mode in modes.items() if mode & 0o077] == []
