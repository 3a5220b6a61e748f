"""Runs clang-tidy, skipping each file that has passed before with the same content."""

import functools
import hashlib
import json
import os
import shlex
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .sources import BUILD, ROOT, includes

CLANG_TIDY = "clang-tidy-22"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "quoin-lint"
PUBLIC = ROOT / "include"
SEARCH_PATH = [ROOT / "src", PUBLIC, ROOT, BUILD / "spec/inc", BUILD / "spec/src"]


# With fewer, joining a part of a unit saves too little.
FEWEST_JOINED = 3


def joined_file(name: str) -> Path:
    """A unit names its files as any other file would include them."""
    return ROOT / name if name.startswith("tests/") else ROOT / "src" / name


def joined_units() -> dict[Path, list[Path]]:
    """The units in which the build compiles several files together, and those files."""
    return {
        unit: [joined_file(name) for name in includes(unit)]
        for unit in compiled_files()
        if unit.is_relative_to(BUILD) and unit.name.startswith("joined_")
    }


@functools.cache
def compiled_files() -> dict[Path, list[str]]:
    """The flags with which the build compiles each file, as far as they affect its meaning."""
    flags = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text(encoding="utf-8")):
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        kept = [word for word in words if word.startswith(("-D", "-I", "-isystem", "-std="))]
        flags[Path(entry["file"]).resolve()] = kept
    return flags


def default_flags(path: Path) -> list[str]:
    """For what the build does not compile: lone headers, examples and the tests' C programs."""
    language = ["-xc", "-std=gnu11"] if path.suffix in (".c", ".h") else ["-xc++", "-std=c++20"]
    return language + [
        f"-isystem{folder}" if folder.is_relative_to(BUILD) else f"-I{folder}"
        for folder in SEARCH_PATH
    ]


def own_inputs(path: Path) -> set[Path]:
    """A file and all that it includes from the project, directly or not."""
    found, pending = {path}, [path]
    while pending:
        current = pending.pop()
        for header in includes(current):
            for folder in [current.parent, *SEARCH_PATH]:
                candidate = (folder / header).resolve()
                if candidate not in found and candidate.is_file():
                    found.add(candidate)
                    pending.append(candidate)
    return found


def fingerprint(path: Path, command: list[str], version: bytes) -> str:
    digest = hashlib.sha256(version + shlex.join(command).replace(str(ROOT), "").encode())
    settings = [folder / ".clang-tidy" for folder in path.parents if folder.is_relative_to(ROOT)]
    for each in [*filter(Path.exists, settings), *sorted(own_inputs(path))]:
        digest.update(hashlib.sha256(each.read_bytes()).digest())
    return digest.hexdigest()


class Tidy:
    def __init__(self) -> None:
        self.flags = dict(compiled_files())
        for unit, members in joined_units().items():
            self.flags.update(dict.fromkeys(members, self.flags[unit]))
        self.version = subprocess.check_output([CLANG_TIDY, "--version"])
        CACHE.mkdir(parents=True, exist_ok=True)

    def command(self, path: Path) -> list[str]:
        return [CLANG_TIDY, "--quiet", str(path), "--", *self.flags.get(path, default_flags(path))]

    def record(self, path: Path) -> Path:
        """It exists once the file has passed."""
        return CACHE / fingerprint(path, self.command(path), self.version)

    def check(self, files: list[Path]) -> bool:
        """Several files are checked as one, since most of the time goes on their headers."""
        with tempfile.NamedTemporaryFile("w", suffix=".cpp", dir=BUILD) as unit:
            command = self.command(files[0])
            if len(files) > 1:
                silence = "// NOLINT(bugprone-suspicious-include)"
                unit.writelines(f'#include "{path}" {silence}\n' for path in files)
                unit.flush()
                command[2] = unit.name
            records = [self.record(path) for path in files]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        for record in records:
            record.touch()
        return True


def in_groups(files: list[Path]) -> list[list[Path]]:
    """As the build joins them, which shows that their names do not clash."""
    groups = []
    for members in joined_units().values():
        group = [path for path in members if path in files]
        if group == members or len(group) >= FEWEST_JOINED:
            groups.append(group)
    grouped = {path for group in groups for path in group}
    return groups + [[path] for path in files if path not in grouped]


def check(files: list[Path], jobs: int) -> bool:
    # A header is checked along with the files that include it, and alone only if none does.
    # A public header is always checked alone, because it must compile alone.
    units = [path for path in files if path.suffix in (".c", ".cpp")]
    covered = {each for unit in units for each in own_inputs(unit)}
    units += [path for path in files if path not in covered or path.is_relative_to(PUBLIC)]
    tidy = Tidy()
    changed = [path for path in dict.fromkeys(units) if not tidy.record(path).exists()]
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(tidy.check, in_groups(changed))))
