// The code and the options of an operator.
#include "format/lite/exporter.h"
#include "format/lite/options.h"
#include "format/lite/versions.h"

void tfcSetLiteCode(TfcLiteExporter *exporter, TfcLiteRecord *operator, int64_t builtin,
                    MlirStringRef customCode, int64_t version) {
  TfcRun *run = exporter->run;
  bool isCustom = builtin == lite_CUSTOM;
  TfcMapEntry *entry = tfcMapAtPair(run->arena, &exporter->codes, tfcNumberKey(builtin + 1),
                                    isCustom ? tfcMakeText(run, customCode).ptr : NULL);
  TfcLiteCode *code = entry->value;
  if (!code) {
    code = entry->value = TFC_NEW(run->arena, TfcLiteCode, 1);
    *code = (TfcLiteCode){isCustom ? customCode : tfcLiteBuiltinName(run->arena, builtin), builtin};
  }
  if (version > code->version) code->version = version;
  tfcLiteSetInt(operator, lite_Operator_opcode_index, entry - exporter->codes.entries.data);
}

typedef struct {
  TfcLiteExporter *exporter;
  TfcRun *run;
  MlirOperation op;
  TfcLiteRecord *record;
} Operator;

// Null if no union has that table.
static TfcLiteRecord *addOptions(const Operator *own, MlirStringRef table) {
  TfcLiteRecord *options = tfcLiteAddUnion(own->record, lite_Operator_builtin_options, table);
  return options ? options : tfcLiteAddUnion(own->record, lite_Operator_builtin_options_2, table);
}

// The options of control flow are its callees.
static bool describeCalls(const Operator *own, int64_t code, TfcLiteTableId table,
                          TfcAttrValues callees) {
  TfcLiteRecord *options = addOptions(own, tfcText(tfcLiteTables[table].name));
  tfcSetLiteCode(own->exporter, own->record, code, tfcText(""), 1);
  for (intptr_t i = 0; i < callees.count; ++i) {
    intptr_t index = tfcMapIndex(&own->exporter->subgraphs, callees.data[i].ptr);
    if (index < 0)
      return tfcOpError(own->op, "names %s, which is no function of the module",
                        callees.data[i].ptr ? tfcAttrText(own->run, callees.data[i]) : "nothing");
    tfcLiteSetInt(options, tfcLiteTables[table].first + i, index);
  }
  return true;
}

static bool passes(MlirOperation call, TfcValues values) {
  if (!tfcIsOp(call, func_call) || tfcOperandCount(call) != values.count) return false;
  for (intptr_t i = 0; i < values.count; ++i)
    if (tfcOperand(call, i).ptr != values.data[i].ptr) return false;
  return true;
}

static bool describeWhile(const Operator *own, TfcValues operands) {
  MlirAttribute callees[2];
  for (int i = 0; i < 2; ++i) {
    MlirOperation call = tfcSoleOpOfBlock(tfcBody(own->op, i));
    TfcValues carried = tfcArguments(own->run, tfcBody(own->op, i));
    while (carried.count < operands.count)
      TFC_PUSH(own->run->arena, carried, operands.data[carried.count]);
    if (carried.count > operands.count || !passes(call, carried))
      return tfcOpError(own->op, "needs regions that only hand their arguments to a func.call, in "
                                 "order, and yield its results: run -tfl-while-loop-outline");
    callees[i] = tfcAttr(call, attr_callee);
  }
  return describeCalls(own, lite_WHILE, lite_WhileOptions, (TfcAttrValues){callees, 2});
}

static bool describeIf(const Operator *own, TfcValues *operands) {
  MlirOperation first = tfcSoleOpOfBlock(tfcBody(own->op, 0));
  MlirOperation second = tfcSoleOpOfBlock(tfcBody(own->op, 1));
  TfcValues passed = tfcOperands(own->run, first);
  if (!passes(first, passed) || !passes(second, passed))
    return tfcOpError(own->op, "needs regions that are each one func.call, on the same operands, "
                               "and a yield of its results");
  TFC_PUSH_ALL(own->run->arena, *operands, passed);
  return describeCalls(own, lite_IF, lite_IfOptions,
                       TFC_ATTR_VALUES(tfcAttr(first, attr_callee), tfcAttr(second, attr_callee)));
}

static bool describeCallOnce(const Operator *own) {
  MlirAttribute init = tfcAttr(own->op, mark_tfl_init);
  if (!init.ptr)
    init = mlirFlatSymbolRefAttrGet(own->run->context,
                                    tfcStringAttr(own->op, attr_session_init_function));
  return describeCalls(own, lite_CALL_ONCE, lite_CallOnceOptions, TFC_ATTR_VALUES(init));
}

static bool describeNumericVerify(const Operator *own) {
  static const double usualTolerance = 0.1;
  TfcRun *run = own->run;
  double tolerance = tfcAsFloat(tfcAttr(own->op, attr_tolerance), usualTolerance);
  MlirAttribute map = tfcMakeDictionary(
      run,
      TFC_ATTRS({attr_log_if_failed, tfcMakeBool(run, tfcBoolAttr(own->op, attr_log_if_failed))},
                {attr_tolerance, tfcMakeF32(run, tolerance)}));
  tfcSetLiteCode(own->exporter, own->record, lite_CUSTOM, tfcText("NumericVerify"), 1);
  tfcLiteSetText(own->record, lite_Operator_custom_options, tfcFlexBufferOf(run, map));
  return true;
}

static bool describeCustom(const Operator *own) {
  MlirAttribute bytes =
      tfcShimAttrPayload(tfcAttr(own->op, attr_custom_option), dialect_tfl, "const_bytes");
  tfcSetLiteCode(own->exporter, own->record, lite_CUSTOM, tfcStringAttr(own->op, attr_custom_code),
                 1);
  tfcLiteSetData(own->record, lite_Operator_custom_options, (TfcLiteData){tfcAsString(bytes), 1});
  return true;
}

static bool describeUnknown(const Operator *own) {
  MlirOperation op = own->op;
  int64_t code = tfcIntAttr(op, attr_code);
  if (code < 0 || code == lite_CUSTOM) return tfcOpError(op, "has the code of no builtin");
  tfcSetLiteCode(own->exporter, own->record, code, tfcText(""), 1);
  MlirStringRef name = tfcStringAttr(op, attr_options_type);
  MlirAttribute given = tfcAttr(op, attr_options);
  if (!name.data && !given.ptr) return true;
  TfcLiteRecord *options = addOptions(own, name);
  if (!options) return tfcOpError(op, "needs an options_type that is a table of options");
  TfcLiteTableId table = kTfcLiteNoTable + 1;
  while (!tfcTextIs(name, tfcLiteTables[table].name)) ++table;
  intptr_t unused = tfcAsDictionary(own->run, given).count;
  TFC_FOR_EACH_LITE_FIELD(field, table) {
    MlirAttribute value = tfcEntry(given, tfcLiteFields[field].name);
    if (value.ptr && !tfcExportLiteField(own->exporter, op, options, field, value)) return false;
    unused -= value.ptr != NULL;
  }
  return !unused || tfcOpError(op, "has options that are no fields of %.*s", TFC_FMT(name));
}

static bool describeFromRow(const Operator *own, TfcValues *operands) {
  MlirOperation op = own->op;
  TfcOpKind kind = tfcOpKind(op);
  bool isBasic = kind == tfl_basic_lstm;
  int64_t code = isBasic ? lite_LSTM : 0;
  while (!isBasic && code < kTfcLiteBuiltinCount && tfcLiteBuiltins[code].op != kind) ++code;
  if (!kind || code == kTfcLiteBuiltinCount)
    return tfcOpError(op, "is no builtin of TensorFlow Lite, so a file cannot hold it");
  if (kind == tfl_lstm && tfcBody(op, 0).ptr) return tfcOpError(op, "must have an empty region");
  if (kind == tfl_transpose_conv && mlirTypeIsANone(tfcTypeOf(TFC_LAST(*operands))))
    --operands->count;
  tfcSetLiteCode(own->exporter, own->record, code, tfcText(""), tfcLiteVersionOf(own->run, op));
  TfcLiteTableId table = tfcLiteBuiltins[code].options;
  TfcLiteRecord *options = table ? addOptions(own, tfcText(tfcLiteTables[table].name)) : NULL;
  TFC_FOR_EACH_LITE_FIELD(field, table) {
    MlirAttribute value = tfcAttr(op, tfcLiteFields[field].name);
    if (tfcIsDerivedField(field))
      value = mlirTypeAttrGet(tfcResultType(op, tfcResultCount(op) - 1));
    if (field == lite_LSTMOptions_kernel_type && isBasic) value = tfcMakeString(own->run, "BASIC");
    if (value.ptr && !tfcExportLiteField(own->exporter, op, options, field, value)) return false;
  }
  return true;
}

bool tfcDescribeLiteOperator(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *record,
                             TfcValues *operands) {
  Operator own = {exporter, exporter->run, op, record};
  if (tfcIsOp(op, tf_If))
    return describeCalls(
        &own, lite_IF, lite_IfOptions,
        TFC_ATTR_VALUES(tfcAttr(op, attr_then_branch), tfcAttr(op, attr_else_branch)));
  if (tfcInDialect(op, dialect_tf)) return tfcDescribeTfOperator(exporter, op, record);
  if (!tfcInDialect(op, dialect_tfl))
    return tfcOpError(op, "has no place in a .tflite file%s",
                      tfcIsOp(op, func_call) ? ": run -inline" : "");
  if (exporter->options.refusesBuiltins)
    return tfcOpError(op, "is a TFLite builtin op but builtin emission is not enabled");
  switch (tfcOpKind(op)) {
  case tfl_while: return describeWhile(&own, *operands);
  case tfl_if: return describeIf(&own, operands);
  case tfl_call_once: return describeCallOnce(&own);
  case tfl_NumericVerify: return describeNumericVerify(&own);
  case tfl_custom: return describeCustom(&own);
  case tfl_builtin: return describeUnknown(&own);
  default: return describeFromRow(&own, operands);
  }
}
