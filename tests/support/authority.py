"""One table of allowed and refused cases, for every way of reaching a queue manager.

A way is a function from a case to whether it was allowed, and the set of actions that it can
express. `check_way` does the rest.
"""

import contextlib
import re
import subprocess
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from support.queue_manager import QueueManager
from support.waiting import PATIENCE_SECONDS, wait_until

PASSWORD = "passw0rd"
GROUPS = {"alice": ["billing"], "bob": [], "o'hara": []}

OBJECTS = """
DEFINE QLOCAL(APP.IN)
DEFINE QLOCAL(APP.OUT)
DEFINE QLOCAL(APP.SECRET)
DEFINE QLOCAL(APP.EU.IN)
DEFINE QLOCAL(PAY.1)
DEFINE QLOCAL(PAY.10)
DEFINE QALIAS(APP.ALIAS) TARGET(PAY.10)
DEFINE QALIAS(PAY.ALIAS) TARGET(APP.IN)
DEFINE QMODEL(MODEL.OPEN)
DEFINE QMODEL(MODEL.UNSEEN)
DEFINE TOPIC(NEWS) TOPICSTR('news')
DEFINE TOPIC(SPORT) TOPICSTR('news/sport')
DEFINE TOPIC(PRICES) TOPICSTR('prices')
DEFINE QALIAS(APP.NEWS) TARGTYPE(TOPIC) TARGET(NEWS)
DEFINE QALIAS(APP.PRICES) TARGTYPE(TOPIC) TARGET(PRICES)
"""

# JMS inquires about whatever it opens, browses where it gets, and opens a model for output too.
RECORDS = """
SET AUTHREC OBJTYPE(QMGR) GROUP('nobody') AUTHADD(INQ)
SET AUTHREC PROFILE('**') OBJTYPE(QUEUE) GROUP('nobody') AUTHADD(INQ)
SET AUTHREC OBJTYPE(QMGR) GROUP('billing') AUTHADD(CONNECT, DSP)
SET AUTHREC OBJTYPE(QMGR) PRINCIPAL('bob') AUTHADD(CONNECT, ALTUSR)
SET AUTHREC PROFILE('APP.**') OBJTYPE(QUEUE) PRINCIPAL('alice') AUTHADD(PUT, DSP)
SET AUTHREC PROFILE('APP.*.IN') OBJTYPE(QUEUE) PRINCIPAL('alice') AUTHADD(GET, BROWSE, CHG)
SET AUTHREC PROFILE(APP.SECRET) OBJTYPE(QUEUE) PRINCIPAL('alice') AUTHADD(NONE)
SET AUTHREC PROFILE(APP.OUT) OBJTYPE(QUEUE) GROUP('billing') AUTHADD(GET, BROWSE, SETALL)
SET AUTHREC PROFILE('PAY.?') OBJTYPE(QUEUE) GROUP('billing') AUTHADD(BROWSE, SET, CLR)
SET AUTHREC PROFILE('MODEL.*') OBJTYPE(QUEUE) PRINCIPAL('alice') AUTHADD(GET, PUT)
SET AUTHREC PROFILE(MODEL.OPEN) OBJTYPE(QUEUE) GROUP('billing') AUTHADD(DSP)
SET AUTHREC PROFILE(NEWS) OBJTYPE(TOPIC) PRINCIPAL('alice') AUTHADD(PUB)
SET AUTHREC PROFILE(SPORT) OBJTYPE(TOPIC) PRINCIPAL('alice') AUTHADD(SUB)
"""


@dataclass(frozen=True)
class Case:
    user: str
    action: str
    # A name, a topic string or a command.
    target: str
    # The message id that the log gives its refusal. None if it is allowed.
    refusal: str | None = None


LACKS, CANNOT_SEE, LACKS_TOPIC = "AMQ8077W", "AMQ8245W", "AMQ8009W"

CASES = [
    Case("alice", "connect", "-"),  # Through a group.
    Case("bob", "connect", "-"),
    Case("o'hara", "connect", "-", LACKS),
    Case("alice", "put", "APP.IN"),
    Case("alice", "get", "APP.IN", LACKS),
    Case("alice", "browse", "APP.SECRET", LACKS),
    Case("bob", "put", "APP.IN", LACKS),
    # A user's profile and its group's add up.
    Case("alice", "put", "APP.OUT"),
    Case("alice", "get", "APP.OUT"),
    # Of the user's own, only the most specific counts.
    Case("alice", "get", "APP.EU.IN"),
    Case("alice", "put", "APP.EU.IN", LACKS),
    Case("alice", "put", "APP.SECRET", LACKS),
    Case("alice", "browse", "PAY.1"),
    Case("alice", "browse", "PAY.10", LACKS),
    Case("alice", "set", "PAY.1"),
    Case("alice", "set", "APP.IN", LACKS),
    Case("alice", "put1", "APP.IN"),
    Case("alice", "put1", "PAY.1", LACKS),
    # It is the name opened that is checked.
    Case("alice", "put", "APP.ALIAS"),
    Case("alice", "put", "PAY.10", LACKS),
    Case("alice", "put", "PAY.ALIAS", LACKS),
    Case("alice", "put", "APP.NEWS"),
    Case("alice", "put", "APP.PRICES", LACKS_TOPIC),
    # Makes a queue from the model, and puts to it.
    Case("alice", "temporary", "MODEL.OPEN"),
    Case("alice", "temporary", "MODEL.UNSEEN", CANNOT_SEE),
    # The queue manager's profile must allow it too.
    Case("alice", "setall", "APP.OUT", LACKS),
    Case("bob", "setall", "APP.OUT", LACKS),
    # Puts to APP.OUT as this other user.
    Case("bob", "alternate", "alice"),
    Case("bob", "alternate", "carol", LACKS),
    Case("alice", "alternate", "alice", LACKS),
    Case("alice", "publish", "news/sport/chess"),
    Case("alice", "subscribe", "news/sport/#"),
    Case("alice", "subscribe", "news/weather", LACKS_TOPIC),
    Case("alice", "subscribe", "news/o'clock", LACKS_TOPIC),
    Case("bob", "publish", "news/sport", LACKS_TOPIC),
    Case("bob", "publish", "gossip", LACKS_TOPIC),
    Case("alice", "command", "DISPLAY QLOCAL(APP.IN)"),
    Case("alice", "command", "DISPLAY QLOCAL(PAY.1)", CANNOT_SEE),
    Case("alice", "command", "ALTER QLOCAL(APP.EU.IN) MAXDEPTH(9999)"),
    Case("alice", "command", "ALTER QLOCAL(APP.IN) MAXDEPTH(9999)", LACKS),
    Case("alice", "command", "CLEAR QLOCAL(PAY.1)"),
    Case("alice", "command", "CLEAR QLOCAL(APP.SECRET)", LACKS),
    Case("alice", "command", "ALTER QMGR MAXHANDS(300)", LACKS),
    Case("bob", "command", "DISPLAY QMGR", CANNOT_SEE),
]

Attempt = Callable[[Case], bool]


def prepare(qm: QueueManager) -> None:
    for user, groups in GROUPS.items():
        options = [word for group in groups for word in ("--group", group)]
        qm.quoin("user", "add", user, *options, input=PASSWORD)
    qm.mqsc(OBJECTS + RECORDS)


@contextlib.contextmanager
def driven_by(command: Sequence[object], env: Mapping[str, str], cwd: object) -> Iterator[Attempt]:
    """For a program that answers each line `USER PASSWORD ACTION TARGET` with a reason code."""
    with subprocess.Popen(
        list(map(str, command)),
        env=env,
        cwd=str(cwd),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as program:
        assert program.stdin and program.stdout
        asks, answers = program.stdin, program.stdout

        def attempt(case: Case) -> bool:
            print(case.user, PASSWORD, case.action, case.target, file=asks, flush=True)
            reason = answers.readline().strip()
            assert reason in ("0", "2035"), (case, reason)
            return reason == "0"

        try:
            yield attempt
            asks.close()
            assert program.wait(PATIENCE_SECONDS) == 0
        finally:
            program.kill()


def suggestion_for(qm: QueueManager, case: Case, attempt: Attempt) -> list[str]:
    """The commands that the log offers for a case that is refused."""
    start = len(qm.log())
    assert not attempt(case), case
    pattern = re.compile(rf"2035 .*{case.refusal}: user '.+' lacks .+; to allow it: (.+)\n")
    wait_until(lambda: bool(pattern.search(qm.log(), start)), f"the refusal of {case} in the log")
    return pattern.findall(qm.log(), start)[0].split(", then ")


def undo(commands: Sequence[str]) -> str:
    def opposite(command: str) -> str:
        return re.sub(r" (AUTHADD|TOPICSTR)\(.*", "", "DELETE " + command.partition(" ")[2])

    return "\n".join(map(opposite, reversed(commands))) + RECORDS


def check_way(
    qm: QueueManager, attempt: Attempt, actions: Collection[str], exhaustive: bool = False
) -> None:
    """Each case ends as the table says, and each suggestion allows its own case.

    With `exhaustive`, which is slow, it must also leave every other case as it was.
    """
    cases = [case for case in CASES if case.action in actions]
    allowed = {case for case in cases if case.refusal is None}
    suggestions = {case: suggestion_for(qm, case, attempt) for case in cases if case.refusal}
    assert allowed and suggestions
    assert set(filter(attempt, cases)) == allowed
    for case, commands in suggestions.items():
        qm.mqsc("\n".join(commands))
        assert attempt(case), commands
        if exhaustive:
            assert set(filter(attempt, cases)) == allowed | {case}, commands
        qm.mqsc(undo(commands))
