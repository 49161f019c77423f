// The types of tf_type and tf_executor: a row of tfcTypeDefs, with subtypes.
#include "bridge/bridge.hpp"

#include "mlir/IR/DialectImplementation.h"

using namespace mlir;

namespace tfc {
namespace {

struct RowStorage : TypeStorage {
  using KeyTy = std::tuple<const TfcTypeDef *, ArrayRef<Type>>;
  KeyTy key;
  explicit RowStorage(KeyTy key) : key(std::move(key)) {}
  bool operator==(const KeyTy &other) const { return key == other; }
  KeyTy getAsKey() const { return key; }
  static RowStorage *construct(TypeStorageAllocator &allocator, const KeyTy &key) {
    return new (allocator.allocate<RowStorage>())
        RowStorage({std::get<0>(key), allocator.copyInto(std::get<1>(key))});
  }
};

// MLIR wants a class for each dialect.
struct TfType : Type::TypeBase<TfType, Type, RowStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TfType)
  using Base::Base;
  static constexpr StringLiteral name = "tf_type.type";
};
struct ExecutorType : Type::TypeBase<ExecutorType, Type, RowStorage> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(ExecutorType)
  using Base::Base;
  static constexpr StringLiteral name = "tf_executor.type";
};

Type rowType(MLIRContext *context, const TfcTypeDef *def, ArrayRef<Type> subtypes) {
  if (def->kind & (kTfcControl | kTfcToken)) return ExecutorType::get(context, def, subtypes);
  return TfType::get(context, def, subtypes);
}

const RowStorage::KeyTy &keyOf(Type type) { return static_cast<RowStorage *>(type.getImpl())->key; }

const TfcTypeDef *findRow(StringRef dialect, StringRef keyword) {
  for (const TfcTypeDef *def = tfcTypeDefs; def->dialect; ++def)
    if (keyword == def->keyword && dialect == def->dialect) return def;
  // Older exports have keywords such as resource_handle.
  for (StringRef prefix : {"resource", "variant"})
    if (keyword != prefix && keyword.starts_with(prefix)) return findRow(dialect, prefix);
  return nullptr;
}

ParseResult parseSubtype(AsmParser &parser, SmallVectorImpl<Type> &subtypes) {
  if (parser.parseType(subtypes.emplace_back())) return failure();
  if (auto tensor = dyn_cast<TensorType>(subtypes.back())) {
    Type element = tensor.getElementType();
    if (element.isIntOrFloat() || isa<ComplexType, TfType>(element) ||
        element.getDialect().getNamespace() == "quant")
      return success();
  }
  return parser.emitError(parser.getNameLoc()) << "invalid subtype: " << subtypes.back();
}

} // namespace

TypeDialect::TypeDialect(StringRef name, MLIRContext *context, TypeID id)
    : Dialect(name, context, id) {
  if (name == "tf_executor") addTypes<ExecutorType>();
  if (name != "tf_type") return;
  addTypes<TfType>();
  addTfAttributes();
}

Type TypeDialect::parseType(DialectAsmParser &parser) const {
  // An alias may mean something else in the next file.
  StringRef text = parser.getFullSymbolSpec();
  std::unique_lock lock(spellings.mutex, std::defer_lock);
  if (text.find_first_of("!#") != StringRef::npos || !lock.try_lock()) return parseNewType(parser);
  Type &known = spellings.types[text];
  if (!known) known = parseNewType(parser);
  return known;
}

Type TypeDialect::parseNewType(DialectAsmParser &parser) const {
  StringRef keyword, dialect = getNamespace();
  if (parser.parseKeyword(&keyword)) return {};
  const TfcTypeDef *def = findRow(dialect, keyword);
  if (!def) {
    InFlightDiagnostic error = parser.emitError(parser.getNameLoc());
    if (dialect == "tf") error << "tf dialect has no types, potentially meant !tf_type." << keyword;
    else if (dialect == "tf_type") error << "unknown type in TF graph dialect: " << keyword;
    else error << "unknown " << dialect << " type: " << keyword;
    return {};
  }
  SmallVector<Type> subtypes;
  if (def->kind & (kTfcResource | kTfcVariant) &&
      parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalLessGreater,
                                     [&] { return parseSubtype(parser, subtypes); })) {
    parser.emitError(parser.getNameLoc()) << "invalid " << def->keyword << " type";
    return {};
  }
  return rowType(getContext(), def, subtypes);
}

void TypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  auto [def, subtypes] = keyOf(type);
  printer << def->keyword;
  if (!subtypes.empty()) printer << '<' << subtypes << '>';
}

Type executorType(MLIRContext *context, TfcElements kind) {
  const TfcTypeDef *def = tfcTypeDefs;
  while (def->kind != kind) ++def;
  return rowType(context, def, {});
}

} // namespace tfc

MlirType tfcShimTypeGet(MlirContext context, const TfcTypeDef *def, intptr_t count,
                        const MlirType *subtypes) {
  Dialect *dialect = unwrap(context)->getLoadedDialect(def->dialect);
  const TfcDialectDef *ours = tfcDialects;
  while (dialect && ours->name && ours != dialect->getTypeID().getAsOpaquePointer()) ++ours;
  if (!dialect || !ours->name) return {};
  SmallVector<Type> types;
  return wrap(tfc::rowType(unwrap(context), def, unwrapList(count, subtypes, types)));
}

const TfcTypeDef *tfcShimTypeDef(MlirType type, intptr_t *count, const MlirType **subtypes) {
  if (!isa<tfc::TfType, tfc::ExecutorType>(unwrap(type))) return nullptr;
  auto [def, own] = tfc::keyOf(unwrap(type));
  if (count) {
    *count = static_cast<intptr_t>(own.size());
    *subtypes = reinterpret_cast<const MlirType *>(own.data());
  }
  return def;
}
