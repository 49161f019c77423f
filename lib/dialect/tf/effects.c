// The effects and traits of the tf ops.
#include "ir/effects.h"
#include "table/rows.h"

#define EFFECT(...) .effect = (&(const TfcEffect){__VA_ARGS__})
#define ALLOCATES(kind) EFFECT(kind, .onResults = kTfcAllocates)
#define READS(kind) EFFECT(kind, .onOperands = kTfcReads)
#define WRITES(kind) EFFECT(kind, .onOperands = kTfcWrites)
#define ROW(effect, ...)                                                                           \
  {                                                                                                \
    TFC_OP_KINDS(__VA_ARGS__), { effect }                                                          \
  }
#define FAMILY(effect, name) {.hooks = {effect}, .prefix = (name)}
#define RENDEZVOUS_KEY                                                                             \
  TFC_NAMES(attr_send_device, attr_send_device_incarnation, attr_recv_device, attr_tensor_name)

const TfcHookRow tfcEffectsOnHandles[] = {
    ROW(ALLOCATES(kTfcVariableState), tf_VarHandleOp, tf_MlirLocalVarOp),
    ROW(READS(kTfcVariableState), tf_ReadVariableOp, tf_ResourceGather, tf_ResourceGatherNd,
        tf_VarIsInitializedOp, tf_VariableShape),
    ROW(WRITES(kTfcVariableState), tf_AssignVariableOp, tf_AssignAddVariableOp,
        tf_AssignSubVariableOp, tf_ResourceStridedSliceAssign, tf_StatefulStandardNormalV2,
        tf_StatefulTruncatedNormal, tf_StatefulUniform, tf_StatefulUniformFullInt,
        tf_StatefulUniformInt, tf_TPUReshardVariables),
    FAMILY(WRITES(kTfcVariableState), "tf.ResourceApply"),
    FAMILY(WRITES(kTfcVariableState), "tf.ResourceSparseApply"),
    FAMILY(WRITES(kTfcVariableState), "tf.ResourceScatter"),

    ROW(ALLOCATES(kTfcStackState), tf_StackV2),
    ROW(WRITES(kTfcStackState), tf_StackPushV2, tf_StackPopV2, tf_StackCloseV2),

    ROW(ALLOCATES(kTfcTensorArrayState), tf_TensorArrayV3),
    ROW(EFFECT(kTfcTensorArrayState, kTfcWrites, kTfcAllocates), tf_TensorArrayGradV3),
    ROW(READS(kTfcTensorArrayState), tf_TensorArrayReadV3, tf_TensorArrayGatherV3,
        tf_TensorArrayConcatV3, tf_TensorArraySizeV3),
    ROW(WRITES(kTfcTensorArrayState), tf_TensorArrayWriteV3, tf_TensorArrayScatterV3,
        tf_TensorArraySplitV3, tf_TensorArrayCloseV3),

    ROW(ALLOCATES(kTfcSummaryState), tf_SummaryWriter),
    ROW(WRITES(kTfcSummaryState), tf_CreateSummaryDbWriter, tf_CreateSummaryFileWriter,
        tf_FlushSummaryWriter, tf_CloseSummaryWriter, tf_ImportEvent, tf_WriteSummary,
        tf_WriteAudioSummary, tf_WriteGraphSummary, tf_WriteHistogramSummary, tf_WriteImageSummary,
        tf_WriteRawProtoSummary, tf_WriteScalarSummary),

    ROW(ALLOCATES(kTfcLookupTableState), tf_HashTable, tf_HashTableV2, tf_MutableHashTableV2,
        tf_MutableHashTableOfTensorsV2, tf_MutableDenseHashTableV2),
    ROW(READS(kTfcLookupTableState), tf_LookupTableFindV2, tf_LookupTableSizeV2,
        tf_LookupTableExportV2),
    ROW(WRITES(kTfcLookupTableState), tf_LookupTableImportV2, tf_LookupTableInsertV2,
        tf_LookupTableRemoveV2, tf_InitializeTableV2, tf_InitializeTableFromTextFileV2,
        tf_InitializeTableFromDataset),

    ROW(ALLOCATES(kTfcIteratorState), tf_Iterator, tf_IteratorV2, tf_OneShotIterator,
        tf_MultiDeviceIterator, tf_IteratorFromStringHandle, tf_IteratorFromStringHandleV2,
        tf_MultiDeviceIteratorFromStringHandle),
    {.hooks = {ALLOCATES(kTfcIteratorState)}, kTfcOpUniqueAllocation, "tf.AnonymousIterator"},
    {.hooks = {ALLOCATES(kTfcIteratorState)},
     kTfcOpUniqueAllocation,
     "tf.AnonymousMultiDeviceIterator"},
    ROW(READS(kTfcIteratorState), tf_IteratorToStringHandle, tf_MultiDeviceIteratorToStringHandle,
        tf_SerializeIterator),
    ROW(WRITES(kTfcIteratorState), tf_IteratorGetNext, tf_IteratorGetNextSync,
        tf_IteratorGetNextAsOptional, tf_MakeIterator, tf_DeserializeIterator,
        tf_MultiDeviceIteratorInit, tf_MultiDeviceIteratorGetNextFromShard, tf_DeleteIterator,
        tf_DeleteMultiDeviceIterator),

    ROW(ALLOCATES(kTfcSeedGeneratorState), tf_AnonymousSeedGenerator,
        tf_AnonymousRandomSeedGenerator, tf_DummySeedGenerator),
    ROW(WRITES(kTfcSeedGeneratorState), tf_ShuffleDatasetV2, tf_ShuffleDatasetV3,
        tf_ShuffleAndRepeatDatasetV2, tf_DeleteSeedGenerator, tf_DeleteRandomSeedGenerator),

    ROW(ALLOCATES(kTfcMemoryCacheState), tf_AnonymousMemoryCache, tf_DummyMemoryCache),
    ROW(WRITES(kTfcMemoryCacheState), tf_CacheDatasetV2, tf_DeleteMemoryCache),
    {0}};

#define ORDERS(kinds, ...) EFFECT(kinds, .onKinds = kTfcWrites, __VA_ARGS__)
#define READS_EMBEDDING EFFECT(kTfcTpuEmbeddingState, .onKinds = kTfcReads)
#define UNKEYED .keyAttrs = NULL

const TfcHookRow tfcEffectsOnKinds[] = {
    FAMILY(ORDERS(kTfcTpuEmbeddingState, TFC_NAMES(mark_device, attr_device_ordinal)),
           "tf.EnqueueTPUEmbedding"),
    ROW(ORDERS(kTfcTpuEmbeddingState, UNKEYED), tf_DynamicEnqueueTPUEmbeddingArbitraryTensorBatch),
    {TFC_OP_KINDS(tf_RecvTPUEmbeddingActivations, tf_SendTPUEmbeddingGradients,
                  tf_XlaRecvTPUEmbeddingActivations, tf_XlaSendTPUEmbeddingGradients),
     {READS_EMBEDDING},
     kTfcOpMustExecute},
    {.hooks = {READS_EMBEDDING}, kTfcOpMustExecute, "tf.LoadTPUEmbedding"},
    {.hooks = {READS_EMBEDDING}, kTfcOpMustExecute, "tf.RetrieveTPUEmbedding"},

    ROW(ORDERS(kTfcSendState, UNKEYED), tf_Send, tf_XlaSend, tf_XlaSendToHost),
    ROW(ORDERS(kTfcSendState, TFC_NAMES("key")), tf__XlaSendFromHost, tf__XlaSendFromHostV2),
    ROW(ORDERS(kTfcSendState, RENDEZVOUS_KEY), tf__Send, tf__HostSend),
    ROW(ORDERS(kTfcRecvState, UNKEYED), tf_Recv, tf_XlaRecv, tf_XlaRecvFromHost),
    ROW(ORDERS(kTfcRecvState, TFC_NAMES("key")), tf__XlaRecvAtHost, tf__XlaRecvAtHostV2),
    ROW(ORDERS(kTfcRecvState, RENDEZVOUS_KEY), tf__Recv, tf__HostRecv),
    ROW(ORDERS(kTfcSendState | kTfcRecvState | kTfcHostComputeState, UNKEYED), tf_XlaHostCompute,
        tf__XlaHostComputeMlir),

    ROW(ORDERS(kTfcRandomState, UNKEYED), tf_RandomGamma, tf_RandomPoisson, tf_RandomPoissonV2,
        tf_RandomShuffle, tf_RandomStandardNormal, tf_RandomUniformInt),
    ROW(ORDERS(kTfcRandomState, .keyIsOp = true), tf_RandomUniform),
    ROW(ORDERS(kTfcCollectiveOrderState, UNKEYED), tf_CollectiveReduceV2, tf_CollectiveGatherV2,
        tf_CollectiveAllToAllV2, tf_CollectiveReduceScatterV2),
    ROW(ORDERS(kTfcNcclOrderState, TFC_NAMES(mark_device)), tf_NcclAllReduce),
    ROW(ORDERS(kTfcDatasetGeneratorState, UNKEYED), tf_GeneratorDataset, tf_GeneratorDatasetRegion),
    ROW(ORDERS(kTfcTpuExecuteState, UNKEYED), tf_TPUExecute, tf_TPUExecuteAndUpdateVariables),
    ROW(ORDERS(kTfcXlaLaunchState, TFC_NAMES(mark_device)), tf_XlaLaunch),
    ROW(ORDERS(kTfcXlaRunState, UNKEYED), tf__XlaRun),
    ROW(ORDERS(kTfcPredictionsState, UNKEYED), tf_WriteTrainingPredictions),
    ROW(ORDERS(kTfcIteratorState, UNKEYED), tf__InternalTestNonResourceValueSideEffects_),
    ROW(ORDERS(kTfcLookupTableState, UNKEYED), tf_InitializeTable, tf_InitializeTableFromTextFile),
    ROW(EFFECT(kTfcLookupTableState, .onKinds = kTfcReads), tf_LookupTableFind, tf_LookupTableSize),

    // These access nothing that orders them. No placeholder equals another.
    ROW(ALLOCATES(0), tf_Placeholder, tf_PlaceholderV2, tf_PlaceholderWithDefault),
    ROW(EFFECT(kTfcIterationState), tf_GlobalIterId),
    {TFC_OP_KINDS(tf_CheckNumerics, tf_TPUCompilationResult, tf_TPUCompileSucceededAssert,
                  tf__TPUCompileMlir, tf__XlaCompileMlirPlaceholderProgramKey,
                  tf__InternalTestMustExecuteTrait_),
     {EFFECT(0)},
     kTfcOpMustExecute},
    {0}};

const TfcHookRow tfcTfTraits[] = {
    TFC_TRAITS(kTfcOpUniqueAllocation, tf_StackV2, tf_AnonymousMemoryCache,
               tf_AnonymousSeedGenerator, tf_AnonymousRandomSeedGenerator),
    TFC_TRAITS(kTfcOpNotDuplicable, tf_Multinomial, tf_ParameterizedTruncatedNormal,
               tf_TruncatedNormal, tf_RandomGamma, tf_RandomPoisson, tf_RandomPoissonV2,
               tf_RandomShuffle, tf_RandomStandardNormal, tf_RandomUniform, tf_RandomUniformInt),
    TFC_TRAITS(kTfcOpCall, tf_PartitionedCall, tf_StatefulPartitionedCall, tf_LegacyCall,
               tf_TPUPartitionedCall, tf_RemoteCall),
    TFC_TRAITS(kTfcOpConstant, tf_Const),
    {0}};
