// The binary reader: bytes as a GraphDef that is imported and exported, and as a SavedModel.
#include "format/proto/binary.h"
#include "format/saved_model/meta_graph.h"
#include "format/saved_model/object_graph.h"
#include "graphs.h"

static void checkSavedModel(TfcArena *arena, MlirStringRef bytes) {
  const Tfc__SavedModel *model = tfcParseBinary(arena, TFC_KIND(saved_model), bytes, NULL);
  if (!model) return;
  const void *again =
      tfcParseBinary(arena, TFC_KIND(saved_model), tfcSerialize(arena, model), NULL);
  REQUIRE(again && tfcMessagesEqual(model, again));
  TfcRun run = {arena, sharedContext()};
  TFC_FOR_EACH_IN (meta, model, meta_graphs) {
    REQUIRE(tfcUsesOfMetaGraph(&run, meta, 0).description.ptr);
    if (meta->object_graph_def) tfcObjectNames(arena, meta->object_graph_def);
    TFC_FOR_EACH_IN (trace, meta->object_graph_def, concrete_functions)
      tfcAddIndexPaths(&run, trace->value->output_signature, &(TfcAttrValues){0});
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  MlirStringRef bytes = {(const char *)data, size};
  TfcArena arena = {0};
  checkSavedModel(&arena, bytes);
  checkGraph(&arena, bytes);
  tfcArenaFree(&arena);
  return 0;
}
