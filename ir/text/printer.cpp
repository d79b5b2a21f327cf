// Lays a shader out as lines of text.
#include "text/printer.h"

#include <irpass/ir/diff.h>
#include <irpass/ir/text.h>

#include <algorithm>
#include <charconv>

#include "concat.h"
#include "text/operand_printer.h"

namespace irpass {
namespace text {
namespace {

// Deeper code is indented no further, or its text would grow with the square of its depth.
constexpr size_t kDeepestIndent = 40;

std::string Spaced(std::string_view piece) { return piece.empty() ? "" : Concat(" ", piece); }

class LinePrinter {
 public:
  LinePrinter(const Shader& shader, std::string* declarations, Numbering numbering = Numbering::kInOrder)
      : shader_(&shader), operands_(shader, declarations, numbering) {}

  OperandPrinter& operands() { return operands_; }

  // The line of any instruction, without its indentation.
  std::string Line(Value value) {
    const std::optional<uint32_t> address = shader_->AddressOf(value);
    return address ? Concat(SpellAddress(*address), ": ", Statement(value)) : Statement(value);
  }

  std::string Entry(const EntryPoint& entry) {
    std::string variables;
    for (const Value variable : entry.variables) AppendItem(variables, operands_.SpellOperand(variable));
    std::string line = Concat("entry ", irpass::NameOf(entry.stage), " ", Quote(entry.name), " ",
                              operands_.SpellOperand(entry.function), " (", variables, ")");
    for (const Mode& mode : entry.modes) Append(line, " ", SpellMode(mode));
    return line;
  }

 private:
  std::string Statement(Value value) {
    const Op op = shader_->OpOf(value);
    if (shader_->Is(value, Traits::kInterned)) return operands_.SpellOperand(value);
    if (op == Op::kFunction) return Function(value);
    if (shader_->Is(value, Traits::kOpens)) return Opener(value);
    if (op == Op::kElse) return "} else {";
    if (op == Op::kEnd) return "}";
    if (op == Op::kCase) return Case(value);
    if (op == Op::kParam) return Param(value);
    std::string line = NameOf(value).empty() ? "" : NameOf(value) + " = ";
    line += op == Op::kJump ? Jump(value) : Operation(value);
    return line + operands_.SpellAttributes(shader_->AttributesOf(value));
  }

  const std::string& NameOf(Value value) { return operands_.names()[value]; }
  std::string FlagsOf(Value value) const { return SpellMask(FlagWords(), Raw(shader_->FlagsOf(value)), " "); }

  std::string SpellMode(const Mode& mode) {
    std::string list;
    const Term* term = TermOf(mode.kind);
    for (size_t index = 0; term != nullptr && index < term->argument_count && index < mode.arguments.size(); ++index) {
      const uint32_t argument = mode.arguments[index];
      AppendItem(list, term->argument == Argument::kValue ? operands_.SpellOperand(Value(argument)) : Concat(argument));
    }
    return Concat(irpass::NameOf(mode.kind), list.empty() ? "" : Concat("(", list, ")"));
  }

  // Of a custom op. It need not be valid, since the validator prints what it refuses.
  uint32_t ImmediateCount(Value value) const {
    const Shader::OperandRange operands = shader_->Operands(value);
    uint32_t count = 0;
    if (shader_->OpOf(value) != Op::kCustom) return 0;
    while (count < operands.size() && shader_->OpOf(operands[operands.size() - 1 - count]) == Op::kLiteral) ++count;
    return count;
  }

  std::string OperandList(Value value, uint32_t from = 0) {
    const Op op = shader_->OpOf(value);
    const Shader::OperandRange operands = shader_->Operands(value);
    std::string list;
    for (uint32_t index = from; index < operands.size() - ImmediateCount(value); ++index) {
      const Type first = index == 0 ? kVoid : shader_->TypeOf(operands[0]);
      const Type implied =
          op == Op::kReturn ? returned_ : ImpliedType(*shader_, op, shader_->TypeOf(value), index, first);
      AppendItem(list, operands_.SpellOperand(operands[index], implied));
    }
    return list;
  }

  std::string Immediate(Value value) const {
    const ImmediateKind kind = InfoOf(shader_->OpOf(value)).immediate;
    const uint32_t immediate = shader_->ImmediateOf(value);
    if (kind == ImmediateKind::kIndex) return Concat(", ", immediate);
    std::string list = SpellMask(OptionWords(kind), immediate, ", ");
    if (kind == ImmediateKind::kLanes) {
      for (uint32_t lane = 0; lane < shader_->TypeOf(value).lanes(); ++lane)
        Append(list, ", ", Swizzle(immediate)[lane]);
    }
    for (uint32_t back = ImmediateCount(value); back > 0; --back) {
      Append(list, ", ", shader_->BitsOf(shader_->Operand(value, shader_->OperandCount(value) - back)));
    }
    if (kind == ImmediateKind::kAccess) {
      const auto access = shader_->ImmediateOf<MemoryAccess>(value);
      if (Has(access, MemoryAccess::kAligned)) Append(list, ", aligned(", AlignmentOf(access), ")");
    }
    return list.empty() ? "" : Concat(" [", std::string_view(list).substr(2), "]");
  }

  // A variable shows its storage and what it holds, unless its pointer type has more to say.
  std::string ResultType(Value value) {
    const Type type = shader_->TypeOf(value);
    const bool is_plain_variable = shader_->OpOf(value) == Op::kVariable &&
                                   shader_->KindOf(type) == TypeKind::kPointer &&
                                   shader_->Describe(type).attributes.empty();
    if (!is_plain_variable) return operands_.SpellType(type);
    return Concat(irpass::NameOf(shader_->StorageOf(value)), " ", operands_.SpellType(shader_->PointeeOf(value)));
  }

  std::string Operation(Value value) {
    const Op op = shader_->OpOf(value);
    std::string line = Concat(shader_->OpNameOf(value), FlagsOf(value));
    if (ShowsType(*shader_, op, shader_->ImmediateOf(value))) Append(line, " ", ResultType(value));
    if (op == Op::kForeign) Append(line, " ", irpass::NameOf(ForeignOp(shader_->ImmediateOf(value)).opcode));
    if (op == Op::kCall && shader_->OperandCount(value) > 0) {
      Append(line, " ", operands_.SpellOperand(shader_->Operand(value, 0)));
      return Concat(line, "(", OperandList(value, 1), ")");
    }
    if (op == Op::kVariable && shader_->OperandCount(value) > 0) line += " =";
    return Concat(line, Spaced(OperandList(value)), Immediate(value));
  }

  std::string Jump(Value jump) {
    const Value construct = ConstructOf(*shader_, jump);
    if (!construct) return Operation(jump);
    const Value label = shader_->Target(jump);
    const JumpForm form = operands_.names().FormOf(jump);
    std::string_view word = form == JumpForm::kYield ? "yield" : "break";
    if (shader_->OpOf(label) == Op::kLoop) word = "continue";
    if (shader_->OpOf(label) == Op::kCase) word = "fallthrough";

    std::string list;
    // The next case's parameters come later in the text, so they imply nothing.
    Value param = shader_->OpOf(label) == Op::kCase ? label : shader_->Next(label);
    for (const Value argument : shader_->Operands(jump)) {
      const bool typed = shader_->OpOf(param) == Op::kParam;
      AppendItem(list, operands_.SpellOperand(argument, typed ? shader_->TypeOf(param) : kVoid));
      if (typed) param = shader_->Next(param);
    }
    return Concat(word, FlagsOf(jump), form == JumpForm::kLabelled ? Spaced(NameOf(construct)) : "", Spaced(list));
  }

  std::string Param(Value param) {
    std::string text = Concat(NameOf(param), ":", FlagsOf(param), " ", ResultType(param));
    for (const Value on_entry : shader_->Operands(param)) {
      Append(text, " = ", operands_.SpellOperand(on_entry, shader_->TypeOf(param)));
    }
    return text + operands_.SpellAttributes(shader_->AttributesOf(param));
  }

  // Nothing, if the label has no parameters.
  std::string Params(Value label, std::string_view lead) {
    std::string list;
    for (const Value param : shader_->Params(label)) AppendItem(list, Param(param));
    return list.empty() ? "" : Concat(lead, "(", list, ")");
  }

  std::string Function(Value function) {
    returned_ = shader_->TypeOf(function);
    const std::string params = Params(function, "");
    std::string line = Concat("function ", NameOf(function), params.empty() ? "()" : params);
    if (!returned_.IsVoid() || shader_->FlagsOf(function) != Flags::kNone) {
      Append(line, " ->", FlagsOf(function), " ", ResultType(function));
    }
    return Concat(line, Immediate(function), operands_.SpellAttributes(shader_->AttributesOf(function)), " {");
  }

  std::string Opener(Value opener) {
    std::string line = NameOf(opener).empty() ? "" : NameOf(opener) + ": ";
    line += Operation(opener);
    line += Params(opener, " ");
    return Concat(line, Params(shader_->EndOf(opener), " -> "), " {");
  }

  std::string Case(Value marker) {
    const Value opener = shader_->OpenerOf(marker);
    const Type selector = shader_->OperandCount(opener) > 0 ? shader_->TypeOf(shader_->Operand(opener, 0)) : kVoid;
    std::string list;
    for (const Value value : shader_->CaseValues(marker)) AppendItem(list, operands_.SpellOperand(value, selector));
    return Concat(list.empty() ? "default" : "case ", list, Params(marker, " "), ":");
  }

  const Shader* shader_;
  OperandPrinter operands_;
  Type returned_;
};

std::string OriginLines(const DxbcOrigin& origin) {
  std::string text = Concat("dxbc model ", origin.major, ".", origin.minor, "\n");
  for (const auto& [source, descriptor] : origin.bindings) {
    Append(text, "dxbc register ", NameOf(source.register_class), " ", source.index, " space ", source.space, " set ",
           descriptor.set, " binding ", descriptor.binding, "\n");
  }
  for (const auto& [tag, data] : origin.parts) Append(text, "dxbc part ", Quote(tag), " ", Quote(data), "\n");
  return text;
}

std::string OpLine(const OpDefinition& op) {
  const std::string effects =
      SpellMask(OptionWords(ImmediateKind::kForeign), CustomOp(0, op.effects).immediate(), ", ");
  return Concat("op ", op.name, " ", Quote(op.signature),
                op.immediates != 0 ? Concat(" immediates ", op.immediates) : "",
                effects.empty() ? "" : Concat(" [", std::string_view(effects).substr(2), "]"), "\n");
}

std::string Header(const Shader& shader) {
  const ModuleInfo& info = shader.info();
  const ModuleInfo defaults;
  std::string text = Concat("irpass ", kFormatVersion, "\n");
  if (info.spirv_minor_version != defaults.spirv_minor_version) {
    Append(text, "spirv_version 1.", info.spirv_minor_version, "\n");
  }
  if (info.addressing != defaults.addressing) Append(text, "addressing ", NameOf(info.addressing), "\n");
  if (info.memory_model != defaults.memory_model) Append(text, "memory_model ", NameOf(info.memory_model), "\n");
  for (const Capability capability : info.capabilities) Append(text, "capability ", NameOf(capability), "\n");
  for (const std::string& extension : info.extensions) Append(text, "extension ", Quote(extension), "\n");
  if (info.dxbc) text += OriginLines(*info.dxbc);
  for (const OpDefinition& op : shader.custom_ops()) text += OpLine(op);
  return text;
}

// Whether the text leaves it out: a plain `yield`, and an `else` that holds nothing more.
bool IsImplicit(const Shader& shader, const Names& names, Value value) {
  if (shader.OpOf(value) == Op::kElse) value = shader.Next(value);
  return shader.OpOf(value) == Op::kJump && names.FormOf(value) == JumpForm::kYield &&
         shader.OperandCount(value) == 0 && names[value].empty() && shader.FlagsOf(value) == Flags::kNone;
}

std::string Code(const Shader& shader, LinePrinter& printer) {
  std::string text;
  size_t depth = 0;
  for (const Value value : shader.Code()) {
    const Op op = shader.OpOf(value);
    if (op == Op::kParam || IsImplicit(shader, printer.operands().names(), value)) continue;
    if (op == Op::kFunction) text += '\n';
    if (shader.Is(value, Traits::kStructural) && !shader.Is(value, Traits::kOpens) && depth > 0) --depth;
    text.append(2 * std::min(depth, kDeepestIndent), ' ');
    Append(text, printer.Line(value), "\n");
    if (shader.Is(value, Traits::kStructural) && op != Op::kEnd) ++depth;
  }
  return text;
}

std::string Paragraph(std::string_view lines) { return lines.empty() ? "" : Concat("\n", lines); }

std::string Whole(const Shader& shader, Numbering numbering) {
  // Spelling a line declares the types and constants that it needs, so they come before it.
  std::string declarations;
  LinePrinter printer(shader, &declarations, numbering);
  for (const Value global : shader.Globals()) Append(declarations, printer.Line(global), "\n");
  std::string entries;
  for (const EntryPoint& entry : shader.entry_points()) Append(entries, printer.Entry(entry), "\n");
  const std::string code = Code(shader, printer);
  printer.operands().DeclarePostponed();
  return Concat(Header(shader), Paragraph(declarations), Paragraph(entries), code);
}

}  // namespace

std::string PrintInstruction(const Shader& shader, Value value) { return LinePrinter(shader, nullptr).Line(value); }

}  // namespace text

std::string SpellAddress(uint32_t address) {
  std::array<char, 8> digits{};
  return Concat("0x", std::string_view(digits.data(),
                                       std::to_chars(digits.data(), digits.data() + digits.size(), address, 16).ptr));
}

std::string Locate(const Shader& shader, Value value) {
  const std::optional<uint32_t> address = shader.AddressOf(value);
  return address ? Concat("address ", SpellAddress(*address), ": ") : "";
}

std::string Print(const Shader& shader) { return text::Whole(shader, text::Numbering::kInOrder); }

std::vector<std::string> PrintLines(const Shader& shader, Values values) {
  text::LinePrinter printer(shader, nullptr);
  std::vector<std::string> lines;
  for (const Value value : values) lines.push_back(printer.Line(value));
  return lines;
}

std::string PrintStable(const Shader& shader) { return text::Whole(shader, text::Numbering::kByIndex); }

}  // namespace irpass
