"""Has TensorFlow run generated programs before and after each pipeline that keeps meaning.

Run it with a Python that has TensorFlow. The exit status is 1 if a result, an error or a variable
differs, or if a model cannot be rewritten, loaded or run.
"""

import argparse
import os
import shlex
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

# Read on import. The oneDNN rewrites would stand between a graph and what it means.
os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

from pipelines import PIPELINES  # noqa: E402
from programs import SEEDS_PER_MODEL  # noqa: E402
from shrinking import narrowed, shrunk  # noqa: E402
from comparisons import ORIGINAL, Bench, Finding, Comparison  # noqa: E402
from workers import Worker  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first program")
    parser.add_argument("--count", type=int, default=200, help="how many programs")
    parser.add_argument("--pipeline", action="append", choices=PIPELINES, metavar="NAME",
                        help=f"run only this, which may be repeated: {', '.join(PIPELINES)}")
    parser.add_argument("--shrink", action="store_true",
                        help="leave out the steps that a failure does not need, which is slow")
    parser.add_argument("--tool", type=Path, default=ROOT / "build/bin/tfc-opt")
    parser.add_argument("--keep", type=Path, default=ROOT / "build/differential",
                        help="the folder for the models of failures")
    arguments = parser.parse_args()
    if arguments.seed < 0 or arguments.count < 1:
        parser.error("--seed must be at least 0, and --count at least 1")
    if not arguments.tool.is_file() or not os.access(arguments.tool, os.X_OK):
        parser.error(f"{arguments.tool} is not a program")
    return arguments


def models_of(first: int, count: int) -> Iterator[range]:
    for start in range(first - first % SEEDS_PER_MODEL, first + count, SEEDS_PER_MODEL):
        yield range(max(start, first), min(start + SEEDS_PER_MODEL, first + count))


def report(comparison: Comparison, finding: Finding, keep: Path) -> None:
    first, count = comparison.seeds[0], len(comparison.seeds)
    folder = keep / (f"{first}+{count}" + f"-{finding.pipeline}" * bool(comparison.omitted))
    folder.mkdir(parents=True, exist_ok=True)
    for path in {comparison.path(ORIGINAL), comparison.path(finding.pipeline)}:
        if path.is_dir():
            shutil.copytree(path, folder / path.name, dirs_exist_ok=True)
        elif path.exists():
            shutil.copy(path, folder)
    pipeline = "none" if finding.pipeline == ORIGINAL else finding.pipeline
    command = [sys.executable, sys.argv[0], f"--tool={comparison.bench.tool}", f"--seed={first}",
               f"--count={count}", f"--pipeline={pipeline}",
               *["--shrink"] * bool(comparison.omitted)]
    rewrite = [str(comparison.bench.tool), str(folder / comparison.path(ORIGINAL).name),
               *PIPELINES[pipeline].flags]
    seed = first if finding.seed is None else finding.seed
    steps = [name for p in comparison.programs if p.seed == seed for name in p.steps.values()]
    print(f"seed {seed}, {finding.pipeline}: {' '.join(finding.text.split())[:500]}\n"
          f"  steps:   {' '.join(steps)}\n"
          f"  repeat:  {shlex.join(command)}\n  rewrite: {shlex.join(rewrite)}", flush=True)


def main() -> int:
    arguments = parse_arguments()
    pipelines = list(dict.fromkeys(arguments.pipeline or PIPELINES))
    failures: Counter[str] = Counter()
    with closing(Worker()) as worker:
        bench = Bench(arguments.tool.absolute(), worker)
        for seeds in models_of(arguments.seed, arguments.count):
            with tempfile.TemporaryDirectory() as scratch:
                comparison = Comparison(bench, seeds, Path(scratch, "model"))
                for where, finding in narrowed(comparison, comparison.run(pipelines), pipelines):
                    if arguments.shrink:
                        where, finding = shrunk(where, finding)
                    report(where, finding, arguments.keep)
                    failures[finding.pipeline] += 1
    print(f"{arguments.count} programs, {len(pipelines)} pipelines, "
          f"{sum(os.times()[:4]):.0f} CPU seconds, {failures.total()} failures")
    for what, count in bench.counts.items():
        print(f"  {count} {what}")
    for pipeline, count in failures.items():
        print(f"  {count} failures of {pipeline}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
