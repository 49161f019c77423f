#include "pass/functionalize/frames.h"

typedef struct {
  TfcDraft *draft;
  MlirBlock block;
  TfcFrames frames;
  TfcMap ofResults; // Nodes to the frame that their results are in.
  TfcMap byName;    // A frame and a name, to the inner frame.
} Search;

static bool isSource(MlirOperation op) { return tfcIsOp(op, tf_executor_NextIteration_Source); }

static TfcFrame *addFrame(Search *search, TfcFrame *parent) {
  TfcArena *arena = search->draft->run->arena;
  TfcFrame *frame = TFC_NEW(arena, TfcFrame, 1);
  frame->parent = parent;
  TFC_PUSH(arena, search->frames, frame);
  return frame;
}

// Null after declining. A Source has no frame until its Sink, so it has no say.
static TfcFrame *frameOfInputs(Search *search, MlirOperation node) {
  TfcFrame *outermost = *search->frames.data, *frame = NULL;
  TFC_FOR_EACH (input, tfcInputs(search->draft->run, node)) {
    MlirOperation producer = tfcDefiningNode(search->block, input);
    if (isSource(producer)) {
      if (tfcIsOp(node, tf_executor_Merge) ? !tfcValueIndex(input) : tfcValueIndex(input) == 1)
        continue;
      tfcDecline(search->draft, node, "uses a NextIteration, as only the Merge of a loop may");
      return NULL;
    }
    TfcFrame *own = producer.ptr ? tfcMapGet(&search->ofResults, producer.ptr) : outermost;
    if (!own || (frame && frame != own)) {
      tfcDecline(search->draft, node, "%s",
                 own ? "has inputs from different frames" : "is part of a cycle outside a loop");
      return NULL;
    }
    frame = own;
  }
  return frame ? frame : outermost;
}

static bool pinsInsideLoop(Search *search, MlirOperation node) {
  if (!tfcIsPlainPin(node)) return false;
  TFC_FOR_EACH (input, tfcInputs(search->draft->run, node)) {
    MlirOperation producer = tfcDefiningNode(search->block, input);
    const TfcFrame *frame = tfcMapGet(&search->ofResults, producer.ptr);
    if (isSource(producer) || (frame && frame->parent)) return true;
  }
  return false;
}

static bool place(Search *search, MlirOperation node) {
  TfcDraft *draft = search->draft;
  TfcArena *arena = draft->run->arena;
  TfcFrame *frame = frameOfInputs(search, node);
  if (!frame) return false;
  if (!frame->parent && tfcIsOp(node, tf_executor_NextIteration_Sink))
    return tfcDecline(draft, node, "is part of a cycle outside a loop");
  if (!frame->parent && TFC_IS_ANY_OP(node, tf_executor_Exit, tf_executor_LoopCond))
    return tfcDecline(draft, node, "is outside any loop");
  if (frame->parent && tfcIsOp(node, tf_executor_fetch))
    return tfcDecline(draft, node, "takes a value that leaves its loop without an Exit");

  if (tfcIsOp(node, tf_executor_Enter)) {
    TfcMapEntry *inner =
        tfcMapAtPair(arena, &search->byName, frame, tfcAttr(node, attr_frame_name).ptr);
    if (!inner->value) inner->value = addFrame(search, frame);
    frame = inner->value;
    TFC_PUSH(arena, frame->enters, node);
  } else if (tfcIsOp(node, tf_executor_Exit)) {
    TFC_PUSH(arena, frame->exits, node);
    frame = frame->parent;
  } else if (tfcIsOp(node, tf_executor_NextIteration_Sink)) {
    TFC_PUSH(arena, frame->sinks, node);
  } else {
    TFC_PUSH(arena, frame->nodes, node);
  }
  if (tfcIsOp(node, tf_executor_LoopCond)) {
    if (frame->loopCond.ptr) return tfcDecline(draft, node, "is the second LoopCond of its frame");
    frame->loopCond = node;
  }
  tfcMapSet(arena, &search->ofResults, node.ptr, frame);
  return true;
}

bool tfcFindFrames(TfcDraft *draft, MlirOperation graph, TfcFrames *frames) {
  Search search = {draft, tfcBody(graph, 0)};
  addFrame(&search, NULL);
  TFC_FOR_EACH_OP (node, search.block) {
    if (isSource(node)) continue;
    if (!(pinsInsideLoop(&search, node) ? tfcDropPin(draft, node) : place(&search, node)))
      return false;
  }
  TFC_FOR_EACH (frame, search.frames)
    if (frame->parent && !frame->loopCond.ptr)
      return tfcDecline(draft, *frame->enters.data, "opens a frame that has no LoopCond");
  *frames = search.frames;
  return true;
}
