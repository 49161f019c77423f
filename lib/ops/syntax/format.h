// Custom syntax that a row declares, as words with spaces between them:
//
//   operand, (operand)    the next one, whose type its rule implies
//   operands, (operands)  all the others, with commas
//   $name, word($name)    a required attribute
//   attr-dict             the other attributes, if there are any
//   operand-types         `: T, T`, unless there are no operands
//   result-types          `: T, T`
//   function-type         `: (T, T) -> T`
//   bracketed-type        `: (T, T) -> (T)`
//   shared-type           `: T` if all operands and the one result have it, or else a function type
//   _                     a space
//
// Any other word stands for itself. Types that no word gives are those that the rules imply.
#pragma once
#include "ir/ir.h"

bool tfcParseByFormat(TfcRun *run, TfcParser *parser, const TfcOpDef *def);
void tfcPrintByFormat(TfcRun *run, TfcPrinter *printer, const TfcOpDef *def, MlirOperation op);
// The one type that a rule with a keyword admits.
MlirType tfcImpliedType(TfcRun *run, const TfcTypeRule *rule);
