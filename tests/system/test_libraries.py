"""The installed MQI libraries, as a linker and a user see them."""

import re
import subprocess

import pytest
from support.installation import SOURCE_ROOT

FUNCTIONS = (SOURCE_ROOT / "spec/functions.tsv").read_text()
CALLS = set(re.findall(r"^cmqb?c\.h\t(\w+)", FUNCTIONS, re.MULTILINE))
CALLS |= {"QuoinChain", "QuoinNewMsgId"}


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def put(installation):
    examples = SOURCE_ROOT / "examples/c"
    return lambda library: installation.compile(
        examples / "put.c", examples / "common.c", library=library
    )


@pytest.mark.parametrize("name", ["libmqm.so", "libmqm_r.so", "libmqic.so", "libmqic_r.so"])
def test_a_library_exports_the_verbs_and_needs_only_the_runtime(installation, name):
    path = installation.prefix / "lib64" / name
    assert set(output_of("nm", "-D", "--defined-only", "-j", path).split()) == CALLS
    dynamic = output_of("readelf", "-d", path)
    assert f"Library soname: [{name}]" in dynamic
    assert "PATH" not in dynamic
    needed = set(re.findall(r"Shared library: \[(?:lib)?([^.]+)", dynamic))
    allowed = {"c", "m", "stdc++", "gcc_s"} | {each for each in needed if each.startswith("ld-")}
    assert needed <= allowed | ({"asan", "ubsan", "tsan"} if installation.is_sanitized else set())


def test_the_client_library_never_connects_locally(qm, put):
    explained = qm.local_env | {"QUOIN_EXPLAIN": "1"}
    result = qm.run(put("mqic"), "DEV.QUEUE.1", "QM1", env=explained, check=False)
    assert "reason 2058: a client needs an MQCD, or MQSERVER" in result.stderr


def test_the_servers_explanation_reaches_a_program_only_when_asked_for(qm, put, connection_env):
    def complaint(environment):
        return qm.run(put("mqm"), "ABSENT", "QM1", env=environment, check=False).stderr

    assert "DEFINE QLOCAL('ABSENT')" in complaint(connection_env | {"QUOIN_EXPLAIN": "1"})
    assert "DEFINE" not in complaint(connection_env)
