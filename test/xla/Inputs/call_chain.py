"""Prints a chain of functions, each calling the next twice, that ends in a compiled call."""

import sys

depth = int(sys.argv[1])
for level in range(depth):
    entry = "" if level else " attributes {tf.entry_function = {}}"
    call = f"func.call @f{level + 1}() : () -> ()"
    print(f"func.func private @f{level}(){entry} {{\n{call}\n{call}\nreturn\n}}")
print(f"func.func private @f{depth}() {{")
print('"tf.PartitionedCall"() {f = @kernel, _xla_compile_device_type = ""} : () -> ()\nreturn\n}')
print("func.func private @kernel()")
