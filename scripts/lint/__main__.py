"""Gives each file to the tools for its language. Every tool runs, even after one has failed."""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from . import layers, tidy, unused
from .sources import C_FAMILY, ROOT, is_shell, project_files

CLANG_FORMAT = "clang-format-19"
NODE_TOOLS = ROOT / "console/node_modules/.bin"
RUFF = [sys.executable, "-m", "ruff"]


def run(command: list[str], files: Sequence[Path]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT, check=False).returncode == 0


def for_clang_format(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix in {*C_FAMILY, ".java"}]


def for_prettier(files: list[Path]) -> list[Path]:
    return [path for path in files if path.suffix in {".js", ".css"}]


def check_scripts(tool: str, options: list[str], files: list[Path]) -> bool:
    """Checks all of the console's scripts, if any is among the files."""
    if not any(path.suffix == ".js" for path in files):
        return True
    command = [str(NODE_TOOLS / tool), *options]
    return subprocess.run(command, cwd=ROOT / "console", check=False).returncode == 0


def check_go_format(files: list[Path]) -> bool:
    """gofmt's exit code does not say whether it found a difference."""
    if not files:
        return True
    result = subprocess.run(["gofmt", "-d", *files], stdout=subprocess.PIPE, text=True, check=False)
    print(result.stdout, end="", flush=True)
    return result.returncode == 0 and not result.stdout


def report(faults: Iterable[str]) -> bool:
    found = list(faults)
    for fault in found:
        print(fault, flush=True)
    return not found


def check_layers(files: list[Path]) -> bool:
    return report(
        fault
        for folder in sorted((ROOT / "src").iterdir())
        if folder.is_dir() and any(path.is_relative_to(folder) for path in files)
        for fault in layers.faults(folder)
    )


def check_unused(files: list[Path]) -> bool:
    joined = {path for members in tidy.joined_units().values() for path in members}
    return report(fault for path in files if path in joined for fault in unused.faults(path))


def lint(files: list[Path], jobs: int) -> dict[str, bool]:
    c_family = [path for path in files if path.suffix in C_FAMILY]
    python = [path for path in files if path.suffix == ".py"]
    typed = [path for path in python if not path.is_relative_to(ROOT / "tests")]
    return {
        "layers": check_layers(files),
        "unused names": check_unused(files),
        "clang-format": run([CLANG_FORMAT, "--dry-run", "--Werror"], for_clang_format(files)),
        "ruff format": run([*RUFF, "format", "--quiet", "--diff"], python),
        "ruff": run([*RUFF, "check", "--quiet"], python),
        "mypy": run([sys.executable, "-m", "mypy", "--no-error-summary"], typed),
        "prettier": run([str(NODE_TOOLS / "prettier"), "--list-different"], for_prettier(files)),
        "eslint": check_scripts("eslint", ["--max-warnings=0"], files),
        "tsc": check_scripts("tsc", [], files),
        "gofmt": check_go_format([path for path in files if path.suffix == ".go"]),
        "shellcheck": run(["shellcheck", "--external-sources"], list(filter(is_shell, files))),
        "clang-tidy": tidy.check(c_family, jobs),
    }


def reformat(files: list[Path]) -> dict[str, bool]:
    python = [path for path in files if path.suffix == ".py"]
    return {
        "clang-format": run([CLANG_FORMAT, "-i"], for_clang_format(files)),
        "ruff": run([*RUFF, "check", "--quiet", "--select", "I", "--fix"], python),
        "ruff format": run([*RUFF, "format", "--quiet"], python),
        "prettier": run(
            [str(NODE_TOOLS / "prettier"), "--log-level=warn", "--write"], for_prettier(files)
        ),
        "gofmt": run(["gofmt", "-w"], [path for path in files if path.suffix == ".go"]),
    }


def main() -> int:
    parser = argparse.ArgumentParser(prog="./dev lint")
    parser.add_argument("paths", nargs="*", type=Path, help="files or folders (default: all)")
    parser.add_argument("--jobs", type=int, default=1, help="parallel runs of clang-tidy")
    parser.add_argument("--format", action="store_true", help="rewrite the files instead")
    arguments = parser.parse_args()

    known = project_files()
    files: set[Path] = set()
    for path in arguments.paths or [ROOT]:
        chosen = [file for file in known if file.is_relative_to(path.resolve())]
        if not chosen:
            parser.error(f"{path} is not a file or folder of the project")
        files.update(chosen)

    results = reformat(sorted(files)) if arguments.format else lint(sorted(files), arguments.jobs)
    failed = [tool for tool, passed in results.items() if not passed]
    print(f"==> Failed: {', '.join(failed)}" if failed else f"==> {len(files)} files are clean")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
