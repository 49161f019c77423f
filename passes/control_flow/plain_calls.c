#include "plain_calls.h"

// Keeps the matching linear. Giving up early only costs a wrapper function.
enum { kMaxCastsSkipped = 32 };

static bool sameValues(TfcValues a, TfcValues b) {
  if (a.count != b.count) return false;
  for (intptr_t i = 0; i < a.count; ++i)
    if (a.data[i].ptr != b.data[i].ptr) return false;
  return true;
}

static bool compatible(TfcRun *run, TfcTypes a, TfcTypes b) {
  for (intptr_t i = 0; i < a.count; ++i)
    if (!tfcCastCompatible(run, a.data[i], b.data[i])) return false;
  return true;
}

static bool isPlainCast(MlirOperation op) {
  return tfcIsOp(op, tf_Cast) && !tfcBoolAttr(op, attr_Truncate);
}

static MlirValue beforeShapeCasts(MlirValue value) {
  for (int skipped = 0; skipped < kMaxCastsSkipped; ++skipped) {
    MlirOperation cast = tfcProducer(value, tf_Cast);
    if (!cast.ptr ||
        tfcElementType(tfcOperandType(cast, 0)).ptr != tfcElementType(tfcTypeOf(value)).ptr)
      break;
    value = tfcOperand(cast, 0);
  }
  return value;
}

static TfcValues argumentsOf(TfcRun *run, MlirOperation call) {
  TfcValues arguments = tfcOperands(run, call);
  for (intptr_t i = 0; i < arguments.count; ++i)
    arguments.data[i] = beforeShapeCasts(arguments.data[i]);
  return arguments;
}

// The call of a region that holds casts, that call, and a yield of its results.
static MlirOperation plainCall(TfcRun *run, MlirOperation op, intptr_t region) {
  MlirOperation yield = tfcTerminator(op, region), call = tfcPreviousOp(yield);
  TfcValues yielded = tfcOperands(run, yield);
  if (tfcIsOp(op, tf_WhileRegion) && region == 0) {
    if (yielded.count == 1 && tfcIsOp(call, tf_ToBool) &&
        yielded.data[0].ptr == tfcResult(call, 0).ptr) {
      yielded = tfcOperands(run, call);
      call = tfcPreviousOp(call);
    }
    // Whatever follows the predicate is the block's arguments.
    yielded.count = 1;
  }
  if (!tfcIsOp(call, func_call) || !sameValues(yielded, tfcResults(run, call))) return TFC_NO_OP;
  for (MlirOperation earlier = tfcPreviousOp(call); earlier.ptr; earlier = tfcPreviousOp(earlier))
    if (!isPlainCast(earlier)) return TFC_NO_OP;
  return call;
}

// Finds both calls. Skipping casts must not bring together types that no value can have.
static bool matchCalls(TfcRun *run, MlirOperation op, MlirOperation calls[2],
                       MlirAttribute callees[2]) {
  for (intptr_t i = 0; i < 2; ++i) {
    calls[i] = plainCall(run, op, i);
    if (!calls[i].ptr) return false;
    callees[i] = tfcAttr(calls[i], attr_callee);
  }
  return tfcOperandCount(calls[0]) == tfcOperandCount(calls[1]) &&
         compatible(run, tfcOperandTypes(run, calls[0]), tfcOperandTypes(run, calls[1]));
}

static bool bothAccept(TfcRun *run, const MlirOperation calls[2], TfcTypes types) {
  return compatible(run, types, tfcOperandTypes(run, calls[0])) &&
         compatible(run, types, tfcOperandTypes(run, calls[1]));
}

bool tfcMatchPlainIf(TfcRun *run, MlirOperation ifRegion, MlirAttribute callees[2],
                     TfcValues *inputs) {
  MlirOperation calls[2];
  if (!matchCalls(run, ifRegion, calls, callees)) return false;
  *inputs = argumentsOf(run, calls[0]);
  return sameValues(*inputs, argumentsOf(run, calls[1])) &&
         bothAccept(run, calls, tfcTypesOf(run, *inputs));
}

bool tfcMatchPlainWhile(TfcRun *run, MlirOperation whileRegion, MlirAttribute callees[2]) {
  MlirOperation calls[2];
  if (!matchCalls(run, whileRegion, calls, callees)) return false;
  for (intptr_t i = 0; i < 2; ++i)
    if (!sameValues(argumentsOf(run, calls[i]), tfcArguments(run, tfcBody(whileRegion, i))))
      return false;
  return bothAccept(run, calls, tfcOperandTypes(run, whileRegion)) &&
         bothAccept(run, calls, tfcResultTypes(run, calls[1]));
}

MlirAttribute tfcForwardedCallee(TfcRun *run, MlirBlock block) {
  MlirOperation call = tfcFirstOp(block), yield = tfcLastOp(block);
  bool forwards = tfcIsOp(call, func_call) && tfcNextOp(call).ptr == yield.ptr &&
                  sameValues(tfcOperands(run, call), tfcArguments(run, block)) &&
                  sameValues(tfcOperands(run, yield), tfcResults(run, call));
  return forwards ? tfcAttr(call, attr_callee) : TFC_NO_ATTR;
}
