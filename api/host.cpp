#include <irpass/host.h>

#include <irpass/ir/declare.h>
#include <irpass/passes/entry_code.h>

#include <algorithm>

namespace irpass {
namespace {

struct Feature {
  std::string_view name;
  bool Host::* member;
};

constexpr auto kFeatures = std::to_array<Feature>({
    {"float64", &Host::float64},
    {"int64", &Host::int64},
    {"float16", &Host::float16},
    {"small-integers", &Host::small_integers},
    {"shared-memory-layout", &Host::shared_memory_layout},
    {"robust-buffers", &Host::robust_buffers},
    {"gather-offsets", &Host::gather_offsets},
    {"sample-offsets", &Host::sample_offsets},
    {"dynamic-lanes", &Host::dynamic_lanes},
    {"divergent-derivatives", &Host::divergent_derivatives},
    {"cheap-precise", &Host::cheap_precise},
    {"wide-subgroups", &Host::wide_subgroups},
});
static_assert(kFeatures.size() == sizeof(Host), "cache keys need each feature to be listed");

// By kHostPresets. The DXBC backend lowers the widths that it lacks by itself, once specialization constants are known.
constexpr std::array<Host, kHostPresets.size()> kPresets = {
    Host{.shared_memory_layout = false, .sample_offsets = false},
    Host{.float64 = false,
         .int64 = false,
         .float16 = false,
         .small_integers = false,
         .shared_memory_layout = false,
         .robust_buffers = false,
         .gather_offsets = false,
         .sample_offsets = false},
    Host{.float64 = false,
         .shared_memory_layout = false,
         .robust_buffers = false,
         .sample_offsets = false,
         .cheap_precise = false},
    Host{.float64 = false, .shared_memory_layout = false, .sample_offsets = false},
    Host{.shared_memory_layout = false, .sample_offsets = false},
};

std::string_view Trim(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

Status SetFeature(Host& host, std::string_view word) {
  const size_t equals = word.find('=');
  const std::string name(Trim(word.substr(0, equals)));
  const std::string_view value = equals == std::string_view::npos ? "true" : Trim(word.substr(equals + 1));
  std::string known;
  for (const Feature& feature : kFeatures) {
    known.append(known.empty() ? "" : ", ").append(feature.name);
    if (feature.name != name) continue;
    if (value != "true" && value != "false")
      return Error{name + " takes true or false, not '" + std::string(value) + "'"};
    host.*feature.member = value == "true";
    return {};
  }
  std::string presets;
  for (const std::string_view preset : kHostPresets) presets.append(preset).append(", ");
  return Error{"unknown preset or feature '" + name + "'; first may come one of " + presets + "and then any of " +
               known};
}

bool HasInvariantPosition(const Shader& shader, const EntryPoint& entry) {
  const std::optional<BuiltInPlace> place = FindBuiltIn(shader, entry.function, Storage::kOutput, BuiltIn::kPosition);
  if (!place) return false;
  const Type block = shader.PointeeOf(place->variable);
  const bool is_member = place->member && shader.KindOf(block) == TypeKind::kStruct;
  return shader.Find(place->variable, Decoration::kInvariant) ||
         (is_member && shader.Find(shader.Members(block)[*place->member].attributes, Decoration::kInvariant));
}

// Which stages a shader has.
struct Stages {
  bool only_fragment = true;
  bool fragment = false;
  bool invariant_position = false;

  void Add(Stage stage, bool is_invariant) {
    only_fragment &= stage == Stage::kFragment;
    fragment |= stage == Stage::kFragment;
    invariant_position |= is_invariant && std::ranges::count(kVertexStages, stage) != 0;
  }
};

Pipeline Pick(const Host& host, Stages stages) {
  std::string text;
  const auto add = [&](bool is_needed, std::string_view step) {
    if (is_needed) text.append(text.empty() ? "" : ",").append(step);
  };
  add(host.wide_subgroups, "slice-subgroups");
  // Before a check makes a load conditional, and so keeps it from moving.
  add(!host.divergent_derivatives && stages.fragment, "hoist-derivatives");
  add(!host.gather_offsets, "split-gathers");
  add(!host.gather_offsets || !host.sample_offsets,
      host.gather_offsets ? "lower-texture-offsets(gathers=false)" : "lower-texture-offsets");
  // While each array still has its own bounds.
  add(!host.robust_buffers, "check-bounds(arrays=false)");
  add(!host.shared_memory_layout, "pack-shared-memory");
  add(!host.float64, "lower-f64");
  add(!host.int64, "lower-i64");
  add(!host.float16, "lower-f16");
  add(!host.small_integers, "lower-small-integers");
  // After all that index uniform words at run time.
  add(!host.dynamic_lanes, "select-dynamic-lanes");
  // Last, to see all the arithmetic. Clearing marks would reach the positions of a shader with other stages too.
  add(!host.cheap_precise && stages.fragment && stages.only_fragment, "allow-contraction");
  add(!host.cheap_precise && stages.fragment, "force-precise");
  add(!host.cheap_precise && stages.invariant_position, "invariant-position");
  return *Pipeline::Parse(text);
}

}  // namespace

Result<Host> Host::Parse(std::string_view text) {
  Host host;
  for (size_t start = 0; start <= text.size();) {
    const size_t stop = std::min(text.find(',', start), text.size());
    const std::string_view word = Trim(text.substr(start, stop - start));
    const auto preset = static_cast<size_t>(std::ranges::find(kHostPresets, word) - kHostPresets.begin());
    if (start == 0 && preset < kPresets.size()) {
      host = kPresets[preset];
    } else if (const Status status = SetFeature(host, word); !status) {
      return status.error();
    }
    start = stop + 1;
  }
  return host;
}

std::string Host::Spell() const {
  std::string text;
  for (const Feature& feature : kFeatures)
    text.append(text.empty() ? "" : ",").append(feature.name).append(this->*feature.member ? "=true" : "=false");
  return text;
}

Pipeline PipelineFor(const Host& host, Stage stage) {
  Stages stages;
  stages.Add(stage, true);
  return Pick(host, stages);
}

Pipeline PipelineFor(const Host& host, const Shader& shader) {
  Stages stages;
  for (const EntryPoint& entry : shader.entry_points()) stages.Add(entry.stage, HasInvariantPosition(shader, entry));
  return Pick(host, stages);
}

}  // namespace irpass
