#include "format/proto/binary.h"

#include "support/bounds.h"

static const char tooDeep[] = "its messages nest deeper than the limit of 100";
_Static_assert(kTfcMaxMessageDepth == 100, "the message names the limit");

// protobuf-c recurses without a limit, and copies a list each time that a message is given again.
// It asks for memory in each message that it starts, so this is where both can be stopped.
typedef struct {
  TfcArena *arena;
  uintptr_t firstFrame;
  size_t bytesLeft;
  const char *problem;
} Budget;

static void *allocateWithinBudget(void *data, size_t size) {
  enum { kStackPerMessage = 2048 };
  Budget *budget = data;
  uintptr_t stackUsed = budget->firstFrame - (uintptr_t)__builtin_frame_address(0);
  if (stackUsed > (uintptr_t)kStackPerMessage * kTfcMaxMessageDepth) budget->problem = tooDeep;
  else if (size > budget->bytesLeft) budget->problem = "it repeats its parts too often";
  if (budget->problem) return NULL;
  budget->bytesLeft -= size;
  return tfcAllocateRaw(budget->arena, size, 1);
}

static void leaveToArena(void *data, void *memory) {
  (void)data;
  (void)memory;
}

void *tfcParseBinary(TfcArena *arena, const ProtobufCMessageDescriptor *kind, MlirStringRef bytes,
                     const char **problem) {
  // Two bytes are enough for an empty message of the largest kind.
  enum { kMemoryPerByte = 256, kMemoryForAny = 1 << 16 };
  Budget budget = {arena, (uintptr_t)__builtin_frame_address(0),
                   bytes.length * kMemoryPerByte + kMemoryForAny};
  void *message = NULL;
  if (bytes.length > kTfcMaxMessageBytes)
    budget.problem = "it has 2 GiB or more, which TensorFlow cannot read either";
  else
    message = protobuf_c_message_unpack(
        kind, &(ProtobufCAllocator){allocateWithinBudget, leaveToArena, &budget}, bytes.length,
        (const uint8_t *)bytes.data);
  TfcMessageFault fault = message ? tfcNormalize(arena, message) : kTfcNoMessageFault;
  if (fault == kTfcNestsTooDeeply) budget.problem = tooDeep;
  if ((!message || fault) && !budget.problem)
    budget.problem = "it is cut short, damaged or of another format";
  if (problem) *problem = budget.problem;
  return budget.problem ? NULL : message;
}

size_t tfcBinarySize(const void *message) { return protobuf_c_message_get_packed_size(message); }

MlirStringRef tfcSerialize(TfcArena *arena, const void *message) {
  uint8_t *bytes = tfcAllocateRaw(arena, tfcBinarySize(message), 1);
  return mlirStringRefCreate((const char *)bytes, protobuf_c_message_pack(message, bytes));
}

bool tfcMessagesEqual(const void *a, const void *b) {
  TfcArena scratch = {0};
  bool equal = tfcTextEqual(tfcSerialize(&scratch, a), tfcSerialize(&scratch, b));
  tfcArenaFree(&scratch);
  return equal;
}
