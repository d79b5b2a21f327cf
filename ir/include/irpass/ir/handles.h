// The small value types by which everything in a Shader is named.
#pragma once

#include <cstdint>
#include <type_traits>

namespace irpass {

// An instruction, and the value that it yields. The default one is "none".
class Value {
 public:
  constexpr Value() = default;
  constexpr explicit Value(uint32_t index) : index_(index) {}

  constexpr uint32_t index() const { return index_; }
  constexpr explicit operator bool() const { return index_ != 0; }
  constexpr bool operator==(const Value&) const = default;

 private:
  uint32_t index_ = 0;
};

// An immutable run of elements in one of a shader's pools.
template <class Element>
struct Slice {
  uint32_t offset = 0;
  uint32_t size = 0;

  constexpr bool empty() const { return size == 0; }
};

using Text = Slice<char>;

// Specialize as true to give an enum the operators below.
template <class Enum>
inline constexpr bool kIsBitmask = false;

template <class Enum>
concept Bitmask = kIsBitmask<Enum>;

template <class Enum>
constexpr std::underlying_type_t<Enum> Raw(Enum value) {
  return static_cast<std::underlying_type_t<Enum>>(value);
}

template <Bitmask Enum>
constexpr Enum operator|(Enum a, Enum b) {
  return static_cast<Enum>(Raw(a) | Raw(b));
}

template <Bitmask Enum>
constexpr Enum operator&(Enum a, Enum b) {
  return static_cast<Enum>(Raw(a) & Raw(b));
}

template <Bitmask Enum>
constexpr Enum& operator|=(Enum& a, Enum b) {
  return a = a | b;
}

template <Bitmask Enum>
constexpr Enum Without(Enum set, Enum bits) {
  return static_cast<Enum>(Raw(set) & ~Raw(bits));
}

// Whether any of `bits` is in `set`.
template <Bitmask Enum>
constexpr bool Has(Enum set, Enum bits) {
  return (Raw(set) & Raw(bits)) != 0;
}

}  // namespace irpass
