// The ways in which the execution tests turn DXBC assembly into SPIR-V.
#pragma once

#include "support/spirv_tools.h"

#include <ostream>

namespace irpass::test {

enum class Translator : uint8_t { kPlain, kOptimized, kVkd3d };

std::ostream& operator<<(std::ostream& stream, Translator translator);

// With the bindings that support/vkd3d.h gives. Empty text gives no words. vkd3d ignores the pipeline.
Words TranslateDxbc(std::string_view assembly, Translator translator, const std::string& pipeline = "");

}  // namespace irpass::test
