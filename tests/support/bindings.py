"""Builds other people's bindings, unmodified, against the installed tree."""

import functools
import hashlib
import shutil
import subprocess
import sys

from support.installation import SOURCE_ROOT, clean_environment
from support.locks import sole_use_of

INTEROP = SOURCE_ROOT / "tests/interop"
PINS = INTEROP / "python/requirements.txt"


class Builds:
    """Makes each binding when it is first needed, and keeps it until a header or a pin changes."""

    def __init__(self, prefix, cache):
        inputs = [PINS, *sorted((prefix / "inc").glob("*.h"))]
        content = b"".join(path.read_bytes() for path in inputs)
        self._digest = hashlib.sha256(content + f"{prefix}{sys.version}".encode()).hexdigest()[:16]
        self._prefix = prefix
        self._folder = cache / self._digest
        self._link = f"-L{prefix / 'lib64'} -Wl,-rpath,{prefix / 'lib64'}"

    def _run(self, command, **environment):
        result = subprocess.run(
            command,
            env=clean_environment() | environment,
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr

    def python(self, package, local):
        """The folder that holds it. pymqi links with libmqic unless it is built for a `server`."""
        for_server = package == "pymqi" and local
        folder = self._folder / (package + ("-server" if for_server else ""))
        with sole_use_of(folder):
            if folder.exists():
                return folder
            unfinished = folder.with_suffix(".unfinished")
            shutil.rmtree(unfinished, ignore_errors=True)
            install = [sys.executable, "-m", "pip", "install", package, "--constraint", PINS]
            install += ["--target", unfinished, "--no-binary", package, "--no-cache-dir"]
            install += ["--no-build-isolation", "--use-pep517", "--no-compile"]
            install += ["--config-settings=--build-option=server"] if for_server else []
            # No -O0 to save time: pymqi parses longs into ints, and then overwrites its own data.
            self._run(install, MQ_FILE_PATH=str(self._prefix), LDFLAGS=self._link)
            unfinished.rename(folder)
        return folder

    @functools.cached_property
    def go(self):
        program = self._folder / "go-scenarios"
        # Go's own cache looks at the flags, but not into the headers.
        flags = f"-O0 -I{self._prefix / 'inc'} -DQUOIN_HEADERS_{self._digest}"
        build = ["env", "-C", INTEROP / "go", "go", "build", "-buildvcs=false", "-o", program]
        with sole_use_of(program):
            self._run(build, CGO_ENABLED="1", CGO_CFLAGS=flags, CGO_LDFLAGS=self._link)
        return program
