"""Limits of time that are kept by the real clock. Each wait ends, and not early.

A loaded machine can only lengthen a wait, so none is required to end promptly. They run side by
side, and each has a queue manager of its own.
"""

import contextlib
import functools
import os
import signal
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.displays import records
from support.installation import SOURCE_ROOT
from support.machines import CLIENTS, Lan
from support.patient import held
from support.segments import BROWSE_FIRST, MEBIBYTE, Peer, get_call
from support.tls import Site, cast_in
from support.waiting import wait_until
from support.work import Work


class Scene:
    """A function that is given one prepares a wait, and returns what sits through it."""

    def __init__(self, network, folder, cleanup):
        self.network = network
        self.folder = folder
        self.cleanup = cleanup

    def manager(self, script="", name="QM1", **options):
        data = Path(self.cleanup.enter_context(tempfile.TemporaryDirectory(prefix="quoin-")))
        qm = self.network.manager(name, script, arguments=["--dev"], data=data, **options)
        self.cleanup.callback(qm.finish)
        return qm

    def silent_port(self):
        """Connections are made, and nothing is said on them."""
        listener = self.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        return listener.getsockname()[1]

    def busy_port(self):
        """Its backlog is full, so a connection is neither made nor refused."""
        listener = self.cleanup.enter_context(socket.create_server(("127.0.0.1", 0), backlog=0))
        self.cleanup.enter_context(socket.create_connection(listener.getsockname()))
        return listener.getsockname()[1]


@contextlib.contextmanager
def frozen(qm):
    qm.send_signal(signal.SIGSTOP)
    try:
        yield
    finally:
        qm.send_signal(signal.SIGCONT)


def a_handshake(scene):
    qm = scene.manager()
    Site(qm, cast_in(scene.folder.parent))

    def wait():
        peer = Peer(qm.port)
        with peer.socket:
            peer.send(b"\x16\x03\x01\x40\x00\x01")
            peer.await_end()
        qm.wait_for_log("not complete within 10 seconds")

    return wait


def a_directory_at(scene, port):
    qm = scene.manager(
        f"DEFINE AUTHINFO(D) AUTHTYPE(IDPWLDAP) CONNAME('127.0.0.1({port})') SHORTUSR('uid') +\n"
        "BASEDNU('dc=example') FAILDLAY(0)\n"
        "ALTER QMGR CONNAUTH(D)\nREFRESH SECURITY TYPE(CONNAUTH)",
    )
    program = qm.installation.compile(SOURCE_ROOT / "tests/support/log_in.c")

    def wait():
        assert qm.run(program, input="1:app:secret", env=qm.client_env()).stdout.strip() == "2035"
        qm.wait_for_log("AMQ5530E")

    return wait


def a_directory_to_accept(scene):
    return a_directory_at(scene, scene.busy_port())


def a_directory_to_answer(scene):
    return a_directory_at(scene, scene.silent_port())


def a_client_of(scene, port, reason):
    qm = scene.manager(start=False)
    qm.port = port

    def wait():
        ended = qm.run("amqsputc", "Q", env=qm.client_env(), check=False)
        assert reason in ended.stdout + ended.stderr

    return wait


def a_client_to_be_accepted(scene):
    return a_client_of(scene, scene.busy_port(), "2538")


def a_client_to_be_answered(scene):
    return a_client_of(scene, scene.silent_port(), "2009")


def a_channel_to_be_accepted(scene):
    qm = scene.manager(
        "DEFINE QLOCAL(X) USAGE(XMITQ)\n"
        f"DEFINE CHANNEL(OUT) CHLTYPE(SDR) XMITQ(X) CONNAME('127.0.0.1({scene.busy_port()})')",
    )

    def wait():
        qm.mqsc("START CHANNEL(OUT)")
        qm.wait_for_log("no answer within 20 seconds")

    return wait


def a_name_to_be_looked_up(scene):
    """The name server is on a network of the test's own, and hears nothing."""
    lan = Lan(scene.cleanup)
    settings = scene.folder / "resolv.conf"
    settings.write_text(f"nameserver {lan.add('names')}\noptions timeout:30 attempts:1\n")
    lan.block(CLIENTS, "names")
    with_settings = ["sh", "-c", 'mount --bind "$0" /etc/resolv.conf && exec "$@"', str(settings)]
    qm = scene.manager(
        "DEFINE QLOCAL(X) USAGE(XMITQ)\n"
        "DEFINE CHANNEL(OUT) CHLTYPE(SDR) XMITQ(X) CONNAME('partner.invalid.')",
        wrapper=[*lan.entrance(CLIENTS), "unshare", "--mount", *with_settings],
    )

    def wait():
        qm.mqsc("START CHANNEL(OUT)")
        qm.wait_for_log("cannot look up partner.invalid.: no answer within 20 seconds")

    return wait


def a_mail_to_be_sent(scene):
    qm = scene.manager()
    folder = Path(tempfile.mkdtemp(dir=scene.folder))
    (folder / "sendmail").write_text("#!/bin/sh\nexec /bin/sleep 200\n")
    (folder / "sendmail").chmod(0o700)
    work = Work(qm, folder)
    work.configure(error_mail_addr="a@example.com")
    work.put(["odd"])
    worker = qm.installation.compile(SOURCE_ROOT / "tests/support/worker.cpp", library="quoin")

    def wait():
        ended = qm.run(worker, work.config, env=qm.local_env | {"PATH": str(folder)})
        assert "sendmail did not end in time" in ended.stderr

    return wait


def a_connected_client(scene, qm, environment):
    """Gives what makes it go on to its next call, and returns the reason that it ends with."""
    program = qm.installation.compile(SOURCE_ROOT / "tests/support/tls_client.c")
    command = [program, f"address=127.0.0.1({qm.port})", "channel=DEV.APP.SVRCONN", "hold=1"]
    return scene.cleanup.enter_context(held(command, qm.client_env() | environment))


def a_client_to_reconnect(scene):
    qm = scene.manager()
    settings = scene.folder / "mqclient.ini"
    settings.write_text("CHANNELS:\n DefRecon=YES\n MQReconnectTimeout=6\n ReconDelay=(500,0)\n")
    go_on = a_connected_client(scene, qm, {"MQCLNTCF": str(settings)})

    def wait():
        qm.kill()
        assert go_on() == 2556

    return wait


def a_client_to_hear_anything(scene):
    qm = scene.manager("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) HBINT(8)")
    go_on = a_connected_client(scene, qm, {})
    scene.cleanup.enter_context(frozen(qm))

    def wait():
        assert go_on() == 2009

    return wait


def answers_to_be_read_at_an_end(scene):
    qm = scene.manager()
    qm.quoin("put", "DEV.QUEUE.1", "--size", 4 * MEBIBYTE)
    peer = Peer(qm.port)
    scene.cleanup.enter_context(peer.socket)
    # Together these are more than the sockets' buffers hold.
    peer.send(get_call(peer.open(), BROWSE_FIRST) * 16)
    peer.read(1)

    def wait():
        qm.run("endmqm", "-i", qm.name)
        assert qm.wait_for_exit() == 0

    return wait


def a_batch_at_an_end(scene):
    source, target = scene.manager(), scene.manager(name="TARGET")
    link = scene.network.link(source, target)
    source.mqsc("DEFINE QREMOTE(FAR) RNAME(DEV.QUEUE.1) RQMNAME(TARGET) DEFPSIST(YES)")
    scene.cleanup.enter_context(frozen(target))
    source.quoin("put", "FAR", "x")
    wait_until(lambda: link.status()["INDOUBT"] == "YES", "the batch to be sent")
    return source.stop


def a_process_to_end_by_itself(scene):
    qm = scene.manager()
    qm.send_signal(signal.SIGSTOP)

    def wait():
        qm.run("endmqm", "-p", qm.name)
        assert qm.wait_for_exit() == -signal.SIGKILL

    return wait


def with_a_stubborn_service(scene):
    qm = scene.manager(
        "DEFINE SERVICE(S) SERVTYPE(SERVER) CONTROL(QMGR) STARTCMD('sleep') STARTARG('200') +\n"
        "STOPCMD('true')\nSTART SERVICE(S)",
    )
    wait_until(lambda: records(qm, "DISPLAY SVSTATUS(S) WHERE(STATUS EQ RUNNING)"), "the service")
    return qm


def a_service_to_stop(scene):
    qm = with_a_stubborn_service(scene)
    [status] = records(qm, "DISPLAY SVSTATUS(S)")
    scene.cleanup.callback(os.kill, int(status["PID"]), signal.SIGTERM)
    return lambda: qm.mqsc("STOP SERVICE(S)")


def a_service_at_an_end(scene):
    return with_a_stubborn_service(scene).stop


SECONDS = {
    a_mail_to_be_sent: 30,
    a_name_to_be_looked_up: 20,
    a_client_to_be_accepted: 20,
    a_client_to_be_answered: 20,
    a_channel_to_be_accepted: 20,
    a_client_to_hear_anything: 16,
    a_handshake: 10,
    a_client_to_reconnect: 6,
    a_directory_to_accept: 5,
    a_directory_to_answer: 5,
    a_process_to_end_by_itself: 5,
    answers_to_be_read_at_an_end: 4,
    a_batch_at_an_end: 4,
    a_service_at_an_end: 3,
    a_service_to_stop: 2,
}


def time_taken_by(wait):
    began = time.monotonic()
    wait()
    return time.monotonic() - began


def prepared(prepare, scene):
    """A case that cannot be set up here must not have the others skipped."""
    try:
        return prepare(scene)
    except pytest.skip.Exception as skipped:
        return functools.partial(pytest.skip, str(skipped))


@pytest.fixture(scope="module")
def times(lasting_network, tmp_path_factory):
    with contextlib.ExitStack() as cleanup, ThreadPoolExecutor(len(SECONDS)) as pool:
        scene = Scene(lasting_network, tmp_path_factory.mktemp("waits"), cleanup)
        return {
            prepare: pool.submit(time_taken_by, prepared(prepare, scene)) for prepare in SECONDS
        }


@pytest.mark.parametrize("case", SECONDS)
def test_the_wait_for(times, case):
    # A timer may be set from a reading of the clock that is a moment old.
    assert times[case].result() > SECONDS[case] - 0.25
