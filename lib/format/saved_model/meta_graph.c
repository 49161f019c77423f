#include "format/saved_model/meta_graph.h"

#include "format/proto/binary.h"

static const char initKey[] = "__saved_model_init_op";

TfcTexts tfcTagsOf(TfcArena *arena, const Tfc__MetaGraphDef *meta) {
  TfcTexts tags = {0};
  TFC_FOR_EACH_IN (tag, meta->meta_info_def, tags) TFC_PUSH(arena, tags, tfcTextOf(tag));
  return tags;
}

static MlirStringRef asSet(TfcArena *arena, TfcTexts tags) {
  TfcTextMap seen = {0};
  TfcTexts distinct = {0};
  TFC_FOR_EACH (tag, tags)
    if (tfcTextSetAdd(arena, &seen, tag)) TFC_PUSH(arena, distinct, tag);
  tfcSortTexts(distinct);
  return tfcJoinTexts(arena, distinct, ",");
}

intptr_t tfcFindMetaGraph(TfcRun *run, MlirLocation file, const Tfc__SavedModel *model,
                          TfcTexts tags) {
  MlirStringRef wanted = asSet(run->arena, tags);
  TfcTexts known = {0};
  TFC_FOR_EACH_IN (meta, model, meta_graphs) {
    TFC_PUSH(run->arena, known, asSet(run->arena, tfcTagsOf(run->arena, meta)));
    if (tfcTextEqual(TFC_LAST(known), wanted)) return (intptr_t)metaIndex;
  }
  tfcErrorAt(file, "no meta graph has the tags '%s': the model has '%s'", wanted.data,
             tfcJoinTexts(run->arena, known, "' and '").data);
  return -1;
}

bool tfcIsCallableSignature(MlirStringRef key) {
  return !tfcTextIsAny(key, TFC_NAMES(initKey, "__saved_model_train_op"));
}

static void addParts(TfcArena *arena, const Tfc__TensorInfo *info, TfcSignatureTensors *tensors) {
  if (info->encoding_case == TFC__TENSOR_INFO__ENCODING_NAME)
    TFC_PUSH(arena, *tensors,
             (TfcSignatureTensor){.name = tfcTextOf(info->name),
                                  .dataType = info->dtype,
                                  .shape = info->tensor_shape});
  if (info->encoding_case == TFC__TENSOR_INFO__ENCODING_COMPOSITE_TENSOR)
    TFC_FOR_EACH_IN (component, info->composite_tensor, components)
      addParts(arena, component, tensors);
  if (info->encoding_case != TFC__TENSOR_INFO__ENCODING_COO_SPARSE) return;
  const Tfc__TensorInfo__CooSparse *sparse = info->coo_sparse;
  TFC_FOR_EACH (name, (TfcBytesList)TFC_ITEMS(TfcBytes, sparse->indices_tensor_name,
                                              sparse->values_tensor_name,
                                              sparse->dense_shape_tensor_name))
    TFC_PUSH(arena, *tensors, (TfcSignatureTensor){.name = tfcTextOf(name)});
}

static TfcSignatureTensors tensorsOf(TfcArena *arena, Tfc__TensorInfoEntry **entries,
                                     size_t count) {
  TfcSignatureTensors tensors = {0};
  for (size_t i = 0; i < count; ++i) {
    intptr_t first = tensors.count;
    addParts(arena, entries[i]->value, &tensors);
    bool isDense = entries[i]->value->encoding_case == TFC__TENSOR_INFO__ENCODING_NAME;
    for (intptr_t part = first; part < tensors.count; ++part) {
      tensors.data[part].key = tfcTextOf(entries[i]->key);
      tensors.data[part].part = isDense ? -1 : part - first;
    }
  }
  return tensors;
}

TfcSignatureTensors tfcSignatureInputs(TfcArena *arena, const Tfc__SignatureDef *signature) {
  return tensorsOf(arena, signature->inputs, signature->n_inputs);
}

TfcSignatureTensors tfcSignatureOutputs(TfcArena *arena, const Tfc__SignatureDef *signature) {
  return tensorsOf(arena, signature->outputs, signature->n_outputs);
}

// Null unless there is one of this kind.
static const Tfc__CollectionDef *findCollection(const Tfc__MetaGraphDef *meta, const char *name,
                                                Tfc__CollectionDef__KindCase kind) {
  const Tfc__CollectionDefEntry *entry = TFC_FIND_ENTRY(meta, collection_def, tfcText(name));
  return entry && entry->value->kind_case == kind ? entry->value : NULL;
}

static MlirStringRef nodeOf(TfcBytes tensor) {
  MlirStringRef name = tfcTextOf(tensor);
  return tfcTextSplit(&name, ':');
}

MlirStringRef tfcInitializerOf(const Tfc__MetaGraphDef *meta) {
  const Tfc__SignatureDefEntry *signature = TFC_FIND_ENTRY(meta, signature_def, tfcText(initKey));
  const Tfc__TensorInfoEntry *output =
      signature ? TFC_FIND_ENTRY(signature->value, outputs, tfcText(initKey)) : NULL;
  if (output && output->value->encoding_case == TFC__TENSOR_INFO__ENCODING_NAME)
    return nodeOf(output->value->name);
  for (const char *const *name = TFC_NAMES("saved_model_main_op", "legacy_init_op"); *name;
       ++name) {
    const Tfc__CollectionDef *ops =
        findCollection(meta, *name, TFC__COLLECTION_DEF__KIND_NODE_LIST);
    if (ops && ops->node_list->n_value == 1) return nodeOf(*ops->node_list->value);
  }
  return tfcText("");
}

static void addAsset(TfcArena *arena, Tfc__AssetFileDef *asset, TfcAssets *assets) {
  if (asset && asset->tensor_info &&
      asset->tensor_info->encoding_case == TFC__TENSOR_INFO__ENCODING_NAME)
    TFC_PUSH(arena, *assets, asset);
}

TfcAssets tfcAssetsOf(TfcArena *arena, const Tfc__MetaGraphDef *meta) {
  TfcAssets assets = {0};
  TFC_FOR_EACH_IN (asset, meta, asset_file_def) addAsset(arena, asset, &assets);
  const Tfc__CollectionDef *listed =
      findCollection(meta, "saved_model_assets", TFC__COLLECTION_DEF__KIND_ANY_LIST);
  if (meta->n_asset_file_def || !listed) return assets;
  TFC_FOR_EACH_IN (any, listed->any_list, value)
    addAsset(arena, tfcParseBinary(arena, TFC_KIND(asset_file_def), tfcTextOf(any->value), NULL),
             &assets);
  return assets;
}

// A collection holds messages of many kinds, such as variables and loop contexts. So every string
// is taken for a name, and also searched as a message.
static void addStringsIn(TfcArena *arena, MlirStringRef bytes, int depth, TfcTexts *names) {
  enum { kDeepest = 64 };
  TfcArena scratch = {0};
  const ProtobufCMessage *message =
      depth < kDeepest ? tfcParseBinary(&scratch, TFC_KIND(opaque), bytes, NULL) : NULL;
  for (unsigned i = 0; message && i < message->n_unknown_fields; ++i) {
    const ProtobufCMessageUnknownField *field = &message->unknown_fields[i];
    MlirStringRef content = mlirStringRefCreate((const char *)field->data, field->len);
    uint64_t length;
    if (field->wire_type != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED ||
        !tfcTakeVarint(&content, &length))
      continue;
    if (!tfcTextContains(content, '\n')) TFC_PUSH(arena, *names, tfcTextCopy(arena, content));
    addStringsIn(arena, content, depth + 1, names);
  }
  tfcArenaFree(&scratch);
}

static void addCollections(TfcArena *arena, const Tfc__MetaGraphDef *meta, TfcGraphUses *uses) {
  TFC_FOR_EACH_IN (entry, meta, collection_def) {
    const Tfc__CollectionDef *collection = entry->value;
    if (collection->kind_case == TFC__COLLECTION_DEF__KIND_NODE_LIST)
      TFC_FOR_EACH_IN (name, collection->node_list, value)
        TFC_PUSH(arena, uses->fetched, tfcTextOf(name));
    if (collection->kind_case == TFC__COLLECTION_DEF__KIND_BYTES_LIST)
      TFC_FOR_EACH_IN (bytes, collection->bytes_list, value)
        addStringsIn(arena, tfcTextOf(bytes), 0, &uses->fetched);
  }
}

static void addObjectGraph(TfcArena *arena, const Tfc__SavedObjectGraph *graph,
                           TfcGraphUses *uses) {
  TFC_FOR_EACH_IN (entry, graph, concrete_functions)
    TFC_PUSH(arena, uses->publicFunctions, tfcTextOf(entry->key));
  TFC_FOR_EACH_IN (object, graph, nodes) {
    if (object->kind_case == TFC__SAVED_OBJECT__KIND_CONSTANT)
      TFC_PUSH(arena, uses->fetched, tfcTextOf(object->constant->operation));
    if (object->kind_case != TFC__SAVED_OBJECT__KIND_CAPTURED_TENSOR) continue;
    MlirStringRef function = tfcTextOf(object->captured_tensor->concrete_function);
    TFC_PUSH(arena, uses->publicFunctions, function);
    TfcTextEntry *entry = tfcTextMapAt(arena, &uses->fetchedInFunction, function);
    if (!entry->value) entry->value = TFC_NEW(arena, TfcTexts, 1);
    TFC_PUSH(arena, *(TfcTexts *)entry->value, tfcTextOf(object->captured_tensor->name));
  }
}

// Adds their names to `names`, and returns pairs of key and name.
static MlirAttribute describeTensors(TfcRun *run, TfcSignatureTensors tensors, TfcTexts *names) {
  TfcAttrValues pairs = {0};
  TFC_FOR_EACH (tensor, tensors) {
    TFC_PUSH(run->arena, *names, tensor.name);
    TFC_PUSH(run->arena, pairs,
             tfcMakeTextArray(run, (TfcTexts)TFC_ITEMS(MlirStringRef, tensor.key, tensor.name)));
  }
  return tfcMakeArray(run, pairs);
}

static MlirAttribute addSignatures(TfcRun *run, const Tfc__MetaGraphDef *meta, TfcGraphUses *uses) {
  TfcAttrValues signatures = {0};
  TFC_FOR_EACH_IN (entry, meta, signature_def) {
    MlirAttribute inputs =
        describeTensors(run, tfcSignatureInputs(run->arena, entry->value), &uses->fed);
    MlirAttribute outputs =
        describeTensors(run, tfcSignatureOutputs(run->arena, entry->value), &uses->fetched);
    if (tfcIsCallableSignature(tfcTextOf(entry->key)))
      TFC_PUSH(run->arena, signatures,
               tfcMakeDictionary(run, TFC_ATTRS({"name", tfcMakeText(run, tfcTextOf(entry->key))},
                                                {"inputs", inputs}, {"outputs", outputs})));
  }
  return tfcMakeArray(run, signatures);
}

static MlirAttribute textIfAny(TfcRun *run, MlirStringRef text) {
  return text.length ? tfcMakeText(run, text) : TFC_NO_ATTR;
}

TfcGraphUses tfcUsesOfMetaGraph(TfcRun *run, const Tfc__MetaGraphDef *meta, intptr_t index) {
  TfcArena *arena = run->arena;
  TfcGraphUses uses = {.ownOps =
                           meta->meta_info_def ? meta->meta_info_def->stripped_op_list : NULL};
  MlirAttribute signatures = addSignatures(run, meta, &uses);
  MlirStringRef restore = tfcText("");
  if (meta->saver_def) {
    restore = nodeOf(meta->saver_def->restore_op_name);
    TFC_PUSH(arena, uses.fed, tfcTextOf(meta->saver_def->filename_tensor_name));
    TFC_PUSH(arena, uses.fetched, tfcTextOf(meta->saver_def->save_tensor_name));
    TFC_PUSH(arena, uses.fetched, restore);
  }
  TfcTexts assets = {0};
  TFC_FOR_EACH (asset, tfcAssetsOf(arena, meta))
    TFC_PUSH(arena, assets, tfcTextOf(asset->tensor_info->name));
  TFC_PUSH_ALL(arena, uses.fed, assets);
  TFC_PUSH(arena, uses.fetched, tfcInitializerOf(meta));
  addCollections(arena, meta, &uses);
  addObjectGraph(arena, meta->object_graph_def, &uses);
  TFC_FOR_EACH_IN (alias, meta->meta_info_def, function_aliases) {
    TFC_PUSH(arena, uses.publicFunctions, tfcTextOf(alias->key));
    tfcTextMapAt(arena, &uses.aliases, tfcTextOf(alias->key))->value =
        (void *)tfcMakeText(run, tfcTextOf(alias->value)).ptr;
  }
  TFC_FOR_EACH_IN (trace, meta->object_graph_def, concrete_functions)
    tfcTextMapAt(arena, &uses.captures, tfcTextOf(trace->key))->value =
        (void *)tfcMakeI64(run, trace->value ? (int64_t)trace->value->n_bound_inputs : 0).ptr;
  uses.description = tfcMakeDictionary(
      run,
      TFC_ATTRS({attr_index, tfcMakeI64(run, index)},
                {"tags", tfcMakeTextArray(run, tfcTagsOf(arena, meta))}, {"signatures", signatures},
                {"assets", assets.count ? tfcMakeTextArray(run, assets) : TFC_NO_ATTR},
                {"initializer", textIfAny(run, tfcInitializerOf(meta))},
                {"restore", textIfAny(run, restore)}));
  return uses;
}
