"""Prints functions whose einsums need new types and constants, which neighbours partly share."""

for index in range(2000):
    left, right = f"tensor<{index // 2 + 1}x3x4xf32>", f"tensor<5x{index % 7 + 2}x4xf32>"
    result = f"tensor<{index % 7 + 2}x5x3x{index // 2 + 1}xf32>"
    print(f"""func.func @f{index}(%a: {left}, %b: {right}) -> {result} {{
  %0 = "tf.Einsum"(%a, %b) {{equation = "abk,cdk->dcba"}} : ({left}, {right}) -> {result}
  return %0 : {result}
}}""")
