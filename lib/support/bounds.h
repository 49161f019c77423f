// Every limit on what the input may ask for. docs/limits.md explains them to users.
#pragma once

enum {
  // Brackets open at once in a text file. MLIR's parser, verifier and printer recurse on them.
  kTfcMaxNesting = 1000,
  // TensorFlow's own limit. A pass leaves alone what has, or would get, a higher rank.
  kTfcMaxRank = 254,
  // Errors of one run of a pass that print their op, and functions of a module that is printed so.
  kTfcMaxShownOps = 10,
  // Ops of a loop's condition that is evaluated.
  kTfcMaxConditionOps = 256,
  // Replicas of a TPU cluster.
  kTfcMaxReplicas = 65536,
  // Results that the `: N` of an op of TFRT may stand for.
  kTfcMaxKernelResults = 65536,
  // Ops that one run of a pass may add by cloning functions.
  kTfcMaxClonedOps = 2000000,
  // Matrices that one batched product may be unrolled into.
  kTfcMaxUnrolledBatch = 4096,
  // Elements of a constant that is read as a list of sizes, axes or indices.
  kTfcMaxIndexElements = 65536,
  // Resources that the analyses tell apart for one handle or one callee. More count as unknown.
  kTfcMaxTrackedResources = 256,
  // Signatures and other ends of a model's graph that functionalization tells apart.
  kTfcMaxClients = 256,
  // Ops that an op with effects follows directly, on average, in a large block.
  kTfcMaxEdgesPerEffect = 16,
  // Regions within each other that inlining may bring about.
  kTfcMaxInlinedNesting = 256,
  // Bodies within each other through which the rows of a batch are followed, and how often each op
  // is looked at for that, on average.
  kTfcMaxTracedDepth = 600,
  kTfcMaxTracesPerOp = 200,
  // Regions, or attributes and types, within each other in bytecode.
  kTfcMaxBytecodeNesting = 4000,
  // The operands of an op that is evaluated while compiling.
  kTfcMaxFoldedOperandBytes = 128 << 20,
  // Its results, unless they are at most twice as large as the operands.
  kTfcMaxFoldedResultBytes = 8 << 10,
  // The multiplications of a matrix product or a convolution that is evaluated.
  kTfcMaxFoldedMultiplications = 1 << 28,
  // Elements of the integers that are evaluated in StableHLO, which are sizes.
  kTfcMaxHloEvaluatedElements = 256,
  // Groups of a convolution that tfc-from-stablehlo spells out, each with ops of its own.
  kTfcMaxUnrolledGroups = 4096,
  // Rounds of simplification in tfc-optimize-for-inference. Each opens a level of constant
  // branches.
  kTfcMaxInferenceRounds = 64,
  // Weights that it may copy for one of their users, and constants that it may store twice.
  kTfcMaxCopiedWeightBytes = 1 << 20,
  kTfcMaxRepeatedConstantBytes = 1 << 10,
  // What it keeps free below the size of a message, for the nodes that it adds.
  kTfcBytesForNewNodes = 64 << 20,
  // The paths that the check of control edges follows: so many for each edge, and these besides.
  kTfcMaxPathsPerControlEdge = 64,
  kTfcMaxSpareControlPaths = 1 << 18,
  // Messages within each other in a protocol buffer, and its size. Both are TensorFlow's limits.
  kTfcMaxMessageDepth = 100,
  kTfcMaxMessageBytes = 0x7FFFFFFF,
  // Results and inputs that the nodes of a model stand for without spelling them out.
  kTfcMaxImpliedValues = 1 << 21,
  // Bytes of tensors that are filled up with their last value. Further ones stay opaque.
  kTfcMaxFilledBytes = 256 << 20,
  // What reading a .tflite file may visit or copy for each of its bytes. Offsets can be shared.
  kTfcMaxLiteVisitsPerByte = 16,
  // The data that one is written with, and the part of it that stands for a variable's value.
  kTfcMaxLiteGibibytes = 64,
  kTfcMaxLiteVariableBytes = 1 << 20,
  // Names under which one object of a SavedModel is exported, and the length of each.
  kTfcMaxObjectNames = 64,
  kTfcMaxObjectNameBytes = 1024,
};
