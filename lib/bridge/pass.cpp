// Turns a TfcPassDef into an MLIR pass with real options.
#include "bridge/registration.h"
#include "table/op_def.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Pass.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/Verifier.h"
#include "mlir/Pass/Pass.h"
#include "mlir/Pass/PassRegistry.h"

using namespace mlir;

namespace {

// Loads those dialects of a pass that the context knows. As dependent dialects they would also be
// registered in a context that does without them, or clash with a host's own.
struct LoadDialects : DialectExtensionBase {
  const TfcPassDef &def;
  explicit LoadDialects(const TfcPassDef &def) : DialectExtensionBase({"builtin"}), def(def) {}
  void apply(MLIRContext *context, MutableArrayRef<Dialect *>) const final {
    for (StringRef name : {dialect_func, dialect_tf_type}) context->getOrLoadDialect(name);
    for (const char *const *name = def.dialects; name && *name; ++name)
      context->getOrLoadDialect(*name);
  }
  std::unique_ptr<DialectExtensionBase> clone() const final {
    return std::make_unique<LoadDialects>(def);
  }
};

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
      : Pass(TypeID::getFromOpaquePointer(&def),
             def.readsCallees ? std::nullopt : std::optional<StringRef>(def.anchor)),
        def(def) {
    for (const TfcOptionDef *option = def.options; option && option->name; ++option)
      switch (option->kind) {
      case kTfcBoolOption: addOption<bool>(*option, option->initial); break;
      case kTfcIntOption: addOption<int64_t>(*option, option->initial); break;
      case kTfcFloatOption: addOption<double>(*option, option->initialFloat); break;
      case kTfcStringOption: addOption<std::string>(*option, option->initialString); break;
      case kTfcIntListOption: addListOption<int64_t, int64_t>(*option); break;
      case kTfcStringListOption: addListOption<std::string, MlirStringRef>(*option); break;
      }
    counts.resize(tfcPassCounterCount(&def));
  }

  StringRef getName() const final { return def.name; }
  StringRef getArgument() const final { return def.name; }
  StringRef getDescription() const final { return def.summary; }
  bool canScheduleOn(RegisteredOperationName name) const final {
    return name.getStringRef() == def.anchor ||
           (def.readsCallees && name.getStringRef() == "builtin.module");
  }
  std::unique_ptr<Pass> clonePass() const final { return std::make_unique<TablePass>(def); }

  void getDependentDialects(DialectRegistry &registry) const final {
    registry.addExtension(getTypeID(), std::make_unique<LoadDialects>(def));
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
