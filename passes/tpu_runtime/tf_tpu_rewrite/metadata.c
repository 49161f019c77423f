// What the compiler is told about a program besides its text.
#include "format/graphdef/values.h"
#include "format/proto/binary.h"
#include "program.h"

static bool missing(MlirOperation call, const char *name) {
  return tfcOpError(call, "requires attribute '%s'", name);
}

static bool readStepMarker(MlirOperation call, Tfc__CompileMetadata *metadata) {
  MlirStringRef name = tfcAsString(tfcAttr(call, attr_step_marker_location));
  if (!name.data) return missing(call, attr_step_marker_location);
  const ProtobufCEnumDescriptor *kinds = TFC_KIND(compile_metadata__step_marker_location);
  for (unsigned i = 0; i < kinds->n_values; ++i) {
    if (name.length && !tfcTextIs(name, kinds->values[i].name)) continue;
    metadata->step_marker_location = kinds->values[i].value;
    return true;
  }
  return tfcOpError(call, "bad '%s' attribute with value '%.*s'", attr_step_marker_location,
                    TFC_FMT(name));
}

static bool checkShardingList(MlirOperation call, const char *name, intptr_t count) {
  MlirAttribute list = tfcAttr(call, name);
  if (!tfcIsArray(list)) return missing(call, name);
  return mlirArrayAttrGetNumElements(list) == count ||
         tfcOpError(call, "bad '%s' attribute, expected array attribute of size %td, got size %td",
                    name, count, mlirArrayAttrGetNumElements(list));
}

// Appends the next one of the attribute.
static bool readSharding(const TfcTpuProgram *program, const char *name, MlirAttribute list,
                         TfcShardings *shardings) {
  MlirStringRef text = tfcAsString(mlirArrayAttrGetElement(list, shardings->count));
  if (!text.data)
    return tfcOpError(program->call, "bad '%s' attribute at index %td, not a string", name,
                      shardings->count);
  TfcSharding *sharding = tfcParseSharding(program->run->arena, text);
  if (!sharding)
    return tfcOpError(
        program->call,
        "bad '%s' attribute at index %td with value '%.*s': failed to parse to xla::OpSharding",
        name, shardings->count, TFC_FMT(text));
  TFC_PUSH(program->run->arena, *shardings, sharding);
  return true;
}

static bool describeArguments(TfcTpuProgram *program, Tfc__CompileMetadata *metadata) {
  TfcRun *run = program->run;
  MlirOperation call = program->call;
  intptr_t count = tfcOperandCount(call);
  if (!checkShardingList(call, mark_input_sharding_configuration, count)) return false;
  MlirAttribute list = tfcAttr(call, mark_input_sharding_configuration);
  protobuf_c_boolean *isDynamic = TFC_NEW(run->arena, protobuf_c_boolean, count);
  TFC_FOR_EACH (index, tfcIntsAttr(run, call, mark_dynamic_arg_index))
    if (index >= 0 && index < count) isDynamic[index] = true;
  TfcCodec codec = {run};
  TFC_VECTOR(Tfc__CompileMetadata__Arg *) arguments = {0};
  for (intptr_t i = 0; i < count; ++i) {
    MlirType type = tfcOperandType(call, i);
    Tfc__CompileMetadata__Arg *argument = TFC_MESSAGE(run->arena, compile_metadata__arg);
    argument->dtype = tfcExportDataType(type);
    if (!argument->dtype)
      return tfcOpError(call,
                        "failed to determine operand type at index %td: Converting %s to DataType",
                        i, tfcTypeText(run, tfcElementType(type)));
    if (!readSharding(program, mark_input_sharding_configuration, list, &program->inputs))
      return false;
    if (!tfcIsTfValue(tfcOperand(call, i)))
      return tfcOpError(call, "takes a value that is no tensor");
    argument->shape = tfcExportShape(&codec, type);
    argument->kind = tfcHasElements(type, kTfcResource)
                         ? TFC__COMPILE_METADATA__ARG__KIND__VARIABLE
                         : TFC__COMPILE_METADATA__ARG__KIND__PARAMETER;
    argument->sharding = TFC_LAST(program->inputs);
    argument->is_same_data_across_replicas = tfcAsBool(
        tfcParameterAttr(program->callee, i, mark_mhlo_is_same_data_across_replicas), false);
    argument->is_bounded_dynamic_dim = &isDynamic[i];
    argument->n_is_bounded_dynamic_dim = 1;
    TFC_PUSH(run->arena, arguments, argument);
  }
  TFC_SET_REPEATED(metadata, args, arguments);
  return true;
}

static bool describeResults(TfcTpuProgram *program, Tfc__CompileMetadata *metadata) {
  TfcArena *arena = program->run->arena;
  intptr_t count = tfcResultCount(program->call);
  if (!checkShardingList(program->call, mark_output_sharding_configuration, count)) return false;
  MlirAttribute list = tfcAttr(program->call, mark_output_sharding_configuration);
  TFC_VECTOR(Tfc__CompileMetadata__Retval *) results = {0};
  while (results.count < count) {
    if (!tfcIsTfValue(tfcResult(program->call, results.count)))
      return tfcOpError(program->call, "gives a value that is no tensor of TensorFlow's");
    if (!readSharding(program, mark_output_sharding_configuration, list, &program->outputs))
      return false;
    TFC_PUSH(arena, results, TFC_MESSAGE(arena, compile_metadata__retval));
    TFC_LAST(results)->sharding = TFC_LAST(program->outputs);
  }
  TFC_SET_REPEATED(metadata, retvals, results);
  return true;
}

static Tfc__DeviceAssignment *describeAssignment(TfcArena *arena, TfcTpuPlacement placement) {
  Tfc__DeviceAssignment *assignment = TFC_MESSAGE(arena, device_assignment);
  assignment->replica_count = (int32_t)placement.replicas;
  assignment->computation_count = (int32_t)placement.cores;
  TFC_VECTOR(Tfc__DeviceAssignment__Core *) cores = {0};
  for (int64_t core = 0; core < placement.cores; ++core) {
    TfcInts ids = {0};
    for (int64_t i = core; i < placement.ids.count; i += placement.cores)
      TFC_PUSH(arena, ids, placement.ids.data[i]);
    TFC_PUSH(arena, cores, TFC_MESSAGE(arena, device_assignment__core));
    TFC_SET_REPEATED(TFC_LAST(cores), replica_device_ids, ids);
  }
  TFC_SET_REPEATED(assignment, computation_devices, cores);
  return assignment;
}

static bool describeOptions(const TfcTpuProgram *program, Tfc__CompileMetadata *metadata) {
  MlirOperation call = program->call;
  MlirAttribute usesSpmd = tfcAttr(call, attr_use_spmd_for_xla_partitioning);
  if (!tfcIsBool(usesSpmd)) return missing(call, attr_use_spmd_for_xla_partitioning);
  metadata->use_spmd_for_xla_partitioning = tfcAsBool(usesSpmd, false);
  metadata->use_shardy_partitioner = tfcBoolAttr(call, mark_use_shardy_partitioner);
  MlirStringRef options = tfcAsString(tfcAttr(call, attr_tpu_compile_options_proto));
  if (!options.data) return true;
  metadata->compile_options = tfcParseBinary(program->run->arena, TFC_KIND(opaque), options, NULL);
  return metadata->compile_options ||
         tfcOpError(call, "bad '%s' attribute: it is no protocol buffer",
                    attr_tpu_compile_options_proto);
}

Tfc__CompileMetadata *tfcDescribeProgram(TfcTpuProgram *program) {
  TfcArena *arena = program->run->arena;
  Tfc__CompileMetadata *metadata = TFC_MESSAGE(arena, compile_metadata);
  metadata->num_replicas = (int32_t)program->placement.replicas;
  metadata->num_cores_per_replica = (int32_t)program->placement.cores;
  if (program->placement.ids.count)
    metadata->device_assignment = describeAssignment(arena, program->placement);
  return readStepMarker(program->call, metadata) && describeOptions(program, metadata) &&
                 describeArguments(program, metadata) && describeResults(program, metadata)
             ? metadata
             : NULL;
}
