// Turns variables into SSA values, in one walk. Each variable has a current value, and a trail records what an arm has
// changed so that it can be undone when the arm ends. The same trail tells a jump which values it must carry.
#include <irpass/ir/control_flow.h>
#include <irpass/passes/builtin.h>

#include "variable_survey.h"

#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

class Promoter {
 public:
  Promoter(Shader& shader, const VariableSurvey& survey)
      : shader_(shader),
        survey_(survey),
        states_(survey.variables().size(), shader.scratch()),
        depths_(shader),
        trail_(shader.scratch()),
        frames_(shader.scratch()),
        exits_(1, Exit{}, shader.scratch()),
        carried_(shader.scratch()),
        looping_(shader.scratch()),
        dead_(shader.scratch()) {}

  // False if it would pass the limit.
  bool Run() {
    for (const Value global : shader_.Globals()) {
      if (const uint32_t variable = survey_.VariableOf(global)) Declare(variable);
    }
    for (const Value value : shader_.Code()) {
      Visit(value);
      if (IsSpent()) return false;
    }
    for (const Value pointer : dead_) shader_.Remove(pointer);
    shader_.ForgetRemovedVariables();
    return true;
  }

 private:
  struct State {
    Value current{};
    uint32_t saved_in = 0;  // the arm whose part of the trail already has its earlier value
    uint32_t seen_at = 0;   // the position of the last label that gave it a parameter
    uint32_t slot = 0;      // and which that was
  };

  struct Binding {
    uint32_t variable;
    Value value;
  };

  struct Saved {
    uint32_t variable;
    Value value;
    uint32_t saved_in;
  };

  // A jump forward, and the values that differ there from when its construct was entered.
  struct Exit {
    Value jump{};
    Slice<Binding> carried{};
    uint32_t previous = 0;
  };

  struct Frame {
    uint32_t start = 0;
    uint32_t arm = 0;  // its position
    size_t trail_size = 0;
    uint32_t last_break = 0;
    uint32_t last_fallthrough = 0;
    Slice<uint32_t> looping{};  // the variables that are a loop's parameters
  };

  bool IsSpent() const { return std::max(operands_, uint64_t{carried_.size()}) > limits::kJumpOperands; }

  void Visit(Value value) {
    switch (shader_.OpOf(value)) {
      case Op::kLoad:
      case Op::kStore:
        if (const uint32_t variable = survey_.VariableOf(shader_.Operand(value, 0))) Access(value, variable);
        return;
      case Op::kVariable:
        if (const uint32_t variable = survey_.VariableOf(value)) Declare(variable);
        return;
      case Op::kAccess:
        if (survey_.VariableOf(value) != 0) dead_.push_back(value);
        return;
      case Op::kJump:
        return Jump(value);
      case Op::kElse:
      case Op::kCase:
      case Op::kEnd:
        return CloseArm(value);
      default:
        if (shader_.Is(value, Traits::kOpens)) Open(value);
    }
  }

  void Declare(uint32_t variable) {
    const Value declaration = survey_.variables()[variable].value;
    const Type type = shader_.PointeeOf(declaration).Signless();
    Value initial = shader_.OperandCount(declaration) != 0 ? shader_.Operand(declaration, 0) : shader_.Undef(type);
    if (shader_.TypeOf(initial) != type) {
      initial = shader_.IsConstantOrUndef(initial) ? shader_.WithType(initial, type)
                                                   : Builder(shader_, declaration).Bitcast(type, initial);
    }
    states_[variable].current = initial;
    dead_.push_back(declaration);
  }

  void Set(uint32_t variable, Value value) {
    State& state = states_[variable];
    const Frame& frame = frames_.back();
    if (state.saved_in != frame.arm && survey_.variables()[variable].live_from < frame.start) {
      trail_.push_back({variable, state.current, std::exchange(state.saved_in, frame.arm)});
    }
    state.current = value;
  }

  void Access(Value access, uint32_t variable) {
    llvm::SmallVector<Value, 4> path;  // the last index first
    for (Value pointer = shader_.Operand(access, 0); shader_.OpOf(pointer) == Op::kAccess;
         pointer = shader_.Operand(pointer, 0)) {
      for (uint32_t at = shader_.OperandCount(pointer) - 1; at > 0; --at) path.push_back(shader_.Operand(pointer, at));
    }
    Builder b(shader_, access);
    b.SetFlags(shader_.FlagsOf(survey_.variables()[variable].value) & Flags::kRelaxed);
    if (shader_.OpOf(access) == Op::kStore) {
      Set(variable, Update(b, states_[variable].current, path, shader_.Operand(access, 1)));
      return shader_.Remove(access);
    }
    Value value = states_[variable].current;
    while (!path.empty()) value = Element(b, value, path.pop_back_val());
    b.SetFlags(Flags::kNonUniform);
    shader_.Replace(access, Has(shader_.FlagsOf(access), Flags::kNonUniform) ? b.Copy(value) : value);
  }

  Value Element(Builder& b, Value whole, Value index) {
    if (shader_.OpOf(index) != Op::kConstant) return b.ExtractDynamic(whole, index);
    return b.Extract(whole, static_cast<uint32_t>(shader_.BitsOf(index)));
  }

  Value Update(Builder& b, Value whole, Values path, Value stored) {
    if (path.empty()) return stored;
    const Value index = path.back();
    const Value element =
        path.size() == 1 ? stored : Update(b, Element(b, whole, index), path.first(path.size() - 1), stored);
    if (shader_.OpOf(index) != Op::kConstant) return b.InsertDynamic(whole, element, index);
    return b.Insert(whole, element, static_cast<uint32_t>(shader_.BitsOf(index)));
  }

  bool IsLive(uint32_t variable, const Frame& frame, uint32_t position) const {
    const VariableSurvey::Variable& surveyed = survey_.variables()[variable];
    return !surveyed.escapes && surveyed.live_from < frame.start && surveyed.live_until > position;
  }

  // After the label's last parameter, which is given and returned.
  Value AddParam(Value last, uint32_t variable, bool has_entry_value) {
    const Value declaration = survey_.variables()[variable].value;
    const Value on_entry = has_entry_value ? states_[variable].current : Value();
    const Value param = Builder(shader_).AddParam(last, shader_.PointeeOf(declaration).Signless(), on_entry);
    shader_.SetFlags(param, shader_.FlagsOf(declaration) & Flags::kRelaxed);
    return param;
  }

  void Open(Value opener) {
    const uint32_t position = survey_.PositionOf(opener);
    depths_[shader_.EndOf(opener)] = static_cast<uint32_t>(frames_.size());
    frames_.push_back({.start = position,
                       .arm = position,
                       .trail_size = trail_.size(),
                       .looping = {static_cast<uint32_t>(looping_.size()), 0}});
    if (shader_.OpOf(opener) != Op::kLoop) return;
    Value last = opener;
    for (const uint32_t variable : survey_.CarriedBy(++loop_count_)) {
      ++operands_;
      Set(variable, last = AddParam(last, variable, true));
      looping_.push_back(variable);
      ++frames_.back().looping.size;
    }
  }

  void Jump(Value jump) {
    const Value label = shader_.Target(jump);
    Frame& frame = frames_[depths_[shader_.EndOf(label)]];
    if (shader_.OpOf(label) == Op::kLoop) {
      for (const uint32_t variable : std::span(looping_).subspan(frame.looping.offset, frame.looping.size)) {
        shader_.AppendOperand(jump, states_[variable].current);
      }
      operands_ += frame.looping.size;
      return;
    }
    const auto first = static_cast<uint32_t>(carried_.size());
    for (const Saved& saved : std::span(trail_).subspan(frame.trail_size)) {
      if (IsLive(saved.variable, frame, survey_.PositionOf(label)))
        carried_.push_back({saved.variable, states_[saved.variable].current});
    }
    // Looking is far cheaper than adding an operand, but not free.
    operands_ += (trail_.size() - frame.trail_size) / 32;
    uint32_t& last = shader_.OpOf(label) == Op::kEnd ? frame.last_break : frame.last_fallthrough;
    exits_.push_back({jump, {first, static_cast<uint32_t>(carried_.size()) - first}, last});
    last = static_cast<uint32_t>(exits_.size()) - 1;
  }

  void CloseArm(Value marker) {
    Frame& frame = frames_.back();
    for (; trail_.size() > frame.trail_size; trail_.pop_back()) {
      states_[trail_.back().variable].current = trail_.back().value;
      states_[trail_.back().variable].saved_in = trail_.back().saved_in;
    }
    frame.arm = survey_.PositionOf(marker);
    const bool is_end = shader_.OpOf(marker) == Op::kEnd;
    const uint32_t last_exit = is_end ? frame.last_break : std::exchange(frame.last_fallthrough, 0);
    if (is_end) frames_.pop_back();
    Join(marker, last_exit);
  }

  void Join(Value label, uint32_t last_exit) {
    const uint32_t position = survey_.PositionOf(label);
    const auto carried_by = [&](uint32_t exit) {
      return std::span(carried_).subspan(exits_[exit].carried.offset, exits_[exit].carried.size);
    };
    llvm::SmallVector<uint32_t, 16> joined;
    for (uint32_t exit = last_exit; exit != 0; exit = exits_[exit].previous) {
      for (const Binding& binding : carried_by(exit)) {
        State& state = states_[binding.variable];
        if (std::exchange(state.seen_at, position) == position) continue;
        state.slot = static_cast<uint32_t>(joined.size());
        joined.push_back(binding.variable);
      }
    }
    if (joined.empty()) return;

    for (uint32_t exit = last_exit; exit != 0 && !IsSpent(); exit = exits_[exit].previous) {
      operands_ += joined.size();
      const Value jump = exits_[exit].jump;
      const uint32_t first = shader_.OperandCount(jump);
      for (const uint32_t variable : joined) shader_.AppendOperand(jump, states_[variable].current);
      for (const Binding& binding : carried_by(exit))
        shader_.SetOperand(jump, first + states_[binding.variable].slot, binding.value);
    }
    Value last = label;
    for (const uint32_t variable : joined)
      Set(variable, last = AddParam(last, variable, shader_.OpOf(label) == Op::kCase));
  }

  Shader& shader_;
  const VariableSurvey& survey_;
  ScratchVector<State> states_;
  ValueMap<uint32_t> depths_;
  ScratchVector<Saved> trail_;
  ScratchVector<Frame> frames_;
  ScratchVector<Exit> exits_;
  ScratchVector<Binding> carried_;
  ScratchVector<uint32_t> looping_;
  ScratchVector<Value> dead_;  // pointers, which are removed last since accesses look through them
  uint32_t loop_count_ = 0;
  uint64_t operands_ = 0;
};

bool HasLocalPointerType(const Shader& shader) {
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    const TypeInfo& info = shader.Describe(Type(index));
    if (info.kind == TypeKind::kPointer && (info.storage == Storage::kFunction || info.storage == Storage::kPrivate))
      return true;
  }
  return false;
}

PassResult PromoteVariables(PassContext& context) {
  if (!HasLocalPointerType(context.shader())) return false;
  const VariableSurvey survey(context.shader());
  if (!survey.any_promotable()) return false;
  if (!survey.is_too_large() && Promoter(context.shader(), survey).Run()) return true;
  return limits::Exceeded("variables would add", limits::kJumpOperands, "operands to jumps");
}

constexpr std::array kPrerequisites = {&passes::kSplitVariables};

constexpr std::string_view kExample = R"(
%out = var output f32 @location(0)
entry vertex function {
  %local = var function f32
  store %local, 2.0
  %x = load f32 %local
  store %out, %x
})";

}  // namespace

constexpr Pass passes::kPromoteVariables{
    .name = "promote-variables",
    .summary = "Turns local and private variables into SSA values.",
    .details =
        "A variable stays in memory if an array or matrix in it is indexed at run time, or if a pointer to it is "
        "used for anything but loading and storing.",
    .prerequisites = kPrerequisites,
    .example = {.shader = kExample},
    .run = PromoteVariables,
};

}  // namespace irpass
