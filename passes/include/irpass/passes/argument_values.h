// Arguments as values in the shader.
#pragma once

#include <irpass/passes/pass.h>

#include <functional>

namespace irpass {

// The value of an argument at the cursor: a bool, or i32 or f32 with the parameter's lanes. A choice is its index.
//
// A literal gives a constant. For any other Source, the specialization constant, or the block and its member, is
// declared unless it is there. A new specialization constant defaults to zero, and a new member is named after the key.
Result<Value> LoadArgument(Builder& b, const PassArgument& argument);

// The same for several, in the order of their keys.
template <class... Keys>
Result<std::array<Value, sizeof...(Keys)>> LoadArguments(Builder& b, const PassContext& context, Keys... keys) {
  std::array<Value, sizeof...(Keys)> values{};
  size_t index = 0;
  for (const std::string_view key : {std::string_view(keys)...}) {
    const Result<Value> value = LoadArgument(b, context.argument(key));
    if (!value) return value.error();
    values[index++] = *value;
  }
  return values;
}

// The value for a loaded choice: `build(choice)` if that is a constant, and otherwise selects among all `count`.
Value SelectChoice(Builder& b, Value choice, uint32_t count, const std::function<Value(uint32_t)>& build);

// What was given for that number. Null if nothing was.
const PassArgument* NumberedArgument(const PassContext& context, uint32_t number);

// An error unless each lane of each of those integers is in the range, or is not a literal.
Status CheckArguments(const PassContext& context, std::initializer_list<std::string_view> keys, int64_t least,
                      int64_t most);

// From the integers `set` and `binding`.
Result<Descriptor> DescriptorArgument(const PassContext& context);

}  // namespace irpass
