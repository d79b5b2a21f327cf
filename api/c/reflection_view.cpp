#include "c/reflection_view.h"

#include <irpass/ir/text.h>

#include <algorithm>

namespace irpass {

static_assert(IRPASS_ACCESS_READ == Raw(Access::kRead) && IRPASS_ACCESS_WRITE == Raw(Access::kWrite) &&
              IRPASS_ACCESS_ATOMIC == Raw(Access::kAtomic) && IRPASS_ACCESS_QUERY == Raw(Access::kQuery));

template <class Items, class Convert>
auto ReflectionView::Keep(const Items& items, Convert convert) {
  const auto array = std::make_shared<std::vector<decltype(convert(items[0]))>>(items.size());
  std::ranges::transform(items, array->begin(), convert);
  arrays_.push_back(array);
  return array->data();
}

const char* ReflectionView::Spell(Type type) { return texts_.emplace_back(PrintType(shader_, type)).c_str(); }

const irpass_varying* ReflectionView::View(const std::vector<Reflection::Varying>& varyings) {
  return Keep(varyings, [&](const Reflection::Varying& it) {
    return irpass_varying{it.name.c_str(),
                          Spell(it.type),
                          it.builtin ? Raw(*it.builtin) : IRPASS_NONE,
                          it.location.value_or(IRPASS_NONE),
                          it.component,
                          it.blend_source,
                          it.is_per_patch ? 1U : 0U,
                          it.used_lanes};
  });
}

irpass_entry_point ReflectionView::View(const Reflection::Entry& entry) {
  irpass_entry_point view{entry.name.c_str(),
                          View(entry.inputs),
                          entry.inputs.size(),
                          View(entry.outputs),
                          entry.outputs.size(),
                          entry.input_mask,
                          entry.output_mask,
                          Raw(entry.stage),
                          entry.discards ? 1U : 0U,
                          entry.writes_depth ? 1U : 0U,
                          {}};
  for (const Mode& mode : entry.modes) {
    if (mode.kind == ExecutionMode::kLocalSize || mode.kind == ExecutionMode::kLocalSizeId)
      std::ranges::copy(mode.arguments, view.workgroup_size);
  }
  return view;
}

irpass_resource ReflectionView::View(const Reflection::Resource& resource) {
  const auto field = [&](const Reflection::Field& it) {
    return irpass_field{it.name.c_str(), Spell(it.type), it.offset};
  };
  const auto target = [&](const Register& it) {
    return irpass_register{texts_.emplace_back(NameOf(it.register_class)).c_str(), it.index, it.space};
  };
  return {resource.name.c_str(),
          texts_.emplace_back(NameOf(resource.kind)).c_str(),
          Keep(resource.fields, field),
          resource.fields.size(),
          Keep(resource.registers, target),
          resource.registers.size(),
          resource.set,
          resource.binding,
          resource.count,
          Raw(resource.access)};
}

ReflectionView::ReflectionView(Compiler& compiler, Format output) : shader_(compiler.shader()) {
  const Reflection& reflection = compiler.reflection();
  const std::span<const std::string> notices =
      output == Format::kDxbc ? compiler.dxbc_output().notices : std::span<const std::string>();
  const auto view = [this](const auto& it) { return View(it); };
  const auto text = [](const std::string& it) { return it.c_str(); };
  const auto constant = [this](const Reflection::Specialization& it) {
    return irpass_specialization{it.name.c_str(), Spell(it.type), it.default_bits, it.id};
  };
  root_ = {Keep(reflection.entry_points, view),
           reflection.entry_points.size(),
           Keep(reflection.resources, view),
           reflection.resources.size(),
           Keep(reflection.specializations, constant),
           reflection.specializations.size(),
           Keep(reflection.features, text),
           reflection.features.size(),
           Keep(notices, text),
           notices.size()};
}

}  // namespace irpass
