"""Limits on the largest things: a call, a segment, a count of waiting messages, and the disk."""

import struct

import pytest
from support import volumes
from support.network import channel_status, wait_for_status
from support.segments import FIRST, LARGEST_SEGMENT, LAST, PUT, Peer, put_fields, segment
from support.volumes import MIB
from support.waiting import wait_until


def reason_for(peer, call):
    room = LARGEST_SEGMENT - 36
    first, *middle, last = (call[start : start + room] for start in range(0, len(call), room))
    peer.send(segment(PUT, first, FIRST) + b"".join(segment(PUT, part, 0) for part in middle))
    return struct.unpack_from("<i", peer.ask(segment(PUT, last, LAST)), 8)[0]


def test_one_call(qm):
    """Padding stands in for the longest fields and records."""
    most = 4 * MIB + 65_536 + 220_000
    peer = Peer(qm.port)
    with peer.socket:
        handle = peer.open()
        assert reason_for(peer, put_fields(handle, 4 * MIB).ljust(most)) == 0
        assert reason_for(peer, put_fields(handle, 4 * MIB).ljust(most + 1)) == 2071
        assert reason_for(peer, put_fields(handle, 4 * MIB + 1).ljust(most + 1)) == 2010
    assert qm.depth("DEV.QUEUE.1") == 1


def test_the_longest_segment(qm):
    most = 100 * MIB
    qm.mqsc(f"ALTER QMGR MAXMSGL({most})\nDEFINE QLOCAL(HUGE) MAXMSGL({most})")
    qm.quoin("put", "HUGE", "--segment", "--size", most + 1)
    lengths = [len(qm.quoin("get", "HUGE", "--raw", text=False)) for _ in range(2)]
    assert lengths == [104_853_504, most + 1 - 104_853_504]


def test_a_cluster_sender_counts_up_to_999(cluster):
    f, p = cluster.full("F"), cluster.partial("P")
    cluster.share("IN", p)
    f.quoin("put", "IN", "first")
    cluster.arrivals("IN", 1, p)
    f.mqsc("STOP CHANNEL(SHOP.P)")
    wait_for_status(f, "SHOP.P", "STOPPED")
    waiting = int(channel_status(f, "SHOP.P")["XQMSGSA"])
    for more, shown in [(998 - waiting, "998"), (1, "999"), (1, "999")]:
        f.quoin("put", "IN", *["x"] * more)
        assert channel_status(f, "SHOP.P")["XQMSGSA"] == shown


def test_a_new_queue_manager_takes_48_mib(qm):
    def log_bytes():
        return sum(file.stat().st_size for file in qm.folder.glob("store/*.log"))

    wait_until(lambda: log_bytes() >= 48 * MIB, "the spare segments")
    qm.quoin("put", "DEV.QUEUE.1", "--persistent", "x")
    qm.stop()
    assert log_bytes() == 48 * MIB


@pytest.mark.parametrize(("mebibytes", "is_taken"), [(41, True), (39, False)])
def test_the_disk_that_a_persistent_put_needs(make_queue_manager, data_folder, mebibytes, is_taken):
    with volumes.tmpfs(data_folder, mebibytes * MIB) as disk:
        qm = make_queue_manager(data=disk, arguments=(), open_to_all=False)
        put = qm.run("quoin", "put", "SYSTEM.DEFAULT.LOCAL.QUEUE", "--persistent", "x", check=False)
        qm.stop()
    assert (put.returncode == 0, "2056" in put.stderr) == (is_taken, not is_taken), put.stderr
