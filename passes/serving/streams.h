// What the ops of a function cost, and how they fall into a tree of sequences, each for one thread.
#pragma once
#include "ir/ir.h"

// One for each op of the entry block. Those without a cost of their own get `otherwise` if that is
// positive.
TfcInts tfcCostsOf(TfcRun *run, MlirOperation function, int64_t otherwise);
// From the function, or else its module. At least 1.
int64_t tfcCostThreshold(MlirOperation function);

typedef struct TfcStream TfcStream;
typedef TFC_VECTOR(TfcStream *) TfcStreams;
struct TfcStream {
  intptr_t number;
  TfcInts ops; // Places in the block, ascending.
  void *data;  // The caller's.
};

typedef struct {
  TfcOps ops;
  TfcMap places;
  TfcStream *root; // It holds the return.
  TfcStreams ofOps;
  TfcStreams
      *startingAt; // After each op, by their first ops. The last list starts with the function.
} TfcStreamTree;

// The function has one block.
TfcStreamTree tfcFindStreams(TfcRun *run, MlirOperation function, TfcInts costs);
