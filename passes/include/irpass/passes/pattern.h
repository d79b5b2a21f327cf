// Finding expressions:
//
//   const Pattern biased = *Pattern::Parse("fdiv(_, sum@fadd(x, #bias))");
//   if (const std::optional<Bindings> found = biased.Match(shader, value)) Pin((*found)["sum"]);
//
//   _           any value                          name       any value, the same one each time
//   #name       the same, if it is a constant      1 1.0 true that integer, float or bool in every lane
//   op(a, b)    an instruction, and its operands   op         any instruction of that op
//   op(a, ...)  the same, with any more operands   name@p     what p matches, under a name
//
// Commutative ops match either way round. A custom op's immediates follow its operands.
#pragma once

#include <irpass/ir/result.h>
#include <irpass/ir/shader.h>

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace irpass {

inline constexpr size_t kMaxPatternNames = 8;

// A piece of a parsed pattern or rule.
struct PatternNode {
  enum class Kind : uint8_t { kOp, kAny, kVariable, kConstantVariable, kNumber, kBits };
  static constexpr uint8_t kUnnamed = 0xFF;

  Kind kind = Kind::kOp;
  ScalarKind number_kind = ScalarKind::kInt;
  uint8_t variable = kUnnamed;
  uint8_t operand_count = 0;
  bool has_more_operands = false;
  Op op{};
  std::array<uint16_t, 8> operands{};
  int64_t integer = 0;
  std::array<uint64_t, 3> floats{};  // the same number as f16, f32 and f64
  std::string_view custom_name{};
};

// What a pattern's names stand for. It must not outlast the pattern.
struct Bindings {
  // None, if the pattern has no such name.
  Value operator[](std::string_view name) const;

  std::span<const std::string_view> names;
  std::array<Value, kMaxPatternNames> values;
};

// It never changes once made, so any number of threads may use it.
class Pattern {
 public:
  static Result<Pattern> Parse(std::string_view text);

  std::optional<Bindings> Match(const Shader& shader, Value value) const;

 private:
  Pattern() = default;

  std::shared_ptr<const std::string> text_;  // the names point into it
  std::vector<std::string_view> names_;
  std::vector<PatternNode> nodes_;  // the root is last
};

}  // namespace irpass
