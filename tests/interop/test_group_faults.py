"""A group on three machines, under load from C and JMS, through kills, pauses and partitions.

QUOIN_GROUP_ROUNDS sets the number of faults.
"""

import os
import shutil
import signal
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.group import Group
from support.history import find_faults_in_any_order, parse_units
from support.java import CLIENTS as JAVA_CLIENTS
from support.java import QUICK_START, compile_java, jars_of
from support.ledger import QUEUES, Ledger
from support.machines import CLIENTS, Lan
from support.waiting import PATIENCE_SECONDS, wait_until

HERE = Path(__file__).parent
ROUNDS = int(os.environ.get("QUOIN_GROUP_ROUNDS", "8"))


class Load:
    """Two programs in C and one in JMS, which reconnect by themselves."""

    def __init__(self, site, chance, classes, folder):
        leader = site.group.leader()
        self.program = Ledger(leader).program
        self.outputs = [folder / name for name in ("101", "102", "103")]
        java = ["java", *QUICK_START, "-cp", classes, "Ledger", site.group.connection_names]
        commands = [[self.program, "QM1", each.name, "endure"] for each in self.outputs[:2]]
        self.workers = []
        for command, output in zip([*commands, [*java, "103"]], self.outputs, strict=True):
            worker = subprocess.Popen(
                [*site.lan.entrance(CLIENTS), *command, str(chance.getrandbits(31)), *QUEUES],
                env=site.group.client_env(),
                cwd=folder,
                stdin=subprocess.PIPE,
                stdout=site.cleanup.enter_context(output.open("wb")),
            )
            site.cleanup.enter_context(worker)
            site.cleanup.callback(worker.kill)
            self.workers.append(worker)

    def await_commits(self):
        """Returns when each program has committed more."""
        for worker, output in zip(self.workers, self.outputs, strict=True):
            with output.open("rb") as lines:
                lines.seek(0, os.SEEK_END)
                news = bytearray()

                def has_worked(worker=worker, lines=lines, news=news):
                    assert worker.poll() is None, f"{worker.args} has ended"
                    news += lines.read()
                    return news.count(b'"committed"') >= 10

                wait_until(has_worked, f"commits of {worker.args}")

    def finish(self):
        for worker in self.workers:
            worker.communicate(b"\n", PATIENCE_SECONDS)
            assert worker.returncode == 0
        return [unit for output in self.outputs for unit in parse_units(output.read_text())]


class Site:
    def __init__(self, make_queue_manager, data_folder, cleanup):
        self.cleanup = cleanup
        self.lan = Lan(cleanup)
        self.group = Group(make_queue_manager, data_folder, lan=self.lan)
        self.group.start()

    # Each fault returns when the rest of the group has a leader, and is left for `mend`.

    def kill_the_leader(self, leader):
        leader.kill()
        self.group.leader()

    def kill_a_follower(self, leader):
        self.group.others(leader)[0].kill()

    def kill_all(self, _leader):
        for replica in self.group.replicas.values():
            replica.kill()

    def wipe_the_leader(self, leader):
        self.kill_the_leader(leader)
        shutil.rmtree(leader.data)

    def pause_the_leader(self, leader):
        leader.send_signal(signal.SIGSTOP)
        try:
            self.group.leader(self.group.others(leader))
        finally:
            leader.send_signal(signal.SIGCONT)

    def part_the_leader_from_its_group(self, leader):
        """Its clients can still reach it."""
        for other in self.group.others(leader):
            self.lan.separate(self.group.name_of(leader), self.group.name_of(other))
        self.group.leader(self.group.others(leader))

    def deafen_the_leader(self, leader):
        for other in self.group.others(leader):
            self.lan.block(self.group.name_of(other), self.group.name_of(leader))
        self.group.leader(self.group.others(leader))

    def part_the_leader_from_one_follower(self, leader):
        follower = self.group.others(leader)[-1]
        self.lan.separate(self.group.name_of(leader), self.group.name_of(follower))
        time.sleep(1.5)

    FAULTS = (
        kill_the_leader,
        kill_a_follower,
        kill_all,
        wipe_the_leader,
        pause_the_leader,
        part_the_leader_from_its_group,
        deafen_the_leader,
        part_the_leader_from_one_follower,
    )

    def mend(self):
        self.lan.heal()
        return self.group.start()

    def drain(self):
        ledger = Ledger(self.group.leader(), defines_queues=False)
        ledger.drain()
        return ledger.history


@pytest.fixture(scope="module")
def classes(installation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("group")
    cache = (installation.build or folder) / "jars"
    jars = jars_of(HERE / "junit/pom.xml", JAVA_CLIENTS[0].properties, cache)
    return compile_java([HERE / "group/Ledger.java"], jars, folder / "classes", None)


@pytest.fixture
def site(make_queue_manager, data_folder):
    with ExitStack() as cleanup:
        yield Site(make_queue_manager, data_folder, cleanup)


@pytest.mark.timeout(600 + 30 * ROUNDS)
def test_no_fault_loses_or_repeats_a_message(site, classes, chance, tmp_path):
    load = Load(site, chance, classes, tmp_path)
    faults = [Site.FAULTS[number % len(Site.FAULTS)] for number in range(ROUNDS)]
    chance.shuffle(faults)
    for fault in faults:
        leader = site.mend()
        load.await_commits()
        time.sleep(chance.uniform(0, 0.05))
        fault(site, leader)
        time.sleep(chance.choice([0, 0, 0.3, 1]))
    site.mend()
    load.await_commits()
    history = load.finish()
    outcomes = Counter(unit.outcome for unit in history)
    assert find_faults_in_any_order(history + site.drain()) == []
    print(dict(outcomes), dict(Counter(fault.__name__ for fault in faults)))


def test_the_checker_notices_a_majority_that_forgets(site, classes, chance, tmp_path):
    """The planted fault is that two replicas get back their folders of a moment before."""
    load = Load(site, chance, classes, tmp_path)
    load.await_commits()
    forgetful = site.group.others(site.group.leader())
    for replica in forgetful:
        replica.kill()
    for replica in forgetful:
        shutil.copytree(replica.folder / "store", replica.data / "earlier")
    site.mend()
    load.await_commits()
    site.kill_all(None)
    for replica in forgetful:
        shutil.rmtree(replica.folder / "store")
        (replica.data / "earlier").rename(replica.folder / "store")
        site.group.launch(replica)
    load.await_commits()
    faults = find_faults_in_any_order(load.finish() + site.drain())
    kinds = Counter(fault.partition(":")[0] for fault in faults)
    assert kinds["lost"] + kinds["repeated"] > 0
    print(dict(kinds))
