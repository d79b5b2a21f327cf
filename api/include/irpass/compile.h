// Bytes in, bytes out.
//
//   Compiler compiler;  // one for each thread, kept for as long as there are shaders
//   const Result<Bytes> output = compiler.Compile(input, {.optimize = true});
#pragma once

#include <irpass/options.h>
#include <irpass/reflection.h>

#include <cstddef>
#include <span>
#include <vector>

namespace irpass {

using Bytes = std::span<const std::byte>;

// By the magic number in the first four bytes. Whatever has none is taken for text IR.
Format DetectFormat(Bytes bytes);

// Keeps its memory from one shader to the next, and nothing else: the same input and options always give the same
// bytes. Compilers share no state, so threads that each have their own need no locks.
class Compiler {
 public:
  // The bytes are aligned for 32-bit words, and last until this compiler next writes.
  Result<Bytes> Compile(Bytes input, const CompileOptions& options);
  // The same from a copy of a shader that has been read or built. Any number of threads may copy one at once.
  Result<Bytes> Compile(const Shader& input, const CompileOptions& options);

  // The steps of Compile, for a caller that has work to do on shader() between them. After one fails, only Read may
  // follow.
  Status Read(Bytes input, const DxbcReadOptions& dxbc_input = {});
  Status Transform(const CompileOptions& options);
  Result<Bytes> Write(const CompileOptions& options);

  Shader& shader() { return shader_; }
  // Of what was last written with CompileOptions::reflect.
  const Reflection& reflection() const { return reflection_; }
  // The registers and notices that go with the latest DXBC. Writing that uses up shader().
  const DxbcOutput& dxbc_output() const { return dxbc_; }

 private:
  Result<Bytes> Encode(const CompileOptions& options);

  Shader shader_;
  std::vector<uint32_t> words_;
  std::vector<std::byte> binary_;
  DxbcOutput dxbc_;
  Reflection reflection_;
};

}  // namespace irpass
