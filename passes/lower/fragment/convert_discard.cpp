// Guests go on after a discard, for the sake of derivatives. Hosts differ in which forms they have, and get right.
#include <irpass/passes/builtin.h>
#include <irpass/passes/capabilities.h>
#include <irpass/passes/entry_code.h>
#include <irpass/passes/interface_rewrite.h>

namespace irpass {
namespace {

enum class Form : uint8_t { kDemote, kTerminate, kKill, kDeferred };

bool WritesOutside(const Shader& shader, Value value) {
  if (!shader.Is(value, Traits::kWrites) || shader.Is(value, Traits::kTerminator)) return false;
  bool writes = shader.OpOf(value) == Op::kImageWrite || shader.OpOf(value) == Op::kCustom;
  for (const Value operand : shader.Operands(value)) {
    using enum Storage;
    if (shader.KindOf(shader.TypeOf(operand)) != TypeKind::kPointer) continue;
    writes |= std::ranges::count(std::array{kStorageBuffer, kPhysicalStorageBuffer, kImage, kUniform},
                                 shader.StorageOf(operand)) != 0;
  }
  return writes;
}

class Converter {
 public:
  Converter(Shader& shader, Value function, Form form) : shader_(shader), function_(function), form_(form) {}

  bool Run() {
    std::vector<Value> code;
    for (const Value value : shader_.Inside(function_)) code.push_back(value);
    if (std::ranges::none_of(code, [&](Value value) { return MustGo(shader_.OpOf(value)); })) return false;
    if (form_ == Form::kDeferred)
      flag_ = Builder(shader_, shader_.Next(function_)).Variable(Storage::kFunction, kBool, shader_.Bool(false));
    for (const Value value : code) Convert(value);
    for (const Value point : flag_ ? FinalOutputPoints(shader_, Stage::kFragment, function_) : std::vector<Value>()) {
      Builder b(shader_, point);
      b.If(b.Load(flag_), [&] { b.Kill(); });
    }
    return true;
  }

 private:
  bool MustGo(Op op) const {
    if (op == Op::kDemote || op == Op::kIsHelper) return form_ != Form::kDemote;
    return (op == Op::kKill && form_ != Form::kKill) || (op == Op::kTerminate && form_ != Form::kTerminate);
  }
  bool GoesOn() const { return form_ == Form::kDemote || form_ == Form::kDeferred; }
  Value Filler(Type type) {
    return shader_.TraitsOf(type) == TypeTraits::kNone ? shader_.Zero(type) : shader_.Undef(type);
  }

  void Discard(Builder& b) const {
    if (flag_) {
      b.Store(flag_, shader_.Bool(true));
    } else if (form_ == Form::kDemote) {
      b.Demote();
    } else {
      b.Emit(form_ == Form::kKill ? Op::kKill : Op::kTerminate, kVoid, Values());
    }
  }

  // After a `kill` the lane leaves all loops, of which that may have been the only exit, or else its arm.
  void GoOn(Builder& b, Op op) {
    if (op == Op::kTerminate || open_.empty()) {
      b.Return();
      return;
    }
    const auto loop = std::ranges::find(open_, Op::kLoop, [&](Value opener) { return shader_.OpOf(opener); });
    const Value left = loop != open_.end() ? *loop : open_.back();
    std::vector<Value> results;
    for (const Value param : shader_.Params(shader_.EndOf(left))) results.push_back(Filler(shader_.TypeOf(param)));
    b.Break(left, results);
  }

  void Guard(Builder& b, Value value) {
    const Value is_live = b.Not(b.Load(flag_));
    const auto run = [&] {
      const Values stored = shader_.ResolveOperands(value);
      const std::vector operands(stored.begin(), stored.end());
      b.SetFlags(shader_.FlagsOf(value));
      return b.Emit(shader_.OpOf(value), shader_.TypeOf(value), operands, shader_.ImmediateOf(value));
    };
    if (!shader_.TypeOf(value).IsVoid())
      return shader_.Replace(value, b.If(is_live, run, [&] { return Filler(shader_.TypeOf(value)); }));
    b.If(is_live, [&] { run(); });
    shader_.Remove(value);
  }

  void Convert(Value value) {
    const Op op = shader_.OpOf(value);
    Builder b(shader_, value);
    if (shader_.Is(value, Traits::kOpens)) open_.push_back(value);
    if (op == Op::kEnd) open_.pop_back();
    if (op == Op::kUnreachable && GoesOn()) shader_.SetOp(value, Op::kReturn);
    const bool asks = op == Op::kLoad &&
                      shader_.Find(shader_.Operand(value, 0), Decoration::kBuiltIn) == Raw(BuiltIn::kHelperInvocation);
    if (flag_ ? asks || op == Op::kIsHelper : op == Op::kIsHelper && MustGo(op)) {
      const Value from_start = LoadBuiltIn(b, function_, BuiltIn::kHelperInvocation, kBool);
      return shader_.Replace(value, flag_ ? b.Or(from_start, b.Load(flag_)) : from_start);
    }
    if (flag_ && WritesOutside(shader_, value)) return Guard(b, value);
    if (!MustGo(op)) return;
    if (op == Op::kDemote && !GoesOn()) {
      b.If(shader_.Bool(true), [&] { Discard(b); });
    } else {
      Discard(b);
    }
    if (op != Op::kDemote && GoesOn()) GoOn(b, op);
    shader_.Remove(value);
  }

  Shader& shader_;
  Value function_;
  Form form_;
  Value flag_;
  std::vector<Value> open_;
};

PassResult ConvertDiscard(PassContext& context) {
  const auto entries = EntryPointsOf(context.view(), kFragmentStage);
  if (!entries) return entries.error();
  const auto form = static_cast<Form>(context.argument("to").integer());
  Shader& shader = context.shader();
  bool changed = form != Form::kDemote &&
                 DropCapability(shader, Capability::kDemoteToHelperInvocation, "SPV_EXT_demote_to_helper_invocation");
  if (form != Form::kTerminate) changed |= std::erase(shader.info().extensions, "SPV_KHR_terminate_invocation") != 0;
  constexpr std::array kOps = {Op::kKill, Op::kTerminate, Op::kDemote, Op::kIsHelper};
  if (std::ranges::none_of(kOps, [&](Op op) { return shader.MayContain(op); })) return changed;
  const auto inlined = context.Run(passes::kInline);
  if (!inlined) return inlined.error();
  for (const EntryPoint& entry : *entries) changed |= Converter(shader, entry.function, form).Run();
  return changed;
}

constexpr auto kForms = std::to_array<std::string_view>({"demote", "terminate", "kill", "deferred"});

constexpr std::array kParameters = {
    Parameter{.key = "to", .type = ParameterType::kChoice, .description = "The form.", .choices = kForms},
};

constexpr std::string_view kExample = R"(
%front = var input bool @builtin(front_facing)
entry fragment function {
  %is_front = load bool %front
  if %is_front { demote }
})";

}  // namespace

constexpr Pass passes::kConvertDiscard{
    .name = "convert-discard",
    .summary = "Gives every discard one form.",
    .details =
        "With `demote` the lane goes on as a helper. `deferred` does the same without that feature: it sets a flag, "
        "skips later stores and atomics, and kills at the end. With both, a lane that met `kill` goes on after the "
        "loops round it. With `terminate` and `kill` the lane may stop, and later derivatives are undefined.",
    .parameters = kParameters,
    .changes_results = true,
    .example = {.arguments = "to=deferred", .shader = kExample},
    .run = ConvertDiscard,
};

}  // namespace irpass
