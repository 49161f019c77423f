#include "bridge/shims/ir.h"
#include "bridge/shims/trait_ids.hpp"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/IR/AsmState.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

using namespace mlir;

MlirStringRef tfcShimOpName(MlirOperation op) { return wrap(unwrap(op)->getName().getStringRef()); }
MlirOperation tfcShimPreviousOp(MlirOperation op) { return wrap(unwrap(op)->getPrevNode()); }

MlirOperation tfcShimLastOp(MlirBlock block) {
  return wrap(unwrap(block)->empty() ? nullptr : &unwrap(block)->back());
}

bool tfcShimIsSymbolTable(MlirOperation op) { return unwrap(op)->hasTrait<OpTrait::SymbolTable>(); }

bool tfcShimIsIsolated(MlirOperation op) {
  return unwrap(op)->hasTrait<OpTrait::IsIsolatedFromAbove>();
}

void tfcShimAppendOperand(MlirOperation op, MlirValue value) {
  unwrap(op)->insertOperands(unwrap(op)->getNumOperands(), unwrap(value));
}

bool tfcShimIsTerminator(MlirOperation op) { return unwrap(op)->hasTrait<OpTrait::IsTerminator>(); }
bool tfcShimHasNoEffects(MlirOperation op) { return isMemoryEffectFree(unwrap(op)); }
bool tfcShimIsTriviallyDead(MlirOperation op) { return isOpTriviallyDead(unwrap(op)); }

template <typename Visit> static bool walkWithin(Operation &root, bool isPreOrder, Visit &visit) {
  for (Region &region : root.getRegions())
    for (Block &block : region)
      for (Operation &op : block)
        if ((isPreOrder && !visit(op)) ||
            (op.getNumRegions() && !walkWithin(op, isPreOrder, visit)) ||
            (!isPreOrder && !visit(op)))
          return false;
  return true;
}

void tfcShimWalk(MlirOperation root, MlirWalkOrder order, MlirStringRef name,
                 bool (*visit)(MlirOperation op, void *data), void *data) {
  StringAttr wanted =
      name.length ? StringAttr::get(unwrap(root)->getContext(), unwrap(name)) : nullptr;
  auto visitWanted = [&](Operation &op) {
    return (wanted && op.getName().getIdentifier() != wanted) || visit(wrap(&op), data);
  };
  walkWithin(*unwrap(root), order == MlirWalkPreOrder, visitWanted);
}

void tfcShimPrintBuffered(MlirOperation op, MlirOpPrintingFlags flags, MlirStringCallback write,
                          void *data) {
  detail::CallbackOstream stream(write, data);
  stream.SetBuffered();
  unwrap(op)->print(stream, *unwrap(flags));
  stream.flush();
}

void tfcShimEraseArguments(MlirBlock block, const bool *isErased) {
  llvm::BitVector erased(unwrap(block)->getNumArguments());
  for (unsigned i = 0; i < erased.size(); ++i) erased[i] = isErased[i];
  unwrap(block)->eraseArguments(erased);
}

TfcTensorParts tfcShimTensor(MlirType type) {
  if (auto ranked = dyn_cast_if_present<RankedTensorType>(unwrap(type))) {
    ArrayRef<int64_t> shape = ranked.getShape();
    return {wrap(ranked.getElementType()), static_cast<intptr_t>(shape.size()), shape.data()};
  }
  auto unranked = dyn_cast_if_present<UnrankedTensorType>(unwrap(type));
  return {wrap(unranked ? unranked.getElementType() : Type()), -1, nullptr};
}

bool tfcShimReadInt(MlirAttribute attr, int64_t *value) {
  auto integer = dyn_cast_if_present<IntegerAttr>(unwrap(attr));
  if (!integer) return false;
  auto type = dyn_cast<IntegerType>(integer.getType());
  if (type && (type.getWidth() > 64 || (type.getWidth() == 1 && type.isSignless()))) return false;
  APInt bits = integer.getValue();
  *value =
      type && type.isUnsigned() ? static_cast<int64_t>(bits.getZExtValue()) : bits.getSExtValue();
  return true;
}

MlirAttribute tfcShimResizeSplat(MlirAttribute splat, MlirType type) {
  return wrap(cast<DenseElementsAttr>(unwrap(splat)).resizeSplat(cast<ShapedType>(unwrap(type))));
}

MlirAttribute tfcShimInherentAttrs(MlirOperation op) {
  return wrap(unwrap(op)->getPropertiesAsAttribute());
}

MlirAttribute tfcShimDiscardableAttrs(MlirOperation op) {
  return wrap(unwrap(op)->getRawDictionaryAttrs());
}

void tfcShimSetInherentAttrs(MlirOperation op, MlirAttribute dictionary) {
  Operation *target = unwrap(op);
  (void)target->setPropertiesFromAttribute(unwrap(dictionary), [&] { return target->emitError(); });
}

void tfcShimSetDiscardableAttrs(MlirOperation op, MlirAttribute dictionary) {
  unwrap(op)->setDiscardableAttrs(cast<DictionaryAttr>(unwrap(dictionary)));
}

// A handle is the pointer that it wraps.
template <typename Handle> static auto unwrapAll(const Handle *handles, size_t count) {
  return ArrayRef(reinterpret_cast<const decltype(unwrap(*handles)) *>(handles), count);
}

static NamedAttrList combine(MLIRContext *context, ArrayRef<TfcAttr> attrs) {
  NamedAttrList list;
  for (const TfcAttr &attr : attrs) {
    if (!attr.value.ptr && list.empty()) continue;
    StringAttr name = attr.id.ptr ? unwrap(attr.id) : StringAttr::get(context, attr.name);
    attr.value.ptr ? list.set(name, unwrap(attr.value)) : list.erase(name);
  }
  return list;
}

MlirAttribute tfcShimDictionary(MlirContext context, intptr_t count, const TfcAttr *attrs) {
  return wrap(combine(unwrap(context), ArrayRef(attrs, count)).getDictionary(unwrap(context)));
}

MlirOperation tfcShimCreateOp(MlirStringRef name, bool (*isRow)(MlirTypeID id),
                              MlirLocation location, intptr_t operandCount,
                              const MlirValue *operands, intptr_t resultCount,
                              const MlirType *results, intptr_t attrCount, const TfcAttr *attrs,
                              intptr_t regionCount) {
  MLIRContext *context = unwrap(location).getContext();
  OperationName opName(unwrap(name), context);
  // MLIR would intern a dictionary of all attributes, and another for each inherent one.
  NamedAttrList inherent, rest;
  bool isOurs = attrCount && isRow(wrap(opName.getTypeID()));
  bool splits = isOurs || opName.getStringRef() == "func.func";
  for (NamedAttribute attr : combine(context, ArrayRef(attrs, attrCount)))
    (splits && llvm::is_contained(opName.getAttributeNames(), attr.getName()) ? inherent : rest)
        .push_back(attr);
  Operation *op = Operation::create(unwrap(location), opName, unwrapAll(results, resultCount),
                                    unwrapAll(operands, operandCount), std::move(rest), nullptr, {},
                                    regionCount);
  if (!isOurs)
    for (NamedAttribute attr : inherent) op->setInherentAttr(attr.getName(), attr.getValue());
  else if (!inherent.empty())
    tfcShimSetInherentAttrs(wrap(op), wrap(inherent.getDictionary(context)));
  return wrap(op);
}

MlirOperation tfcShimCloneWithOperands(MlirOperation op, const MlirValue *operands) {
  Operation *model = unwrap(op);
  return wrap(Operation::create(model->getLoc(), model->getName(), model->getResultTypes(),
                                unwrapAll(operands, model->getNumOperands()),
                                model->getRawDictionaryAttrs(), model->getPropertiesStorage(),
                                model->getSuccessors(), 0));
}

void tfcShimEmit(TfcSeverity severity, MlirOperation op, bool showsOp, MlirStringRef message,
                 MlirLocation noteAt, MlirStringRef note) {
  Operation *at = unwrap(op);
  InFlightDiagnostic diagnostic = severity == kTfcWarning  ? emitWarning(at->getLoc())
                                  : severity == kTfcRemark ? emitRemark(at->getLoc())
                                  : showsOp                ? at->emitError()
                                                           : emitError(at->getLoc());
  if (severity == kTfcOpError) diagnostic << "'" << at->getName() << "' op ";
  diagnostic << Twine(unwrap(message));
  if (noteAt.ptr) diagnostic.attachNote(unwrap(noteAt)) << Twine(unwrap(note));
}

void tfcShimEmitAt(TfcSeverity severity, MlirLocation location, MlirStringRef message,
                   intptr_t noteCount, const MlirStringRef *notes) {
  Location at = unwrap(location);
  InFlightDiagnostic diagnostic = severity == kTfcWarning  ? emitWarning(at)
                                  : severity == kTfcRemark ? emitRemark(at)
                                                           : emitError(at);
  diagnostic << Twine(unwrap(message));
  for (MlirStringRef note : ArrayRef(notes, noteCount))
    diagnostic.attachNote() << Twine(unwrap(note));
}

static SymbolTableCollection *unwrap(TfcSymbolTables *tables) {
  return reinterpret_cast<SymbolTableCollection *>(tables);
}

TfcSymbolTables *tfcShimSymbolTablesCreate() {
  return reinterpret_cast<TfcSymbolTables *>(new SymbolTableCollection);
}

void tfcShimSymbolTablesDestroy(void *tables) {
  delete static_cast<SymbolTableCollection *>(tables);
}

MlirSymbolTable tfcShimSymbolTable(TfcSymbolTables *tables, MlirOperation owner) {
  return wrap(&unwrap(tables)->getSymbolTable(unwrap(owner)));
}

void tfcShimForgetSymbol(MlirSymbolTable table, MlirOperation symbol) {
  unwrap(table)->remove(unwrap(symbol));
}

MlirOperation tfcShimLookup(TfcSymbolTables *tables, MlirOperation owner, MlirAttribute symbol) {
  return wrap(unwrap(tables)->lookupSymbolIn(unwrap(owner), cast<SymbolRefAttr>(unwrap(symbol))));
}

// A quick look, `depth` levels into lists, that spares most attributes a replacer.
static bool isPlainData(Attribute attr, int depth) {
  if (auto array = dyn_cast<ArrayAttr>(attr))
    return depth &&
           llvm::all_of(array, [&](Attribute item) { return isPlainData(item, depth - 1); });
  if (auto dictionary = dyn_cast<DictionaryAttr>(attr))
    return depth && llvm::all_of(dictionary, [&](NamedAttribute item) {
             return isPlainData(item.getValue(), depth - 1);
           });
  if (isa<StringAttr, IntegerAttr, FloatAttr, TypeAttr, UnitAttr, DenseArrayAttr,
          DenseElementsAttr>(attr))
    return true;
  Attribute payload = unwrap(tfcShimAttrPayload(wrap(attr), nullptr, nullptr));
  return payload && isPlainData(payload, 0);
}

bool tfcShimIsPlainData(MlirAttribute attr) { return isPlainData(unwrap(attr), 3); }

MlirAttribute tfcShimMapSymbols(MlirAttribute attr,
                                MlirAttribute (*visit)(MlirAttribute symbol, void *data),
                                void *data) {
  if (isa<SymbolRefAttr>(unwrap(attr))) return visit(attr, data);
  if (tfcShimIsPlainData(attr)) return attr;
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](SymbolRefAttr symbol) {
    return std::make_pair(unwrap(visit(wrap(symbol), data)), WalkResult::skip());
  });
  return wrap(replacer.replace(unwrap(attr)));
}

MlirStringRef tfcShimResourceBytes(MlirAttribute attr) {
  AsmResourceBlob *blob = cast<DenseResourceElementsAttr>(unwrap(attr)).getRawHandle().getBlob();
  return blob ? MlirStringRef{blob->getData().data(), blob->getData().size()} : MlirStringRef{};
}

MlirStringRef tfcShimResourceName(MlirAttribute attr) {
  return wrap(cast<DenseResourceElementsAttr>(unwrap(attr)).getRawHandle().getKey());
}

MlirAttribute tfcShimResourceCreate(MlirType type, MlirStringRef name, size_t size, void **bytes) {
  AsmResourceBlob blob = HeapAsmResourceBlob::allocate(size, alignof(uint64_t));
  *bytes = blob.getMutableData().data();
  return wrap(DenseResourceElementsAttr::get(cast<ShapedType>(unwrap(type)), unwrap(name),
                                             std::move(blob)));
}
