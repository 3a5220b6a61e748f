"""`quoin flow check`, `test` and `mqsc`, which need no queue manager."""

import json
import textwrap

import pytest
from support.installation import clean_environment

HEAD = "from: {queue: IN}\nerrors: ERRORS\n"
REQUEST = "queue: Q, replies: R, state: S"


@pytest.fixture
def quoin(installation, tmp_path, monkeypatch):
    """Runs `quoin flow` in tmp_path, on flow.yaml with that content."""
    monkeypatch.chdir(tmp_path)
    env = clean_environment() | {"QUOIN_DATA": str(tmp_path / "no-data")}

    def run(command, content, *arguments, message="", code=0):
        data = textwrap.dedent(content).encode() if isinstance(content, str) else content
        (tmp_path / "flow.yaml").write_bytes(data)
        words = ("quoin", "flow", command, "flow.yaml", *arguments)
        result = installation.run(*words, env=env, input=message, check=False)
        assert result.returncode == code, (result.stdout, result.stderr)
        return result

    return run


def step(text):
    return f"{HEAD}steps:\n  - {text}\n  - put: OUT\n"


def served(piece, kind="http"):
    return f"from: {{{kind}: {{port: 80}}}}\nsteps: [{{body: {{text: ^'${{{piece}}}'}}}}, reply]"


def two_services(options):
    first = "{name: a, from: {http: {port: 80}}, steps: [reply]}"
    return f"flows: [{first}, {{name: b, from: ^{{http: {{port: 80, {options}}}}}, steps: reply}}]"


# The mistake is at the ^, which is taken out. Its message has the word.
MISTAKES = [
    ("^", "empty"),
    ("^from: {queue: IN}\nsteps: [{put: OUT}]", "errors"),
    (HEAD + "^stpes: [{put: OUT}]", "steps"),
    (HEAD + "^errors: AGAIN\nsteps: [{put: OUT}]", "twice"),
    (HEAD + "steps:\n^\t- put: OUT", "tab"),
    (HEAD + "instances: ^257\nsteps: [{put: OUT}]", "256"),
    (HEAD + "size_limit: ^101MB\nsteps: [{put: OUT}]", "100"),
    (HEAD + "name: ^two words\nsteps: [{put: OUT}]", "letters"),
    (HEAD + "steps: ^[{parse: xml}]", "discard"),
    (HEAD + "steps:\n  - discard\n  - ^put: OUT", "never"),
    (HEAD + "steps:\n  - put: OUT\n    ^jms: true", "Indent"),
    ("from: {queue: IN}\nerrors: ^IN\nsteps: [{put: OUT}]", "for ever"),
    ("from: ^{topic: a/b}\nerrors: E\nsteps: [{put: OUT}]", "queue"),
    (step("^putt: OUT"), "put"),
    (step("put: ^no such queue"), "48"),
    (step("put: {queue: OUT, jms: ^perhaps}"), "true"),
    (step('body: {text: ^"${jsno:/id}"}'), "json"),
    (step('body: {text: ^"${json:/id"}'), "}"),
    (step('body: {text: ^"${json:id}"}'), "/"),
    (step('body: {text: ^"${descriptor:Priorty}"}'), "Priority"),
    (step("set: {descriptor: {Priority: ^high}}"), "number"),
    (step('set: {property: {Größe: "é", Count: {type: ^int7, value: 1}}}'), "int32"),
    (step('route: [{when: {xpath: ^"/a["}, put: A}]'), "XPath"),
    (step("route: [{when: {xpath: ^/o:a}, put: A}]"), "prefix"),
    (step('route: [{when: {selector: ^"a = "}, put: A}]'), "selector"),
    (step("route: [{when: {json: /a, above: ^many}, put: A}]"), "number"),
    (step("xslt: ^missing.xsl"), "missing.xsl"),
    (step(f"request: {{{REQUEST}, timeout: ^5}}"), "unit"),
    (step(f"request: {{{REQUEST}, timeout: ^1000h}}"), "30 days"),
    (step("request: {queue: Q, replies: R, state: ^IN, timeout: 5s}"), "of their own"),
    (step("log: ^{text: hello}"), "sqlite"),
    (step('log: ^"got ${body}"'), "text"),
    (step("log: {queue: Q, sync: ^true}"), "file"),
    (step("log: {sqlite: a.db, table: ^a;b}"), "letters"),
    (step("log: {sqlite: a.db, table: ^temp.b}"), "lost"),
    (step('log: {odbc: ^"DSN=a; Pwd = swordfish"}'), "password_file"),
    (step("log: {odbc: a, user: b, ^password: swordfish}"), "password_file"),
    (step("log: {odbc: a, password_file: ^p}"), "user"),
    (two_services("methods: [PUT, POST]"), "the flow a serves /"),
    (two_services("path: /b, address: 0.0.0.0"), "same address"),
    (served("http:methd"), "method"),
    (served("http:header:"), "header:NAME"),
    (served("http:header:Set-Cookie"), "credential"),
    (served("header:Authorization"), "credentials: true"),
    (served("soap:action"), "from soap"),
    (served("soap:acton", "soap"), "action"),
    (served("soap:header:Tenant", "soap"), "understands"),
    (served("error:cause"), "on_error"),
    (step("discard\non_error:\n  - body: {text: ^'${error:couse}'}"), "cause"),
    (step("put: ^'${header:Queue}'"), "reads a queue"),
    (step("route: [{when: {query: ^id}, put: A}]"), "reads a queue"),
    (step("to_json: {arrays: [item, ^'o:item']}"), "prefix"),
    (step("to_json: {arrays: [^'@id']}"), "@id"),
    (step("to_json: {numbers: ['@id', '@xml:id', ^order/total]}"), "path"),
]


@pytest.mark.parametrize(("marked", "word"), MISTAKES, ids=range(len(MISTAKES)))
def test_a_mistake_is_shown_by_line_and_column(quoin, marked, word):
    before, after = marked.split("^")
    line, column = before.count("\n") + 1, len(before.rpartition("\n")[2]) + 1
    [shown] = quoin("check", (before + after).encode(), code=1).stderr.splitlines()
    assert shown.startswith(f"flow.yaml:{line}:{column}: ")
    assert word in shown and "swordfish" not in shown


def test_all_the_mistakes_are_shown_in_order_and_stop_every_command(quoin):
    content = f"{HEAD}steps:\n  - putt: A\n  - put: B\n  - route: [{{put: c d}}]\n"
    shown = quoin("check", content, code=1).stderr
    assert [line.split()[0] for line in shown.splitlines()] == ["flow.yaml:4:5:", "flow.yaml:6:19:"]
    for command in ("run", "test", "mqsc"):
        result = quoin(command, content, code=2)
        assert (result.stdout, result.stderr) == ("", shown)


def test_a_mistake_in_a_stylesheet_has_its_own_line(quoin, tmp_path):
    (tmp_path / "a.xsl").write_text(
        '<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">\n'
        '<xsl:template match="/">\n<xsl:value-of select="a["/>\n</xsl:template></xsl:stylesheet>'
    )
    shown = quoin("check", step("xslt: a.xsl"), code=1).stderr
    assert shown.startswith("flow.yaml:4:11: ") and "a.xsl" in shown and "line 3" in shown


def test_each_file_is_checked(quoin):
    result = quoin("check", step("parse: xml"), "missing.yaml", "flow.yaml", code=1)
    assert result.stdout == "flow.yaml: 1 flow, no mistakes\n" * 2
    assert "missing.yaml" in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_a_file_from_windows_reads_like_any_other(quoin, encoding):
    text = "From: {Queue: IN}\nErrors: E\nSize-Limit: 1 kB\nSteps:\n  - Body:\n      text: |\n"
    text += "        Grüße\n        ${body}\n  - PUT: OUT\n"
    content = text.replace("\n", "\r\n")
    shown = quoin("test", content.encode(encoding), "--json", message="all").stdout
    assert json.loads(shown)["actions"][0]["body"] == "Grüße\nall\n"
    wrong = content.replace("PUT", "PUTT").encode(encoding)
    assert quoin("check", wrong, code=1).stderr.startswith("flow.yaml:9:5: ")


@pytest.mark.parametrize(
    ("content", "word"),
    [
        ("#" * 1_100_000, "flow.yaml"),
        ("steps: " + "[" * 100_000, "64"),
        (
            "a0: &a0 [x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(20)),
            "100",
        ),
        (bytes(range(128, 256)), "UTF-8"),
    ],
    ids=["long", "deep", "aliases", "binary"],
)
def test_a_file_past_a_limit_is_refused(quoin, content, word):
    assert word in quoin("check", content, code=1).stderr


def test_mqsc_defines_each_local_queue_once(quoin):
    far = "put: {queue: FAR, queue_manager: QM2}"
    steps = f"put: OUT\n  - {far}\n  - request: {{{REQUEST}, timeout: 1s}}"
    script = quoin("mqsc", step(steps)).stdout
    assert [line.split("'")[1] for line in script.splitlines()] == [
        "ERRORS",
        "IN",
        "OUT",
        "Q",
        "R",
        "S",
    ]


def test_a_trial_takes_properties_and_fields_and_shows_what_would_happen(quoin, tmp_path):
    content = step('set: {descriptor: {Priority: "${property:Rank}"}}\n  - log: audit.log')
    options = ("--property", "Rank:int=7", "--descriptor", "Priority=2")
    assert quoin("test", content, *options, message="hello").stdout == (
        "==> log to the file audit.log\nhello\n"
        "==> put to OUT\n    descriptor Priority = 7\n    property Rank = 7\nhello\n"
    )
    assert not (tmp_path / "audit.log").exists()


def test_a_trial_reads_a_file_in_any_character_set(quoin, tmp_path):
    (tmp_path / "message").write_bytes("<a>Zürich</a>".encode("cp500"))
    options = ("message", "--descriptor", "Format=MQSTR", "--descriptor", "CodedCharSetId=500")
    assert "Zürich" in quoin("test", step('body: {text: "${xpath:/a}"}'), *options).stdout


def test_a_trial_that_fails_gives_the_cause(quoin):
    report = json.loads(quoin("test", step("parse: json"), "--json", message="{\n,", code=1).stdout)
    assert report["actions"] == []
    assert (report["failure"]["step"], report["failure"]["queue"]) == ("parse at line 4", "ERRORS")
    assert "line 2, column 1" in report["failure"]["cause"]


def test_a_back_end_answers_from_a_file_or_times_out(quoin, tmp_path):
    (tmp_path / "answer").write_text("12")
    content = step(f"request: {{{REQUEST}, timeout: 1h, on_timeout: [{{put: LATE}}]}}")

    def actions(*options):
        report = json.loads(quoin("test", content, "--json", *options, message="balance").stdout)
        return [(each["action"], each["to"], each["body"]) for each in report["actions"]]

    assert actions("--answer", "Q=answer") == [("request", "Q", "balance"), ("put", "OUT", "12")]
    assert actions() == [("request", "Q", "balance"), ("put", "LATE", "balance")]


@pytest.mark.parametrize(
    ("options", "word"),
    [
        ((), "first, second"),
        (("--flow", "third"), "first, second"),
        (("--flow", "first", "missing.xml"), "missing.xml"),
        (("--flow", "first", "--descriptor", "Priorty=1"), "Priority"),
        (("--flow", "first", "--descriptor", "Priority"), "="),
        (("--flow", "first", "--header", "a=b"), "--header"),
        (("--flow", "first", "--answer", "Q=missing.xml"), "missing.xml"),
    ],
)
def test_a_trial_refuses_a_bad_command_line(quoin, options, word):
    content = """
        flows:
          - {name: first, from: {queue: A}, errors: E, steps: [{put: B}]}
          - {name: second, from: {queue: B}, errors: E, steps: [{put: C}]}
    """
    assert word in quoin("test", content, *options, code=2).stderr


def test_a_flow_does_not_start_without_its_queue_manager(quoin):
    assert "QM9" in quoin("run", "queue_manager: QM9\n" + step("parse: xml"), code=1).stderr
