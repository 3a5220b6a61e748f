"""The brokers that Quoin is measured against. Each module fetches, starts and stops one."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path

from ..broker import Trees
from ..targets import Target
from . import activemq, artemis, floor, nats, rabbitmq, valkey

PEERS: dict[str, Callable[[Trees, Path], AbstractContextManager[list[Target]]]] = {
    "floor": floor.running,
    "rabbitmq": rabbitmq.running,
    "artemis": artemis.running,
    "activemq": activemq.running,
    "nats": nats.running,
    "valkey": valkey.running,
}

# With either of these, Quoin is measured through JMS too.
JMS_PEERS = {"artemis", "activemq"}
