// What MLIR's inliner may do with our dialects.
#pragma once
#include <mlir-c/IR.h>

#ifdef __cplusplus
extern "C" {
#endif

bool tfcMayInlineCall(MlirOperation call, MlirOperation callee);
// `source` is the callee, or an op with regions in it.
bool tfcMayInlineInto(MlirOperation owner, MlirOperation source, bool oneBlock);
bool tfcMayInlineOp(MlirOperation op, bool copied);
// Whether a tf.Cast can join a call and a callee that disagree on a type.
bool tfcMayCastForInlining(MlirType from, MlirType to);
// The device that a call hands down to the ops that take its place, or null.
MlirAttribute tfcDeviceForCallee(MlirOperation call);
void tfcPlaceInlinedOp(MlirOperation inlined, MlirAttribute device);

#ifdef __cplusplus
}
#endif
