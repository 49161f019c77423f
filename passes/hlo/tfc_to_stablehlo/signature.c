// The part of a model's graph that one request runs, as a function.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/model_graph.h"
#include "steps.h"

#include <stdlib.h>

typedef struct {
  MlirAttribute key;
  MlirValue value;
} Port;
typedef TFC_VECTOR(Port) Ports;

typedef struct {
  Ports inputs, outputs;
  TfcOps targets; // Outputs without a value.
} Request;

static bool isFed(MlirOperation node) { return tfcResultCount(tfcPinIn(node)); }

static TfcValues valuesOf(TfcRun *run, MlirOperation node) {
  if (tfcPinIn(node).ptr && !isFed(node)) return tfcOperands(run, tfcPinIn(node));
  return TFC_SLICE(tfcResults(run, node), 0, tfcResultCount(node) - 1);
}

static bool addPorts(TfcRun *run, MlirOperation module, const TfcTextMap *nodes,
                     MlirAttribute described, TfcTexts names, Ports *ports) {
  TfcAttrValues entries = tfcAsArray(run, described);
  for (intptr_t i = 0; i < entries.count && i < names.count; ++i) {
    TfcAttrValues pair = tfcAsArray(run, entries.data[i]);
    MlirStringRef tensor =
        pair.count ? tfcTextCopy(run->arena, tfcAsString(TFC_LAST(pair))) : tfcText("");
    const char *colon = strrchr(tensor.data, ':');
    intptr_t index = colon ? strtol(colon + 1, NULL, 10) : 0;
    const TfcTextEntry *node = tfcTextMapFind(nodes, names.data[i]);
    TfcValues values = node ? valuesOf(run, (MlirOperation){node->value}) : (TfcValues){0};
    if (index < 0 || index >= values.count || tfcIsControl(values.data[index]))
      return tfcError(module, "the signature names the tensor '%s', which the graph does not have",
                      tensor.data);
    TFC_PUSH(run->arena, *ports, (Port){*pair.data, values.data[index]});
  }
  return true;
}

static bool requestOfSignature(TfcRun *run, MlirOperation module, MlirStringRef name,
                               Request *request) {
  TfcModelSignatures signatures = tfcModelSignatures(run, module);
  TfcTexts names = {0};
  intptr_t chosen = !name.length && signatures.count == 1 ? 0 : -1;
  TFC_FOR_EACH (signature, signatures) {
    if (tfcTextEqual(signature.name, name.length ? name : tfcText("serving_default")))
      chosen = names.count;
    TFC_PUSH(run->arena, names, signature.name);
  }
  if (chosen < 0) return tfcReportCandidates(run, module, name, names);
  TfcTextMap nodes = {0};
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(tfcModelGraphOf(module), 0)))
    tfcTextMapAt(run->arena, &nodes, tfcNameOfNode(run, node))->value = node.ptr;
  MlirAttribute described =
      tfcAsArray(run, tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "signatures")).data[chosen];
  return addPorts(run, module, &nodes, tfcEntry(described, "inputs"),
                  signatures.data[chosen].inputs, &request->inputs) &&
         addPorts(run, module, &nodes, tfcEntry(described, "outputs"),
                  signatures.data[chosen].outputs, &request->outputs);
}

static bool isEnd(TfcRun *run, MlirOperation node) {
  if (isFed(node) || !tfcNameOfNode(run, node).length) return false;
  MlirOperation pin = tfcPinIn(node);
  if (!pin.ptr)
    return TFC_IS_ANY_OP(node, tf_executor_Exit, tf_executor_Merge) && !tfcAnyResultUsed(node);
  TFC_FOR_EACH_OPERAND (value, pin)
    if (tfcSoleUser(value).ptr != pin.ptr) return false;
  return true;
}

// `name` is one node that is kept, or else all ends count.
static bool requestOfGraphDef(TfcRun *run, MlirOperation module, MlirStringRef name,
                              Request *request) {
  TfcTexts names = {0};
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(tfcModelGraphOf(module), 0))) {
    MlirStringRef own = tfcNameOfNode(run, node);
    bool ends = isEnd(run, node);
    if (ends) TFC_PUSH(run->arena, names, own);
    if (!isFed(node) && (name.length ? !tfcTextEqual(own, name) : !ends)) continue;
    TfcValues values = valuesOf(run, node);
    while (values.count && tfcIsControl(TFC_LAST(values))) --values.count;
    if (!values.count) TFC_PUSH(run->arena, request->targets, node);
    if (tfcIsOp(node, tf_executor_Merge)) values.count = 1;
    TFC_FOR_EACH (value, values)
      TFC_PUSH(run->arena, *(isFed(node) ? &request->inputs : &request->outputs),
               (Port){tfcMakeText(run, own), value});
  }
  return request->outputs.count || request->targets.count ||
         tfcReportCandidates(run, module, name, names);
}

static MlirType typeOfInput(TfcRun *run, MlirValue input) {
  MlirType type = tfcDereference(tfcTypeOf(input));
  MlirOperation source = tfcDefiningOp(tfcOperand(tfcPinIn(tfcDefiningOp(input)), 0));
  MlirOperation placeholder = tfcIsIsland(source) ? tfcWrappedOp(source) : TFC_NO_OP;
  if (!TFC_IS_ANY_OP(placeholder, tf_Placeholder, tf_PlaceholderV2, tf_PlaceholderWithDefault))
    return type;
  MlirType declared = tfcAsShapedType(run, tfcAttr(placeholder, attr_shape), tfcElementType(type));
  return declared.ptr && tfcCastCompatible(run, declared, type) ? tfcRefine(run, type, declared)
                                                                : type;
}

static TfcMap nodesOfRequest(TfcRun *run, const Request *request) {
  TfcMap fed = {0}, nodes = {0};
  TfcOps pending = {0};
  TFC_FOR_EACH (input, request->inputs) tfcSetAdd(run->arena, &fed, tfcDefiningOp(input.value).ptr);
  TFC_FOR_EACH (output, request->outputs)
    TFC_PUSH(run->arena, pending, tfcDefiningOp(output.value));
  TFC_PUSH_ALL(run->arena, pending, request->targets);
  while (pending.count) {
    MlirOperation node = pending.data[--pending.count];
    if (!tfcMapHas(&fed, node.ptr) && tfcSetAdd(run->arena, &nodes, node.ptr))
      TFC_PUSH_ALL(run->arena, pending, tfcProducersOfNode(run, node));
  }
  return nodes;
}

static void nameSignature(TfcRun *run, MlirOperation function, const char *list, Ports ports) {
  TfcAttrValues dictionaries = {0};
  TFC_FOR_EACH (port, ports)
    TFC_PUSH(run->arena, dictionaries,
             tfcMakeDictionary(run, TFC_ATTRS({TFC_NAME_ATTR, port.key})));
  tfcSetSignatureAttrs(run, function, list, dictionaries);
}

MlirOperation tfcFunctionOfModel(TfcRun *run, MlirOperation module, MlirStringRef signature) {
  MlirOperation graph = tfcModelGraphOf(module);
  Request request = {0};
  bool isGraphDef = !tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "index").ptr;
  if (!graph.ptr) tfcError(module, "the model has no function that is its graph");
  if (!graph.ptr ||
      !(isGraphDef ? requestOfGraphDef : requestOfSignature)(run, module, signature, &request))
    return TFC_NO_OP;
  TfcTypes parameters = {0}, results = {0};
  TFC_FOR_EACH (input, request.inputs)
    TFC_PUSH(run->arena, parameters, typeOfInput(run, input.value));
  TFC_FOR_EACH (output, request.outputs)
    TFC_PUSH(run->arena, results, tfcDereference(tfcTypeOf(output.value)));
  MlirOperation function =
      tfcCreateFunction(run, tfcText("request"), tfcLocation(module), parameters, results);
  tfcInsertSymbol(run, module, TFC_NO_OP, function);
  nameSignature(run, function, attr_arg_attrs, request.inputs);
  nameSignature(run, function, attr_res_attrs, request.outputs);

  TfcBuilder outside = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(module));
  TfcMap mapping = {0}, nodes = nodesOfRequest(run, &request);
  for (intptr_t i = 0; i < parameters.count; ++i) {
    MlirValue input = request.inputs.data[i].value;
    tfcMapSet(
        run->arena, &mapping, input.ptr,
        tfcCastTo(&outside, tfcArgument(outside.block, i), tfcDereference(tfcTypeOf(input))).ptr);
  }
  MlirOperation copy = TFC_BUILD(&outside, tf_executor_graph, .results = results, .regions = 1);
  TFC_BUILD(&outside, func_return, tfcResults(run, copy));
  TfcBuilder inside = tfcAtEnd(run, tfcAddBlock(copy, 0, (TfcTypes){0}), outside.location);
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(graph, 0)))
    if (tfcMapHas(&nodes, node.ptr)) tfcCopyNode(&inside, node, &mapping);
  TfcValues fetched = {0};
  TFC_FOR_EACH (output, request.outputs)
    TFC_PUSH(run->arena, fetched, tfcMapped(&mapping, output.value));
  TFC_FOR_EACH (target, request.targets)
    TFC_PUSH(run->arena, fetched, tfcMapped(&mapping, tfcControlOf(target)));
  TFC_BUILD(&inside, tf_executor_fetch, fetched);
  return function;
}
