// Adds instructions at a cursor.
//
//   Builder b(shader, before);
//   const Value scaled = b.FMul(x, shader.Float(kF32, 0.5));
//   b.If(b.FLt(scaled, limit), [&] { b.Kill(); });
#pragma once

#include <irpass/ir/shader.h>

#include <array>
#include <concepts>
#include <initializer_list>

namespace irpass {

// The result type that an op's signature implies, or void if it has none or the caller must name it.
Type InferType(const Shader& shader, Op op, Values operands);
Type InferType(const Shader& shader, CustomOp op, Values operands);

// Sees each instruction that a builder adds, and may answer with a simpler value in its place.
class BuildObserver {
 public:
  virtual Value OnBuilt(Value value) = 0;

 protected:
  ~BuildObserver() = default;
};

// One method for each op of the table, named as the op is: b.FAdd(x, y), b.Store(pointer, x). Where the operands do
// not imply the result's type, it comes first: b.UToF(kF32, x).
template <class Self>
class OpMethods {
 public:
#define IRPASS_OP(name, ...)                                                                             \
  template <std::same_as<Value>... Operands>                                                             \
  Value name(Operands... operands) {                                                                     \
    return static_cast<Self*>(this)->Emit(Op::k##name, std::initializer_list<Value>{operands...});       \
  }                                                                                                      \
  template <std::same_as<Value>... Operands>                                                             \
  Value name(Type type, Operands... operands) {                                                          \
    return static_cast<Self*>(this)->Emit(Op::k##name, type, std::initializer_list<Value>{operands...}); \
  }
#include <irpass/ir/ops.def>

 private:
  friend Self;
  OpMethods() = default;
};

class Builder : public OpMethods<Builder> {
 public:
  // Builds before an instruction; by default, at the end of the globals.
  explicit Builder(Shader& shader, Value before = Shader::kEndOfGlobals, BuildObserver* observer = nullptr)
      : shader_(&shader), before_(before), address_(shader.AddressOf(before)), observer_(observer) {}

  Shader& shader() const { return *shader_; }

  void MoveBefore(Value value) {
    before_ = value;
    address_ = shader_->AddressOf(value);
  }
  // Moves past the parameters too, if `value` is a label or one of them.
  void MoveAfter(Value value);
  // To the end of the arm that a marker opens, which must not be terminated yet.
  void MoveIntoArm(Value marker) { before_ = shader_->NextMarker(marker); }
  // The instruction that follows the cursor.
  Value cursor() {
    while (shader_->IsGone(before_)) before_ = shader_->Next(before_);
    return before_;
  }
  // For the instructions built from now on. Float restrictions go only to the ops that they apply to.
  void SetFlags(Flags flags) { flags_ = flags; }
  Flags flags() const { return flags_; }
  // The same for the guest address. Moving before or after an instruction sets it to that one's.
  void SetAddress(std::optional<uint32_t> address) { address_ = address; }

  Value Emit(Op op, Type type, Values operands, uint32_t immediate = 0);
  Value Emit(Op op, Type type, std::initializer_list<Value> operands, uint32_t immediate = 0) {
    return Emit(op, type, Values(operands.begin(), operands.size()), immediate);
  }
  Value Emit(Op op, std::initializer_list<Value> operands) {
    return Emit(op, InferType(*shader_, op, Values(operands.begin(), operands.size())), operands);
  }

  // An op of the user's own. Without a type, it has the one that the signature implies.
  Value Emit(CustomOp op, Type type, Values operands, std::span<const uint32_t> immediates = {});
  Value Emit(CustomOp op, std::initializer_list<Value> operands, std::initializer_list<uint32_t> immediates = {}) {
    return Emit(op, InferType(*shader_, op, operands), operands, immediates);
  }
  // Any SPIR-V instruction, which the SPIR-V backend writes as it is. Its operands may be Shader::Literal and the like.
  Value Emit(ForeignOp op, Type type, std::initializer_list<Value> operands) {
    return Emit(Op::kForeign, type, operands, op.immediate());
  }

  // ---- Composites and memory.

  using OpMethods::Construct;
  Value Construct(Type type, Values elements) { return Emit(Op::kConstruct, type, elements); }
  // A vector with the scalar in each lane, or for one lane the scalar itself.
  Value Splat(Value scalar, uint32_t lanes);
  Value Extract(Value composite, uint32_t index);
  Value Insert(Value composite, Value element, uint32_t index) {
    return Emit(Op::kInsert, shader_->TypeOf(composite), {composite, element}, index);
  }
  Value Shuffle(Value first, Value second, Swizzle swizzle, uint32_t lanes) {
    return Emit(Op::kShuffle, shader_->TypeOf(first).WithLanes(lanes), {first, second}, swizzle.immediate());
  }
  Value Access(Value pointer, Values indices);
  Value Access(Value pointer, Value index) { return Access(pointer, Values(&index, 1)); }
  // A local one is declared at the cursor, any other at the end of the globals.
  Value Variable(Storage storage, Type type, Value initial = {});

  // ---- Control flow, piece by piece. Each Open adds an empty construct and leaves the cursor inside its first arm.

  Value OpenFunction(Type result);
  Value OpenBlock(Hints hints = Hints::kNone) { return Open(Op::kBlock, {}, hints); }
  Value OpenIf(Value condition, Hints hints = Hints::kNone) { return Open(Op::kIf, condition, hints); }
  Value OpenLoop(Hints hints = Hints::kNone) { return Open(Op::kLoop, {}, hints); }
  // A switch has no arms until Shader::InsertCase adds them.
  Value OpenSwitch(Value selector, Hints hints = Hints::kNone) { return Open(Op::kSwitch, selector, hints); }
  // Adds a last parameter to a label. Those of loops and cases need their value on entry. To add many, pass the
  // previous parameter in place of the label.
  Value AddParam(Value label, Type type, Value on_entry = {});
  Value Jump(Value label, Values arguments = {}) { return Emit(Op::kJump, kVoid, arguments, label.index()); }
  Value Break(Value construct, Values results = {}) { return Jump(shader_->EndOf(construct), results); }

  // ---- Control flow, whole. The callbacks build the arms, and the cursor ends up after the construct.

  template <std::invocable Then>
  void If(Value condition, Then then) {
    If(condition, then, [] {});
  }

  // If both callbacks return a Value, so does this.
  template <std::invocable Then, std::invocable Else>
  auto If(Value condition, Then then, Else otherwise) {
    const Value branch = OpenIf(condition);
    if constexpr (std::same_as<decltype(then()), Value>) {
      const Value first = then();
      CloseArm(branch, Values(&first, 1));
      const Value second = otherwise();
      CloseArm(shader_->NextMarker(branch), Values(&second, 1));
      return AddParam(shader_->EndOf(branch), shader_->TypeOf(first));
    } else {
      then();
      CloseArm(branch, {});
      otherwise();
      CloseArm(shader_->NextMarker(branch), {});
    }
  }

  // Calls `void body(Value index)` to build a loop that counts an i32 from 0 up to, and not including, `count`.
  template <std::invocable<Value> Body>
  void For(Value count, Body body) {
    const Value loop = OpenLoop();
    const Value index = AddParam(loop, kI32, shader_->Int(0));
    If(UGe(index, count), [&] { Break(loop); });
    body(index);
    const Value next = IAdd(index, shader_->Int(1));
    CloseLoop(loop, Values(&next, 1));
  }

  // Calls `void body(Value loop)` to build a loop that repeats until the body does Break(loop).
  template <std::invocable<Value> Body>
  void Loop(Body body) {
    const Value loop = OpenLoop();
    body(loop);
    CloseLoop(loop, {});
  }

 private:
  Value Open(Op op, Value operand, Hints hints);
  // Ends an arm with a break unless it is terminated, and moves past the next marker.
  void CloseArm(Value marker, Values results);
  // The same with a jump to the loop's start.
  void CloseLoop(Value loop, Values arguments);

  Shader* shader_;
  Value before_;
  std::optional<uint32_t> address_;
  BuildObserver* observer_;
  Flags flags_ = Flags::kNone;
};

}  // namespace irpass
