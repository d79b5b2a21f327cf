// From a container to the parts that translation needs.
#include "stages.h"

#include <irpass/formats/dxbc/patch.h>
#include <irpass/ir/limits.h>

namespace irpass {
namespace dxbc::frontend {
namespace {

// For Vulkan 1.1, the first to have storage buffers and the bases of draws in its core.
constexpr uint32_t kSpirvMinorVersion = 3;
constexpr Tag kRootSignatureTag = MakeTag("RTS0");

Result<Signatures> FindSignatures(const Container& container) {
  const Result<Signature> input = Signature::Find(container, SignatureKind::kInput);
  if (!input) return input.error();
  const Result<Signature> output = Signature::Find(container, SignatureKind::kOutput);
  if (!output) return output.error();
  const Result<Signature> patch_constant = Signature::Find(container, SignatureKind::kPatchConstant);
  if (!patch_constant) return patch_constant.error();
  return Signatures{*input, *output, *patch_constant};
}

DxbcOrigin OriginOf(const Container& container, Version version) {
  constexpr std::array kWrittenAnew = {kModel4CodeTag, kModel5CodeTag, kFeaturesTag, kStatisticsTag};
  DxbcOrigin origin{.major = version.major, .minor = version.minor};
  origin.parts.reserve(4);
  origin.bindings.reserve(8);
  for (const Part& part : container.parts()) {
    if (std::ranges::count(kWrittenAnew, part.tag) != 0) continue;
    // Any other part may describe the old code. Only its tag is kept, so that the writer can say what it drops.
    const bool stays_true = SignatureKindOf(part.tag) || part.tag == kRootSignatureTag || part.tag == kReflectionTag ||
                            part.tag == kPrivateTag;
    origin.parts.push_back(
        {NameOf(part.tag), {reinterpret_cast<const char*>(part.data.data()), stays_true ? part.data.size() : 0}});
  }
  return origin;
}

Status Read(const Container& container, const DxbcReadOptions& options, Shader& shader) {
  if (container.parts().size() > limits::kHeaderItems) return limits::TooManyHeaderItems();
  const Part* code = container.FindCode();
  if (code == nullptr && container.Find(kDxilTag) != nullptr) {
    return Error{"the container holds DXIL (shader model 6), and only DXBC (models 4.0 to 5.1) can be translated"};
  }
  if (const Status status = container.VerifyChecksum(); !status) return status;
  if (code == nullptr) return Error{"the container has no SHDR or SHEX part, and so no shader code"};
  const Result<Decoder> program = Decoder::Open(code->data, container.OffsetOf(*code));
  if (!program) return program.error();
  const Result<Signatures> signatures = FindSignatures(container);
  if (!signatures) return signatures.error();

  shader.info().spirv_minor_version = kSpirvMinorVersion;
  shader.info().dxbc = OriginOf(container, program->version());
  Context context(shader, options, program->version(), code->data.size() / 4);
  context.offset = container.OffsetOf(*code);
  Translator translator(context, *program, *signatures, FeaturesOf(container));
  TranslateProgram(translator, *program);
  return context.error ? Status(*context.error) : Status();
}

}  // namespace
}  // namespace dxbc::frontend

bool IsDirect3D9(std::span<const std::byte> bytes) {
  // The high half is 0xFFFE for a vertex shader and 0xFFFF for a pixel shader, and the major version is 1 to 3.
  const uint32_t token = bytes.size() >= 4 ? dxbc::Words(bytes)[0] : 0;
  return token >> 16 >= 0xFFFE && dxbc::Field(token, 8, 8) - 1 < 3;
}

Status ReadDxbc(std::span<const std::byte> bytes, const DxbcReadOptions& options, Shader& shader) {
  shader.Clear();
  if (IsDirect3D9(bytes)) {
    return Error{
        "the input is Direct3D 9 bytecode (shader models 1 to 3), and only DXBC (4.0 to 5.1) can be translated"};
  }
  if (const Status status = limits::CheckInputSize(bytes.size()); !status) return status;
  const Result<dxbc::Container> container = dxbc::Container::Parse(bytes);
  return container ? dxbc::frontend::Read(*container, options, shader) : container.error();
}

}  // namespace irpass
