"""Prints a chain of calls of the given depth, of which only the first has a ranked operand."""

import sys

ANY = "tensor<*xf32>"
depth = int(sys.argv[1])
for level in range(depth):
    head, given = ("@main", "tensor<2xf32>") if level == 0 else (f"private @f{level}", ANY)
    print(f"func.func {head}(%x: {given}) -> {ANY} {{")
    print(f'  %0 = "tf.PartitionedCall"(%x) {{f = @f{level + 1}}} : ({given}) -> {ANY}')
    print(f"  return %0 : {ANY}\n}}")
print(f"func.func private @f{depth}(%x: {ANY}) -> {ANY} {{")
print(f'  %0 = "tf.Pack"(%x) : ({ANY}) -> {ANY}\n  return %0 : {ANY}\n}}')
