// What the functional and the region form of a control flow op have in common.
#pragma once
#include "ir/ir.h"

// The attributes of If, Case, While or GeneratorDataset, in either form, that the other form takes
// over. Defaults are spelled out.
TfcAttrs tfcControlFlowAttrs(TfcRun *run, MlirOperation op);

// The functions of a generator, in the order of its regions.
enum { kTfcGeneratorParts = 3 };
extern const char *const tfcGeneratorAttrs[kTfcGeneratorParts];
