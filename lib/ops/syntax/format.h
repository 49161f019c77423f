// Custom syntax that a row declares, as words with spaces between them:
//
//   operands, (operands)  all of them, with commas
//   $name                 a required attribute
//   attr-dict             the other attributes, if there are any
//   operand-types         `: T, T`, unless there are no operands
//   result-types          `: T, T`
//   function-type         `: (T, T) -> T`
//   shared-type           `: T` if all operands and the one result have it, or else the function
//   type
//
// Any other word stands for itself.
#pragma once
#include "ir/ir.h"

bool tfcParseByFormat(TfcRun *run, TfcParser *parser, const TfcOpDef *def);
void tfcPrintByFormat(TfcRun *run, TfcPrinter *printer, const TfcOpDef *def, MlirOperation op);
