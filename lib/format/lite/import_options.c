// The fields of an options table as attributes.
#include "format/lite/importer.h"
#include "format/lite/options.h"

MlirAttribute tfcLiteDenseArray(TfcRun *run, TfcLiteList list) {
  MlirContext context = run->context;
  size_t size = tfcLiteSize(list.kind);
  void *items =
      tfcAllocate(run->arena, (size_t)list.count, size < sizeof(int) ? sizeof(int) : size);
  if (list.kind == kTfcLiteBool) {
    for (intptr_t i = 0; i < list.count; ++i) ((int *)items)[i] = (int)tfcLiteIntAt(list, i);
    return mlirDenseBoolArrayGet(context, list.count, items);
  }
  if (list.count) memcpy(items, list.data, (size_t)list.count * size);
  if (list.kind == kTfcLiteFloat) return mlirDenseF32ArrayGet(context, list.count, items);
  if (size == 1) return mlirDenseI8ArrayGet(context, list.count, items);
  return size == 4 ? mlirDenseI32ArrayGet(context, list.count, items)
                   : mlirDenseI64ArrayGet(context, list.count, items);
}

static MlirAttribute rawValue(TfcRun *run, const void *table, TfcLiteFieldId id) {
  const TfcLiteField *field = &tfcLiteFields[id];
  if (field->isVector) return tfcLiteDenseArray(run, tfcLiteList(table, id));
  if (field->kind == kTfcLiteString) return tfcMakeText(run, tfcLiteText(table, id));
  if (field->kind == kTfcLiteFloat) return tfcMakeF32(run, tfcLiteFloat(table, id));
  if (field->kind == kTfcLiteBool) return tfcMakeBool(run, tfcLiteInt(table, id));
  unsigned bits = 8 * (unsigned)tfcLiteSize(field->kind);
  MlirType type = field->kind == kTfcLiteUInt32 ? mlirIntegerTypeUnsignedGet(run->context, bits)
                                                : mlirIntegerTypeGet(run->context, bits);
  return mlirIntegerAttrGet(type, tfcLiteInt(table, id));
}

// Null for an enum's number that names no member. `rule` is null for a discardable attribute.
static MlirAttribute rowValue(TfcRun *run, const void *table, TfcLiteFieldId id,
                              const TfcAttrRule *rule) {
  const TfcLiteField *field = &tfcLiteFields[id];
  if (field->isVector) {
    TfcLiteList list = tfcLiteList(table, id);
    TfcAttrValues items = {0};
    for (intptr_t i = 0; i < list.count; ++i)
      TFC_PUSH(run->arena, items,
               list.kind == kTfcLiteFloat ? tfcMakeF32(run, tfcLiteFloatAt(list, i))
                                          : tfcMakeI64(run, tfcLiteIntAt(list, i)));
    return tfcMakeArray(run, items);
  }
  if (!field->members) return rawValue(run, table, id);
  const char *member = tfcLiteMemberName(id, tfcLiteInt(table, id));
  if (!member) return TFC_NO_ATTR;
  if (rule && rule->kind == kTfcAttrType)
    return mlirTypeAttrGet(tfcLiteElement(run, tfcLiteInt(table, id)));
  MlirAttribute name = tfcMakeString(run, member);
  return rule && rule->kind == kTfcAttrOwn
             ? tfcShimAttrGet(rule->dialect, rule->keyword, name, TFC_NO_TYPE)
             : name;
}

bool tfcImportRowOptions(TfcRun *run, const TfcOpDef *def, TfcLiteTableId kind, const void *table,
                         TfcAttrs *attrs) {
  *attrs = tfcWithAttrs(run, *attrs, (TfcAttrs){0});
  TFC_FOR_EACH_LITE_FIELD(id, kind) {
    const TfcLiteField *field = &tfcLiteFields[id];
    const TfcAttrRule *rule = NULL;
    for (intptr_t i = 0; i < def->attrs.count; ++i)
      if (!strcmp(def->attrs.data[i].name, field->name)) rule = def->attrs.data[i].rule;
    // The fields that no row has are all numbers.
    if (tfcIsDerivedField(id) || (!rule && tfcLiteInt(table, id) == field->initial)) continue;
    TFC_PUSH(run->arena, *attrs, (TfcAttr){field->name, rowValue(run, table, id, rule)});
    if (!TFC_LAST(*attrs).value.ptr) return false;
  }
  return true;
}

static MlirAttribute subgraphRef(const TfcLiteImporter *importer, int64_t index) {
  if (index == -1) return tfcMakeI32(importer->run, index);
  if (index >= 0 && index < importer->subgraphs.count)
    return tfcSymbolRef(importer->run, importer->subgraphs.data[index].function);
  tfcLiteImportError(importer, "there is no subgraph %lld, but only %td", (long long)index,
                     importer->subgraphs.count);
  return TFC_NO_ATTR;
}

static MlirAttribute subgraphRefs(const TfcLiteImporter *importer, const void *table,
                                  TfcLiteFieldId id) {
  TfcRun *run = importer->run;
  if (!tfcLiteFields[id].isVector) return subgraphRef(importer, tfcLiteInt(table, id));
  TfcAttrValues refs = {0};
  TFC_FOR_EACH (index, tfcLiteInts(run->arena, table, id)) {
    TFC_PUSH(run->arena, refs, subgraphRef(importer, index));
    if (!TFC_LAST(refs).ptr) return TFC_NO_ATTR;
  }
  return tfcMakeArray(run, refs);
}

MlirAttribute tfcImportRawOptions(const TfcLiteImporter *importer, TfcLiteTableId kind,
                                  const void *table) {
  TfcRun *run = importer->run;
  TfcAttrs attrs = {0};
  TFC_FOR_EACH_LITE_FIELD(id, kind) {
    if (!tfcLiteHas(table, id) && !tfcNamesSubgraphs(id)) continue;
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){tfcLiteFields[id].name, tfcNamesSubgraphs(id)
                                                   ? subgraphRefs(importer, table, id)
                                                   : rawValue(run, table, id)});
    if (!TFC_LAST(attrs).value.ptr) return TFC_NO_ATTR;
  }
  return tfcMakeDictionary(run, attrs);
}
