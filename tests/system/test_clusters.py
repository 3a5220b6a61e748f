"""Two full and three partial repositories: what each knows, where messages go, and failures.

`-rP` shows the counts.
"""

import itertools
import subprocess
import threading
from collections import Counter
from contextlib import contextmanager

import pytest
from support.cluster import TRANSMIT_QUEUE, Cluster, instances_known, members_known
from support.displays import records
from support.network import PATIENTLY, channel_status
from support.waiting import PATIENCE_SECONDS

NOT_FIXED = "DEFBIND(NOTFIXED)"
MESSAGES = 3000


def five_members(network):
    """Each has no definition but those of the cluster. P1 sends, and the hosts receive."""
    cluster = Cluster(network)
    first, second = (cluster.full(name, open_to_all=False) for name in ("F1", "F2"))
    for name, via in (("P1", first), ("P2", second), ("P3", first)):
        cluster.partial(name, via=via, open_to_all=False)
    cluster.settle()
    return cluster


def hosts_of(cluster):
    return [cluster[name] for name in ("F2", "P2", "P3")]


@pytest.fixture(scope="module")
def shared(lasting_network):
    """For tests that have queues of their own, and stop nothing."""
    return five_members(lasting_network)


@pytest.fixture
def shop(network):
    return five_members(network)


def spread(cluster, queue, count, hosts):
    """Puts at P1, and takes the messages away again. Says how many each host had."""
    # Thousands of commits would take long, and a channel that has just failed may lose the others.
    persistence = "--non-persistent" if count == MESSAGES else "--persistent"
    cluster["P1"].quoin("put", queue, "order", "-n", count, persistence)
    shares = cluster.arrivals(queue, count, *hosts)
    for name, share in shares.items():
        cluster[name].quoin("get", queue, "-n", share, *PATIENTLY)
    return shares


def assert_within_two_percent(shares, expected):
    print(dict(shares))
    assert shares.total() == sum(expected.values())
    assert all(abs(shares[name] - due) <= 0.02 * due for name, due in expected.items()), shares


def wait_for_route(cluster, host, state):
    cluster.wait_until(
        lambda: channel_status(cluster["P1"], cluster.channel(host)).get("STATUS") == state,
        f"the channel from P1 to {host.name} to be {state}",
    )


@contextmanager
def putting(qm, queue):
    """Gives a file whose lines are put through one handle. Every put must succeed."""
    with qm.launch_quoin("put", queue, stdin=subprocess.PIPE, text=True, bufsize=1) as putter:
        try:
            yield putter.stdin
            putter.stdin.close()
            assert putter.wait(PATIENCE_SECONDS) == 0
        finally:
            putter.kill()


@contextmanager
def under_load(qm, queue):
    """Puts numbered messages as fast as they are taken, and gives the growing list of them."""
    sent, is_over = [], threading.Event()

    def feed(lines):
        # They are long, so that few wait in the pipe.
        while not is_over.is_set():
            sent.append(f"{len(sent):07} " + "x" * 500)
            print(sent[-1], file=lines)

    with putting(qm, queue) as lines:
        feeder = threading.Thread(target=feed, args=[lines], daemon=True)
        feeder.start()
        try:
            yield sent
        finally:
            is_over.set()
            feeder.join(PATIENCE_SECONDS)


def test_five_members_find_each_other(shared):
    roles = {"F1": "REPOS", "F2": "REPOS", "P1": "NORMAL", "P2": "NORMAL", "P3": "NORMAL"}
    for repository in shared.repositories:
        assert {name: each["QMTYPE"] for name, each in members_known(repository).items()} == roles
    # It was pointed at F1, and has learnt the way to F2.
    known = members_known(shared["P3"])
    assert [known[name]["DEFTYPE"] for name in ("F1", "F2", "P3")] == [
        "CLUSSDRB",
        "CLUSSDRA",
        "CLUSRCVR",
    ]


def test_a_partial_repository_knows_nothing_of_a_queue_until_it_uses_it(shop):
    user, host, bystander = shop["P1"], shop["P2"], shop["P3"]
    shop.share("ORDERS", host)
    # The answer about a later queue shows that all earlier news has come.
    shop.share("LATER", shop["F1"])
    for qm in (user, bystander):
        qm.quoin("put", "LATER", "hello")
        assert not instances_known(qm, "ORDERS")
        assert members_known(qm).keys() == {"F1", "F2", qm.name}

    user.quoin("put", "ORDERS", "tea")
    assert host.quoin("get", "ORDERS", *PATIENTLY) == "tea\n"
    assert instances_known(user, "ORDERS").keys() == {"P2"}
    assert not instances_known(bystander, "ORDERS")
    # It went straight there, and no channel had to be defined for that.
    assert channel_status(user, "SHOP.P2")["RQMNAME"] == "P2"
    defined = records(user, "DISPLAY CHANNEL(SHOP.*)")
    assert {each["CHANNEL"] for each in defined} == {"SHOP.P1", "SHOP.F1"}

    # From now on it is told of changes, without asking.
    shop.share("ORDERS", bystander)
    host.mqsc("DELETE QLOCAL(ORDERS)")
    shop.wait_until(lambda: instances_known(user, "ORDERS").keys() == {"P3"}, "the changes")


def test_gets_are_only_local_and_an_unknown_name_is_refused(shared):
    shared.share("FAR", shared["P2"])
    shared["P1"].quoin("put", "FAR", "tea")
    shared.arrivals("FAR", 1, shared["P2"])
    for command in (["get", "FAR"], ["browse", "FAR"], ["put", "NOWHERE", "tea"]):
        assert "2085" in shared["P1"].run("quoin", *command, check=False).stderr


def test_equal_instances_get_equal_shares(shared):
    hosts = hosts_of(shared)
    shared.share("EQUAL", *hosts, attributes=NOT_FIXED)
    shares = spread(shared, "EQUAL", MESSAGES, hosts)
    assert_within_two_percent(shares, {host.name: MESSAGES // 3 for host in hosts})


def test_weights_give_their_shares(shop):
    hosts, weights = hosts_of(shop), {"F2": 20, "P2": 30, "P3": 50}
    for name, weight in weights.items():
        shop[name].mqsc(f"ALTER CHANNEL(SHOP.{name}) CHLTYPE(CLUSRCVR) CLWLWGHT({weight})")
    shop.share("ORDERS", *hosts, attributes=NOT_FIXED)
    shop["P1"].quoin("route", "ORDERS")

    def has_heard():
        known = members_known(shop["P1"])
        return {name: int(known[name]["CLWLWGHT"]) for name in weights} == weights

    shop.wait_until(has_heard, "the weights")
    shares = spread(shop, "ORDERS", MESSAGES, hosts)
    assert_within_two_percent(shares, {name: MESSAGES * w // 100 for name, w in weights.items()})


def test_priority_gives_failover_and_failback(shop):
    last, standby, primary = hosts = hosts_of(shop)
    for host, priority in zip(hosts, (1, 5, 9), strict=True):
        shop.share("ORDERS", host, attributes=f"{NOT_FIXED} CLWLPRTY({priority})")
    assert spread(shop, "ORDERS", 100, hosts) == {"P3": 100}

    # The last batch must not be in doubt, or it would not be this test's to count.
    for lost, left in ((primary, [last, standby]), (standby, [last])):
        shop.wait_until(lambda: shop["P1"].depth(TRANSMIT_QUEUE) == 0, "the last batch")
        lost.kill()
        wait_for_route(shop, lost, "RETRYING")
        assert spread(shop, "ORDERS", 100, left) == {left[-1].name: 100}

    for back, running in ((standby, [last, standby]), (primary, hosts)):
        back.start()
        wait_for_route(shop, back, "RUNNING")
        assert spread(shop, "ORDERS", 100, running) == {back.name: 100}


def test_each_open_is_bound_to_one_instance(shared):
    hosts = hosts_of(shared)
    shared.share("BOUND", *hosts)
    shares = [spread(shared, "BOUND", 100, hosts) for _ in hosts]
    assert [list(each.values()) for each in shares] == [[100]] * 3
    assert sum(shares, Counter()) == {host.name: 100 for host in hosts}


def test_bound_messages_wait_for_their_instance(shop):
    hosts = hosts_of(shop)
    shop.share("ORDERS", *hosts, attributes="DEFBIND(OPEN) DEFPSIST(YES)")
    with putting(shop["P1"], "ORDERS") as lines:
        print(0, file=lines)
        [name] = shop.arrivals("ORDERS", 1, *hosts)
        bound = shop[name]
        others = [host for host in hosts if host is not bound]
        bound.kill()
        print(*range(1, 100), sep="\n", file=lines)
    wait_for_route(shop, bound, "RETRYING")
    # A new open avoids it, and none of the bound messages comes with those.
    assert list(spread(shop, "ORDERS", 10, others).values()) == [10]

    bound.start()
    arrived = bound.quoin("get", "ORDERS", "-n", 100, *PATIENTLY).split()
    assert arrived == list(map(str, range(100)))
    assert [host.depth("ORDERS") for host in hosts] == [0, 0, 0]


def test_members_killed_under_load_lose_and_repeat_nothing(shop):
    hosts, sender = hosts_of(shop), shop["P1"]
    shop.share("ORDERS", *hosts, attributes=f"{NOT_FIXED} DEFPSIST(YES)")

    def wait_for_traffic(receivers):
        for host, depth in [(host, host.depth("ORDERS")) for host in receivers]:
            shop.wait_until(
                lambda host=host, depth=depth: host.depth("ORDERS") >= depth + 100,
                f"more messages at {host.name}",
            )

    with under_load(sender, "ORDERS") as sent:
        wait_for_traffic(hosts)
        for victim in hosts:
            victim.kill()
            wait_for_traffic([host for host in hosts if host is not victim])
            doubt = channel_status(sender, shop.channel(victim)).get("INDOUBT")
            victim.start()
            wait_for_traffic([victim])
            print(f"{victim.name} was killed, and left INDOUBT({doubt})")

    shop.wait_until(lambda: sender.depth(TRANSMIT_QUEUE) == 0, "the last message to leave")
    arrived = {host.name: host.quoin("browse", "ORDERS").splitlines() for host in hosts}
    print(f"{len(sent)} sent;", {name: len(messages) for name, messages in arrived.items()})
    counts = Counter(itertools.chain(*arrived.values()))
    assert [message[:7] for message in sent if counts[message] != 1] == []
    assert counts.total() == len(sent)


def test_known_routes_outlast_both_repositories_and_changes_catch_up(shop):
    user, second, third = shop["P1"], shop["P2"], shop["P3"]
    shop.share("ORDERS", second, third, attributes=NOT_FIXED)
    even = {"P2": 50, "P3": 50}
    assert spread(shop, "ORDERS", 100, [second, third]) == even
    for repository in shop.repositories:
        repository.kill()
    assert spread(shop, "ORDERS", 100, [second, third]) == even
    user.restart()
    assert spread(shop, "ORDERS", 100, [second, third]) == even

    second.mqsc("DELETE QLOCAL(ORDERS)")
    third.mqsc("ALTER QLOCAL(ORDERS) DESCR('the only one')\nDEFINE QLOCAL(NEW) CLUSTER(SHOP)")
    # What it has yet to tell must outlast a crash.
    third.kill()
    third.start()
    newcomer = shop.partial("P4", open_to_all=False)
    assert instances_known(user, "ORDERS").keys() == {"P2", "P3"}

    for repository in shop.repositories:
        repository.start()
    shop.settle()

    def descriptions(qm):
        return {name: each["DESCR"] for name, each in instances_known(qm, "ORDERS").items()}

    for qm in (user, *shop.repositories):
        shop.wait_until(lambda qm=qm: descriptions(qm) == {"P3": "the only one"}, "the changes")
    for repository in shop.repositories:
        shop.wait_until(lambda qm=repository: instances_known(qm, "NEW"), "the new queue")
    assert spread(shop, "ORDERS", 100, [third]) == {"P3": 100}
    newcomer.quoin("put", "NEW", "tea")
    assert third.quoin("get", "NEW", *PATIENTLY) == "tea\n"
