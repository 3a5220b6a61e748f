"""quoin reason, and the table of notes behind it."""

import re

import pytest
from support.installation import SOURCE_ROOT, clean_environment


@pytest.fixture
def reason(installation):
    return lambda code: installation.run(
        "quoin", "reason", code, env=clean_environment(), check=False
    )


@pytest.mark.parametrize(
    "spelling",
    ["2033", "0x7f1", "000007F1", "X'7F1'", "RC2033", "mqrc_no_msg_available", "No msg available"],
)
def test_a_code_is_known_by_any_spelling(reason, spelling):
    result = reason(spelling)
    assert result.returncode == 0
    assert result.stdout.startswith("2033 (0x07F1) MQRC_NO_MSG_AVAILABLE\n  No message matched")
    assert "MQGMO_WAIT" in result.stdout


def test_a_code_without_notes_still_has_its_name(reason):
    assert reason("3008").stdout.startswith("3008 (0x0BC0) MQRCCF_COMMAND_FAILED\n")


def test_part_of_a_name_lists_the_codes(reason):
    assert {"2016", "2051"} <= {line.split()[0] for line in reason("inhibited").stdout.splitlines()}


@pytest.mark.parametrize("code", ["1", "", "4294969329", "nonsense"])
def test_an_unknown_code_is_an_error(reason, code):
    result = reason(code)
    assert (result.returncode, result.stdout) == (1, "")
    assert f"'{code}'" in result.stderr


def test_every_code_that_the_source_uses_has_notes():
    source = "".join(path.read_text() for path in (SOURCE_ROOT / "src").rglob("*.[ch]pp"))
    used = {name.upper() for name in re.findall(r"\b(?:Reason::|MQRC_)(\w+)", source)}
    table = (SOURCE_ROOT / "spec/reason-advice.tsv").read_text()
    used.discard("STR")  # The function that names a code.
    assert len(used) > 50
    assert used - set(re.findall(r"^MQRC_(\w+)\t", table, re.MULTILINE)) == set()
