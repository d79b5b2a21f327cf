#include "text/numbers.h"

#include <irpass/ir/float_mode.h>
#include <irpass/ir/read_number.h>
#include <irpass/ir/soft_float.h>

#include <array>
#include <bit>
#include <charconv>

#include "concat.h"
#include "text/syntax.h"

namespace irpass::text {
namespace {

// Followed by the fraction's bits, for any NaN but the usual quiet one.
constexpr std::string_view kNanWithPayload = "nan.";

template <class... Arguments>
std::string ToChars(Arguments... arguments) {
  std::array<char, 32> buffer{};
  return {buffer.data(), std::to_chars(buffer.data(), buffer.data() + buffer.size(), arguments...).ptr};
}

template <class Number, class... Base>
std::optional<Number> FromChars(std::string_view word, Base... base) {
  Number number{};
  return ReadNumber(word, number, base...) ? std::optional(number) : std::nullopt;
}

uint64_t SignBit(Type type) { return uint64_t{1} << (type.bits() - 1); }

uint64_t FractionMask(Type type) {
  if (type == kF16) return (uint64_t{1} << 10) - 1;
  return (uint64_t{1} << (type == kF32 ? 23 : 52)) - 1;
}

uint64_t Infinity(Type type) { return (SignBit(type) - 1) & ~FractionMask(type); }
uint64_t QuietBit(Type type) { return (FractionMask(type) >> 1) + 1; }

std::optional<uint64_t> ReadUnsigned(std::string_view word) {
  const bool hex = word.starts_with("0x") || word.starts_with("0X");
  return hex ? FromChars<uint64_t>(word.substr(2), 16) : FromChars<uint64_t>(word, 10);
}

std::optional<uint64_t> ReadDecimal(Type type, std::string_view word) {
  if (type == kF32) {
    const std::optional<float> number = FromChars<float>(word);
    if (!number) return std::nullopt;
    return std::bit_cast<uint32_t>(*number);
  }
  const std::optional<double> number = FromChars<double>(word);
  if (!number) return std::nullopt;
  const SoftFloat rounded = SoftFloat::FromDouble(type.bits(), *number);
  if (rounded.IsInf() || (rounded.IsZero() && std::bit_cast<uint64_t>(*number) != 0)) return std::nullopt;
  return rounded.bits();
}

std::optional<uint64_t> ReadFloatMagnitude(Type type, std::string_view word) {
  if (word == "inf") return Infinity(type);
  if (word == "nan") return Infinity(type) | QuietBit(type);
  if (word.starts_with(kNanWithPayload)) {
    const uint64_t payload = ReadUnsigned(word.substr(kNanWithPayload.size())).value_or(0);
    if (payload == 0 || payload > FractionMask(type)) return std::nullopt;
    return Infinity(type) | payload;
  }
  if (word.empty() || (!IsDigit(word[0]) && word[0] != '.')) return std::nullopt;
  return ReadDecimal(type, word);
}

std::string ShortestDecimal(Type type, uint64_t bits) {
  const DefaultFloatMode mode;
  if (type == kF32) return ToChars(std::bit_cast<float>(static_cast<uint32_t>(bits)));
  const double exact = SoftFloat(type.bits(), bits).ToDouble();
  // The library has no f16, so try ever more digits. Whole numbers are clearer in full.
  constexpr int kMostF16Digits = 5;
  for (int digits = 1; type == kF16 && exact < 1024 && digits <= kMostF16Digits; ++digits) {
    const std::string rounded = ToChars(exact, std::chars_format::scientific, digits - 1);
    if (ReadDecimal(type, rounded) == bits) return ToChars(FromChars<double>(rounded).value_or(exact));
  }
  return ToChars(exact);
}

std::string SpellFloatMagnitude(Type type, uint64_t bits) {
  if (bits == Infinity(type)) return "inf";
  if (bits == (Infinity(type) | QuietBit(type))) return "nan";
  if (bits > Infinity(type)) return Concat(kNanWithPayload, "0x", ToChars(bits & FractionMask(type), 16));
  std::string word = ShortestDecimal(type, bits);
  const size_t exponent = word.find('e');
  if (exponent == std::string::npos) return word.find('.') == std::string::npos ? word + ".0" : word;
  // 1e-08 becomes 1e-8, and 1e+10 becomes 1e10.
  if (word[exponent + 2] == '0') word.erase(exponent + 2, 1);
  if (word[exponent + 1] == '+') word.erase(exponent + 1, 1);
  return word;
}

// A signless integer is shown as what it most likely is: a small negative number, a count, or a pattern of bits.
std::string SpellInteger(Type type, uint64_t bits) {
  constexpr uint64_t kSmallNegative = 0xFFFF;
  constexpr uint64_t kLargestCount = 1000000;
  const uint64_t negated = (0 - bits) & type.bit_mask();
  const bool looks_negative = type.IsSignedInt() || (type.bits() >= 32 && negated <= kSmallNegative);
  if (bits >= SignBit(type) && looks_negative) return Concat("-", negated);
  return type.IsSignedInt() || bits <= kLargestCount ? Concat(bits) : Concat("0x", ToChars(bits, 16));
}

}  // namespace

std::string SpellScalar(Type type, uint64_t bits) {
  if (type.IsBool()) return bits != 0 ? "true" : "false";
  if (!type.IsFloat()) return SpellInteger(type, bits);
  return Concat(bits >= SignBit(type) ? "-" : "", SpellFloatMagnitude(type, bits & (SignBit(type) - 1)));
}

Type DefaultTypeOf(std::string_view word) {
  if (word == "true" || word == "false") return kBool;
  if (word.starts_with('-')) word.remove_prefix(1);
  if (word == "inf" || word == "nan" || word.starts_with(kNanWithPayload) || word.starts_with('.')) return kF32;
  if (word.empty() || !IsDigit(word[0])) return kVoid;
  return word.find_first_of("xX") == std::string_view::npos && word.find_first_of(".eE") != std::string_view::npos
             ? kF32
             : kI32;
}

std::optional<uint64_t> ReadScalar(Type type, std::string_view word) {
  if (type.IsBool()) {
    if (DefaultTypeOf(word) != kBool) return std::nullopt;
    return word == "true" ? 1 : 0;
  }
  const bool negative = word.starts_with('-');
  if (negative) word.remove_prefix(1);
  const std::optional<uint64_t> magnitude = type.IsFloat() ? ReadFloatMagnitude(type, word) : ReadUnsigned(word);
  if (!magnitude || *magnitude > (negative ? SignBit(type) : type.bit_mask())) return std::nullopt;
  if (!negative) return magnitude;
  return type.IsFloat() ? *magnitude | SignBit(type) : (0 - *magnitude) & type.bit_mask();
}

}  // namespace irpass::text
