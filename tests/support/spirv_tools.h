// Khronos's tools, as found on PATH. tools/check.sh puts conda-forge's ahead of Debian's where it has them.
//
//   const Words input = CompileGlsl("frag", "#version 450\nvoid main() {}");
//   EXPECT_EQ(SpirvValComplaint(output), "");
//   EXPECT_THAT(DisassembleSpirv(output), HasSubstr("OpReturn"));
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace irpass::test {

using Words = std::vector<uint32_t>;

// Numeric ids are kept. `environment` is such as "spv1.0" or "vulkan1.3".
Words AssembleSpirv(std::string_view text, const std::string& environment = "spv1.3");

// `stage` is "vert", "frag", "comp" and so on. `flags` go to glslangValidator.
Words CompileGlsl(const std::string& stage, std::string_view source, const std::string& environment = "vulkan1.1",
                  const std::vector<std::string>& flags = {});

// Empty if spirv-val accepts the module. Otherwise its message, and the disassembly.
std::string SpirvValComplaint(std::span<const uint32_t> words, const std::string& environment = "vulkan1.3");

// With friendly names, and without the header.
std::string DisassembleSpirv(std::span<const uint32_t> words);

// The year of SPIRV-Tools' version, for skipping what Debian 12's, of 2023, does not know.
int SpirvToolsYear();

inline std::span<const std::byte> AsBytes(std::span<const uint32_t> words) { return std::as_bytes(words); }
inline std::span<const std::byte> AsBytes(std::string_view text) { return std::as_bytes(std::span(text)); }
inline std::string AsString(std::span<const std::byte> bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}
Words AsWords(std::span<const std::byte> bytes);

}  // namespace irpass::test
