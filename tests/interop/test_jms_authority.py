"""The table of allowed and refused cases, through IBM's JMS client."""

from pathlib import Path

from support import authority
from support.installation import clean_environment
from support.java import CLIENTS, QUICK_START, compile_java, jars_of

HERE = Path(__file__).parent
ACTIONS = {"connect", "put", "get", "browse", "setall", "temporary", "publish", "subscribe"}


def test_jms_meets_the_same_authority(make_queue_manager, installation, tmp_path):
    cache = (installation.build or tmp_path) / "jars"
    jars = jars_of(HERE / "junit/pom.xml", CLIENTS[0].properties, cache)
    classes = compile_java([HERE / "authority/Attempt.java"], jars, tmp_path / "classes", None)
    qm = make_queue_manager(open_to_all=False)
    authority.prepare(qm)
    command = ["java", *QUICK_START, "-cp", classes, "Attempt", qm.port]
    with authority.driven_by(command, clean_environment(), tmp_path) as attempt:
        authority.check_way(qm, attempt, ACTIONS)
