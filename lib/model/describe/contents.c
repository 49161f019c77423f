// What a graph holds: variables, ops, devices, batch queues, and what a CPU cannot run.
#include "analysis/cpu_support.h"
#include "dialect/tf_executor/model_form.h"
#include "model/describe/description.h"
#include "model/nodes.h"
#include "support/text_map.h"

typedef struct {
  TfcRun *run;
  TfcTextMap kinds, devices, variableNames;
  TfcAttrValues variables, queues;
  int64_t opCount, functionCount, variableBytes, constantBytes;
} Contents;

// Negative if the type does not tell.
static int64_t bytesOf(MlirType type) {
  const TfcTypeDef *def = tfcTypeDefOf(tfcElementKind(type));
  int64_t count = tfcElementCount(type), bytes;
  if (!def || !def->size || count < 0 || tfcHasElements(type, kTfcString)) return -1;
  return __builtin_mul_overflow(count, def->size, &bytes) ? -1 : bytes;
}

static void addBytes(int64_t *total, int64_t bytes) {
  if (bytes > 0 && __builtin_add_overflow(*total, bytes, total)) *total = INT64_MAX;
}

// The type of the value, if the op is a variable.
static MlirType variableType(TfcRun *run, MlirOperation op) {
  MlirType result = tfcResultType(op, 0);
  if (tfcIsOp(op, tf_saved_model_global_tensor)) return tfcAsType(tfcAttr(op, attr_type));
  if (TFC_IS_ANY_OP(op, tf_Variable, tf_VariableV2) && result.ptr && tfcHasAttr(op, attr_shape))
    return tfcAsShapedType(run, tfcAttr(op, attr_shape), tfcElementType(tfcDereference(result)));
  TfcTypes held = tfcIsOp(op, tf_VarHandleOp) ? tfcSubtypes(run, result) : (TfcTypes){0};
  return held.count ? held.data[0] : TFC_NO_TYPE;
}

static void addVariable(Contents *contents, MlirOperation op, MlirType type) {
  TfcRun *run = contents->run;
  MlirStringRef name = tfcStringAttr(op, attr_shared_name);
  if (!name.length) name = tfcSymbolName(op);
  if (!name.length) name = tfcNodeName(run, tfcLocation(op));
  MlirStringRef key =
      tfcFormat(run->arena, "%.*s:%.*s", TFC_FMT(tfcStringAttr(op, attr_container)), TFC_FMT(name));
  if (!tfcTextSetAdd(run->arena, &contents->variableNames, key)) return;
  int64_t bytes = bytesOf(type);
  addBytes(&contents->variableBytes, bytes);
  MlirAttribute size = bytes < 0 ? mlirUnitAttrGet(run->context) : tfcMakeI64(run, bytes);
  TFC_PUSH(run->arena, contents->variables,
           tfcDescribeValue(run, name, type, TFC_ATTRS({"bytes", size})));
}

static MlirAttribute describeNode(TfcRun *run, MlirOperation op, TfcAttrs more) {
  MlirOperation function = tfcEnclosing(op, func_func);
  TfcAttrs place = TFC_ATTRS({"node", tfcMakeText(run, tfcNodeName(run, tfcLocation(op)))},
                             {"function", !function.ptr || tfcIsModelGraph(function)
                                              ? mlirUnitAttrGet(run->context)
                                              : tfcMakeText(run, tfcSymbolName(function))});
  return tfcMakeDictionary(run, tfcWithAttrs(run, place, more));
}

static MlirAttribute settingOf(TfcRun *run, MlirOperation op, const TfcAttrDef *def) {
  if (def->rule->isArray) return tfcMakeI64Array(run, tfcIntsAttr(run, op, def->name));
  if (def->rule->kind == kTfcAttrBool) return tfcMakeBool(run, tfcBoolAttr(op, def->name));
  if (def->rule->kind == kTfcAttrI64) return tfcMakeI64(run, tfcIntAttr(op, def->name));
  return tfcMakeText(run, tfcStringAttr(op, def->name));
}

static MlirAttribute describeQueue(TfcRun *run, MlirOperation op) {
  TfcAttrs settings = {0};
  TfcAttrDefs defs = tfcRowOf(tf_BatchFunction)->attrs;
  for (const TfcAttrDef *def = defs.data; def < defs.data + defs.count; ++def)
    if (def->rule && strcmp(def->name, attr_f) != 0)
      TFC_PUSH(run->arena, settings, (TfcAttr){def->name, settingOf(run, op, def)});
  TFC_PUSH(run->arena, settings,
           (TfcAttr){"batched_function", tfcMakeText(run, tfcReferencedName(tfcAttr(op, attr_f)))});
  return describeNode(run, op, settings);
}

static void addOp(MlirOperation op, void *data) {
  Contents *contents = data;
  TfcRun *run = contents->run;
  contents->functionCount += tfcIsFunction(op) && !tfcIsModelGraph(op);
  MlirType variable = variableType(run, op);
  if (variable.ptr) addVariable(contents, op, variable);
  MlirStringRef kind = tfcNodeKind(op), device = tfcStringAttr(op, mark_device);
  if (!kind.length) return;
  ++contents->opCount;
  ++tfcTextMapAt(run->arena, &contents->kinds, kind)->number;
  if (device.length) ++tfcTextMapAt(run->arena, &contents->devices, device)->number;
  if (tfcIsConstantOp(op)) addBytes(&contents->constantBytes, bytesOf(tfcResultType(op, 0)));
  if (tfcIsOp(op, tf_BatchFunction)) TFC_PUSH(run->arena, contents->queues, describeQueue(run, op));
}

static MlirAttribute describeCounts(TfcRun *run, const TfcTextMap *counts) {
  TfcAttrs entries = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(counts); ++i) {
    const TfcTextEntry *entry = tfcTextMapEntry(counts, i);
    TFC_PUSH(run->arena, entries,
             (TfcAttr){.value = tfcMakeI64(run, entry->number),
                       .id = mlirIdentifierGet(run->context, entry->key)});
  }
  return tfcMakeDictionary(run, entries);
}

static MlirAttribute describeNonCpuOps(TfcRun *run, MlirOperation module) {
  TfcAttrValues nodes = {0};
  TFC_FOR_EACH (found, tfcFindNonCpuOps(run, module))
    TFC_PUSH(run->arena, nodes,
             describeNode(run, found.op,
                          TFC_ATTRS({"op", tfcMakeText(run, tfcNodeKind(found.op))},
                                    {"reason", tfcMakeString(run, found.reason)})));
  return tfcMakeArray(run, nodes);
}

MlirAttribute tfcDescribeGraph(TfcRun *run, MlirOperation module, MlirAttribute signatures) {
  Contents contents = {run};
  tfcVisit(module, addOp, &contents);
  TfcAttrValues tags = tfcAsArray(run, tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "tags"));
  return tfcMakeDictionary(run,
                           TFC_ATTRS({"tags", tfcMakeArray(run, tags)}, {"signatures", signatures},
                                     {"variables", tfcMakeArray(run, contents.variables)},
                                     {"variable_bytes", tfcMakeI64(run, contents.variableBytes)},
                                     {"constant_bytes", tfcMakeI64(run, contents.constantBytes)},
                                     {"function_count", tfcMakeI64(run, contents.functionCount)},
                                     {"op_count", tfcMakeI64(run, contents.opCount)},
                                     {"ops", describeCounts(run, &contents.kinds)},
                                     {"devices", describeCounts(run, &contents.devices)},
                                     {"batch_queues", tfcMakeArray(run, contents.queues)},
                                     {"no_cpu_kernel", describeNonCpuOps(run, module)},
                                     {"jobs", tfcDescribeJobs(run, module)}));
}
