"""Channel definition tables, mqclient.ini and lists of addresses, as amqsputc meets them."""

import json
import socket
import subprocess

import pytest
from support.databases import Sqlite
from support.installation import SOURCE_ROOT
from support.saving import WAYS
from support.tls import CHANNEL as SECURE
from support.tls import Site, cast_in
from support.waiting import PATIENCE_SECONDS, wait_until
from support.work import Work

CHANNEL = "DEV.APP.SVRCONN"
QUEUE = "DEV.QUEUE.1"


def channel(*ports, name=CHANNEL, manager="QM1", **more):
    addresses = [{"host": "127.0.0.1", "port": port} for port in ports]
    return {
        "name": name,
        "type": "clientConnection",
        "clientConnection": {"connection": addresses, "queueManager": manager},
        **more,
    }


def table(*channels):
    return json.dumps({"channel": channels}, indent=2, ensure_ascii=False)


@pytest.fixture
def write(tmp_path):
    def write_file(content, name="ccdt.json"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write_file


@pytest.fixture
def put(installation, tmp_path):
    """Puts a message as a client. Returns all that was printed if that fails, and else None."""

    def put_message(manager="QM1", **variables):
        env = {"QUOIN_DATA": str(tmp_path / "nothing-here"), "HOME": str(tmp_path)}
        env |= {name: str(value) for name, value in variables.items()}
        result = installation.run(
            "amqsputc", QUEUE, manager, env=env | {"QUOIN_EXPLAIN": "1"}, input="hi\n", check=False
        )
        return result.stdout + result.stderr if result.returncode else None

    return put_message


@pytest.fixture
def closed_port():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield bound.getsockname()[1]


def test_a_table_is_found_by_path_url_or_folder(qm, put, write):
    path = write(table(channel(qm.port)), "my table.json")
    write(path.read_text(), "AMQCLCHL.TAB")
    for variables in (
        {"MQCCDTURL": path},
        {"MQCCDTURL": path.as_uri()},
        {"MQCCDTURL": f"FILE://localhost{path}"},
        {"MQCHLLIB": path.parent, "MQCHLTAB": path.name},
        {"MQCHLLIB": path.parent.as_uri()},
    ):
        assert put(**variables) is None, variables
    assert qm.depth(QUEUE) == 5


def test_each_source_of_channels_hides_those_after_it(qm, put, write, tmp_path):
    def table_of(name):
        return write(table(channel(qm.port, name=name)), f"{name}.json")

    where = f"/TCP/127.0.0.1({qm.port})"
    sources = {
        "FIRST": ({"MQSERVER": "FIRST" + where}, ""),
        "SECOND": ({}, f"ServerConnectionParms=SECOND{where}\n"),
        "THIRD": ({"MQCCDTURL": table_of("THIRD")}, ""),
        "FOURTH": ({"MQCHLLIB": tmp_path, "MQCHLTAB": table_of("FOURTH").name}, ""),
        "FIFTH": (
            {},
            f"ChannelDefinitionDirectory={tmp_path}\n"
            f"ChannelDefinitionFile={table_of('FIFTH').name}\n",
        ),
    }
    for expected in list(sources):
        write("CHANNELS:\n" + "".join(lines for _, lines in sources.values()), "mqclient.ini")
        printed = put(**{k: v for variables, _ in sources.values() for k, v in variables.items()})
        assert "2540" in printed and expected in printed
        del sources[expected]


def test_the_name_chooses_a_queue_manager_or_a_group(make_queue_manager, put, write, closed_port):
    one, two = make_queue_manager(), make_queue_manager(name="QM2")
    path = write(
        table(
            channel(one.port, two.port, manager="QM2"),
            channel(one.port, manager="SHOP"),
            channel(closed_port, manager="SHOP", name="A.FIRST"),
            channel(two.port, manager=""),
        )
    )
    for name, depths in [("QM2", (0, 1)), ("*SHOP", (1, 1)), ("", (1, 2)), ("*", (1, 3))]:
        assert put(name, MQCCDTURL=path) is None
        assert (one.depth(QUEUE), two.depth(QUEUE)) == depths, name
    assert "2058" in put("SHOP", MQCCDTURL=path)
    assert """has a host and the "queueManager" 'QM3'""" in put("*QM3", MQCCDTURL=path)


@pytest.mark.parametrize("affinity", ["none", "preferred"])
def test_weights_spread_a_group_unless_it_has_affinity(make_queue_manager, put, write, affinity):
    managers = [make_queue_manager(name=name) for name in ("QM1", "QM2")]
    management = {"clientWeight": 50, "affinity": affinity}
    group = [channel(qm.port, manager="ALL", connectionManagement=management) for qm in managers]
    path = write(table(*group))
    for _ in range(30):
        assert put("*ALL", MQCCDTURL=path) is None
    assert (min(qm.depth(QUEUE) for qm in managers) == 0) == (affinity == "preferred")


def test_files_are_read_as_people_save_them(qm, put, write):
    text = table(channel(qm.port, general={"description": "Zürich"})) + "\n"
    settings = (
        f"# Zürich\nChannels:\n\tServerConnectionParms = {CHANNEL}/tcp/127.0.0.1({qm.port})\n"
    )
    forms = [
        *WAYS.values(),
        lambda text: text.encode("cp1252"),
        lambda text: text.replace("Connection", "CONNECTION").strip().encode(),
    ]
    for form in forms:
        assert put(MQCCDTURL=write(form(text))) is None
        assert put(MQCLNTCF=write(form(settings), "client.ini")) is None
    assert put(MQCCDTURL=write(table(channel(str(qm.port))))) is None


BAD_TABLES = {
    "binary": (b"AMQR\0\0\x07\xb8" + bytes(100), "binary table"),
    "empty": ("", "line 1: this is not valid JSON"),
    "comma": ('{"channel": [\n{"name": "A",\n}]}', "line 3: this is not valid JSON"),
    "other": ('{"channels": []}', 'line 1: the table has no "channel" list'),
    "port": (table(channel(65536)), """line 10: "port" is '65536', and must be a whole number"""),
    "name": (table(channel(1, name="N" * 21)), "which has over 20 characters"),
    "word": (
        table(channel(1, connectionManagement={"affinity": "yes"})),
        """line 16: "affinity" is 'yes', and must be one of preferred, none""",
    ),
    "twice": ('{"channel": [],\n"Channel": []}', 'line 2: "Channel" is given twice'),
    "deep": ("[" * 100_000, "nested over 32 deep"),
    "long": (" " * (4 * 1024 * 1024 + 1), "over the limit of 4 MiB"),
}


@pytest.mark.parametrize("case", BAD_TABLES)
def test_a_bad_table_is_refused_with_cause_and_place(put, write, case):
    content, cause = BAD_TABLES[case]
    path = write(content)
    printed = put(MQCCDTURL=path)
    assert f"reason 2600: {path} (from MQCCDTURL): " in printed
    assert cause in printed


def test_other_faults_of_configuration_name_their_cause(put, write, tmp_path, closed_port):
    assert "No such file" in put(MQCCDTURL=tmp_path / "absent")
    printed = put(MQCCDTURL=f"http://user:secret@127.0.0.1:{closed_port}/ccdt.json")
    assert "not fetched by 'http'" in printed and "secret" not in printed
    guarded = table(channel(closed_port, exits={"security": {"name": "guard(check)"}}))
    assert "reason 2406" in put(MQCCDTURL=write(guarded))
    settings = write("CHANNELS:\n  DefRecon=MAYBE\n", "client.ini")
    assert f"2539: {settings}: line 2: DefRecon: 'MAYBE' is not" in put(MQCLNTCF=settings)


def test_an_address_that_is_silent_is_given_up_for_the_next(qm, put, write, closed_port):
    write("TCP:\n  Connect_Timeout=3\n", "mqclient.ini")
    with socket.create_server(("127.0.0.1", 0)) as silent:
        first = f"{CHANNEL}/TCP/127.0.0.1({silent.getsockname()[1]}),127.0.0.1({closed_port})"
        assert put(MQSERVER=f"{first}, 127.0.0.1({qm.port})") is None
        write("TCP:\n  Connect_Timeout=1\n", "mqclient.ini")
        printed = put(MQSERVER=first)
    assert "has stopped answering; " in printed and "Connection refused" in printed


@pytest.fixture
def reconnecting_env(qm, write, tmp_path_factory):
    """A client whose files give it TLS, a password and reconnection."""
    cast = Site(qm, cast_in(tmp_path_factory.getbasetemp())).cast
    qm.quoin("user", "add", "app", input="right")
    qm.mqsc(
        "ALTER AUTHINFO(DEV.AUTHINFO) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED) "
        "FAILDLAY(0)\nREFRESH SECURITY TYPE(CONNAUTH)"
    )
    secure = channel(
        qm.port,
        name=SECURE,
        connectionManagement={"defaultReconnect": "yes"},
        transmissionSecurity={"cipherSpecification": "ANY", "certificatePeerName": "CN=QM1"},
    )
    settings = f"CHANNELS:\n  ReconDelay=(10)\nSSL:\n  SSLKeyRepository={cast.client_keys}\n"
    return qm.client_env() | {
        "MQSERVER": "",
        "MQCCDTURL": str(write(table(secure))),
        "MQCLNTCF": str(write(settings, "client.ini")),
        "QUOIN_USER": "app",
        "QUOIN_PASSWORD_FILE": str(write("right\n", "password")),
    }


def test_an_unchanged_program_logs_in_again_by_tls_until_it_is_refused(qm, reconnecting_env):
    command = [qm.installation.program("amqsputc"), QUEUE, qm.name]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen(command, env=reconnecting_env, **pipes) as putter:
        try:
            for line in ("before\n", "after\n"):
                putter.stdin.write(line.encode())
                assert qm.quoin("get", QUEUE, "--wait", int(PATIENCE_SECONDS)) == line
                if line == "after\n":
                    qm.quoin("user", "remove", "app")
                qm.kill()
                qm.start()
            assert b"2548" in putter.communicate(b"refused\n", PATIENCE_SECONDS)[0]
        finally:
            putter.kill()
    assert qm.depth(QUEUE) == 0


@pytest.mark.parametrize("program", ["worker", "db-load"])
def test_a_worker_sees_a_loss_whatever_the_table_says(qm, reconnecting_env, tmp_path, program):
    work = Work(qm, tmp_path)
    database = Sqlite(tmp_path / "orders.db")
    work.configure(sleep_time=3600, qmanager=qm.name, database_login=database.login)
    if program == "worker":
        source = SOURCE_ROOT / "tests/support/worker.cpp"
        command = [qm.installation.compile(source, library="quoin"), work.config]
    else:
        command = [qm.installation.program("quoin"), program, "-c", work.config, *database.options]
    with subprocess.Popen(command, env=reconnecting_env) as process:
        try:
            wait_until(lambda: work.readers() > 0, "the worker")
            qm.kill()
            qm.start()
            assert process.wait(PATIENCE_SECONDS) != 0
        finally:
            process.kill()
    assert "2009" in work.error_file.read_text()
