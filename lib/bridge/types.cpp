// The types and attributes of our dialects. Both have the TypeID of their dialect, so one class
// serves them all. A type is a row of tfcTypeDefs with subtypes, an attribute a TfcAttrSyntax with
// its payload.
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

struct PayloadStorage : AttributeStorage {
  using KeyTy = std::tuple<const TfcDialectDef *, const TfcAttrSyntax *, Attribute, Type>;
  KeyTy key;
  explicit PayloadStorage(KeyTy key) : key(std::move(key)) {}
  bool operator==(const KeyTy &other) const { return key == other; }
  KeyTy getAsKey() const { return key; }
  static PayloadStorage *construct(AttributeStorageAllocator &allocator, const KeyTy &key) {
    return new (allocator.allocate<PayloadStorage>()) PayloadStorage(key);
  }
};

const TfcDialectDef *dialectNamed(StringRef name) {
  const TfcDialectDef *const *def = tfcDialects;
  while (name != (*def)->name) ++def;
  return *def;
}

struct RowType : Type::TypeBase<RowType, Type, RowStorage> {
  using Base::Base;
  static bool classof(Type type) { return type.getTypeID() == type.getDialect().getTypeID(); }
  static RowType get(MLIRContext *context, const TfcTypeDef *def, ArrayRef<Type> subtypes) {
    return detail::TypeUniquer::getWithTypeID<RowType>(
        context, TypeID::getFromOpaquePointer(dialectNamed(def->dialect)), def, subtypes);
  }
  const RowStorage::KeyTy &key() const { return getImpl()->key; }
};

// MLIR does not print the type `none`.
struct PayloadAttr : Attribute::AttrBase<PayloadAttr, Attribute, PayloadStorage, TypedAttr::Trait> {
  using Base::Base;
  static bool classof(Attribute attr) { return attr.getTypeID() == attr.getDialect().getTypeID(); }
  static PayloadAttr get(MLIRContext *context, const TfcDialectDef *dialect,
                         const TfcAttrSyntax *syntax, Attribute payload, Type type) {
    return detail::AttributeUniquer::getWithTypeID<PayloadAttr>(
        context, TypeID::getFromOpaquePointer(dialect), dialect, syntax, payload, type);
  }
  const TfcAttrSyntax *syntax() const { return std::get<1>(getImpl()->key); }
  Attribute payload() const { return std::get<2>(getImpl()->key); }
  Type getType() const { return std::get<3>(getImpl()->key); }
};

} // namespace

TypeDialect::TypeDialect(const TfcDialectDef &def, MLIRContext *context)
    : Dialect(def.name, context, TypeID::getFromOpaquePointer(&def)), def(def) {
  allowUnknownTypes(def.keepsUnknownSyntax ||
                    (def.wasUnknown && getContext()->allowsUnregisteredDialects()));
  addType(getTypeID(),
          AbstractType::get(*this, RowType::getInterfaceMap(), RowType::getHasTraitFn(),
                            RowType::getWalkImmediateSubElementsFn(),
                            RowType::getReplaceImmediateSubElementsFn(), getTypeID(), def.name));
  detail::TypeUniquer::registerType<RowType>(context, getTypeID());
  addAttribute(getTypeID(), AbstractAttribute::get(*this, PayloadAttr::getInterfaceMap(),
                                                   PayloadAttr::getHasTraitFn(),
                                                   PayloadAttr::getWalkImmediateSubElementsFn(),
                                                   PayloadAttr::getReplaceImmediateSubElementsFn(),
                                                   getTypeID(), def.name));
  detail::AttributeUniquer::registerAttribute<PayloadAttr>(context, getTypeID());
}

Type TypeDialect::parseType(DialectAsmParser &parser) const {
  TfcParser handle{parser};
  auto parse = [&] { return unwrap(tfcParseOwnType(&def, wrap(getContext()), &handle)); };
  StringRef text = parser.getFullSymbolSpec();
  if (allowsUnknownTypes() && !tfcKnowsKeyword(&def, wrap(text), true))
    return OpaqueType::get(StringAttr::get(getContext(), def.name), text);
  // An alias may mean something else in the next file.
  std::unique_lock lock(spellings.mutex, std::defer_lock);
  if (text.find_first_of("!#") != StringRef::npos || !lock.try_lock()) return parse();
  Type &known = spellings.types[text];
  if (!known) known = parse();
  return known;
}

void TypeDialect::printType(Type type, DialectAsmPrinter &printer) const {
  auto [row, subtypes] = cast<RowType>(type).key();
  printer << row->keyword;
  if (!subtypes.empty()) printer << '<' << subtypes << '>';
}

Attribute TypeDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  StringRef text = parser.getFullSymbolSpec();
  if (allowsUnknownTypes() && !tfcKnowsKeyword(&def, wrap(text), false))
    return OpaqueAttr::get(StringAttr::get(getContext(), def.name), text,
                           type ? type : NoneType::get(getContext()));
  TfcParser handle{parser};
  return unwrap(tfcParseOwnAttr(&def, wrap(getContext()), &handle, wrap(type)));
}

void TypeDialect::printAttribute(Attribute attr, DialectAsmPrinter &printer) const {
  TfcPrinter handle{printer};
  auto own = cast<PayloadAttr>(attr);
  tfcPrintOwnAttr(own.syntax(), &handle, wrap(own.payload()));
}

} // namespace tfc

MlirType tfcShimTypeGet(MlirContext context, const TfcTypeDef *def, intptr_t count,
                        const MlirType *subtypes) {
  Dialect *dialect = unwrap(context)->getLoadedDialect(def->dialect);
  if (!dialect || dialect->getTypeID().getAsOpaquePointer() != tfc::dialectNamed(def->dialect))
    return {};
  SmallVector<Type> types;
  return wrap(tfc::RowType::get(unwrap(context), def, unwrapList(count, subtypes, types)));
}

const TfcTypeDef *tfcShimTypeDef(MlirType type, intptr_t *count, const MlirType **subtypes) {
  auto own = dyn_cast<tfc::RowType>(unwrap(type));
  if (!own) return nullptr;
  auto [def, types] = own.key();
  if (count) {
    *count = static_cast<intptr_t>(types.size());
    *subtypes = reinterpret_cast<const MlirType *>(types.data());
  }
  return def;
}

MlirAttribute tfcShimAttrPayload(MlirAttribute attr, const char *dialect, const char *keyword) {
  auto own = dyn_cast<tfc::PayloadAttr>(unwrap(attr));
  bool isIt = own && (!dialect || (!strcmp(own.syntax()->keyword, keyword) &&
                                   own.getDialect().getNamespace() == dialect));
  return wrap(isIt ? own.payload() : Attribute());
}

MlirAttribute tfcShimAttrGet(const char *dialect, const char *keyword, MlirAttribute payload,
                             MlirType type) {
  MLIRContext *context = unwrap(payload).getContext();
  const TfcDialectDef *def = tfc::dialectNamed(dialect);
  const TfcAttrSyntax *syntax = def->attrs;
  while (strcmp(syntax->keyword, keyword) != 0) ++syntax;
  return wrap(tfc::PayloadAttr::get(context, def, syntax, unwrap(payload),
                                    type.ptr ? unwrap(type) : NoneType::get(context)));
}
