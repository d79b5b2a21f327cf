#include "vulkan/translate.h"

#include <irpass/compile.h>

#include "support/must.h"
#include "support/vkd3d.h"

namespace irpass::test {

Words Translate(std::span<const std::byte> input, std::string_view pipeline) {
  Compiler compiler;
  CompileOptions options{.pipeline = Must(Pipeline::Parse(pipeline)), .run = {.validate_each = true}};
  options.dxbc_input.bindings = {
      {.register_class = RegisterClass::kUav},
      {.register_class = RegisterClass::kCounter, .descriptor = {0, 1}},
      {.register_class = RegisterClass::kHost, .descriptor = {0, kConstantsBinding}},  // in place of b0
      {.register_class = RegisterClass::kResource, .descriptor = {0, kTextureBinding}},
      {.register_class = RegisterClass::kSampler, .descriptor = {0, kSamplerBinding}},
      {.register_class = RegisterClass::kConstantBuffer, .descriptor = {0, kConstantsBinding}}};
  Words output = AsWords(Must(compiler.Compile(input, options)));
  if (const std::string complaint = SpirvValComplaint(output); !complaint.empty()) throw std::runtime_error(complaint);
  return output;
}

}  // namespace irpass::test
