// An op as a NodeDef.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/exporter.h"
#include "format/proto/binary.h"

bool tfcAddExportedAttr(TfcExporter *exporter, MlirOperation op, MlirStringRef name,
                        MlirAttribute attr, TfcAttrEntries *entries) {
  Tfc__AttrValue *value = tfcExportAttr(&exporter->codec, attr);
  if (!value)
    return tfcError(op, "Unhandled attribute kind for attribute '%.*s': %s", TFC_FMT(name),
                    exporter->codec.problem);
  tfcAddEntry(exporter->codec.run->arena, entries, name, value);
  return true;
}

void *tfcCarriedMessage(TfcRun *run, MlirOperation op, MlirAttribute attr,
                        const ProtobufCMessageDescriptor *kind) {
  void *message = tfcAttrAsMessage(run, attr, kind);
  if (!message)
    tfcOpError(op, "carries a serialized %s that is damaged: import the model again",
               kind->short_name);
  return message;
}

// What the op has only for MLIR's sake, or what the NodeDef has a field for.
static bool isOwnAttr(const TfcExporter *exporter, const TfcExportedNode *node,
                      MlirStringRef name) {
  if (tfcTextStartsWith(name, "tfc.") || tfcIsOp(node->op, tf__TfcName) ||
      tfcTextIsAny(name, TFC_NAMES("device", attr_operandSegmentSizes, attr_resultSegmentSizes,
                                   "operand_segment_sizes", "result_segment_sizes")))
    return true;
  if (tfcTextIs(name, "f")) return tfcIsOp(node->op, tf_LegacyCall);
  if (tfcIsOp(node->op, tf_Cast) && tfcTextIs(node->kind, "Identity"))
    return tfcTextIsAny(name, TFC_NAMES("Truncate", "SrcT", "DstT"));
  if (tfcTextIs(name, "name") && !exporter->options.isModel) return true;
  return tfcTextIsAny(name, TFC_NAMES(attr_is_stateless, attr_shape_invariant, attr_arg_attrs,
                                      attr_res_attrs)) &&
         !tfcFindAttrDef(node->def, name);
}

// Positions of operands that are handles.
static bool listsHandles(TfcRun *run, const TfcExportedNode *node, MlirAttribute positions) {
  TFC_FOR_EACH (index, tfcAsInts(run, positions))
    if (index < 0 || index >= node->inputs.count || !tfcIsResource(node->inputs.data[index]))
      return false;
  return true;
}

// TensorFlow refuses a graph in which a node wants to be placed with one that is not there.
static MlirAttribute withoutLostNodes(const TfcExportedBody *body, MlirAttribute group) {
  TfcRun *run = body->exporter->codec.run;
  TfcAttrValues kept = {0};
  TFC_FOR_EACH (member, tfcAsArray(run, group)) {
    MlirStringRef name = tfcAsString(member);
    if (!tfcTextConsume(&name, "loc:@") || tfcTextMapFind(&body->names, name))
      TFC_PUSH(run->arena, kept, member);
  }
  return kept.count ? tfcMakeArray(run, kept) : TFC_NO_ATTR;
}

// The value as it holds after what passes have done to the op; null if it no longer does.
static MlirAttribute stillTrue(const TfcExportedBody *body, const TfcExportedNode *node,
                               MlirStringRef name, MlirAttribute value) {
  TfcRun *run = body->exporter->codec.run;
  if (tfcTextIs(name, "value") && tfcIsOp(node->op, tf_Const)) return tfcValueOfConstant(node->op);
  if (node->origin.isUntouched && tfcIsOriginalKind(node) &&
      (node->origin.function.data != NULL) == body->isFunctionDef)
    return value;
  if (tfcTextIs(name, mark_class) && !body->isFunctionDef) return withoutLostNodes(body, value);
  return tfcTextIs(name, mark_read_only_resource_inputs) && !listsHandles(run, node, value)
             ? TFC_NO_ATTR
             : value;
}

// `name.key` belongs to the function that `name` refers to.
static void gatherFunctionAttrs(TfcArena *arena, TfcAttrEntries *entries) {
  TfcTextMap owners = {0}, gathered = {0};
  TfcAttrEntries plain = {0};
  TFC_FOR_EACH (entry, *entries)
    if (TFC_VALUE_IS(entry->value, FUNC) && !tfcTextContains(tfcTextOf(entry->key), '.'))
      tfcTextMapAt(arena, &owners, tfcTextOf(entry->key))->value = entry;
  TFC_FOR_EACH (entry, *entries) {
    MlirStringRef key = tfcTextOf(entry->key), name = tfcTextSplit(&key, '.');
    Tfc__AttrValueEntry *owner = name.length < entry->key.len ? tfcTextMapGet(&owners, name) : NULL;
    if (!owner) {
      TFC_PUSH(arena, plain, entry);
      continue;
    }
    TfcTextEntry *own = tfcTextMapAt(arena, &gathered, name);
    if (!own->value) {
      own->value = TFC_NEW(arena, TfcAttrEntries, 1);
      owner->value = tfcShallowCopy(arena, owner->value);
      owner->value->func = tfcShallowCopy(arena, owner->value->func);
      *(TfcAttrEntries *)own->value = TFC_LIST_OF(TfcAttrEntries, owner->value->func, attr);
    }
    tfcAddEntry(arena, own->value, key, entry->value);
    TFC_SET_REPEATED(owner->value->func, attr, *(TfcAttrEntries *)own->value);
  }
  *entries = plain;
}

static bool addWrittenAttrs(TfcExportedBody *body, const TfcExportedNode *node,
                            TfcAttrEntries *entries) {
  TfcExporter *exporter = body->exporter;
  bool hasDotted = false;
  TFC_FOR_EACH (attr, tfcAttrs(exporter->codec.run, node->op)) {
    MlirStringRef name = mlirIdentifierStr(attr.id);
    if (isOwnAttr(exporter, node, name)) continue;
    MlirAttribute value =
        exporter->options.isModel ? stillTrue(body, node, name, attr.value) : attr.value;
    if (value.ptr && !tfcAddExportedAttr(exporter, node->op, name, value, entries)) return false;
    hasDotted |= tfcTextContains(name, '.');
  }
  if (hasDotted) gatherFunctionAttrs(exporter->codec.run->arena, entries);
  return true;
}

// The last one, which is the one that counts.
static Tfc__AttrValueEntry *findEntry(TfcAttrEntries entries, MlirStringRef name) {
  TFC_FOR_EACH_REVERSED (entry, entries)
    if (tfcTextEqual(tfcTextOf(entry->key), name)) return entry;
  return NULL;
}

static bool addDefaults(TfcExporter *exporter, const TfcExportedNode *node,
                        TfcAttrEntries *entries) {
  TfcArena *arena = exporter->codec.run->arena;
  TFC_FOR_EACH_IN (declared, node->def, attr) {
    MlirStringRef name = tfcTextOf(declared->name);
    if (findEntry(*entries, name)) continue;
    if (declared->default_value) tfcAddEntry(arena, entries, name, declared->default_value);
    else if (tfcBytesAre(declared->type, "func"))
      tfcAddEntry(arena, entries, name, TFC_NEW_VALUE(arena, FUNC));
    else if (exporter->options.isModel)
      return tfcOpError(node->op, "needs the attribute '%.*s' to be exported", TFC_FMT(name));
  }
  return true;
}

// These ops go by the node's name where their `shared_name` is empty.
static void keepIdentity(TfcExporter *exporter, const TfcExportedNode *node,
                         TfcAttrEntries *entries) {
  if (!tfcIsOriginalKind(node) || tfcTextEqual(node->name, node->origin.node) ||
      tfcStringAttr(node->op, attr_shared_name).length)
    return;
  if (tfcTextIsAny(node->kind, TFC_NAMES("Variable", "VariableV2", "BatchFunction")) ||
      tfcBoolAttr(node->op, attr_use_node_name_sharing))
    tfcAddExportedAttr(exporter, node->op, tfcText(attr_shared_name),
                       tfcMakeText(exporter->codec.run, node->origin.node), entries);
}

// Whether the two differ only in what the IR has no place for.
static bool areAlike(TfcExporter *exporter, const Tfc__AttrValue *a, const Tfc__AttrValue *b) {
  TfcCodec *importer = TFC_NEW(exporter->codec.run->arena, TfcCodec, 1);
  *importer = (TfcCodec){exporter->codec.run, .isLossless = true};
  return tfcImportAttr(importer, a).ptr == tfcImportAttr(importer, b).ptr;
}

// The NodeDef starts out as what rode along in the location, if the op is still the same.
static Tfc__NodeDef *restOf(TfcExporter *exporter, const TfcExportedNode *node) {
  bool applies = exporter->options.isModel && tfcIsOriginalKind(node) &&
                 !tfcIsOp(node->op, tf__TfcName) &&
                 tfcAsInt(tfcEntry(node->origin.rest, "results"), -1) == node->results.count;
  return tfcCarriedMessage(exporter->codec.run, node->op,
                           applies ? tfcEntry(node->origin.rest, "node") : TFC_NO_ATTR,
                           TFC_KIND(node_def));
}

static void restoreAttrs(TfcExporter *exporter, const TfcExportedNode *node,
                         const Tfc__NodeDef *rest, TfcAttrEntries *entries) {
  if (!rest->n_attr) return;
  TfcArena *arena = exporter->codec.run->arena;
  TfcTextMap current = {0};
  TFC_FOR_EACH (entry, *entries)
    tfcTextMapAt(arena, &current, tfcTextOf(entry->key))->value = entry;
  TFC_FOR_EACH_IN (original, rest, attr) {
    const Tfc__AttrValueEntry *now = tfcTextMapGet(&current, tfcTextOf(original->key));
    if (now ? areAlike(exporter, now->value, original->value) : node->origin.isUntouched)
      TFC_PUSH(arena, *entries, original);
  }
}

static void setInputs(TfcExportedBody *body, const TfcExportedNode *node, Tfc__NodeDef *def) {
  TfcArena *arena = body->exporter->codec.run->arena;
  TfcBytesList inputs = {0};
  TFC_FOR_EACH (value, node->inputs) TFC_PUSH(arena, inputs, tfcInputName(body, value));
  TfcMap awaited = {0};
  bool isOnly = tfcOperandCount(node->holder) == 1;
  TFC_FOR_EACH_OPERAND (value, node->holder)
    if (tfcIsControl(value) && (isOnly || tfcSetAdd(arena, &awaited, tfcNodeOf(body, value))))
      TFC_PUSH(arena, inputs, tfcInputName(body, value));
  // Control edges from arguments mean nothing, and stay while those do.
  TFC_FOR_EACH_IN (input, def, input) {
    MlirStringRef name = tfcTextOf(input);
    const TfcTextEntry *entry =
        tfcTextConsume(&name, "^") ? tfcTextMapFind(&body->arguments, name) : NULL;
    if (entry && node->origin.isUntouched) TFC_PUSH(arena, inputs, input);
  }
  TFC_SET_REPEATED(def, input, inputs);
}

Tfc__NodeDef *tfcExportNode(TfcExportedBody *body, const TfcExportedNode *node) {
  TfcExporter *exporter = body->exporter;
  Tfc__NodeDef *def = restOf(exporter, node);
  TfcAttrEntries entries = {0};
  if (!def || !addWrittenAttrs(body, node, &entries) ||
      !tfcAddDerivedAttrs(exporter, node, &entries))
    return NULL;
  if (exporter->options.isModel) keepIdentity(exporter, node, &entries);
  else
    def->experimental_debug_info =
        TFC_MESSAGE(exporter->codec.run->arena, node_def__experimental_debug_info);
  restoreAttrs(exporter, node, def, &entries);
  if (!addDefaults(exporter, node, &entries)) return NULL;
  TFC_SET_REPEATED(def, attr, entries);
  setInputs(body, node, def);
  def->name = tfcBytesOf(node->name);
  def->op = tfcBytesOf(node->kind);
  def->device = tfcBytesOf(tfcStringAttr(node->op, mark_device));
  return def;
}

bool tfcDescribeKernel(TfcExporter *exporter, MlirOperation op, TfcExportedNode *node) {
  TfcRun *run = exporter->codec.run;
  *node = (TfcExportedNode){
      .op = op, .inputs = tfcOperands(run, op), .results = tfcResultTypes(run, op)};
  node->kind = tfcKindOfNode(exporter, node);
  node->def = tfcFindOp(&exporter->registry, node->kind);
  return !node->def || tfcMeasureArguments(exporter, node);
}

Tfc__NodeDef *tfcExportKernel(TfcExporter *exporter, const TfcExportedNode *node) {
  TfcArena *arena = exporter->codec.run->arena;
  TfcAttrEntries entries = {0};
  if (!addWrittenAttrs(&(TfcExportedBody){exporter}, node, &entries) ||
      (node->def && !tfcAddDerivedAttrs(exporter, node, &entries)) ||
      !addDefaults(exporter, node, &entries))
    return NULL;
  Tfc__NodeDef *kernel = TFC_MESSAGE(arena, node_def);
  TfcBytesList inputs = TFC_SIZED(arena, TfcBytesList, node->inputs.count);
  kernel->op = tfcBytesOf(node->kind);
  kernel->device = tfcBytesOf(tfcStringAttr(node->op, mark_device));
  TFC_SET_REPEATED(kernel, input, inputs);
  TFC_SET_REPEATED(kernel, attr, entries);
  tfcNormalize(arena, kernel);
  return kernel;
}

Tfc__NodeDef *tfcExportLoneNode(TfcRun *run, MlirOperation op, const Tfc__OpDef *def) {
  TfcExporter exporter = {{run}};
  TfcExportedNode node = {op,
                          op,
                          .kind = tfcTextOf(def->name),
                          .def = def,
                          .inputs = tfcOperands(run, op),
                          .results = tfcResultTypes(run, op)};
  TfcAttrEntries entries = {0}, declared = {0};
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    if (tfcFindAttrDef(def, mlirIdentifierStr(attr.id)) &&
        !tfcAddExportedAttr(&exporter, op, mlirIdentifierStr(attr.id), attr.value, &entries))
      return NULL;
  if (!tfcMeasureArguments(&exporter, &node) || !tfcAddDerivedAttrs(&exporter, &node, &entries) ||
      !addDefaults(&exporter, &node, &entries))
    return NULL;
  TFC_FOR_EACH (entry, entries)
    if (tfcFindAttrDef(def, tfcTextOf(entry->key))) TFC_PUSH(run->arena, declared, entry);
  Tfc__NodeDef *lone = TFC_MESSAGE(run->arena, node_def);
  TfcBytesList inputs = TFC_SIZED(run->arena, TfcBytesList, node.inputs.count);
  lone->op = def->name;
  lone->experimental_debug_info = TFC_MESSAGE(run->arena, node_def__experimental_debug_info);
  TFC_SET_REPEATED(lone, input, inputs);
  TFC_SET_REPEATED(lone, attr, declared);
  tfcNormalize(run->arena, lone);
  return lone;
}
