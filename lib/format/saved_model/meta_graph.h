// What a meta graph says about its graph.
#pragma once
#include "format/graphdef/model_import.h"

// The one with exactly these tags, or -1 after an error at `file` that lists those there are.
intptr_t tfcFindMetaGraph(TfcRun *run, MlirLocation file, const Tfc__SavedModel *model,
                          TfcTexts tags);
TfcTexts tfcTagsOf(TfcArena *arena, const Tfc__MetaGraphDef *meta);

bool tfcIsCallableSignature(MlirStringRef key);
// A dense tensor of a signature. A sparse or composite value has several, which are numbered.
typedef struct {
  MlirStringRef key, name;
  intptr_t part;                      // -1 for a dense value.
  int dataType;                       // DT_INVALID if it is not stated.
  const Tfc__TensorShapeProto *shape; // Null if it is not stated.
} TfcSignatureTensor;
typedef TFC_VECTOR(TfcSignatureTensor) TfcSignatureTensors;
// Both are sorted by key.
TfcSignatureTensors tfcSignatureInputs(TfcArena *arena, const Tfc__SignatureDef *signature);
TfcSignatureTensors tfcSignatureOutputs(TfcArena *arena, const Tfc__SignatureDef *signature);

// The name of a node; empty if there is none.
MlirStringRef tfcInitializerOf(const Tfc__MetaGraphDef *meta);
typedef TFC_VECTOR(Tfc__AssetFileDef *) TfcAssets;
// Each has a `tensor_info` with a name.
TfcAssets tfcAssetsOf(TfcArena *arena, const Tfc__MetaGraphDef *meta);

// All that refers to the graph from the rest of the meta graph, which is number `index`.
TfcGraphUses tfcUsesOfMetaGraph(TfcRun *run, const Tfc__MetaGraphDef *meta, intptr_t index);
