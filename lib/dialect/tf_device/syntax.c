// The custom syntax of tf_device.replicate.
#include "ops/flow/flow.h"
#include "ops/syntax/terms.h"
#include "table/rows.h"

#include <inttypes.h>

// `[%a, %b] as %r: T`, or packed: `%a as %p: T`.
typedef struct {
  bool isPacked;
  TfcSpan operands;
  intptr_t argument;
  MlirType type;
} Input;

typedef struct {
  TfcRun *run;
  TfcParser *parser;
  TFC_VECTOR(Input) replicated, packed;
} Inputs;

static bool parseInput(void *data) {
  Inputs *inputs = data;
  TfcParser *parser = inputs->parser;
  Input input = {!tfcAcceptToken(parser, "["),
                 {tfcParsedOperandCount(parser)},
                 inputs->replicated.count + inputs->packed.count};
  bool parsed = input.isPacked ? tfcParseOperand(parser)
                               : tfcParseOperands(parser, kTfcNoBrackets, kTfcAnyCount) &&
                                     tfcParseToken(parser, "]");
  if (!parsed || !tfcParseToken(parser, "as")) return false;
  input.operands.count = tfcParsedOperandCount(parser) - input.operands.begin;
  input.type = tfcParseArgument(parser);
  if (input.isPacked) TFC_PUSH(inputs->run->arena, inputs->packed, input);
  else TFC_PUSH(inputs->run->arena, inputs->replicated, input);
  return input.type.ptr;
}

// Lists the arguments in the order of the block.
static bool resolveInputs(Inputs inputs, int64_t n, TfcInts *arguments) {
  TfcRun *run = inputs.run;
  TfcInts sizes = TFC_INTS(inputs.replicated.count * n, inputs.packed.count);
  TFC_PUSH_ALL(run->arena, inputs.replicated, inputs.packed);
  TFC_FOR_EACH (input, inputs.replicated) {
    if (!input.isPacked && input.operands.count != n)
      return tfcSyntaxError(
          run, inputs.parser, NULL,
          "expects number of operands for replicated input %td to be 'n' (%" PRId64 "), got %td",
          arguments->count, n, input.operands.count);
    for (intptr_t i = 0; i < input.operands.count; ++i)
      if (!tfcResolveOperand(inputs.parser, input.operands.begin + i, input.type)) return false;
    TFC_PUSH(run->arena, *arguments, input.argument);
  }
  tfcSetParsedAttr(inputs.parser, attr_operandSegmentSizes, tfcMakeSegments(run, sizes));
  return true;
}

static bool parseReplicate(TfcRun *run, TfcParser *parser) {
  Inputs inputs = {run, parser};
  if (!tfcParseList(parser, kTfcOptionalParentheses, parseInput, &inputs) ||
      !tfcParseAttrDict(parser))
    return false;
  MlirAttribute attr = tfcParsedAttr(parser, attr_n);
  int64_t n = attr.ptr && mlirAttributeGetType(attr).ptr == tfcI32(run).ptr ? tfcAsInt(attr, 0) : 0;
  if (n < 2)
    return tfcSyntaxError(run, parser, NULL, "expects 'n' to be at least 2, got %" PRId64, n);
  TfcInts arguments = {0};
  if (!resolveInputs(inputs, n, &arguments)) return false;
  MlirOperation terminator = tfcParseBody(run, parser, tf_device_return, arguments);
  // The text does not list the results, so only this bounds the memory that it can ask for.
  if (tfcOperandCount(terminator) && n > kTfcMaxReplicas)
    return tfcSyntaxError(run, parser, NULL, "expects 'n' to be at most %d, got %" PRId64,
                          kTfcMaxReplicas, n);
  TFC_FOR_EACH_OPERAND (value, terminator)
    for (int64_t i = 0; i < n; ++i) tfcAddParsedResult(parser, tfcTypeOf(value));
  return terminator.ptr;
}

// The syntax takes the types of operands and results from the block.
static bool fitsReplicate(TfcRun *run, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(run, op);
  for (intptr_t i = 0; i < flow.channelCount; ++i) {
    TfcChannel channel = tfcChannel(&flow, i);
    TFC_FOR_EACH (source, channel.sources)
      TFC_FOR_EACH (target, channel.targets)
        if (tfcOperandType(source.op, source.index).ptr != tfcTypeOf(target.value).ptr)
          return false;
  }
  return true;
}

static void printReplicate(TfcRun *run, TfcPrinter *printer, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(run, op);
  for (intptr_t i = 0; i < flow.inputCount; ++i) {
    TfcSources sources = tfcChannel(&flow, i).sources;
    MlirValue argument = tfcArgument(tfcBody(op, 0), i);
    tfcPrintText(printer, i ? ", " : "(");
    tfcPrintText(printer, sources.count > 1 ? "[" : "");
    tfcPrintOperands(printer, op, sources.data[0].index, TFC_LAST(sources).index + 1);
    tfcPrintText(printer, sources.count > 1 ? "] as " : " as ");
    tfcPrintValue(printer, argument);
    tfcPrintText(printer, ": ");
    tfcPrintType(printer, tfcTypeOf(argument));
  }
  tfcPrintText(printer, flow.inputCount ? ")" : "");
  tfcPrintAttrs(run, printer, op, TFC_ATTRS({attr_operandSegmentSizes}));
  tfcPrintText(printer, " ");
  tfcPrintRegion(printer, mlirOperationGetRegion(op, 0), false);
}

const TfcSyntax tfcReplicateSyntax = {NULL, parseReplicate, printReplicate, fitsReplicate};
