"""SET CHLAUTH and DISPLAY CHLAUTH."""

import fnmatch
import itertools
import random
import re

import pytest
from support.stores import start_from_archive

DEFAULTS = ["SYSTEM.ADMIN.SVRCONN", "SYSTEM.*", "*"]


@pytest.fixture
def qm(make_queue_manager):
    return make_queue_manager(arguments=(), open_to_all=False)


def answers(qm, commands):
    """What each command is answered."""
    shown = qm.mqsc("\n".join(commands), check=False)
    pieces = re.split(r"^ +\d+ : .*\n", shown, flags=re.MULTILINE)[1:]
    assert len(pieces) == len(commands)
    return pieces


def profiles(qm, display):
    return re.findall(r"CHLAUTH\((.*?)\)", answers(qm, [display])[0])


def test_the_default_records_and_their_layout(qm):
    assert answers(qm, ["DISPLAY CHLAUTH(*)"])[0].startswith(
        "AMQ8878I: Display channel authentication record details.\n"
        "   CHLAUTH(SYSTEM.ADMIN.SVRCONN)           TYPE(ADDRESSMAP)\n"
        "   ADDRESS(*)                              USERSRC(CHANNEL)\n"
        "AMQ8878I: Display channel authentication record details.\n"
        "   CHLAUTH(SYSTEM.*)                       TYPE(ADDRESSMAP)\n"
        "   ADDRESS(*)                              USERSRC(NOACCESS)\n"
        "AMQ8878I: Display channel authentication record details.\n"
        "   CHLAUTH(*)                              TYPE(BLOCKUSER)\n"
        "   USERLIST(*MQADMIN)\n"
    )
    [shown] = answers(qm, ["DISPLAY CHLAUTH(*) TYPE(BLOCKUSER) ALL"])
    keywords = "CHLAUTH TYPE DESCR CUSTOM USERLIST WARN ALTDATE ALTTIME"
    assert " ".join(re.findall(r"(\w+)\(", shown)) == keywords


def test_an_earlier_releases_queue_manager_gains_them_once(make_queue_manager):
    qm = start_from_archive(make_queue_manager, "format-2")
    assert profiles(qm, "DISPLAY CHLAUTH(*)") == DEFAULTS
    qm.mqsc("SET CHLAUTH('SYSTEM.*') TYPE(ADDRESSMAP) ADDRESS('*') ACTION(REMOVE)")
    qm.kill()
    qm.start()
    assert profiles(qm, "DISPLAY CHLAUTH(*)") == ["SYSTEM.ADMIN.SVRCONN", "*"]


def test_every_type_is_the_same_after_a_crash(qm):
    qm.mqsc("""
        SET CHLAUTH(*) TYPE(BLOCKADDR) ADDRLIST('10.*', '::1') WARN(YES)
        SET CHLAUTH(A) TYPE(SSLPEERMAP) SSLPEER('CN=a') SSLCERTI('O=b') MCAUSER('c') DESCR('d')
        SET CHLAUTH(A) TYPE(USERMAP) CLNTUSER('a') USERSRC(CHANNEL) CHCKCLNT(REQDADM)
        SET CHLAUTH(A) TYPE(QMGRMAP) QMNAME('Q*') ADDRESS('*.example.org') USERSRC(NOACCESS)""")
    before = qm.mqsc("DISPLAY CHLAUTH(*) ALL")
    assert len(set(re.findall(r"TYPE\((\w+)\)", before))) == 6
    qm.kill()
    qm.start()
    assert qm.mqsc("DISPLAY CHLAUTH(*) ALL") == before


def test_which_records_are_shown(qm):
    for display, expected in {
        "(SYSTEM.*)": DEFAULTS[:2],
        "(SYSTEM.*) MATCH(EXACT)": ["SYSTEM.*"],
        "(SYSTEM.DEF.SVRCONN)": [],
        "(SYSTEM.DEF.SVRCONN) MATCH(ALL)": DEFAULTS[1:],
        "(SYSTEM.*.SVRCONN) MATCH(ALL)": DEFAULTS,
        "(APP*) MATCH(ALL)": ["*"],
        "(*) TYPE(ADDRESSMAP)": DEFAULTS[:2],
        "(*) TYPE(ALL) WHERE(USERSRC NE CHANNEL)": ["SYSTEM.*"],
        "(*) WHERE(USERLIST CT '*MQADMIN')": ["*"],
    }.items():
        assert profiles(qm, "DISPLAY CHLAUTH" + display) == expected, display


def test_actions_and_faults(qm):
    address = "SET CHLAUTH(A) TYPE(ADDRESSMAP)"
    users = "SET CHLAUTH(A) TYPE(BLOCKUSER)"
    check = "DISPLAY CHLAUTH(SYSTEM.DEF.SVRCONN) MATCH(RUNCHECK)"
    many = ",".join(f"U{number}" for number in range(100))
    steps = [
        (f"{address} ADDRESS('10.0.0.1-15') MCAUSER('a')", "AMQ8877I"),
        (f"{address} ADDRESS('10.0.0.1-15') MCAUSER('b')", "AMQ8883E"),
        (f"{address} ADDRESS('10.0.0.1-15') MCAUSER('c') ACTION(REPLACE)", "AMQ8877I"),
        ("DISPLAY CHLAUTH(A)", "MCAUSER(c)"),
        (f"{address} ADDRESS('10.0.0.10-20') MCAUSER('a')", "AMQ9781E"),
        (f"{address} ADDRESS('10.0.0.10-15') MCAUSER('a')", "AMQ8877I"),
        (f"{address} ADDRESS('2001:DB8::1') MCAUSER('a')", "AMQ8877I"),
        (f"{address} ADDRESS('2001:db8:0:0:0:0:0:1') ACTION(REMOVE)", "AMQ8877I"),
        (f"{address} ADDRESS('2001:db8::1') ACTION(REMOVE)", "AMQ8884E"),
        (f"{address} ADDRESS('*') ACTION(REMOVEALL)", "AMQ8885E"),
        (f"{address} ACTION(REMOVEALL)", "AMQ8877I"),
        ("DISPLAY CHLAUTH(A)", "AMQ8884E"),
        (f"{users} USERLIST('a', 'b')", "AMQ8877I"),
        (f"{users} USERLIST('b', 'c')", "AMQ8877I"),
        (f"{users} USERLIST('a') ACTION(REMOVE)", "AMQ8877I"),
        (f"{users} USERLIST('b', 'z') ACTION(REMOVE)", "AMQ8884E"),
        ("DISPLAY CHLAUTH(A)", "USERLIST(b,c)"),
        (f"{users} USERLIST({many})", "USERLIST holds up to 100"),
        (f"{users} USERLIST({many}) ACTION(REPLACE)", "AMQ8877I"),
        (f"{users} USERLIST(' ') ACTION(REPLACE)", "AMQ8877I"),
        ("DISPLAY CHLAUTH(A)", "AMQ8884E"),
        (f"{address} ADDRESS('*')", "needs MCAUSER"),
        (f"{address} USERSRC(CHANNEL)", "needs ADDRESS"),
        (f"{address} ADDRESS('*') USERSRC(CHANNEL) SSLPEER('CN=a')", "AMQ8882E"),
        (f"{address} ADDRESS('*') USERSRC(CHANNEL) WARN(YES)", "AMQ8886E"),
        (f"{address} ADDRESS('*') USERSRC(NOACCESS) MCAUSER('a')", "AMQ8886E"),
        (f"{address} ADRESS('*')", "Did you mean ADDRESS?"),
        ("SET CHLAUTH(A) ADDRESS('*')", "needs TYPE"),
        ("SET CHLAUTH('A B') TYPE(BLOCKUSER) USERLIST(A)", "AMQ8891E"),
        ("SET CHLAUTH(A) TYPE(BLOCKADDR) ADDRLIST('10.*')", "AMQ8891E"),
        ("SET CHLAUTH(*) TYPE(BLOCKADDR) ADDRLIST('example.org')", "AMQ9778E"),
        ("SET CHLAUTH(A) TYPE(SSLPEERMAP) SSLPEER('XX=a') MCAUSER('a')", "In SSLPEER"),
        (f"{check} ADDRESS('10.*') CLNTUSER(A)", "AMQ9784E"),
        (f"{check} SSLPEER('CN=*') CLNTUSER(A)", "AMQ9784E"),
        (f"{check} ADDRESS('10.0.0.1')", "needs either CLNTUSER or QMNAME"),
        ("DISPLAY CHLAUTH(A) MATCH(RUNCHECK) CLNTUSER(A)", "AMQ9519E"),
    ]
    faulty = "10.0.0 10.0* 10.0.*.* 10.0.0.256 10.0.0.9-1 10.0.0.0/8 1::2::3 2001::* 1.2.3.4.5 a,b"
    steps += [(f"{address} ADDRESS('{text}') MCAUSER('a')", "AMQ9778E") for text in faulty.split()]
    shown = answers(qm, [command for command, _ in steps])
    for (command, expected), answer in zip(steps, shown, strict=True):
        assert expected in answer, command


def test_address_patterns(qm):
    cases = [
        ("192.*.2", "192.9.9.2", "192.9.2.9"),
        ("192.*.2.*", "192.9.2.9", "192.9.9.2"),
        ("192.0.*.1-8", "192.0.255.8", "192.0.0.9"),
        ("192.0.2.1", "::ffff:192.0.2.1", "::c000:201"),
        ("192.0.2.*", "::ffff:c000:201", "2001:db8::1"),
        ("2001:*:1", "2001:db8::1", "2001:db8::1:2"),
        ("2001:DB8::A-F", "2001:db8:0:0:0:0:0:c", "2001:db8::10"),
    ]
    check = "DISPLAY CHLAUTH(C) MATCH(RUNCHECK) CLNTUSER(U) ADDRESS('{}')"
    qm.mqsc("DEFINE CHANNEL(C) CHLTYPE(SVRCONN)")
    for pattern, inside, outside in cases:
        rule = f"SET CHLAUTH(C) TYPE(ADDRESSMAP) ADDRESS('{pattern}') USERSRC(NOACCESS)"
        commands = [rule, check.format(inside), check.format(outside), rule + " ACTION(REMOVE)"]
        _, blocked, let_in, _ = answers(qm, commands)
        assert "NOACCESS" in blocked, pattern
        assert let_in.startswith("AMQ9783I: Channel will run using MCAUSER('U')."), pattern


# Each list runs from the most specific to the least, in the order that IBM documents.
PROFILES = ["A.B.C", "A.B.*", "A.*.C", "A.*", "*.B.C", "*"]
PARTNERS = [
    ("SSLPEERMAP", "SSLPEER", "CN=a,O=x"),
    ("SSLPEERMAP", "SSLPEER", "CN=a"),
    ("SSLPEERMAP", "SSLPEER", "CN=*"),
    ("SSLPEERMAP", "SSLPEER", "O=x"),
    ("USERMAP", "CLNTUSER", "u"),
    ("QMGRMAP", "QMNAME", "QM.A"),
    ("QMGRMAP", "QMNAME", "QM*"),
    ("ADDRESSMAP", None, None),
]
ADDRESSES = {
    "10.1.1.5": {"10.1.1.5"},
    "10.1.1.4-6": {"10.1.1.5", "10.1.1.6"},
    "10.1.1.0-9": {"10.1.1.5", "10.1.1.6", "10.1.1.9"},
    "10.1.*": {"10.1.1.5", "10.1.1.6", "10.1.1.9", "10.1.2.5"},
    "10.*.5": {"10.1.1.5", "10.1.2.5", "10.2.2.5"},
    "*": {"10.1.1.5", "10.1.1.6", "10.1.1.9", "10.1.2.5", "10.2.2.5", "11.1.1.1"},
}
RANKED = list(itertools.product(PROFILES, PARTNERS, ADDRESSES))


def applies(rule, facts):
    profile, (_, keyword, pattern), address = rule
    parts = facts.get(keyword, "").split(",")
    return (
        fnmatch.fnmatchcase(facts["channel"], profile)
        and facts["ADDRESS"] in ADDRESSES[address]
        and (keyword is None or all(fnmatch.filter(parts, part) for part in pattern.split(",")))
    )


def set_command(rank):
    profile, (kind, keyword, pattern), address = RANKED[rank]
    partner = f"{keyword}('{pattern}')" if keyword else ""
    return f"SET CHLAUTH('{profile}') TYPE({kind}) {partner} ADDRESS('{address}') MCAUSER(R{rank})"


@pytest.mark.parametrize("seed", range(3))
def test_the_most_specific_record_wins_in_whatever_order_they_were_set(qm, seed):
    dice = random.Random(seed)
    channels = ["A.B.C", "A.B.D", "A.D.C", "A.D.D", "D.B.C", "D.D.D"]
    ranks = dice.sample(range(len(RANKED)), 20 + 50 * seed)
    definitions = [f"DEFINE CHANNEL({name}) CHLTYPE(SVRCONN)" for name in channels]
    qm.mqsc("\n".join(definitions + [set_command(rank) for rank in ranks]))
    questions = [
        {"channel": dice.choice(channels), "ADDRESS": dice.choice(sorted(ADDRESSES["*"]))}
        | dice.choice([{"CLNTUSER": "u"}, {"CLNTUSER": "v"}, {"QMNAME": "QM.A"}, {"QMNAME": "QMB"}])
        | dice.choice(
            [{}, {}, *({"SSLPEER": name} for name in ("CN=a,O=x", "CN=a", "CN=b", "O=x"))]
        )
        for _ in range(300)
    ]
    commands = [
        f"DISPLAY CHLAUTH({facts['channel']}) MATCH(RUNCHECK) "
        + " ".join(f"{key}('{value}')" for key, value in facts.items() if key.isupper())
        for facts in questions
    ]
    for facts, answer in zip(questions, answers(qm, commands), strict=True):
        winner = min((rank for rank in ranks if applies(RANKED[rank], facts)), default=None)
        assert ("AMQ9783I" if winner is None else f"MCAUSER(R{winner})") in answer, facts
