"""The image's entry point, run as an engine would run it, though with this machine's /usr.

It is process 1 and user 1001, without privileges, on a machine of a Lan. Its root is a folder of
the test's, so its /etc, /run and /mnt are not this machine's.
"""

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from support.installation import SOURCE_ROOT, assert_no_sanitizer_report
from support.machines import CLIENTS
from support.queue_manager import READY
from support.waiting import PATIENCE_SECONDS, wait_until

_RECIPE = (SOURCE_ROOT / "packaging/container/Containerfile").read_text().replace("\\\n", "")
_SHARED = ["bin", "dev", "lib", "lib64", "sbin", "usr"]

_FETCH = """
import base64, ssl, sys, urllib.request as web
url, login = sys.argv[1], base64.b64encode(sys.argv[2].encode()).decode()
unverified = web.HTTPSHandler(context=ssl._create_unverified_context())
request = web.Request(url, headers={"Authorization": "Basic " + login} if login else {})
try:
    reply = web.build_opener(web.ProxyHandler({}), unverified).open(request)
    print(reply.status, reply.read().decode())
except web.HTTPError as error:
    print(error.status, error.read().decode())
except web.URLError as error:
    print(type(error.reason).__name__)
"""


def instructions(keyword):
    """The arguments of each such instruction in the Containerfile's last stage."""
    return re.findall(rf"^{keyword} (.*)", _RECIPE.rpartition("\nFROM ")[2], re.MULTILINE)


class Container:
    def __init__(self, installation, lan, machine, folder):
        self.installation = installation
        self.root = folder / "root"
        self.address = lan.add(machine)
        self.host_name = "mq-1.test"
        self._entrance = lan.entrance(machine)
        self._outside = lan.entrance(CLIENTS)
        self._environment = dict(line.split("=", 1) for line in instructions("ENV"))
        self._variables = {}
        self._log_file = folder / "log"
        self._process = None

        for name in [*_SHARED, "etc/mqm", "mnt/mqm", "opt/mqm", "proc", "tmp"]:
            (self.root / name).mkdir(parents=True)
        for source, target in (line.split()[-2:] for line in instructions("COPY")):
            if not source.startswith("/"):
                shutil.copy(SOURCE_ROOT / source, self.path(target))
        trial = subprocess.run(self._command("true"), capture_output=True, text=True, check=False)
        if trial.returncode != 0:
            pytest.skip(f"needs namespaces of its own: {trial.stderr}")

    def path(self, inside):
        return self.root / inside.lstrip("/")

    def mount(self, inside, content):
        """Gives it a file."""
        path = self.path(inside)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    # Starting and ending it

    def launch(self, *arguments, **variables):
        assert self._process is None, "already running"
        self._variables = variables
        [entry_point] = instructions("ENTRYPOINT")
        with self._log_file.open("wb") as log:
            self._process = subprocess.Popen(
                self._command(*json.loads(entry_point), *arguments),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )

    def start(self, *arguments, **variables):
        self.launch(*arguments, **variables)
        self.wait_for_log(READY)

    def run(self, *arguments, **variables):
        """For a start that should end by itself. Gives the exit code."""
        self.launch(*arguments, **variables)
        wait_until(lambda: self._process.poll() is not None or READY in self.log(), "its end")
        assert READY not in self.log()
        return self._wait_for_exit()

    def stop(self):
        os.kill(self._first_process(), signal.SIGTERM)
        assert self._wait_for_exit() == 0, self.log()

    def finish(self):
        if self._process is not None:
            self._process.kill()
            self._wait_for_exit()

    # Reaching it

    def log(self):
        return self._log_file.read_text(errors="replace")

    def wait_for_log(self, text):
        wait_until(lambda: text in self.log() or self._process.poll() is not None, text)
        assert text in self.log(), self.log()

    def execute(self, *command, input="", check=True):
        """As `docker exec`, which knows nothing of what the entry point has exported."""
        enter = ["nsenter", "--target", self._first_process(), "--preserve-credentials"]
        enter = [*self._entrance, *enter, "--user", "--mount", "--pid", "--root", "--wd"]
        return self._run(*enter, *self._with_environment(command), input=input, check=check)

    def mqsc(self, script):
        return self.execute("runmqsc", input=script, check=False).stdout

    def client(self, program, *arguments, input="", channel="DEV.APP.SVRCONN", **variables):
        """Runs one of the installed programs on another machine."""
        variables["MQSERVER"] = f"{channel}/TCP/{self.address}(1414)"
        settings = [f"{name}={value}" for name, value in variables.items()]
        command = ["env", "-i", *settings, self.installation.program(program), *arguments]
        return self._run(*self._outside, *command, input=input, check=False)

    def fetch(self, scheme, port, path, login=""):
        """From another machine. Gives the status and the body, or the name of the error."""
        url = f"{scheme}://{self.address}:{port}{path}"
        return self._run(*self._outside, sys.executable, "-I", "-c", _FETCH, url, login).stdout

    def _run(self, program, *arguments, **options):
        return self.installation.run(shutil.which(program), *arguments, env=os.environ, **options)

    def _with_environment(self, command):
        settings = self._environment | self._variables
        return ["/usr/bin/env", "-i", *(f"{k}={v}" for k, v in settings.items()), *command]

    def _command(self, *command):
        [user] = instructions("USER")
        shared = {Path("/", name): name for name in _SHARED} | {self.installation.prefix: "opt/mqm"}
        steps = [
            ["mount", "--rbind", str(source), str(self.root / target)]
            for source, target in shared.items()
            if source.exists()
        ]
        steps += [["hostname", self.host_name], ["exec"]]
        script = " && ".join(map(shlex.join, steps)) + ' "$@"'
        return [
            *(*self._entrance, "unshare", "--mount", "--uts", "sh", "-c", script, "sh"),
            *("unshare", f"--map-user={user}", "--map-group=0", "--pid", "--kill-child"),
            *("--mount-proc", f"--root={self.root}", *self._with_environment(command)),
        ]

    def _first_process(self):
        pid = self._process.pid
        return int(Path(f"/proc/{pid}/task/{pid}/children").read_text())

    def _wait_for_exit(self):
        code = self._process.wait(PATIENCE_SECONDS)
        self._process = None
        assert_no_sanitizer_report(self.log())
        return code
