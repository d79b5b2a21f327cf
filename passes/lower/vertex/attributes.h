// What the passes that decode vertex attributes share.
#pragma once

#include <irpass/passes/interface_rewrite.h>

#include "lower/vertex/vertex_format.h"

namespace irpass {

// A location that has a numbered argument, whose text is a format and perhaps `@` and more.
struct AttributeToDecode {
  Value function;
  const Slot& slot;  // one of those at the location
  const PassArgument& argument;
  VertexFormat format;
  uint32_t lanes;  // that all of them together read
};

// `decode` returns the attribute's first `lanes` channels.
PassResult DecodeAttributes(PassContext& context,
                            const std::function<Result<Value>(Builder&, const AttributeToDecode&)>& decode);

inline Status CheckFormat(std::string_view text) {
  const Result<VertexFormat> format = VertexFormat::Parse(text);
  return format ? Status() : format.error();
}

}  // namespace irpass
