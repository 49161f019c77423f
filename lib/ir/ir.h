// All of lib/ir: the layer that passes, verifiers and folders are written in.
//
// Accessors are checked: given a null handle, a position out of range or the wrong kind of thing,
// they return a null handle (test `.ptr`) or an empty list, so they chain without tests between.
// Whatever takes a TfcRun may allocate in its arena. A bool result is true for success.
#pragma once
#include "ir/attr.h"
#include "ir/builder.h"
#include "ir/compatibility.h"
#include "ir/constant.h"
#include "ir/diagnostic.h"
#include "ir/effects.h"
#include "ir/function.h"
#include "ir/op.h"
#include "ir/outline.h"
#include "ir/rewrite.h"
#include "ir/symbol.h"
#include "ir/type.h"
#include "ir/verify_quietly.h"
#include "ir/walk.h"
#include "support/bounds.h"
