"""CLUSSDR and CLUSRCVR channels: their commands and status, and what keeps a stranger out."""

from support.cluster import TRANSMIT_QUEUE, members_known
from support.displays import answers, has, records
from support.network import channel_status, wait_for_depth, wait_for_status
from support.ports import reserve_port
from support.tls import cast_in
from support.waiting import PATIENCE_SECONDS
from support.web import Web


def receive(qm, count):
    return qm.quoin("get", "IN", "-n", count, "-w", int(PATIENCE_SECONDS)).split()


def wait_for_error(cluster, qm, channel, text):
    cluster.wait_until(lambda: text in channel_status(qm, channel).get("LASTERR", ""), text)


def test_the_commands_work_on_a_sender_that_nobody_has_defined(cluster):
    f, p = cluster.full("F"), cluster.partial("P", receiver="BATCHSZ(7)")
    cluster.share("IN", p, attributes="DEFPSIST(YES)")
    f.quoin("put", "IN", "one")
    assert receive(p, 1) == ["one"]
    sender = {"CHLTYPE": "CLUSSDR", "RQMNAME": "P", "XMITQ": TRANSMIT_QUEUE}
    has(channel_status(f, "SHOP.P"), **sender, STATUS="RUNNING", BATCHSZ="7")
    has(channel_status(p, "SHOP.P"), CHLTYPE="CLUSRCVR", RQMNAME="F", XMITQ=None)
    answers(
        f,
        {
            "DISPLAY CHANNEL(SHOP.P)": "AMQ8147E",
            "DELETE CHANNEL(SHOP.P)": "AMQ8147E",
            "PING CHANNEL(SHOP.P)": "AMQ8020I",
            "PING CHANNEL(SHOP.F)": "AMQ8151E",
            "START CHANNEL(SHOP.P)": "AMQ8018I",
            "RESOLVE CHANNEL(SHOP.P) ACTION(COMMIT)": "AMQ9514E",
            "STOP CHANNEL(SHOP.P)": "AMQ8019I",
        },
    )
    wait_for_status(f, "SHOP.P", "STOPPED")
    f.quoin("put", "IN", "two", "three")
    f.mqsc("RESET CHANNEL(SHOP.P) SEQNUM(500)")
    f.restart()
    has(channel_status(f, "SHOP.P"), **sender, STATUS="STOPPED", XQMSGSA="2", BATCHSZ="7")
    (saved,) = records(f, "DISPLAY CHSTATUS(*) SAVED CHLTYPE(CLUSSDR) ALL")
    has(saved, **sender, CHANNEL="SHOP.P", STATUS="STOPPED", INDOUBT="NO")
    f.mqsc("START CHANNEL(SHOP.P)")
    assert receive(p, 2) == ["two", "three"]
    assert int(channel_status(p, "SHOP.P")["CURSEQNO"]) > 500

    p.mqsc("STOP CHANNEL(SHOP.P)")
    wait_for_error(cluster, f, "SHOP.P", "the channel is stopped at P")
    p.mqsc("START CHANNEL(SHOP.P)")
    wait_for_status(f, "SHOP.P", "RUNNING")


def test_a_member_leaves_while_its_channels_run(cluster):
    f, p = cluster.full("F"), cluster.partial("P")
    cluster.settle()
    wait_for_status(p, "SHOP.P", "RUNNING")
    answers(p, {"DELETE CHANNEL(SHOP.F)": "AMQ8148E", "DELETE CHANNEL(SHOP.P)": "AMQ8148E"})
    p.mqsc("ALTER CHANNEL(SHOP.P) CHLTYPE(CLUSRCVR) CLUSTER(' ')")
    cluster.wait_until(lambda: "P" not in members_known(f), "P to have left")
    wait_for_status(p, "SHOP.P", "INACTIVE")
    p.mqsc("ALTER CHANNEL(SHOP.F) CHLTYPE(CLUSSDR) CLUSTER(' ')\nSTOP CHANNEL(SHOP.F)")
    wait_for_status(p, "SHOP.F", "STOPPED")
    p.mqsc("DELETE CHANNEL(SHOP.F)\nDELETE CHANNEL(SHOP.P)")
    assert records(p, "DISPLAY CHSTATUS(*) SAVED") == []


def test_a_receiver_with_no_conname_is_reached_at_the_port_that_is_open(cluster, network):
    f, p = cluster.full("F"), network.manager("P")
    p.mqsc("DEFINE CHANNEL(SHOP.P) CHLTYPE(CLUSRCVR) CLUSTER(SHOP)")
    p.mqsc(cluster.definition("CLUSSDR", f))
    has(wait_for_status(f, "SHOP.P", "RUNNING"), CONNAME=f"127.0.0.1({p.port})")

    ports = {name: reserve_port() for name in ("FIRST", "SECOND")}
    for name, port in ports.items():
        p.mqsc(f"DEFINE LISTENER({name}) TRPTYPE(TCP) PORT({port})")
    p.mqsc("ALTER LISTENER(FIRST) TRPTYPE(TCP) CONTROL(QMGR)")
    p.stop()
    (p.folder / "settings").write_text("listener = FIRST\n")  # In place of a port of its own.
    p.port = None
    p.start()
    has(wait_for_status(f, "SHOP.P", "RUNNING"), CONNAME=f"127.0.0.1({ports['FIRST']})")
    p.mqsc("START LISTENER(SECOND)\nSTOP LISTENER(FIRST)")
    moved = f"127.0.0.1({ports['SECOND']})"
    cluster.wait_until(lambda: members_known(f)["P"]["CONNAME"] == moved, "the new address")


def test_check_lets_only_a_receiver_leave_out_its_host(qm, tmp_path):
    script = tmp_path / "join.mqsc"
    for kind, is_warned in {"CLUSRCVR": False, "CLUSSDR": True}.items():
        script.write_text(f"DEFINE CHANNEL(TO.A) CHLTYPE({kind}) CLUSTER(C) CONNAME('(1415)')")
        shown = qm.quoin("check", script, check=False)
        assert ("keeps the channel from starting" in shown) == is_warned, shown


def test_a_channel_rule_keeps_a_queue_manager_out(cluster):
    rule = "SET CHLAUTH(SHOP.F) TYPE(QMGRMAP) QMNAME(STRANGER)"
    f = cluster.full("F", f"{rule} USERSRC(NOACCESS)")
    stranger = cluster.partial("STRANGER")
    cluster.partial("P")
    cluster.wait_until(lambda: "P" in members_known(f), "P to join")
    wait_for_error(cluster, stranger, "SHOP.F", "does not let this queue manager in")
    f.wait_for_log("AMQ9777E")
    assert members_known(f).keys() == {"F", "P"}
    assert members_known(stranger).keys().isdisjoint({"F", "P"})
    f.mqsc(f"{rule} ACTION(REMOVE)")
    cluster.settle()


def test_automatic_senders_use_tls_and_nobody_joins_without_a_certificate(
    cluster, tmp_path_factory
):
    cast = cast_in(tmp_path_factory.getbasetemp())
    tls = "SSLCIPH(ANY_TLS13)"

    def keys(*holder):
        return f"ALTER QMGR SSLKEYR('{cast.bundle(*holder, cast.trust)}')"

    def certified(name):
        return keys(cast.make(f"/CN={name}", cast.issuer))

    f = cluster.full("F", certified("F"), receiver=tls)
    p, q = (cluster.partial(name, certified(name), receiver=tls, sender=tls) for name in "PQ")
    cluster.share("IN", q)
    p.quoin("put", "IN", "secret")
    assert receive(q, 1) == ["secret"]
    for qm, other in ((p, "CN=Q"), (q, "CN=P")):
        (status,) = records(qm, "DISPLAY CHSTATUS(SHOP.Q) WHERE(RQMNAME NE F) ALL")
        assert (status["SECPROT"], status["SSLPEER"][-4:]) == ("TLSV13", other)
    p.mqsc("REFRESH SECURITY TYPE(SSL)")
    p.quoin("put", "IN", "again")
    assert receive(q, 1) == ["again"]

    plain = cluster.partial("PLAIN")
    nameless = cluster.partial("NAMELESS", keys(), sender=tls)
    wait_for_error(cluster, plain, "SHOP.F", "AMQ9631E")
    wait_for_error(cluster, nameless, "SHOP.F", "AMQ9637E")
    assert members_known(f).keys() == {"F", "P", "Q"}


def test_an_automatic_sender_has_authorities_events_and_metrics(cluster, make_queue_manager):
    def as_app(command):
        return web.mqsc(command, user="app").json["commandResponse"][0]["reasonCode"]

    web = Web.start(make_queue_manager)
    f = cluster.full(web.qm)
    cluster.partial("P")
    wait_for_status(f, "SHOP.P", "RUNNING")
    wait_for_depth(f, TRANSMIT_QUEUE, 0)
    metrics = web.call("GET", "/metrics").body.decode()
    assert 'ibmmq_channel_status{qmgr="QM1",channel="SHOP.P"} 3\n' in metrics
    assert 'ibmmq_channel_messages{qmgr="QM1",channel="SHOP.P",rqmname="P"}' in metrics

    grant = "SET AUTHREC PROFILE(SHOP.P) OBJTYPE(CHANNEL) GROUP('nobody')"
    f.mqsc(f"{grant} AUTHADD(DSP)\nALTER QMGR CHLEV(ENABLED)")
    assert as_app("STOP CHANNEL(SHOP.P)") == 2035
    f.mqsc(f"{grant} AUTHADD(CTRL)")
    assert [as_app(f"{verb} CHANNEL(SHOP.P)") for verb in ("STOP", "RESET")] == [0, 2035]
    wait_for_depth(f, "SYSTEM.ADMIN.CHANNEL.EVENT", 2)
