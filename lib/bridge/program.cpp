#include "bridge/program.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectImplementation.h"
#include "mlir/Parser/Parser.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Signals.h"

#include <csignal>
#include <list>
#include <unistd.h>

using namespace mlir;
namespace cl = llvm::cl;

namespace {

std::string crashMessage, interruptMessage;

// LLVM has removed its drafts by now, and the library holds signals back while it has one.
void reportInterrupt() {
  constexpr int statusOfInterrupt = 128 + SIGINT;
  (void)!write(STDERR_FILENO, interruptMessage.data(), interruptMessage.size());
  _exit(statusOfInterrupt);
}

void addFlag(TfcFlag &flag) {
  static std::list<cl::opt<bool>> switches;
  static std::list<cl::opt<std::string>> texts;
  static std::list<std::string> values;
  auto setText = cl::callback([&flag](const std::string &value) {
    flag.isGiven = true;
    flag.value = wrap(StringRef(values.emplace_back(value)));
  });
  if (!flag.name) texts.emplace_back(cl::Positional, cl::desc(flag.help), setText);
  else if (flag.valueName)
    texts.emplace_back(StringRef(flag.name), cl::desc(flag.help), cl::value_desc(flag.valueName),
                       setText, flag.isValueOptional ? cl::ValueOptional : cl::ValueRequired);
  else
    switches.emplace_back(StringRef(flag.name), cl::desc(flag.help),
                          cl::callback([&flag](const bool &isOn) { flag.isGiven = isOn; }));
}

} // namespace

void tfcBridgeStartProgram(const char *name, const char *version, TfcFlag *flags) {
  crashMessage = std::string(name) +
                 " crashed. Please report it to tfpasses, with the input and this trace.\n";
  interruptMessage = std::string(name) + ": error: interrupted; no partial output is left\n";
  llvm::setBugReportMsg(crashMessage.c_str());
  llvm::sys::SetInterruptFunction(reportInterrupt);
  // A write past the limit on a file's size then fails as one to a full disk does.
  (void)std::signal(SIGXFSZ, SIG_IGN);
  cl::SetVersionPrinter([=](raw_ostream &out) {
    out << name << ' ' << version << " (MLIR " LLVM_VERSION_STRING ")\n";
  });
  for (; flags->help; ++flags) addFlag(*flags);
}

int tfcBridgeRunProgram(int argc, char **argv, const TfcProgram *program) {
  llvm::InitLLVM llvm(argc, argv);
  tfcBridgeStartProgram(program->name, program->version, program->flags);
  registerAsmPrinterCLOptions();
  registerMLIRContextCLOptions();
  cl::ParseCommandLineOptions(argc, argv, program->overview);
  return !program->run();
}

MlirModule tfcBridgeParseModule(MlirContext context, MlirStringRef name, MlirStringRef bytes) {
  return wrap(parseSourceString<ModuleOp>(unwrap(bytes), unwrap(context), unwrap(name)).release());
}

void tfcBridgeHideOpsInDiagnostics(MlirContext context) {
  unwrap(context)->printOpOnDiagnostic(false);
}

void tfcBridgeNeverFree(const void *memory) { llvm::BuryPointer(memory); }
