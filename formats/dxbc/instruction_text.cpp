// Instructions and declarations in fxc's assembly syntax.
#include <irpass/formats/dxbc/disassemble.h>
#include <irpass/formats/dxbc/spelling.h>

#include "operand_text.h"

namespace irpass::dxbc {
namespace {

using std::to_string;

bool DeclaresTypedResource(Opcode opcode) { return opcode == Opcode::kDclResource || opcode == Opcode::kDclUavTyped; }

std::string SpellReturnTypes(uint32_t types) {
  std::string text;
  for (uint32_t lane = 0; lane < 4; ++lane) {
    text += (lane == 0 ? "(" : ",") + Spell(static_cast<ReturnType>(Field(types, 4 * lane, 4)));
  }
  return text + ")";
}

void AppendExtensions(std::string& text, const Instruction& instruction) {
  const auto [u, v, w] = instruction.texel_offset;
  const bool has_offsets = u != 0 || v != 0 || w != 0;
  const bool has_dimension = instruction.dimension != Dimension::kUnknown;
  if (has_offsets) text += "_aoffimmi";
  if (has_dimension) text += "_indexable";
  if (has_offsets) text += "(" + to_string(u) + "," + to_string(v) + "," + to_string(w) + ")";
  if (has_dimension) {
    const bool has_stride = instruction.dimension == Dimension::kStructuredBuffer;
    text += "(" + Spell(instruction.dimension) + (has_stride ? ", stride=" + to_string(instruction.stride) : "") + ")";
  }
  if (instruction.return_types != 0) text += SpellReturnTypes(instruction.return_types);
}

std::string SpellOpcode(const Instruction& instruction) {
  const OpcodeInfo& info = instruction.info();
  std::string text(info.name);
  if (info.kind == OpcodeKind::kTest) text += instruction.Has(Control::kNonZero) ? "_nz" : "_z";
  if (DeclaresTypedResource(instruction.opcode)) {
    const auto dimension = instruction.Mode<Dimension>();
    text += "_" + Spell(dimension);
    if (dimension == Dimension::kTexture2DMs || dimension == Dimension::kTexture2DMsArray) {
      text += "(" + to_string(instruction.sample_count()) + ")";
    }
  }
  AppendExtensions(text, instruction);
  for (const auto& [control, name] : SuffixesOf(instruction.opcode)) {
    if (instruction.Has(control)) text += name;
  }
  if (const uint32_t mask = instruction.precise_mask(); mask != 0 && info.kind != OpcodeKind::kDeclaration) {
    text += mask == 0xF ? " [precise]" : " [precise(" + SpellMask(mask) + ")]";
  }
  return text;
}

// Such as " = {fb0, fb1}", of the words from `first` on.
std::string SpellList(std::string_view prefix, Words words, size_t first) {
  std::string text = " = {";
  for (size_t at = first; at < words.size(); ++at) {
    text.append(at != first ? ", " : "").append(prefix).append(to_string(words[at]));
  }
  return text + "}";
}

std::string SpellCustomData(const Instruction& instruction) {
  const Words words = instruction.words;
  if (instruction.Mode<CustomData>() != CustomData::kImmediateConstantBuffer) {
    return "// custom data of class " + to_string(instruction.Mode<uint32_t>()) + ", " + to_string(4 * words.size()) +
           " bytes";
  }
  std::string text = "dcl_immediateConstantBuffer {";
  const std::string next_row = "},\n" + std::string(text.size(), ' ') + " { ";
  for (size_t at = 0; at < words.size(); ++at) {
    if (at == 0) text += " { ";
    if (at != 0) text += at % 4 == 0 ? std::string_view(next_row) : ", ";
    AppendLiteral(text, words[at], 'x');
  }
  return text + (words.empty() ? " }" : "} }");
}

std::string SpellGlobalFlags(const Instruction& instruction) {
  std::string text;
  for (const auto& [control, name] : GlobalFlagNames()) {
    if (instruction.Has(control)) text.append(text.empty() ? "" : " | ").append(name);
  }
  return text;
}

// A register, its mode and its words, as far as the declaration has them.
std::string SpellPlainDeclaration(const Instruction& instruction) {
  const Opcode opcode = instruction.opcode;
  const Words words = instruction.words;
  const Operand& operand = instruction.operands[0];
  const bool has_operand = instruction.info().operand_count != 0;
  const bool has_system_name = opcode >= Opcode::kDclInput && opcode <= Opcode::kDclOutputSiv;
  const std::string mode = ModeNames(opcode).empty() ? "" : Spell(ModeNames(opcode), instruction.Mode<uint32_t>());
  const bool mode_leads = !has_operand || has_system_name;
  const bool has_space = has_operand && operand.index_count == 3 && words.size() > instruction.info().word_count;
  const size_t word_count = words.size() - (has_space ? 1 : 0);
  size_t at = 0;

  std::string text = mode_leads ? mode : "";
  if (DeclaresTypedResource(opcode)) text = SpellReturnTypes(words[at++]);
  if (has_operand) AppendOperand(text += text.empty() ? "" : " ", instruction, 0);
  if (opcode == Opcode::kDclConstantBuffer && at < word_count) text += "[" + to_string(words[at++]) + "]";
  if (!mode_leads && !mode.empty()) text += ", " + mode;
  for (; at < word_count; ++at) {
    if (!text.empty()) text += opcode == Opcode::kDclIndexRange ? " " : ", ";
    text += has_system_name ? Spell(SystemName{words[at]}) : to_string(words[at]);
  }
  return has_space ? text + ", space=" + to_string(words[at]) : text;
}

std::string SpellDeclaration(const Instruction& instruction) {
  const Words words = instruction.words;
  switch (instruction.opcode) {
    case Opcode::kDclGlobalFlags:
      return SpellGlobalFlags(instruction);
    case Opcode::kDclInputControlPointCount:
    case Opcode::kDclOutputControlPointCount:
      return to_string(instruction.Mode<uint32_t>());
    case Opcode::kDclMaxTessFactor: {
      std::string text = "l(";
      AppendLiteral(text, words[0], 'f');
      return text + ")";
    }
    case Opcode::kDclIndexableTemp:
      return "x" + to_string(words[0]) + "[" + to_string(words[1]) + "], " + to_string(words[2]);
    case Opcode::kDclFunctionBody:
      return "fb" + to_string(words[0]);
    case Opcode::kDclFunctionTable:
      return "ft" + to_string(words[0]) + SpellList("fb", words, 2);
    case Opcode::kDclInterface:
      return "fp" + to_string(words[0]) + "[" + to_string(words[2] >> 16) + "][" + to_string(words[1]) + "]" +
             SpellList("ft", words, 3);
    default:
      return SpellPlainDeclaration(instruction);
  }
}

}  // namespace

std::string Disassemble(const Instruction& instruction) {
  if (instruction.opcode == Opcode::kCustomData) return SpellCustomData(instruction);
  std::string text = SpellOpcode(instruction);
  if (instruction.info().kind == OpcodeKind::kDeclaration) {
    const std::string declared = SpellDeclaration(instruction);
    return declared.empty() ? text : text + " " + declared;
  }
  for (uint32_t index = 0; index < instruction.info().operand_count; ++index) {
    AppendOperand(text += index == 0 ? " " : ", ", instruction, index);
  }
  if (instruction.opcode == Opcode::kInterfaceCall) text += "[" + to_string(instruction.words[0]) + "]";
  return text;
}

}  // namespace irpass::dxbc
