#include <irpass/passes/entry_code.h>

#include <irpass/passes/alias.h>
#include <irpass/passes/builtin.h>
#include <irpass/passes/widen_position.h>

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

// A variable, and then constant indices.
using Path = llvm::SmallVector<Value, 4>;

// The smallest part of a variable that is known to hold what a pointer points to.
Path FixedPathTo(const Shader& shader, Value pointer) {
  Path path;
  for (; pointer != RootOf(shader, pointer); pointer = shader.Operand(pointer, 0)) {
    for (uint32_t at = shader.OperandCount(pointer) - 1; at > 0; --at) {
      path.push_back(shader.Operand(pointer, at));
      if (!shader.IsConstant(path.back())) path.clear();
    }
  }
  path.push_back(pointer);
  std::ranges::reverse(path);
  return path;
}

// Saves, before `first`, the outputs that are stored from there to `emit`, and restores them after that.
void RestoreAfterEmit(Shader& shader, Value first, Value emit) {
  llvm::SmallVector<Path, 4> stored;
  for (const Value value : shader.Range(first, emit)) {
    if (shader.OpOf(value) != Op::kStore || shader.StorageOf(shader.Operand(value, 0)) != Storage::kOutput) continue;
    const Path path = FixedPathTo(shader, shader.Operand(value, 0));
    if (std::ranges::count(stored, path) == 0) stored.push_back(path);
  }
  Builder before(shader, first);
  Builder after(shader, shader.Next(emit));
  for (const Path& path : stored) {
    const Value pointer = path.size() == 1 ? path[0] : before.Access(path[0], Values(path).subspan(1));
    after.Store(pointer, before.Load(pointer));
  }
}

}  // namespace

std::vector<Value> ReachableFunctions(const Shader& shader, Value function) {
  std::vector<Value> functions = {function};
  if (!shader.MayContain(Op::kCall)) return functions;
  llvm::DenseSet<uint32_t> seen;
  for (size_t next = 0; next < functions.size(); ++next) {
    for (const Value value : shader.Inside(functions[next])) {
      if (shader.OpOf(value) != Op::kCall) continue;
      const Value callee = shader.Operand(value, 0);
      if (seen.insert(callee.index()).second) functions.push_back(callee);
    }
  }
  return functions;
}

std::vector<Value> FinalOutputPoints(const Shader& shader, Stage stage, Value function) {
  std::vector<Value> points;
  const auto find = [&](Value within, Op op) {
    for (const Value value : shader.Inside(within)) {
      if (shader.OpOf(value) == op) points.push_back(value);
    }
  };
  if (stage == Stage::kGeometry) {
    for (const Value reached : ReachableFunctions(shader, function)) find(reached, Op::kEmitVertex);
  } else {
    find(function, Op::kReturn);
  }
  return points;
}

Result<std::vector<EntryPoint>> EntryPointsOf(const Shader& shader, std::span<const Stage> stages) {
  std::vector<EntryPoint> entries;
  for (const EntryPoint& entry : shader.entry_points()) {
    if (std::ranges::count(stages, entry.stage) == 0 ||
        std::ranges::count(entries, entry.function, &EntryPoint::function) != 0)
      continue;
    entries.push_back(entry);
  }
  if (!entries.empty()) return entries;

  std::string message = "needs a ";
  for (const Stage& stage : stages) {
    if (&stage != stages.data()) message += &stage == &stages.back() ? " or " : ", ";
    message += NameOf(stage);
  }
  if (shader.entry_points().empty()) return Error{message + " shader, but there is no entry point"};
  const EntryPoint& entry = shader.entry_points().front();
  return Error{message + " shader, but `" + entry.name + "` is a " + std::string(NameOf(entry.stage)) + " shader"};
}

PassResult AtFinalOutputs(PassContext& context, std::span<const Stage> stages, const OutputCode& build) {
  const Result<std::vector<EntryPoint>> entries = EntryPointsOf(context.view(), stages);
  if (!entries) return entries.error();
  // Otherwise two entry points could share an emit.
  const bool must_inline = entries->size() > 1 && context.view().MayContain(Op::kEmitVertex);
  PassResult inlined = must_inline ? context.Run(passes::kInline) : false;
  if (!inlined) return inlined;

  Shader& shader = context.shader();
  bool changed = WidenPosition(shader);
  for (const EntryPoint& entry : *entries) {
    for (const EntryPoint& other : shader.entry_points()) {
      if (other.function == entry.function && other.stage != entry.stage) {
        return Error{"`" + entry.name + "` and `" + other.name + "` have one function, but different stages"};
      }
    }
    for (const Value point : FinalOutputPoints(shader, entry.stage, entry.function)) {
      const Value previous = shader.Previous(point);
      Builder b(shader, point);
      if (const Status status = build(b, entry); !status) return status.error();
      changed |= shader.Next(previous) != point;
      if (entry.stage == Stage::kGeometry) RestoreAfterEmit(shader, shader.Next(previous), point);
    }
  }
  return changed;
}

Result<Stage> LastVertexStage(const Shader& shader) {
  const Result<std::vector<EntryPoint>> entries = EntryPointsOf(shader, kVertexStages);
  if (!entries) return entries.error();
  const EntryPoint& first = entries->front();
  for (const EntryPoint& entry : *entries) {
    if (entry.stage == first.stage) continue;
    return Error{"either the " + std::string(NameOf(first.stage)) + " or the " + std::string(NameOf(entry.stage)) +
                 " shader may be the last before the rasterizer: choose with `keep-entry-point`"};
  }
  return first.stage;
}

}  // namespace irpass
