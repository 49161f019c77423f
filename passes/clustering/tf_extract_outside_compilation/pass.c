// Splits each cluster that has ops for the host into host code and the rest, which run at once.
#include "pass/pass.h"
#include "extraction.h"

static void startHosts(TfcExtraction *extraction, TfcAttrValues devices, bool hasTpus) {
  TfcRun *run = extraction->run;
  bool isReplicated = tfcEnclosing(extraction->cluster, tf_device_replicate).ptr;
  MlirType keyType = tfcProgramKeyType(run);
  MlirType ordinalType = tfcScalarType(tfcI64(run));
  extraction->hosts.count = 0;
  TFC_FOR_EACH (device, devices) {
    TfcBuilder builder = tfcBefore(run, extraction->cluster);
    TfcHost host = {tfcLaunchOps(&builder, device, (TfcOps){0}, (TfcValues){0})};
    builder = tfcBefore(run, tfcTerminator(host.launch, 0));
    host.key = TFC_BUILD_VALUE(&builder, keyType, tf__XlaCompileMlirPlaceholderProgramKey);
    if (isReplicated && hasTpus)
      host.ordinal = TFC_BUILD_VALUE(
          &builder, ordinalType, tf__TPUDeviceOrdinalPlaceholder,
          .attrs = TFC_ATTRS({attr_logical_core, tfcMakeI64(run, extraction->hosts.count)}));
    else if (isReplicated)
      host.ordinal = tfcBuildConst(&builder, tfcMakeSplat(run, ordinalType, 0));
    TFC_PUSH(run->arena, extraction->hosts, host);
  }
}

static bool isLeftBehind(MlirOperation op) {
  return tfcIsMarkedForHost(op) && !tfcShimIsTerminator(op);
}

// Strings and resources cannot cross, in either direction.
static bool checkSeparation(const TfcExtraction *extraction) {
  TfcRun *run = extraction->run;
  MlirOperation cluster = extraction->cluster, launch = extraction->hosts.data[0].launch;
  MlirOperation left = tfcFind(cluster, isLeftBehind);
  if (left.ptr)
    return tfcOpError(left, "is marked for the host, but cannot leave the %.*s that it stands in",
                      TFC_FMT(tfcOpName(tfcParent(left))));
  for (int side = 0; side < 2; ++side)
    TFC_FOR_EACH (op, tfcCollectAll(run, side ? cluster : launch))
      TFC_FOR_EACH_OPERAND (value, op)
        if (tfcIsDefinedInside(value, side ? launch : cluster) &&
            op.ptr != tfcTerminator(cluster, 0).ptr)
          return tfcOpError(op, "needs a %s from the %s, which cannot be sent",
                            tfcTypeText(run, tfcTypeOf(value)), side ? "host" : "device");
  return true;
}

// Replaces a launch or a cluster by one in a region of `both` that returns these values.
static void fillRegion(TfcRun *run, MlirOperation both, intptr_t region, MlirOperation wrapper,
                       TfcValues values) {
  tfcSetOperands(run, tfcTerminator(wrapper, 0), values);
  MlirOperation rebuilt = tfcRebuild(run, wrapper, (TfcValues){0}, tfcTypesOf(run, values));
  TfcBuilder builder = tfcAtEnd(run, tfcAddBlock(both, region, (TfcTypes){0}), tfcLocation(both));
  tfcMove(&builder, rebuilt);
  TFC_BUILD(&builder, tf_device_return, tfcResults(run, rebuilt));
}

static void joinInParallel(TfcExtraction *extraction) {
  TfcRun *run = extraction->run;
  MlirOperation cluster = extraction->cluster;
  TfcValues all = {0};
  TFC_FOR_EACH (entry, extraction->hostResults.entries)
    TFC_PUSH(run->arena, all, (MlirValue){entry.key});
  intptr_t fromHost = all.count;
  TfcInts positions = {0};
  TFC_FOR_EACH_OPERAND (value, tfcTerminator(cluster, 0)) {
    intptr_t index = tfcMapIndex(&extraction->hostResults, value.ptr);
    TFC_PUSH(run->arena, positions, index < 0 ? all.count : index);
    if (index < 0) TFC_PUSH(run->arena, all, value);
  }
  TfcBuilder builder = tfcBefore(run, cluster);
  MlirOperation both =
      TFC_BUILD(&builder, tf_device_parallel_execute, .results = tfcTypesOf(run, all),
                .regions = extraction->hosts.count + 1);
  for (intptr_t i = 0; i < extraction->hosts.count; ++i) {
    fillRegion(run, both, i, extraction->hosts.data[i].launch, TFC_SLICE(all, 0, i ? 0 : fromHost));
    tfcErase(run, extraction->hosts.data[i].launch);
  }
  fillRegion(run, both, extraction->hosts.count, cluster, TFC_SLICE(all, fromHost, all.count));
  TfcValues results = {0};
  TFC_FOR_EACH (position, positions) TFC_PUSH(run->arena, results, tfcResult(both, position));
  tfcReplaceOpCasting(run, cluster, results);
}

static bool extract(TfcExtraction *extraction, TfcTpuSite *site) {
  TfcRun *run = extraction->run;
  TfcAttrValues devices = tfcHostsOfCluster(site, extraction->cluster);
  if (!devices.count || !tfcReadSite(site)) return false;
  int64_t firstChannel = extraction->channel;
  extraction->hostResults = (TfcMap){0};
  startHosts(extraction, devices, site->hasTpus);
  if (!tfcSplitControlFlow(extraction) ||
      !tfcMoveMarkedOps(extraction, tfcBody(extraction->cluster, 0),
                        tfcTerminator(extraction->hosts.data[0].launch, 0)) ||
      !checkSeparation(extraction))
    return false;
  TFC_FOR_EACH (host, extraction->hosts) {
    if (extraction->channel > firstChannel) break;
    tfcErase(run, tfcDefiningOp(host.key));
    if (host.ordinal.ptr) tfcErase(run, tfcDefiningOp(host.ordinal));
  }
  joinInParallel(extraction);
  return true;
}

static bool hasEitherMark(MlirOperation op) {
  return mlirOperationGetNumDiscardableAttributes(op) &&
         (tfcIsMarkedForHost(op) || tfcHasAttr(op, mark_xla_map_outside_compilation));
}

static bool checkResults(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (cluster, tfcCollect(run, module, tf_device_cluster))
    TFC_FOR_EACH_RESULT (result, cluster)
      if (!tfcIsSendable(result))
        return tfcError(cluster,
                        "The ExtractHeadTailOutsideCompilation pass produced a Device cluster with "
                        "a result with a non-XLA type: '%s'",
                        tfcTypeText(run, tfcTypeOf(result)));
  return true;
}

static bool extractAll(TfcRun *run, MlirOperation module) {
  TfcMap clusters = {0}, channels = {0};
  TfcOps marked = tfcCollectIf(run, module, hasEitherMark);
  run->unchanged = !marked.count;
  TFC_FOR_EACH (op, marked) {
    if (!tfcIsMarkedForHost(op)) continue;
    if (tfcIsHostBound(tfcParent(op)))
      return tfcOpError(
          op, "An op marked for outside compilation (having attribute "
              "_xla_outside_compilation) has an ancestor marked for outside compilation.");
    MlirOperation cluster = tfcEnclosing(op, tf_device_cluster);
    if (cluster.ptr && tfcEnclosing(cluster, tf_device_cluster).ptr)
      return tfcOpError(op, "is marked for the host within two clusters");
    if (cluster.ptr) tfcSetAdd(run->arena, &clusters, cluster.ptr);
  }
  TfcTpuSite site = {run, module};
  TfcExtraction extraction = {run, .isMapped = -1};
  bool isExtracted = true;
  TFC_FOR_EACH (entry, clusters.entries) {
    extraction.cluster.ptr = (void *)entry.key;
    TfcMapEntry *next =
        tfcMapAt(run->arena, &channels, tfcEnclosing(extraction.cluster, func_func).ptr);
    extraction.channel = next->number;
    isExtracted &= extract(&extraction, &site);
    next->number = extraction.channel;
  }
  if (!isExtracted) return false;
  TFC_FOR_EACH (op, marked.count ? tfcCollectIf(run, module, hasEitherMark) : marked) {
    tfcRemoveAttr(run, op, mark_xla_outside_compilation);
    tfcRemoveAttr(run, op, mark_xla_map_outside_compilation);
  }
  return checkResults(run, module);
}

const TfcPassDef tfcExtractOutsideCompilationPass = {
    .name = "tf-extract-outside-compilation",
    .anchor = "builtin.module",
    .summary = "Move the marked ops of a cluster to host code that runs beside it",
    .description =
        "The cluster becomes a `tf_device.parallel_execute` of a launch for each core's host, and "
        "the rest. Values cross through `tf._XlaHostComputeMlir` and the host's receives and "
        "sends. "
        "A branch or a loop that holds marked ops is repeated on the host. Ops with "
        "`_xla_map_outside_compilation` run on every host, each on its core's shard.",
    .differences = TFC_NAMES(
        "Marked ops leave a `tf.CaseRegion` too, and none stays on the device in silence.",
        "The clusters of one function have channels of different names.",
        "A string or a resource that would have to cross is an error, not invalid IR. So is a "
        "mapped input without a sharding that is a block argument."),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = extractAll,
};
