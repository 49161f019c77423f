#include "dialect/effects.h"

#include "dialect/tables.h"
#include "ir/dependence.h"

#define EFFECT(...) .effect = (&(const TfcEffect){__VA_ARGS__})
#define ALLOCATES(kind) EFFECT(kind, .onResults = kTfcAllocates)
#define READS(kind) EFFECT(kind, .onOperands = kTfcReads)
#define WRITES(kind) EFFECT(kind, .onOperands = kTfcWrites)
#define ROW(effect, ...)                                                                           \
  {                                                                                                \
    TFC_NAMES(__VA_ARGS__), { effect }                                                             \
  }
#define RENDEZVOUS_KEY                                                                             \
  TFC_NAMES("send_device", "send_device_incarnation", "recv_device", "tensor_name")

static const TfcHookRow onHandles[] = {
    ROW(ALLOCATES(kTfcVariableState), "tf.VarHandleOp", "tf.MlirLocalVarOp"),
    ROW(READS(kTfcVariableState), "tf.ReadVariableOp", "tf.ResourceGather", "tf.ResourceGatherNd",
        "tf.VarIsInitializedOp", "tf.VariableShape"),
    ROW(WRITES(kTfcVariableState), "tf.AssignVariableOp", "tf.AssignAddVariableOp",
        "tf.AssignSubVariableOp", "tf.ResourceApply*", "tf.ResourceSparseApply*",
        "tf.ResourceScatter*", "tf.ResourceStridedSliceAssign", "tf.StatefulStandardNormalV2",
        "tf.StatefulTruncatedNormal", "tf.StatefulUniform", "tf.StatefulUniformFullInt",
        "tf.StatefulUniformInt", "tf.TPUReshardVariables"),

    ROW(ALLOCATES(kTfcStackState), "tf.StackV2"),
    ROW(WRITES(kTfcStackState), "tf.StackPushV2", "tf.StackPopV2", "tf.StackCloseV2"),

    ROW(ALLOCATES(kTfcTensorArrayState), "tf.TensorArrayV3"),
    ROW(EFFECT(kTfcTensorArrayState, kTfcWrites, kTfcAllocates), "tf.TensorArrayGradV3"),
    ROW(READS(kTfcTensorArrayState), "tf.TensorArrayReadV3", "tf.TensorArrayGatherV3",
        "tf.TensorArrayConcatV3", "tf.TensorArraySizeV3"),
    ROW(WRITES(kTfcTensorArrayState), "tf.TensorArrayWriteV3", "tf.TensorArrayScatterV3",
        "tf.TensorArraySplitV3", "tf.TensorArrayCloseV3"),

    ROW(ALLOCATES(kTfcSummaryState), "tf.SummaryWriter"),
    ROW(WRITES(kTfcSummaryState), "tf.CreateSummaryDbWriter", "tf.CreateSummaryFileWriter",
        "tf.FlushSummaryWriter", "tf.CloseSummaryWriter", "tf.ImportEvent", "tf.WriteSummary",
        "tf.WriteAudioSummary", "tf.WriteGraphSummary", "tf.WriteHistogramSummary",
        "tf.WriteImageSummary", "tf.WriteRawProtoSummary", "tf.WriteScalarSummary"),

    ROW(ALLOCATES(kTfcLookupTableState), "tf.HashTable", "tf.HashTableV2", "tf.MutableHashTableV2",
        "tf.MutableHashTableOfTensorsV2", "tf.MutableDenseHashTableV2"),
    ROW(READS(kTfcLookupTableState), "tf.LookupTableFindV2", "tf.LookupTableSizeV2",
        "tf.LookupTableExportV2"),
    ROW(WRITES(kTfcLookupTableState), "tf.LookupTableImportV2", "tf.LookupTableInsertV2",
        "tf.LookupTableRemoveV2", "tf.InitializeTableV2", "tf.InitializeTableFromTextFileV2",
        "tf.InitializeTableFromDataset"),

    ROW(ALLOCATES(kTfcIteratorState), "tf.Iterator", "tf.IteratorV2", "tf.OneShotIterator",
        "tf.MultiDeviceIterator", "tf.IteratorFromStringHandle", "tf.IteratorFromStringHandleV2",
        "tf.MultiDeviceIteratorFromStringHandle", "tf.AnonymousIterator*",
        "tf.AnonymousMultiDeviceIterator*"),
    ROW(READS(kTfcIteratorState), "tf.IteratorToStringHandle",
        "tf.MultiDeviceIteratorToStringHandle", "tf.SerializeIterator"),
    ROW(WRITES(kTfcIteratorState), "tf.IteratorGetNext", "tf.IteratorGetNextSync",
        "tf.IteratorGetNextAsOptional", "tf.MakeIterator", "tf.DeserializeIterator",
        "tf.MultiDeviceIteratorInit", "tf.MultiDeviceIteratorGetNextFromShard", "tf.DeleteIterator",
        "tf.DeleteMultiDeviceIterator"),

    ROW(ALLOCATES(kTfcSeedGeneratorState), "tf.AnonymousSeedGenerator",
        "tf.AnonymousRandomSeedGenerator", "tf.DummySeedGenerator"),
    ROW(WRITES(kTfcSeedGeneratorState), "tf.ShuffleDatasetV2", "tf.ShuffleDatasetV3",
        "tf.ShuffleAndRepeatDatasetV2", "tf.DeleteSeedGenerator", "tf.DeleteRandomSeedGenerator"),

    ROW(ALLOCATES(kTfcMemoryCacheState), "tf.AnonymousMemoryCache", "tf.DummyMemoryCache"),
    ROW(WRITES(kTfcMemoryCacheState), "tf.CacheDatasetV2", "tf.DeleteMemoryCache"),
    {0}};

#define ORDERS(kinds, ...) EFFECT(kinds, .onKinds = kTfcWrites, __VA_ARGS__)
#define UNKEYED .keyAttrs = NULL

static const TfcHookRow onKinds[] = {
    ROW(ORDERS(kTfcTpuEmbeddingState, TFC_NAMES("device", "device_ordinal")),
        "tf.EnqueueTPUEmbedding*"),
    ROW(ORDERS(kTfcTpuEmbeddingState, UNKEYED),
        "tf.DynamicEnqueueTPUEmbeddingArbitraryTensorBatch"),
    {TFC_NAMES("tf.RecvTPUEmbeddingActivations", "tf.SendTPUEmbeddingGradients",
               "tf.XlaRecvTPUEmbeddingActivations", "tf.XlaSendTPUEmbeddingGradients",
               "tf.LoadTPUEmbedding*", "tf.RetrieveTPUEmbedding*"),
     {EFFECT(kTfcTpuEmbeddingState, .onKinds = kTfcReads)},
     kTfcOpMustExecute},

    ROW(ORDERS(kTfcSendState, UNKEYED), "tf.Send", "tf.XlaSend", "tf.XlaSendToHost"),
    ROW(ORDERS(kTfcSendState, TFC_NAMES("key")), "tf._XlaSendFromHost", "tf._XlaSendFromHostV2"),
    ROW(ORDERS(kTfcSendState, RENDEZVOUS_KEY), "tf._Send", "tf._HostSend"),
    ROW(ORDERS(kTfcRecvState, UNKEYED), "tf.Recv", "tf.XlaRecv", "tf.XlaRecvFromHost"),
    ROW(ORDERS(kTfcRecvState, TFC_NAMES("key")), "tf._XlaRecvAtHost", "tf._XlaRecvAtHostV2"),
    ROW(ORDERS(kTfcRecvState, RENDEZVOUS_KEY), "tf._Recv", "tf._HostRecv"),
    ROW(ORDERS(kTfcSendState | kTfcRecvState | kTfcHostComputeState, UNKEYED), "tf.XlaHostCompute",
        "tf._XlaHostComputeMlir"),

    ROW(ORDERS(kTfcRandomState, UNKEYED), "tf.RandomGamma", "tf.RandomPoisson",
        "tf.RandomPoissonV2", "tf.RandomShuffle", "tf.RandomStandardNormal", "tf.RandomUniformInt"),
    ROW(ORDERS(kTfcRandomState, .keyIsOp = true), "tf.RandomUniform"),
    ROW(ORDERS(kTfcCollectiveOrderState, UNKEYED), "tf.CollectiveReduceV2", "tf.CollectiveGatherV2",
        "tf.CollectiveAllToAllV2", "tf.CollectiveReduceScatterV2"),
    ROW(ORDERS(kTfcNcclOrderState, TFC_NAMES("device")), "tf.NcclAllReduce"),
    ROW(ORDERS(kTfcDatasetGeneratorState, UNKEYED), "tf.GeneratorDataset",
        "tf.GeneratorDatasetRegion"),
    ROW(ORDERS(kTfcTpuExecuteState, UNKEYED), "tf.TPUExecute", "tf.TPUExecuteAndUpdateVariables"),
    ROW(ORDERS(kTfcXlaLaunchState, TFC_NAMES("device")), "tf.XlaLaunch"),
    ROW(ORDERS(kTfcXlaRunState, UNKEYED), "tf._XlaRun"),
    ROW(ORDERS(kTfcPredictionsState, UNKEYED), "tf.WriteTrainingPredictions"),
    ROW(ORDERS(kTfcIteratorState, UNKEYED), "tf._InternalTestNonResourceValueSideEffects_"),
    ROW(ORDERS(kTfcLookupTableState, UNKEYED), "tf.InitializeTable",
        "tf.InitializeTableFromTextFile"),
    ROW(EFFECT(kTfcLookupTableState, .onKinds = kTfcReads), "tf.LookupTableFind",
        "tf.LookupTableSize"),

    // These access nothing that orders them. No placeholder equals another.
    ROW(ALLOCATES(0), "tf.Placeholder", "tf.PlaceholderV2", "tf.PlaceholderWithDefault"),
    ROW(EFFECT(kTfcIterationState), "tf.GlobalIterId"),
    {TFC_NAMES("tf.CheckNumerics", "tf.TPUCompilationResult", "tf.TPUCompileSucceededAssert",
               "tf._TPUCompileMlir", "tf._XlaCompileMlirPlaceholderProgramKey",
               "tf._InternalTestMustExecuteTrait_"),
     {EFFECT(0)},
     kTfcOpMustExecute},
    {0}};

static const TfcHookRow traits[] = {
    TFC_TRAITS(kTfcOpUniqueAllocation, "tf.StackV2", "tf.AnonymousIterator*",
               "tf.AnonymousMultiDeviceIterator*", "tf.AnonymousMemoryCache",
               "tf.AnonymousSeedGenerator", "tf.AnonymousRandomSeedGenerator"),
    TFC_TRAITS(kTfcOpNotDuplicable, "tf.Multinomial", "tf.ParameterizedTruncatedNormal",
               "tf.TruncatedNormal", "tf.RandomGamma", "tf.RandomPoisson", "tf.RandomPoissonV2",
               "tf.RandomShuffle", "tf.RandomStandardNormal", "tf.RandomUniform",
               "tf.RandomUniformInt"),
    TFC_TRAITS(kTfcOpCall, "tf.PartitionedCall", "tf.StatefulPartitionedCall", "tf.LegacyCall",
               "tf.TPUPartitionedCall", "tf.RemoteCall"),
    TFC_TRAITS(kTfcOpConstant, "tf.Const"),
    {0}};

const TfcHookRow *const tfcEffectTables[] = {onHandles, onKinds, traits, NULL};

unsigned tfcHandleAccess(MlirOperation op, intptr_t handle) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.effect) return kTfcWrites;
  if (def->hooks.effect->passesHandlesOn) return 0;
  if (tfcIsOp(op, "tf.TPUExecuteAndUpdateVariables")) {
    MlirAttribute updates = tfcAttr(op, "device_var_updates_indices");
    bool onlyRead = tfcIsArray(updates) && handle < mlirArrayAttrGetNumElements(updates) &&
                    tfcAsInt(mlirArrayAttrGetElement(updates, handle), 0) < 0;
    return onlyRead ? kTfcReads : kTfcWrites;
  }
  if (tfcIsOp(op, "tf.DeleteMultiDeviceIterator") && handle > 0) return kTfcReads;
  return def->hooks.effect->onOperands ? def->hooks.effect->onOperands : kTfcWrites;
}

unsigned tfcOperandAccess(MlirOperation op, intptr_t index) {
  // Other ops treat all handles alike, and counting for each of many operands would be quadratic.
  intptr_t handle = index;
  if (tfcIsOp(op, "tf.TPUExecuteAndUpdateVariables"))
    for (intptr_t i = 0; i < index; ++i) handle -= !tfcIsResource(tfcOperand(op, i));
  return tfcHandleAccess(op, handle);
}

bool tfcReadsReference(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcHasElements(tfcTypeOf(operand), kTfcReference)) return tfcInDialect(op, "tf");
  return false;
}

static bool namesFunctions(const TfcOpDef *def, MlirOperation op) {
  if (def->traits & kTfcOpModelled && !(def->traits & kTfcOpNamesFunctions)) return false;
  TfcArena arena = {0};
  bool found = tfcSymbolRefs(&(TfcRun){&arena}, op).count > 0;
  tfcArenaFree(&arena);
  return found;
}

unsigned tfcMemoryAccess(const TfcOpDef *def, MlirOperation op) {
  // A function pass cannot look into a callee, which another thread may be rewriting. So an op that
  // names a function counts as a write, even where TensorFlow calls it pure.
  if (def->traits & kTfcOpPure && namesFunctions(def, op)) return kTfcReads | kTfcWrites;
  if (!(def->traits & kTfcOpTerminator) && tfcCarriesDependence(op)) return kTfcReads | kTfcWrites;
  if (def->traits & kTfcOpPure) return tfcReadsReference(op) ? kTfcReads : 0;
  const TfcEffect *effect = def->hooks.effect;
  if (!effect || def->traits & kTfcOpMustExecute) return kTfcReads | kTfcWrites;
  unsigned access = effect->onOperands | effect->onResults | effect->onKinds;
  return access ? access : kTfcReads;
}
