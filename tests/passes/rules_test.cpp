// Every exact rule is tried on its own pattern, with edge values for its constants and variables, and must keep the
// bits.
#include <irpass/ir/validate.h>
#include <irpass/passes/simplify.h>

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>
#include <irpass/ir/soft_float.h>

#include <limits>
#include <map>
#include <random>

#include "support/must.h"

namespace irpass::test {
namespace {

using Node = RuleSet::Node;

class RuleTrial {
 public:
  RuleTrial(const RuleSet& set, std::mt19937& random, uint32_t bits, uint32_t lanes)
      : set_(set), random_(random), b_(shader_), int_(kI32.WithBits(bits).WithLanes(lanes)) {
    function_ = b_.OpenFunction(kVoid);
  }

  // Whether the rule applied to a random instance of its pattern that has a defined result.
  bool Run() {
    const Node& pattern = set_.node(set_.rules()[0].pattern);
    const Value root = Build(pattern, AnyTypeFor(InfoOf(pattern.op).result()));
    if (!is_well_typed_) return false;
    b_.MoveBefore(root);
    const Value replacement = set_.Apply(b_, ConstantFolder(shader_), root);
    if (!replacement) return false;
    for (const Value value : shader_.Inside(function_)) EXPECT_FALSE(CheckInstruction(shader_, value));
    EXPECT_EQ(shader_.TypeOf(replacement), shader_.TypeOf(root));
    const std::optional<Datum> expected = Outcome(root);
    if (!expected) return false;
    EXPECT_EQ(Outcome(replacement), expected);
    return true;
  }

 private:
  Type Floats() const { return {ScalarKind::kFloat, std::max(int_.bits(), 16U), int_.lanes()}; }
  Type Bools() const { return kBool.WithLanes(int_.lanes()); }

  Type AnyTypeFor(char letter) {
    if (letter == 'I' || letter == 'i') return int_;
    if (letter == 'F' || letter == 'f' || letter == 'V') return Floats();
    if (letter == 'B' || letter == 'b') return Bools();
    if (letter == 'u') return kI32.WithLanes(2);
    if (letter == 'd') return kF64;
    return std::array{int_, Floats(), Bools()}[random_() % 3];
  }

  Datum EdgeValue(Type type) {
    using Limits = std::numeric_limits<double>;
    constexpr std::array<double, 11> kFloats = {
        0, 1, 0.5, 3, 0.1, 65504, 6e-8, 1e-40, 1e-310, Limits::infinity(), Limits::quiet_NaN()};
    const uint64_t top = uint64_t{1} << (type.bits() - 1);
    const std::array<uint64_t, 12> integers = {0,           1,   2,       3,     8,     type.bits() - 1,
                                               type.bits(), top, top - 1, ~0ULL, ~7ULL, random_()};
    Datum datum{type};
    for (uint32_t lane = 0; lane < type.lanes(); ++lane) {
      datum.lanes[lane] = integers[random_() % integers.size()] & type.bit_mask();
      if (type.IsFloat())
        datum.lanes[lane] =
            SoftFloat::FromDouble(type.bits(), kFloats[random_() % kFloats.size()]).bits() | (random_() % 2 * top);
    }
    return datum;
  }

  Value BuildLeaf(const Node& node, Type type) {
    if (node.kind == Node::Kind::kNumber) {
      is_well_typed_ &= type.scalar_kind() == node.number_kind;
      return shader_.Constant(type, type.IsFloat() ? node.floats[type.bits() / 32] : node.integer);
    }
    Value& bound = bound_[node.variable];
    if (!bound && node.kind == Node::Kind::kConstantVariable) bound = ConstantOf(shader_, EdgeValue(type));
    if (!bound) inputs_[(bound = b_.AddParam(function_, type)).index()] = EdgeValue(type);
    is_well_typed_ &= shader_.TypeOf(bound) == type;
    return bound;
  }

  Value Build(const Node& node, Type type) {
    if (node.kind != Node::Kind::kOp) return BuildLeaf(node, type);
    const OpInfo& info = InfoOf(node.op);
    std::vector<Value> operands;
    for (const char letter : info.operands()) {
      Type wanted = AnyTypeFor(letter);
      if (letter == '*') wanted = type;
      if (letter == 'i' && random_() % 2 == 0) wanted = wanted.WithBits(32);
      if (letter == 'T') wanted = shader_.TypeOf(operands[0]);
      if (letter == 't') wanted = shader_.TypeOf(operands[0]).scalar();
      operands.push_back(Build(set_.node(node.operands[operands.size()]), wanted));
    }
    const Value value = b_.Emit(node.op, type, operands);
    is_well_typed_ &= !CheckInstruction(shader_, value);
    return value;
  }

  std::optional<Datum> Compute(Value value) {
    std::optional<Datum> result = inputs_.contains(value.index()) ? inputs_[value.index()] : DatumOf(shader_, value);
    if (!result) {
      std::vector<Datum> operands;
      for (const Value operand : shader_.Operands(value)) {
        const std::optional<Datum> datum = Compute(operand);
        if (!datum) return std::nullopt;
        operands.push_back(*datum);
      }
      result = Evaluate(shader_.OpOf(value), shader_.TypeOf(value), operands);
    }
    return result;
  }

  // Which NaN comes out is the device's choice, so all count as one.
  std::optional<Datum> Outcome(Value value) {
    std::optional<Datum> result = Compute(value);
    for (uint32_t lane = 0; result && result->type.IsFloat() && lane < result->type.lanes(); ++lane) {
      if (SoftFloat(result->type.bits(), result->lanes[lane]).IsNan()) result->lanes[lane] = result->type.bit_mask();
    }
    return result;
  }

  const RuleSet& set_;
  std::mt19937& random_;
  Shader shader_;
  Builder b_;
  Type int_;
  Value function_;
  std::map<uint8_t, Value> bound_;
  std::map<uint32_t, Datum> inputs_;
  bool is_well_typed_ = true;
};

// How many of the trials the rule applied in.
int TryRule(const std::string& text) {
  SCOPED_TRACE(text);
  const std::array rule = {Rule(text.c_str())};
  const RuleSet set = Must(RuleSet::Parse(rule));
  std::mt19937 random(1);
  int applied = 0;
  for (uint32_t trial = 0; trial < 400 && !testing::Test::HasFailure(); ++trial) {
    applied += RuleTrial(set, random, 8U << (trial % 4), trial % 5 == 0 ? 2 : 1).Run() ? 1 : 0;
  }
  return applied;
}

TEST(Rules, AreExact) {
  for (const RuleSet* set : {&ExactRules(), &FloatIdentityRules()}) {
    ASSERT_FALSE(set->rules().empty());
    for (const RuleSet::ParsedRule& rule : set->rules()) EXPECT_GT(TryRule(std::string(rule.text)), 0) << rule.text;
  }
}

TEST(Rules, ThatAreWrongWouldBeCaught) {
  for (const char* text : {"fadd(x, 0.0) => x", "not(flt(x, y)) => fge(x, y)", "sshr(shl(x, #a), a) => x"}) {
    testing::TestPartResultArray failures;
    {
      const testing::ScopedFakeTestPartResultReporter intercept(&failures);
      TryRule(text);
    }
    EXPECT_GT(failures.size(), 0) << text;
  }
}

TEST(Rules, NameTheirMistakes) {
  const auto error_of = [](const char* text) { return ErrorOf(RuleSet::Parse(std::array{Rule(text)})); };
  EXPECT_THAT(error_of("iadd(x, 0) => y"), testing::HasSubstr("`y` is not in the pattern"));
  EXPECT_THAT(error_of("iadd(x) => x"), testing::HasSubstr("wrong number of operands"));
  EXPECT_THAT(error_of("load(x) => x"), testing::HasSubstr("`load` is not an op that rules can use"));
  EXPECT_THAT(error_of("iadd(x, 0)"), testing::HasSubstr("expected `=>`"));
  EXPECT_THAT(error_of("x => x"), testing::HasSubstr("must start with an op"));
}

}  // namespace
}  // namespace irpass::test
