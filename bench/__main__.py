"""The options of `./dev bench`, and the order of its work."""

import argparse
import os
import re
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from . import quoin, rabbitmq
from .broker import BenchError, Trees
from .counters import Disk
from .disk_use import show_disk_use
from .round_trips import Schedule, Workload, compare

# To add a peer, write a driver in drivers/ and a module like rabbitmq.py, and list it here.
PEERS = [rabbitmq.running]

WORKLOADS = [Workload(True, 1), Workload(True, 32), Workload(False, 1), Workload(False, 16)]


def workload(text: str) -> Workload:
    match = re.fullmatch(r"(persistent|non-persistent):([1-9]\d{0,2})", text)
    if not match:
        raise argparse.ArgumentTypeError("write persistent:N or non-persistent:N, N from 1 to 999")
    return Workload(match[1] == "persistent", int(match[2]))


def positive(text: str) -> float:
    if not 0 < float(text) <= 10_000:
        raise argparse.ArgumentTypeError("must be above 0, and at most 10000")
    return float(text)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description="Measures Quoin as docs/performance.md describes."
    )
    add = parser.add_argument
    add("workloads", nargs="*", type=workload, metavar="WORKLOAD", help="such as persistent:32")
    add("--peers", action="store_true", help="also install and measure RabbitMQ")
    add("--runs", type=int, choices=range(1, 100), default=3, metavar="N", help="default: 3")
    add("--seconds", type=positive, default=5, help="the timed part of a run; default: 5")
    add("--warm-up", type=positive, default=2, metavar="SECONDS", help="default: 2")
    add("--data", type=Path, metavar="FOLDER", help="on the disk to measure; default: in build/")
    add(
        "--disk-use",
        nargs="?",
        type=positive,
        const=10,
        metavar="GB",
        help="instead, watch the disk while GB (default: 10) pass one old message",
    )
    return parser.parse_args()


def show_round_trips(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    schedule = Schedule(arguments.runs, arguments.warm_up, arguments.seconds)
    disk = Disk(folder)
    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. Disk: {disk.describe()}.")
    print(f"Medians of {schedule.runs} runs of {schedule.seconds:g} s.", end=" ")
    print("Server CPU time and disk flushes are for one round trip.", flush=True)
    with ExitStack() as brokers:
        ours = brokers.enter_context(quoin.running(trees, folder))
        peers = [brokers.enter_context(peer(trees, folder)) for peer in PEERS if arguments.peers]
        for each in arguments.workloads or WORKLOADS:
            compare(ours, peers, each, schedule, disk)


def main() -> None:
    arguments = parse_arguments()
    trees = Trees(Path(os.environ["QUOIN_PREFIX"]), Path(os.environ["QUOIN_BUILD"]))
    # So that the brokers are stopped and their data removed, as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(
            prefix="bench-", dir=arguments.data or trees.build
        ) as name:
            if arguments.disk_use:
                show_disk_use(trees, Path(name).resolve(), arguments.disk_use)
            else:
                show_round_trips(trees, Path(name).resolve(), arguments)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    main()
