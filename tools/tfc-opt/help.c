#include "help.h"

#include "command_line.h"
#include "pass/pass.h"
#include "pass/pass_names.h"

#include <stdio.h>

static const char introduction[] =
    "tfc-opt rewrites TensorFlow models, and needs no TensorFlow to do it.\n"
    "It also takes the flags of tf-opt and mlir-opt.\n"
    "\n"
    "Usage: tfc-opt MODEL [JOB or PASS]... [-o OUTPUT]\n"
    "\n"
    "Examples:\n"
    "  tfc-opt my_model/ --tfc-describe                 what it holds, and which jobs apply\n"
    "  tfc-opt my_model/ --tfc-optimize-for-inference -o served/\n"
    "  tfc-opt my_model/ --tfc-tune-batching='tfrt-max-batch-size=32' -o tuned/\n"
    "  tfc-opt my_model/ --tfc-to-stablehlo -o model.mlir\n"
    "  tfc-opt model.tflite --tfc-quantize-weights -o small.tflite\n"
    "  tfc-opt in.mlir --tf-shape-inference --canonicalize\n"
    "  python -m tfpasses compare my_model/ served/     do both compute the same?\n"
    "\n"
    "Jobs:\n";

static const char rest[] =
    "\n"
    "Formats, in and out:\n"
    "  SavedModel (a folder; TF1 or TF2), GraphDef (.pb, .pbtxt), TensorFlow Lite (.tflite),\n"
    "  MLIR (.mlir, bytecode), portable artifact of StableHLO\n"
    "\n"
    "Options:\n"
    "  -o OUTPUT                     Where to write. Without it, MLIR text goes to stdout\n"
    "  --emit=KIND                   The format, if the name of the output does not tell\n"
    "  --overwrite                   Let the output replace an existing SavedModel\n"
    "  --tags=TAG,...                Work on one meta graph of a SavedModel\n"
    "  --tfc-describe[=json|dot]     Describe the model, or draw it for Graphviz\n"
    "  --signature=NAME              The signature to describe or draw\n"
    "\n"
    "More:\n"
    "  --help=JOB                    What a job or a pass does, and its options\n"
    "  --list-passes                 Every pass\n"
    "  --help-all                    Every flag\n"
    "  man tfc-opt\n";

static void printOverview(TfcArena *arena) {
  (void)fputs(introduction, stdout);
  TFC_FOR_EACH (job, tfcJobs(arena)) printf("  --%-28s%s\n", job->name, job->job.purpose);
  (void)fputs(rest, stdout);
}

static void printWrapped(TfcArena *arena, int indent, const char *text) {
  enum { kWidth = 80 };
  TFC_FOR_EACH (line, tfcTextParts(arena, tfcText(text), '\n')) {
    int column = 0;
    TFC_FOR_EACH (word, tfcTextParts(arena, line, ' ')) {
      if (column && column + (int)word.length >= kWidth) column = putchar('\n') == EOF;
      column += printf("%*s%.*s", column ? 1 : indent, "", TFC_FMT(word));
    }
    (void)putchar('\n');
  }
}

static void printOption(const TfcOptionDef *option) {
  printf("  %s", option->name);
  switch (option->kind) {
  case kTfcBoolOption: printf("=%s\n", option->initial ? "true" : "false"); break;
  case kTfcIntOption: printf("=%lld\n", (long long)option->initial); break;
  case kTfcFloatOption: printf("=%g\n", option->initialFloat); break;
  case kTfcStringOption:
    printf("=%s\n", *option->initialString ? option->initialString : "TEXT");
    break;
  case kTfcIntListOption: printf("=N,...\n"); break;
  case kTfcStringListOption: printf("=TEXT,...\n"); break;
  }
}

static void printPass(TfcArena *arena, const TfcPassDef *pass) {
  printf("--%s\n", pass->name);
  printWrapped(arena, 2, pass->summary);
  (void)putchar('\n');
  printWrapped(arena, 0, pass->description);
  if (pass->options)
    printf("\nOptions, with their defaults. Give them as --%s='name=value name=value':\n",
           pass->name);
  for (const TfcOptionDef *option = pass->options; option && option->name; ++option) {
    printOption(option);
    printWrapped(arena, 6, option->help);
  }
}

bool tfcAnswerHelp(int argc, char **argv, int *status) {
  static char llvmHelp[] = "--help";
  bool asks = false;
  MlirStringRef topic = {0}, passGiven = {0};
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; ++i) {
    TfcArgument argument = tfcSplitArgument(argv[i]);
    if (tfcTextIs(argument.flag, "help-all")) argv[i] = llvmHelp;
    if (tfcPassDefNamed(argument.flag)) passGiven = argument.flag;
    if (!tfcTextIsAny(argument.flag, TFC_NAMES("help", "h"))) continue;
    asks = true;
    topic = argument.value;
  }
  if (!asks) return false;
  if (!topic.length) topic = passGiven;
  while (tfcTextConsume(&topic, "-")) {
  }
  const TfcPassDef *pass = tfcPassDefNamed(topic);
  TfcArena arena = {0};
  if (pass) printPass(&arena, pass);
  else if (topic.length) tfcReportUnknownPass(topic, tfcPrintErrorPiece, &(bool){false});
  else printOverview(&arena);
  tfcArenaFree(&arena);
  *status = topic.length && !pass;
  return true;
}
