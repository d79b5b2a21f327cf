#include "vulkan/translate.h"

#include <irpass/compile.h>

#include "support/must.h"

namespace irpass::test {

Words Translate(std::span<const std::byte> input, std::string_view pipeline) {
  Compiler compiler;
  const CompileOptions options{.pipeline = Must(Pipeline::Parse(pipeline)), .run = {.validate_each = true}};
  Words output = AsWords(Must(compiler.Compile(input, options)));
  if (const std::string complaint = SpirvValComplaint(output); !complaint.empty()) throw std::runtime_error(complaint);
  return output;
}

}  // namespace irpass::test
