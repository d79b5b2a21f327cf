#include "support/must.h"
#include "support/spirv_tools.h"

#include <irpass/compile.h>
#include <irpass/formats/dxbc/container.h>

#include <gmock/gmock.h>

namespace irpass::test {
namespace {

// Wine's D3DReflect finds the names nowhere else.
TEST(DxbcReflection, NamesDirectlyFollowTheBindings) {
  const Words input = CompileGlsl("comp", R"(#version 450
layout(binding = 0) uniform Settings { float gain; };
layout(binding = 1) buffer Data { float values[]; };
void main() { values[0] = gain; })");
  Compiler compiler;
  const Bytes output = Must(compiler.Compile(AsBytes(input), {.output = Format::kDxbc}));
  const dxbc::Container container = Must(dxbc::Container::Parse(output));
  const Bytes part = container.Find(dxbc::kReflectionTag)->data;
  const Words words = AsWords(part);

  constexpr uint32_t kBindingBytes = 32;
  const uint32_t count = words[2];
  const uint32_t bindings = words[3];
  ASSERT_EQ(count, 2);
  EXPECT_EQ(words[bindings / 4], bindings + (count * kBindingBytes));
  std::vector<std::string> names;
  for (uint32_t index = 0; index < count; ++index) {
    const uint32_t offset = words[(bindings + (index * kBindingBytes)) / 4];
    EXPECT_LT(offset, words[1]) << "the constant buffers come after the names";
    const std::string rest = AsString(part.subspan(offset));
    names.push_back(rest.substr(0, rest.find('\0')));
  }
  EXPECT_THAT(names, testing::UnorderedElementsAre("Settings", "Data"));
}

}  // namespace
}  // namespace irpass::test
