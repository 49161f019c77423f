#include "bridge/shims/system.h"

#include "mlir/CAPI/Support.h"
#include "mlir/Pass/PassRegistry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <charconv>
#include <limits>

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
