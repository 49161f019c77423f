// The custom syntax of tf_device.
#include "bridge/bridge.hpp"
#include "support/bounds.h"

#include "mlir/IR/Builders.h"

using namespace mlir;

namespace tfc {
namespace {

ParseResult parseReturn(OpAsmParser &parser, OperationState &state) {
  return failure(parser.parseOptionalAttrDict(state.attributes) ||
                 parseTypedOperands(parser, state));
}

void printReturn(OpAsmPrinter &printer, Operation *op) {
  printDiscardable(printer, op);
  printTypedOperands(printer, op);
}

// `[%a, %b] as %r: T` or `%a as %p: T`.
struct ReplicaInput {
  bool packed = false;
  Operands operands;
  OpAsmParser::Argument argument;
};

ParseResult parseReplicaInput(OpAsmParser &parser, ReplicaInput &input) {
  input.packed = failed(parser.parseOptionalLSquare());
  if (input.packed ? failed(parser.parseOperand(input.operands.emplace_back()))
                   : parser.parseOperandList(input.operands) || parser.parseRSquare())
    return failure();
  return failure(parser.parseKeyword("as") || parser.parseArgument(input.argument, true));
}

ParseResult parseReplicate(OpAsmParser &parser, OperationState &state) {
  SmallVector<ReplicaInput> inputs, packed;
  if (parser.parseCommaSeparatedList(AsmParser::Delimiter::OptionalParen,
                                     [&] {
                                       ReplicaInput input;
                                       if (parseReplicaInput(parser, input)) return failure();
                                       (input.packed ? packed : inputs).push_back(input);
                                       return success();
                                     }) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  auto attr = dyn_cast_or_null<IntegerAttr>(state.attributes.get("n"));
  int64_t n = attr && attr.getType().isSignlessInteger(32) ? attr.getInt() : 0;
  if (n < 2)
    return parser.emitError(parser.getNameLoc()) << "expects 'n' to be at least 2, got " << n;

  inputs.append(packed);
  SmallVector<OpAsmParser::Argument> arguments;
  int32_t sizes[2] = {};
  for (const ReplicaInput &input : inputs) {
    if (!input.packed && static_cast<int64_t>(input.operands.size()) != n)
      return parser.emitError(parser.getNameLoc())
             << "expects number of operands for replicated input " << arguments.size()
             << " to be 'n' (" << n << "), got " << input.operands.size();
    if (parser.resolveOperands(input.operands, input.argument.type, state.operands))
      return failure();
    arguments.push_back(input.argument);
    sizes[input.packed] += static_cast<int32_t>(input.operands.size());
  }
  state.attributes.set("operandSegmentSizes", parser.getBuilder().getDenseI32ArrayAttr(sizes));
  if (parseBody(parser, state, "tf_device.return", arguments)) return failure();

  // The text does not list the results, so only this bounds the memory that it can ask for.
  Operation &terminator = state.regions.front()->front().back();
  if (terminator.getNumOperands() && n > kTfcMaxReplicas)
    return parser.emitError(parser.getNameLoc())
           << "expects 'n' to be at most " << int{kTfcMaxReplicas} << ", got " << n;
  for (Type type : terminator.getOperandTypes()) state.types.append(n, type);
  return success();
}

int64_t replicaCount(Operation *op) { return op->getAttrOfType<IntegerAttr>("n").getInt(); }

// The operands that a block argument stands for.
OperandRange inputsOf(Operation *op, BlockArgument argument) {
  int64_t n = replicaCount(op), index = argument.getArgNumber();
  int64_t replicated = op->getAttrOfType<DenseI32ArrayAttr>("operandSegmentSizes")[0] / n;
  return index < replicated ? op->getOperands().slice(index * n, n)
                            : op->getOperands().slice(replicated * (n - 1) + index, 1);
}

// The syntax takes the types of operands and results from the block.
bool fitsReplicate(Operation *op) {
  Block &body = op->getRegion(0).front();
  for (BlockArgument argument : body.getArguments())
    for (Type type : inputsOf(op, argument).getTypes())
      if (type != argument.getType()) return false;
  return llvm::all_of(op->getResults(), [&](OpResult result) {
    return result.getType() ==
           body.back().getOperand(result.getResultNumber() / replicaCount(op)).getType();
  });
}

void printReplicate(OpAsmPrinter &printer, Operation *op) {
  if (op->getNumOperands()) {
    printer << '(';
    llvm::interleaveComma(op->getRegion(0).getArguments(), printer, [&](BlockArgument argument) {
      OperandRange inputs = inputsOf(op, argument);
      if (inputs.size() > 1) printer << '[' << inputs << ']';
      else printer << inputs;
      printer << " as " << argument << ": " << argument.getType();
    });
    printer << ')';
  }
  printer.printOptionalAttrDict(op->getAttrs(), {"operandSegmentSizes"});
  printer << ' ';
  printer.printRegion(op->getRegion(0), false);
}

ParseResult parseText(OpAsmParser &parser, OperationState &state, StringRef name) {
  std::string text;
  if (parser.parseString(&text)) return failure();
  state.addAttribute(name, parser.getBuilder().getStringAttr(text));
  return success();
}

ParseResult parseRemoteRun(OpAsmParser &parser, OperationState &state) {
  StringAttr callee;
  Operands operands;
  FunctionType type;
  if (parseText(parser, state, "host") || parser.parseSymbolName(callee) ||
      parser.parseOperandList(operands, AsmParser::Delimiter::Paren) ||
      parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(type))
    return failure();
  state.addAttribute("callee", FlatSymbolRefAttr::get(callee));
  state.addTypes(type.getResults());
  return parser.resolveOperands(operands, type.getInputs(), parser.getNameLoc(), state.operands);
}

void printRemoteRun(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getAttr("host") << ' ' << op->getAttr("callee") << '(' << op->getOperands()
          << ')';
  printDiscardable(printer, op);
  printer << " : ";
  printer.printFunctionalType(op);
}

ParseResult parseSend(OpAsmParser &parser, OperationState &state) {
  OpAsmParser::UnresolvedOperand value;
  Type type;
  return failure(parser.parseOperand(value) || parseText(parser, state, "key") ||
                 parseText(parser, state, "dst_host") ||
                 parser.parseOptionalAttrDict(state.attributes) || parser.parseColonType(type) ||
                 parser.resolveOperand(value, type, state.operands));
}

void printSend(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getOperand(0) << ' ' << op->getAttr("key") << ' '
          << op->getAttr("dst_host");
  printDiscardable(printer, op);
  printer << " : " << op->getOperand(0).getType();
}

ParseResult parseReceive(OpAsmParser &parser, OperationState &state) {
  return failure(parseText(parser, state, "key") || parseText(parser, state, "src_host") ||
                 parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()));
}

void printReceive(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getAttr("key") << ' ' << op->getAttr("src_host");
  printDiscardable(printer, op);
  printer << " : " << op->getResult(0).getType();
}

const Syntax table[] = {
    {"tf_device.return", parseReturn, printReturn},
    {"tf_device.replicate", parseReplicate, printReplicate, fitsReplicate},
    {"tf_device.remote_run", parseRemoteRun, printRemoteRun},
    {"tf_device.send", parseSend, printSend},
    {"tf_device.receive", parseReceive, printReceive},
};

} // namespace

ArrayRef<Syntax> deviceSyntax() { return table; }

} // namespace tfc
