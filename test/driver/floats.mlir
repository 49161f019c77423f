// A float is printed briefly only if it reads back the same. The driver has its own reader for that.
// RUN: tfc-opt %s | FileCheck %s

// CHECK: a = 1.000000e-01 : f32, b = 0.333333343 : f32, c = -0.000000e+00 : f32
// CHECK-SAME: d = 1.401300e-45 : f32, e = 3.40282347E+38 : f32, f = 0x7F800000 : f32
// CHECK-SAME: g = 1.000000e-01 : f64, h = 9.997550e-02 : f16
"tf.NoOp"() {a = 0.1 : f32, b = 0x3EAAAAAB : f32, c = -0.0 : f32, d = 0x00000001 : f32,
             e = 0x7F7FFFFF : f32, f = 0x7F800000 : f32, g = 0.1 : f64, h = 0.1 : f16} : () -> ()
