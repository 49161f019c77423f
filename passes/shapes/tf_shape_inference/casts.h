// The casts between refined values and users that need a type of their own.
#pragma once
#include "network.h"

// An op outside TensorFlow's dialects, which cannot be handed a more precise type.
bool tfcIsForeignUser(MlirOperation op);
// A tf.Cast or tensor.cast that has only foreign users, and so keeps its type.
bool tfcIsKeptCast(MlirOperation op);
// Whether a tf.Cast can stand between the value and this user of it.
bool tfcCanCastFor(MlirValue value, MlirOperation user);

// Whether all users of `old` would verify with `replacement`. One that could never run may reject a
// constant. To stay linear, the answer is no for a user of very many operands.
bool tfcUsersAccept(TfcRun *run, MlirValue old, MlirValue replacement);

// Bypasses each returned tensor.cast that hides what its operand's type says. Returns whether there
// was one.
bool tfcBypassReturnedTensorCasts(TfcRun *run, TfcOps returns);
// Gives each slot of a retyped network a value of its type. Returns whether one lacked that.
bool tfcFillSlots(TfcNetwork *network);
