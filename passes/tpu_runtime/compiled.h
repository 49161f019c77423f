// The metadata that a tf._TPUCompileMlir holds, for the passes that edit it.
#pragma once
#include "format/proto/binary.h"
#include "pass/tpu/clusters.h"
#include "tpu.pb-c.h"

// Null if it is not in the wire format.
static inline Tfc__CompileMetadata *tfcMetadataOf(TfcRun *run, MlirOperation compile) {
  return tfcParseBinary(run->arena, TFC_KIND(compile_metadata),
                        tfcStringAttr(compile, attr_metadata), NULL);
}

static inline void tfcSetMetadata(TfcRun *run, MlirOperation compile,
                                  const Tfc__CompileMetadata *metadata) {
  tfcSetAttr(run, compile, attr_metadata, tfcMakeText(run, tfcSerialize(run->arena, metadata)));
}
