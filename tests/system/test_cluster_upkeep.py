"""Members of a cluster are drained, leave, are made again and are restored."""

import shutil

from support.cluster import TRANSMIT_QUEUE, instances_known, members_known
from support.displays import records
from support.network import PATIENTLY

NOT_FIXED = "DEFBIND(NOTFIXED) DEFPSIST(YES)"


def take(qm, queue, count=1):
    return qm.quoin("get", queue, "-n", count, *PATIENTLY).split()


def identifier(qm):
    return records(qm, "DISPLAY QMGR QMID")[0]["QMID"]


def identifiers_known(qm, name):
    return {each["QMID"] for each in records(qm, f"DISPLAY CLUSQMGR({name}) QMID")}


def test_suspending_drains_a_member_and_resuming_brings_it_back(cluster, trio):
    hub, a, b = trio
    cluster.share("ORDERS", hub, b, attributes=NOT_FIXED)
    cluster.share("ONLY.AT.B", b)
    a.quoin("put", "ORDERS", "tea", "-n", 10)
    assert cluster.arrivals("ORDERS", 10, hub, b) == {"HUB": 5, "B": 5}

    b.mqsc("SUSPEND QMGR CLUSTER(SHOP)")
    cluster.wait_until(lambda: members_known(a)["B"]["SUSPEND"] == "YES", "the suspension")
    a.quoin("put", "ORDERS", "tea", "-n", 10)
    assert cluster.arrivals("ORDERS", 20, hub, b) == {"HUB": 15, "B": 5}
    # It is avoided only where there is a choice.
    a.quoin("put", "ONLY.AT.B", "cake")
    assert take(b, "ONLY.AT.B") == ["cake"]

    b.restart()
    assert members_known(b)["B"]["SUSPEND"] == "YES"
    b.mqsc("RESUME QMGR CLUSTER(SHOP)")
    cluster.wait_until(lambda: members_known(a)["B"]["SUSPEND"] == "NO", "the resumption")
    a.quoin("put", "ONLY.AT.B", "cake")
    assert take(b, "ONLY.AT.B") == ["cake"]
    a.quoin("put", "ORDERS", "tea", "-n", 100)
    # It gets its half again, and does not make up for what it missed.
    assert abs(cluster.arrivals("ORDERS", 120, hub, b)["B"] - 55) <= 2


def test_a_member_leaves(cluster, trio):
    hub, a, b = trio
    cluster.share("ORDERS", hub, b, attributes=NOT_FIXED)
    a.quoin("put", "ORDERS", "tea", "-n", 2)
    cluster.arrivals("ORDERS", 2, hub, b)
    b.mqsc("SUSPEND QMGR CLUSTER(SHOP)\nALTER CHANNEL(SHOP.B) CHLTYPE(CLUSRCVR) CLUSTER(' ')")
    for qm in (hub, a):
        cluster.wait_until(lambda qm=qm: "B" not in members_known(qm), "B to be forgotten")
        cluster.wait_until(lambda qm=qm: "B" not in instances_known(qm, "ORDERS"), "its queue too")
    b.mqsc("ALTER CHANNEL(SHOP.HUB) CHLTYPE(CLUSSDR) CLUSTER(' ')")
    a.quoin("put", "ORDERS", "tea", "-n", 10)
    assert cluster.arrivals("ORDERS", 12, hub, b) == {"HUB": 11, "B": 1}


def test_a_member_that_is_made_again_takes_the_place_of_the_old_one(cluster, trio):
    hub, a, b = trio
    cluster.share("ORDERS", b, attributes=NOT_FIXED)
    a.quoin("put", "ORDERS", "old")
    assert take(b, "ORDERS") == ["old"]
    cluster.wait_until(lambda: a.depth(TRANSMIT_QUEUE) == 0, "the batch to be settled")
    old = identifier(b)
    b.stop()
    b.run("dltmqm", "B")
    b.start()
    new = identifier(b)
    assert new > old

    cluster.partial(b, f"DEFINE QLOCAL(ORDERS) CLUSTER(SHOP) {NOT_FIXED}")
    for qm in (hub, a):
        cluster.wait_until(lambda qm=qm: identifiers_known(qm, "B") == {old, new}, "both to show")
    cluster.wait_until(
        lambda: new in {each["QMID"] for each in records(a, "DISPLAY QCLUSTER(ORDERS) QMID")},
        "the new queue",
    )
    a.quoin("put", "ORDERS", "new", "-n", 4)
    assert take(b, "ORDERS", 4) == ["new"] * 4

    hub.mqsc(f"RESET CLUSTER(SHOP) QMID('{old}') ACTION(FORCEREMOVE) QUEUES(YES)")
    for qm in (hub, a):
        cluster.wait_until(lambda qm=qm: identifiers_known(qm, "B") == {new}, "the old one to go")


def test_a_restored_member_and_its_cluster_agree_again(cluster, trio, tmp_path):
    hub, a, b = trio
    cluster.share("KEPT", b, attributes="DEFPSIST(YES)")
    cluster.share("ELSEWHERE", a, attributes="DEFPSIST(YES)")
    a.quoin("put", "KEPT", "before")
    b.quoin("put", "ELSEWHERE", "before")
    assert take(b, "KEPT") == take(a, "ELSEWHERE") == ["before"]
    cluster.wait_until(lambda: b.depth(TRANSMIT_QUEUE) == 0, "the batches to be settled")
    b.quoin("backup", tmp_path / "backup")

    b.mqsc("DELETE QLOCAL(KEPT)")
    cluster.share("LOST", b)
    a.mqsc("ALTER QLOCAL(ELSEWHERE) DESCR('changed')")

    def has_heard():
        return instances_known(b, "ELSEWHERE").get("A", {}).get("DESCR") == "changed"

    cluster.wait_until(lambda: has_heard() and not instances_known(a, "KEPT"), "the changes")
    cluster.wait_until(lambda: hub.depth(TRANSMIT_QUEUE) == 0, "the batches to be settled")
    b.stop()
    shutil.rmtree(b.folder)
    b.quoin("restore", tmp_path / "backup")
    b.start()

    b.mqsc("REFRESH CLUSTER(SHOP)")
    cluster.wait_until(lambda: not instances_known(hub, "LOST"), "the lost queue to be withdrawn")
    cluster.wait_until(lambda: instances_known(a, "KEPT"), "the restored queue to be known")
    b.quoin("put", "ELSEWHERE", "after")
    assert has_heard()
    assert take(a, "ELSEWHERE") == ["after"]
    a.quoin("put", "KEPT", "after")
    assert take(b, "KEPT") == ["after"]


def test_a_member_started_without_its_channels_sends_once_told_to(cluster, trio):
    _, a, b = trio
    cluster.share("ORDERS", b, attributes=NOT_FIXED)
    a.quoin("put", "ORDERS", "first")
    assert take(b, "ORDERS") == ["first"]
    a.stop()
    a.run("strmqm", "-ns", "A")
    try:
        a.quoin("put", "ORDERS", "second")
        assert a.depth(TRANSMIT_QUEUE) == 1
        a.mqsc("START CHINIT")
        assert take(b, "ORDERS") == ["second"]
    finally:
        a.run("endmqm", "-i", "A")
