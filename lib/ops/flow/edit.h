// Changing the channels of a call, a branch, a loop, an island, a launch or a cluster: the
// operands, arguments, yields and results together. The op's callees must have no other user, and
// one block.
//
// An op cannot change the number of its results. So these return the op that replaces it, if any
// does, and the flow is stale afterwards.
#pragma once
#include "ops/flow/flow.h"

// Whether these functions can change it.
bool tfcCanEditFlow(const TfcFlow *flow);

// Appends an input for each value. In a loop it is also a result, and the body hands it on as it
// is. The op must be one whose bodies take arguments.
MlirOperation tfcAddInputs(const TfcFlow *flow, TfcValues values);
// Appends an output for each type. `yielded` has, for each body, a value for each. Not for a loop.
MlirOperation tfcAddOutputs(const TfcFlow *flow, TfcTypes types, const TfcValues *yielded);
// The two in parts, for a callee that several ops share: each body once, which leaves the flow
// valid, and then each op by a flow without bodies. The first returns the new arguments.
TfcValues tfcAddBodyInputs(const TfcFlow *flow, intptr_t body, TfcValues values);
void tfcAddBodyOutputs(const TfcFlow *flow, intptr_t body, TfcValues yielded);
TfcFlow tfcWithoutBodies(const TfcFlow *flow);
// Drops channel i if `isDropped[i]`. Only sources that go too may still use its targets.
MlirOperation tfcDropChannels(TfcFlow *flow, const bool *isDropped);
// The same for a function of any number of blocks, and all its calls. Its parameters come first in
// `isDropped`, and then its results.
void tfcDropFromCalls(TfcRun *run, MlirOperation function, TfcOps calls, const bool *isDropped);

// Gives a type to all targets of a channel, and to what callees declare for it.
void tfcSetChannelType(TfcFlow *flow, intptr_t channel, MlirType type);
// Input i, unless its type is null, is to carry something else: the arguments of the bodies take
// `types[i]`, and recorded shapes go. Operands, yields and results are the caller's to match.
void tfcRetypeInputs(const TfcFlow *flow, TfcTypes types);
// Gives a value another type, and with it all that must have the same: the signature of its
// function, and the results of the islands, launches and the like that hand it out.
void tfcSetValueType(TfcRun *run, MlirValue value, MlirType type);
