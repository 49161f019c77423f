// Runs bf16 arithmetic in f32. slots.c finds the values that must agree on a type, widths.c chooses
// the type, and widen.c rewrites.
#include "pass/pass.h"

#include "pass/simplify.h"
#include "widen.h"

enum { kOpsCount, kConstantsCount, kSignaturesCount, kCastsAddedCount, kCastsRemovedCount };

typedef struct {
  bool dropRoundTrips;
} Options;

static bool castBf16OpsToF32(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  bool simplified = tfcSimplify(run, module);
  TfcWidened done = tfcWidenBf16(run, module, options->dropRoundTrips);
  run->counts[kOpsCount] += done.ops;
  run->counts[kConstantsCount] += done.constants;
  run->counts[kSignaturesCount] += done.signatures;
  run->counts[kCastsAddedCount] += done.castsAdded;
  run->counts[kCastsRemovedCount] += done.castsRemoved;
  run->unchanged = !simplified && !done.changed;
  return true;
}

const TfcPassDef tfcCastBf16OpsToF32Pass = {
    .name = "quant-cast-bf16-ops-to-f32",
    .anchor = "builtin.module",
    .summary = "Run bf16 arithmetic in f32",
    .description =
        "Retypes bf16 arithmetic and its constants to f32, and removes the casts that this makes "
        "redundant. Values stay f32 through private functions, control flow in every form, "
        "executor graphs and device regions. A graph with one op an island stays so.\n\n"
        "These keep bf16, with a cast beside them: the signatures of public functions and of "
        "those that are not simply called; ops on resources, references, variants or strings, "
        "such as variables, tensor lists and checkpoints; feeds, sends and collectives; random "
        "numbers, which depend on their type; `tf.Bitcast`; constants whose bytes are elided; and "
        "ops that TensorFlow's registry does not list. So does a value that is only copied, "
        "reshaped or sliced "
        "between two of them.\n\n"
        "Unused ops without effects go, and so do idle ones such as `x * 1`. Nothing else is "
        "folded: run `canonicalize` for that.",
    .differences = TFC_NAMES(
        "Calls, control flow, graphs, clusters and type attributes follow the new types, so the "
        "result verifies. Private functions may change their signatures.",
        "Ops that store or reinterpret bits, and unknown ops, keep bf16.",
        "A cast to bf16 that reaches a cast back with no op between, other than identities, calls "
        "and control flow, is deliberate rounding and stays, unless `drop-round-trips` is set. "
        "Round trips through other types always stay.",
        "Constants of any size are converted, `dense_resource` blobs too, and keep their "
        "placement."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, dropRoundTrips, "drop-round-trips", false,
                                      "Also remove casts from f32 to bf16 and straight back")),
    .statistics =
        TFC_STATISTICS([kOpsCount] = {"ops", "Ops converted from bf16 to f32"},
                       [kConstantsCount] = {"constants", "Constants converted"},
                       [kSignaturesCount] = {"signatures", "Private function signatures changed"},
                       [kCastsAddedCount] = {"casts-added", "Casts added beside what keeps bf16"},
                       [kCastsRemovedCount] = {"casts-removed", "Casts made redundant"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = castBf16OpsToF32,
};
