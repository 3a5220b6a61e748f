"""ActiveMQ Artemis as a peer: its distribution, with the native journal that it tunes itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..broker import BenchError, Trees, environment_without, free_ports, serving
from ..targets import Name, Target
from . import jms
from .fetching import distribution, from_debian, jars, run

GROUP, VERSION = "org.apache.activemq", "2.44.0"
FACTORY = "org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory"

CREATE_OPTIONS = [
    *("--silent", "--user", "bench", "--password", "bench", "--allow-anonymous"),
    *("--host", "127.0.0.1", "--no-web", "--aio"),
    *(f"--no-{protocol}-acceptor" for protocol in ("amqp", "hornetq", "mqtt", "stomp")),
]


@contextmanager
def running(trees: Trees, folder: Path) -> Iterator[list[Target]]:
    program = distribution(trees, GROUP, "apache-artemis", VERSION) / "bin/artemis"
    class_path = jars(trees, GROUP, "artemis-jakarta-client", VERSION)
    libraries = str(next(from_debian(trees, "libaio1").rglob("libaio.so.1")).parent)
    home, log = folder / "artemis", folder / "artemis.log"
    [port] = free_ports(1)
    create = [str(program), "create", str(home), *CREATE_OPTIONS, "--default-port", str(port)]
    run(*create, LD_LIBRARY_PATH=libraries)
    environment = environment_without("ARTEMIS_", "JAVA_ARGS") | {
        "LD_LIBRARY_PATH": libraries,
        # Quoin checks authority when a queue is opened. Artemis would do so for every message.
        "JAVA_ARGS_APPEND": "-Dbrokerconfig.securityEnabled=false",
    }
    command = [str(home / "bin/artemis"), "run"]
    url = f"tcp://127.0.0.1:{port}"
    with (
        serving(command, environment, log, lambda: "is now active" in log.read_text()) as pid,
        jms.client(class_path, home, FACTORY, BrokerURL=url) as driver,
    ):
        if "Using AIO Journal" not in log.read_text():
            raise BenchError(f"Artemis is not using its native journal:\n{log.read_text()}")
        yield [Target(Name.ARTEMIS, [pid], port, driver, version=VERSION, persistent=True)]
