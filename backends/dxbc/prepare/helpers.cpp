// Direct3D has no flag for helpers. A pixel is one if it covers no sample, or if it has been discarded.
#include <irpass/passes/pass.h>

#include "prepare.h"

namespace irpass::dxbc::backend {

bool TrackHelpers(Shader& shader) {
  const auto is_flag = [&](Value variable) {
    return shader.Find(variable, Decoration::kBuiltIn) == Raw(BuiltIn::kHelperInvocation);
  };
  if (!shader.MayContain(Op::kIsHelper) && std::ranges::none_of(shader.entry_points()[0].variables, is_flag))
    return false;
  Builder start(shader, shader.Next(shader.entry_points()[0].function));
  const Value is_helper = start.Variable(Storage::kFunction, kBool);
  const Value coverage = DeclareBuiltIn(shader, BuiltIn::kSampleMask, shader.ArrayType(kI32, 1));
  start.Store(is_helper, start.IEq(start.Load(start.Access(coverage, shader.Int(0))), shader.Int(0)));
  return ForEachInstruction(shader, [&](Builder& b, Value value) {
    const Op op = shader.OpOf(value);
    if (op == Op::kDemote) b.Store(is_helper, shader.Bool(true));
    if (op == Op::kIsHelper || (op == Op::kLoad && shader.TypeOf(value) == kBool && is_flag(shader.Operand(value, 0))))
      shader.Replace(value, b.Load(is_helper));
    return true;
  });
}

}  // namespace irpass::dxbc::backend
