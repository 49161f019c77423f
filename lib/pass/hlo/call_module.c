#include "pass/hlo/call_module.h"

#include "format/artifact/artifact.h"
#include "pass/hlo/specialize.h"
#include "support/text_scan.h"

#include <strings.h>

typedef struct {
  TfcRun *run;
  MlirStringRef bytes;
  MlirOperation module;
} Loading;

static void destroy(void *op) { mlirOperationDestroy((MlirOperation){op}); }

// TensorFlow also takes the text of a module.
static void load(void *data) {
  Loading *loading = data;
  TfcRun *run = loading->run;
  if (tfcTextStartsWith(loading->bytes, "ML\xEFR")) {
    loading->module = tfcReadArtifact(run, loading->bytes, tfcText("module"));
  } else if (!tfcScanText(loading->bytes).tooDeep) {
    MlirModule parsed =
        mlirModuleCreateParse(run->context, tfcTextCopy(run->arena, loading->bytes));
    if (parsed.ptr) loading->module = mlirModuleGetOperation(parsed);
  }
  if (!loading->module.ptr) return;
  tfcArenaDefer(run->arena, destroy, loading->module.ptr);
  if (!tfcRespellHlo(run, dialect_stablehlo, loading->module)) loading->module = TFC_NO_OP;
}

static bool isToken(MlirType type) { return tfcIsOwnType(type, dialect_stablehlo, "token"); }

static intptr_t leadingTokens(TfcTypes types) {
  intptr_t count = 0;
  while (count < types.count && isToken(types.data[count])) ++count;
  return count;
}

static bool takesPlatformIndex(TfcRun *run, MlirOperation op) {
  return tfcAsArray(run, tfcAttr(op, attr_platforms)).count > 1;
}

static const char *misfit(TfcRun *run, const char *noun, TfcTypes own, TfcTypes wanted) {
  if (own.count != wanted.count)
    return tfcFormat(run->arena, "the op has %td %ss, but its module %td", own.count, noun,
                     wanted.count)
        .data;
  for (intptr_t i = 0; i < own.count; ++i)
    if (!tfcIsTensor(wanted.data[i]) || !tfcCastCompatible(run, own.data[i], wanted.data[i]))
      return tfcFormat(run->arena, "%s %td of the op is a %s, but that of its module a %s", noun, i,
                       tfcTypeText(run, own.data[i]), tfcTypeText(run, wanted.data[i]))
          .data;
  return NULL;
}

static const char *fitEntry(TfcRun *run, MlirOperation op, TfcCalledModule *called) {
  TfcTypes parameters = tfcParameterTypes(run, called->entry),
           results = tfcReturnTypes(run, called->entry);
  intptr_t hidden = takesPlatformIndex(run, op);
  if (!tfcHasOneBlock(called->entry, 0)) return "its entry does not have one block";
  if (hidden && (!parameters.count || tfcRank(*parameters.data) ||
                 !tfcHasElements(*parameters.data, kTfcI32 | kTfcI64)))
    return "it has several platforms, but its module takes no platform index";
  called->hiddenParameters = hidden +=
      leadingTokens(TFC_SLICE(parameters, hidden, parameters.count));
  const char *problem = misfit(run, "operand", tfcOperandTypes(run, op),
                               TFC_SLICE(parameters, hidden, parameters.count));
  return problem ? problem
                 : misfit(run, "result", tfcResultTypes(run, op),
                          TFC_SLICE(results, leadingTokens(results), results.count));
}

TfcCalledModule tfcLoadCalledModule(TfcRun *run, MlirOperation op) {
  TfcCalledModule called = {0};
  if (tfcIsOpenCallModule(op)) {
    called.entry = tfcCallee(run, op, mark_entry_function);
    called.problem = called.entry.ptr ? fitEntry(run, op, &called)
                                      : "it has neither a module nor an entry function";
    return called;
  }
  Loading loading = {run, tfcStringAttr(op, attr_module)};
  MlirStringRef error = tfcCatchError(run, load, &loading);
  int64_t version = tfcIntAttr(op, attr_version);
  called.module = loading.module;
  if (!called.module.ptr)
    called.problem = error.data ? tfcTextCopy(run->arena, error).data : "its text nests too deeply";
  else if (version < 4 || version > 10)
    called.problem = tfcFormat(run->arena, "the op has version %lld, and only 4 to 10 are known",
                               (long long)version)
                         .data;
  else
    TFC_FOR_EACH (function, tfcFunctions(run, called.module))
      if (tfcTextIs(tfcSymbolName(function), "main")) called.entry = function;
  if (!called.problem)
    called.problem =
        called.entry.ptr ? fitEntry(run, op, &called) : "the module has no function @main";
  return called;
}

static intptr_t placeIn(TfcRun *run, MlirOperation op, const char *list, MlirStringRef wanted) {
  TfcAttrValues names = tfcAsArray(run, tfcAttr(op, list));
  for (intptr_t i = 0; i < names.count; ++i) {
    MlirStringRef name = tfcAsString(names.data[i]);
    if (name.length == wanted.length && !strncasecmp(name.data, wanted.data, name.length)) return i;
  }
  return -1;
}

bool tfcOperandsForEntry(TfcBuilder *builder, MlirOperation op, const TfcCalledModule *called,
                         MlirStringRef platform, TfcValues *operands) {
  TfcRun *run = builder->run;
  intptr_t index =
      platform.data && takesPlatformIndex(run, op) ? placeIn(run, op, attr_platforms, platform) : 0;
  if (index < 0 && placeIn(run, op, attr_disabled_checks, tfcText("platform")) < 0)
    return tfcOpError(op,
                      "was made for %s, and not for the platform '%.*s'; choose one of those with "
                      "the option 'platform'",
                      tfcAttrText(run, tfcAttr(op, attr_platforms)), TFC_FMT(platform));
  TfcTypes parameters = tfcParameterTypes(run, called->entry);
  *operands = (TfcValues){0};
  TFC_FOR_EACH (type, TFC_SLICE(parameters, 0, called->hiddenParameters))
    TFC_PUSH(
        run->arena, *operands,
        isToken(type)
            ? TFC_BUILD_VALUE(builder, type, stablehlo_create_token)
            : TFC_BUILD_VALUE(
                  builder, type, stablehlo_constant,
                  .attrs = TFC_ATTRS(
                      {attr_value, tfcMakeDenseInts(run, type, TFC_INTS(index < 0 ? 0 : index))})));
  TFC_FOR_EACH_OPERAND (operand, op)
    TFC_PUSH(run->arena, *operands,
             tfcCastTo(builder, operand,
                       tfcRefine(run, tfcTypeOf(operand), parameters.data[operands->count])));
  return true;
}

void tfcReplaceCallModule(TfcRun *run, MlirOperation op, TfcValues returned) {
  tfcReplaceOpCasting(run, op,
                      TFC_SLICE(returned, returned.count - tfcResultCount(op), returned.count));
}

static TfcSpecializer specializerFor(TfcRun *run, MlirOperation op) {
  return (TfcSpecializer){run, op,
                          placeIn(run, op, attr_disabled_checks, tfcText("shape_assertions")) >= 0,
                          tfcAsArray(run, tfcAttr(op, attr_function_list))};
}

bool tfcInlineCallModule(TfcRun *run, MlirOperation op, MlirStringRef platform) {
  TfcCalledModule called = tfcLoadCalledModule(run, op);
  if (called.problem) return tfcOpError(op, "cannot be opened: %s", called.problem);
  TfcBuilder builder = tfcBefore(run, op);
  TfcSpecializer specializer = specializerFor(run, op);
  specializer.callsTfFunctions = true;
  TfcValues operands, returned;
  if (!tfcOperandsForEntry(&builder, op, &called, platform, &operands) ||
      !tfcSpecializeBody(&specializer, &builder, called.entry, operands, &returned))
    return false;
  TfcTypes types =
      tfcTypesOf(run, TFC_SLICE(returned, returned.count - tfcResultCount(op), returned.count));
  const char *problem = misfit(run, "result", tfcResultTypes(run, op), types);
  if (problem) return tfcOpError(op, "cannot be opened: %s", problem);
  tfcReplaceCallModule(run, op, returned);
  return true;
}

typedef struct {
  TfcSpecializer specializer;
  TfcCalledModule called;
  TfcTypes operands;
  MlirOperation specialized;
} Attempt;

static void specialize(void *data) {
  Attempt *attempt = data;
  TfcRun *run = attempt->specializer.run;
  TfcTypes parameters = tfcParameterTypes(run, attempt->called.entry);
  for (intptr_t i = 0; i < attempt->operands.count; ++i) {
    MlirType *type = &parameters.data[attempt->called.hiddenParameters + i];
    *type = tfcRefine(run, *type, attempt->operands.data[i]);
    if (!type->ptr) return;
  }
  attempt->specialized =
      tfcSpecializeFunction(&attempt->specializer, attempt->called.entry, parameters);
}

// What fails here is for the runtime to report. The caller owns `specialized`.
static Attempt trySpecializing(TfcRun *run, MlirOperation op, TfcTypes operands) {
  Attempt attempt = {specializerFor(run, op), tfcLoadCalledModule(run, op), operands};
  if (!attempt.called.problem) tfcCatchError(run, specialize, &attempt);
  return attempt;
}

void tfcInferCallModule(TfcInference *inference) {
  bool isKnown = true;
  TFC_FOR_EACH_RESULT (result, inference->op) isKnown &= tfcIsStatic(tfcTypeOf(result));
  if (isKnown) return;
  // Modules are large, so each goes at once. The function of an open op is found in the pass's run.
  TfcArena arena = {0};
  TfcRun scratch = {&arena, inference->run->context},
         *run = tfcIsOpenCallModule(inference->op) ? inference->run : &scratch;
  TfcTypes operands = {0};
  TFC_FOR_EACH (fact, inference->operands)
    TFC_PUSH(&arena, operands, tfcTypeOfShape(fact.shape, fact.element));
  Attempt attempt = trySpecializing(run, inference->op, operands);
  if (!attempt.called.problem) {
    TfcTypes results =
        tfcReturnTypes(run, attempt.specialized.ptr ? attempt.specialized : attempt.called.entry);
    for (intptr_t i = 0; i < inference->results.count; ++i)
      inference->results.data[i].shape = tfcShapeOfType(
          inference->run, results.data[results.count - inference->results.count + i]);
  }
  if (attempt.specialized.ptr) mlirOperationDestroy(attempt.specialized);
  tfcArenaFree(&arena);
}

bool tfcPropagateShapesIntoCall(TfcRun *run, MlirOperation op) {
  int64_t version = tfcParseHloVersion(tfcArtifactVersion(tfcStringAttr(op, attr_module)));
  if (version < 0 || version > kTfcNewestHlo) return true;
  Attempt attempt = trySpecializing(run, op, tfcOperandTypes(run, op));
  if (!attempt.specialized.ptr) return true;
  TfcTypes before = tfcReturnTypes(run, attempt.called.entry),
           after = tfcReturnTypes(run, attempt.specialized);
  tfcEraseSymbol(run, attempt.called.entry);
  tfcInsertSymbol(run, attempt.called.module, tfcFirstOp(tfcBody(attempt.called.module, 0)),
                  attempt.specialized);
  if (!before.count || !memcmp(before.data, after.data, (size_t)before.count * sizeof *before.data))
    return true;
  MlirStringRef bytes = tfcWriteArtifact(run, attempt.called.module, version);
  if (bytes.data) tfcSetAttr(run, op, attr_module, tfcMakeText(run, bytes));
  return bytes.data;
}

static void addReferenced(TfcRun *run, MlirOperation holder, TfcMap *reached) {
  TfcOps ops = tfcCollectAll(run, holder);
  TFC_PUSH(run->arena, ops, holder);
  TFC_FOR_EACH (op, ops)
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, op)) {
      MlirOperation function = tfcResolve(run, op, reference);
      if (function.ptr && tfcHasAttr(function, mark_from_xla_call_module))
        tfcSetAdd(run->arena, reached, function.ptr);
    }
}

static bool isOfCalledModule(MlirOperation op) {
  return tfcIsFunction(op) && tfcHasAttr(op, mark_from_xla_call_module);
}

void tfcEraseUnusedModuleFunctions(TfcRun *run, MlirOperation module) {
  TfcOps marked = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (isOfCalledModule(op)) TFC_PUSH(run->arena, marked, op);
  TfcMap reached = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (marked.count && !isOfCalledModule(op)) addReferenced(run, op, &reached);
  for (intptr_t i = 0; i < reached.entries.count; ++i)
    addReferenced(run, (MlirOperation){(void *)reached.entries.data[i].key}, &reached);
  TFC_FOR_EACH (function, marked)
    if (!tfcMapHas(&reached, function.ptr)) tfcEraseSymbol(run, function);
}
