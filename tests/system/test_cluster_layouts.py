"""Ways to put a cluster together, and one wrong way."""

import re
import subprocess

import pytest
from support.cluster import TRANSMIT_QUEUE, Cluster, instances_known, members_known
from support.installation import SOURCE_ROOT
from support.network import PATIENTLY, channel_status, wait_for_depth, wait_for_status
from support.ports import reserve_port
from support.tls import cast_in

NOT_FIXED = "DEFBIND(NOTFIXED) DEFPSIST(YES)"


def take(qm, queue, count=1):
    return qm.quoin("get", queue, "-n", count, *PATIENTLY).split()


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


def test_the_manuals_precautions_let_members_work_and_do_no_more(cluster, tmp_path_factory):
    cast = cast_in(tmp_path_factory.getbasetemp())
    manual = (SOURCE_ROOT / "docs/clusters.md").read_text()
    recipe = re.search(r"## Security.*?```\n(.*?)```", manual, re.DOTALL)[1]

    def join(add, name, unit="Shop", **options):
        keys = cast.bundle(cast.make(f"/OU={unit}/CN={name}", cast.issuer), cast.trust)
        script = f"ALTER QMGR SSLKEYR('{keys}')\nDEFINE QLOCAL(PRIVATE) CLUSTER(SHOP)"
        qm = add(name, script, open_to_all=False, receiver=tls, **options)
        qm.mqsc(recipe.replace("TO.ROME", cluster.channel(qm)))
        return qm

    tls = re.search(r"SSLCIPH\(\w+\)", recipe)[0]
    hub = join(cluster.full, "HUB")
    a, b = (join(cluster.partial, name, sender=tls) for name in "AB")
    cluster.share("ORDERS", b)
    a.quoin("put", "ORDERS", "tea")
    assert take(b, "ORDERS") == ["tea"]

    a.mqsc("DEFINE QREMOTE(PRYING) RNAME(PRIVATE) RQMNAME(B)")
    a.quoin("put", "PRYING", "tea")
    b.wait_for_log("2035")
    assert b.depth("PRIVATE") == 0
    join(cluster.partial, "STRANGER", unit="Street", sender=tls)
    hub.wait_for_log("AMQ9777E")
    assert members_known(hub).keys() == {"HUB", "A", "B"}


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
    outsider = network.manager(
        "OUTSIDE", "DEFINE QREMOTE(OUT) RNAME(FROM.OUTSIDE) RQMNAME(ANY.SOUTH) XMITQ(GATEWAY)"
    )
    network.link(outsider, gateway)
    south.share("FROM.OUTSIDE", *hosts)
    outsider.quoin("put", "OUT", "tea", "-n", 10)
    assert south.arrivals("FROM.OUTSIDE", 10, *hosts) == {"S1": 5, "S2": 5}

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
