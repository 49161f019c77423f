"""Prints a text GraphDef from stdin with each node and each part of a function on one line."""

import re
import sys

text = re.sub(r'^( *)attr \{\n +key: "_output_shapes"\n.*?^\1\}\n', "", sys.stdin.read(),
              flags=re.MULTILINE | re.DOTALL)
text = re.sub(r'attr \{ key: "([^"]*)" value', r"\1", " ".join(text.split()))
starts = r" (node|function|node_def|ret|control_ret|library|versions) \{(?! func )"
print(re.sub(starts, r"\n\1 {", text))
