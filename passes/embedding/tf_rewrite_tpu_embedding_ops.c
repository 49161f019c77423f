// Replaces the ops that receive activations and send gradients by their XLA forms, which take the
// embedding engine's deduplication data as an operand.
#include "pass/pass.h"

enum { kRegions, kOpsRewritten };

// The embedding ops of one region. Either may be null.
typedef struct {
  MlirRegion region;
  MlirOperation receive, send;
} Exchange;

typedef TFC_VECTOR(Exchange) Exchanges;

static bool isReceive(MlirOperation op) { return tfcIsOp(op, tf_RecvTPUEmbeddingActivations); }

static bool isExchanging(MlirOperation op) {
  return isReceive(op) || tfcIsOp(op, tf_SendTPUEmbeddingGradients);
}

static bool findExchanges(TfcRun *run, MlirOperation function, Exchanges *exchanges) {
  TfcMap regions = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, function, isExchanging)) {
    MlirRegion region = mlirBlockGetParentRegion(mlirOperationGetBlock(op));
    if (tfcSetAdd(run->arena, &regions, region.ptr))
      TFC_PUSH(run->arena, *exchanges, (Exchange){region});
    Exchange *exchange = &exchanges->data[tfcMapIndex(&regions, region.ptr)];
    MlirOperation *slot = isReceive(op) ? &exchange->receive : &exchange->send;
    if (slot->ptr) return tfcOpError(op, "should be unique within a function");
    *slot = op;
  }
  return true;
}

static bool checkConfigsAgree(Exchange exchange) {
  if (!exchange.receive.ptr || !exchange.send.ptr ||
      tfcAttr(exchange.receive, attr_config).ptr == tfcAttr(exchange.send, attr_config).ptr)
    return true;
  return tfcErrorWithNote(exchange.send, exchange.receive, "the activations are received here",
                          "gradients are sent with another 'config' than the one that their "
                          "activations are received with");
}

static void replaceByXlaForm(TfcRun *run, MlirOperation op, TfcOpKind kind, MlirValue data) {
  if (!op.ptr) return;
  TfcValues operands = tfcOperands(run, op);
  TFC_PUSH(run->arena, operands, data);
  TfcAttrs attrs = tfcAttrs(run, op);
  if (!isReceive(op)) {
    TfcInts segments = tfcIntsAttr(run, op, attr_operandSegmentSizes);
    TFC_PUSH(run->arena, segments, 1);
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){attr_operandSegmentSizes, tfcMakeSegments(run, segments)});
  }
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation rewritten = TFC_BUILD(&builder, kind, operands, tfcResultTypes(run, op), attrs);
  tfcReplaceOp(run, op, tfcResults(run, rewritten));
  ++run->counts[kOpsRewritten];
}

static void rewriteExchange(TfcRun *run, Exchange exchange) {
  MlirOperation model = exchange.receive.ptr ? exchange.receive : exchange.send;
  TfcBuilder top = tfcAtStart(run, mlirRegionGetFirstBlock(exchange.region), tfcLocation(model));
  MlirValue data = TFC_BUILD_VALUE(&top, tfcScalarType(tfcTypeOfKind(run, kTfcVariant)),
                                   tf_XlaRecvTPUEmbeddingDeduplicationData,
                                   .attrs = TFC_ATTRS({attr_config, tfcAttr(model, attr_config)}));
  replaceByXlaForm(run, exchange.receive, tf_XlaRecvTPUEmbeddingActivations, data);
  replaceByXlaForm(run, exchange.send, tf_XlaSendTPUEmbeddingGradients, data);
  ++run->counts[kRegions];
}

static bool rewriteEmbeddingOps(TfcRun *run, MlirOperation function) {
  Exchanges exchanges = {0};
  if (!findExchanges(run, function, &exchanges)) return false;
  TFC_FOR_EACH (exchange, exchanges)
    if (!checkConfigsAgree(exchange)) return false;
  TFC_FOR_EACH (exchange, exchanges) rewriteExchange(run, exchange);
  run->unchanged = !exchanges.count;
  return true;
}

const TfcPassDef tfcRewriteTpuEmbeddingOpsPass = {
    .name = "tf-rewrite-tpu-embedding-ops",
    .anchor = "func.func",
    .summary = "Rewrite TPU embedding receive and send ops to share their deduplication data",
    .description =
        "Replaces `tf.RecvTPUEmbeddingActivations` and `tf.SendTPUEmbeddingGradients` by their "
        "`tf.Xla` forms. Both take the result of one `tf.XlaRecvTPUEmbeddingDeduplicationData`, "
        "which starts their region. A region may hold one op of each kind.\n\n"
        "An island is a region too, so in a graph with one op an island each of the two gets "
        "deduplication data of its own. For them to share it, coarsen the islands first, or use "
        "`tfc-prepare-tpu-embedding`.",
    .differences = TFC_NAMES("A receive and a send of one region whose `config`s differ are an "
                             "error. TensorFlow gives the send data made for the other config.",
                             "After an error the function is as it was."),
    .statistics = TFC_STATISTICS({"regions", "Regions given deduplication data"},
                                 {"ops", "Receive and send ops rewritten"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = rewriteEmbeddingOps,
};
