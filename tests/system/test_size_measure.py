"""`quoin size measure`. The runs are far too short to say anything about speed."""

import contextlib
import json
import os
import select
import signal
import subprocess
from pathlib import Path

import pytest
from support.installation import SOURCE_ROOT, assert_no_sanitizer_report, clean_environment
from support.ports import reserve_port
from support.waiting import PATIENCE_SECONDS, wait_until

PATTERNS = [
    *("queue", "parse", "routing", "transformation", "jms", "topic", "aggregation"),
    *("request-reply", "http", "soap", "http-call", "log-file", "log-queue", "log-database"),
]
ONE_KIND = ["--size", "256B", "--content", "xml", "--persistence", "non-persistent"]
FROM_QUEUE = "name: mine\nfrom: {queue: IN}\nerrors: FAILED\nsteps:\n"


class Measurer:
    def __init__(self, installation, folder, scratch):
        self.installation, self.folder, self.scratch = installation, folder, scratch
        self.report = folder / "report.json"
        self.environment = clean_environment() | {"QUOIN_DATA": str(folder / "unused")}

    def arguments(self, *options):
        return ["size", "measure", "--report", self.report, "--data", self.scratch, *options]

    def run(self, *options, code=0):
        arguments = self.arguments("--seconds", "0.03", *options)
        result = self.installation.run("quoin", *arguments, env=self.environment, check=False)
        assert result.returncode == code, result.stderr
        assert list(self.scratch.iterdir()) == []
        return result

    def write(self, name, text):
        (self.folder / name).write_text(text)
        return self.folder / name

    def run_flow(self, text, *options, body="<order id='7'/>", code=0):
        files = ["--flow", self.write("flow.yaml", text), "--message", self.write("body", body)]
        return self.run(*files, *options, code=code)

    def rows(self):
        return json.loads(self.report.read_text())["measurements"]

    def points(self):
        return [(r["pattern"], r["size"], r["xml"], r["persistent"]) for r in self.rows()]


@pytest.fixture
def measurer(installation, tmp_path, data_folder):
    scratch = data_folder / "it's $awkward"
    scratch.mkdir()
    return Measurer(installation, tmp_path, scratch)


@pytest.mark.parametrize(("content", "persistent"), [("xml", True), ("json", False)])
def test_every_pattern_gives_a_consistent_row(measurer, content, persistent):
    persistence = "persistent" if persistent else "non-persistent"
    result = measurer.run("--size", "700", "--content", content, "--persistence", persistence)

    patterns = [name for name in PATTERNS if name != "soap" or content == "xml"]
    assert measurer.points() == [(name, 700, content == "xml", persistent) for name in patterns]
    for row in measurer.rows():
        assert row["flow_cpu_ms"] > 0
        assert row["queue_manager_cpu_ms"] > 0
        parts = row["flow_cpu_ms"] + row["queue_manager_cpu_ms"]
        assert row["cpu_ms"] == pytest.approx(parts, rel=0.01)
        assert 0 < row["paced_rate"] <= row["rate"] / 2 * 1.01
        cpus = row["rate"] * row["saturated_cpu_ms"] / 1000
        cores = len(os.sched_getaffinity(0))
        assert row["busy_percent"] == pytest.approx(100 * cpus / cores, rel=0.01, abs=0.1)
        assert row["pattern"] in result.stdout
    assert f"[{len(patterns)}/{len(patterns)}, 0:00 left] log-database" in result.stderr


def test_runs_add_up_in_a_report_that_feeds_the_sum(measurer):
    measurer.run("--pattern", "transformation,queue", *ONE_KIND)
    measurer.run("--pattern", "JMS", "--pattern", "queue", *ONE_KIND)
    assert [row["pattern"] for row in measurer.rows()] == ["queue", "transformation", "jms"]

    question = ["--pattern", "jms", "--pattern", "transformation", "--size", "256B"]
    question += ["--report", measurer.report, "--peak", "100/s", "--json"]
    answer = measurer.installation.run("quoin", "size", *question, env=measurer.environment)
    queue, transformation, jms = (row["cpu_ms"] for row in measurer.rows())
    assert json.loads(answer.stdout)["cpu_ms"] == pytest.approx(
        max(jms, queue) + max(transformation, queue) - queue, rel=0.01
    )


def test_the_users_own_queue_manager_is_left_alone(measurer, qm):
    measurer.environment = qm.client_env() | {"QUOIN_DATA": str(qm.data)}
    measurer.environment["MQ_CONNECT_TYPE"] = "CLIENT"
    steps = "[{put: DEV.QUEUE.2}]"
    flow = f"from: {{queue: DEV.QUEUE.1}}\nerrors: DEV.QUEUE.3\nsteps: {steps}\n"
    measurer.run_flow("queue_manager: QM1\n" + flow, "--persistence", "persistent")
    assert measurer.points() == [("flow", 15, True, True)]
    assert qm.mqsc("DISPLAY QSTATUS(DEV.QUEUE.*) LPUTDATE").count("LPUTDATE( )") == 3


def test_a_flow_with_back_ends_and_many_outputs(measurer):
    flow = f"""{FROM_QUEUE}
  - put: "COPIES.${{property:Region}}"
  - put: {{queue: FAR, queue_manager: ELSEWHERE}}
  - publish: "orders/it's/${{xpath:/order/@id}}"
  - aggregate:
      replies: BACK
      state: STATE
      timeout: 100s
      requests: [{{name: one, queue: STOCK}}, {{name: two, queue: STOCK}}]
  - log: mine.log
  - reply
"""
    options = ["--property", "Region=EU", "--jms"]
    assert "--answer STOCK=FILE" in measurer.run_flow(flow, *options, code=2).stderr

    result = measurer.run_flow(flow, *options, f"--answer=STOCK={measurer.write('a', '<yes/>')}")
    assert measurer.points() == [("mine", 15, True, False), ("mine", 15, True, True)]
    assert "really logs to the file" in result.stderr
    assert "differed" not in result.stderr
    assert "<yes/>" in (measurer.folder / "mine.log").read_text()


def test_a_service_whose_answers_vary_is_measured_as_its_file_says(measurer):
    flow = f"""name: http
from: {{http: {{port: {reserve_port()}, path: /a/b, persistent: true}}}}
steps:
  - body: {{text: "${{header:Tenant}} ${{query:q}} ${{time}}"}}
  - reply
"""
    result = measurer.run_flow(flow, "--header", "Tenant=7", "--query", "q=a&b", body="{}")
    assert measurer.points() == [("own-http", 2, False, True)]
    assert "differed" in result.stderr


def test_the_work_of_a_heavy_flow_is_charged_to_the_flow(measurer):
    measurer.write(
        "heavy.xsl",
        """<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:template match="/">
    <n><xsl:value-of select="count(//i[count(//i[count(//i) > 1]) > 1])"/></n>
  </xsl:template>
</xsl:stylesheet>""",
    )
    options = ["--persistence", "non-persistent", "--instances", "3"]
    flow = FROM_QUEUE + "  - xslt: heavy.xsl\n  - put: OUT\n"
    measurer.run_flow(flow, *options, body=f"<order>{'<i/>' * 120}</order>")
    [row] = measurer.rows()
    assert row["flow_cpu_ms"] > 3 * row["queue_manager_cpu_ms"]
    assert row["instances"] == 3


def test_a_flow_that_puts_nothing(measurer):
    measurer.run_flow(FROM_QUEUE + "  - discard\n", "--persistence", "non-persistent")
    assert measurer.points() == [("mine", 15, True, False)]


def test_a_message_on_the_error_queue_ends_the_run_with_its_cause(measurer):
    # No trial can foresee this, since only a real queue manager knows its own name.
    flow = f"""{FROM_QUEUE}
  - route:
      - when: {{descriptor: ReplyToQMgr, equals: MEASURE}}
        steps: [{{fail: out of stock}}]
      - put: OUT
"""
    result = measurer.run_flow(flow, code=1)
    assert "a message went to FAILED from fail at line" in result.stderr
    assert "out of stock" in result.stderr
    assert not measurer.report.exists()


@pytest.mark.parametrize("flow", ["soap", "jms", "aggregation"])
def test_the_flows_of_the_prediction_check_are_sound(measurer, flow):
    folder = SOURCE_ROOT / "bench/flows"
    measurer.write("dispatch.xsl", (folder / "dispatch.xsl").read_text())
    text = (folder / f"{flow}.yaml").read_text().replace("PORT,", f"{reserve_port()},")
    answers = [f"--answer=SUPPLIER.{number}={folder / 'offer.xml'}" for number in range(1, 5)]
    result = measurer.run("--flow", measurer.write("flow.yaml", text), *ONE_KIND, *answers)
    assert [row["size"] for row in measurer.rows()] == [256]
    assert "differed" not in result.stderr


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (["--pattern", "ruting"], "no pattern 'ruting'"),
        (["--size", "100"], "from 256 B to 10 MB"),
        (["--content", "yaml"], "xml, non-xml, json or both"),
        (["--pattern", "soap", "--content", "non-xml"], "SOAP is always XML"),
        (["--message", "order.xml"], "need --flow"),
        (["--flow", "missing.yaml"], "missing.yaml"),
    ],
)
def test_mistakes_are_named(measurer, options, complaint):
    assert complaint in measurer.run(*options, code=2).stderr


def test_a_file_that_is_no_report_is_not_overwritten(measurer):
    measurer.report.write_text("precious")
    assert "is not a report of this machine" in measurer.run(code=2).stderr
    assert measurer.report.read_text() == "precious"


def watch_children(process, count):
    """Descriptors that can be read once those have ended, or nothing unless there are so many."""
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    with contextlib.suppress(ProcessLookupError):
        return [os.pidfd_open(int(child)) for child in children] if len(children) == count else []


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_an_interruption_keeps_the_results_and_nothing_else(measurer, ending):
    arguments = measurer.arguments("--seconds", "0.2", "--pattern", "queue,aggregation")
    with subprocess.Popen(
        [measurer.installation.program("quoin"), *arguments],
        env=measurer.environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            wait_until(measurer.report.exists, "the first row")
            children = wait_until(
                lambda: watch_children(process, 3), "a caretaker, a queue manager and a flow"
            )
            os.killpg(process.pid, ending)
            table, progress = process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            process.kill()

    assert_no_sanitizer_report(progress)
    for child in children:
        assert select.select([child], [], [], PATIENCE_SECONDS)[0]
        os.close(child)
    assert list(measurer.scratch.iterdir()) == []
    assert 1 <= len(measurer.rows()) < 40
    if ending == signal.SIGINT:
        assert process.returncode == 1
        assert "interrupted" in progress
        assert "queue" in table
