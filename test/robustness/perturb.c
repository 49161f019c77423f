// RUN: test-perturb --cases=1000 %root/test/*/*.mlir
//
// usage: test-perturb [--cases=N] [--seed=N] [--only=TEXT] [--as-is] [--plant-fault] FILE.mlir...
// A case is a module from the files that has been changed at random and still verifies. Every pass
// (or each whose name holds TEXT) runs on it, and has to give verified IR or a located error, and
// the same with threads. Cases run in a child process, so that a crash or a hang is reported like
// any other fault: with the pass and the module, after which the search goes on.
// --as-is leaves the modules unchanged. --plant-fault adds a wrong rewrite to every pass.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): for MAP_ANONYMOUS
#include "analysis/call_graph.h"
#include "bridge/registration.h"
#include "contradictions.h"
#include "pass/pass_names.h"
#include "perturbations.h"
#include "seeds.h"

#include <inttypes.h>
#include <mlir-c/Diagnostics.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

// A context keeps every type and attribute it has seen, so a child does not live long.
enum { kDrawsPerChild = 4000, kSecondsPerPass = 30 };

// Shared with the child. A draw is one attempt at a case; `step` is its pipeline, or -1 before.
typedef struct {
  int64_t draw, step, cases, runs, rewrites, errors, threadedRuns, contradictions;
} Progress;

typedef struct {
  TfcRun run;
  SeedFiles files;
  int64_t cases, seed;
  const char *only;
  bool asIs, plantsFault;
  Progress *progress;
  TfcMap managers; // By the identifier of their pipeline.
  bool hasLocatedError, showsErrors;
} Search;

static void print(MlirStringRef piece, void *stream) {
  (void)fwrite(piece.data, 1, piece.length, stream);
}

static void ignore(MlirStringRef piece, void *data) { (void)piece, (void)data; }

static MlirLogicalResult noteDiagnostic(MlirDiagnostic diagnostic, void *data) {
  Search *search = data;
  if (mlirDiagnosticGetSeverity(diagnostic) != MlirDiagnosticError)
    return mlirLogicalResultSuccess();
  search->hasLocatedError |= !mlirLocationEqual(mlirDiagnosticGetLocation(diagnostic),
                                                mlirLocationUnknownGet(search->run.context));
  if (search->showsErrors) {
    printf("// error: ");
    mlirDiagnosticPrint(diagnostic, print, stdout);
    printf("\n");
  }
  return mlirLogicalResultSuccess();
}

static _Noreturn void fail(const char *reason) {
  printf("// %s\n", reason);
  (void)fflush(stdout);
  _exit(1);
}

// The module depends on nothing but the files, the seed and the number of the draw.
static MlirOperation drawModule(Search *search, TfcRun *run, const SeedFile **file) {
  Perturber p = {run, ((uint64_t)search->seed << 40) + (uint64_t)search->progress->draw};
  *file = &PICK(&p, search->files);
  p.module = mlirOperationClone(PICK(&p, (*file)->modules));
  const SeedFile *other = &PICK(&p, search->files);
  p.donor = PICK(&p, other->modules);
  if (!search->asIs) perturb(&p);
  return p.module;
}

static void mix(uint64_t *hash, const void *pointer) {
  *hash = (*hash ^ (*hash >> 29) ^ (uintptr_t)pointer) * 0x9e3779b97f4a7c15;
}

static MlirWalkResult mixOp(MlirOperation op, void *hash) {
  mix(hash, op.ptr);
  mix(hash, mlirOperationGetBlock(op).ptr);
  mix(hash, tfcNumberKey((intptr_t)mlirOperationHashValue(op)));
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i)
    mix(hash, tfcOperand(op, i).ptr);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      for (intptr_t i = 0, count = tfcArgumentCount(block); i < count; ++i)
        mix(hash, tfcTypeOf(tfcArgument(block, i)).ptr);
  return MlirWalkResultAdvance;
}

// Most passes leave most cases alone. This tells so at less cost than verifying and printing.
static uint64_t fingerprint(MlirOperation module) {
  uint64_t hash = 0;
  mlirOperationWalk(module, mixOp, &hash, MlirWalkPreOrder);
  return hash;
}

// A context numbers the names of resources that it has seen before, so those are left out.
static MlirStringRef textOf(TfcArena *arena, MlirOperation module) {
  TfcTextBuffer printed = {arena}, kept = {arena};
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  mlirOpPrintingFlagsAssumeVerified(flags);
  mlirOpPrintingFlagsUseLocalScope(flags);
  mlirOperationPrintWithFlags(module, flags, tfcTextAppend, &printed);
  mlirOpPrintingFlagsDestroy(flags);
  for (MlirStringRef rest = tfcTextFinish(&printed); rest.length;) {
    MlirStringRef piece = tfcTextSplit(&rest, '<');
    tfcTextAppend(piece, &kept);
    if (tfcTextEndsWith(piece, "dense_resource")) tfcTextSplit(&rest, '>');
  }
  return tfcTextFinish(&kept);
}

// Null if the pipeline has a wrong option, as tests of errors do.
static MlirPassManager managerOf(Search *search, MlirStringRef pipeline) {
  TfcRun *run = &search->run;
  const void *key = mlirIdentifierGet(run->context, pipeline).ptr;
  if (tfcMapHas(&search->managers, key))
    return (MlirPassManager){tfcMapGet(&search->managers, key)};
  MlirStringRef options = pipeline;
  const TfcPassDef *def = tfcPassDefNamed(tfcTextSplit(&options, '{'));
  if (def && !strcmp(def->anchor, "func.func"))
    pipeline = tfcFormat(run->arena, "func.func(%s)", pipeline.data);
  MlirPassManager manager =
      mlirPassManagerCreateOnOperation(run->context, tfcText("builtin.module"));
  // The verifier's errors must not pass for those of the pass.
  mlirPassManagerEnableVerifier(manager, false);
  if (!tfcCheckPipeline(pipeline, ignore, NULL) ||
      mlirLogicalResultIsFailure(mlirOpPassManagerAddPipeline(
          mlirPassManagerGetAsOpPassManager(manager), pipeline, ignore, NULL))) {
    mlirPassManagerDestroy(manager);
    manager.ptr = NULL;
  }
  tfcMapSet(run->arena, &search->managers, key, manager.ptr);
  return manager;
}

// Wrong on purpose, as a fold might be: a valid Reshape gets one more size.
static void plantFault(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_Reshape)) {
    TfcInts shape;
    if (!mlirOperationVerify(op) || !tfcConstantInts(run, tfcOperand(op, 1), &shape)) continue;
    TFC_PUSH(run->arena, shape, 2);
    TfcBuilder builder = tfcBefore(run, op);
    tfcSetOperand(run, op, 1, tfcBuildConst(&builder, tfcMakeIntVector(run, tfcI32(run), shape)));
  }
}

static bool runPass(Search *search, TfcRun *run, MlirPassManager manager, MlirOperation module) {
  if (mlirLogicalResultIsFailure(mlirPassManagerRunOnOp(manager, module))) return false;
  if (search->plantsFault) plantFault(run, module);
  return true;
}

// `serial` is what the pass gave without threads, or null after an error.
static void checkWithThreads(Search *search, MlirPassManager manager, MlirOperation original,
                             MlirStringRef serial, TfcRun *run) {
  MlirOperation copy = mlirOperationClone(original);
  mlirContextEnableMultithreading(search->run.context, true);
  bool succeeded = runPass(search, run, manager, copy);
  mlirContextEnableMultithreading(search->run.context, false);
  ++search->progress->threadedRuns;
  MlirStringRef threaded = succeeded ? textOf(run->arena, copy) : (MlirStringRef){0};
  if (!tfcTextEqual(serial, threaded)) {
    (void)fprintf(stderr, "%.*s\nbut with threads\n%.*s\n", TFC_FMT(serial), TFC_FMT(threaded));
    fail("the outcome is another with threads");
  }
  mlirOperationDestroy(copy);
}

static bool inlinesCalls(const char *pipeline) {
  return !strcmp(pipeline, "inline") || strstr(pipeline, "enable-inliner");
}

// Returns whether the pass left `copy` as it was.
// The drivers trust the quick verifier, so it must accept nothing that MLIR's refuses.
static bool verifies(MlirOperation module) {
  bool isValid = mlirOperationVerify(module);
  if (!isValid && tfcBridgeIsPlainlyValid(module, true))
    fail("the quick verifier accepts invalid IR");
  return isValid;
}

static bool checkPass(Search *search, TfcRun *run, MlirStringRef pipeline, MlirOperation original,
                      MlirOperation copy, uint64_t before) {
  MlirPassManager manager = managerOf(search, pipeline);
  if (!manager.ptr) return true;
  alarm(kSecondsPerPass);
  search->hasLocatedError = false;
  bool succeeded = runPass(search, run, manager, copy);
  ++search->progress->runs;
  if (!succeeded && !search->hasLocatedError) fail("the failure has no located error");
  if (succeeded && fingerprint(copy) == before) return true;
  ++*(succeeded ? &search->progress->rewrites : &search->progress->errors);
  if (succeeded && !verifies(copy)) {
    bool contradicts = hideContradictions(run, original, copy);
    search->showsErrors = true;
    if (!mlirOperationVerify(copy) || !contradicts) fail("the output does not verify");
    search->showsErrors = false;
    ++search->progress->contradictions;
    return false;
  }
  // MLIR gives threads only whole functions.
  if (tfcCollect(run, original, func_func).count > 1)
    checkWithThreads(search, manager, original,
                     succeeded ? textOf(run->arena, copy) : (MlirStringRef){0}, run);
  return false;
}

static bool isRecursive(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root))
    TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes)
      if (node->isRecursive) return true;
  return false;
}

static void checkCase(Search *search, TfcRun *run, MlirOperation module, TfcTexts pipelines) {
  MlirOperation copy = mlirOperationClone(module);
  uint64_t before = fingerprint(copy);
  for (int64_t *step = &search->progress->step; ++*step < pipelines.count;) {
    MlirStringRef pipeline = pipelines.data[*step];
    // tf-print would bury the faults under copies of every module.
    if (!strstr(pipeline.data, search->only) || tfcTextIs(pipeline, "tf-print")) continue;
    // MLIR's inliner unrolls a few mutually recursive functions into millions of calls.
    if (inlinesCalls(pipeline.data) && isRecursive(run, module)) continue;
    if (checkPass(search, run, pipeline, module, copy, before)) continue;
    mlirOperationDestroy(copy);
    copy = mlirOperationClone(module);
    before = fingerprint(copy);
  }
  mlirOperationDestroy(copy);
}

static void runChild(Search *search) {
  Progress *progress = search->progress;
  // With a pool of its own, a context turns threads on and off at no cost.
  MlirLlvmThreadPool pool = mlirLlvmThreadPoolCreate();
  mlirContextSetThreadPool(search->run.context, pool);
  mlirContextEnableMultithreading(search->run.context, false);
  for (int i = 0; i < kDrawsPerChild && progress->cases < search->cases; ++i) {
    alarm(kSecondsPerPass);
    TfcArena arena = {0};
    TfcRun run = {&arena, search->run.context};
    const SeedFile *file;
    MlirOperation module = drawModule(search, &run, &file);
    if (verifies(module)) {
      checkCase(search, &run, module, file->pipelines);
      ++progress->cases;
    }
    mlirOperationDestroy(module);
    tfcArenaFree(&arena);
    progress->step = -1;
    ++progress->draw;
  }
  alarm(0);
  mlirLlvmThreadPoolDestroy(pool);
}

// Prints a part of a file for tfc-opt -split-input-file, and moves the search past the fault.
static void reportFault(Search *search, int status) {
  Progress *progress = search->progress;
  if (WIFSIGNALED(status))
    printf("// %s\n", WTERMSIG(status) == SIGALRM ? "it hangs" : strsignal(WTERMSIG(status)));
  const SeedFile *file;
  MlirOperation module = drawModule(search, &search->run, &file);
  bool isInPass = progress->step >= 0 && progress->step < file->pipelines.count;
  printf("// FAULT in %s: seed %" PRId64 ", draw %" PRId64 ", from %s\n",
         isInPass ? file->pipelines.data[progress->step].data : "the verifier, or a leak",
         search->seed, progress->draw, file->path);
  MlirOpPrintingFlags flags = mlirOpPrintingFlagsCreate();
  if (!isInPass) mlirOpPrintingFlagsPrintGenericOpForm(flags);
  mlirOperationPrintWithFlags(module, flags, print, stdout);
  printf("\n// -----\n");
  mlirOpPrintingFlagsDestroy(flags);
  mlirOperationDestroy(module);
  if (isInPass) return;
  progress->step = -1;
  ++progress->draw;
}

static int64_t countFaults(Search *search) {
  int64_t faults = 0;
  while (search->progress->cases < search->cases) {
    (void)fflush(stdout);
    pid_t child = fork();
    if (!child) {
      runChild(search);
      exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) fail("cannot run a child process");
    if (!status) continue;
    ++faults;
    reportFault(search, status);
  }
  return faults;
}

static void readArgument(Search *search, const char *argument) {
  MlirStringRef value = tfcText(argument);
  int64_t *number = tfcTextConsume(&value, "--cases=")  ? &search->cases
                    : tfcTextConsume(&value, "--seed=") ? &search->seed
                                                        : NULL;
  if (number) {
    if (!tfcTextToCount(value, number)) fail("--cases and --seed take a number");
  } else if (tfcTextConsume(&value, "--only=")) {
    search->only = value.data;
  } else if (tfcTextIs(value, "--as-is")) {
    search->asIs = true;
  } else if (tfcTextIs(value, "--plant-fault")) {
    search->plantsFault = true;
  } else {
    SeedFile file = readSeeds(&search->run, argument);
    if (file.modules.count) TFC_PUSH(search->run.arena, search->files, file);
  }
}

int main(int argc, char **argv) {
  // These live until the process ends, also in the children.
  static TfcArena arena;
  static Search search = {{&arena}, .cases = 1000, .only = ""};
  tfcRegisterPasses();
  MlirDialectRegistry registry = mlirDialectRegistryCreate();
  tfcRegisterDialects(registry);
  MlirContext context = search.run.context = mlirContextCreateWithRegistry(registry, false);
  mlirDialectRegistryDestroy(registry);
  mlirContextLoadAllAvailableDialects(context);
  mlirContextSetAllowUnregisteredDialects(context, true);
  mlirContextAttachDiagnosticHandler(context, noteDiagnostic, &search, NULL);
  for (int i = 1; i < argc; ++i) readArgument(&search, argv[i]);
  if (!search.files.count) fail("no file holds a small valid module");

  Progress *progress = search.progress =
      mmap(NULL, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (progress == MAP_FAILED) fail("cannot share memory");
  progress->step = -1;
  int64_t faults = countFaults(&search);
  printf("// %" PRId64 " cases of %" PRId64 " draws; %" PRId64 " runs of a pass: %" PRId64
         " rewrites, %" PRId64 " errors, %" PRId64 " repeated with threads, %" PRId64
         " contradictions exposed; %" PRId64 " faults\n",
         progress->cases, progress->draw, progress->runs, progress->rewrites, progress->errors,
         progress->threadedRuns, progress->contradictions, faults);
  return faults > 0;
}
