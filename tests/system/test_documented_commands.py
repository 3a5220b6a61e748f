"""Types the commands of the README and the walk-through pages, in order, into one shell for each.

- Every command of an `sh` block must succeed.
- In a `console` block, each `$` command must print what follows it, where `...` stands for
  anything. One that prints nothing must succeed.
- Another block is saved as a file, if the text before it ends with "`NAME.SUFFIX`:".
- A queue manager in the foreground gets a terminal of its own, and the reader waits for its start.

The shell is at the top of a copy of the checkout. Its `./dev` is the real script, but compiles
nothing and runs no tests. tests/interop/test_spring.py runs the page of examples/spring.
"""

import re
import shlex
import shutil
import subprocess
from dataclasses import dataclass

import pytest
from support.installation import SOURCE_ROOT, assert_no_sanitizer_report, clean_environment
from support.waiting import PATIENCE_SECONDS

ON_PATH = "export PATH=$PWD/build/release/prefix/bin:$PATH"
DEV_RUN = "./dev run"
DEVELOPER = f"{ON_PATH}\n{DEV_RUN}"
PLAIN = f"{ON_PATH}\nquoin serve QM1"
OLD_MESSAGES = r"printf 'N\nT tea\nN\nT milk\n' >orders.dump"


@dataclass(frozen=True)
class Page:
    path: str
    given: str = ""  # What the page takes for granted.
    left_out: tuple[str, ...] = ()  # How the blocks that are not run begin.
    needs: tuple[str, ...] = ()  # Programs that Quoin itself does without.


PAGES = [
    Page("README.md"),
    Page("docs/tutorial.md"),
    Page("docs/migrating.md", f"{ON_PATH}\n{OLD_MESSAGES}"),
    Page("docs/security.md", PLAIN),
    Page("docs/application-kit.md", DEV_RUN),
    Page("docs/backup.md", PLAIN, left_out=("./dev build",)),
    Page("docs/db-load.md", DEVELOPER, needs=("sqlite3",)),
    # The route is that of a cluster with a suspended member.
    Page("docs/messaging-commands.md", DEVELOPER, left_out=("$ quoin route",), needs=("jq",)),
    Page("docs/monitoring.md", DEVELOPER),
    Page("docs/mqsc.md", PLAIN),
    Page("docs/rest.md", ON_PATH, needs=("curl",)),
    Page("docs/tls.md", DEVELOPER),
    Page("docs/triggering.md", DEVELOPER),
    Page("docs/users.md", PLAIN),
    Page("examples/c/README.md", DEV_RUN),
    Page("examples/flows/README.md", DEV_RUN),
]

BLOCK = re.compile(r"(?:`([\w-]+\.\w+)`:\n\n)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SERVER = re.compile(r"^((?:\w+=\S+ )*(?:\./dev run|quoin serve)\b[^#&\n]*).*", re.MULTILINE)

# Appended to a script that ./dev reads after setup.sh. The cmake here is `cmake --install`.
WITHOUT_COMPILING = """
declare -F build_product dev_test >/dev/null
build_product() { :; }
dev_test() { :; }
cmake() {
    while [[ $1 != --prefix ]]; do shift; done
    ln -sfT "$INSTALLED" "$2"
}
"""

PRELUDE = """
set -o pipefail
in_another_terminal() {
    local log
    log=$(mktemp "$OUTPUT/terminal-XXXX")
    env "$@" >"$log" 2>&1 &
    until grep -q 'Started queue manager' "$log"; do
        kill -0 $! || { cat "$log"; return 1; }
        sleep 0.05
    done
}
"""


@dataclass(frozen=True)
class Step:
    commands: str
    shown: str | None = None

    def script(self, number):
        """Whatever asks for a password gets one. Background jobs go on writing to this file."""
        commands = SERVER.sub(r"in_another_terminal \1", self.commands)
        stop_at_failure = "set +e" if self.shown else "set -e"
        return f'{stop_at_failure}\n{{\n{commands}\n}} >"$OUTPUT/{number}" 2>&1 <<<passw0rd\n'


def steps_of(text, left_out=()):
    for file, language, body in BLOCK.findall(text):
        if body.startswith(left_out):
            continue
        if language == "sh":
            yield Step(body)
        elif language == "console":
            for exchange in re.split(r"^\$ ", body, flags=re.MULTILINE)[1:]:
                command, _, shown = exchange.partition("\n")
                yield Step(command, None if command.endswith("&") else shown)
        elif file:
            yield Step(f"printf %s {shlex.quote(body)} >{file}")


def is_as_shown(output, shown):
    pattern = ".*".join(map(re.escape, shown.rstrip("\n").split("...")))
    return re.fullmatch(pattern, output.rstrip("\n"), re.DOTALL) is not None


@pytest.fixture
def checkout(installation, tmp_path):
    top = tmp_path / "checkout"
    made = shutil.ignore_patterns("target", "*.o", "put", "get", "browse", "request", "respond")
    for folder in ("examples", "scripts"):
        shutil.copytree(SOURCE_ROOT / folder, top / folder, ignore=made)
    shutil.copy(SOURCE_ROOT / "dev", top)
    with (top / "scripts/checks.sh").open("a") as script:
        script.write(WITHOUT_COMPILING)
    (top / "build/release").mkdir(parents=True)
    (top / "build/release/prefix").symlink_to(installation.prefix)
    return top


@pytest.fixture
def follow(installation, checkout, own_network, data_folder, tmp_path):
    """Takes the steps. All that they start ends with the shell, which is process 1 to them."""
    output = tmp_path / "output"
    output.mkdir()
    environment = clean_environment() | {
        "HOME": str(data_folder),
        "TMPDIR": str(data_folder),
        "QUOIN_DATA": str(data_folder / "data"),
        "INSTALLED": str(installation.prefix),
        "OUTPUT": str(output),
        "no_proxy": "*",
    }

    def run(steps):
        script = PRELUDE + "".join(step.script(number) for number, step in enumerate(steps))
        shell = subprocess.run(
            [*own_network, "unshare", "--pid", "--kill-child", "bash", "-c", script + "exit 0"],
            cwd=checkout,
            env=environment,
            capture_output=True,
            text=True,
            timeout=3 * PATIENCE_SECONDS,
        )
        printed = {file.name: file.read_text() for file in output.iterdir()}
        assert_no_sanitizer_report("".join(printed.values()))
        assert "0" in printed, shell.stderr
        for number, step in enumerate(steps):
            text = printed[str(number)]
            report = f"{step.commands}\nprinted:\n{text}{shell.stderr}"
            was_last = str(number + 1) not in printed
            assert not (was_last and shell.returncode), f"This failed:\n{report}"
            assert step.shown is None or is_as_shown(text, step.shown), (
                f"{report}\nbut the page shows:\n{step.shown}"
            )

    return run


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path)
def test_a_page_works_as_written(follow, page):
    if missing := [program for program in page.needs if not shutil.which(program)]:
        pytest.skip(f"needs {missing}")
    steps = list(steps_of((SOURCE_ROOT / page.path).read_text(), page.left_out))
    assert steps
    follow([Step(page.given or ":"), *steps])


@pytest.mark.parametrize(
    ("block", "complaint"),
    [
        ("sh\nfalse | cat\ntrue", "This failed"),
        ("sh\n./dev run --no-such-option", "This failed"),
        ("console\n$ false", "This failed"),
        ("console\n$ echo tea", "but the page shows"),
        ("console\n$ echo tea and milk\ntea ... sugar", "but the page shows"),
    ],
)
def test_a_page_that_is_wrong_is_noticed(follow, block, complaint):
    with pytest.raises(AssertionError, match=complaint):
        follow(list(steps_of(f"```{block}\n```\n")))


def test_dev_run_serves_clients_where_the_readme_says(follow):
    client = "MQ_CONNECT_TYPE=CLIENT MQSERVER='DEV.APP.SVRCONN/TCP/127.0.0.1(1414)'"
    follow(
        [
            Step(DEVELOPER),
            Step(f"{client} quoin put -m QM1 DEV.QUEUE.1 tea"),
            Step("quoin get -m QM1 DEV.QUEUE.1", "tea"),
        ]
    )
