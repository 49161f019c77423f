#!/usr/bin/env python3
"""Checks the includes against the layers of docs/architecture.md, and looks for bare names."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# The second argument of an accessor, or the name in a list of attributes.
BARE_ATTRIBUTE = re.compile(
    r'\btfc(?:Has|Bool|Int|Ints|Float|String)?Attr\((?:[\w>.-]+, ){1,2}"'
    r'|\btfc(?:Set|Remove)Attr\([\w>.-]+, [\w>.-]+, "')


def layers() -> dict[Path, int]:
    """Each folder with its row in the table. `<family>` stands for every folder there."""
    text = (ROOT / "docs/architecture.md").read_text()
    rows = re.findall(r"^\| (`.*?) \|", text.split("\n## ")[0], re.MULTILINE)
    return {
        folder: number for number, row in enumerate(rows) for name in re.findall("`(.*?)`", row)
        for folder in ROOT.glob(name.replace("<family>", "*")) if folder.is_dir()}


def faults(source: Path, rank: dict[Path, int]) -> Iterator[tuple[int, str]]:
    def layer_of(path: Path) -> Path:
        return next(folder for folder in path.parents if folder in rank)

    own = layer_of(source)
    for number, line in enumerate(source.read_text().splitlines(), 1):
        if BARE_ATTRIBUTE.search(line):
            yield number, "name the attribute by its attr_ or mark_ constant"
        if included := re.match(r'#include "(.*)"', line):
            places = (source.parent, ROOT / "lib", ROOT / "include", ROOT / "tools")
            headers = [path for place in places if (path := place / included[1]).exists()]
            other = layer_of(headers[0].resolve()) if headers else own
            if other != own and rank[other] >= rank[own]:
                yield number, f"{own.relative_to(ROOT)} may not include {other.relative_to(ROOT)}"


def main() -> int:
    rank = layers()
    sources = sorted(
        path for top in ("include", "lib", "passes", "tools") for path in (ROOT / top).rglob("*")
        if path.suffix in (".c", ".h", ".cpp", ".hpp"))
    found = []
    for source in sources:
        name = source.relative_to(ROOT)
        if any(folder in rank for folder in source.parents):
            found += [f"{name}:{line}: {fault}" for line, fault in faults(source, rank)]
        else:
            found.append(f"{name}: its folder is in no layer")
    print(*found, sep="\n", end="\n" * bool(found), file=sys.stderr)
    return bool(found)


if __name__ == "__main__":
    sys.exit(main())
