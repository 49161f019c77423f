"""Turns the remarks of tf-test-side-effect-analysis into lines `op <- its predecessors`.

Ops are called by their location, `loc("name")`; those without a name are left out.
"""

import re
import sys

names: dict[str, str] = {}
remarks = sys.stdin.read()
for name, title, rest in re.findall(r'remark: (?:loc\("(\w+)"\): )?(\w+): (.*)', remarks):
    if title == "ID":
        names[rest] = name or "?"
        print(f"\n{name} <-" if name else "", end="")
    elif title == "Predecessors" and name:
        print("", *(names[number] for number in rest.strip("{}").split(",")), end="")
print()
