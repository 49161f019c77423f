"""Prints a loop that shifts its values through one IdentityN. Only the last starts out longer."""

import sys

count = int(sys.argv[1])
types = ", ".join(["tensor<*xf32>"] * count)
arguments = ", ".join(f"%a{i}: tensor<*xf32>" for i in range(count))
shifted = ", ".join(f"%a{min(i + 1, count - 1)}" for i in range(count))
print(f"""
func.func @main(%c: tensor<i1>, %x: tensor<2xf32>, %y: tensor<3xf32>) -> tensor<*xf32> {{
  %0:{count} = "tf.WhileRegion"({"%x, " * (count - 1)}%y) ({{
  ^bb0({arguments}):
    "tf.Yield"(%c) : (tensor<i1>) -> ()
  }}, {{
  ^bb0({arguments}):
    %next:{count} = "tf.IdentityN"({shifted}) : ({types}) -> ({types})
    "tf.Yield"({", ".join(f"%next#{i}" for i in range(count))}) : ({types}) -> ()
  }}) {{is_stateless = true}}
      : ({"tensor<2xf32>, " * (count - 1)}tensor<3xf32>) -> ({types})
  return %0#0 : tensor<*xf32>
}}""")
