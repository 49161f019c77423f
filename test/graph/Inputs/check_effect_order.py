"""Usage: check_effect_order.py SEEDS FLAG...

Runs tfc-opt with the flags on random programs, and checks in the graphs that come out that every
two conflicting effects are ordered and that every write or embedding load reaches the fetch. Then
it removes control edges one at a time, to show that the check would notice.
"""

import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from effect_programs import Access, Generator, Model, conflict, function_text


@dataclass
class Node:
    """An island or the fetch."""

    results: list[str]
    inputs: list[str]
    position: int | None


def parse_graph(function: str) -> list[Node]:
    graph = function[:function.index("\n", function.index("tf_executor.fetch"))]
    nodes = []
    for text in re.split(r"\n {6}(?=[%t])", graph)[1:]:
        results, inputs = (re.findall(r"%(?:outputs|control)\w*", part)
                           for part in text.split("tf_executor.", 1))
        position = re.search(r"position = (\d+)", text)
        nodes.append(Node(results, inputs, int(position[1]) if position else None))
    return nodes


def conflicting_pairs(accesses: list[set[Access]]) -> list[tuple[int, int]]:
    return [(i, j) for j in range(len(accesses)) for i in range(j)
            if conflict(accesses[i], accesses[j])]


def faults(graph: list[Node], accesses: list[set[Access]]) -> Iterator[tuple[str, str]]:
    before_value: dict[str, set[int | None]] = {}
    before_op = {}
    for node in graph:
        before = {node.position}.union(*(before_value[value] for value in node.inputs))
        before_value.update(dict.fromkeys(node.results, before))
        before_op[node.position] = before
    for i, j in conflicting_pairs(accesses):
        if i not in before_op[j]:
            yield "unordered", f"ops {i} and {j}"
    for i, own in enumerate(accesses):
        if i not in before and any(writes or resource == "load" for resource, writes in own):
            yield "unfetched", f"op {i}"


def without_one_edge(graph: list[Node]) -> Iterator[list[Node]]:
    for i, node in enumerate(graph):
        for control in (value for value in node.inputs if value.startswith("%control")):
            rest = [value for value in node.inputs if value != control]
            yield graph[:i] + [replace(node, inputs=rest)] + graph[i + 1:]


def main() -> int:
    texts: dict[str, str] = {}
    accesses: dict[str, list[set[Access]]] = {}
    for seed in range(int(sys.argv[1])):
        functions = Generator(seed).functions
        texts |= {name: function_text(name, body) for name, body in functions.items()}
        accesses |= Model(functions).accesses
    output = subprocess.run(["tfc-opt", *sys.argv[2:]], input="".join(texts.values()), text=True,
                            stdout=subprocess.PIPE, check=True).stdout
    graphs = {text[:text.index("(")]: parse_graph(text) for text in output.split("func.func @")[1:]}

    found = [(name, fault) for name in texts for fault in faults(graphs[name], accesses[name])]
    for name, fault in found[:3]:
        print(*fault, "of", texts[name], file=sys.stderr)
    pairs = sum(len(conflicting_pairs(own)) for own in accesses.values())
    print(f"{len(texts)} functions, {pairs} conflicting pairs, {len(found)} faults")

    noticed = Counter(kind for name in list(texts)[:50] for graph in without_one_edge(graphs[name])
                      for kind in {kind for kind, _ in faults(graph, accesses[name])})
    print(f"without one edge: {noticed['unordered']} unordered, {noticed['unfetched']} unfetched")
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
