// The module that a compile op holds.
#include "program.h"
#include "support/text_map.h"

// The callee first, and then depth first, a function's last reference first. `referring` receives
// those that name any symbol.
static TfcOps neededFunctions(TfcRun *run, MlirOperation callee, TfcMap *referring) {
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
        tfcSetAdd(run->arena, referring, function.ptr);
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

static void moveBody(MlirOperation to, MlirOperation from) {
  mlirRegionTakeBody(mlirOperationGetRegion(to, 0), mlirOperationGetRegion(from, 0));
}

// The copy has the function's own body, which has to be moved back.
static MlirOperation copyOnLoan(MlirOperation function) {
  MlirRegion aside = mlirRegionCreate();
  mlirRegionTakeBody(aside, mlirOperationGetRegion(function, 0));
  MlirOperation copy = mlirOperationClone(function);
  mlirRegionTakeBody(mlirOperationGetRegion(copy, 0), aside);
  mlirRegionDestroy(aside);
  return copy;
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
  TfcMap referring = {0}, renamed = {0}, lenders = {0};
  TfcOps functions = neededFunctions(run, program->callee, &referring), clones = {0};
  TFC_FOR_EACH (function, functions) {
    bool isEntry = function.ptr == program->callee.ptr && !tfcIsDeclaration(function);
    bool refers = tfcMapHas(&referring, function.ptr);
    MlirOperation copy = refers ? mlirOperationClone(function) : copyOnLoan(function);
    if (refers) TFC_PUSH(run->arena, clones, copy);
    else tfcMapSet(run->arena, &lenders, function.ptr, copy.ptr);
    MlirStringRef name = nameInProgram(run, functions, function);
    tfcSetAttr(run, copy, attr_sym_name, tfcMakeText(run, name));
    tfcSetAttr(run, copy, attr_sym_visibility,
               isEntry ? TFC_NO_ATTR : tfcMakeString(run, "private"));
    mlirBlockAppendOwnedOperation(mlirModuleGetBody(module), copy);
    if (!tfcTextEqual(name, tfcSymbolName(function)))
      tfcMapSet(run->arena, &renamed, tfcSymbolRef(run, function).ptr, tfcSymbolRef(run, copy).ptr);
  }
  TFC_FOR_EACH (clone, clones) {
    tfcRemapSymbolRefs(run, clone, &renamed);
    TFC_FOR_EACH (op, tfcCollectAll(run, clone)) tfcRemapSymbolRefs(run, op, &renamed);
  }
  MlirStringRef text = tfcModuleAsText(run, module);
  TFC_FOR_EACH (loan, lenders.entries)
    moveBody((MlirOperation){(void *)loan.key}, (MlirOperation){loan.value});
  mlirModuleDestroy(module);
  return text;
}
