"""Has TensorFlow run functions before and after the passes that lower state for XLA.

Run it with a Python that has TensorFlow. The exit status is 1 if a result differs, or if a pass
fails, changes nothing or leaves what it should have replaced.
"""

import argparse
import os
import re
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

os.environ["TF_ENABLE_ONEDNN_OPTS"] = "0"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np  # noqa: E402

import cluster_cases  # noqa: E402
import collection_cases  # noqa: E402
import update_cases  # noqa: E402
from programs import Array, Failure, Tensors  # noqa: E402
from xla_forms import exported, pipe, run_functions, run_graph  # noqa: E402

DECOMPOSE, LIFT = "-tf-device-decompose-resource-ops", "-tf-resource-op-lifting"
PREPARE = ["-tf-executor-to-functional-conversion", "-tf-shape-inference", "-canonicalize"]
REGIONS = ["-tf-functional-control-flow-to-regions", "-inline"]
COLLECTIONS = [f"-tf-{kind}-ops-decomposition" for kind in ("tensor-list", "stack", "tensor-array")]
ANY_COLLECTION = r'"tf\.\w*(TensorList|TensorArray|Stack)\w*"|!tf_type.variant'


@dataclass
class Trial:
    name: str
    module: str
    entries: list[str]
    pipelines: list[list[str]]
    gone: str = ""  # A pattern that must not match after a pipeline.
    rounds: bool = False
    turns: list[Tensors] = field(default_factory=lambda: [{}])
    expected: list[Tensors] | None = None  # By default, what the module gives.


def updates(tool: Path, seeds: range) -> Iterator[Trial]:
    module = update_cases.module(seeds[0])
    yield Trial("updates", module, re.findall(r"@(case\d+)\(", module), [[DECOMPOSE]],
                rf'"tf\.({"|".join(update_cases.OPS)})"', rounds=True)


def clusters(tool: Path, seeds: range) -> Iterator[Trial]:
    yield Trial("clusters", cluster_cases.module(seeds), [f"case{seed}" for seed in seeds],
                [[LIFT], [f"{DECOMPOSE}-in-cluster", LIFT]])


def entries(tool: Path, seeds: range) -> Iterator[Trial]:
    for seed in seeds[:(len(seeds) + 4) // 5]:  # Each needs a module of its own.
        yield Trial(f"entry {seed}", cluster_cases.entry_module(seed), ["main"],
                    [[f"{LIFT}-for-main-function"]])


def traced(tool: Path, program: collection_cases.Program, seed: int, pipelines: list[list[str]],
           gone: str) -> Trial:
    graph, outputs = collection_cases.trace(program)
    shape = collection_cases.SHAPE
    turns = [{"x": x} for x in np.random.default_rng(seed).normal(size=(5, *shape)).astype("f4")]
    ends = ["--tf-input-arrays=x", f"--tf-input-shapes={shape[0]},{shape[1]}",
            f"--tf-output-arrays={','.join(outputs)}"]
    module = pipe(tool.with_name("tfc-translate"), ["--graphdef-to-mlir", *ends], str(graph))
    return Trial(program.__name__, pipe(tool, PREPARE, module), ["main"], pipelines, gone, True,
                 turns, run_graph(graph, turns, outputs))


def collections(tool: Path, seeds: range) -> Iterator[Trial]:
    decompose = [*COLLECTIONS, "-symbol-dce"]
    pipelines = [decompose, REGIONS + decompose,
                 ["-tf-replicate-tensor-list-init-ops", "-tf-shape-inference", "-canonicalize",
                  *decompose, f"{LIFT}-for-main-function"]]
    for program in collection_cases.PROGRAMS:
        yield traced(tool, program, seeds[0], pipelines, ANY_COLLECTION)


def reductions(tool: Path, seeds: range) -> Iterator[Trial]:
    for program in collection_cases.REDUCTIONS:
        trial = traced(tool, program, seeds[0], [["-tf-decompose-reduce-dataset", "-inline"]],
                       "tf.ReduceDataset")
        trial.module = re.sub(r'("tf.ReduceDataset".*}> {)', r'\1_xla_compile_device_type = "", ',
                              trial.module)
        yield trial


SUITES: dict[str, Callable[[Path, range], Iterator[Trial]]] = {
    suite.__name__: suite for suite in (updates, clusters, entries, collections, reductions)}


def agree(old: Array, new: Array, rounds: bool) -> bool:
    if (old.dtype, old.shape) != (new.dtype, new.shape):
        return False
    if not rounds or old.dtype.kind not in "fc":
        return old.tobytes() == new.tobytes()
    tolerance = 16 * float(np.finfo(old.dtype).eps)
    return bool(np.allclose(old, new, rtol=tolerance, atol=tolerance))


def compare(tool: Path, trial: Trial, flags: list[str]) -> int:
    """Returns how many results agree, unless it fails."""
    original, rewritten = pipe(tool, [], trial.module), pipe(tool, flags, trial.module)
    if rewritten == original:
        raise Failure("nothing has changed")
    if trial.gone and (left := re.search(trial.gone, rewritten)):
        raise Failure(f"{left[0]} is left")
    if trial.expected is None:
        trial.expected = run_functions(exported(tool, original), trial.entries, trial.turns)
    found = run_functions(exported(tool, rewritten), trial.entries, trial.turns)
    pairs = [(key, old, new) for before, after in zip(trial.expected, found, strict=True)
             for old, (key, new) in zip(before.values(), after.items(), strict=True)]
    for key, old, new in pairs:
        if not agree(old, new, trial.rounds):
            raise Failure(f"{key} is {new.tolist()}, not {old.tolist()}")
    return len(pairs)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0, help="of the first cluster, and of inputs")
    parser.add_argument("--count", type=int, default=100, help="how many clusters")
    parser.add_argument("--suite", action="append", choices=SUITES, help="may be repeated")
    parser.add_argument("--tool", type=Path,
                        default=Path(__file__).resolve().parents[2] / "build/bin/tfc-opt")
    arguments = parser.parse_args()
    if arguments.seed < 0 or arguments.count < 1:
        parser.error("--seed must be at least 0, and --count at least 1")
    seeds, failed = range(arguments.seed, arguments.seed + arguments.count), False
    for suite in arguments.suite or SUITES:
        runs = results = failures = 0
        for trial in SUITES[suite](arguments.tool, seeds):
            for flags in trial.pipelines:
                runs += len(trial.entries)
                try:
                    results += compare(arguments.tool, trial, flags)
                except Failure as failure:
                    print(f"{trial.name}, {' '.join(flags)}: {str(failure)[:1000]}")
                    failures += 1
        print(f"{suite}: {runs} rewritten functions, {results} results agree, {failures} failures",
              flush=True)
        failed |= failures > 0
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
