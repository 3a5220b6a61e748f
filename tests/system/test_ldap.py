"""CONNAUTH with AUTHTYPE(IDPWLDAP), against a real OpenLDAP server."""

import shutil
import socket
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from support.slapd import HOST, running_slapd
from support.tls import cast_in
from support.visiting import NO_PASSWORD, visit
from support.waiting import PATIENCE_SECONDS

PEOPLE, GROUPS = "ou=people,dc=example", "ou=groups,dc=example"
CROWDS = "ou=crowds,dc=example"
ALICE = f"cn=Alice (Payments),{PEOPLE}"
RIGHT = "1:alice:alice's"


def entry(name, kind, **attributes):
    key, _, value = name.partition(",")[0].partition("=")
    lines = [f"dn: {name}", f"objectClass: {kind}", f"{key}: {value}"]
    return "\n".join(lines + [f"{key}: {value}" for key, value in attributes.items()]) + "\n\n"


def person(name, uid, **more):
    return entry(name, "inetOrgPerson", sn=uid, uid=uid, userPassword=f"{uid}'s", **more)


ENTRIES = [
    entry("dc=example", "domain"),
    entry(PEOPLE, "organizationalUnit"),
    entry(GROUPS, "organizationalUnit"),
    person("cn=reader,dc=example", "reader"),
    person(ALICE, "alice", mail="alice@example.org", seeAlso=f"cn=tellers,{GROUPS}"),
    person(f"cn=Bob,{PEOPLE}", "bob", mail="shared@example.org"),
    person(f"cn=Carol,{PEOPLE}", "carol", mail="shared@example.org"),
    entry(f"cn=Robot,{PEOPLE}", "person", sn="robot", userPassword="robot's"),
    entry(f"cn=tellers,{GROUPS}", "groupOfNames", member=ALICE, seeAlso=f"cn=staff,{GROUPS}"),
    # It lists the group that it is in, too, so to follow that blindly would never end.
    entry(
        f"cn=staff,{GROUPS}",
        "groupOfNames",
        member=f"cn=tellers,{GROUPS}",
        seeAlso=f"cn=tellers,{GROUPS}",
    ),
    entry(f"cn=posix,{GROUPS}", "posixGroup", gidNumber=1, memberUid="alice"),
    # Bob is in 1,024 of these, and Carol in all.
    entry(CROWDS, "organizationalUnit"),
    *(
        entry(f"cn={number},{CROWDS}", "posixGroup", gidNumber=2, memberUid="carol").rstrip()
        + ("\nmemberUid: bob\n\n" if number else "\n\n")
        for number in range(1025)
    ),
]


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    return cast_in(tmp_path_factory.getbasetemp())


@pytest.fixture(scope="module")
def slapd(tmp_path_factory, cast):
    identity = cast.make("/CN=directory", cast.issuer, extension=f"subjectAltName=IP:{HOST}")
    with running_slapd(tmp_path_factory.mktemp("slapd"), "".join(ENTRIES), identity) as server:
        yield server


def alter(qm, attributes):
    qm.mqsc(f"ALTER AUTHINFO(D) AUTHTYPE(IDPWLDAP) {attributes}\nREFRESH SECURITY TYPE(CONNAUTH)")


@pytest.fixture
def qm(make_queue_manager, slapd):
    qm = make_queue_manager(arguments=(), open_to_all=False)
    qm.mqsc(f"""
        DEFINE QLOCAL(DEV.QUEUE.1)
        DEFINE CHANNEL(APP) CHLTYPE(SVRCONN)
        SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(CONNECT, INQ)
        SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(PUT)
        DEFINE AUTHINFO(D) AUTHTYPE(IDPWLDAP) CONNAME('{slapd.plain}') SHORTUSR('uid') +
            BASEDNU('{PEOPLE}') LDAPUSER('cn=reader,dc=example') LDAPPWD('reader''s') FAILDLAY(0)
        ALTER QMGR CONNAUTH(D)
        REFRESH SECURITY TYPE(CONNAUTH)""")
    return qm


def who(qm, login):
    return visit(qm, "APP", login)[0]


def test_only_the_right_password_of_one_entry_gets_in(qm):
    assert "libldap" not in Path(f"/proc/{qm.pid}/maps").read_text()
    for name in ("alice", "ALICE", "ALICE", ALICE, "cn=Alice (Payments)", "mail=alice@example.org"):
        assert who(qm, f"1:{name}:alice's") == "alice", name
    for login in [
        NO_PASSWORD,
        "1:alice:hunter2",
        "1:alice:",
        "1:eve:alice's",
        "1:al*:alice's",
        "1:*)(uid=alice:alice's",
        r"1:\61lice:alice's",
        "1:reader:reader's",
        "1:cn=reader,dc=example:reader's",
        "1:cn=Robot:robot's",
        "1:mail=shared@example.org:bob's",
    ]:
        assert who(qm, login) == "2035", login
    assert f"cannot log in as '{ALICE}': Invalid credentials" in qm.log()
    assert "CHCKCLNT(REQDADM), then REFRESH" in qm.log()
    assert not any(secret in qm.log() for secret in ("hunter2", "alice's", "reader's", "reader''s"))


def test_the_fields_and_the_class_can_be_chosen(qm):
    alter(qm, "USRFIELD('mail')")
    assert [who(qm, "1:alice@example.org:alice's"), who(qm, RIGHT)] == ["alice", "2035"]
    alter(qm, "USRFIELD('cn') CLASSUSR('person') SHORTUSR('sn')")
    assert who(qm, "1:Robot:robot's") == "robot"
    alter(qm, "LDAPPWD('wrong')")
    result, logged = visit(qm, "APP", "1:Robot:robot's")
    assert result == "2035" and "as LDAPUSER: Invalid credentials" in logged


def test_groups_by_each_method(qm):
    qm.mqsc("DELETE AUTHREC OBJTYPE(QMGR) GROUP('nobody')")
    qm.quoin("user", "join", "alice", "-g", "local")
    alter(qm, f"BASEDNG('{GROUPS}') GRPFIELD('cn')")
    for settings, expected in {
        "AUTHORMD(OS)": {"local"},
        "AUTHORMD(SEARCHGRP) FINDGRP('member')": {"tellers"},
        "NESTGRP(YES)": {"tellers", "staff", f"cn=staff,{GROUPS}"},
        "AUTHORMD(SEARCHUSR) FINDGRP('seeAlso')": {"tellers", "staff", f"cn=staff,{GROUPS}"},
        "NESTGRP(NO)": {"tellers"},
        "AUTHORMD(SRCHGRPSN) CLASSGRP('posixGroup') FINDGRP('memberUid')": {"posix"},
    }.items():
        alter(qm, settings)
        for group in ("local", "tellers", "staff", f"cn=staff,{GROUPS}", "posix"):
            qm.mqsc(f"SET AUTHREC OBJTYPE(QMGR) GROUP('{group}') AUTHADD(CONNECT, INQ)")
            assert who(qm, RIGHT) == ("alice" if group in expected else "2035"), (settings, group)
            qm.mqsc(f"DELETE AUTHREC OBJTYPE(QMGR) GROUP('{group}')")


def test_a_user_may_be_in_1024_groups(qm):
    alter(
        qm,
        f"BASEDNG('{CROWDS}') GRPFIELD('cn') AUTHORMD(SRCHGRPSN) CLASSGRP('posixGroup') "
        "FINDGRP('memberUid')",
    )
    qm.mqsc(
        "DELETE AUTHREC OBJTYPE(QMGR) GROUP('nobody')\n"
        "SET AUTHREC OBJTYPE(QMGR) GROUP('1024') AUTHADD(CONNECT, INQ)"
    )
    assert who(qm, "1:bob:bob's") == "bob"
    assert who(qm, "1:carol:carol's") == "2035"
    qm.wait_for_log("in more than 1024 groups")


def test_seccomm_trusts_only_the_issuers_that_it_is_given(qm, slapd, cast):
    alter(qm, f"SECCOMM(YES) CONNAME('{slapd.secure}')")
    shutil.copy(cast.make_issuer("/CN=Another").certificate, qm.folder / "ldap-ca.pem")
    assert who(qm, RIGHT) == "2035"
    shutil.copy(cast.trust, qm.folder / "ldap-ca.pem")
    assert who(qm, RIGHT) == "alice"
    alter(qm, f"SECCOMM(ANON) CONNAME('{slapd.plain}')")
    assert who(qm, RIGHT) == "2035"


def test_a_server_that_is_down_is_passed_over(qm, slapd, cast):
    shutil.copy(cast.trust, qm.folder / "ldap-ca.pem")
    with socket.socket() as down:
        down.bind((HOST, 0))
        for secure, server in (("NO", slapd.plain), ("YES", slapd.secure)):
            alter(qm, f"CONNAME('{HOST}({down.getsockname()[1]}), {server}') SECCOMM({secure})")
            assert who(qm, RIGHT) == "alice"


@pytest.mark.parametrize("secure", ["NO", "YES"])
def test_a_silent_server_is_given_up_on_and_holds_up_nothing_else(qm, secure):
    with socket.create_server((HOST, 0)) as silent, ThreadPoolExecutor() as background:
        alter(qm, f"CONNAME('{HOST}({silent.getsockname()[1]})') SECCOMM({secure})")
        login = background.submit(who, qm, RIGHT)
        silent.settimeout(PATIENCE_SECONDS)
        with silent.accept()[0]:
            qm.quoin("put", "DEV.QUEUE.1", "meanwhile")
            assert login.result() == "2035"
    assert "AMQ5530E" in qm.log()


def test_an_isolated_queue_manager_asks_no_server(qm):
    with socket.create_server((HOST, 0)) as server:
        alter(qm, f"CONNAME('{HOST}({server.getsockname()[1]})') CHCKCLNT(OPTIONAL)")
        alter(qm, "AUTHORMD(SEARCHGRP) FINDGRP('member')")
        qm.arguments.append("--isolated")
        qm.restart()
        for login in (RIGHT, NO_PASSWORD):
            assert "is isolated, so it asks no server" in visit(qm, "APP", login)[1]
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
