// A function as a frozen graph, whose callers feed placeholders and fetch nodes by name.
#include "dialect/tf/tensor_types.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"
#include "model/exportable.h"

// The tensors that `tf.entry_function` lists on one side, or else numbered names.
static TfcTexts tensorNames(TfcRun *run, MlirOperation function, const char *side,
                            const char *prefix, intptr_t count) {
  MlirStringRef list = tfcAsString(tfcEntry(tfcAttr(function, mark_tf_entry_function), side));
  TfcTexts names = tfcTextParts(run->arena, list, ',');
  if (names.count != count) names = TFC_SIZED(run->arena, TfcTexts, count);
  for (intptr_t i = 0; i < count; ++i) {
    if (tfcTextEndsWith(names.data[i], ":0")) names.data[i].length -= 2;
    if (!names.data[i].length) names.data[i] = tfcFormat(run->arena, "%s_%td", prefix, i);
  }
  return names;
}

typedef struct {
  TfcRun *run;
  MlirOperation function, graph;
  TfcTextMap taken;
  TfcTextMap named; // By tensor name, the value that has it.
} Freezing;

static MlirStringRef claimName(Freezing *freezing, MlirStringRef wanted) {
  TfcArena *arena = freezing->run->arena;
  MlirStringRef name =
      tfcTextSetAddUnique(arena, &freezing->taken, tfcLegalNodeName(arena, wanted, true), "_");
  if (!tfcTextEqual(name, wanted))
    tfcWarning(freezing->function, "the node for '%.*s' is called '%.*s'", TFC_FMT(wanted),
               TFC_FMT(name));
  return name;
}

static void addPlaceholders(Freezing *freezing) {
  TfcRun *run = freezing->run;
  MlirBlock entry = tfcBody(freezing->function, 0);
  TfcCodec *codec = TFC_NEW(run->arena, TfcCodec, 1);
  codec->run = run;
  TfcTexts names = tensorNames(run, freezing->function, "inputs", "input", tfcArgumentCount(entry));
  TfcBuilder builder =
      tfcAtStart(run, tfcBody(freezing->graph, 0), tfcLocation(freezing->function));
  for (intptr_t i = 0; i < names.count; ++i) {
    MlirType type = tfcTypeOf(tfcArgument(entry, i));
    MlirOperation op = TFC_BUILD(
        &builder, tf_Placeholder, .results = TFC_TYPES(type),
        .attrs = TFC_ATTRS({attr_shape, tfcImportAttr(codec, tfcShapeValue(codec, type))},
                           {mark_device, tfcParameterAttr(freezing->function, i, mark_tf_device)}));
    MlirValue value = tfcResult(tfcWrapInIsland(&builder, op, (TfcValues){0}), 0);
    value = tfcResult(tfcBuildPin(&builder, claimName(freezing, names.data[i]), TFC_VALUES(value),
                                  TFC_NO_VALUE, true),
                      0);
    tfcReplaceUses(run, tfcArgument(entry, i), value);
    tfcTextMapAt(run->arena, &freezing->named, names.data[i])->value = (void *)value.ptr;
  }
  for (intptr_t i = names.count - 1; i >= 0; --i) mlirBlockEraseArgument(entry, (unsigned)i);
}

// The node of this name that gives the values, if there is one, and else a new one.
static void addOutputNode(Freezing *freezing, MlirStringRef name, TfcValues values,
                          TfcValues controls) {
  TfcRun *run = freezing->run;
  TfcBuilder builder = tfcBefore(run, tfcTerminator(freezing->graph, 0));
  MlirOperation holder = values.count ? tfcDefiningOp(*values.data) : TFC_NO_OP;
  bool isThere = !controls.count && tfcIsIsland(holder) &&
                 tfcTextEqual(tfcOriginOf(run, tfcLocation(tfcWrappedOp(holder))).node, name);
  if (!isThere) {
    TfcOpKind kind = !values.count ? tf_NoOp : values.count == 1 ? tf_Identity : tf_IdentityN;
    TfcTypes types = {0};
    TFC_FOR_EACH (value, values) TFC_PUSH(run->arena, types, tfcDereference(tfcTypeOf(value)));
    holder = tfcWrapInIsland(&builder, TFC_BUILD(&builder, kind, values, types), controls);
    values = TFC_SLICE(tfcResults(run, holder), 0, values.count);
  }
  tfcBuildPin(&builder, claimName(freezing, name), values, tfcControlOf(holder), false);
}

// Results that are listed as `node:0`, `node:1` and so on are those of one node. Returns their
// values, or none unless they are numbered without a gap.
static TfcValues resultsOfNode(const Freezing *freezing, MlirStringRef node) {
  TfcArena *arena = freezing->run->arena;
  TfcValues values = {0};
  for (const void *value = tfcTextMapGet(&freezing->named, node); value;
       value = tfcTextMapGet(&freezing->named,
                             tfcFormat(arena, "%.*s:%td", TFC_FMT(node), values.count)))
    TFC_PUSH(arena, values, (MlirValue){value});
  return values;
}

static void addOutputs(Freezing *freezing) {
  TfcRun *run = freezing->run;
  TfcValues values = tfcOperands(run, tfcTerminator(freezing->graph, 0));
  TfcValues controls = TFC_SLICE(values, tfcResultCount(freezing->graph), values.count);
  TfcTexts names = tensorNames(run, freezing->function, "outputs", "output",
                               tfcReturnTypes(run, freezing->function).count);
  TfcTextMap inputs = freezing->named, covered = {0};
  freezing->named = (TfcTextMap){0};
  for (intptr_t i = names.count - 1; i >= 0; --i)
    tfcTextMapAt(run->arena, &freezing->named, names.data[i])->value =
        (void *)tfcReturnedValue(freezing->function, i).ptr;
  for (intptr_t i = 0; i < names.count; ++i) {
    MlirStringRef name = names.data[i], index = name, node = tfcTextSplit(&index, ':');
    MlirValue value = tfcReturnedValue(freezing->function, i);
    if (tfcTextMapGet(&inputs, name) == value.ptr && !controls.count) continue;
    TfcTextEntry *group = tfcTextMapFind(&covered, node);
    if (!group) {
      TfcValues results = resultsOfNode(freezing, node);
      if (results.count) addOutputNode(freezing, node, results, controls);
      group = tfcTextMapAt(run->arena, &covered, node);
      group->number = results.count;
    }
    int64_t position = 0;
    if ((index.length && !tfcTextToCount(index, &position)) || position >= group->number ||
        tfcTextMapGet(&freezing->named, name) != value.ptr)
      addOutputNode(freezing, name, TFC_VALUES(value), controls);
  }
  if (!names.count && controls.count)
    addOutputNode(freezing, tfcText("output_0"), (TfcValues){0}, controls);
}

bool tfcMakeFrozenGraph(TfcRun *run, MlirOperation function) {
  if (!tfcCheckTfTensors(run, function, tfcParameterTypes(run, function), "a GraphDef") ||
      !tfcCheckTfTensors(run, function, tfcReturnTypes(run, function), "a GraphDef"))
    return false;
  Freezing freezing = {run, function, tfcSoleGraph(function)};
  addPlaceholders(&freezing);
  addOutputs(&freezing);
  tfcSetOperands(run, tfcTerminator(function, 0), (TfcValues){0});
  tfcRemoveAttr(run, function, attr_arg_attrs);
  tfcRemoveAttr(run, function, attr_res_attrs);
  tfcSyncSignature(run, function);
  return true;
}
