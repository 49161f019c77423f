// The object graph's functions as exported ones, and its variables and constants as global tensors.
#include "format/saved_model/exports.h"
#include "format/saved_model/object_graph.h"
#include "format/saved_model/variables.h"
#include "ir/signature.h"

static const Tfc__SavedFunction *functionOf(const Tfc__SavedObject *object) {
  return object->kind_case == TFC__SAVED_OBJECT__KIND_FUNCTION ? object->function : NULL;
}

static MlirOperation importedFunction(TfcSavedImport *import, TfcBytes name) {
  const MlirStringRef *symbol = tfcTextMapGet(&import->graphs.symbols, tfcTextOf(name));
  return symbol ? tfcLookup(import->run, tfcModuleOfImport(import), *symbol) : TFC_NO_OP;
}

bool tfcImportTraces(TfcSavedImport *import) {
  if (!import->meta->object_graph_def)
    return tfcErrorAt(import->file,
                      "this SavedModel has no object graph, which only TensorFlow 2 writes. "
                      "-savedmodel-signaturedefs-to-mlir imports its signatures");
  const TfcTextMap *library = &import->graphs.importer.functions;
  for (intptr_t i = 0; i < tfcTextMapCount(library); ++i) {
    MlirStringRef name = tfcTextMapEntry(library, i)->key;
    if (!tfcTextStartsWith(name, "__inference__traced_save_") &&
        !tfcTextStartsWith(name, "__inference__traced_restore_") &&
        !tfcTextStartsWith(name, "__inference_signature_wrapper_"))
      tfcMentionFunction(&import->graphs, name);
  }
  if (!tfcImportMentionedFunctions(&import->graphs)) return false;
  TFC_FOR_EACH_IN (object, import->meta->object_graph_def, nodes)
    TFC_FOR_EACH_IN (trace, functionOf(object), concrete_functions)
      if (importedFunction(import, trace).ptr)
        tfcRemoveAttr(import->run, importedFunction(import, trace), attr_sym_visibility);
  return true;
}

// What a parameter can be bound to.
typedef struct {
  MlirAttribute symbol;
  MlirType type;
  bool isConstant;
} Binding;

typedef struct {
  TfcSavedImport *import;
  TfcRun *run;
  const Tfc__SavedObjectGraph *graph;
  TfcTexts *names;
  Binding *bindings;
  TfcMap users; // For each function, how many ops and objects refer to it.
} Objects;

static TfcTexts exportedNames(const Objects *objects, size_t object) {
  TfcTexts names = {0};
  TFC_FOR_EACH (name, objects->names[object])
    if (tfcIsWanted(objects->import, name)) TFC_PUSH(objects->run->arena, names, name);
  return names;
}

static MlirStringRef bestName(const Objects *objects, size_t object) {
  TfcTexts wanted = exportedNames(objects, object),
           names = wanted.count ? wanted : objects->names[object];
  return names.count ? *names.data : tfcFormat(objects->run->arena, "object %zu", object);
}

static void addGlobal(Objects *objects, size_t object, MlirType type, MlirAttribute value,
                      bool isMutable) {
  TfcRun *run = objects->run;
  MlirStringRef name = tfcFormat(run->arena, "__sm_node%zu", object);
  if (objects->names[object].count)
    name = tfcFormat(run->arena, "%s__%s", name.data, objects->names[object].data->data);
  MlirAttribute symbol = tfcAddSymbolOp(
      objects->import, tf_saved_model_global_tensor, name,
      TFC_ATTRS({attr_is_mutable, isMutable ? mlirUnitAttrGet(run->context) : TFC_NO_ATTR},
                {attr_type, mlirTypeAttrGet(type)}, {attr_value, value},
                {mark_tf_saved_model_exported_names,
                 tfcMakeTextArray(run, exportedNames(objects, object))}));
  MlirType handle =
      tfcWithSubtypes(run, tfcScalarType(tfcTypeOfKind(run, kTfcResource)), TFC_TYPES(type));
  objects->bindings[object] = (Binding){symbol, handle, !isMutable};
}

static bool addVariables(Objects *objects) {
  TfcSavedImport *import = objects->import;
  TfcRun *run = objects->run;
  TfcCheckpoint checkpoint;
  const MlirStringRef *keys = NULL;
  TFC_FOR_EACH_IN (object, objects->graph, nodes) {
    if (object->kind_case != TFC__SAVED_OBJECT__KIND_VARIABLE) continue;
    if (!keys &&
        tfcOpenCheckpoint(run, tfcCheckpointPrefix(run->arena, import->folder), &checkpoint))
      keys = tfcObjectKeys(run, objects->graph, &checkpoint);
    if (!keys) return false;
    if (!keys[objectIndex].data || object->variable->dtype == TFC_DT(VARIANT)) {
      if (!tfcLeaveOut(import, bestName(objects, objectIndex),
                       "the checkpoint has no constant value for this variable"))
        return false;
      continue;
    }
    MlirAttribute value = tfcReadCheckpointTensor(run, &checkpoint, keys[objectIndex], tfcText(""));
    if (!value.ptr) return false;
    MlirType held = mlirAttributeGetType(value);
    MlirType declared = tfcImportShape(&import->graphs.importer.codec, object->variable->shape,
                                       tfcElementType(held));
    addGlobal(objects, objectIndex,
              declared.ptr && tfcShapesCompatible(declared, held) ? declared : held, value, true);
  }
  return true;
}

static bool addConstants(Objects *objects) {
  TfcSavedImport *import = objects->import;
  TfcRun *run = objects->run;
  TfcTextMap nodes = {0};
  TFC_FOR_EACH_IN (node, import->meta->graph_def, node)
    tfcTextMapAt(run->arena, &nodes, tfcTextOf(node->name))->value = node;
  TFC_FOR_EACH_IN (object, objects->graph, nodes) {
    if (object->kind_case != TFC__SAVED_OBJECT__KIND_CONSTANT) continue;
    const Tfc__NodeDef *node = tfcTextMapGet(&nodes, tfcTextOf(object->constant->operation));
    const Tfc__AttrValueEntry *entry = TFC_FIND_ENTRY(node, attr, tfcText("value"));
    MlirAttribute value =
        entry && TFC_VALUE_IS(entry->value, TENSOR)
            ? tfcImportTensor(&import->graphs.importer.codec, entry->value->tensor)
            : TFC_NO_ATTR;
    if (value.ptr) addGlobal(objects, objectIndex, mlirAttributeGetType(value), value, false);
    else if (!tfcLeaveOut(import, bestName(objects, objectIndex),
                          "the graph has no valid node for this constant"))
      return false;
  }
  return true;
}

// A function that others need as it is gets a caller to stand for it.
static MlirOperation wrap(Objects *objects, MlirOperation function) {
  TfcRun *run = objects->run;
  MlirStringRef name = tfcTextSetAddUnique(
      run->arena, &objects->import->graphs.takenSymbols,
      tfcTextConcat(run->arena, tfcText("__sm_exported_"), tfcSymbolName(function)), "_");
  TfcTypes results = tfcReturnTypes(run, function);
  MlirOperation wrapper = tfcCreateFunction(run, name, tfcLocation(function),
                                            tfcParameterTypes(run, function), results);
  tfcInsertSymbol(run, tfcParent(function), TFC_NO_OP, wrapper);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(wrapper, 0), tfcLocation(function));
  MlirOperation call = tfcBuildPartitionedCall(&builder, true, tfcSymbolRef(run, function),
                                               tfcArguments(run, tfcBody(wrapper, 0)), results);
  TFC_BUILD(&builder, func_return, tfcResults(run, call));
  return wrapper;
}

// The body goes on seeing a value of the parameter's old type.
static void bindParameter(TfcBuilder *builder, MlirValue parameter, Binding binding) {
  TfcRun *run = builder->run;
  MlirType old = tfcTypeOf(parameter);
  TfcUses uses = tfcUses(run, parameter);
  mlirValueSetType(parameter, binding.type);
  MlirValue value = binding.isConstant
                        ? TFC_BUILD_VALUE(builder, old, tf_ReadVariableOp, TFC_VALUES(parameter))
                        : tfcCastTo(builder, parameter, old);
  TFC_FOR_EACH (use, uses) tfcSetUse(run, use, value);
}

typedef struct {
  MlirOperation function;
  const Tfc__SavedConcreteFunction *trace;
  TfcAttrValues inputs, outputs;
} Export;

static bool isEmptyDictionary(const Tfc__StructuredValue *value) {
  return value->kind_case == TFC__STRUCTURED_VALUE__KIND_DICT_VALUE && !value->dict_value->n_fields;
}

// An asset gets its op only once something is bound to it.
static bool canBind(Objects *objects, size_t index) {
  if (index >= objects->graph->n_nodes) return false;
  const Tfc__SavedObject *object = objects->graph->nodes[index];
  const Tfc__MetaGraphDef *meta = objects->import->meta;
  Binding *binding = &objects->bindings[index];
  int file =
      object->kind_case == TFC__SAVED_OBJECT__KIND_ASSET ? object->asset->asset_file_def_index : -1;
  if (!binding->symbol.ptr && (size_t)file < meta->n_asset_file_def)
    *binding = (Binding){tfcAddAsset(objects->import, file, meta->asset_file_def[file]),
                         tfcScalarType(tfcTypeOfKind(objects->run, kTfcString))};
  return binding->symbol.ptr;
}

// Returns why the function cannot be exported, or null.
static const char *planExport(Objects *objects, const Tfc__SavedFunction *saved, Export *export) {
  TfcRun *run = objects->run;
  if (saved->n_concrete_functions != 1)
    return saved->n_concrete_functions
               ? "it has several traces. Give the tf.function an input_signature"
               : "it was never traced";
  const Tfc__SavedConcreteFunctionEntry *entry =
      TFC_FIND_ENTRY(objects->graph, concrete_functions, tfcTextOf(*saved->concrete_functions));
  *export = (Export){importedFunction(objects->import, *saved->concrete_functions),
                     entry ? entry->value : NULL};
  if (!export->function.ptr || !entry) return "its trace is missing";
  const Tfc__StructuredValue *inputs = export->trace->canonicalized_input_signature;
  if (!inputs || inputs->kind_case != TFC__STRUCTURED_VALUE__KIND_TUPLE_VALUE ||
      inputs->tuple_value->n_values != 2 || !isEmptyDictionary(inputs->tuple_value->values[1]))
    return "it takes arguments by keyword";
  if (!tfcAddIndexPaths(run, inputs->tuple_value->values[0], &export->inputs) ||
      !tfcAddIndexPaths(run, export->trace->output_signature, &export->outputs))
    return "it takes or gives something that is no tensor";
  if ((size_t)tfcParameterTypes(run, export->function).count !=
          export->inputs.count + export->trace->n_bound_inputs ||
      tfcReturnTypes(run, export->function).count != export->outputs.count)
    return "its trace does not have the tensors of its signature";
  TFC_FOR_EACH_IN (bound, export->trace, bound_inputs)
    if (!canBind(objects, (size_t)bound))
      return "it captures a table or another object that is no variable, constant or asset";
  return NULL;
}

static TfcAttrs indexPaths(TfcRun *run, TfcAttrValues paths) {
  TfcAttrs attrs = {0};
  TFC_FOR_EACH (path, paths)
    TFC_PUSH(run->arena, attrs, (TfcAttr){mark_tf_saved_model_index_path, path});
  return attrs;
}

static void exportFunction(Objects *objects, Export export, TfcTexts names) {
  TfcRun *run = objects->run;
  bool isShared = tfcMapAt(run->arena, &objects->users, export.function.ptr)->number > 1;
  MlirOperation function = isShared ? wrap(objects, export.function) : export.function;
  tfcRemoveAttr(run, function, attr_sym_visibility);
  tfcSetAttr(run, function, mark_tf_saved_model_exported_names, tfcMakeTextArray(run, names));
  TfcAttrs parameters = indexPaths(run, export.inputs);
  TfcBuilder builder = tfcAtStart(run, tfcBody(function, 0), tfcLocation(function));
  TFC_FOR_EACH_IN (bound, export.trace, bound_inputs) {
    bindParameter(&builder, tfcArgument(tfcBody(function, 0), parameters.count),
                  objects->bindings[bound]);
    TFC_PUSH(run->arena, parameters,
             (TfcAttr){mark_tf_saved_model_bound_input, objects->bindings[bound].symbol});
  }
  tfcSyncSignature(run, function);
  tfcAnnotateSignature(run, function, "arg_attrs", parameters);
  tfcAnnotateSignature(run, function, "res_attrs", indexPaths(run, export.outputs));
}

static void countUsers(Objects *objects) {
  TfcRun *run = objects->run;
  TFC_FOR_EACH (op, tfcCollectAll(run, tfcModuleOfImport(objects->import))) {
    if (tfcIsFunction(op)) tfcSetPrivate(run, op);
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op))
      ++tfcMapAt(run->arena, &objects->users, tfcResolve(run, op, symbol).ptr)->number;
  }
  TFC_FOR_EACH_IN (object, objects->graph, nodes)
    if (exportedNames(objects, objectIndex).count)
      TFC_FOR_EACH_IN (trace, functionOf(object), concrete_functions)
        ++tfcMapAt(run->arena, &objects->users, importedFunction(objects->import, trace).ptr)
              ->number;
}

bool tfcExportObjects(TfcSavedImport *import) {
  TfcRun *run = import->run;
  const Tfc__SavedObjectGraph *graph = import->meta->object_graph_def;
  Objects objects = {import, run, graph, tfcObjectNames(run->arena, graph),
                     TFC_NEW(run->arena, Binding, graph->n_nodes)};
  if (!addVariables(&objects) || !addConstants(&objects)) return false;
  run->symbols = NULL;
  countUsers(&objects);
  TFC_FOR_EACH_IN (object, graph, nodes) {
    TfcTexts names = functionOf(object) ? exportedNames(&objects, objectIndex) : (TfcTexts){0};
    if (!names.count) continue;
    Export export = {0};
    const char *obstacle = planExport(&objects, functionOf(object), &export);
    if (!obstacle) exportFunction(&objects, export, names);
    else if (!tfcLeaveOut(import, *names.data, obstacle)) return false;
  }
  tfcSetAttr(run, tfcModuleOfImport(import), mark_tf_saved_model_semantics,
             mlirUnitAttrGet(run->context));
  return true;
}
