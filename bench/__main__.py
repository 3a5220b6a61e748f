"""The options of `./dev bench`, and the order of its work."""

import argparse
import os
import re
import signal
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path

from . import linked, quoin, tables
from .broker import BenchError, Trees
from .chart import chart
from .clustered import show_cluster
from .counters import Disk
from .disk_use import show_disk_use
from .failover import show_failover
from .neighbours import show_neighbours
from .peers import JMS_PEERS, PEERS, jms
from .prediction import show_prediction
from .replicated import show_replicated
from .round_trips import JIT_REQUESTERS, Results, Schedule, Workload, compare, warm_up_compilers
from .scale import DIMENSIONS, show_scale
from .soak import show_soak
from .streaming import show_streaming
from .targets import Target

WORKLOADS = [Workload(True, 32), Workload(True, 1), Workload(False, 16), Workload(False, 1)]
LINKED_WORKLOADS = [Workload(True, 32), Workload(False, 16)]


def workload(text: str) -> Workload:
    match = re.fullmatch(r"(persistent|non-persistent):([1-9]\d{0,2})", text)
    if not match:
        raise argparse.ArgumentTypeError("write persistent:N or non-persistent:N, N from 1 to 999")
    return Workload(match[1] == "persistent", int(match[2]))


def peer_names(text: str) -> list[str]:
    names = [name.strip() for name in text.lower().split(",")]
    if unknown := [name for name in names if name not in PEERS]:
        raise argparse.ArgumentTypeError(f"'{unknown[0]}' is not one of {', '.join(PEERS)}")
    return [name for name in PEERS if name in names]


def new_file(text: str) -> Path:
    """Checked now, rather than after minutes of measuring."""
    if Path(text).is_dir() or not os.access(Path(text).parent, os.W_OK):
        raise argparse.ArgumentTypeError(f"cannot write {text}")
    return Path(text)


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
        prog="./dev bench", description="Measures Quoin as docs/benchmark.md describes."
    )
    add = parser.add_argument
    add("workloads", nargs="*", type=workload, metavar="WORKLOAD", help="such as persistent:32")
    add(
        "--part",
        action="append",
        choices=PARTS,
        help="round trips on one queue manager or across two, a channel's streaming rate, or a"
        " cluster's, or a group's; default: all, or only the first if a WORKLOAD is named",
    )
    add(
        "--peers",
        type=peer_names,
        default=[],
        metavar="",
        help=f"also fetch and measure {', '.join(PEERS)}; --peers=NAME,NAME picks some",
    )
    add("--markdown", action="store_true", help="print round trips as the docs' tables")
    add("--chart", type=new_file, metavar="FILE.svg", help="draw the rates of the single part")
    add("--runs", type=count_up_to(99), default=3, metavar="N", help="default: 3")
    add("--seconds", type=positive, default=3, help="the timed part of a run; default: 3")
    add("--warm-up", type=positive, default=1, metavar="SECONDS", help="default: 1")
    add("--jit", type=positive, default=30, metavar="SECONDS", help="Java's warm-up; default: 30")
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
    add(
        "--scale",
        nargs="*",
        choices=DIMENSIONS,
        metavar="KIND",
        help=f"instead, measure at one size and at ten times it: {', '.join(DIMENSIONS)}",
    )
    add("--shrink", type=count_up_to(10**6), default=1, metavar="N", help="divides those sizes")
    add("--neighbours", action="store_true", help="instead, time a probe beside heavy work")
    add(
        "--failover",
        nargs="?",
        type=count_up_to(10**7),
        const=10**6,
        metavar="MESSAGES",
        help="instead, time clients through a group's failover, with MESSAGES (1000000) queued",
    )
    add(
        "--soak",
        nargs="?",
        type=positive,
        const=20,
        metavar="MINUTES",
        help="instead, watch memory, descriptors and disk under a mixed load for MINUTES (20)",
    )
    # Left to argparse, a bare --peers would take a workload for its names.
    every_peer = f"--peers={','.join(PEERS)}"
    words = [every_peer if word == "--peers" else word for word in sys.argv[1:]]
    arguments = parser.parse_args(words)
    arguments.part = arguments.part or (["single"] if arguments.workloads else list(PARTS))
    is_single = "single" in arguments.part and chosen_work(arguments) is show_parts
    if (arguments.peers or arguments.chart) and not is_single:
        parser.error("--peers and --chart need the single part")
    return arguments


def show_round_trips(
    targets: Sequence[Target],
    workloads: Sequence[Workload],
    disk: Disk,
    arguments: argparse.Namespace,
) -> Results:
    schedule = Schedule(arguments.runs, arguments.warm_up, arguments.seconds)
    results: Results = {}
    for each in workloads:
        results[each] = compare(targets, each, schedule, disk)
        if not arguments.markdown:
            tables.show_workload(each, results[each])
    if arguments.markdown:
        tables.show_markdown(results)
    tables.show_goals(results, arguments.markdown)
    return results


def show_single(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    workloads, disk = arguments.workloads or WORKLOADS, Disk(folder)
    persistent = [each.requesters for each in workloads if each.persistent]
    with ExitStack() as brokers:
        targets = brokers.enter_context(quoin.running(trees, folder))
        if persistent and JMS_PEERS.intersection(arguments.peers):
            most = max(JIT_REQUESTERS, *persistent)
            targets.append(brokers.enter_context(jms.on_quoin(trees, folder, targets[0], most)))
        for name in arguments.peers:
            targets += brokers.enter_context(PEERS[name](trees, folder))
        if persistent:
            warm_up_compilers(targets, arguments.jit, disk)
        results = show_round_trips(targets, workloads, disk, arguments)
    if arguments.chart:
        arguments.chart.write_text(chart(results), encoding="utf-8")


def show_linked(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    with linked.running(trees, folder) as pair:
        show_round_trips([pair], arguments.workloads or LINKED_WORKLOADS, Disk(folder), arguments)


def show_stream(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    show_streaming(trees, folder, arguments.messages, arguments.batch, arguments.runs)


def show_clustered(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    show_cluster(trees, folder, arguments.messages, arguments.runs)


def show_group(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    show_replicated(trees, folder, Schedule(arguments.runs, arguments.warm_up, arguments.seconds))


PARTS = {
    "single": show_single,
    "linked": show_linked,
    "streaming": show_stream,
    "cluster": show_clustered,
    "group": show_group,
}


def show_parts(trees: Trees, folder: Path, arguments: argparse.Namespace) -> None:
    print(
        f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}. Disk: {Disk(folder).describe()}."
    )
    print(f"Medians of {arguments.runs} runs. Round trips are timed for {arguments.seconds:g} s;")
    print("server CPU time and disk flushes are for one of them.", flush=True)
    for name, show in PARTS.items():
        if name in arguments.part:
            show(trees, folder, arguments)


def chosen_work(arguments: argparse.Namespace) -> Callable[[Trees, Path, argparse.Namespace], None]:
    if arguments.disk_use:
        return lambda trees, folder, given: show_disk_use(trees, folder, given.disk_use)
    if arguments.sizing:
        return lambda trees, folder, given: show_prediction(trees, folder, given.sizing)
    if arguments.scale is not None:
        return lambda trees, folder, given: show_scale(
            trees, folder, given.scale or list(DIMENSIONS), given.shrink, given.seconds
        )
    if arguments.neighbours:
        return lambda trees, folder, given: show_neighbours(
            trees, folder, given.runs, given.seconds
        )
    if arguments.failover:
        return lambda trees, folder, given: show_failover(trees, folder, given.failover, given.runs)
    if arguments.soak:
        return lambda trees, folder, given: show_soak(trees, folder, given.soak)
    return show_parts


def main() -> None:
    arguments = parse_arguments()
    trees = Trees(Path(os.environ["QUOIN_PREFIX"]), Path(os.environ["QUOIN_BUILD"]))
    # So that the brokers are stopped and their data removed, as after Ctrl-C.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with tempfile.TemporaryDirectory(
            prefix="bench-", dir=arguments.data or trees.build
        ) as name:
            chosen_work(arguments)(trees, Path(name).resolve(), arguments)
    except (BenchError, OSError) as error:
        sys.exit(f"bench: {error}")
    except KeyboardInterrupt:
        sys.exit("bench: interrupted")


if __name__ == "__main__":
    main()
