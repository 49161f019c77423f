// Random changes to a module. They leave no dangling use, but the result need not verify.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcRun *run;
  uint64_t state;
  MlirOperation module;
  MlirOperation donor; // Another module, to borrow attributes and ops from.
} Perturber;

// SplitMix64.
static intptr_t below(Perturber *p, intptr_t limit) {
  uint64_t bits = p->state += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return (intptr_t)((bits ^ (bits >> 31)) % (uint64_t)limit);
}

// The list must not be empty.
#define PICK(p, list) ((list).data[below(p, (list).count)])
#define PICK_TEXT(p, array) tfcText((array)[below(p, TFC_COUNT_OF(array))])

static TfcOps allOps(Perturber *p, MlirOperation module) {
  TfcOps ops = tfcCollectAll(p->run, module);
  TFC_PUSH(p->run->arena, ops, module);
  return ops;
}

static TfcValues valuesOf(Perturber *p, MlirOperation op) {
  TfcValues values = tfcResults(p->run, op);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_PUSH_ALL(p->run->arena, values, tfcArguments(p->run, block));
  return values;
}

static int64_t oddNumber(Perturber *p) {
  TfcInts extremes = TFC_INTS(255, 65537, INT32_MAX, INT32_MIN, INT64_MAX, INT64_MIN);
  return below(p, 4) ? below(p, 8) - 3 : PICK(p, extremes);
}

static MlirType otherElement(Perturber *p) {
  static const char *const elements[] = {"i1",
                                         "i4",
                                         "i8",
                                         "i32",
                                         "i64",
                                         "ui8",
                                         "ui64",
                                         "i128",
                                         "index",
                                         "f16",
                                         "bf16",
                                         "f32",
                                         "f64",
                                         "complex<f32>",
                                         "!tf_type.string",
                                         "!tf_type.qint8",
                                         "!tf_type.f32ref",
                                         "!tf_type.variant",
                                         "!tf_type.resource",
                                         "!tf_type.resource<tensor<f32>>",
                                         "!tf_type.resource<tensor<*xbf16>>",
                                         "!tf_type.variant<tensor<?xi32>, tensor<f32>>",
                                         "!quant.uniform<i8:f32, 0.5>"};
  return mlirTypeParseGet(p->run->context, PICK_TEXT(p, elements));
}

static MlirType otherType(Perturber *p, MlirType type) {
  MlirType element = tfcElementType(type);
  if (!tfcIsTensor(type)) return tfcUnrankedType(otherElement(p));
  TfcInts dims = tfcShape(p->run, type);
  switch (below(p, 8)) {
  case 0:
  case 1: return tfcUnrankedType(element);
  case 2: return tfcWithElement(type, otherElement(p));
  case 3: return below(p, 2) ? element : tfcWithSubtypes(p->run, type, (TfcTypes){0});
  case 4: TFC_PUSH(p->run->arena, dims, oddNumber(p)); break;
  case 5: dims.count -= dims.count > 0; break;
  default:
    if (dims.count) {
      int64_t size = oddNumber(p);
      PICK(p, dims) = size;
    }
  }
  return tfcTensorType(element, dims);
}

static MlirAttribute otherConstant(Perturber *p, MlirAttribute dense) {
  MlirType type = mlirAttributeGetType(dense);
  TfcInts ints;
  if (!tfcReadInts(p->run, dense, &ints) || !ints.count)
    return tfcMakeSplat(p->run, type, (double)below(p, 4) - 1);
  int64_t number = oddNumber(p);
  PICK(p, ints) = number;
  return tfcMakeDenseInts(p->run, type, ints);
}

static MlirAttribute otherSymbol(Perturber *p) {
  TfcOps functions = tfcCollect(p->run, p->module, func_func);
  MlirStringRef name = functions.count ? tfcSymbolName(PICK(p, functions)) : tfcText("");
  return mlirFlatSymbolRefAttrGet(p->run->context,
                                  name.length && below(p, 8) ? name : tfcText("missing"));
}

static MlirAttribute unrelatedAttr(Perturber *p) {
  static const char *const attrs[] = {"unit",
                                      "true",
                                      "false",
                                      "-1",
                                      "2 : i32",
                                      "1 : ui64",
                                      "1.5 : f32",
                                      "\"\"",
                                      "\"%s\\00\"",
                                      "\"/device:TPU:0\"",
                                      "[]",
                                      "[1, \"a\"]",
                                      "[[]]",
                                      "{}",
                                      "array<i32>",
                                      "array<i64: 1, -1>",
                                      "f32",
                                      "@missing",
                                      "@a::@b",
                                      "dense<1> : tensor<2xi32>",
                                      "#tf_type.shape<*>",
                                      "#tf_type.func<@missing, {}>"};
  return mlirAttributeParseGet(p->run->context, PICK_TEXT(p, attrs));
}

static MlirAttribute otherAttr(Perturber *p, MlirAttribute attr);

static MlirAttribute otherArray(Perturber *p, TfcAttrValues items) {
  intptr_t index = below(p, items.count), choice = below(p, 4);
  MlirAttribute item = choice == 1 ? TFC_NO_ATTR : otherAttr(p, items.data[index]);
  if (!choice) TFC_PUSH(p->run->arena, items, items.data[index]);
  else items.data[index] = item.ptr ? item : items.data[--items.count];
  return tfcMakeArray(p->run, items);
}

// Mostly one of the same kind. Null stands for none.
static MlirAttribute otherAttr(Perturber *p, MlirAttribute attr) {
  TfcRun *run = p->run;
  if (!below(p, 4)) return unrelatedAttr(p);
  if (tfcIsBool(attr)) return tfcMakeBool(run, !tfcAsBool(attr, false));
  if (tfcIsInt(attr)) return mlirIntegerAttrGet(mlirAttributeGetType(attr), oddNumber(p));
  if (tfcIsDense(attr)) return otherConstant(p, attr);
  if (tfcIsSymbolRef(attr)) return otherSymbol(p);
  if (tfcAsType(attr).ptr) return mlirTypeAttrGet(otherType(p, tfcAsType(attr)));
  MlirStringRef text = tfcAsString(attr);
  if (text.length)
    return tfcMakeText(run, (MlirStringRef){text.data, (size_t)below(p, (intptr_t)text.length)});
  TfcAttrValues items = tfcAsArray(run, attr);
  if (items.count) return otherArray(p, items);
  TfcAttrs entries = tfcAsDictionary(run, attr);
  if (!entries.count) return TFC_NO_ATTR;
  TfcAttr *entry = &PICK(p, entries);
  entry->value = below(p, 3) ? otherAttr(p, entry->value) : TFC_NO_ATTR;
  return tfcMakeDictionary(run, entries);
}

// Each perturbation returns false if it does not apply to the op.
typedef bool Perturbation(Perturber *p, MlirOperation op);

static TfcAttr pickAttr(Perturber *p, MlirOperation op) {
  TfcAttrs attrs = tfcAttrs(p->run, op);
  if (!attrs.count) return (TfcAttr){0};
  TfcAttr attr = PICK(p, attrs);
  // MLIR's own accessors take these for granted.
  bool isStructural = tfcTextIsAny(tfcText(attr.name), TFC_NAMES("sym_name", "function_type"));
  return isStructural ? (TfcAttr){0} : attr;
}

static bool dropAttr(Perturber *p, MlirOperation op) {
  TfcAttr attr = pickAttr(p, op);
  if (attr.name) tfcRemoveAttr(p->run, op, attr.name);
  return attr.name;
}

static bool changeAttr(Perturber *p, MlirOperation op) {
  TfcAttr attr = pickAttr(p, op);
  if (attr.name) tfcSetAttr(p->run, op, attr.name, otherAttr(p, attr.value));
  return attr.name;
}

static bool borrowAttr(Perturber *p, MlirOperation op) {
  TfcOps donors = allOps(p, below(p, 2) ? p->donor : p->module);
  TfcAttr attr = pickAttr(p, PICK(p, donors));
  if (attr.name) tfcSetAttr(p->run, op, attr.name, attr.value);
  return attr.name;
}

static bool changeConstant(Perturber *p, MlirOperation op) {
  MlirAttribute value = tfcAttr(op, "value");
  if (tfcIsDense(value)) tfcSetAttr(p->run, op, "value", otherConstant(p, value));
  return tfcIsDense(value);
}

static bool redirectSymbol(Perturber *p, MlirOperation op) {
  TfcAttrValues references = tfcSymbolRefs(p->run, op);
  if (!references.count) return false;
  MlirAttribute old = PICK(p, references);
  tfcReplaceSymbolRef(p->run, op, old, otherSymbol(p));
  return true;
}

static void setType(Perturber *p, MlirValue value, MlirType type) {
  MlirOperation constant = tfcDefiningOp(value);
  if (constant.ptr && tfcIsConstantOp(constant) && tfcIsStatic(type)) {
    MlirAttribute splat = tfcElementCount(type) < 0 ? TFC_NO_ATTR : tfcMakeSplat(p->run, type, 1);
    if (splat.ptr) tfcSetAttr(p->run, constant, "value", splat);
  }
  mlirValueSetType(value, type);
}

// Changes one value, or all of its type, which keeps more modules valid.
static bool retype(Perturber *p, MlirOperation op) {
  TfcValues values = valuesOf(p, op);
  if (!values.count) return false;
  MlirValue chosen = PICK(p, values);
  MlirType old = tfcTypeOf(chosen), type = otherType(p, old);
  bool everywhere = below(p, 2);
  TFC_FOR_EACH (owner, allOps(p, p->module))
    TFC_FOR_EACH (value, valuesOf(p, owner))
      if (everywhere ? tfcTypeOf(value).ptr == old.ptr : value.ptr == chosen.ptr)
        setType(p, value, type);
  return true;
}

static bool replaceElements(Perturber *p, MlirOperation op) {
  if (!tfcResultCount(op)) return false;
  MlirType old = tfcElementType(tfcResultType(op, 0)), element = otherElement(p);
  TFC_FOR_EACH (owner, allOps(p, p->module))
    TFC_FOR_EACH (value, valuesOf(p, owner))
      if (tfcElementType(tfcTypeOf(value)).ptr == old.ptr)
        setType(p, value, tfcWithElement(tfcTypeOf(value), element));
  return true;
}

// Leaves a declaration, a region without blocks, or a block with only its last op.
static bool emptyRegion(Perturber *p, MlirOperation op) {
  if (!tfcRegionCount(op) || !tfcParent(op).ptr) return false;
  intptr_t region = below(p, tfcRegionCount(op));
  MlirBlock block = tfcBody(op, region);
  if (!block.ptr) return false;
  if (below(p, 2)) {
    TFC_FOR_EACH_REVERSED (inner, tfcBodyOps(p->run, block))
      if (!tfcAnyResultUsed(inner)) mlirOperationDestroy(inner);
    return true;
  }
  MlirRegion empty = mlirRegionCreate();
  mlirRegionTakeBody(mlirOperationGetRegion(op, region), empty);
  mlirRegionDestroy(empty);
  if (tfcIsFunction(op)) tfcSetPrivate(p->run, op);
  return true;
}

static bool permuteOperands(Perturber *p, MlirOperation op) {
  intptr_t count = tfcOperandCount(op);
  if (count < 2) return false;
  intptr_t first = below(p, count), second = (first + 1 + below(p, count - 1)) % count;
  MlirValue moved = tfcOperand(op, first);
  mlirOperationSetOperand(op, first, tfcOperand(op, second));
  mlirOperationSetOperand(op, second, moved);
  return true;
}

static TfcValues visibleAt(Perturber *p, MlirOperation op) {
  TfcValues visible = {0};
  for (MlirOperation at = op; tfcParent(at).ptr && !tfcIsFunction(at); at = tfcParent(at)) {
    TFC_PUSH_ALL(p->run->arena, visible, tfcArguments(p->run, mlirOperationGetBlock(at)));
    for (MlirOperation earlier = tfcPreviousOp(at); earlier.ptr; earlier = tfcPreviousOp(earlier))
      TFC_PUSH_ALL(p->run->arena, visible, tfcResults(p->run, earlier));
  }
  return visible;
}

// Replaces, drops or adds an operand.
static bool rewire(Perturber *p, MlirOperation op) {
  TfcValues visible = visibleAt(p, op), operands = tfcOperands(p->run, op);
  if (!visible.count) return false;
  MlirValue value = PICK(p, visible);
  if (!operands.count || !below(p, 6)) TFC_PUSH(p->run->arena, operands, value);
  else if (!below(p, 5)) --operands.count;
  else PICK(p, operands) = value;
  mlirOperationSetOperands(op, operands.count, operands.data);
  return true;
}

static bool duplicate(Perturber *p, MlirOperation op) {
  if (!tfcParent(op).ptr || tfcShimIsTerminator(op)) return false;
  MlirOperation copy = mlirOperationClone(op);
  mlirBlockInsertOwnedOperationAfter(mlirOperationGetBlock(op), op, copy);
  if (tfcIsFunction(op)) tfcSetAttr(p->run, copy, "sym_name", tfcMakeString(p->run, "copy"));
  return true;
}

// Erases an op; its users get its first operand.
static bool bypass(Perturber *p, MlirOperation op) {
  if (!tfcParent(op).ptr || tfcShimIsTerminator(op)) return false;
  if (tfcAnyResultUsed(op) &&
      (!tfcOperandCount(op) || tfcDefiningOp(tfcOperand(op, 0)).ptr == op.ptr))
    return false;
  TFC_FOR_EACH (result, tfcResults(p->run, op))
    if (tfcIsUsed(result)) mlirValueReplaceAllUsesOfWith(result, tfcOperand(op, 0));
  mlirOperationDestroy(op);
  return true;
}

// Copies an op from the donor. Its inputs are values of the same type, or come from an opaque op.
static bool borrowOp(Perturber *p, MlirOperation op) {
  TfcOps donors = allOps(p, p->donor);
  MlirOperation borrowed = PICK(p, donors);
  if (!tfcEnclosing(op, func_func).ptr || !tfcEnclosing(borrowed, func_func).ptr ||
      tfcShimIsTerminator(borrowed) || mlirOperationGetNumSuccessors(borrowed))
    return false;
  TfcBuilder builder = tfcBefore(p->run, op);
  TfcValues visible = visibleAt(p, op);
  TfcMap mapping = {0};
  TFC_FOR_EACH (input, tfcInputs(p->run, borrowed)) {
    MlirValue value = {0};
    TFC_FOR_EACH (candidate, visible)
      if (tfcTypeOf(candidate).ptr == tfcTypeOf(input).ptr && below(p, 2)) value = candidate;
    if (!value.ptr)
      value = TFC_BUILD_VALUE(&builder, tfcTypeOf(input), kTfcUnknownOp, .name = "tf.Opaque");
    tfcMapSet(p->run->arena, &mapping, input.ptr, value.ptr);
  }
  tfcClone(&builder, borrowed, &mapping);
  return true;
}

// Moves an op into a region of its own.
static bool wrap(Perturber *p, MlirOperation op) {
  if (!tfcEnclosing(op, func_func).ptr || tfcShimIsTerminator(op)) return false;
  TfcBuilder builder = tfcBefore(p->run, op);
  MlirOperation wrapper =
      TFC_BUILD(&builder, below(p, 2) ? tf_device_launch : tf_device_cluster, .regions = 1,
                .results = tfcResultTypes(p->run, op),
                .attrs = TFC_ATTRS({"device", tfcMakeString(p->run, "/device:CPU:0")}));
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    tfcReplaceUses(p->run, tfcResult(op, i), tfcResult(wrapper, i));
  TfcBuilder body = tfcAtEnd(p->run, tfcAddBlock(wrapper, 0, (TfcTypes){0}), tfcLocation(op));
  tfcMove(&body, op);
  TFC_BUILD(&body, tf_device_return, tfcResults(p->run, op));
  return true;
}

static void perturb(Perturber *p) {
  static Perturbation *const perturbations[] = {
      dropAttr,  changeAttr, changeAttr,      borrowAttr,  changeConstant,  redirectSymbol,
      retype,    retype,     replaceElements, emptyRegion, permuteOperands, rewire,
      duplicate, bypass,     borrowOp,        wrap};
  for (intptr_t left = 1 + below(p, 3); left;) {
    Perturbation *perturbation = perturbations[below(p, TFC_COUNT_OF(perturbations))];
    TfcOps ops = allOps(p, p->module);
    bool applied = ops.count == 1;
    for (int tries = 0; !applied && tries < 8; ++tries) applied = perturbation(p, PICK(p, ops));
    left -= applied;
  }
  TFC_FOR_EACH (function, tfcCollect(p->run, p->module, func_func))
    if (!tfcIsDeclaration(function)) tfcSyncSignature(p->run, function);
}
