"""Writes the manual's page of attributes. From spec/: python3 -m generate.reference ../docs"""

import sys
from pathlib import Path

from .tables import Row, read_table, write_if_changed

INTRODUCTION = """\
# Attributes

Every attribute that [MQSC](mqsc.md) can set, and what it does in Quoin. All are checked, stored,
displayed and dumped. This page is generated from [spec/attributes.tsv](../spec/attributes.tsv) by
`spec/generate/reference.py`.

| Effect | Meaning |
| --- | --- |
| acts | It does what it does in IBM MQ, but for the [known differences](compatibility.md) |
| informs | It is for people and applications to read, as in IBM MQ |
| stored | None. It tunes IBM's internals, or its accounting and statistics |
| dormant | None. It belongs to a [feature that Quoin lacks](compatibility.md#what-is-missing) |
| refuses | It promises protection that Quoin lacks, so once it is set the object cannot be used |
"""

SECTIONS = {
    "Queue manager": {"queue_manager"},
    "Queues": {"queue"},
    "Channels": {"channel", "client_channel"},
    "Topics and subscriptions": {"topic", "subscription"},
    "Processes and namelists": {"process", "namelist"},
    "Listeners and services": {"listener", "service"},
    "Authentication information": {"authentication"},
    "Channel authentication records": {"channel_rule"},
    "Policies and multicast": {"policy", "communication"},
}


def values_of(row: Row) -> str:
    words = [f"`{pair.partition('=')[0]}`" for pair in row["words"].split()]
    if row["type"] == "integer":
        words.insert(0, row["limit"].replace("..", " to ") or "a number")
    elif row["type"] == "hex":
        words = [f"{row['limit']} hexadecimal digits"]
    elif not words:
        words = [f"{row['limit']} bytes"]
    return ("a list of " if row["type"].endswith("-list") else "") + ", ".join(words)


def section(title: str, kinds: set[str], rows: list[Row]) -> list[str]:
    lines = ["", f"## {title}", "", "| Attribute | Of | Values | Default | Effect |"]
    lines.append("| --- | --- | --- | --- | --- |")
    for row in sorted(rows, key=lambda row: row["keyword"]):
        owners = [kind for kind in row["kinds"].split() if kind in kinds]
        if owners and row["access"] == "settable":
            default = f"`{row['default']}`" if row["default"].strip("0") else row["default"][:1]
            cells = (
                f"`{row['keyword']}`",
                " ".join(owners),
                values_of(row),
                default,
                row["effect"],
            )
            lines.append(f"| {' | '.join(cells)} |")
    return lines


def main(folder: Path) -> None:
    lines = INTRODUCTION.splitlines()
    for title, families in SECTIONS.items():
        kinds = {row["kind"] for row in read_table("kinds") if row["family"] in families}
        lines += section(title, kinds, read_table("attributes"))
    write_if_changed(folder / "attributes.md", "\n".join([*lines, ""]))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
