// Code for untyped registers merges floats as integers, with a cast on each side.
//
//   loop (%r: i32 = bitcast %x) { %f = bitcast f32 %r ... }  ->  loop (%f: f32 = %x) { ... }
#include <irpass/ir/fold.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>

#include <algorithm>

namespace irpass {
namespace {

// Parameters that are passed to one another change their type together.
class Webs {
 public:
  explicit Webs(Shader& shader) : shader_(shader), nodes_(shader) {
    Value label;
    for (const Value value : shader.Code()) {
      if (shader.OpOf(value) != Op::kParam) label = value;
      const bool is_candidate =
          label != value && shader.OpOf(label) != Op::kFunction && shader.TypeOf(value).scalar() == kI32;
      if (is_candidate) nodes_[value].parent = value;
    }
    for (const Value value : shader.Code()) Survey(value);
  }

  bool ShouldBeFloat(Value value) {
    if (!nodes_.Get(value).parent) return false;
    const Seen seen = nodes_[Root(value)].seen;
    return (seen.float_source && !seen.other_source) || (seen.float_use && !seen.other_use);
  }

 private:
  struct Seen {
    bool float_source = false;
    bool other_source = false;
    bool float_use = false;
    bool other_use = false;
  };

  struct Node {
    Value parent{};
    Seen seen{};
  };

  Value Root(Value param) {
    while (nodes_[param].parent != param) param = nodes_[param].parent = nodes_[nodes_[param].parent].parent;
    return param;
  }

  void Survey(Value user) {
    const Op op = shader_.OpOf(user);
    if (op == Op::kJump) {
      uint32_t index = 0;
      for (const Value param : shader_.Params(shader_.Target(user))) Pass(shader_.Operand(user, index++), param);
      return;
    }
    for (const Value operand : shader_.Operands(user)) {
      if (op == Op::kParam) {
        Pass(operand, user);
      } else if (nodes_.Get(operand).parent) {
        Seen& seen = nodes_[Root(operand)].seen;
        (op == Op::kBitcast && shader_.TypeOf(user).scalar() == kF32 ? seen.float_use : seen.other_use) = true;
      }
    }
  }

  void Pass(Value argument, Value param) {
    if (!nodes_.Get(param).parent) return;
    Seen& seen = nodes_[Root(param)].seen;
    if (nodes_.Get(argument).parent) {
      const Seen other = nodes_[Root(argument)].seen;
      seen = {seen.float_source || other.float_source, seen.other_source || other.other_source,
              seen.float_use || other.float_use, seen.other_use || other.other_use};
      const Value root = Root(param);
      nodes_[Root(argument)].parent = root;
    } else if (shader_.OpOf(argument) == Op::kBitcast &&
               shader_.TypeOf(shader_.Operand(argument, 0)).scalar() == kF32) {
      seen.float_source = true;
    } else if (shader_.OpOf(argument) != Op::kUndef && !SurvivesAsFloat(argument)) {
      seen.other_source = true;
    }
  }

  // A device may flush a denormal, or change a NaN, wherever it is a float.
  bool SurvivesAsFloat(Value value) const {
    const std::optional<Datum> constant = DatumOf(shader_, value);
    return constant && std::ranges::all_of(constant->lanes, [](uint64_t bits) {
             const uint64_t size = bits & 0x7FFFFFFF;
             return size == 0 || (size >= 0x00800000 && size <= 0x7F800000);
           });
  }

  Shader& shader_;
  ValueMap<Node> nodes_;
};

// Casts what no longer has the type that its user needs.
void FollowParams(Shader& shader, const ValueMap<uint8_t>& is_retyped) {
  Value label;
  for (const Value user : shader.Code()) {
    const Op op = shader.OpOf(user);
    if (op != Op::kParam) label = user;
    Builder b(shader, op == Op::kParam ? shader.OpenerOf(label) : user);
    Value receiver = op == Op::kJump ? shader.Target(user) : user;
    for (uint32_t index = 0; index < shader.OperandCount(user); ++index) {
      const Value operand = shader.Operand(user, index);
      if (op == Op::kJump || op == Op::kParam) {
        if (op == Op::kJump) receiver = shader.Next(receiver);
        shader.SetOperand(user, index, Reinterpret(b, operand, shader.TypeOf(receiver)));
      } else if (is_retyped.Get(operand) != 0 && op != Op::kBitcast) {
        shader.SetOperand(user, index, b.Bitcast(kI32.WithLanes(shader.TypeOf(operand).lanes()), operand));
      }
    }
  }
  for (const Value cast : shader.Code()) {
    const bool is_idle =
        shader.OpOf(cast) == Op::kBitcast && shader.TypeOf(cast) == shader.TypeOf(shader.Operand(cast, 0));
    if (is_idle) shader.Replace(cast, shader.Operand(cast, 0));
  }
}

PassResult TypeParams(PassContext& context) {
  Shader& shader = context.shader();
  if (!shader.MayContain(Op::kParam) || !shader.MayContain(Op::kBitcast)) return false;
  Webs webs(shader);
  ValueMap<uint8_t> is_retyped(shader);
  const bool changed = ForEachInstruction(shader, [&](Builder& /*b*/, Value value) {
    if (!webs.ShouldBeFloat(value)) return false;
    shader.SetType(value, shader.TypeOf(value).WithKind(ScalarKind::kFloat));
    is_retyped[value] = 1;
    return true;
  });
  if (changed) FollowParams(shader, is_retyped);
  return changed;
}

}  // namespace

constexpr Pass passes::kTypeParams{
    .name = "type-params",
    .summary = "Makes f32 the integer parameters that only carry floats.",
    .details =
        "That is so if all that they are given is cast from floats, or all their uses cast them to floats. Other bits "
        "never pass through a float, where a device could change them. The guest builder runs this itself.",
    .example = {.shader = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %bits = bitcast i32 %x
  %is_small = flt bool %x, 1.0
  if %is_small -> (%merged: i32) { yield %bits } else { yield 0x3f000000 }
  %result = bitcast f32 %merged
  store %out, %result
})"},
    .run = TypeParams,
};

}  // namespace irpass
