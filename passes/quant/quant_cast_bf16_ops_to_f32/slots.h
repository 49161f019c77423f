// The bf16 values of a module as a graph, on which the width of each is chosen.
//
// A slot is a set of values that must have one type, such as the arguments and the result that
// carry one variable of a loop. Each use of a bf16 value is a flow, from the slot of the value into
// the slot whose type the user needs. A flow between slots of different widths needs a cast.
#pragma once
#include "ir/ir.h"

// Slots that every graph has.
enum {
  kTfcBitsSlot,       // What stays bf16.
  kTfcArithmeticSlot, // The operands and results of arithmetic.
  kTfcCastToF32Slot,  // The operands of casts, which take either width.
  kTfcCastToOtherSlot,
  kTfcFixedSlotCount,
};

typedef struct {
  intptr_t joined;      // The slot that it was joined to, or itself.
  MlirOperation source; // The constant or the cast to bf16 that is its only definition, if any.
  bool isRearranged;    // The results of an op that only rearranges elements, at either width.
  bool isWide;
  bool hasNarrowUse;
} TfcSlot;

typedef struct {
  MlirOperation user;
  intptr_t operand;
  intptr_t from, to;
} TfcSlotFlow;

typedef struct {
  TfcRun *run;
  TFC_VECTOR(TfcSlot) slots;
  TFC_VECTOR(TfcSlotFlow) flows;
  TfcMap values;  // To the number of its slot.
  TfcMap results; // The same for the pair of a function and the position of a result.
  TfcOps ops;     // Those that have a bf16 operand or result, in program order.
  TfcOps functions;
  int64_t arithmeticCount;
} TfcSlots;

// Every slot number in the result is that of a slot which is joined to no other.
TfcSlots tfcFindSlots(TfcRun *run, MlirOperation module);

// Sets `isWide` and `hasNarrowUse`.
void tfcChooseWidths(TfcSlots *graph, bool dropRoundTrips);
// Whether the user gets f32.
bool tfcFlowIsWide(const TfcSlots *graph, TfcSlotFlow flow);
