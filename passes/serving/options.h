// The options of the lowerings for serving. Each pass declares those that it takes.
#pragma once
#include "conversion.h"
#include "pass/batch_settings.h"

typedef struct {
  int64_t costThreshold;
  bool mergesStreams, overlapsIterations, targetsGpu, usesGpuCompileOp, lowersTpuToFallback,
      targetsTpu;
  bool usesHostAllocator, hasNoEffect;
  MlirStringRef unpaddedBatch;
  // The rest is only for the pipelines.
  MlirStringRef defaultDevice, dataFormat, savedModelFolder;
  bool fusesGetResource, optimizes, decomposes, fusesTpuOps, hoists, sinks;
  TfcBatchSettings batch;
} TfcServingOptions;

#define TFC_SERVING_OPTION(...) TFC_OPTION(TfcServingOptions, __VA_ARGS__)
#define TFC_STREAM_OPTIONS                                                                         \
  TFC_SERVING_OPTION(costThreshold, "tfrt-cost-threshold", 1, "The least work for a thread"),      \
      TFC_SERVING_OPTION(mergesStreams, "tfrt-merge-inter-dependent-streams", false,               \
                         "Join cheap streams that exchange values")
#define TFC_HOST_ALLOCATOR_OPTION                                                                  \
  TFC_SERVING_OPTION(usesHostAllocator, "use-tpu-host-allocator-for-inputs", false,                \
                     "In MLRT, allocate the inputs of TPU programs where the TPU can read them")
#define TFC_IDLE_OPTION(name, initial) TFC_SERVING_OPTION(hasNoEffect, name, initial, "No effect")
#define TFC_TFRT_OPTIONS                                                                           \
  TFC_STREAM_OPTIONS, TFC_HOST_ALLOCATOR_OPTION,                                                   \
      TFC_SERVING_OPTION(overlapsIterations, "enable-while-parallel-iterations", false,            \
                         "Let the iterations of loops overlap"),                                   \
      TFC_SERVING_OPTION(targetsGpu, "target-gpu", false,                                          \
                         "Move the operands of an XlaLaunch to its GPU"),                          \
      TFC_SERVING_OPTION(usesGpuCompileOp, "use-gpu-compile-and-execute-op", false,                \
                         "With target-gpu, make it a gpurt.compile_and_execute"),                  \
      TFC_SERVING_OPTION(lowersTpuToFallback, "tpu-lower-to-fallback", true,                       \
                         "If false, ops on a TPU go to corert"),                                   \
      TFC_SERVING_OPTION(targetsTpu, "target-tpurt", false,                                        \
                         "Refuse the ops that compile and execute on a TPU"),                      \
      TFC_IDLE_OPTION("tpu-use-core-selector", true),                                              \
      TFC_IDLE_OPTION("tpu-use-bundled-transfer", true),                                           \
      TFC_IDLE_OPTION("tpu-transfer-result-to-host", true),                                        \
      TFC_SERVING_OPTION(unpaddedBatch, "tpu-allow-unpadded-batch", "disabled", "No effect")

#define TFC_TFRT_DIALECTS dialect_tfrt_fallback_async, dialect_corert, dialect_gpurt
#define TFC_MLRT_DIALECTS dialect_tf, dialect_tf_mlrt_tpu

static inline void tfcStoreStreamOptions(TfcRun *run, MlirOperation module) {
  const TfcServingOptions *options = run->options;
  tfcSetAttr(run, module, mark_tfrt_cost_threshold, tfcMakeI64(run, options->costThreshold));
  tfcSetAttr(run, module, mark_tfrt_merge_inter_dependent_streams,
             tfcMakeBool(run, options->mergesStreams));
}
