"""Other people's MQSC scripts, from the folder that QUOIN_CORPUS names.

They name real hosts and start programs, so the server is isolated and has no network at all.
"""

import codecs
import os
import re
from pathlib import Path

import pytest

SCRIPTS = (
    sorted(Path(os.environ["QUOIN_CORPUS"]).glob("*.mqsc")) if "QUOIN_CORPUS" in os.environ else []
)
DUMPS = [path for path in SCRIPTS if b"Command issued: dmpmqcfg" in path.read_bytes()]
NO_NETWORK = ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]

pytestmark = pytest.mark.skipif(not SCRIPTS, reason="QUOIN_CORPUS names no scripts")

# The commands that would fail on IBM MQ too, as their message ids. Any other script has none.
NOT_FOUND, SYNTAX, BAD_NAME = "8147", "8405", "8424"
FAILURES = {
    # They refer to objects that they do not define. An authority record needs its object too.
    "cphtestp--clearq": [NOT_FOUND] * 43,
    "iib-docker--mq-config": [NOT_FOUND] * 2,
    "mq-dev-badge-sample--20-config": [NOT_FOUND],
    "mq-kafka-connect-tutorial--3-modifications": [NOT_FOUND],
    "mq-mqsc-editor-plugin--test": [NOT_FOUND],
    "mq-sfbridge-demo--zz99": [NOT_FOUND] * 2,
    # They stop and delete a service before they define it.
    **{
        f"mq-golang--mq_{name}": [NOT_FOUND] * 2
        for name in ["aws", "influx", "json", "opentsdb", "prometheus"]
    },
    **{f"mq-metric-samples--mq_{name}": [NOT_FOUND] * 2 for name in ["json", "otel", "prometheus"]},
    # FAILDLAY is misspelled, so CONNAUTH names nothing.
    "ibm-mq-helm-chart--activedir": [SYNTAX, NOT_FOUND],
    "ibm-mq-helm-chart--openldap": [SYNTAX, NOT_FOUND],
    # SYSTEM.ADMIN.PERFM.EVENT is misspelled.
    "ibmmq_metrics_exporter--monitoring-auth": [NOT_FOUND] * 2,
    # An ADDRESSMAP is given an SSLPEER.
    "ibm-mq-mtls--20-config-2": ["8882"],
    # A name holds a hyphen.
    "mq01--config": [BAD_NAME] * 2,
    # They are templates: %PORT% and +QMNAME+ are for another program to fill in.
    "mq-openstack--CCDT_Setup": [SYNTAX, NOT_FOUND],
    **{f"mq-uniform-clusters--UniCluster{end}": [BAD_NAME] for end in ["", "-2", "-3", "-4"]},
    # A missing listener, # as a comment sign, and an authority that only channels have.
    "refarch-mq-messaging--brown-config": [NOT_FOUND, SYNTAX, "8425", "8425"],
}
NEED_DEVELOPER_OBJECTS = ["ibmmq_metrics_exporter--monitoring-auth", "xk6-ibmmq--mq-config"]


@pytest.fixture
def make_isolated(make_queue_manager, tmp_path):
    def make(folder="first", *arguments):
        return make_queue_manager(
            data=tmp_path / folder, arguments=["--isolated", *arguments], wrapper=NO_NETWORK
        )

    return make


def run(qm, script):
    """What runmqsc answers, without the echo."""
    return qm.run("runmqsc", "-e", input=script, check=False).stdout.decode()


def failures_in(report):
    failures = re.findall(r"^AMQ(\d{4}(?=[EWST])|8405|8420|8461)", report, re.MULTILINE)
    assert bool(failures) != report.endswith(
        "No commands have a syntax error.\nAll valid MQSC commands were processed.\n"
    ), report
    return failures


@pytest.mark.parametrize("path", SCRIPTS, ids=lambda path: path.stem)
def test_a_command_fails_only_where_it_would_on_ibm_mq(make_isolated, path):
    arguments = ["--dev"] if path.stem in NEED_DEVELOPER_OBJECTS else []
    report = run(make_isolated("first", *arguments), path.read_bytes())
    assert failures_in(report) == FAILURES.get(path.stem, []), report


@pytest.mark.parametrize("path", DUMPS, ids=lambda path: path.stem)
def test_a_full_dump_loads_and_dumps_again_the_same(make_isolated, path):
    first, second = make_isolated("first"), make_isolated("second")
    assert failures_in(run(first, path.read_bytes())) == []
    dumped = first.run("dmpmqcfg", "-a").stdout
    assert failures_in(run(second, dumped.encode())) == []
    assert second.run("dmpmqcfg", "-a").stdout == dumped
    assert settings_in(path.read_text()) - settings_in(dumped) == set()


def settings_in(dump):
    """Each line of each command, with the words that say which object it is about."""
    text = re.sub(r"^\*.*\n", "", dump, flags=re.MULTILINE).replace("('')", "(' ')")
    found = set()
    for command in re.split(r"(?<!\+)\n", text):
        lines = [line.strip(" +") for line in command.splitlines()]
        name = " ".join(lines[:4] if command.startswith("SET AUTHREC") else lines[:1])
        found |= {(name, line) for line in lines}
    return found


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "tabs": lambda text: re.sub(r"^ +| (?=\+$)", "\t", text, flags=re.MULTILINE).encode(),
    "trailing-blanks": lambda text: text.replace("\n", "  \n").encode(),
    "no-last-newline": lambda text: text.rstrip().encode(),
}


def test_every_script_runs_alike_however_it_was_saved(make_isolated):
    texts = [path.read_text() for path in SCRIPTS if path not in DUMPS[1:]]
    results = {}
    for manner, save in {"plain": str.encode, **SAVED_AS}.items():
        qm = make_isolated(manner)
        ids = [re.findall(r"^AMQ\d{4}", run(qm, save(text)), re.MULTILINE) for text in texts]
        dumped = qm.run("dmpmqcfg").stdout
        results[manner] = ids, re.sub(r"DESTCORL\(\w+\)", "", dumped)
    assert [manner for manner in SAVED_AS if results[manner] != results["plain"]] == []
