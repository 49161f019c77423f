// What is known of a value from its users, against the flow of the network. A map of hints has, for
// a value, a type that refines its own.
#pragma once
#include "ir/ir.h"

// For variables from their reads and assignments, and for what is restored into them.
TfcMap tfcHintsOfVariables(TfcRun *run, TfcOps handlesAndRestores);

// For the makers of tensor lists that only get items of one static type. Replaces the
// tf.TensorListElementShape ops of those lists.
TfcMap tfcHintsOfTensorLists(TfcRun *run, TfcOps makers);
