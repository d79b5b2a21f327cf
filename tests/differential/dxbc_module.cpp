#include "differential/dxbc_module.h"

#include <irpass/compile.h>

#include <set>
#include <system_error>

#include "support/must.h"
#include "support/process.h"
#include "support/vkd3d.h"

namespace irpass::test {
namespace {

constexpr ResourceSlot kNowhere{~0U, ~0U};

Words Vkd3dTranslation(Bytes container) try {
  const Outcome outcome = RunProgram({"vkd3d-compiler", "-x", "dxbc-tpf"}, {.input = AsString(container)});
  if (outcome.status != 0) throw std::runtime_error("vkd3d refuses: " + outcome.err.substr(0, outcome.err.find('\n')));
  return AsWords(AsBytes(outcome.out));
} catch (const std::system_error&) {
  Words words = TranslateWithVkd3d(container, Vkd3dBindings::kItsOwn);
  if (words.empty()) throw std::runtime_error("vkd3d refuses");
  return words;
}

// vkd3d's names are such as "t3" and "cb0_0". A counter follows its UAV, under that name or as "u1_counter". In model
// 5.1 the number counts the declared ranges.
std::optional<Register> RegisterNamed(const std::string& name, bool is_repeated, const DxbcOrigin& origin) {
  const size_t digits = name.find_first_of("0123456789");
  const std::optional<RegisterClass> kind = FindRegisterClass(name.starts_with("cb") ? "b" : name.substr(0, digits));
  if (!kind || digits == std::string::npos) return std::nullopt;
  Register found{*kind, static_cast<uint32_t>(std::stoul(name.substr(digits)))};
  if (ShaderModel{origin.major, origin.minor} > ShaderModel{5, 0}) {
    std::vector<RegisterBinding> ranges = origin.bindings;
    std::erase_if(ranges, [&](const RegisterBinding& range) { return range.source.register_class != *kind; });
    if (found.index >= ranges.size()) throw std::runtime_error("vkd3d's name " + name + " matches no range");
    found = ranges[found.index].source;
  }
  if (is_repeated || name.ends_with("counter")) found.register_class = RegisterClass::kCounter;
  return found;
}

// A register after the first of an array is a later element.
ResourceSlot SlotOf(Register source, std::span<const RegisterAssignment> places) {
  ResourceSlot best{kNowhere.set, kNowhere.binding, ~0U};
  for (const auto& [descriptor, first] : places) {
    if (first.register_class == source.register_class && first.space == source.space && first.index <= source.index &&
        source.index - first.index < best.element)
      best = {descriptor.set, descriptor.binding, source.index - first.index};
  }
  return best;
}

}  // namespace

Module ModuleOfDxbc(Bytes container, DxbcRunner runner, std::span<const RegisterAssignment> places) {
  Compiler compiler;
  Must(compiler.Read(container));
  const DxbcOrigin origin = compiler.shader().info().dxbc.value_or(DxbcOrigin());
  Module module(runner == DxbcRunner::kVkd3d ? Vkd3dTranslation(container) : AsWords(Must(compiler.Write({}))));
  module.specializes = false;
  std::set<std::string> names;
  for (const Reflection::Resource& resource : module.reflection.resources) {
    ResourceSlot& slot = module.slots.at(resource.binding);
    std::optional<Register> source =
        runner == DxbcRunner::kVkd3d
            ? RegisterNamed(resource.name, !names.insert(resource.name).second && resource.name.starts_with('u'),
                            origin)
            : std::nullopt;
    for (const RegisterBinding& binding : origin.bindings) {
      if (runner == DxbcRunner::kOurReader && binding.descriptor == Descriptor{slot.set, slot.binding})
        source = binding.source;
    }
    slot = source ? SlotOf(*source, places) : kNowhere;
  }
  return module;
}

}  // namespace irpass::test
