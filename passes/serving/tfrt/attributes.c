// The attributes of a kernel as TFRT holds them.
#include "lowering.h"
#include "support/device_name.h"

static MlirAttribute coreShape(MlirAttribute shape) {
  return tfcShimAttrGet(dialect_corert, "shape",
                        tfcShimAttrPayload(shape, dialect_tf_type, "shape"), TFC_NO_TYPE);
}

static MlirAttribute convertType(TfcRun *run, MlirType type) {
  const TfcElements own = kTfcString | kTfcResource | kTfcVariant | kTfcQInt8 | kTfcQInt16 |
                          kTfcQInt32 | kTfcQUInt8 | kTfcQUInt16;
  if (tfcIsTensor(type)) return coreShape(tfcMakeShape(run, type));
  if (tfcHasElements(type, own))
    return mlirTypeAttrGet(
        tfcOwnType(run, dialect_corert, tfcTypeDefOf(tfcElementKind(type))->keyword));
  return tfcHasElements(type, kTfcBool | kTfcNumbers) ? mlirTypeAttrGet(type) : TFC_NO_ATTR;
}

MlirAttribute tfcLoweredAttr(TfcRun *run, MlirAttribute attr) {
  if (mlirAttributeIsAUnit(attr)) return tfcMakeBool(run, true);
  if (mlirAttributeIsAInteger(attr) || mlirAttributeIsAFloat(attr) || tfcAsString(attr).data ||
      tfcIsDense(attr))
    return attr;
  if (tfcAsType(attr).ptr) return convertType(run, tfcAsType(attr));
  if (tfcShimAttrPayload(attr, dialect_tf_type, "shape").ptr) return coreShape(attr);
  if (!tfcIsArray(attr)) return TFC_NO_ATTR;
  TfcAttrValues items = tfcAsArray(run, attr);
  for (intptr_t i = 0; i < items.count; ++i) {
    items.data[i] = tfcLoweredAttr(run, items.data[i]);
    if (!items.data[i].ptr) return TFC_NO_ATTR;
  }
  return tfcMakeArray(run, items);
}

static bool isLeftOut(const TfcExportedNode *node, MlirStringRef name) {
  if (tfcTextIs(name, mark_device)) return !tfcIsOp(node->op, tf_BatchFunction);
  if (tfcTextIs(name, attr_Truncate))
    return !tfcTextIs(node->kind, "Cast") && tfcIsOp(node->op, tf_Cast);
  return tfcTextHolds(name, "f.") ||
         tfcTextIsAny(name, TFC_NAMES(mark_output_shapes, attr_operandSegmentSizes,
                                      attr_resultSegmentSizes, attr_arg_attrs, attr_res_attrs));
}

// Sorted, and with the derived ones. Null after an error.
static MlirAttribute allAttrs(TfcTfrtModule *module, const TfcExportedNode *node) {
  TfcRun *run = module->conversion.run;
  TfcExporter *exporter = &module->conversion.exporter;
  TfcAttrs attrs = tfcAttrs(run, node->op);
  TfcAttrEntries derived = {0};
  if (node->def && !tfcAddDerivedAttrs(exporter, node, &derived)) return TFC_NO_ATTR;
  TFC_FOR_EACH (entry, derived)
    if (!tfcBytesAre(entry->key, mark_output_shapes))
      TFC_PUSH(
          run->arena, attrs,
          tfcNamedAttr(run, tfcTextOf(entry->key), tfcImportAttr(&exporter->codec, entry->value)));
  return tfcMakeDictionary(run, attrs);
}

static MlirAttribute functionName(TfcTfrtModule *module, MlirOperation op, MlirAttribute symbol) {
  TfcRun *run = module->conversion.run;
  MlirStringRef name = tfcNameInGraph(run, module->conversion.module, tfcReferencedName(symbol));
  if (name.data && tfcIsOp(op, tf_XlaLaunch) && tfcIsGpuDevice(tfcStringAttr(op, mark_device)))
    name = tfcReferencedName(symbol);
  return name.data ? tfcMakeText(run, name) : TFC_NO_ATTR;
}

bool tfcLowerAttrs(TfcTfrtModule *module, const TfcExportedNode *node, MlirAttribute *attrs,
                   MlirAttribute *functions) {
  TfcRun *run = module->conversion.run;
  MlirAttribute all = allAttrs(module, node);
  if (!all.ptr) return false;
  TfcMapEntry *known =
      tfcMapAtPair(run->arena, &module->convertedAttrs, all.ptr, tfcOpName(node->op).data);
  if (!known->value) {
    TfcAttrValues plain = {0}, named = {0};
    TFC_FOR_EACH (attr, tfcAsDictionary(run, all)) {
      MlirStringRef name = mlirIdentifierStr(attr.id);
      bool isFunction = tfcIsSymbolRef(attr.value);
      if (isLeftOut(node, name) || (isFunction && !functions)) continue;
      MlirAttribute value =
          isFunction ? functionName(module, node->op, attr.value) : tfcLoweredAttr(run, attr.value);
      if (!value.ptr) {
        tfcWarning(node->op, isFunction ? "failed to create func attributes."
                                        : "failed to lower attributes.");
        return tfcRejectOp(node->op);
      }
      TFC_PUSH(run->arena, *(isFunction ? &named : &plain),
               tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeText(run, name), value)));
    }
    MlirAttribute *both = known->value = TFC_NEW(run->arena, MlirAttribute, 2);
    both[0] = tfcMakeArray(run, plain);
    both[1] = tfcMakeArray(run, named);
  }
  *attrs = ((MlirAttribute *)known->value)[0];
  if (functions) *functions = ((MlirAttribute *)known->value)[1];
  return true;
}
