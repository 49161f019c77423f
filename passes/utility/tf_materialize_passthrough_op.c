// Replaces each MlirPassthroughOp by the ops of the module that it holds as text.
#include "dialect/tf/host_module.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

static MlirOperation findMain(MlirModule module) {
  TFC_FOR_EACH_OP (op, mlirModuleGetBody(module))
    if (tfcIsFunction(op) && tfcTextIs(tfcSymbolName(op), "main")) return op;
  return TFC_NO_OP;
}

static bool checkTypes(TfcRun *run, MlirOperation op, TfcTypes outer, TfcTypes inner,
                       const char *outerNoun, const char *innerNoun) {
  if (outer.count != inner.count)
    return tfcError(op,
                    "mismatch between MLIR Opaque Op number of %s (%td) and main() entry point in "
                    "the module (%td %s)",
                    outerNoun, outer.count, inner.count, innerNoun);
  for (intptr_t i = 0; i < outer.count; ++i)
    if (!tfcCastCompatible(run, outer.data[i], inner.data[i]))
      return tfcError(op, "MLIR Opaque Op has %s among its %s where main() has %s",
                      tfcTypeText(run, outer.data[i]), outerNoun, tfcTypeText(run, inner.data[i]));
  return true;
}

static bool checkEntry(TfcRun *run, MlirOperation op, MlirOperation entry) {
  if (!entry.ptr) return tfcError(op, "MLIR Opaque Op expects a main() entry point");
  if (!checkTypes(run, op, tfcOperandTypes(run, op), tfcParameterTypes(run, entry), "operands",
                  "args") ||
      !checkTypes(run, op, tfcResultTypes(run, op), tfcReturnTypes(run, entry), "results",
                  "results"))
    return false;
  if (!tfcHasOneBlock(entry, 0) || !tfcIsOp(tfcTerminator(entry, 0), func_return))
    return tfcError(op, "MLIR Opaque Op expects a main() entry point with a single block");
  TFC_FOR_EACH (inner, tfcCollectAll(run, entry))
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, inner))
      return tfcError(op, "MLIR Opaque Op expects a main() that names no symbol, but it names %s",
                      tfcAttrText(run, symbol));
  return true;
}

// The text's own locations point into no file.
static void adopt(TfcRun *run, MlirOperation inner, const TfcBuilder *place) {
  mlirOperationSetLocation(inner, place->location);
  if (!tfcInDialect(inner, dialect_tf) || tfcHasTrait(inner, kTfcOpTerminator)) return;
  TFC_FOR_EACH (attr, place->inherited)
    if (!tfcStringAttr(inner, attr.name).length) tfcSetAttr(run, inner, attr.name, attr.value);
}

static void substitute(TfcRun *run, MlirOperation op, MlirOperation entry) {
  TfcBuilder builder = tfcInPlaceOf(run, op);
  TFC_FOR_EACH (inner, tfcCollectAll(run, entry)) adopt(run, inner, &builder);
  MlirBlock body = tfcBody(entry, 0);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    MlirValue parameter = tfcArgument(body, i);
    tfcReplaceUses(run, parameter, tfcCastTo(&builder, tfcOperand(op, i), tfcTypeOf(parameter)));
  }
  TfcValues results = tfcMoveBody(&builder, body);
  for (intptr_t i = 0; i < results.count; ++i)
    results.data[i] = tfcCastTo(&builder, results.data[i], tfcResultType(op, i));
  tfcReplaceOp(run, op, results);
}

// Adds the ops of this kind that the text holds to `pending`.
static bool materialize(TfcRun *run, MlirOperation op, TfcOps *pending) {
  MlirStringRef reason;
  MlirModule module = tfcParseEmbeddedModule(run, tfcStringAttr(op, attr_mlir_module), &reason);
  if (!module.ptr)
    return tfcError(op, "could not parse attached MLIR module: %.*s", TFC_FMT(reason));
  MlirOperation entry = findMain(module);
  bool fits = checkEntry(run, op, entry);
  if (fits) {
    TFC_PUSH_ALL(run->arena, *pending, tfcCollect(run, entry, tf_MlirPassthroughOp));
    substitute(run, op, entry);
  }
  mlirModuleDestroy(module);
  return fits;
}

static bool materializeAll(TfcRun *run, MlirOperation function) {
  TfcOps pending = {0};
  if (!tfcIsModelGraph(function)) pending = tfcCollect(run, function, tf_MlirPassthroughOp);
  run->unchanged = !pending.count;
  bool succeeded = true;
  for (intptr_t i = 0; i < pending.count; ++i)
    succeeded &= materialize(run, pending.data[i], &pending);
  return succeeded;
}

const TfcPassDef tfcMaterializePassthroughOpPass = {
    .name = "tf-materialize-passthrough-op",
    .anchor = "func.func",
    .summary = "Replace each MlirPassthroughOp by the ops that it holds",
    .description = "The attribute `mlir_module` must be a module whose `@main` has one block, and "
                   "takes and gives what the op does.",
    .differences = TFC_NAMES("The pass fails after an error.",
                             "Values are cast where their types differ. Types that conflict are "
                             "an error, as is a body that names a symbol.",
                             "The new ops get the op's location, and its device unless they have "
                             "one. An MlirPassthroughOp among them is replaced too."),
    // The text may be of any dialect, and none can be loaded while functions run in parallel.
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor, dialect_tf_device,
                          dialect_tf_saved_model, dialect_tfl, dialect_arith, dialect_cf,
                          dialect_scf, dialect_tensor, "quant", "shape"),
    .run = materializeAll,
};
