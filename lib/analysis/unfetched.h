// The ops of an executor graph that never run, because the fetch does not depend on them.
#pragma once
#include "ir/ir.h"

// In program order. Left out, with all that they need, are the islands that hold a must-execute op
// or an op named in `preserved`.
TfcOps tfcUnfetchedOps(TfcRun *run, MlirOperation graph, TfcTexts preserved);

// Whether it is a `main` without tf.entry_function: a graph imported without feeds and fetches, of
// which a session may yet ask for any op.
bool tfcHasOpenFetches(MlirOperation function);
