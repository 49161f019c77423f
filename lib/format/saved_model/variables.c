#include "format/saved_model/variables.h"

#include "format/files.h"
#include "format/graphdef/import.h"

MlirStringRef tfcCheckpointPrefix(TfcArena *arena, MlirStringRef folder) {
  return tfcJoinPath(arena, folder, "variables/variables");
}

bool tfcHasCheckpoint(TfcArena *arena, MlirStringRef folder) {
  return tfcPathExists(tfcTextConcat(arena, tfcCheckpointPrefix(arena, folder), tfcText(".index")));
}

typedef struct {
  MlirStringRef key, part;
} Source;

// The nodes of the graph, or of a function as one call runs it.
typedef struct Frame {
  TfcNodeGraph graph;
  const struct Frame *caller;
  const TfcNode *call;
} Frame;

typedef struct {
  const Frame *frame;
  TfcPort port;
} Place;

typedef struct {
  TfcImporter importer;
  TfcVariables *variables;
  TFC_VECTOR(Frame *) frames;
  TfcMap entered;   // The functions that have a frame.
  TfcMap constants; // By node, its attribute.
} Trace;

static bool isAny(const TfcNode *node, const char *const *ops) {
  return node->def && tfcTextIsAny(tfcTextOf(node->def->op), ops);
}

// Back through Identity ops, and out of the parameters of functions, which know their position.
static Place sourceOf(const Frame *frame, TfcPort port) {
  for (;;) {
    const TfcNode *node = port.node;
    if (isAny(node, TFC_NAMES("Identity", "IdentityN", "RefIdentity")) &&
        port.index < node->inputs.count) {
      port = node->inputs.data[port.index];
    } else if (!node->def && node->position < frame->call->inputs.count) {
      port = frame->call->inputs.data[node->position];
      frame = frame->caller;
    } else {
      return (Place){frame, port};
    }
  }
}

// Null data unless the input is a constant that has this string.
static MlirStringRef stringAt(Trace *trace, Place user, intptr_t input) {
  const TfcNode *node = sourceOf(user.frame, user.port.node->inputs.data[input]).port.node;
  const Tfc__AttrValue *value =
      isAny(node, TFC_NAMES("Const")) ? tfcNodeAttr(node, tfcText("value")) : NULL;
  if (!TFC_VALUE_IS(value, TENSOR)) return (MlirStringRef){0};
  TfcMapEntry *known = tfcMapAt(trace->importer.codec.run->arena, &trace->constants, node);
  if (!known->value)
    known->value = (void *)tfcImportTensor(&trace->importer.codec, value->tensor).ptr;
  MlirAttribute strings = {known->value};
  if (!strings.ptr || !mlirAttributeIsADenseElements(strings) ||
      !tfcHasElements(mlirAttributeGetType(strings), kTfcString) ||
      user.port.index >= tfcElementCount(mlirAttributeGetType(strings)))
    return (MlirStringRef){0};
  MlirStringRef text = mlirDenseElementsAttrGetStringValue(strings, user.port.index);
  return text.length ? text : tfcText("");
}

static void noteAssignment(Trace *trace, const Frame *frame, const TfcNode *assign) {
  if (assign->inputs.count != 2) return;
  const TfcNode *variable = sourceOf(frame, assign->inputs.data[0]).port.node;
  Place value = sourceOf(frame, assign->inputs.data[1]);
  if (!isAny(variable, TFC_NAMES("VarHandleOp", "Variable", "VariableV2")) ||
      !isAny(value.port.node, TFC_NAMES("RestoreV2")) || value.port.node->inputs.count != 3)
    return;
  Source found = {stringAt(trace, value, 1), stringAt(trace, value, 2)};
  if (!found.key.data || !found.part.data) return;
  TfcArena *arena = trace->importer.codec.run->arena;
  const Tfc__AttrValue *shared = tfcNodeAttr(variable, tfcText("shared_name"));
  MlirStringRef name =
      TFC_VALUE_IS(shared, S) && shared->s.len ? tfcTextOf(shared->s) : variable->name;
  *(Source *)(tfcTextMapAt(arena, &trace->variables->sources, name)->value =
                  TFC_NEW(arena, Source, 1)) = found;
}

static bool enterCallee(Trace *trace, const Frame *caller, const TfcNode *call) {
  TfcArena *arena = trace->importer.codec.run->arena;
  const Tfc__AttrValue *named = isAny(call, TFC_NAMES("PartitionedCall", "StatefulPartitionedCall"))
                                    ? tfcNodeAttr(call, tfcText("f"))
                                    : NULL;
  MlirStringRef name = tfcTextOf(TFC_VALUE_IS(named, FUNC) ? named->func->name : call->def->op);
  const Tfc__FunctionDef *callee = tfcTextMapGet(&trace->importer.functions, name);
  if (!callee || callee->signature->n_attr || !tfcSetAdd(arena, &trace->entered, callee))
    return true;
  Frame *frame = TFC_NEW(arena, Frame, 1);
  *frame = (Frame){{&trace->importer, name}, caller, call};
  TFC_FOR_EACH_IN (arg, callee->signature, input_arg) {
    TfcNode *parameter = tfcAddNode(&frame->graph, tfcTextOf(arg->name), NULL);
    if (!parameter) return false;
    TFC_PUSH(arena, parameter->dataTypes, arg->type);
    parameter->isLinked = true;
  }
  TFC_PUSH(arena, trace->frames, frame);
  return tfcAddNodes(&frame->graph, callee->node_def, callee->n_node_def) &&
         tfcLinkAllNodes(&frame->graph);
}

static bool followRestore(Trace *trace, const Tfc__MetaGraphDef *meta) {
  TfcArena *arena = trace->importer.codec.run->arena;
  Frame *top = TFC_NEW(arena, Frame, 1);
  top->graph.importer = &trace->importer;
  if (!tfcAddNodes(&top->graph, meta->graph_def->node, meta->graph_def->n_node)) return false;
  TfcPort restore = {tfcFindPort(&top->graph, tfcTextOf(meta->saver_def->restore_op_name)).node,
                     kTfcControlPort};
  if (!tfcLinkNeededNodes(&top->graph, (TfcPorts){&restore, restore.node != NULL})) return false;
  TFC_PUSH(arena, trace->frames, top);
  for (intptr_t next = 0; next < trace->frames.count; ++next) {
    Frame *frame = trace->frames.data[next];
    TfcNodes order = {0};
    if (!tfcSortNodes(&frame->graph, &order)) return false;
    TFC_FOR_EACH (node, order)
      if (isAny(node, TFC_NAMES("AssignVariableOp", "Assign"))) noteAssignment(trace, frame, node);
      else if (node->def && !enterCallee(trace, frame, node)) return false;
  }
  return true;
}

bool tfcOpenVariables(TfcRun *run, MlirStringRef folder, const Tfc__MetaGraphDef *meta,
                      const Tfc__OpList *userOps, TfcVariables *variables) {
  *variables = (TfcVariables){0};
  if (!meta->saver_def || !tfcHasCheckpoint(run->arena, folder)) return true;
  Trace *trace = TFC_NEW(run->arena, Trace, 1);
  *trace = (Trace){{{run}, tfcFileLocation(run, folder)}, variables};
  if (!tfcOpenCheckpoint(run, tfcCheckpointPrefix(run->arena, folder), &variables->checkpoint) ||
      !tfcStartImport(&trace->importer, meta->graph_def))
    return false;
  if (meta->meta_info_def)
    tfcDeclareOps(&trace->importer.registry, meta->meta_info_def->stripped_op_list);
  tfcDeclareOps(&trace->importer.registry, userOps);
  return followRestore(trace, meta);
}

MlirAttribute tfcReadVariable(TfcRun *run, TfcVariables *variables, MlirStringRef name) {
  const Source *source = tfcTextMapGet(&variables->sources, name);
  return tfcReadCheckpointTensor(run, &variables->checkpoint, source->key, source->part);
}

int64_t tfcVariableBytes(TfcRun *run, TfcVariables *variables, MlirStringRef name) {
  const Source *source = tfcTextMapGet(&variables->sources, name);
  return tfcCheckpointTensorBytes(run, &variables->checkpoint, source->key, source->part);
}
