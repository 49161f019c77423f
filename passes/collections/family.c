#include "pass/pass.h"

const TfcPassFamily tfcCollectionPasses = {"Stacks, tensor arrays and tensor lists",
                                           TFC_PASSES(NULL)};
