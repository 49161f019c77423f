// Replaces each replicated cluster_func by the ops that compile and execute its callee on TPUs.
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "pass/pass.h"
#include "program.h"

typedef struct {
  bool printsMetadata;
} Options;

enum { kProgramsCount };

typedef struct {
  TfcTpuSite site;
  TfcMap reports; // The name of a cluster -> TfcOps * of its tf.TPUCompilationResults.
  TfcMap resolved;
} Rewrite;

static bool checkPartitionedOpsAreAdjacent(MlirOperation call) {
  TFC_FOR_EACH_RESULT (result, tfcOuterOp(call))
    TFC_FOR_EACH_USE (use, result)
      TFC_FOR_EACH_RESULT (derived, tfcUser(use))
        TFC_FOR_EACH_USE (next, derived)
          if (tfcIsOp(tfcUser(next), tf_TPUPartitionedOutputV2))
            return tfcError(tfcUser(next),
                            "Input of TPUPartitionedOutputV2 must be in tpu computation.");
  TFC_FOR_EACH_OPERAND (operand, call)
    TFC_FOR_EACH_OPERAND (earlier, tfcDefiningOp(operand))
      if (tfcProducer(earlier, tf_TPUPartitionedInputV2).ptr)
        return tfcError(tfcDefiningOp(earlier),
                        "Output of TPUPartitionedInputV2 must be in tpu computation.");
  return true;
}

static bool checkSurroundings(MlirOperation call) {
  MlirOperation parallel = tfcEnclosing(call, tf_device_parallel_execute);
  if (parallel.ptr && parallel.ptr != tfcParent(call).ptr)
    return tfcError(call,
                    "The ParallelExecute ancestor of a ClusterFunc must be its direct parent.");
  if (parallel.ptr && (tfcPreviousOp(call).ptr || tfcNextOp(tfcNextOp(call)).ptr))
    return tfcOpError(call, "must be alone in its region of a tf_device.parallel_execute");
  return checkPartitionedOpsAreAdjacent(call) &&
         (tfcIsInt(tfcAttr(call, attr_num_cores_per_replica)) ||
          tfcOpError(call, "requires attribute 'num_cores_per_replica'"));
}

static MlirAttribute devicesOfReplicas(TfcRun *run, TfcTpuPlacement placement) {
  TfcAttrs aliases = {0};
  for (int64_t core = 0; core < placement.cores; ++core) {
    TfcAttrValues tpus = {0}, hosts = {0};
    for (int64_t i = core; i < placement.tpus.count; i += placement.cores) {
      TFC_PUSH(run->arena, tpus, tfcDeviceAttr(run, placement.tpus.data[i]));
      TFC_PUSH(run->arena, hosts, tfcDeviceAttr(run, tfcHostOf(placement.tpus.data[i])));
    }
    TFC_PUSH(run->arena, aliases, (TfcAttr){tfcCoreAlias(run, core).data, tfcMakeArray(run, tpus)});
    TFC_PUSH(run->arena, aliases,
             (TfcAttr){tfcHostAlias(run, core).data, tfcMakeArray(run, hosts)});
  }
  return tfcMakeDictionary(run, aliases);
}

static MlirOperation buildCompile(TfcTpuProgram *program, TfcBuilder *builder) {
  TfcRun *run = program->run;
  Tfc__CompileMetadata *metadata = tfcDescribeProgram(program);
  MlirStringRef text = metadata ? tfcProgramText(program) : (MlirStringRef){0};
  if (!text.data) return TFC_NO_OP;
  metadata->mlir_fingerprint = tfcTextHash(text);
  TfcTextBuffer stored = {run->arena};
  const Options *options = run->options;
  (options->printsMetadata ? tfcWriteText : tfcWriteBinary)(metadata, tfcTextAppend, &stored);

  TfcValues shapes = {0};
  TFC_FOR_EACH_OPERAND (value, program->call)
    if (!tfcIsStatic(tfcTypeOf(value)))
      TFC_PUSH(run->arena, shapes,
               TFC_BUILD_VALUE(builder, tfcTensorType(tfcI64(run), TFC_INTS(kTfcDynamic)), tf_Shape,
                               TFC_VALUES(value)));
  TfcTypes types = {0};
  TFC_PUSH(run->arena, types, tfcScalarType(tfcTypeOfKind(run, kTfcString)));
  while (types.count <= program->placement.cores)
    TFC_PUSH(run->arena, types, tfcProgramKeyType(run));
  return TFC_BUILD(builder, tf__TPUCompileMlir, shapes, types,
                   TFC_ATTRS({attr_metadata, tfcMakeText(run, tfcTextFinish(&stored))},
                             {attr_mlir_module, tfcMakeText(run, text)}));
}

static void buildAssertion(TfcBuilder *builder, MlirValue status, MlirAttribute host,
                           TfcOps reports) {
  TfcRun *run = builder->run;
  TFC_FOR_EACH (report, reports) {
    TfcBuilder atReport = *builder;
    atReport.location = tfcLocation(report);
    MlirAttribute device =
        tfcStringAttr(report, mark_device).length ? tfcAttr(report, mark_device) : host;
    status = TFC_BUILD_VALUE(&atReport, tfcTypeOf(status), tf_Identity, TFC_VALUES(status),
                             .attrs = TFC_ATTRS({mark_device, device}));
  }
  tfcLaunchOp(run, TFC_BUILD(builder, tf_TPUCompileSucceededAssert, TFC_VALUES(status)), host);
}

static bool comesAfter(MlirOperation user, MlirOperation op) {
  MlirOperation sibling = tfcAncestorIn(mlirOperationGetBlock(op), user);
  return sibling.ptr && mlirOperationIsBeforeInBlock(op, sibling);
}

// A user behind the replicate gets the status of replica 0.
static void handOverStatus(TfcRun *run, MlirOperation compiled, TfcOps reports) {
  MlirValue outside = TFC_NO_VALUE;
  TFC_FOR_EACH (report, reports)
    TFC_FOR_EACH (use, tfcUses(run, tfcResult(report, 0))) {
      MlirOperation user = tfcUser(use), replicate = tfcParent(compiled);
      MlirValue status = tfcResult(compiled, 0);
      if (!comesAfter(user, compiled)) {
        if (!tfcIsOp(replicate, tf_device_replicate) || !comesAfter(user, replicate)) continue;
        TfcValues added = {0};
        if (!outside.ptr) tfcAddReplicaResults(run, replicate, TFC_VALUES(status), &added);
        status = outside = added.count ? added.data[0] : outside;
      }
      TfcBuilder builder = tfcAfter(run, tfcDefiningOp(status));
      tfcSetUse(run, use,
                tfcAcceptsOtherShape(use) ? status
                                          : tfcCastTo(&builder, status, tfcResultType(report, 0)));
    }
}

typedef struct {
  MlirOperation compiled;
  TfcValues *inputs;
  TfcTypes *types;
} Cores;

static MlirOperation buildCore(const TfcTpuProgram *program, TfcBuilder *builder, Cores cores,
                               int64_t core) {
  TfcRun *run = program->run;
  TFC_PUSH(run->arena, cores.inputs[core], tfcResult(cores.compiled, core + 1));
  MlirOperation execute =
      TFC_BUILD(builder, tf_TPUExecute, cores.inputs[core], cores.types[core],
                TFC_ATTRS({mark_producer_name, tfcAttr(program->call, mark_producer_name)}));
  return tfcLaunchOp(run, execute,
                     tfcEnclosing(program->call, tf_device_replicate).ptr
                         ? tfcMakeText(run, tfcCoreAlias(run, core))
                         : tfcDeviceAttr(run, program->placement.tpus.data[core]));
}

// Returns the op that runs the cores. The results of other regions get their new users, and those
// of the call's own region get the call's results, whose turn comes next.
static MlirOperation buildExecution(const TfcTpuProgram *program, TfcBuilder *builder, Cores cores,
                                    TfcValues *ofCores) {
  TfcRun *run = program->run;
  MlirOperation old = tfcOuterOp(program->call), ownEnd = tfcNextOp(program->call);
  intptr_t count = program->placement.cores, own = 0, others = 0;
  TfcTypes before = {0}, after = {0};
  TfcValues moved = {0};
  for (intptr_t region = 0, next = 0; region < tfcRegionCount(old); ++region) {
    bool isOwn = tfcTerminator(old, region).ptr == ownEnd.ptr;
    own = isOwn ? region : own;
    TFC_FOR_EACH_OPERAND (value, tfcTerminator(old, region)) {
      MlirValue result = tfcResult(old, next++);
      if (isOwn) tfcReplaceUses(run, result, value);
      else TFC_PUSH(run->arena, moved, result);
      if (!isOwn) TFC_PUSH(run->arena, *(others < region ? &after : &before), tfcTypeOf(result));
    }
    if (isOwn) tfcSetOperands(run, ownEnd, (TfcValues){0});
    others += !isOwn;
  }
  if (others + count == 1) {
    MlirOperation launch = buildCore(program, builder, cores, 0);
    *ofCores = tfcResults(run, launch);
    return launch;
  }
  TfcTypes types = TFC_SLICE(before, 0, before.count);
  for (intptr_t core = 0; core < count; ++core) TFC_PUSH_ALL(run->arena, types, cores.types[core]);
  TFC_PUSH_ALL(run->arena, types, after);
  MlirOperation parallel =
      TFC_BUILD(builder, tf_device_parallel_execute, .results = types, .regions = others + count);
  TfcValues results = tfcResults(run, parallel);
  for (intptr_t core = 0, next = before.count; core < count; next += ofCores[core++].count) {
    TfcBuilder inside =
        tfcAtEnd(run, tfcAddBlock(parallel, own + core, (TfcTypes){0}), builder->location);
    MlirOperation launch = buildCore(program, &inside, cores, core);
    TFC_BUILD(&inside, tf_device_return, tfcResults(run, launch));
    ofCores[core] = TFC_SLICE(results, next, next + cores.types[core].count);
  }
  for (intptr_t i = 0; i < others; ++i)
    tfcTakeRegion(run, parallel, i < own ? i : i + count, old, i < own ? i : i + 1);
  for (intptr_t i = 0; i < moved.count; ++i)
    tfcReplaceUses(run, moved.data[i],
                   results.data[i < before.count ? i : i + results.count - moved.count]);
  return parallel;
}

static bool rewriteCall(Rewrite *rewrite, MlirOperation call) {
  TfcRun *run = rewrite->site.run;
  TfcTpuProgram program = {run, call, tfcCallee(run, call, attr_func),
                           .resolved = &rewrite->resolved};
  MlirOperation replicate = tfcEnclosing(call, tf_device_replicate), outer = tfcOuterOp(call);
  if (!checkSurroundings(call) ||
      !tfcPlaceCluster(&rewrite->site, call, replicate.ptr ? tfcIntAttr(replicate, attr_n) : 1,
                       &program.placement))
    return false;
  if (!program.callee.ptr) return tfcOpError(call, "names no function");
  TfcBuilder builder = tfcBefore(run, outer);
  builder.location = tfcLocation(call);
  MlirAttribute host = tfcDeviceAttr(run, tfcHostOf(rewrite->site.system.hosts.data[0]));
  MlirOperation compile = buildCompile(&program, &builder);
  if (!compile.ptr) return false;
  Cores cores = {tfcLaunchOp(run, compile, host)};
  TFC_FOR_EACH (key, tfcCollect(run, outer, tf__XlaCompileMlirPlaceholderProgramKey))
    tfcReplaceOpCasting(run, key, TFC_VALUES(tfcResult(cores.compiled, 1)));
  const TfcOps *found = tfcMapGet(&rewrite->reports, tfcAttr(call, mark_replication_info).ptr);
  TfcOps reports = found ? *found : (TfcOps){0};
  buildAssertion(&builder, tfcResult(cores.compiled, 0), host, reports);
  if (replicate.ptr)
    tfcSetAttr(run, replicate, attr_devices, devicesOfReplicas(run, program.placement));

  cores.types = tfcResultTypesOfCores(&program);
  cores.inputs = cores.types ? tfcSplitInputs(&program, &builder) : NULL;
  if (!cores.inputs) return false;
  TfcValues *ofCores = TFC_NEW(run->arena, TfcValues, program.placement.cores);
  if (!tfcJoinResults(&program, buildExecution(&program, &builder, cores, ofCores), ofCores))
    return false;
  tfcErase(run, outer);
  handOverStatus(run, cores.compiled, reports);
  ++run->counts[kProgramsCount];
  return true;
}

static bool rewriteModule(TfcRun *run, MlirOperation module) {
  Rewrite rewrite = {{run, module}};
  if (!tfcReadSite(&rewrite.site)) return false;
  TfcOps reports = tfcCollect(run, module, tf_TPUCompilationResult);
  TFC_FOR_EACH (report, reports) {
    MlirAttribute name = tfcAttr(report, mark_tpu_compilation_status);
    if (!tfcAsString(name).data) return tfcOpError(report, "missing '_tpu_compilation_status'");
    TfcMapEntry *entry = tfcMapAt(run->arena, &rewrite.reports, name.ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, TfcOps, 1);
    TFC_PUSH(run->arena, *(TfcOps *)entry->value, report);
  }
  TFC_FOR_EACH (call, tfcCollect(run, module, tf_device_cluster_func))
    if (!tfcCheckClusterMarks(call) ||
        (tfcStringAttr(call, mark_replication_info).data && !rewriteCall(&rewrite, call)))
      return false;
  TFC_FOR_EACH (report, reports) {
    MlirOpOperand use = mlirValueGetFirstUse(tfcResult(report, 0));
    if (use.ptr)
      return tfcErrorWithNote(report, tfcUser(use), "remaining user", "uses remain post rewrite");
    tfcErase(run, report);
  }
  TFC_FOR_EACH (entry, rewrite.resolved.entries) {
    MlirOperation partitioned = {(void *)entry.key};
    if (!tfcAnyResultUsed(partitioned)) tfcErase(run, partitioned);
  }
  return true;
}

const TfcPassDef tfcTpuRewritePass = {
    .name = "tf-tpu-rewrite",
    .anchor = "builtin.module",
    .summary = "Replace TPU cluster_funcs by the ops that compile and execute them",
    .description =
        "Each `tf_device.cluster_func` with `_replication_info` becomes a `tf._TPUCompileMlir` "
        "that "
        "holds its callee as text, an assertion, and a `tf.TPUExecute` for each core. Inputs are "
        "split and results joined as their shardings say. A replicate around it gets its "
        "`devices`.",
    .differences = TFC_NAMES(
        "The cores that a sharding names are checked, and a host without `CPU:0` does no harm.",
        "Packed partitioned inputs, replicated partitioned outputs and the results of the other "
        "regions of a `parallel_execute` reach the right users.",
        "A second function named `main`, and a call back to the callee, keep their meaning.",
        "An OTHER sharding that splits nothing is accepted.",
        "A user of the compilation's status behind the replicate gets that of replica 0.",
        "Other ops beside the cluster_func in its region are an error, and are not dropped."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, printsMetadata, "tpu-compile-metadata-debug", false,
                                      "Store the compile metadata as text")),
    .statistics = TFC_STATISTICS([kProgramsCount] = {"programs", "Programs compiled"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = rewriteModule,
};
