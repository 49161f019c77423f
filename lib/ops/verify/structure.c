#include "ops/verify/structure.h"

#include "ops/hooks.h"
static bool isScalarAttr(TfcRun *run, const TfcAttrRule *rule, MlirAttribute attr) {
  switch (rule->kind) {
  case kTfcAttrAny: return true;
  case kTfcAttrBool: return tfcIsBool(attr);
  case kTfcAttrI32:
  case kTfcAttrI64: {
    MlirType type = tfcIsInt(attr) ? mlirAttributeGetType(attr) : TFC_NO_TYPE;
    return tfcHasElements(type, rule->kind == kTfcAttrI32 ? kTfcI32 : kTfcI64) &&
           mlirIntegerTypeIsSignless(type) &&
           (rule->isArray || !rule->hasMinimum || tfcAsInt(attr, 0) >= rule->minimum);
  }
  case kTfcAttrF32:
    return mlirAttributeIsAFloat(attr) && mlirTypeIsAF32(mlirAttributeGetType(attr));
  case kTfcAttrString:
    return mlirAttributeIsAString(attr) &&
           (!rule->choices || tfcTextIsAny(tfcAsString(attr), rule->choices));
  case kTfcAttrShape:
    return tfcShimAttrPayload(attr, dialect_tf_type, "shape").ptr ||
           tfcTextStartsWith(tfcText(tfcAttrText(run, attr)), "#tf_type.shape<");
  case kTfcAttrType: return mlirAttributeIsAType(attr);
  case kTfcAttrElements:
    return mlirAttributeIsAElements(attr) || mlirTypeIsAShaped(mlirAttributeGetType(attr));
  case kTfcAttrSymbol: return mlirAttributeIsASymbolRef(attr);
  case kTfcAttrFlatSymbol: return mlirAttributeIsAFlatSymbolRef(attr);
  case kTfcAttrUnit: return mlirAttributeIsAUnit(attr);
  case kTfcAttrDictionary: return mlirAttributeIsADictionary(attr);
  case kTfcAttrOwn: return tfcShimAttrPayload(attr, rule->dialect, rule->keyword).ptr;
  }
  return false;
}

static bool satisfiesAttrRule(TfcRun *run, const TfcAttrRule *rule, MlirAttribute attr) {
  if (!rule->isArray) return isScalarAttr(run, rule, attr);
  if (!tfcIsArray(attr)) return false;
  intptr_t count = mlirArrayAttrGetNumElements(attr);
  for (intptr_t i = 0; i < count; ++i)
    if (!isScalarAttr(run, rule, mlirArrayAttrGetElement(attr, i))) return false;
  return !rule->hasMinimum || count >= rule->minimum;
}

static bool verifyAttrs(TfcRun *run, TfcAttrDefs attrs, MlirOperation op) {
  if (!attrs.count) return true;
  // The properties of our own ops are sorted like the row, so one pass finds them all.
  bool isOurs = tfcIsTableOp(op);
  MlirAttribute properties = isOurs ? tfcShimInherentAttrs(op) : TFC_NO_ATTR;
  intptr_t next = 0, count = properties.ptr ? mlirDictionaryAttrGetNumElements(properties) : 0;
  for (const TfcAttrDef *def = attrs.data; def < attrs.data + attrs.count; ++def) {
    MlirAttribute attr = isOurs ? TFC_NO_ATTR : tfcAttr(op, def->name);
    if (next < count) {
      MlirNamedAttribute entry = mlirDictionaryAttrGetElement(properties, next);
      if (!strcmp(mlirIdentifierStr(entry.name).data, def->name)) attr = entry.attribute;
      next += attr.ptr != NULL;
    }
    if (!attr.ptr && def->required) return tfcOpError(op, "requires attribute '%s'", def->name);
    if (attr.ptr && def->rule && !satisfiesAttrRule(run, def->rule, attr))
      return tfcOpError(op, "attribute '%s' failed to satisfy constraint: %s", def->name,
                        def->rule->description);
  }
  return true;
}

// The operands or the results of an op.
typedef struct {
  const char *noun, *exactlyOne, *segmentsName;
  intptr_t (*count)(MlirOperation op);
  MlirValue (*get)(MlirOperation op, intptr_t index);
  TfcSpan (*span)(const TfcOpDef *def, MlirOperation op, intptr_t declared);
} Side;

static const Side operandSide = {"operand",       "a single operand",      attr_operandSegmentSizes,
                                 tfcOperandCount, mlirOperationGetOperand, tfcOperandSpan};
static const Side resultSide = {"result",       "one result",           attr_resultSegmentSizes,
                                tfcResultCount, mlirOperationGetResult, tfcResultSpan};

static bool verifySegments(TfcRun *run, const Side *side, TfcArgDefs args, MlirOperation op) {
  const char *name = side->segmentsName;
  MlirAttribute attr = tfcAttr(op, name);
  if (!attr.ptr || !mlirAttributeIsADenseI32Array(attr))
    return tfcOpError(op, "requires dense i32 array attribute '%s'", name);
  TfcInts sizes = tfcAsInts(run, attr);
  if (sizes.count != args.count)
    return tfcOpError(
        op, "'%s' attribute for specifying %s segments must have %td elements, but got %td", name,
        side->noun, args.count, sizes.count);
  intptr_t total = 0;
  TFC_FOR_EACH (size, sizes) {
    if (size < 0) return tfcOpError(op, "'%s' attribute cannot have negative elements", name);
    total += size;
  }
  if (total != side->count(op))
    return tfcOpError(
        op, "%s count (%td) does not match with the total size (%td) specified in attribute '%s'",
        side->noun, side->count(op), total, name);
  for (intptr_t i = 0; i < args.count; ++i)
    if (!args.data[i].isList && sizes.data[i] != 1)
      return tfcOpError(op, "'%s' attribute must give %s '%s' exactly one value", name, side->noun,
                        args.data[i].name);
  return true;
}

static bool verifyCount(TfcRun *run, const Side *side, const TfcOpDef *def, TfcArgDefs args,
                        MlirOperation op) {
  intptr_t single = 0, count = side->count(op);
  for (intptr_t i = 0; i < args.count; ++i) single += !args.data[i].isList;
  bool hasList = single < args.count;
  if (hasList ? count >= single : count == single)
    return args.count - single < 2 || !tfcDeclaresAttr(def, side->segmentsName) ||
           verifySegments(run, side, args, op);
  if (!hasList && single == 0) return tfcOpError(op, "requires zero %ss", side->noun);
  if (!hasList && single == 1) return tfcOpError(op, "requires %s", side->exactlyOne);
  const char *orMore = hasList ? " or more" : "";
  if (side == &resultSide) return tfcOpError(op, "expected %td%s results", single, orMore);
  return tfcOpError(op, "expected %td%s operands, but found %td", single, orMore, count);
}

bool tfcSatisfiesTypeRule(const TfcTypeRule *rule, MlirType type) {
  if (!rule) return true;
  if (rule->dialect) return tfcIsOwnType(type, rule->dialect, rule->keyword);
  if (rule->keyword) return tfcKindOfElement(type) == rule->elements;
  MlirType element = tfcElementType(type);
  TfcElements kind = tfcKindOfElement(element);
  if (kind == kTfcReference) kind = tfcElementKind(tfcDereference(type));
  return kind & rule->elements && (element.ptr == type.ptr) == !!(kind & (kTfcControl | kTfcToken));
}

static bool verifyTypes(TfcRun *run, const Side *side, const TfcOpDef *def, TfcArgDefs args,
                        MlirOperation op) {
  // Neighbours mostly have the same type under the same rule.
  const TfcTypeRule *lastRule = NULL;
  MlirType lastType = {0};
  for (intptr_t declared = 0; declared < args.count; ++declared) {
    const TfcArgDef *arg = &args.data[declared];
    if (!arg->rule) continue;
    TfcSpan span = args.count == 1 ? (TfcSpan){0, side->count(op)} : side->span(def, op, declared);
    for (intptr_t i = span.begin; i < span.begin + span.count; ++i) {
      MlirType type = mlirValueGetType(side->get(op, i));
      if (type.ptr == lastType.ptr && arg->rule == lastRule) continue;
      lastType = type;
      lastRule = arg->rule;
      if (!tfcSatisfiesTypeRule(arg->rule, type))
        return tfcOpError(op, "%s #%td must be %s%s, but got '%s'", side->noun, i,
                          arg->isList ? "variadic of " : "", arg->rule->description,
                          tfcTypeText(run, type));
    }
  }
  return true;
}

static bool verifyRegionCount(const TfcOpDef *def, MlirOperation op) {
  intptr_t wanted = 0;
  while (def->regions && def->regions[wanted]) ++wanted;
  if (def->traits & kTfcOpRegionList || tfcRegionCount(op) == wanted) return true;
  if (wanted > 1) return tfcOpError(op, "expected %td regions", wanted);
  return tfcOpError(op, "requires %s", wanted ? "one region" : "zero regions");
}

static bool verifyBlocks(const TfcOpDef *def, MlirOperation op) {
  for (intptr_t i = 0; def->regions && i < tfcRegionCount(op); ++i) {
    if (!tfcBody(op, i).ptr && def->traits & kTfcOpAllowsEmptyRegions) continue;
    if (!tfcBody(op, i).ptr)
      return tfcOpError(op, "region #%td ('%s') failed to verify constraint: region with 1 blocks",
                        i, def->regions[def->traits & kTfcOpRegionList ? 0 : i]);
    if (!tfcHasOneBlock(op, i))
      return tfcOpError(op, "expects region #%td to have 0 or 1 blocks", i);
    if (!tfcTerminator(op, i).ptr) return tfcOpError(op, "expects a non-empty block");
  }
  return true;
}

static bool verifyPlace(TfcRun *run, const TfcOpDef *def, MlirOperation op) {
  if (mlirOperationGetNumSuccessors(op))
    return tfcOpError(op, "requires 0 successors but found %td", mlirOperationGetNumSuccessors(op));
  if (def->traits & kTfcOpTerminator && (!tfcParent(op).ptr || tfcNextOp(op).ptr))
    return tfcOpError(op, "must be the last operation in the parent block");
  if (!def->parents || tfcIsKindAmong(tfcOpKind(tfcParent(op)), def->parents)) return true;
  const char *list = tfcNameOf(def->parents[0]);
  if (!def->parents[1]) return tfcOpError(op, "expects parent op '%s'", list);
  for (const TfcOpKind *kind = def->parents + 1; *kind; ++kind)
    list = tfcFormat(run->arena, "%s, %s", list, tfcNameOf(*kind)).data;
  return tfcOpError(op, "expects parent op to be one of '%s'", list);
}

bool tfcVerifyStructure(const TfcOpDef *def, MlirOperation op) {
  TfcArena arena = {0};
  TfcRun *run = &(TfcRun){&arena};
  bool valid = verifyRegionCount(def, op) && verifyCount(run, &resultSide, def, def->results, op) &&
               verifyCount(run, &operandSide, def, def->operands, op) &&
               verifyPlace(run, def, op) && verifyAttrs(run, def->attrs, op) &&
               verifyTypes(run, &operandSide, def, def->operands, op) &&
               verifyTypes(run, &resultSide, def, def->results, op) && verifyBlocks(def, op);
  tfcArenaFree(&arena);
  return valid;
}

bool tfcVerifyPlaceAndRegions(const TfcOpDef *def, MlirOperation op) {
  TfcArena arena = {0};
  bool valid = verifyPlace(&(TfcRun){&arena}, def, op) && verifyBlocks(def, op);
  tfcArenaFree(&arena);
  return valid;
}

static void checkStructure(void *op) {
  tfcVerifyStructure(tfcOpDef((MlirOperation){op}), (MlirOperation){op});
}

MlirStringRef tfcVerifierComplaint(TfcRun *run, MlirOperation op) {
  if (!tfcHasTrait(op, kTfcOpModelled)) return (MlirStringRef){0};
  MlirStringRef complaint = tfcCatchError(run, checkStructure, op.ptr);
  return complaint.data ? complaint : tfcHookComplaint(run, op);
}
