"""The Spring Boot example, run as its README says."""

import re
import shutil
import subprocess

from support.installation import SOURCE_ROOT, clean_environment
from support.java import QUICK_START
from support.locks import sole_use_of

EXAMPLE = SOURCE_ROOT / "examples/spring"


def shipments(text):
    return re.findall(r"shipped \w+ at attempt \d+", text)


def test_a_template_and_a_listener_container_exchange_orders(make_queue_manager, tmp_path):
    qm = make_queue_manager(open_to_all=False)
    folder = shutil.copytree(EXAMPLE, tmp_path / "spring", ignore=shutil.ignore_patterns("target"))
    environment = clean_environment() | {
        "IBM_MQ_CONNNAME": f"127.0.0.1({qm.port})",
        "JAVA_TOOL_OPTIONS": " ".join(QUICK_START),
    }
    command = ["mvn", "-B", "-q", "spring-boot:run"]
    with sole_use_of((qm.installation.build or tmp_path) / "jars"):
        run = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    promised = shipments((EXAMPLE / "README.md").read_text())
    assert len(promised) == 3 and shipments(run.stdout) == promised, run.stdout
    assert qm.depth("DEV.QUEUE.1") == 0
    assert "AMQ." not in qm.mqsc("DISPLAY QLOCAL(*)")
    assert "refused" not in qm.log() and "Lost" not in qm.log()
