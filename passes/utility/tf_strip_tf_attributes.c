// Removes TensorFlow's attributes from modules and signatures, for tools that lack its dialects.
#include "ir/signature.h"
#include "pass/pass.h"

static bool isTensorFlows(TfcAttr attr) {
  MlirStringRef name = tfcText(attr.name);
  return tfcTextStartsWith(name, "tf.") || tfcTextStartsWith(name, "tf_") ||
         tfcTextIs(mlirDialectGetNamespace(mlirAttributeGetDialect(attr.value)), dialect_tf_type);
}

static MlirAttribute stripped(TfcRun *run, MlirAttribute dictionary) {
  TfcAttrs kept = {0};
  TFC_FOR_EACH (attr, tfcAsDictionary(run, dictionary))
    if (!isTensorFlows(attr)) TFC_PUSH(run->arena, kept, attr);
  return tfcMakeDictionary(run, kept);
}

static void stripSignature(TfcRun *run, MlirOperation function, const char *list) {
  TfcAttrValues dictionaries = {0};
  TFC_FOR_EACH (dictionary, tfcAsArray(run, tfcAttr(function, list)))
    TFC_PUSH(run->arena, dictionaries, stripped(run, dictionary));
  tfcSetSignatureAttrs(run, function, list, dictionaries);
}

static bool stripAttributes(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (op, tfcCollect(run, root, tf_saved_model_session_initializer))
    if (tfcSymbolRefs(run, op).count)
      return tfcOpError(op, "needs the attributes that export its functions; run "
                            "tf-saved-model-convert-session-initializer-to-function first");
  TFC_FOR_EACH (global, tfcCollect(run, root, tf_saved_model_global_tensor))
    tfcRemoveAttr(run, global, mark_tf_saved_model_exported_names);
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    tfcShimSetDiscardableAttrs(module, stripped(run, tfcShimDiscardableAttrs(module)));
    TFC_FOR_EACH (function, tfcFunctions(run, module)) {
      tfcShimSetDiscardableAttrs(function, stripped(run, tfcShimDiscardableAttrs(function)));
      stripSignature(run, function, attr_arg_attrs);
      stripSignature(run, function, attr_res_attrs);
    }
  }
  return true;
}

const TfcPassDef tfcStripTfAttributesPass = {
    .name = "tf-strip-tf-attributes",
    .anchor = "builtin.module",
    .summary = "Remove TensorFlow's attributes from modules, functions and signatures",
    .description = "Removes each attribute whose name begins with `tf.` or `tf_`, or whose value "
                   "is of the `tf_type` dialect. Other ops keep theirs.",
    .differences = TFC_NAMES("Global tensors lose their exported names, and session initializers "
                             "are an error. Neither would be valid afterwards."),
    .run = stripAttributes,
};
