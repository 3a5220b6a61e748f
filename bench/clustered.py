"""Times messages from one member of a cluster to others, beside a sender channel, and opens."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from . import quoin
from .broker import PATIENCE_SECONDS, BenchError, Trees, free_ports
from .linked import DEEP, Managers

SOURCE = "SOURCE"
REPOSITORIES = ("FULL1", "FULL2")
HOSTS = ("HOST1", "HOST2", "HOST3")
UNUSED_QUEUES = [f"BENCH.UNUSED.{number}" for number in range(50)]
COLUMNS = "{:<24}{:>12}{:>20}{:>16}{:>20}"


@dataclass(frozen=True)
class Route:
    name: str
    queue: str
    hosts: Sequence[str]


DIRECT = Route("One SDR channel", "BENCH.DIRECT", HOSTS[:1])
SHARED = [
    Route("Cluster, one instance", "BENCH.ONE", HOSTS[:1]),
    Route("Cluster, three instances", "BENCH.THREE", HOSTS),
]


def joining(name: str, ports: dict[str, int]) -> str:
    def channel(target: str, kind: str) -> str:
        address = f"CONNAME('127.0.0.1({ports[target]})')"
        return f"DEFINE CHANNEL(TO.{target}) CHLTYPE({kind}) {address} CLUSTER(BENCH)\n"

    role = "ALTER QMGR REPOS(BENCH)\n" if name in REPOSITORIES else ""
    repository = next(other for other in REPOSITORIES if other != name)
    return role + channel(name, "CLUSRCVR") + channel(repository, "CLUSSDR")


def share(managers: Managers, queues: Sequence[str], host: str) -> None:
    """Returns once the full repositories have heard."""
    attributes = f"CLUSTER(BENCH) DEFBIND(NOTFIXED) {DEEP}"
    managers.mqsc(host, "".join(f"DEFINE QLOCAL({queue}) {attributes}\n" for queue in queues))
    deadline = time.monotonic() + PATIENCE_SECONDS
    for repository in REPOSITORIES:
        display = f"DISPLAY QCLUSTER({queues[-1]}) CLUSQMGR"
        while f"CLUSQMGR({host})" not in managers.run(
            "runmqsc", repository, script=display, check=False
        ):
            if time.monotonic() > deadline:
                raise BenchError(f"{repository} has not heard of {queues[-1]} at {host}")
            time.sleep(0.02)


def link_directly(managers: Managers, host: str, port: int) -> None:
    queue = DIRECT.queue
    managers.mqsc(host, f"DEFINE CHANNEL(DIRECT) CHLTYPE(RCVR)\nDEFINE QLOCAL({queue}) {DEEP}")
    managers.mqsc(
        SOURCE,
        f"DEFINE QLOCAL(DIRECT) USAGE(XMITQ) {DEEP}\n"
        f"DEFINE QREMOTE({queue}) RNAME({queue}) RQMNAME({host}) XMITQ(DIRECT)\n"
        f"DEFINE CHANNEL(DIRECT) CHLTYPE(SDR) XMITQ(DIRECT) CONNAME('127.0.0.1({port})')",
    )
    managers.change(SOURCE, "START", "DIRECT", "RUNNING")


@contextmanager
def running_cluster(trees: Trees, folder: Path) -> Iterator[Managers]:
    folder.mkdir()
    names = [*REPOSITORIES, *HOSTS, SOURCE]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    managers = Managers(trees, quoin.local_environment(folder))
    with ExitStack() as servers:
        # All listen before any joins, or a channel would spend its first minute retrying.
        for name in names:
            servers.enter_context(quoin.serving_manager(trees, folder, name, ports[name], ""))
        for name in names:
            managers.mqsc(name, joining(name, ports))
        for route in SHARED:
            for host in route.hosts:
                share(managers, [route.queue], host)
        share(managers, UNUSED_QUEUES, HOSTS[0])
        link_directly(managers, HOSTS[0], ports[HOSTS[0]])
        yield managers


def measure(managers: Managers, route: Route, kind: str, messages: int) -> float:
    driver = managers.trees.driver("mqi_spread")
    return messages / float(managers.run(driver, kind, messages, route.queue, SOURCE, *route.hosts))


def figures(values: Sequence[float]) -> tuple[str, str]:
    return f"{median(values):,.0f}", f"{min(values):,.0f} to {max(values):,.0f}"


def show_rates(managers: Managers, messages: int, runs: int) -> None:
    routes, kinds = [DIRECT, *SHARED], ["persistent", "non-persistent"]
    print(f"\nMessages a second, as {messages:,} go from one queue manager to others")
    print(COLUMNS.format("", kinds[0], "range", kinds[1], "range"), flush=True)
    # Unmeasured, because the first run alone starts the channels and makes the logs' files.
    for route in routes:
        measure(managers, route, kinds[0], messages)
    rates: dict[tuple[str, str], list[float]] = {}
    for kind in kinds * runs:
        for route in routes:
            rates.setdefault((route.name, kind), []).append(
                measure(managers, route, kind, messages)
            )
    for route in routes:
        cells = [cell for kind in kinds for cell in figures(rates[route.name, kind])]
        print(COLUMNS.format(route.name, *cells))


def show_opens(managers: Managers) -> None:
    printed = managers.run(managers.trees.driver("mqi_opens"), SOURCE, *UNUSED_QUEUES)
    times = [float(word) for word in printed.split()]
    print(f"\nMicroseconds to open each of {len(UNUSED_QUEUES)} queues at a partial repository")
    for name, values in (("First open", times[::2]), ("Second open", times[1::2])):
        print(COLUMNS.format(name, *figures(values), "", "").rstrip(), flush=True)


def show_cluster(trees: Trees, folder: Path, messages: int, runs: int) -> None:
    with running_cluster(trees, folder / "cluster") as managers:
        show_rates(managers, messages, runs)
        show_opens(managers)
