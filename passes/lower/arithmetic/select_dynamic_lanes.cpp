// Some drivers miscompile a vector that is indexed at run time, be it a value or in memory.
#include <irpass/passes/access_path.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/lanes.h>

namespace irpass {
namespace {

bool PointsToDynamicLane(Shader& shader, Value pointer) {
  if (shader.KindOf(shader.TypeOf(pointer)) != TypeKind::kPointer || !shader.PointeeOf(pointer).IsScalar())
    return false;
  const AccessPath path(shader, pointer);
  if (path.indices.empty() || shader.IsConstant(path.indices.back())) return false;
  Type type = shader.PointeeOf(path.root);
  for (const Value index : Values(path.indices).first(path.indices.size() - 1)) type = IndexedType(shader, type, index);
  return type.IsVector();
}

// Lane by lane, since other invocations may be using the others.
void AccessEachLane(Builder& b, Value value) {
  Shader& shader = b.shader();
  AccessPath path(shader, shader.Operand(value, 0));
  const Value index = path.indices.back();
  const Value vector = path.Build(b, path.indices.size() - 1);
  const auto access = [&](uint32_t lane) {
    path.indices.back() = shader.Int(lane);
    shader.SetOperand(value, 0, path.Build(b));
    return Repeat(b, value);
  };
  const bool is_load = shader.OpOf(value) == Op::kLoad;
  Value loaded = is_load ? access(0) : Value();
  for (uint32_t lane = is_load ? 1 : 0; lane < shader.PointeeOf(vector).lanes(); ++lane) {
    const Value is_chosen = b.IEq(index, shader.Constant(shader.TypeOf(index), lane));
    if (is_load) {
      loaded = b.Select(is_chosen, access(lane), loaded);
    } else {
      b.If(is_chosen, [&] { access(lane); });
    }
  }
  is_load ? shader.Replace(value, loaded) : shader.Remove(value);
}

PassResult SelectDynamicLanes(PassContext& context) {
  Shader& shader = context.shader();
  const Status inlined = InlineIfPassed(context, [&](Value argument) { return PointsToDynamicLane(shader, argument); });
  if (!inlined) return inlined.error();
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    const Op op = shader.OpOf(value);
    const auto operand = [&](uint32_t index) { return shader.Operand(value, index); };
    if (op == Op::kExtractDynamic) {
      shader.Replace(value, ExtractBySelects(b, operand(0), operand(1)));
    } else if (op == Op::kInsertDynamic) {
      shader.Replace(value, InsertBySelects(b, operand(0), operand(1), operand(2)));
    } else if ((op == Op::kLoad || op == Op::kStore) && PointsToDynamicLane(shader, operand(0))) {
      AccessEachLane(b, value);
    }
    return shader.IsGone(value);
  });
}

}  // namespace

constexpr Pass passes::kSelectDynamicLanes{
    .name = "select-dynamic-lanes",
    .summary = "Replaces each run-time index into a vector by selects.",
    .details = "A store through such an index becomes a conditional store for each lane. Atomics are left alone.",
    .example = {.shader = R"(%in = var input i32 @location(0)
%out = var output f32 @location(0)
entry vertex function {
  %i = load i32 %in
  %x = extract_dynamic f32 f32x2 (0.25, 0.75), %i
  store %out, %x
})"},
    .run = SelectDynamicLanes,
};

}  // namespace irpass
