// Names make a module larger, and tell its readers more than its author may want.
#include <irpass/passes/builtin.h>
#include <llvm/ADT/SmallVector.h>

#include <algorithm>

namespace irpass {
namespace {

bool StripStruct(Shader& shader, Type type) {
  const std::span<const Member> members = shader.Members(type);
  const auto unnamed = [](const Member& member) { return member.name.empty(); };
  if (shader.Describe(type).name.empty() && std::ranges::all_of(members, unnamed)) return false;
  llvm::SmallVector<Member, 16> stripped(members.begin(), members.end());
  for (Member& member : stripped) member.name = {};
  shader.DefineStruct(type, stripped, shader.Describe(type).attributes);
  return true;
}

PassResult StripDebug(PassContext& context) {
  Shader& shader = context.shader();
  bool changed = false;
  for (const Shader::InstructionRange& range : {shader.Globals(), shader.Code()}) {
    for (const Value value : range) {
      changed |= !shader.NameOf(value).empty();
      shader.SetName(value, {});
    }
  }
  for (uint32_t index = Type::kFirstDescribed; index < shader.type_count(); ++index) {
    if (shader.KindOf(Type(index)) == TypeKind::kStruct) changed |= StripStruct(shader, Type(index));
  }
  return changed;
}

constexpr std::string_view kExample = R"(
%out = var output f32 @location(0)
entry vertex function {
  store %out, 1.0
})";

}  // namespace

constexpr Pass passes::kStripDebug{
    .name = "strip-debug",
    .summary = "Removes the names of values, functions, structs and members.",
    .details = "Entry point names and HLSL semantics stay, because hosts and signatures go by them.",
    .example = {.shader = kExample},
    .run = StripDebug,
};

}  // namespace irpass
