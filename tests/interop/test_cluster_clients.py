"""Other people's clients use a cluster, and are told nothing of it but one member's address."""

import subprocess
from pathlib import Path

import pytest
from support.cluster import Cluster
from support.installation import clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of
from support.network import PATIENTLY

HERE = Path(__file__).parent

# Each queue's DEFBIND differs from the option that it is opened with.
BINDINGS = {
    "ON.OPEN": "NOTFIXED",
    "NOT.FIXED": "OPEN",
    "ON.GROUP": "OPEN",
    "AS.DEFINED": "NOTFIXED",
}


@pytest.fixture(scope="module")
def shop(lasting_network):
    """SENDER has no queue, and has never met B."""
    shop, developer = Cluster(lasting_network), {"arguments": ["--dev"]}
    shop.full("A", "DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSTER(SHOP)", **developer)
    shop.partial("B", **developer)
    shop.partial("SENDER", **developer)
    shop.settle()
    return shop


@pytest.fixture(scope="module")
def seen(shop, installation, tmp_path_factory):
    """Runs ClusterUser.java, and gives what it saw in each scenario."""
    hosts, folder = (shop["A"], shop["B"]), tmp_path_factory.mktemp("java")
    shop.share("ORDERS", *hosts, attributes="DEFBIND(NOTFIXED) DEFPSIST(YES) DESCR('For tea')")
    shop.share("REQUESTS", shop["B"])
    for queue, binding in BINDINGS.items():
        shop.share(queue, *hosts, attributes=f"DEFBIND({binding})")
    cache = (installation.build or folder) / "jars"
    jars = jars_of(HERE / "junit/pom.xml", CLIENTS[0].properties, cache)
    classes = compile_java([HERE / "remote/ClusterUser.java"], jars, folder / "classes", None)
    ports = [str(qm.port) for qm in (shop["SENDER"], *hosts)]
    printed = subprocess.check_output(
        ["java", *QUICK_START, "-cp", classes, "ClusterUser", *ports],
        cwd=folder,
        env=clean_environment(),
        text=True,
    )
    return dict(line.split(": ") for line in printed.splitlines())


def test_a_jms_sender_reaches_receivers_at_other_members_in_turn(seen):
    assert seen["spread"] == "024 135"


def test_a_jms_reply_finds_a_temporary_queue_across_the_cluster(seen):
    assert seen["reply"] == "TEA"


def test_a_jms_publication_reaches_a_subscriber_at_another_member(seen):
    assert seen["publication"] == "4.20"


@pytest.mark.usefixtures("seen")
@pytest.mark.parametrize(
    ("queue", "shares"),
    [
        ("ON.OPEN", {"a1 a2 a3 b1 b2 b3"}),
        ("NOT.FIXED", {"a1 a3 b2", "a2 b1 b3"}),
        ("ON.GROUP", {"a1 a2 a3", "b1 b2 b3"}),
        ("AS.DEFINED", {"a1 a3 b2", "a2 b1 b3"}),
    ],
)
def test_the_base_classes_choose_the_binding(shop, queue, shares):
    depths = shop.arrivals(queue, 6, shop["A"], shop["B"])
    taken = [shop[name].quoin("get", queue, "-n", n, *PATIENTLY) for name, n in depths.items()]
    assert {" ".join(texts.split()) for texts in taken} == shares


def test_the_base_classes_inquire_on_a_queue_of_another_member(seen, c):
    expected = f"{c.MQQT_CLUSTER} {c.MQBND_BIND_NOT_FIXED} {c.MQPER_PERSISTENT} For tea"
    assert seen["inquiry"] == expected
    assert seen["depth"] == f"reason {c.MQRC_SELECTOR_NOT_FOR_TYPE}"


def test_ibmmq_is_told_where_each_message_went_and_can_choose(shop, ibmmq, c, monkeypatch):
    hosts = shop["A"], shop["B"]
    shop.share("PYTHON", *hosts, attributes="DEFBIND(NOTFIXED)")
    monkeypatch.setenv("QUOIN_DATA", str(shop["SENDER"].data))
    monkeypatch.delenv("MQSERVER", raising=False)
    manager = ibmmq.QueueManager("SENDER")

    def put_twice(owner):
        name = ibmmq.OD(ObjectName=b"PYTHON", ObjectQMgrName=owner)
        queue = ibmmq.Queue(manager, name, c.MQOO_OUTPUT)
        options = [ibmmq.PMO(), ibmmq.PMO()]
        for each in options:
            queue.put(b"tea", ibmmq.MD(), each)
        queue.close()
        return sorted(each.ResolvedQMgrName.strip(b" \0") for each in options)

    try:
        assert put_twice(b"") == [b"A", b"B"]
        assert put_twice(b"B") == [b"B", b"B"]
    finally:
        manager.disconnect()
    assert shop.arrivals("PYTHON", 4, *hosts) == {"A": 1, "B": 3}
