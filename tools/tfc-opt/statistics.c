#include "statistics.h"

#include <inttypes.h>
#include <stdio.h>

static intptr_t statisticCount(const TfcPassDef *pass) {
  intptr_t count = 0;
  while (pass->statistics && pass->statistics[count].name) ++count;
  return count;
}

void tfcAddCounts(void *statistics, const TfcPassDef *pass, const int64_t *counts) {
  TfcStatistics *all = statistics;
  TfcMapEntry *entry = tfcMapAt(&all->arena, &all->totals, pass);
  if (!entry->value) entry->value = TFC_NEW(&all->arena, int64_t, statisticCount(pass));
  for (intptr_t i = 0; i < statisticCount(pass); ++i) ((int64_t *)entry->value)[i] += counts[i];
}

void tfcFinishStatistics(TfcStatistics *statistics) {
  const char *rule =
      "===-------------------------------------------------------------------------===";
  if (statistics->totals.entries.count)
    (void)fprintf(stderr, "%s\n%55s\n%s\n", rule, "... Pass statistics report ...", rule);
  TFC_FOR_EACH (entry, statistics->totals.entries) {
    const TfcPassDef *pass = entry.key;
    (void)fprintf(stderr, "%s\n", pass->name);
    for (intptr_t i = 0; i < statisticCount(pass); ++i)
      (void)fprintf(stderr, "  (S) %" PRId64 " %s - %s\n", ((int64_t *)entry.value)[i],
                    pass->statistics[i].name, pass->statistics[i].help);
  }
  tfcArenaFree(&statistics->arena);
}
