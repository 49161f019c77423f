// Turns a TfcPassDef into an MLIR pass with real options.
#include "bridge/registration.h"
#include "bridge/shims.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace {

class TablePass : public Pass {
  // Each writes one option into the pass's options struct.
  SmallVector<std::function<void(char *)>> writers;

  template <typename T> void addOption(const TfcOptionDef &option, const T &initial) {
    auto holder = std::make_shared<Option<T>>(*this, option.name, llvm::cl::desc(option.help),
                                              llvm::cl::init(initial));
    writers.push_back([holder, &option](char *options) {
      if constexpr (std::is_same_v<T, std::string>)
        new (options + option.offset) MlirStringRef(wrap(StringRef(holder->getValue())));
      else new (options + option.offset) T(holder->getValue());
    });
  }

  template <typename T, typename Item> void addListOption(const TfcOptionDef &option) {
    auto holder = std::make_shared<ListOption<T>>(*this, option.name, llvm::cl::desc(option.help));
    writers.push_back([holder, &option, items = std::vector<Item>()](char *options) mutable {
      items.clear();
      for (const T &value : *holder)
        if constexpr (std::is_same_v<T, Item>) items.push_back(value);
        else items.push_back(wrap(StringRef(value)));
      new (options + option.offset)
          TfcOptionList{items.data(), static_cast<intptr_t>(items.size()), 0};
    });
  }

public:
  const TfcPassDef &def;
  SmallVector<int64_t> counts;

  explicit TablePass(const TfcPassDef &def)
      : Pass(TypeID::getFromOpaquePointer(&def), StringRef(def.anchor)), def(def) {
    for (const TfcOptionDef *option = def.options; option && option->name; ++option)
      switch (option->kind) {
      case kTfcBoolOption: addOption<bool>(*option, option->initial); break;
      case kTfcIntOption: addOption<int64_t>(*option, option->initial); break;
      case kTfcStringOption: addOption<std::string>(*option, ""); break;
      case kTfcIntListOption: addListOption<int64_t, int64_t>(*option); break;
      case kTfcStringListOption: addListOption<std::string, MlirStringRef>(*option); break;
      }
    for (const TfcStatisticDef *count = def.statistics; count && count->name; ++count)
      counts.push_back(0);
  }

  StringRef getName() const final { return def.name; }
  StringRef getArgument() const final { return def.name; }
  StringRef getDescription() const final { return def.summary; }
  bool canScheduleOn(RegisteredOperationName name) const final {
    return name.getStringRef() == def.anchor;
  }
  std::unique_ptr<Pass> clonePass() const final { return std::make_unique<TablePass>(def); }

  // Not dependent dialects: those would be registered in a context that does without them.
  LogicalResult initialize(MLIRContext *context) final {
    for (StringRef name : {"func", "arith", "tf_type", "tf", "tf_executor", "tf_device"})
      context->getOrLoadDialect(name);
    return success();
  }

  void runOnOperation() final {
    alignas(int64_t) char options[kTfcMaxOptionsSize] = {};
    for (auto &write : writers) write(options);
    llvm::fill(counts, 0);
    TfcPassOutcome outcome = tfcRunPass(&def, wrap(getOperation()), options, counts.data(), this);
    if (outcome == kTfcPassFailed) signalPassFailure();
    if (outcome == kTfcPassChangedNothing) markAllAnalysesPreserved();
  }

  bool runNested(Operation *op, StringRef pipeline) {
    OpPassManager manager(op->getName());
    std::string error;
    llvm::raw_string_ostream errors(error);
    if (succeeded(parsePassPipeline(pipeline, manager, errors)))
      return succeeded(runPipeline(manager, op));
    op->emitError(error);
    return false;
  }
};

} // namespace

void tfcBridgeRegisterPass(const TfcPassDef *def) {
  if (!PassInfo::lookup(def->name))
    registerPass([def] { return std::make_unique<TablePass>(*def); });
}

MlirPass tfcBridgeCreatePass(const TfcPassDef *def, MlirStringRef options,
                             MlirStringCallback onError, void *data) {
  auto pass = std::make_unique<TablePass>(*def);
  LogicalResult parsed = pass->initializeOptions(unwrap(options), [&](const Twine &message) {
    onError(wrap(StringRef(message.str())), data);
    return failure();
  });
  return wrap(static_cast<Pass *>(succeeded(parsed) ? pass.release() : nullptr));
}

bool tfcBridgeRunPipeline(MlirModule module, MlirStringRef pipeline, MlirStringCallback onError,
                          void *data) {
  PassManager manager(unwrap(module)->getName());
  detail::CallbackOstream errors(onError, data);
  return succeeded(parsePassPipeline(unwrap(pipeline), manager, errors)) &&
         succeeded(verify(unwrap(module))) && succeeded(manager.run(unwrap(module)));
}

bool tfcBridgeIsPassName(MlirStringRef name) {
  return PassInfo::lookup(unwrap(name)) || PassPipelineInfo::lookup(unwrap(name));
}

bool tfcBridgeIsInteger(MlirStringRef text) {
  int64_t value;
  return !unwrap(text).getAsInteger(0, value);
}

unsigned tfcBridgeEditDistance(MlirStringRef a, MlirStringRef b) {
  return unwrap(a).edit_distance(unwrap(b));
}

const TfcPassDef *tfcBridgePassCounts(MlirPass handle, const int64_t **counts) {
  Pass *pass = unwrap(handle);
  const TfcPassDef *def = tfcPassDefNamed(wrap(pass->getArgument()));
  if (!def || pass->getTypeID().getAsOpaquePointer() != def) return nullptr;
  *counts = static_cast<TablePass *>(pass)->counts.data();
  return def;
}

bool tfcShimRunPipeline(void *pass, MlirOperation op, MlirStringRef pipeline) {
  return static_cast<TablePass *>(pass)->runNested(unwrap(op), unwrap(pipeline));
}
