"""The fixtures in fixtures/, run as their users run them: the examples, and what can go wrong."""

import contextlib
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.installation import SOURCE_ROOT, clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of
from support.waiting import wait_until

FIXTURES = SOURCE_ROOT / "fixtures"
JUNIT5 = SOURCE_ROOT / "tests/support/junit5"
ADVICE = "put quoin on the PATH, or name it in QUOIN_PROGRAM"


class Project:
    """Somebody's folder of tests. Every run must leave no server and no data behind."""

    def __init__(self, folder, installation):
        self.folder = folder
        self.temporary = folder / "temporary"
        self.temporary.mkdir()
        (folder / "bad.mqsc").write_text("DEFINE QLOCAL(GOOD)\nDELETE QLOCAL(MISSING)\n")
        self.environment = clean_environment() | {
            "QUOIN_PROGRAM": str(installation.program("quoin")),
            "TMPDIR": str(self.temporary),
            # The fixtures must keep these from the queue manager and its tools.
            "MQ_APP_PASSWORD": "from the shell",
            "MQ_CONNECT_TYPE": "CLIENT",
        }

    def pytest(self, source=None):
        ignored = shutil.ignore_patterns("__pycache__", *(["test_*"] if source else []))
        shutil.copytree(FIXTURES / "pytest", self.folder, ignore=ignored, dirs_exist_ok=True)
        if source:
            (self.folder / "test_own.py").write_text(source)
        return self.run([sys.executable, "-m", "pytest", "-W", "error", "--tb=short"])

    def junit(self, class_path, *classes):
        command = ["java", *QUICK_START, f"-Djava.io.tmpdir={self.temporary}", "-cp", class_path]
        command += ["org.junit.platform.console.ConsoleLauncher", "execute", "--reports-dir=."]
        return self.run(command + [f"--select-class=quoin.{name}" for name in classes])

    def junit_outcomes(self):
        cases = ElementTree.parse(self.folder / "TEST-junit-jupiter.xml").findall("testcase")
        return {
            case.get("name"): "".join(
                part.get("message", part.tag)
                for part in case
                if part.tag in ("failure", "error", "skipped")
            )
            for case in cases
        }

    def run(self, command):
        result = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        print(result.stdout)
        wait_until(lambda: not self._processes(), "the servers to end")
        assert not list(self.temporary.glob("quoin-*"))
        return result

    def _processes(self):
        found = []
        for link in Path("/proc").glob("[0-9]*/cwd"):
            with contextlib.suppress(OSError):
                found += [link] if link.readlink() == self.folder else []
        return found


@pytest.fixture
def project(tmp_path, installation):
    return Project(tmp_path, installation)


@pytest.fixture(scope="module")
def class_path(installation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("java")
    cache = (installation.build or folder) / "jars"
    jars = jars_of(JUNIT5 / "pom.xml", CLIENTS[0].properties, cache)
    sources = [*(FIXTURES / "junit").glob("*.java"), *JUNIT5.glob("*.java")]
    return compile_java(sources, jars, folder / "classes", libraries=None)


def test_the_pytest_example_passes(project, builds):
    project.environment["PYTHONPATH"] = str(builds.python("ibmmq", local=True))
    result = project.pytest()
    assert result.returncode == 0
    assert " 2 passed " in result.stdout


def test_pytest_finds_quoin_on_the_path_and_keeps_queue_managers_apart(project, installation):
    del project.environment["QUOIN_PROGRAM"]
    project.environment["PATH"] = f"{installation.prefix}/bin:{project.environment['PATH']}"
    result = project.pytest("""
import os, subprocess

def test_two(queue_manager, start_queue_manager):
    other = start_queue_manager(admin_password="passw0rd")
    client = {"PATH": os.environ["PATH"], "MQSERVER": queue_manager.mqserver}
    subprocess.run(["amqsputc", "DEV.QUEUE.1"], input=b"one\\n", env=client, check=True)
    assert "CURDEPTH(1)" in queue_manager.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1)")
    assert "CURDEPTH(0)" in other.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1)")
    assert "AMQ8147E" in other.mqsc("DISPLAY QLOCAL(MISSING)", check=False)

    client["MQSERVER"] = f"{other.admin_channel}/TCP/{other.connection_name}"
    log_in = ["runmqsc", "-c", "-u", "admin", "QM1"]
    subprocess.run(log_in, input=b"passw0rd\\nDISPLAY QMGR\\n", env=client, check=True)
""")
    assert result.returncode == 0


@pytest.mark.parametrize(
    ("call", "words"),
    [
        ("start('no good')", ["no good did not start", "quoin serve: "]),
        ("start(mqsc=Path('bad.mqsc'))", ["refused some of its MQSC", "bad.mqsc:2: AMQ8147E"]),
        ("start().mqsc('DISPLAY QLOCAL(MISSING)')", ["AMQ8147E", "Started queue manager QM1"]),
    ],
)
def test_pytest_explains_a_failure(project, call, words):
    result = project.pytest(f"""
from pathlib import Path

def test_it(start_queue_manager):
    start = start_queue_manager
    {call}
""")
    assert result.returncode == pytest.ExitCode.TESTS_FAILED
    for expected in words:
        assert expected in result.stdout


def test_pytest_takes_the_fixtures_by_import_within_a_package(project):
    package = project.folder / "tests/integration"
    package.mkdir(parents=True)
    shutil.copy(FIXTURES / "pytest/quoin_fixture.py", package)
    [line] = re.findall(
        r"from \.quoin_fixture [^`]*", (SOURCE_ROOT / "docs/testing.md").read_text()
    )
    (package / "conftest.py").write_text(line)
    (package / "__init__.py").touch()
    (package / "test_it.py").write_text("def test_it(queue_manager): assert queue_manager.port")
    assert " 1 passed " in project.run([sys.executable, "-m", "pytest"]).stdout


def test_pytest_says_how_to_find_quoin(project):
    project.environment["QUOIN_PROGRAM"] = "missing/quoin"
    result = project.pytest("def test_it(queue_manager): pass")
    assert f"cannot run missing/quoin: {ADVICE}" in result.stdout


def test_a_sudden_end_of_pytest_leaves_nothing(project):
    assert project.pytest("import os\ndef test_it(queue_manager): os._exit(9)").returncode == 9


def test_the_junit_example_passes(project, class_path):
    assert project.junit(class_path, "OrdersTest").returncode == 0
    assert list(project.junit_outcomes().values()) == ["", ""]


def test_junit_shares_the_queue_manager_of_a_static_field(project, class_path):
    project.junit(class_path, "Shared", "Mishaps$Unregistered")
    outcomes = project.junit_outcomes()
    assert "if its field has @RegisterExtension" in outcomes.pop("unregistered()")
    assert outcomes == {"outer()": "", "inner()": ""}


def test_junit_finds_quoin_on_the_path_and_explains_failures(project, class_path, installation):
    del project.environment["QUOIN_PROGRAM"]
    project.environment["PATH"] = f"{installation.prefix}/bin:{project.environment['PATH']}"
    result = project.junit(class_path, "Mishaps$BadName", "Mishaps$BadScript", "Mishaps$BadCommand")
    outcomes = project.junit_outcomes()
    assert "quoin serve: " in outcomes["badName()"]
    assert "bad.mqsc:2: AMQ8147E" in outcomes["badScript()"]
    assert "AMQ8147E" in outcomes["badCommand()"]
    assert result.stdout.count("The log of QM1:") == 1


def test_junit_says_how_to_find_quoin(project, class_path):
    project.environment["QUOIN_PROGRAM"] = "missing/quoin"
    project.junit(class_path, "Mishaps$BadCommand")
    assert project.junit_outcomes() == {"badCommand()": f"cannot run missing/quoin: {ADVICE}"}


def test_a_sudden_end_of_java_leaves_nothing(project, class_path):
    assert project.junit(class_path, "Mishaps$SuddenEnd").returncode == 9
