"""How many threads serve TCP sockets. Half of all other tests run with some, and half with none."""

import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest
from support.waiting import wait_until


def io_threads(qm):
    names = (name.read_text().strip() for name in Path(f"/proc/{qm.pid}/task").glob("*/comm"))
    return sorted(name for name in names if name.startswith("sockets-"))


@pytest.mark.parametrize(
    ("option", "setting", "variable", "expected"),
    [(None, None, 1, 1), (None, 2, 1, 2), (3, 2, 1, 3), (0, 2, 1, 0)],
)
def test_the_option_comes_before_the_setting_and_the_variable(
    make_queue_manager, option, setting, variable, expected
):
    given = [] if option is None else ["--io-threads", option]
    qm = make_queue_manager(
        arguments=["--dev", *given], environment={"QUOIN_IO_THREADS": str(variable)}
    )
    if setting is not None:
        (qm.folder / "settings").write_text(f"io-threads = {setting}\n")
        qm.restart()
    assert io_threads(qm) == []
    with ExitStack() as clients:
        command = ["get", "DEV.QUEUE.1", "--wait", 60, "--count", 1]
        getters = [
            clients.enter_context(
                qm.launch_quoin(*command, env=qm.client_env(), stdout=subprocess.PIPE, text=True)
            )
            for _ in range(4)
        ]
        wait_until(lambda: "IPPROCS(4)" in qm.mqsc("DISPLAY QLOCAL(DEV.QUEUE.1)"), "four getters")
        found = io_threads(qm)
        for _ in getters:
            qm.quoin("put", "DEV.QUEUE.1", "hello")
        assert [getter.communicate()[0] for getter in getters] == ["hello\n"] * 4
    assert found == [f"sockets-{number + 1}" for number in range(expected)]


def test_a_bad_number_of_threads_is_named(make_queue_manager):
    qm = make_queue_manager(start=False, environment={"QUOIN_IO_THREADS": "many"})
    qm.launch()
    assert qm.wait_for_exit() == 1
    assert "QUOIN_IO_THREADS: 'many' is not a number of threads from 0 to 32" in qm.log()
