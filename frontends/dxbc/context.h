// What all parts of the DXBC frontend share.
//
// Nothing unwinds on an error. The part that finds one calls Fail and goes on with a placeholder of the right type, and
// translation stops after the instruction.
#pragma once

#include <irpass/formats/dxbc/program.h>
#include <irpass/frontends/dxbc.h>
#include <irpass/ir/builder.h>

#include <string>

namespace irpass::dxbc::frontend {

// See Context::Spend. Noting one lane of a register is 1.
inline constexpr size_t kInstructionWork = 64;

struct Context {
  // `words` is the program's length.
  Context(Shader& target, const DxbcReadOptions& read_options, Version program_version, size_t words);

  bool Is(ProgramType stage) const { return version.type == stage; }
  // Keeps the first message. Returns false.
  [[gnu::cold]] bool Fail(std::string_view message);
  [[gnu::cold]] bool Fail(const Error& located);
  // Calls and hull shader phases are expanded in place, so a small program could ask for any amount of work.
  void Spend(size_t work) {
    budget -= static_cast<int64_t>(work);
    if (budget < 0) Fail("the program is too large once its calls, phases and branches are expanded");
  }

  // Replaces any mode of the same kind.
  void SetMode(ExecutionMode kind, std::array<uint32_t, 3> arguments = {});
  // A global variable of the entry point.
  Value Declare(Storage storage, Type type, std::string_view name, std::span<const Attribute> attributes = {},
                Value initial = {});
  // An instruction with flags, which `b` otherwise leaves out.
  Value Emit(Flags flags, Op op, Type type, Values operands, uint32_t immediate = 0) {
    b.SetFlags(flags);
    const Value value = b.Emit(op, type, operands, immediate);
    b.SetFlags(Flags::kNone);
    return value;
  }
  Value Emit(Flags flags, Op op, Type type, std::initializer_list<Value> operands) {
    return Emit(flags, op, type, Values(operands.begin(), operands.size()));
  }

  Shader& shader;
  const DxbcReadOptions& options;
  Version version;
  EntryPoint& entry;
  Builder b;
  size_t offset = 0;  // of the instruction being translated
  int64_t budget;
  std::optional<Error> error;
};

}  // namespace irpass::dxbc::frontend
