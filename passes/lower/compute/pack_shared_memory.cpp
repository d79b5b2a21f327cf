// Guests store bytes and halves into workgroup memory, and view it as several types. Many hosts have only words.
#include <irpass/passes/builtin.h>
#include <irpass/passes/widths.h>

namespace irpass {
namespace {

PassResult PackSharedMemory(PassContext& context) {
  const Shader& shader = context.view();
  ScalarFinder is_narrow(shader, {kI8, kI16, kF16});
  return PackIntoWords(context, [&](Value variable) {
    const Type type = shader.PointeeOf(variable);
    return shader.StorageOf(variable) == Storage::kWorkgroup &&
           (is_narrow(type) ||
            (type.IsDescribed() && shader.Find(shader.Describe(type).attributes, Decoration::kBlock)));
  });
}

}  // namespace

constexpr Pass passes::kPackSharedMemory{
    .name = "pack-shared-memory",
    .summary = "Keeps 8- and 16-bit workgroup memory in words, and stores parts of them with atomics.",
    .details =
        "It takes no more memory than before. Blocks that alias become one plain array, so the host needs no explicit "
        "layout of workgroup memory. Values stay narrow until `lower-small-integers` and `lower-f16`.",
    .example = {.shader = R"(%bytes = var workgroup array<i8, 8>
entry compute function {
  %p = access ptr<workgroup, i8> %bytes, 5
  store %p, 7
})"},
    .run = PackSharedMemory,
};

}  // namespace irpass
