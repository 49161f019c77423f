// The drivers are linked so that all calls of these functions come here first.
#include "bridge/registration.h"

#include "mlir/CAPI/IR.h"
#include "mlir/IR/BuiltinAttributes.h"
#include "llvm/ADT/StringExtras.h"

#include <charconv>

using namespace mlir;

LogicalResult verifyInMlir(Operation *op, bool recursively) asm("__real_" TFPASSES_VERIFY);
LogicalResult verifyQuickly(Operation *op, bool recursively) asm("__wrap_" TFPASSES_VERIFY);
LogicalResult verifyQuickly(Operation *op, bool recursively) {
  return tfcBridgeIsPlainlyValid(wrap(op), recursively) ? success() : verifyInMlir(op, recursively);
}

// LLVM writes one character at a time, and a string may be a whole program.
void escapeQuickly(StringRef text, raw_ostream &out) asm("__wrap_" TFPASSES_ESCAPE);
void escapeQuickly(StringRef text, raw_ostream &out) {
  static const auto plainBytes = [] {
    std::array<bool, 256> table{};
    for (char c = ' '; c <= '~'; ++c) table[c] = c != '"' && c != '\\';
    return table;
  }();
  for (; !text.empty(); text = text.substr(1)) {
    auto isPlain = [](unsigned char c) { return plainBytes[c]; };
    StringRef plain = text.take_front(llvm::find_if_not(text, isPlain) - text.begin());
    out << plain;
    text = text.drop_front(plain.size());
    if (text.starts_with('\\')) out << "\\\\";
    else if (!text.empty())
      out << '\\' << llvm::hexdigit(text[0] >> 4 & 15) << llvm::hexdigit(text[0] & 15);
  }
}

// The printer reads back each float that it writes, and LLVM does that with big integers.
void readInLlvm(APFloat *self, const llvm::fltSemantics &kind,
                StringRef text) asm("__real_" TFPASSES_READ_FLOAT);
void readQuickly(APFloat *self, const llvm::fltSemantics &kind,
                 StringRef text) asm("__wrap_" TFPASSES_READ_FLOAT);
void readQuickly(APFloat *self, const llvm::fltSemantics &kind, StringRef text) {
  float value = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), value);
  if (&kind == &APFloat::IEEEsingle() && end == text.end() && error == std::errc() &&
      std::isfinite(value))
    new (self) APFloat(value);
  else readInLlvm(self, kind, text);
}

// MLIR takes every scalar for a splat but one of zero bits, on which its printer then crashes.
bool isSplatInMlir(const DenseElementsAttr *self) asm("__real_" TFPASSES_IS_SPLAT);
bool isSplatOrScalar(const DenseElementsAttr *self) asm("__wrap_" TFPASSES_IS_SPLAT);
bool isSplatOrScalar(const DenseElementsAttr *self) {
  return isSplatInMlir(self) || self->getType().getRank() == 0;
}
