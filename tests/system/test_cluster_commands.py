"""Seeing and tending a cluster in MQSC, REST and `quoin route`. PCF is in interop/test_pcf.py."""

import re

import pytest
from support.cluster import TRANSMIT_QUEUE, Cluster, instances_known, members_known
from support.displays import message_ids, records
from support.network import channel_status
from support.web import PASSWORD, Web

ALONE = "ALTER QMGR REPOS(SHOP)\nDEFINE CLUSRCVR(SHOP.QM1) CLUSTER(SHOP)\n"


def route(qm, *arguments):
    """The exit code, the verdict on each member, and the last line."""
    result = qm.run("quoin", "route", *arguments, check=False)
    lines = result.stdout.splitlines()
    rows = [re.split(r"\s{2,}", line.strip()) for line in lines]
    verdicts = {row[0]: row[-1] for row in rows if len(row) == 9 and row[0] != "MEMBER"}
    return result.returncode, verdicts, lines[-1].strip() if lines else result.stderr


def column(qm, command, *keywords):
    return [" ".join(each[keyword] for keyword in keywords) for each in records(qm, command)]


@pytest.fixture(scope="module")
def shop(lasting_network):
    shop = Cluster(lasting_network)
    full = shop.full("F1")
    host = shop.partial("P1", receiver="CLWLWGHT(20) DESCR('the host') MCAUSER('mqm')")
    host.mqsc("DEFINE TOPIC(PRICES) TOPICSTR('prices') CLUSTER(SHOP) DEFPRTY(3)")
    host.mqsc("DEFINE QREMOTE(GATE) RQMNAME(ELSEWHERE) CLUSTER(SHOP)")
    shop.partial("P2")
    shop.settle()
    shop.share("ORDERS", full, host, attributes="DEFBIND(NOTFIXED) CLWLPRTY(4) DESCR('in')")
    return shop


def test_members_are_shown_as_this_one_reaches_them(shop):
    full, host = shop["F1"], shop["P1"]
    assert (
        "AMQ8441I: Display Cluster Queue Manager details.\n"
        "   CLUSQMGR(P1)                            CHANNEL(SHOP.P1)\n"
        "   CLUSTER(SHOP)\n"
    ) in full.mqsc("DISPLAY CLUSQMGR(P*)")
    described = ("DISPLAY CLUSQMGR(*) ALL", "CLUSQMGR", "DEFTYPE", "QMTYPE", "XMITQ")
    assert column(full, *described) == [
        "F1 CLUSRCVR REPOS ",
        f"P1 CLUSSDRA NORMAL {TRANSMIT_QUEUE}",
        f"P2 CLUSSDRA NORMAL {TRANSMIT_QUEUE}",
    ]
    assert column(host, *described) == [
        f"F1 CLUSSDRB REPOS {TRANSMIT_QUEUE}",
        "P1 CLUSRCVR NORMAL ",
    ]

    [own] = records(host, "DISPLAY QMGR QMID VERSION")
    [seen] = records(full, "DISPLAY CLUSQMGR(P1)")
    assert re.fullmatch(r"\d{4}-\d\d-\d\d", seen["CLUSDATE"])
    expected = {
        "QMID": own["QMID"],
        "VERSION": own["VERSION"],
        "CONNAME": f"127.0.0.1({host.port})",
        "CLWLWGHT": "20",
        "BATCHSZ": "50",
        "DESCR": "the host",
        "MCAUSER": "",
        "STATUS": "RUNNING",
        "SUSPEND": "NO",
    }
    assert {keyword: seen[keyword] for keyword in expected} == expected


def test_members_are_chosen_by_channel_cluster_or_filter(shop):
    for choice, expected in {
        "CHANNEL(SHOP.P*)": ["P1", "P2"],
        "CLUSTER(SH*) CHANNEL(SHOP.F1)": ["F1"],
        "CLUSTER(OTHER)": [],
        "WHERE(QMTYPE EQ REPOS)": ["F1"],
        "WHERE(CLWLWGHT LT 50)": ["P1"],
    }.items():
        assert column(shop["F1"], f"DISPLAY CLUSQMGR(*) {choice}", "CLUSQMGR") == expected
    assert message_ids(shop["F1"], "DISPLAY CLUSQMGR(NOBODY)") == ["AMQ8147E"]


def test_shared_queues_are_shown_only_when_asked_for(shop):
    full = shop["F1"]
    for command, expected in {
        "QUEUE(ORD*)": ["QLOCAL"],
        "QCLUSTER(ORD*)": ["QCLUSTER"] * 2,
        "QUEUE(ORD*) TYPE(QCLUSTER)": ["QCLUSTER"] * 2,
        "QUEUE(ORD*) CLUSINFO": ["QLOCAL", "QCLUSTER", "QCLUSTER"],
        "QUEUE(ORD*) CLUSINFO WHERE(CLUSQMGR EQ P1)": ["QCLUSTER"],
        "QC(ORD*) CLUSTER(OTHER)": [],
    }.items():
        assert column(full, f"DISPLAY {command}", "TYPE") == expected, command
    seen = instances_known(full, "ORDERS")["P1"]
    keywords = ("CLUSTER", "CLUSQT", "DEFBIND", "CLWLPRTY", "PUT", "DESCR")
    assert " ".join(map(seen.get, keywords)) == "SHOP QLOCAL NOTFIXED 4 ENABLED in"
    assert column(full, "DISPLAY QCLUSTER(GATE)", "CLUSQT") == ["QMGR"]


def test_a_partial_repository_shows_a_queue_once_it_has_asked(shop):
    asker = shop["P2"]
    assert message_ids(asker, "DISPLAY QCLUSTER(ORDERS)", "DIS QC(*)") == ["AMQ8147E"] * 2
    assert route(asker, "ORDERS")[0] == 0
    assert instances_known(asker, "ORDERS").keys() == {"F1", "P1"}


def test_shared_topics_are_shown_everywhere(shop):
    [seen] = shop.wait_until(lambda: records(shop["P2"], "DISPLAY TCLUSTER(PRICES)"), "the topic")
    keywords = ("TYPE", "TOPICSTR", "DEFPRTY", "CLUSQMGR", "CLSTATE")
    assert " ".join(map(seen.get, keywords)) == "CLUSTER prices 3 P1 ACTIVE"
    for choice, expected in {
        "": ["LOCAL"],
        "TYPE(LOCAL)": ["LOCAL"],
        "TYPE(CLUSTER)": ["CLUSTER"],
        "TYPE(ALL)": ["LOCAL", "CLUSTER"],
        "CLUSINFO": ["LOCAL", "CLUSTER"],
    }.items():
        assert column(shop["P1"], f"DISPLAY TOPIC(PRI*) {choice}".strip(), "TYPE") == expected


def test_a_dump_has_nothing_of_other_members(shop):
    full = shop["F1"]
    dumped = full.run("dmpmqcfg").stdout
    assert dumped.count("('ORDERS')") == 1
    assert not re.search("GATE|PRICES|SHOP.P1", dumped)
    assert "DEFINE" not in full.mqsc("DISPLAY QUEUE(GATE) CLUSINFO SCRIPT(FULL)")


def test_route_names_the_step_that_removes_each_candidate(cluster):
    full, first, second = cluster.full("F1"), cluster.partial("P1"), cluster.partial("P2")
    cluster.settle()
    cluster.share("ORDERS", first, second)
    full.mqsc("DEFINE QALIAS(SALES) TARGET(ORDERS)")
    shown = full.quoin("route", "SALES")
    assert "It passes QALIAS(SALES) TARGET(ORDERS).\n" in shown
    code, verdicts, _ = route(full, "SALES")
    assert (code, sorted(verdicts.values())) == (0, ["as good, but it is not its turn", "chosen"])
    assert full.quoin("route", "SALES") == shown, "asking uses up no turn"

    # Each step comes earlier in the algorithm than the one before it.
    by_way = f"It goes to ORDERS at P2, by way of {TRANSMIT_QUEUE} and the channel SHOP.P2."
    for member, command, verdict in [
        (second, "ALTER QLOCAL(ORDERS) CLWLPRTY(1)", "another instance has a higher CLWLPRTY"),
        (second, "ALTER CLUSRCVR(SHOP.P2) CLWLPRTY(1)", "another channel has a higher CLWLPRTY"),
        (full, "STOP CHANNEL(SHOP.P1)", "its channel is stopped"),
        (first, "SUSPEND QMGR CLUSTER(SHOP)", "its queue manager is suspended"),
        (first, "ALTER QLOCAL(ORDERS) PUT(DISABLED)", "it has PUT(DISABLED)"),
    ]:
        member.mqsc(command)
        expected = 0, {"P1": verdict, "P2": "chosen"}, by_way
        cluster.wait_until(lambda expected=expected: route(full, "ORDERS") == expected, verdict)
    assert route(full, "ORDERS", "--to", "P2") == (0, {"P2": "chosen"}, by_way)

    second.mqsc("ALTER QLOCAL(ORDERS) PUT(DISABLED)")
    cluster.wait_until(lambda: route(full, "ORDERS")[0] == 3, "the refusal")
    assert route(full, "ORDERS")[2].startswith("Refused with 2268 MQRC_CLUSTER_PUT_INHIBITED")


def test_route_explains_a_queue_that_is_in_no_cluster(qm):
    qm.mqsc("DEFINE QLOCAL(QM2) USAGE(XMITQ)\nDEFINE QREMOTE(FAR) RNAME(IN) RQMNAME(QM2)")
    assert route(qm, "DEV.QUEUE.1") == (0, {}, "It goes to the local queue DEV.QUEUE.1.")
    for arguments in (["FAR"], ["IN", "--to", "QM2"]):
        assert route(qm, *arguments) == (0, {}, "It goes to IN at QM2, by way of QM2.")
    qm.mqsc(
        "DEFINE QALIAS(NEWS) TARGTYPE(TOPIC) TARGET(DEV.BASE.TOPIC)\n"
        "DEFINE QALIAS(SHUT) TARGET(FAR) PUT(DISABLED)"
    )
    for arguments, code, text in [
        (["NEWS"], 0, "published on the topic DEV.BASE.TOPIC"),
        (["SYSTEM.DEFAULT.MODEL.QUEUE"], 0, "made from the model"),
        (["SHUT"], 3, "Refused with 2051 MQRC_PUT_INHIBITED: SHUT has"),
        (["MISSING"], 3, "Refused with 2085"),
        (["IN", "--to", "QM3"], 3, "Refused with 2087"),
        (["A') QMNAME('B"], 1, "not a valid name for a queue"),
        (["IN", "--to", "Q" * 49], 1, "AMQ8424E"),
    ]:
        found, _, last = route(qm, *arguments)
        assert found == code and text in last, (arguments, last)


def test_suspending_is_seen_by_others_and_force_stops_the_receiver(cluster):
    full, member = cluster.full("F1"), cluster.partial("P1")
    cluster.settle()
    member.mqsc("DEFINE NAMELIST(BOTH) NAMES(SHOP, OTHER)\nDEFINE NAMELIST(NONE) NAMES(OTHER)")

    def obey(command, message_id, suspended):
        assert message_ids(member, command) == [message_id]
        cluster.wait_until(lambda: members_known(full)["P1"]["SUSPEND"] == suspended, command)
        return channel_status(member, "SHOP.P1").get("STATUS")

    assert obey("SUSPEND QMGR CLUSTER(SHOP)", "AMQ8557I", "YES") != "STOPPED"
    assert "Cluster        SHOP, as a partial repository, suspended\n" in member.quoin("status")
    obey("RESUME QMGR CLUSNL(BOTH)", "AMQ8556I", "NO")
    assert obey("SUSPEND QMGR CLUSNL(BOTH) MODE(FORCE)", "AMQ8557I", "YES") == "STOPPED"
    member.restart()
    assert members_known(member)["P1"]["SUSPEND"] == "YES"
    assert obey("RESUME QMGR CLUSTER(SHOP)", "AMQ8556I", "NO") != "STOPPED"
    member.mqsc("STOP CHANNEL(SHOP.P1) MODE(FORCE)\nSUSPEND QMGR CLUSTER(SHOP)")
    assert obey("RESUME QMGR CLUSTER(SHOP)", "AMQ8556I", "NO") == "STOPPED"

    failures = {
        "SUSPEND QMGR CLUSTER(OTHER)": "AMQ8147E",
        "SUSPEND QMGR CLUSNL(MISSING)": "AMQ8147E",
        "SUSPEND QMGR CLUSNL(NONE)": "AMQ8425E",
        "SUSPEND QMGR CLUSTER(SHOP) CLUSNL(BOTH)": "AMQ8425E",
        "SUSPEND QMGR CLUSTER(*)": "AMQ8424E",
        f"SUSPEND QMGR CLUSTER({'S' * 49})": "AMQ8413E",
        "SUSPEND QMGR": "AMQ8405I",
        "RESUME QMGR CLUSTER(SHOP) MODE(FORCE)": "AMQ8405I",
    }
    assert message_ids(member, *failures) == list(failures.values())
    assert members_known(member)["P1"]["SUSPEND"] == "NO"


def test_refresh_forgets_and_reset_removes(cluster):
    full, asker, host = cluster.full("F1"), cluster.partial("P1"), cluster.partial("P2")
    cluster.settle()
    cluster.share("ORDERS", host)
    for refresh in ("REFRESH CLUSTER(SHOP)", "REFRESH CLUSTER(*) REPOS(YES)"):
        assert route(asker, "ORDERS")[:2] == (0, {"P2": "chosen"})
        assert message_ids(asker, refresh) == ["AMQ8558I"]
        assert not instances_known(asker, "ORDERS")
    assert route(asker, "ORDERS")[:2] == (0, {"P2": "chosen"})

    removal = "RESET CLUSTER(SHOP) ACTION(FORCEREMOVE)"
    assert message_ids(asker, f"{removal} QMNAME(P2)") == ["AMQ8101S"]
    failures = {
        "REFRESH CLUSTER(SHOP) REPOS(YES)": "AMQ8101S",
        "REFRESH CLUSTER(*) REPOS(YES)": "AMQ8101S",
        "RESET CLUSTER(SHOP) QMNAME(P2)": "AMQ8405I",
        removal: "AMQ8425E",
        f"{removal} QMNAME(P2) QMID(P2)": "AMQ8425E",
        f"{removal} QMNAME(NOBODY)": "AMQ8147E",
        f"{removal} QMNAME(F1)": "AMQ8148E",
    }
    assert message_ids(full, *failures) == list(failures.values())

    host.stop()
    identifier = members_known(full)["P2"]["QMID"]
    assert message_ids(full, f"{removal} QMID('{identifier}') QUEUES(YES)") == ["AMQ8559I"]
    assert members_known(full).keys() == {"F1", "P1"}
    cluster.wait_until(lambda: not instances_known(asker, "ORDERS"), "the queue to be removed")


def test_the_shorthand_stands_for_a_channel_of_its_type(qm):
    shown = qm.mqsc("DEF CLUSRCVR(TO.QM1)\nDEF CLUSSDR(TO.QM2)")
    assert shown.count("does nothing until it has a CLUSTER") == 2
    assert shown.count("does nothing until its CONNAME") == 1
    assert column(qm, "DISPLAY CHANNEL(TO.*)", "CHLTYPE") == ["CLUSRCVR", "CLUSSDR"]
    assert column(qm, "DISPLAY CLUSSDR(TO.*)", "CHANNEL") == ["TO.QM2"]
    answers = {
        "ALTER CLUSRCVR(TO.QM1) BATCHSZ(7)": "AMQ8016I",
        "ALTER CLUSSDR(TO.QM1) BATCHSZ(7)": "AMQ8151E",
        "DELETE CLUSSDR(TO.QM1)": "AMQ8151E",
        "DEFINE CLUSSDR(TO.QM3) CHLTYPE(SDR)": "AMQ8405I",
        "DEFINE CHANNEL(TO.QM3) CHLTYPE(CLUSSDR)": "AMQ8214E",
        "DELETE CLUSRCVR(TO.QM1)": "AMQ8015I",
    }
    assert message_ids(qm, *answers) == list(answers.values())


def test_a_dump_of_a_shorthand_definition_loads(qm):
    qm.mqsc("DEF CLUSSDR(TO.QM2)")
    dumped = qm.run("dmpmqcfg", "-n", "TO.QM2").stdout
    qm.mqsc(f"DELETE CLUSSDR(TO.QM2)\n{dumped}DISPLAY CLUSSDR(TO.QM2)")


def test_a_sender_that_nobody_has_answered_has_a_stand_in(cluster):
    absent, member = cluster.network.manager("F1"), cluster.network.manager("P1")
    absent.stop()
    member.mqsc(cluster.definition("CLUSSDR", absent))
    [(name, shown)] = members_known(member).items()
    assert name == f"SYSTEM.TEMPQMGR.127.0.0.1({absent.port})"
    assert (shown["DEFTYPE"], shown["CHANNEL"], shown["SHORTTMR"]) == ("CLUSSDR", "SHOP.F1", "1")


def test_definitions_that_a_cluster_cannot_have_are_refused(qm):
    qm.mqsc("DEFINE QLOCAL(SHARED) CLUSTER(SHOP)\nDEFINE QLOCAL(OUT) USAGE(XMITQ) CLCHNAME('S*.*')")
    before = qm.run("dmpmqcfg").stdout
    for command, cause in {
        "ALTER QLOCAL(SHARED) CLUSNL(MANY)": "CLUSTER or CLUSNL must be blank",
        "DEFINE CLUSRCVR(C) CLUSTER(SHOP) CLUSNL(MANY)": "CLUSTER or CLUSNL must be blank",
        "ALTER QMGR REPOS(SHOP) REPOSNL(MANY)": "REPOS or REPOSNL must be blank",
        "ALTER QLOCAL(SHARED) USAGE(XMITQ)": "USAGE(XMITQ) cannot be shared",
        "DEFINE QLOCAL(COPY) LIKE(OUT) CLUSNL(MANY)": "USAGE(XMITQ) cannot be shared",
        "ALTER QLOCAL(SYSTEM.CLUSTER.COMMAND.QUEUE) CLUSTER(SHOP)": "queue cannot be shared",
        "DEFINE QALIAS(SYSTEM.CHANNEL.MINE) CLUSTER(SHOP)": "queue cannot be shared",
        "ALTER QLOCAL(OUT) USAGE(NORMAL)": "CLCHNAME is only for",
        "DEFINE QMODEL(M) CLCHNAME(S)": "CLCHNAME is only for",
        "ALTER QLOCAL(OUT) CLCHNAME('S?')": "AMQ8424E",
        f"ALTER QMGR DEFXMITQ({TRANSMIT_QUEUE})": "AMQ8520E",
    }.items():
        assert cause in qm.mqsc(command, check=False), command
    assert qm.run("dmpmqcfg").stdout == before


def test_check_warns_of_a_channel_that_would_do_nothing(qm, tmp_path):
    script = tmp_path / "join.mqsc"
    script.write_text(
        f"{ALONE}DEFINE QLOCAL(Q) CLUSTER(SHOP) DEFBIND(NOTFIXED) CLWLRANK(2)\n"
        "DEFINE CLUSRCVR(IDLE)\n"
        "DEFINE CLUSSDR(SHOP.QM2) CLUSTER(SHOP) CONNAME('127.0.0.1(1)') CLWLWGHT(9)\n"
    )
    shown = qm.run("quoin", "check", script, check=False).stdout
    assert re.findall(r":(\d+): warning: (\w+)", shown) == [("4", "IDLE"), ("5", "CLWLWGHT")]


def test_a_member_grants_authority_on_queues_that_it_lacks(qm):
    grant = "SET AUTHREC PROFILE(FAR) OBJTYPE({}) PRINCIPAL('ann') AUTHADD(DSP)"
    assert message_ids(qm, grant.format("QUEUE")) == ["AMQ8147E"]
    qm.mqsc(ALONE)
    assert message_ids(qm, *map(grant.format, ["QUEUE", "PROCESS"])) == ["AMQ8862I", "AMQ8147E"]
    profile = ("-m", "QM1", "-t", "queue", "-n", "FAR", "-p", "ann")
    qm.run("setmqaut", *profile, "+put")
    assert {"put", "dsp"} <= set(qm.run("dspmqaut", *profile).stdout.split())


def test_rest_tends_a_cluster_and_keeps_to_the_users_authority(make_queue_manager):
    web = Web.start(make_queue_manager, open_to_all=False)
    web.qm.mqsc(
        f"{ALONE}DEFINE QLOCAL(SEEN) CLUSTER(SHOP)\nDEFINE QLOCAL(SECRET) CLUSTER(SHOP)\n"
        "SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('watcher') AUTHADD(CONNECT, DSP, CHG)\n"
        "DEFINE QALIAS(SEEN.TOO) TARGET(HIDDEN)\nDEFINE QREMOTE(HIDDEN) RNAME(SEEN) RQMNAME(QM1)\n"
        "SET AUTHREC PROFILE(SEEN.TOO) OBJTYPE(QUEUE) PRINCIPAL('watcher') AUTHADD(DSP)\n"
        "SET AUTHREC PROFILE(SEEN) OBJTYPE(QUEUE) PRINCIPAL('watcher') AUTHADD(DSP)"
    )
    web.qm.quoin("user", "add", "watcher", input=PASSWORD)

    def ask(command, qualifier, user="admin", name=None, **parameters):
        request = {"type": "runCommandJSON", "command": command, "qualifier": qualifier}
        request |= {"parameters": parameters} | ({"name": name} if name else {})
        return web.action(request, user).json["commandResponse"]

    def reasons(*arguments, **options):
        return [entry["reasonCode"] for entry in ask(*arguments, **options)]

    assert reasons("suspend", "qmgr", "watcher", cluster="SHOP") == [2035]
    assert reasons("refresh", "cluster", "watcher", name="SHOP") == [2035]
    assert reasons("display", "qcluster", "watcher", name="SE*") == [0, 2035]
    assert reasons("display", "route", "watcher", name="SEEN") == [0]
    assert reasons("display", "route", "watcher", name="SECRET") == [2035]
    assert reasons("display", "route", "watcher", name="SEEN.TOO") == [2035]
    assert reasons("refresh", "cluster", name="SHOP", repos="no") == [0]
    assert reasons("suspend", "qmgr", cluster="SHOP", mode="quiesce") == [0]
    removal = {"action": "forceremove", "qmname": "NOBODY", "queues": "yes"}
    assert reasons("reset", "cluster", name="SHOP", **removal) == [2085]
    [member] = ask("display", "clusqmgr", "watcher", name="QM1")
    assert [member["parameters"][key] for key in ("qmtype", "suspend")] == ["REPOS", "YES"]
    metrics = web.call("GET", "/metrics").body.decode()
    assert 'quoin_cluster_suspended{qmgr="QM1",cluster="SHOP"} 1\n' in metrics


def test_applications_are_shown_by_queue_manager_and_by_instance(qm):
    [own] = records(qm, "DISPLAY QMGR QMID")
    [share] = records(qm, "DISPLAY APSTATUS('runmqsc') TYPE(QMGR)")
    assert [share[key] for key in ("TYPE", "QMID", "COUNT")] == ["QMGR", own["QMID"], "1"]
    instances = "DISPLAY APSTATUS('runmqsc') TYPE(LOCAL) WHERE(MOVABLE EQ NO)"
    assert column(qm, instances, "TYPE", "CONNS", "IMMREASN") == ["LOCAL 1 NOTCLIENT"]
