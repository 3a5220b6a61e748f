"""The options of `./dev bench`, and the order of its work."""

import argparse
import os
import re
import signal
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from . import linked, quoin, rabbitmq
from .broker import BenchError, Trees
from .clustered import show_cluster
from .counters import Disk
from .disk_use import show_disk_use
from .prediction import show_prediction
from .round_trips import Schedule, Workload, compare
from .streaming import show_streaming

# To add a peer, write a driver in drivers/ and a module like rabbitmq.py, and list it here.
PEERS = [rabbitmq.running]

WORKLOADS = [Workload(True, 1), Workload(True, 32), Workload(False, 1), Workload(False, 16)]
LINKED_WORKLOADS = [Workload(True, 32), Workload(False, 16)]


def workload(text: str) -> Workload:
    match = re.fullmatch(r"(persistent|non-persistent):([1-9]\d{0,2})", text)
    if not match:
        raise argparse.ArgumentTypeError("write persistent:N or non-persistent:N, N from 1 to 999")
    return Workload(match[1] == "persistent", int(match[2]))


def positive(text: str) -> float:
    if not 0 < float(text) <= 10_000:
        raise argparse.ArgumentTypeError("must be above 0, and at most 10000")
    return float(text)


def count_up_to(most: int) -> Callable[[str], int]:
    def count(text: str) -> int:
        if not 1 <= int(text) <= most:
            raise argparse.ArgumentTypeError(f"must be from 1 to {most}")
        return int(text)

    return count


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev bench", description="Measures Quoin as docs/performance.md describes."
    )
    add = parser.add_argument
    add("workloads", nargs="*", type=workload, metavar="WORKLOAD", help="such as persistent:32")
    add(
        "--part",
        action="append",
        choices=PARTS,
        help="round trips on one queue manager or across two, a channel's streaming rate, or a"
        " cluster's; default: all, or only the first if a WORKLOAD is named",
    )
    add("--peers", action="store_true", help="also install and measure RabbitMQ")
    add("--runs", type=count_up_to(99), default=3, metavar="N", help="default: 3")
    add("--seconds", type=positive, default=5, help="the timed part of a run; default: 5")
    add("--warm-up", type=positive, default=2, metavar="SECONDS", help="default: 2")
    add("--messages", type=count_up_to(10**7), default=30_000, help="to stream; default: 30000")
    add("--batch", type=count_up_to(9999), default=5000, help="the large BATCHSZ; default: 5000")
    add("--data", type=Path, metavar="FOLDER", help="on the disk to measure; default: in build/")
    add(
        "--disk-use",
        nargs="?",
        type=positive,
        const=10,
        metavar="GB",
        help="instead, watch the disk while GB (default: 10) pass one old message",
    )
    add(
        "--sizing",
        nargs="?",
        type=count_up_to(99),
        const=7,
        metavar="ROUNDS",
        help="instead, compare the estimates of `quoin size` with real flows, ROUNDS (7) times",
    )
    return parser.parse_args()


def schedule_of(arguments: argparse.Namespace) -> Schedule:
    return Schedule(arguments.runs, arguments.warm_up, arguments.seconds)


def show_single(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    with ExitStack() as brokers:
        ours = brokers.enter_context(quoin.running(trees, folder))
        peers = [brokers.enter_context(peer(trees, folder)) for peer in PEERS if arguments.peers]
        for each in arguments.workloads or WORKLOADS:
            compare(ours, peers, each, schedule_of(arguments), Disk(folder))


def show_linked(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    with linked.running(trees, folder) as pair:
        for each in arguments.workloads or LINKED_WORKLOADS:
            compare([pair], [], each, schedule_of(arguments), Disk(folder))


def show_stream(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    show_streaming(trees, folder, arguments.messages, arguments.batch, arguments.runs)


def show_clustered(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    show_cluster(trees, folder, arguments.messages, arguments.runs)


PARTS = {
    "single": show_single,
    "linked": show_linked,
    "streaming": show_stream,
    "cluster": show_clustered,
}


def show_parts(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    print(
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. Disk: {Disk(folder).describe()}."
    )
    print(f"Medians of {arguments.runs} runs. Round trips are timed for {arguments.seconds:g} s;")
    print("server CPU time and disk flushes are for one of them.", flush=True)
    chosen = arguments.part or (["single"] if arguments.workloads else PARTS)
    for name, show in PARTS.items():
        if name in chosen:
            show(trees, folder, arguments)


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
            elif arguments.sizing:
                show_prediction(trees, Path(name).resolve(), arguments.sizing)
            else:
                show_parts(trees, Path(name).resolve(), arguments)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    main()
