// The ops that have a `data_format` of NHWC or NCHW, and what depends on it.
#pragma once
#include "permutations.h"

typedef enum { kTfcNoFormat, kTfcNhwc, kTfcNchw } TfcDataFormat;

enum { kTfcImageRank = 4 };

// The format in which a GPU runs an op best.
typedef enum {
  kTfcNoPreference,
  kTfcPrefersNhwc,
  kTfcPrefersNchw,
  kTfcPrefersByTensorCores,
  kTfcPrefersInTraining, // The same, but only with `is_training`.
  kTfcPrefersByFilter,
} TfcPreference;

typedef struct {
  TfcOpKind kind;
  TfcPreference preference;
  unsigned images;          // A bit for each operand that is in the format.
  bool givesImage;          // Result 0 is in the format.
  const char *const *lists; // The attributes that have items for each axis.
} TfcFormattedOp;

// Null unless the op is one of them, in one of the two formats, and fit to take the other.
const TfcFormattedOp *tfcFormattedOp(TfcRun *run, MlirOperation op);

TfcDataFormat tfcDataFormatNamed(MlirStringRef name);
MlirAttribute tfcDataFormatAttr(TfcRun *run, TfcDataFormat format);
TfcDataFormat tfcDataFormatOf(MlirOperation op);
static inline TfcDataFormat tfcOtherFormat(TfcDataFormat format) {
  return format == kTfcNhwc ? kTfcNchw : kTfcNhwc;
}
// What transposes an image of the other format into this one.
TfcInts tfcOrderInto(TfcDataFormat format);
// Whether its `device` allows that. Other devices have few kernels for NCHW.
bool tfcMayRunOnGpu(MlirOperation op);

// Gives the op the other format, and permutes its lists. Operands and results stay as they are.
void tfcSwitchFormat(TfcRun *run, MlirOperation op, bool writesAbsentLists);
