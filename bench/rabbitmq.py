"""RabbitMQ 4 as a peer: installed from conda-forge under build/, and bound to loopback."""

import os
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .broker import BenchError, Target, Trees, environment_without, free_ports, serving

VERSION = "4.2"

NO_MICROMAMBA = """\
RabbitMQ 4 is not in Debian 12, so it comes from conda-forge, which needs micromamba on the PATH.
Install it (https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html)
and run this again, or leave out --peers."""

CONFIGURATION = """\
listeners.tcp.1 = 127.0.0.1:{port}
distribution.listener.interface = 127.0.0.1
log.console = true
log.file = false
# Statistics cost time, and nobody reads them here.
collect_statistics = none
"""


def install(peers: Path) -> Path:
    prefix = peers / "rabbitmq"
    if not list(prefix.glob(f"conda-meta/rabbitmq-server-{VERSION}.*")):
        if not shutil.which("micromamba"):
            raise BenchError(NO_MICROMAMBA)
        print(f"Installing RabbitMQ {VERSION} in {prefix}", flush=True)
        command = ["micromamba", "create", "--quiet", "--yes", "--prefix", str(prefix)]
        command += ["--override-channels", "--channel", "conda-forge", f"rabbitmq-server={VERSION}"]
        environment = os.environ | {"MAMBA_ROOT_PREFIX": str(peers / "mamba")}
        subprocess.run(command, env=environment, check=True)
    return prefix


def installed_version(prefix: Path) -> str:
    return next(prefix.glob("conda-meta/rabbitmq-server-*")).name.split("-")[2]


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[Target]:
    prefix = install(trees.build.parent / "peers")
    home = folder / "rabbitmq"
    home.mkdir()
    port, epmd_port, distribution_port = free_ports(3)
    (home / "rabbitmq.conf").write_text(CONFIGURATION.format(port=port))
    environment = environment_without("RABBITMQ_", "ERL_") | {
        "PATH": f"{prefix / 'bin'}:{os.environ['PATH']}",
        "HOME": str(home),
        "ERL_CRASH_DUMP": str(home / "crash.dump"),
        "ERL_EPMD_ADDRESS": "127.0.0.1",
        "ERL_EPMD_PORT": str(epmd_port),
        # Also reaches the short-lived Erlang nodes that RabbitMQ starts while it boots.
        "ERL_FLAGS": "-start_epmd false -kernel inet_dist_use_interface {127,0,0,1}",
        "RABBITMQ_CONFIG_FILE": str(home / "rabbitmq.conf"),
        "RABBITMQ_DIST_PORT": str(distribution_port),
        "RABBITMQ_ENABLED_PLUGINS_FILE": str(home / "no-plugins"),
        "RABBITMQ_LOG_BASE": str(home),
        "RABBITMQ_MNESIA_BASE": str(home / "data"),
        "RABBITMQ_NODENAME": "bench@localhost",
        "RABBITMQ_PID_FILE": str(home / "pid"),
    }
    epmd, server = prefix / "bin/epmd", prefix / "lib/rabbitmq/sbin/rabbitmq-server"
    log = home / "log"
    with (
        serving([epmd], environment, home / "epmd.log", lambda: is_listening(epmd_port)),
        serving([server], environment, log, lambda: "Server startup complete" in log.read_text()),
    ):
        name, pid = f"RabbitMQ {installed_version(prefix)}", int((home / "pid").read_text())
        yield Target(name, [pid], trees.driver("amqp_round_trips"), str(port), environment)
