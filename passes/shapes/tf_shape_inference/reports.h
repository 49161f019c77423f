// What the pass says about the types that it ends with. None of it fails the pass.
#pragma once
#include "network.h"

void tfcReportOnNetwork(const TfcNetwork *network);
