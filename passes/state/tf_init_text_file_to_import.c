// Puts the vocabulary that a lookup table reads from a text file into the program.
#include "format/files.h"
#include "pass/pass.h"
#include "rewrite/pattern.h"

#include <errno.h>

enum { kTablesCount };
enum { kWholeLine = -2, kLineNumber = -1 };

typedef struct {
  MlirStringRef savedModelDir;
} Options;

// Null data unless the op maps whole lines of a known file to their numbers.
static MlirStringRef vocabularyName(MlirOperation op) {
  MlirAttribute name = tfcConstantValue(tfcOperand(op, 1));
  if (tfcIntAttr(op, attr_key_index) != kWholeLine ||
      tfcIntAttr(op, attr_value_index) != kLineNumber || !name.ptr ||
      !mlirAttributeIsADenseElements(name) ||
      !tfcHasElements(mlirAttributeGetType(name), kTfcString) ||
      tfcElementCount(mlirAttributeGetType(name)) != 1)
    return (MlirStringRef){0};
  MlirStringRef text = mlirDenseElementsAttrGetStringValue(name, 0);
  return text.data ? text : tfcText("");
}

static bool readVocabulary(TfcRun *run, MlirOperation op, MlirStringRef name, MlirStringRef *text) {
  MlirStringRef folder = ((const Options *)run->options)->savedModelDir,
                path = tfcTextCopy(run->arena, name);
  if (folder.length)
    path = tfcJoinPath(run->arena, tfcJoinPath(run->arena, folder, "assets"),
                       tfcTextCopy(run->arena, tfcBaseName(name)).data);
  const char *fault = "not a regular file";
  if (tfcTextContains(name, 0) || !tfcPathExists(path)) {
    fault = strerror(ENOENT);
  } else if (tfcIsRegularFile(path) && !tfcTextIs(path, "-")) {
    int error = tfcReadFile(run->arena, path, text, NULL);
    if (!error) return true;
    fault = strerror(error);
  }
  return tfcOpError(op, "failed to open vocabulary file (%.*s): cannot open input file '%.*s': %s",
                    TFC_FMT(path), TFC_FMT(path), fault);
}

// As the kernel reads them, which drops every carriage return.
static bool splitLines(TfcRun *run, MlirOperation op, MlirStringRef text, TfcTexts *lines) {
  int64_t wanted = tfcIntAttr(op, attr_vocab_size);
  while (text.length && (wanted < 0 || lines->count < wanted)) {
    TfcTextBuffer buffer = {run->arena};
    TFC_FOR_EACH (part, tfcTextParts(run->arena, tfcTextSplit(&text, '\n'), '\r'))
      tfcTextAppend(part, &buffer);
    TFC_PUSH(run->arena, *lines, tfcTextFinish(&buffer));
    if (!TFC_LAST(*lines).length)
      return tfcOpError(op, "line %td of the vocabulary file is empty", lines->count);
  }
  return lines->count >= wanted ||
         tfcOpError(op, "vocab_size is %lld, but the vocabulary file has %td lines",
                    (long long)wanted, lines->count);
}

static MlirValue constant(TfcBuilder *builder, MlirAttribute value) {
  return TFC_BUILD_VALUE(builder, mlirAttributeGetType(value), arith_constant,
                         .attrs = TFC_ATTRS({attr_value, value}));
}

static bool importLines(TfcRun *run, MlirOperation op, MlirStringRef text) {
  TfcTexts lines = {0};
  if (!splitLines(run, op, text, &lines)) return false;
  TfcInts numbers = tfcIntsRange(run->arena, 0, lines.count);
  for (intptr_t i = 0; i < numbers.count; ++i)
    numbers.data[i] = (int64_t)((uint64_t)tfcIntAttr(op, attr_offset) + (uint64_t)i);
  TfcBuilder builder = tfcBefore(run, op), placed = tfcInPlaceOf(run, op);
  MlirType type = tfcTensorType(tfcTypeOfKind(run, kTfcString), TFC_INTS(lines.count));
  MlirValue keys =
      constant(&builder, mlirDenseElementsAttrStringGet(type, lines.count, lines.data));
  MlirValue values = constant(&builder, tfcMakeIntVector(run, tfcI64(run), numbers));
  TFC_BUILD(&placed, tf_LookupTableImportV2, TFC_VALUES(tfcOperand(op, 0), keys, values));
  tfcErase(run, op);
  ++run->counts[kTablesCount];
  return true;
}

// A file named `sample`, if that is not null, is taken to hold three words.
static bool importVocabularies(TfcRun *run, MlirOperation root, const char *sample) {
  bool succeeded = true;
  TFC_FOR_EACH (op, tfcCollect(run, root, tf_InitializeTableFromTextFileV2)) {
    MlirStringRef name = vocabularyName(op), text = tfcText("apple\nbanana\ngrape");
    if (!name.data || (sample && !tfcTextIs(name, sample))) continue;
    succeeded &= (sample || readVocabulary(run, op, name, &text)) && importLines(run, op, text);
  }
  if (succeeded) tfcFoldGreedily(run, root);
  return succeeded;
}

static bool importFiles(TfcRun *run, MlirOperation function) {
  return importVocabularies(run, function, NULL);
}

static bool importPlaceholder(TfcRun *run, MlirOperation module) {
  return importVocabularies(run, module, "%FILE_PLACEHOLDER");
}

static bool importTokens(TfcRun *run, MlirOperation module) {
  return importVocabularies(run, module, "tokens.txt");
}

#define SHARED_FIELDS                                                                              \
  .statistics = TFC_STATISTICS([kTablesCount] = {"tables", "Vocabularies imported"}),              \
  .dialects = TFC_NAMES(dialect_tf)

const TfcPassDef tfcInitTextFileToImportPass = {
    .name = "tf-init-text-file-to-import",
    .anchor = "func.func",
    .summary = "Turn a table's vocabulary file into constants. Reads files that the input names",
    .description =
        "A `tf.InitializeTableFromTextFileV2` that maps the whole lines of a constant file name "
        "to their numbers becomes a `tf.LookupTableImportV2`. Only regular files are read.",
    .differences = TFC_NAMES(
        "As in the kernel, `offset` is added to the numbers and carriage returns are dropped.",
        "An empty line, or fewer lines than `vocab_size`, is an error, and an error fails the "
        "pass."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, savedModelDir, "tf-saved-model-dir", "",
                                      "Look for each file in the assets of this SavedModel")),
    SHARED_FIELDS,
    .run = importFiles,
};

const TfcPassDef tfcInitTextFileTestPass = {
    .name = "tf-init-text-file-to-import-test",
    .anchor = "builtin.module",
    .summary = "For tests: import a made-up vocabulary for the file %FILE_PLACEHOLDER",
    .description =
        "`tf-init-text-file-to-import`, as if that file held `apple`, `banana` and `grape`.",
    SHARED_FIELDS,
    .run = importPlaceholder,
};

const TfcPassDef tfcInitTextFileSavedModelTestPass = {
    .name = "tf-init-text-file-to-import-saved-model-test",
    .anchor = "builtin.module",
    .summary = "For tests: import a made-up vocabulary for the file tokens.txt",
    .description =
        "`tf-init-text-file-to-import`, as if that file held `apple`, `banana` and `grape`.",
    SHARED_FIELDS,
    .run = importTokens,
};
