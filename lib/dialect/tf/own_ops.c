// The tf ops that are not TensorFlow's own: those of the model form, and custom ops that passes
// name.
#include "ir/effects.h"
#include "table/rows.h"

// A pin is never dropped and nothing is seen through it, but it reads and writes nothing.
static const TfcEffect noAccess = {.passesHandlesOn = true};

static const TfcAttrRule shapeRule = {"TensorFlow shape attribute", kTfcAttrShape};

const TfcOpDef tfcTfOwnOps[] = {
    // A pin stands for a name that something outside the graph uses, which `node` has.
    {"tf._TfcName", kTfcOpMustExecute | kTfcOpNotDuplicable, TFC_ARGS(TFC_ANY_LIST("values")),
     TFC_ARGS(TFC_ANY_LIST("fed")), .hooks.effect = &noAccess},
    {"tf.CustomAggregator", kTfcOpModelled | kTfcOpPure, TFC_ARGS({"input", &tfcTfTensor}),
     TFC_ARGS({"output", &tfcTfTensor}, {"min", &tfcTfTensor}, {"max", &tfcTfTensor},
              {"histogram", &tfcTfTensor}),
     TFC_ATTR_DEFS({"calibration_method"}, {"id"}, {"max_percentile"}, {"min_percentile"},
                   {"num_bins"})},
    // Zeros that are never sent anywhere. TensorFlow has it from 2.20 on.
    {"tf.TPUDummyInput", kTfcOpModelled | kTfcOpPure | kTfcOpLacksCpuKernel | kTfcOpWasUnknown,
     .results = TFC_ARGS({"output", &tfcTfTensor, "dtype"}),
     TFC_ATTR_DEFS({"shape", &shapeRule, .required = true})},
    // Stands for a node that no op of the dialect can.
    {"tf._TfcOpaque", kTfcOpNameOnly},
    {"tf.SentencepieceTokenizeOp", kTfcOpNameOnly},
    {0}};
