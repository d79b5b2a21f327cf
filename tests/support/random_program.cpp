// The statements of a random program: memory, control flow and calls.
#include "support/random_program.h"

#include <irpass/interpreter/seed.h>
#include <irpass/ir/text.h>

#include "support/must.h"
#include "support/random_values.h"

namespace irpass::test {
namespace {

// Each invocation owns kSlots words of the output, which it sees through two types.
constexpr uint32_t kSlots = 16;
constexpr std::string_view kDeclarations = R"(spirv_version 1.3
struct $Integers @block {
  at: array<i32 @array_stride(4)> @offset(0)
}
struct $Floats @block {
  at: array<f32 @array_stride(4)> @offset(0)
}
struct $Record {
  count: i32
  point: f32x2
  list: array<i32, 3>
}
%integers = var storage_buffer $Integers @set(0) @binding(0) @non_writable
%floats = var storage_buffer $Floats @set(0) @binding(1) @non_writable
%results = var storage_buffer $Integers @set(0) @binding(2) @aliased
%float_results = var storage_buffer $Floats @set(0) @binding(2) @aliased
%invocation = var input i32 @builtin(local_invocation_index)
%record = var private $Record = zero
entry compute local_size(4, 1, 1) function {
}
)";
enum Global : uint8_t { kIntegers, kFloats, kResults, kFloatResults, kInvocation, kRecord };

class ProgramMaker {
 public:
  ProgramMaker(Shader& shader, uint64_t seed, Repertoire repertoire)
      : shader_(shader), b_(shader), dice_(b_, seed, repertoire) {
    for (const Value global : shader_.Globals()) globals_.push_back(global);
    if (repertoire == Repertoire::kPortable) b_.SetFlags(Flags::kRestrictions);
  }

  void Make() {
    for (uint32_t left = dice_.Below(3); left > 0; --left) MakeHelper();
    function_ = shader_.entry_points()[0].function;
    shader_.Remove(shader_.Next(function_));
    b_.MoveIntoArm(function_);
    Body(20 + dice_.Below(dice_.OneIn(4) ? 300 : 60));
  }

 private:
  // Somewhere that a jump may go.
  struct Exit {
    Value label;
    Value counter{};  // of a loop, to go on with its next round
  };

  std::vector<Value>& pool() { return dice_.pool(); }

  Type AnyType() {
    if (!dice_.OneIn(5)) return dice_.AnyType();
    const Type element = dice_.Among({kI32, kF32, kF32.WithLanes(2)});
    return dice_.OneIn(3) ? shader_.PointeeOf(globals_[kRecord]) : shader_.ArrayType(element, 2 + dice_.Below(3));
  }

  Value Word(Global buffer) {
    const Value slot = dice_.IndexBelow(kSlots);
    const std::array path = {shader_.Int(0), b_.IAdd(base_, slot)};
    return b_.Access(globals_[buffer], path);
  }

  void MakeHelper() {
    function_ = b_.OpenFunction(dice_.OneIn(4) ? kVoid : AnyType());
    for (uint32_t left = dice_.Below(4); left > 0; --left) {
      const Type type = AnyType();
      const bool by_pointer = dice_.OneIn(3);
      (by_pointer ? variables_ : pool())
          .push_back(b_.AddParam(function_, by_pointer ? shader_.PointerType(Storage::kFunction, type) : type));
    }
    b_.MoveIntoArm(function_);
    Body(4 + dice_.Below(12));
    helpers_.push_back(function_);
  }

  void Body(uint32_t statements) {
    base_ = b_.IMul(dice_.Keep(b_.Load(kI32, globals_[kInvocation])), shader_.Int(kSlots));
    dice_.Keep(b_.Load(kI32, Word(kIntegers)));
    dice_.Keep(b_.Load(kF32, Word(kFloats)));
    variables_.push_back(globals_[kRecord]);
    for (budget_ = statements; budget_ > 0;) Statement();
    for (const Value variable : variables_) {
      if (dice_.OneIn(2)) Observe(b_.Load(shader_.PointeeOf(variable), variable));
    }
    for (size_t back = 1; back <= 3; ++back) Observe(pool()[pool().size() - back]);
    Return();
    pool().clear();
    variables_.clear();
  }

  void Return() {
    const Type type = shader_.TypeOf(function_);
    type.IsVoid() ? b_.Emit(Op::kReturn, kVoid, {}) : b_.Emit(Op::kReturn, kVoid, {dice_.Pick(type)});
  }

  // Mixes it into a result, so that later stores do not hide it.
  void Observe(Value value) {
    const Value digest = dice_.Digest(value);
    const Value word = Word(kResults);
    b_.Store(word, b_.IAdd(b_.IMul(b_.Load(kI32, word), shader_.Int(5)), digest));
  }

  void Statement() {
    budget_ -= budget_ > 0 ? 1 : 0;
    const uint32_t kind = dice_.Below(exits_.size() < 6 && budget_ > 1 ? 32 : 25);
    if (kind < 12) return void(dice_.Compute(dice_.AnyType()));
    if (kind < 17) return UseVariable();
    if (kind < 19) return Observe(pool().back());
    if (kind < 21) return UseBuffer();
    if (kind < 22) return UseAggregate();
    if (kind < 23) return Call();
    if (kind < 25) return MaybeLeave();
    if (kind < 28) return Branch();
    if (kind < 30) return Loop();
    return kind < 31 ? Switch() : Block();
  }

  Value Declare(Type type) {
    const bool initialized = dice_.OneIn(4) && exits_.empty();
    const Value variable = b_.Variable(Storage::kFunction, type, initialized ? dice_.Constant(type) : Value());
    if (!initialized) b_.Store(variable, dice_.Pick(type));
    return variables_.emplace_back(variable);
  }

  void UseVariable() {
    Value pointer = dice_.OneIn(4) ? Declare(AnyType()) : variables_[dice_.Below(variables_.size())];
    for (Type type = shader_.PointeeOf(pointer); !type.IsScalar() && !dice_.OneIn(4);
         type = shader_.PointeeOf(pointer)) {
      const uint32_t count = shader_.ElementCount(type);
      pointer = b_.Access(pointer, shader_.KindOf(type) == TypeKind::kStruct ? shader_.Int(dice_.Below(count))
                                                                             : dice_.IndexBelow(count));
    }
    if (dice_.OneIn(2)) return void(dice_.Keep(b_.Load(shader_.PointeeOf(pointer), pointer)));
    b_.Store(pointer, dice_.Pick(shader_.PointeeOf(pointer)));
  }

  void UseBuffer() {
    const Global buffer = dice_.Among({kIntegers, kFloats, kResults, kResults, kFloatResults});
    const Value word = Word(buffer);
    if (buffer == kFloatResults) return void(b_.Store(word, dice_.WithoutNan(dice_.Pick(kF32))));
    if (buffer != kResults || dice_.OneIn(2)) return void(dice_.Keep(b_.Load(shader_.PointeeOf(word), word)));
    const Value value = dice_.Pick(kI32);
    if (dice_.OneIn(2)) return void(b_.Store(word, value));
    const Op atomic =
        dice_.Among({Op::kAtomicIAdd, Op::kAtomicXor, Op::kAtomicUMax, Op::kAtomicSMin, Op::kAtomicExchange});
    dice_.Keep(b_.Emit(atomic, kI32, {word, shader_.Int(Raw(Scope::kDevice)), shader_.Int(0), value}));
  }

  void UseAggregate() {
    const Type type = dice_.OneIn(2) ? shader_.PointeeOf(globals_[kRecord]) : shader_.ArrayType(kI32, 3);
    const Value whole = dice_.Pick(type);
    const uint32_t index = dice_.Below(shader_.ElementCount(type));
    dice_.Keep(dice_.OneIn(2) ? b_.Extract(whole, index)
                              : b_.Insert(whole, dice_.Pick(shader_.ElementType(type, index)), index));
  }

  void Call() {
    if (helpers_.empty()) return;
    std::vector<Value> operands = {helpers_[dice_.Below(helpers_.size())]};
    for (const Value param : shader_.Params(operands[0])) {
      const Type type = shader_.TypeOf(param);
      operands.push_back(shader_.KindOf(type) == TypeKind::kPointer ? Declare(shader_.PointeeOf(param))
                                                                    : dice_.Pick(type));
    }
    const Value result = b_.Emit(Op::kCall, shader_.TypeOf(operands[0]), operands);
    if (!shader_.TypeOf(result).IsVoid()) dice_.Keep(result);
  }

  void Jump(const Exit& exit) {
    std::vector<Value> arguments;
    for (const Value param : shader_.Params(exit.label)) {
      const Type type = shader_.TypeOf(param);
      if (param == exit.counter) {
        arguments.push_back(b_.IAdd(param, shader_.Int(1)));
      } else {
        arguments.push_back(dice_.OneIn(6) ? dice_.Constant(type) : dice_.Pick(type));
      }
    }
    b_.Jump(exit.label, arguments);
  }

  void Leave() {
    if (exits_.empty() || dice_.OneIn(6)) return Return();
    Jump(exits_[dice_.Below(exits_.size())]);
  }

  // Fills the arm that a marker opens. `finish` terminates it.
  template <class Finish>
  void Arm(Value marker, uint32_t most_statements, Finish finish) {
    const size_t values = pool().size();
    const size_t variables = variables_.size();
    b_.MoveIntoArm(marker);
    for (const Value param : shader_.Params(marker)) dice_.Keep(param);
    for (uint32_t left = dice_.Below(most_statements + 1); left > 0 && budget_ > 0; --left) Statement();
    finish();
    pool().resize(values);
    variables_.resize(variables);
  }

  Value Condition() { return dice_.OneIn(4) ? dice_.Pick(kBool) : dice_.Compute(kBool); }

  template <class Finish>
  void Guard(Value condition, uint32_t most_statements, Finish finish) {
    const Value branch = b_.OpenIf(condition);
    const bool in_else = dice_.OneIn(4) && most_statements > 0;
    Arm(in_else ? shader_.NextMarker(branch) : branch, most_statements, finish);
    b_.MoveIntoArm(in_else ? branch : shader_.NextMarker(branch));
    b_.Break(branch);
    b_.MoveAfter(shader_.EndOf(branch));
  }

  // A function that returns at once would leave the rest untested.
  void MaybeLeave() {
    if (exits_.empty() && budget_ > 12) return;
    Guard(Condition(), 1, [&] { Leave(); });
  }

  Exit Begin(Value construct) {
    for (uint32_t left = dice_.Below(3); left > 0; --left) b_.AddParam(shader_.EndOf(construct), AnyType());
    return exits_.emplace_back(Exit{shader_.EndOf(construct)});
  }

  void End() {
    b_.MoveAfter(exits_.back().label);
    for (const Value param : shader_.Params(exits_.back().label)) dice_.Keep(param);
    exits_.pop_back();
  }

  void Block() {
    const Value block = b_.OpenBlock();
    const Exit end = Begin(block);
    Arm(block, 8, [&] { Jump(end); });
    End();
  }

  void Branch() {
    const Value branch = b_.OpenIf(Condition());
    const Exit end = Begin(branch);
    for (const Value arm : {branch, shader_.NextMarker(branch)})
      Arm(arm, 4, [&] { dice_.OneIn(8) ? Leave() : Jump(end); });
    End();
  }

  // It tests its counter first, or else last and then has no other way to its next round.
  void Loop() {
    const Value rounds = dice_.IndexBelow(5);
    std::vector<Value> starts = {shader_.Int(0)};
    for (uint32_t left = dice_.Below(4); left > 0; --left) starts.push_back(dice_.Pick(AnyType()));
    const Value loop = b_.OpenLoop();
    for (const Value start : starts) b_.AddParam(loop, shader_.TypeOf(start), start);
    const Exit end = Begin(loop);
    const Exit again{loop, shader_.Next(loop)};
    const auto test = [&] { Guard(b_.UGe(again.counter, rounds), 0, [&] { Jump(end); }); };
    const bool tests_first = !dice_.OneIn(4);
    Arm(loop, 0, [&] {
      if (tests_first) test();
      if (tests_first) exits_.push_back(again);
      for (uint32_t left = 1 + dice_.Below(8); left > 0 && budget_ > 0; --left) Statement();
      tests_first ? exits_.pop_back() : test();
      Jump(again);
    });
    End();
  }

  void Switch() {
    const uint32_t count = 1 + dice_.Below(4);
    const Value selector =
        dice_.OneIn(8) ? shader_.Int(dice_.Below(5)) : b_.UMod(dice_.Pick(kI32), shader_.Int(count + 2));
    const Value start = dice_.Pick(AnyType());
    const Value opener = b_.OpenSwitch(selector);
    const Exit end = Begin(opener);
    const uint32_t fallback = dice_.Below(count);
    std::vector<Value> cases;
    for (uint32_t index = 0; index < count; ++index) {
      const std::array labels = {shader_.Int(index), shader_.Int(index + count)};
      const size_t label_count = index == fallback ? 0 : 1 + dice_.Below(2);
      cases.push_back(shader_.InsertCase(cases.empty() ? opener : cases.back(), Values(labels).first(label_count)));
      if (dice_.OneIn(3)) b_.AddParam(cases.back(), shader_.TypeOf(start), start);
    }
    for (uint32_t index = 0; index < count; ++index) {
      Arm(cases[index], 3, [&] {
        if (index + 1 < count && dice_.OneIn(3)) return Jump({cases[index + 1]});
        dice_.OneIn(6) ? Leave() : Jump(end);
      });
    }
    End();
  }

  Shader& shader_;
  Builder b_;
  RandomValues dice_;
  std::vector<Value> globals_;
  std::vector<Value> helpers_;
  std::vector<Value> variables_;
  std::vector<Exit> exits_;
  Value function_;
  Value base_;
  uint32_t budget_ = 0;
};

}  // namespace

Inputs MakeRandomProgram(uint64_t seed, Repertoire repertoire, Shader& shader) {
  Must(Parse(kDeclarations, shader));
  Inputs inputs = SeedInputs(shader, 0, {seed, seed % 3 == 0 ? SeedValues::kTame : SeedValues::kEdges},
                             {.workgroups = {{1, 1, 1}}});
  ProgramMaker(shader, seed, repertoire).Make();
  // A tiny float could lead to a denormal. Setting two bits of its exponent makes it moderate.
  std::vector<uint8_t>& floats = inputs.buffers.at({0, 1});
  for (size_t top = 3; repertoire == Repertoire::kPortable && top < floats.size(); top += 4) {
    const bool is_zero = (floats[top] & 0x7F) == 0 && (floats[top - 1] | floats[top - 2] | floats[top - 3]) == 0;
    if (!is_zero && (floats[top] & 0x7F) < 0x30) floats[top] |= 0x30;
  }
  return inputs;
}

}  // namespace irpass::test
