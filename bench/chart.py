"""Draws the rates as an SVG bar chart, with a panel and a scale for each workload."""

from collections.abc import Iterator, Sequence
from html import escape

from .round_trips import Result, Results, Workload
from .tables import label

WIDTH, LEFT, LONGEST, ROW = 760, 230, 460, 20
STYLE = (
    "text{font:13px sans-serif;fill:#1f2328}.title{font-weight:bold}.name{text-anchor:end}"
    ".ours{fill:#2166ac}.floor{fill:#d9d9d9}.peer{fill:#969696}path{stroke:#1f2328}"
)
CAPTION = "Round trips a second. A bar is the median, and its line spans all the runs."


def text(x: float, y: int, words: str, kind: str = "plain") -> str:
    return f'<text class="{kind}" x="{x:.0f}" y="{y}">{escape(words)}</text>'


def colour(result: Result) -> str:
    return {"Quoin": "ours", "Floor": "floor"}.get(result.target.name.partition(",")[0], "peer")


def panel(workload: Workload, results: Sequence[Result], top: int) -> Iterator[str]:
    yield text(10, top, str(workload), "title")
    scale = LONGEST / max(run.rate for result in results for run in result.runs)
    for index, result in enumerate(sorted(results, key=lambda each: -each.rate), start=1):
        y = top + index * ROW
        ends = [LEFT + scale * run.rate for run in result.runs]
        size = f'width="{scale * result.rate:.0f}" height="14"'
        yield text(LEFT - 8, y, label(result), "name")
        yield f'<rect class="{colour(result)}" x="{LEFT}" y="{y - 12}" {size}/>'
        yield f'<path d="M{min(ends):.0f} {y - 5}H{max(ends):.0f}"/>'
        yield text(max(ends) + 6, y, f"{result.rate:,.0f}")


def chart(results: Results) -> str:
    parts, top = [text(10, ROW, CAPTION)], 5 * ROW // 2
    for workload, its_results in results.items():
        parts += panel(workload, its_results, top)
        top += (len(its_results) + 2) * ROW
    size = f'width="{WIDTH}" height="{top - ROW}"'
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size}'
            f' viewBox="0 0 {WIDTH} {top - ROW}">',
            f"<title>Round trips a second</title><style>{STYLE}</style>",
            f'<rect {size} fill="#fff"/>',
            *parts,
            "</svg>\n",
        ]
    )
