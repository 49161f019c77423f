"""Finds a smaller model that still shows a finding."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from comparisons import ORIGINAL, Finding, Comparison


def narrowed(comparison: Comparison, findings: list[Finding],
             pipelines: list[str]) -> Iterator[tuple[Comparison, Finding]]:
    """Each finding in a model of one program, if it shows there too."""
    explained = set()
    for seed in comparison.seeds if len(comparison.seeds) > 1 else ():
        suspects = {finding.pipeline for finding in findings if finding.seed in (seed, None)}
        if suspects:
            alone = Comparison(comparison.bench, range(seed, seed + 1),
                               comparison.folder / str(seed))
            # If the model itself was broken, no pipeline has seen its sound programs yet.
            for finding in alone.run([p for p in pipelines if {p, ORIGINAL} & suspects]):
                explained |= {(finding.pipeline, seed), (finding.pipeline, None)}
                yield alone, finding
    yield from ((comparison, f) for f in findings if (f.pipeline, f.seed) not in explained)


def shrunk(comparison: Comparison, finding: Finding) -> tuple[Comparison, Finding]:
    """Leaves out the steps of a lone program that the pipeline fails without."""
    if len(comparison.programs) != 1:
        return comparison, finding
    scratch, tried = Path(tempfile.mkdtemp(dir=comparison.folder)), set[int]()
    pipelines = [] if finding.pipeline == ORIGINAL else [finding.pipeline]
    while untried := [step for step in comparison.programs[0].steps if step not in tried]:
        step = untried[-1]
        tried.add(step)
        smaller = Comparison(comparison.bench, comparison.seeds, scratch / str(step),
                             comparison.omitted | {step})
        found = smaller.run(pipelines)
        if [each.pipeline for each in found] == [finding.pipeline]:
            comparison, finding = smaller, found[0]
    return comparison, finding
