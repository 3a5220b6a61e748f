"""Other people's clients ask one queue manager, and are answered from another."""

import subprocess
from pathlib import Path

import pytest
from support.commanding import COMMAND_QUEUE
from support.installation import SOURCE_ROOT, clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of

HERE = Path(__file__).parent


@pytest.fixture
def far(network, qm):
    """Linked with QM1 in both directions."""
    far = network.manager("FAR", "DEFINE QLOCAL(REQUESTS)")
    network.link(qm, far)
    network.link(far, qm)
    return far


def test_a_jms_requester_is_answered_by_a_c_responder(qm, far, installation, tmp_path):
    cache = (installation.build or tmp_path) / "jars"
    jars = jars_of(HERE / "junit/pom.xml", CLIENTS[0].properties, cache)
    classes = compile_java([HERE / "remote/Requester.java"], jars, tmp_path / "classes", None)
    examples = SOURCE_ROOT / "examples/c"
    respond = installation.compile(examples / "respond.c", examples / "common.c")
    qm.mqsc("DEFINE QLOCAL(REPLIES)\nDEFINE QREMOTE(ASK) RNAME(REQUESTS) RQMNAME(FAR)")
    # By a remote definition, and by the queue manager's name.
    queues = ["queue:///ASK?targetClient=1", "queue://FAR/REQUESTS?targetClient=1"]
    with subprocess.Popen([respond, "REQUESTS"], env=far.local_env) as responder:
        try:
            printed = subprocess.check_output(
                ["java", *QUICK_START, "-cp", classes, "Requester", str(qm.port), *queues],
                cwd=tmp_path,
                env=clean_environment(),
                text=True,
            )
        finally:
            responder.kill()
    assert printed.splitlines() == [
        "ORDER 1 true",
        "QUOTE 1 false",
        "ORDER 2 true",
        "QUOTE 2 false",
    ]
    assert far.depth("REQUESTS") == qm.depth("REPLIES") == qm.depth("DEV.DEAD.LETTER.QUEUE") == 0


def test_pcf_administers_the_far_queue_manager(pcf, ibmmq, c, qm, far):
    def remotely(command, **parameters):
        commands = ibmmq.OD(ObjectName=COMMAND_QUEUE.encode(), ObjectQMgrName=b"FAR")
        pcf.send(pcf.encode(command, **parameters), to=commands)
        return pcf.collect()

    [made] = remotely("CREATE_Q", MQCA_Q_NAME="MADE", MQIA_Q_TYPE=c.MQQT_LOCAL)
    assert made.reason == 0 and far.depth("MADE") == 0
    assert "AMQ8147" in qm.mqsc("DISPLAY QLOCAL(MADE)", check=False)
    [manager] = remotely("INQUIRE_Q_MGR")
    assert manager["MQCA_Q_MGR_NAME"] == "FAR"
    names = [reply["MQCA_Q_NAME"] for reply in remotely("INQUIRE_Q", MQCA_Q_NAME="*")]
    assert {"MADE", "REQUESTS", "QM1", COMMAND_QUEUE} <= set(names)
