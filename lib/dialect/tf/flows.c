// How values pass through the tf ops that run functions. Those with regions say so in their rows.
#include "table/rows.h"

#define FLOW(...) .flow = TFC_FLOW(__VA_ARGS__)

const TfcHookRow tfcTfFlows[] = {
    TFC_HOOKS(FLOW(kTfcRunsBody, {attr_f}), tf_PartitionedCall, tf_StatefulPartitionedCall,
              tf_LegacyCall),
    TFC_HOOKS(FLOW(kTfcRunsBody, {attr_f}, .skippedLast = 1), tf_TPUPartitionedCall),
    TFC_HOOKS(FLOW(kTfcRunsBody, {attr_f}, .skippedFirst = 1), tf_RemoteCall),
    TFC_HOOKS(FLOW(kTfcRunsBody, {attr_function}), tf_XlaLaunch, tf_XlaLaunchV2),
    TFC_HOOKS(FLOW(kTfcRunsBatched, {attr_f}), tf_BatchFunction),
    TFC_HOOKS(FLOW(kTfcRunsBranch, {attr_then_branch, attr_else_branch}, .skippedFirst = 1), tf_If),
    TFC_HOOKS(FLOW(kTfcRunsBranch, {attr_branches}, .skippedFirst = 1), tf_Case),
    TFC_HOOKS(FLOW(kTfcRunsLoop, {attr_cond, attr_body}), tf_While),
    {0}};
