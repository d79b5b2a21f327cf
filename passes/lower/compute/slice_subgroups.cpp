// A guest's subgroups have 32 lanes. On a wider host, each slice of 32 lanes acts as one.
#include <irpass/ir/declare.h>
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/interface.h>
#include <irpass/passes/lanes.h>
#include <irpass/passes/retype.h>
#include <irpass/passes/workgroup.h>

#include "subgroup_opcodes.h"

namespace irpass {
namespace {

constexpr uint32_t kWidth = 32;

bool IsWidthBuiltIn(const Shader& shader, Value variable) {
  using enum BuiltIn;
  const auto builtin = static_cast<BuiltIn>(shader.Find(variable, Decoration::kBuiltIn).value_or(0));
  return builtin == kSubgroupSize || builtin == kNumSubgroups || builtin == kSubgroupId ||
         builtin == kSubgroupLocalInvocationId || (builtin >= kSubgroupEqMask && builtin <= kSubgroupLtMask);
}

// One instruction or built-in, for the lane that the host numbers `lane`.
class SubgroupSlice {
 public:
  SubgroupSlice(Builder& b, Value lane) : b_(b), shader_(b.shader()), lane_(lane) {}

  // None if it does not depend on the width.
  Value Lower(Value value, uint32_t slices) {
    using enum SubgroupOp;
    const SubgroupOp op = SubgroupOpOf(shader_, value);
    const auto with = [&](uint32_t at, Value operand) {
      shader_.SetOperand(value, at, operand);
      return Repeat(b_, value);
    };
    const auto index = [&] { return AsWord(b_, shader_.Operand(value, shader_.OperandCount(value) - 1)); };
    // clang-format off
    switch (op) {
      case kBallot: case kBallotKhr: case kPartition: return OwnBits(Repeat(b_, value));
      case kInverseBallot: return with(1, AsHostBits(shader_.Operand(value, 1)));
      case kBallotBitCount: return with(2, AsHostBits(shader_.Operand(value, 2)));
      case kBallotFindLsb: case kBallotFindMsb: return with(1, WordsOf(b_.Extract(shader_.Operand(value, 1), 0)));
      case kShuffle: case kBroadcast: return Shuffle(value, index());
      case kShuffleXor: return Shuffle(value, b_.Emit(Op::kIXor, {index(), OwnLane()}));
      case kShuffleUp: return Shuffle(value, b_.Emit(Op::kIAdd, {b_.INeg(b_.UMin(index(), Int(kWidth))), OwnLane()}));
      case kShuffleDown: return Shuffle(value, b_.Emit(Op::kIAdd, {b_.UMin(index(), Int(kWidth)), OwnLane()}));
      case kRotate: return shader_.OperandCount(value) == 3 ? Shuffle(value, b_.IAnd(b_.IAdd(index(), lane_), Int(kWidth - 1))) : Value();
      case kReadInvocationKhr: shader_.SetOperand(value, 1, HostLane(index())); return InTurn(value, 0, slices);
      case kElect: case kAll: case kAny: case kAllEqual: case kBroadcastFirst: case kFirstInvocationKhr: case kAllKhr:
      case kAnyKhr: case kAllEqualKhr: return InTurn(value, 0, slices);
      default: break;
    }
    // clang-format on
    if (!IsReduction(op)) return {};
    const bool is_partitioned =
        shader_.OperandCount(value) == 4 && shader_.TypeOf(shader_.Operand(value, 3)).IsVector();
    return is_partitioned ? with(3, AsHostBits(shader_.Operand(value, 3))) : InTurn(value, 0, slices);
  }

  Value BuiltInValue(const EntryPoint& entry, BuiltIn builtin) {
    const auto host = [&](BuiltIn which, Type type) {
      return b_.Load(RequireBuiltIn(b_, entry.function, Storage::kInput, which, type));
    };
    if (builtin == BuiltIn::kSubgroupSize) return Int(kWidth);
    if (builtin == BuiltIn::kSubgroupLocalInvocationId) return OwnLane();
    if (builtin >= BuiltIn::kSubgroupEqMask) return OwnBits(host(builtin, kI32.WithLanes(4)));
    const Value slices = b_.UMax(b_.UDiv(host(BuiltIn::kSubgroupSize, kI32), Int(kWidth)), Int(1));
    const Value scaled = b_.IMul(host(builtin, kI32), slices);
    if (builtin == BuiltIn::kSubgroupId) return b_.IAdd(scaled, Number());
    // The last of the host's subgroups may not be full.
    const Value needed = b_.UDiv(b_.IAdd(ThreadCount(b_, entry), Int(kWidth - 1)), Int(kWidth));
    return b_.Select(b_.UGt(slices, Int(1)), needed, scaled);
  }

 private:
  Value Int(uint32_t number) { return shader_.Int(number); }
  Value Number() { return b_.UShr(lane_, Int(5)); }
  Value OwnLane() { return b_.IAnd(lane_, Int(kWidth - 1)); }
  Value WordsOf(Value bits) { return b_.Construct(kI32.WithLanes(4), bits, Int(0), Int(0), Int(0)); }
  Value OwnBits(Value ballot) { return WordsOf(ExtractBySelects(b_, ballot, Number())); }
  Value AsHostBits(Value ballot) {
    const Value bits = b_.Extract(ballot, 0);
    return InsertBySelects(b_, shader_.Zero(kI32.WithLanes(4)), bits, Number());
  }

  // A lane that is out of range is this one.
  Value HostLane(Value index) {
    const Value other = b_.IOr(b_.IAnd(lane_, Int(~(kWidth - 1))), index);
    return b_.Select(b_.ULt(index, Int(kWidth)), other, lane_);
  }

  Value Shuffle(Value value, Value index) {
    const ForeignOp shuffle(static_cast<SpirvOpcode>(SubgroupOp::kShuffle), Traits::kConvergent);
    return b_.Emit(shuffle, shader_.TypeOf(value),
                   {shader_.Operand(value, 0), shader_.Operand(value, 1), HostLane(index)});
  }

  // In a branch for each slice, it sees only that slice's lanes.
  Value InTurn(Value value, uint32_t first, uint32_t stop) {
    const auto here = [&] { return Reinterpret(b_, Repeat(b_, value), shader_.TypeOf(value).Signless()); };
    if (first + 1 == stop) return here();
    return b_.If(b_.ULt(lane_, Int((first + 1) * kWidth)), here, [&] { return InTurn(value, first + 1, stop); });
  }

  Builder& b_;
  Shader& shader_;
  Value lane_;
};

// The guest's built-ins become private, and each entry point fills them, and `host_lane`, first of all.
void ShadowBuiltIns(Shader& shader, Value host_lane) {
  const std::vector<EntryPoint> entries = shader.entry_points();
  std::vector<Value> variables;
  ValueMap<BuiltIn> builtins(shader);
  for (const Value global : shader.Globals()) {
    if (shader.OpOf(global) != Op::kVariable || !IsWidthBuiltIn(shader, global)) continue;
    variables.push_back(global);
    builtins[global] = static_cast<BuiltIn>(shader.Find(global, Decoration::kBuiltIn).value_or(0));
  }
  MakePrivate(shader, variables);
  for (const EntryPoint& entry : entries) {
    Builder b(shader, shader.Next(entry.function));
    const Value lane =
        b.Load(RequireBuiltIn(b, entry.function, Storage::kInput, BuiltIn::kSubgroupLocalInvocationId, kI32));
    b.Store(host_lane, lane);
    for (const Value variable : entry.variables) {
      if (builtins.Get(variable) != BuiltIn{})
        b.Store(variable, SubgroupSlice(b, lane).BuiltInValue(entry, builtins.Get(variable)));
    }
  }
}

PassResult SliceSubgroups(PassContext& context) {
  Shader& shader = context.shader();
  const uint32_t slices = context.argument("widest").integer() == 0 ? 2 : 4;
  const auto uses_width = [&](Value value) {
    if (shader.OpOf(value) == Op::kVariable) return IsWidthBuiltIn(shader, value);
    return shader.OpOf(value) == Op::kForeign && DependsOnWidth(SubgroupOpOf(shader, value));
  };
  bool is_needed = false;
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) is_needed |= uses_width(value);
  }
  if (!is_needed) return false;
  const Value host_lane = Builder(shader).Variable(Storage::kPrivate, kI32);
  ShadowBuiltIns(shader, host_lane);
  for (const Value value : shader.Code()) {
    if (!uses_width(value) || shader.TypeOf(value).IsVoid()) continue;
    Builder b(shader, value);
    if (const Value lowered = SubgroupSlice(b, b.Load(host_lane)).Lower(value, slices))
      shader.Replace(value, Reinterpret(b, lowered, shader.TypeOf(value)));
  }
  return true;
}

constexpr auto kWidths = std::to_array<std::string_view>({"64", "128"});
constexpr std::array kParameters = {
    Parameter{.key = "widest",
              .type = ParameterType::kChoice,
              .description = "The most lanes that the host's subgroups may have.",
              .default_value = "128",
              .choices = kWidths},
};

}  // namespace

constexpr Pass passes::kSliceSubgroups{
    .name = "slice-subgroups",
    .summary = "Runs a guest whose subgroups have 32 lanes on a host of another width.",
    .details =
        "Ballots, masks, votes, shuffles, reductions and built-ins see only their own slice of 32 lanes. A shuffle "
        "from "
        "outside it gives the lane's own value. On a narrower host, the guest sees subgroups whose upper lanes are not "
        "active.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "widest=64", .shader = R"(spirv_version 1.3
entry compute local_size(64, 1, 1) function {
  %first = spirv bool GroupNonUniformElect 3 [convergent]
})"},
    .run = SliceSubgroups,
};

}  // namespace irpass
