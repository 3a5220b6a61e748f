"""The limits on definitions, at the last value that is taken and the first that is not.

Those of attributes are read from docs/attributes.md, so that one added there is tried too.
"""

import itertools
import re

import pytest
from support.installation import SOURCE_ROOT

TOO_LONG = "AMQ8413E"
NOWHERE = "CONNAME('127.0.0.1(1)')"

# For each type, a command with the attributes that it cannot do without.
COMMANDS = {
    "QMGR": "ALTER QMGR",
    **{kind: f"DEFINE {kind}({{}})" for kind in ("QLOCAL", "QMODEL", "QALIAS", "QREMOTE")},
    **{kind: f"DEFINE {kind}({{}})" for kind in ("PROCESS", "NAMELIST", "SERVICE", "COMMINFO")},
    **{
        kind: f"DEFINE CHANNEL({{}}) CHLTYPE({kind}) {needed}"
        for kinds, needed in [
            (("SVRCONN", "RCVR", "AMQP", "MQTT"), ""),
            (("RQSTR", "CLNTCONN", "CLUSSDR", "CLUSRCVR"), NOWHERE),
            (("SDR", "SVR"), f"{NOWHERE} XMITQ(OUT)"),
        ]
        for kind in kinds
    },
    "TOPIC": "DEFINE TOPIC({0}) TOPICSTR({0})",
    "SUB": "DEFINE SUB({0}) TOPICSTR({0}) DEST(SYSTEM.DEFAULT.LOCAL.QUEUE)",
    "LISTENER": "DEFINE LISTENER({}) TRPTYPE(TCP)",
    "IDPWOS": "DEFINE AUTHINFO({}) AUTHTYPE(IDPWOS)",
    "IDPWLDAP": f"DEFINE AUTHINFO({{}}) AUTHTYPE(IDPWLDAP) {NOWHERE} SHORTUSR(U)",
    "CRLLDAP": f"DEFINE AUTHINFO({{}}) AUTHTYPE(CRLLDAP) {NOWHERE}",
    "OCSP": "DEFINE AUTHINFO({}) AUTHTYPE(OCSP) OCSPURL('http://127.0.0.1:1')",
    "POLICY": "SET POLICY({}) SIGNALG(SHA256) ENCALG(AES256) RECIP('CN=a')",
    "CHLAUTH": "SET CHLAUTH({}) TYPE(ADDRESSMAP) ADDRESS('*') MCAUSER(U)",
}
# Where an attribute needs other company than the usual.
OTHER_COMMANDS = {
    ("QMGR", "REPOSNL"): "ALTER QMGR REPOS(' ')",
    ("QLOCAL", "CLCHNAME"): "DEFINE QLOCAL({}) USAGE(XMITQ)",
    ("QMODEL", "CLCHNAME"): "DEFINE QMODEL({}) USAGE(XMITQ)",
    ("CHLAUTH", "ADDRLIST"): "SET CHLAUTH('*') TYPE(BLOCKADDR) ACTION(REPLACE)",
    ("CHLAUTH", "USERLIST"): "SET CHLAUTH({}) TYPE(BLOCKUSER)",
    ("CHLAUTH", "CLNTUSER"): "SET CHLAUTH({}) TYPE(USERMAP) MCAUSER(U)",
    ("CHLAUTH", "QMNAME"): "SET CHLAUTH({}) TYPE(QMGRMAP) MCAUSER(U)",
    ("CHLAUTH", "SSLPEER"): "SET CHLAUTH({}) TYPE(SSLPEERMAP) MCAUSER(U)",
    ("CHLAUTH", "SSLCERTI"): "SET CHLAUTH({}) TYPE(SSLPEERMAP) SSLPEER('CN=a') MCAUSER(U)",
}
# How the texts that have a grammar begin. Letters fill the rest.
BEGINNINGS = {"SSLPEER": "CN=", "SSLCERTI": "CN=", "SELECTOR": "a = "}
# No value that means anything fills these, so the longest is refused for what it says.
NEVER_SO_LONG = {"SSLCIPH": "there is no CipherSpec", "ADDRLIST": "takes only IP addresses"}

NAMES = (f"N{number}" for number in itertools.count())


@pytest.fixture(scope="module")
def qm(lasting_network):
    """It starts nothing and calls nobody, whatever is defined."""
    qm = lasting_network.manager("QM1", arguments=["--isolated"])
    longest = "A" * 48
    qm.mqsc(
        f"DEFINE QLOCAL({longest})\nDEFINE TOPIC({longest}) TOPICSTR(A)\n"
        f"DEFINE NAMELIST({longest})\nDEFINE AUTHINFO({longest}) AUTHTYPE(IDPWOS)"
    )
    return qm


def answers_to(qm, commands):
    answers = re.split(r"^ +\d+ : .*\n", qm.mqsc("\n".join(commands), False), flags=re.MULTILINE)
    assert len(answers) == len(commands) + 1
    return answers[1:]


def is_taken(answer):
    return re.match(r"AMQ\d{4}I", answer) is not None


def stated_for(kind):
    page = (SOURCE_ROOT / "docs/attributes.md").read_text()
    rows = re.findall(r"^\| `(\w+)` \| ([A-Z ]+) \| ([^|]+) \|", page, re.MULTILINE)
    assert {each for _, kinds, _ in rows for each in kinds.split()} == set(COMMANDS)
    return [(keyword, values) for keyword, kinds, values in rows if kind in kinds.split()]


def text_of(keyword, length):
    return "'" + BEGINNINGS.get(keyword, "").ljust(length, "A") + "'"


def trials_of(keyword, values):
    """Each is a value, and words from its refusal or else None."""
    if numbers := re.match(r"(\d+) to (\d+)", values):
        least, most = map(int, numbers.groups())
        words = numbers[0]
        zero_is_a_word = "`OFF`" in values or "`DISABLED`" in values
        return [
            (-1 if zero_is_a_word else least - 1, words),
            (least, None),
            (most, None),
            (most + 1, words),
        ]
    if text := re.search(r"(\d+) bytes", values):
        longest = int(text[1])
        too_long = "up to 48 characters" if keyword == "NAMES" else TOO_LONG
        return [
            (text_of(keyword, longest), NEVER_SO_LONG.get(keyword)),
            (text_of(keyword, longest + 1), too_long),
        ]
    return []


def setting(kind, keyword, value):
    usual = OTHER_COMMANDS.get((kind, keyword), COMMANDS[kind]).format(next(NAMES))
    return re.sub(rf" {keyword}\(\S*\)", "", usual) + f" {keyword}({value})"


@pytest.mark.parametrize("kind", COMMANDS)
def test_each_attribute_takes_its_whole_range_and_no_more(qm, kind):
    trials = [
        (setting(kind, keyword, value), keyword, words)
        for keyword, values in stated_for(kind)
        for value, words in trials_of(keyword, values)
    ]
    assert trials
    answers = answers_to(qm, [command for command, _, _ in trials])
    wrong = [
        f"{command[:100]}: {answer[:200]!r}"
        for (command, keyword, words), answer in zip(trials, answers, strict=True)
        if not (words in answer and keyword in answer if words else is_taken(answer))
    ]
    assert not wrong, "\n".join(wrong)


def items(form, count):
    return ",".join(form.format(number // 200, number % 200) for number in range(count))


@pytest.mark.parametrize(
    ("command", "item", "most"),
    [
        ("DEFINE NAMELIST(LONG) REPLACE NAMES({})", "Q{}.{}", 256),
        ("DEFINE CHANNEL(LONG) CHLTYPE(SVRCONN) REPLACE SENDDATA({})", "D{}.{}", 16),
        ("SET CHLAUTH(LONG) TYPE(BLOCKUSER) ACTION(REPLACE) USERLIST({})", "U{}.{}", 100),
        ("SET CHLAUTH('*') TYPE(BLOCKADDR) ACTION(REPLACE) ADDRLIST({})", "'127.1.{}.{}'", 256),
    ],
    ids=["NAMES", "any other list", "USERLIST", "ADDRLIST"],
)
def test_the_items_of_a_list(qm, command, item, most):
    taken, refused = answers_to(qm, [command.format(items(item, n)) for n in (most, most + 1)])
    assert is_taken(taken), taken
    assert not is_taken(refused)
    assert re.search(rf"\b{most} [a-z]", refused), refused


@pytest.mark.parametrize(
    ("command", "longest"),
    [
        ("DEFINE QLOCAL({})", 48),
        ("DEFINE CHANNEL({}) CHLTYPE(SVRCONN)", 20),
        ("DEFINE SUB({}) TOPICSTR(A) DESTCLAS(MANAGED)", 10_240),
    ],
    ids=["queue", "channel", "subscription"],
)
def test_the_length_of_a_name(qm, command, longest):
    taken, refused = answers_to(qm, [command.format("L" * n) for n in (longest, longest + 1)])
    assert is_taken(taken), taken
    assert TOO_LONG in refused
