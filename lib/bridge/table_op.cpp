// Turns a row of the op table into a registered MLIR op.
#include "bridge/bridge.hpp"
#include "ir/effects.h"
#include "ops/speculation.h"

#include "mlir/AsmParser/AsmParser.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

namespace tfc {
namespace {

// The TypeID of a table op is the address of its row.
const TfcOpDef *rowOf(Operation *op) {
  return static_cast<const TfcOpDef *>(op->getName().getTypeID().getAsOpaquePointer());
}

struct Effects : MemoryEffectOpInterface::FallbackModel<Effects> {
  static void getEffects(Operation *op, SmallVectorImpl<MemoryEffects::EffectInstance> &effects) {
    unsigned access =
        tfcMemoryAccess(op->isRegistered() ? rowOf(op) : tfcOpDef(wrap(op)), wrap(op));
    if (access & kTfcReads) effects.emplace_back(MemoryEffects::Read::get());
    if (access & kTfcWrites) effects.emplace_back(MemoryEffects::Write::get());
    if (access & kTfcAllocates)
      for (OpResult result : op->getResults())
        effects.emplace_back(MemoryEffects::Allocate::get(), result);
  }
};

struct Speculation : ConditionallySpeculatable::FallbackModel<Speculation> {
  static mlir::Speculation::Speculatability getSpeculatability(Operation *op) {
    return tfcIsSpeculatable(wrap(op)) ? mlir::Speculation::Speculatable
                                       : mlir::Speculation::NotSpeculatable;
  }
};

// Properties are stored by name, so bytecode stays readable when a row gains an attribute.
struct Bytecode : BytecodeOpInterface::FallbackModel<Bytecode> {
  static bool wasUnknown(OperationName name) {
    return static_cast<const TfcOpDef *>(name.getTypeID().getAsOpaquePointer())->traits &
           kTfcOpWasUnknown;
  }
  static LogicalResult readProperties(DialectBytecodeReader &reader, OperationState &state) {
    DictionaryAttr properties;
    if (failed(wasUnknown(state.name) ? reader.readAttribute(properties)
                                      : reader.readOptionalAttribute(properties)))
      return failure();
    state.propertiesAttr = properties;
    return success();
  }
  static void writeProperties(Operation *op, DialectBytecodeWriter &writer) {
    Attribute properties = op->getPropertiesAsAttribute();
    if (!wasUnknown(op->getName())) writer.writeOptionalAttribute(properties);
    else writer.writeAttribute(properties ? properties : DictionaryAttr::get(op->getContext()));
  }
};

// For a dialect with an encoding of its own.
struct BytecodeInOrder : BytecodeOpInterface::FallbackModel<BytecodeInOrder> {
  static LogicalResult readProperties(DialectBytecodeReader &reader, OperationState &state) {
    NamedAttrList properties;
    for (StringAttr name : state.name.getAttributeNames()) {
      Attribute value;
      if (failed(reader.readAttribute(value))) return failure();
      properties.append(name, value);
    }
    state.propertiesAttr = properties.getDictionary(state.getContext());
    return success();
  }
  // The row requires them all.
  static void writeProperties(Operation *op, DialectBytecodeWriter &writer) {
    for (StringAttr name : op->getName().getAttributeNames())
      writer.writeAttribute(op->getAttr(name));
  }
};

struct ResultNames : OpAsmOpInterface::FallbackModel<ResultNames> {
  static void getAsmResultNames(Operation *op, OpAsmSetValueNameFn name) {
    const TfcOpDef *def = rowOf(op);
    if (!op->getNumResults()) return;
    if (def->hooks.nameResult || def == &tfcRows[tf_Const]) {
      const char *text = def->hooks.nameResult ? def->hooks.nameResult(wrap(op)) : "cst";
      if (text) name(op->getResult(0), text);
      return;
    }
    if (def->results.count < 2) return;
    if (def->hooks.numbersResults && def->hooks.numbersResults(wrap(op))) return;
    for (intptr_t i = 0, begin; i < def->results.count; ++i)
      if (const char *text = tfcResultName(def, wrap(op), i, &begin))
        name(op->getResult(begin), text);
  }
  static void getAsmBlockArgumentNames(Operation *op, Region &region, OpAsmSetValueNameFn name) {
    if (const char *text = rowOf(op)->hooks.argumentName)
      for (BlockArgument argument : region.getArguments()) name(argument, text);
  }
  static void getAsmBlockNames(Operation *, OpAsmSetBlockNameFn) {}
  static StringRef getDefaultDialect() { return ""; }
};

struct SymbolUser : SymbolUserOpInterface::FallbackModel<SymbolUser> {
  static LogicalResult verifySymbolUses(Operation *op, SymbolTableCollection &tables) {
    return success(
        tfcVerifyOpSymbols(rowOf(op), wrap(op), reinterpret_cast<TfcSymbolTables *>(&tables)));
  }
};

struct CallAttrs : ArgAndResultAttrsOpInterface::FallbackModel<CallAttrs> {
  static ArrayAttr getArgAttrsAttr(Operation *op) {
    return op->getAttrOfType<ArrayAttr>("arg_attrs");
  }
  static ArrayAttr getResAttrsAttr(Operation *op) {
    return op->getAttrOfType<ArrayAttr>("res_attrs");
  }
  static void setArgAttrsAttr(Operation *op, ArrayAttr attrs) { op->setAttr("arg_attrs", attrs); }
  static void setResAttrsAttr(Operation *op, ArrayAttr attrs) { op->setAttr("res_attrs", attrs); }
  static Attribute removeArgAttrsAttr(Operation *op) { return op->removeAttr("arg_attrs"); }
  static Attribute removeResAttrsAttr(Operation *op) { return op->removeAttr("res_attrs"); }
};

struct Call : CallOpInterface::FallbackModel<Call> {
  static CallInterfaceCallable getCallableForCallee(Operation *op) {
    return op->getAttrOfType<SymbolRefAttr>(rowOf(op)->hooks.flow->callees[0]);
  }
  static void setCalleeFromCallable(Operation *op, CallInterfaceCallable callee) {
    op->setAttr(rowOf(op)->hooks.flow->callees[0], cast<SymbolRefAttr>(callee));
  }
  static MutableOperandRange getArgOperandsMutable(Operation *op) {
    TfcSpan span = tfcCallArguments(rowOf(op), wrap(op));
    return MutableOperandRange(op, span.begin, span.count);
  }
  static OperandRange getArgOperands(Operation *op) { return getArgOperandsMutable(op); }
  static Operation *resolveCallableInTable(Operation *op, SymbolTableCollection *tables) {
    return call_interface_impl::resolveCallable(cast<CallOpInterface>(op), tables);
  }
  static Operation *resolveCallable(Operation *op) { return resolveCallableInTable(op, nullptr); }
};

// MLIR's defaults for a symbol op are written against an op class.
struct SymbolView : Op<SymbolView, SymbolOpInterface::Trait> {
  using Op::Op;
  static bool classof(Operation *) { return true; }
};

// So are those for a loop. Ops are hoisted from its body alone, as in TensorFlow.
struct LoopView : Op<LoopView, LoopLikeOpInterface::Trait> {
  using Op::Op;
  static bool classof(Operation *) { return true; }
  SmallVector<Region *> getLoopRegions() { return {&getOperation()->getRegion(1)}; }
};

// The properties of every op are one dictionary, or null, which prints as it is.
class TableOp : public OperationName::Impl {
  const TfcOpDef &def;
  DictionaryAttr initial;

  static DictionaryAttr &properties(OpaqueProperties storage) {
    return *storage.as<DictionaryAttr *>();
  }
  DictionaryAttr properties(Operation *op) const {
    return def.attrs.count ? properties(op->getPropertiesStorage()) : nullptr;
  }
  static DictionaryAttr orNull(const NamedAttrList &list, MLIRContext *context) {
    return list.empty() ? nullptr : list.getDictionary(context);
  }
  // Null unless the attribute is inherent. Older exports spell the segment sizes in snake case.
  StringAttr inherentName(StringRef spelled) const {
    if (spelled == "operand_segment_sizes") spelled = "operandSegmentSizes";
    else if (spelled == "result_segment_sizes") spelled = "resultSegmentSizes";
    for (intptr_t i = 0; i < def.attrs.count; ++i)
      if (spelled.starts_with(*def.attrs.data[i].name) && spelled == def.attrs.data[i].name)
        return attributeNames[i];
    return nullptr;
  }

public:
  TableOp(const TfcOpDef &def, Dialect &dialect)
      : Impl(def.name, &dialect, TypeID::getFromOpaquePointer(&def), {}), def(def) {
    if (def.attrs.count && static_cast<TypeDialect &>(dialect).def.encoding)
      interfaceMap.insertModels<BytecodeInOrder>();
    else if (def.attrs.count) interfaceMap.insertModels<Bytecode>();
    if (def.traits & kTfcOpPure || def.hooks.effect) interfaceMap.insertModels<Effects>();
    if (def.traits & kTfcOpPure) interfaceMap.insertModels<Speculation>();
    if (&def == &tfcRows[tf_WhileRegion])
      interfaceMap.insertModels<LoopLikeOpInterface::Model<LoopView>>();
    if (def.results.count > 1 || &def == &tfcRows[tf_Const] || def.hooks.nameResult ||
        def.hooks.argumentName)
      interfaceMap.insertModels<ResultNames>();
    if (def.hooks.verifySymbols) interfaceMap.insertModels<SymbolUser>();
    if (def.traits & kTfcOpCall) interfaceMap.insertModels<CallAttrs, Call>();
    if (def.traits & kTfcOpSymbol)
      interfaceMap.insertModels<SymbolOpInterface::Model<SymbolView>>();

    MLIRContext *context = dialect.getContext();
    NamedAttrList filled;
    for (const TfcAttrDef &attr : ArrayRef(def.attrs.data, def.attrs.count)) {
      StringRef attrName = attr.name;
      if (attr.filledWith) filled.set(attrName, parseAttribute(attr.filledWith, context));
      if (!attrName.ends_with("SegmentSizes")) continue;
      SmallVector<int32_t> zeros(
          (attrName.starts_with("operand") ? def.operands : def.results).count);
      filled.set(attrName, DenseI32ArrayAttr::get(context, zeros));
    }
    initial = orNull(filled, context);
  }

  bool hasTrait(TypeID id) final {
    return (def.traits & kTfcOpTerminator && id == TypeID::get<OpTrait::IsTerminator>()) ||
           (def.traits & kTfcOpConstant && id == TypeID::get<OpTrait::ConstantLike>()) ||
           (def.traits & kTfcOpIsolated && id == TypeID::get<OpTrait::IsIsolatedFromAbove>()) ||
           (def.traits & kTfcOpHasEffectsOfRegions &&
            id == TypeID::get<OpTrait::HasRecursiveMemoryEffects>()) ||
           (def.traits & kTfcOpCommutative && id == TypeID::get<OpTrait::IsCommutative>());
  }

  LogicalResult foldHook(Operation *op, ArrayRef<Attribute> operands,
                         SmallVectorImpl<OpFoldResult> &results) final {
    if (def.traits & kTfcOpConstant) {
      if (Attribute value = unwrap(tfcFoldConstant(wrap(op)))) results.push_back(value);
      return success(!results.empty());
    }
    if (def.hooks.fold || def.traits & kTfcOpPure) {
      auto constants = llvm::map_to_vector(operands, [](Attribute attr) { return wrap(attr); });
      SmallVector<TfcFolded, 1> folded(op->getNumResults());
      if (tfcFoldOp(&def, wrap(op), constants.data(), folded.data()) &&
          tfcFoldKeepsDependences(wrap(op), folded.data()))
        for (TfcFolded result : folded)
          results.push_back(result.value.ptr ? OpFoldResult(unwrap(result.value))
                                             : unwrap(result.constant));
      if (!results.empty()) return success();
    }
    return def.traits & kTfcOpCommutative ? OpTrait::impl::foldCommutative(op, operands, results)
                                          : failure();
  }

  void getCanonicalizationPatterns(RewritePatternSet &, MLIRContext *) final {}

  OperationName::ParseAssemblyFn getParseAssemblyFn() final {
    return [this](OpAsmParser &parser, OperationState &state) -> ParseResult {
      if (!def.hooks.syntax)
        return parser.emitError(parser.getNameLoc(), "has no custom assembly form");
      TfcParser handle{parser, &state};
      return success(tfcParseOp(&def, wrap(state.getContext()), &handle));
    };
  }

  void printAssembly(Operation *op, OpAsmPrinter &printer, StringRef) final {
    TfcPrinter handle{printer};
    if (!def.hooks.syntax || !tfcPrintOp(&def, &handle, wrap(op))) printGeneric(printer, op);
  }

  // Whether a plain op fits its row depends on nothing but its properties and its types.
  LogicalResult verifyInvariants(Operation *op) final {
    bool isPlain = !def.parents && !(def.traits & kTfcOpTerminator) && !op->getNumRegions() &&
                   !op->getNumSuccessors();
    uint64_t form = uint64_t{op->getNumRegions()} << 48 | op->getNumOperands();
    mixPointer(form, &def);
    mixPointer(form, properties(op).getAsOpaquePointer());
    for (Value value : op->getOperands()) mixPointer(form, value.getType().getAsOpaquePointer());
    for (Value value : op->getResults()) mixPointer(form, value.getType().getAsOpaquePointer());
    auto &known = static_cast<TypeDialect *>(getDialect())->fittingForms[form >> 55];
    if (known.load(std::memory_order_relaxed) == (form | 1))
      return success((isPlain || tfcVerifyPlaceAndRegions(&def, wrap(op))) &&
                     (!def.hooks.verify || (isPlain && def.traits & kTfcOpVerifiedByForm) ||
                      tfcVerifyOpByHook(&def, wrap(op))));
    if (!tfcVerifyOp(&def, wrap(op))) return failure();
    known.store(form | 1, std::memory_order_relaxed);
    return success();
  }
  LogicalResult verifyRegionInvariants(Operation *op) final {
    if (def.traits & kTfcOpIsolated && failed(OpTrait::impl::verifyIsIsolatedFromAbove(op)))
      return failure();
    return success(tfcVerifyOpRegions(&def, wrap(op)));
  }

  // An engaged but null result means "inherent, and not set".
  std::optional<Attribute> getInherentAttr(Operation *op, StringRef spelled) final {
    StringAttr attrName = inherentName(spelled);
    if (!attrName) return std::nullopt;
    return properties(op) ? properties(op).get(attrName) : Attribute();
  }

  void setInherentAttr(Operation *op, StringAttr spelled, Attribute value) final {
    StringAttr attrName = inherentName(spelled);
    if (!attrName) return;
    NamedAttrList list(properties(op));
    value ? list.set(attrName, value) : list.erase(attrName);
    properties(op->getPropertiesStorage()) = orNull(list, op->getContext());
  }

  void populateInherentAttrs(Operation *op, NamedAttrList &attrs) final {
    if (properties(op)) attrs.append(properties(op).getValue());
  }

  LogicalResult setPropertiesFromAttr(OperationName, OpaqueProperties storage, Attribute attr,
                                      function_ref<InFlightDiagnostic()> error) final {
    if (!def.attrs.count) return error() << "this operation does not support properties";
    auto given = dyn_cast<DictionaryAttr>(attr);
    if (!given) return error() << "expected DictionaryAttr to set properties";
    DictionaryAttr &current = properties(storage);
    auto isInherent = [&](NamedAttribute entry) {
      return llvm::is_contained(attributeNames, entry.getName());
    };
    if (!current && !given.empty() && llvm::all_of(given, isInherent)) {
      current = given;
      return success();
    }
    NamedAttrList list(current);
    // A property that the row lacks may be a later release's. It stays, and prints again.
    for (NamedAttribute entry : given) {
      StringAttr attrName = inherentName(entry.getName());
      list.set(attrName ? attrName : entry.getName(), entry.getValue());
    }
    current = orNull(list, attr.getContext());
    return success();
  }

  int getOpPropertyByteSize() final { return def.attrs.count ? sizeof(DictionaryAttr) : 0; }
  void initProperties(OperationName, OpaqueProperties storage, OpaqueProperties from) final {
    if (def.attrs.count)
      new (storage.as<DictionaryAttr *>()) DictionaryAttr(from ? properties(from) : initial);
  }
  Attribute getPropertiesAsAttr(Operation *op) final { return properties(op); }
  void copyProperties(OpaqueProperties to, OpaqueProperties from) final {
    if (def.attrs.count) properties(to) = properties(from);
  }
  bool compareProperties(OpaqueProperties a, OpaqueProperties b) final {
    return !def.attrs.count || properties(a) == properties(b);
  }
  llvm::hash_code hashProperties(OpaqueProperties storage) final {
    return hash_value(def.attrs.count ? Attribute(properties(storage)) : Attribute());
  }
  void deleteProperties(OpaqueProperties) final {}
  void populateDefaultProperties(OperationName, OpaqueProperties) final {}
  void populateDefaultAttrs(const OperationName &, NamedAttrList &) final {}
  // verifyInvariants checks the attributes, however they were set.
  LogicalResult verifyInherentAttrs(OperationName, NamedAttrList &,
                                    function_ref<InFlightDiagnostic()>) final {
    return success();
  }
};

} // namespace

void registerTableOps(Dialect &dialect) {
  for (const TfcOpDef &def : ArrayRef(tfcRowOf(kTfcUnknownOp), kTfcOpKindCount)) {
    if (!(def.traits & kTfcOpModelled) ||
        StringRef(def.name).split('.').first != dialect.getNamespace())
      continue;
    auto names = llvm::map_to_vector(ArrayRef(def.attrs.data, def.attrs.count),
                                     [](const TfcAttrDef &attr) { return StringRef(attr.name); });
    RegisteredOperationName::insert(std::make_unique<TableOp>(def, dialect), names);
  }
}

void *fallbackEffects(OperationName name) {
  static Effects effects;
  const TfcOpDef *def = tfcOpDefNamed(wrap(name.getStringRef()));
  return def && !(def->traits & kTfcOpModelled) && def->traits & kTfcOpPure ? &effects : nullptr;
}

} // namespace tfc
