// The public API for models, as a host uses it.
// RUN: rm -rf %t && mkdir %t && cd %t && cp -r %S/Inputs/session . && test-models
// RUN: %python %S/Inputs/same_model.py session same
// RUN: tfc-opt session -tfc-lower-einsum -o by_driver && diff -r by_driver lowered
// RUN: test "$(ls -A | xargs)" = "adopted by_driver graph.mlirbc graph.pb lowered same session"
#include "tfpasses/tfpasses.h"

#include "../support/expect.h"
#include "support/text.h"

#include <mlir-c/Diagnostics.h>
#include <signal.h>
#include <sys/resource.h>

static TfcArena arena;
static MlirContext context;
static TfcTextBuffer said = {&arena};

static MlirLogicalResult collect(MlirDiagnostic diagnostic, void *unused) {
  (void)unused;
  mlirDiagnosticPrint(diagnostic, tfcTextAppend, &said);
  return mlirLogicalResultSuccess();
}

static bool contains(MlirStringRef text, const char *part) {
  return text.length && memmem(text.data, text.length, part, strlen(part));
}

// Whether a diagnostic since the last call had these words.
static bool heard(const char *words) {
  MlirStringRef text = tfcTextFinish(&said);
  said = (TfcTextBuffer){&arena};
  return contains(text, words);
}

static bool ok(MlirLogicalResult result) { return mlirLogicalResultIsSuccess(result); }

static bool writes(TfcModel model, TfcFormat format, const char *path) {
  return ok(tfcModelWrite(model, format, tfcText(path)));
}

static MlirStringRef printed(MlirModule module) {
  TfcTextBuffer text = {&arena};
  mlirOperationPrint(mlirModuleGetOperation(module), tfcTextAppend, &text);
  return tfcTextFinish(&text);
}

static MlirStringRef exported(MlirModule module, TfcFormat format) {
  TfcTextBuffer bytes = {&arena};
  bool succeeded = ok(tfcModuleWriteGraphDef(module, format, tfcTextAppend, &bytes));
  MlirStringRef all = tfcTextFinish(&bytes);
  EXPECT(succeeded == (all.length > 0));
  return all;
}

static void testRewriting(void) {
  TfcModel model = tfcModelRead(context, tfcText("session"), NULL);
  EXPECT(tfcModelGetNumGraphs(model) == 2);
  EXPECT(!tfcModelGetGraph(model, 2).ptr && !tfcModelGetGraph(model, -1).ptr);
  EXPECT(writes(model, kTfcFormatSavedModel, "same"));
  EXPECT(writes(model, kTfcFormatSavedModel, "lowered"));
  for (intptr_t i = 0; i < 2; ++i)
    EXPECT(ok(
        tfcModuleRunPipeline(tfcModelGetGraph(model, i), tfcText("tfc-lower-einsum"), NULL, NULL)));
  MlirStringRef before = printed(tfcModelGetGraph(model, 1));
  EXPECT(!writes(model, kTfcFormatSavedModel, "lowered") && heard("is there already"));
  EXPECT(ok(tfcModelOverwrite(model, tfcText("lowered"))));
  EXPECT(!ok(tfcModelOverwrite(model, tfcText("session"))) && heard("the output is the input"));
  EXPECT(writes(model, kTfcFormatGraphDef, "graph.pb") && heard("meta graph 'serve,cpu'"));
  EXPECT(writes(model, kTfcFormatBytecode, "graph.mlirbc"));
  EXPECT(tfcTextEqual(before, printed(tfcModelGetGraph(model, 1))));
  tfcModelDestroy(model);
}

static void testOptions(void) {
  TfcReadOptions options = {sizeof options, .tags = tfcText("train"), .keep = tfcText("absent")};
  EXPECT(!tfcModelRead(context, tfcText("session"), &options).ptr && heard("cannot keep 'absent'"));
  // A host that was built when there were fewer fields.
  options.size = offsetof(TfcReadOptions, keep);
  TfcModel model = tfcModelRead(context, tfcText("session"), &options);
  EXPECT(tfcModelGetNumGraphs(model) == 1);
  EXPECT(tfcModelReadVariable(model, 0, tfcText("steps")).ptr);
  EXPECT(!tfcModelReadVariable(model, 0, tfcText("x")).ptr && heard("restores no variable 'x'"));
  EXPECT(!tfcModelReadVariable(model, 1, tfcText("steps")).ptr && heard("graph 1 restores no"));
  tfcModelDestroy(model);
}

static void testAdopting(void) {
  MlirModule module = mlirModuleCreateParseFromFile(context, tfcText("graph.mlirbc"));
  EXPECT(!tfcModelCreateFromModule(module, tfcText("graph.pb"), NULL).ptr &&
         heard("a base model has to be a SavedModel"));
  TfcModel model = tfcModelCreateFromModule(module, tfcText("session"), NULL);
  EXPECT(writes(model, kTfcFormatSavedModel, "adopted"));
  EXPECT(tfcModelReadVariable(model, 0, tfcText("w/part_1")).ptr);
  tfcModelDestroy(model);
  EXPECT(contains(printed(module), "tfc.model"));
  mlirModuleDestroy(module);
}

static void testGraphsInMemory(void) {
  TfcModel text = tfcModelParseGraphDef(context, tfcText("node { name: 'a' op: 'NoOp' }"), NULL);
  MlirModule module = tfcModelGetGraph(text, 0);
  TfcModel binary = tfcModelParseGraphDef(context, exported(module, kTfcFormatGraphDef), NULL);
  MlirStringRef again = exported(tfcModelGetGraph(binary, 0), kTfcFormatGraphDefText);
  EXPECT(tfcTextStartsWith(again, "node {\n  name: \"a\"\n  op: \"NoOp\"\n"));
  EXPECT(!exported(module, kTfcFormatSavedModel).length && heard("no format of a GraphDef"));
  EXPECT(!writes(text, kTfcFormatSavedModel, "bare") && heard("a bare graph has no signatures"));
  EXPECT(!tfcModelReadVariable(text, 0, tfcText("a")).ptr && heard("restores no variable"));
  tfcModelDestroy(text);
  tfcModelDestroy(binary);
  EXPECT(!tfcModelParseGraphDef(context, tfcText("node { nme"), NULL).ptr && heard("no field"));
  EXPECT(!tfcModelParseGraphDef(context, (MlirStringRef){0}, NULL).ptr && heard("is empty"));
}

static void testNullModel(void) {
  TfcModel model = tfcModelRead(context, tfcText("absent"), NULL);
  EXPECT(!model.ptr && heard("cannot read: No such file"));
  EXPECT(!tfcModelGetNumGraphs(model) && !tfcModelGetGraph(model, 0).ptr);
  EXPECT(!tfcModelReadVariable(model, 0, tfcText("a")).ptr);
  EXPECT(!writes(model, kTfcFormatGraphDef, "null.pb"));
  tfcModelDestroy(model);
}

static volatile sig_atomic_t signalsSeen;

static void countSignal(int unused) {
  (void)unused;
  ++signalsSeen;
}

// A limit on the size of files raises its signal in the middle of writing, every time.
static void testSignalWhileWriting(void) {
  TfcModel model = tfcModelRead(context, tfcText("session"), NULL);
  struct rlimit old;
  getrlimit(RLIMIT_FSIZE, &old);
  (void)signal(SIGXFSZ, countSignal);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, old.rlim_max});
  bool succeeded = ok(tfcModelOverwrite(model, tfcText("lowered")));
  setrlimit(RLIMIT_FSIZE, &old);
  EXPECT(!succeeded && signalsSeen == 1 && heard("cannot write: "));
  tfcModelDestroy(model);
}

int main(void) {
  // Reading a model brings the dialects.
  context = mlirContextCreateWithThreading(false);
  mlirContextAttachDiagnosticHandler(context, collect, NULL, NULL);
  testRewriting();
  testOptions();
  testAdopting();
  testGraphsInMemory();
  testNullModel();
  testSignalWhileWriting();
  mlirContextDestroy(context);
  tfcArenaFree(&arena);
  return expectFailures > 0;
}
