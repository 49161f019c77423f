"""Checks the links of README.md and docs/ against the files that are installed with them."""

import re
import sys
from pathlib import Path

root = Path(sys.argv[1]).resolve()
installed = [root / name for name in ("README.md", "LICENSE", "docs", "examples")]


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.M | re.S)


def anchors(page):
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
            for heading in re.findall(r"^#+ (.*)", prose(page), re.M)}


dead = []
for page in [root / "README.md", *root.glob("docs/**/*.md")]:
    links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub("`.*?`", "", prose(page)))
    for path, anchor in links:
        target = (page.parent / path).resolve() if path else page
        if (not target.exists() or not any(map(target.is_relative_to, installed))
                or anchor and anchor not in anchors(target)):
            dead.append(f"{page}: {path}#{anchor}")
sys.exit("\n".join(dead) or 0)
