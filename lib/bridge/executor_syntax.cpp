// The custom syntax of tf_executor.
#include "bridge/bridge.hpp"

#include "mlir/IR/Builders.h"
#include "llvm/ADT/StringExtras.h"

using namespace mlir;

namespace tfc {

ParseResult parseTypedOperands(OpAsmParser &parser, OperationState &state) {
  SMLoc location = parser.getCurrentLocation();
  Operands operands;
  SmallVector<Type> types;
  return failure(parser.parseOperandList(operands) ||
                 (!operands.empty() && parser.parseColonTypeList(types)) ||
                 parser.resolveOperands(operands, types, location, state.operands));
}

void printTypedOperands(OpAsmPrinter &printer, Operation *op) {
  if (op->getNumOperands()) printer << ' ' << op->getOperands() << " : " << op->getOperandTypes();
}

static void terminate(OperationState &state, StringRef name, ValueRange values = {}) {
  Region &body = *state.regions.front();
  if (body.empty()) body.emplaceBlock();
  if (!body.back().empty() && body.back().back().hasTrait<OpTrait::IsTerminator>()) return;
  OpBuilder builder(state.getContext());
  builder.setInsertionPointToEnd(&body.back());
  builder.create(state.location, builder.getStringAttr(name), values);
}

ParseResult parseBody(OpAsmParser &parser, OperationState &state, StringRef terminator,
                      ArrayRef<OpAsmParser::Argument> arguments) {
  Region &body = *state.addRegion();
  if (parser.parseRegion(body, arguments)) return failure();
  if (!body.empty() && !body.hasOneBlock())
    return parser.emitError(parser.getNameLoc(), "expects a single block region");
  terminate(state, terminator);
  if (body.front().back().getName().getStringRef() == terminator) return success();
  return parser.emitError(parser.getNameLoc()) << "expects a " << terminator << " terminator";
}

namespace {

Type control(MLIRContext *context) { return executorType(context, kTfcControl); }
Type scalar(MLIRContext *context, unsigned bits) {
  return RankedTensorType::get({}, IntegerType::get(context, bits));
}
ParseResult parseAttrs(OpAsmParser &parser, OperationState &state) {
  return parser.parseOptionalAttrDict(state.attributes);
}
ParseResult fail(OpAsmParser &parser, StringRef message) {
  return parser.emitError(parser.getNameLoc(), message);
}

// Gives the operands their types, which are controls after those in `data`, and parses attributes.
ParseResult finish(OpAsmParser &parser, OperationState &state, const Operands &operands,
                   ArrayRef<Type> data) {
  SmallVector<Type> types(data);
  types.resize(std::max(operands.size(), data.size()), control(state.getContext()));
  return failure(parser.resolveOperands(operands, types, parser.getNameLoc(), state.operands) ||
                 parseAttrs(parser, state));
}

ParseResult parseGraph(OpAsmParser &parser, OperationState &state) {
  if (parseBody(parser, state, "tf_executor.fetch")) return failure();
  for (Type type : state.regions.front()->front().back().getOperandTypes()) {
    if (type == control(state.getContext())) break;
    state.addTypes(type);
  }
  return parseAttrs(parser, state);
}

void printGraph(OpAsmPrinter &printer, Operation *op) {
  printer << ' ';
  printer.printRegion(op->getRegion(0));
  printDiscardable(printer, op);
}

ParseResult parseTerminator(OpAsmParser &parser, OperationState &state) {
  return failure(parseTypedOperands(parser, state) || parseAttrs(parser, state));
}

void printTerminator(OpAsmPrinter &printer, Operation *op) {
  printTypedOperands(printer, op);
  printDiscardable(printer, op);
}

ParseResult parseIsland(OpAsmParser &parser, OperationState &state) {
  Operands controls;
  if (parser.parseOperandList(controls, AsmParser::Delimiter::OptionalParen)) return failure();
  if (succeeded(parser.parseOptionalKeyword("wraps"))) {
    Block &block = state.addRegion()->emplaceBlock();
    Operation *wrapped = parser.parseGenericOperation(&block, block.begin());
    if (!wrapped) return failure();
    state.location = wrapped->getLoc();
    terminate(state, "tf_executor.yield", wrapped->getResults());
  } else if (parseBody(parser, state, "tf_executor.yield")) {
    return failure();
  }
  state.addTypes(state.regions.front()->front().back().getOperandTypes());
  state.addTypes(control(state.getContext()));
  return finish(parser, state, controls, {});
}

void printIsland(OpAsmPrinter &printer, Operation *op) {
  if (op->getNumOperands()) printer << '(' << op->getOperands() << ')';
  // `wraps` has room for one location and for no attributes of the island.
  Operation *wrapped = unwrap(tfcWrappedOp(wrap(op)));
  if (!wrapped || !op->getRawDictionaryAttrs().empty() || wrapped->getLoc() != op->getLoc() ||
      wrapped->getNextNode()->getLoc() != op->getLoc() ||
      !wrapped->getNextNode()->getRawDictionaryAttrs().empty())
    return printGraph(printer, op);
  printer << " wraps ";
  printGeneric(printer, wrapped);
}

// The operand and result types that one data type stands for, without the controls.
struct Implied {
  SmallVector<Type, 2> inputs, outputs;
};

Implied implied(OperationName name, Type data) {
  MLIRContext *context = name.getContext();
  if (name.stripDialect() == "Switch") return {{data, scalar(context, 1)}, {data, data}};
  if (name.stripDialect() == "Merge") return {{data, data}, {data, scalar(context, 32)}};
  return {{data}, {data}};
}

// `: T attrs`, or with a function type in place of T.
ParseResult parseSignature(OpAsmParser &parser, OperationState &state, const Operands &operands) {
  SmallVector<Type> types;
  if (parser.parseColonTypeList(types)) return failure();
  StringRef name = state.name.stripDialect();
  if (types.size() != 1)
    return fail(parser, name == "LoopCond" ? " expects a single data type"
                                           : " expects only a single data type");
  auto full = dyn_cast<FunctionType>(types[0]);
  if (name == "Switch" && (full ? full.getNumInputs() : operands.size()) < 2)
    return fail(parser, " expects a single data type and a predicate");
  if (full) {
    if (name == "Enter" && !full.getNumInputs()) return fail(parser, " expects a data input");
    state.addTypes(full.getResults());
    return finish(parser, state, operands, full.getInputs());
  }
  if (name == "Merge" && operands.size() < 2)
    return fail(parser, " expects two data operands, or a function type");
  Implied implies = implied(state.name, types[0]);
  state.addTypes(implies.outputs);
  state.addTypes(control(state.getContext()));
  return finish(parser, state, operands, implies.inputs);
}

bool fitsOneType(Operation *op) {
  Implied implies = implied(op->getName(), op->getResultTypes().front());
  implies.inputs.resize(std::max<size_t>(op->getNumOperands(), implies.inputs.size()),
                        control(op->getContext()));
  return llvm::equal(implies.inputs, op->getOperandTypes()) &&
         llvm::equal(implies.outputs, op->getResults().drop_back().getTypes());
}

void printSignature(OpAsmPrinter &printer, Operation *op) {
  printer << " : ";
  if (fitsOneType(op)) printer << op->getResultTypes().front();
  else printer.printFunctionalType(op);
  printDiscardable(printer, op);
}

ParseResult parseRouter(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  if (parser.parseOperandList(operands)) return failure();
  if (operands.empty()) return fail(parser, "expects at least one operand");
  return parseSignature(parser, state, operands);
}

void printRouter(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getOperands();
  printSignature(printer, op);
}

ParseResult parseEnter(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  std::string frame;
  int64_t iterations = 10;
  if (parser.parseOperandList(operands)) return failure();
  if (operands.empty()) return fail(parser, " expects at least one data operand");
  if (parser.parseKeyword("frame") || parser.parseString(&frame) ||
      (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
       parser.parseInteger(iterations)))
    return failure();
  Builder &builder = parser.getBuilder();
  state.addAttribute("frame_name", builder.getStringAttr(frame));
  state.addAttribute("parallel_iterations", builder.getI64IntegerAttr(iterations));
  state.addAttribute("is_constant",
                     builder.getBoolAttr(succeeded(parser.parseOptionalKeyword("constant"))));
  return parseSignature(parser, state, operands);
}

void printEnter(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getOperands() << " frame ";
  printer.printString(op->getAttrOfType<StringAttr>("frame_name"));
  if (auto iterations = op->getAttrOfType<IntegerAttr>("parallel_iterations");
      iterations && iterations.getInt() != 10)
    printer << " parallel_iterations " << iterations.getInt();
  if (auto constant = op->getAttrOfType<BoolAttr>("is_constant"); constant && constant.getValue())
    printer << " constant ";
  printSignature(printer, op);
}

ParseResult parseSwitchN(OpAsmParser &parser, OperationState &state) {
  // The text does not list the outputs, so only this bounds the memory that it can ask for.
  constexpr int64_t maxOutputs = 1 << 20;
  Operands operands;
  SmallVector<Type> types;
  int64_t count;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(count) ||
      parser.parseOperandList(operands, AsmParser::Delimiter::OptionalParen) ||
      parser.parseColonTypeList(types))
    return failure();
  if (types.size() != 1) return fail(parser, " expects only a single data type");
  if (count <= 0) return fail(parser, " expects a positive number of outputs");
  if (count > maxOutputs) return fail(parser, " has too many outputs");
  state.addAttribute("num_outs", parser.getBuilder().getI64IntegerAttr(count));
  state.types.assign(count, types[0]);
  state.addTypes(control(state.getContext()));
  return finish(parser, state, operands, {types[0], scalar(state.getContext(), 32)});
}

bool fitsSwitchN(Operation *op) {
  return op->getNumResults() > 1 && op->getOperand(1).getType() == scalar(op->getContext(), 32) &&
         llvm::all_of(op->getResults().drop_back().getTypes(),
                      [&](Type type) { return type == op->getOperand(0).getType(); });
}

void printSwitchN(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getOperands().take_front(2) << " of " << op->getNumResults() - 1;
  if (op->getNumOperands() > 2) printer << " (" << op->getOperands().drop_front(2) << ')';
  printer << " : " << op->getResultTypes().front();
  printDiscardable(printer, op);
}

ParseResult parseSource(OpAsmParser &parser, OperationState &state) {
  if (parser.parseColonType(state.types.emplace_back())) return failure();
  state.addTypes({executorType(state.getContext(), kTfcToken), control(state.getContext())});
  return parseAttrs(parser, state);
}

void printSource(OpAsmPrinter &printer, Operation *op) {
  printer << " : " << op->getResultTypes().front();
  printDiscardable(printer, op);
}

ParseResult parseSink(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  Type data;
  return failure(
      parser.parseOperandList(operands, 1, AsmParser::Delimiter::Square) ||
      parser.parseOperandList(operands) || parser.parseColonType(data) ||
      finish(parser, state, operands, {executorType(state.getContext(), kTfcToken), data}));
}

void printSink(OpAsmPrinter &printer, Operation *op) {
  printer << '[' << op->getOperand(0) << "] " << op->getOperands().drop_front() << " : "
          << op->getOperand(1).getType();
  printDiscardable(printer, op);
}

// Whether the values ahead are the results of the next op. Format version 1 left that open.
bool startsNextOp(OpAsmParser &parser) {
  const char *ahead = parser.getCurrentLocation().getPointer();
  while (llvm::isAlnum(*ahead) || StringRef("%_$.-:, ").contains(*ahead)) ++ahead;
  return *ahead == '=';
}

ParseResult parseTrigger(OpAsmParser &parser, OperationState &state) {
  Operands operands;
  state.addTypes(control(state.getContext()));
  if (startsNextOp(parser)) return success();
  return failure(parser.parseOperandList(operands) || finish(parser, state, operands, {}));
}

void printTrigger(OpAsmPrinter &printer, Operation *op) {
  printer << ' ' << op->getOperands();
  if (!op->getNumOperands() && op->getAttrs().empty()) printer << "{}";
  printDiscardable(printer, op);
}

const Syntax table[] = {
    {"tf_executor.graph", parseGraph, printGraph},
    {"tf_executor.fetch", parseTerminator, printTerminator},
    {"tf_executor.island", parseIsland, printIsland},
    {"tf_executor.yield", parseTerminator, printTerminator},
    {"tf_executor.Switch", parseRouter, printRouter},
    {"tf_executor.Merge", parseRouter, printRouter},
    {"tf_executor.LoopCond", parseRouter, printRouter},
    {"tf_executor.Exit", parseRouter, printRouter, fitsOneType},
    {"tf_executor.Enter", parseEnter, printEnter},
    {"tf_executor._SwitchN", parseSwitchN, printSwitchN, fitsSwitchN},
    {"tf_executor.NextIteration.Source", parseSource, printSource},
    {"tf_executor.NextIteration.Sink", parseSink, printSink},
    {"tf_executor.ControlTrigger", parseTrigger, printTrigger},
};

} // namespace

ArrayRef<Syntax> executorSyntax() { return table; }

} // namespace tfc
