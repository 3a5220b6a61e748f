"""A replicated queue manager: three or five `quoin serve --replica`, each with its own folder."""

import re
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest

from support.machines import Lan
from support.ports import reserve_port
from support.queue_manager import READY, QueueManager
from support.waiting import wait_until


def fields_of(line: str) -> dict[str, str]:
    return dict(re.findall(r"(\w+)\(([^)]*)\)", line))


def standing_of(replica: QueueManager) -> dict[str, str]:
    return fields_of(replica.run("dspmq", "-m", replica.name, "-o", "all", check=False).stdout)


class Group:
    def __init__(
        self,
        make_queue_manager: Callable[..., QueueManager],
        data: Path,
        names: str = "abc",
        lan: Lan | None = None,
        arguments: Sequence[object] = ("--dev",),
        **options: Any,
    ) -> None:
        """Starts nothing. Without a `lan` they share loopback."""
        self.key = data / "key"
        self.key.write_text(secrets.token_hex(32))
        self.hosts = {name: lan.add(name) if lan else "127.0.0.1" for name in names}
        self.seats = {name: f"{host}:{reserve_port()}" for name, host in self.hosts.items()}
        self.peers = ",".join(f"{name}={seat}" for name, seat in self.seats.items())
        self.replicas: dict[str, QueueManager] = {}
        for name, host in self.hosts.items():
            own = ["--listen", host, "--replica", name, "--peers", self.peers]
            replica = self.replicas[name] = make_queue_manager(
                start=False,
                data=data / name,
                arguments=[*own, "--replica-key", self.key, *arguments],
                wrapper=lan.entrance(name) if lan else (),
                **options,
            )
            replica.port = reserve_port()

    def __getitem__(self, name: str) -> QueueManager:
        return self.replicas[name]

    def name_of(self, replica: QueueManager) -> str:
        return next(name for name, each in self.replicas.items() if each is replica)

    def others(self, replica: QueueManager) -> list[QueueManager]:
        return [each for each in self.replicas.values() if each is not replica]

    @property
    def connection_names(self) -> str:
        return ",".join(f"{host}({self[name].port})" for name, host in self.hosts.items())

    def client_env(self, channel: str = "DEV.APP.SVRCONN") -> dict[str, str]:
        return self["a"].client_env() | {"MQSERVER": f"{channel}/TCP/{self.connection_names}"}

    def launch(self, replica: QueueManager) -> None:
        replica.launch()
        try:
            replica.wait_for_log("Started replica")
        except AssertionError:
            if "this build of Quoin cannot replicate" not in replica.log():
                raise
            replica.wait_for_exit()
            pytest.skip(replica.log())

    def start(self) -> QueueManager:
        """Starts those that are not running. Gives the leader, once all are in sync."""
        for replica in self.replicas.values():
            if not replica.is_launched:
                self.launch(replica)
        self._wait(self._is_whole, "all replicas to be in sync")
        return self.leader()

    def leader(self, among: Sequence[QueueManager] | None = None) -> QueueManager:
        """Waits until one takes applications."""

        def find() -> QueueManager | None:
            for replica in among or self.replicas.values():
                if replica.is_launched:
                    replica.assert_running()
                    if replica.run("chkmqready", replica.name, check=False).returncode == 0:
                        return replica if READY in replica.log() else None
            return None

        return self._wait(find, "a leader")

    def _is_whole(self) -> bool:
        whole = f"{len(self.replicas)}/{len(self.replicas)}"
        for replica in self.replicas.values():
            replica.assert_running()
        return all(standing_of(each).get("QUORUM") == whole for each in self.replicas.values())

    def _wait(self, condition: Callable[[], Any], what: str) -> Any:
        try:
            return wait_until(condition, what)
        except AssertionError as error:
            for name, replica in self.replicas.items():
                if replica.is_launched:
                    error.add_note(f"--- {name}\n{replica.log()[-2000:]}")
            raise
