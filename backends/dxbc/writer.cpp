// From IR to a container: prepare, select, allocate, and put the parts together.
#include <irpass/formats/dxbc/container.h>

#include "parts/program_writer.h"
#include "parts/reflection.h"
#include "prepare/prepare.h"
#include "select/selector.h"

namespace irpass {
namespace dxbc::backend {
namespace {

void Compile(Target& target, Shader& shader, Resources& resources, Interface& interface, Program& program) {
  PrepareCode(target, shader, program.phase, resources);
  if (target.error) return;
  Code& code = program.code;
  Selector selector(target, shader, program.phase, resources, interface, code);
  selector.Run();
  if (target.error) return;
  program.arrays.assign(selector.arrays().begin(), selector.arrays().end());
  RemoveDeadLanes(code);
  FoldMoves(code);
  GroupLanes(code, target.version.major < 5);
  if (const Status status = AllocateRegisters(code); !status) return target.Fail(status.error().message);
  SequenceCopies(code);
  TightenBranches(code);
}

void Package(Target& target, Resources& resources, Interface& interface, Layout& layout,
             std::span<const uint32_t> program) {
  Container container;
  std::vector<std::byte> definitions = KeepResourceDefinitions(target, resources);
  if (definitions.empty()) definitions = WriteResourceDefinitions(target, resources, layout);
  container.Set(kReflectionTag, definitions);

  std::array<std::vector<std::byte>, 3> signatures;
  llvm::SmallVector<SignatureKind, 3> kinds = {SignatureKind::kInput, SignatureKind::kOutput};
  if (target.Is(ProgramType::kHull)) kinds.push_back(SignatureKind::kPatchConstant);
  if (target.Is(ProgramType::kDomain)) kinds.insert(kinds.begin() + 1, SignatureKind::kPatchConstant);
  const std::span<const DxbcOrigin::Part> originals =
      target.FromDxbc() ? std::span(target.shader.info().dxbc->parts) : std::span<DxbcOrigin::Part>();
  const auto tag_of = [](const DxbcOrigin::Part& part) { return MakeTag(part.tag + "    "); };
  for (const SignatureKind kind : kinds) {
    const auto original = std::ranges::find_if(
        originals, [&](const DxbcOrigin::Part& part) { return SignatureKindOf(tag_of(part)) == kind; });
    if (original != originals.end() && !interface.IsAmended(kind)) {
      container.Set(tag_of(*original), std::as_bytes(std::span(original->data)));
      continue;
    }
    const llvm::SmallVector<SignatureElement, 16> elements = interface.Finish(kind);
    const Tag tag = SignatureTag(kind, target.version, elements);
    container.Set(tag, signatures[Raw(kind)] = WriteSignature(tag, elements));
  }

  container.Set(target.version.major >= 5 ? kModel5CodeTag : kModel4CodeTag, std::as_bytes(program));
  if (target.features != Features::kNone) container.Set(kFeaturesTag, std::as_bytes(std::span(&target.features, 1)));
  const std::vector<std::byte> statistics = WriteStatistics(program);
  container.Set(kStatisticsTag, statistics);
  for (const DxbcOrigin::Part& part : originals) {
    if (part.data.empty()) {
      target.Notice("the " + part.tag + " part is left out, since it may not fit the new code");
    } else if (!SignatureKindOf(tag_of(part)) && tag_of(part) != kReflectionTag && tag_of(part) != kModel5CodeTag) {
      container.Set(tag_of(part), std::as_bytes(std::span(part.data)));
    }
  }
  Result<std::vector<std::byte>> bytes = container.Write();
  if (!bytes) return target.Fail(bytes.error().message);
  target.output.container = std::move(*bytes);
}

void Write(Target& target) {
  PrepareEntryPoint(target);
  if (target.error) return;
  Shader& shader = target.shader;
  Layout layout(shader);
  Interface interface(target);
  Resources resources(target, layout, interface.render_targets());
  if (target.error) return;
  llvm::SmallVector<Program, 2> programs;
  if (target.Is(ProgramType::kHull)) {
    for (const Phase phase : {Phase::kControlPoint, Phase::kPatchConstant}) {
      if (phase == Phase::kControlPoint && !target.has_output_points) continue;
      Shader part = shader;
      ExtractPhase(target, part, phase);
      Compile(target, part, resources, interface, programs.emplace_back(Program{phase, Code(shader.scratch())}));
    }
  } else {
    Compile(target, shader, resources, interface, programs.emplace_back(Program{Phase::kMain, Code(shader.scratch())}));
  }
  std::vector<uint32_t> words;
  words.reserve(256 + (8 * programs[0].code.operations.size()));
  if (!target.error) WriteProgram(target, programs, resources, interface, words);
  if (!target.error) Package(target, resources, interface, layout, words);
}

}  // namespace
}  // namespace dxbc::backend

Status WriteDxbc(Shader& shader, const DxbcOptions& options, DxbcOutput& output) {
  output = {};
  dxbc::backend::Target target{shader, options, output};
  dxbc::backend::Write(target);
  return target.error ? Status(*target.error) : Status();
}

}  // namespace irpass
