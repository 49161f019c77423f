#include "bridge/shims/system.h"

#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

#include <charconv>
#include <limits>

using llvm::dyn_cast;

int tfcShimReadFile(MlirStringRef path, MlirStringRef *bytes, void **owner) {
  auto file = llvm::MemoryBuffer::getFileOrSTDIN(unwrap(path));
  if (!file) return file.getError().value();
  *bytes = wrap((*file)->getBuffer());
  *owner = file->release();
  return 0;
}

void tfcShimReleaseFile(void *owner) { delete static_cast<llvm::MemoryBuffer *>(owner); }

void tfcShimRemoveTree(const char *path) {
  // NOLINTNEXTLINE(bugprone-unused-return-value): it ignores errors, and nothing could be done
  llvm::sys::fs::remove_directories(path);
}

bool tfcShimParseReal(MlirStringRef text, double *value) {
  return !unwrap(text).getAsDouble(*value);
}

size_t tfcShimPrintReal(double value, bool isFloat, char text[kTfcRealTextSize]) {
  constexpr auto format = std::chars_format::general;
  char *limit = text + kTfcRealTextSize;
  if (!isFloat) return std::to_chars(text, limit, value, format).ptr - text;
  auto narrow = static_cast<float>(value);
  char *end = std::to_chars(text, limit, narrow, format).ptr;
  // Readers round to a double first, which leads a few short forms to the neighbouring float.
  std::from_chars(text, end, value);
  if (static_cast<float>(value) != narrow)
    end = std::to_chars(text, limit, narrow, format, std::numeric_limits<float>::max_digits10).ptr;
  return end - text;
}

bool tfcShimIsUtf8(MlirStringRef text) { return llvm::json::isUTF8(unwrap(text)); }

static void printJson(llvm::json::OStream &json, mlir::Attribute value) {
  auto utf8 = [](llvm::StringRef text) {
    return llvm::json::isUTF8(text) ? text.str() : llvm::json::fixUTF8(text);
  };
  if (auto entries = dyn_cast<mlir::DictionaryAttr>(value))
    json.object([&] {
      for (mlir::NamedAttribute entry : entries) {
        json.attributeBegin(utf8(entry.getName()));
        printJson(json, entry.getValue());
        json.attributeEnd();
      }
    });
  else if (auto items = dyn_cast<mlir::ArrayAttr>(value))
    json.array([&] {
      for (mlir::Attribute item : items) printJson(json, item);
    });
  else if (auto text = dyn_cast<mlir::StringAttr>(value)) json.value(utf8(text));
  else if (auto truth = dyn_cast<mlir::BoolAttr>(value)) json.value(truth.getValue());
  else if (auto number = dyn_cast<mlir::IntegerAttr>(value)) json.value(number.getInt());
  else json.value(nullptr);
}

void tfcShimPrintJson(MlirAttribute value, MlirStringCallback write, void *data) {
  mlir::detail::CallbackOstream stream(write, data);
  llvm::json::OStream json(stream, 2);
  printJson(json, unwrap(value));
  stream << '\n';
}

bool tfcShimIsPassName(MlirStringRef name) {
  return mlir::PassInfo::lookup(unwrap(name)) || mlir::PassPipelineInfo::lookup(unwrap(name));
}

bool tfcShimIsInteger(MlirStringRef text) {
  int64_t value;
  return !unwrap(text).getAsInteger(0, value);
}

bool tfcShimIsFloat(MlirStringRef text) {
  double value;
  return llvm::to_float(unwrap(text), value);
}

unsigned tfcShimEditDistance(MlirStringRef a, MlirStringRef b) {
  return unwrap(a).edit_distance(unwrap(b));
}
