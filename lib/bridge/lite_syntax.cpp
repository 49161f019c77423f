// The custom syntax of tfl's binary ops: `%a, %b {attrs} : T`, or the generic form without quotes.
#include "bridge/bridge.hpp"

using namespace mlir;

namespace tfc {
namespace {

ParseResult parseBinary(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  if (succeeded(parser.parseOptionalLParen()))
    return failure(parser.parseOperandList(operands) || parser.parseRParen() ||
                   parser.parseGenericOperationAfterOpName(state, ArrayRef(operands)));
  return failure(parser.parseOperandList(operands) ||
                 parser.parseOptionalAttrDict(state.attributes) ||
                 parser.parseColonType(state.types.emplace_back()) ||
                 parser.resolveOperands(operands, state.types.front(), state.operands));
}

void printBinary(OpAsmPrinter &printer, Operation *op) {
  Type type = op->getResult(0).getType();
  if (llvm::any_of(op->getOperandTypes(), [&](Type other) { return other != type; }))
    return printer.printGenericOp(op, false);
  printer << ' ' << op->getOperands();
  printer.printOptionalAttrDict(op->getAttrs());
  printer << " : " << type;
}

const Syntax table[] = {
    {"tfl.add", parseBinary, printBinary},     {"tfl.sub", parseBinary, printBinary},
    {"tfl.mul", parseBinary, printBinary},     {"tfl.less", parseBinary, printBinary},
    {"tfl.greater", parseBinary, printBinary}, {"tfl.logical_and", parseBinary, printBinary},
};

} // namespace

ArrayRef<Syntax> liteSyntax() { return table; }

} // namespace tfc
