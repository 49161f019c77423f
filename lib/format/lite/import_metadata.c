// What a model has beside its subgraphs: description, metadata, control edges, attached files.
#include "format/lite/archive.h"
#include "format/lite/importer.h"
#include "support/varint.h"

// An index is stored doubled.
static bool takeOperator(MlirStringRef *bytes, const TfcLiteSubgraph *subgraph, uint64_t *index) {
  bool isValid = tfcTakeVarint(bytes, index) && *index % 2 == 0;
  *index /= 2;
  return isValid && *index < (uint64_t)subgraph->operators.count;
}

static bool readEdges(TfcArena *arena, MlirStringRef *bytes, TfcLiteSubgraph *subgraph) {
  uint64_t count, from, to;
  if (!tfcTakeVarint(bytes, &count)) return false;
  subgraph->awaited = TFC_NEW(arena, TfcInts, subgraph->operators.count);
  subgraph->isOrdered = TFC_NEW(arena, bool, subgraph->operators.count);
  for (; count; --count) {
    if (!takeOperator(bytes, subgraph, &from) || !takeOperator(bytes, subgraph, &to) || from >= to)
      return false;
    TFC_PUSH(arena, subgraph->awaited[to], (int64_t)from);
    subgraph->isOrdered[from] = subgraph->isOrdered[to] = true;
  }
  return true;
}

static bool importControlEdges(TfcLiteImporter *importer, MlirStringRef bytes) {
  uint64_t version, count;
  bool isValid = tfcTakeVarint(&bytes, &version) && version == 1 && tfcTakeVarint(&bytes, &count) &&
                 count <= (uint64_t)importer->subgraphs.count;
  for (uint64_t i = 0; isValid && i < count; ++i)
    isValid = readEdges(importer->run->arena, &bytes, &importer->subgraphs.data[i]);
  return (isValid && !bytes.length) ||
         tfcLiteImportError(importer, TFC_LITE_EDGES_ENTRY
                            " is damaged, or has an edge that leads to no later operator");
}

static bool importEntries(TfcLiteImporter *importer, MlirOperation module) {
  TfcRun *run = importer->run;
  TfcLiteList entries = tfcLiteList(importer->model, lite_Model_metadata);
  TfcTextMap seen = {0};
  TfcAttrs kept = {0};
  for (intptr_t i = 0; i < entries.count; ++i) {
    const void *entry = tfcLiteChildAt(entries, i);
    MlirStringRef name = tfcLiteText(entry, lite_Metadata_name);
    MlirStringRef bytes = tfcLiteBufferData(importer, tfcLiteInt(entry, lite_Metadata_buffer));
    tfcLiteLookAt(importer, "metadata entry", i);
    if (!name.length) return tfcLiteImportError(importer, "it has no name");
    if (!tfcTextSetAdd(run->arena, &seen, name)) {
      tfcLiteImportWarning(importer, "it is dropped, since an earlier one has its name");
    } else if (tfcTextIs(name, "debug_metadata")) {
      tfcLiteImportWarning(importer, "debug_metadata is dropped: it refers to positions of ops");
    } else if (tfcTextIs(name, TFC_LITE_EDGES_ENTRY)) {
      if (!importControlEdges(importer, bytes)) return false;
    } else if (!tfcTextIs(name, TFC_LITE_LOCATION_ENTRY)) {
      if (!tfcLiteMayCopy(importer, bytes.length)) return false;
      TFC_PUSH(run->arena, kept,
               (TfcAttr){NULL, tfcMakeText(run, bytes), mlirIdentifierGet(run->context, name)});
    }
  }
  importer->part = NULL;
  if (kept.count) tfcSetAttr(run, module, mark_tfl_metadata, tfcMakeDictionary(run, kept));
  return true;
}

static bool importTail(TfcLiteImporter *importer, MlirOperation module) {
  TfcRun *run = importer->run;
  MlirStringRef archive;
  size_t start, unread = importer->end;
  const char *problem = tfcTakeArchive(run->arena, importer->bytes, unread, &archive, &start);
  if (problem) return tfcLiteImportError(importer, "%s", problem);
  if (archive.data) tfcSetAttr(run, module, mark_tfl_attached_files, tfcMakeText(run, archive));
  while (unread < start && !importer->bytes.data[unread]) ++unread;
  if (unread < start)
    tfcWarningAt(importer->file,
                 "the %zu bytes after the model are dropped: nothing refers to them",
                 start - importer->end);
  return true;
}

bool tfcImportLiteMetadata(TfcLiteImporter *importer, MlirOperation module) {
  TfcRun *run = importer->run;
  MlirStringRef description = tfcLiteText(importer->model, lite_Model_description);
  tfcSetAttr(run, module, mark_tfl_schema_version, tfcMakeI32(run, kTfcLiteSchemaVersion));
  if (description.length)
    tfcSetAttr(run, module, mark_tfl_description, tfcMakeText(run, description));
  if (tfcLiteList(importer->model, lite_Model_metadata_buffer).count)
    tfcLiteImportWarning(importer, "the obsolete metadata_buffer is dropped");
  return importEntries(importer, module) && importTail(importer, module);
}
