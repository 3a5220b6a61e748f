"""Fixtures for the tests that run against an installed tree.

QUOIN_PREFIX names that tree, and QUOIN_BUILD the folder that it was built in. `./dev test` sets
both.
"""

import contextlib
import os
import random
import signal
import subprocess
import tempfile
from pathlib import Path

import pytest

pytest.register_assert_rewrite("support")

from support.cluster import Cluster  # noqa: E402
from support.flows import flows_on  # noqa: E402
from support.group import Group  # noqa: E402
from support.installation import Installation  # noqa: E402
from support.mqi import Client  # noqa: E402
from support.network import Network  # noqa: E402
from support.queue_manager import QueueManager  # noqa: E402

# Each file stays on one worker, so a long one that began last would keep the others waiting.
SLOW_FILES = [
    "test_junit",
    "test_bindings",
    "test_group_faults",
    "test_console",
    "test_groups",
    "test_container",
    "test_fixtures",
    "test_limits_waits",
    "test_channel_crashes",
    "test_narayana",
    "test_crashes",
    "test_db_load",
    "test_flow_kills",
    "test_disk_faults",
    "test_spring",
    "test_backup",
    "test_worker",
    "test_wireshark",
]


def pytest_configure():
    # A shell starts a background job with SIGINT ignored, which our programs would inherit.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if hasattr(config, "workerinput"):
        places = {name: place for place, name in enumerate(SLOW_FILES)}
        items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    if "QUOIN_PREFIX" not in os.environ:
        pytest.exit("QUOIN_PREFIX must name an installed tree: run ./dev test", returncode=2)
    build = os.environ.get("QUOIN_BUILD")
    return Installation(
        Path(os.environ["QUOIN_PREFIX"]).resolve(),
        Path(build).resolve() if build else None,
        tmp_path_factory.mktemp("programs"),
    )


@pytest.fixture
def data_folder():
    """An empty folder for QUOIN_DATA. Unlike tmp_path it is removed at once: stores are large."""
    with tempfile.TemporaryDirectory(prefix="quoin-") as folder:
        yield Path(folder)


@contextlib.contextmanager
def queue_manager_maker(installation, data_folder, tmp_path_factory):
    with contextlib.ExitStack() as made:

        def make(*, start=True, data=data_folder, **options):
            log_file = tmp_path_factory.mktemp("server") / "log"
            manager = QueueManager(installation, data, log_file, **options)
            made.callback(manager.finish)
            if start:
                manager.start()
            return manager

        yield make


@pytest.fixture
def make_queue_manager(installation, data_folder, tmp_path_factory):
    """Makes queue managers, with QueueManager's keyword arguments, and ends them afterwards."""
    with queue_manager_maker(installation, data_folder, tmp_path_factory) as make:
        yield make


@pytest.fixture
def qm(make_queue_manager):
    """QM1, running with the developer objects: DEV.QUEUE.1 to 3, DEV.APP.SVRCONN and the rest."""
    return make_queue_manager()


@pytest.fixture
def network(make_queue_manager, data_folder):
    """Makes queue managers, and links them with message channels."""
    with contextlib.ExitStack() as cleanup:
        yield Network(make_queue_manager, data_folder, cleanup)


@pytest.fixture(scope="module")
def lasting_network(installation, tmp_path_factory):
    """As `network`, for queue managers that the tests of one file share."""
    with (
        tempfile.TemporaryDirectory(prefix="quoin-") as folder,
        queue_manager_maker(installation, Path(folder), tmp_path_factory) as make,
        contextlib.ExitStack() as cleanup,
    ):
        yield Network(make, Path(folder), cleanup)


@pytest.fixture(scope="module")
def lasting_qm(installation, tmp_path_factory):
    """As `qm`, for the tests of one file to share."""
    with (
        tempfile.TemporaryDirectory(prefix="quoin-") as folder,
        queue_manager_maker(installation, Path(folder), tmp_path_factory) as make,
    ):
        yield make()


@pytest.fixture
def flows(lasting_qm, tmp_path):
    """Runs flows on `lasting_qm`."""
    with flows_on(lasting_qm, tmp_path) as made:
        yield made


@pytest.fixture
def app(flows):
    """A program that puts to the flows and gets from them."""
    with contextlib.closing(Client(flows.qm)) as client:
        yield client


@pytest.fixture
def cluster(network):
    """SHOP, with no members yet."""
    return Cluster(network)


@pytest.fixture
def trio(cluster):
    """A lone full repository, which has no CLUSSDR, and two partial ones."""
    members = cluster.full("HUB"), cluster.partial("A"), cluster.partial("B")
    cluster.settle()
    return members


@pytest.fixture
def group(make_queue_manager, data_folder):
    """QM1 with the developer objects, as replicas a, b and c that have not been started."""
    return Group(make_queue_manager, data_folder)


@pytest.fixture(params=["local", "tcp"])
def connection_env(request, qm):
    """Runs a test twice: gives the environment for each way of connecting to `qm`."""
    return qm.local_env if request.param == "local" else qm.client_env()


@pytest.fixture
def chance():
    seed = int(os.environ.get("QUOIN_SEED") or random.getrandbits(32))
    print(f"QUOIN_SEED={seed} repeats the workload, though not the timing")
    return random.Random(seed)


@pytest.fixture
def own_network():
    """A wrapper that gives a server a network namespace with nothing but loopback."""
    wrapper = [
        "unshare",
        "-rn",
        "sh",
        "-c",
        'PATH=$PATH:/sbin ip link set lo up && exec "$@"',
        "sh",
    ]
    trial = subprocess.run([*wrapper, "true"], capture_output=True, text=True, check=False)
    if trial.returncode != 0:
        pytest.skip(f"needs a network namespace of its own: {trial.stderr}")
    return wrapper
