"""Clusters of other shapes, and what an administrator does to their members over the years."""

import shutil
import subprocess
import time

import pytest
from support.cluster import TRANSMIT_QUEUE, Cluster, instances_known, members_known
from support.displays import records
from support.installation import SOURCE_ROOT
from support.network import PATIENTLY, channel_status, wait_for_depth, wait_for_status
from support.ports import reserve_port

NOT_FIXED = "DEFBIND(NOTFIXED) DEFPSIST(YES)"


def take(qm, queue, count=1):
    return qm.quoin("get", queue, "-n", count, *PATIENTLY).split()


def identifier(qm):
    return records(qm, "DISPLAY QMGR QMID")[0]["QMID"]


def identifiers_known(qm, name):
    return {each["QMID"] for each in records(qm, f"DISPLAY CLUSQMGR({name}) QMID")}


@pytest.fixture
def trio(cluster):
    """A lone full repository, which has no CLUSSDR, and two partial ones."""
    members = cluster.full("HUB"), cluster.partial("A"), cluster.partial("B")
    cluster.settle()
    return members


@pytest.fixture
def respond(installation):
    """Starts a program that answers the requests on a queue, in upper case."""
    examples = SOURCE_ROOT / "examples/c"
    program = installation.compile(examples / "respond.c", examples / "common.c")
    running = []
    yield lambda qm, queue: running.append(subprocess.Popen([program, queue], env=qm.local_env))
    for responder in running:
        responder.kill()
        responder.wait()


def test_a_tutorial_with_control_commands_and_the_shorthand(make_queue_manager):
    tools = make_queue_manager(start=False)
    ports = {name: reserve_port() for name in ("QM1", "QM2")}

    def channel(kind, name):
        return f"def {kind}(to.{name}) conname('localhost({ports[name]})') cluster(demo)\r\n"

    scripts = {
        "QM1": "alter qmgr repos(demo)\r\n"
        + channel("clusrcvr", "QM1")
        + "def ql(q1) cluster(demo)",
        "QM2": channel("clusrcvr", "QM2") + channel("clussdr", "QM1"),
    }
    try:
        for name, script in scripts.items():
            tools.run("crtmqm", "-p", ports[name], name)
            tools.run("strmqm", name)
            tools.run("runmqsc", name, input=script)
        assert "reason code" not in tools.run("amqsput", "Q1", "QM2", input="hello\n").stdout
        assert tools.quoin("get", "-m", "QM1", "Q1", *PATIENTLY) == "hello\n"
    finally:
        for name in scripts:
            tools.run("endmqm", "-i", name, check=False)


def test_a_sender_that_points_at_a_partial_repository_is_named_until_it_is_mended(cluster, trio):
    hub, a, _ = trio
    cluster.share("ORDERS", hub)
    lost = cluster.partial("LOST", via=a)
    lost.wait_for_log("AMQ9427E")
    refusal = lost.run("quoin", "put", "ORDERS", "tea", check=False).stderr
    assert all(text in refusal for text in ("2189", "AMQ9427E", "A, which is a partial")), refusal
    assert "AMQ9427E" in lost.mqsc("DISPLAY CHSTATUS(SHOP.A)")
    assert "LOST" not in members_known(hub)

    lost.mqsc("STOP CHANNEL(SHOP.A)")
    wait_for_status(lost, "SHOP.A", "STOPPED")
    lost.mqsc("DELETE CHANNEL(SHOP.A)\n" + cluster.definition("CLUSSDR", hub))
    lost.quoin("put", "ORDERS", "tea")
    assert take(hub, "ORDERS") == ["tea"]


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


def test_a_reply_finds_a_member_that_the_responder_has_never_met(cluster, trio, respond):
    _, a, b = trio
    cluster.share("REQUESTS", b)
    a.mqsc("DEFINE QLOCAL(REPLIES)")
    a.quoin("put", "REQUESTS", "tea", "--reply-to", "REPLIES", "--persistent")
    wait_for_depth(b, "REQUESTS", 1)
    assert "A" not in members_known(b)
    respond(b, "REQUESTS")
    assert take(a, "REPLIES") == ["TEA"]


def test_a_gateway_joins_two_clusters(network, respond):
    north, south = Cluster(network, "NORTH"), Cluster(network, "SOUTH")
    gateway = north.full("GATEWAY")
    asker = north.partial("ASKER", "DEFINE QLOCAL(REPLIES)")
    hosts = [south.full("S1"), south.partial("S2")]
    south.partial(gateway)
    south.share("ORDERS", *hosts, attributes=NOT_FIXED)
    gateway.mqsc(
        "DEFINE QALIAS(SOUTH.ORDERS) TARGET(ORDERS) CLUSTER(NORTH) DEFBIND(NOTFIXED)\n"
        "DEFINE QREMOTE(ANY.SOUTH) RNAME(' ') RQMNAME(' ') CLUSTER(NORTH)\n"
        "DEFINE QREMOTE(ASKER) RNAME(' ') RQMNAME(ASKER) CLUSTER(SOUTH)"
    )
    asker.mqsc("DEFINE QREMOTE(BY.MANAGER) RNAME(ORDERS) RQMNAME(ANY.SOUTH)")
    south.wait_until(lambda: instances_known(hosts[0], "ASKER"), "the way back")
    north.settle()

    assert "2085" in asker.run("quoin", "put", "ORDERS", "tea", check=False).stderr
    for queue, total in (("SOUTH.ORDERS", 10), ("BY.MANAGER", 20)):
        asker.quoin("put", queue, "tea", "-n", 10, "--reply-to", "REPLIES")
        assert south.arrivals("ORDERS", total, *hosts) == {"S1": total // 2, "S2": total // 2}
    for host in hosts:
        respond(host, "ORDERS")
    assert take(asker, "REPLIES", 20) == ["TEA"] * 20
    assert members_known(asker).keys() == {"ASKER", "GATEWAY"}
    assert "ASKER" not in members_known(hosts[0])


def test_namelists_put_a_member_and_its_queue_in_two_clusters(network):
    both = network.manager(
        "BOTH",
        "DEFINE NAMELIST(ALL) NAMES(NORTH, SOUTH)\nALTER QMGR REPOSNL(ALL)\n"
        "DEFINE QLOCAL(ORDERS) CLUSNL(ALL)",
    )
    address = f"CONNAME('127.0.0.1({both.port})')"
    both.mqsc(f"DEFINE CHANNEL(TO.BOTH) CHLTYPE(CLUSRCVR) {address} CLUSNL(ALL)")
    for name in ("NORTH", "SOUTH"):
        member = network.manager(f"{name}1")
        member.mqsc(
            Cluster(network, name).definition("CLUSRCVR", member)
            + f"DEFINE CHANNEL(TO.BOTH) CHLTYPE(CLUSSDR) {address} CLUSTER({name})"
        )
        member.quoin("put", "ORDERS", name)
        assert take(both, "ORDERS") == [name]
        assert members_known(member).keys() == {"BOTH", member.name}


def test_each_channel_can_have_a_transmission_queue_of_its_own(cluster):
    hub, b = cluster.full("HUB"), cluster.partial("B")
    a = cluster.partial("A", "ALTER QMGR DEFCLXQ(CHANNEL)")
    cluster.share("AT.HUB", hub)
    cluster.share("AT.B", b, attributes="DEFPSIST(YES)")
    b.stop()
    a.quoin("put", "AT.B", "one", "two")
    a.quoin("put", "AT.HUB", "three")
    assert take(hub, "AT.HUB") == ["three"]
    own = "SYSTEM.CLUSTER.TRANSMIT.SHOP.B"
    assert (a.depth(own), a.depth(TRANSMIT_QUEUE)) == (2, 0)

    a.kill()
    b.start()
    a.start()
    assert take(b, "AT.B", 2) == ["one", "two"]
    assert channel_status(a, "SHOP.B")["XMITQ"] == own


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
    time.sleep(1)  # A QMID has the time of creation in whole seconds.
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
