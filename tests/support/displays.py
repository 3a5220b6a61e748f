"""Reads what runmqsc prints."""

import re

from support.queue_manager import QueueManager

_ITEM = re.compile(r"([A-Z]+)(?:\((.*)\))?")


def records(qm: QueueManager, command: str) -> list[dict[str, str]]:
    """Each object that a display shows, by keyword and in order. None if the display fails."""
    found: list[dict[str, str]] = []
    response = qm.mqsc(command, check=False).partition(f": {command}\n")[2]
    assert not response.startswith(("AMQ8405", "AMQ8569")), response
    for line in response.splitlines():
        if not line.startswith("   "):
            found.append({})
            continue
        for item in re.split(r"\s{2,}", line.strip()):
            if parts := _ITEM.fullmatch(item):
                found[-1][parts[1]] = (parts[2] or "").strip()
    return [record for record in found if record]


def message_ids(qm: QueueManager, *commands: str) -> list[str]:
    """The id with which each command is answered, such as AMQ8018I."""
    shown = qm.mqsc("\n".join(commands), check=False)
    return re.findall(r"^ +\d+ : .*\n(AMQ\d{4}[A-Z])", shown, re.MULTILINE)


def has(record: dict[str, str], **wanted: str | None) -> None:
    """Fails unless the record shows these values. None stands for a keyword that it lacks."""
    assert {keyword: record.get(keyword) for keyword in wanted} == wanted


def answers(qm: QueueManager, expected: dict[str, str]) -> None:
    """Fails unless each command is answered with its message id."""
    assert list(zip(expected, message_ids(qm, *expected), strict=True)) == list(expected.items())
