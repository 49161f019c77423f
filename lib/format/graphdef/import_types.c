// The types of a node's results and of a function's parameters. Nothing flows from operands.
#include "format/graphdef/import.h"
#include "format/graphdef/result_attrs.h"

static const Tfc__TensorShapeProto *listedShape(const Tfc__AttrValue *shapes, intptr_t index,
                                                intptr_t count) {
  return TFC_VALUE_IS(shapes, LIST) && shapes->list->n_shape == (size_t)count
             ? shapes->list->shape[index]
             : NULL;
}

static MlirType withShape(TfcCodec *codec, MlirType type, const Tfc__TensorShapeProto *shape) {
  return type.ptr && shape ? tfcImportShape(codec, shape, tfcElementType(type)) : type;
}

// Old releases could not tell a scalar from an unknown shape.
static bool meansUnknown(const TfcImporter *importer, const TfcNode *node,
                         const Tfc__TensorShapeProto *shape) {
  enum { kLastWithoutScalarPlaceholders = 21 };
  return !shape->n_dim && (tfcBytesAre(node->def->op, "Variable") ||
                           (tfcBytesAre(node->def->op, "Placeholder") &&
                            importer->producer <= kLastWithoutScalarPlaceholders));
}

// `type` is the result's type so far.
static MlirType applyResultAttr(TfcImporter *importer, const TfcNode *node, TfcResultAttr row,
                                intptr_t index, MlirType type) {
  TfcCodec *codec = &importer->codec;
  TfcRun *run = codec->run;
  const Tfc__AttrValue *value = tfcNodeAttr(node, tfcText(row.attr));
  const Tfc__TensorShapeProto *shape = TFC_VALUE_IS(value, SHAPE) ? value->shape : NULL;
  MlirType subtype = TFC_NO_TYPE;
  switch (row.kind) {
  case kTfcShapeOfResult:
    return shape && meansUnknown(importer, node, shape) ? type : withShape(codec, type, shape);
  case kTfcShapesOfResults:
    return withShape(codec, type, listedShape(value, index, node->dataTypes.count));
  case kTfcDataTypeOfSubtype:
    if (!TFC_VALUE_IS(value, TYPE) || !value->type) return type;
    subtype = tfcUnrankedType(tfcImportDataType(codec, tfcBaseType(value->type)));
    break;
  case kTfcShapeOfSubtype:
    if (!tfcSubtypes(run, type).count) return type;
    subtype = withShape(codec, tfcSubtypes(run, type).data[0], shape);
  }
  return subtype.ptr ? tfcWithSubtypes(run, tfcScalarType(tfcElementType(type)), TFC_TYPES(subtype))
                     : subtype;
}

static MlirType resultType(TfcImporter *importer, const TfcNode *node, intptr_t index) {
  TfcCodec *codec = &importer->codec;
  MlirType type = tfcUnrankedType(tfcImportDataType(codec, (int)node->dataTypes.data[index]));
  MlirStringRef op = tfcTextOf(node->def->op);
  const Tfc__AttrValue *value = tfcTextIs(op, "Const") ? tfcNodeAttr(node, tfcText("value")) : NULL;
  if (TFC_VALUE_IS(value, TENSOR))
    return tfcImportShape(codec, value->tensor->tensor_shape, tfcElementType(type));
  if (tfcExecutorOpFor(op)) return type;

  tfcTextConsume(&op, "Stateless");
  TFC_FOR_EACH (row, tfcResultAttrs(op))
    if (row.isRead && type.ptr) type = applyResultAttr(importer, node, row, index, type);
  if (!type.ptr || !(codec->isLossless || importer->takesOutputShapes)) return type;
  const Tfc__AttrValueEntry *noted = TFC_FIND_ENTRY(node->def, attr, tfcText(mark_output_shapes));
  // The ranks that a loop declares hold for every iteration, and have to stay as they are.
  if (!noted || (tfcTextIs(op, "While") && tfcIsRanked(type))) return type;
  MlirType shaped = withShape(codec, type, listedShape(noted->value, index, node->dataTypes.count));
  MlirType both = shaped.ptr ? tfcRefine(codec->run, type, shaped) : shaped;
  return both.ptr ? both : type;
}

bool tfcResultTypesOf(TfcNodeGraph *graph, const TfcNode *node, TfcTypes *types) {
  TfcImporter *importer = graph->importer;
  *types = TFC_SIZED(importer->codec.run->arena, TfcTypes, node->dataTypes.count);
  for (intptr_t i = 0; i < types->count; ++i) {
    types->data[i] = resultType(importer, node, i);
    if (!types->data[i].ptr) return tfcNodeError(graph, node, "%s", importer->codec.problem);
  }
  return true;
}

MlirType tfcArgumentType(TfcImporter *importer, int dataType, Tfc__AttrValueEntry **attrs,
                         size_t count) {
  TfcCodec *codec = &importer->codec;
  const Tfc__AttrValueEntry *shape = tfcFindEntry((const void *)attrs, count,
                                                  tfcText(mark_output_shapes)),
                            *heldTypes = tfcFindEntry((const void *)attrs, count,
                                                      tfcText(mark_handle_dtypes)),
                            *heldShapes = tfcFindEntry((const void *)attrs, count,
                                                       tfcText(mark_handle_shapes));
  MlirType type = tfcUnrankedType(tfcImportDataType(codec, dataType));
  if (dataType != TFC_DT(RESOURCE))
    return withShape(codec, type, shape ? listedShape(shape->value, 0, 1) : NULL);
  if (!heldTypes || !heldShapes || !TFC_VALUE_IS(heldTypes->value, LIST)) return type;
  TfcTypes subtypes = {0};
  const Tfc__AttrValue__ListValue *list = heldTypes->value->list;
  TFC_FOR_EACH_IN (held, list, type) {
    MlirType subtype =
        withShape(codec, tfcUnrankedType(tfcImportDataType(codec, tfcBaseType(held))),
                  listedShape(heldShapes->value, heldIndex, list->n_type));
    if (!subtype.ptr) return subtype;
    TFC_PUSH(codec->run->arena, subtypes, subtype);
  }
  return tfcWithSubtypes(codec->run, type, subtypes);
}
