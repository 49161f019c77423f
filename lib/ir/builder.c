#include "ir/builder.h"

#include "ir/attr.h"
#include "ir/compatibility.h"
#include "ir/op.h"
#include "ir/rewrite.h"
#include "ir/type.h"

TfcBuilder tfcBefore(TfcRun *run, MlirOperation op) {
  return (TfcBuilder){run, mlirOperationGetBlock(op), op, tfcLocation(op)};
}

TfcBuilder tfcAfter(TfcRun *run, MlirOperation op) {
  return (TfcBuilder){run, mlirOperationGetBlock(op), tfcNextOp(op), tfcLocation(op)};
}

TfcBuilder tfcAtStart(TfcRun *run, MlirBlock block, MlirLocation location) {
  return (TfcBuilder){run, block, tfcFirstOp(block), location};
}

TfcBuilder tfcAtEnd(TfcRun *run, MlirBlock block, MlirLocation location) {
  return (TfcBuilder){run, block, TFC_NO_OP, location};
}

TfcBuilder tfcInPlaceOf(TfcRun *run, MlirOperation op) {
  const char *const *marks =
      TFC_NAMES(mark_replication_info, mark_tpu_replicate, mark_xla_compile_device_type,
                mark_xla_outside_compilation, mark_embedding_pipelining);
  TfcBuilder builder = tfcBefore(run, op);
  TFC_FOR_EACH (attr, tfcAsDictionary(run, tfcShimDiscardableAttrs(op)))
    if (attr.name[0] == '_' ? tfcTextIsAny(tfcText(attr.name), marks)
                            : !strcmp(attr.name, mark_device) && tfcAsString(attr.value).length)
      TFC_PUSH(run->arena, builder.inherited, attr);
  return builder;
}

MlirOperation tfcInsert(TfcBuilder *builder, MlirOperation op) {
  MlirRewriterBase rewriter = builder->run->rewriter;
  if (!rewriter.ptr) {
    mlirBlockInsertOwnedOperationBefore(builder->block, builder->before, op);
    return op;
  }
  if (builder->before.ptr) mlirRewriterBaseSetInsertionPointBefore(rewriter, builder->before);
  else mlirRewriterBaseSetInsertionPointToEnd(rewriter, builder->block);
  return mlirRewriterBaseInsert(rewriter, op);
}

MlirOperation tfcBuild(TfcBuilder *builder, TfcOpSpec spec) {
  TfcAttrs attrs = builder->inherited.count
                       ? tfcWithAttrs(builder->run, builder->inherited, spec.attrs)
                       : spec.attrs;
  return tfcInsert(builder,
                   tfcShimCreateOp(tfcText(spec.name ? spec.name : tfcNameOf(spec.kind)),
                                   tfcIsRowId, builder->location, spec.operands.count,
                                   spec.operands.data, spec.results.count, spec.results.data,
                                   attrs.count, attrs.data, spec.regions));
}

MlirValue tfcMapped(const TfcMap *mapping, MlirValue value) {
  const void *found = tfcMapGet(mapping, value.ptr);
  return found ? (MlirValue){found} : value;
}

static MlirOperation mappedCopy(MlirOperation op, TfcMap *mapping) {
  MlirValue operands[8] = {0};
  intptr_t count = tfcOperandCount(op);
  if (count <= TFC_COUNT_OF(operands) && !tfcRegionCount(op)) {
    // Most ops can be made with their new operands at once.
    for (intptr_t i = 0; i < count; ++i) operands[i] = tfcMapped(mapping, tfcOperand(op, i));
    return tfcShimCloneWithOperands(op, operands);
  }
  MlirOperation copy = mlirOperationClone(op);
  TfcRun detached = {0}; // A rewriter hears of the copy when it is inserted.
  tfcRemapOperands(&detached, copy, mapping);
  tfcRemapInside(&detached, copy, mapping);
  return copy;
}

MlirOperation tfcClone(TfcBuilder *builder, MlirOperation op, TfcMap *mapping) {
  if (!mapping) return tfcInsert(builder, mlirOperationClone(op));
  MlirOperation copy = mappedCopy(op, mapping);
  for (intptr_t i = 0, count = tfcResultCount(op); i < count; ++i)
    tfcMapSet(builder->run->arena, mapping, tfcResult(op, i).ptr, tfcResult(copy, i).ptr);
  return tfcInsert(builder, copy);
}

MlirBlock tfcAddBlock(MlirOperation op, intptr_t region, TfcTypes arguments) {
  MlirBlock block = mlirBlockCreate(0, NULL, NULL);
  TFC_FOR_EACH (type, arguments) mlirBlockAddArgument(block, type, tfcLocation(op));
  mlirRegionAppendOwnedBlock(mlirOperationGetRegion(op, region), block);
  return block;
}

static MlirValue buildConstant(TfcBuilder *builder, TfcOpKind kind, MlirAttribute value) {
  return TFC_BUILD_VALUE(builder, mlirAttributeGetType(value), kind,
                         .attrs = TFC_ATTRS({attr_value, value}));
}

MlirValue tfcBuildConst(TfcBuilder *builder, MlirAttribute value) {
  return buildConstant(builder, tf_Const, value);
}

static MlirBlock constantScope(MlirBlock block) {
  for (;;) {
    MlirOperation owner = mlirBlockGetParentOperation(block);
    if (!tfcParent(owner).ptr || tfcShimIsIsolated(owner) || tfcIsOp(owner, tf_executor_island))
      return mlirRegionGetFirstBlock(mlirBlockGetParentRegion(block));
    block = mlirOperationGetBlock(owner);
  }
}

MlirValue tfcSharedConstantOp(TfcBuilder *builder, TfcOpKind kind, MlirAttribute value) {
  TfcRun *run = builder->run;
  if (run->rewriter.ptr) {
    // The driver hoists and merges constants itself, and may erase one at any time.
    TfcBuilder here = {run, builder->block, builder->before, builder->location};
    return buildConstant(&here, kind, value);
  }
  MlirBlock scope = constantScope(builder->block);
  // Attributes are aligned, so this key is no other's.
  const char *key = (const char *)value.ptr + (kind == tf_Const) + 2 * (kind == arith_constant) +
                    4 * (kind == stablehlo_constant);
  TfcMapEntry *entry = tfcMapAtPair(run->arena, &run->constants, scope.ptr, key);
  if (!entry->value) {
    TfcBuilder top = tfcAtStart(run, scope, builder->location);
    entry->value = (void *)buildConstant(&top, kind, value).ptr;
  }
  return (MlirValue){entry->value};
}

static bool isCastable(MlirType type) {
  return tfcIsTensor(type) &&
         tfcHasElements(type, tfcRowOf(tf_Cast)->operands.data[0].rule->elements | kTfcReference);
}

MlirValue tfcCastTo(TfcBuilder *builder, MlirValue value, MlirType type) {
  MlirType own = tfcTypeOf(value);
  if (own.ptr == type.ptr) return value;
  if (!isCastable(own) || !isCastable(type))
    return TFC_BUILD_VALUE(builder, type, kTfcUnknownOp, TFC_VALUES(value),
                           .name = "builtin.unrealized_conversion_cast");
  if (!tfcShapesCompatible(own, type))
    value = tfcCastTo(builder, value, tfcUnrankedType(tfcElementType(own)));
  return TFC_BUILD_VALUE(builder, type, tf_Cast, TFC_VALUES(value),
                         .attrs = TFC_ATTRS({attr_Truncate, tfcMakeBool(builder->run, false)}));
}

MlirOperation tfcBuildPartitionedCall(TfcBuilder *builder, bool stateful, MlirAttribute callee,
                                      TfcValues operands, TfcTypes results) {
  MlirAttribute empty = tfcMakeString(builder->run, "");
  return TFC_BUILD(builder, stateful ? tf_StatefulPartitionedCall : tf_PartitionedCall, operands,
                   results,
                   TFC_ATTRS({attr_config, empty}, {attr_config_proto, empty},
                             {attr_executor_type, empty}, {attr_f, callee}));
}
