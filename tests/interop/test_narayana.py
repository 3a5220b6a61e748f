"""Narayana coordinates Quoin, through IBM's client, and PostgreSQL. The program is in narayana/."""

import subprocess
from pathlib import Path

import pytest
from support.databases import running_postgres
from support.installation import clean_environment
from support.java import QUICK_START, compile_java, jars_of

PROGRAM = Path(__file__).parent / "narayana"
ORDERS, SHIPPED = "DEV.QUEUE.1", "DEV.QUEUE.2"


@pytest.fixture(scope="module")
def class_path(installation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("narayana")
    jars = jars_of(PROGRAM / "pom.xml", {}, (installation.build or folder) / "jars")
    return f"{PROGRAM}:" + compile_java(PROGRAM.glob("*.java"), jars, folder / "classes", None)


@pytest.fixture(scope="module")
def server():
    with running_postgres(for_xa=True) as running:
        yield running


@pytest.fixture
def database(server):
    # Deferred, a duplicate is found only when the database is asked to prepare.
    server.query("CREATE TABLE shipments (name text UNIQUE DEFERRABLE INITIALLY DEFERRED)")
    yield server
    for (name,) in server.query("SELECT gid FROM pg_prepared_xacts"):
        server.query(f"ROLLBACK PREPARED '{name}'")
    server.query("DROP TABLE shipments")


@pytest.fixture
def shipping(class_path, qm, database, tmp_path):
    """Runs the program. Narayana keeps its log where it runs."""

    def run(*commands, power_cut=None):
        environment = clean_environment() | {
            "MQ_CONNECTION": f"127.0.0.1({qm.port})",
            "DATABASE_URL": database.jdbc_url,
            "DATABASE_USER": "loader",
            "DATABASE_PASSWORD": database.password,
        }
        result = subprocess.run(
            ["java", *QUICK_START, "-cp", class_path, "Shipping", *commands],
            cwd=tmp_path,
            env=environment | ({"POWER_CUT": power_cut} if power_cut else {}),
            capture_output=True,
            text=True,
            check=False,
        )
        print(result.stderr)
        assert result.returncode == (9 if power_cut else 0), result.stdout + result.stderr
        return result.stdout.splitlines()

    return run


def place(qm, *orders):
    qm.quoin("put", ORDERS, *orders, "--persistent")


def visible(qm, database):
    """The orders that wait, those that are announced, and those that are recorded."""
    on_queues = [
        qm.run("quoin", "browse", queue, check=False).stdout for queue in (ORDERS, SHIPPED)
    ]
    recorded = [name for (name,) in database.query("SELECT name FROM shipments ORDER BY name")]
    return [*map(str.splitlines, on_queues), recorded]


def in_doubt(qm, database):
    listed = qm.run("dspmqtrn", "-m", qm.name, check=False).stdout
    return listed.count("is in-doubt"), len(database.query("SELECT gid FROM pg_prepared_xacts"))


def test_both_commit_or_neither(qm, database, shipping):
    place(qm, "anvil", "bell", "anvil")
    assert shipping("ship", "ship", "ship") == [
        "shipped anvil",
        "shipped bell",
        "rolled back anvil",
    ]
    assert visible(qm, database) == [["anvil"], ["anvil", "bell"], ["anvil", "bell"]]
    assert in_doubt(qm, database) == (0, 0)
    assert "refused" not in qm.log() and "XAER" not in qm.log()


@pytest.mark.parametrize(
    ("moment", "doubts", "meanwhile", "afterwards"),
    [
        ("before the decision", (1, 1), [[], [], []], [["anvil"], [], []]),
        ("before either commits", (1, 1), [[], [], []], [[], ["anvil"], ["anvil"]]),
        ("between the commits", (0, 1), [[], ["anvil"], []], [[], ["anvil"], ["anvil"]]),
    ],
    ids=["undecided", "decided", "half-committed"],
)
def test_recovery_finishes_what_a_crash_left(
    qm, database, shipping, moment, doubts, meanwhile, afterwards
):
    place(qm, "anvil")
    shipping("ship", power_cut=moment)
    qm.kill()
    qm.start()
    assert in_doubt(qm, database) == doubts
    assert visible(qm, database) == meanwhile

    shipping("recover")
    assert in_doubt(qm, database) == (0, 0)
    assert visible(qm, database) == afterwards
