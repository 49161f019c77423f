#include "input_shapes.h"

#include "analysis/call_graph.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ops/shape/fact.h"

// @main, or else the only entry or exported function that takes anything.
static MlirOperation entryOf(TfcRun *run, MlirOperation module) {
  MlirOperation named = tfcLookup(run, module, tfcText("main"));
  if (tfcIsFunction(named) && !tfcIsDeclaration(named)) return named;
  TfcOps candidates = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if ((tfcIsEntryFunction(function) || tfcIsExported(function)) &&
        tfcArgumentCount(tfcBody(function, 0)))
      TFC_PUSH(run->arena, candidates, function);
  return candidates.count == 1 ? candidates.data[0] : TFC_NO_OP;
}

static TfcTexts splitAt(TfcRun *run, MlirStringRef text, char separator) {
  TfcTexts parts = {0};
  for (bool hasMore = true; hasMore;) {
    size_t length = text.length;
    TFC_PUSH(run->arena, parts, tfcTextSplit(&text, separator));
    hasMore = TFC_LAST(parts).length < length;
  }
  return parts;
}

static bool parseShape(TfcRun *run, MlirStringRef text, TfcShape *shape) {
  *shape = tfcTextIs(text, "*") ? TFC_UNRANKED : TFC_SCALAR;
  if (shape->count || !text.length) return true;
  TFC_FOR_EACH (word, splitAt(run, text, ',')) {
    int64_t size = kTfcDynamic;
    if (!tfcTextIsAny(word, TFC_NAMES("?", "-1")) && !tfcTextToCount(word, &size)) return false;
    TFC_PUSH(run->arena, *shape, size);
  }
  return shape->count <= kTfcMaxRank;
}

static bool refineParameters(TfcRun *run, MlirOperation entry, MlirStringRef text, TfcTypes types) {
  TfcTexts shapes = splitAt(run, text, ':');
  if (shapes.count > types.count)
    return tfcError(entry, "input-arg-shapes has %td shapes, but the function has %td parameters",
                    shapes.count, types.count);
  for (intptr_t i = 0; i < shapes.count; ++i) {
    TfcShape shape;
    if (!parseShape(run, shapes.data[i], &shape))
      return tfcError(entry, "input-arg-shapes: '%.*s' is not a shape such as 8,?,3",
                      TFC_FMT(shapes.data[i]));
    MlirType old = types.data[i];
    if (shape.count < 0) continue;
    types.data[i] = tfcIsTensor(old)
                        ? tfcRefine(run, old, tfcTypeOfShape(shape, tfcElementType(old)))
                        : TFC_NO_TYPE;
    if (!types.data[i].ptr)
      return tfcError(entry, "input-arg-shapes: '%.*s' does not fit parameter %td of type %s",
                      TFC_FMT(shapes.data[i]), i, tfcTypeText(run, old));
  }
  return true;
}

bool tfcApplyInputShapes(TfcRun *run, MlirOperation module, MlirStringRef text, TfcOps *casts) {
  bool hasShape = false;
  TFC_FOR_EACH (word, splitAt(run, text, ':')) hasShape |= !tfcTextIs(word, "*");
  if (!hasShape) return tfcError(module, "Missing input argument shapes");
  MlirOperation entry = entryOf(run, module);
  if (!entry.ptr) return tfcError(module, "Input shapes provided but no `main` function found.");
  if (tfcCallNode(tfcCallGraph(run, module), entry)->incoming.count)
    return tfcError(entry, "input-arg-shapes cannot change a function that the module refers to");
  TfcTypes types = tfcParameterTypes(run, entry);
  if (!refineParameters(run, entry, text, types)) return false;

  TfcBuilder builder = tfcAtStart(run, tfcBody(entry, 0), tfcLocation(entry));
  for (intptr_t i = 0; i < types.count; ++i) {
    MlirValue parameter = tfcArgument(builder.block, i);
    MlirType old = tfcTypeOf(parameter);
    if (old.ptr == types.data[i].ptr) continue;
    TfcUses uses = tfcUses(run, parameter);
    mlirValueSetType(parameter, types.data[i]);
    MlirValue cast = tfcCastTo(&builder, parameter, old);
    TFC_FOR_EACH (use, uses) tfcSetUse(run, use, cast);
    TFC_PUSH(run->arena, *casts, tfcDefiningOp(cast));
  }
  tfcSetSignature(run, entry, types, tfcReturnTypes(run, entry));
  return true;
}
