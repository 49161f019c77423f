// Every dialect.
#include "table/dialect_def.h"

extern const TfcDialectDef tfcTfTypeDialect, tfcTfDialect, tfcExecutorDialect, tfcDeviceDialect,
    tfcSavedModelDialect, tfcLiteDialect, tfcStableHloDialect, tfcMhloDialect, tfcChloDialect,
    tfcVhloDialect, tfcQuantForkDialect, tfcTfrtDialect, tfcFallbackDialect,
    tfcFallbackAsyncDialect, tfcCoreRtDialect, tfcGpuRtDialect, tfcMlrtDialect, tfcTfMlrtDialect,
    tfcTfMlrtTpuDialect;

const TfcDialectDef *const tfcDialects[] = {
    &tfcTfTypeDialect,     &tfcTfDialect,
    &tfcExecutorDialect,   &tfcDeviceDialect,
    &tfcSavedModelDialect, &tfcLiteDialect,
    &tfcQuantForkDialect,  &tfcStableHloDialect,
    &tfcMhloDialect,       &tfcChloDialect,
    &tfcVhloDialect,       &tfcTfrtDialect,
    &tfcFallbackDialect,   &tfcFallbackAsyncDialect,
    &tfcCoreRtDialect,     &tfcGpuRtDialect,
    &tfcMlrtDialect,       &tfcTfMlrtDialect,
    &tfcTfMlrtTpuDialect,  NULL,
};

const char *const tfcDialectDifferences[] = {
    "`cse` and `canonicalize` never merge or drop an op that names a function, such as "
    "`tf.PartitionedCall`, "
    "`tf.BatchFunction` or `tf.XlaLaunchV2`: its callee may have effects. TensorFlow takes these "
    "ops to be pure.",
    "`cse`, `canonicalize` and `inline` keep what an executor island waits for, and whether it is "
    "dead. TensorFlow drops both with the island's last use of a value.",
    "Ops with an operand of reference type, and placeholders, are neither merged nor dropped.",
    "A fold keeps the sign of a zero: `x + 0.0` stays, and `x + -0.0` is `x`.",
    "Folds compute floats in double, round once and keep denormals, where TensorFlow runs its CPU "
    "kernels. An op stays if its kernel has no one answer, as for the `Maximum` of 0.0 and -0.0.",
    "The limit on a folded result goes by the shape that it will have. TensorFlow counts a dynamic "
    "type as empty.",
    "`tf.Size` is not folded to a number that its type cannot hold, nor a `tf.Range` whose `delta` "
    "is "
    "0 or points away from `limit`. TensorFlow wraps, crashes and counts upwards.",
    "`canonicalize` turns a negated order into the opposite one only for integers, because of NaN.",
    "It multiplies by the reciprocal of a constant divisor only where that is exact, and leaves a "
    "`tf.TruncateDiv` by a root alone.",
    "It makes no `tf.SquaredDifference` of complex numbers, and no `tf.MatMul` of a complex "
    "adjoint. "
    "Both would change what is conjugated.",
    "Its rules for `tf.Maximum`, `tf.Minimum`, `tf.DivNoNan`, `tf.MulNoNan` and `tf.Bitcast` keep "
    "the "
    "shape of the result, and a `tf.Tile` stays if the kernel could not broadcast instead.",
    "It does not take `tf.ToBool` of a tensor that may be empty for true.",
    "It moves `tf.Sub` and `tf.RealDiv` over a concatenation with plain columns only if the "
    "scalars "
    "are on the right.",
    "It converts a `tf.HashTable` once for all its users. TensorFlow gives each a table of its "
    "own.",
    "`inline` keeps a call that asks for XLA, as `jit_compile` does, and ends with an error at the "
    "limit on copied ops.",
    "Handles of one name are taken for one variable unless their devices certainly differ.",
    "A property that an op does not have, such as a later release's, is kept and printed again.",
    "A `tf_executor.ControlTrigger` without operands or attributes prints `{}`, so that it reads "
    "back.",
    "The results of `tf_device.launch` and `tf_device.cluster` must match what their region "
    "returns.",
    "`tf_executor.Exit`, `tf_executor._SwitchN` and `tf_device.replicate` print in generic form "
    "where their "
    "custom form would not read back.",
    "A `tf_executor.Merge` with one operand and one type is an error, not a crash.",
    "A resource is not broadcast compatible with a variant, and the f8 reference types have value "
    "types.",
    "A constant condition of `tf.If` counts as it does in the kernel: one that is no scalar is "
    "true "
    "unless it is empty.",
    "The call that replaces a stateful `tf.Case` on a constant is stateful too.",
    "`loop-invariant-code-motion` leaves an op in a loop if it can fail on a value, as an integer "
    "division can, since the loop may not run.",
    "Every op of TFRT and MLRT reads back as it was printed. `tfrt.case` and `tfrt.while` are "
    "checked "
    "against their functions, and `canonicalize` drops no operand of `tfrt.merge.chains`.",
    "The twelve ops that TensorFlow models only since 2.20 are unknown ops here: kept as written, "
    "and taken to have effects.",
    NULL};
