"""Reading the tables in spec/, and writing what is generated from them."""

from pathlib import Path

SPEC = Path(__file__).resolve().parent.parent

Row = dict[str, str]


def read_table(name: str) -> list[Row]:
    """Return the rows of spec/NAME.tsv, keyed by its header row. Nothing is quoted."""
    path = SPEC / f"{name}.tsv"
    header, *lines = path.read_text(encoding="utf-8-sig").splitlines()
    columns = header.split("\t")
    rows = []
    for number, line in enumerate(lines, start=2):
        cells = line.split("\t")
        if len(cells) != len(columns):
            raise ValueError(f"{path}:{number}: {len(cells)} columns, expected {len(columns)}")
        rows.append(dict(zip(columns, cells, strict=True)))
    return rows


def group_by(rows: list[Row], column: str) -> dict[str, list[Row]]:
    """Group rows by one column, in the table's order."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[column], []).append(row)
    return groups


def write_if_changed(path: Path, text: str) -> None:
    """Write a file, but keep the timestamp of an equal one so that nothing recompiles."""
    if path.exists() and path.read_text(encoding="utf-8") == text:
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
