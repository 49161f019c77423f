"""Turns measurements into Markdown tables and a plot."""

import statistics
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Cost:
    seconds: float
    peak_bytes: int


@dataclass
class Row:
    name: str
    size: int
    own: Cost
    peer: Cost | str | None = None  # A string says why TensorFlow has no figure.
    pass_share: float = 0

    @property
    def speedup(self) -> float | None:
        return self.peer.seconds / self.own.seconds if isinstance(self.peer, Cost) else None


COMPARISON = ["tfc-opt s", "TensorFlow s", "Speed-up", "tfc-opt MB", "TensorFlow MB"]


def comparison(row: Row) -> list[str]:
    def seconds(cost: Cost) -> str:
        return f"{cost.seconds:.{3 if cost.seconds < 0.1 else 2}f}"

    def megabytes(cost: Cost) -> str:
        return f"{cost.peak_bytes / 1e6:.0f}"

    if not isinstance(row.peer, Cost):
        return [seconds(row.own), row.peer or "", "", megabytes(row.own), ""]
    return [
        seconds(row.own), seconds(row.peer), f"{row.speedup:.1f}", megabytes(row.own),
        megabytes(row.peer)]


def table(header: list[str], lines: list[list[str]]) -> str:
    rule = ["---", *["--:"] * (len(header) - 1)]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [header, rule, *lines])


def worst_growth(rows: list[Row]) -> list[str]:
    """The largest factor in time, and in memory, scaled to ten times the input."""
    steps = [(a.own, b.own, 10 * a.size / b.size) for a, b in zip(rows, rows[1:])]
    time = max((b.seconds / a.seconds * scale for a, b, scale in steps), default=0)
    memory = max((b.peak_bytes / a.peak_bytes * scale for a, b, scale in steps), default=0)
    return [f"{time:.1f}", f"{memory:.1f}"]


def tables(growth: dict[str, list[Row]], models: list[Row], size: int) -> str:
    chosen = [row for rows in growth.values() for row in rows if row.size == size]
    speedups = [row.speedup for row in chosen if row.speedup]
    return "\n".join([
        table(
            [f"{size:,} ops", *COMPARISON, "Pass share"],
            [[row.name, *comparison(row), f"{row.pass_share:.2f}"] for row in chosen]),
        *([f"Median speed-up: {statistics.median(speedups):.1f}.\n"] if speedups else []),
        table(
            ["Largest size", *COMPARISON, "Time growth", "Memory growth"],
            [[name, *comparison(rows[-1]), *worst_growth(rows)] for name, rows in growth.items()]),
        table(["Model", *COMPARISON], [[row.name, *comparison(row)] for row in models]),
    ])


def plot(growth: dict[str, list[Row]], peer_name: str, path: Path) -> None:
    from matplotlib.figure import Figure

    columns = min(6, len(growth))
    lines = -(-len(growth) // columns)
    figure = Figure(figsize=(2.1 * columns + 0.6, 2 * lines + 0.6), layout="constrained")
    panels = figure.subplots(lines, columns, sharex=True, sharey=True, squeeze=False).flatten()
    for panel, (name, rows) in zip(panels, growth.items()):
        peer = [(row.size, row.peer.seconds) for row in rows if isinstance(row.peer, Cost)]
        panel.loglog(*zip(*((row.size, row.own.seconds) for row in rows)), "o-", label="tfc-opt")
        if peer:
            panel.loglog(*zip(*peer), "s--", label=peer_name)
        panel.set_title(name, fontsize=10)
        panel.grid(alpha=0.3)
    for panel in panels[len(growth):]:
        panel.remove()
    panels[0].legend(fontsize=7)
    figure.supxlabel("ops")
    figure.supylabel("CPU seconds")
    figure.savefig(path, dpi=90)
