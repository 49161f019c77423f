"""Finds a smaller model that still shows a finding."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from trials import ORIGINAL, Finding, Trial


def narrowed(trial: Trial, findings: list[Finding],
             pipelines: list[str]) -> Iterator[tuple[Trial, Finding]]:
    """Each finding in a model of one program, if it shows there too."""
    explained = set()
    for seed in trial.seeds if len(trial.seeds) > 1 else ():
        suspects = {finding.pipeline for finding in findings if finding.seed in (seed, None)}
        if suspects:
            alone = Trial(trial.bench, range(seed, seed + 1), trial.folder / str(seed))
            # If the model itself was broken, no pipeline has seen its sound programs yet.
            for finding in alone.run([p for p in pipelines if {p, ORIGINAL} & suspects]):
                explained |= {(finding.pipeline, seed), (finding.pipeline, None)}
                yield alone, finding
    yield from ((trial, f) for f in findings if (f.pipeline, f.seed) not in explained)


def shrunk(trial: Trial, finding: Finding) -> tuple[Trial, Finding]:
    """Leaves out the steps of a lone program that the pipeline fails without."""
    if len(trial.programs) != 1:
        return trial, finding
    scratch, tried = Path(tempfile.mkdtemp(dir=trial.folder)), set[int]()
    pipelines = [] if finding.pipeline == ORIGINAL else [finding.pipeline]
    while untried := [step for step in trial.programs[0].steps if step not in tried]:
        step = untried[-1]
        tried.add(step)
        smaller = Trial(trial.bench, trial.seeds, scratch / str(step), trial.omitted | {step})
        found = smaller.run(pipelines)
        if [each.pipeline for each in found] == [finding.pipeline]:
            trial, finding = smaller, found[0]
    return trial, finding
