#include "operand_text.h"

#include <irpass/formats/dxbc/spelling.h>
#include <irpass/ir/float_mode.h>

#include "token_layout.h"

#include <charconv>
#include <cmath>

namespace irpass::dxbc {
namespace {

constexpr uint32_t kLargestDecimal = 10000;    // fxc prints larger integers in hexadecimal
constexpr uint32_t kLeastLikelyExponent = 16;  // below it, untyped bits are far more often a mask
constexpr uint32_t kUnbounded = 0xFFFFFFFF;

template <class Number, class... Format>
std::string ToChars(Number number, Format... format) {
  std::array<char, 400> buffer;  // holds any double without an exponent
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), number, format...).ptr};
}

template <class Bits>
std::string Hexadecimal(Bits bits) {
  const std::string digits = ToChars(bits, 16);
  return "0x" + std::string((2 * sizeof(bits)) - digits.size(), '0') + digits;
}

// Six decimals, unless the number would not read back from them.
template <class Float>
std::string Decimal(Float number) {
  const DefaultFloatMode mode;
  const std::string exact = ToChars(number, std::chars_format::fixed);
  const size_t point = exact.find('.');
  if (point == std::string::npos || exact.size() - point <= 7) return ToChars(number, std::chars_format::fixed, 6);
  return ToChars(number);
}

bool IsBitwise(Opcode opcode) {
  return opcode == Opcode::kAnd || opcode == Opcode::kOr || opcode == Opcode::kXor || opcode == Opcode::kNot;
}

void AppendImmediate(std::string& text, const Operand& operand, char type) {
  const bool is_double = operand.type == OperandType::kImmediate64;
  text += is_double ? "d(" : "l(";
  for (uint32_t at = 0; at < ImmediateWords(operand); at += is_double ? 2 : 1) {
    if (at != 0) text += type == 'x' ? "," : ", ";
    if (is_double) {
      const uint64_t bits = operand.values[at] | (uint64_t{operand.values[at + 1]} << 32);
      const auto number = std::bit_cast<double>(bits);
      text += std::isnormal(number) || bits << 1 == 0 ? Decimal(number) + "l" : Hexadecimal(bits);
    } else {
      AppendLiteral(text, operand.values[at], type);
    }
  }
  text += ')';
}

// Model 5.1 adds an index to these, and names them in capitals.
bool IsRange(const Operand& operand) {
  if (operand.type == OperandType::kConstantBuffer) return operand.index_count == 3;
  const OperandType type = operand.type;
  return operand.index_count >= 2 &&
         (type == OperandType::kSampler || type == OperandType::kResource || type == OperandType::kUav);
}

// Whether the first index is part of the register's name, as in cb0[1] and unlike v[0][1].
bool IsNumbered(const Operand& operand) {
  switch (operand.type) {
    case OperandType::kImmediateConstantBuffer:
    case OperandType::kInputControlPoint:
    case OperandType::kOutputControlPoint:
    case OperandType::kThis:
      return false;
    default:
      return operand.relative[0] == nullptr && (operand.type != OperandType::kInput || operand.index_count == 1);
  }
}

void AppendValue(std::string& text, const Operand& operand, char type, bool is_declared);

// It recurses through AppendValue, at most Instruction::kMaxOperands deep.
void AppendRegister(std::string& text, const Operand& operand, bool is_declared) {
  const bool is_buffer = operand.type == OperandType::kConstantBuffer;
  const bool is_capital = IsRange(operand) || (is_buffer && is_declared);
  for (const char letter : NamesOf<OperandType>()[Raw(operand.type)]) {
    text += is_capital ? static_cast<char>(letter - 'a' + 'A') : letter;
  }
  if (is_declared && IsRange(operand) && operand.index_count == 3) {
    const uint32_t last = operand.values[2];
    text += ToChars(operand.values[0]) + "[" + ToChars(operand.values[1]) + ":" +
            (last == kUnbounded ? "*" : ToChars(last)) + "]";
    return;
  }
  for (uint32_t index = 0; index < operand.index_count; ++index) {
    const bool in_brackets = index != 0 || !IsNumbered(operand);
    if (in_brackets) text += '[';
    if (operand.relative[index] != nullptr) {
      AppendValue(text, *operand.relative[index], 'i', false);
      text += " + " + ToChars(static_cast<int32_t>(operand.values[index]));
    } else {
      text += ToChars(operand.values[index]);
    }
    if (in_brackets) text += ']';
  }

  if (is_declared && is_buffer) return;
  if (operand.selection == Selection::kMask && operand.mask != 0) text += "." + SpellMask(operand.mask);
  if (operand.selection != Selection::kSwizzle && operand.selection != Selection::kSelect) return;
  text += '.';
  for (uint32_t lane = 0; lane < (operand.selection == Selection::kSwizzle ? 4 : 1); ++lane) {
    text += kLanes[operand.Lane(lane)];
  }
}

void AppendValue(std::string& text, const Operand& operand, char type, bool is_declared) {
  if (operand.negate) text += '-';
  if (operand.absolute) text += '|';
  if (ImmediateWords(operand) != 0) {
    AppendImmediate(text, operand, type);
  } else {
    AppendRegister(text, operand, is_declared);
  }
  if (operand.absolute) text += '|';
}

// A source that arithmetic converts to its destination's precision shows both.
void AppendPrecision(std::string& text, const Instruction& instruction, uint32_t index) {
  const OpcodeInfo& info = instruction.info();
  const MinPrecision own = instruction.operands[index].precision;
  const bool follows_result =
      info.kind == OpcodeKind::kArithmetic && index >= info.destination_count && info.TypeOf(index) == info.TypeOf(0);
  const MinPrecision used = follows_result ? instruction.operands[info.destination_count - 1].precision : own;
  if (own == MinPrecision::kDefault && used == own) return;
  text += " {" + Spell(own) + (used != own ? " as " + Spell(used) : "") + "}";
}

}  // namespace

void AppendLiteral(std::string& text, uint32_t bits, char type) {
  const uint32_t exponent = Field(bits, 23, 8);
  const bool is_normal = exponent != 0 && exponent != 0xFF;
  if ((type == 'f' && (is_normal || bits << 1 == 0)) ||
      (type == 'x' && is_normal && exponent >= kLeastLikelyExponent)) {
    text += Decimal(std::bit_cast<float>(bits));
  } else if (type != 'f' && (bits <= kLargestDecimal || -bits <= kLargestDecimal)) {
    text += ToChars(static_cast<int32_t>(bits));
  } else {
    text += Hexadecimal(bits);
  }
}

void AppendOperand(std::string& text, const Instruction& instruction, uint32_t index) {
  const OpcodeInfo& info = instruction.info();
  const Operand& operand = instruction.operands[index];
  const char type = IsBitwise(instruction.opcode) ? 'u' : info.TypeOf(index);
  AppendValue(text, operand, type, info.kind == OpcodeKind::kDeclaration);
  AppendPrecision(text, instruction, index);
  if (operand.non_uniform) text += " {nonuniform}";
}

}  // namespace irpass::dxbc
