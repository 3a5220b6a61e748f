"""Writes the console's files into the program, with the tables that it needs from spec/."""

import json
import sys
from pathlib import Path

from .tables import SPEC, read_table, write_if_changed

CONSOLE = SPEC.parent / "console"
CONSTANT_GROUPS = ("MQOO", "MQCO", "MQPMO", "MQGMO", "MQSO", "MQIA", "MQCA", "MQMT", "MQFB", "MQAT")


def kinds() -> dict[str, object]:
    attributes = [row for row in read_table("attributes") if row["access"] in ("name", "settable")]
    return {
        kind["kind"]: {
            "family": kind["family"],
            "template": "" if kind["template"] == "-" else kind["template"],
            "attributes": [
                {key: row[key] for key in ("keyword", "type", "limit", "access", "effect")}
                | {"words": [word.partition("=")[0] for word in row["words"].split()]}
                for row in attributes
                if kind["kind"] in row["kinds"].split()
            ],
        }
        for kind in read_table("kinds")
        if kind["template"] != "-" or kind["kind"] == "QMGR"
    }


def tables() -> dict[str, object]:
    numbers = {
        row["name"]: int(row["value"], 0) for row in read_table("constants") if row["kind"] == "int"
    }
    usual = [row["name"] for row in read_table("constant-names") if row["name"] in numbers]
    advice = {numbers[row["name"]]: row for row in read_table("reason-advice")}
    names = {numbers[name]: name for name in usual if name.startswith(("MQRC_", "MQRCCF_"))}
    return {
        "kinds": kinds(),
        "constants": {
            group: {name: numbers[name] for name in usual if name.startswith(f"{group}_")}
            for group in CONSTANT_GROUPS
        },
        "reasons": {
            number: {"name": name, **advice.get(number, {})} for number, name in names.items()
        },
    }


def literal(text: str) -> str:
    """Every byte that is not plain is spelt in octal, which no following character can extend."""
    plain = set(range(32, 127)) - set(b'"\\?')
    lines = (
        "".join(chr(byte) if byte in plain else f"\\{byte:03o}" for byte in line)
        for line in text.encode().splitlines(keepends=True)
    )
    return "\n".join(f'"{line}"' for line in lines) + "sv"


def main(folder: Path) -> None:
    served = CONSOLE / "public"
    files = {
        path.relative_to(served).as_posix(): path.read_text(encoding="utf-8")
        for path in sorted(served.rglob("*"))
        if path.suffix in (".css", ".html", ".js", ".svg")
    }
    files["tables.json"] = json.dumps(tables(), separators=(",", ":"))
    rows = [f'{{"{name}",\n{literal(text)}}},' for name, text in files.items()]
    lines = ["// Generated from console/public: do not edit.", "constexpr File files[] = {", *rows]
    write_if_changed(folder / "src/spec/console_files.inc", "\n".join([*lines, "};", ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
