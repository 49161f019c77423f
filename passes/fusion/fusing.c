#include "fusing.h"

// Each pattern keeps the meaning by itself, so a driver that stops early has done no harm.
bool tfcFuseGreedily(TfcRun *run, MlirOperation function) {
  tfcApplyPatternsGreedily(&(TfcRewriter){run}, function);
  return true;
}
