"""The limits on options and files, at the last value that is taken and the first that is not."""

import json
import re

import pytest
from support.installation import clean_environment

MIB = 1 << 20
QUEUE = "DEV.QUEUE.1"
ABSENT = ("-m", "ABSENT")
NOT_REACHED = "2058"


def printed(result):
    return result.stdout + result.stderr


# Each names a queue manager that is not there. To be told so is to have passed the option's check.
@pytest.mark.parametrize(
    ("command", "most", "words"),
    [
        ("put Q x --priority {}", 9, "--priority"),
        ("put Q --size {}", 100 * MIB, "limit of 104857600 bytes"),
        ("bench --requesters {}", 1000, "--requesters"),
        ("bench --requesters 256 --size {}", MIB, "256 MiB"),
    ],
)
def test_an_option(lasting_qm, command, most, words):
    taken, refused = (
        lasting_qm.run("quoin", *command.format(number).split(), *ABSENT, check=False)
        for number in (most, most + 1)
    )
    assert NOT_REACHED in taken.stderr
    assert refused.returncode == 2
    assert words in refused.stderr


def test_a_file_to_put(lasting_qm, tmp_path):
    with (tmp_path / "body").open("wb") as body:
        for size, words in [(100 * MIB, "2030"), (100 * MIB + 1, "limit of 104857600 bytes")]:
            body.truncate(size)
            command = ("quoin", "put", QUEUE, "--file", body.name)
            assert words in lasting_qm.run(*command, check=False).stderr


def test_a_message_in_a_dump(lasting_qm, tmp_path):
    dump = tmp_path / "dump"
    with dump.open("wb") as lines:
        lines.writelines([b"N\n", *[b"T " + b"x" * (MIB - 1) + b"\n"] * 100])
    assert "2030" in lasting_qm.run("quoin", "load", QUEUE, dump, check=False).stderr
    with dump.open("ab") as lines:
        lines.write(b"S x\n")
    refused = lasting_qm.run("quoin", "load", QUEUE, dump, check=False)
    assert "line 102" in refused.stderr and "104857600" in refused.stderr
    dump.unlink()


@pytest.mark.parametrize(("fourth", "first_batch"), [(4 * MIB, 4), (4 * MIB - 1, 5)])
def test_a_batch_of_a_move(lasting_qm, fourth, first_batch):
    lasting_qm.mqsc("DEFINE QLOCAL(FROM)\nDEFINE QLOCAL(TO)")
    for size, count in [(4 * MIB, 3), (fourth, 1), (1, 2)]:
        lasting_qm.quoin("put", "FROM", "--size", size, "--count", count)
    progress = lasting_qm.run("quoin", "move", "FROM", "TO", "--progress").stderr
    lasting_qm.mqsc("DELETE QLOCAL(FROM)\nDELETE QLOCAL(TO) PURGE")
    assert re.search(r"\d+", progress)[0] == str(first_batch), progress


def test_a_size_to_segment(lasting_qm):
    """test_limits_large.py puts the greatest."""
    command = ("quoin", "put", "Q", "--segment", "--size", 1024 * MIB + 1, *ABSENT)
    assert "from 0 to 1073741824" in lasting_qm.run(*command, check=False).stderr


def test_an_identifier_as_text(lasting_qm):
    lasting_qm.quoin("put", "DEV.QUEUE.2", "found", "--correlation-id", "x" * 24)
    assert lasting_qm.quoin("get", "DEV.QUEUE.2", "--correlation-id", "x" * 24) == "found\n"
    command = ("quoin", "put", "DEV.QUEUE.2", "x", "--correlation-id", "x" * 25)
    assert "24 bytes" in lasting_qm.run(*command, check=False).stderr


def test_the_name_of_a_table(lasting_qm, tmp_path):
    (tmp_path / "load.conf").write_text('input_qname = "DEV.QUEUE.3"\nsleep_time = 0\n')
    command = ("quoin", "db-load", "-c", tmp_path / "load.conf", "--database", tmp_path / "db")
    lasting_qm.run(*command, "--table", "t" * 63)
    refused = lasting_qm.run(*command, "--table", "t" * 64, check=False)
    assert "is not a table's name" in refused.stderr


def test_a_table_of_rules_for_dead_letters(lasting_qm):
    rules = "WAIT(NO)\nACTION(IGNORE)\n" + ("*" * 1023 + "\n") * 1023
    command = ("runmqdlq", "DEV.DEAD.LETTER.QUEUE", "QM1")
    lasting_qm.run(*command, input=rules.ljust(MIB, "*"))
    refused = lasting_qm.run(*command, input=rules.ljust(MIB + 1, "*"), check=False)
    assert refused.returncode != 0
    assert "limit of 1048576 bytes" in printed(refused)


def test_a_table_for_sizing(lasting_qm):
    table = "Non Persistent\nSize,Rate,% busy,CPU ms\n2kB,1000,90,2\n"
    command = ("quoin", "size", "--peak", 100, "--table", "-")
    lasting_qm.run(*command, input=table.ljust(MIB))
    assert "1 MB" in lasting_qm.run(*command, input=table.ljust(MIB + 1), check=False).stderr


@pytest.mark.parametrize(("taken", "refused"), [(256, 255), (10 * MIB, 10 * MIB + 1)])
def test_a_size_to_measure(lasting_qm, tmp_path, taken, refused):
    def complaint_at(size):
        """The folder is looked for after the options have been read."""
        command = ("quoin", "size", "measure", "--size", size, "--data", tmp_path / "absent")
        return lasting_qm.run(*command, check=False).stderr

    assert "absent" in complaint_at(taken)
    assert "from 256 B to 10 MB" in complaint_at(refused)


@pytest.fixture
def connect(lasting_qm, tmp_path):
    """Connects by a file that `variable` names. Gives what was printed if that fails."""

    def connect_by(variable, content):
        (tmp_path / "file").write_text(content)
        env = clean_environment() | {"HOME": str(tmp_path), "QUOIN_DATA": str(tmp_path / "none")}
        env |= {variable: str(tmp_path / "file"), "QUOIN_EXPLAIN": "1"}
        result = lasting_qm.run("amqsputc", QUEUE, "QM1", env=env, check=False)
        return printed(result) if result.returncode else None

    return connect_by


def channel_table(port, weight=0):
    connection = {"connection": [{"host": "127.0.0.1", "port": port}], "queueManager": "QM1"}
    channel = {"name": "DEV.APP.SVRCONN", "type": "clientConnection"}
    channel |= {"clientConnection": connection, "connectionManagement": {"clientWeight": weight}}
    return json.dumps({"channel": [channel]})


def test_the_files_of_a_client(lasting_qm, connect):
    server = lasting_qm.client_env()["MQSERVER"]
    for variable, content in [
        ("MQCCDTURL", channel_table(lasting_qm.port)),
        ("MQCLNTCF", f"CHANNELS:\n  ServerConnectionParms={server}\n"),
    ]:
        assert connect(variable, content.ljust(4 * MIB)) is None
        assert "limit of 4 MiB" in connect(variable, content.ljust(4 * MIB + 1))


def test_the_weight_of_a_channel(lasting_qm, connect):
    assert connect("MQCCDTURL", channel_table(lasting_qm.port, 99)) is None
    assert "from 0 to 99" in connect("MQCCDTURL", channel_table(lasting_qm.port, 100))
