// The custom syntax of tf_executor.
#include "dialect/tf_executor/executor.h"
#include "ops/syntax/terms.h"
#include "table/rows.h"

#include <ctype.h>

static MlirType controlType(TfcRun *run) {
  if (!run->control.ptr) run->control = tfcTypeOfKind(run, kTfcControl);
  return run->control;
}

static bool fail(TfcRun *run, TfcParser *parser, const char *message) {
  return tfcSyntaxError(run, parser, NULL, "%s", message);
}

// Gives the operands their types, which are controls after those in `data`, and parses attributes.
static bool finish(TfcRun *run, TfcParser *parser, TfcTypes data) {
  while (data.count < tfcParsedOperandCount(parser)) TFC_PUSH(run->arena, data, controlType(run));
  return tfcResolveOperands(parser, NULL, data.count, data.data) && tfcParseAttrDict(parser);
}

static bool parseGraph(TfcRun *run, TfcParser *parser) {
  MlirOperation fetch = tfcParseBody(run, parser, tf_executor_fetch, (TfcInts){0});
  for (intptr_t i = 0, count = tfcDataOperandCount(fetch); i < count; ++i)
    tfcAddParsedResult(parser, tfcOperandType(fetch, i));
  return fetch.ptr && tfcParseAttrDict(parser);
}

static void printGraph(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  tfcPrintText(printer, " ");
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 0), true);
  tfcPrintDiscardableAttrs(printer, op);
}

static bool parseIsland(TfcRun *run, TfcParser *parser) {
  if (!tfcParseOperands(parser, kTfcOptionalParentheses, kTfcAnyCount)) return false;
  MlirOperation yield = tfcAcceptToken(parser, "wraps")
                            ? tfcParseWrappedOp(run, parser, tf_executor_yield)
                            : tfcParseBody(run, parser, tf_executor_yield, (TfcInts){0});
  TFC_FOR_EACH_OPERAND (value, yield) tfcAddParsedResult(parser, tfcTypeOf(value));
  tfcAddParsedResult(parser, controlType(run));
  return yield.ptr && finish(run, parser, (TfcTypes){0});
}

static void printInParentheses(TfcPrinter *printer, const char *opening, MlirOperation op,
                               intptr_t begin) {
  if (begin >= tfcOperandCount(op)) return;
  tfcPrintText(printer, opening);
  tfcPrintOperands(printer, op, begin, tfcOperandCount(op));
  tfcPrintText(printer, ")");
}

static void printIsland(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  tfcPrintWrapper(printer, op, "wraps");
}

typedef struct {
  TfcTypes inputs, outputs;
} Signature;

// The operand and result types that one data type stands for, without the controls.
static Signature impliedBy(TfcRun *run, TfcOpKind kind, MlirType data) {
  Signature types = {0};
  TFC_PUSH(run->arena, types.inputs, data);
  TFC_PUSH(run->arena, types.outputs, data);
  if (kind != tf_executor_Switch && kind != tf_executor_Merge) return types;
  bool isSwitch = kind == tf_executor_Switch;
  TFC_PUSH(run->arena, types.inputs, isSwitch ? tfcScalarType(tfcI1(run)) : data);
  TFC_PUSH(run->arena, types.outputs, isSwitch ? data : tfcScalarType(tfcI32(run)));
  return types;
}

// `: T attrs`, or with a function type in place of T.
static bool parseSignature(TfcRun *run, TfcParser *parser) {
  TfcTypes types = {0};
  if (!tfcParseColonTypes(run, parser, &types)) return false;
  TfcOpKind kind = tfcOpKindNamed(tfcParsedName(parser));
  if (types.count != 1)
    return fail(run, parser,
                kind == tf_executor_LoopCond ? " expects a single data type"
                                             : " expects only a single data type");
  MlirType type = types.data[0];
  bool isFull = mlirTypeIsAFunction(type);
  intptr_t inputs = isFull ? mlirFunctionTypeGetNumInputs(type) : tfcParsedOperandCount(parser);
  if (kind == tf_executor_Switch && inputs < 2)
    return fail(run, parser, " expects a single data type and a predicate");
  if (isFull) {
    if (kind == tf_executor_Enter && !inputs) return fail(run, parser, " expects a data input");
    tfcAddParsedResults(parser, tfcResultsOfType(run, type));
    return finish(run, parser, tfcInputsOfType(run, type));
  }
  if (kind == tf_executor_Merge && inputs < 2)
    return fail(run, parser, " expects two data operands, or a function type");
  Signature implied = impliedBy(run, kind, type);
  tfcAddParsedResults(parser, implied.outputs);
  tfcAddParsedResult(parser, controlType(run));
  return finish(run, parser, implied.inputs);
}

static bool fitsOneType(TfcRun *run, MlirOperation op) {
  Signature implied = impliedBy(run, tfcOpKind(op), tfcResultType(op, 0));
  for (intptr_t i = 0; i < implied.inputs.count || i < tfcOperandCount(op); ++i)
    if (i < implied.inputs.count ? tfcOperandType(op, i).ptr != implied.inputs.data[i].ptr
                                 : !tfcIsControl(tfcOperand(op, i)))
      return false;
  for (intptr_t i = 0; i < implied.outputs.count; ++i)
    if (tfcResultType(op, i).ptr != implied.outputs.data[i].ptr) return false;
  return true;
}

static void printDataType(TfcPrinter *printer, MlirOperation op, MlirType type) {
  tfcPrintText(printer, " : ");
  if (type.ptr) tfcPrintType(printer, type);
  else tfcPrintFunctionType(printer, op);
  tfcPrintDiscardableAttrs(printer, op);
}

static void printSignature(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  printDataType(printer, op, fitsOneType(run, op) ? tfcResultType(op, 0) : TFC_NO_TYPE);
}

static bool parseSomeOperands(TfcRun *run, TfcParser *parser, const char *message) {
  return tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount) &&
         (tfcParsedOperandCount(parser) || fail(run, parser, message));
}

static void printAllOperands(TfcPrinter *printer, MlirOperation op) {
  tfcPrintText(printer, " ");
  tfcPrintOperands(printer, op, 0, tfcOperandCount(op));
}

static bool parseRouter(TfcRun *run, TfcParser *parser) {
  return parseSomeOperands(run, parser, "expects at least one operand") &&
         parseSignature(run, parser);
}

static void printRouter(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  printAllOperands(printer, op);
  printSignature(run, printer, op);
}

enum { kUnwrittenIterations = 10 };

static bool parseEnter(TfcRun *run, TfcParser *parser) {
  if (!parseSomeOperands(run, parser, " expects at least one data operand") ||
      !tfcParseToken(parser, "frame"))
    return false;
  MlirAttribute frame = tfcParseString(parser);
  int64_t iterations = kUnwrittenIterations;
  if (!frame.ptr ||
      (tfcAcceptToken(parser, attr_parallel_iterations) && !tfcParseI64(parser, &iterations)))
    return false;
  tfcSetParsedAttr(parser, attr_frame_name, frame);
  tfcSetParsedAttr(parser, attr_parallel_iterations, tfcMakeI64(run, iterations));
  tfcSetParsedAttr(parser, attr_is_constant, tfcMakeBool(run, tfcAcceptToken(parser, "constant")));
  return parseSignature(run, parser);
}

static void printEnter(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  printAllOperands(printer, op);
  tfcPrintText(printer, " frame ");
  tfcPrintString(printer, tfcAttr(op, attr_frame_name));
  if (tfcIntAttr(op, attr_parallel_iterations) != kUnwrittenIterations) {
    tfcPrintText(printer, " parallel_iterations ");
    tfcPrintInt(printer, tfcIntAttr(op, attr_parallel_iterations));
  }
  if (tfcBoolAttr(op, attr_is_constant)) tfcPrintText(printer, " constant ");
  printSignature(run, printer, op);
}

static bool parseSwitchN(TfcRun *run, TfcParser *parser) {
  // The text does not list the outputs, so only this bounds the memory that it can ask for.
  enum { kMaxOutputs = 1 << 20 };
  TfcTypes types = {0};
  int64_t count;
  if (!tfcParseOperands(parser, kTfcNoBrackets, 2) || !tfcParseToken(parser, "of") ||
      !tfcParseI64(parser, &count) ||
      !tfcParseOperands(parser, kTfcOptionalParentheses, kTfcAnyCount) ||
      !tfcParseColonTypes(run, parser, &types))
    return false;
  if (types.count != 1) return fail(run, parser, " expects only a single data type");
  if (count <= 0) return fail(run, parser, " expects a positive number of outputs");
  if (count > kMaxOutputs) return fail(run, parser, " has too many outputs");
  tfcSetParsedAttr(parser, attr_num_outs, tfcMakeI64(run, count));
  while (count--) tfcAddParsedResult(parser, types.data[0]);
  tfcAddParsedResult(parser, controlType(run));
  return finish(run, parser, TFC_TYPES(types.data[0], tfcScalarType(tfcI32(run))));
}

static bool fitsSwitchN(TfcRun *run, MlirOperation op) {
  for (intptr_t i = 0; i + 1 < tfcResultCount(op); ++i)
    if (tfcResultType(op, i).ptr != tfcOperandType(op, 0).ptr) return false;
  return tfcResultCount(op) > 1 && tfcOperandType(op, 1).ptr == tfcScalarType(tfcI32(run)).ptr;
}

static void printSwitchN(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  tfcPrintText(printer, " ");
  tfcPrintOperands(printer, op, 0, 2);
  tfcPrintText(printer, " of ");
  tfcPrintInt(printer, tfcResultCount(op) - 1);
  printInParentheses(printer, " (", op, 2);
  printDataType(printer, op, tfcResultType(op, 0));
}

static bool parseSource(TfcRun *run, TfcParser *parser) {
  MlirType data = tfcParseColonType(parser);
  if (!data.ptr) return false;
  tfcAddParsedResults(parser, TFC_TYPES(data, tfcTypeOfKind(run, kTfcToken), controlType(run)));
  return tfcParseAttrDict(parser);
}

static void printSource(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  printDataType(printer, op, tfcResultType(op, 0));
}

static bool parseSink(TfcRun *run, TfcParser *parser) {
  if (!tfcParseOperands(parser, kTfcSquareBrackets, 1) ||
      !tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount))
    return false;
  MlirType data = tfcParseColonType(parser);
  return data.ptr && finish(run, parser, TFC_TYPES(tfcTypeOfKind(run, kTfcToken), data));
}

static void printSink(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  tfcPrintText(printer, "[");
  tfcPrintValue(printer, tfcOperand(op, 0));
  tfcPrintText(printer, "] ");
  tfcPrintOperands(printer, op, 1, tfcOperandCount(op));
  printDataType(printer, op, tfcOperandType(op, 1));
}

// Whether the values ahead are the results of the next op. Format version 1 left that open.
static bool startsNextOp(const char *ahead) {
  while (isalnum((unsigned char)*ahead) || (*ahead && strchr("%_$.-:, ", *ahead))) ++ahead;
  return *ahead == '=';
}

static bool parseTrigger(TfcRun *run, TfcParser *parser) {
  tfcAddParsedResult(parser, controlType(run));
  return startsNextOp(tfcTextAhead(parser)) ||
         (tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount) &&
          finish(run, parser, (TfcTypes){0}));
}

static void printTrigger(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  (void)run;
  printAllOperands(printer, op);
  if (!tfcOperandCount(op) && !mlirOperationGetNumDiscardableAttributes(op))
    tfcPrintText(printer, "{}");
  tfcPrintDiscardableAttrs(printer, op);
}

#define SYNTAX(...) .syntax = TFC_SYNTAX(NULL, __VA_ARGS__)

const TfcHookRow tfcExecutorSyntax[] = {
    TFC_HOOKS(SYNTAX(parseGraph, printGraph), tf_executor_graph),
    TFC_HOOKS(SYNTAX(parseIsland, printIsland), tf_executor_island),
    TFC_HOOKS(SYNTAX(parseRouter, printRouter), tf_executor_Switch, tf_executor_Merge,
              tf_executor_LoopCond),
    TFC_HOOKS(SYNTAX(parseRouter, printRouter, fitsOneType), tf_executor_Exit),
    TFC_HOOKS(SYNTAX(parseEnter, printEnter), tf_executor_Enter),
    TFC_HOOKS(SYNTAX(parseSwitchN, printSwitchN, fitsSwitchN), tf_executor__SwitchN),
    TFC_HOOKS(SYNTAX(parseSource, printSource), tf_executor_NextIteration_Source),
    TFC_HOOKS(SYNTAX(parseSink, printSink), tf_executor_NextIteration_Sink),
    TFC_HOOKS(SYNTAX(parseTrigger, printTrigger), tf_executor_ControlTrigger),
    {0}};
