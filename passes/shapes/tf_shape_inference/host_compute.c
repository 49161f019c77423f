#include "host_compute.h"

#include "analysis/call_graph.h"
#include "casts.h"
#include "dialect/tf/host_module.h"
#include "network.h"

enum { kMaxWidenings = 10 };

static void inferHostFunction(TfcInference *in, MlirOperation function) {
  // The symbol tables of this run must not outlive the module.
  TfcArena arena = {0};
  TfcRun run = {&arena, in->run->context};
  MlirOperation module = tfcParent(function);
  bool isCalledWithin = tfcCallNode(tfcCallGraph(&run, module), function)->incoming.count;
  TfcMap hints = {0};
  for (intptr_t i = 0; i < in->operands.count && !isCalledWithin; ++i) {
    MlirValue parameter = tfcArgument(tfcBody(function, 0), i);
    const TfcFact *given = &in->operands.data[i];
    MlirType hint =
        tfcRefine(&run, tfcTypeOf(parameter), tfcTypeOfShape(given->shape, given->element));
    if (hint.ptr) tfcMapSet(&arena, &hints, parameter.ptr, hint.ptr);
  }
  TfcNetwork network = tfcBuildNetwork(&run, module, &hints);
  tfcSolveNetwork(&network, kMaxWidenings);
  TFC_FOR_EACH (signature, network.signatures) {
    if (signature->op.ptr != function.ptr || isCalledWithin) continue;
    for (intptr_t i = 0; i < signature->results.count && i < in->results.count; ++i) {
      const TfcFact *fact = signature->results.data[i]->fact;
      in->results.data[i] = tfcFactOfType(in->run, tfcTypeOfShape(fact->shape, fact->element));
    }
  }
  tfcArenaFree(&arena);
}

void tfcInferHostModule(TfcInference *in) {
  MlirStringRef reason;
  MlirModule module = tfcParseHostModule(in->run, in->op, &reason);
  if (!module.ptr) return;
  MlirOperation function = tfcHostFunction(module);
  if (function.ptr && !tfcIsDeclaration(function)) inferHostFunction(in, function);
  mlirModuleDestroy(module);
}

static bool receivesAtHost(MlirOperation op) { return tfcIsOp(op, tf__XlaRecvAtHost); }

MlirOperation tfcHostReceiver(MlirOperation function) {
  return function.ptr ? tfcFind(function, receivesAtHost) : TFC_NO_OP;
}

static bool copyConstants(TfcRun *run, MlirOperation op, MlirOperation function) {
  MlirOperation receiver = tfcHostReceiver(function);
  if (!receiver.ptr) return false;
  TfcBuilder builder = tfcAtStart(run, tfcBody(function, 0), tfcLocation(op));
  bool hasCopied = false;
  for (intptr_t i = 0; i < tfcOperandCount(op) && i < tfcResultCount(receiver); ++i) {
    MlirOperation constant = tfcProducer(tfcOperand(op, i), tf_Const);
    MlirValue received = tfcResult(receiver, i);
    if (!constant.ptr || !tfcIsUsed(received) ||
        !tfcCastCompatible(run, tfcResultType(constant, 0), tfcTypeOf(received)))
      continue;
    MlirValue copy = tfcResult(tfcClone(&builder, constant, NULL), 0);
    mlirValueSetType(copy, tfcTypeOf(received));
    bool isAccepted = tfcUsersAccept(run, received, copy);
    if (isAccepted) tfcReplaceUses(run, received, copy);
    else tfcErase(run, tfcDefiningOp(copy));
    hasCopied |= isAccepted;
  }
  return hasCopied;
}

bool tfcCopyHostConstants(TfcRun *run, MlirOperation module) {
  bool hasCopied = false;
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes) {
    MlirOperation user = node->incoming.count == 1 ? node->incoming.data[0].user : TFC_NO_OP;
    if (tfcIsOp(user, tf_XlaHostCompute)) hasCopied |= copyConstants(run, user, node->function);
  }
  return hasCopied;
}
