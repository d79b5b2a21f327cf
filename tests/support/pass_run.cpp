#include "support/pass_run.h"

#include "support/must.h"
#include "support/spirv_library.h"

#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>
#include <irpass/interpreter/inputs_text.h>
#include <irpass/interpreter/interpret.h>
#include <irpass/ir/text.h>

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <gtest/gtest.h>

#include <cmath>
#include <set>

namespace irpass::test {
namespace {

Outputs RunAsSpirv(const Shader& shader, const Inputs& inputs, size_t entry) {
  Compiler compiler;
  const Words words = AsWords(Must(compiler.Compile(shader, {})));
  if (const std::string complaint = SpirvLibraryComplaint(words); !complaint.empty()) {
    throw std::runtime_error(complaint + "\n" + Print(shader));
  }
  Must(compiler.Read(AsBytes(words)));
  return Must(Interpret(compiler.shader(), inputs, {.entry = entry}));
}

template <class Ports>
void ShiftLocations(Ports& ports, int by) {
  Ports shifted;
  for (const auto& [port, value] : std::exchange(ports, {})) {
    Port moved = port;
    if (!port.is_builtin) moved.number += by;
    shifted[moved] = value;
  }
  ports = shifted;
}

std::vector<SpecializationValue> SpecializationOf(const Shader& shader, const Inputs& inputs) {
  std::vector<SpecializationValue> values;
  for (const Value global : shader.Globals()) {
    const std::optional<uint32_t> id = shader.Find(global, Decoration::kSpecId);
    if (!id || !inputs.specialization.contains(*id)) continue;
    const Scalar given{shader.TypeOf(global), inputs.specialization.at(*id), 0};
    values.push_back({*id, given.type.IsFloat() ? given.AsFloat() : static_cast<double>(given.bits)});
  }
  return values;
}

// A descriptor of its own for each register, since a combined image and sampler has two.
ResourceSlot SlotFor(const RegisterAssignment& assignment) {
  return {.set = 100U + Raw(assignment.target.register_class), .binding = assignment.target.index};
}

template <class Resources>
void Copy(Resources& resources, ResourceSlot from, ResourceSlot to) {
  if (resources.contains(from)) resources[to] = resources.at(from);
}

std::vector<uint8_t> HostConstants(Inputs& inputs) {
  std::vector<uint32_t> words(8);
  for (const auto& [builtin, word] : {std::pair(BuiltIn::kBaseVertex, 0), std::pair(BuiltIn::kBaseInstance, 1)}) {
    for (PortWords& ports : inputs.invocations)
      words[word] = ports.try_emplace(Port::Of(builtin), 1, 0U).first->second[0];
  }
  std::ranges::copy(inputs.workgroups.value_or(std::array{1U, 1U, 1U}), words.begin() + 4);
  return BytesOf(words);
}

Outputs RunAsDxbc(const Shader& shader, Inputs inputs, const EntryPoint& entry) {
  Compiler compiler;
  CompileOptions options{.output = Format::kDxbc};
  options.dxbc = {.entry_point = entry.name, .specialization = SpecializationOf(shader, inputs)};
  Must(compiler.Compile(shader, options));
  const DxbcOutput written = compiler.dxbc_output();
  Must(dxbc::Validate(written.container));

  const auto own_slot = [](Descriptor descriptor) { return ResourceSlot{descriptor.set, descriptor.binding}; };
  inputs.robust_access = true;
  inputs.buffers[own_slot(RegisterAssignment::kPushConstants)] = inputs.push_constants;
  inputs.buffers[own_slot(RegisterAssignment::kHostConstants)] = HostConstants(inputs);
  for (const RegisterAssignment& assignment : written.registers) {
    const ResourceSlot slot = SlotFor(assignment);
    const Register& target = assignment.target;
    options.dxbc_input.bindings.push_back(
        {target.register_class, target.index, target.space, {slot.set, slot.binding}});
    Copy(inputs.buffers, own_slot(assignment.descriptor), slot);
    Copy(inputs.images, own_slot(assignment.descriptor), slot);
    Copy(inputs.samplers, own_slot(assignment.descriptor), slot);
  }
  // Position has register 0, unless the signatures were the input's own.
  const int shift = shader.info().dxbc ? 0 : 1;
  for (PortWords& ports : inputs.invocations) ShiftLocations(ports, entry.stage == Stage::kVertex ? 0 : shift);

  Must(compiler.Read(written.container, options.dxbc_input));
  Outputs outputs = Must(Interpret(compiler.shader(), inputs));
  for (const RegisterAssignment& assignment : written.registers) {
    Copy(outputs.buffers, SlotFor(assignment), own_slot(assignment.descriptor));
    Copy(outputs.images, SlotFor(assignment), own_slot(assignment.descriptor));
  }
  for (InvocationOutputs& invocation : outputs.invocations) {
    ShiftLocations(invocation.values, entry.stage == Stage::kFragment ? 0 : -shift);
    for (EmittedVertex& vertex : invocation.vertices) ShiftLocations(vertex.values, -shift);
  }
  return outputs;
}

bool Matches(const Scalar& found, uint32_t word, double tolerance) {
  if (!found.type.IsFloat()) return found.defined() && static_cast<uint32_t>(found.bits) == word;
  const double expected = std::bit_cast<float>(word);
  if (std::isnan(expected)) return std::isnan(found.AsFloat());
  if (!found.defined()) return false;
  if (tolerance == 0 || std::isinf(expected))
    return std::bit_cast<uint32_t>(static_cast<float>(found.AsFloat())) == word;
  return std::abs(found.AsFloat() - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

void ExpectPorts(const InvocationOutputs& found, const PortWords& expected, double tolerance) {
  for (const auto& [port, words] : expected) {
    const bool is_emitted = !found.vertices.empty();
    const PortValues& values = is_emitted ? found.vertices.at(port.vertex).values : found.values;
    const auto scalars = values.find({port.is_builtin, port.number, is_emitted ? 0 : port.vertex});
    for (size_t lane = 0; lane < words.size(); ++lane) {
      ASSERT_TRUE(scalars != values.end() && lane < scalars->second.size() &&
                  Matches(scalars->second[lane], words[lane], tolerance))
          << (port.is_builtin ? "built-in " : "location ") << port.number << ", vertex " << port.vertex << ", lane "
          << lane << " should be " << words[lane] << " or " << std::bit_cast<float>(words[lane]);
    }
  }
}

void ExpectContents(const Contents& found, const std::vector<uint8_t>& expected) {
  const Contents wanted{expected, std::vector<uint8_t>(expected.size())};
  for (size_t offset = 0; offset < expected.size(); offset += 4) {
    ASSERT_TRUE(found.At(offset) == wanted.At(offset)) << "byte " << offset << " should be " << wanted.At(offset).bits;
  }
}

struct Expectation {
  explicit Expectation(const std::string& text) {
    for (const absl::string_view piece : absl::StrSplit(text, '\n')) {
      std::string line(absl::StripAsciiWhitespace(piece));
      if (line.starts_with("output")) line.replace(0, 3, "in");
      if (line.starts_with("discarded ")) {
        discarded.insert(std::stoul(line.substr(line.find(' '))));
      } else {
        Must(Parse(line, values));
      }
    }
    if (discarded.empty() && values == Inputs()) throw std::runtime_error("the test expects nothing");
  }

  void Check(const Outputs& found, double tolerance) const {
    ASSERT_LE(std::max(values.invocations.size(), discarded.empty() ? 0 : *discarded.rbegin() + 1),
              found.invocations.size());
    for (size_t index = 0; index < found.invocations.size(); ++index) {
      SCOPED_TRACE("invocation " + std::to_string(index));
      EXPECT_EQ(found.invocations[index].discarded, discarded.contains(index));
      if (index < values.invocations.size())
        ExpectPorts(found.invocations[index], values.invocations[index], tolerance);
    }
    for (const auto& [slot, bytes] : values.buffers) ExpectContents(found.buffers.at(slot), bytes);
    for (const auto& [slot, image] : values.images) ExpectContents(found.images.at(slot), BytesOf(image.texels));
  }

  Inputs values;
  std::set<size_t> discarded;
};

}  // namespace

std::vector<RouteOutputs> RunOnEachRoute(const PassRun& run) {
  Inputs inputs;
  Must(Parse(run.inputs, inputs));
  Compiler compiler;
  Must(compiler.Read(AsBytes(run.shader)));
  Must(compiler.Transform({.pipeline = Must(Pipeline::Parse(run.pipeline)), .run = {.validate_each = true}}));
  const Shader& shader = compiler.shader();
  std::vector<RouteOutputs> routes = {{"ir", Must(Interpret(shader, inputs, {.entry = run.entry}))},
                                      {"spirv", RunAsSpirv(shader, inputs, run.entry)}};
  if (run.dxbc) routes.push_back({"dxbc", RunAsDxbc(shader, inputs, shader.entry_points().at(run.entry))});
  Must(compiler.Transform({.optimize = true, .run = {.validate_each = true}}));
  routes.push_back({"optimized", RunAsSpirv(shader, inputs, run.entry)});
  return routes;
}

void ExpectRun(const PassRun& run) {
  SCOPED_TRACE(run.pipeline);
  const Expectation expected(run.expected);
  for (const auto& [route, outputs] : RunOnEachRoute(run)) {
    SCOPED_TRACE("as " + route + ", which gives\n" + Print(outputs));
    Expectation wanted = expected;
    // Direct3D's points have no size.
    for (PortWords& ports : wanted.values.invocations) {
      std::erase_if(ports, [is_dxbc = route == "dxbc"](const auto& entry) {
        return is_dxbc && entry.first.is_builtin && entry.first.number == Raw(BuiltIn::kPointSize);
      });
    }
    wanted.Check(outputs, run.tolerance);
    if (testing::Test::HasFailure()) return;
  }
}

}  // namespace irpass::test
