"""Runs clang-tidy, skipping each file that has passed before with the same content."""

import hashlib
import json
import os
import shlex
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .sources import BUILD, ROOT, includes

CLANG_TIDY = "clang-tidy-22"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "quoin-lint"
PUBLIC = ROOT / "include"
SEARCH_PATH = [ROOT / "src", PUBLIC, ROOT, BUILD / "spec/inc", BUILD / "spec/src"]


def compile_flags() -> dict[Path, list[str]]:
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


def check(files: list[Path], jobs: int) -> bool:
    flags = compile_flags()
    version = subprocess.check_output([CLANG_TIDY, "--version"])
    CACHE.mkdir(parents=True, exist_ok=True)

    def check_file(path: Path) -> bool:
        command = [CLANG_TIDY, "--quiet", str(path), "--", *flags.get(path, default_flags(path))]
        passed_before = CACHE / fingerprint(path, command, version)
        if passed_before.exists():
            return True
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        if result.returncode != 0:
            print(result.stdout or result.stderr, end="", flush=True)
            return False
        passed_before.touch()
        return True

    # A header is checked along with the files that include it, and alone only if none does.
    # A public header is always checked alone, because it must compile alone.
    units = [path for path in files if path.suffix in (".c", ".cpp")]
    covered = {each for unit in units for each in own_inputs(unit)}
    units += [path for path in files if path not in covered or path.is_relative_to(PUBLIC)]
    with ThreadPoolExecutor(jobs) as pool:
        return all(list(pool.map(check_file, units)))
