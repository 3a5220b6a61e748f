"""Replicas on loopback: what fails over, and what an operator does with a group."""

import os
import re
import shutil
import signal
import time
from collections import Counter

import pytest
from support.displays import records
from support.group import Group, fields_of, standing_of
from support.network import DEEP, QUICK_RETRY, channel_status, wait_for_status
from support.patient import patient
from support.ports import reserve_port
from support.stores import unpack_archive
from support.waiting import wait_until
from support.web import PASSWORD, Web

QUEUE = "DEV.QUEUE.1"
FAILOVERS = int(os.environ.get("QUOIN_GROUP_ROUNDS", "4"))


def put(qm, text, queue=QUEUE):
    qm.quoin("put", queue, text, "--persistent")


def texts(qm, queue=QUEUE):
    return qm.quoin("browse", queue).splitlines()


def hand_over(group, name):
    leader = group.start()
    if leader is not group[name]:
        assert leader.quoin("replica", "handover", "--to", name) == f"Replica {name} leads now.\n"
    return group.leader([group[name]])


def test_only_the_leader_takes_applications_and_each_knows_the_roles(group):
    leader = hand_over(group, "a")
    follower = group["b"]
    assert "Applied --dev" in leader.log()
    assert "2059" in follower.run("quoin", "put", QUEUE, "x", check=False).stderr
    assert follower.run("quoin", "put", QUEUE, "x", env=follower.client_env(), check=False).stderr
    follower.quoin("put", QUEUE, "by the list", env=group.client_env())
    assert texts(leader) == ["by the list"]

    group["c"].kill()
    wait_until(lambda: standing_of(follower)["QUORUM"] == "2/3", "the loss to be known")
    own, *instances = map(
        fields_of, leader.run("dspmq", "-o", "nativeha", "-x").stdout.splitlines()
    )
    assert own == {
        "QMNAME": "QM1",
        "ROLE": "Active",
        "INSTANCE": "a",
        "INSYNC": "yes",
        "QUORUM": "2/3",
    }
    assert [(each["ROLE"], each["CONNACTV"], each["INSYNC"]) for each in instances] == [
        ("Active", "yes", "yes"),
        ("Replica", "yes", "yes"),
        ("Unknown", "no", "no"),
    ]
    assert [each["REPLADDR"] for each in instances] == list(group.seats.values())
    assert [standing_of(each)["STATUS"] for each in group.replicas.values()] == [
        "Running",
        "Replica",
        "Ended unexpectedly",
    ]
    shown = records(leader, "DISPLAY QMSTATUS TYPE(NATIVEHA)")
    assert [(each["INSTANCE"], each["ROLE"], each["INSYNC"]) for each in shown] == [
        ("a", "ACTIVE", "YES"),
        ("b", "REPLICA", "YES"),
        ("c", "UNKNOWN", "NO"),
    ]
    assert "INSTANCE(a)" in leader.mqsc("DISPLAY QMSTATUS INSTANCE")
    put(leader, "x" * 5000)
    assert re.search(r"c +Unknown +\S+, not connected, \d+ KB behind", leader.quoin("status"))
    assert "Quorum         2 of 3 in sync" in follower.quoin("status")
    probes = ("chkmqhealthy", "chkmqstarted", "chkmqready")
    assert [follower.run(probe, check=False).returncode for probe in probes] == [0, 0, 1]


def test_the_http_port_follows_the_lead(make_queue_manager, data_folder):
    group = Group(make_queue_manager, data_folder, environment={"MQ_ADMIN_PASSWORD": PASSWORD})
    for replica in group.replicas.values():
        replica.http_port = reserve_port()
    for name, other in ("ab", "ba"):
        leader = hand_over(group, name)
        group.start()
        page = Web(leader, leader.http_port).call("GET", "/metrics").body.decode()
        assert 'quoin_group_replicas_in_sync{qmgr="QM1"} 3' in page
        assert f'quoin_replica_active{{qmgr="QM1",replica="{name}"}} 1' in page
        assert f'quoin_replica_backlog_bytes{{qmgr="QM1",replica="{other}"}} ' in page
        web = Web(group[other], group[other].http_port)
        paths = ("/health/healthy", "/health/started", "/health/ready", "/metrics")
        assert [web.call("GET", path).status for path in paths] == [200, 200, 503, 503]


def test_a_queue_manager_becomes_a_group_and_all_of_it_fails_over(group, make_queue_manager):
    alone = unpack_archive(make_queue_manager, "format-2")
    alone.start()
    alone.mqsc(
        "DEFINE QLOCAL(PRICES)\nDEFINE SUB(ALL) TOPICSTR('prices/#') DEST(PRICES)\n"
        "ALTER QMGR REPOS(SHOP)\nDEFINE CHANNEL(SHOP.QM1) CHLTYPE(CLUSRCVR) CLUSTER(SHOP)"
        f" CONNAME('{group.connection_names}')\nDEFINE QLOCAL(SHARED) CLUSTER(SHOP)"
    )
    identity, in_doubt = (
        records(alone, "DISPLAY QMGR QMID"),
        alone.run("dspmqtrn", "-m", "QM1").stdout,
    )
    alone.stop()
    group["c"].data.mkdir()
    shutil.move(alone.data / "qmgrs", group["c"].data)

    first = group.start()
    first.mqsc("DEFINE QLOCAL(LATER) MAXDEPTH(7)\nSTOP CHANNEL(DEV.ADMIN.SVRCONN)")
    first.kill()
    shutil.rmtree(first.data)
    leader = group.leader()
    assert records(leader, "DISPLAY QMGR QMID") == identity
    assert "MAXDEPTH(7)" in leader.mqsc("DISPLAY QLOCAL(LATER) MAXDEPTH")
    assert channel_status(leader, "DEV.ADMIN.SVRCONN")["STATUS"] == "STOPPED"
    assert "CLUSQMGR(QM1)" in leader.mqsc("DISPLAY QCLUSTER(SHARED) CLUSQMGR")
    leader.quoin("publish", "prices/tea", "dear")
    assert texts(leader, "PRICES") == ["dear"]
    assert leader.run("dspmqtrn", "-m", "QM1").stdout == in_doubt
    for number in re.findall(r"\d+,\d+", in_doubt):
        leader.run("rsvmqtrn", "-m", "QM1", "-c", number)

    rebuilt = hand_over(group, group.name_of(first))
    assert "Fetching a copy of the store" in rebuilt.log()
    assert texts(rebuilt, "OUT") == ["p" * 20_000, "put by forced", "put by new"]


def test_a_leader_without_its_majority_drops_its_connections(group):
    leader = group.start()
    put(leader, "kept")
    with patient(leader, QUEUE, "hold") as release:
        for follower in group.others(leader):
            follower.kill()
        leader.wait_for_log("This replica no longer leads")
        assert release() == 2009
    wait_until(lambda: standing_of(leader)["STATUS"] == "Replica", "it to stand down")
    assert "waiting for a leader, with no link to" in leader.quoin("status")
    assert texts(group.start()) == ["kept"]


def test_a_rolling_restart_keeps_messages_and_runs_services_in_one_place(group):
    leader = group.start()
    leader.mqsc(
        "DEFINE SERVICE(NAP) SERVTYPE(SERVER) CONTROL(STARTONLY) STARTCMD('sleep') STARTARG('600')"
        " STOPCMD('sh') STOPARG('-c \"kill +MQ_SERVER_PID+\"')\nSTART SERVICE(NAP)"
    )
    for name in "abc":
        leader = hand_over(group, name)
        put(leader, name)
        [service] = records(leader, "DISPLAY SVSTATUS(NAP)")
        assert leader.run("endmqm", "-x", "QM1", check=False).returncode == 40
        leader.run("endmqm", "-w", "-s", "QM1")
        assert leader.wait_for_exit() == 0
        assert "Handing over to replica" in leader.log()
        assert not os.path.exists(f"/proc/{service['PID']}")
    follower = group.others(group.start())[0]
    follower.run("endmqm", "-w", "-x", "QM1")
    assert follower.wait_for_exit() == 0
    assert texts(group.leader()) == ["a", "b", "c"]


def test_a_handover_ends_a_quiesce_that_an_application_holds_up(group):
    leader = group.start()
    put(leader, "held")
    with patient(leader, QUEUE, "hold"):
        leader.run("endmqm", "-s", "QM1")
        leader.run("quoin", "replica", "handover")
        assert leader.wait_for_exit() == 0
    assert texts(group.leader()) == ["held"]


def test_a_store_that_has_gone_missing_founds_no_group(group):
    put(group.start(), "kept")
    for replica in group.replicas.values():
        replica.kill()
    for replica in group.replicas.values():
        (replica.folder / "store").rename(replica.data / "unmounted")
        group.launch(replica)
    for replica in group.replicas.values():
        replica.wait_for_log("The store that was here is missing")
        wait_until(lambda each=replica: "no link" not in each.quoin("status"), "its links")
    assert all("Founding" not in replica.log() for replica in group.replicas.values())
    for replica in (group["a"], group["b"]):
        replica.stop()
        shutil.rmtree(replica.folder / "store")
        (replica.data / "unmounted").rename(replica.folder / "store")
    assert texts(hand_over(group, "c")) == ["kept"]


def test_a_leader_that_may_have_been_replaced_tells_a_sender_nothing(
    make_queue_manager, data_folder, network
):
    group = Group(make_queue_manager, data_folder, arguments=["--replica-timeout", 4000])
    leader = group.start()
    link = network.link(network.manager("SOURCE"), leader)
    link.stop()
    followers = group.others(leader)
    try:
        for follower in followers:
            follower.send_signal(signal.SIGSTOP)
        link.source.mqsc(f"START CHANNEL({link.name})")
        time.sleep(0.5)
        assert link.status()["STATUS"] != "RUNNING"
    finally:
        for follower in followers:
            follower.send_signal(signal.SIGCONT)
    link.wait_for("RUNNING")


def test_a_handover_that_cannot_be_is_refused(group):
    leader = hand_over(group, "a")
    group["c"].kill()
    wait_until(lambda: standing_of(leader)["QUORUM"] == "2/3", "the loss to be known")

    def refusal(replica, *arguments):
        return replica.run("quoin", "replica", "handover", *arguments, check=False).stderr

    assert "replica c is not in sync" in refusal(leader, "--to", "c")
    assert "replica z is not in the group" in refusal(leader, "--to", "z")
    assert "replica a leads already" in refusal(leader, "--to", "a")
    assert "replica a leads: ask there" in refusal(group["b"])
    assert "not running as a replica" in refusal(group["c"])


def test_five_survive_the_loss_of_two_and_a_new_machine_needs_no_introduction(
    make_queue_manager, data_folder
):
    group = Group(make_queue_manager, data_folder, "abcde")
    put(group.start(), "kept")
    dead = []
    for _ in range(2):
        dead.append(group.leader())
        dead[-1].kill()
    assert texts(group.leader()) == ["kept"]

    name, new = group.name_of(dead[0]), dead[0]
    shutil.rmtree(new.data)
    moved = group.peers.replace(group.seats[name], f"localhost:{reserve_port()}")
    new.arguments[new.arguments.index(group.peers)] = moved
    assert texts(hand_over(group, name)) == ["kept"]


def test_a_replica_stands_alone_only_when_told_to_and_a_backup_always_does(
    group, make_queue_manager
):
    leader = group.start()
    put(leader, "kept")
    leader.quoin("backup", leader.data / "backup")
    restored = make_queue_manager(start=False)
    restored.quoin("restore", leader.data / "backup")
    restored.start()
    assert texts(restored) == ["kept"]

    assert "already running" in leader.run("quoin", "replica", "detach", check=False).stderr
    for replica in [*group.others(leader), leader]:
        replica.stop()
    leader.quoin("verify")
    assert "quoin replica detach" in leader.run("strmqm", "QM1", check=False).stderr
    assert "stands alone now" in leader.quoin("replica", "detach")
    leader.arguments = []
    leader.start()
    assert texts(leader) == ["kept"]
    assert standing_of(leader)["ROLE"] == "Not configured"


@pytest.mark.timeout(600 + 20 * FAILOVERS)
def test_channels_into_and_out_of_a_group_deliver_exactly_once(group, network, chance):
    count = 1000 * FAILOVERS
    source = network.manager("SOURCE", "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(END) XMITQ(QM1)")
    end = network.manager("END", f"DEFINE QLOCAL(IN) {DEEP}\nDEFINE CHANNEL(ON) CHLTYPE(RCVR)")
    sender = f"CHLTYPE(SDR) BATCHSZ(5) {QUICK_RETRY}"
    source.mqsc(
        f"DEFINE QLOCAL(QM1) USAGE(XMITQ) {DEEP}\n"
        f"DEFINE CHANNEL(INTO) {sender} XMITQ(QM1) CONNAME('{group.connection_names}')"
    )
    group.start().mqsc(
        f"DEFINE CHANNEL(INTO) CHLTYPE(RCVR)\nDEFINE QLOCAL(END) USAGE(XMITQ) {DEEP}\n"
        f"SET CHLAUTH(INTO) TYPE(QMGRMAP) QMNAME(SOURCE) USERSRC(CHANNEL)\n"
        f"DEFINE CHANNEL(ON) {sender} XMITQ(END) CONNAME('127.0.0.1({end.port})')\n"
        "START CHANNEL(ON)"
    )
    source.mqsc("START CHANNEL(INTO)")
    seen = Counter()
    for first in range(0, count, count // FAILOVERS):
        leader = group.start()
        wait_for_status(source, "INTO", "RUNNING")
        numbers = range(first, first + count // FAILOVERS)
        source.quoin("load", "OUT", "-", input="".join(f'A PER 1\nS "{n}"\n' for n in numbers))
        wait_until(lambda first=first: end.depth("IN") > first, "messages to move")
        leader.kill()
        seen["kills that met moving messages"] += source.depth("QM1") > 0
        seen["kills that left the sender in doubt"] += (
            channel_status(source, "INTO")["INDOUBT"] == "YES"
        )
        if chance.random() < 0.3:
            shutil.rmtree(leader.data)
    wait_until(lambda: end.depth("IN") >= count, "the last message")
    wait_until(lambda: source.depth("QM1") == group.leader().depth("END") == 0, "the last batch")
    assert texts(end, "IN") == [str(number) for number in range(count)]
    assert seen["kills that met moving messages"] > 0
    print(f"{count} messages, {FAILOVERS} failovers; {dict(seen)}")
