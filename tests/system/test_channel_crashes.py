"""Messages cross two hops through kill -9 and cut links.

QUOIN_CHANNEL_KILLS sets the number of kills. There are as many cuts, and 1,000 messages for each.
"""

import os
import time
from collections import Counter
from contextlib import ExitStack, contextmanager

import pytest
from support.network import DEEP
from support.waiting import wait_until

KILLS = int(os.environ.get("QUOIN_CHANNEL_KILLS", "100"))
MESSAGES = 1000 * KILLS
BATCH = 50
# Kept for the last faults, so that a late one still finds messages to disturb.
SPARE_BATCHES = 3 * KILLS
# A receiver answers no more often than this before the first batch.
GREETINGS = 3


def body(number):
    return f"{number:09} " + f"order {number * 7919:x};" * (number % 23)


def last_committed(link):
    return int(link.status()["LSTSEQNO"])


def is_in_doubt(link):
    return link.status()["INDOUBT"] == "YES"


class Route:
    """From A through B to C. The first hop is compressed."""

    def __init__(self, network):
        self.managers = a, b, c = (
            network.manager("A", "DEFINE QREMOTE(OUT) RNAME(IN) RQMNAME(C) XMITQ(B)"),
            network.manager("B"),
            network.manager("C", f"DEFINE QLOCAL(IN) {DEEP}"),
        )
        usual = {"sender": "SHORTTMR(0)", "relayed": True, "start": False}
        self.links = [
            network.link(a, b, both="COMPHDR(SYSTEM) COMPMSG(LZ4FAST)", **usual),
            network.link(b, c, **usual),
        ]
        self.seen = Counter()

    @contextmanager
    def held(self):
        """Keeps what a fault has left as it is, until it has been looked at."""
        with ExitStack() as holds:
            for link in self.links:
                holds.enter_context(link.relay.held())
            yield

    def kill(self, link, chance):
        """Either end."""
        victim = chance.choice([link.source, link.target])
        victim.kill()
        victim.start()
        self.seen[f"kills of {victim.name}"] += 1
        for own in self.links:
            if own.source is victim:
                self.seen["restarts that found a batch in doubt"] += is_in_doubt(own)
            elif own.target is victim:
                self.seen["kills that left the partner in doubt"] += is_in_doubt(own)

    def cut(self, link, _chance):
        link.relay.cut()
        self.seen["cuts"] += 1
        self.seen["cuts that left a batch in doubt"] += is_in_doubt(link)


@pytest.mark.timeout(600 + 10 * KILLS)
def test_two_hops_lose_repeat_and_reorder_nothing(network, chance):
    route = Route(network)
    first, second = route.links
    origin, _, end = route.managers
    dump = "".join(f'A PER 1\nS "{body(number)}"\n' for number in range(MESSAGES))
    origin.quoin("load", "OUT", "-", input=dump, timeout=120 + KILLS)
    with route.held():
        for link in route.links:
            link.source.mqsc(f"START CHANNEL({link.name})")

    faults = [route.kill, route.cut] * KILLS
    chance.shuffle(faults)
    crossed = {link.name: 0 for link in route.links}
    for done, fault in enumerate(faults):
        link = chance.choice(route.links)
        share = ((MESSAGES - crossed[first.name]) // BATCH - SPARE_BATCHES) // (len(faults) - done)
        link.relay.wait_for_answers(GREETINGS + chance.randint(2, max(2, share - GREETINGS)))
        time.sleep(chance.uniform(0, 0.003))
        with route.held():
            fault(link, chance)
            before = crossed[link.name]
            crossed = {each.name: last_committed(each) for each in route.links}
        assert before < crossed[link.name] < MESSAGES, "the fault did not meet moving messages"

    wait_until(lambda: last_committed(second) >= MESSAGES, "the last message", 120 + KILLS)
    arrived = end.quoin("browse", "IN", timeout=120 + KILLS).splitlines()
    strays = (pair for pair in enumerate(arrived) if pair[1] != body(pair[0]))
    assert (len(arrived), next(strays, None)) == (MESSAGES, None)
    assert [(last_committed(link), link.backlog()) for link in route.links] == [(MESSAGES, 0)] * 2
    assert first.status()["COMPMSG"].startswith("LZ4FAST")

    print(f"{MESSAGES} messages; {dict(sorted(route.seen.items()))}")
    if KILLS >= 100:
        assert len(route.seen) == 7 and all(route.seen.values()), "a kind of fault never came"
