// What the descriptors of both freezing passes say of pass/freeze.h.
#pragma once

#define TFC_FREEZING_DIFFERENCES                                                                   \
  "Handles pass through identities, `tf.Case` and islands, and `tf.ResourceGather`, "              \
  "`tf.ResourceGatherNd`, `tf.VariableShape` and `tf.VarIsInitializedOp` are frozen too.",         \
      "A callee is copied for each set of values that it receives. TensorFlow gives all callers "  \
      "the value of one.",                                                                         \
      "Calls lose the results through which their callee returned a handle."
