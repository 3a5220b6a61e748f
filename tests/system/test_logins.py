"""Logging in through our library and tools, against the users file and PAM."""

import getpass
import socket
import subprocess
import time

import pytest
from support.installation import SOURCE_ROOT

ME = getpass.getuser()[:12]
DEFAULT = "DEV.AUTHINFO"
PASSWORD = "pässword, long: 1"


def set_rules(qm, attributes):
    qm.mqsc(
        f"ALTER AUTHINFO({DEFAULT}) AUTHTYPE(IDPWOS) {attributes}\nREFRESH SECURITY TYPE(CONNAUTH)"
    )


@pytest.fixture
def qm(qm):
    qm.quoin("user", "add", "alice", input=PASSWORD + "\r\n")
    set_rules(qm, "FAILDLAY(0)")
    return qm


@pytest.fixture
def log_in(qm, installation):
    """Connects once for each login, from one thread. Gives each reason code, and user if any."""
    program = installation.compile(SOURCE_ROOT / "tests/support/log_in.c")

    def run(*logins, env=None):
        shown = qm.run(program, input="\n".join(logins), env=env or qm.client_env()).stdout
        return [line.strip() for line in shown.splitlines()]

    return run


RIGHT, WRONG, UNKNOWN, NOBODY = f"1:alice:{PASSWORD}", "1:alice:hunter2", "1:eve:hunter2", "0::"


# The rules


def test_only_the_right_password_gets_in(qm, log_in, connection_env):
    wrong = [WRONG, UNKNOWN, "1:alice:", f"1:Alice:{PASSWORD}", f"1:eve:{PASSWORD}", RIGHT + " "]
    assert log_in(*wrong, RIGHT, env=connection_env) == ["2035"] * len(wrong) + ["0 alice"]
    assert "user 'alice' failed authentication: the password is wrong" in qm.log()
    assert "user 'eve' failed authentication: the users file has no such user" in qm.log()
    assert "hunter2" not in qm.log() and "long: 1" not in qm.log()


def test_a_connected_thread_cannot_skip_the_check(log_in):
    assert log_in(RIGHT, RIGHT, NOBODY, WRONG) == ["0 alice", "2002 alice", "2002 alice", "2035"]


@pytest.mark.parametrize(
    ("demand", "expected"),
    [
        ("NONE", ["0 {}", "0 {}", "0 {}", "0 {}"]),
        ("OPTIONAL", ["0 {}", "2035", "2035", "0 alice"]),
        ("REQDADM", ["0 {}", "2035", "2035", "0 alice"]),
        ("REQUIRED", ["2035", "2035", "2035", "0 alice"]),
    ],
)
def test_each_demand_of_clients_and_local_programs(qm, log_in, demand, expected):
    logins = [NOBODY, WRONG, "2::a token", RIGHT]
    set_rules(qm, f"CHCKCLNT({demand}) CHCKLOCL(NONE)")
    assert log_in(*logins) == [line.format("app") for line in expected]
    assert log_in(WRONG, env=qm.local_env) == [f"0 {ME}"]
    set_rules(qm, f"CHCKCLNT(NONE) CHCKLOCL({demand})")
    if demand == "REQDADM":  # Locally, the queue manager's own account is an administrator.
        expected = ["2035", *expected[1:]]
    assert log_in(*logins, env=qm.local_env) == [line.format(ME) for line in expected]
    assert log_in(WRONG) == ["0 app"]


def test_by_default_mqm_needs_a_password(qm, log_in):
    qm.mqsc("ALTER CHANNEL(DEV.APP.SVRCONN) CHLTYPE(SVRCONN) MCAUSER('mqm')")
    assert log_in(NOBODY, RIGHT) == ["2035", "0 alice"]
    assert "CHCKCLNT(REQDADM) requires them of mqm" in qm.log()


def test_without_adoption_the_password_is_checked_and_the_user_stays(qm, log_in):
    set_rules(qm, "ADOPTCTX(NO)")
    assert log_in(WRONG, RIGHT) == ["2035", "0 app"]


def test_a_refused_password_outranks_a_later_address_that_is_down(qm, log_in):
    with socket.socket() as down:
        down.bind(("127.0.0.1", 0))
        env = qm.client_env()
        env["MQSERVER"] += f",127.0.0.1({down.getsockname()[1]})"
        assert log_in(WRONG, env=env) == ["2035"]


def test_a_failure_is_delayed(qm, log_in):
    set_rules(qm, "FAILDLAY(1)")
    start = time.monotonic()
    assert log_in(WRONG) == ["2035"]
    assert time.monotonic() - start >= 1


def test_rules_change_at_a_refresh_or_a_start(qm, log_in):
    qm.mqsc(
        "DEFINE AUTHINFO(STRICT) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)\n"
        "ALTER QMGR CONNAUTH(STRICT)\nREFRESH SECURITY"
    )
    assert log_in(NOBODY) == ["0 app"]
    qm.arguments.remove("--dev")  # Which would reset CONNAUTH.
    qm.restart()
    assert log_in(NOBODY) == ["2035"]
    qm.mqsc("ALTER QMGR CONNAUTH(' ')\nREFRESH SECURITY(*) TYPE(CONNAUTH)")
    assert log_in(NOBODY, WRONG) == ["0 app", "0 app"]


def test_a_start_up_script_needs_no_refresh(qm, log_in, tmp_path):
    script = tmp_path / "rules.mqsc"
    script.write_text(f"ALTER AUTHINFO({DEFAULT}) AUTHTYPE(IDPWOS) CHCKCLNT(REQUIRED)")
    qm.arguments += ["--mqsc", script]
    qm.restart()
    assert log_in(NOBODY) == ["2035"]


def test_rules_that_are_missing_never_open_the_door(qm, log_in):
    qm.mqsc("DEFINE AUTHINFO(REVOKED) AUTHTYPE(OCSP) OCSPURL('http://localhost')")
    for name in ("REVOKED", "ABSENT"):
        shown = qm.mqsc(
            f"ALTER QMGR CONNAUTH({name})\nREFRESH SECURITY TYPE(CONNAUTH)", check=False
        )
        assert f"AMQ8147E: Quoin object {name} not found" in shown
    assert log_in(WRONG, RIGHT) == ["2035", "0 alice"]
    qm.arguments.remove("--dev")  # Which would reset CONNAUTH.
    qm.restart()
    assert log_in(NOBODY, RIGHT) == ["2035", "2035"]
    assert "CONNAUTH names AUTHINFO('ABSENT'), which did not exist" in qm.log()
    qm.mqsc("DEFINE AUTHINFO(ABSENT) AUTHTYPE(IDPWOS)\nREFRESH SECURITY TYPE(CONNAUTH)")
    assert log_in(RIGHT) == ["0 alice"]


def test_authinfo_objects_in_mqsc(qm):
    qm.mqsc(f"DEFINE AUTHINFO(A) AUTHTYPE(IDPWOS) LIKE({DEFAULT}) AUTHENMD(PAM) DESCR('mine')")
    shown = qm.mqsc("DISPLAY AUTHINFO(A)")
    for item in ["AMQ8566I", "AUTHTYPE(IDPWOS)", "ADOPTCTX(YES)", "CHCKCLNT(REQDADM)"]:
        assert item in shown
    for item in ["CHCKLOCL(OPTIONAL)", "FAILDLAY(0)", "AUTHENMD(PAM)", "DESCR(mine)"]:
        assert item in shown
    shown = qm.mqsc("DIS AUTHINFO(*) AUTHTYPE(IDPWOS) WHERE(AUTHENMD EQ OS)")
    assert f"AUTHINFO({DEFAULT})" in shown and "AUTHINFO(A)" not in shown
    for command, message in {
        "ALTER AUTHINFO(A) CHCKCLNT(NONE)": "AMQ8405I",
        "ALTER AUTHINFO(A) AUTHTYPE(IDPWOS) FAILDLAY(61)": "AMQ8425E",
        "DELETE AUTHINFO(A)\nDISPLAY AUTHINFO(A)": "AMQ8147E",
    }.items():
        assert message in qm.mqsc(command, check=False), command


# The users file


def test_a_change_to_the_file_applies_to_the_next_login(qm, log_in):
    assert log_in(RIGHT) == ["0 alice"]
    qm.quoin("user", "password", "alice", input="hunter2")
    assert log_in(RIGHT, WRONG) == ["2035", "0 alice"]
    qm.quoin("user", "remove", "alice")
    assert log_in(WRONG) == ["2035"]


def test_a_damaged_file_lets_nobody_log_in(qm, log_in):
    with (qm.folder / "users").open("a") as file:
        file.write("eve:$argon2id$v=19$m=4000000,t=1,p=1$c2FsdHNhbHQ$aGFzaGhhc2hoYXNoaGFzaA\n")
    assert log_in(RIGHT, UNKNOWN) == ["2035", "2035"]
    assert "the hash on line 2 takes more than 256 MiB" in qm.log()


def test_the_longest_name_and_password(qm, log_in):
    name, password = "n" * 1024, "p" * 256
    qm.quoin("user", "add", name, input=password)
    logins = [f"1:{name}n:{password}", f"1:{name}:{password}p", "7:a:b", f"1:{name}:{password}"]
    assert log_in(*logins) == ["2595", "2595", "2595", "0 " + name[:12]]


# The tools


def test_the_samples_and_runmqsc_log_in(qm):
    set_rules(qm, "CHCKCLNT(REQUIRED) CHCKLOCL(REQUIRED)")
    env = qm.client_env() | {"MQSAMP_USER_ID": "alice"}
    refused = qm.run("amqsputc", "DEV.QUEUE.1", input="hunter2\nlost\n", env=env, check=False)
    assert "MQCONNX ended with reason code 2035" in refused.stdout
    qm.run("amqsputc", "DEV.QUEUE.1", input=f"{PASSWORD}\nkept\n", env=env)
    script = "\nDISPLAY QLOCAL(DEV.QUEUE.1) CURDEPTH"
    assert "CURDEPTH(1)" in qm.run("runmqsc", "-u", "alice", input=PASSWORD + script).stdout
    assert qm.run("runmqsc", "-u", "alice", input="no" + script, check=False).returncode == 20


def test_a_client_is_told_the_same_of_an_unknown_user_and_a_wrong_password(qm):
    def told():
        result = qm.run(
            "runmqsc", "-c", "-u", "alice", input="no", env=qm.client_env(), check=False
        )
        return result.returncode, result.stdout + result.stderr

    wrong = told()
    qm.quoin("user", "remove", "alice")
    assert told() == wrong
    assert "AMQ5534E" in wrong[1]


def test_any_program_logs_in_by_its_environment(qm, log_in, tmp_path):
    set_rules(qm, "CHCKLOCL(REQUIRED)")
    file = tmp_path / "password"
    env = qm.local_env | {"QUOIN_USER": "alice"}
    assert "QUOIN_PASSWORD_FILE must" in qm.run("quoin", "status", env=env, check=False).stderr
    env["QUOIN_PASSWORD_FILE"] = str(file)
    assert "No such file" in qm.run("quoin", "status", env=env, check=False).stderr
    file.write_text(f"\ufeff{PASSWORD}\r\n", encoding="utf-8")
    assert "DEV.QUEUE.1" in qm.quoin("status", env=env)
    assert log_in(WRONG, NOBODY, env=env) == ["2035", "0 alice"]


@pytest.mark.parametrize("how", ["-w", "-i"])
def test_endmqm_needs_no_password(qm, how):
    set_rules(qm, "CHCKLOCL(REQUIRED)")
    qm.run("endmqm", how, "QM1")
    assert qm.wait_for_exit() == 0


# PAM


@pytest.fixture
def pam(qm):
    """Gives the queue manager a PAM folder and accounts of its own. Returns the service's file."""
    folder = qm.folder / "pam.d"
    folder.mkdir()
    accounts = "bob\nbob's own\nlocked\nstill right\n"
    command = ["db5.3_load", "-T", "-t", "hash", folder / "accounts.db"]
    subprocess.run(command, input=accounts, text=True, check=True)
    (folder / "quoin").write_text(
        "auth optional pam_faildelay.so delay=600000000\n"
        f"auth required pam_userdb.so db={folder}/accounts\n"
        "account required pam_succeed_if.so quiet user != locked\n"
        "account required pam_succeed_if.so quiet rhost = 127.0.0.1\n"
    )
    set_rules(qm, "AUTHENMD(PAM)")
    return folder / "quoin"


def test_pam_checks_the_password_and_the_account(qm, log_in, pam):
    logins = ["1:bob:hunter2", "1:bob:", UNKNOWN, RIGHT, "1:locked:still right", "1:bob:bob's own"]
    assert log_in(*logins) == ["2035"] * 5 + ["0 bob"]
    assert log_in(logins[-1], env=qm.local_env) == ["2035"]
    assert f"'bob' failed authentication: PAM's service 'quoin' in {pam.parent} says" in qm.log()
    assert "hunter2" not in qm.log()


def test_a_refresh_forgets_what_pam_said(qm, log_in, pam):
    assert log_in("1:bob:bob's own") == ["0 bob"]
    pam.unlink()
    qm.mqsc("REFRESH SECURITY TYPE(CONNAUTH)")
    assert log_in("1:bob:bob's own") == ["2035"]


def test_a_stack_that_ignores_the_password_lets_nobody_in(qm, log_in, pam):
    pam.write_text("auth required pam_permit.so\naccount required pam_permit.so\n")
    assert log_in(UNKNOWN) == ["2035"]
    assert "without asking for the password" in qm.log()
