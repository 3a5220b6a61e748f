"""Prints the results of round trips, for a terminal or for the docs."""

from collections.abc import Sequence
from statistics import median

from .goals import Outcome, outcomes
from .round_trips import Result, Results, Workload

FIGURES = ["Trips/s", "Range", "p50 µs", "p99 µs", "p99.9 µs", "Server µs", "Flushes"]
GOAL_HEADINGS = ["Workload", "Ours", "Against", "Measure", "Ratio", "Range", "Target", "Result"]

Rows = Sequence[Sequence[str]]


def plain_table(rows: Rows, text_columns: int) -> str:
    """The first columns are text, and the others are set to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(
        "  ".join(
            cell.ljust(width) if index < text_columns else cell.rjust(width)
            for index, (cell, width) in enumerate(zip(row, widths, strict=True))
        )
        for row in rows
    )


def markdown_table(rows: Rows, text_columns: int) -> str:
    rule = ["---" if index < text_columns else "---:" for index in range(len(rows[0]))]
    lines = ["| " + " | ".join(row) + " |" for row in [rows[0], rule, *rows[1:]]]
    return "\n".join(lines).replace("|  |", "| |")


def label(result: Result) -> str:
    return f"{result.target}{' (NOT DURABLE)' if result.too_few_flushes else ''}"


def result_row(result: Result) -> list[str]:
    rates = [run.rate for run in result.runs]
    percentiles = zip(*(run.latencies for run in result.runs), strict=True)
    return [
        label(result),
        f"{result.rate:,.0f}",
        f"{min(rates):,.0f} to {max(rates):,.0f}",
        *(f"{median(values):,.0f}" for values in percentiles),
        f"{median(run.server_microseconds for run in result.runs):,.0f}",
        f"{median(run.flushes for run in result.runs):.3f}",
    ]


def goal_row(outcome: Outcome) -> list[str]:
    goal, ratios = outcome.goal, outcome.ratios
    return [
        str(goal.workload),
        goal.ours,
        f"{outcome.rival.target}"
        + (f" (no {', '.join(outcome.absent)})" if outcome.absent else ""),
        "Server CPU" if goal.of_cpu else "Rate",
        f"{median(ratios):.2f}",
        f"{min(ratios):.2f} to {max(ratios):.2f}",
        f"at {'most' if goal.of_cpu else 'least'} {goal.ratio:g}",
        "met" if outcome.is_met else "missed",
    ]


def show_workload(workload: Workload, results: Sequence[Result]) -> None:
    rows = [["", *FIGURES], *map(result_row, results)]
    print(f"\n{workload}\n{plain_table(rows, 1)}", flush=True)


def show_markdown(results: Results) -> None:
    rows = [
        ["" if index else str(workload), *result_row(result)]
        for workload, its_results in results.items()
        for index, result in enumerate(its_results)
    ]
    print(f"\n{markdown_table([['Workload', 'Broker', *FIGURES], *rows], 2)}", flush=True)


def show_goals(results: Results, markdown: bool) -> None:
    if rows := [goal_row(outcome) for outcome in outcomes(results)]:
        table = markdown_table if markdown else plain_table
        print(f"\n{table([GOAL_HEADINGS, *rows], 4)}", flush=True)
    if any(result.too_few_flushes for some in results.values() for result in some):
        print(
            "\nNOT DURABLE: too few flushes to have synced each put. It is in no persistent ratio."
        )
