// What each job changed in a model and what it left, on stderr.
#pragma once
#include "pass/pass_def.h"

// Passes may nest. Only a job that runs within no other gets a report.
void tfcNoteStartOfPass(const TfcPassDef *pass, MlirOperation op);
void tfcNoteEndOfPass(const TfcPassDef *pass, MlirOperation op, bool succeeded);
