"""Times a channel that drains a full transmission queue, over a short link and a long one."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

from .broker import PATIENCE_SECONDS, Trees, free_ports, serving
from .linked import FAR, NEAR, Pair, running_pair

MESSAGE_BYTES = 2048
ROUND_TRIP_MILLISECONDS = 10
DEFAULT_BATCH = 50
CHANNEL = f"TO.{FAR}"
COLUMNS = "{:>8}{:>12}{:>20}{:>12}{:>20}{:>22}"


@contextmanager
def relay(pair: Pair, folder: Path, round_trip_milliseconds: int) -> Iterator[int]:
    """Gives a port that leads to the far queue manager."""
    [port] = free_ports(1)
    log = folder / f"relay-{port}.log"
    numbers = [port, pair.far_port, 1000 * round_trip_milliseconds // 2]
    command = [str(pair.trees.driver("delaying_relay")), *map(str, numbers)]
    with serving(command, pair.environment, log, lambda: "Listening" in log.read_text()):
        yield port


def set_route(pair: Pair, port: int, batch: int) -> None:
    # The default BATCHLIM would end a large batch early.
    limit = 5000 if batch == DEFAULT_BATCH else 0
    sender = f"CONNAME('127.0.0.1({port})') BATCHSZ({batch}) BATCHLIM({limit})"
    pair.mqsc(NEAR, f"ALTER CHANNEL({CHANNEL}) CHLTYPE(SDR) {sender}")
    pair.mqsc(FAR, f"ALTER CHANNEL({CHANNEL}) CHLTYPE(RCVR) BATCHSZ({batch})")


def measure(pair: Pair, messages: int) -> float:
    """Messages a second. Afterwards, every byte of each is checked."""
    flow = pair.trees.driver("mqi_flow")
    pair.run(flow, NEAR, "BENCH.REQUESTS", MESSAGE_BYTES, messages, 0)
    pair.run("quoin", "put", "-m", NEAR, "BENCH.END", "--persistent", "end")
    began = time.monotonic()
    pair.mqsc(NEAR, f"START CHANNEL({CHANNEL})")
    pair.run("quoin", "get", "-m", FAR, "BENCH.END", "--wait", PATIENCE_SECONDS + messages // 100)
    seconds = time.monotonic() - began
    pair.change(NEAR, "STOP", CHANNEL, "STOPPED")
    pair.run(flow, FAR, "BENCH.REQUESTS", MESSAGE_BYTES, 0, messages)
    return messages / seconds


def summary(batch: int, short: Sequence[float], long: Sequence[float]) -> str:
    kept = [far / near for near, far in zip(short, long, strict=True)]
    rates = [
        text
        for runs in (short, long)
        for text in (f"{median(runs):,.0f}", f"{min(runs):,.0f} to {max(runs):,.0f}")
    ]
    return COLUMNS.format(batch, *rates, f"{median(kept):.0%} ({min(kept):.0%} to {max(kept):.0%})")


def show_streaming(trees: Trees, folder: Path, messages: int, large_batch: int, runs: int) -> None:
    long_name = f"{ROUND_TRIP_MILLISECONDS} ms"
    print(f"\nMessages a second, as a channel drains {messages:,} persistent ones")
    print(COLUMNS.format("BATCHSZ", "no delay", "range", long_name, "range", "kept"), flush=True)
    with (
        running_pair(trees, folder / "streaming") as pair,
        relay(pair, folder, 0) as short_port,
        relay(pair, folder, ROUND_TRIP_MILLISECONDS) as long_port,
    ):
        pair.mqsc(NEAR, f"DEFINE QREMOTE(BENCH.END) RNAME(BENCH.END) RQMNAME({FAR})")
        pair.mqsc(FAR, "DEFINE QLOCAL(BENCH.END)")
        # Unmeasured, because the first run alone has to make the logs' files.
        set_route(pair, short_port, large_batch)
        measure(pair, messages)
        for batch in (DEFAULT_BATCH, large_batch):
            rates: dict[int, list[float]] = {short_port: [], long_port: []}
            for _ in range(runs):
                for port, its_rates in rates.items():
                    set_route(pair, port, batch)
                    its_rates.append(measure(pair, messages))
            print(summary(batch, rates[short_port], rates[long_port]), flush=True)
