#include "rewrite/successor.h"

#include "ir/effects.h"
#include "ops/verify/structure.h"

#include <stdlib.h>

static const char *defaultText(const TfcOpDef *def, const char *name) {
  for (const TfcAttrDefault *entry = def->defaults; entry && entry->attr; ++entry)
    if (!strcmp(entry->attr, name)) return entry->value;
  return "";
}

// Null for an attribute that has none.
static MlirAttribute defaultValue(TfcRun *run, const TfcOpDef *def, const TfcAttrDef *attr) {
  if (attr->required || !attr->rule) return TFC_NO_ATTR;
  const char *text = defaultText(def, attr->name);
  if (attr->rule->isArray) {
    TfcInts ints = {0};
    TFC_FOR_EACH (part, tfcTextParts(run->arena, tfcText(text), ','))
      TFC_PUSH(run->arena, ints, strtoll(part.data, NULL, 10));
    return tfcMakeI64Array(run, ints);
  }
  switch (attr->rule->kind) {
  case kTfcAttrBool: return tfcMakeBool(run, *text);
  case kTfcAttrI64: return tfcMakeI64(run, strtoll(text, NULL, 10));
  case kTfcAttrString: return tfcMakeString(run, text);
  default: return TFC_NO_ATTR;
  }
}

TfcValues tfcEmitFor(TfcRewriter *rewriter, MlirOperation old, TfcOpSpec spec) {
  TfcRun *run = rewriter->run;
  const TfcOpDef *def = tfcRowOf(spec.kind);
  TfcAttrs attrs = tfcCarriedAttrs(run, old);
  // TensorFlow refuses a node whose recorded shapes do not fit its results.
  if (spec.results.count) TFC_PUSH(run->arena, attrs, (TfcAttr){mark_output_shapes});
  else spec.results = tfcResultTypes(run, old);
  for (intptr_t i = 0; i < def->attrs.count; ++i) {
    const TfcAttrDef *attr = &def->attrs.data[i];
    MlirAttribute own =
        tfcDeclaresAttr(tfcOpDef(old), attr->name) ? tfcAttr(old, attr->name) : TFC_NO_ATTR;
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){attr->name, own.ptr ? own : defaultValue(run, def, attr)});
  }
  spec.attrs = tfcWithAttrs(run, attrs, spec.attrs);
  return tfcEmitVerified(rewriter, spec);
}

typedef struct {
  TfcRun *run;
  MlirOperation op;
} Check;

static void verifyLocally(void *data) {
  const Check *check = data;
  const TfcOpDef *def = tfcOpDef(check->op);
  if (tfcVerifyStructure(def, check->op) && def->hooks.verify)
    def->hooks.verify(check->run, check->op);
}

TfcValues tfcEmitVerified(TfcRewriter *rewriter, TfcOpSpec spec) {
  intptr_t first = rewriter->emitted.count;
  TfcValues values = tfcEmitOp(rewriter, spec);
  for (intptr_t i = first; i < rewriter->emitted.count; ++i) {
    Check check = {rewriter->run, rewriter->emitted.data[i]};
    if (!tfcIsConstantOp(check.op) && tfcCatchError(rewriter->run, verifyLocally, &check).data)
      return (TfcValues){0};
  }
  return values;
}

MlirOperation tfcMatch(MlirValue value, TfcOpKind kind) {
  MlirOperation op = tfcProducer(value, kind);
  return op.ptr && !tfcReadsReference(op) ? op : TFC_NO_OP;
}

static MlirAttribute placementOf(TfcRun *run, MlirOperation op) {
  return tfcMakeDictionary(run, tfcInPlaceOf(run, op).inherited);
}

bool tfcMayFuse(TfcRun *run, MlirOperation a, MlirOperation b) {
  return a.ptr && b.ptr && mlirOperationGetBlock(a).ptr == mlirOperationGetBlock(b).ptr &&
         placementOf(run, a).ptr == placementOf(run, b).ptr;
}

MlirLocation tfcFusedLocation(TfcRun *run, TfcOps ops) {
  MlirLocation *locations = TFC_NEW(run->arena, MlirLocation, ops.count);
  for (intptr_t i = 0; i < ops.count; ++i) locations[i] = tfcLocation(ops.data[i]);
  return mlirLocationFusedGet(run->context, ops.count, locations, TFC_NO_ATTR);
}

bool tfcMatchTensor(TfcRun *run, MlirValue value, TfcTensor *tensor) {
  MlirAttribute constant = tfcConstantValue(value);
  MlirType type = constant.ptr ? mlirAttributeGetType(constant) : TFC_NO_TYPE;
  return tfcIsRanked(type) &&
         tfcDescribeTensor(tfcElementType(type), tfcShape(run, type), tensor) &&
         tfcLoadTensor(run, constant, tensor);
}

bool tfcReplaceWithUsers(TfcRewriter *rewriter, MlirOperation op, MlirValue source,
                         TfcEmitUser *emitUser) {
  TfcRun *run = rewriter->run;
  TfcOps users = {0};
  TFC_FOR_EACH_USE (use, tfcResult(op, 0)) {
    if (tfcUseIndex(use)) return false;
    TFC_PUSH(run->arena, users, tfcUser(use));
  }
  if (!source.ptr || !users.count) return false;
  TfcValues *results = TFC_NEW(run->arena, TfcValues, users.count);
  for (intptr_t i = 0; i < users.count; ++i) {
    rewriter->builder = tfcBefore(run, users.data[i]);
    if (!emitUser(rewriter, users.data[i], source, &results[i])) return false;
  }
  for (intptr_t i = 0; i < users.count; ++i) tfcReplaceOpCasting(run, users.data[i], results[i]);
  tfcErase(run, op);
  return true;
}
