"""Whether `quoin size` predicts the cost of flows that it has not measured.

It uses only the commands that a user has. docs/measuring.md describes the method.
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .broker import BenchError, Trees, free_ports

FLOWS = Path(__file__).parent / "flows"
SIZE = "2kB"
TOLERANCE_PERCENT = 20


@dataclass(frozen=True)
class Composed:
    title: str
    file: str
    patterns: Sequence[str]
    # What the sum takes out, and so must be measured too.
    shared: str
    is_persistent: bool = False
    options: Sequence[str] = ()


COMPOSED = [
    Composed(
        "SOAP, routing, transformation", "soap.yaml", ["soap", "routing", "transformation"], "parse"
    ),
    Composed(
        "JMS, transformation", "jms.yaml", ["jms", "transformation"], "queue", options=["--jms"]
    ),
    Composed(
        "Persistent aggregation, logging",
        "aggregation.yaml",
        ["aggregation", "log-file"],
        "queue",
        is_persistent=True,
        options=[f"--answer=SUPPLIER.{number}=offer.xml" for number in range(1, 5)],
    ),
]


@dataclass(frozen=True)
class Outcome:
    """In CPU milliseconds for a message."""

    estimate: float
    actual: float

    @property
    def error_percent(self) -> float:
        return 100 * (self.actual - self.estimate) / self.estimate


def quoin_size(trees: Trees, folder: Path, *arguments: str) -> str:
    command = [str(trees.prefix / "bin/quoin"), "size", *arguments]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise BenchError(f"{' '.join(command)} failed:\n{result.stderr}")
    return result.stdout


def measure(trees: Trees, folder: Path, flow: Composed, *arguments: str) -> None:
    persistence = "persistent" if flow.is_persistent else "non-persistent"
    kind = [f"--size={SIZE}", "--content=xml", f"--persistence={persistence}"]
    setting = [f"--instances={len(os.sched_getaffinity(0))}", "--data=."]
    quoin_size(trees, folder, "measure", *kind, *setting, *arguments)


def estimate(trees: Trees, folder: Path, flow: Composed) -> float:
    parts = ",".join([*flow.patterns, flow.shared])
    measure(trees, folder, flow, "--report=parts.json", f"--pattern={parts}")
    question = [f"--pattern={pattern}" for pattern in flow.patterns]
    question += [f"--size={SIZE}", "--message=xml", "--peak=100/s"]
    question += ["--persistent"] if flow.is_persistent else []
    answer = quoin_size(trees, folder, "--report=parts.json", "--json", *question)
    return float(json.loads(answer)["cpu_ms"])


def actual(trees: Trees, folder: Path, flow: Composed) -> float:
    path = folder / flow.file
    path.write_text(path.read_text().replace("port: PORT", f"port: {free_ports(1)[0]}"))
    measure(trees, folder, flow, "--report=whole.json", f"--flow={flow.file}", *flow.options)
    [row] = json.loads((folder / "whole.json").read_text())["measurements"]
    return float(row["cpu_ms"])


def compare(trees: Trees, parent: Path, flow: Composed) -> Outcome:
    with tempfile.TemporaryDirectory(dir=parent) as name:
        folder = shutil.copytree(FLOWS, Path(name) / "flows")
        return Outcome(estimate(trees, folder, flow), actual(trees, folder, flow))


def spread(values: Sequence[float], style: str) -> str:
    return f"{statistics.median(values):{style}} ({min(values):{style}} to {max(values):{style}})"


def show_prediction(trees: Trees, folder: Path, rounds: int) -> None:
    # Each estimate is compared with a run that follows at once, since a machine's speed drifts.
    outcomes: dict[str, list[Outcome]] = {flow.title: [] for flow in COMPOSED}
    for number in range(1, rounds + 1):
        for flow in COMPOSED:
            outcome = compare(trees, folder, flow)
            outcomes[flow.title].append(outcome)
            print(
                f"Round {number} of {rounds}. {flow.title}: estimate {outcome.estimate:.3f},"
                f" actual {outcome.actual:.3f}, error {outcome.error_percent:+.1f}%",
                file=sys.stderr,
            )

    print(f"CPU ms for a message of {SIZE} at half the peak rate: median (least to most)")
    print(f"of {rounds} rounds. The error is the actual cost's excess over the estimate.\n")
    print(f"{'Flow':<33}{'Estimate':<25}{'Actual':<25}Error, %")
    misses = []
    for title, results in outcomes.items():
        errors = [result.error_percent for result in results]
        estimates = spread([result.estimate for result in results], ".3f")
        actuals = spread([result.actual for result in results], ".3f")
        print(f"{title:<33}{estimates:<25}{actuals:<25}{spread(errors, '+.1f')}")
        if abs(statistics.median(errors)) > TOLERANCE_PERCENT:
            misses.append(title)
    if misses:
        raise BenchError(f"the median error is over {TOLERANCE_PERCENT}% for: {'; '.join(misses)}")
