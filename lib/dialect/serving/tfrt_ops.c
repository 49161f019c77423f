// The dialects of TFRT. An op runs once its operands are ready, and only chains order effects.
#include "dialect/serving/serving.h"
#include "dialect/tf_type/shape.h"
#include "rewrite/pattern.h"

static bool checkTypes(MlirOperation op, const char *what, TfcTypes own, TfcTypes wanted,
                       const char *role) {
  if (own.count != wanted.count)
    return tfcOpError(op, "incorrect number of %ss for %s", what, *role ? role : "callee");
  for (intptr_t i = 0; i < own.count; ++i)
    if (own.data[i].ptr != wanted.data[i].ptr)
      return tfcOpError(op, "%s type mismatch%s%s", what, *role ? " for " : "", role);
  return true;
}

// Any op but a call keeps its first operand for itself.
static bool checkCallee(TfcRun *run, MlirOperation op, MlirAttribute symbol, TfcTypes results,
                        const char *role) {
  MlirOperation callee = tfcResolve(run, op, symbol);
  if (!tfcIsFunction(callee))
    return tfcOpError(op, "'%.*s' does not reference a valid function",
                      TFC_FMT(tfcReferencedName(symbol)));
  TfcTypes operands = tfcOperandTypes(run, op);
  return checkTypes(op, "operand", TFC_SLICE(operands, !tfcIsOp(op, tfrt_call), operands.count),
                    tfcParameterTypes(run, callee), role) &&
         checkTypes(op, "result", results, tfcReturnTypes(run, callee), role);
}

static bool verifyCall(TfcRun *run, MlirOperation op) {
  return checkCallee(run, op, tfcAttr(op, attr_callee), tfcResultTypes(run, op), "");
}

static bool verifyCond(TfcRun *run, MlirOperation op) {
  TfcTypes results = tfcResultTypes(run, op);
  return checkCallee(run, op, tfcAttr(op, attr_a_true_fn), results, "true function") &&
         checkCallee(run, op, tfcAttr(op, attr_b_false_fn), results, "false function");
}

static bool verifyCase(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (branch, tfcAsArray(run, tfcAttr(op, attr_branches)))
    if (!checkCallee(run, op, branch, tfcResultTypes(run, op), "branch")) return false;
  return true;
}

static bool verifyWhile(TfcRun *run, MlirOperation op) {
  TfcTypes results = tfcResultTypes(run, op), operands = tfcOperandTypes(run, op);
  if (!checkTypes(op, "result", results, TFC_SLICE(operands, 1, operands.count), "its operands"))
    return false;
  TFC_PUSH(run->arena, results, tfcI1(run));
  return checkCallee(run, op, tfcAttr(op, attr_body_fn), results, "body");
}

static bool verifyReturn(TfcRun *run, MlirOperation op) {
  if (!tfcIsFunction(tfcParent(op))) return true;
  TfcTypes wanted = tfcReturnTypes(run, tfcParent(op));
  if (wanted.count != tfcOperandCount(op))
    return tfcOpError(op, "has %td operands, but enclosing function returns %td",
                      tfcOperandCount(op), wanted.count);
  for (intptr_t i = 0; i < wanted.count; ++i)
    if (wanted.data[i].ptr != tfcOperandType(op, i).ptr)
      return tfcError(op,
                      "type of return operand %td ('%s') doesn't match function result type ('%s')",
                      i, tfcTypeText(run, tfcOperandType(op, i)), tfcTypeText(run, wanted.data[i]));
  return true;
}

#define CHAIN {"chain", &tfcChainRule}
#define FLAG {"flag", &tfcFlagRule}
#define TENSOR {"tensor", &tfcFallbackTensorRule}
#define TENSORS TFC_LIST("results", tfcFallbackTensorRule)
#define HANDLE {"handle", &tfcHandleRule}
#define HANDLES TFC_LIST("results", tfcHandleRule)
#define DEVICE TFC_REQUIRED("device", tfcStringRule)
#define VALUE {"value", .required = true}
#define LISTED TFC_REQUIRED("shape", tfcI64ArrayRule), TFC_REQUIRED("value", tfcAnyArrayRule)
#define OP_ATTRS                                                                                   \
  TFC_REQUIRED("op_attrs", tfcAnyArrayRule), TFC_REQUIRED("op_func_attrs", tfcAnyArrayRule)
#define KERNEL                                                                                     \
  TFC_REQUIRED("_tfrt_cost", tfcI64Rule), DEVICE, OP_ATTRS, TFC_REQUIRED("op_key", tfcI64Rule),    \
      TFC_REQUIRED("op_name", tfcStringRule)
#define EXECUTE .verify = tfcVerifyExecute, .syntax = &tfcExecuteSyntax
#define CONVERSION .syntax = TFC_SYNTAX("operands attr-dict bracketed-type")

static const TfcOpDef tfrtOps[] = {
    {"tfrt.new.chain", kTfcLoweredPure, .results = TFC_ARGS(CHAIN),
     .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"tfrt.merge.chains", kTfcLoweredPure, .operands = TFC_ARGS(TFC_ANY_LIST("args")),
     .results = TFC_ARGS(CHAIN),
     .hooks = {.syntax = TFC_SYNTAX("operands attr-dict operand-types")}},
    {"tfrt.call", kTfcLowered | kTfcOpCall, .operands = TFC_ARGS(TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("callee", tfcFlatSymbolRule)),
     .hooks = {.verifySymbols = verifyCall,
               .flow = TFC_FLOW(kTfcRunsBody, {attr_callee}),
               .syntax = TFC_SYNTAX("$callee (operands) attr-dict function-type")}},
    {"tfrt.cond", kTfcLowered, .operands = TFC_ARGS(FLAG, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("a_true_fn", tfcFlatSymbolRule),
                            TFC_REQUIRED("b_false_fn", tfcFlatSymbolRule)),
     .hooks = {.verifySymbols = verifyCond,
               .syntax = TFC_SYNTAX(
                   "operand $a_true_fn $b_false_fn (operands) attr-dict bracketed-type")}},
    {"tfrt.case", kTfcLowered, .operands = TFC_ARGS({"index", &tfcIndexRule}, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("branches", tfcFunctionsRule)),
     .hooks = {.verifySymbols = verifyCase,
               .syntax = TFC_SYNTAX("operand $branches (operands) attr-dict bracketed-type")}},
    {"tfrt.while", kTfcLowered, .operands = TFC_ARGS(FLAG, TFC_ANY_LIST("args")),
     .results = TFC_ARGS(TFC_ANY_LIST("results")),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("body_fn", tfcFlatSymbolRule),
                            TFC_REQUIRED("parallel_iterations", tfcI64Rule)),
     .hooks = {.verifySymbols = verifyWhile,
               .syntax = TFC_SYNTAX("operand $body_fn (operands) attr-dict "
                                    "parallel_iterations($parallel_iterations) bracketed-type")}},
    {"tfrt.return", kTfcLowered | kTfcOpTerminator, .operands = TFC_ARGS(TFC_ANY_LIST("args")),
     .hooks = {.verify = verifyReturn, .syntax = TFC_SYNTAX("attr-dict operands operand-types")}},
    {"tfrt.get_device", kTfcLowered, .operands = TFC_ARGS(CHAIN),
     .results = TFC_ARGS({"device", &tfcDeviceRule}),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("device_name", tfcStringRule)),
     .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"tfrt.constant.i1", kTfcLoweredPure, .results = TFC_ARGS({"result"}),
     .attrs = TFC_ATTR_DEFS(VALUE), .hooks.syntax = &tfcScalarSyntax},
    {"tfrt.constant.i32", kTfcLoweredPure, .results = TFC_ARGS({"result"}),
     .attrs = TFC_ATTR_DEFS(VALUE), .hooks.syntax = &tfcScalarSyntax},
    {"tfrt.constant.i64", kTfcLoweredPure, .results = TFC_ARGS({"result"}),
     .attrs = TFC_ATTR_DEFS(VALUE), .hooks.syntax = &tfcScalarSyntax},
    {"tfrt.constant.f32", kTfcLoweredPure, .results = TFC_ARGS({"result"}),
     .attrs = TFC_ATTR_DEFS(VALUE), .hooks.syntax = &tfcScalarSyntax},
    {"tfrt.constant.f64", kTfcLoweredPure, .results = TFC_ARGS({"result"}),
     .attrs = TFC_ATTR_DEFS(VALUE), .hooks.syntax = &tfcScalarSyntax},
    {0}};

static const TfcOpDef fallbackOps[] = {
    {"tfrt_fallback_async.executeop", kTfcLoweredPure, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS(TENSORS), .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {EXECUTE}},
    {"tfrt_fallback_async.executeop.seq", kTfcLowered, .operands = TFC_ARGS(CHAIN, TENSORS),
     .results = TFC_ARGS({"out_op_chain", &tfcChainRule}, TENSORS), .attrs = TFC_ATTR_DEFS(KERNEL),
     .hooks = {EXECUTE}},
    {"tfrt_fallback_async.executeop.allocator", kTfcLoweredPure,
     .operands = TFC_ARGS({"allocator", &tfcAllocatorRule}, TENSORS), .results = TFC_ARGS(TENSORS),
     .attrs = TFC_ATTR_DEFS(KERNEL), .hooks = {EXECUTE}},
    {"tfrt_fallback_async.executeop.seq.allocator", kTfcLowered,
     .operands = TFC_ARGS(CHAIN, {"allocator", &tfcAllocatorRule}, TENSORS),
     .results = TFC_ARGS({"out_op_chain", &tfcChainRule}, TENSORS), .attrs = TFC_ATTR_DEFS(KERNEL),
     .hooks = {EXECUTE}},
    {"tfrt_fallback_async.createop", kTfcLowered, .operands = TFC_ARGS(CHAIN),
     .results = TFC_ARGS(CHAIN),
     .attrs =
         TFC_ATTR_DEFS(DEVICE, TFC_REQUIRED("num_args", tfcI64Rule), OP_ATTRS,
                       TFC_REQUIRED("op_key", tfcI64Rule), TFC_REQUIRED("op_name", tfcStringRule)),
     .hooks = {EXECUTE}},
    {"tfrt_fallback_async.batch_function", kTfcLoweredPure, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS(TENSORS),
     .attrs = TFC_ATTR_DEFS(DEVICE, TFC_REQUIRED("f", tfcFlatSymbolRule),
                            TFC_REQUIRED("op_attrs", tfcAnyArrayRule)),
     .hooks = {EXECUTE}},
    {"tfrt_fallback_async.const_dense_tensor", kTfcLoweredPure | kTfcOpConstant,
     .results = TFC_ARGS(TENSOR), .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("value", tfcElementsRule)),
     .hooks = {.syntax = TFC_SYNTAX("$value attr-dict")}},
    {"tfrt_fallback_async.const_string_tensor", kTfcLoweredPure, .results = TFC_ARGS(TENSOR),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"tfrt_fallback_async.const_tensor_proto", kTfcLoweredPure, .results = TFC_ARGS(TENSOR),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("serialized_tensor_proto", tfcStringRule)),
     .hooks = {.syntax = TFC_SYNTAX("$serialized_tensor_proto attr-dict")}},
    {"tfrt_fallback_async.set_resource", kTfcLowered, .operands = TFC_ARGS(CHAIN, TENSOR),
     .results = TFC_ARGS(CHAIN), .attrs = TFC_ATTR_DEFS(DEVICE, TFC_REQUIRED("index", tfcI64Rule)),
     .hooks = {.syntax = TFC_SYNTAX("operand , operand attr-dict")}},
    {"tfrt_fallback_async.get_resource", kTfcLowered, .operands = TFC_ARGS(CHAIN),
     .results = TFC_ARGS({"out_ch", &tfcChainRule}, TENSORS),
     .attrs = TFC_ATTR_DEFS(DEVICE, TFC_REQUIRED("indices", tfcI64ArrayRule)),
     .hooks = {CONVERSION}},
    {"tfrt_fallback_async.predicate", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(FLAG), .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"tfrt_fallback_async.copy_if_small", kTfcLoweredPure, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(TENSORS), .hooks = {CONVERSION}},
    {"tfrt_fallback_async.fallback_tensor_to_corert_tensorhandle", kTfcLoweredPure,
     .operands = TFC_ARGS(TENSORS), .results = TFC_ARGS(HANDLES), .attrs = TFC_ATTR_DEFS(DEVICE),
     .hooks = {CONVERSION}},
    {"tfrt_fallback_async.corert_tensorhandle_to_fallback_tensor", kTfcLoweredPure,
     .operands = TFC_ARGS(HANDLES), .results = TFC_ARGS(TENSORS), .attrs = TFC_ATTR_DEFS(DEVICE),
     .hooks = {CONVERSION}},
    {0}};

static const TfcOpDef coreOps[] = {
    {"corert.get_op_handler", kTfcLoweredPure, .operands = TFC_ARGS(CHAIN),
     .results = TFC_ARGS({"handler", &tfcHandlerRule}),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("op_handler_name", tfcStringRule)),
     .hooks = {.syntax = TFC_SYNTAX("operand $op_handler_name attr-dict")}},
    {"corert.executeop", kTfcLoweredPure,
     .operands = TFC_ARGS({"handler", &tfcHandlerRule}, HANDLES), .results = TFC_ARGS(HANDLES),
     .attrs = TFC_ATTR_DEFS(OP_ATTRS, TFC_REQUIRED("op_name", tfcStringRule)), .hooks = {EXECUTE}},
    {"corert.executeop.seq", kTfcLowered,
     .operands = TFC_ARGS({"handler", &tfcHandlerRule}, CHAIN, HANDLES),
     .results = TFC_ARGS({"out_op_chain", &tfcChainRule}, HANDLES),
     .attrs = TFC_ATTR_DEFS(OP_ATTRS, TFC_REQUIRED("op_name", tfcStringRule)), .hooks = {EXECUTE}},
    {"corert.const_dense_tensor", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("value", tfcElementsRule)),
     .hooks = {.syntax = TFC_SYNTAX("$value attr-dict")}},
    {"corert.const_string_tensor", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.i1", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.i8", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.i16", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.i32", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.i64", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.ui8", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.ui16", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.ui32", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.ui64", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.bf16", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.f16", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.f32", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.create_dense_tensor.f64", kTfcLoweredPure, .results = TFC_ARGS(HANDLE),
     .attrs = TFC_ATTR_DEFS(LISTED), .hooks = {.syntax = TFC_SYNTAX("attr-dict")}},
    {"corert.tensorhandle_to_int32", kTfcLowered, .operands = TFC_ARGS(HANDLE),
     .results = TFC_ARGS({"index", &tfcIndexRule}),
     .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"corert.get_dst_tensor_type", kTfcLowered,
     .operands = TFC_ARGS(HANDLE, {"device", &tfcDeviceRule}),
     .results = TFC_ARGS({"type", &tfcTensorTypeRule}),
     .hooks = {.syntax = TFC_SYNTAX("operand , operand attr-dict")}},
    {"corert.transfer", kTfcLowered,
     .operands = TFC_ARGS(HANDLE, {"device", &tfcDeviceRule}, {"type", &tfcTensorTypeRule}),
     .results = TFC_ARGS(HANDLE),
     .hooks = {.syntax = TFC_SYNTAX("operand , operand , operand attr-dict")}},
    {0}};

static const TfcOpDef gpuOps[] = {
    {"gpurt.transfer_to_device", kTfcLowered, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(TENSOR), .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"gpurt.transfer_from_device", kTfcLowered, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(TENSOR), .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"gpurt.maybe_transfer_variable", kTfcLowered, .operands = TFC_ARGS(TENSOR),
     .results = TFC_ARGS(TENSOR), .hooks = {.syntax = TFC_SYNTAX("operand attr-dict")}},
    {"gpurt.compile_and_execute", kTfcLowered, .operands = TFC_ARGS(TENSORS),
     .results = TFC_ARGS(TENSORS),
     .attrs = TFC_ATTR_DEFS(TFC_REQUIRED("func_name", tfcStringRule),
                            TFC_REQUIRED("resource_indices", tfcI64ArrayRule),
                            TFC_REQUIRED("used_output_indices", tfcI64ArrayRule))},
    {0}};

static TfcOpKind constantOp(MlirAttribute value, MlirType type) {
  return mlirAttributeIsAElements(value) && tfcIsOwnType(type, dialect_tfrt_fallback, "tf_tensor")
             ? tfrt_fallback_async_const_dense_tensor
             : kTfcUnknownOp;
}

static const TfcAttrSyntax coreAttrs[] = {{"shape", tfcParseShapeAttr, tfcPrintShapeAttr}, {0}};

#define OPEN .allowsUnknownOps = true, .keepsUnknownSyntax = true
const TfcDialectDef tfcTfrtDialect = {dialect_tfrt, TFC_TABLES(TfcOpDef, tfrtOps), OPEN};
const TfcDialectDef tfcFallbackDialect = {dialect_tfrt_fallback, .wasUnknown = true};
const TfcDialectDef tfcFallbackAsyncDialect = {dialect_tfrt_fallback_async,
                                               TFC_TABLES(TfcOpDef, fallbackOps),
                                               .patterns = TFC_PATTERN_TABLES(tfcFallbackPatterns),
                                               .dialects =
                                                   TFC_NAMES(dialect_tfrt, dialect_tfrt_fallback),
                                               OPEN,
                                               .constantOp = constantOp};
const TfcDialectDef tfcCoreRtDialect = {dialect_corert, TFC_TABLES(TfcOpDef, coreOps),
                                        .attrs = coreAttrs, .dialects = TFC_NAMES(dialect_tfrt),
                                        OPEN};
const TfcDialectDef tfcGpuRtDialect = {dialect_gpurt, TFC_TABLES(TfcOpDef, gpuOps),
                                       .dialects = TFC_NAMES(dialect_tfrt_fallback),
                                       .wasUnknown = true};
