"""The one JMS program that drives Artemis, ActiveMQ Classic and, with IBM's client, Quoin."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .. import quoin
from ..broker import Trees
from ..linked import Managers
from ..targets import Name, Resident, Target, conversing
from .fetching import JAVA_SOURCES, jars, run

IBM_CLIENT = ("com.ibm.mq", "com.ibm.mq.jakarta.client", "9.4.5.0")

# The collector for throughput, with room enough that it seldom runs. The last option
# stops Apache's clients from warning that they have no logger.
JAVA_OPTIONS = ["-XX:+UseParallelGC", "-Xms1G", "-Xmx2G", "-Dslf4j.internal.verbosity=ERROR"]

# IBM advises SHARECNV(1) for speed. Otherwise ten clients would share a socket.
DEFINITIONS = """\
DEFINE CHANNEL(BENCH.JMS) CHLTYPE(SVRCONN) MCAUSER('bench') SHARECNV(1)
DEFINE QLOCAL(BENCH.JMS.REQUESTS)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bench') AUTHADD(INQ)
SET AUTHREC PROFILE('BENCH.**') OBJTYPE(QUEUE) PRINCIPAL('bench') AUTHADD(INQ,BROWSE)
"""


def java_command(name: str, class_path: str, home: Path) -> list[str]:
    """Compiles one of our programs into `home`, and gives the command that runs it."""
    options = ["-Xlint:all,-path,-processing,-classfile", "-Werror", "-cp", class_path]
    run("javac", *options, "-d", home, JAVA_SOURCES / f"{name}.java")
    return ["java", *JAVA_OPTIONS, "-cp", f"{home}:{class_path}", name]


@contextmanager
def client(class_path: str, home: Path, factory: str, **properties: object) -> Iterator[Resident]:
    settings = [f"{name}={value}" for name, value in properties.items()]
    command = [*java_command("RoundTrips", class_path, home), factory, *settings]
    # IBM's client leaves its logs in the working folder.
    with conversing(command, os.environ, home) as process:
        yield Resident(process)


@contextmanager
def on_quoin(trees: Trees, folder: Path, tcp: Target, requesters: int) -> Iterator[Target]:
    queues = "".join(f"DEFINE QLOCAL(BENCH.JMS.REPLIES.{each})\n" for each in range(requesters))
    Managers(trees, quoin.local_environment(folder)).mqsc(quoin.QUEUE_MANAGER, DEFINITIONS + queues)
    with client(
        jars(trees, *IBM_CLIENT),
        folder / "jms",
        "com.ibm.mq.jakarta.jms.MQConnectionFactory",
        TransportType=1,  # WMQ_CM_CLIENT
        HostName="127.0.0.1",
        Port=tcp.port,
        Channel="BENCH.JMS",
    ) as driver:
        yield Target(Name.JMS, tcp.server_pids, tcp.port, driver, persistent=True)
