// What an op reads and writes: the first half of the side-effect analysis.
#pragma once
#include "analysis/resource_aliases.h"

typedef struct {
  // Keyed by resource: a kind of state and its key, or kind 0 and an identity of the alias
  // analysis. The value is kTfcReads or kTfcWrites.
  TfcMap known;
  unsigned unknown;            // The same for a resource that could be any but a send or a receive.
  bool anyRendezvous;          // Writes every send and receive.
  bool guessedUnknown;         // Ordered like an unknown write, only because it declares nothing.
  bool allocates, mustExecute; // Neither orders anything.
  bool checks;                 // It may stop the program with tf.CheckNumerics.
  bool isImpure;               // Makes the function around it impure by TensorFlow's narrower rule.
} TfcAccesses;

// Sends and receives are ordered only among themselves.
bool tfcIsRendezvous(const TfcMapEntry *resource);
bool tfcAccessesAnything(const TfcAccesses *accesses);
bool tfcHasAnyEffect(const TfcAccesses *accesses);
void tfcAddAccesses(TfcArena *arena, TfcAccesses *to, const TfcAccesses *from);

// What a call has to know of its callee.
typedef struct {
  TfcAccesses outside; // All but its parameters and the resources that it creates.
  TfcInts parameters;  // The access to each.
} TfcFunctionAccesses;

typedef struct {
  TfcRun *run;
  const TfcCallGraph *graph;
  const TfcAliases *aliases;
  TfcFunctionAccesses *functions; // By call graph index.
} TfcAccessModel;

// `nested` is the union over the ops in the regions of `op`. The result may live in `scratch`.
TfcAccesses tfcAccessesOf(const TfcAccessModel *model, TfcArena *scratch, MlirOperation op,
                          const TfcAccesses *nested);
// Adds what callers can see of `body`, the union over a function's ops.
void tfcSummarize(const TfcAccessModel *model, MlirOperation function, const TfcAccesses *body,
                  TfcFunctionAccesses *summary);
