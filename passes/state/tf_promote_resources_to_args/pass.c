// Has a function take and return the values of its variables.
#include "pass/pass.h"
#include "../handle_parameters.h"
#include "analysis/call_graph.h"
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "pass/lift_resources.h"
#include "support/text_map.h"
#include "values.h"

#define PLAIN_USERS "to be 'tf.ReadVariableOp' or 'tf.AssignVariableOp', got [%.*s]"

typedef struct {
  TfcTexts functions;
} Options;

enum { kVariablesCount };

// The names of those that neither read nor write it; empty if there are none.
static MlirStringRef otherUsers(TfcRun *run, MlirValue handle) {
  TfcTextMap seen = {0};
  TfcTexts names = {0};
  TFC_FOR_EACH_USE (use, handle) {
    MlirOperation user = tfcUser(use);
    if ((!tfcIsReadOrAssign(user) || tfcUseIndex(use)) &&
        tfcTextSetAdd(run->arena, &seen, tfcOpName(user)))
      TFC_PUSH(run->arena, names, tfcOpName(user));
  }
  tfcSortTexts(names);
  return tfcJoinTexts(run->arena, names, ", ");
}

static bool checkHandleUsers(TfcRun *run, MlirOperation handle) {
  MlirStringRef users = otherUsers(run, tfcResult(handle, 0));
  return !users.length || tfcOpError(handle, "expects users " PLAIN_USERS, TFC_FMT(users));
}

static bool checkParameter(TfcRun *run, MlirOperation function, MlirValue parameter) {
  intptr_t index = tfcValueIndex(parameter);
  if (tfcSubtypes(run, tfcTypeOf(parameter)).count != 1)
    return tfcError(function, "expects resource type of argument %td to have one subtype, got '%s'",
                    index, tfcTypeText(run, tfcElementType(tfcTypeOf(parameter))));
  MlirStringRef users = otherUsers(run, parameter);
  return !users.length || tfcError(function, "expects users of resource argument %td " PLAIN_USERS,
                                   index, TFC_FMT(users));
}

// Two values would not follow each other's writes.
static bool checkParametersDiffer(TfcRun *run, MlirOperation function, TfcValues parameters) {
  TfcMap ids = {0};
  TFC_FOR_EACH (parameter, parameters) {
    intptr_t index = tfcValueIndex(parameter);
    MlirAttribute id = tfcParameterAttr(function, index, mark_tf_resource_arg_unique_id);
    if (id.ptr && !tfcSetAdd(run->arena, &ids, id.ptr))
      return tfcError(function, "expects resource argument %td not to alias an earlier one", index);
  }
  return true;
}

static bool checkAccesses(TfcRun *run, MlirOperation function, const TfcMap *promoted) {
  TFC_FOR_EACH (op, tfcCollectIf(run, function, tfcIsReadOrAssign)) {
    MlirValue handle = tfcOperand(op, 0);
    bool isTopLevel = tfcParent(op).ptr == function.ptr;
    if (tfcMapHas(promoted, handle.ptr)) {
      if (!isTopLevel) return tfcOpError(op, "cannot be lifted out of its region");
    } else if (isTopLevel &&
               tfcAsBool(tfcAttr(tfcProducer(handle, tf_VarHandleOp), mark_is_initialized), true)) {
      return tfcOpError(op, "expects resource to be a VarHandleOp or function argument");
    }
  }
  return true;
}

// Another handle would go on using the variable itself, which no longer has the current value.
static bool checkNoOtherHandles(TfcRun *run, TfcCallNode *node, TfcOps handles,
                                const TfcMap *promoted) {
  TfcMap names = {0};
  TFC_FOR_EACH (handle, handles)
    tfcSetAdd(run->arena, &names, tfcAttr(handle, attr_shared_name).ptr);
  TFC_FOR_EACH (reached, tfcReachable(run, (TfcCallNodes){&node, 1}, NULL))
    TFC_FOR_EACH (other, tfcCollect(run, reached->function, tf_VarHandleOp))
      if (!tfcMapHas(promoted, tfcResult(other, 0).ptr) &&
          tfcMapHas(&names, tfcAttr(other, attr_shared_name).ptr))
        return tfcOpError(other, "opens a variable that function '%.*s' is to take by value",
                          TFC_FMT(tfcSymbolName(node->function)));
  return true;
}

static bool checkSignatureIsFree(const TfcCallNode *node) {
  MlirOperation function = node->function;
  if (tfcIsExported(function) || tfcHasFixedSignature(function))
    return tfcError(function, "cannot change the signature of '%.*s', which the model exports",
                    TFC_FMT(tfcSymbolName(function)));
  return !node->incoming.count ||
         tfcErrorWithNote(function, node->incoming.data[0].user, "it is used here",
                          "cannot change the signature of '%.*s', which has users",
                          TFC_FMT(tfcSymbolName(function)));
}

static bool promote(TfcRun *run, TfcCallNode *node, TfcMap *firstHandles) {
  MlirOperation function = node->function;
  tfcDissolveLocalVariables(run, function);
  TfcOps handles = tfcPromotableHandles(run, function);
  TfcValues parameters = {0};
  TfcMap promoted = {0};
  TFC_FOR_EACH (handle, handles) {
    if (!checkHandleUsers(run, handle)) return false;
    tfcSetAdd(run->arena, &promoted, tfcResult(handle, 0).ptr);
  }
  if (!tfcIsOp(tfcTerminator(function, 0), func_return))
    return tfcError(function, "expects function '%.*s' to have a MLIR ReturnOp",
                    TFC_FMT(tfcSymbolName(function)));
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    if (!tfcIsResource(parameter)) continue;
    if (!checkParameter(run, function, parameter)) return false;
    TFC_PUSH(run->arena, parameters, parameter);
    tfcSetAdd(run->arena, &promoted, parameter.ptr);
  }
  if (!promoted.entries.count) return true;
  if (!checkSignatureIsFree(node) || !checkParametersDiffer(run, function, parameters) ||
      !tfcCheckPromotableHandles(run, function, firstHandles) ||
      !checkAccesses(run, function, &promoted) ||
      !checkNoOtherHandles(run, node, handles, &promoted))
    return false;
  intptr_t firstNamed = tfcArgumentCount(tfcBody(function, 0));
  run->counts[kVariablesCount] += parameters.count + tfcPromoteHandles(run, function);
  if (!tfcCheckReadTypes(run, function)) return false;
  tfcPassVariablesByValue(run, function, firstNamed);
  return true;
}

static TfcOps chosenFunctions(TfcRun *run, MlirOperation module) {
  TfcTexts names = ((const Options *)run->options)->functions;
  if (!names.count) TFC_PUSH(run->arena, names, tfcText("main"));
  TfcMap seen = {0};
  TfcOps functions = {0};
  TFC_FOR_EACH (name, names) {
    MlirOperation function = tfcLookup(run, module, name);
    if (tfcIsFunction(function) && !tfcIsDeclaration(function) &&
        tfcSetAdd(run->arena, &seen, function.ptr))
      TFC_PUSH(run->arena, functions, function);
  }
  return functions;
}

static bool promoteResources(TfcRun *run, MlirOperation module) {
  TfcOps functions = chosenFunctions(run, module);
  TFC_FOR_EACH (function, functions)
    if (!tfcCheckOneBlock(function)) return false;
  TFC_FOR_EACH (function, functions)
    if (!tfcLiftInFunction(run, function)) return false;
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcMap firstHandles = {0};
  TFC_FOR_EACH (function, functions)
    if (!promote(run, tfcCallNode(graph, function), &firstHandles)) return false;
  return true;
}

const TfcPassDef tfcPromoteResourcesToArgsPass = {
    .name = "tf-promote-resources-to-args",
    .anchor = "builtin.module",
    .summary = "Have functions take and return the values of their variables",
    .description =
        "Lifts reads and writes out of branches, loops and partitioned calls, which an error does "
        "not undo. Each resource parameter, and each variable that a top-level `tf.VarHandleOp` "
        "names, then becomes a parameter of its value. "
        "The last value of a written one is a new result, whose number is the parameter's "
        "`tf.aliasing_output`. A named variable has `tf.resource_name`, on its result if its first "
        "value is never read. Any other user than `tf.ReadVariableOp` and `tf.AssignVariableOp` is "
        "an error, so run `tf-device-decompose-resource-ops` first.",
    .differences = TFC_NAMES(
        "A handle with `_is_initialized = false` stays with its users, also beside promoted ones.",
        "A value whose type differs from that of its read is cast.",
        "These are errors: a user that is still in a region, a callee that opens a promoted "
        "variable by name, parameters that alias, two variables of one name, and a function that "
        "has users or is exported. TensorFlow gives wrong results or invalid IR."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, functions, "functions", 0, "The functions to change, by default main")),
    .statistics = TFC_STATISTICS([kVariablesCount] = {"variables", "Variables promoted"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = promoteResources,
};
