// Keeps a weight from being stored twice.
#include "ops/fold/tensor.h"
#include "pass/model_graph.h"
#include "steps.h"

int64_t tfcStoredBytesOf(MlirAttribute constant) {
  if (!constant.ptr || !mlirAttributeIsADenseElements(constant)) return 0;
  MlirType type = mlirAttributeGetType(constant);
  int64_t count = tfcElementCount(type), bytes = 0;
  if (count && mlirDenseElementsAttrIsSplat(constant)) count = 1;
  TfcTensor element;
  if (tfcDescribeTensor(tfcElementType(type), (TfcInts){0}, &element)) return count * element.width;
  if (!tfcHasElements(type, kTfcString)) return count;
  for (int64_t i = 0; i < count; ++i)
    bytes += (int64_t)mlirDenseElementsAttrGetStringValue(constant, i).length;
  return bytes;
}

TfcMap tfcCountUsesOfLargeWeights(TfcRun *run, MlirOperation module) {
  TfcMap uses = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsConstantOp)) {
    MlirAttribute value = tfcValueOfConstant(op);
    if (tfcStoredBytesOf(value) >= kTfcMaxCopiedWeightBytes)
      tfcMapAt(run->arena, &uses, value.ptr)->number += tfcUses(run, tfcResult(op, 0)).count;
  }
  return uses;
}

// Operands that are about to become constants count too.
static TfcMap findConstantValues(TfcRun *run, TfcOps ops) {
  TfcMap constants = {0};
  TFC_FOR_EACH (op, ops) {
    bool isConstant = tfcIsConstantOp(op) || (tfcHasTrait(op, kTfcOpPure) && tfcOperandCount(op));
    TFC_FOR_EACH_OPERAND (operand, op) isConstant &= tfcMapHas(&constants, operand.ptr);
    if (isConstant)
      TFC_FOR_EACH_RESULT (result, op) tfcSetAdd(run->arena, &constants, result.ptr);
  }
  return constants;
}

static bool givesLargeResult(MlirOperation op) {
  enum { kWidestElement = 16 };
  TFC_FOR_EACH_RESULT (result, op) {
    int64_t count = tfcElementCount(tfcTypeOf(result));
    if (count < 0 || count >= kTfcMaxCopiedWeightBytes / kWidestElement) return true;
  }
  return false;
}

void tfcShieldSharedWeights(TfcRun *run, MlirOperation module) {
  TfcMap uses = tfcCountUsesOfLargeWeights(run, module);
  if (!uses.entries.count) return;
  TfcOps ops = tfcCollectAll(run, module);
  TfcMap constants = findConstantValues(run, ops);
  TFC_FOR_EACH (op, ops) {
    if (!tfcMapHas(&constants, tfcResult(op, 0).ptr) || !givesLargeResult(op) || tfcIsInIsland(op))
      continue;
    TfcBuilder builder = tfcBefore(run, op);
    for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
      MlirValue weight = tfcOperand(op, i);
      const TfcMapEntry *entry = tfcMapFind(&uses, tfcConstantValue(weight).ptr);
      if (entry && entry->number > 1)
        tfcSetOperand(
            run, op, i,
            TFC_BUILD_VALUE(&builder, tfcTypeOf(weight), tf_Identity, TFC_VALUES(weight)));
    }
  }
}

void tfcCollectWeights(TfcRun *run, MlirOperation root, TfcMap *weights) {
  TFC_FOR_EACH (op, tfcCollect(run, root, tf_Const))
    if (tfcStoredBytesOf(tfcValueOfConstant(op)) > kTfcMaxRepeatedConstantBytes)
      tfcSetAdd(run->arena, weights, tfcValueOfConstant(op).ptr);
}

// What names a node may need it to be a Const, and a cluster takes only its own ops.
static bool hasToStay(MlirOperation constant) {
  if (tfcIsInCluster(constant) || tfcEnclosing(constant, tf_device_cluster).ptr) return true;
  if (!tfcIsIsland(tfcParent(constant))) return false;
  TFC_FOR_EACH_USE (use, tfcResult(tfcParent(constant), 0))
    if (tfcIsOp(tfcUser(use), tf__TfcName)) return true;
  return false;
}

static void outline(TfcRun *run, MlirOperation module, MlirAttribute weight, TfcOps constants) {
  MlirLocation location = mlirLocationUnknownGet(run->context);
  MlirOperation function =
      tfcCreateFunction(run, tfcText(TFC_OPTIMIZED_PREFIX "_weight"), location, (TfcTypes){0},
                        TFC_TYPES(mlirAttributeGetType(weight)));
  TfcBuilder inside = tfcAtEnd(run, tfcBody(function, 0), location);
  TFC_BUILD(&inside, func_return, TFC_VALUES(tfcBuildConst(&inside, weight)));
  tfcInsertSymbol(run, module, TFC_NO_OP, function);
  TFC_FOR_EACH (constant, constants) {
    TfcBuilder builder = tfcBefore(run, constant);
    MlirOperation call = tfcBuildPartitionedCall(&builder, false, tfcSymbolRef(run, function),
                                                 (TfcValues){0}, tfcResultTypes(run, constant));
    tfcReplaceOp(run, constant, tfcResults(run, call));
  }
}

void tfcStoreWeightsOnce(TfcRun *run, MlirOperation module, const TfcMap *weights) {
  TfcOps *holders = TFC_NEW(run->arena, TfcOps, weights->entries.count);
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH (op, tfcCollect(run, function, tf_Const)) {
      intptr_t index = tfcMapIndex(weights, tfcValueOfConstant(op).ptr);
      if (index >= 0 && !hasToStay(op)) TFC_PUSH(run->arena, holders[index], op);
    }
  for (intptr_t i = 0; i < weights->entries.count; ++i)
    if (holders[i].count > 1 && tfcEnclosing(holders[i].data[0], func_func).ptr !=
                                    tfcEnclosing(TFC_LAST(holders[i]), func_func).ptr)
      outline(run, module, (MlirAttribute){weights->entries.data[i].key}, holders[i]);
}
