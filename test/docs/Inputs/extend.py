"""Builds tfc-opt with the files and the diffs of docs/architecture.md, reusing a finished build.

Only what they touch is compiled again. So their ops have to sort last: the other kinds stay.
"""

import re
import shlex
import subprocess
import sys
from pathlib import Path

root, build, scratch = map(Path, sys.argv[1:])
page = (root / "docs/architecture.md").read_text()
files = {
    name: text for text, name in re.findall(r"^```c\n(// (\S+)\n.*?)^```", page, re.M | re.S)}
for name, diff in re.findall(r"^```diff\n# (\S+)\n(.*?)^```", page, re.M | re.S):
    text = files.get(name) or (root / name).read_text()
    for hunk in diff.split("...\n"):
        old, new = (
            "".join(line[1:] for line in hunk.splitlines(True) if line[0] != sign) for sign in "+-")
        assert text.count(old) == 1, f"{name} does not have\n{old}"
        text = text.replace(old, new)
    files[name] = text
files["lib/table/op_table.c"] = (root / "lib/table/op_table.c").read_text()
for name, text in files.items():
    (scratch / name).parent.mkdir(parents=True, exist_ok=True)
    (scratch / name).write_text(text)

rows = [str(path) for top in (root, scratch) for path in top.glob("lib/dialect/*/*ops*.c")]
subprocess.run(
    ["cmake", f"-DOUTPUT={scratch}/op_names.h", f"-DROWS={';'.join(rows)}",
     f"-DDECLARATIONS={root}/lib/format/graphdef/registry.gen.c", "-P", root / "cmake/Names.cmake"],
    check=True)

commands = subprocess.check_output(
    ["ninja", "-t", "commands", "tfc-opt"], cwd=build, text=True).splitlines()
link = shlex.split(commands[-1].removeprefix(": && ").removesuffix(" && :"))
link[link.index("-o") + 1] = str(scratch / "tfc-opt")
# The bridge registers as many rows as there are kinds.
for source in [scratch / name for name in files] + [root / "lib/bridge/table_op.cpp"]:
    like = "table_op.cpp" if source.suffix == ".cpp" else "op_table.c"
    words = shlex.split(next(line for line in commands if line.endswith(like)))
    # A launcher such as ccache may precede the compiler.
    first_flag = next(i for i, word in enumerate(words) if word.startswith("-"))
    compiler, *flags = words[first_flag - 1:]
    name = source.relative_to(scratch if source.suffix == ".c" else root)
    made = scratch / f"{str(name).replace('/', '-')}.o"
    subprocess.run([compiler, "-isystem", scratch, *flags[:flags.index("-MD")], "-O0", "-Werror",
                    "-c", source, "-o", made], cwd=build, check=True)
    replaced = f"/{name}.o".replace("/lib/", "/", 1)
    link = [link[0], str(made), *(word for word in link[1:] if not word.endswith(replaced))]
subprocess.run(link, cwd=build, check=True)
