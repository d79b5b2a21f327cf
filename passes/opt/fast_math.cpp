// Rewrites that hold for real numbers but not for floats. Each names the restrictions that forbid it.
#include <irpass/passes/builtin.h>
#include <irpass/passes/simplify.h>

namespace irpass {
namespace {

constexpr Flags kZero = Flags::kPrecise | Flags::kKeepSignedZero;
constexpr Flags kFinite = Flags::kPrecise | Flags::kKeepNan | Flags::kKeepInf;
constexpr Flags kAny = Flags::kRestrictions;

// clang-format off
constexpr auto kRules = std::to_array<Rule>({
    {"fadd(x, 0.0) => x", kZero},
    {"fsub(0.0, x) => fneg(x)", kZero},
    {"fneg(fsub(x, y)) => fsub(y, x)", kZero},
    {"fsub(x, x) => 0.0", kFinite},
    {"fdiv(x, x) => 1.0", kFinite},
    {"fmul(x, 0.0) => 0.0", kAny},
    {"fscale(x, 0.0) => 0.0", kAny},
    {"fmul(x, -1.0) => fneg(x)", kFinite},
    {"fma(x, 0.0, y) => y", kAny},
    {"fma(x, 1.0, y) => fadd(x, y)", Flags::kPrecise},
    {"fma(x, y, 0.0) => fmul(x, y)", kZero},
    {"mix(x, y, 0.0) => x", kAny},
    {"mix(x, y, 1.0) => y", kAny},
    {"feq(x, x) => true", kFinite},
    {"fneu(x, x) => false", kFinite},

    {"fadd(fadd(x, #a), #b) => fadd(x, fadd(a, b))", kAny},
    {"fadd(fsub(x, #a), #b) => fadd(x, fsub(b, a))", kAny},
    {"fsub(fadd(x, #a), #b) => fadd(x, fsub(a, b))", kAny},
    {"fsub(fadd(x, y), y) => x", kAny},
    {"fmul(fmul(x, #a), #b) => fmul(x, fmul(a, b))", kAny},
    {"fdiv(x, #a) => fmul(x, fdiv(1.0, a))", kAny},
    {"fdiv(1.0, sqrt(x)) => inverse_sqrt(x)", kAny},
    {"fdiv(1.0, fdiv(1.0, x)) => x", kAny},
    {"pow(x, 1.0) => x", kAny},
    {"pow(x, 2.0) => fmul(x, x)", kAny},
    {"pow(x, 0.5) => sqrt(x)", kAny},
    {"pow(2.0, x) => exp2(x)", kAny},
    {"exp2(log2(x)) => x", kAny},
    {"log2(exp2(x)) => x", kAny},

    {"fadd(fmul(x, y), z) => fma(x, y, z)", Flags::kNoContraction},
});
// clang-format on

bool HasInvariantOutput(const Shader& shader) {
  for (const Value global : shader.Globals()) {
    if (shader.Find(global, Decoration::kInvariant)) return true;
  }
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    for (const Member& member : shader.Members(Type(index))) {
      if (shader.Find(member.attributes, Decoration::kInvariant)) return true;
    }
  }
  return false;
}

PassResult FastMath(PassContext& context) {
  static const RuleSet rules = *RuleSet::Parse(kRules);
  return !HasInvariantOutput(context.shader()) && Simplify(context.shader(), &rules);
}

constexpr std::array kPrerequisites = {&passes::kPromoteVariables};

constexpr std::string_view kExample = R"(
%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %x = load f32 %in
  %y = fadd f32 %x, 0.0
  store %out, %y
})";

}  // namespace

constexpr Pass passes::kFastMath{
    .name = "fast-math",
    .summary = "Fuses, reassociates and drops NaN, Inf and signed-zero behaviour, where the flags allow.",
    .details =
        "It changes results, so `-O` does not run it. An instruction that is `precise` or has a `keep_` flag takes "
        "part "
        "in no rewrite that the flag forbids. Nor does any in a shader with an invariant output, since two shaders "
        "must "
        "compute that alike.",
    .prerequisites = kPrerequisites,
    .changes_results = true,
    .example = {.shader = kExample},
    .run = FastMath,
};

}  // namespace irpass
