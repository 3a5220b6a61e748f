"""A full disk, damaged files, and more messages than memory, with the real server."""

import re
import resource

import pytest
from support import volumes
from support.ledger import ALL, Ledger
from support.volumes import MIB
from support.waiting import wait_until

Q_SPACE_NOT_AVAILABLE = 2056
OBJECT_DAMAGED = 2101
SECTOR = 512


@pytest.fixture(params=["tmpfs", "ext4"])
def small_disk(request, data_folder):
    size = 160 * MIB
    if request.param == "tmpfs":
        volume = volumes.tmpfs(data_folder, size)
    else:
        volume = volumes.ext4(volumes.make_ext4_image(data_folder / "disk.image", size))
    with volume as folder:
        yield folder


def fill_up(ledger):
    """Puts until the queue manager refuses, and then takes the disk's last blocks too."""
    filled = ledger.put("A", ALL, 100_000)
    assert filled.reason == Q_SPACE_NOT_AVAILABLE
    assert len(filled.ids) > 100
    volumes.fill(ledger.qm.data / "last-blocks")
    return filled.ids


def wait_for_puts_to_resume(ledger):
    wait_until(lambda: ledger.put("B", 1, 100_000).reason == 0, "puts to resume")
    assert ledger.put("B", 100, 100_000).reason == 0


def test_a_full_disk_allows_gets_and_restarts_and_draining_makes_room(
    small_disk, make_queue_manager
):
    qm = make_queue_manager(data=small_disk)
    ledger = Ledger(qm)
    queued = fill_up(ledger)
    assert "No space left on device" in qm.log()
    assert ledger.get("A", 5).ids == queued[:5]

    qm.kill()
    qm.start()
    assert ledger.get("A", 5).ids == queued[5:10]
    qm.restart()
    assert ledger.put("A", 100, 100_000).reason == Q_SPACE_NOT_AVAILABLE

    assert ledger.get("A").ids[: len(queued) - 10] == queued[10:]
    wait_for_puts_to_resume(ledger)
    ledger.drain_and_check()


def test_puts_resume_when_another_file_is_deleted(small_disk, make_queue_manager):
    (small_disk / "filler").write_bytes(bytes(50 * MIB))
    qm = make_queue_manager(data=small_disk)
    ledger = Ledger(qm)
    fill_up(ledger)
    (small_disk / "filler").unlink()
    wait_for_puts_to_resume(ledger)
    ledger.drain_and_check()


def test_strmqm_works_with_no_room_for_its_log(small_disk, make_queue_manager):
    qm = make_queue_manager(data=small_disk)
    ledger = Ledger(qm)
    queued = fill_up(ledger)
    qm.stop()
    volumes.fill(small_disk / "last-blocks")
    qm.run("strmqm", qm.name)
    try:
        assert ledger.get("A").ids == queued
    finally:
        qm.run("endmqm", "-i", qm.name)


def test_a_queue_manager_that_does_not_fit_is_not_half_created(data_folder, make_queue_manager):
    with volumes.tmpfs(data_folder, 1 * MIB) as disk:
        qm = make_queue_manager(data=disk, start=False)
        result = qm.run("crtmqm", "QM1", check=False)
        assert result.returncode == 71
        assert "No space left on device" in result.stderr
        assert list((disk / "qmgrs").iterdir()) == []


def test_a_failed_write_to_the_log_ends_the_server_and_confirms_nothing(qm):
    ledger = Ledger(qm)
    assert ledger.put("A", 10, 100_000).reason == 0
    # Writes beyond this offset of any file now fail.
    resource.prlimit(qm.pid, resource.RLIMIT_FSIZE, (2 * MIB, 2 * MIB))
    assert ledger.put("A", 100, 100_000).reason == 2009
    assert qm.wait_for_exit() == 71
    assert re.search(r"critical .*\.log.*File too large", qm.log())
    qm.start()
    ledger.drain_and_check()


def flip_a_byte_of(qm, message_id):
    """Damages the middle of a body. Returns the file, and the offset of the sector."""
    in_body = message_id.ljust(24).encode()
    (file,) = [path for path in qm.folder.glob("store/*.log") if in_body in path.read_bytes()]
    places = [found.start() for found in re.finditer(re.escape(in_body), file.read_bytes())]
    offset = places[len(places) // 2]
    with file.open("r+b") as segment:
        segment.seek(offset)
        segment.write(bytes([in_body[0] ^ 0x01]))
    return file, offset - offset % SECTOR


@pytest.mark.parametrize("victim", [0, -1], ids=["earlier commit", "very last commit"])
def test_damage_in_the_log_that_recovery_reads_prevents_a_start(qm, victim):
    ids = Ledger(qm).put("A", 20, 5000).ids
    qm.kill()
    file, offset = flip_a_byte_of(qm, ids[victim])
    damaged = file.read_bytes()
    report = f"{file} is damaged at offset {offset}"

    qm.launch()
    assert qm.wait_for_exit() == 1
    assert report in qm.log()
    started = qm.run("strmqm", qm.name, check=False)
    assert started.returncode == 71
    assert report in started.stderr
    assert file.read_bytes() == damaged, "the evidence must be left as it was"


def test_damage_in_an_older_segment_costs_only_its_message(qm):
    ledger = Ledger(qm)
    old = ledger.put("A", 3, 5000).ids
    # Enough to pass checkpoints. It stays queued, so no compaction moves the old messages.
    later = ledger.put("B", 100, 1_000_000).ids
    qm.kill()
    file, offset = flip_a_byte_of(qm, old[1])
    qm.start()

    got = ledger.get("A")
    assert (got.ids, got.reason) == (old[:1], OBJECT_DAMAGED)
    assert f"{file} is damaged at offset {offset}" in qm.log()
    assert ledger.get("A").ids == old[2:]
    assert ledger.get("B").ids == later
    qm.mqsc("CLEAR QLOCAL(A)")
    fresh = ledger.put("A", 5, 5000).ids
    assert len(fresh) == 5
    assert ledger.get("A").ids == fresh


@pytest.mark.parametrize("persistent", [True, False], ids=["persistent", "non-persistent"])
def test_bodies_need_not_fit_in_memory(qm, persistent):
    def assert_memory_is_bounded():
        print(f"peak memory {qm.peak_rss() // MIB} MiB")
        assert qm.installation.is_sanitized or qm.peak_rss() < 140 * MIB

    ledger = Ledger(qm)
    large = ledger.put("A", 200, 2_000_000, persistent).ids
    small = ledger.put("B", 2000, 50_000, persistent).ids
    assert (len(large), len(small)) == (200, 2000)
    if persistent:
        assert_memory_is_bounded()
        qm.kill()
        qm.start()
    assert ledger.get("B").ids == small
    assert ledger.get("A").ids == large
    assert_memory_is_bounded()
