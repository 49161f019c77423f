// The dialects of MLRT. A function runs its ops in order, and only futures order its threads.
#include "dialect/serving/serving.h"
#include "ir/effects.h"

static const TfcTypeRule device = {"!tf_mlrt.device", kTfcUnlisted, dialect_tf_mlrt, "device"};
static const TfcEffect unordered = {0};

static bool hasResults(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcResultCount(op);
}

static bool verifyAwaitAll(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcOperandCount(op) == tfcResultCount(op) ||
         tfcOpError(op, "needs a result for each future");
}

static bool verifyLoop(TfcRun *run, MlirOperation op) {
  (void)run;
  const char *name =
      tfcHasAttr(op, attr_invariant_size) ? attr_invariant_size : attr_num_tensor_list_or_flow_in;
  return (tfcIntAttr(op, name) >= 0 && tfcIntAttr(op, name) < tfcOperandCount(op)) ||
         tfcOpError(op, "has fewer operands than its '%s' says", name);
}

#define FLAG {"flag", &tfcFlagRule}
#define INDEX {"index", &tfcIndexRule}
#define DEVICE {"device", &device}
#define TENSOR {"tensor", &tfcMlrtTensorRule}
#define TENSORS TFC_LIST("results", tfcMlrtTensorRule)
#define PLAIN {"tensor", &tfcAnyTensor}
#define PLAINS TFC_LIST("results", tfcAnyTensor)
#define FUTURE {"future", &tfcFutureRule}
#define FUTURES TFC_LIST("results", tfcFutureRule)
#define PROMISE {"promise", &tfcPromiseRule}
#define PAIRS TFC_LIST("promises", tfcPromiseRule), TFC_LIST("futures", tfcFutureRule)
#define KERNEL TFC_REQUIRED("node_def", tfcStringRule), TFC_REQUIRED("op_key", tfcI32Rule)
#define BATCH                                                                                      \
  TFC_REQUIRED("device", tfcStringRule), TFC_REQUIRED("f", tfcFlatSymbolRule),                     \
      TFC_REQUIRED("node_def", tfcStringRule)
#define MAP                                                                                        \
  TFC_REQUIRED("body_fn", tfcFlatSymbolRule), TFC_REQUIRED("num_tensor_list_or_flow_in", tfcI32Rule)
#define LOOP TFC_REQUIRED("body_fn", tfcFlatSymbolRule), TFC_REQUIRED("invariant_size", tfcI32Rule)
#define LOAD {"used_by_host", &tfcBoolRule, .filledWith = "false"}
#define PROGRAM                                                                                    \
  {"constant_operand_indices", .required = true}, TFC_REQUIRED("metadata", tfcStringRule),         \
      TFC_REQUIRED("mlir_module", tfcStringRule), {"num_operands", .required = true},              \
      {"operands_with_static_shape", .required = true},                                            \
      TFC_REQUIRED("producer_name", tfcStringRule)
#define ONE .syntax = TFC_SYNTAX("operand attr-dict")
#define TWO .syntax = TFC_SYNTAX("operand , operand attr-dict")
#define CALL .syntax = TFC_SYNTAX("(operands) attr-dict function-type")
#define ON_DEVICE .syntax = TFC_SYNTAX("(operand) _ (operands) attr-dict function-type")
#define MAP_HOOKS .verify = verifyLoop, .syntax = &tfcMapFnSyntax
#define LOOP_HOOKS                                                                                 \
  .verify = verifyLoop, .syntax = TFC_SYNTAX("$body_fn (operands) attr-dict bracketed-type")

static const TfcOpDef mlrtOps[] = {
    {"mlrt.async", kTfcLowered, .operands = TFC_ARGS(TFC_ANY_LIST("args")),
     .results = TFC_ARGS({"handle", &tfcThreadRule}),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("callee", tfcFlatSymbolRule)), .hooks = {CALL}},
    {"mlrt.await_handle", kTfcLowered, .operands = TFC_ARGS({"handle", &tfcThreadRule}),
     .hooks = {ONE}},
    {"mlrt.await_control", kTfcLowered, .operands = TFC_ARGS(FUTURE), .hooks = {ONE}},
    {"mlrt.await_all_handle", kTfcLowered, .operands = TFC_ARGS(TFC_LIST("handles", tfcThreadRule)),
     .hooks = {.syntax = TFC_SYNTAX("operands attr-dict operand-types")}},
    {"mlrt.await_all_control", kTfcLowered, .operands = TFC_ARGS(FUTURES),
     .hooks = {.syntax = TFC_SYNTAX("operands attr-dict operand-types")}},
    {"mlrt.promise_control", kTfcLowered, .operands = TFC_ARGS(PROMISE), .hooks = {ONE}},
    {"mlrt.allocate_control_futures", kTfcLowered, .results = TFC_ARGS(PAIRS),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("num", tfcI32Rule), {"resultSegmentSizes"})},
    {"mlrt.cond", kTfcLowered, .operands = TFC_ARGS(FLAG, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("a_true_fn", tfcFlatSymbolRule),
                            TFC_REQUIRED("b_false_fn", tfcFlatSymbolRule)),
     .hooks = {.syntax = TFC_SYNTAX(
                   "operand $a_true_fn $b_false_fn (operands) attr-dict bracketed-type")}},
    {"mlrt.case", kTfcLowered, .operands = TFC_ARGS(INDEX, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("branches", tfcFunctionsRule)),
     .hooks = {.syntax = TFC_SYNTAX("operand $branches (operands) attr-dict bracketed-type")}},
    {"mlrt.while", kTfcLowered, .operands = TFC_ARGS(FLAG, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("body_fn", tfcFlatSymbolRule)),
     .hooks = {.syntax = TFC_SYNTAX("operand $body_fn (operands) attr-dict bracketed-type")}},
    {0}};

static const TfcOpDef tfOps[] = {
    {"tf_mlrt.createop", kTfcLowered, .attrs = TFC_ATTR_DEFS(KERNEL),
     .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"tf_mlrt.constop", kTfcLowered, .results = TFC_ARGS(TENSOR),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("tensor_proto", tfcStringRule)),
     .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"tf_mlrt.executeop", kTfcLowered, .operands = TFC_ARGS(TENSORS), .results = TFC_ARGS(TENSORS),
     .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {CALL}},
    {"tf_mlrt.executeop.device", kTfcLowered, .operands = TFC_ARGS(DEVICE, TENSORS),
     .results = TFC_ARGS(TENSORS), .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {ON_DEVICE}},
    {"tf_mlrt.async_executeop", kTfcLowered, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {CALL}},
    {"tf_mlrt.async_executeop.device", kTfcLowered, .operands = TFC_ARGS(DEVICE, TENSORS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {ON_DEVICE}},
    {"tf_mlrt.batch_function", kTfcLowered, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(BATCH), .hooks = {CALL}},
    {"tf_mlrt.batch_function.device", kTfcLowered, .operands = TFC_ARGS(DEVICE, TENSORS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(BATCH), .hooks = {ON_DEVICE}},
    {"tf_mlrt.set_resource", kTfcLowered, .operands = TFC_ARGS(TENSOR),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("index", tfcI64Rule)), .hooks = {ONE}},
    {"tf_mlrt.get_resource", kTfcLowered, .results = TFC_ARGS(TENSORS),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("indices", tfcI64ArrayRule)),
     .hooks = {.syntax = TFC_SYNTAX("attr-dict result-types", .fits = hasResults)}},
    {"tf_mlrt.allocate_futures", kTfcLowered, .results = TFC_ARGS(PAIRS),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("num_futures", tfcI32Rule), {"resultSegmentSizes"})},
    {"tf_mlrt.await", kTfcLoweredPure, .operands = TFC_ARGS(FUTURE), .results = TFC_ARGS(TENSOR),
     .hooks = {ONE}},
    {"tf_mlrt.await_all", kTfcLoweredPure, .operands = TFC_ARGS(FUTURES),
     .results = TFC_ARGS(TENSORS),
     .hooks = {.verify = verifyAwaitAll,
               .syntax = TFC_SYNTAX("operands attr-dict result-types", .fits = hasResults)}},
    {"tf_mlrt.promise", kTfcLowered, .operands = TFC_ARGS(PROMISE, TENSOR), .hooks = {TWO}},
    {"tf_mlrt.promise_return", kTfcLowered | kTfcOpTerminator,
     .operands = TFC_ARGS(PROMISE, TENSOR), .hooks = {TWO}},
    {"tf_mlrt.promise_future", kTfcLowered, .operands = TFC_ARGS(PROMISE, FUTURE), .hooks = {TWO}},
    {"tf_mlrt.predicate", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR), .results = TFC_ARGS(FLAG),
     .hooks = {ONE}},
    {"tf_mlrt.tensor_to_int32", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(INDEX), .hooks = {ONE}},
    {"tf_mlrt.map_fn", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR, TENSORS),
     .results = TFC_ARGS(TENSORS), .attrs = TFC_ATTR_DEFS(MAP), .hooks = {MAP_HOOKS}},
    {"tf_mlrt.async_while", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR, TENSORS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(LOOP), .hooks = {LOOP_HOOKS}},
    {"tf_mlrt.ifrt_load_variable", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS({"array_key", &tfcMlrtTensorRule}, {"tensor_future", &tfcFutureRule}),
     .attrs = TFC_ATTR_DEFS(LOAD)},
    {"tf_mlrt.ifrt_restore_variable", kTfcLowered,
     .operands = TFC_ARGS(TENSOR, TENSOR, TENSOR, TENSORS),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("restored_dtypes", tfcAnyArrayRule),
                            {"truncate_in_cast", .required = true})},
    {"tf_mlrt.tf_await", kTfcLoweredPure, .operands = TFC_ARGS(FUTURE), .results = TFC_ARGS(PLAIN)},
    {"tf_mlrt.tf_promise", kTfcLowered | kTfcOpMustExecute, .operands = TFC_ARGS(PROMISE, PLAIN),
     .hooks = {.effect = &unordered}},
    {"tf_mlrt.tf_map_fn", kTfcLoweredPure, .operands = TFC_ARGS(PLAIN, PLAINS),
     .results = TFC_ARGS(PLAINS), .attrs = TFC_ATTR_DEFS(MAP), .hooks = {MAP_HOOKS}},
    {"tf_mlrt.tf_async_while", kTfcLoweredPure, .operands = TFC_ARGS(PLAIN, PLAINS),
     .results = TFC_ARGS(FUTURES), .attrs = TFC_ATTR_DEFS(LOOP), .hooks = {LOOP_HOOKS}},
    {"tf_mlrt.tf_ifrt_load_variable", kTfcLoweredPure, .operands = TFC_ARGS(PLAIN),
     .results = TFC_ARGS({"array_key", &tfcAnyTensor}, {"tensor_future", &tfcFutureRule}),
     .attrs = TFC_ATTR_DEFS(LOAD)},
    {"tf_mlrt.tf_tpu_compile_and_execute", kTfcLowered | kTfcOpMustExecute,
     .operands = TFC_ARGS(PLAINS),
     .results = TFC_ARGS({"rendezvous_key_base", &tfcAnyTensor}, PLAINS),
     .attrs = TFC_ATTR_DEFS(PROGRAM), .hooks = {.effect = &unordered, CALL}},
    {0}};

static const TfcOpDef tpuOps[] = {
    {"tf_mlrt_tpu.get_tpu_host_device", kTfcLoweredPure, .results = TFC_ARGS(DEVICE),
     .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"tf_mlrt_tpu.compile_and_execute", kTfcLowered, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS({"rendezvous_key_base", &tfcMlrtTensorRule}, FUTURES),
     .attrs = TFC_ATTR_DEFS(PROGRAM), .hooks = {CALL}},
    {0}};

#define CLOSED .wasUnknown = true, .unknownType = "unknown type: "
const TfcDialectDef tfcMlrtDialect = {dialect_mlrt, TFC_TABLES(TfcOpDef, mlrtOps), CLOSED};
const TfcDialectDef tfcTfMlrtDialect = {dialect_tf_mlrt, TFC_TABLES(TfcOpDef, tfOps),
                                        .dialects = TFC_NAMES(dialect_mlrt), CLOSED};
const TfcDialectDef tfcTfMlrtTpuDialect = {dialect_tf_mlrt_tpu, TFC_TABLES(TfcOpDef, tpuOps),
                                           .dialects = TFC_NAMES(dialect_tf_mlrt), CLOSED};
