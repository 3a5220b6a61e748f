"""runmqsc at a terminal: completion and history."""

import os
import pty
import select

import pytest
from support.waiting import wait_until


@pytest.fixture
def converse(qm):
    """Types some keys into runmqsc, and returns what it prints up to the text that is awaited."""
    ours, its = pty.openpty()
    environment = qm.local_env | {"TERM": "xterm"}
    with qm.launch_quoin("runmqsc", stdin=its, stdout=its, stderr=its, env=environment) as process:

        def type_keys(keys, awaited):
            # Until the editor has the terminal, the kernel would take the keys for itself.
            wait_until(lambda: not pty.tty.tcgetattr(its)[3] & pty.tty.ICANON, "the editor")
            os.write(ours, keys.encode())
            seen = bytearray()

            def has_come():
                if select.select([ours], [], [], 0)[0]:
                    seen.extend(os.read(ours, 65536))
                return awaited.encode() in seen

            wait_until(has_come, awaited)
            return seen.decode()

        try:
            yield type_keys
            type_keys("end\n", "All valid MQSC commands were processed.")
            assert process.wait() == 0
        finally:
            process.kill()
            os.close(ours)
            os.close(its)


def test_tab_completes_verbs_nouns_keywords_and_values(qm, converse):
    converse("defi\tqlo\t(A) maxd\t7) defps\ty\t+\n", "+")
    converse("nosh\tdescr('Café')\n", "AMQ8006I")
    shown = qm.mqsc("DISPLAY QLOCAL(A)")
    for item in ["MAXDEPTH(7)", "DEFPSIST(YES)", "NOSHARE", "DESCR(Café)"]:
        assert item in shown


def test_an_earlier_line_can_be_recalled_and_changed(qm, converse):
    converse("define qlocal(A)\n", "AMQ8006I")
    converse("\x1b[A\x7f\x7fB)\n", "AMQ8006I")
    assert qm.depth("B") == 0
