// Parses inputs, and reports at the file why one does not parse.
#pragma once
#include "format/input.h"
#include "format/proto/message.h"
#include "ir/ir.h"

// Each returns null after an error. The message lives in `run->arena`.
Tfc__GraphDef *tfcParseGraphDefInput(TfcRun *run, const TfcInput *input);
// It has at least one meta graph.
Tfc__SavedModel *tfcParseSavedModelInput(TfcRun *run, const TfcInput *input);
// A file of any kind of message, binary or text.
void *tfcReadMessageFile(TfcRun *run, MlirStringRef path, const ProtobufCMessageDescriptor *kind);
