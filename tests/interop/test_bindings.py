"""Other people's bindings, built unmodified from source against the installed tree.

The scenarios are programs in python/ and go/, beside the pins of the bindings' versions.
"""

import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent

COMMON = [
    "put_and_get",
    "syncpoint",
    "inquire_and_set",
    "properties",
    "publish_and_subscribe",
    "errors",
]
# pymqi has no MQCB or MQSTAT, and it alone uses the MQAI.
SCENARIOS = {
    "ibmmq": [*COMMON, "callbacks", "asynchronous_put", "administer"],
    "pymqi": [*COMMON, "administer", "bags"],
    "go": [*COMMON, "callbacks", "asynchronous_put"],
}


@pytest.mark.parametrize("local", [True, False], ids=["local", "tcp"])
@pytest.mark.parametrize(
    ("binding", "scenario"),
    [(binding, name) for binding in SCENARIOS for name in SCENARIOS[binding]],
)
def test_a_binding_passes_a_scenario(builds, qm, binding, scenario, local):
    qm.mqsc("DEFINE QLOCAL(SMALL) MAXDEPTH(3)\nDEFINE QLOCAL(NARROW) MAXMSGL(10240)")
    environment = (qm.local_env if local else qm.client_env()) | {"QUOIN_EXPLAIN": "1"}
    # The scenarios give an MQCD, and must not get through without it.
    environment.pop("MQSERVER", None)
    if binding == "go":
        command = [builds.go]
    else:
        command = [sys.executable, HERE / "python/scenarios.py", binding]
        environment["PYTHONPATH"] = str(builds.python(binding, local))
    address = [] if local else [f"127.0.0.1({qm.port})"]
    assert qm.run(*command, scenario, *address, env=environment).stdout == "passed\n"
