// Finds the sharding that a compiled function asks for an argument or a result.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcRun *run;
  MlirOperation call;
  TfcMap silentForward, silentBackward; // Values from which a search has found nothing.
  bool hasFailed;                       // An error has been reported.
} TfcShardingSearch;

// Null if it asks for none.
MlirAttribute tfcSearchUses(TfcShardingSearch *search, MlirValue argument);
MlirAttribute tfcSearchProducers(TfcShardingSearch *search, MlirValue returned);
