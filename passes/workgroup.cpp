#include <irpass/passes/workgroup.h>

#include <irpass/passes/access_path.h>

namespace irpass {

Value ThreadCount(Builder& b, const EntryPoint& entry) {
  Shader& shader = b.shader();
  std::array size = {shader.Int(1), shader.Int(1), shader.Int(1)};
  for (uint32_t axis = 0; axis < size.size(); ++axis) {
    if (const Mode* mode = entry.FindMode(ExecutionMode::kLocalSize)) size[axis] = shader.Int(mode->arguments[axis]);
    if (const Mode* mode = entry.FindMode(ExecutionMode::kLocalSizeId))
      size[axis] = AsWord(b, shader.Resolve(Value(mode->arguments[axis])));
  }
  for (const Value global : shader.Globals()) {
    if (shader.Find(global, Decoration::kBuiltIn) != Raw(BuiltIn::kWorkgroupSize)) continue;
    const Value all = shader.OpOf(global) == Op::kVariable ? b.Load(global) : global;
    size = {b.Extract(all, 0), b.Extract(all, 1), b.Extract(all, 2)};
  }
  return b.IMul(b.IMul(size[0], size[1]), size[2]);
}

void WorkgroupBarrier(Builder& b, Scope scope) {
  Shader& shader = b.shader();
  constexpr uint32_t kAcquireAndReleaseWorkgroupMemory = 0x108;
  b.Emit(Op::kControlBarrier,
         {shader.Int(Raw(scope)), shader.Int(Raw(scope)), shader.Int(kAcquireAndReleaseWorkgroupMemory)});
}

}  // namespace irpass
