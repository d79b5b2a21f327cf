// Adding inputs, outputs and resources, at any time. `function` is that of the entry points that get the variable.
//
// The Require functions return the variable that is there already, if there is one, so a decoder or a pass can call
// them wherever it meets a use.
#pragma once

#include <irpass/ir/builder.h>

#include <optional>

namespace irpass {

// Integer and f64 inputs of a fragment shader are flat, as Vulkan demands.
Value DeclareAtLocation(Shader& shader, Value function, Storage storage, Type type, uint32_t location);
// One with another type is not taken.
Value RequireAtLocation(Shader& shader, Value function, Storage storage, Type type, uint32_t location);

// A variable, or a member of the block, or array of blocks, in it.
struct BuiltInPlace {
  Value variable{};
  std::optional<uint32_t> member{};
};
std::optional<BuiltInPlace> FindBuiltIn(const Shader& shader, Value function, Storage storage, BuiltIn builtin);
// Returns a pointer. What it points to has `type` only if it is new. Not for a built-in in an array of vertices.
Value RequireBuiltIn(Builder& b, Value function, Storage storage, BuiltIn builtin, Type type);

// None if no variable has that binding.
Value FindResource(const Shader& shader, Descriptor descriptor);
// A buffer, image or sampler. One with another type or storage is not taken: the two then share the binding.
Value RequireResource(Shader& shader, Descriptor descriptor, Storage storage, Type type);
// A block whose one member is an array of scalars or vectors, without gaps. A count of zero is set at run time. In a
// uniform buffer, elements must have 16 bytes. An element is at the indices 0 and then its own.
Value RequireBuffer(Shader& shader, Descriptor descriptor, Storage storage, Type element, uint32_t count = 0);

Type ImageType(Shader& shader, Type channel, const ImageInfo& image = {});
Type SampledImageType(Shader& shader, Type image);
Type SamplerType(Shader& shader);

}  // namespace irpass
