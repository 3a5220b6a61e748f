"""Flows under steady load, killed again and again. `-rP` shows what the kills hit."""

import json
import re
import time
from collections import Counter

import pytest
from support.databases import Sqlite
from support.network import wait_for_depth
from support.waiting import wait_until

# The kills go on until this many have backed out work of each kind, so that none is spared.
LEAST_HITS = 5
MOST_KILLS = 1000
OUTSTANDING = 32

BACK_ENDS = """
    flows:
      - name: airline
        from: {queue: AIR}
        errors: ERRORS
        steps:
          - body: {json: '{"fare": ${json:/id}}'}
          - reply
      - name: hotel
        from: {queue: HOTEL}
        errors: ERRORS
        instances: 2
        steps:
          - body: {json: '{"rate": ${json:/night}}'}
          - reply: {correlate: correlation_id}
"""
AGGREGATION = """
    from: {queue: IN}
    errors: ERRORS
    instances: 4
    steps:
      - aggregate:
          replies: REPLIES
          state: STATE
          timeout: 10min
          requests:
            - {name: flight, queue: AIR}
            - {name: room, queue: HOTEL, for_each: {json: /nights}}
      - reply
"""
REQUEST = """
    from: {queue: IN}
    errors: ERRORS
    instances: 4
    steps:
      - set: {variable: {id: "${json:/id}"}}
      - request: {queue: AIR, replies: REPLIES, state: STATE, timeout: 10min}
      - body: {json: '{"asked": ${variable:id}, "fare": ${json:/fare}}'}
      - reply
"""
TIMEOUT = """
    from: {queue: IN}
    errors: ERRORS
    instances: 4
    steps:
      - request: {queue: SILENT, replies: REPLIES, state: STATE, timeout: 1ms, on_timeout: [reply]}
      - fail: nobody answers
"""


def question(number):
    return {"id": number, "nights": [{"night": -number}, {"night": number * 2}]}


def aggregated(number):
    rooms = [{"rate": -number}, {"rate": number * 2}]
    return {"complete": True, "replies": {"flight": {"fare": number}, "room": rooms}}


class Callers:
    """They keep some questions outstanding, and check each answer as it comes."""

    QUEUES = ("BACK.1", "BACK.2")

    def __init__(self, app, expected):
        self.app, self.expected = app, expected
        self.asked = 0
        self.waiting = {}

    def ask(self):
        while len(self.waiting) < OUTSTANDING:
            self.asked += 1
            queue = self.QUEUES[self.asked % 2]
            sent = self.app.ask("IN", json.dumps(question(self.asked)), queue, syncpoint=True)
            self.waiting[queue, sent] = self.asked
        # Several at once keep the flow busy, although it is faster than we are.
        self.app.commit()

    def hear(self, count):
        for _ in range(count):
            self._hear_one()

    def _hear_one(self):
        queue, _ = next(iter(self.waiting))
        answer = self.app.get(queue)
        number = self.waiting.pop((queue, answer["CorrelId"]), None)
        assert number is not None, f"a second answer, or another caller's: {answer}"
        assert json.loads(answer.text) == self.expected(number)


def kill(flows, runner, chance, *inputs):
    """At any moment within the next few messages. Returns once its work is backed out."""
    time.sleep(chance.uniform(0, 0.003))
    runner.kill()
    script = "".join(f"DISPLAY QSTATUS({queue}) IPPROCS\n" for queue in inputs)
    in_use = re.compile(r"IPPROCS\([^0]")
    wait_until(lambda: not in_use.search(flows.qm.mqsc(script)), "the flow's handles to close")


def backouts(app, queue):
    return Counter({message["MsgId"]: message["BackoutCount"] for message in app.browse(queue)})


@pytest.mark.parametrize(
    ("flow", "expected", "least_kills"),
    [
        (AGGREGATION, aggregated, 50),
        (REQUEST, lambda number: {"asked": number, "fare": number}, 50),
        (TIMEOUT, question, 10),
    ],
    ids=["aggregation", "request", "timeout"],
)
def test_each_caller_gets_exactly_one_answer_through_kills(
    flows, app, chance, flow, expected, least_kills
):
    flows.define_queues(*Callers.QUEUES)
    flows.run(flows.write(BACK_ENDS, "back-ends.yaml"))
    runner = flows.run(flow)
    callers = Callers(app, expected)
    # A message that is backed out to IN was in the first unit of work, and a state in the second.
    seen = {"IN": Counter(), "STATE": Counter()}
    hits = dict.fromkeys(seen, 0)
    kills = 0
    while kills < least_kills or min(hits.values()) < LEAST_HITS:
        assert kills < MOST_KILLS, f"the kills find no work in hand: {hits}"
        callers.hear(len(callers.waiting) - chance.randint(0, 2))
        callers.ask()
        callers.hear(chance.choice([0, 0, 1, 2, 4, 8]))
        kill(flows, runner, chance, *seen)
        kills += 1
        for queue, before in seen.items():
            seen[queue] = backouts(app, queue)
            hits[queue] += bool(seen[queue] - before)
        runner.start()

    callers.hear(len(callers.waiting))
    for queue in ("IN", "STATE", "REPLIES", "AIR", "HOTEL"):
        wait_for_depth(flows.qm, queue, 0)
    runner.stop()
    assert [app.drain(queue) for queue in (*Callers.QUEUES, "ERRORS")] == [[], [], []]
    if "SILENT" in flows.queues:
        assert flows.qm.depth("SILENT") == callers.asked
    print(
        f"{callers.asked} callers had one answer each through {kills} kills, of which "
        f"{hits['IN']} backed out a first unit of work and {hits['STATE']} a second"
    )


def test_a_table_has_each_entry_once_and_a_file_at_least_once(flows, app, chance, tmp_path):
    database = Sqlite(tmp_path / "audit.db")
    runner = flows.run("""
        from: {queue: IN}
        errors: ERRORS
        instances: 2
        steps:
          - log: {file: audit.log, text: "${body}"}
          - log: {sqlite: audit.db, text: "${body}"}
          - log: {queue: OUT, text: "${body}"}
    """)
    sent, delivered = Counter(), Counter()
    kills = between = 0
    while kills < 25 or between < LEAST_HITS:
        assert kills < MOST_KILLS, "no kill falls between the row's commit and the message's"
        # Twins, which differ in nothing that a program can set.
        for number in range(OUTSTANDING - (sent.total() - delivered.total())):
            app.put("IN", text := f"{kills}.{number // 4}", syncpoint=True, MsgId=b"m" * 24)
            sent[text] += 1
        app.commit()
        delivered.update(app.texts("OUT", chance.randint(1, 8)))
        kill(flows, runner, chance, "IN")
        kills += 1
        delivered.update(message.text for message in app.drain("OUT"))
        between += len(database.query("SELECT 1 FROM flow_log")) > delivered.total()
        runner.start()

    delivered.update(app.texts("OUT", sent.total() - delivered.total()))
    runner.stop()
    assert app.drain("OUT") == app.drain("ERRORS") == app.drain("IN") == []
    assert delivered == sent
    assert Counter(entry for (entry,) in database.query("SELECT entry FROM flow_log")) == sent
    lines = [line.split(" ") for line in (tmp_path / "audit.log").read_text().splitlines()]
    # A kill may cut a line short, and the whole of it follows then.
    assert Counter({line[2]: line[3] for line in lines if len(line) == 4}.values()) == sent
    print(
        f"{sent.total()} messages gave a row each and {len(lines)} lines through {kills} kills, "
        f"of which {between} fell between the commits"
    )
