#include "vulkan/dxbc_output.h"

#include <irpass/compile.h>
#include <irpass/formats/dxbc/validate.h>

#include "support/must.h"
#include "support/vkd3d.h"

namespace irpass::test {

std::string ToDxbc(std::span<const std::byte> input, const std::string& pipeline, DxbcOptions options) {
  for (uint32_t binding = 0; binding < 4; ++binding)
    options.registers.push_back({{0, binding}, {RegisterClass::kUav, binding}});
  Compiler compiler;
  const Bytes container = Must(compiler.Compile(
      input, {.output = Format::kDxbc, .pipeline = Must(Pipeline::Parse(pipeline)), .dxbc = std::move(options)}));
  Must(dxbc::Validate(container));
  return AsString(container);
}

Words RunnableByVkd3d(const std::string& container) {
  Words words = TranslateWithVkd3d(AsBytes(container), Vkd3dBindings::kForTests);
  if (words.empty()) throw std::runtime_error("vkd3d refuses the program");
  return words;
}

}  // namespace irpass::test
