#include "bridge/driver.h"
#include "bridge/registration.h"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Pass/PassInstrumentation.h"
#include "mlir/Pass/PassRegistry.h"
#include "mlir/Support/Timing.h"
#include "mlir/Tools/ParseUtilities.h"
#include "mlir/Tools/mlir-opt/MlirOptMain.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/SourceMgr.h"

using namespace mlir;
namespace cl = llvm::cl;
namespace fs = llvm::sys::fs;
using Buffer = std::unique_ptr<llvm::MemoryBuffer>;

namespace {

// tf-tpu-annotate-dynamic-shape-inputs writes an mhlo attribute, which has to read back.
struct OpaqueMhlo : Dialect {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(OpaqueMhlo)
  static StringRef getDialectNamespace() { return "mhlo"; }
  explicit OpaqueMhlo(MLIRContext *context) : Dialect("mhlo", context, TypeID::get<OpaqueMhlo>()) {
    allowUnknownOperations();
    allowUnknownTypes();
  }
  Attribute parseAttribute(DialectAsmParser &parser, Type type) const final {
    return OpaqueAttr::get(StringAttr::get(getContext(), "mhlo"), parser.getFullSymbolSpec(),
                           type ? type : NoneType::get(getContext()));
  }
};

// MLIR's own statistics are compiled out of a release build.
struct Counting : PassInstrumentation {
  const TfcDriverHooks &hooks;
  explicit Counting(const TfcDriverHooks &hooks) : hooks(hooks) {}
  void runAfterPass(Pass *pass, Operation *) final {
    const int64_t *counts;
    if (const TfcPassDef *def = tfcBridgePassCounts(wrap(pass), &counts))
      hooks.addCounts(hooks.data, def, counts);
  }
};

LogicalResult fail(const Twine &action, StringRef path, std::error_code error) {
  llvm::errs() << "tfc-opt: error: cannot " << action << " '" << path << "': " << error.message()
               << '\n';
  return failure();
}

Buffer readInput(StringRef path, const TfcDriverHooks &hooks) {
  llvm::ErrorOr<Buffer> file = llvm::MemoryBuffer::getFileOrSTDIN(path);
  if (!file) return (void)fail("read", path, file.getError()), nullptr;
  if (isBytecode(**file)) return std::move(*file);
  StringRef text = (*file)->getBuffer(), name = (*file)->getBufferIdentifier();
  bool marked = text.consume_front("\xEF\xBB\xBF");
  if (!hooks.checkText(wrap(name), wrap(text))) return nullptr;
  if (!marked && !text.contains('\r')) return std::move(*file);
  return llvm::MemoryBuffer::getMemBufferCopy(llvm::join(llvm::split(text, "\r\n"), "\n"), name);
}

LogicalResult writeStream(llvm::raw_fd_ostream &stream, StringRef path,
                          function_ref<LogicalResult(raw_ostream &)> write) {
  LogicalResult result = write(stream);
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? fail("write", path, error) : result;
}

// A regular file is replaced only once the whole run has succeeded.
LogicalResult writeOutput(StringRef path, function_ref<LogicalResult(raw_ostream &)> write) {
  fs::file_status status;
  bool exists = path != "-" && !fs::status(path, status);
  std::error_code error = exists ? fs::access(path, fs::AccessMode::Write) : std::error_code();
  if (error) return fail("write", path, error);
  if (path == "-" || (exists && !fs::is_regular_file(status))) {
    llvm::raw_fd_ostream stream(path, error);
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
           llvm::is_contained({"", "o", "pass-pipeline", "allow-unregistered-dialect",
                               "mlir-disable-threading", "mlir-pass-statistics",
                               "mlir-print-debuginfo"},
                              name);
  });
}

// What MlirOptMain does for such a run, less three costs: searching the text for expected
// diagnostics, verifying the verified result again for the printer, and freeing it.
LogicalResult runPlain(raw_ostream &output, Buffer input, DialectRegistry &registry,
                       const MlirOptMainConfig &config) {
  constexpr size_t bytesWorthThreads = 256 << 10;
  bool isLarge = input->getBufferSize() >= bytesWorthThreads || isBytecode(*input);
  auto sources = std::make_shared<llvm::SourceMgr>();
  sources->AddNewSourceBuffer(std::move(input), SMLoc());
  auto *context = new MLIRContext(registry, MLIRContext::Threading::DISABLED);
  llvm::BuryPointer(context);
  context->allowUnregisteredDialects(config.shouldAllowUnregisteredDialects());
  SourceMgrDiagnosticHandler diagnostics(*sources, context);
  DefaultTimingManager timings;
  applyDefaultTimingManagerCLOptions(timings);
  TimingScope timing = timings.getRootScope();

  TimingScope parsing = timing.nest("Parser");
  FallbackAsmResourceMap resources;
  Operation *module =
      parseSourceFileForTool(sources, ParserConfig(context, true, &resources), true).release();
  llvm::BuryPointer(module);
  if (!module) return failure();
  // Only a diagnostic reads the text again.
  const_cast<llvm::MemoryBuffer *>(sources->getMemoryBuffer(1))->dontNeedIfMmap();
  parsing.stop();

  // Neither a small module nor a single function repays the threads.
  context->enableMultithreading(isLarge && !llvm::hasNItemsOrLess(module->getRegion(0).front(), 1));
  PassManager passes(module->getName(), PassManager::Nesting::Implicit);
  passes.enableTiming(timing);
  if (failed(config.setupPassPipeline(passes)) || failed(passes.run(module))) return failure();
  context->disableMultithreading();

  TimingScope printing = timing.nest("Output");
  AsmState state(module, OpPrintingFlags().assumeVerified(), nullptr, &resources);
  module->print(output, state);
  output << '\n';
  return success();
}

} // namespace

int tfcOptMain(int argc, char **argv, MlirDialectRegistry dialects, const TfcDriverHooks *hooks) {
  llvm::InitLLVM llvm(argc, argv);
  llvm::setBugReportMsg(
      "tfc-opt crashed. Please report it to tfpasses, with the input and this trace.\n");
  cl::SetVersionPrinter([&](raw_ostream &out) {
    out << "tfc-opt " << hooks->version << " (MLIR " LLVM_VERSION_STRING ")\n";
  });
  DialectRegistry &registry = *unwrap(dialects);
  registry.insert<OpaqueMhlo>();
  auto [inputPath, outputPath] =
      registerAndParseCLIOptions(argc, argv, "TensorFlow's MLIR graph rewrites", registry);

  MlirOptMainConfig config = MlirOptMainConfig::createFromCLOptions();
  if (config.shouldShowDialects() || config.shouldListPasses())
    return asMainReturnCode(MlirOptMain(argc, argv, inputPath, outputPath, registry));
  auto &statistics =
      *static_cast<cl::opt<bool> *>(cl::getRegisteredOptions().lookup("mlir-pass-statistics"));
  if (statistics) {
    statistics = false;
    config.setPassPipelineSetupFn([plain = config, hooks](PassManager &passes) {
      passes.addInstrumentation(std::make_unique<Counting>(*hooks));
      return plain.setupPassPipeline(passes);
    });
  }

  Buffer input = readInput(inputPath, *hooks);
  return asMainReturnCode(!input ? failure() : writeOutput(outputPath, [&](raw_ostream &output) {
    return isPlainRun() ? runPlain(output, std::move(input), registry, config)
                        : MlirOptMain(output, std::move(input), registry, config);
  }));
}
