"""Network namespaces on one bridge, which stand for machines. Nothing leads out of them.

A process holds each namespace, which goes when that does, however the test ends.
"""

import os
import subprocess
from contextlib import ExitStack

import pytest

_PATH = {"PATH": os.environ["PATH"] + ":/usr/sbin:/sbin"}
_NOBODY = "02:00:00:00:00:ff"
CLIENTS = "clients"


class Lan:
    """The bridge is in the namespace of the clients."""

    def __init__(self, cleanup: ExitStack) -> None:
        self._cleanup = cleanup
        self._user = [] if os.geteuid() == 0 else ["--user", "--preserve-credentials"]
        own_user = ["--map-root-user"] if self._user else []
        self._holders = {CLIENTS: self._hold(["unshare", "--net", *own_user])}
        self._addresses = {CLIENTS: "10.77.0.1"}
        self._blocked: set[tuple[str, str]] = set()
        self._ip(CLIENTS, "link add name eth0 type bridge")
        self._bring_up(CLIENTS)

    def add(self, name: str) -> str:
        """Gives the new machine's address."""
        self._holders[name] = self._hold([*self.entrance(CLIENTS), "unshare", "--net"])
        self._addresses[name] = f"10.77.0.{len(self._holders)}"
        self._ip(
            CLIENTS,
            f"link add name to-{name} type veth peer name eth0 netns {self._holders[name]}",
            f"link set dev to-{name} master eth0 up",
        )
        self._bring_up(name)
        return self._addresses[name]

    def entrance(self, name: str) -> list[str]:
        """Put it before a command, which then runs on that machine under the same process id."""
        return ["nsenter", "--target", str(self._holders[name]), "--net", *self._user]

    def block(self, source: str, target: str) -> None:
        """Packets in that direction vanish, and nothing tells the sender."""
        self._blocked.add((source, target))
        self._ip(source, f"neigh replace {self._addresses[target]} dev eth0 lladdr {_NOBODY}")

    def separate(self, one: str, other: str) -> None:
        self.block(one, other)
        self.block(other, one)

    def heal(self) -> None:
        while self._blocked:
            source, target = self._blocked.pop()
            self._ip(source, f"neigh del {self._addresses[target]} dev eth0")

    def _hold(self, command: list[str]) -> int:
        holder = self._cleanup.enter_context(
            subprocess.Popen(
                [*command, "sh", "-c", "echo made && exec cat"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                text=True,
            )
        )
        assert holder.stdout is not None
        if (answer := holder.stdout.readline().strip()) != "made":
            pytest.skip(f"needs network namespaces of its own: {answer}")
        return holder.pid

    def _bring_up(self, name: str) -> None:
        address = f"address add {self._addresses[name]}/24 dev eth0"
        self._ip(name, "link set dev lo up", address, "link set dev eth0 up")

    def _ip(self, name: str, *commands: str) -> None:
        command = [*self.entrance(name), "ip", "-batch", "-"]
        subprocess.run(command, input="\n".join(commands), text=True, env=_PATH, check=True)
