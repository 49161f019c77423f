#include "bridge/shims/flat.h"

#include "mlir/CAPI/IR.h"
#include "mlir/IR/BuiltinAttributes.h"

#include <flatbuffers/flatbuffers.h>
#include <flatbuffers/flexbuffers.h>

namespace fb = flatbuffers;

struct TfcFlatBuilder : fb::FlatBufferBuilder {
  using FlatBufferBuilder::FlatBufferBuilder;
};

namespace {

const uint8_t *bytesAt(const void *at) { return static_cast<const uint8_t *>(at); }

fb::Verifier verifierOf(MlirStringRef file) {
  fb::Verifier::Options options;
  options.check_alignment = false;
  return fb::Verifier(bytesAt(file.data),
                      std::min<size_t>(file.length, FLATBUFFERS_MAX_BUFFER_SIZE - 1), options);
}

fb::voffset_t entryOf(int slot) { return fb::FieldIndexToOffset(static_cast<fb::voffset_t>(slot)); }

void addFlexValue(flexbuffers::Builder &builder, mlir::Attribute value, bool isInMap) {
  if (auto entries = llvm::dyn_cast<mlir::DictionaryAttr>(value)) {
    size_t start = builder.StartMap();
    for (mlir::NamedAttribute entry : entries) {
      builder.Key(entry.getName().str());
      addFlexValue(builder, entry.getValue(), true);
    }
    builder.EndMap(start);
  } else if (auto items = llvm::dyn_cast<mlir::ArrayAttr>(value)) {
    size_t start = builder.StartVector();
    for (mlir::Attribute item : items) addFlexValue(builder, item, false);
    builder.EndVector(start, isInMap, false);
  } else if (auto text = llvm::dyn_cast<mlir::StringAttr>(value)) builder.String(text.str());
  else if (auto truth = llvm::dyn_cast<mlir::BoolAttr>(value)) builder.Bool(truth.getValue());
  else if (auto real = llvm::dyn_cast<mlir::FloatAttr>(value))
    builder.Float(static_cast<float>(real.getValueAsDouble()));
  else builder.Int(llvm::cast<mlir::IntegerAttr>(value).getValue().getSExtValue());
}

} // namespace

bool tfcFlatHasBytes(MlirStringRef file, const void *at, size_t size) {
  return verifierOf(file).VerifyFromPointer(bytesAt(at), size);
}

bool tfcFlatHasOffset(MlirStringRef file, const void *at) {
  return verifierOf(file).VerifyOffset(bytesAt(at) - bytesAt(file.data));
}

bool tfcFlatHasTable(MlirStringRef file, const void *table) {
  return verifierOf(file).VerifyTableStart(bytesAt(table));
}

bool tfcFlatHasVector(MlirStringRef file, const void *vector, size_t itemSize) {
  return verifierOf(file).VerifyVectorOrString(bytesAt(vector), itemSize);
}

bool tfcFlatHasString(MlirStringRef file, const void *string) {
  return verifierOf(file).VerifyString(static_cast<const fb::String *>(string));
}

const void *tfcFlatFollow(const void *offset) {
  return bytesAt(offset) + fb::ReadScalar<fb::uoffset_t>(offset);
}

const void *tfcFlatField(const void *table, int slot) {
  return static_cast<const fb::Table *>(table)->GetAddressOf(entryOf(slot));
}

int tfcFlatSlotCount(const void *table) {
  int size = fb::ReadScalar<fb::voffset_t>(static_cast<const fb::Table *>(table)->GetVTable());
  return std::max(0, (size - entryOf(0)) / static_cast<int>(sizeof(fb::voffset_t)));
}

const void *tfcFlatEndOfSlots(const void *table) {
  const uint8_t *slots = static_cast<const fb::Table *>(table)->GetVTable();
  return slots + fb::ReadScalar<fb::voffset_t>(slots);
}

MlirStringRef tfcFlatItems(const void *vector) {
  return {static_cast<const char *>(vector) + sizeof(fb::uoffset_t),
          fb::ReadScalar<fb::uoffset_t>(vector)};
}

TfcFlatBuilder *tfcFlatBuilderCreate(size_t capacity) { return new TfcFlatBuilder(capacity); }
void tfcFlatBuilderDestroy(void *builder) { delete static_cast<TfcFlatBuilder *>(builder); }
size_t tfcFlatBuiltSize(const TfcFlatBuilder *builder) { return builder->GetSize(); }

TfcFlatOffset tfcFlatBuildString(TfcFlatBuilder *builder, MlirStringRef text) {
  return builder->CreateString(text.length ? text.data : "", text.length).o;
}

TfcFlatOffset tfcFlatBuildVector(TfcFlatBuilder *builder, const void *items, size_t count,
                                 size_t itemSize, size_t alignment) {
  builder->ForceVectorAlignment(count, itemSize, alignment);
  builder->StartVector(count, itemSize);
  if (count) builder->PushBytes(bytesAt(items), count * itemSize);
  return builder->EndVector(count);
}

TfcFlatOffset tfcFlatBuildOffsets(TfcFlatBuilder *builder, const TfcFlatOffset *items,
                                  size_t count) {
  builder->StartVector(count, sizeof *items);
  for (TfcFlatOffset item : llvm::reverse(llvm::ArrayRef(items, count)))
    builder->PushElement(fb::Offset<void>(item));
  return builder->EndVector(count);
}

TfcFlatOffset tfcFlatBuildTable(TfcFlatBuilder *builder, const TfcFlatValue *fields, size_t count) {
  fb::uoffset_t start = builder->StartTable();
  for (const TfcFlatValue &field : llvm::ArrayRef(fields, count)) {
    fb::voffset_t entry = entryOf(field.slot);
    switch (field.size) {
    case 0: builder->AddOffset(entry, fb::Offset<void>(field.bits)); break;
    case 1: builder->AddElement<uint8_t>(entry, field.bits); break;
    case 2: builder->AddElement<uint16_t>(entry, field.bits); break;
    case 4: builder->AddElement<uint32_t>(entry, field.bits); break;
    default: builder->AddElement<uint64_t>(entry, field.bits);
    }
  }
  return builder->EndTable(start);
}

MlirStringRef tfcFlatFinish(TfcFlatBuilder *builder, TfcFlatOffset root, const char *identifier) {
  builder->Finish(fb::Offset<void>(root), identifier);
  return {reinterpret_cast<const char *>(builder->GetBufferPointer()), builder->GetSize()};
}

void tfcWriteFlexBuffer(MlirAttribute value, MlirStringCallback write, void *data) {
  flexbuffers::Builder builder;
  addFlexValue(builder, unwrap(value), false);
  builder.Finish();
  write({reinterpret_cast<const char *>(builder.GetBuffer().data()), builder.GetSize()}, data);
}
