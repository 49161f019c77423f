#include "table/rows.h"

const TfcTypeRule tfcAnyTensor = {"tensor of any type values",
                                  kTfcAnyElement & ~(kTfcControl | kTfcToken)};
const TfcTypeRule tfcTfTensor = {"tensor of tf.dtype values",
                                 kTfcAnyElement & ~(kTfcControl | kTfcToken | kTfcOther)};
const TfcTypeRule tfcBoolTensor = {"tensor of 1-bit signless integer values", kTfcBool};
const TfcTypeRule tfcI32Tensor = {"tensor of 32-bit signless integer values", kTfcI32};

const TfcAttrRule tfcBoolRule = {"bool attribute", kTfcAttrBool};
const TfcAttrRule tfcI32Rule = {"32-bit signless integer attribute", kTfcAttrI32};
const TfcAttrRule tfcI64Rule = {"64-bit signless integer attribute", kTfcAttrI64};
const TfcAttrRule tfcF32Rule = {"32-bit float attribute", kTfcAttrF32};
const TfcAttrRule tfcStringRule = {"string attribute", kTfcAttrString};
const TfcAttrRule tfcUnitRule = {"unit attribute", kTfcAttrUnit};
const TfcAttrRule tfcTypeAttrRule = {"any type attribute", kTfcAttrType};
const TfcAttrRule tfcElementsRule = {"constant vector/tensor attribute", kTfcAttrElements};
const TfcAttrRule tfcFlatSymbolRule = {"flat symbol reference attribute", kTfcAttrFlatSymbol};
const TfcAttrRule tfcDictionariesRule = {"Array of dictionary attributes", kTfcAttrDictionary,
                                         .isArray = true};
