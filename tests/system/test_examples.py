"""The examples build against an installed tree that has been moved, and work there."""

import os
import re
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest
from support.installation import SOURCE_ROOT, Installation
from support.waiting import wait_until

LIBRARIES = ["mqm", "mqm_r", "mqic", "mqic_r"]
QUEUE, REPLIES = "DEV.QUEUE.1", "DEV.QUEUE.2"


@pytest.fixture(scope="module")
def moved(installation, tmp_path_factory):
    prefix = tmp_path_factory.mktemp("moved") / "quoin"
    shutil.copytree(installation.prefix, prefix, symlinks=True)
    return Installation(prefix, installation.build, prefix.parent)


@pytest.fixture
def qm(make_queue_manager, moved):
    manager = make_queue_manager(start=False)
    manager.installation = moved
    manager.start()
    return manager


@pytest.fixture(scope="module")
def build(moved, tmp_path_factory):
    """Builds the examples as their README says, and returns the folder that holds them."""
    environment = os.environ | {
        "CFLAGS": "-std=c99 -Wall -Wextra -pedantic -Werror",
        "PKG_CONFIG_PATH": str(moved.prefix / "lib64/pkgconfig"),
    }
    built = {}

    def run(library, tool="make"):
        if (library, tool) not in built:
            folder = tmp_path_factory.mktemp(f"{tool}-{library}")
            for file in (SOURCE_ROOT / "examples/c").iterdir():
                if file.suffix in (".c", ".h", ".txt") or file.name == "Makefile":
                    shutil.copy(file, folder)
            if tool == "cmake":
                options = [f"-DCMAKE_PREFIX_PATH={moved.prefix}", f"-DLIBRARY={library}"]
                subprocess.run(["cmake", *options, "."], cwd=folder, env=environment, check=True)
            subprocess.run(["make", f"LIBRARY={library}"], cwd=folder, env=environment, check=True)
            built[library, tool] = folder
        return built[library, tool]

    return run


@pytest.fixture
def examples(build):
    return build("mqm")


def lines(texts):
    return "".join(f"{text}\n" for text in texts)


def loaded_libraries(program):
    return re.findall(r"=> (/\S+)", subprocess.check_output(["ldd", program], text=True))


@contextmanager
def responder(examples, environment):
    with subprocess.Popen([examples / "respond", QUEUE, "QM1"], env=environment) as process:
        try:
            yield
            assert process.poll() is None
        finally:
            process.kill()


def test_the_installed_tree_refers_to_nothing_in_the_checkout(moved):
    for path in moved.prefix.rglob("*"):
        assert path.resolve().is_relative_to(moved.prefix), path
        if path.suffix in (".pc", ".cmake", ".h"):
            assert str(SOURCE_ROOT) not in path.read_text(), path
        elif path.suffix == ".so" or path.parent.name == "bin":
            dynamic = subprocess.check_output(["readelf", "--dynamic", path], text=True)
            assert str(SOURCE_ROOT) not in dynamic, path


@pytest.mark.parametrize(
    ("library", "tool"), [*((name, "make") for name in LIBRARIES), ("mqic_r", "cmake")]
)
def test_each_library_carries_a_message_over_tcp(qm, moved, build, library, tool):
    examples = build(library, tool)
    ours = [path for path in loaded_libraries(examples / "put") if "/libmq" in path]
    assert ours
    assert all(path.startswith(str(moved.prefix)) for path in ours)

    qm.run(examples / "put", QUEUE, "QM1", input="hello\n", env=qm.client_env())
    assert qm.run(examples / "get", QUEUE, "QM1", env=qm.client_env()).stdout == "hello\n"


def test_the_threaded_library_connects_locally(qm, build):
    examples = build("mqm_r")
    qm.run(examples / "put", QUEUE, "QM1", input="hello\n")
    assert qm.run(examples / "get", QUEUE, "QM1").stdout == "hello\n"


def test_messages_are_put_browsed_and_got_across_a_crash(qm, examples, connection_env):
    texts = ["first", "", "grüße", "x" * 300_000, "last"]
    qm.run(examples / "put", QUEUE, "QM1", input=lines(texts), env=connection_env)
    qm.kill()
    qm.start()

    browsed = qm.run(examples / "browse", QUEUE, "QM1", env=connection_env).stdout
    found = re.findall(r"^([0-9A-F]{48}) priority 0, (\d+) bytes: (.*)$", browsed, re.MULTILINE)
    assert [(int(size), text) for _, size, text in found] == [(len(t.encode()), t) for t in texts]
    assert len({message_id for message_id, _, _ in found}) == len(texts)

    assert qm.run(examples / "get", QUEUE, "QM1", env=connection_env).stdout == lines(texts)
    assert qm.depth(QUEUE) == 0


def test_a_put_that_fails_names_the_reason_and_leaves_nothing(qm, examples, connection_env):
    qm.mqsc("DEFINE QLOCAL(SMALL) MAXDEPTH(2)")
    result = qm.run(
        examples / "put", "SMALL", "QM1", input=lines("abc"), env=connection_env, check=False
    )
    assert result.returncode == 1
    assert "MQPUT failed with reason 2053 (MQRC_Q_FULL)" in result.stderr
    assert qm.depth("SMALL") == 0


def test_a_message_that_cannot_be_printed_stays_queued(qm, examples):
    qm.run(examples / "put", QUEUE, "QM1", input="precious\n")
    with open("/dev/full", "w") as full:
        got = subprocess.run([examples / "get", QUEUE, "QM1"], env=qm.local_env, stdout=full)
    assert got.returncode == 1
    assert qm.run(examples / "get", QUEUE, "QM1").stdout == "precious\n"


def test_requesters_that_share_a_reply_queue_each_get_their_own_replies(
    qm, examples, connection_env
):
    qm.mqsc(f"ALTER QLOCAL({QUEUE}) DEFPSIST(YES)")
    batches = [[f"{name} {number}" for number in range(250)] for name in ("left", "right")]

    def request(batch):
        arguments = (examples / "request", QUEUE, REPLIES, "QM1")
        return qm.run(*arguments, input=lines(batch), env=connection_env).stdout

    with ThreadPoolExecutor() as pool:
        replies = pool.map(request, batches)
        # Nobody is answering yet, so both windows fill: the requests really are pipelined.
        wait_until(lambda: qm.depth(QUEUE) == 200, "two full windows of requests")
        with responder(examples, connection_env), responder(examples, connection_env):
            assert list(replies) == [lines(batch).upper() for batch in batches]
    assert qm.depth(QUEUE) == qm.depth(REPLIES) == 0


def test_replies_can_come_to_a_temporary_queue(qm, examples, connection_env):
    arguments = (examples / "request", QUEUE, "SYSTEM.DEFAULT.MODEL.QUEUE", "QM1")
    with responder(examples, connection_env):
        assert qm.run(*arguments, input="a\r\nb", env=connection_env).stdout == "A\nB\n"
