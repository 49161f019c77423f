#include "dialect/tf_executor/model_form.h"

#include "dialect/tf_executor/islands.h"

bool tfcIsModel(MlirOperation module) { return tfcHasAttr(module, TFC_MODEL_ATTR); }
bool tfcIsModelGraph(MlirOperation function) { return tfcHasAttr(function, TFC_GRAPH_ATTR); }

bool tfcHasFixedSignature(MlirOperation function) {
  return tfcIsModelGraph(function) || (tfcIsPublic(function) && tfcIsModel(tfcParent(function)));
}

MlirOperation tfcBuildPin(TfcBuilder *builder, MlirStringRef name, TfcValues values,
                          MlirValue control, bool isFed) {
  TfcRun *run = builder->run;
  MlirOperation pin =
      TFC_BUILD(builder, tf__TfcName, values, isFed ? tfcTypesOf(run, values) : (TfcTypes){0},
                TFC_ATTRS({TFC_PIN_NAME_ATTR, tfcMakeText(run, name)}));
  return tfcWrapInIsland(builder, pin,
                         values.count || !control.ptr ? (TfcValues){0} : TFC_VALUES(control));
}

bool tfcShapesDescribe(TfcRun *run, MlirAttribute shapes, TfcTypes types) {
  TfcAttrValues items = tfcAsArray(run, shapes);
  if (items.count && items.count != types.count) return false;
  for (intptr_t i = 0; i < items.count; ++i) {
    MlirType described = tfcAsShapedType(run, items.data[i], tfcElementType(types.data[i]));
    if (!described.ptr || (!tfcHasElements(described, kTfcResource) &&
                           !tfcShapesCompatible(described, types.data[i])))
      return false;
  }
  return true;
}

MlirOperation tfcPinIn(MlirOperation island) {
  MlirOperation op = tfcIsIsland(island) ? tfcWrappedOp(island) : TFC_NO_OP;
  return tfcIsOp(op, tf__TfcName) ? op : TFC_NO_OP;
}

MlirStringRef tfcNodeOfTensor(MlirStringRef tensor) {
  tfcTextConsume(&tensor, "^");
  return tfcTextSplit(&tensor, ':');
}

// `redirects` leads from a signature's name and a node's, as attributes, to a node's.
static TfcTexts nodesOf(TfcRun *run, MlirAttribute signature, const char *side,
                        const TfcMap *redirects) {
  TfcTexts nodes = {0};
  TFC_FOR_EACH (entry, tfcAsArray(run, tfcEntry(signature, side))) {
    TfcAttrValues pair = tfcAsArray(run, entry);
    if (!pair.count) continue;
    MlirStringRef node = tfcNodeOfTensor(tfcAsString(TFC_LAST(pair)));
    const TfcMapEntry *other =
        tfcMapFindPair(redirects, tfcEntry(signature, "name").ptr, tfcMakeText(run, node).ptr);
    TFC_PUSH(run->arena, nodes, other ? tfcAsString((MlirAttribute){other->value}) : node);
  }
  return nodes;
}

TfcModelSignatures tfcModelSignatures(TfcRun *run, MlirOperation module) {
  TfcMap redirects = {0}, none = {0};
  TFC_FOR_EACH (entry, tfcAsArray(run, tfcAttr(module, TFC_REDIRECTS_ATTR))) {
    TfcAttrValues parts = tfcAsArray(run, entry);
    if (parts.count == 3)
      tfcMapAtPair(run->arena, &redirects, parts.data[0].ptr, parts.data[1].ptr)->value =
          (void *)parts.data[2].ptr;
  }
  TfcModelSignatures signatures = {0};
  TFC_FOR_EACH (signature, tfcAsArray(run, tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "signatures")))
    TFC_PUSH(run->arena, signatures,
             (TfcModelSignature){tfcAsString(tfcEntry(signature, "name")),
                                 nodesOf(run, signature, "inputs", &none),
                                 nodesOf(run, signature, "outputs", &redirects)});
  return signatures;
}
