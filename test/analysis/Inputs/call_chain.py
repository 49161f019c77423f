"""Prints a chain of calls that passes a variable down to a write: call_chain.py DEPTH."""

import sys

depth, R = int(sys.argv[1]), "tensor<!tf_type.resource<tensor<f32>>>"
print(f"""func.func @main(%v: {R}) -> tensor<f32> {{
  %0 = "tf.PartitionedCall"(%v) {{f = @f0}} : ({R}) -> {R}
  %1 = "tf.ReadVariableOp"(%v) : ({R}) -> tensor<f32>
  return %1 : tensor<f32>\n}}""")
for i in range(depth):
    print(f"""func.func private @f{i}(%v: {R}) -> {R} {{
  %0 = "tf.PartitionedCall"(%v) {{f = @f{i + 1}}} : ({R}) -> {R}
  return %0 : {R}\n}}""")
print(f"""func.func private @f{depth}(%v: {R}) -> {R} {{
  %0 = "tf.Const"() {{value = dense<1.0> : tensor<f32>}} : () -> tensor<f32>
  "tf.AssignVariableOp"(%v, %0) : ({R}, tensor<f32>) -> ()
  return %v : {R}\n}}""")
