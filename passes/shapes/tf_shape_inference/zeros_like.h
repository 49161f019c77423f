// A tf.ZerosLike has the type of its operand, even where it declares more.
#pragma once
#include "ir/ir.h"

// Drops those claims where all users allow it. Returns whether there were any.
bool tfcRelaxZerosLike(TfcRun *run, MlirOperation module, TfcOps zerosLikes);
