// The signatures of a SavedModel, the ends of a GraphDef, or the public functions of a module.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "format/saved_model/meta_graph.h"
#include "model/describe/description.h"
#include "pass/model_graph.h"

#include <ctype.h>

static const char *nameOfDataType(TfcRun *run, int number) {
  static const char *const python[][2] = {
      {"DT_FLOAT", "float32"}, {"DT_DOUBLE", "float64"}, {"DT_HALF", "float16"}};
  const ProtobufCEnumValue *value =
      protobuf_c_enum_descriptor_get_value(TFC_KIND(data_type), number % kTfcRefOffset);
  if (!value || !value->value) return "unknown";
  for (intptr_t i = 0; i < TFC_COUNT_OF(python); ++i)
    if (!strcmp(value->name, python[i][0])) return python[i][1];
  char *name = (char *)tfcTextCopy(run->arena, tfcText(value->name + strlen("DT_"))).data;
  for (char *c = name; *c; ++c) *c = (char)tolower(*c);
  return name;
}

const char *tfcDtypeText(TfcRun *run, MlirType type) {
  MlirType element = tfcElementType(tfcDereference(type));
  const TfcTypeDef *def = tfcTypeDefOf(tfcKindOfElement(element));
  if (def && def->number) return nameOfDataType(run, def->number);
  return element.ptr ? tfcTypeText(run, element) : "unknown";
}

static MlirAttribute describeShape(TfcRun *run, bool isRanked, TfcInts sizes) {
  MlirAttribute unknown = mlirUnitAttrGet(run->context);
  TfcAttrValues items = {0};
  TFC_FOR_EACH (size, sizes)
    TFC_PUSH(run->arena, items, size < 0 ? unknown : tfcMakeI64(run, size));
  return isRanked ? tfcMakeArray(run, items) : unknown;
}

MlirAttribute tfcDescribeValue(TfcRun *run, MlirStringRef name, MlirType type, TfcAttrs more) {
  TfcAttrs own = TFC_ATTRS({"name", tfcMakeText(run, name)},
                           {"dtype", tfcMakeString(run, tfcDtypeText(run, type))},
                           {"shape", describeShape(run, tfcIsRanked(type), tfcShape(run, type))});
  return tfcMakeDictionary(run, tfcWithAttrs(run, own, more));
}

static MlirAttribute describeSignature(TfcRun *run, MlirStringRef name, TfcAttrValues inputs,
                                       TfcAttrValues outputs) {
  return tfcMakeDictionary(run, TFC_ATTRS({"name", tfcMakeText(run, name)},
                                          {"inputs", tfcMakeArray(run, inputs)},
                                          {"outputs", tfcMakeArray(run, outputs)}));
}

typedef MlirAttribute AttrOfEnd(MlirOperation function, intptr_t index, const char *name);

static TfcAttrValues describeEnds(TfcRun *run, MlirOperation function, TfcTypes types,
                                  AttrOfEnd *attrOf, const char *side) {
  TfcTexts listed = tfcTextParts(
      run->arena, tfcAsString(tfcEntry(tfcAttr(function, mark_tf_entry_function), side)), ',');
  TfcAttrValues ends = {0};
  for (intptr_t i = 0; i < types.count; ++i) {
    if (attrOf(function, i, mark_tf_saved_model_bound_input).ptr) continue;
    TfcAttrValues path = tfcAsArray(run, attrOf(function, i, mark_tf_saved_model_index_path));
    MlirStringRef name = tfcAsString(path.count ? TFC_LAST(path) : TFC_NO_ATTR);
    if (!name.length && i < listed.count) name = listed.data[i];
    if (!name.length) name = tfcAsString(attrOf(function, i, mark_tf_user_specified_name));
    if (!name.length) name = tfcFormat(run->arena, "%.*s_%td", (int)strlen(side) - 1, side, i);
    TFC_PUSH(run->arena, ends, tfcDescribeValue(run, name, types.data[i], (TfcAttrs){0}));
  }
  return ends;
}

static TfcWaysIn publicFunctions(TfcRun *run, MlirOperation module) {
  TfcWaysIn ways = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcIsPublic(function) || tfcHasAttr(function, mark_tf_saved_model_initializer_type))
      continue;
    TfcAttrValues names = tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names));
    TfcAttrValues inputs =
        describeEnds(run, function, tfcParameterTypes(run, function), tfcParameterAttr, "inputs");
    TfcAttrValues outputs =
        describeEnds(run, function, tfcReturnTypes(run, function), tfcReturnAttr, "outputs");
    if (!names.count) TFC_PUSH(run->arena, names, tfcMakeText(run, tfcSymbolName(function)));
    TFC_FOR_EACH (name, names)
      TFC_PUSH(
          run->arena, ways,
          (TfcWayIn){tfcAsString(name), function,
                     .description = describeSignature(run, tfcAsString(name), inputs, outputs)});
  }
  return ways;
}

static MlirStringRef nameOfPin(MlirOperation pin) { return tfcStringAttr(pin, TFC_PIN_NAME_ATTR); }

static TfcTextMap pinsByName(TfcRun *run, MlirOperation module) {
  TfcTextMap pins = {0};
  TFC_FOR_EACH (pin, tfcCollect(run, tfcModelGraphOf(module), tf__TfcName))
    tfcTextMapAt(run->arena, &pins, nameOfPin(pin))->value = pin.ptr;
  return pins;
}

typedef struct {
  TfcRun *run;
  MlirOperation module;
  TfcTextMap pins;
  TfcTextMap typedPins; // Those of a copy with inferred shapes, once they are needed.
} Graph;

static MlirOperation typedPin(Graph *graph, MlirStringRef node) {
  if (!tfcTextMapCount(&graph->typedPins)) {
    MlirOperation copy = tfcTryOnCopy(graph->run, graph->module, "tf-shape-inference");
    graph->typedPins = copy.ptr ? pinsByName(graph->run, copy) : graph->pins;
  }
  return (MlirOperation){tfcTextMapGet(&graph->typedPins, node)};
}

// A placeholder whose type is all that is left of it may still have its shape as an attribute.
static MlirAttribute describePinned(Graph *graph, MlirStringRef key, MlirStringRef tensor) {
  TfcRun *run = graph->run;
  MlirStringRef port = tensor, node = tfcTextSplit(&port, ':');
  int64_t index = 0;
  tfcTextToCount(port, &index);
  MlirValue value = tfcOperand(typedPin(graph, node), index);
  MlirType type = tfcTypeOf(value);
  MlirOperation source = tfcDefiningOp(value);
  if (tfcIsIsland(source)) source = tfcWrappedOp(source);
  if (!tfcIsRanked(type) && TFC_IS_ANY_OP(source, tf_Placeholder, tf_PlaceholderWithDefault) &&
      tfcHasAttr(source, attr_shape))
    type = tfcAsShapedType(run, tfcAttr(source, attr_shape), tfcElementType(type));
  return tfcDescribeValue(run, key, type, TFC_ATTRS({"tensor", tfcMakeText(run, tensor)}));
}

static TfcWaysIn endsOfGraph(Graph *graph) {
  TfcRun *run = graph->run;
  TfcWayIn way = {tfcText("main")};
  TfcAttrValues inputs = {0}, outputs = {0};
  for (intptr_t i = 0; i < tfcTextMapCount(&graph->pins); ++i) {
    MlirOperation pin = {tfcTextMapEntry(&graph->pins, i)->value};
    bool isFed = tfcResultCount(pin);
    TFC_PUSH(run->arena, *(isFed ? &way.inputs : &way.outputs), pin);
    for (intptr_t port = 0; port < tfcOperandCount(pin); ++port) {
      MlirStringRef tensor = tfcFormat(run->arena, "%.*s:%td", TFC_FMT(nameOfPin(pin)), port);
      TFC_PUSH(run->arena, *(isFed ? &inputs : &outputs),
               describePinned(graph, port ? tensor : nameOfPin(pin), tensor));
    }
  }
  way.description = describeSignature(run, way.name, inputs, outputs);
  TfcWaysIn ways = {0};
  TFC_PUSH(run->arena, ways, way);
  return ways;
}

static MlirAttribute describeStated(TfcRun *run, TfcSignatureTensor tensor) {
  TfcInts sizes = {0};
  TFC_FOR_EACH_IN (dim, tensor.shape, dim) TFC_PUSH(run->arena, sizes, dim->size);
  MlirStringRef name = tensor.part < 0
                           ? tensor.key
                           : tfcFormat(run->arena, "%.*s[%td]", TFC_FMT(tensor.key), tensor.part);
  return tfcDescribeValue(
      run, name, TFC_NO_TYPE,
      TFC_ATTRS({"dtype", tfcMakeString(run, nameOfDataType(run, tensor.dataType))},
                {"shape", describeShape(run, !tensor.shape->unknown_rank, sizes)},
                {"tensor", tfcMakeText(run, tensor.name)}));
}

// `pairs` of key and tensor are in the order of `stated`, if there are those.
static TfcAttrValues describeSide(Graph *graph, MlirAttribute pairs, TfcSignatureTensors stated,
                                  TfcOps *pins) {
  TfcRun *run = graph->run;
  TfcAttrValues ends = {0};
  TFC_FOR_EACH (pair, tfcAsArray(run, pairs)) {
    TfcAttrValues parts = tfcAsArray(run, pair);
    if (parts.count != 2) continue;
    MlirStringRef tensor = tfcAsString(parts.data[1]), node = tensor;
    MlirOperation pin = {tfcTextMapGet(&graph->pins, tfcTextSplit(&node, ':'))};
    if (pin.ptr) TFC_PUSH(run->arena, *pins, pin);
    const TfcSignatureTensor *said = ends.count < stated.count ? &stated.data[ends.count] : NULL;
    TFC_PUSH(run->arena, ends,
             said && said->dataType && said->shape
                 ? describeStated(run, *said)
                 : describePinned(graph, tfcAsString(parts.data[0]), tensor));
  }
  return ends;
}

TfcWaysIn tfcWaysIn(TfcRun *run, MlirOperation module, const Tfc__MetaGraphDef *meta) {
  if (!tfcModelGraphOf(module).ptr) return publicFunctions(run, module);
  Graph graph = {run, module, pinsByName(run, module)};
  MlirAttribute signatures = tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "signatures");
  if (!signatures.ptr) return endsOfGraph(&graph);
  TfcWaysIn ways = {0};
  TFC_FOR_EACH (signature, tfcAsArray(run, signatures)) {
    TfcWayIn way = {tfcAsString(tfcEntry(signature, "name"))};
    const Tfc__SignatureDefEntry *entry = TFC_FIND_ENTRY(meta, signature_def, way.name);
    TfcSignatureTensors none = {0};
    TfcAttrValues inputs =
        describeSide(&graph, tfcEntry(signature, "inputs"),
                     entry ? tfcSignatureInputs(run->arena, entry->value) : none, &way.inputs);
    TfcAttrValues outputs =
        describeSide(&graph, tfcEntry(signature, "outputs"),
                     entry ? tfcSignatureOutputs(run->arena, entry->value) : none, &way.outputs);
    way.description = describeSignature(run, way.name, inputs, outputs);
    TFC_PUSH(run->arena, ways, way);
  }
  return ways;
}
