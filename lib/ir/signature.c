#include "ir/signature.h"

#include "ir/attr.h"
#include "ir/function.h"

void tfcSetSignatureAttrs(TfcRun *run, MlirOperation function, const char *list,
                          TfcAttrValues dictionaries) {
  bool hasAny = false;
  TFC_FOR_EACH (dictionary, dictionaries)
    hasAny |= mlirDictionaryAttrGetNumElements(dictionary) > 0;
  tfcSetAttr(run, function, list, hasAny ? tfcMakeArray(run, dictionaries) : TFC_NO_ATTR);
}

void tfcAnnotateSignature(TfcRun *run, MlirOperation function, const char *list, TfcAttrs attrs) {
  TfcAttrValues old = tfcAsArray(run, tfcAttr(function, list)), dictionaries = {0};
  for (intptr_t i = 0; i < attrs.count; ++i) {
    TfcAttrs own = tfcAsDictionary(run, i < old.count ? old.data[i] : TFC_NO_ATTR);
    TFC_PUSH(run->arena, dictionaries,
             tfcMakeDictionary(run, tfcWithAttrs(run, own, TFC_SLICE(attrs, i, i + 1))));
  }
  tfcSetSignatureAttrs(run, function, list, dictionaries);
}

static void padList(TfcRun *run, MlirOperation function, const char *list, intptr_t count) {
  TfcAttrValues dictionaries = tfcAsArray(run, tfcAttr(function, list));
  if (!dictionaries.count) return;
  while (dictionaries.count < count)
    TFC_PUSH(run->arena, dictionaries, tfcMakeDictionary(run, (TfcAttrs){0}));
  tfcSetSignatureAttrs(run, function, list, dictionaries);
}

void tfcExtendSignature(TfcRun *run, MlirOperation function) {
  tfcSyncSignature(run, function);
  padList(run, function, attr_arg_attrs, tfcParameterTypes(run, function).count);
  padList(run, function, attr_res_attrs, tfcReturnTypes(run, function).count);
  tfcRemoveAttr(run, function, mark_tf_input_shapes);
}

static void stripList(TfcRun *run, MlirOperation function, const char *list) {
  TfcAttrValues dictionaries = {0};
  TFC_FOR_EACH (dictionary, tfcAsArray(run, tfcAttr(function, list))) {
    TfcAttrs kept = {0};
    TFC_FOR_EACH (attr, tfcAsDictionary(run, dictionary))
      if (!tfcTextStartsWith(tfcText(attr.name), dialect_tf_saved_model "."))
        TFC_PUSH(run->arena, kept, attr);
    TFC_PUSH(run->arena, dictionaries, tfcMakeDictionary(run, kept));
  }
  tfcSetSignatureAttrs(run, function, list, dictionaries);
}

void tfcStripSavedModelSignature(TfcRun *run, MlirOperation function) {
  stripList(run, function, attr_arg_attrs);
  stripList(run, function, attr_res_attrs);
}
