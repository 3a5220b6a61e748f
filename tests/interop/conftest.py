import contextlib
import importlib
import sys

import pytest
from support.bindings import Builds
from support.commanding import Commander, Constants


@pytest.fixture(scope="session")
def builds(installation, tmp_path_factory):
    cache = installation.build or tmp_path_factory.mktemp("builds")
    return Builds(installation.prefix, cache / "bindings")


@pytest.fixture(scope="session")
def ibmmq(builds):
    sys.path.append(str(builds.python("ibmmq", local=True)))
    return importlib.import_module("ibmmq")


@pytest.fixture(scope="session")
def c(ibmmq):
    """Every constant of the MQI and of PCF."""
    return Constants(ibmmq)


@pytest.fixture
def connect(ibmmq, qm, monkeypatch):
    """Makes Commanders of `qm`, and disconnects them afterwards."""
    monkeypatch.setenv("QUOIN_DATA", str(qm.data))
    monkeypatch.delenv("MQSERVER", raising=False)
    made = []

    def make(*arguments, **options):
        made.append(Commander(ibmmq, qm, *arguments, **options))
        return made[-1]

    yield make
    for commander in made:
        with contextlib.suppress(ibmmq.Error):
            commander.manager.disconnect()


@pytest.fixture
def pcf(connect):
    """A local administrator."""
    return connect()
