"""Publish and subscribe among the members of a cluster, as real processes."""

from collections import Counter

from support.cluster import TRANSMIT_QUEUE
from support.displays import message_ids, records
from support.network import PATIENTLY, channel_status


def proxies(qm):
    shown = records(qm, "DISPLAY SUB(*) SUBTYPE(PROXY) ALL")
    return {(proxy["DESTQMGR"], proxy["TOPICSTR"]) for proxy in shown}


def wait_for_proxies(cluster, qm, wanted):
    others = {proxy for proxy in wanted if proxy[0] != qm.name}
    cluster.wait_until(lambda: proxies(qm) == others, f"{qm.name} to know of {sorted(others)}")


def received(qm, count):
    """By the durable subscription `audit`."""
    return qm.quoin("subscribe", "--durable", "audit", "-q", "-n", count, *PATIENTLY).splitlines()


def test_durable_subscribers_get_each_publication_once_through_a_kill_of_each_member(cluster):
    f1, f2 = cluster.full("F1"), cluster.full("F2")
    p1, p2, idle = cluster.partial("P1"), cluster.partial("P2", via=f2), cluster.partial("IDLE")
    p1.mqsc("DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSTER(SHOP)")
    patterns = {f1: "prices/#", p1: "prices/+", p2: "#"}
    for qm, pattern in patterns.items():
        qm.quoin("subscribe", pattern, "--durable", "audit", "--register")
    idle.quoin("subscribe", "prices/coffee", "--durable", "audit", "--register")
    wanted = {(qm.name, pattern) for qm, pattern in patterns.items()} | {("IDLE", "prices/coffee")}
    members = list(cluster.members.values())
    for qm in members:
        wait_for_proxies(cluster, qm, wanted)
    published = []

    def publish(when, publishers):
        for qm in publishers:
            texts = [f"{qm.name} {when} {number}" for number in range(5)]
            qm.quoin("publish", "prices/tea", "--persistent", *texts)
            published.extend(texts)

    for victim in members:
        others = [qm for qm in members if qm is not victim]
        publish(f"before {victim.name}", [*others, victim])
        victim.kill()
        publish(f"without {victim.name}", others)
        victim.start()
        publish(f"after {victim.name}", [victim, *others])

    for qm in patterns:
        got = received(qm, len(published))
        assert Counter(got) == Counter(published), qm.name
        for source in members:
            assert [text for text in got if text.startswith(source.name)] == [
                text for text in published if text.startswith(source.name)
            ]
    cluster.wait_until(
        lambda: all(qm.depth(TRANSMIT_QUEUE) == 0 for qm in members), "all to have been sent"
    )
    for qm in [*patterns, idle]:
        assert qm.quoin("subscribe", "--durable", "audit", "-q", "--wait", 0, check=False) == ""
    # The full repositories write to it, but no other member has ever had cause to.
    for qm in (p1, p2):
        assert records(qm, "DISPLAY CHSTATUS(SHOP.F1) SAVED")
        assert not records(qm, "DISPLAY CHSTATUS(SHOP.IDLE) SAVED")
        assert not channel_status(qm, "SHOP.IDLE")


def test_an_administrator_sees_and_steers_cluster_topics(cluster):
    full, member = cluster.full("F1"), cluster.partial("P1")
    full.mqsc(
        "DEFINE NAMELIST(ALL) NAMES(SHOP)\n"
        "DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSNL(ALL) DEFPSIST(YES)\n"
        "DEFINE TOPIC(PLAIN) TOPICSTR('plain')"
    )
    status = cluster.wait_until(lambda: records(member, "DISPLAY TPSTATUS('prices')"), "the topic")
    assert {"ADMIN": "PRICES", "CLUSTER": "SHOP", "DEFPSIST": "YES"}.items() <= status[0].items()
    member.mqsc("SET AUTHREC PROFILE(PRICES) OBJTYPE(TOPIC) GROUP('nogroup') AUTHADD(SUB)")

    full.quoin("publish", "prices/tea", "--retain", "4.20")
    member.quoin("subscribe", "#", "--object", "PRICES", "--durable", "audit", "--register")
    assert received(member, 1) == ["4.20"]
    assert proxies(full) == {("P1", "prices/#")}
    for words, count in {"": 0, "SUBTYPE(USER)": 0, "SUBTYPE(ALL)": 1}.items():
        for noun in ("SUB", "SBSTATUS"):
            assert len(records(full, f"DISPLAY {noun}(SYSTEM.PROXY.*) {words}")) == count

    def letters():
        return int(channel_status(member, "SHOP.F1")["MSGS"])

    before = letters()
    member.mqsc("REFRESH QMGR TYPE(PROXYSUB)")
    cluster.wait_until(lambda: letters() > before, "the proxy to be sent again")
    assert proxies(full) == {("P1", "prices/#")}

    assert message_ids(member, "ALTER QMGR PSCLUS(DISABLED)")[0].endswith("E")
    dump = full.run("dmpmqcfg", "-m", "F1", "-a").stdout
    topics = {text.split("'")[1]: text for text in dump.split("DEFINE TOPIC")[1:]}
    assert "CLUSNL('ALL')" in topics["PRICES"].partition("REPLACE")[0]
    assert "CLUSNL" not in topics["PLAIN"].partition("REPLACE")[0]
    assert "SYSTEM.PROXY" not in dump
