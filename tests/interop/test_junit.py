"""Runs the JUnit suite in junit/ with each of IBM's Java clients, unmodified.

Each class and client is one test here, so `-k 'ReceivingTest and jakarta9'` chooses. QUOIN_METHOD
is a pattern that chooses among the methods.
"""

import os
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.installation import SOURCE_ROOT, clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of

SUITE = Path(__file__).parent / "junit"
CLASSES = sorted(path.stem for path in SUITE.glob("*Test.java"))

# Each test has its own queue manager, and most of its time is spent waiting.
SETTINGS = {
    "parallel.enabled": "true",
    "parallel.mode.default": "concurrent",
    "parallel.config.strategy": "fixed",
    "parallel.config.fixed.parallelism": "6",
    "timeout.default": "5m",
    "timeout.thread.mode.default": "separate_thread",
}


def build(client, classes, installation, folder):
    sources = folder / "sources"
    for path in SUITE.rglob("*.java"):
        copy = sources / path.relative_to(SUITE)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(client.adapt(path.read_text(encoding="utf-8")), encoding="utf-8")
    jars = jars_of(SUITE / "pom.xml", client.properties, (installation.build or folder) / "jars")
    chosen = [sources / f"{name}.java" for name in classes]
    return compile_java(chosen, jars, folder / "classes", libraries=sources)


def run_junit(class_path, classes, properties, folder):
    command = ["java", *QUICK_START, "-Xmx3g", "-cp", class_path]
    command += [f"-Dquoin.{name}={value}" for name, value in properties.items()]
    command += ["org.junit.platform.console.ConsoleLauncher", "execute", "--disable-banner"]
    command += ["--disable-ansi-colors", "--details=none", f"--reports-dir={folder}"]
    command += [f"--config=junit.jupiter.execution.{k}={v}" for k, v in SETTINGS.items()]
    command += [f"--select-class={name}" for name in classes]
    command += [f"--include-methodname=.*#.*({os.environ.get('QUOIN_METHOD', '')}).*"]
    # The client leaves its own logs where it runs.
    with subprocess.Popen(command, cwd=folder, env=clean_environment(), process_group=0) as java:
        try:
            os.waitid(os.P_PID, java.pid, os.WEXITED | os.WNOWAIT)
        finally:
            os.killpg(java.pid, signal.SIGKILL)  # A test that hung has left its server running.
    return ElementTree.parse(folder / "TEST-junit-jupiter.xml").findall("testcase")


@pytest.fixture(scope="module", params=CLIENTS, ids=lambda client: client.name)
def cases(request, installation, tmp_path_factory):
    """The outcomes of all the chosen classes, which share one Java process."""
    client = request.param
    classes = [
        item.callspec.params["name"]
        for item in request.session.items
        if item.module is request.module and item.callspec.params["cases"] is client
    ]
    folder = tmp_path_factory.mktemp(client.name)
    properties = {"prefix": installation.prefix, "source": SOURCE_ROOT, "client": client.name}
    return run_junit(build(client, classes, installation, folder), classes, properties, folder)


@pytest.mark.timeout(1200)
@pytest.mark.parametrize("name", CLASSES)
def test_junit(cases, name):
    own = [case for case in cases if case.get("classname").partition("$")[0] == name]
    faults = [
        f"{case.get('name')}: {outcome.tag}\n{outcome.text}"
        for case in own
        for outcome in case
        if outcome.tag in ("failure", "error", "skipped")
    ]
    print(*(f"{case.get('time'):>8} s  {case.get('name')}" for case in own), sep="\n")
    assert own, "no method ran"
    if faults:
        pytest.fail("\n\n".join(faults), pytrace=False)
