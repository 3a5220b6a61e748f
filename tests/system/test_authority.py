"""What authority records allow and refuse, and how a refusal is explained."""

import re

import pytest
from support import authority
from support.authority import CASES, PASSWORD
from support.installation import SOURCE_ROOT


@pytest.fixture
def qm(make_queue_manager):
    qm = make_queue_manager(open_to_all=False)
    authority.prepare(qm)
    return qm


@pytest.fixture
def program(installation):
    return installation.compile(SOURCE_ROOT / "tests/support/attempt.c")


@pytest.fixture
def reason(qm, program):
    """The reason code of one attempt by a client."""

    def run(user, action, target):
        line = f"{user} {PASSWORD} {action} {target}"
        return int(qm.run(program, input=line, env=qm.client_env()).stdout)

    return run


def mqsc_as(qm, user, script, env=None):
    client = ["-c"] if env and "MQSERVER" in env else []
    options = {"input": f"{PASSWORD}\n{script}", "env": env or qm.local_env, "check": False}
    return qm.run("runmqsc", "-e", *client, "-u", user, "QM1", **options)


def follow_advice(qm, text):
    commands = re.findall(r"to allow it: (.+)", text)[-1].split(", then ")
    qm.mqsc("\n".join(commands))
    return commands


def test_the_table_holds_and_each_suggestion_allows_only_its_case(
    qm, program, connection_env, tmp_path
):
    with authority.driven_by([program], connection_env, tmp_path) as call:

        def attempt(case):
            if case.action != "command":
                return call(case)
            result = mqsc_as(qm, case.user, case.target, connection_env)
            assert result.returncode == 0 or "AMQ8135E" in result.stdout, result.stdout
            return result.returncode == 0

        actions = {case.action for case in CASES}
        authority.check_way(qm, attempt, actions, exhaustive="MQSERVER" in connection_env)


def test_explain_foretells_each_case_and_its_suggestion(qm, program, tmp_path):
    questions = {
        "connect": lambda target: [],
        "put": lambda target: ["--object", target, "--for", "put"],
        "get": lambda target: ["--object", target, "--for", "get"],
        "setall": lambda target: ["--object", target, "--for", "put,setall"],
        "temporary": lambda target: ["--object", target, "--for", "get"],
        "publish": lambda target: ["--topic", target, "--for", "pub"],
        "subscribe": lambda target: ["--topic", target, "--for", "sub"],
    }
    with authority.driven_by([program], qm.local_env, tmp_path) as attempt:
        for case in (case for case in CASES if case.action in questions):
            question = ["explain", "--user", case.user, *questions[case.action](case.target)]
            answer = qm.run("quoin", *question, "-m", "QM1", check=False)
            assert answer.returncode == (3 if case.refusal else 0), answer
            if case.refusal:
                offered = ", then ".join(re.findall(r"to allow it: (.+)", answer.stdout))
                assert offered.split(", then ") == authority.suggestion_for(qm, case, attempt)


def test_explain_follows_a_client_through_its_channel(qm):
    def explain(*arguments):
        return qm.run("quoin", "explain", "-m", "QM1", *arguments, check=False)

    app = ("--user", "anyone", "--channel", "DEV.APP.SVRCONN", "--for", "put", "--object")
    allowed = explain(*app, "DEV.QUEUE.1")
    assert allowed.returncode == 0 and "profile 'DEV.**' gives user 'app'" in allowed.stdout
    assert "user 'app' lacks PUT on queue 'APP.IN'" in explain(*app, "APP.IN").stdout
    assert explain(*app, "ABSENT").returncode == 1

    qm.mqsc("SET CHLAUTH(DEV.APP.SVRCONN) TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(NOACCESS)")
    blocked = explain(*app, "DEV.QUEUE.1", "--address", "10.1.2.3")
    assert blocked.returncode == 3 and "AMQ9777" in blocked.stdout and "PUT" not in blocked.stdout
    absent = explain("--user", "bob", "--channel", "ABSENT")
    assert absent.returncode == 3 and "DEFINE CHANNEL('ABSENT')" in absent.stdout
    assert explain("--user", "bob", "--object", "APP.IN").returncode == 2


def test_a_refusal_names_the_user_and_the_rule_that_decided(qm, reason):
    assert reason("alice", "put", "APP.EU.IN") == 2035
    qm.wait_for_log(
        "AMQ8077W: user 'alice' lacks PUT on queue 'APP.EU.IN': "
        "profile 'APP.*.IN' gives user 'alice' BROWSE,CHG,GET and "
        "profile '**' gives group 'nobody' INQ; "
        "to allow it: SET AUTHREC PROFILE('APP.EU.IN') OBJTYPE(QUEUE) PRINCIPAL('alice') "
        "AUTHADD(BROWSE,CHG,GET,PUT)\n"
    )
    assert reason("alice", "put", "ABSENT") == 2085


def test_records_survive_a_crash(qm, reason):
    qm.mqsc("DELETE AUTHREC PROFILE(APP.SECRET) OBJTYPE(QUEUE) PRINCIPAL('alice')")
    before = qm.mqsc("DISPLAY AUTHREC")
    qm.kill()
    qm.start()
    assert qm.mqsc("DISPLAY AUTHREC") == before
    assert [reason("alice", "put", name) for name in ("APP.SECRET", "APP.EU.IN")] == [0, 2035]


def test_a_new_queue_manager_is_closed(make_queue_manager, program):
    qm = make_queue_manager(arguments=[], open_to_all=False)
    qm.quoin("user", "add", "alice", input=PASSWORD)
    assert "AMQ8459I" in qm.mqsc("DISPLAY AUTHREC", check=False)
    assert qm.run(program, input=f"alice {PASSWORD} connect -").stdout == "2035\n"


def test_a_subscriber_needs_put_on_its_queue_and_may_resume_with_less(qm, reason):
    assert reason("alice", "subscribe-queue", "news/sport") == 2035
    qm.wait_for_log("lacks PUT on queue 'APP.EU.IN'")
    follow_advice(qm, qm.log())
    assert reason("alice", "subscribe-queue", "news/sport") == 0

    qm.mqsc("SET AUTHREC PROFILE(SPORT) OBJTYPE(TOPIC) PRINCIPAL('bob') AUTHADD(RESUME)")
    users = ["bob", "alice", "bob", "alice"]
    assert [reason(user, "durable", "news/sport") for user in users] == [2035, 0, 0, 0]
    [managed] = re.findall(r"DEST\((\S+)\)", qm.mqsc("DISPLAY SUB('news/sport') DEST"))
    assert reason("bob", "get", managed) == 2035
    qm.mqsc("SET AUTHREC PROFILE(SPORT) OBJTYPE(TOPIC) PRINCIPAL('bob') AUTHRMV(RESUME)")
    assert reason("bob", "durable", "news/sport") == 2035


def test_a_permanent_dynamic_queue_is_its_makers_until_it_is_deleted(qm, reason):
    qm.mqsc("ALTER QMODEL(MODEL.OPEN) DEFTYPE(PERMDYN)")
    assert reason("alice", "temporary", "MODEL.OPEN") == 0
    [name] = re.findall(r"QUEUE\((AMQ\.\w+)\)", qm.mqsc("DISPLAY QLOCAL(AMQ.*)"))
    qm.restart()
    assert [reason(user, "delete", name) for user in ("bob", "alice")] == [2035, 0]
    assert name not in qm.mqsc("DISPLAY AUTHREC")


def test_reports_are_put_with_the_senders_authority(qm, reason):
    qm.mqsc("SET AUTHREC PROFILE(PAY.1) OBJTYPE(QUEUE) GROUP('billing') AUTHADD(PUT)")
    assert [reason("alice", "reports", name) for name in ("PAY.1", "PAY.10")] == [0, 0]
    queues = ["PAY.1", "PAY.10", "DEV.DEAD.LETTER.QUEUE"]
    assert list(map(qm.depth, queues)) == [1, 0, 1]
    qm.mqsc("ALTER QLOCAL(APP.IN) DEFPSIST(YES)\nCLEAR QLOCAL(APP.IN)")
    qm.mqsc("ALTER QLOCAL(PAY.1) DEFPSIST(YES)")
    assert [reason("alice", "reports", name) for name in ("PAY.1", "PAY.10")] == [0, 0]
    # The sender's groups must then be found with no connection of its own to go by.
    qm.restart()
    before = list(map(qm.depth, queues))
    qm.quoin("get", "-m", "QM1", "APP.IN", "--all")
    assert [qm.depth(name) - old for name, old in zip(queues, before, strict=True)] == [1, 0, 1]
    assert "AMQ8077W: user 'alice' lacks PUT on queue 'PAY.10'" in qm.log()


def test_a_command_is_refused_until_its_advice_is_followed(qm):
    def configuration():
        return qm.run("dmpmqcfg", "-m", "QM1").stdout.partition("ALTER QMGR")[2]

    commands = [
        "DEFINE QLOCAL(MINE)",
        "DEFINE QLOCAL(PAY.1) LIKE(PAY.10) REPLACE",
        "DELETE QLOCAL(APP.SECRET)",
        "ALTER QLOCAL(APP.EU.IN) STREAMQ(PAY.1)",
        "DEFINE SUB(MINE) TOPICSTR('news') DEST(PAY.1)",
        "CLEAR TOPICSTR('prices')",
        "DISPLAY QSTATUS(PAY.1)",
        "STOP CHANNEL(DEV.ADMIN.SVRCONN)",
        "STOP CONN(0123456789ABCDEF)",
        "REFRESH SECURITY TYPE(SSL)",
        "SET CHLAUTH(DEV.ADMIN.SVRCONN) TYPE(ADDRESSMAP) ADDRESS('10.*') USERSRC(NOACCESS)",
        "SET AUTHREC PROFILE(PAY.1) OBJTYPE(QUEUE) PRINCIPAL('bob') AUTHADD(ALL)",
    ]
    before = configuration()
    assert mqsc_as(qm, "alice", "\n".join(commands)).stdout.count("AMQ8135E") == len(commands)
    assert configuration() == before
    for command in commands:
        advice = follow_advice(qm, mqsc_as(qm, "alice", command).stdout)
        assert "AMQ8135E" not in mqsc_as(qm, "alice", command).stdout, advice
        qm.mqsc(authority.undo(advice), check=False)


def test_whoever_defines_an_object_may_use_it(qm, reason):
    follow_advice(qm, mqsc_as(qm, "alice", "DEFINE QLOCAL(MINE)").stdout)
    assert mqsc_as(qm, "alice", "DEFINE QLOCAL(MINE)").returncode == 0
    assert [reason(user, "get", "MINE") for user in ("alice", "bob")] == [0, 2035]


def test_a_generic_display_shows_what_it_may_and_owns_up_to_the_rest(qm):
    result = mqsc_as(qm, "alice", "DISPLAY QLOCAL(APP.*)")
    assert re.findall(r"  QUEUE\((\S+)\)", result.stdout) == ["APP.IN", "APP.OUT"]
    assert result.stdout.count("AMQ8135E") == 2 and result.returncode == 10


def test_a_filter_tells_nothing_of_what_may_not_be_displayed(qm):
    qm.mqsc("ALTER QLOCAL(APP.SECRET) DESCR('payroll')")
    for display in [
        "QLOCAL(APP.SECRET) WHERE(DESCR LK '{}*')",
        "QS(APP.SECRET) WHERE(IPPROCS EQ {})",
    ]:
        right, wrong = ("pay", "x") if "DESCR" in display else (0, 1)
        answers = [mqsc_as(qm, "alice", f"DIS {display.format(guess)}") for guess in (right, wrong)]
        assert answers[0].stdout == answers[1].stdout


def test_a_subscription_lends_neither_a_name_nor_a_queue(qm):
    qm.mqsc("SET AUTHREC PROFILE(NEWS) OBJTYPE(TOPIC) PRINCIPAL('alice') AUTHADD(CTRL)")
    for parameters, expected in [
        ("DEST(APP.IN) SUBUSER('mqm')", "lacks ALTUSR"),
        ("DEST(PAY.LATER)", "lacks PUT on queue 'PAY.LATER'"),
        ("DEST(APP.IN) SUBUSER('alice')", "AMQ8094I"),
    ]:
        assert expected in mqsc_as(qm, "alice", f"DEFINE SUB(S) TOPICOBJ(NEWS) {parameters}").stdout


def test_a_publisher_does_not_borrow_a_subscribers_authority_for_reports(qm, reason):
    qm.mqsc("DEFINE SUB(S) TOPICOBJ(NEWS) DEST(PAY.1) SUBUSER('mqm')")
    assert [reason("alice", "news-with-report", name) for name in ("APP.IN", "PAY.10")] == [0, 0]
    qm.quoin("get", "-m", "QM1", "PAY.1", "--all")
    assert [qm.depth(name) for name in ("APP.IN", "PAY.10")] == [1, 0]
