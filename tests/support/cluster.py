"""Members of a cluster on loopback, which join by the commands that IBM MQ takes and no others."""

from collections import Counter
from collections.abc import Callable
from typing import Any, TypeVar

from support.displays import records
from support.network import DEEP, QUICK_RETRY, Network
from support.queue_manager import QueueManager
from support.waiting import wait_until

TRANSMIT_QUEUE = "SYSTEM.CLUSTER.TRANSMIT.QUEUE"

T = TypeVar("T")


def members_known(qm: QueueManager, cluster: str = "*") -> dict[str, dict[str, str]]:
    """What DISPLAY CLUSQMGR shows, by name."""
    shown = records(qm, f"DISPLAY CLUSQMGR(*) CLUSTER({cluster}) ALL")
    return {member["CLUSQMGR"]: member for member in shown}


def instances_known(qm: QueueManager, queue: str) -> dict[str, dict[str, str]]:
    """What DISPLAY QCLUSTER shows, by the member that has the queue. It asks no repository."""
    return {each["CLUSQMGR"]: each for each in records(qm, f"DISPLAY QCLUSTER({queue}) ALL")}


class Cluster:
    """The channel to each member is CLUSTER.MEMBER, and retries every second."""

    def __init__(self, network: Network, name: str = "SHOP") -> None:
        self.network = network
        self.name = name
        self.members: dict[str, QueueManager] = {}
        self.repositories: list[QueueManager] = []

    def __getitem__(self, name: str) -> QueueManager:
        return self.members[name]

    def channel(self, member: QueueManager) -> str:
        return f"{self.name}.{member.name}"

    def definition(self, kind: str, target: QueueManager, attributes: str = "") -> str:
        """The MQSC for a CLUSRCVR or CLUSSDR that leads to `target`."""
        channel = f"CHANNEL({self.channel(target)}) CHLTYPE({kind})"
        return (
            f"DEFINE {channel} TRPTYPE(TCP) CONNAME('127.0.0.1({target.port})')"
            f" CLUSTER({self.name}) {QUICK_RETRY}\n"
        ) + (f"ALTER {channel} {attributes}\n" if attributes else "")

    def full(self, member: str | QueueManager, script: str = "", **options: Any) -> QueueManager:
        """Adds a full repository, with a CLUSSDR to and from each of the others."""
        qm = self._add(member, f"ALTER QMGR REPOS({self.name})\n{script}", **options)
        for other in self.repositories:
            qm.mqsc(self.definition("CLUSSDR", other))
            other.mqsc(self.definition("CLUSSDR", qm))
        self.repositories.append(qm)
        return qm

    def partial(
        self,
        member: str | QueueManager,
        script: str = "",
        *,
        via: QueueManager | None = None,
        sender: str = "",
        **options: Any,
    ) -> QueueManager:
        """Adds a partial repository, whose CLUSSDR leads to `via` or else the first full one."""
        qm = self._add(member, script, **options)
        qm.mqsc(self.definition("CLUSSDR", via or self.repositories[0], sender))
        return qm

    def _add(
        self, member: str | QueueManager, script: str, *, receiver: str = "", **options: Any
    ) -> QueueManager:
        """A name starts a queue manager. The script is run before it joins."""
        qm = self.network.manager(member, **options) if isinstance(member, str) else member
        qm.mqsc(f"{script}\n{self.definition('CLUSRCVR', qm, receiver)}")
        self.members[qm.name] = qm
        return qm

    def settle(self) -> None:
        """Waits until the full repositories know every member, and every member knows them."""
        full = {qm.name for qm in self.repositories}
        for qm in self.members.values():
            wanted = set(self.members) if qm.name in full else full
            self.wait_until(
                lambda qm=qm, wanted=wanted: wanted <= members_known(qm, self.name).keys(),
                f"{qm.name} to know of {sorted(wanted)}",
            )

    def share(self, queue: str, *hosts: QueueManager, attributes: str = "") -> None:
        """Defines a queue on each host, and waits until the full repositories know of them all."""
        for host in hosts:
            host.mqsc(f"DEFINE QLOCAL({queue}) CLUSTER({self.name}) {DEEP} {attributes}")
        names = {host.name for host in hosts}
        self.wait_until(
            lambda: all(names <= instances_known(qm, queue).keys() for qm in self.repositories),
            f"the full repositories to know of {queue}",
        )

    def arrivals(self, queue: str, count: int, *hosts: QueueManager) -> Counter[str]:
        """Waits until the hosts have so many messages between them, and says how many each has."""

        def depths() -> Counter[str] | None:
            found = Counter({host.name: host.depth(queue) for host in hosts})
            return +found if found.total() >= count else None

        return self.wait_until(depths, f"{count} messages on {queue}")

    def wait_until(self, condition: Callable[[], T | None], what: str) -> T:
        """A failure shows the end of every member's log."""
        try:
            return wait_until(condition, what)
        except AssertionError as error:
            for qm in self.members.values():
                error.add_note(f"--- {qm.name}\n{qm.log()[-3000:]}")
            raise
