"""`quoin user`, and the file that it keeps."""

import os
import pty
import stat
import subprocess

import pytest
from support.waiting import PATIENCE_SECONDS


@pytest.fixture
def stopped(make_queue_manager):
    qm = make_queue_manager(start=False)
    qm.run("crtmqm", "QM1")
    return qm


def failure(qm, *arguments, input="", code=1):
    result = qm.run("quoin", "user", *arguments, input=input, check=False)
    assert result.returncode == code, result
    return result.stderr


def test_users_are_added_changed_listed_and_removed(stopped):
    file = stopped.folder / "users"
    assert stopped.quoin("user", "list") == ""
    stopped.quoin("user", "add", "bob", input="first secret\n")
    stopped.quoin("user", "add", "Alice", "-m", "QM1", input="second secret")
    assert stopped.quoin("user", "list") == "Alice\nbob\n"
    alice, bob = file.read_text().splitlines()
    assert bob.startswith("bob:$argon2id$") and "secret" not in alice + bob

    stopped.quoin("user", "password", "bob", input="third secret\n")
    assert alice in file.read_text() and bob not in file.read_text()
    stopped.quoin("user", "remove", "bob")
    assert file.read_text() == alice + "\n"


def test_a_mistake_is_named_and_changes_nothing(stopped):
    stopped.quoin("user", "add", "bob", input="secret\n")
    before = (stopped.folder / "users").read_text()
    assert "already" in failure(stopped, "add", "bob", input="x\n")
    assert "no user 'Bob'" in failure(stopped, "password", "Bob", input="x\n")
    assert "no user 'eve'" in failure(stopped, "remove", "eve")
    assert "is empty" in failure(stopped, "password", "bob", input="\n")
    assert "256 bytes at most" in failure(stopped, "password", "bob", input="x" * 257 + "\n")
    for name in ("a:b", "a b", "a\nb", "x" * 1025):
        assert "cannot be the name" in failure(stopped, "add", name, input="x\n")
    assert "AMQ8118E" in failure(stopped, "list", "-m", "ABSENT")
    for arguments in (["add"], ["list", "bob"], ["rename", "bob"], ["add", "eve", "hunter2"]):
        assert "hunter2" not in failure(stopped, *arguments, code=2)
    assert (stopped.folder / "users").read_text() == before


def test_a_damaged_file_is_neither_shown_nor_replaced(stopped):
    (stopped.folder / "users").write_text("\nbob:hunter2\n")
    error = failure(stopped, "add", "eve", input="x\n")
    assert "users: line 2" in error and "hunter2" not in error
    assert (stopped.folder / "users").read_text() == "\nbob:hunter2\n"


def test_the_file_is_private_and_replaced_whole(stopped, tmp_path):
    file, elsewhere = stopped.folder / "users", tmp_path / "elsewhere"
    stopped.quoin("user", "add", "bob", input="secret\n")
    file.chmod(0o666)
    (stopped.folder / "users.new").symlink_to(elsewhere)
    with file.open() as old:
        stopped.quoin("user", "add", "eve", input="secret\n")
        assert "eve:" not in old.read()
    assert stat.S_IMODE(file.lstat().st_mode) == 0o600
    assert not elsewhere.exists()


def test_changes_made_together_are_all_kept(stopped):
    names = [f"user{number}" for number in range(6)]
    adding = [stopped.launch_quoin("user", "add", name, stdin=subprocess.PIPE) for name in names]
    for process in adding:
        process.stdin.write(b"secret\n")
        process.stdin.close()
    assert [process.wait(PATIENCE_SECONDS) for process in adding] == [0] * len(names)
    assert stopped.quoin("user", "list").split() == names


def typed(qm, arguments, passwords, env):
    """Runs `quoin` on a terminal. Returns its exit code and what the terminal showed."""
    ours, theirs = pty.openpty()
    with qm.launch_quoin(*arguments, stdin=theirs, stdout=theirs, stderr=theirs, env=env) as tool:
        shown = b""
        for count, password in enumerate(passwords, 1):
            while shown.count(b"Enter password: ") < count:
                shown += os.read(ours, 4096)
            os.write(ours, password + b"\n")
        tool.wait(PATIENCE_SECONDS)
    os.write(theirs, b"[end]")
    while not shown.endswith(b"[end]"):
        shown += os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)
    return tool.returncode, shown


def test_a_terminal_never_shows_a_password(qm):
    add = ["user", "add", "bob"]
    code, shown = typed(qm, add, [b"hunter2", b"hunter3"], qm.local_env)
    assert code == 1 and b"differ" in shown
    code, shown = typed(qm, add, [b"hunter2", b"hunter2"], qm.local_env)
    assert code == 0 and b"hunter" not in shown

    as_bob = qm.local_env | {"QUOIN_USER": "bob"}
    code, shown = typed(qm, ["mqsc", "DEFINE QLOCAL(A)"], [b"hunter2"], as_bob)
    assert code == 0 and b"hunter" not in shown
    assert "logged in as 'bob') ran DEFINE" in qm.log()
