"""The installed tree under test: its programs, and programs compiled against it."""

import os
import re
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from support.waiting import PATIENCE_SECONDS

SOURCE_ROOT = Path(__file__).resolve().parents[2]

_SANITIZER_REPORT = re.compile(r"(ERROR|WARNING|SUMMARY): \w+Sanitizer|: runtime error: ")


def assert_no_sanitizer_report(output: str | bytes) -> None:
    text = output.decode(errors="replace") if isinstance(output, bytes) else output
    assert not _SANITIZER_REPORT.search(text), text


def clean_environment() -> dict[str, str]:
    """Our own environment, less whatever would lead a test to somebody's real queue manager."""
    return {
        name: value for name, value in os.environ.items() if not name.startswith(("MQ", "QUOIN_"))
    }


class Installation:
    def __init__(self, prefix: Path, build: Path | None, scratch: Path) -> None:
        self.prefix = prefix
        self.build = build
        self._scratch = scratch
        self._compiled: dict[tuple[str, ...], Path] = {}

    @property
    def is_sanitized(self) -> bool:
        """Whether `quoin` runs under a sanitizer, whose own memory hides the program's."""
        return bool(re.search(rb"lib[at]san\.so", self.program("quoin").read_bytes()))

    def program(self, name: str | Path) -> Path:
        """A program in bin/. An absolute path stands for itself."""
        return self.prefix / "bin" / name

    def run(
        self,
        program: str | Path,
        *arguments: object,
        env: Mapping[str, str],
        input: str | bytes = "",
        check: bool = True,
        text: bool = True,
        timeout: float = PATIENCE_SECONDS,
    ) -> subprocess.CompletedProcess[Any]:
        """Runs a program to its end. Output is bytes if `input` is, or if `text` is false."""
        if not text and isinstance(input, str):
            input = input.encode()
        result = subprocess.run(
            [self.program(program), *map(str, arguments)],
            env=env,
            input=input,
            capture_output=True,
            encoding="utf-8" if isinstance(input, str) else None,
            timeout=timeout,
            check=False,
        )
        assert_no_sanitizer_report(result.stderr)
        assert not check or result.returncode == 0, (
            f"{result.args} gave {result.returncode}:\n{result.stdout}\n{result.stderr}"
        )
        return result

    def compile(self, *sources: Path, library: str = "mqm", flags: Sequence[str] = ()) -> Path:
        """Builds a C or C++ program as a user would, once in a test run, and returns its path."""
        key = (*map(str, sources), library, *flags)
        if key not in self._compiled:
            output = self._scratch / str(len(self._compiled)) / sources[0].stem
            output.parent.mkdir(exist_ok=True)
            is_cpp = any(source.suffix == ".cpp" for source in sources)
            libraries = self.prefix / "lib64"
            command = [
                *(["g++", "-std=c++20"] if is_cpp else ["gcc"]),
                *("-Wall", "-Wextra", "-Werror", "-g1", "-pthread"),
                *(f"-I{self.prefix / 'inc'}", *map(str, sources), *flags, "-o", str(output)),
                *(f"-L{libraries}", f"-Wl,-rpath,{libraries}", f"-l{library}"),
            ]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
            assert result.returncode == 0, f"{' '.join(command)}\n{result.stderr}"
            self._compiled[key] = output
        return self._compiled[key]
