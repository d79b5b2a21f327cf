#include "vulkan/dxbc_translation.h"

#include "support/dxbc_assembler.h"
#include "support/vkd3d.h"
#include "vulkan/translate.h"

#include <array>

namespace irpass::test {

std::ostream& operator<<(std::ostream& stream, Translator translator) {
  return stream << std::array{"irpass", "irpass -O", "vkd3d"}.at(static_cast<size_t>(translator));
}

Words TranslateDxbc(std::string_view assembly, Translator translator, const std::string& pipeline) {
  if (assembly.empty()) return {};
  const std::string container = AssembleDxbc(assembly);
  if (translator == Translator::kPlain) return Translate(AsBytes(container), pipeline);
  if (translator == Translator::kOptimized) {
    return Translate(AsBytes(container), pipeline.empty() ? "optimize" : pipeline + ",optimize");
  }
  // It is not validated: vkd3d 1.2 repeats decorations, which does no harm.
  Words words = TranslateWithVkd3d(AsBytes(container), Vkd3dBindings::kForTests);
  if (words.empty()) throw std::runtime_error("vkd3d refuses the program");
  return words;
}

}  // namespace irpass::test
