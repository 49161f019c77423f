// Moves the islands that hold TPU clusters into functions of a nested module.
#include "analysis/call_graph.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "outlined.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool holdsCluster(MlirOperation island) {
  TFC_FOR_EACH_OP (op, tfcBody(island, 0))
    if (tfcIsOp(op, tf_TPUReplicateMetadata) ||
        (tfcTextIs(tfcStringAttr(op, mark_xla_compile_device_type), "TPU") &&
         !tfcHasAttr(op, mark_replication_info)))
      return true;
  return false;
}

static bool outline(TfcRun *run, MlirOperation island, MlirOperation inner, intptr_t number) {
  TfcValues captures = tfcCaptures(run, island);
  TfcValues crossing = tfcOperands(run, tfcTerminator(island, 0));
  TfcTypes results = tfcTypesOf(run, crossing);
  TFC_PUSH_ALL(run->arena, crossing, captures);
  TFC_FOR_EACH (value, crossing)
    if (!tfcIsTfValue(value))
      return tfcOpError(island,
                        "holds a TPU cluster, but takes or gives a value that is no tensor");
  MlirOperation function = tfcOutlineRegion(
      run, island, 0, tfcFormat(run->arena, TFC_OUTLINED_MODULE "_func%td", number), captures,
      results);
  tfcSetAttr(run, function, attr_sym_visibility, tfcMakeString(run, "nested"));
  tfcInsertSymbol(run, inner, TFC_NO_OP, function);
  MlirAttribute leaf = tfcSymbolRef(run, function);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(island, 0), tfcLocation(island));
  MlirOperation call = tfcBuildPartitionedCall(
      &builder, false, mlirSymbolRefAttrGet(run->context, tfcText(TFC_OUTLINED_MODULE), 1, &leaf),
      captures, results);
  TFC_BUILD(&builder, tf_executor_yield, tfcResults(run, call));
  return true;
}

// Copies each function that the inner module refers to. Returns original -> copy.
static TfcMap copyCallees(TfcRun *run, MlirOperation module, MlirOperation inner) {
  TfcMap copies = {0};
  for (MlirOperation function = tfcFirstOp(tfcBody(inner, 0)); function.ptr;
       function = tfcNextOp(function)) {
    TfcOps users = tfcCollectAll(run, function);
    TFC_PUSH(run->arena, users, function);
    TFC_FOR_EACH (user, users)
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, user)) {
        MlirOperation callee = tfcLookup(run, module, mlirSymbolRefAttrGetRootReference(reference));
        if (!tfcIsFunction(callee) || tfcMapHas(&copies, callee.ptr)) continue;
        MlirOperation copy = mlirOperationClone(callee);
        tfcInsertSymbol(run, inner, TFC_NO_OP, copy);
        tfcMapSet(run->arena, &copies, callee.ptr, copy.ptr);
      }
  }
  return copies;
}

// An original that is still needed stays. Its copy gets another name, since the bridge changes it.
static void dropOriginals(TfcRun *run, MlirOperation module, MlirOperation inner, TfcMap copies) {
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes) {
    bool isRoot = !tfcMapHas(&copies, node->function.ptr) || tfcIsEntryFunction(node->function) ||
                  tfcHasFixedSignature(node->function);
    TFC_FOR_EACH (edge, node->incoming) isRoot |= !edge.from;
    if (isRoot) TFC_PUSH(run->arena, roots, node);
  }
  TfcMap needed = {0}, renamed = {0};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL))
    tfcSetAdd(run->arena, &needed, node->function.ptr);
  TFC_FOR_EACH (entry, copies.entries) {
    MlirOperation original = {(void *)entry.key}, copy = {entry.value};
    if (tfcMapHas(&needed, original.ptr)) {
      MlirStringRef name = tfcSymbolName(original);
      while (tfcLookup(run, module, name).ptr || tfcLookup(run, inner, name).ptr)
        name = tfcTextConcat(run->arena, name, tfcText("_tpu"));
      tfcRenameSymbol(run, copy, name);
      tfcSetPrivate(run, copy);
    }
    tfcMapSet(run->arena, &renamed, tfcSymbolRef(run, original).ptr, tfcSymbolRef(run, copy).ptr);
  }
  TFC_FOR_EACH (entry, copies.entries)
    if (!tfcMapHas(&needed, entry.key)) tfcEraseSymbol(run, (MlirOperation){(void *)entry.key});
  TFC_FOR_EACH (op, tfcCollectAll(run, inner)) tfcRemapSymbolRefs(run, op, &renamed);
}

static bool outlineAll(TfcRun *run, MlirOperation module) {
  MlirOperation present = tfcLookup(run, module, tfcText(TFC_OUTLINED_MODULE));
  if (present.ptr) return tfcOpError(present, "unexpected already present outlined module.");
  TfcOps islands = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    TFC_FOR_EACH (island, tfcCollectPreOrder(run, function, tf_executor_island))
      if (!tfcBoolAttr(function, mark_skip_island_outlining) && holdsCluster(island) &&
          !(islands.count && tfcIsWithin(island, TFC_LAST(islands))) &&
          tfcModuleOf(island).ptr == module.ptr)
        TFC_PUSH(run->arena, islands, island);
    tfcRemoveAttr(run, function, mark_skip_island_outlining);
  }
  MlirOperation inner = mlirModuleGetOperation(mlirModuleCreateEmpty(tfcLocation(module)));
  // Not those that make a module a whole model, with rules of its own.
  TFC_FOR_EACH (attr, tfcAttrs(run, module))
    if (!tfcTextStartsWith(tfcText(attr.name), "tfc.") &&
        !tfcTextStartsWith(tfcText(attr.name), dialect_tf_saved_model "."))
      tfcSetAttr(run, inner, attr.name, attr.value);
  tfcSetAttr(run, inner, attr_sym_name, tfcMakeString(run, TFC_OUTLINED_MODULE));
  tfcRemoveAttr(run, inner, attr_sym_visibility);
  tfcInsertSymbol(run, module, TFC_NO_OP, inner);
  TfcOps holders = {0};
  TFC_FOR_EACH (island, islands) {
    if (!outline(run, island, inner, holders.count)) return false;
    TFC_PUSH(run->arena, holders, tfcEnclosing(island, func_func));
  }
  TfcMap copies = copyCallees(run, module, inner);
  TFC_FOR_EACH (holder, holders)
    if (tfcMapHas(&copies, holder.ptr))
      return tfcOpError(holder, "holds a TPU cluster, and is needed within one");
  dropOriginals(run, module, inner, copies);
  return true;
}

const TfcPassDef tfcTpuV1OutliningPass = {
    .name = "tf-executor-tpu-v1-island-outlining",
    .anchor = "builtin.module",
    .summary = "Move the islands of TPU clusters into a nested module",
    .description = "Each becomes a function of `@" TFC_OUTLINED_MODULE "`, which a "
                   "`tf.PartitionedCall` runs. The functions that they need move there too.",
    .differences = TFC_NAMES("A function that is also needed outside stays, and the nested module "
                             "gets a copy under another name."),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = outlineAll,
};
