"""The limits that take gigabytes to reach. A machine without the memory skips them."""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from support.installation import SOURCE_ROOT, clean_environment
from support.work import Work

MIB = 1 << 20
GIB = 1 << 30
QUEUE = "DEV.QUEUE.1"
# One byte in CCSID 5348, and three in UTF-8.
EURO = "€".encode("cp1252")


@pytest.fixture(autouse=True)
def data_folder():
    """In memory, so that the disk stays quick for the tests that run beside these."""
    kibibytes = re.search(r"MemAvailable: *(\d+)", Path("/proc/meminfo").read_text())[1]
    if int(kibibytes) * 1024 < 8 * GIB or shutil.disk_usage("/dev/shm").free < 2 * GIB:
        pytest.skip("needs 8 GiB of free memory, of which /dev/shm may take 2")
    with tempfile.TemporaryDirectory(prefix="quoin-", dir="/dev/shm") as folder:
        yield Path(folder)


def put_text(qm, queue, text, ccsid):
    options = ("--segment", "--non-persistent", "--format", "MQSTR", "--ccsid", ccsid)
    with open(os.memfd_create("text"), "w+b") as file:
        file.write(text)
        file.seek(0)
        with qm.launch_quoin("put", queue, "-f", "-", *options, stdin=file) as putter:
            assert putter.wait() == 0


def put_text_that_grows_to(qm, queue, length):
    """Returns its length as it was put."""
    text = EURO * (length // 3) + b"x" * (length % 3)
    put_text(qm, queue, text, 5348)
    return len(text)


def get_converted(qm):
    """Gives the reason code and the length. The buffer is longer than any message."""
    program = qm.installation.compile(SOURCE_ROOT / "tests/support/get_converted.c")
    return tuple(map(int, qm.run(program, QUEUE, GIB + MIB).stdout.split()))


def test_a_segmented_message(qm):
    """test_limits_commands.py tries a byte more."""
    put_text(qm, QUEUE, b"x" * GIB, 1208)
    assert qm.depth(QUEUE) == 256
    assert get_converted(qm) == (0, GIB)


def test_a_conversion(qm):
    put_text_that_grows_to(qm, QUEUE, GIB)
    assert get_converted(qm) == (0, GIB)
    unconverted = put_text_that_grows_to(qm, QUEUE, GIB + 1)
    assert get_converted(qm) == (2120, unconverted)


def test_a_conversion_for_the_kit(qm, tmp_path):
    work = Work(qm, tmp_path)
    work.configure(message_size=GIB)
    worker = qm.installation.compile(SOURCE_ROOT / "tests/support/worker.cpp", library="quoin")

    def length_printed():
        ended = subprocess.run([worker, work.config], env=qm.local_env, capture_output=True)
        assert (ended.returncode, ended.stderr) == (0, b"")
        return len(ended.stdout) - len("\n")

    put_text_that_grows_to(qm, "WORK", 300 * MIB)
    assert length_printed() == 300 * MIB
    unconverted = put_text_that_grows_to(qm, "WORK", 300 * MIB + 1)
    assert length_printed() == unconverted


def test_the_memory_of_an_xpath(installation, data_folder):
    """Each call keeps a copy of a text of 32 MB while the next is evaluated."""
    (data_folder / "message").write_text(f"<a>{'x' * 32 * MIB}</a>")

    def outcome(copies):
        xpath = "starts-with(string(/a), " * copies + "1" + ")" * copies
        (data_folder / "flow.yaml").write_text(
            "from: {queue: IN}\nerrors: ERRORS\nsize_limit: 33MB\n"
            f"steps: [{{body: {{text: '${{xpath:{xpath}}}'}}}}, discard]"
        )
        files = (data_folder / "flow.yaml", data_folder / "message")
        return installation.run(
            "quoin", "flow", "test", *files, env=clean_environment(), check=False
        )

    taken, refused = outcome(30), outcome(33)
    assert taken.returncode == 0, taken.stdout[-300:] + taken.stderr
    assert "memory" in refused.stdout + refused.stderr
