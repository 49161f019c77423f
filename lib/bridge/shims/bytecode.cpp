#include "bridge/shims/bytecode.hpp"

#include "mlir/Bytecode/BytecodeReader.h"
#include "mlir/Bytecode/BytecodeWriter.h"
#include "mlir/CAPI/IR.h"
#include "mlir/CAPI/Support.h"
#include "mlir/CAPI/Utils.h"
#include "llvm/Support/MemoryBufferRef.h"

using namespace mlir;

struct TfcDecoder {
  DialectBytecodeReader &reader;
};

struct TfcEncoder {
  DialectBytecodeWriter &writer;
};

Attribute tfc::Encoding::readAttribute(DialectBytecodeReader &reader) const {
  TfcDecoder decoder{reader};
  return unwrap(hooks.decodeAttr(wrap(getContext()), &decoder));
}

Type tfc::Encoding::readType(DialectBytecodeReader &reader) const {
  TfcDecoder decoder{reader};
  return unwrap(hooks.decodeType(wrap(getContext()), &decoder));
}

LogicalResult tfc::Encoding::writeAttribute(Attribute attr, DialectBytecodeWriter &writer) const {
  TfcEncoder encoder{writer};
  return success(hooks.encodeAttr(&encoder, wrap(attr)));
}

LogicalResult tfc::Encoding::writeType(Type type, DialectBytecodeWriter &writer) const {
  TfcEncoder encoder{writer};
  return success(hooks.encodeType(&encoder, wrap(type)));
}

bool tfcDecodingError(TfcDecoder *decoder, MlirStringRef message) {
  decoder->reader.emitError(unwrap(message));
  return false;
}

bool tfcDecodeUnsigned(TfcDecoder *decoder, uint64_t *value) {
  return succeeded(decoder->reader.readVarInt(*value));
}

bool tfcDecodeSigned(TfcDecoder *decoder, int64_t *value) {
  return succeeded(decoder->reader.readSignedVarInt(*value));
}

bool tfcDecodeString(TfcDecoder *decoder, MlirStringRef *text) {
  StringRef found;
  LogicalResult result = decoder->reader.readString(found);
  *text = wrap(found);
  return succeeded(result);
}

bool tfcDecodeBlob(TfcDecoder *decoder, MlirStringRef *bytes) {
  ArrayRef<char> found;
  LogicalResult result = decoder->reader.readBlob(found);
  *bytes = {found.data(), found.size()};
  return succeeded(result);
}

MlirAttribute tfcDecodeAttr(TfcDecoder *decoder) {
  Attribute attr;
  return wrap(succeeded(decoder->reader.readAttribute(attr)) ? attr : Attribute());
}

MlirType tfcDecodeType(TfcDecoder *decoder) {
  Type type;
  return wrap(succeeded(decoder->reader.readType(type)) ? type : Type());
}

MlirAttribute tfcDecodeNumber(TfcDecoder *decoder, MlirType numberType) {
  Type type = unwrap(numberType);
  if (auto real = dyn_cast<FloatType>(type)) {
    std::optional<APFloat> value =
        decoder->reader.readAPFloatWithKnownSemantics(real.getFloatSemantics());
    return wrap(value ? Attribute(FloatAttr::get(type, *value)) : Attribute());
  }
  unsigned width = type.isInteger() ? type.getIntOrFloatBitWidth() : 64;
  if (!type.isIntOrIndex() || !width || width > 64) {
    decoder->reader.emitError("a number cannot have the type ") << type;
    return {};
  }
  std::optional<APInt> value = decoder->reader.readAPIntWithKnownWidth(width);
  return wrap(value ? Attribute(IntegerAttr::get(type, *value)) : Attribute());
}

void tfcEncodeUnsigned(TfcEncoder *encoder, uint64_t value) { encoder->writer.writeVarInt(value); }

void tfcEncodeSigned(TfcEncoder *encoder, int64_t value) {
  encoder->writer.writeSignedVarInt(value);
}

void tfcEncodeString(TfcEncoder *encoder, MlirStringRef text) {
  encoder->writer.writeOwnedString(unwrap(text));
}

void tfcEncodeBlob(TfcEncoder *encoder, MlirStringRef bytes) {
  encoder->writer.writeOwnedBlob({bytes.data, bytes.length});
}

void tfcEncodeAttr(TfcEncoder *encoder, MlirAttribute attr) {
  encoder->writer.writeAttribute(unwrap(attr));
}

void tfcEncodeType(TfcEncoder *encoder, MlirType type) { encoder->writer.writeType(unwrap(type)); }

void tfcEncodeNumber(TfcEncoder *encoder, MlirAttribute number) {
  if (auto real = dyn_cast<FloatAttr>(unwrap(number)))
    encoder->writer.writeAPFloatWithKnownSemantics(real.getValue());
  else encoder->writer.writeAPIntWithKnownWidth(cast<IntegerAttr>(unwrap(number)).getValue());
}

MlirStringRef tfcShimDenseBytes(MlirAttribute dense) {
  ArrayRef<char> bytes = cast<DenseElementsAttr>(unwrap(dense)).getRawData();
  return {bytes.data(), bytes.size()};
}

MlirOperation tfcShimReadBytecode(MlirContext context, MlirStringRef bytes, MlirStringRef name) {
  Block block;
  if (failed(readBytecodeFile({unwrap(bytes), unwrap(name)}, &block,
                              ParserConfig(unwrap(context), false))))
    return {};
  if (!llvm::hasSingleElement(block)) {
    emitError(FileLineColLoc::get(unwrap(context), unwrap(name), 0, 0),
              "expected one top-level op");
    return {};
  }
  Operation *op = &block.front();
  op->remove();
  return wrap(op);
}

bool tfcShimWriteBytecode(MlirOperation op, MlirStringRef producer, int64_t version,
                          MlirStringCallback write, void *data) {
  BytecodeWriterConfig config(unwrap(producer));
  config.setDesiredBytecodeVersion(version);
  detail::CallbackOstream stream(write, data);
  return succeeded(writeBytecodeToFile(unwrap(op), stream, config));
}
