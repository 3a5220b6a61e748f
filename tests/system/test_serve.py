"""`quoin serve`: starting, stopping, scripts, the log and limits."""

import contextlib
import os
import re
import resource
import shutil
import signal
import socket
import time

import pytest
from support.ledger import Ledger
from support.patient import patient
from support.queue_manager import READY
from support.waiting import PATIENCE_SECONDS, wait_until

MIB = 1024 * 1024


def refusal(qm):
    """Starts a server that must refuse to start, and returns its reason."""
    qm.launch()
    assert qm.wait_for_exit() == 1
    assert READY not in qm.log()
    return qm.log()


def connect(qm):
    return socket.create_connection(("127.0.0.1", qm.port), timeout=PATIENCE_SECONDS)


# Starting


def test_a_new_queue_manager_is_small_and_sleeps_when_idle(qm):
    if qm.installation.is_sanitized:
        pytest.skip("a sanitizer has memory and threads of its own")

    def slept_through():
        before = qm.context_switches()
        time.sleep(0.5)
        return qm.context_switches() == before

    wait_until(slept_through, "half a second without a wake-up")
    assert qm.rss() <= 20 * MIB


def test_data_is_private_to_its_owner(make_queue_manager):
    qm = make_queue_manager(
        wrapper=["sh", "-c", 'umask 0; exec "$@"', "sh"], environment={"MQ_APP_PASSWORD": "x"}
    )
    files = [qm.folder, *(path for path in qm.folder.rglob("*") if not path.is_socket())]
    assert len(files) > 4
    for path in files:
        with contextlib.suppress(FileNotFoundError):  # The store is still making its segments.
            assert path.stat().st_mode & 0o077 == 0, path


def test_data_goes_to_the_xdg_folder_by_default(make_queue_manager, data_folder):
    make_queue_manager(environment={"QUOIN_DATA": "", "XDG_DATA_HOME": str(data_folder)})
    assert (data_folder / "quoin/qmgrs/QM1/store").is_dir()


def test_a_second_server_on_the_same_data_is_refused(qm, make_queue_manager):
    second = make_queue_manager(start=False)
    second.port = qm.port
    assert f"in use by process {qm.pid}" in refusal(second)
    assert qm.depth("DEV.QUEUE.1") == 0


def test_of_many_servers_started_at_once_one_runs(make_queue_manager):
    servers = [make_queue_manager(start=False) for _ in range(6)]
    for server in servers:
        server.launch()
    for server in servers:
        wait_until(lambda server=server: re.search(f"{READY}|in use by", server.log()), "a result")
    losers = [server for server in servers if READY not in server.log()]
    assert [loser.wait_for_exit() for loser in losers] == [1] * 5


def test_a_busy_port_is_refused_before_anything_is_created(qm, make_queue_manager):
    other = make_queue_manager(name="QM2", start=False)
    other.port = qm.port
    assert f"127.0.0.1:{qm.port}: Address already in use" in refusal(other)
    assert not other.folder.exists()


def test_the_usual_port_is_1414_on_loopback(make_queue_manager, own_network):
    qm = make_queue_manager(wrapper=own_network, start=False)
    qm.port = None
    qm.start()
    assert "Listening on 127.0.0.1:1414" in qm.log()


@pytest.mark.parametrize("address", [None, "0.0.0.0", "::", "192.0.2.1"])
def test_it_listens_beyond_loopback_only_when_told_to(make_queue_manager, own_network, address):
    second_address = 'PATH=$PATH:/sbin ip address add 192.0.2.1/32 dev lo && exec "$@"'
    qm = make_queue_manager(
        wrapper=[*own_network, "sh", "-c", second_address, "sh"],
        arguments=["--dev", *(["--listen", address] if address else [])],
    )

    def put():
        inside = [shutil.which("nsenter"), "-t", qm.pid, "-U", "-n", "--preserve-credentials"]
        env = qm.client_env() | {"MQSERVER": f"DEV.APP.SVRCONN/TCP/192.0.2.1({qm.port})"}
        command = [qm.installation.program("quoin"), "put", "DEV.QUEUE.1", "x"]
        return qm.run(*inside, *command, env=env, check=False).stderr

    if address:
        assert put() == ""
        qm.mqsc("SET CHLAUTH(*) TYPE(ADDRESSMAP) ADDRESS('192.0.2.*') USERSRC(NOACCESS)")
    assert ("2035" if address else "2538") in put()


def test_it_listens_where_it_is_told(make_queue_manager):
    qm = make_queue_manager(arguments=["--listen", "127.0.0.2"])
    socket.create_connection(("127.0.0.2", qm.port)).close()
    assert f"Listening on 127.0.0.2:{qm.port}" in qm.log()


@pytest.mark.parametrize("name", ["", "QM 1", "Q" * 49, "QMé"])
def test_a_bad_name_is_refused(make_queue_manager, data_folder, name):
    assert "1 to 48 of the characters" in refusal(make_queue_manager(name=name, start=False))
    assert list(data_folder.iterdir()) == []


def test_a_lost_store_is_not_replaced_by_an_empty_one(qm):
    qm.stop()
    shutil.rmtree(qm.folder / "store")
    assert "store is missing" in refusal(qm)
    assert "store is missing" in refusal(qm)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["serve"], "NAME is required"),
        (["serve", "QM1", "--port", "65536"], "from 0 to 65535"),
        (["serve", "QM1", "--prot", "1"], "--prot"),
        (["srve"], "srve"),
    ],
)
def test_a_bad_command_line_is_explained(make_queue_manager, arguments, words):
    result = make_queue_manager(start=False).run("quoin", *arguments, check=False)
    assert result.returncode == 2
    assert words in result.stderr
    assert "--help" in result.stderr


# Scripts and passwords


def test_scripts_are_applied_in_order_before_it_is_ready(make_queue_manager, tmp_path):
    first, folder = tmp_path / "first.mqsc", tmp_path / "more"
    first.write_bytes(
        "\ufeff* A comment\r\nDEFINE QLOCAL(A) +\r\n  MAXDEPTH(1)\r\nDEFINE QLOCAL(A)\r\n"
        "NONSENSE\r\nALTER QLOCAL(DEV.QUEUE.1) MAXDEPTH(7)".encode()
    )
    folder.mkdir()
    (folder / "20.mqsc").write_text("ALTER QLOCAL(A) MAXDEPTH(3)")
    (folder / "10.MQSC").write_text("ALTER QLOCAL(A) MAXDEPTH(2) DESCR('ten')")
    (folder / "30.txt").write_text("DELETE QLOCAL(A)")
    qm = make_queue_manager(arguments=["--mqsc", first, "--mqsc", folder, "--dev"])

    before_ready = qm.log().partition("Listening")[0]
    assert f"{first}:4: AMQ8150E" in before_ready
    assert f"{first}:5: AMQ8405I" in before_ready
    assert f"Applied {first}: 2 of 4 commands succeeded" in before_ready
    qm.kill()
    qm.arguments = []
    qm.start()
    shown = qm.mqsc("DISPLAY QLOCAL(A)")
    assert "MAXDEPTH(3)" in shown
    assert "DESCR(ten)" in shown
    assert "MAXDEPTH(7)" in qm.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1)")


def test_a_missing_script_is_an_error_before_anything_changes(make_queue_manager, tmp_path):
    qm = make_queue_manager(arguments=["--mqsc", tmp_path / "absent"], start=False)
    assert f"{tmp_path}/absent: No such file" in refusal(qm)
    assert list(qm.data.iterdir()) == []


def test_an_endless_script_is_refused(make_queue_manager):
    qm = make_queue_manager(arguments=["--mqsc", "/dev/zero"], start=False)
    assert "larger than 64 MiB" in refusal(qm)


def test_the_developer_queues_keep_their_messages(qm):
    ledger = Ledger(qm)
    ids = ledger.put("DEV.QUEUE.1", 3, 10).ids
    qm.restart()
    assert "AMQ" not in qm.log()
    assert ledger.get("DEV.QUEUE.1").ids == ids


def test_passwords_are_kept_only_as_hashes(make_queue_manager):
    secrets = {"MQ_APP_PASSWORD": "app-s3cret", "MQ_ADMIN_PASSWORD": "admin-s3cret"}
    qm = make_queue_manager(environment=secrets)
    admin, app = (qm.folder / "users").read_text().splitlines()
    assert admin.startswith("admin:$argon2id$")
    assert app.startswith("app:$argon2id$")
    with open(f"/proc/{qm.pid}/environ") as environment:
        assert "s3cret" not in qm.log() + environment.read()
    qm.stop()
    assert not any(b"s3cret" in path.read_bytes() for path in qm.data.rglob("*") if path.is_file())

    qm.start()
    assert (qm.folder / "users").read_text().splitlines() == [admin, app]
    qm.environment = {"MQ_APP_PASSWORD": "another"}
    qm.restart()
    same_admin, new_app = (qm.folder / "users").read_text().splitlines()
    assert same_admin == admin
    assert new_app != app


# Stopping


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_backs_out_and_stops(qm, how):
    ledger = Ledger(qm)
    ids = ledger.put("A", 1, 10).ids
    with patient(qm, "A", "hold") as finish:
        qm.stop(how)
        assert finish() == 2009
    assert "Stopped queue manager QM1" in qm.log()
    assert "STATUS(Ended normally)" in qm.run("dspmq").stdout
    qm.start()
    assert "unexpectedly" not in qm.log()
    assert ledger.get("A").ids == ids


def test_a_stop_hands_no_backed_out_message_to_a_connection_that_is_going(qm):
    ledger = Ledger(qm)
    ids = ledger.put("A", 6, 10).ids
    with contextlib.ExitStack() as applications:
        for mode in ["hold"] * 6 + ["wait"] * 6:
            applications.enter_context(patient(qm, "A", mode))
        qm.stop()
    qm.start()
    assert ledger.get("A").ids == ids


# The log


def test_changes_by_administrators_are_logged_in_one_line_each(qm):
    qm.mqsc("DEFINE QLOCAL(A)\nDISPLAY QLOCAL(A)\nDEFINE QLOCAL('\x1b[2J')", check=False)
    assert re.search(r"ran DEFINE QLOCAL\(A\): AMQ8006I", qm.log())
    assert "DISPLAY" not in qm.log()
    assert "\x1b" not in qm.log()
    assert all(re.match(r"\d{4}-\d\d-\d\dT", line) for line in qm.log().splitlines())


def test_a_client_cannot_flood_the_log(qm):
    for _ in range(500):
        with connect(qm) as client, contextlib.suppress(ConnectionError):
            client.sendall(b"This is not the channel protocol." * 10)
            while client.recv(1000):
                pass
    qm.stop()
    assert len(qm.log().splitlines()) < 60
    assert "Left out 480 more like this" in qm.log()


@pytest.mark.parametrize("output", ["closed pipe", "unread pipe", "/dev/full", "closed"])
def test_a_log_that_cannot_be_written_stops_nothing(make_queue_manager, tmp_path, output):
    script = tmp_path / "noisy.mqsc"
    script.write_text("DELETE QLOCAL(ABSENT)\n" * 2000)
    os.mkfifo(pipe := tmp_path / "pipe")
    redirection = {
        "closed pipe": f"3<>{pipe} >{pipe} 3<&-",
        "unread pipe": f"1<>{pipe}",
        "/dev/full": ">/dev/full",
        "closed": "<&- >&-",
    }[output]
    qm = make_queue_manager(
        wrapper=["sh", "-c", f'exec "$@" {redirection}', "sh"],
        arguments=["--mqsc", script],
        start=False,
    )
    qm.launch()
    wait_until(lambda: "(Running)" in qm.run("dspmq").stdout, "the start")
    ledger = Ledger(qm)
    assert len(ledger.put("A", 3, 10).ids) == 3
    qm.kill()
    qm.wrapper = []
    qm.start()
    ledger.drain_and_check()


# Limits


def test_past_the_limit_of_sockets_an_administrator_still_connects(make_queue_manager):
    qm = make_queue_manager(wrapper=["prlimit", "--nofile=50:100"])
    limit = 34  # Half of the 100 descriptors are kept for files, and 16 places for local users.
    with contextlib.ExitStack() as clients:
        for _ in range(limit):
            clients.enter_context(connect(qm))
        assert clients.enter_context(connect(qm)).recv(1) == b""
        qm.wait_for_log(f"when {limit} sockets were open, which is the limit")
        assert qm.log().count("Refused a connection") == 1
        assert len(Ledger(qm).put("A", 20, 1_000_000).ids) == 20
    wait_until(lambda: qm.descriptor_count() < limit, "the sockets to close")
    qm.run("runmqsc", "-c", "QM1", env=qm.client_env("DEV.ADMIN.SVRCONN"))


def test_with_no_descriptor_left_newcomers_wait(qm):
    if qm.installation.is_sanitized:
        pytest.skip("UndefinedBehaviorSanitizer needs a pipe to examine an object")
    limits = resource.prlimit(qm.pid, resource.RLIMIT_NOFILE)
    resource.prlimit(qm.pid, resource.RLIMIT_NOFILE, (3, limits[1]))
    with connect(qm) as client:
        qm.wait_for_log("New connections must wait: Too many open files")
        before = qm.context_switches()
        wait_until(lambda: qm.context_switches() > before + 2, "it to sleep between attempts")
        resource.prlimit(qm.pid, resource.RLIMIT_NOFILE, limits)
        client.sendall(b"This is not the channel protocol." * 10)
        with contextlib.suppress(ConnectionError):
            while client.recv(1000):
                pass
    assert qm.depth("DEV.QUEUE.1") == 0
