// A product with constant weights, and the ops after it that scale and shift each channel.
#pragma once
#include "ops/fold/number.h"

typedef struct {
  MlirOperation base;
  TfcTensor weights;
  // Element i of the weights belongs to channel i / stride % channels.
  int64_t channels, stride;
  intptr_t rank;         // Of the result, at least.
  bool channelsLead;     // They are dimension 1 and not the last.
  TfcOps links;          // Each is the only user of the one before.
  double *scale, *shift; // The chain gives base * scale + shift.
} TfcChain;

// False unless `op` is a base. The chain may have no links.
bool tfcFindChain(TfcRun *run, MlirOperation op, TfcChain *chain);
