// What the printer and the parser must agree on. Stored text depends on all of it.
#pragma once

#include <irpass/ir/shader.h>

#include <span>
#include <string>
#include <string_view>

namespace irpass::text {

inline constexpr uint32_t kFormatVersion = 1;

// A word that stands for some bits of a mask. In a table, words for several bits come before those for one.
struct Keyword {
  std::string_view word;
  uint32_t bits;
};
using Keywords = std::span<const Keyword>;

Keywords FlagWords();
// For the mask in an immediate. Empty if that kind has none.
Keywords OptionWords(ImmediateKind kind);
// Their bits are a TypeKind.
Keywords TypeWords();
// For the properties of an image type, packed into a mask. The default properties are zero.
Keywords ImageWords();
uint32_t PackImageProperties(const ImageInfo& image);
void UnpackImageProperties(uint32_t bits, ImageInfo& image);

std::string SpellPrimitive(Type type);
// Void if the word names no scalar or vector type.
Type FindPrimitive(std::string_view word);

constexpr bool IsDigit(char c) { return c >= '0' && c <= '9'; }
constexpr bool IsWordCharacter(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || IsDigit(c) || c == '_' || c == '.';
}

std::string Quote(std::string_view bytes);
// Quotes only what would not read back as that name.
std::string SpellName(std::string_view name);

// Whether the op can have a result.
bool ShowsType(const Shader& shader, Op op, uint32_t immediate);

// The type of a constant that is written without one as an operand, given the type of the first operand if it is a
// later one. Void if the op implies none: then a number is an i32 or an f32.
Type ImpliedType(const Shader& shader, Op op, Type result, uint32_t index, Type first);

}  // namespace irpass::text
