"""Runs a pipeline on random graphs, and checks that no ordering or deadness dependence is lost.

For every value of the predicates, a graph has to give the same result, write and check the same
values, and order every two conflicting accesses. A write still waits for the checks that guarded
it. The smallest graph with each kind of fault is printed.
"""

import argparse
import itertools
import re
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from executor import Op, Run, Value, parse_functions
from guarded_graphs import Graph

Fault = tuple[str, str]  # Its kind, and where it is.
MATRIX = np.array([[0.1, 0.2], [0.4, 0.3]])


def optimize(source: str, pipeline: str) -> dict[str, Op]:
    return parse_functions(subprocess.run(
        ["tfc-opt", f"-pass-pipeline=builtin.module({pipeline})", "-mlir-print-op-generic",
         "-mlir-print-debuginfo", "-mlir-print-local-scope"],
        input=source, text=True, stdout=subprocess.PIPE, check=True).stdout)


def races(run: Run) -> Iterator[Fault]:
    """A read whose value goes nowhere may happen at any time."""
    used = run.result.reads.union(*(value.reads for value in run.events.values()))
    accesses = [event for event in run.events if event.kind == "write" or event in used]
    for first, second in itertools.combinations(accesses, 2):
        if (first.subject == second.subject and "write" in (first.kind, second.kind)
                and first not in run.events[second].past):
            yield f"race-on-{first.subject}", f"{second} does not wait for {first}"


def same_content(a: Value, b: Value) -> bool:
    return a.is_dead == b.is_dead and bool(np.allclose(a.content, b.content, rtol=1e-4))


def outcome_faults(before: Run, after: Run) -> Iterator[Fault]:
    """Each kind of fault would cause those after it, so only the first is of interest."""
    if after.ambiguous_merges or after.result.is_dead:
        yield "deadness", "a Merge has two live inputs, or the result is dead"
    effects = [event for event in before.events | after.events if event.kind != "read"]
    for event in effects:
        if (event in before.events) != (event in after.events):
            yield "runs", f"{event} happens only {'before' if event in before.events else 'after'}"
    yield from races(after)
    for event in effects:
        if not same_content(before.events[event], after.events[event]):
            yield "value", f"{event} gets another value"
    if not same_content(before.result, after.result):
        yield "value", "the result differs"
    for event in effects:
        if event not in after.end:
            yield "unfetched", f"the function may return before {event}"
    for check, write in itertools.product(effects, repeat=2):
        if ((check.kind, write.kind) == ("check", "write") and check in before.events[write].past
                and check not in after.events[write].past):
            yield "guard", f"{write} does not wait for {check}"


def control_paths(function: Op) -> list[tuple[str, str]]:
    """The labels at the two ends of each path of control edges."""
    earlier: dict[str, frozenset[str]] = {}
    paths = []
    for node in function.body[0].body[:-1]:
        sources = frozenset[str]().union(*(earlier.get(name, ()) for name in node.operands))
        earlier[node.results[-1]] = sources | node.labels
        paths += list(itertools.product(sorted(sources), node.labels))
    return paths


def faults(given: dict[str, Op], made: dict[str, Op], name: str, keeps_edges: bool,
           counts: Counter[str]) -> Iterator[Fault]:
    paths = control_paths(given[name]) if keeps_edges else []
    inputs = given[name].body[0].inputs
    for predicates in itertools.product(*([False, True] if predicate in inputs else [False]
                                          for predicate in given[name].arguments[:2])):
        before, after = (Run(functions, name, [*predicates, MATRIX, "parameter"])
                         for functions in (given, made))
        assert not any(outcome_faults(before, before)), f"@{name} is faulty as generated"
        counts["effects"] += len(before.events)
        # An op that is gone has no edges. What it stood between is still compared.
        edges = [(a, b) for a, b in paths if {a, b} <= before.waits.keys() & after.waits.keys()]
        counts["edges"] += len(edges)
        lost = (("edge", f"{b} does not wait for {a}") for a, b in edges if a not in after.waits[b])
        if fault := next(itertools.chain(outcome_faults(before, after), lost), None):
            yield fault[0], f"with predicates {predicates}, {fault[1]}"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int)
    parser.add_argument("pipeline")
    parser.add_argument("--with", dest="extras", nargs="+", default=[], help="further kinds of op")
    parser.add_argument("--keeps-edges", action="store_true",
                        help="every control edge has to stay, also between pure ops")
    parser.add_argument("--cut-edges", action="store_true",
                        help="remove the islands' control edges first, to see that noticed")
    options = parser.parse_args()

    texts = {f"graph{seed}": Graph(seed, options.extras).text() for seed in range(options.seeds)}
    source = "".join(texts.values())
    given = optimize(source, "")
    if options.cut_edges:
        source = re.sub(r"island\([^)]*\)", "island", source)
    made = optimize(source, options.pipeline)

    counts: Counter[str] = Counter()
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for name in texts:
        for kind, where in faults(given, made, name, options.keeps_edges, counts):
            found[kind].setdefault(name, where)
    for kind, places in sorted(found.items()):
        name = min(places, key=lambda name: len(texts[name]))
        print(f"// {kind} in {len(places)} graphs: {places[name]}\n{texts[name]}", file=sys.stderr)
    print(f"{counts['effects']} effects, {counts['edges']} edges, "
          f"faults: {' '.join(sorted(found)) or 'none'}")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
