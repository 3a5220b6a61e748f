"""Runs the commands at the top of each example flow. test_flow_web.py has the other three."""

import re
import shlex
import shutil
import subprocess

import pytest
from support.databases import Sqlite
from support.flows import EXAMPLES
from support.waiting import PATIENCE_SECONDS

ORDER = '{"id": 17, "item": "hinge", "quantity": 4}'
WEB = {"http", "soap", "call"}

# What each command that shows a message must show. `quoin flow test` must show the first too.
SHOWN = {
    "queue": [ORDER],
    "topic": ["Only 2.50 for a hinge"],
    "jms": ["jms_text", "status of hinge: shipped"],
    "routing": ["<total>12500.00</total>", '"region": "UK"'],
    "xslt": [
        '<invoice order="17" currency="CHF"><to>Hinges &amp; Bolts</to>'
        '<line item="hinge">10.00</line><line item="bolt">12.00</line></invoice>'
    ],
    "mapping": [
        '{"reference":"order-17","town":"Basel","gift":false,'
        '"lines":[{"sku":"hinge","count":4},{"sku":"bolt","count":100}]}'
    ],
    "translation": [
        '{"@id":17,"item":["hinge"],"total":10.00,"paid":true}',
        '<status order="17"><parcel>A1</parcel><parcel>A2</parcel></status>',
    ],
    "aggregation": ["<quote complete='true'>570</quote>"],
    "request-reply": ['{"account":"40-1234","balance":1250.75}'],
    "logging": ["Order 17 is for 4 of hinge"],
}


def commands_in(file):
    text = file.read_text().replace("\\\n#", "")
    return [shlex.split(line) for line in re.findall(r"^#   quoin (.*)", text, re.MULTILINE)]


def output_of(qm, command, folder):
    with qm.launch_quoin(*command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        output, _ = process.communicate(timeout=PATIENCE_SECONDS)
    assert process.returncode == 0, (command, output)
    return output


def test_every_example_is_listed_and_tested():
    folders = {path.parent.name for path in EXAMPLES.glob("*/flow.yaml")}
    listed = re.findall(r"^\| \[(.*?)\]", (EXAMPLES / "README.md").read_text(), re.MULTILINE)
    assert folders == set(listed) == set(SHOWN) | WEB


@pytest.mark.parametrize("name", SHOWN)
def test_an_example_does_what_it_says(flows, name):
    folder = shutil.copytree(
        EXAMPLES / name, flows.folder / name, ignore=shutil.ignore_patterns("*.log", "*.db*")
    )
    trial, *commands = commands_in(folder / "flow.yaml")
    files = sorted(folder.iterdir())
    assert SHOWN[name][0] in output_of(flows.qm, trial, folder)
    assert sorted(folder.iterdir()) == files

    runner = flows.run(folder / "flow.yaml")
    outputs = [(command[0], output_of(flows.qm, command, folder)) for command in commands]
    shown = [output for verb, output in outputs if verb in ("get", "subscribe")]
    for output, expected in zip(shown, SHOWN[name], strict=True):
        assert expected in output
    runner.stop()
    assert not any(flows.qm.depth(queue) for queue in flows.queues if queue.endswith("ERRORS"))
    if name == "logging":
        assert (folder / "orders.log").read_text().endswith(" Order 17 came\n")
        rows = Sqlite(folder / "orders.db").query("SELECT CAST(body AS TEXT) FROM orders")
        assert rows == [(ORDER + "\n",)]
