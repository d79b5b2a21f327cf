#include "spelling.h"

#include <charconv>

#include "cell.h"

namespace irpass::interpreter {
namespace {

template <class Number, class... Format>
std::string ToText(Number number, Format... format) {
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), number, format...).ptr};
}

std::string Hex(uint64_t bits) { return "0x" + ToText(bits, 16); }

std::string SpellFloat(SoftFloat number) {
  if (number.IsNan() || number.IsDenormal()) return Hex(number.bits());
  const std::string text = number.width() == 64
                               ? ToText(number.ToDouble())
                               : ToText(std::bit_cast<float>(static_cast<uint32_t>(number.Convert(32).bits())));
  return text.find_first_of(".ei") == std::string::npos ? text + ".0" : text;
}

}  // namespace

std::string Spell(ResourceSlot slot) {
  return ToText(slot.set) + ":" + ToText(slot.binding) + (slot.element != 0 ? ":" + ToText(slot.element) : "");
}

std::string Spell(uint64_t address) { return Hex(address); }

std::string Spell(Port port) {
  std::string text =
      port.is_builtin ? std::string(NameOf(static_cast<BuiltIn>(port.number))) : "location " + ToText(port.number);
  if (port.vertex != 0) text += " vertex " + ToText(port.vertex);
  if (port.blend_source != 0) text += " source " + ToText(port.blend_source);
  return text;
}

std::string Spell(const Scalar& scalar) {
  if (scalar.type.IsVoid() || scalar.undefined == scalar.type.bit_mask()) return "undef";
  const uint32_t width = scalar.type.bits();
  if (width >= 16 && IsSomeNan({scalar.bits, scalar.undefined}, width)) return "nan";
  if (!scalar.defined()) return Hex(scalar.bits & ~scalar.undefined) + "|undef&" + Hex(scalar.undefined);
  if (scalar.type.IsFloat()) return SpellFloat({width, scalar.bits});
  return scalar.type.IsSignedInt() ? ToText(Signed(scalar.bits, width)) : ToText(scalar.bits);
}

std::string SpellWord(Scalar word) {
  const uint64_t exponent = (word.bits >> 23) & 0xFF;
  const int64_t integer = Signed(word.bits, 32);
  const bool is_small = integer > -(1 << 20) && integer < (1 << 23);
  const bool is_moderate = exponent >= 127 - 24 && exponent <= 127 + 24;
  if (word.defined() && !is_small && !is_moderate) return Hex(word.bits);
  word.type = is_small ? kS32 : kF32;
  return Spell(word);
}

}  // namespace irpass::interpreter
