// Follows each tensor list from its maker to all that is put into it. Lists that meet in a branch
// or a loop become one family, so each value is visited once.
#include "casts.h"
#include "hints.h"
#include "ops/flow/flow.h"
#include "ops/shape/fact.h"

typedef struct Family {
  struct Family *parent; // The root speaks for all.
  MlirOperation maker;
  MlirType item;
  bool isSpoilt; // Its items differ, or it goes where we cannot see.
  bool isMixed;  // Its values may also hold another maker's list.
} Family;

typedef struct {
  TfcRun *run;
  TfcMap familyOfValue;
  TfcValues pending;
  TfcOps readers, shapeQueries;
  TfcSources joined; // Each is a result that a region's values lead to.
} Search;

static Family *rootOf(Family *family) {
  for (; family->parent; family = family->parent)
    if (family->parent->parent) family->parent = family->parent->parent;
  return family;
}

static Family *familyOf(const Search *search, MlirValue list) {
  Family *family = tfcMapGet(&search->familyOfValue, list.ptr);
  return family ? rootOf(family) : NULL;
}

static void putIn(Family *family, MlirType item) {
  family->isSpoilt |= !tfcIsStatic(item) || (family->item.ptr && family->item.ptr != item.ptr);
  family->item = item;
}

static MlirType rowType(TfcRun *run, MlirType type) {
  TfcInts shape = tfcShape(run, type);
  return shape.count ? tfcTensorType(tfcElementType(type), TFC_SLICE(shape, 1, shape.count))
                     : tfcUnrankedType(tfcElementType(type));
}

// Returns whether the value is new.
static bool reach(Search *search, Family *family, MlirValue list) {
  Family *other = familyOf(search, list);
  if (!other) {
    tfcMapSet(search->run->arena, &search->familyOfValue, list.ptr, family);
    TFC_PUSH(search->run->arena, search->pending, list);
  } else if (other != family) {
    other->parent = family;
    family->isMixed = true;
    family->isSpoilt |= other->isSpoilt;
    if (other->item.ptr) putIn(family, other->item);
  }
  return !other;
}

static void reachResult(Search *search, Family *family, MlirOperation op, intptr_t index) {
  if (!TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion, tf_WhileRegion) || index < 0) {
    family->isSpoilt = true;
    return;
  }
  if (!reach(search, family, tfcResult(op, index))) return;
  TFC_PUSH(search->run->arena, search->joined, (TfcSource){op, index});
  for (intptr_t body = 0; body < 2 && tfcIsOp(op, tf_WhileRegion); ++body)
    reach(search, family, tfcArgument(tfcBody(op, body), index));
}

static void followUse(Search *search, Family *family, MlirOperation user, intptr_t index) {
  TfcRun *run = search->run;
  if (tfcIsOp(user, tf_Yield)) {
    MlirOperation parent = tfcParent(user);
    bool hasPredicate = tfcIsOp(parent, tf_WhileRegion) &&
                        tfcTerminator(parent, kTfcLoopConditionBody).ptr == user.ptr;
    reachResult(search, family, parent, index - hasPredicate);
  } else if (tfcIsOp(user, tf_WhileRegion)) {
    reachResult(search, family, user, index);
  } else if (TFC_IS_ANY_OP(user, tf_Identity, tf_IdentityN, tf_StopGradient) &&
             index < tfcResultCount(user)) {
    reach(search, family, tfcResult(user, index));
  } else if (!index && TFC_IS_ANY_OP(user, tf_TensorListPushBack, tf_TensorListSetItem)) {
    putIn(family, tfcOperandType(user, tfcOperandCount(user) - 1));
    reach(search, family, tfcResult(user, 0));
  } else if (tfcIsOp(user, tf_TensorListScatterIntoExistingList) && !index) {
    putIn(family, rowType(run, tfcOperandType(user, 1)));
    reach(search, family, tfcResult(user, 0));
  } else if (tfcIsOp(user, tf_TensorListResize)) {
    reach(search, family, tfcResult(user, 0));
  } else if (TFC_IS_ANY_OP(user, tf_TensorListPopBack, tf_TensorListStack, tf_TensorListGather,
                           tf_TensorListConcatV2, tf_TensorListGetItem)) {
    TFC_PUSH(run->arena, search->readers, user);
    if (tfcIsOp(user, tf_TensorListPopBack)) reach(search, family, tfcResult(user, 0));
  } else if (tfcIsOp(user, tf_TensorListElementShape)) {
    TFC_PUSH(run->arena, search->shapeQueries, user);
  } else if (!tfcIsOp(user, tf_TensorListLength)) {
    family->isSpoilt = true;
  }
}

static void followList(Search *search, MlirOperation maker) {
  Family *family = TFC_NEW(search->run->arena, Family, 1);
  family->maker = maker;
  if (tfcIsOp(maker, tf_TensorListFromTensor))
    putIn(family, rowType(search->run, tfcOperandType(maker, 0)));
  reach(search, family, tfcResult(maker, 0));
  while (search->pending.count) {
    MlirValue list = search->pending.data[--search->pending.count];
    TFC_FOR_EACH_USE (use, list) followUse(search, family, tfcUser(use), tfcUseIndex(use));
  }
}

static void findMixed(Search *search, TfcSource result) {
  TfcFlow flow = tfcFlowOf(search->run, result.op);
  Family *family = familyOf(search, tfcResult(result.op, result.index));
  TFC_FOR_EACH (source, tfcChannel(&flow, tfcChannelOfResult(&flow, result.index)).sources)
    family->isMixed |= familyOf(search, tfcSourceValue(source)) != family;
}

// An item that was never written is read as zeros of the shape that the reader asks for.
static void checkReader(Search *search, MlirOperation reader) {
  Family *family = familyOf(search, tfcOperand(reader, 0));
  intptr_t operand = TFC_IS_ANY_OP(reader, tf_TensorListGetItem, tf_TensorListGather) ? 2 : 1;
  TfcInts asked;
  if (family->item.ptr && tfcRank(tfcOperandType(reader, operand)) == 1 &&
      tfcConstantInts(search->run, tfcOperand(reader, operand), &asked))
    family->isSpoilt |=
        !tfcShapesCompatible(family->item, tfcTensorType(tfcElementType(family->item), asked));
}

static MlirValue elementShapeOf(MlirOperation maker) {
  return tfcOperand(maker, tfcIsOp(maker, tf_TensorListFromTensor));
}

// The query would fold to the new subtype, so it has to be answered by what the list was made with.
static void checkShapeQuery(Search *search, MlirOperation query) {
  Family *family = familyOf(search, tfcOperand(query, 0));
  family->isSpoilt |=
      family->isMixed ||
      !tfcShapesCompatible(tfcTypeOf(elementShapeOf(family->maker)), tfcResultType(query, 0));
}

static void answerShapeQuery(TfcRun *run, MlirOperation query, MlirValue shape) {
  TfcBuilder builder = tfcInPlaceOf(run, query);
  MlirType type = tfcWithElement(tfcTypeOf(shape), tfcElementType(tfcResultType(query, 0)));
  MlirValue answer = tfcCastTo(&builder, shape, type);
  if (!tfcUsersAccept(run, tfcResult(query, 0), answer))
    answer = TFC_BUILD_VALUE(&builder, tfcResultType(query, 0), tf_Identity, TFC_VALUES(answer));
  tfcReplaceOpCasting(run, query, TFC_VALUES(answer));
}

TfcMap tfcHintsOfTensorLists(TfcRun *run, TfcOps makers) {
  Search search = {run};
  TFC_FOR_EACH (maker, makers) followList(&search, maker);
  TFC_FOR_EACH (result, search.joined) findMixed(&search, result);
  TFC_FOR_EACH (reader, search.readers) checkReader(&search, reader);
  TFC_FOR_EACH (query, search.shapeQueries) checkShapeQuery(&search, query);

  TfcMap hints = {0};
  TFC_FOR_EACH (maker, makers) {
    MlirValue list = tfcResult(maker, 0);
    const Family *family = familyOf(&search, list);
    if (family->isSpoilt || !family->item.ptr) continue;
    MlirType type = tfcTypeOf(list);
    MlirType hint = tfcRefine(run, type, tfcWithSubtypes(run, type, TFC_TYPES(family->item)));
    if (hint.ptr && hint.ptr != type.ptr) tfcMapSet(run->arena, &hints, list.ptr, hint.ptr);
  }
  TFC_FOR_EACH (query, search.shapeQueries) {
    MlirOperation maker = familyOf(&search, tfcOperand(query, 0))->maker;
    if (tfcMapHas(&hints, tfcResult(maker, 0).ptr))
      answerShapeQuery(run, query, elementShapeOf(maker));
  }
  return hints;
}
