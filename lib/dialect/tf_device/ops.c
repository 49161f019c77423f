// The rows and verifiers of tf_device.
#include "ops/verify/regions.h"
#include "table/rows.h"

static bool verifyReturns(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcVerifyTerminators(op, tf_device_return);
}

static bool verifyNoArguments(MlirOperation op) {
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
    if (tfcArgumentCount(tfcBody(op, i)))
      return tfcOpError(op, "region #%td should have no arguments", i);
  return true;
}

static bool verifyLaunchOrCluster(TfcRun *run, MlirOperation op) {
  return verifyReturns(run, op) && verifyNoArguments(op) &&
         tfcVerifyTypesMatch(run, op, tfcOperandTypes(run, tfcTerminator(op, 0)), "returned value",
                             tfcResultTypes(run, op), "result");
}

static bool verifyParallelExecute(TfcRun *run, MlirOperation op) {
  if (!tfcRegionCount(op)) return tfcOpError(op, "must have at least one region.");
  intptr_t count = 0;
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
    TFC_FOR_EACH (type, tfcOperandTypes(run, tfcTerminator(op, i))) {
      MlirType result = tfcResultType(op, count++);
      if (result.ptr && result.ptr != type.ptr)
        return tfcOpError(
            op, "output types must be a concatenated list of output types for each regions.");
    }
  if (count != tfcResultCount(op))
    return tfcOpError(op,
                      "number of output types (%td) must match the total number of outputs from "
                      "all regions (%td).",
                      tfcResultCount(op), count);
  return verifyNoArguments(op);
}

static bool verifyReplicaDevices(TfcRun *run, MlirOperation op, intptr_t n) {
  TFC_FOR_EACH (alias, tfcAsDictionary(run, tfcAttr(op, attr_devices))) {
    if (!tfcIsArray(alias.value))
      return tfcError(op, "expects 'devices' to be a map alias and device name list.");
    TfcAttrValues devices = tfcAsArray(run, alias.value);
    TFC_FOR_EACH (device, devices)
      if (!tfcAsString(device).data)
        return tfcOpError(op, "expects 'devices' to be a consists of string list as values.");
    if (devices.count != n)
      return tfcOpError(op, "expects number of devices (%td) to be equal to 'n' (%td)",
                        devices.count, n);
  }
  return true;
}

static bool describeOneValue(MlirType a, MlirType b) {
  return a.ptr == b.ptr ||
         (tfcElementType(a).ptr == tfcElementType(b).ptr && tfcShapesCompatible(a, b));
}

static bool verifyReplicaInputs(TfcRun *run, MlirOperation op, intptr_t n) {
  intptr_t replicated = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  intptr_t packed = tfcOperandCount(op) - replicated;
  MlirBlock body = tfcBody(op, 0);
  if (replicated % n)
    return tfcOpError(
        op, "expects number of replicated inputs (%td) to be evenly divisible by 'n' (%td)",
        replicated, n);
  if (tfcArgumentCount(body) != replicated / n + packed)
    return tfcOpError(op,
                      "expects number of block arguments (%td) to be equal to number of replicated "
                      "inputs (%td) / 'n' (%td) + number of packed inputs (%td)",
                      tfcArgumentCount(body), replicated, n, packed);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    intptr_t index = i < replicated ? i / n : replicated / n + i - replicated;
    MlirType operand = tfcOperandType(op, i), argument = tfcTypeOf(tfcArgument(body, index));
    if (!describeOneValue(operand, argument))
      return tfcOpError(
          op, "expects operand %td ('%s') and block argument %td ('%s') to have compatible types",
          i, tfcTypeText(run, operand), index, tfcTypeText(run, argument));
  }
  return true;
}

static bool verifyReplicate(TfcRun *run, MlirOperation op) {
  intptr_t n = tfcIntAttr(op, attr_n);
  if (!verifyReplicaDevices(run, op, n) || !verifyReplicaInputs(run, op, n)) return false;
  MlirOperation terminator = tfcTerminator(op, 0);
  if (tfcResultCount(op) != n * tfcOperandCount(terminator))
    return tfcOpError(op,
                      "expects number of results (%td) to be equal to 'n' * number of terminator "
                      "operands (%td * %td)",
                      tfcResultCount(op), n, tfcOperandCount(terminator));
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (!describeOneValue(tfcResultType(op, i), tfcOperandType(terminator, i / n)))
      return tfcOpError(op, "incompatible types for result %td and terminator operand %td", i,
                        i / n);
  return true;
}

static bool verifyClusterFunc(TfcRun *run, MlirOperation op) {
  return tfcCallee(run, op, attr_func).ptr ||
         tfcError(op, "'func' attribute refers to an undefined function: %.*s",
                  TFC_FMT(tfcReferencedName(tfcAttr(op, attr_func))));
}

static const TfcAttrRule replicaCount = {
    "32-bit signless integer attribute whose minimum value is 2", kTfcAttrI32, .hasMinimum = true,
    .minimum = 2};
static const TfcAttrRule dictionary = {"dictionary of named attribute values", kTfcAttrDictionary};

static const TfcFlowDef runsBody = {kTfcRunsBody, .keepsTypes = true},
                        callsFunc = {kTfcRunsBody, {attr_func}};
extern const TfcSyntax tfcReplicateSyntax;

static const TfcAttrDefault oneCore[] = {{"num_cores_per_replica", "1"}, {0}};

#define RESULTS TFC_ARGS(TFC_ANY_LIST("results"))
#define STRING(name) {name, &tfcStringRule, .required = true}
#define FUNCTION(name) {name, &tfcFlatSymbolRule, .required = true}

const TfcOpDef tfcDeviceOps[] = {
    {"tf_device.return", kTfcOpModelled | kTfcOpPure | kTfcOpTerminator, RESULTS,
     .hooks.syntax = TFC_SYNTAX("attr-dict operands operand-types")},
    {"tf_device.launch", kTfcOpModelled, .results = RESULTS, TFC_ATTR_DEFS(STRING("device")),
     TFC_NAMES("body"), .hooks = {.verifyRegions = verifyLaunchOrCluster, .flow = &runsBody}},
    {"tf_device.cluster", kTfcOpModelled, .results = RESULTS,
     TFC_ATTR_DEFS({"policy", &tfcStringRule}), TFC_NAMES("body"), .defaults = oneCore,
     .hooks = {.verifyRegions = verifyLaunchOrCluster, .flow = &runsBody}},
    {"tf_device.parallel_execute", kTfcOpModelled | kTfcOpRegionList, .results = RESULTS,
     .regions = TFC_NAMES("regions"),
     .hooks = {.verify = verifyParallelExecute,
               .verifyRegions = verifyReturns,
               .flow = TFC_FLOW(kTfcRunsAll, .keepsTypes = true)}},
    {"tf_device.replicate", kTfcOpModelled,
     TFC_ARGS(TFC_ANY_LIST("replicated_inputs"), TFC_ANY_LIST("packed_inputs")), RESULTS,
     TFC_ATTR_DEFS({"devices", &dictionary}, {"n", &replicaCount, .required = true},
                   {"operandSegmentSizes"}),
     TFC_NAMES("body"),
     .hooks = {.verify = verifyReplicate,
               .verifyRegions = verifyReturns,
               .flow = TFC_FLOW(kTfcRunsReplicas),
               .syntax = &tfcReplicateSyntax}},
    {"tf_device.launch_func", kTfcOpModelled, TFC_ARGS(TFC_ANY_LIST("operands")), RESULTS,
     TFC_ATTR_DEFS(STRING("device"), FUNCTION("func")), .hooks.flow = &callsFunc},
    {"tf_device.cluster_func", kTfcOpModelled | kTfcOpCall, TFC_ARGS(TFC_ANY_LIST("args")), RESULTS,
     TFC_ATTR_DEFS({"arg_attrs", &tfcDictionariesRule}, FUNCTION("func"),
                   {"res_attrs", &tfcDictionariesRule}),
     .defaults = oneCore, .hooks = {.verifySymbols = verifyClusterFunc, .flow = &callsFunc}},
    {"tf_device.remote_run", kTfcOpModelled, TFC_ARGS(TFC_ANY_LIST("callee_args")), RESULTS,
     TFC_ATTR_DEFS(FUNCTION("callee"), STRING("host")),
     .hooks = {.flow = TFC_FLOW(kTfcRunsBody, {attr_callee}),
               .syntax = TFC_SYNTAX("$host $callee (operands) attr-dict function-type")}},
    {"tf_device.send", kTfcOpModelled, TFC_ARGS({"value"}),
     .attrs = TFC_ATTR_DEFS(STRING("dst_host"), STRING("key")),
     .hooks.syntax = TFC_SYNTAX("operands $key $dst_host attr-dict operand-types")},
    {"tf_device.receive", kTfcOpModelled, .results = TFC_ARGS({"result"}),
     TFC_ATTR_DEFS(STRING("key"), STRING("src_host")),
     .hooks.syntax = TFC_SYNTAX("$key $src_host attr-dict result-types")},
    {0}};
