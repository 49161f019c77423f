"""Prints two batch ops that pass one variable down equal chains of N calls, to a read."""

import sys

HANDLE = "tensor<!tf_type.resource<tensor<f32>>>"
depth = int(sys.argv[1])

print("func.func @main() {")
print(f'  %v = "tf.VarHandleOp"() {{shared_name = "v"}} : () -> {HANDLE}')
for chain in "ab":
    print(f'  "tf.BatchFunction"(%v) {{f = @{chain}0, shared_name = "q", num_batch_threads = 1,'
          " max_batch_size = 1, batch_timeout_micros = 1,"
          f" operandSegmentSizes = array<i32: 0, 1>}} : ({HANDLE}) -> ()")
print("  return\n}")
for chain in "ab":
    for i in range(depth + 1):
        print(f"func.func private @{chain}{i}(%v: {HANDLE}) {{")
        if i < depth:
            print(f'  "tf.PartitionedCall"(%v) {{f = @{chain}{i + 1}, config = "",'
                  f' config_proto = "", executor_type = ""}} : ({HANDLE}) -> ()')
        else:
            print(f'  %0 = "tf.ReadVariableOp"(%v) : ({HANDLE}) -> tensor<f32>')
        print("  return\n}")
