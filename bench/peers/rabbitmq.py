"""RabbitMQ 4 as a peer: installed from conda-forge under build/, and bound to loopback."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import Trees, environment_without, free_ports, is_listening, serving
from ..targets import Name, Program, Target
from .fetching import from_conda

VERSION = "4.2"

CONFIGURATION = """\
listeners.tcp.1 = 127.0.0.1:{port}
distribution.listener.interface = 127.0.0.1
log.console = true
log.file = false
# Statistics cost time, and nobody reads them here.
collect_statistics = none
"""


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    prefix, version = from_conda(trees, "rabbitmq-server", VERSION)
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
        pid = int((home / "pid").read_text())
        driver = Program(trees.driver("amqp_round_trips"), str(port), environment)
        yield [Target(Name.RABBITMQ, [pid], port, driver, version=version)]
