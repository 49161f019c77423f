#include "bridge/driver.h"
#include "bridge/nesting.hpp"
#include "bridge/registration.h"
#include "support/bounds.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/ParseUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

namespace {

// MLIR's own statistics are compiled out of a release build.
struct Counting : PassInstrumentation {
  const TfcDriverHooks &hooks;
  explicit Counting(const TfcDriverHooks &hooks) : hooks(hooks) {}
  void runAfterPass(Pass *pass, Operation *op) final {
    tfcBridgeTakePatternCounts(wrap(op->getContext()), hooks.addPatternCount, hooks.data);
    const int64_t *counts;
    if (const TfcPassDef *def = tfcBridgePassCounts(wrap(pass), &counts))
      hooks.addCounts(hooks.data, def, counts);
  }
};

struct Watching : PassInstrumentation {
  const TfcPassWatcher &watcher;
  explicit Watching(const TfcPassWatcher &watcher) : watcher(watcher) {}
  static const TfcPassDef *defOf(Pass *pass) { return tfcPassDefNamed(wrap(pass->getArgument())); }
  void runBeforePass(Pass *pass, Operation *op) final {
    if (const TfcPassDef *def = defOf(pass)) watcher.start(def, wrap(op));
  }
  void runAfterPass(Pass *pass, Operation *op) final {
    if (const TfcPassDef *def = defOf(pass)) watcher.end(def, wrap(op), true);
  }
  void runAfterPassFailed(Pass *pass, Operation *op) final {
    if (const TfcPassDef *def = defOf(pass)) watcher.end(def, wrap(op), false);
  }
};

LogicalResult fail(const Twine &action, StringRef path, std::error_code error) {
  llvm::errs() << "tfc-opt: error: cannot " << action << " '" << path << "': " << error.message()
               << '\n';
  return failure();
}

// Null if the text is refused.
Buffer bufferOf(MlirStringRef name, MlirStringRef bytes, const TfcDriverHooks &hooks,
                bool &mayHoldEmptySymbol) {
  StringRef text = unwrap(bytes);
  Buffer whole = llvm::MemoryBuffer::getMemBuffer(text, unwrap(name));
  if (isBytecode(*whole)) return whole;
  bool marked = text.consume_front("\xEF\xBB\xBF");
  if (!hooks.checkText(name, wrap(text), &mayHoldEmptySymbol)) return nullptr;
  if (!marked && !text.contains('\r')) return whole;
  return llvm::MemoryBuffer::getMemBufferCopy(llvm::join(llvm::split(text, "\r\n"), "\n"),
                                              unwrap(name));
}

template <typename T> cl::opt<T> &option(StringRef name) {
  return *static_cast<cl::opt<T> *>(cl::getRegisteredOptions().lookup(name));
}

// The names of a model's nodes are in its locations.
bool needsLocations(Operation *module) { return module->hasAttr("tfc.model"); }

// MlirOptMain takes its printing flags from the command line, and lets only a pass come between.
struct KeepLocations : PassWrapper<KeepLocations, OperationPass<>> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(KeepLocations)
  void runOnOperation() final {
    cl::opt<bool> &flag = option<bool>("mlir-print-debuginfo");
    if (!flag.getNumOccurrences()) flag = needsLocations(getOperation());
    markAllAnalysesPreserved();
  }
};

LogicalResult writeStream(llvm::raw_fd_ostream &stream, StringRef path,
                          function_ref<LogicalResult(raw_ostream &)> write) {
  LogicalResult result = write(stream);
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? fail("write", path, error) : result;
}

// A regular file is replaced only once the whole run has succeeded.
LogicalResult writeOutput(StringRef path, bool isBinary,
                          function_ref<LogicalResult(raw_ostream &)> write) {
  fs::file_status status;
  bool exists = path != "-" && !fs::status(path, status);
  std::error_code error = exists ? fs::access(path, fs::AccessMode::Write) : std::error_code();
  if (error) return fail("write", path, error);
  if (path == "-" || (exists && !fs::is_regular_file(status))) {
    llvm::raw_fd_ostream stream(path, error);
    if (!error && isBinary && stream.is_displayed()) {
      llvm::errs()
          << "tfc-opt: error: binary output does not go to a terminal: name a file with -o\n";
      return failure();
    }
    return error ? fail("write", path, error) : writeStream(stream, path, write);
  }
  SmallString<256> target;
  if (!exists || fs::real_path(path, target)) target = path;
  llvm::Expected<fs::TempFile> draft = fs::TempFile::create(target + ".%%%%%%");
  if (!draft) return fail("write", path, llvm::errorToErrorCode(draft.takeError()));
  if (exists) error = fs::setPermissions(draft->FD, status.permissions());
  llvm::raw_fd_ostream stream(draft->FD, false);
  LogicalResult result = error ? fail("write", path, error) : writeStream(stream, path, write);
  error = llvm::errorToErrorCode(succeeded(result) ? draft->keep(target) : draft->discard());
  return error ? fail("write", path, error) : result;
}

// Whether the command line only asks to parse, run passes and print. Pass flags have no name.
bool isPlainRun() {
  return llvm::all_of(cl::getRegisteredOptions(), [](const auto &entry) {
    StringRef name = entry.second->ArgStr;
    return !entry.second->getNumOccurrences() || name.starts_with("mlir-timing") ||
           llvm::is_contained({"", "o", "emit", "pass-pipeline", "allow-unregistered-dialect",
                               "mlir-disable-threading", "mlir-pass-statistics",
                               "mlir-print-debuginfo"},
                              name);
  });
}

} // namespace

// Does what MlirOptMain does for a plain run, less three costs: searching the text for expected
// diagnostics, verifying the verified result again for the printer, and freeing it.
struct TfcDriver {
  const TfcDriverHooks &hooks;
  DialectRegistry &registry;
  MlirOptMainConfig config;
  DefaultTimingManager timings;
  TimingScope timing, step;
  MLIRContext *context = nullptr;
  std::shared_ptr<llvm::SourceMgr> sources = std::make_shared<llvm::SourceMgr>();
  FallbackAsmResourceMap resources;
  bool readBytecode = false, mayHoldEmptySymbol = false;

  void start() {
    if (context) return;
    context = new MLIRContext(registry, MLIRContext::Threading::DISABLED);
    llvm::BuryPointer(context);
    context->allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
    applyDefaultTimingManagerCLOptions(timings);
    timing = timings.getRootScope();
  }

  // No diagnostic: printing the op or its location is what would overflow the stack.
  bool checkNesting(Operation *module) const {
    if (tfc::regionNesting(module) <= kTfcMaxBytecodeNesting &&
        tfc::attributeNesting(module) <= kTfcMaxBytecodeNesting)
      return true;
    llvm::errs() << sources->getMemoryBuffer(sources->getMainFileID())->getBufferIdentifier()
                 << ": error: regions or attributes nest deeper than the limit of "
                 << int{kTfcMaxBytecodeNesting} << '\n';
    return false;
  }

  // MlirOptMain reads by itself, so bytecode is read once before. Its other faults are reported
  // there.
  bool admitsBytecode(const llvm::MemoryBuffer &input) {
    start();
    context->allowUnregisteredDialects();
    ScopedDiagnosticHandler silent(context, [](Diagnostic &) { return success(); });
    sources->AddNewSourceBuffer(llvm::MemoryBuffer::getMemBuffer(input, false), SMLoc());
    Operation *module =
        parseSourceFileForTool(sources, ParserConfig(context, false, &resources), true).release();
    llvm::BuryPointer(module);
    return !module || checkNesting(module);
  }

  // Whatever we write, we have to read.
  LogicalResult writeIfReadable(raw_ostream &output,
                                function_ref<LogicalResult(raw_ostream &)> write) const {
    std::string text;
    llvm::raw_string_ostream draft(text);
    LogicalResult result = write(draft);
    if (!hooks.checkText(wrap(StringRef("<output>")), wrap(StringRef(text)), nullptr)) {
      llvm::errs()
          << "tfc-opt: error: the result could not be read again as text: use --emit-bytecode\n";
      return failure();
    }
    output << text;
    return result;
  }

  Operation *parse(Buffer input) {
    step = timing.nest("Parser");
    bool isText = !isBytecode(*input);
    readBytecode = !isText;
    sources->AddNewSourceBuffer(std::move(input), SMLoc());
    Operation *module =
        parseSourceFileForTool(sources, ParserConfig(context, isText, &resources), true).release();
    llvm::BuryPointer(module);
    return isText || (module && checkNesting(module) && succeeded(verify(module))) ? module
                                                                                   : nullptr;
  }

  LogicalResult runPasses(Operation *module, size_t inputBytes,
                          const TfcPassWatcher *watcher = nullptr) {
    step.stop();
    // Neither a small module nor a single function repays the threads.
    constexpr size_t bytesWorthThreads = 256 << 10;
    context->enableMultithreading(inputBytes >= bytesWorthThreads &&
                                  !llvm::hasNItemsOrLess(module->getRegion(0).front(), 1));
    PassManager passes(module->getName(), PassManager::Nesting::Implicit);
    passes.enableVerifier(config.shouldVerifyPasses());
    passes.enableTiming(timing);
    if (watcher) passes.addInstrumentation(std::make_unique<Watching>(*watcher));
    LogicalResult result =
        success(succeeded(applyPassManagerCLOptions(passes)) &&
                succeeded(config.setupPassPipeline(passes)) && succeeded(passes.run(module)));
    context->disableMultithreading();
    if (succeeded(result) && !config.shouldVerifyPasses()) result = verify(module);
    return result;
  }

  LogicalResult print(Operation *module, raw_ostream &output) {
    step = timing.nest("Output");
    if (config.shouldEmitBytecode()) {
      BytecodeWriterConfig writer(resources);
      if (auto version = config.bytecodeVersionToEmit()) writer.setDesiredBytecodeVersion(*version);
      return writeBytecodeToFile(module, output, writer);
    }
    OpPrintingFlags flags;
    if (needsLocations(module)) flags.enableDebugInfo(true, flags.shouldPrintDebugInfoPrettyForm());
    // Aliases for the locations of a graph's nodes, each of which is used once, only cost time.
    if (!sources->getNumBuffers() && needsLocations(module)) flags.useLocalScope();
    AsmState state(module, flags.assumeVerified(), nullptr, &resources);
    auto write = [&](raw_ostream &stream) {
      module->print(stream, state);
      stream << '\n';
      return success();
    };
    bool isReadable =
        !readBytecode && !mayHoldEmptySymbol && tfc::regionNesting(module) < kTfcMaxNesting / 10;
    return isReadable ? write(output) : writeIfReadable(output, write);
  }

  LogicalResult runPlain(raw_ostream &output, Buffer input, void *file) {
    start();
    SourceMgrDiagnosticHandler diagnostics(*sources, context);
    size_t bytes = isBytecode(*input) ? SIZE_MAX : input->getBufferSize();
    Operation *module = parse(std::move(input));
    // Only a diagnostic reads the text again.
    static_cast<llvm::MemoryBuffer *>(file)->dontNeedIfMmap();
    return success(module && succeeded(runPasses(module, bytes)) &&
                   succeeded(print(module, output)));
  }
};

bool tfcDriverHasFlag(MlirStringRef name, bool *needsValue) {
  const cl::Option *flag = cl::getRegisteredOptions().lookup(unwrap(name));
  bool isOutput = unwrap(name) == "o"; // MLIR declares it only as it parses.
  *needsValue = isOutput || (flag && flag->getValueExpectedFlag() == cl::ValueRequired);
  return flag || isOutput;
}

void tfcDriverListFlags(MlirStringCallback visit, void *data) {
  for (const auto &[name, flag] : cl::getRegisteredOptions()) visit(wrap(name), data);
}

bool tfcDriverEmitsBytecode(TfcDriver *driver) { return driver->config.shouldEmitBytecode(); }
void tfcDriverEmitBytecode(TfcDriver *driver) { driver->config.emitBytecode(true); }

const char *tfcDriverFlagForTextOnly(TfcDriver *) {
  for (const char *name : {"split-input-file", "verify-diagnostics", "verify-roundtrip",
                           "no-implicit-module", "run-reproducer", "irdl-file"})
    if (cl::Option *flag = cl::getRegisteredOptions().lookup(name);
        flag && flag->getNumOccurrences())
      return name;
  return nullptr;
}

bool tfcDriverRunOnMlir(TfcDriver *driver, MlirStringRef name, MlirStringRef bytes, void *file,
                        MlirStringRef path) {
  Buffer input = bufferOf(name, bytes, driver->hooks, driver->mayHoldEmptySymbol);
  if (!input || (!isPlainRun() && isBytecode(*input) && !driver->admitsBytecode(*input)))
    return false;
  MlirOptMainConfig config = driver->config;
  if (!isPlainRun() && input->getBuffer().contains("tfc.model"))
    config.setPassPipelineSetupFn([driver](PassManager &passes) {
      LogicalResult result = driver->config.setupPassPipeline(passes);
      passes.addPass(std::make_unique<KeepLocations>());
      return result;
    });
  return succeeded(writeOutput(unwrap(path), config.shouldEmitBytecode(), [&](raw_ostream &output) {
    if (isPlainRun()) return driver->runPlain(output, std::move(input), file);
    auto run = [&](raw_ostream &stream) {
      return MlirOptMain(stream, std::move(input), driver->registry, config);
    };
    return config.shouldEmitBytecode() ? run(output) : driver->writeIfReadable(output, run);
  }));
}

MlirContext tfcDriverStart(TfcDriver *driver) {
  driver->start();
  return wrap(driver->context);
}

void tfcDriverBeginStep(TfcDriver *driver, const char *name) {
  driver->step.stop();
  driver->step = driver->timing.nest(name);
}

MlirModule tfcDriverParse(TfcDriver *driver, MlirStringRef name, MlirStringRef bytes) {
  Buffer input = bufferOf(name, bytes, driver->hooks, driver->mayHoldEmptySymbol);
  SourceMgrDiagnosticHandler diagnostics(*driver->sources, driver->context);
  return wrap(cast_if_present<ModuleOp>(input ? driver->parse(std::move(input)) : nullptr));
}

bool tfcDriverRunPasses(TfcDriver *driver, MlirModule module, size_t inputBytes,
                        const TfcPassWatcher *watcher) {
  return succeeded(driver->runPasses(unwrap(module), inputBytes, watcher));
}

bool tfcDriverWriteText(MlirStringRef text, MlirStringRef path) {
  return succeeded(writeOutput(unwrap(path), false, [&](raw_ostream &output) {
    output << unwrap(text);
    return success();
  }));
}

bool tfcDriverPrint(TfcDriver *driver, MlirModule module, MlirStringRef path) {
  return succeeded(
      writeOutput(unwrap(path), driver->config.shouldEmitBytecode(),
                  [&](raw_ostream &output) { return driver->print(unwrap(module), output); }));
}

int tfcOptMain(int argc, char **argv, MlirDialectRegistry dialects, const TfcDriverHooks *hooks) {
  llvm::InitLLVM llvm(argc, argv);
  tfcBridgeStartProgram("tfc-opt", hooks->version, hooks->flags);
  DialectRegistry &registry = *unwrap(dialects);
  std::string overview = registerCLIOptions("TensorFlow's MLIR graph rewrites", registry);
  if (!hooks->checkCommandLine(argc, argv)) return EXIT_FAILURE;
  auto [inputPath, outputPath] = parseCLIOptions(argc, argv, overview);

  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, inputPath, outputPath, registry));
  if (cl::opt<bool> &statistics = option<bool>("mlir-pass-statistics")) {
    statistics = false;
    config.setPassPipelineSetupFn([plain = config, hooks](PassManager &passes) {
      passes.addInstrumentation(std::make_unique<Counting>(*hooks));
      return plain.setupPassPipeline(passes);
    });
  }
  TfcDriver driver{*hooks, registry, config};
  return !hooks->run(&driver, wrap(StringRef(inputPath)), wrap(StringRef(outputPath)));
}
