"""`quoin cluster demo`: what it prints works, and it leaves nothing behind."""

import contextlib
import os
import re
import select
import signal
import socket
import subprocess
from pathlib import Path

import pytest
from support.installation import assert_no_sanitizer_report
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until

MEMBERS = ["LONDON", "PARIS", "ROME", "OSLO"]


class Demo:
    def __init__(self, process, environment):
        self.process, self.environment = process, environment
        self.text = ""
        while "Ctrl-C" not in self.text:
            line = process.stdout.readline()
            assert line, self.text
            self.text += line
        self.steps = re.findall(r"^    (.+)", self.text, re.MULTILINE)
        self.ports = list(map(int, re.findall(r"on port (\d+)", self.text)))

    def paste(self, *steps):
        """Into a shell that stops at the first failure."""
        result = subprocess.run(
            ["sh", "-e"],
            input="\n".join([*self.steps[:2], *steps]),
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    def logs(self):
        root = Path(self.paste('printf %s "$QUOIN_DATA"'))
        return [(root / "qmgrs" / name / "errors/quoin.log").read_text() for name in MEMBERS]

    def processes(self):
        """A descriptor for each that it has now, which can be read once that has ended."""
        pid = self.process.pid
        children = Path(f"/proc/{pid}/task/{pid}/children").read_text().split()
        servers = [re.findall(r"Started .* as process (\d+)", log)[-1] for log in self.logs()]
        return [os.pidfd_open(int(number)) for number in {*children, *servers}]


@pytest.fixture
def temporary(data_folder):
    folder = data_folder / "it's $awkward"
    folder.mkdir()
    return folder


@pytest.fixture
def environment(qm, temporary):
    """Of a user whose settings lead to a queue manager of their own."""
    return qm.client_env() | {"QUOIN_DATA": str(qm.data), "TMPDIR": str(temporary)}


@pytest.fixture
def start_demo(qm, environment):
    with contextlib.ExitStack() as running:

        def end(process):
            process.terminate()
            assert_no_sanitizer_report(process.communicate(timeout=PATIENCE_SECONDS)[0])

        def start(*options):
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
            # A job in the background, or under nohup, would pass on signals that are ignored.
            quoin = ["env", "--default-signal=INT,HUP", qm.installation.program("quoin")]
            command = [*quoin, "cluster", "demo", *options]
            process = subprocess.Popen(
                list(map(str, command)), env=environment, process_group=0, **streams
            )
            running.callback(end, process)
            return Demo(process, environment)

        yield start


def four_free_ports():
    while True:
        with contextlib.suppress(OSError, OverflowError):
            first = reserve_port()
            return [first, *(reserve_port(first + step) for step in (1, 2, 3))]


def test_what_it_suggests_works_beside_another_and_the_users_own(start_demo, qm):
    demo, other = start_demo(), start_demo()
    assert not set(demo.ports) & set(other.ports)
    for port, log in zip(demo.ports, demo.logs(), strict=True):
        assert re.findall(r"Listening on (\S+)", log) == [f"127.0.0.1:{port}"]

    printed = demo.paste(*demo.steps[2:])
    assert sorted(printed.splitlines()[:3]) == ["one", "three", "two"]
    assert all(f"CLUSQMGR({name})" in printed for name in MEMBERS)
    assert "\n4.20\n" in printed
    taken = []

    def has_all():
        taken.extend(
            demo.paste(*(f"quoin get -m {name} ORDERS --all" for name in MEMBERS[:3])).split()
        )
        return len(taken) >= 4

    wait_until(has_all, "the messages that were put while ROME was stopped")
    assert sorted(taken) == ["five", "four", "seven", "six"]

    assert "CURDEPTH(0)" in other.paste("quoin mqsc -m ROME 'DISPLAY QLOCAL(TICKER) CURDEPTH'")
    assert [folder.name for folder in (qm.data / "qmgrs").iterdir()] == ["QM1"]


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_it_leaves_nothing_behind(start_demo, temporary, how):
    demo = start_demo()
    # This one is then no child of the demonstration's.
    demo.paste("endmqm -i ROME", "strmqm ROME")
    processes = demo.processes()
    assert len(processes) > len(MEMBERS)

    os.killpg(demo.process.pid, how)
    assert demo.process.wait(PATIENCE_SECONDS) == (-how if how == signal.SIGKILL else 0)
    assert how == signal.SIGKILL or not list(temporary.iterdir())
    for process in processes:
        assert select.select([process], [], [], PATIENCE_SECONDS)[0]
        os.close(process)
    assert not list(temporary.iterdir())


def test_it_takes_the_ports_that_it_is_given_or_says_why_not(
    start_demo, qm, environment, temporary
):
    ports = four_free_ports()
    with socket.create_server(("127.0.0.1", ports[2])):
        refused = qm.run(
            "quoin", "cluster", "demo", "--port", ports[0], env=environment, check=False
        )
    assert (refused.returncode, refused.stdout) == (1, "")
    assert f"cannot listen on 127.0.0.1:{ports[2]}" in refused.stderr
    assert not list(temporary.iterdir())
    assert start_demo("--port", ports[0]).ports == ports


@pytest.mark.parametrize("arguments", [[], ["start"], ["demo", "--port", "65533"]])
def test_a_bad_command_line_starts_nothing(qm, environment, temporary, arguments):
    assert qm.run("quoin", "cluster", *arguments, env=environment, check=False).returncode == 2
    assert not list(temporary.iterdir())
