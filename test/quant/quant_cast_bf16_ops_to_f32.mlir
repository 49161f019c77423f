// RUN: tfc-opt %s -quant-cast-bf16-ops-to-f32 -o %t.once
// RUN: FileCheck %s < %t.once
// RUN: tfc-opt %t.once -quant-cast-bf16-ops-to-f32 | diff %t.once -
// RUN: tfc-opt %s -quant-cast-bf16-ops-to-f32=drop-round-trips | FileCheck %s --check-prefix=DROP

!f = tensor<4xf32>
!b = tensor<4xbf16>

// CHECK-LABEL: func @convolution
// CHECK-NEXT: %[[W:.*]] = "tf.Const"() <{value = dense<{{.*}}5.000000e-01{{.*}}-2.000000e+00{{.*}}> : tensor<2x1x1x1xf32>}> : ()
// CHECK-NEXT: %[[Y:.*]] = "tf.Conv2D"(%arg0, %[[W]])
// CHECK-NEXT: return %[[Y]] : tensor<1x3x4x1xf32>
func.func @convolution(%x: tensor<1x4x4x1xf32>) -> tensor<1x3x4x1xf32> {
  %w = "tf.Const"() {device = "", value = dense<[[[[0.5]]], [[[-2.0]]]]> : tensor<2x1x1x1xbf16>} : () -> tensor<2x1x1x1xbf16>
  %0 = "tf.Cast"(%x) : (tensor<1x4x4x1xf32>) -> tensor<1x4x4x1xbf16>
  %1 = "tf.Conv2D"(%0, %w) {padding = "VALID", strides = [1, 1, 1, 1]} : (tensor<1x4x4x1xbf16>, tensor<2x1x1x1xbf16>) -> tensor<1x3x4x1xbf16>
  %2 = "tf.Cast"(%1) : (tensor<1x3x4x1xbf16>) -> tensor<1x3x4x1xf32>
  return %2 : tensor<1x3x4x1xf32>
}

// One cast serves every user of a value, and runs where the value is made.
// CHECK-LABEL: func @public_signature(%arg0: tensor<4xbf16>) -> (tensor<4xbf16>, tensor<4xbf16>)
// CHECK-NEXT: %[[X:.*]] = "tf.Cast"(%arg0) <{Truncate = false}> : (tensor<4xbf16>) -> tensor<4xf32>
// CHECK-NEXT: %[[Y:.*]] = "tf.Mul"(%[[X]], %[[X]])
// CHECK-NEXT: %[[R:.*]] = "tf.Cast"(%[[Y]]) <{Truncate = false}> {device = "/CPU:1"} : (tensor<4xf32>) -> tensor<4xbf16>
// CHECK-NEXT: return %[[R]], %arg0
func.func @public_signature(%x: !b) -> (!b, !b) {
  %0 = "tf.Mul"(%x, %x) {device = "/CPU:1"} : (!b, !b) -> !b
  return %0, %x : !b, !b
}

// CHECK-LABEL: func @type_attributes
// CHECK-NEXT: %[[I:.*]] = "tf.Cast"(%arg0) {DstT = f32, SrcT = i32} : (tensor<4xi32>) -> tensor<4xf32>
// CHECK-NEXT: %[[J:.*]] = "tf.BesselJ0"(%[[I]]) {T = f32, _note = bf16} : (tensor<4xf32>) -> tensor<4xf32>
// CHECK-NEXT: %[[C:.*]] = "tf.CheckNumerics"(%[[J]]) <{message = ""}> {T = "tfdtype$DT_FLOAT"} : (tensor<4xf32>)
// CHECK-NEXT: "tf.Cast"(%[[C]]) {DstT = f16, SrcT = f32} : (tensor<4xf32>) -> tensor<4xf16>
func.func @type_attributes(%n: tensor<4xi32>) -> tensor<4xf16> {
  %0 = "tf.Cast"(%n) {DstT = bf16, SrcT = i32} : (tensor<4xi32>) -> !b
  %1 = "tf.BesselJ0"(%0) {T = bf16, _note = bf16} : (!b) -> !b
  %2 = "tf.CheckNumerics"(%1) {T = "tfdtype$DT_BFLOAT16", message = ""} : (!b) -> !b
  %3 = "tf.Cast"(%2) {DstT = f16, SrcT = bf16} : (!b) -> tensor<4xf16>
  return %3 : tensor<4xf16>
}

// CHECK-LABEL: func @variable
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"(%arg0) {{.*}} -> tensor<4xbf16>
// CHECK-NEXT: %[[W:.*]] = "tf.Cast"(%[[READ]])
// CHECK-NEXT: %[[Y:.*]] = "tf.Mul"(%arg1, %[[W]]) : (tensor<4xf32>, tensor<4xf32>)
// CHECK-NEXT: %[[NEW:.*]] = "tf.Cast"(%[[Y]]) {{.*}} -> tensor<4xbf16>
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEW]])
func.func @variable(%v: tensor<!tf_type.resource>, %x: !f) {
  %w = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> !b
  %0 = "tf.Cast"(%x) : (!f) -> !b
  %1 = "tf.Mul"(%0, %w) : (!b, !b) -> !b
  "tf.AssignVariableOp"(%v, %1) : (tensor<!tf_type.resource>, !b) -> ()
  return
}

// CHECK-LABEL: func @consumers_of_bits
// CHECK-NEXT: %[[X:.*]] = "tf.Cast"(%arg0)
// CHECK-NEXT: %[[Y:.*]] = "tf.Neg"(%[[X]]) : (tensor<4xf32>)
// CHECK-NEXT: %[[BITS:.*]] = "tf.Cast"(%[[Y]]) {{.*}} -> tensor<4xbf16>
// CHECK-NEXT: "tf.Bitcast"(%[[BITS]])
// CHECK-NEXT: "tf.SerializeTensor"(%[[BITS]])
// CHECK-NEXT: "tf.SaveV2"(%arg1, %arg1, %arg1, %[[BITS]])
// CHECK-NEXT: "tf.TensorListPushBack"(%arg2, %[[BITS]])
// CHECK-NEXT: "tf.OutfeedEnqueue"(%[[BITS]])
// CHECK-NEXT: "tf.Assign"(%arg3, %[[BITS]])
// CHECK-NEXT: "tf.PyFuncStateless"(%[[BITS]]) {{.*}} -> tensor<4xbf16>
// CHECK-NEXT: "tf.NobodyKnows"(%[[BITS]]) : (tensor<4xbf16>) -> tensor<4xbf16>
func.func @consumers_of_bits(%x: !b, %s: tensor<!tf_type.string>, %list: tensor<!tf_type.variant>, %ref: tensor<4x!tf_type.bfloat16ref>) -> (tensor<4xi16>, tensor<!tf_type.variant>) {
  %y = "tf.Neg"(%x) : (!b) -> !b
  %0 = "tf.Bitcast"(%y) : (!b) -> tensor<4xi16>
  %1 = "tf.SerializeTensor"(%y) : (!b) -> tensor<!tf_type.string>
  "tf.SaveV2"(%s, %s, %s, %y) : (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<!tf_type.string>, !b) -> ()
  %2 = "tf.TensorListPushBack"(%list, %y) : (tensor<!tf_type.variant>, !b) -> tensor<!tf_type.variant>
  "tf.OutfeedEnqueue"(%y) : (!b) -> ()
  %3 = "tf.Assign"(%ref, %y) : (tensor<4x!tf_type.bfloat16ref>, !b) -> tensor<4x!tf_type.bfloat16ref>
  %4 = "tf.PyFuncStateless"(%y) {token = "f"} : (!b) -> !b
  %5 = "tf.NobodyKnows"(%y) : (!b) -> !b
  return %0, %2 : tensor<4xi16>, tensor<!tf_type.variant>
}

// CHECK-LABEL: func @producers_of_bits
// CHECK-NEXT: %[[A:.*]] = "tf.RestoreV2"{{.*}} -> tensor<4xbf16>
// CHECK-NEXT: %[[WA:.*]] = "tf.Cast"(%[[A]])
// CHECK-NEXT: %[[B:.*]] = "tf.DecodeRaw"{{.*}} -> tensor<4xbf16>
// CHECK-NEXT: %[[WB:.*]] = "tf.Cast"(%[[B]])
// CHECK-NEXT: %[[C:.*]] = "tf.StatelessRandomUniform"{{.*}} -> tensor<4xbf16>
// CHECK-NEXT: %[[WC:.*]] = "tf.Cast"(%[[C]])
// CHECK-NEXT: %[[D:.*]] = "tf.Bitcast"{{.*}} -> tensor<4xbf16>
// CHECK-NEXT: %[[WD:.*]] = "tf.Cast"(%[[D]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.AddN"(%[[WA]], %[[WB]], %[[WC]], %[[WD]])
// CHECK-NEXT: return %[[SUM]]
func.func @producers_of_bits(%s: tensor<!tf_type.string>, %shape: tensor<1xi32>, %seed: tensor<2xi32>, %h: tensor<4xf16>) -> !f {
  %0 = "tf.RestoreV2"(%s, %s, %s) : (tensor<!tf_type.string>, tensor<!tf_type.string>, tensor<!tf_type.string>) -> !b
  %1 = "tf.DecodeRaw"(%s) : (tensor<!tf_type.string>) -> !b
  %2 = "tf.StatelessRandomUniform"(%shape, %seed) : (tensor<1xi32>, tensor<2xi32>) -> !b
  %3 = "tf.Bitcast"(%h) : (tensor<4xf16>) -> !b
  %4 = "tf.AddN"(%0, %1, %2, %3) : (!b, !b, !b, !b) -> !b
  %5 = "tf.Cast"(%4) : (!b) -> !f
  return %5 : !f
}

// CHECK-LABEL: func @copy_between_stores
// CHECK-NEXT: %[[READ:.*]] = "tf.ReadVariableOp"
// CHECK-NEXT: %[[COPY:.*]] = "tf.Identity"(%[[READ]]) : (tensor<4xbf16>)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[COPY]])
func.func @copy_between_stores(%v: tensor<!tf_type.resource>) {
  %0 = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource>) -> !b
  %1 = "tf.Identity"(%0) : (!b) -> !b
  "tf.AssignVariableOp"(%v, %1) : (tensor<!tf_type.resource>, !b) -> ()
  return
}

// A detour through f32 would lose the payload of a NaN.
// CHECK-LABEL: func @reshaped_bits
// CHECK-NEXT: %[[BITS:.*]] = "tf.Bitcast"(%arg0)
// CHECK-NEXT: %[[SQUARE:.*]] = "tf.Reshape"(%[[BITS]], %arg1) {{.*}} -> tensor<2x2xbf16>
// CHECK-NEXT: "tf.Bitcast"(%[[SQUARE]])
func.func @reshaped_bits(%n: tensor<4xi16>, %shape: tensor<2xi32>) -> tensor<2x2xi16> {
  %0 = "tf.Bitcast"(%n) : (tensor<4xi16>) -> !b
  %1 = "tf.Reshape"(%0, %shape) : (!b, tensor<2xi32>) -> tensor<2x2xbf16>
  %2 = "tf.Bitcast"(%1) : (tensor<2x2xbf16>) -> tensor<2x2xi16>
  return %2 : tensor<2x2xi16>
}

// CHECK-LABEL: func @rearranged_numbers
// CHECK-NEXT: %[[PAIR:.*]] = "tf.Pack"(%arg0, %arg0) {{.*}} -> tensor<2x4xf32>
// CHECK-NEXT: %[[ROWS:.*]]:2 = "tf.Unpack"(%[[PAIR]])
// CHECK-NEXT: return %[[ROWS]]#1
func.func @rearranged_numbers(%x: !f) -> !f {
  %0 = "tf.Cast"(%x) : (!f) -> !b
  %1 = "tf.Pack"(%0, %0) : (!b, !b) -> tensor<2x4xbf16>
  %2:2 = "tf.Unpack"(%1) : (tensor<2x4xbf16>) -> (!b, !b)
  %3 = "tf.Cast"(%2#1) : (!b) -> !f
  return %3 : !f
}

// CHECK-LABEL: func @sources_for_both_widths
// CHECK-NEXT: %[[NARROW:.*]] = "tf.Const"() <{value = dense<3.000000e+00> : tensor<4xbf16>}>
// CHECK-NEXT: %[[WIDE:.*]] = "tf.Const"() <{value = dense<3.000000e+00> : tensor<4xf32>}>
// CHECK-NEXT: %[[CUT:.*]] = "tf.Cast"(%arg0) <{Truncate = true}>
// CHECK-NEXT: %[[Y:.*]] = "tf.Mul"(%arg0, %[[WIDE]])
// CHECK-NEXT: return %[[NARROW]], %[[CUT]], %[[Y]]
func.func @sources_for_both_widths(%x: !f) -> (!b, !b, !f) {
  %c = "tf.Const"() {value = dense<3.0> : !b} : () -> !b
  %0 = "tf.Cast"(%x) {Truncate = true} : (!f) -> !b
  %1 = "tf.Mul"(%0, %c) : (!b, !b) -> !b
  %2 = "tf.Cast"(%1) : (!b) -> !f
  return %c, %0, %2 : !b, !b, !f
}

// Arithmetic sees the same rounding as the cast back, or the two parts would not add up to x.
// CHECK-LABEL: func @round_trip
// CHECK-NEXT: %[[HIGH:.*]] = "tf.Cast"(%arg0) : (tensor<4xf32>) -> tensor<4xbf16>
// CHECK-NEXT: %[[OPERAND:.*]] = "tf.Cast"(%[[HIGH]])
// CHECK-NEXT: %[[COPY:.*]] = "tf.Identity"(%[[HIGH]])
// CHECK-NEXT: %[[BACK:.*]] = "tf.Cast"(%[[COPY]])
// CHECK-NEXT: "tf.Sub"(%arg0, %[[BACK]])
// CHECK-NEXT: "tf.Neg"(%[[OPERAND]]) : (tensor<4xf32>)
// DROP-LABEL: func @round_trip
// DROP-NEXT: %[[COPY:.*]] = "tf.Identity"(%arg0)
// DROP-NEXT: "tf.Sub"(%arg0, %[[COPY]])
// DROP-NEXT: "tf.Neg"(%arg0)
func.func @round_trip(%x: !f) -> (!f, !b) {
  %high = "tf.Cast"(%x) : (!f) -> !b
  %copy = "tf.Identity"(%high) : (!b) -> !b
  %back = "tf.Cast"(%copy) : (!b) -> !f
  %low = "tf.Sub"(%x, %back) : (!f, !f) -> !f
  %negated = "tf.Neg"(%high) : (!b) -> !b
  return %low, %negated : !f, !b
}

// CHECK-LABEL: func @integer_round_trips
// CHECK-COUNT-6: "tf.Cast"
// DROP-LABEL: func @integer_round_trips
// DROP-NEXT: %[[A:.*]] = "tf.Cast"(%arg0) : (tensor<4xf32>) -> tensor<4xi32>
// DROP-NEXT: "tf.Cast"(%[[A]]) : (tensor<4xi32>) -> tensor<4xf32>
// DROP-NEXT: %[[B:.*]] = "tf.Cast"(%arg1) : (tensor<4xi32>) -> tensor<4xbf16>
// DROP-NEXT: "tf.Cast"(%[[B]]) : (tensor<4xbf16>) -> tensor<4xi32>
// DROP-NEXT: %[[C:.*]] = "tf.Cast"(%arg0) : (tensor<4xf32>) -> tensor<4xbf16>
// DROP-NEXT: "tf.Cast"(%[[C]]) : (tensor<4xbf16>) -> tensor<4xi32>
func.func @integer_round_trips(%x: !f, %n: tensor<4xi32>) -> (!f, tensor<4xi32>, tensor<4xi32>) {
  %0 = "tf.Cast"(%x) : (!f) -> tensor<4xi32>
  %1 = "tf.Cast"(%0) : (tensor<4xi32>) -> !f
  %2 = "tf.Cast"(%n) : (tensor<4xi32>) -> !b
  %3 = "tf.Cast"(%2) : (!b) -> tensor<4xi32>
  %4 = "tf.Cast"(%x) : (!f) -> !b
  %5 = "tf.Cast"(%4) : (!b) -> tensor<4xi32>
  return %1, %3, %5 : !f, tensor<4xi32>, tensor<4xi32>
}

// CHECK-LABEL: func @constants
// CHECK-NEXT: dense<1.500000e+00> : tensor<100000x100000xf32>}> {device = "/CPU:1"}
// CHECK-NEXT: arith.constant dense<[-0.000000e+00, 0x7F800000, 0x7FC10000, 9.183550e-41]> : tensor<4xf32>
// CHECK-NEXT: dense<> : tensor<0xf32>
// CHECK-NEXT: dense_resource<weights_f32> : tensor<2xf32>
// CHECK-NEXT: dense_resource<weights_f32> : tensor<2xf32>
// CHECK-NEXT: %[[ELIDED:.*]] = "tf.Const"() <{value = dense_resource<__elided__> : tensor<2xbf16>}>
// CHECK-NEXT: "tf.Cast"(%[[ELIDED]])
// CHECK: weights_f32: "0x080000000000803F000000C0"
func.func @constants() -> (tensor<100000x100000xbf16>, !b, tensor<0xbf16>, tensor<2xbf16>) {
  %0 = "tf.Const"() {device = "/CPU:1", value = dense<1.5> : tensor<100000x100000xbf16>} : () -> tensor<100000x100000xbf16>
  %1 = arith.constant dense<[0x8000, 0x7F80, 0x7FC1, 0x0001]> : !b
  %2 = "tf.Const"() {value = dense<> : tensor<0xbf16>} : () -> tensor<0xbf16>
  %3 = "tf.Const"() {value = dense_resource<weights> : tensor<2xbf16>} : () -> tensor<2xbf16>
  %4 = "tf.Const"() {value = dense_resource<weights> : tensor<2xbf16>} : () -> tensor<2xbf16>
  %5 = "tf.Const"() {value = dense_resource<__elided__> : tensor<2xbf16>} : () -> tensor<2xbf16>
  %6 = "tf.Neg"(%0) : (tensor<100000x100000xbf16>) -> tensor<100000x100000xbf16>
  %7 = "tf.Neg"(%1) : (!b) -> !b
  %8 = "tf.Neg"(%2) : (tensor<0xbf16>) -> tensor<0xbf16>
  %9 = "tf.AddN"(%3, %4, %5) : (tensor<2xbf16>, tensor<2xbf16>, tensor<2xbf16>) -> tensor<2xbf16>
  return %6, %7, %8, %9 : tensor<100000x100000xbf16>, !b, tensor<0xbf16>, tensor<2xbf16>
}

{-#
  dialect_resources: {builtin: {weights: "0x02000000803F00C0"}}
#-}
