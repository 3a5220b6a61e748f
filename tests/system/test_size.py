"""`quoin size`. Only the 2kB row of aggregation is a vendor's: other figures are made up."""

import json
import re
from html.parser import HTMLParser

import pytest
from support.installation import SOURCE_ROOT, clean_environment

EXAMPLES = SOURCE_ROOT / "examples" / "sizing"
LOAD = ("--peak", "720000/h", "--pvu-per-core", "70")
ANSWER = {"rate": 200, "cpus": 1.1464, "cores": 2, "load_percent": 57.32, "pvu": 140}
ROW = "2kB 3430.6 98.3 5.732 707.8 19.7 5.559"
TABLE = (
    "\tNon Persistent\t\t\tFull Persistent\t\t\n"
    "Msg Size" + "\tMessage Rate\t% CPU Busy\tCPU ms/msg" * 2 + "\n" + ROW.replace(" ", "\t") + "\n"
)
GERMAN = TABLE.replace("\t", ";").replace(".", ",").replace("\n", "\r\n")
TWO_TABLES = """\
Routing use case
2kB 900 90 1 300 30 1.5
4kB 300 90 3 100 30 3.5

Transformation use case
2kB 450 90 2 200 40 2.5
4kB 225 90 4 100 40 4.5
"""


@pytest.fixture
def size(installation):
    def run(*arguments, **options):
        return installation.run("quoin", "size", *arguments, env=clean_environment(), **options)

    return run


@pytest.fixture
def report(tmp_path):
    costs = {"queue": 1, "parse": 1.25, "transformation": 3, "jms": 1.5, "request-reply": 4}
    rows = [
        {"pattern": name, "xml": xml, "size": 2048, "persistent": False, "cpu_ms": cost * times}
        for name, cost in costs.items()
        for xml, times in [(True, 1), (False, 0.5)]
    ]
    path = tmp_path / "report.json"
    path.write_text(json.dumps({"format": 1, "machine": {"system": "Linux"}, "measurements": rows}))
    return path


@pytest.fixture
def size_from(size):
    def run(rows, *options, peak=100, **settings):
        usual = {"xml": True, "size": 2048, "persistent": False}
        rows = [usual | {"pattern": name, "cpu_ms": cost} | more for name, cost, more in rows]
        text = json.dumps({"format": 1, "measurements": rows})
        return size("--peak", peak, "--report", "-", *options, input=text, **settings)

    return run


def answer(result):
    figures = json.loads(result.stdout)
    return {key: figures[key] for key in ANSWER}


def test_a_load_becomes_cores(size):
    result = size(*LOAD, "--cpu-ms", "5.732", "--json")
    assert (answer(result), result.stderr) == (ANSWER, "")
    faster = size("--peak", "200/s", "--cpu-ms", "5.732", "--cpu-factor", "2", "--json")
    assert answer(faster) == ANSWER | {"cpus": 0.5732, "cores": 1, "pvu": None}


def test_a_load_of_just_the_limit_fits(size):
    load = ("--peak", "700/s", "--cpu-ms", "0.1+2.7+0.2", "--json")
    assert answer(size(*load))["cores"] == 3
    assert answer(size(*load, "--max-load", "69.99%"))["cores"] == 4


@pytest.mark.parametrize(
    ("daily", "warning"),
    [
        ("460000", "the peak hour exceeds the day"),
        ("720,000", None),
        ("17280000", None),
        ("20M", "below the daily average"),
    ],
)
def test_the_peak_is_checked_against_the_day(size, daily, warning):
    result = size(*LOAD, "--cpu-ms", "5.732", "--json", "--daily", daily)
    assert answer(result) == ANSWER
    assert warning in result.stderr if warning else result.stderr == ""


@pytest.mark.parametrize(
    "saved",
    [
        ROW.encode(),
        ROW.removeprefix("2kB ").encode(),
        TABLE.encode(),
        TABLE.encode("utf-16"),
        TABLE.replace("\t", ",").replace("\n", "\r").encode(),
        GERMAN.encode("utf-8-sig"),
        ("Größen für 2014;;;;;;\r\n\r\n" + GERMAN.replace("3430", "3\u00a0430")).encode("cp1252"),
    ],
    ids=range(7),
)
def test_a_pasted_table_gives_the_same_answer(size, tmp_path, saved):
    result = size(*LOAD, "--table", "-", "--json", input=saved)
    assert (answer(result), result.stderr) == (ANSWER, b"")
    path = tmp_path / "aggregation.csv"
    path.write_bytes(saved)
    named = ("--table", path, "--pattern", "Aggregation", "--size", "2kB")
    assert answer(size(*LOAD, *named, "--json")) == ANSWER


def test_an_ambiguous_table_is_refused(size):
    result = size(*LOAD, "--table", "-", input=GERMAN.replace(";", ","), check=False)
    assert (result.returncode, result.stdout) == (1, "")
    assert re.search("standard input:3: .*decimal comma.* ambiguous", result.stderr)


def test_a_vendors_patterns_add_up_between_sizes(size):
    flow = ("--pattern", "routing", "--pattern", "transformation", "--size", "3kB")
    result = size("--peak", "100", "--table", "-", *flow, input=TWO_TABLES)
    assert "interpolated between 2 kB and 4 kB: 1 + (3 - 1) x 0.5" in result.stdout
    assert re.search(r"CPUs needed +0.5 +100 x 5 / 1000", result.stdout)
    assert result.stderr == ""


def test_sizes_that_were_not_measured_draw_a_warning(size):
    flow = ("--peak", "10", "--table", "-", "--pattern", "routing", "--json")
    for options, cost, warning in [
        (("--size", "8kB"), 7, "extrapolated from 2 kB and 4 kB"),
        (("--size", "256b"), 1, "as at the smallest size"),
        ((), 1, "2 kB is assumed"),
    ]:
        result = size(*flow, *options, input=TWO_TABLES)
        assert json.loads(result.stdout)["cpu_ms"] == cost
        assert warning in result.stderr


def test_what_measured_patterns_share_is_taken_out(size, report):
    def cost(*options):
        return json.loads(size(*LOAD, "--report", report, *options, "--json").stdout)["cpu_ms"]

    both = ("--pattern", "jms", "--pattern", "transformation")
    assert cost(*both) == cost("--cpu-ms", "transformation-queue+jms") == 3.5
    assert cost(*both, "--message", "non-xml") == 1.75
    assert cost("--pattern", "jms,transformation", "--content", "json") == 1.75
    assert cost("--cpu-ms", "request-reply-queue + 0.25") == 3.25
    assert "more than once" in size(*LOAD, "--report", report, "--cpu-ms", "jms+parse").stderr
    assert re.search(r"- queue +-1 +taken out", size(*LOAD, "--report", report, *both).stdout)


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ("--peak 707.8/s --persistent", None),
        ("--peak 800/s --persistent --cpu-factor 2", "only 19.7% busy then, so the disk"),
        ("--peak 4000/s", "above the measured rate of 'table', 3430.6/s"),
        ("--peak 4000/s --cpu-factor 2", None),
        ("--peak 7000/s --cpu-factor 2", "6861.2/s at a CPU factor of 2"),
    ],
)
def test_a_peak_above_the_measured_rate_draws_a_warning(size, options, warning):
    result = size("--table", "-", *options.split(), input=ROW)
    assert warning in result.stderr if warning else result.stderr == ""


@pytest.mark.parametrize(
    ("saturated", "warning"),
    [
        (19.4, "That kept 0.97 CPUs busy with 1 instance: measure with more instances"),
        (4, "That kept only 0.2 CPUs busy with 1 instance, so the disk"),
    ],
)
def test_the_disk_is_blamed_only_if_no_cpu_was_kept_busy(size_from, saturated, warning):
    row = {"persistent": True, "rate": 50, "saturated_cpu_ms": saturated, "instances": 1}
    row["busy_percent"] = 50 * saturated / 10 / 16
    assert warning in size_from([("orders", 23, row)], "--persistent").stderr


def test_only_the_sources_that_gave_a_cost_are_listed(size, report):
    result = size(*LOAD, "--table", "-", "--cpu-ms", "0.488", input=ROW)
    assert "no cost is taken from standard input" in result.stderr
    assert "Costs from" not in result.stdout
    result = size(*LOAD, "--table", "-", "--report", report, "--pattern", "jms", input=ROW)
    assert re.findall("Costs from (.*?):", result.stdout) == [str(report)]


def test_a_flow_has_one_size_and_one_content(size_from):
    both = ("--pattern", "jms,transformation")
    rows = [("queue", 0.1, {}), ("jms", 0.12, {})]
    for other, cause in [({"size": 204800}, "only for 200 kB"), ({"xml": False}, "for non-XML")]:
        result = size_from([*rows, ("transformation", 9, other)], *both, check=False)
        assert (result.returncode, result.stdout) == (2, "")
        assert cause in result.stderr
    large = {"size": 4096}
    rows += [("queue", 1, large), ("jms", 2, large), ("transformation", 9, large)]
    result = size_from(rows, *both, "--json")
    assert json.loads(result.stdout)["cpu_ms"] == 10
    assert "4 kB is assumed" in result.stderr


@pytest.mark.parametrize(
    ("options", "cost", "is_warned"),
    [
        (("--pattern", "soap", "--cpu-ms", "routing+transformation"), 0.75, True),
        (("--cpu-ms", "soap+routing+transformation-parse"), 0.55, True),
        (("--cpu-ms", "orders+routing"), 2.15, True),
        (("--cpu-ms", "soap + routing + transformation - 2 x parse"), 0.35, False),
        (("--pattern", "orders,routing"), 2.05, False),
        # Routing was measured below parse, but cannot make a flow cheaper.
        (("--pattern", "soap,routing"), 0.3, False),
        (("--pattern", "soap,routing,transformation"), 0.4, False),
    ],
)
def test_shared_work_counts_once_or_draws_a_warning(size_from, options, cost, is_warned):
    costs = {"queue": 0.1, "parse": 0.2, "routing": 0.15, "transformation": 0.3, "soap": 0.3}
    rows = [(name, each, {}) for name, each in (costs | {"orders": 2}).items()]
    result = size_from(rows, *options, "--json")
    assert json.loads(result.stdout)["cpu_ms"] == cost
    assert ("more than once" in result.stderr) == is_warned


def test_a_list_of_patterns_may_name_parts_of_titles(size):
    flow = ("--pattern", "routing,transformation", "--size", "2kB", "--json")
    assert json.loads(size(*LOAD, "--table", "-", *flow, input=TWO_TABLES).stdout)["cpu_ms"] == 3


@pytest.mark.parametrize("system", ["RHEL9", "RedHat", "Rocky 9", "Fedora", "SLES15"])
def test_each_table_has_its_own_system(size, system):
    def warnings(table, *options):
        return size(*LOAD, "--table", "-", "--system", system, *options, input=table).stderr

    two = f"Routing on AIX\n{ROW}\n\nRouting on Linux\n{ROW}\n"
    assert "measured on AIX, but" in warnings(two, "--pattern", "routing on aix")
    assert warnings(two, "--pattern", "routing") == ""
    assert "measured on AIX, but" in warnings(f"Routing on AIX\n{ROW}\n* Linux differs\n")


def test_the_table_keeps_control_characters_from_the_terminal(size):
    plan = r'{system: "a\e[31m", flows: [{name: "b\e]0;c\a\nd", patterns: e, peak: 5}]}'
    table = EXAMPLES / "aggregation.csv"
    text = size("-", "--table", f"e\x1b={table}", input=plan).stdout
    assert text.replace("\n", "").isprintable()
    assert text.lower().count(r"\x1b") == 3


def test_the_working_bears_out_the_answer(size):
    text = size("--peak", "200", "--cpu-ms", "7.00001").stdout
    assert "200 x 7.00001 / 1000" in text
    assert re.search(r"Cores +3 +1.400002 / 70% = 2.000003, rounded up", text)
    text = size("--peak", "700", "--persistent", "--table", "-", input=ROW).stdout
    assert re.search(r"Most messages a second +707.8 .* 70% at 755.5", text)


def test_the_example_plan(size):
    result = size(EXAMPLES / "plan.yaml", "--json")
    expected = {"rate": 500, "cpus": 2.3169, "cores": 4, "load_percent": 57.9225, "pvu": 280}
    assert (answer(result), result.stderr) == (expected, "")
    assert answer(size("--plan", EXAMPLES / "plan.yaml", "--max-load", 80, "--json"))["cores"] == 3
    assert size(EXAMPLES / "plan.yaml").stdout in (
        SOURCE_ROOT / "docs/sizing.md"
    ).read_text().replace("examples/sizing", str(EXAMPLES))


def test_a_report_from_another_system_draws_a_warning(size, report):
    plan = report.with_name("plan.yaml")
    plan.write_text("system: AIX 7.3\nreports: report.json\nflows: [{patterns: jms, peak: 5}]")
    assert "measured on Linux, but the target operating system is AIX 7.3" in size(plan).stderr
    assert size(plan, "--system", "RHEL 9").stderr == ""


def test_flows_share_the_disk(size):
    flow = "{patterns: aggregation, persistent: true, peak: 400/s}"
    result = size("-", "--table", EXAMPLES / "aggregation.csv", input=f"flows: [{flow}, {flow}]")
    assert "113% of those rates" in result.stderr


def test_mistakes_in_a_plan_have_their_places(size, report):
    plan = report.with_name("plan.yaml")
    plan.write_text(
        "max_load: 0.7\nflows:\n  - {cpu_ms: 1, peak: fast}\n"
        "  - {cpu_ms: 1, peek: 5}\n  - peak: 5\n"
    )
    result = size(plan, check=False)
    assert result.returncode == 1
    assert re.findall(r"plan.yaml:(\d+:\d+):", result.stderr) == ["1:11", "3:23", "4:17", "5:5"]
    plan.write_text("reports: report.json\nflows:\n  - {peak: 5, patterns: [jms, transfromation]}")
    assert re.search(r"yaml:3:31: .*mean 'transformation'", size(plan, check=False).stderr)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--cpu-ms 1", "give --peak"),
        ("--peak 5", "say what a message costs"),
        ("--peak 1,500/s --cpu-ms 1", "--peak: '1,500' is ambiguous"),
        ("--peak 5 --cpu-ms 1-2", "--cpu-ms: the cost comes to -1"),
        ("--peak 5 --cpu-ms 1 --max-load 0.7", "write 70 for 70%"),
        ("--peak 5 --cpu-ms 1 --max-load 101", "up to 100"),
        ("--peak 5 --cpu-ms 1 --cpu-factor 0", "--cpu-factor: it must be more than 0"),
        ("--peak 5 --cpu-ms 1 --daily 5/h", "messages in a day"),
        ("--peak 5 --cpu-ms 1 --json --html", "not both"),
        ("--peak 5 --table - --table -", "only one file"),
        ("--peak 5 --table -", "Routing use case, Transformation use case"),
        ("--peak 5 --table - --pattern case", "'case' is ambiguous"),
    ],
)
def test_a_bad_command_line_gets_its_cause(size, options, cause):
    result = size(*options.split(), input=TWO_TABLES, check=False)
    assert (result.returncode, result.stdout) == (2, "")
    assert cause in result.stderr


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.elements, self.text = [], ""
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data

    def line(self, style):
        return next(
            each for tag, each in self.elements if (tag, each.get("class")) == ("line", style)
        )


def test_the_page_has_the_chart_and_keeps_text_as_text(size):
    name = "<script>alert('&')</script>"
    page = Page(size(*LOAD, "--table", f"{name}=-", "--os", name, "--html", input=ROW).stdout)
    assert not [tag for tag, each in page.elements if tag == "script" or {"src", "href"} & {*each}]
    for text in [name, "1 core", "2 cores", "3 cores", "Limit 70%", "200 x 5.732 / 1000"]:
        assert text in page.text
    peak = next(each for tag, each in page.elements if tag == "circle")
    x1, y1, x2, y2 = (float(page.line("chosen")[key]) for key in ("x1", "y1", "x2", "y2"))
    height = y1 - float(peak["cy"])
    assert height == pytest.approx((float(peak["cx"]) - x1) * (y1 - y2) / (x2 - x1), abs=0.5)
    assert 70 * height / (y1 - float(page.line("limit")["y1"])) == pytest.approx(57.32, abs=0.1)
