"""Writes the table behind `quoin reason`: every code, with any notes in reason-advice.tsv."""

import json
import sys
from pathlib import Path

from .tables import read_table, write_if_changed


def main(folder: Path) -> None:
    codes = {
        row["name"]: int(row["value"])
        for row in read_table("constants")
        if row["name"].startswith(("MQRC_", "MQRCCF_"))
    }
    usual = {row["name"] for row in read_table("constant-names")}
    notes = {
        codes[row["name"]]: (row["meaning"], "" if row["cure"] == "-" else row["cure"])
        for row in read_table("reason-advice")
    }
    lines = ["// Generated from spec/reason-advice.tsv: do not edit.", "constexpr Code codes[] = {"]
    # Where names share a number, the usual one comes first. All of them get its notes.
    for name in sorted(codes, key=lambda name: (codes[name], name not in usual)):
        texts = ", ".join(map(json.dumps, (name, *notes.get(codes[name], ("", "")))))
        lines.append(f"    {{{codes[name]}, {texts}}},")
    write_if_changed(folder / "src/spec/reason_advice.inc", "\n".join([*lines, "};", ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
