// For a host that has fast halves, but ignores the mark that says where they would do.
#include <irpass/ir/fold.h>
#include <irpass/ir/soft_float.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/retype.h>
#include <llvm/ADT/SmallVector.h>

namespace irpass {
namespace {

bool IsWidenedHalf(const Shader& shader, Value value) {
  return shader.OpOf(value) == Op::kFConvert && shader.TypeOf(shader.Operand(value, 0)).scalar() == kF16;
}

// A constant that would turn into infinity, or lose its digits, is there for its range: a guard, or a bias.
bool SurvivesNarrowing(const Shader& shader, Value value) {
  const std::optional<Datum> constant = DatumOf(shader, value);
  for (uint32_t lane = 0; constant && lane < constant->type.lanes(); ++lane) {
    const SoftFloat full(32, (*constant)[lane]);
    const SoftFloat half = full.Convert(16);
    if (half.IsInf() != full.IsInf() || half.IsZero() != full.IsZero() || half.IsDenormal()) return false;
  }
  return true;
}

bool CanNarrow(const Shader& shader, Value value) {
  const Op op = shader.OpOf(value);
  // Moving halves is exact, and saves converting them back and forth.
  const bool moves = op == Op::kExtract || op == Op::kShuffle || op == Op::kConstruct;
  const bool computes = op >= Op::kFNeg && op <= Op::kDot && op != Op::kLdexp &&
                        (shader.FlagsOf(value) & (Flags::kRelaxed | Flags::kPrecise)) == Flags::kRelaxed;
  if ((!moves && !computes) || shader.TypeOf(value).scalar() != kF32) return false;
  for (const Value operand : shader.Operands(value)) {
    if (moves ? !IsWidenedHalf(shader, operand) : !SurvivesNarrowing(shader, operand)) return false;
  }
  return true;
}

PassResult RelaxedToF16(PassContext& context) {
  Shader& shader = context.shader();
  bool narrowed_any = false;
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    // Until there is arithmetic on halves, the shader may be allowed only to convert them.
    if (!CanNarrow(shader, value) || (!narrowed_any && !shader.Is(value, Traits::kFloat))) return false;
    llvm::SmallVector<Value, 4> operands;
    for (uint32_t at = 0; at < shader.OperandCount(value); ++at) {
      const Value operand = shader.Operand(value, at);
      operands.push_back(IsWidenedHalf(shader, operand)
                             ? shader.Operand(operand, 0)
                             : ConvertWidth(b, operand, shader.TypeOf(operand).WithBits(16)));
    }
    const Type type = shader.TypeOf(value);
    b.SetFlags(Without(shader.FlagsOf(value), Flags::kRelaxed));
    const Value half = b.Emit(shader.OpOf(value), type.WithBits(16), operands, shader.ImmediateOf(value));
    shader.Replace(value, b.FConvert(type, half));
    return narrowed_any = true;
  });
}

constexpr std::array kPrerequisites = {&passes::kPromoteVariables};

}  // namespace

constexpr Pass passes::kRelaxedToF16{
    .name = "relaxed-to-f16",
    .summary = "Computes relaxed float arithmetic in f16.",
    .details =
        "An op that is not marked keeps its precision, whatever its operands. So does one that is also precise, or has "
        "a constant outside the normal range of f16. Memory and interfaces do not change.",
    .prerequisites = kPrerequisites,
    .changes_results = true,
    .example = {.shader = R"(%in = var input f32 @location(0)
%out = var output f32 @location(0)
entry fragment function {
  %x = load f32 %in
  %y = fmul relaxed f32 %x, 0.5
  store %out, %y
})"},
    .run = RelaxedToF16,
};

}  // namespace irpass
