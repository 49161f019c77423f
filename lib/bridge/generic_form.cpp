// Prints the generic form as MLIR does, but spells each frequent type and dictionary only once.
// A model repeats a few of them on most of its lines, and MLIR goes over every op twice.
#include "bridge/bridge.hpp"

using namespace mlir;

namespace tfc {
namespace {

// These print the same whatever the flags, and never get an alias.
bool isPlain(Type type) {
  TfcTensorParts tensor = tfcShimTensor(wrap(type));
  if (auto ranked = dyn_cast<RankedTensorType>(type); ranked && ranked.getEncoding()) return false;
  if (tensor.element.ptr) type = unwrap(tensor.element);
  intptr_t count;
  const MlirType *subtypes;
  if (!tfcShimTypeDef(wrap(type), &count, &subtypes)) return type.isIntOrFloat();
  return llvm::all_of(ArrayRef(subtypes, count),
                      [](MlirType subtype) { return isPlain(unwrap(subtype)); });
}

bool isPlain(Attribute attr) {
  if (auto entries = dyn_cast<DictionaryAttr>(attr))
    return llvm::all_of(entries, [](NamedAttribute entry) { return isPlain(entry.getValue()); });
  if (auto items = dyn_cast<ArrayAttr>(attr))
    return llvm::all_of(items, [](Attribute item) { return isPlain(item); });
  if (auto type = dyn_cast<TypeAttr>(attr)) return isPlain(type.getValue());
  if (auto text = dyn_cast<StringAttr>(attr)) return isa<NoneType>(text.getType());
  if (auto dense = dyn_cast<DenseIntOrFPElementsAttr>(attr))
    return dense.isSplat() && isPlain(dense.getType());
  return isa<IntegerAttr, FloatAttr, SymbolRefAttr, UnitAttr, DenseI32ArrayAttr>(attr);
}

// Spelling something apart from the printer is costly, so it waits for a few repeats.
template <typename T> void print(OpAsmPrinter &printer, Spellings &spellings, T thing) {
  constexpr unsigned repeats = 8;
  Spellings::Slot &slot =
      spellings.slots[llvm::hash_value(thing.getAsOpaquePointer()) % spellings.slots.size()];
  if (slot.key != thing.getAsOpaquePointer()) {
    // A frequent one keeps its slot against a passer-by.
    if (slot.hits > repeats) slot.hits = repeats;
    else slot = {thing.getAsOpaquePointer(), 1, {}};
    printer << thing;
    return;
  }
  if (++slot.hits == repeats && isPlain(thing)) llvm::raw_string_ostream(slot.text) << thing;
  if (slot.text.empty()) printer << thing;
  else printer.getStream() << slot.text;
}

} // namespace

void printGeneric(OpAsmPrinter &printer, Operation *op) {
  if (!tfcIsTableOp(wrap(op)) || op->getNumRegions() || op->getNumSuccessors())
    return printer.printGenericOp(op);
  Spellings &spellings = static_cast<TypeDialect *>(op->getDialect())->spellings;
  std::unique_lock lock(spellings.mutex, std::try_to_lock);
  if (!lock) return printer.printGenericOp(op);
  if (spellings.slots.empty()) spellings.slots.resize(1024);

  raw_ostream &out = printer.getStream();
  out << '"' << op->getName().getStringRef() << "\"(";
  printer.printOperands(op->getOperands());
  out << ')';
  if (Attribute properties = op->getPropertiesAsAttribute()) {
    out << " <";
    print(printer, spellings, properties);
    out << '>';
  }
  if (Attribute attrs = op->getRawDictionaryAttrs(); !op->getRawDictionaryAttrs().empty()) {
    out << ' ';
    print(printer, spellings, attrs);
  }
  auto printType = [&](Type type) { print(printer, spellings, type); };
  bool bare = op->getNumResults() == 1 && !isa<FunctionType>(op->getResult(0).getType());
  out << " : (";
  llvm::interleaveComma(op->getOperandTypes(), out, printType);
  out << (bare ? ") -> " : ") -> (");
  llvm::interleaveComma(op->getResultTypes(), out, printType);
  if (!bare) out << ')';
}

} // namespace tfc

void tfcPrintGenericOp(TfcPrinter *printer, MlirOperation op, bool withName) {
  if (withName) tfc::printGeneric(printer->op(), unwrap(op));
  else printer->op().printGenericOp(unwrap(op), false);
}
