// What the files of the ops' syntax share.
#pragma once
#include "dialect/hlo/hlo.h"

// One op that is being parsed or printed.
typedef struct {
  TfcRun *run;
  const TfcOpDef *def;
  const char *dialect;
  TfcParser *parser;
  TfcPrinter *printer;
  MlirOperation op;
  TfcAttrs shown; // The attributes that are printed already.
} TfcHloText;

TfcHloText tfcStartHloText(TfcRun *run, MlirStringRef name);
// The value of an attribute of the row.
bool tfcParseHloAttr(TfcHloText *text, const char *name);
void tfcPrintHloAttr(TfcHloText *text, const char *name);
// Gives it to a caller who prints it.
MlirAttribute tfcShowHloAttr(TfcHloText *text, const char *name);

// An item of syntax that only one op has.
typedef struct {
  const char *word;
  bool (*parse)(TfcHloText *text);
  void (*print)(TfcHloText *text);
  bool isTight; // No space comes before it.
} TfcHloItem;

extern const TfcHloItem tfcHloItems[]; // Ends in a zeroed row.
