// The attributes of tf_type: a keyword, with what follows it held as a builtin attribute.
#include "bridge/bridge.hpp"

#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tfc {
namespace {

struct Storage : AttributeStorage {
  using KeyTy = std::tuple<StringAttr, Attribute, Type>;
  KeyTy key;
  explicit Storage(KeyTy key) : key(std::move(key)) {}
  bool operator==(const KeyTy &other) const { return key == other; }
  KeyTy getAsKey() const { return key; }
  static Storage *construct(AttributeStorageAllocator &allocator, const KeyTy &key) {
    return new (allocator.allocate<Storage>()) Storage(key);
  }
};

// Only tensor_proto has a type other than `none`, which MLIR does not print.
struct TfAttr : Attribute::AttrBase<TfAttr, Attribute, Storage, TypedAttr::Trait> {
  MLIR_DEFINE_EXPLICIT_INTERNAL_INLINE_TYPE_ID(TfAttr)
  using Base::Base;
  static constexpr StringLiteral name = "tf_type.attribute";
  StringRef keyword() const { return std::get<0>(getImpl()->key); }
  Attribute payload() const { return std::get<1>(getImpl()->key); }
  Type getType() const { return std::get<2>(getImpl()->key); }
};

Attribute fail(AsmParser &parser, SMLoc location, const Twine &message) {
  parser.emitError(location, message);
  return {};
}

Attribute parseShape(AsmParser &parser) {
  if (succeeded(parser.parseOptionalStar()))
    return succeeded(parser.parseOptionalGreater())
               ? parser.getBuilder().getUnitAttr()
               : fail(parser, parser.getCurrentLocation(),
                      "expected `>` after `*` when parsing a tf.shape attribute");
  SmallVector<int64_t> dims;
  while (failed(parser.parseOptionalGreater())) {
    if (!dims.empty() && parser.parseXInDimensionList()) return {};
    SMLoc location = parser.getCurrentLocation();
    int64_t &size = dims.emplace_back(ShapedType::kDynamic);
    if (succeeded(parser.parseOptionalQuestion())) continue;
    OptionalParseResult number = parser.parseOptionalDecimalInteger(size);
    if (!number.has_value() || failed(*number))
      return fail(parser, location, "expected an integer or `?` when parsing a tf.shape attribute");
  }
  return parser.getBuilder().getDenseI64ArrayAttr(dims);
}

void printShape(AsmPrinter &printer, Attribute payload) {
  if (auto dims = dyn_cast<DenseI64ArrayAttr>(payload))
    printer.printDimensionList(dims.asArrayRef());
  else printer << '*';
}

Attribute parseFunc(AsmParser &parser) {
  SMLoc location = parser.getCurrentLocation();
  Attribute symbol, attrs;
  if (parser.parseAttribute(symbol) || !isa<StringAttr, SymbolRefAttr>(symbol))
    return fail(parser, location, "expected symbol while parsing tf.func attribute");
  if (auto text = dyn_cast<StringAttr>(symbol); text && !text.empty())
    return fail(parser, location,
                "expected empty string or symbol while parsing tf.func attribute");
  if (parser.parseComma()) return {};
  location = parser.getCurrentLocation();
  if (parser.parseAttribute(attrs) || !isa<DictionaryAttr>(attrs))
    return fail(parser, location, "expected Dictionary attribute while parsing tf.func attribute");
  return parser.parseGreater() ? Attribute() : parser.getBuilder().getArrayAttr({symbol, attrs});
}

void printFunc(AsmPrinter &printer, Attribute payload) {
  printer << cast<ArrayAttr>(payload).getValue();
}

Attribute parsePlaceholder(AsmParser &parser) {
  std::string text;
  if (parser.parseOptionalString(&text))
    return fail(parser, parser.getCurrentLocation(),
                "expected string while parsing tf.placeholder attribute");
  return parser.parseGreater() ? Attribute() : parser.getBuilder().getStringAttr(text);
}

void printPlaceholder(AsmPrinter &printer, Attribute payload) { printer << payload; }

// `a = 1, b = 2`, and for a version optionally `, bad_consumers = [1, 2]`.
Attribute parseNumbers(AsmParser &parser, StringRef first, StringRef second) {
  SmallVector<int32_t> numbers;
  auto number = [&] { return parser.parseInteger(numbers.emplace_back()); };
  auto field = [&](StringRef name) { return parser.parseKeyword(name) || parser.parseEqual(); };
  if (field(first) || number() || parser.parseComma() || field(second) || number()) return {};
  if (first == "producer" && succeeded(parser.parseOptionalComma()) &&
      (field("bad_consumers") ||
       parser.parseCommaSeparatedList(AsmParser::Delimiter::Square, number)))
    return {};
  return parser.parseGreater() ? Attribute() : parser.getBuilder().getDenseI32ArrayAttr(numbers);
}

void printNumbers(AsmPrinter &printer, Attribute payload, StringRef first, StringRef second) {
  ArrayRef<int32_t> numbers = cast<DenseI32ArrayAttr>(payload);
  printer << first << " = " << numbers[0] << ", " << second << " = " << numbers[1];
  if (numbers.size() > 2) printer << ", bad_consumers = [" << numbers.drop_front(2) << ']';
}

// An array of the keyword, the array of arguments, and the trailing attribute if there is one.
Attribute parseFullType(AsmParser &parser) {
  static constexpr StringLiteral keywords =
      " unset var any product named for_each callable tensor array optional literal encoded "
      "shape_tensor bool uint8 uint16 uint32 uint64 int8 int16 int32 int64 half float double "
      "bfloat16 complex64 complex128 string dataset ragged iterator mutex_lock legacy_variant ";
  SMLoc location = parser.getCurrentLocation();
  StringRef keyword;
  if (parser.parseKeyword(&keyword)) return {};
  if (!keywords.contains((" " + keyword + " ").str()))
    return fail(parser, location, "unknown full type: " + keyword);
  SmallVector<Attribute> arguments;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalLessGreater, [&] {
        return success(arguments.emplace_back(parseFullType(parser)) != nullptr);
      }))
    return {};
  Builder &builder = parser.getBuilder();
  SmallVector<Attribute> parts{builder.getStringAttr(keyword), builder.getArrayAttr(arguments)};
  Attribute trailing;
  if (OptionalParseResult found = parser.parseOptionalAttribute(trailing); found.has_value()) {
    if (failed(*found)) return {};
    parts.push_back(trailing);
  }
  return builder.getArrayAttr(parts);
}

void printFullType(AsmPrinter &printer, Attribute payload) {
  auto parts = cast<ArrayAttr>(payload);
  printer << cast<StringAttr>(parts[0]).getValue();
  if (auto arguments = cast<ArrayAttr>(parts[1]); !arguments.empty()) {
    printer << '<';
    llvm::interleaveComma(arguments, printer,
                          [&](Attribute type) { printFullType(printer, type); });
    printer << '>';
  }
  if (parts.size() > 2) printer << ' ' << parts[2];
}

Attribute parseTensorProto(AsmParser &parser) {
  std::string hex, bytes;
  if (parser.parseColon() || parser.parseString(&hex)) return {};
  if (!StringRef(hex).starts_with("0x"))
    return fail(parser, parser.getNameLoc(), "Hex string doesn't start with `0x`");
  if (!llvm::tryGetFromHex(StringRef(hex).drop_front(2), bytes))
    return fail(parser, parser.getNameLoc(), "expected only hexadecimal digits after `0x`");
  return parser.getBuilder().getStringAttr(bytes);
}

// What stands between the angle brackets. Each parser also takes the closing one.
const struct {
  StringRef keyword;
  Attribute (*parse)(AsmParser &);
  void (*print)(AsmPrinter &, Attribute);
} forms[] = {
    {"shape", parseShape, printShape},
    {"func", parseFunc, printFunc},
    {"placeholder", parsePlaceholder, printPlaceholder},
    {"version", [](AsmParser &p) { return parseNumbers(p, "producer", "min_consumer"); },
     [](AsmPrinter &p, Attribute a) { printNumbers(p, a, "producer", "min_consumer"); }},
    {"gpu_device_metadata", [](AsmParser &p) { return parseNumbers(p, "cc_major", "cc_minor"); },
     [](AsmPrinter &p, Attribute a) { printNumbers(p, a, "cc_major", "cc_minor"); }},
    {"full_type",
     [](AsmParser &p) {
       Attribute type = parseFullType(p);
       return type && !p.parseGreater() ? type : Attribute();
     },
     printFullType},
};

} // namespace

void TypeDialect::addTfAttributes() { addAttributes<TfAttr>(); }

Attribute TypeDialect::parseAttribute(DialectAsmParser &parser, Type type) const {
  StringRef keyword;
  if (parser.parseKeyword(&keyword)) return {};
  if (getNamespace() == "tf")
    return fail(parser, parser.getNameLoc(),
                "tf dialect has no attributes, potentially meant #tf_type." + keyword);
  const auto *form =
      llvm::find_if(forms, [&](const auto &form) { return form.keyword == keyword; });
  bool isProto = keyword == "tensor_proto";
  if (getNamespace() != "tf_type" || (form == std::end(forms) && !isProto))
    return fail(parser, parser.getNameLoc(),
                "unknown attribute `" + keyword + "` in dialect `" + getNamespace() + "`");
  if (isProto && !isa_and_present<TensorType>(type))
    return fail(parser, parser.getNameLoc(), "expected a tensor type after tensor_proto");
  Attribute payload = isProto              ? parseTensorProto(parser)
                      : parser.parseLess() ? Attribute()
                                           : form->parse(parser);
  if (!payload) return {};
  Builder &builder = parser.getBuilder();
  return TfAttr::get(getContext(), builder.getStringAttr(keyword), payload,
                     isProto ? type : builder.getNoneType());
}

void TypeDialect::printAttribute(Attribute attr, DialectAsmPrinter &printer) const {
  auto own = cast<TfAttr>(attr);
  printer << own.keyword();
  for (const auto &form : forms)
    if (form.keyword == own.keyword()) {
      printer << '<';
      form.print(printer, own.payload());
      printer << '>';
      return;
    }
  printer << " : \"0x" << llvm::toHex(cast<StringAttr>(own.payload()).getValue()) << '"';
}

} // namespace tfc

MlirAttribute tfcShimAttrPayload(MlirAttribute attr, const char *keyword) {
  auto own = dyn_cast<tfc::TfAttr>(unwrap(attr));
  return wrap(own && own.keyword() == keyword ? own.payload() : Attribute());
}

MlirAttribute tfcShimAttrGet(const char *keyword, MlirAttribute payload, MlirType type) {
  Builder builder(unwrap(payload).getContext());
  return wrap(tfc::TfAttr::get(builder.getContext(), builder.getStringAttr(keyword),
                               unwrap(payload), type.ptr ? unwrap(type) : builder.getNoneType()));
}
