// Applying a rule, and the checks that rules share. Each reports its error on the op.
#pragma once
#include "decomposition.h"

const TfcCollectionRule *tfcRuleFor(const TfcCollectionKind *kind, MlirOperation op);
// Replaces the op.
bool tfcApplyRule(TfcDecomposition *decomposition, const TfcCollectionRule *rule, MlirOperation op);
// The error for an op that uses a collection in a way that has no rule.
bool tfcRefuseUse(const TfcDecomposition *decomposition, MlirOperation op);

// Whether i32 indices reach all of a buffer of this type.
bool tfcCheckBufferType(const TfcRuleStep *step, MlirType type);
// The type of a buffer of zeros with `count` elements, or null.
MlirType tfcNewBufferType(const TfcRuleStep *step, MlirValue count, MlirType element);
// Whether the value can be an element of the step's collection.
bool tfcCheckElement(const TfcRuleStep *step, MlirValue value);
// Whether `ids` is a vector, and `rows`, unless it is null, has an element for each.
bool tfcCheckRows(const TfcRuleStep *step, MlirValue ids, MlirValue rows);

// The rule for an op that only frees a collection.
bool tfcCloseCollection(TfcRuleStep *step);
