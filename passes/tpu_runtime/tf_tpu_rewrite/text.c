// The module that a compile op holds.
#include "program.h"
#include "support/text_map.h"

// The callee first, and then depth first, a function's last reference first.
static TfcOps neededFunctions(TfcRun *run, MlirOperation callee) {
  TfcOps needed = {0}, stack = {0};
  TfcMap seen = {0};
  TFC_PUSH(run->arena, stack, callee);
  while (stack.count) {
    MlirOperation function = stack.data[--stack.count];
    if (!tfcSetAdd(run->arena, &seen, function.ptr)) continue;
    TFC_PUSH(run->arena, needed, function);
    TfcOps users = tfcCollectAllPreOrder(run, function);
    TFC_PUSH(run->arena, users, function);
    TFC_FOR_EACH (user, users)
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, user)) {
        MlirOperation target = tfcResolve(run, function, reference);
        if (tfcIsFunction(target) && tfcParent(target).ptr == tfcParent(callee).ptr)
          TFC_PUSH(run->arena, stack, target);
      }
  }
  return needed;
}

static MlirStringRef nameInProgram(TfcRun *run, TfcOps functions, MlirOperation function) {
  if (function.ptr == functions.data->ptr) return tfcText("main");
  if (!tfcTextIs(tfcSymbolName(function), "main")) return tfcSymbolName(function);
  TfcTextMap taken = {0};
  TFC_FOR_EACH (other, functions) tfcTextSetAdd(run->arena, &taken, tfcSymbolName(other));
  return tfcTextSetAddUnique(run->arena, &taken, tfcText("main"), "_");
}

MlirStringRef tfcProgramText(const TfcTpuProgram *program) {
  TfcRun *run = program->run;
  MlirOperation outer = tfcModuleOf(program->call);
  MlirAttribute versions = tfcAttr(outer, mark_tf_versions);
  if (!versions.ptr) {
    tfcError(outer, "requires attribute 'tf.versions'");
    return (MlirStringRef){0};
  }
  MlirModule module = mlirModuleCreateEmpty(mlirLocationUnknownGet(run->context));
  MlirOperation root = mlirModuleGetOperation(module);
  tfcSetAttr(run, root, attr_sym_name, tfcMakeString(run, "module_unknown_graph"));
  tfcSetAttr(run, root, mark_tf_versions, versions);
  TfcOps functions = neededFunctions(run, program->callee);
  TfcMap renamed = {0};
  TFC_FOR_EACH (function, functions) {
    MlirOperation copy = mlirOperationClone(function);
    MlirStringRef name = nameInProgram(run, functions, function);
    tfcSetAttr(run, copy, attr_sym_name, tfcMakeText(run, name));
    tfcSetAttr(run, copy, attr_sym_visibility,
               function.ptr == program->callee.ptr && !tfcIsDeclaration(function)
                   ? TFC_NO_ATTR
                   : tfcMakeString(run, "private"));
    mlirBlockAppendOwnedOperation(mlirModuleGetBody(module), copy);
    if (!tfcTextEqual(name, tfcSymbolName(function)))
      tfcMapSet(run->arena, &renamed, tfcSymbolRef(run, function).ptr, tfcSymbolRef(run, copy).ptr);
  }
  TFC_FOR_EACH (op, tfcCollectAll(run, root)) tfcRemapSymbolRefs(run, op, &renamed);
  return tfcModuleAsText(run, module);
}
