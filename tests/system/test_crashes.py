"""kill -9 and power cuts under transactional load. QUOIN_KILLS sets the number of kills."""

import os
import subprocess
import time
from collections import Counter
from contextlib import ExitStack
from dataclasses import replace

import pytest
from support import volumes
from support.history import Get, Put, Unit, find_faults
from support.ledger import Ledger
from support.queue_manager import READY
from support.volumes import MIB

KILLS = int(os.environ.get("QUOIN_KILLS", "20"))


def kill_while_starting(qm, chance, usual_seconds):
    """Returns whether the kill came before the queue manager was ready."""
    qm.launch()
    time.sleep(chance.uniform(0, usual_seconds))
    qm.kill()
    return READY not in qm.log()


def timed_start(qm):
    began = time.monotonic()
    qm.start()
    return time.monotonic() - began


@pytest.mark.timeout(600 + 10 * KILLS)
def test_kills_under_load_lose_repeat_and_split_nothing(qm, chance):
    ledger = Ledger(qm)
    start_seconds = 0
    for kill in range(KILLS):
        with ledger.under_load(chance, units=chance.randint(1, 300)):
            time.sleep(chance.uniform(0, 0.01))
            qm.kill()
        while kill % 2 and not kill_while_starting(qm, chance, start_seconds):
            start_seconds /= 2
        start_seconds = timed_start(qm)
    ledger.drain_and_check()

    outcomes = Counter(unit.outcome for unit in ledger.history if unit.puts or unit.gets)
    written = sum(put.size for unit in ledger.history for put in unit.puts)
    print(f"{KILLS} kills under load and {KILLS // 2} more during recovery")
    print(f"units of work: {dict(outcomes)}; {written // MIB} MiB put")
    if KILLS >= 20:
        assert outcomes["in_doubt"] > 0, "no kill interrupted a commit"
        assert not (qm.folder / "store/0000000001.log").exists(), "no checkpoint freed a segment"


def test_a_kill_during_the_very_first_start_does_no_harm(make_queue_manager, chance):
    usual_seconds = timed_start(make_queue_manager(name="FIRST", start=False))
    for number in range(10):
        qm = make_queue_manager(name=f"QM{number}", start=False)
        kill_while_starting(qm, chance, usual_seconds)
        qm.start()
        assert qm.depth("SYSTEM.DEFAULT.LOCAL.QUEUE") == qm.depth("DEV.QUEUE.3") == 0
        qm.stop()
        qm.run("dltmqm", qm.name)


def test_a_clean_stop_under_load_loses_nothing(qm, chance):
    ledger = Ledger(qm)
    for _ in range(3):
        with ledger.under_load(chance, units=chance.randint(20, 200)):
            qm.stop()
        qm.start()
    ledger.drain_and_check()


def test_power_cuts_under_load_lose_repeat_and_split_nothing(
    make_queue_manager, data_folder, chance
):
    """A copy of a mounted image holds what was synced, and nothing else."""
    image = volumes.make_ext4_image(data_folder / "0.image", 512 * MIB)
    with ExitStack() as mounted:
        qm = make_queue_manager(data=mounted.enter_context(volumes.ext4(image)))
        ledger = Ledger(qm)
        for cut in range(1, 1 + max(3, KILLS // 10)):
            with ledger.under_load(chance, units=chance.randint(100, 500)):
                qm.kill()
                (qm.data / "never-synced").write_text("gone")
                copy = image.with_stem(str(cut))
                subprocess.run(["cp", "--sparse=always", image, copy], check=True)
            mounted.close()
            image.unlink()
            image = copy
            qm.data = mounted.enter_context(volumes.ext4(image))
            witness = qm.data / "never-synced"
            assert not witness.exists() or witness.read_text() != "gone"
            qm.start()
        ledger.drain_and_check()
        qm.stop()


def test_the_checker_fails_each_way_of_doctoring_a_real_history(qm, chance):
    ledger = Ledger(qm)
    with ledger.under_load(chance, units=100):
        qm.kill()
    qm.start()
    ledger.drain_and_check()
    history = ledger.history

    def kinds(doctored):
        return {fault.partition(":")[0] for fault in find_faults(doctored)}

    def with_unit(old, new):
        return [new if unit is old else unit for unit in history]

    getter = next(unit for unit in history if unit.outcome == "committed" and unit.gets)
    putter = next(unit for unit in history if unit.outcome == "committed" and unit.puts)
    first, *others = getter.gets
    never_seen = Put("0.0.0", "A")
    again = Unit("committed", gets=[replace(first, time=2**63)])
    torn = replace(getter, gets=[replace(first, whole=False), *others])

    assert kinds(with_unit(getter, replace(getter, gets=others))) == {"lost"}
    assert kinds([*history, Unit("committed", puts=[never_seen])]) == {"lost"}
    assert kinds([*history, again]) == {"repeated"}
    assert kinds(with_unit(getter, torn)) == {"damaged"}
    assert "uncommitted" in kinds(with_unit(putter, replace(putter, outcome="backed_out")))
    assert kinds([*history, Unit("committed", gets=[Get("0.0.0", "A", 0)])]) == {"invented"}
    for unit in (getter, putter):
        assert kinds(with_unit(unit, replace(unit, outcome="in_doubt"))) == set()
        half = replace(unit, outcome="in_doubt", puts=[*unit.puts, never_seen])
        assert kinds(with_unit(unit, half)) == {"split"}
