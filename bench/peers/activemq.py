"""ActiveMQ Classic as a peer: its jars from Maven's repository, run by java/ClassicBroker.java."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import Trees, free_ports, serving
from ..targets import Name, Target
from . import jms
from .fetching import jars

VERSION = "6.1.8"
FACTORY = "org.apache.activemq.ActiveMQConnectionFactory"

# With one at a time, a request never waits behind another while a responder is idle. The others
# spare the client a thread switch, a copy and a subscription that it has no use for.
CLIENT_OPTIONS = (
    "jms.prefetchPolicy.queuePrefetch=1&jms.alwaysSessionAsync=false"
    "&jms.copyMessageOnSend=false&jms.watchTopicAdvisories=false"
)


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    class_path = jars(trees, "org.apache.activemq", "activemq-kahadb-store", VERSION)
    home, log = folder / "activemq", folder / "activemq.log"
    broker = jms.java_command("ClassicBroker", class_path, home)
    [port] = free_ports(1)
    command, url = [*broker, str(port), str(home)], f"tcp://127.0.0.1:{port}?{CLIENT_OPTIONS}"
    with (
        serving(command, os.environ, log, lambda: "Started" in log.read_text()) as pid,
        jms.client(class_path, home, FACTORY, BrokerURL=url) as driver,
    ):
        yield [Target(Name.ACTIVEMQ, [pid], port, driver, version=VERSION, persistent=True)]
