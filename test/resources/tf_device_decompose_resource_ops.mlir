// RUN: tfc-opt %s -tf-device-decompose-resource-ops -split-input-file -verify-diagnostics | FileCheck %s

!v = tensor<!tf_type.resource<tensor<2xf32>>>
!t = tensor<2xf32>
!s = tensor<f32>

// CHECK-LABEL: func @add(
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.AddV2"(%[[OLD]], %arg1)
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @add(%var: !v, %x: !t) {
  "tf.AssignAddVariableOp"(%var, %x) : (!v, !t) -> ()
  return
}

// CHECK-LABEL: func @subtract(
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %arg1)
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @subtract(%var: !v, %x: !t) {
  "tf.AssignSubVariableOp"(%var, %x) : (!v, !t) -> ()
  return
}

// CHECK-LABEL: func @descent(
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[STEP:.*]] = "tf.Mul"(%arg1, %arg2)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @descent(%var: !v, %lr: !s, %g: !t) {
  "tf.ResourceApplyGradientDescent"(%var, %lr, %g) : (!v, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @momentum(
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[A1:.*]] = "tf.Mul"(%[[A0]], %arg4)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A1]], %arg3)
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK: %[[STEP:.*]] = "tf.Mul"(%[[A]], %arg2)
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @momentum(%var: !v, %accum: !v, %lr: !s, %g: !t, %mu: !s) {
  "tf.ResourceApplyMomentum"(%var, %accum, %lr, %g, %mu) : (!v, !v, !s, !t, !s) -> ()
  return
}

// CHECK-LABEL: func @nesterov(
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[A1:.*]] = "tf.Mul"(%[[A0]], %arg4)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A1]], %arg3)
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK: %[[NOW:.*]] = "tf.Mul"(%arg3, %arg2)
// CHECK: %[[RATE:.*]] = "tf.Mul"(%arg4, %arg2)
// CHECK: %[[AHEAD:.*]] = "tf.Mul"(%[[A]], %[[RATE]])
// CHECK: %[[STEP:.*]] = "tf.AddV2"(%[[NOW]], %[[AHEAD]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @nesterov(%var: !v, %accum: !v, %lr: !s, %g: !t, %mu: !s) {
  "tf.ResourceApplyMomentum"(%var, %accum, %lr, %g, %mu) {use_nesterov = true} : (!v, !v, !s, !t, !s) -> ()
  return
}

// CHECK-LABEL: func @keras_nesterov(
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[A1:.*]] = "tf.Mul"(%[[A0]], %arg4)
// CHECK: %[[S:.*]] = "tf.Mul"(%arg3, %arg2)
// CHECK: %[[A:.*]] = "tf.Sub"(%[[A1]], %[[S]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK: %[[AHEAD:.*]] = "tf.Mul"(%[[A]], %arg4)
// CHECK: %[[STEP:.*]] = "tf.Sub"(%[[AHEAD]], %[[S]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.AddV2"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @keras_nesterov(%var: !v, %accum: !v, %lr: !s, %g: !t, %mu: !s) {
  "tf.ResourceApplyKerasMomentum"(%var, %accum, %lr, %g, %mu) {use_nesterov = true} : (!v, !v, !s, !t, !s) -> ()
  return
}

// CHECK-LABEL: func @adagrad(
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G2:.*]] = "tf.Mul"(%arg3, %arg3)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A0]], %[[G2]])
// CHECK: %[[S:.*]] = "tf.Mul"(%arg2, %arg3)
// CHECK: %[[ROOT:.*]] = "tf.Sqrt"(%[[A]])
// CHECK: %[[STEP:.*]] = "tf.Div"(%[[S]], %[[ROOT]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK-NEXT: return
func.func @adagrad(%var: !v, %accum: !v, %lr: !s, %g: !t) {
  "tf.ResourceApplyAdagrad"(%var, %accum, %lr, %g) : (!v, !v, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @adagrad_v2(
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G2:.*]] = "tf.Mul"(%arg4, %arg4)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A0]], %[[G2]])
// CHECK: %[[S:.*]] = "tf.Mul"(%arg2, %arg4)
// CHECK: %[[ROOT:.*]] = "tf.Sqrt"(%[[A]])
// CHECK: %[[SAFE:.*]] = "tf.AddV2"(%[[ROOT]], %arg3)
// CHECK: %[[STEP:.*]] = "tf.Div"(%[[S]], %[[SAFE]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK-NEXT: return
func.func @adagrad_v2(%var: !v, %accum: !v, %lr: !s, %eps: !s, %g: !t) {
  "tf.ResourceApplyAdagradV2"(%var, %accum, %lr, %eps, %g) : (!v, !v, !s, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @adam(
// CHECK-DAG: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK: %[[C2:.*]] = "tf.Sub"(%[[ONE]], %arg4)
// CHECK: %[[R2:.*]] = "tf.Sqrt"(%[[C2]])
// CHECK: %[[C1:.*]] = "tf.Sub"(%[[ONE]], %arg3)
// CHECK: %[[BIAS:.*]] = "tf.Div"(%[[R2]], %[[C1]])
// CHECK: %[[K:.*]] = "tf.Mul"(%arg5, %[[BIAS]])
// CHECK: %[[M0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[M1:.*]] = "tf.Mul"(%arg6, %[[M0]])
// CHECK: %[[D1:.*]] = "tf.Sub"(%[[ONE]], %arg6)
// CHECK: %[[M2:.*]] = "tf.Mul"(%[[D1]], %arg9)
// CHECK: %[[M:.*]] = "tf.AddV2"(%[[M1]], %[[M2]])
// CHECK: %[[V0:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[V1:.*]] = "tf.Mul"(%arg7, %[[V0]])
// CHECK: %[[D2:.*]] = "tf.Sub"(%[[ONE]], %arg7)
// CHECK: %[[G2:.*]] = "tf.Square"(%arg9)
// CHECK: %[[V2:.*]] = "tf.Mul"(%[[D2]], %[[G2]])
// CHECK: %[[V:.*]] = "tf.AddV2"(%[[V1]], %[[V2]])
// CHECK: %[[S:.*]] = "tf.Mul"(%[[K]], %[[M]])
// CHECK: %[[ROOT:.*]] = "tf.Sqrt"(%[[V]])
// CHECK: %[[SAFE:.*]] = "tf.AddV2"(%[[ROOT]], %arg8)
// CHECK: %[[STEP:.*]] = "tf.Div"(%[[S]], %[[SAFE]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[M]])
// CHECK: "tf.AssignVariableOp"(%arg2, %[[V]])
// CHECK-NEXT: return
func.func @adam(%var: !v, %m: !v, %v: !v, %p1: !s, %p2: !s, %lr: !s, %b1: !s, %b2: !s, %eps: !s, %g: !t) {
  "tf.ResourceApplyAdam"(%var, %m, %v, %p1, %p2, %lr, %b1, %b2, %eps, %g) : (!v, !v, !v, !s, !s, !s, !s, !s, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @rms_prop(
// CHECK-DAG: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK: %[[S0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[S1:.*]] = "tf.Mul"(%[[S0]], %arg4)
// CHECK: %[[G2:.*]] = "tf.Square"(%arg7)
// CHECK: %[[D:.*]] = "tf.Sub"(%[[ONE]], %arg4)
// CHECK: %[[S2:.*]] = "tf.Mul"(%[[G2]], %[[D]])
// CHECK: %[[X:.*]] = "tf.AddV2"(%[[S1]], %[[S2]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[X]])
// CHECK: %[[M0:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[M1:.*]] = "tf.Mul"(%arg5, %[[M0]])
// CHECK: %[[LG:.*]] = "tf.Mul"(%arg3, %arg7)
// CHECK: %[[SAFE:.*]] = "tf.AddV2"(%[[X]], %arg6)
// CHECK: %[[ROOT:.*]] = "tf.Sqrt"(%[[SAFE]])
// CHECK: %[[M2:.*]] = "tf.Div"(%[[LG]], %[[ROOT]])
// CHECK: %[[M:.*]] = "tf.AddV2"(%[[M1]], %[[M2]])
// CHECK: "tf.AssignVariableOp"(%arg2, %[[M]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[M]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @rms_prop(%var: !v, %ms: !v, %mom: !v, %lr: !s, %rho: !s, %mu: !s, %eps: !s, %g: !t) {
  "tf.ResourceApplyRMSProp"(%var, %ms, %mom, %lr, %rho, %mu, %eps, %g) : (!v, !v, !v, !s, !s, !s, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @centered_rms_prop(
// CHECK-DAG: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK: %[[GG:.*]] = "tf.Mul"(%arg8, %arg8)
// CHECK: %[[D:.*]] = "tf.Sub"(%[[ONE]], %arg5)
// CHECK: %[[S2:.*]] = "tf.Mul"(%[[GG]], %[[D]])
// CHECK: %[[S0:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[S1:.*]] = "tf.Mul"(%[[S0]], %arg5)
// CHECK: %[[S:.*]] = "tf.AddV2"(%[[S2]], %[[S1]])
// CHECK: "tf.AssignVariableOp"(%arg2, %[[S]])
// CHECK: %[[E:.*]] = "tf.Sub"(%[[ONE]], %arg5)
// CHECK: %[[G2:.*]] = "tf.Mul"(%arg8, %[[E]])
// CHECK: %[[G0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G1:.*]] = "tf.Mul"(%[[G0]], %arg5)
// CHECK: %[[G:.*]] = "tf.AddV2"(%[[G2]], %[[G1]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[G]])
// CHECK: %[[M0:.*]] = "tf.ReadVariableOp"(%arg3)
// CHECK: %[[M1:.*]] = "tf.Mul"(%arg6, %[[M0]])
// CHECK: %[[LG:.*]] = "tf.Mul"(%arg4, %arg8)
// CHECK: %[[MEAN2:.*]] = "tf.Square"(%[[G]])
// CHECK: %[[X:.*]] = "tf.Sub"(%[[S]], %[[MEAN2]])
// CHECK: %[[SAFE:.*]] = "tf.AddV2"(%[[X]], %arg7)
// CHECK: %[[ROOT:.*]] = "tf.Sqrt"(%[[SAFE]])
// CHECK: %[[M2:.*]] = "tf.Div"(%[[LG]], %[[ROOT]])
// CHECK: %[[M:.*]] = "tf.AddV2"(%[[M1]], %[[M2]])
// CHECK: "tf.AssignVariableOp"(%arg3, %[[M]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[NEW:.*]] = "tf.Sub"(%[[OLD]], %[[M]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK-NEXT: return
func.func @centered_rms_prop(%var: !v, %mg: !v, %ms: !v, %mom: !v, %lr: !s, %rho: !s, %mu: !s, %eps: !s, %g: !t) {
  "tf.ResourceApplyCenteredRMSProp"(%var, %mg, %ms, %mom, %lr, %rho, %mu, %eps, %g) : (!v, !v, !v, !v, !s, !s, !s, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @proximal_adagrad(
// CHECK-DAG: %[[ZERO:.*]] = "tf.Const"() <{value = dense<0.000000e+00>
// CHECK-DAG: %[[ONE:.*]] = "tf.Const"() <{value = dense<1.000000e+00>
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G2:.*]] = "tf.Square"(%arg5)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A0]], %[[G2]])
// CHECK: %[[R:.*]] = "tf.Rsqrt"(%[[A]])
// CHECK: %[[K:.*]] = "tf.Mul"(%arg2, %[[R]])
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[S:.*]] = "tf.Mul"(%arg5, %[[K]])
// CHECK: %[[P:.*]] = "tf.Sub"(%[[OLD]], %[[S]])
// CHECK: %[[SIGN:.*]] = "tf.Sign"(%[[P]])
// CHECK: %[[ABS:.*]] = "tf.Abs"(%[[P]])
// CHECK: %[[K1:.*]] = "tf.Mul"(%[[K]], %arg3)
// CHECK: %[[LESS:.*]] = "tf.Sub"(%[[ABS]], %[[K1]])
// CHECK: %[[MAX:.*]] = "tf.Maximum"(%[[LESS]], %[[ZERO]])
// CHECK: %[[Q:.*]] = "tf.Mul"(%[[SIGN]], %[[MAX]])
// CHECK: %[[SHRINKS:.*]] = "tf.Greater"(%arg3, %[[ZERO]])
// CHECK: %[[TOP:.*]] = "tf.SelectV2"(%[[SHRINKS]], %[[Q]], %[[P]])
// CHECK: %[[K2:.*]] = "tf.Mul"(%[[K]], %arg4)
// CHECK: %[[BOTTOM:.*]] = "tf.Add"(%[[ONE]], %[[K2]])
// CHECK: %[[NEW:.*]] = "tf.Div"(%[[TOP]], %[[BOTTOM]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK-NEXT: return
func.func @proximal_adagrad(%var: !v, %accum: !v, %lr: !s, %l1: !s, %l2: !s, %g: !t) {
  "tf.ResourceApplyProximalAdagrad"(%var, %accum, %lr, %l1, %l2, %g) : (!v, !v, !s, !s, !s, !t) -> ()
  return
}

// CHECK-LABEL: func @ftrl(
// CHECK-DAG: %[[TWO:.*]] = "tf.Const"() <{value = dense<2.000000e+00>
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G2:.*]] = "tf.Square"(%arg3)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A0]], %[[G2]])
// CHECK: %[[N:.*]] = "tf.Neg"(%arg7)
// CHECK: %[[P:.*]] = "tf.Pow"(%[[A]], %[[N]])
// CHECK: %[[A1:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[N1:.*]] = "tf.Neg"(%arg7)
// CHECK: %[[P1:.*]] = "tf.Pow"(%[[A1]], %[[N1]])
// CHECK: %[[D:.*]] = "tf.Sub"(%[[P]], %[[P1]])
// CHECK: %[[SIGMA:.*]] = "tf.Div"(%[[D]], %arg4)
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[PULL:.*]] = "tf.Mul"(%[[SIGMA]], %[[OLD]])
// CHECK: %[[STEP:.*]] = "tf.Sub"(%{{.*}}, %[[PULL]])
// CHECK: %[[L0:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[L:.*]] = "tf.AddV2"(%[[L0]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg2, %[[L]])
// CHECK: %[[N2:.*]] = "tf.Neg"(%arg7)
// CHECK: %[[P2:.*]] = "tf.Pow"(%[[A]], %[[N2]])
// CHECK: %[[Q1:.*]] = "tf.Div"(%[[P2]], %arg4)
// CHECK: %[[Q2:.*]] = "tf.Mul"(%arg6, %[[TWO]])
// CHECK: %[[Q:.*]] = "tf.AddV2"(%[[Q1]], %[[Q2]])
// CHECK: %[[LOW:.*]] = "tf.Neg"(%arg5)
// CHECK: %[[L1:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[CLIP:.*]] = "tf.ClipByValue"(%[[L1]], %[[LOW]], %arg5)
// CHECK: %[[L2:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[TOP:.*]] = "tf.Sub"(%[[CLIP]], %[[L2]])
// CHECK: %[[NEW:.*]] = "tf.Div"(%[[TOP]], %[[Q]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK-NEXT: return
func.func @ftrl(%var: !v, %accum: !v, %linear: !v, %g: !t, %lr: !s, %l1: !s, %l2: !s, %power: !s) {
  "tf.ResourceApplyFtrl"(%var, %accum, %linear, %g, %lr, %l1, %l2, %power) : (!v, !v, !v, !t, !s, !s, !s, !s) -> ()
  return
}

// CHECK-LABEL: func @ftrl_v2_times_rate(
// CHECK-DAG: %[[TWO:.*]] = "tf.Const"() <{value = dense<2.000000e+00>
// CHECK: %[[V0:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[V1:.*]] = "tf.Mul"(%arg7, %[[V0]])
// CHECK: %[[V2:.*]] = "tf.Mul"(%[[V1]], %[[TWO]])
// CHECK: %[[H:.*]] = "tf.AddV2"(%arg3, %[[V2]])
// CHECK: %[[A0:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[G2:.*]] = "tf.Square"(%arg3)
// CHECK: %[[A:.*]] = "tf.AddV2"(%[[A0]], %[[G2]])
// CHECK: %[[N:.*]] = "tf.Neg"(%arg8)
// CHECK: %[[P:.*]] = "tf.Pow"(%[[A]], %[[N]])
// CHECK: %[[A1:.*]] = "tf.ReadVariableOp"(%arg1)
// CHECK: %[[N1:.*]] = "tf.Neg"(%arg8)
// CHECK: %[[P1:.*]] = "tf.Pow"(%[[A1]], %[[N1]])
// CHECK: %[[D:.*]] = "tf.Sub"(%[[P]], %[[P1]])
// CHECK: %[[HL:.*]] = "tf.Mul"(%[[H]], %arg4)
// CHECK: %[[OLD:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK: %[[PULL:.*]] = "tf.Mul"(%[[D]], %[[OLD]])
// CHECK: %[[STEP:.*]] = "tf.Sub"(%[[HL]], %[[PULL]])
// CHECK: %[[L0:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[L:.*]] = "tf.AddV2"(%[[L0]], %[[STEP]])
// CHECK: "tf.AssignVariableOp"(%arg2, %[[L]])
// CHECK: %[[N2:.*]] = "tf.Neg"(%arg8)
// CHECK: %[[P2:.*]] = "tf.Pow"(%[[A]], %[[N2]])
// CHECK: %[[Q1:.*]] = "tf.Mul"(%arg6, %[[TWO]])
// CHECK: %[[Q2:.*]] = "tf.Mul"(%[[Q1]], %arg4)
// CHECK: %[[Q:.*]] = "tf.AddV2"(%[[P2]], %[[Q2]])
// CHECK: %[[B:.*]] = "tf.Mul"(%arg5, %arg4)
// CHECK: %[[LOW:.*]] = "tf.Neg"(%[[B]])
// CHECK: %[[L1:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[CLIP:.*]] = "tf.ClipByValue"(%[[L1]], %[[LOW]], %[[B]])
// CHECK: %[[L2:.*]] = "tf.ReadVariableOp"(%arg2)
// CHECK: %[[TOP:.*]] = "tf.Sub"(%[[CLIP]], %[[L2]])
// CHECK: %[[NEW:.*]] = "tf.Div"(%[[TOP]], %[[Q]])
// CHECK: "tf.AssignVariableOp"(%arg0, %[[NEW]])
// CHECK: "tf.AssignVariableOp"(%arg1, %[[A]])
// CHECK-NEXT: return
func.func @ftrl_v2_times_rate(%var: !v, %accum: !v, %linear: !v, %g: !t, %lr: !s, %l1: !s, %l2: !s, %shrinkage: !s, %power: !s) {
  "tf.ResourceApplyFtrlV2"(%var, %accum, %linear, %g, %lr, %l1, %l2, %shrinkage, %power) {multiply_linear_by_lr = true} : (!v, !v, !v, !t, !s, !s, !s, !s, !s) -> ()
  return
}

// CHECK-LABEL: func @keeps_placement(
// CHECK-NEXT: "tf.ReadVariableOp"{{.*}}_xla_outside_compilation = "0", device = "/CPU:0"{{.*}} -> tensor<*xf32>
// CHECK-NEXT: "tf.AddV2"{{.*}}_xla_outside_compilation = "0", device = "/CPU:0"
// CHECK-NEXT: "tf.AssignVariableOp"{{.*}}_xla_outside_compilation = "0", device = "/CPU:0"
func.func @keeps_placement(%v: tensor<!tf_type.resource>, %x: !t) {
  "tf.AssignAddVariableOp"(%v, %x) {_xla_outside_compilation = "0", device = "/CPU:0"} : (tensor<!tf_type.resource>, !t) -> ()
  return
}

// CHECK-LABEL: func @rows(
// CHECK-DAG: %[[AXIS:.*]] = "tf.Const"() <{value = dense<0> : tensor<i64>
// CHECK-DAG: %[[LAST:.*]] = "tf.Const"() <{value = dense<-1> : tensor<i32>
// CHECK: %[[V0:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[ROWS:.*]] = "tf.GatherV2"(%[[V0]], %arg1, %[[AXIS]])
// CHECK-NEXT: %[[V1:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[IDS:.*]] = "tf.ExpandDims"(%arg1, %[[LAST]])
// CHECK-NEXT: %[[SUM:.*]] = "tf.TensorScatterAdd"(%[[V1]], %[[IDS]], %[[ROWS]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[SUM]])
// CHECK: %[[SET:.*]] = "tf.TensorScatterUpdate"({{.*}}, %[[ROWS]])
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[SET]])
func.func @rows(%v: !v, %ids: tensor<2xi32>) {
  %rows = "tf.ResourceGather"(%v, %ids) : (!v, tensor<2xi32>) -> !t
  "tf.ResourceScatterAdd"(%v, %ids, %rows) : (!v, tensor<2xi32>, !t) -> ()
  "tf.ResourceScatterUpdate"(%v, %ids, %rows) : (!v, tensor<2xi32>, !t) -> ()
  return
}

// CHECK-LABEL: func @shape(
// CHECK-NEXT: %[[VALUE:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: "tf.Shape"(%[[VALUE]]) : (tensor<?xf32>) -> tensor<1xi64>
func.func @shape(%v: tensor<!tf_type.resource<tensor<?xf32>>>) -> tensor<1xi64> {
  %0 = "tf.VariableShape"(%v) : (tensor<!tf_type.resource<tensor<?xf32>>>) -> tensor<1xi64>
  return %0 : tensor<1xi64>
}

// CHECK-LABEL: func @ordering_tokens(
// CHECK-NEXT: %[[SUM:.*]] = "tf.CollectiveReduceV2"(%arg0, %arg1, %arg1, %arg1) {{.*}}merge_op = "Add"
// CHECK-NEXT: "tf.CollectiveReduceV2"(%[[SUM]], %arg1, %arg1, %arg1, %arg2, %arg2)
func.func @ordering_tokens(%x: !t, %n: tensor<i32>, %v: !v) -> !t {
  %0 = "tf.CollectiveReduceV2"(%x, %n, %n, %n, %v) {final_op = "Id", merge_op = "Add"} : (!t, tensor<i32>, tensor<i32>, tensor<i32>, !v) -> !t
  %1 = "tf.CollectiveReduceV2"(%0, %n, %n, %n, %v, %v) {final_op = "Id", merge_op = "Add"} : (!t, tensor<i32>, tensor<i32>, tensor<i32>, !v, !v) -> !t
  return %1 : !t
}

// CHECK-LABEL: func @philox_carries(
// CHECK: %[[STATE:.*]] = "tf.ReadVariableOp"(%arg0)
// CHECK-NEXT: %[[WORDS:.*]]:3 = "tf.Unpack"(%[[STATE]])
// CHECK-NEXT: %[[STEP:.*]] = "tf.Mul"(%arg1,
// CHECK-NEXT: %[[OLD:.*]] = "tf.Cast"(%[[WORDS]]#0)
// CHECK-NEXT: %[[NEW:.*]] = "tf.AddV2"(%[[OLD]], %[[STEP]])
// CHECK-NEXT: %[[LOW:.*]] = "tf.Cast"(%[[NEW]])
// CHECK-NEXT: "tf.Less"(%[[NEW]], %[[OLD]])
// CHECK: %[[NEXT:.*]] = "tf.Pack"(%[[LOW]], %{{.*}}, %[[WORDS]]#2)
// CHECK-NEXT: "tf.AssignVariableOp"(%arg0, %[[NEXT]])
func.func @philox_carries(%v: tensor<!tf_type.resource<tensor<3xi64>>>, %delta: tensor<ui64>) -> tensor<3xi64> {
  %philox = "tf.Const"() {value = dense<1> : tensor<i32>} : () -> tensor<i32>
  %0 = "tf.RngReadAndSkip"(%v, %philox, %delta) : (tensor<!tf_type.resource<tensor<3xi64>>>, tensor<i32>, tensor<ui64>) -> tensor<3xi64>
  return %0 : tensor<3xi64>
}

// CHECK-LABEL: func @near_misses(
// CHECK-NEXT: "tf.ResourceApplyAdagrad"
// CHECK-NEXT: "tf.VariableShape"
// CHECK-NEXT: "tf.RngReadAndSkip"
// CHECK-NEXT: return
func.func @near_misses(%v: tensor<!tf_type.resource>, %lr: !s, %g: !t, %algorithm: tensor<i32>, %delta: tensor<ui64>) -> (tensor<?xi32>, tensor<3xi64>) {
  "tf.ResourceApplyAdagrad"(%v, %v, %lr, %g) {update_slots = false} : (tensor<!tf_type.resource>, tensor<!tf_type.resource>, !s, !t) -> ()
  %0 = "tf.VariableShape"(%v) : (tensor<!tf_type.resource>) -> tensor<?xi32>
  %1 = "tf.RngReadAndSkip"(%v, %algorithm, %delta) : (tensor<!tf_type.resource>, tensor<i32>, tensor<ui64>) -> tensor<3xi64>
  return %0, %1 : tensor<?xi32>, tensor<3xi64>
}

// CHECK-LABEL: func @v1_branch(
// CHECK: wraps "tf.AssignAddVariableOp"
func.func @v1_branch(%v: !v, %x: !t, %p: tensor<i1>) {
  // expected-remark @+1 {{has V1 control flow, so the resource ops of its function stay}}
  tf_executor.graph {
    %no, %yes, %c = tf_executor.Switch %x, %p : !t
    %done = tf_executor.island wraps "tf.AssignAddVariableOp"(%v, %yes) : (!v, !t) -> ()
    tf_executor.fetch %done : !tf_executor.control
  }
  return
}
