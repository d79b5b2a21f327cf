#include "chosen_textures.h"

#include <irpass/passes/builtin.h>

#include <algorithm>
#include <charconv>

namespace irpass {
namespace {

// Empty for `all`.
Result<std::vector<Descriptor>> ParseList(std::string_view text) {
  std::vector<Descriptor> list;
  if (text == "all") return list;
  const char* const stop = text.data() + text.size();
  for (const char* at = text.data();;) {
    Descriptor& descriptor = list.emplace_back();
    std::from_chars_result read = std::from_chars(at, stop, descriptor.set);
    if (read.ec != std::errc{} || read.ptr == stop || *read.ptr != ':') break;
    read = std::from_chars(read.ptr + 1, stop, descriptor.binding);
    if (read.ec != std::errc{} || (read.ptr != stop && *read.ptr != '+')) break;
    if (read.ptr == stop) return list;
    at = read.ptr + 1;
  }
  return Error{"'" + std::string(text) + "' is neither `all` nor a list such as 0:1+0:4"};
}

enum class Choice : uint8_t { kUnknown, kNo, kYes };

// From the choices of the operands, which come earlier.
Choice ChoiceOf(const Shader& shader, Value value, const ValueMap<Choice>& choices) {
  const Op op = shader.OpOf(value);
  if (op == Op::kLoad || op == Op::kAccess || op == Op::kCopy || op == Op::kImageOf)
    return choices.Get(shader.Operand(value, 0));
  if (op != Op::kCombine) return Choice::kUnknown;
  const auto [least, most] =
      std::minmax({choices.Get(shader.Operand(value, 0)), choices.Get(shader.Operand(value, 1))});
  return most == Choice::kYes ? most : least;
}

}  // namespace

Status CheckTextureList(std::string_view text) {
  const Result<std::vector<Descriptor>> list = ParseList(text);
  return list ? Status() : list.error();
}

PassResult ChangeChosenAccesses(PassContext& context,
                                bool (*applies)(const ImageAccess& access, const PassContext& context),
                                const std::function<Status(Builder& b, ImageAccess& access)>& change) {
  const std::vector<Descriptor> list = *ParseList(context.argument(kTexturesParameter.key).text);
  // Handles may pass through calls and variables.
  if (PassResult promoted = list.empty() ? false : context.Run(passes::kPromoteVariables); !promoted) return promoted;
  Shader& shader = context.shader();
  ValueMap<Choice> choices(shader);
  for (const Value global : shader.Globals()) {
    const std::optional<uint32_t> binding = shader.Find(global, Decoration::kBinding);
    if (!binding) continue;
    const Descriptor descriptor{shader.Find(global, Decoration::kDescriptorSet).value_or(0), *binding};
    choices[global] = std::ranges::count(list, descriptor) != 0 ? Choice::kYes : Choice::kNo;
  }

  bool changed = false;
  for (const Value value : shader.Code()) {
    choices[value] = ChoiceOf(shader, value, choices);
    if (!IsImageAccess(shader, value) && shader.OpOf(value) != Op::kImageLod) continue;
    ImageAccess access(shader, value);
    const Choice choice = list.empty() ? Choice::kYes : choices.Get(access.image);
    if (choice == Choice::kNo || !applies(access, context)) continue;
    if (choice == Choice::kUnknown) return Error{"a texture is chosen at run time, so its binding is not known"};
    Builder b(shader, value);
    if (const Status status = change(b, access); !status) return status.error();
    shader.Replace(value, access.Build(b));
    changed = true;
  }
  return changed;
}

}  // namespace irpass
