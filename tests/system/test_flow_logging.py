"""The `log` step: to a file, a queue, SQLite, and PostgreSQL through ODBC."""

import json
import re
from datetime import UTC, datetime

import pytest
from support import volumes
from support.databases import Sqlite, running_postgres

LINE = re.compile(r"(\S+) audit ([0-9A-F]{32}) (.*)")
COD = 0x800


def logging(*targets, more=""):
    steps = "".join(f"  - log: {target}\n" for target in targets)
    return f"name: audit\nfrom: {{queue: IN}}\nerrors: ERRORS\n{more}\nsteps:\n{steps}  - put: OUT"


def texts_in(file):
    return [LINE.fullmatch(line)[3] for line in file.read_text().split("\n")[:-1]]


def pass_through(app, *texts):
    for text in texts:
        app.put("IN", text, Persistence=0)
    assert sorted(app.texts("OUT", len(texts))) == sorted(texts)


@pytest.fixture(scope="module")
def postgres_server():
    with running_postgres() as server:
        yield server


@pytest.fixture
def postgres(postgres_server, tmp_path):
    postgres_server.query("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
    (tmp_path / "password").write_text(f"\ufeff{postgres_server.password}\r\n")
    postgres_server.source = f'odbc: "{postgres_server.options[1]}", user: loader'
    postgres_server.keys = f"{postgres_server.source}, password_file: password"
    return postgres_server


@pytest.fixture
def sqlite(tmp_path):
    database = Sqlite(tmp_path / "audit.db")
    database.keys = "sqlite: audit.db"
    return database


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    return request.getfixturevalue(request.param)


def test_a_file_gets_one_line_for_each_entry(flows, app, tmp_path):
    flows.run(logging("audit.log", '{file: audit.log, text: "got ${body}", sync: true}'))
    start = datetime.now(UTC)
    body = "Zürich\n2030 audit forged\x1b[2J \\x0A"
    sent = app.put("IN", body.encode("cp500"), {"Region": "EU"}, CodedCharSetId=500, Priority=3)
    app.get("OUT")
    whole, text = map(LINE.fullmatch, (tmp_path / "audit.log").read_text().splitlines())
    assert start <= datetime.fromisoformat(whole[1]) <= datetime.now(UTC)
    assert whole[2] != text[2]
    escaped = r"Zürich\x0A2030 audit forged\x1B[2J \\x0A"
    assert text[3] == f"got {escaped}"
    heading, end = json.JSONDecoder().raw_decode(whole[3])
    assert whole[3][end:] == f" {escaped}"
    assert heading["properties"] == {"Region": "EU"}
    descriptor = heading["descriptor"]
    assert (descriptor["MsgId"], descriptor["Priority"]) == (sent.hex().upper(), 3)


def test_a_message_that_fails_is_logged_only_by_on_error(flows, app, tmp_path):
    on_error = 'on_error: [{log: {file: audit.log, text: "failed: ${body}"}}]'
    targets = ('{file: audit.log, text: "${body}"}', '{file: audit.log, text: "${json:/id}"}')
    flows.run(logging(*targets, more=on_error))
    app.put("IN", "{}")
    app.get("ERRORS")
    assert texts_in(tmp_path / "audit.log") == ["failed: {}"]


def test_instances_and_processes_do_not_mix_their_lines(flows, app, tmp_path):
    file = flows.write(logging('{file: audit.log, text: "${body}"}', more="instances: 3"))
    flows.run(file)
    flows.run(file)
    texts = [f"{number:03} " * 5000 for number in range(100)]
    pass_through(app, *texts)
    assert sorted(texts_in(tmp_path / "audit.log")) == texts


def test_a_file_may_be_renamed_removed_or_cut(flows, app, tmp_path):
    file = tmp_path / "audit.log"
    flows.run(logging('{file: audit.log, text: "${body}"}'))
    pass_through(app, "first")
    rotated = file.rename(tmp_path / "audit.log.1")
    file.touch()
    pass_through(app, "second")
    assert (texts_in(rotated), texts_in(file)) == (["first"], ["second"])
    file.unlink()
    pass_through(app, "third")
    assert texts_in(file) == ["third"]
    file.write_text("half a li")
    pass_through(app, "fourth")
    half, whole = file.read_text().splitlines()
    assert (half, LINE.fullmatch(whole)[3]) == ("half a li", "fourth")


def test_a_full_disk_holds_the_flow_up_and_leaves_no_half_line(flows, app, tmp_path):
    with volumes.tmpfs(tmp_path, volumes.MIB) as disk:
        runner = flows.run(logging(f'{{file: {disk}/audit.log, text: "${{body}}"}}'))
        pass_through(app, "first")
        volumes.fill(disk / "filler")
        app.put("IN", "x" * 10_000)
        runner.wait_for_log("No space left")
        runner.stop()
        assert (disk / "audit.log").read_text().endswith(" first\n")
        assert app.drain("OUT") == []
        runner.start()
        runner.wait_for_log("No space left")
        (disk / "filler").unlink()
        app.get("OUT")
        assert texts_in(disk / "audit.log") == ["first", "x" * 10_000]


def test_a_flow_does_not_start_without_its_logs_folder(flows):
    file = flows.write(logging("missing/audit.log"))
    flows.define(file)
    runner = flows.runner(file)
    runner.launch()
    assert runner.wait_for_exit() == 1
    assert "missing/audit.log: No such file" in runner.log()


def test_a_queue_gets_a_lasting_copy_or_a_text(flows, app):
    flows.define_queues("REPORTS")
    flows.run(logging("{queue: COPIES}", '{queue: NOTES, text: "got ${body}"}'))
    sent = app.put("IN", "tea", {"Region": "EU"}, Expiry=36_000, Report=COD, ReplyToQ="REPORTS")
    copy, note = app.get("COPIES"), app.get("NOTES")
    assert (copy.text, copy.properties, copy["MsgId"]) == ("tea", {"Region": "EU"}, sent)
    assert (copy["Expiry"], copy["Report"]) == (-1, 0)
    assert (note.text, note.properties, note["CorrelId"]) == ("got tea", {}, sent)
    assert copy["Persistence"] == note["Persistence"] == 1


def test_a_table_gets_a_row_for_each_entry(flows, app, database):
    targets = (f"{{{database.keys}}}", f'{{{database.keys}, table: notes, text: "${{body}}"}}')
    flows.run(logging(*targets, more="instances: 3"))
    body = "Zürich'); DROP TABLE notes; --"
    for _ in range(2):
        app.put("IN", body, {"Region": "EU"}, MsgId=b"\x11" * 24)
    app.put("IN", "a\0b")
    app.put("IN", "")
    app.texts("OUT", 4)
    columns = f"flow, correl_id, {database.body_as_text}, entry"
    twins = database.query(f"SELECT {columns} FROM flow_log WHERE msg_id = '{'11' * 24}'")
    assert [row[:3] for row in twins] == [("audit", "00" * 24, body)] * 2
    assert json.loads(twins[0][3])["properties"] == {"Region": "EU"}
    assert ("610062",) in database.query(f"SELECT {database.body_as_hex} FROM flow_log")
    notes = database.query("SELECT entry, length(body) FROM notes")
    assert sorted(notes) == [("", "0"), (body, "0"), (body, "0"), (r"a\x00b", "0")]


def test_a_long_entry_is_whole(flows, app, database):
    flows.run(logging(f'{{{database.keys}, text: "${{body}}"}}'))
    pass_through(app, "é" * 500_000)
    assert database.query("SELECT length(entry) FROM flow_log") == [("500000",)]


def test_a_row_that_is_rejected_fails_its_message(flows, app, database):
    database.query(
        "CREATE TABLE flow_log (log_key TEXT PRIMARY KEY, log_time TEXT, flow TEXT, msg_id TEXT, "
        f"correl_id TEXT, entry TEXT CHECK (entry <> 'bad'), body {database.binary_type})"
    )
    flows.run(logging(f'{{{database.keys}, text: "${{body}}"}}'))
    app.put("IN", "bad")
    pass_through(app, "good")
    assert "refuses the entry" in app.get("ERRORS").properties["FlowError"]
    assert database.query("SELECT entry FROM flow_log") == [("good",)]


def test_a_broken_connection_is_made_again_and_no_row_is_repeated(flows, app, sqlite, postgres):
    target = f'{{{postgres.source}, password_variable: AUDIT_PASSWORD, text: "${{body}}"}}'
    environment = flows.qm.local_env | {"AUDIT_PASSWORD": postgres.password}
    runner = flows.run(logging(f"{{{sqlite.keys}}}", target), env=environment)
    pass_through(app, "first")
    others = (
        "FROM pg_stat_activity WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()"
    )
    postgres.query(f"SELECT pg_terminate_backend(pid, 60000) {others}")
    pass_through(app, "second")
    assert "cannot write to the table flow_log" in runner.log()
    assert postgres.query("SELECT entry FROM flow_log ORDER BY 1") == [("first",), ("second",)]
    assert sqlite.query("SELECT count(*) FROM flow_log") == [("2",)]


def test_a_wrong_password_stops_the_start_and_is_not_shown(flows, postgres, tmp_path):
    (tmp_path / "password").write_text("swordfish")
    file = flows.write(logging(f"{{{postgres.keys}}}"))
    flows.define(file)
    runner = flows.runner(file)
    runner.launch()
    assert runner.wait_for_exit() == 1
    assert "authentication failed" in runner.log() and "swordfish" not in runner.log()
