"""Prints two functions that hold the same matrix of 1 MiB."""

import numpy as np

data = np.arange(512 * 512, dtype="<f4").tobytes().hex()
print(f"""
!m = tensor<512x512xf32>
#weight = dense<"0x{data}"> : !m
func.func @scaled(%x: !m) -> !m {{
  %w = "tf.Const"() {{value = #weight}} : () -> !m
  %s = "tf.Const"() {{value = dense<3.0> : tensor<f32>}} : () -> tensor<f32>
  %0 = "tf.MatMul"(%x, %w) : (!m, !m) -> !m
  %1 = "tf.Mul"(%0, %s) : (!m, tensor<f32>) -> !m
  return %1 : !m
}}
func.func @transposed() -> !m {{
  %w = "tf.Const"() {{value = #weight}} : () -> !m
  %order = "tf.Const"() {{value = dense<[1, 0]> : tensor<2xi32>}} : () -> tensor<2xi32>
  %0 = "tf.Transpose"(%w, %order) : (!m, tensor<2xi32>) -> !m
  return %0 : !m
}}""")
