// Replaces anonymous iterators by named ones.
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"
#include "support/text_map.h"

enum { kIteratorsCount };

static void giveName(TfcRun *run, MlirOperation anonymous, MlirStringRef name) {
  TfcBuilder builder = tfcInPlaceOf(run, anonymous);
  MlirValue named = TFC_BUILD_VALUE(
      &builder, tfcResultType(anonymous, 0), tf_Iterator,
      .attrs = TFC_ATTRS({attr_container, tfcMakeString(run, "")},
                         {attr_output_shapes, tfcAttr(anonymous, attr_output_shapes)},
                         {attr_output_types, tfcAttr(anonymous, attr_output_types)},
                         {attr_shared_name, tfcMakeText(run, name)}));
  tfcReplaceUses(run, tfcResult(anonymous, 0), named);
  if (!tfcAnyResultUsed(anonymous)) tfcErase(run, anonymous);
  ++run->counts[kIteratorsCount];
}

static bool nameIterators(TfcRun *run, MlirOperation module) {
  const TfcOpKind kinds[] = {tf_AnonymousIterator, tf_AnonymousIteratorV2, tf_AnonymousIteratorV3};
  TfcTextMap taken = {0};
  // So that the first gets a number too.
  MlirStringRef stem = tfcText("_iterator");
  tfcTextSetAdd(run->arena, &taken, stem);
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    tfcTextSetAdd(run->arena, &taken, tfcStringAttr(op, attr_shared_name));
  for (intptr_t i = 0; i < TFC_COUNT_OF(kinds); ++i)
    TFC_FOR_EACH (op, tfcCollect(run, module, kinds[i]))
      if (!tfcIsModelGraph(tfcEnclosing(op, func_func)))
        giveName(run, op, tfcTextSetAddUnique(run->arena, &taken, stem, ""));
  return true;
}

const TfcPassDef tfcNameAnonymousIteratorsPass = {
    .name = "tf-name-anonymous-iterators",
    .anchor = "builtin.module",
    .summary = "Name anonymous iterators, so that all runs of each op share one",
    .description =
        "Each `tf.AnonymousIterator`, V2 or V3 becomes a `tf.Iterator` named `_iterator1`, "
        "`_iterator2` and so on. That changes the program: all runs of the op then share one "
        "iterator. A V2 whose deleter is used stays beside it. A `tfc.graph` function is left "
        "alone.",
    .differences = TFC_NAMES("Names that are in use are skipped, and the op keeps its `device`."),
    .statistics = TFC_STATISTICS([kIteratorsCount] = {"iterators", "Iterators named"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = nameIterators,
};
