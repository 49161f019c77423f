// The op that TensorFlow's tfl does not have: any builtin of a file that fits no other row.
#include "table/rows.h"

static const TfcAttrRule dictionary = {"dictionary of named attribute values", kTfcAttrDictionary};
static const TfcAttrRule types = {"type array attribute", kTfcAttrType, .isArray = true};

const TfcOpDef tfcOwnLiteOps[] = {
    {"tfl.builtin", kTfcOpModelled | kTfcOpWasUnknown, TFC_ARGS(TFC_ANY_LIST("inputs")),
     TFC_ARGS(TFC_ANY_LIST("outputs")),
     TFC_ATTR_DEFS({"code", &tfcI32Rule, .required = true}, {"intermediates", &types},
                   {"options", &dictionary}, {"options_type", &tfcStringRule})},
    {0}};
