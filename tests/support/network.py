"""Several queue managers on loopback, and the message channels between them."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from support.displays import records
from support.queue_manager import QueueManager
from support.relay import Relay
from support.waiting import PATIENCE_SECONDS, wait_until

DEEP = "MAXDEPTH(999999999)"
QUICK_RETRY = "SHORTTMR(1) SHORTRTY(999999)"
PATIENTLY = ("--wait", int(PATIENCE_SECONDS))  # For `quoin get`.


def channel_status(qm: QueueManager, channel: str) -> dict[str, str]:
    """Empty if the channel has no status."""
    return next(iter(records(qm, f"DISPLAY CHSTATUS({channel}) ALL")), {})


def wait_for_status(qm: QueueManager, channel: str, state: str) -> dict[str, str]:
    status: dict[str, str] = {}

    def is_reached() -> bool:
        nonlocal status
        status = channel_status(qm, channel)
        return status.get("STATUS", "INACTIVE") == state

    try:
        wait_until(is_reached, f"{channel} to be {state}")
    except AssertionError as error:
        error.add_note(f"{status}\n{qm.log()}")
        raise
    return status


def wait_for_depth(
    qm: QueueManager, queue: str, depth: int, timeout: float = PATIENCE_SECONDS
) -> None:
    """A depth includes what is not yet committed. To have the messages, wait for them in a get."""
    wait_until(lambda: qm.depth(queue) == depth, f"{depth} messages on {queue}", timeout)


@dataclass(frozen=True)
class Link:
    """A sender and its receiver. The transmission queue has the name of the target."""

    name: str
    source: QueueManager
    target: QueueManager
    relay: Relay | None

    def status(self) -> dict[str, str]:
        return channel_status(self.source, self.name)

    def wait_for(self, state: str) -> dict[str, str]:
        return wait_for_status(self.source, self.name, state)

    def start(self) -> None:
        self.source.mqsc(f"START CHANNEL({self.name})")
        self.wait_for("RUNNING")

    def stop(self) -> None:
        self.source.mqsc(f"STOP CHANNEL({self.name})")
        self.wait_for("STOPPED")

    def backlog(self) -> int:
        return self.source.depth(self.target.name)


class Network:
    def __init__(
        self, make_queue_manager: Callable[..., QueueManager], data: Path, cleanup: ExitStack
    ) -> None:
        self._make_queue_manager = make_queue_manager
        self._data = data
        self._cleanup = cleanup

    def manager(self, name: str, script: str = "", **options: Any) -> QueueManager:
        """Starts one without the developer objects, and so with no dead-letter queue.

        It is alone in its QUOIN_DATA, and so is the default queue manager there.
        """
        usual = {"arguments": (), "data": self._data / name}
        usual["data"].mkdir(exist_ok=True)
        qm = self._make_queue_manager(name=name, **usual | options)
        if script:
            qm.mqsc(script)
        return qm

    def relay(self, target: QueueManager) -> Relay:
        assert target.port
        return self._cleanup.enter_context(Relay(target.port))

    def link(
        self,
        source: QueueManager,
        target: QueueManager,
        *,
        sender: str = "",
        receiver: str = "",
        both: str = "",
        queue: str = "",
        relayed: bool = False,
        start: bool = True,
    ) -> Link:
        """Defines the channel SOURCE.TARGET. The texts are attributes, in MQSC."""
        link = Link(
            f"{source.name}.{target.name}", source, target, self.relay(target) if relayed else None
        )
        port = (link.relay or target).port
        target.mqsc(f"DEFINE CHANNEL({link.name}) CHLTYPE(RCVR) {both} {receiver}")
        source.mqsc(
            f"DEFINE QLOCAL({target.name}) USAGE(XMITQ) {DEEP}\n"
            f"ALTER QLOCAL({target.name}) {queue}\n"
            f"DEFINE CHANNEL({link.name}) CHLTYPE(SDR) CONNAME('127.0.0.1({port})')"
            f" XMITQ({target.name}) {QUICK_RETRY}\n"
            f"ALTER CHANNEL({link.name}) CHLTYPE(SDR) {both} {sender}"
        )
        if start:
            link.start()
        return link
