"""Listeners: START and STOP, CONTROL, the server's own port, crtmqm -p, runmqlsr and endmqlsr."""

import socket

import pytest
from support.displays import message_ids, records
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def define(name, port, rest=""):
    return f"DEFINE LISTENER({name}) TRPTYPE(TCP) PORT({port}) {rest} REPLACE"


def running(qm):
    return [each["LISTENER"] for each in records(qm, "DISPLAY LSSTATUS(*)")]


def test_a_listener_serves_clients_between_its_start_and_stop(qm):
    port = reserve_port()
    start, stop = "START LISTENER(L)", "STOP LISTENER(L)"
    qm.mqsc(define("L", port, "BACKLOG(7) DESCR('first')"))
    assert not is_open(port)
    assert message_ids(qm, start, start, f"{start} IGNSTATE(YES)", "DELETE LISTENER(L)") == [
        *("AMQ8021I", "AMQ8730W", "AMQ8021I", "AMQ8148E")
    ]
    client = qm.client_env() | {"MQSERVER": f"DEV.APP.SVRCONN/TCP/127.0.0.1({port})"}
    qm.quoin("put", "DEV.QUEUE.1", "x", env=client)
    assert f"127.0.0.1:{qm.port}, 127.0.0.1:{port}" in qm.quoin("status")

    qm.mqsc("ALTER LISTENER(L) TRPTYPE(TCP) DESCR('second')")
    [status] = records(qm, "DISPLAY LSSTATUS(L)")
    assert status.pop("STARTDA") and status.pop("STARTTI")
    assert " ".join(f"{keyword}({value})" for keyword, value in status.items()) == (
        f"LISTENER(L) STATUS(RUNNING) PID({qm.pid}) DESCR(first) TRPTYPE(TCP) CONTROL(MANUAL) "
        f"IPADDR(127.0.0.1) PORT({port}) BACKLOG(7)"
    )
    assert message_ids(qm, stop, stop, f"{stop} IGNSTATE(YES)", "DELETE LISTENER(L)") == [
        *("AMQ8706I", "AMQ8731W", "AMQ8706I", "AMQ8628I")
    ]
    assert not is_open(port)


def test_a_listener_on_the_servers_own_port_shares_it(qm):
    for address in (" ", "0.0.0.0", "localhost"):
        qm.mqsc(define("L", qm.port, f"IPADDR('{address}')") + "\nSTART LISTENER(L)")
        assert records(qm, "DIS LSSTATUS(L)")[0]["IPADDR"] == "127.0.0.1"
        qm.mqsc("STOP LISTENER(L)")
        assert is_open(qm.port)


def test_a_listener_that_cannot_start_says_why(qm):
    taken = reserve_port()
    qm.mqsc(define("FIRST", taken) + "\nSTART LISTENER(FIRST)")
    with socket.create_server(("127.0.0.1", 0)) as busy:
        for port, address, words in (
            (busy.getsockname()[1], " ", "Address already in use"),
            (taken, " ", "listener FIRST has"),
            (reserve_port(), "not an address", "not an address"),
        ):
            qm.mqsc(define("L", port, f"IPADDR('{address}')"))
            answer = qm.mqsc("START LISTENER(L)", check=False).partition("AMQ8734W")[2]
            assert words in answer
    assert running(qm) == ["FIRST"]


def test_control_and_scripts_decide_what_starts(make_queue_manager, tmp_path):
    ports = {name: reserve_port() for name in ("MANUAL", "QMGR", "STARTONLY", "SCRIPTED")}
    script = tmp_path / "listeners.mqsc"
    with socket.create_server(("127.0.0.1", 0)) as busy:
        script.write_text(
            "".join(f"{define(each, ports[each], f'CONTROL({each})')}\n" for each in [*ports][:3])
            + f"{define('BUSY', busy.getsockname()[1], 'CONTROL(QMGR)')}\n"
            + f"{define('SCRIPTED', ports['SCRIPTED'])}\nSTART LISTENER(SCRIPTED)"
        )
        qm = make_queue_manager(arguments=["--mqsc", script])
    assert running(qm) == ["QMGR", "SCRIPTED", "STARTONLY"]
    assert [is_open(port) for port in ports.values()] == [False, True, True, True]
    assert "Cannot start listener BUSY" in qm.log()

    qm.arguments.append("--isolated")
    qm.restart()
    qm.mqsc("START LISTENER(MANUAL)\nSTOP LISTENER(QMGR)\nSTART CHANNEL(SYSTEM.DEF.SENDER)")
    assert message_ids(qm, "START LISTENER(MISSING)") == ["AMQ8147E"]
    assert running(qm) == []
    assert not any(map(is_open, ports.values()))
    for what in ("LISTENER(QMGR)", "START LISTENER(SCRIPTED)", "START CHANNEL(SYSTEM.DEF.SENDER)"):
        assert f"Held back {what}" in qm.log()


def test_crtmqm_makes_a_listener_that_can_be_moved(make_queue_manager):
    name, first, second = "SYSTEM.LISTENER.TCP.1", reserve_port(), reserve_port()
    qm = make_queue_manager(start=False)
    qm.run("crtmqm", "-p", first, "QM1")
    qm.port = None
    qm.start()
    assert (qm.port, running(qm)) == (first, [name])
    qm.mqsc(f"STOP LISTENER({name})\nALTER LISTENER({name}) TRPTYPE(TCP) PORT({second})")
    assert not is_open(first)
    qm.port = None
    qm.restart()
    assert (is_open(first), is_open(second)) == (False, True)


@pytest.mark.parametrize("ending", ["signal", "endmqlsr"])
def test_runmqlsr_listens_for_as_long_as_it_runs(qm, ending):
    port = reserve_port()
    command = ("runmqlsr", "-t", "tcp", "-p", port, "-m", "QM1")
    with qm.launch_quoin(*command) as listener:
        try:
            wait_until(lambda: is_open(port), "the port to open")
            assert qm.run(*command, check=False).returncode == 20
            if ending == "signal":
                listener.terminate()
            else:
                qm.run("endmqlsr", "-m", "QM1")
            assert listener.wait(PATIENCE_SECONDS) == 0
        finally:
            listener.kill()
    assert (is_open(port), is_open(qm.port)) == (False, True)
    assert records(qm, "DISPLAY LISTENER(RUNMQLSR*)") == []
