"""`quoin db-load`, into SQLite and through ODBC into PostgreSQL."""

import contextlib
import os
import random
import re
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import pytest
from support.databases import Sqlite, running_postgres
from support.monitor import running_monitor
from support.waiting import PATIENCE_SECONDS, wait_until
from support.work import Work

SEEN_AGAIN = "is in the table already"


@pytest.fixture(scope="module")
def postgres_server():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server):
    postgres_server.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    return postgres_server


@pytest.fixture
def data_folder():
    """In memory where there is room, since a kill loses nothing that a sync would have saved."""
    memory = Path("/dev/shm")
    has_room = memory.is_dir() and shutil.disk_usage(memory).free > 2**30
    with tempfile.TemporaryDirectory(prefix="quoin-", dir=memory if has_room else None) as folder:
        yield Path(folder)


@pytest.fixture
def sqlite(tmp_path):
    """On disk: its sync is what leaves a kill the time to fall between the two commits."""
    return Sqlite(tmp_path / "orders.db")


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def work(qm, tmp_path):
    return Work(qm, tmp_path)


def load(work, database, *options, code=0, **entries):
    work.configure(**{"database_login": database.login} | entries)
    command = ("quoin", "db-load", "--config", work.config, *database.options, *options)
    result = work.qm.run(*command, check=False)
    assert result.returncode == code, result.stderr
    return result


def bodies(database, table="messages"):
    return Counter(row[0] for row in database.query(f"SELECT {database.body_as_text} FROM {table}"))


def test_a_row_has_the_messages_fields_and_twins_both_land(work, database):
    work.put(["'); DROP TABLE messages; --"] * 2)
    assert load(work, database).stderr == ""
    row = ("11" * 24, "00" * 24, "2030-01-02T03:04:05.06Z", "MQSTR", "'); DROP TABLE messages; --")
    columns = f"msg_id, correl_id, put_time, msg_format, {database.body_as_text}"
    assert database.query(f"SELECT {columns} FROM messages") == [row, row]


def test_any_bytes_land_as_they_are(qm, work, database, tmp_path):
    contents = [b"", bytes(range(256)), random.Random(1).randbytes(1_000_000)]
    for content in contents:
        (tmp_path / "body").write_bytes(content)
        qm.run("quoin", "put", "-m", "QM1", "--file", tmp_path / "body", "WORK")
    load(work, database)
    rows = database.query(
        f"SELECT 'x' || {database.body_as_hex} FROM messages ORDER BY message_key"
    )
    assert sorted(rows) == sorted((f"x{content.hex()}",) for content in contents)


def test_a_loaded_message_is_passed_on_and_acknowledged_with_its_key(work, database):
    work.put(["a"])
    work.put(["b"], reply_queue="GONE")
    result = load(work, database, output_qname="OUT", reply_qname="REPLIES")
    assert "No reply is sent" in result.stderr
    assert work.take("OUT") == ["a", "b"]
    keys = database.query(f"SELECT message_key FROM messages WHERE {database.body_as_text} = 'a'")
    assert [tuple(work.take("REPLIES"))] == keys


def test_a_row_that_the_database_rejects_is_set_aside(work, database):
    database.query(
        'CREATE TABLE "Order" (message_key TEXT PRIMARY KEY, msg_id TEXT, correl_id TEXT, '
        f"put_time TEXT, msg_format TEXT, body {database.binary_type} CHECK (length(body) < 4))"
    )
    work.put(["one", "three", "two"])
    result = load(work, database, "--table", "Order", output_qname="OUT")
    assert "check constraint" in result.stderr.lower()
    assert bodies(database, '"Order"') == Counter(["one", "two"])
    assert (work.take("OUT"), work.take("ERRORS")) == (["one", "two"], ["three"])


def test_a_row_that_fails_in_a_trigger_is_set_aside(work, sqlite):
    load(work, sqlite)
    sqlite.query(
        "CREATE TRIGGER parse AFTER INSERT ON messages "
        "BEGIN SELECT json(CAST(new.body AS TEXT)); END"
    )
    work.put(["[1", "[2]"])
    assert "malformed JSON" in load(work, sqlite).stderr
    assert (bodies(sqlite), work.take("ERRORS")) == (Counter(["[2]"]), ["[1"])


def test_a_table_that_breaks_during_a_run_sets_nothing_aside(qm, work, database):
    load(work, database)
    qm.mqsc("ALTER QLOCAL(WORK) BOTHRESH(1)")
    work.configure(sleep_time=3600, database_login=database.login)
    work.put(["a"])
    loader = qm.launch_quoin("db-load", "-c", work.config, *database.options)
    wait_until(lambda: bodies(database), "the first row")
    database.query("ALTER TABLE messages RENAME COLUMN msg_format TO other")
    work.put(["b"])
    assert loader.wait(PATIENCE_SECONDS) == 1
    database.query("ALTER TABLE messages RENAME COLUMN other TO msg_format")
    load(work, database)
    assert (bodies(database), qm.depth("ERRORS")) == (Counter("ab"), 0)


def test_a_log_that_cannot_be_written_sets_nothing_aside(qm, work, sqlite):
    work.put(["a"], reply_queue="GONE")
    with Path("/dev/full").open("wb") as full:
        loader = qm.launch_quoin("db-load", "-c", work.config, *sqlite.options, stderr=full)
    assert loader.wait(PATIENCE_SECONDS) == 0
    assert (bodies(sqlite), qm.depth("ERRORS")) == (Counter("a"), 0)


def test_a_table_without_the_columns_takes_no_message(qm, work, database):
    database.query("CREATE TABLE messages (other TEXT)")
    work.put(["a"])
    assert "message_key" in load(work, database, code=1).stderr
    assert (qm.depth("WORK"), qm.depth("ERRORS"), work.has_trigger()) == (1, 0, True)


def test_loaders_that_start_together_share_the_work(qm, work, database):
    orders = [str(number // 2) for number in range(200)]
    work.put(orders)
    work.configure(database_login=database.login)
    loaders = [qm.launch_quoin("db-load", "-c", work.config, *database.options) for _ in range(3)]
    assert [loader.wait(PATIENCE_SECONDS) for loader in loaders] == [0, 0, 0]
    assert bodies(database) == Counter(orders)


def test_a_table_may_lie_in_a_schema(work, postgres):
    work.put(["a"])
    load(work, postgres, "--table", "public.select")
    assert bodies(postgres, 'public."select"') == Counter("a")


@pytest.mark.parametrize("name", ['a"; DROP TABLE b; --', "", "a.b.c", "a b", "x" * 64])
def test_an_odd_table_name_is_refused(work, sqlite, name):
    assert "is not a table's name" in load(work, sqlite, "--table", name, code=2).stderr
    assert not sqlite.file.exists()


def test_a_temporary_table_is_refused(qm, work, database):
    work.put(["a"])
    table = "Temp.orders" if isinstance(database, Sqlite) else "pg_temp.orders"
    assert "would be lost" in load(work, database, "--table", table, code=2).stderr
    assert qm.depth("WORK") == 1


def test_a_wrong_password_fails_and_is_not_logged(qm, work, postgres):
    work.put(["a"])
    result = load(work, postgres, code=1, database_login="loader/hunter2")
    assert "password authentication failed" in work.error_file.read_text()
    assert "hunter2" not in result.stderr + work.error_file.read_text()
    assert qm.depth("WORK") == 1


@pytest.mark.parametrize("ending", ["stop", "kill"])
def test_a_message_is_known_again_after_the_queue_manager_ends(qm, work, sqlite, ending):
    # The loader is held up inside its insert, and its second commit finds the queue manager gone.
    load(work, sqlite)
    qm.mqsc("ALTER QLOCAL(WORK) BOTHRESH(1)")  # Being loaded already, it is still not poison.
    work.put(["twin"] * 2)
    with sqlite.locked():
        loader = qm.launch_quoin("db-load", "-c", work.config, *sqlite.options)
        wait_until(lambda: qm.depth("WORK") == 1, "the first get")
        getattr(qm, ending)()
    assert loader.wait(PATIENCE_SECONDS) in (0, 1)
    assert bodies(sqlite) == Counter(["twin"])
    qm.start()
    assert qm.depth("WORK") == 2
    assert load(work, sqlite).stderr.count(SEEN_AGAIN) == 1
    assert (bodies(sqlite), qm.depth("ERRORS")) == (Counter(["twin"] * 2), 0)


def test_a_queue_manager_that_is_made_again_repeats_no_key(make_queue_manager, sqlite, tmp_path):
    for name in ("first", "second"):
        qm = make_queue_manager(data=tmp_path / name)
        work = Work(qm, tmp_path)
        work.put(["twin"])
        load(work, sqlite)
    assert bodies(sqlite) == Counter(["twin"] * 2)


def test_no_serial_is_given_again_after_the_queue_has_emptied(qm, work, sqlite):
    for end in (qm.stop, qm.kill, qm.stop):
        work.put(["twin"])
        load(work, sqlite)
        end()
        qm.start()
    assert bodies(sqlite) == Counter(["twin"] * 3)


def test_a_token_that_a_restored_backup_repeats_hides_no_message(qm, work, sqlite, data_folder):
    qm.stop()
    backup = shutil.copytree(qm.folder, data_folder / "backup")
    for body in "ab":
        shutil.rmtree(qm.folder)
        shutil.copytree(backup, qm.folder)
        qm.start()
        work.put([body])
        load(work, sqlite)
        qm.stop()
    assert bodies(sqlite) == Counter("ab")
    assert len(sqlite.query("SELECT DISTINCT substr(message_key, 1, 32) FROM messages")) == 1


def test_the_server_needs_no_library_of_a_database(installation):
    needed = subprocess.check_output(["ldd", installation.program("quoin")], text=True)
    assert "libc.so" in needed
    assert not re.search("sqlite|odbc", needed)


class Loaders:
    """Those that the trigger monitor starts. Each leaves its process id in a file."""

    def __init__(self, qm, database, folder):
        self._ids = folder / "ids"
        self._ids.touch()
        self._killed = 0
        options = " ".join(f"'{option}'" for option in database.options)
        quoin = qm.installation.program("quoin")
        (folder / "load").write_text(
            f'echo $$ >>ids\nexec {quoin} db-load --config app.conf {options} "$1"\n'
        )
        qm.mqsc("DEFINE PROCESS(P) APPLICID('exec sh load')")

    @contextlib.contextmanager
    def next(self):
        """Waits for it to be started, and gives a function that kills it and awaits its end."""
        started = wait_until(lambda: self._ids.read_text().split()[self._killed :], "a loader")
        self._killed += 1
        process = os.pidfd_open(int(started[0]))

        def kill():
            signal.pidfd_send_signal(process, signal.SIGKILL)
            assert select.select([process], [], [], PATIENCE_SECONDS)[0]

        try:
            yield kill
        finally:
            os.close(process)


def test_ten_thousand_messages_land_exactly_once_through_random_kills(qm, work, database, tmp_path):
    seed = int(os.environ.get("QUOIN_LOADER_SEED", "1"))
    chance = random.Random(seed)
    # All share a descriptor, and half lie beside up to four twins that are identical in every byte.
    orders = [
        f"order {number}" if number % 10 < 5 else f"twin {number // 10}" for number in range(10_000)
    ]
    load(work, database)
    work.configure(input_qname=None, sleep_time=3600, database_login=database.login)
    qm.mqsc("ALTER QLOCAL(WORK) MAXDEPTH(10000)")
    loaders = Loaders(qm, database, tmp_path)
    kills = between_commits = 0

    with running_monitor(qm, tmp_path) as monitor:
        work.put(orders)
        left = len(orders)
        while left:
            # The paused monitor starts no other loader until we have seen what this one left.
            with loaders.next() as kill, monitor.paused():
                if kills % 10 != 1:  # Otherwise it dies at once, often before it has connected.
                    goal = max(left - chance.randint(1, 500), 0)
                    wait_until(lambda goal=goal: qm.depth("WORK") <= goal, "some progress")
                    time.sleep(chance.uniform(0, 0.002))
                kill()
                wait_until(lambda: work.readers() == 0, "the loader's connection to end")
                left = qm.depth("WORK")
                rows = int(database.query("SELECT count(*) FROM messages")[0][0])
            # One too many is a message that is in the table, and on the queue too.
            assert rows + left - len(orders) in (0, 1)
            between_commits += rows + left - len(orders)
            kills += 1
        seen_again = monitor.log_file.read_text().count(SEEN_AGAIN)

    print(f"Seed {seed}: {kills} kills, {between_commits} between the commits")
    assert bodies(database) == Counter(orders)
    assert (qm.depth("ERRORS"), work.has_trigger()) == (0, True)
    assert between_commits > 0
    assert seen_again > 0
