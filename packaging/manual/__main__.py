"""python3 -m manual PREFIX: writes the pages and the completion under PREFIX/share."""

import subprocess
import sys
from pathlib import Path

from manual import completion, pages
from manual.commands import read_commands


def write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")


def main(prefix: Path) -> None:
    share = prefix / "share"
    commands = read_commands(prefix / "bin")
    version = subprocess.check_output([prefix / "bin/quoin", "--version"], text=True).strip()
    for command in commands:
        write(share / f"man/man1/{command.page}.1", pages.page(command, commands, version))

    write(share / "zsh/vendor-completions/_quoin", completion.for_zsh(commands))
    for_bash = share / "bash-completion/completions"
    write(for_bash / "quoin", completion.for_bash(commands))
    # bash-completion looks for a file with the command's name.
    for name in completion.programs(commands):
        if name != "quoin":
            (for_bash / name).unlink(missing_ok=True)
            (for_bash / name).symlink_to("quoin")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
