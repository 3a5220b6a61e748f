"""Channel authentication records decide who gets in, and as whom."""

import getpass
import grp
import os
import re
import socket

import pytest
from support.queue_manager import QueueManager
from support.segments import Peer, offer
from support.tls import CHANNEL as SECURE
from support.tls import Site, cast_in
from support.visiting import NO_PASSWORD, visit

ME = getpass.getuser()[:12]
HERE, NEAR, FAR, BANNED, ALSO_BANNED = (
    f"127.0.{end}" for end in ("0.1", "0.2", "9.9", "7.7", "7.8")
)
OPEN_TO_ALL = """
DEFINE QLOCAL(DEV.QUEUE.1)
SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT, INQ)
SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(ALLMQI)
"""
RULES = """
SET CHLAUTH('*') TYPE(BLOCKADDR) ADDRLIST('127.0.7.*')
SET CHLAUTH('APP.*') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS)
SET CHLAUTH('APP.*') TYPE(ADDRESSMAP) ADDRESS('127.0.0.*') MCAUSER('subnet')
SET CHLAUTH('APP.*') TYPE(ADDRESSMAP) ADDRESS('127.0.0.2-9') MCAUSER('range')
SET CHLAUTH('APP.*') TYPE(USERMAP) CLNTUSER('alice') MCAUSER('payer')
SET CHLAUTH('APP.*') TYPE(USERMAP) CLNTUSER('alice') ADDRESS('127.0.9.*') USERSRC(NOACCESS)
SET CHLAUTH('APP.*') TYPE(QMGRMAP) QMNAME('*') MCAUSER('partner')
SET CHLAUTH('APP.OWN') TYPE(ADDRESSMAP) ADDRESS('127.0.0.2') USERSRC(CHANNEL)
SET CHLAUTH('APP.WARN') TYPE(ADDRESSMAP) ADDRESS('*') USERSRC(NOACCESS) WARN(YES)
SET CHLAUTH('STRICT') TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER('strict') CHCKCLNT(REQUIRED)
SET CHLAUTH('LISTED') TYPE(BLOCKUSER) USERLIST('alice', 'o''neil')
SET CHLAUTH('LAX') TYPE(BLOCKUSER) USERLIST(*MQADMIN) WARN(YES)
SET CHLAUTH('TO.MQM') TYPE(USERMAP) CLNTUSER('alice') MCAUSER('mqm')
"""
CHANNELS = {"PLAIN": " ", "APP.A": " ", "APP.OWN": "own", "APP.WARN": " ", "STRICT": " "}
CHANNELS |= {"LISTED": " ", "LAX": " ", "TO.MQM": " ", "AS.MQM": "mqm", "AS.BOSS": "boss"}

# The channel, the user whose password is given, the address, and the user or message that results.
CASES = [
    ("PLAIN", None, HERE, ME),
    ("PLAIN", "alice", FAR, "alice"),
    ("PLAIN", "boss", HERE, "AMQ9776E"),
    ("PLAIN", None, BANNED, "AMQ9782E"),
    ("PLAIN", None, ALSO_BANNED, "AMQ9782E"),
    ("SYSTEM.DEF.SVRCONN", None, HERE, "AMQ9777E"),
    ("SYSTEM.DEF.SVRCONN", None, NEAR, "AMQ9777E"),
    ("SYSTEM.DEF.SVRCONN", "o'neil", HERE, "AMQ9777E"),
    ("APP.A", None, HERE, "subnet"),
    ("APP.A", None, NEAR, "range"),
    ("APP.A", None, FAR, "AMQ9777E"),
    ("APP.A", "alice", NEAR, "payer"),
    ("APP.A", "alice", FAR, "AMQ9777E"),
    ("APP.A", "boss", HERE, "subnet"),
    ("APP.OWN", None, NEAR, "own"),
    ("APP.OWN", "alice", NEAR, "alice"),
    ("APP.OWN", None, HERE, "subnet"),
    ("APP.WARN", None, HERE, "subnet"),
    ("APP.WARN", None, FAR, "AMQ9777E"),
    ("STRICT", "alice", HERE, "strict"),
    ("STRICT", None, HERE, "AMQ9791E"),
    ("STRICT", None, NEAR, "AMQ9791E"),
    ("LISTED", "alice", HERE, "AMQ9776E"),
    ("LISTED", "o'neil", HERE, "AMQ9776E"),
    ("LISTED", "boss", HERE, "boss"),
    ("LAX", "boss", HERE, "boss"),
    ("TO.MQM", "alice", HERE, "AMQ9776E"),
    ("AS.MQM", None, HERE, "AMQ5540E"),
    ("AS.BOSS", None, HERE, "AMQ5540E"),
]
REFUSED = [case for case in CASES if case[3].startswith("AMQ")]


def attempt(qm, channel, user, address):
    """Gives the user that it acts as, or else the id of the message that was logged."""
    result, logged = visit(qm, channel, f"1:{user}:secret" if user else NO_PASSWORD, address)
    if not result.isdigit():
        return result, logged
    [message] = re.findall(r"AMQ\d+E", logged)
    assert result == "2035" or message == "AMQ9782E"
    return message, logged


def runcheck(qm, cases):
    """What is shown for each."""
    commands = [
        f"DISPLAY CHLAUTH({channel}) MATCH(RUNCHECK) ADDRESS('{address}') CLNTUSER('{{}}')".format(
            (user or ME).replace("'", "''")
        )
        for channel, user, address, *_ in cases
    ]
    return re.findall(r"^AMQ.*\n(?:   \w.*\n)*", qm.mqsc("\n".join(commands)), re.MULTILINE)


def advice_in(logged):
    return re.search(r": (SET CHLAUTH.*ACTION\(\w+\))", logged)[1]


@pytest.fixture(scope="module")
def site(installation, tmp_path_factory):
    folder = tmp_path_factory.mktemp("rules")
    qm = QueueManager(
        installation, folder / "data", folder / "log", arguments=(), open_to_all=False
    )
    qm.start()
    try:
        for name, user in CHANNELS.items():
            qm.mqsc(f"DEFINE CHANNEL({name}) CHLTYPE(SVRCONN) MCAUSER('{user}')")
        qm.mqsc(OPEN_TO_ALL + RULES)
        for arguments in (["alice"], ["o'neil"], ["boss", "-g", "mqm"]):
            qm.quoin("user", "add", *arguments, input="secret")
        qm.kill()  # So every case also shows that the records are durable.
        qm.start()
        yield qm
    finally:
        qm.finish()


@pytest.fixture
def bare(make_queue_manager):
    """A new queue manager with the channel APP, on which only channel rules refuse anything."""
    qm = make_queue_manager(arguments=(), open_to_all=False)
    qm.mqsc(OPEN_TO_ALL + "DEFINE CHANNEL(APP) CHLTYPE(SVRCONN)")
    return qm


@pytest.mark.parametrize(("channel", "user", "address", "expected"), CASES)
def test_who_gets_in_and_runcheck_agrees(site, channel, user, address, expected):
    result, logged = attempt(site, channel, user, address)
    assert result == expected
    [shown] = runcheck(site, [(channel, user, address)])
    if expected in ("AMQ9776E", "AMQ9777E", "AMQ9782E", "AMQ9791E"):
        profile, kind = re.search(r"matches CHLAUTH\('(.*?)'\) TYPE\((\w+)\)", logged).groups()
        assert f"CHLAUTH({profile})" in shown and f"TYPE({kind})" in shown
        assert re.search(r"NOACCESS|TYPE\(BLOCK|CHCKCLNT\(REQUIRED\)", shown)
    elif expected == "AMQ5540E":  # RUNCHECK takes every password as given.
        assert "USERLIST(*MQADMIN)" in shown
    else:
        assert re.search(rf"MCAUSER\('?{expected}'?\)|USERSRC\(CHANNEL\)", shown)


@pytest.mark.parametrize("case", [case for case in REFUSED if case[3] != "AMQ5540E"], ids=str)
def test_the_suggested_command_allows_that_case_and_no_other(site, case):
    def verdicts():
        return [re.sub(r"\s+\w+LIST\(.*", "", shown) for shown in runcheck(site, CASES)]

    before = verdicts()
    saved = site.run("dmpmqcfg", "-m", "QM1", "-x", "chlauth").stdout
    command = advice_in(attempt(site, *case[:3])[1])
    site.mqsc(command)
    try:
        assert not attempt(site, *case[:3])[0].startswith("AMQ")
        changes = zip(CASES, before, verdicts(), strict=True)
        assert [each for each, old, new in changes if old != new] == [case]
    finally:
        record = re.match(r"SET CHLAUTH\(.*?\) TYPE\(\w+\)", command)[0]
        site.mqsc(f"{record} ACTION(REMOVEALL)\n{saved}")


def test_a_warning_is_logged(site):
    assert "AMQ9787W" in attempt(site, "APP.WARN", None, HERE)[1]
    assert "AMQ9786W" in attempt(site, "LAX", "boss", HERE)[1]


def test_a_client_learns_nothing_of_the_rules(site):
    env = site.client_env("SYSTEM.DEF.SVRCONN")
    told = site.run("quoin", "put", "DEV.QUEUE.1", "x", env=env, check=False).stderr
    assert "AMQ9777E" in told and "CHLAUTH" not in told


def test_an_exception_for_a_user_who_logged_in_is_not_for_one_who_only_claims_the_name(bare):
    bare.quoin("user", "add", ME, input="secret")
    bare.mqsc(advice_in(attempt(bare, "SYSTEM.DEF.SVRCONN", ME, HERE)[1]))
    assert attempt(bare, "SYSTEM.DEF.SVRCONN", ME, HERE)[0] == ME
    assert attempt(bare, "SYSTEM.DEF.SVRCONN", None, HERE)[0] == "AMQ9791E"
    bare.mqsc("ALTER QMGR CONNAUTH(' ')\nREFRESH SECURITY TYPE(CONNAUTH)")
    assert attempt(bare, "SYSTEM.DEF.SVRCONN", ME, HERE)[0] == "AMQ9793E"


def test_an_administrators_name_alone_opens_nothing_until_both_checks_are_off(bare):
    bare.quoin("user", "join", ME, "-g", "mqm")
    assert attempt(bare, "APP", None, HERE)[0] == "AMQ5540E"
    bare.mqsc("ALTER QMGR CONNAUTH(' ')\nREFRESH SECURITY TYPE(CONNAUTH)")
    assert attempt(bare, "APP", None, HERE)[0] == "AMQ9776E"
    bare.mqsc("SET CHLAUTH(*) TYPE(BLOCKADDR) ADDRLIST(*)\nALTER QMGR CHLAUTH(DISABLED)")
    assert attempt(bare, "APP", None, HERE)[0] == ME
    assert "AMQ8898I" in bare.mqsc("DISPLAY CHLAUTH(*)")
    bare.mqsc("SET CHLAUTH(*) TYPE(BLOCKADDR) ACTION(REMOVEALL)\nALTER QMGR CHLAUTH(ENABLED)")
    bare.quoin("user", "leave", ME, "-g", "mqm")
    assert attempt(bare, "APP", None, HERE)[0] == ME


def test_groups_come_from_the_users_file_and_the_machine(bare):
    bare.quoin("user", "add", ME, "-g", "payments", "-g", "audit", input="one")
    bare.quoin("user", "password", ME, input="two")
    assert bare.quoin("user", "groups", ME).split() == ["audit", "payments"]
    for group in ("payments", grp.getgrgid(os.getgid()).gr_name):
        bare.mqsc("DELETE AUTHREC OBJTYPE(QMGR) GROUP('nobody')", check=False)
        assert visit(bare, "APP")[0] == "2035"
        bare.mqsc(f"SET AUTHREC OBJTYPE(QMGR) GROUP('{group}') AUTHADD(CONNECT, INQ)")
        assert visit(bare, "APP")[0] == ME
        bare.mqsc(f"DELETE AUTHREC OBJTYPE(QMGR) GROUP('{group}')")


def test_host_names_need_revdns_and_are_never_looked_up_in_isolation(bare):
    # The hosts file names this address, so nothing is asked of a name server.
    name = socket.gethostbyaddr(HERE)[0]
    rule = "SET CHLAUTH(APP) TYPE(ADDRESSMAP) ACTION(REPLACE)"
    bare.mqsc(f"{rule} ADDRESS('*') MCAUSER('any')\n{rule} ADDRESS('{name[:3]}*') MCAUSER('named')")
    assert attempt(bare, "APP", None, HERE)[0] == "named"
    check = f"DISPLAY CHLAUTH(APP) MATCH(RUNCHECK) ADDRESS('{HERE}') CLNTUSER(X)"
    assert "MCAUSER(named)" in bare.mqsc(check)
    bare.mqsc("ALTER QMGR REVDNS(DISABLED)")
    assert attempt(bare, "APP", None, HERE)[0] == "any"
    bare.mqsc("ALTER QMGR REVDNS(ENABLED)")
    bare.arguments.append("--isolated")
    bare.restart()
    assert attempt(bare, "APP", None, HERE)[0] == "any"


def test_certificates(bare, tmp_path_factory):
    tls = Site(bare, cast_in(tmp_path_factory.getbasetemp()))
    rule = f"SET CHLAUTH('{SECURE}') TYPE(SSLPEERMAP) ACTION(REPLACE)"
    for change, reason in [
        ("SSLPEER('O=Acme*') USERSRC(NOACCESS)", 2035),
        ("SSLPEER('CN=other') USERSRC(CHANNEL)", 2035),
        ("SSLPEER('CN=ord*') MCAUSER('orders')", 0),
        ("SSLPEER('CN=ord*') SSLCERTI('CN=Another') USERSRC(NOACCESS)", 0),
        ("SSLPEER('CN=ord*') SSLCERTI('CN=Root') USERSRC(NOACCESS)", 2035),
    ]:
        bare.mqsc(f"{rule} {change}")
        assert tls.connect().reason == reason, change
    check = f"DISPLAY CHLAUTH('{SECURE}') MATCH(RUNCHECK) CLNTUSER(X) SSLPEER('CN=orders')"
    assert "USERSRC(NOACCESS)" in bare.mqsc(check + " SSLCERTI('CN=Root,O=Acme')")
    assert "MCAUSER(orders)" in bare.mqsc(check)
    bare.mqsc(advice_in(bare.log().splitlines()[-1]))
    tls.accepts()
    other = tls.cast.bundle(tls.cast.make("/CN=ordinary", tls.cast.issuer), tls.cast.trust)
    assert tls.connect(keys=other).reason == 2035


def test_the_developer_rules(make_queue_manager):
    passwords = {"MQ_APP_PASSWORD": "secret", "MQ_ADMIN_PASSWORD": "secret"}
    qm = make_queue_manager(environment=passwords, open_to_all=False)
    qm.mqsc("DEFINE CHANNEL(OWN) CHLTYPE(SVRCONN)")
    qm.environment = {}
    qm.restart()
    for channel, user, expected in [
        ("DEV.APP.SVRCONN", "app", "app"),
        ("DEV.APP.SVRCONN", None, "AMQ9791E"),
        ("DEV.ADMIN.SVRCONN", "admin", "mqm"),
        ("DEV.ADMIN.SVRCONN", "app", "AMQ9777E"),
        ("DEV.ADMIN.SVRCONN", None, "AMQ9777E"),
        ("OWN", "app", "AMQ9777E"),
    ]:
        assert attempt(qm, channel, user, HERE)[0] == expected
    qm.quoin("user", "remove", "app")
    qm.restart()
    assert attempt(qm, "DEV.APP.SVRCONN", None, HERE)[0] == "app"


def test_a_flood_of_other_warnings_hides_no_refused_login(bare):
    names = (f"Q{chr(65 + number // 26)}{chr(65 + number % 26)}" for number in range(310))
    for name in names:
        peer = Peer(bare.port)
        with peer.socket:
            peer.ask(offer(name))
    assert bare.log().count("there is no such channel") == 300
    assert attempt(bare, "SYSTEM.DEF.SVRCONN", None, HERE)[0] == "AMQ9777E"
    assert attempt(bare, "APP", "eve", HERE)[0] == "AMQ5534E"
