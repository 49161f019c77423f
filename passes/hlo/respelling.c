// From stablehlo to mhlo, and back.
#include "dialect/hlo/hlo.h"
#include "pass/pass.h"

static bool toMhlo(TfcRun *run, MlirOperation module) {
  return tfcRespellHlo(run, dialect_mhlo, module);
}
static bool toStableHlo(TfcRun *run, MlirOperation module) {
  return tfcRespellHlo(run, dialect_stablehlo, module);
}

const TfcPassDef tfcStableHloToMhloPass = {
    .name = "stablehlo-legalize-to-hlo",
    .anchor = "builtin.module",
    .summary = "Spell the ops of stablehlo in mhlo",
    .description = "The custom calls `@mhlo.erf` and `@mhlo.topk` become those ops. An op that has "
                   "no row, such as a collective, is an error. Bounds keep their spelling.",
    .dialects = TFC_NAMES(dialect_stablehlo, dialect_mhlo),
    .run = toMhlo,
};

const TfcPassDef tfcMhloToStableHloPass = {
    .name = "hlo-legalize-to-stablehlo",
    .anchor = "builtin.module",
    .summary = "Spell the ops of mhlo in stablehlo",
    .description = "`mhlo.erf` and `mhlo.topk` become custom calls. An op that has no row, such as "
                   "a collective, or an unranked tensor, is an error. Bounds keep their spelling.",
    .dialects = TFC_NAMES(dialect_stablehlo, dialect_mhlo),
    .run = toStableHlo,
};
