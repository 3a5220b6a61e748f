"""Other people's clients of the HTTP port: pymqrest, and Prometheus's parser of metrics."""

import functools
import hashlib
import importlib
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support.ports import reserve_port
from support.segments import Peer
from support.web import PASSWORD, Web, message_path

PINS = Path(__file__).parent / "python/web-requirements.txt"


@pytest.fixture(scope="module")
def packages(installation, tmp_path_factory):
    """Imports a pinned package. They are installed once, and kept until a pin changes."""
    digest = hashlib.sha256(PINS.read_bytes() + sys.version.encode()).hexdigest()[:16]
    folder = (installation.build or tmp_path_factory.mktemp("builds")) / "bindings" / digest
    if not folder.exists():
        unfinished = folder.with_suffix(".unfinished")
        shutil.rmtree(unfinished, ignore_errors=True)
        install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "-r", PINS]
        # pymqrest asks for Python 3.12, and runs unchanged on Debian's 3.11.
        subprocess.run([*install, "--ignore-requires-python", "--target", unfinished], check=True)
        unfinished.rename(folder)
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(folder)
        patch.setenv("no_proxy", "127.0.0.1")
        yield importlib.import_module


@pytest.fixture
def web(make_queue_manager):
    return Web.start(make_queue_manager)


@pytest.mark.filterwarnings("ignore:Unverified HTTPS request")
@pytest.mark.parametrize("login", ["BasicAuth", "LTPAAuth"])
def test_pymqrest_administers_a_queue_manager(packages, web, login):
    pymqrest = packages("pymqrest")
    connect = functools.partial(
        pymqrest.MQRESTSession,
        f"https://127.0.0.1:{web.port}/ibmmq/rest/v2",
        "QM1",
        credentials=getattr(pymqrest, login)("admin", PASSWORD),
        verify_tls=False,
    )
    session = connect()
    assert session.display_qmgr()["queue_manager_name"] == "QM1"
    assert session.display_qmstatus()["ha_status"] == "RUNNING"

    port = reserve_port()
    objects = {
        "qlocal": {"max_queue_depth": 50, "default_persistence": "yes"},
        "qalias": {"target_queue_name": "DEV.QUEUE.1"},
        "qremote": {"remote_queue_name": "FAR", "remote_queue_manager_name": "QM2"},
        "qmodel": {"definition_type": "permdyn"},
        "channel": {"channel_type": "svrconn", "heartbeat_interval": 30},
        "topic": {"topic_string": "prices/it's"},
        "namelist": {},
        "process": {"application_id": "/bin/true"},
        "listener": {"transport_type": "tcp", "port": port},
    }
    for kind, attributes in objects.items():
        ensure, name = getattr(session, f"ensure_{kind}"), f"MY.{kind.upper()}"
        wanted = attributes | {"description": "Made by a tool"}
        assert [ensure(name, wanted).action.name for _ in range(2)] == ["CREATED", "UNCHANGED"]
    assert session.ensure_qlocal("MY.QLOCAL", {"max_queue_depth": 60}).action.name == "UPDATED"
    assert "MAXDEPTH(60)" in web.qm.mqsc("DISPLAY QLOCAL(MY.QLOCAL)")

    web.put("MY.QLOCAL", "text")
    [deep] = session.display_queue("MY.*", where="current_queue_depth GT 0")
    assert deep["queue_name"] == "MY.QLOCAL"
    assert session.display_qstatus("MY.QLOCAL")[0]["current_queue_depth"] == 1
    with pytest.raises(pymqrest.MQRESTCommandError):
        session.delete_qlocal("MY.QLOCAL")
    session.clear_qlocal("MY.QLOCAL")
    session.delete_qlocal("MY.QLOCAL")
    assert "AMQ8147E" in web.qm.mqsc("DISPLAY QLOCAL(MY.QLOCAL)", check=False)

    # Its table for a listener's status lacks the listener's own name.
    lenient = connect(mapping_strict=False)
    lenient.start_listener_sync("MY.LISTENER", config=pymqrest.SyncConfig(60, 0.01))
    application = Peer(port)
    application.open()
    assert session.display_chstatus("DEV.APP.SVRCONN")[0]["channel_status"] == "RUNNING"
    handles = session.display_conn("*", {"connection_info_type": "handle"})
    assert [handle["object_name"] for handle in handles] == ["DEV.QUEUE.1"]

    # Its strict mapping refuses any attribute that it does not know from IBM MQ.
    for kind in ("queue", "channel", "topic", "listener", "namelist", "process"):
        assert getattr(session, f"display_{kind}")("*")


@pytest.fixture
def scrape(packages, web):
    """The value of each sample, by its metric and its object."""
    parse = packages("prometheus_client.parser").text_string_to_metric_families

    def run(user="admin"):
        reply = web.call("GET", "/metrics", user=user)
        assert reply.status == 200, reply.body
        families = list(parse(reply.body.decode()))
        assert len({family.name for family in families}) == len(families)
        found = {}
        for sample in (sample for family in families for sample in family.samples):
            assert sample.labels.pop("qmgr") == "QM1"
            found[sample.name.removesuffix("_total"), *sample.labels.values()] = sample.value
        return found

    return run


def test_metrics_follow_what_happens(web, scrape):
    web.qm.mqsc("DEFINE QLOCAL(GONE)\nSTOP CHANNEL(DEV.ADMIN.SVRCONN)")
    before = scrape()
    for queue in ("DEV.QUEUE.2", "DEV.QUEUE.2", "DEV.QUEUE.2", "GONE"):
        web.put(queue, "12345", {"ibm-mq-md-persistence": "persistent"})
    web.call("DELETE", message_path("DEV.QUEUE.2"))
    web.qm.mqsc("DELETE QLOCAL(GONE) PURGE")
    application = Peer(web.qm.port)
    application.open()
    after = scrape()

    rises = {
        ("ibmmq_qmgr_mqput_mqput1",): 4,
        ("ibmmq_qmgr_mqput_mqput1_bytes",): 20,
        ("ibmmq_qmgr_destructive_get",): 1,
        ("ibmmq_qmgr_commit",): 1,
        ("ibmmq_qmgr_connection_count",): 1,
        ("quoin_store_messages",): 2,
        ("ibmmq_queue_depth", "DEV.QUEUE.2"): 2,
        ("ibmmq_queue_mqput_mqput1_count", "DEV.QUEUE.2"): 3,
        ("ibmmq_queue_mqget_bytes", "DEV.QUEUE.2"): 5,
        ("ibmmq_queue_output_handles", "DEV.QUEUE.1"): 1,
        ("ibmmq_channel_cur_inst", "DEV.APP.SVRCONN"): 1,
        ("quoin_channel_connections", "DEV.APP.SVRCONN"): 1,
    }
    assert {key: after[key] - before[key] for key in rises} == rises
    statuses = [after["ibmmq_channel_status", f"DEV.{name}.SVRCONN"] for name in ("APP", "ADMIN")]
    assert statuses == [3, 6]
    assert after["quoin_store_live_bytes",] > before["quoin_store_live_bytes",]
    assert 0 <= after["ibmmq_qmgr_log_file_system_free_space_percentage",] <= 100

    documented = (Path(__file__).parents[2] / "docs/monitoring.md").read_text()
    assert [key for key in after if key[0].split("_", 2)[2] not in documented] == []


class TestWithoutAuthority:
    @pytest.fixture
    def web(self, make_queue_manager):
        return Web.start(make_queue_manager, open_to_all=False)

    def test_metrics_name_only_what_the_user_may_display(self, web, scrape):
        web.qm.quoin("user", "add", "watcher", input=PASSWORD)
        assert web.send("GET", "/metrics").status == 401
        assert web.call("GET", "/metrics", user="watcher").problem == (403, "MQWB0103E", 2035)
        web.qm.mqsc(
            "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('watcher') AUTHADD(CONNECT, DSP)\n"
            "SET AUTHREC PROFILE(DEV.QUEUE.2) OBJTYPE(QUEUE) PRINCIPAL('watcher') AUTHADD(DSP)"
        )
        assert {key[1:] for key in scrape("watcher")} == {(), ("DEV.QUEUE.2",)}
