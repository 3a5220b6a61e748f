"""dspmqtrn and rsvmqtrn, on a store that has transactions in every lasting state."""

import re

import pytest
from support.stores import start_from_archive

NONE = "There are no matching prepared or heuristically completed transactions.\n"


@pytest.fixture
def qm(make_queue_manager):
    return start_from_archive(make_queue_manager, "format-2")


def listed(qm, *options):
    """The number of each transaction, by its gtrid."""
    shown = qm.run("dspmqtrn", "-m", "QM1", *options).stdout
    found = re.findall(r"(\d+,\d+).*?(?:gtrid |GTRID)\[(\w+)\]", shown, re.DOTALL)
    return {bytes.fromhex(name).decode(): number for number, name in found}


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("", "old new"),
        ("-e", "old new"),
        ("-h", "forced refused"),
        ("-e -h -i", "old forced refused new"),
        ("-a", "old forced refused new"),
    ],
)
def test_options_choose_what_is_listed(qm, options, names):
    assert list(listed(qm, *options.split())) == names.split()


def test_the_forms_of_a_listing(qm):
    assert qm.run("dspmqtrn", "-m", "QM1").stdout.startswith(
        f"AMQ7056: Transaction number {listed(qm)['old']} is in-doubt.\n"
        "    XID: formatID 131077, gtrid_length 3, bqual_length 1\n"
        "         gtrid [6F6C64]\n"
        "         bqual [01]\n"
    )
    full = qm.run("dspmqtrn", "-m", "QM1", "-q").stdout
    assert re.findall(r"TRANSTATE\((\w+)", full) == ["PREPARED", "HEURCOM", "HEURRB", "PREPARED"]
    assert sorted(re.findall(r"OBJECT\((\w+)", full)) == ["OUT", "OUT", "Q", "Q"]
    assert full.count("APPLTAG(test)\n   USERID(alice)") == 4


def test_decisions_are_logged_and_last_until_they_are_forgotten(qm):
    numbers = listed(qm, "-a")
    for option, name, outcome in (("-c", "old", "committed"), ("-b", "new", "backed out")):
        said = qm.run("rsvmqtrn", "-m", "QM1", option, numbers[name]).stdout
        assert said == f"The transaction has been {outcome}.\n"
        assert f"Heuristically {outcome} transaction {numbers[name]}" in qm.log()
    qm.kill()
    qm.start()
    assert listed(qm, "-h") == numbers
    for number in numbers.values():
        qm.run("rsvmqtrn", "-m", "QM1", "-f", number)
    qm.kill()
    qm.start()
    result = qm.run("dspmqtrn", "-m", "QM1", "-a", check=False)
    assert (result.returncode, result.stderr) == (102, NONE)


def test_refusals_have_ibms_codes_and_change_nothing(qm):
    numbers = listed(qm, "-a")
    for line, code, text in (
        ("dspmqtrn -m QM1 -i", 102, NONE),
        ("dspmqtrn -m QM2", 72, "does not exist"),
        ("dspmqtrn -x", 36, "-x"),
        ("rsvmqtrn -c {old}", 36, "-m"),
        ("rsvmqtrn -m QM1 -c", 36, "a transaction's number"),
        ("rsvmqtrn -m QM1 -c -b {old}", 36, "one of"),
        ("rsvmqtrn -m QM1 -c seven", 36, "such as 0,17"),
        ("rsvmqtrn -m QM1 -c 0,17", 85, "0,17 is not known"),
        ("rsvmqtrn -m QM1 -f {old}", 32, "has not been completed heuristically"),
        ("rsvmqtrn -m QM1 -b {forced}", 32, "resolved already"),
        ("rsvmqtrn -m QM1 -r 1 {old}", 34, "no other resource manager"),
        ("rsvmqtrn -m QM1 -a", 0, ""),
    ):
        result = qm.run(*line.format(**numbers).split(), check=False)
        assert result.returncode == code and text in result.stderr, line
    assert list(listed(qm)) == ["old", "new"]
    qm.stop()
    assert qm.run("dspmqtrn", "-m", "QM1", check=False).returncode == 40
