// The two forms of `irpass info`, and what they share.
#pragma once

#include <irpass/compile.h>
#include <irpass/formats/dxbc/container.h>

#include <string>

namespace irpass::tool {

class Json;

struct ContainerProgram {
  std::string format;  // "DXBC" or "DXIL"
  std::string stage;
  std::string model;
};

// None, if the container has no code.
std::optional<ContainerProgram> ProgramOf(const dxbc::Container& container);

// Leaves in the compiler the shader as SPIR-V: what other input requires is known only once it has been written so. A
// container's checksum may be wrong.
Status ReadAsSpirv(Compiler& compiler, Bytes bytes, const CompileOptions& options);

// Adds fields to the open object. After a failure it has those that were known.
Status PutInfo(Json& json, Compiler& compiler, Bytes bytes, const CompileOptions& options);

}  // namespace irpass::tool
