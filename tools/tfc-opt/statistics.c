#include "statistics.h"

#include "rewrite/pattern.h"
#include "rewrite/tables.h"

#include <inttypes.h>
#include <stdio.h>

void tfcAddCounts(void *statistics, const TfcPassDef *pass, const int64_t *counts) {
  TfcStatistics *all = statistics;
  intptr_t count = tfcPassCounterCount(pass);
  TfcMapEntry *entry = tfcMapAt(&all->arena, &all->totals, pass);
  if (!entry->value) entry->value = TFC_NEW(&all->arena, int64_t, count);
  for (intptr_t i = 0; i < count; ++i) ((int64_t *)entry->value)[i] += counts[i];
}

void tfcAddPatternCount(void *statistics, const TfcPattern *pattern, int64_t count) {
  TfcStatistics *all = statistics;
  tfcMapAt(&all->arena, &all->canonical, pattern)->number += count;
}

static void printPatternCount(const TfcPattern *pattern, int64_t count) {
  if (count)
    (void)fprintf(stderr, "  (S) %" PRId64 " %s - Pattern of %s\n", count, pattern->name,
                  tfcNameOf(pattern->op));
}

static void printPass(const TfcPassDef *pass, const int64_t *counts) {
  (void)fprintf(stderr, "%s\n", pass->name);
  for (const TfcStatisticDef *def = pass->statistics; def && def->name; ++def)
    (void)fprintf(stderr, "  (S) %" PRId64 " %s - %s\n", *counts++, def->name, def->help);
  for (intptr_t i = 0, count = tfcPatternCount(pass->patterns); i < count; ++i)
    printPatternCount(tfcPatternAt(pass->patterns, i), counts[i]);
}

// In the order of the tables, which does not depend on threads.
static void printCanonicalize(const TfcMap *counts) {
  (void)fputs("canonicalize\n", stderr);
  for (const TfcDialectDef *const *dialect = tfcDialects; *dialect; ++dialect)
    for (intptr_t i = 0, count = tfcPatternCount((*dialect)->patterns); i < count; ++i) {
      const TfcMapEntry *entry = tfcMapFind(counts, tfcPatternAt((*dialect)->patterns, i));
      if (entry) printPatternCount(entry->key, entry->number);
    }
}

void tfcFinishStatistics(TfcStatistics *statistics) {
  const char *rule =
      "===-------------------------------------------------------------------------===";
  if (statistics->totals.entries.count || statistics->canonical.entries.count)
    (void)fprintf(stderr, "%s\n%55s\n%s\n", rule, "... Pass statistics report ...", rule);
  TFC_FOR_EACH (entry, statistics->totals.entries) printPass(entry.key, entry.value);
  if (statistics->canonical.entries.count) printCanonicalize(&statistics->canonical);
  tfcArenaFree(&statistics->arena);
}
